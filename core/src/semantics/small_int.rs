//! A constant of at most 64 bits. An emulator runs millions of instructions, and this keeps each to a few of the host's.

use super::BitVector;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallInt {
    width: u32,
    bits: u64,
}

impl SmallInt {
    pub fn word(word: u32) -> SmallInt {
        SmallInt { width: 32, bits: word as u64 }
    }

    pub fn low_word(self) -> u32 {
        self.bits as u32
    }

    fn wrapped(width: u32, bits: u64) -> SmallInt {
        SmallInt { width, bits: bits & (u64::MAX >> (64 - width)) }
    }
}

impl BitVector for SmallInt {
    type Truth = bool;

    fn number(width: u32, value: i128) -> SmallInt {
        SmallInt::wrapped(width, value as u64)
    }

    fn width(&self) -> u32 {
        self.width
    }

    fn add(&self, other: &SmallInt) -> SmallInt {
        SmallInt::wrapped(self.width, self.bits.wrapping_add(other.bits))
    }

    fn sub(&self, other: &SmallInt) -> SmallInt {
        SmallInt::wrapped(self.width, self.bits.wrapping_sub(other.bits))
    }

    fn mul(&self, other: &SmallInt) -> SmallInt {
        SmallInt::wrapped(self.width, self.bits.wrapping_mul(other.bits))
    }

    fn quotient(&self, divisor: &SmallInt) -> SmallInt {
        SmallInt { bits: self.bits.checked_div(divisor.bits).unwrap_or(0), ..*self }
    }

    fn and(&self, other: &SmallInt) -> SmallInt {
        SmallInt { bits: self.bits & other.bits, ..*self }
    }

    fn or(&self, other: &SmallInt) -> SmallInt {
        SmallInt { bits: self.bits | other.bits, ..*self }
    }

    fn xor(&self, other: &SmallInt) -> SmallInt {
        SmallInt { bits: self.bits ^ other.bits, ..*self }
    }

    fn shl_by(&self, amount: &SmallInt) -> SmallInt {
        SmallInt::wrapped(self.width, if amount.bits < 64 { self.bits << amount.bits } else { 0 })
    }

    fn lshr_by(&self, amount: &SmallInt) -> SmallInt {
        SmallInt { bits: if amount.bits < 64 { self.bits >> amount.bits } else { 0 }, ..*self }
    }

    fn zext(&self, width: u32) -> SmallInt {
        SmallInt::wrapped(width, self.bits)
    }

    fn sext(&self, width: u32) -> SmallInt {
        let spare = 64 - self.width;
        SmallInt::wrapped(width, (((self.bits << spare) as i64) >> spare) as u64)
    }

    fn bit(&self, index: u32) -> bool {
        (self.bits >> index) & 1 == 1
    }

    fn equals(&self, other: &SmallInt) -> bool {
        self.bits == other.bits
    }

    fn is_below(&self, other: &SmallInt) -> bool {
        self.bits < other.bits
    }

    fn select(test: bool, then: SmallInt, otherwise: SmallInt) -> SmallInt {
        if test { then } else { otherwise }
    }
}
