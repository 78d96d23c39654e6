//! The operations without side effects, and the results that they give.

use smallvec::{SmallVec, smallvec};

use super::Signedness::{self, Signed, Unsigned};
use super::{BitVector, Condition};
use crate::support::int::Int;

/// The results of one operation.
pub type Numbers<B> = SmallVec<[B; 2]>;

/// Gives that many bits, for a result that the operation leaves open. Any bits are a right answer.
pub type Arbitrary<'a, B> = &'a mut dyn FnMut(u32) -> B;

/// A result is as wide as the first operand, unless the variant gives a width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    MulHigh(Signedness),
    MulLowAndHigh(Signedness),
    Div(Signedness),
    Rem(Signedness),
    DivAndRem(Signedness),
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(Signedness),
    RotateLeft,
    RotateRight,
    /// Of a high half, a low half and an amount.
    FunnelLeft,
    FunnelRight,
    /// The wrapped result, and then whether it differs from the exact one. A third operand is a carry or a borrow.
    WithOverflow {
        exact: Exact,
        signedness: Signedness,
        flag_width: u32,
    },
    /// The value nearest to the exact result.
    Saturating(Exact, Signedness),
    Min(Signedness),
    Max(Signedness),
    Abs,
    /// The larger minus the smaller.
    Distance(Signedness),
    LeadingZeros {
        zero_is_poison: bool,
    },
    TrailingZeros {
        zero_is_poison: bool,
    },
    CountOnes,
    Parity,
    ReverseBytes,
    ReverseBits,
    Extend(Signedness, u32),
    AnyExtend(u32),
    Truncate(u32),
    /// Extends the sign of that many low bits.
    SignExtendInPlace(u32),
    /// The operand, with a promise that it is an extension of that many low bits.
    AssertExtended(Signedness, u32),
    /// Of a low half and a high half.
    Pair,
    /// The low half if the second operand is zero, and otherwise the high half.
    Half,
    /// 1 or 0.
    Compare(Condition, u32),
    /// Of two high halves, and the borrow from subtracting the low ones.
    CompareWithBorrow(Condition, u32),
    /// -1, 0 or 1.
    ThreeWayCompare(Signedness, u32),
    /// The second operand unless the first is zero, and otherwise the third.
    Select,
    /// The third operand if the first two pass the test, and otherwise the fourth.
    CompareAndSelect(Condition),
    Undef(u32),
    Freeze,
}

/// An operation whose exact result may not fit in its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exact {
    Sum,
    Difference,
    Product,
    ShiftedLeft,
}

