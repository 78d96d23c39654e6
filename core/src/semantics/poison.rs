//! Where an operation has no one right answer.
//!
//! *Poison* is a result that may be replaced by any value, and that spoils whatever is computed from it.
//! *Undefined behaviour* is worse: a program that meets it may do anything, even if it never uses the result.

use super::arithmetic::remainder;
use super::{Arithmetic, BitVector, Exact, Signedness};

bitflags::bitflags! {
    /// Promises about an operation's operands, as in LLVM's `SDNodeFlags`. If one is broken, the result is poison.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NodeFlags: u16 {
        /// No unsigned wrap.
        const NUW = 1;
        /// No signed wrap.
        const NSW = 2;
        /// A division or a right shift leaves nothing over.
        const EXACT = 4;
        /// The operands of an `or` have no set bit in common.
        const DISJOINT = 8;
        /// No operand or result is a NaN.
        const NNAN = 1 << 4;
        /// None is infinite.
        const NINF = 1 << 5;
        // The other fast-math flags promise nothing. They allow a rewrite to change the result, which none of ours does.
        /// The sign of a zero does not matter.
        const NSZ = 1 << 6;
        /// A division may multiply by the reciprocal.
        const ARCP = 1 << 7;
        /// A product and a sum may be fused.
        const CONTRACT = 1 << 8;
        /// A function may be approximated.
        const AFN = 1 << 9;
        /// The operations may be regrouped.
        const REASSOC = 1 << 10;
    }
}

impl NodeFlags {
    /// All the fast-math flags, which the IR calls `fast`.
    pub const FAST: NodeFlags = NodeFlags::from_bits_truncate(0x7f << 4);
}

impl Arithmetic {
    /// Whether the results are poison. `poisoned` says the same of each operand.
    pub fn is_poison<B: BitVector>(self, flags: NodeFlags, operands: &[B], poisoned: &[B::Truth]) -> B::Truth {
        self.inherits_poison(operands, poisoned) | self.makes_poison(operands) | self.breaks(flags, operands)
    }

    /// Each way in which the operation can be undefined behaviour, and whether these operands meet it.
    pub fn undefined_behaviour<B: BitVector>(
        self,
        operands: &[B],
        poisoned: &[B::Truth],
    ) -> Vec<(&'static str, B::Truth)> {
        let (Some(signedness), [dividend, divisor]) = (self.division(), operands) else { return Vec::new() };
        // Poison may be any value, so it may be the worst one.
        let mut cases = vec![("a division by zero", self.divides_by_zero(operands) | poisoned[1].clone())];
        if signedness == Signedness::Signed {
            let is_smallest = dividend.equals(&B::sign_bit(dividend.width())) | poisoned[0].clone();
            cases.push(("a signed division that overflows", is_smallest & divisor.not().is_zero()));
        }
        cases
    }

    /// Whether it divides by zero or shifts too far. Otherwise even a result that is poison has natural bits.
    pub fn lacks_result<B: BitVector>(self, operands: &[B]) -> B::Truth {
        self.divides_by_zero(operands) | self.shifts_too_far(operands)
    }

    /// For a division, how it reads its operands.
    pub fn division(self) -> Option<Signedness> {
        use Arithmetic::*;
        if let Div(signedness) | Rem(signedness) | DivAndRem(signedness) = self { Some(signedness) } else { None }
    }

    /// Whether the second operand is an amount that must be less than the width.
    pub fn is_shift(self) -> bool {
        use Arithmetic::*;
        matches!(self, ShiftLeft | ShiftRight(_) | Saturating(Exact::ShiftedLeft, _))
    }

    fn divides_by_zero<B: BitVector>(self, operands: &[B]) -> B::Truth {
        if self.division().is_some() { operands[1].is_zero() } else { false.into() }
    }

    fn shifts_too_far<B: BitVector>(self, operands: &[B]) -> B::Truth {
        if !self.is_shift() {
            return false.into();
        }
        let room = operands[1].width().max(32);
        !operands[1].zext(room).is_below(&B::number(room, operands[0].width().into()))
    }

    fn inherits_poison<B: BitVector>(self, operands: &[B], poisoned: &[B::Truth]) -> B::Truth {
        let any = |truths: &[B::Truth]| truths.iter().cloned().fold(false.into(), |a: B::Truth, b| a | b);
        let chosen = |test: B::Truth, then: usize| {
            (test.clone() & poisoned[then].clone()) | (!test & poisoned[then + 1].clone())
        };
        match self {
            // Each half of a pair stands for a register of its own. A poison half is just some bits, as if frozen.
            Arithmetic::Freeze | Arithmetic::Pair => false.into(),
            Arithmetic::Select => any(&poisoned[..1]) | chosen(!operands[0].is_zero(), 1),
            Arithmetic::CompareAndSelect(condition) => {
                any(&poisoned[..2]) | chosen(condition.holds(&operands[0], &operands[1]), 2)
            }
            _ => any(poisoned),
        }
    }

    fn makes_poison<B: BitVector>(self, operands: &[B]) -> B::Truth {
        use Arithmetic::*;
        match (self, operands) {
            (LeadingZeros { zero_is_poison: true } | TrailingZeros { zero_is_poison: true }, [a]) => a.is_zero(),
            (AssertExtended(signedness, from), [a]) => !signedness.extend(&a.zext(from), a.width()).equals(a),
            _ => self.shifts_too_far(operands),
        }
    }

    /// Whether the operands break the promise of a flag.
    fn breaks<B: BitVector>(self, flags: NodeFlags, operands: &[B]) -> B::Truth {
        let [a, b] = operands else { return false.into() };
        let wraps = |exact: Exact| {
            let mut wraps = B::Truth::from(false);
            for (flag, signedness) in [(NodeFlags::NUW, Signedness::Unsigned), (NodeFlags::NSW, Signedness::Signed)] {
                if flags.contains(flag) {
                    let (_, overflows) = exact.wrapped(signedness, a, b, None);
                    wraps = wraps | overflows;
                }
            }
            wraps
        };
        match self {
            Arithmetic::Add => wraps(Exact::Sum),
            Arithmetic::Sub => wraps(Exact::Difference),
            Arithmetic::Mul => wraps(Exact::Product),
            Arithmetic::ShiftLeft => wraps(Exact::ShiftedLeft),
            Arithmetic::Div(signedness) if flags.contains(NodeFlags::EXACT) => !remainder(signedness, a, b).is_zero(),
            Arithmetic::ShiftRight(_) if flags.contains(NodeFlags::EXACT) => !a.lshr_by(b).shl_by(b).equals(a),
            Arithmetic::Or if flags.contains(NodeFlags::DISJOINT) => !a.and(b).is_zero(),
            _ => false.into(),
        }
    }
}
