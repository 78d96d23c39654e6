//! The few operations from which all the others are built.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::support::int::Int;

/// A fixed number of bits, with no sign of their own. Two operands have the same width, except in a shift.
pub trait BitVector: Clone {
    /// The answer to a question about such bits. For a constant it is a `bool`.
    type Truth: Clone
        + From<bool>
        + Not<Output = Self::Truth>
        + BitAnd<Output = Self::Truth>
        + BitOr<Output = Self::Truth>
        + BitXor<Output = Self::Truth>;

    /// The low `width` bits of `value` in two's complement.
    fn number(width: u32, value: i128) -> Self;
    fn width(&self) -> u32;

    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    /// The unsigned quotient. It may be anything if the divisor is zero.
    fn quotient(&self, divisor: &Self) -> Self;
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn xor(&self, other: &Self) -> Self;
    /// The amount has any width and any value. Bits that are shifted past the end are lost.
    fn shl_by(&self, amount: &Self) -> Self;
    fn lshr_by(&self, amount: &Self) -> Self;
    /// Zero-extends or truncates.
    fn zext(&self, width: u32) -> Self;
    /// Sign-extends or truncates.
    fn sext(&self, width: u32) -> Self;

    fn bit(&self, index: u32) -> Self::Truth;
    fn equals(&self, other: &Self) -> Self::Truth;
    /// Unsigned less-than.
    fn is_below(&self, other: &Self) -> Self::Truth;
    fn select(test: Self::Truth, then: Self, otherwise: Self) -> Self;

    /// 1 or 0.
    fn from_truth(width: u32, truth: Self::Truth) -> Self {
        Self::select(truth, Self::number(width, 1), Self::number(width, 0))
    }

    /// Only the top bit set: the most negative value.
    fn sign_bit(width: u32) -> Self {
        Self::number(width, 1).shl(width - 1)
    }

    fn not(&self) -> Self {
        self.xor(&Self::number(self.width(), -1))
    }

    fn neg(&self) -> Self {
        Self::number(self.width(), 0).sub(self)
    }

    fn shl(&self, amount: u32) -> Self {
        self.shl_by(&Self::number(32, amount.into()))
    }

    fn lshr(&self, amount: u32) -> Self {
        self.lshr_by(&Self::number(32, amount.into()))
    }

    fn ashr_by(&self, amount: &Self) -> Self {
        Self::select(self.is_negative(), self.not().lshr_by(amount).not(), self.lshr_by(amount))
    }

    /// These bits, with those of `low` below them.
    fn concat(&self, low: &Self) -> Self {
        let width = self.width() + low.width();
        self.zext(width).shl(low.width()).or(&low.zext(width))
    }

    fn is_zero(&self) -> Self::Truth {
        self.equals(&Self::number(self.width(), 0))
    }

    fn is_negative(&self) -> Self::Truth {
        self.bit(self.width() - 1)
    }
}

/// How an operation reads the top bit of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
}

impl Signedness {
    pub fn extend<B: BitVector>(self, value: &B, width: u32) -> B {
        match self {
            Signedness::Signed => value.sext(width),
            Signedness::Unsigned => value.zext(width),
        }
    }

    pub fn shift_right<B: BitVector>(self, value: &B, amount: &B) -> B {
        match self {
            Signedness::Signed => value.ashr_by(amount),
            Signedness::Unsigned => value.lshr_by(amount),
        }
    }

    pub fn is_less<B: BitVector>(self, left: &B, right: &B) -> B::Truth {
        match self {
            // Where the signs differ, the unsigned order is the wrong way round.
            Signedness::Signed => left.is_below(right) ^ left.is_negative() ^ right.is_negative(),
            Signedness::Unsigned => left.is_below(right),
        }
    }
}

impl BitVector for Int {
    type Truth = bool;

    fn number(width: u32, value: i128) -> Int {
        Int::new(width, value)
    }

    fn width(&self) -> u32 {
        Int::width(self)
    }

    fn add(&self, other: &Int) -> Int {
        Int::add(self, other)
    }

    fn sub(&self, other: &Int) -> Int {
        Int::sub(self, other)
    }

    fn mul(&self, other: &Int) -> Int {
        Int::mul(self, other)
    }

    fn quotient(&self, divisor: &Int) -> Int {
        self.udiv(divisor).unwrap_or_else(|| divisor.clone())
    }

    fn and(&self, other: &Int) -> Int {
        Int::and(self, other)
    }

    fn or(&self, other: &Int) -> Int {
        Int::or(self, other)
    }

    fn xor(&self, other: &Int) -> Int {
        Int::xor(self, other)
    }

    fn shl_by(&self, amount: &Int) -> Int {
        Int::shl(self, amount.to_u32().unwrap_or(u32::MAX))
    }

    fn lshr_by(&self, amount: &Int) -> Int {
        Int::lshr(self, amount.to_u32().unwrap_or(u32::MAX))
    }

    fn zext(&self, width: u32) -> Int {
        Int::zext(self, width)
    }

    fn sext(&self, width: u32) -> Int {
        Int::sext(self, width)
    }

    fn bit(&self, index: u32) -> bool {
        Int::bit(self, index)
    }

    fn equals(&self, other: &Int) -> bool {
        self == other
    }

    fn is_below(&self, other: &Int) -> bool {
        self.cmp_unsigned(other).is_lt()
    }

    fn select(test: bool, then: Int, otherwise: Int) -> Int {
        if test { then } else { otherwise }
    }
}