impl Arithmetic {
    /// The bits of the results. They mean nothing where the results are poison, or the behaviour is undefined.
    pub fn results<B: BitVector>(self, operands: &[B], arbitrary: Arbitrary<B>) -> Numbers<B> {
        use Arithmetic::*;
        let result = match (self, operands) {
            (Add, [a, b]) => a.add(b),
            (Sub, [a, b]) => a.sub(b),
            (Mul, [a, b]) => a.mul(b),
            (MulHigh(signedness), [a, b]) => high_product(signedness, a, b),
            (MulLowAndHigh(signedness), [a, b]) => return smallvec![a.mul(b), high_product(signedness, a, b)],
            (Div(signedness), [a, b]) => quotient(signedness, a, b),
            (Rem(signedness), [a, b]) => remainder(signedness, a, b),
            (DivAndRem(signedness), [a, b]) => {
                return smallvec![quotient(signedness, a, b), remainder(signedness, a, b)];
            }
            (And, [a, b]) => a.and(b),
            (Or, [a, b]) => a.or(b),
            (Xor, [a, b]) => a.xor(b),

            (ShiftLeft, [a, amount]) => a.shl_by(amount),
            (ShiftRight(signedness), [a, amount]) => signedness.shift_right(a, amount),
            (RotateLeft, [a, amount]) => funnel_left(a, a, amount),
            (RotateRight, [a, amount]) => rotate_right(a, amount),
            (FunnelLeft, [high, low, amount]) => funnel_left(high, low, amount),
            (FunnelRight, [high, low, amount]) => funnel_right(high, low, amount),

            (WithOverflow { exact, signedness, flag_width }, [a, b, carry @ ..]) => {
                let (wrapped, overflows) = exact.wrapped(signedness, a, b, carry.first());
                return smallvec![wrapped, B::from_truth(flag_width, overflows)];
            }
            (Saturating(exact, signedness), [a, b]) => exact.saturated(signedness, a, b),
            (Min(signedness), [a, b]) => B::select(signedness.is_less(a, b), a.clone(), b.clone()),
            (Max(signedness), [a, b]) => B::select(signedness.is_less(a, b), b.clone(), a.clone()),
            (Abs, [a]) => magnitude(a),
            (Distance(signedness), [a, b]) => B::select(signedness.is_less(a, b), b.sub(a), a.sub(b)),

            (LeadingZeros { .. }, [a]) => leading_zeros(a),
            (TrailingZeros { .. }, [a]) => trailing_zeros(a),
            (CountOnes, [a]) => count_ones(a),
            (Parity, [a]) => B::from_truth(a.width(), count_ones(a).bit(0)),
            (ReverseBytes, [a]) => reverse(a, 8),
            (ReverseBits, [a]) => reverse(a, 1),

            (Extend(signedness, width), [a]) => signedness.extend(a, width),
            (AnyExtend(width), [a]) => arbitrary(width).shl(a.width()).or(&a.zext(width)),
            (Truncate(width), [a]) => a.zext(width),
            (SignExtendInPlace(from), [a]) => a.zext(from).sext(a.width()),
            (AssertExtended(..) | Freeze, [a]) => a.clone(),
            (Pair, [low, high]) => high.concat(low),
            (Half, [a, index]) => {
                let half_width = a.width() / 2;
                B::select(index.is_zero(), a.zext(half_width), a.lshr(half_width).zext(half_width))
            }

            (Compare(condition, width), [a, b]) => B::from_truth(width, condition.holds(a, b)),
            (CompareWithBorrow(condition, width), [a, b, borrow]) => {
                // Below the high halves, all that counts is whether the left low half was the smaller.
                let left = a.concat(&B::number(1, 0));
                let right = b.concat(&B::from_truth(1, !borrow.is_zero()));
                B::from_truth(width, condition.holds(&left, &right))
            }
            (ThreeWayCompare(signedness, width), [a, b]) => {
                let greater = B::from_truth(width, signedness.is_less(b, a));
                greater.sub(&B::from_truth(width, signedness.is_less(a, b)))
            }
            (Select, [test, then, otherwise]) => B::select(!test.is_zero(), then.clone(), otherwise.clone()),
            (CompareAndSelect(condition), [a, b, then, otherwise]) => {
                B::select(condition.holds(a, b), then.clone(), otherwise.clone())
            }
            (Undef(width), []) => arbitrary(width),
            _ => unreachable!("{self:?} does not take {} operands", operands.len()),
        };
        smallvec![result]
    }

    /// The constants that may take the operation's place, if there is a natural choice.
    pub fn fold(self, operands: &[Int]) -> Option<Numbers<Int>> {
        if matches!(self, Arithmetic::Undef(_)) || self.lacks_result(operands) {
            return None;
        }
        Some(self.results(operands, &mut Int::zero))
    }
}

impl Exact {
    /// The result in the operands' type, and whether it differs from the exact one.
    pub fn wrapped<B: BitVector>(self, signedness: Signedness, a: &B, b: &B, carry: Option<&B>) -> (B, B::Truth) {
        let width = a.width();
        let room = if self == Exact::Product { 2 * width } else { width + 1 };
        let widen = |value: &B| signedness.extend(value, room);
        let carry = carry.map_or_else(|| B::number(room, 0), |carry| B::from_truth(room, !carry.is_zero()));
        let exact = match self {
            Exact::Sum => widen(a).add(&widen(b)).add(&carry),
            Exact::Difference => widen(a).sub(&widen(b)).sub(&carry),
            Exact::Product => widen(a).mul(&widen(b)),
            Exact::ShiftedLeft => {
                let shifted = a.shl_by(b);
                let loses_bits = !signedness.shift_right(&shifted, b).equals(a);
                return (shifted, loses_bits);
            }
        };
        let wrapped = exact.zext(width);
        let overflows = !widen(&wrapped).equals(&exact);
        (wrapped, overflows)
    }

