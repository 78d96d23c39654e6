//! A number as an interpreter holds it: with the bits that the program leaves open marked.
//!
//! `int` is always one answer that the program could give. `undefined` may mark too many bits but never too
//! few, so a bit that it leaves unmarked is the same in every correct translation.

use smallvec::SmallVec;

use crate::ir::{BinaryOperator, Flags};
use crate::support::int::Int;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    pub int: Int,
    pub undefined: Int,
    /// Worse than undefined: it spoils whatever is computed from it, even `and` with zero.
    pub poison: bool,
    pub base: Option<Base>,
}

/// The object that an address was derived from, which is the only one that it may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// By the address where it starts.
    Global(u32),
    /// By serial number. Each level lays out the stack in its own way, so all the bits of such an
    /// address above the object's alignment count as undefined.
    Stack(u32),
}

impl From<Int> for Bits {
    fn from(int: Int) -> Bits {
        Bits { undefined: Int::zero(int.width()), int, poison: false, base: None }
    }
}

impl Bits {
    pub fn word(word: u32) -> Bits {
        Int::new(32, word.into()).into()
    }

    pub fn partly(int: Int, undefined: Int) -> Bits {
        Bits { int, undefined, poison: false, base: None }
    }

    pub fn undef(int: Int) -> Bits {
        Bits { undefined: Int::all_ones(int.width()), ..int.into() }
    }

    pub fn poison(int: Int) -> Bits {
        Bits { poison: true, ..Bits::undef(int) }
    }

    /// A result of which every bit may depend on every bit of the operands.
    pub fn depending_on(int: Int, operands: &[&Bits]) -> Bits {
        let is_defined = operands.iter().all(|operand| operand.is_defined());
        if is_defined { int.into() } else { Bits::undef(int) }.poisoned_by(operands)
    }

    pub fn poisoned_by(self, operands: &[&Bits]) -> Bits {
        if operands.iter().any(|operand| operand.poison) { Bits::poison(self.int) } else { self }
    }

    pub fn width(&self) -> u32 {
        self.int.width()
    }

    pub fn is_defined(&self) -> bool {
        self.undefined.is_zero()
    }

    pub fn low_word(&self) -> u32 {
        self.int.low_u128() as u32
    }

    /// Whether a correct translation could give `int`.
    pub fn allows(&self, int: &Int) -> bool {
        self.int.xor(int).and(&self.undefined.not()).is_zero()
    }

    /// Applies an operation that only moves, copies or drops bits.
    pub fn rearranged(&self, by: impl Fn(&Int) -> Int) -> Bits {
        Bits::partly(by(&self.int), by(&self.undefined)).poisoned_by(&[self])
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, width: u32) -> Bits {
        if width == self.width() { self.clone() } else { self.rearranged(|int| int.zext(width)) }
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, width: u32) -> Bits {
        if width == self.width() { self.clone() } else { self.rearranged(|int| int.sext(width)) }
    }

    /// Widens to the width of `noise`, which gives the new bits.
    pub fn any_extend(&self, noise: &Int) -> Bits {
        let (wide, above) = (self.zext(noise.width()), Int::low_bits(noise.width(), self.width()).not());
        Bits { int: wide.int.or(&noise.and(&above)), undefined: wide.undefined.or(&above), ..wide }
    }

    pub fn offset(&self, offset: u32) -> Bits {
        self.binary(BinaryOperator::Add, Flags::default(), &Bits::word(offset))
    }

    pub fn select(&self, if_true: &Bits, if_false: &Bits) -> Bits {
        let chosen = if self.int.is_zero() { if_false } else { if_true };
        if self.is_defined() {
            chosen.clone()
        } else {
            Bits::depending_on(chosen.int.clone(), &[self, if_true, if_false])
        }
    }

    /// A frozen value is fixed, but each level may fix it differently, so its bits stay marked.
    pub fn freeze(&self) -> Bits {
        Bits { poison: false, ..self.clone() }
    }