    pub fn saturated<B: BitVector>(self, signedness: Signedness, a: &B, b: &B) -> B {
        let width = a.width();
        let is_too_small = match (signedness, self) {
            (Unsigned, _) => (self == Exact::Difference).into(),
            (Signed, Exact::Product) => a.is_negative() ^ b.is_negative(),
            (Signed, _) => a.is_negative(),
        };
        let smallest = if signedness == Signed { B::sign_bit(width) } else { B::number(width, 0) };
        let limit = B::select(is_too_small, smallest.clone(), smallest.not());
        let (wrapped, overflows) = self.wrapped(signedness, a, b, None);
        B::select(overflows, limit, wrapped)
    }
}

fn high_product<B: BitVector>(signedness: Signedness, a: &B, b: &B) -> B {
    let width = a.width();
    let product = signedness.extend(a, 2 * width).mul(&signedness.extend(b, 2 * width));
    product.lshr(width).zext(width)
}

fn magnitude<B: BitVector>(value: &B) -> B {
    B::select(value.is_negative(), value.neg(), value.clone())
}

/// Rounds toward zero.
fn quotient<B: BitVector>(signedness: Signedness, dividend: &B, divisor: &B) -> B {
    if signedness == Unsigned {
        return dividend.quotient(divisor);
    }
    let size = magnitude(dividend).quotient(&magnitude(divisor));
    B::select(dividend.is_negative() ^ divisor.is_negative(), size.neg(), size)
}

pub(super) fn remainder<B: BitVector>(signedness: Signedness, dividend: &B, divisor: &B) -> B {
    dividend.sub(&quotient(signedness, dividend, divisor).mul(divisor))
}

/// The amount modulo the width, and what that leaves of the width.
fn split_width<B: BitVector>(width: u32, amount: &B) -> (B, B) {
    let room = amount.width().max(32);
    let width = B::number(room, width.into());
    let amount = remainder(Unsigned, &amount.zext(room), &width);
    let rest = width.sub(&amount);
    (amount, rest)
}

fn funnel_left<B: BitVector>(high: &B, low: &B, amount: &B) -> B {
    let (amount, rest) = split_width(high.width(), amount);
    high.shl_by(&amount).or(&low.lshr_by(&rest))
}

fn funnel_right<B: BitVector>(high: &B, low: &B, amount: &B) -> B {
    let (amount, rest) = split_width(high.width(), amount);
    high.shl_by(&rest).or(&low.lshr_by(&amount))
}

pub fn rotate_right<B: BitVector>(value: &B, amount: &B) -> B {
    funnel_right(value, value, amount)
}

/// A binary search for the highest one.
pub fn leading_zeros<B: BitVector>(value: &B) -> B {
    let width = value.width();
    let mut count = B::number(width, 0);
    let mut rest = value.clone();
    for power in (0..=width.ilog2()).rev() {
        let step = 1 << power;
        let top_is_zero = rest.lshr(width - step).is_zero();
        count = B::select(top_is_zero.clone(), count.add(&B::number(width, step.into())), count);
        rest = B::select(top_is_zero, rest.shl(step), rest);
    }
    B::select(value.is_zero(), B::number(width, width.into()), count)
}

fn trailing_zeros<B: BitVector>(value: &B) -> B {
    let width = value.width();
    let below_lowest_one = value.not().and(&value.sub(&B::number(width, 1)));
    B::number(width, width.into()).sub(&leading_zeros(&below_lowest_one))
}

fn count_ones<B: BitVector>(value: &B) -> B {
    let mut count = B::number(32, 0);
    for index in 0..value.width() {
        count = count.add(&B::from_truth(32, value.bit(index)));
    }
    count.zext(value.width())
}

/// Reverses the order of the groups of `group` bits: 8 swaps bytes, and 1 reverses bits.
pub fn reverse<B: BitVector>(value: &B, group: u32) -> B {
    let width = value.width();
    let mut reversed = B::number(width, 0);
    for index in 0..width / group {
        let piece = value.lshr(index * group).zext(group);
        reversed = reversed.shl(group).or(&piece.zext(width));
    }
    reversed
}