    /// Why dividing this by `divisor` is, or may be, undefined behaviour.
    pub fn division_fault(&self, divisor: &Bits, is_signed: bool) -> Option<&'static str> {
        if divisor.allows(&Int::zero(self.width())) {
            Some("a division by zero")
        } else if is_signed && self.allows(&Int::sign_bit(self.width())) && divisor.allows(&Int::all_ones(self.width()))
        {
            Some("a signed division that overflows")
        } else {
            None
        }
    }

    pub fn binary(&self, operator: BinaryOperator, flags: Flags, other: &Bits) -> Bits {
        use BinaryOperator::*;
        // No processor gives this for a shift that is too long, so code that counts on one shows up.
        let Some(int) = operator.apply(&self.int, &other.int) else { return Bits::poison(self.int.reverse(1).not()) };
        let (both, width) = (self.undefined.or(&other.undefined), self.width());
        let is_shift = matches!(operator, Shl | LShr | AShr);
        if self.poison || other.poison || is_shift && !other.is_defined() {
            return Bits::poison(int);
        }
        let base = self
            .base_after(operator, other)
            .or_else(|| if matches!(operator, Add | And | Or) { other.base_after(operator, self) } else { None });
        let is_distance = operator == Sub && self.base.is_some() && self.base == other.base;
        let is_open = !both.is_zero() && base.is_none() && !is_distance;
        if flags != Flags::default() && (is_open || breaks(flags, operator, &self.int, &other.int, &int)) {
            return Bits::poison(int);
        }
        let undefined = match operator {
            _ if both.is_zero() || is_distance => Int::zero(width),
            And => both.and(&self.int.or(&self.undefined)).and(&other.int.or(&other.undefined)),
            Or => both.and(&self.int.not().or(&self.undefined)).and(&other.int.not().or(&other.undefined)),
            Xor => both,
            Add | Sub | Mul => Int::all_ones(width).shl(both.trailing_zeros()),
            Shl | LShr | AShr => operator.apply(&self.undefined, &other.int).unwrap_or(both),
            UDiv | SDiv | URem | SRem => Int::all_ones(width),
        };
        Bits { int, undefined, poison: false, base }
    }

    /// The base, if the operation moves this address by the same distance wherever its object lies.
    fn base_after(&self, operator: BinaryOperator, other: &Bits) -> Option<Base> {
        let base = self.base.filter(|_| other.base.is_none() && other.is_defined())?;
        let is_low = |changed: &Int| changed.and(&self.undefined).is_zero() && changed.leading_zeros() >= 16;
        let keeps = match operator {
            BinaryOperator::Add | BinaryOperator::Sub => true,
            BinaryOperator::And => is_low(&other.int.not()),
            BinaryOperator::Or => is_low(&other.int),
            _ => false,
        };
        keeps.then_some(base)
    }
}

/// Whether the operands break a promise such as `nsw`.
fn breaks(flags: Flags, operator: BinaryOperator, left: &Int, right: &Int, result: &Int) -> bool {
    use BinaryOperator::*;
    let wraps = |extend: fn(&Int, u32) -> Int| {
        let wide = |int: &Int| extend(int, 2 * left.width());
        let right = if operator == Shl { right.zext(2 * left.width()) } else { wide(right) };
        operator.apply(&wide(left), &right) != Some(wide(result))
    };
    let undo = if matches!(operator, LShr | AShr) { Shl } else { Mul };
    flags.nuw && wraps(Int::zext)
        || flags.nsw && wraps(Int::sext)
        || flags.exact && undo.apply(result, right).as_ref() != Some(left)
        || flags.disjoint && !left.and(right).is_zero()
}

/// The bytes that memory holds for a number, the lowest address first. Padding bits are zero.
pub fn to_bytes(int: &Int, big_endian: bool) -> SmallVec<[u8; 16]> {
    let mut bytes: SmallVec<[u8; 16]> =
        (0..int.width().div_ceil(8)).map(|at| int.lshr(8 * at).low_u128() as u8).collect();
    if big_endian {
        bytes.reverse();
    }
    bytes
}

pub fn from_bytes(bytes: impl IntoIterator<Item = u8>, big_endian: bool) -> Int {
    let mut bytes: SmallVec<[u8; 16]> = bytes.into_iter().collect();
    if !big_endian {
        bytes.reverse();
    }
    let width = 8 * bytes.len() as u32;
    bytes.iter().fold(Int::zero(width), |int, &byte| int.shl(8).or(&Int::new(width, byte.into())))
}

/// Signed decimal as in LLVM, except that a true `i1` is 1.
pub fn decimal(int: &Int) -> String {
    if int.width() == 1 { int.unsigned().to_string() } else { int.to_string() }
}

/// Decimal if every bit is defined, and otherwise hexadecimal with a `?` for each digit that is not.
impl std::fmt::Display for Bits {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let digit = |int: &Int, at: u32| int.lshr(4 * at).low_u128() & 15;
        match self {
            _ if self.poison => f.write_str("poison"),
            _ if self.is_defined() => f.write_str(&decimal(&self.int)),
            _ if self.undefined.is_all_ones() => f.write_str("undef"),
            _ => {
                f.write_str("0x")?;
                (0..self.width().div_ceil(4)).rev().try_for_each(|at| match digit(&self.undefined, at) {
                    0 => write!(f, "{:x}", digit(&self.int, at)),
                    _ => f.write_str("?"),
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BinaryOperator::*;

    /// Whatever the open bits of the operands really are, the result agrees with every bit that is not marked.
    #[test]
    fn no_operation_marks_too_few_bits() {
        let int = |number: u32| Int::new(3, number.into());
        let all = || (0..64).map(|n| (n & 7, n >> 3));
        let fillings = |(value, open): (u32, u32)| (0..8).filter(move |filled| (filled ^ value) & !open == 0);
        for operator in [Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr] {
            for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
                let [left, right] = [a, b].map(|(value, open)| Bits::partly(int(value), int(open)));
                let result = left.binary(operator, Flags::default(), &right);
                for (x, y) in fillings(a).flat_map(|x| fillings(b).map(move |y| (x, y))) {
                    let is_allowed = match operator.apply(&int(x), &int(y)) {
                        Some(real) => result.allows(&real),
                        None => result.undefined.is_all_ones(),
                    };
                    assert!(is_allowed, "{operator:?} of {a:?} and {b:?}, filled in as {x} and {y}");
                }
            }
        }
    }
}
