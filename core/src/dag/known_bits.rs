//! What is known of each bit of a value: that it is always 0, that it is always 1, or nothing.
//!
//! This is LLVM's `KnownBits`, with arithmetic on such half-known numbers. `compute_known_bits.rs` applies it to the
//! graph. Nothing is known of a value wider than 128 bits. Its pieces are looked at once it has been split.

use std::fmt;

use super::Extension;
use crate::support::int::low_mask;

pub const WIDEST_KNOWN: u32 = 128;

/// A run of equal digits that is longer than this is printed with its length.
const LONGEST_PRINTED_RUN: usize = 8;

/// No bit is set in both masks. For `10??`, `zeros` is `0100` and `ones` is `1000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub width: u32,
    pub zeros: u128,
    pub ones: u128,
}

impl KnownBits {
    fn new(width: u32, zeros: u128, ones: u128) -> KnownBits {
        let mask = if width <= WIDEST_KNOWN { low_mask(width) } else { 0 };
        KnownBits { width, zeros: zeros & mask, ones: ones & mask }
    }

    pub fn unknown(width: u32) -> KnownBits {
        KnownBits { width, zeros: 0, ones: 0 }
    }

    pub fn exactly(width: u32, bits: u128) -> KnownBits {
        KnownBits::new(width, !bits, bits)
    }

    /// A value that fits in its lowest `count` bits.
    pub fn below_bit(width: u32, count: u32) -> KnownBits {
        KnownBits::new(width, !low_mask(count), 0)
    }

    /// A multiple of `align`, which is a power of two.
    pub(super) fn aligned(width: u32, align: u32) -> KnownBits {
        KnownBits::unknown(width).with_trailing_zeros(align.trailing_zeros())
    }
}

/// Questions.
impl KnownBits {
    pub(super) fn is_unknown(self) -> bool {
        self.zeros == 0 && self.ones == 0
    }

    /// Whether every bit is known.
    pub fn is_constant(self) -> bool {
        self.width <= WIDEST_KNOWN && self.possible() == self.ones
    }

    /// The bits that may be one, which is also the largest unsigned value. LLVM's `getMaxValue`.
    pub fn possible(self) -> u128 {
        !self.zeros & low_mask(self.width)
    }

    /// How many low bits it takes to hold the value, unsigned.
    pub fn active_bits(self) -> u32 {
        if self.width > WIDEST_KNOWN { self.width } else { u128::BITS - self.possible().leading_zeros() }
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many bits at the top are known to equal the sign bit, which counts too.
    pub(super) fn sign_bits(self) -> u32 {
        if self.width > WIDEST_KNOWN {
            return 1;
        }
        let unused = u128::BITS - self.width;
        let leading_zeros = (self.zeros << unused).leading_ones();
        let leading_ones = (self.ones << unused).leading_ones();
        leading_zeros.max(leading_ones).max(1)
    }

    pub fn is_non_negative(self) -> bool {
        self.active_bits() < self.width
    }

    /// Whether no bit can be one in both. LLVM's `haveNoCommonBitsSet`.
    pub fn is_disjoint_from(self, other: KnownBits) -> bool {
        self.width <= WIDEST_KNOWN && (self.possible() & other.possible()) == 0
    }
}

/// Arithmetic.
impl KnownBits {
    /// What holds whichever of the two is chosen. LLVM's `intersectWith`.
    pub fn either(self, other: KnownBits) -> KnownBits {
        KnownBits::new(self.width, self.zeros & other.zeros, self.ones & other.ones)
    }

    fn not(self) -> KnownBits {
        KnownBits { zeros: self.ones, ones: self.zeros, ..self }
    }

    pub(super) fn and(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros | other.zeros, ones: self.ones & other.ones, ..self }
    }

    pub(super) fn or(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros & other.zeros, ones: self.ones | other.ones, ..self }
    }

    pub(super) fn xor(self, other: KnownBits) -> KnownBits {
        let same = (self.zeros & other.zeros) | (self.ones & other.ones);
        let different = (self.zeros & other.ones) | (self.ones & other.zeros);
        KnownBits { zeros: same, ones: different, ..self }
    }

    pub(super) fn add(self, other: KnownBits) -> KnownBits {
        self.add_with_carry(other, 0)
    }

    /// `a - b` is `a + !b + 1`.
    pub(super) fn sub(self, other: KnownBits) -> KnownBits {
        self.add_with_carry(other.not(), 1)
    }

    /// A bit of a sum is known when both operands' bits are, and the carry into it is the same for the
    /// smallest and the largest operands.
    fn add_with_carry(self, other: KnownBits, carry: u128) -> KnownBits {
        let largest = self.possible().wrapping_add(other.possible()).wrapping_add(carry);
        let smallest = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(largest ^ smallest);
        KnownBits::new(self.width, !smallest & known, smallest & known)
    }

    /// A product has at most the bits of both factors, and at least the trailing zeros of both.
    pub(super) fn mul(self, other: KnownBits) -> KnownBits {
        let bounded = KnownBits::below_bit(self.width, self.active_bits() + other.active_bits());
        bounded.with_trailing_zeros(self.trailing_zeros() + other.trailing_zeros())
    }

    pub(super) fn shl(self, amount: u32) -> KnownBits {
        KnownBits::new(self.width, (self.zeros << amount) | low_mask(amount), self.ones << amount)
    }

    /// `fill` says what comes in at the top.
    pub(super) fn shift_right(self, amount: u32, fill: Extension) -> KnownBits {
        let moved = KnownBits::new(self.width, self.zeros >> amount, self.ones >> amount);
        moved.extend(self.width - amount, self.width, fill)
    }

    /// The lowest `from` bits, extended to `width`.
    pub(super) fn extend(self, from: u32, width: u32, extension: Extension) -> KnownBits {
        let low = low_mask(from);
        let mut zeros = self.zeros & low;
        let mut ones = self.ones & low;
        match extension {
            Extension::Any => {}
            Extension::Zero => zeros |= !low,
            Extension::Sign if has_bit(zeros, from - 1) => zeros |= !low,
            Extension::Sign if has_bit(ones, from - 1) => ones |= !low,
            Extension::Sign => {}
        }
        KnownBits::new(width, zeros, ones)
    }

    /// This as the low part, and `high` above it.
    pub(super) fn concat(self, high: KnownBits) -> KnownBits {
        let zeros = self.zeros | (high.zeros << self.width);
        let ones = self.ones | (high.ones << self.width);
        KnownBits::new(self.width + high.width, zeros, ones)
    }

    pub(super) fn with_trailing_zeros(self, count: u32) -> KnownBits {
        KnownBits::new(self.width, self.zeros | low_mask(count), self.ones)
    }
}

fn has_bit(bits: u128, index: u32) -> bool {
    index < u128::BITS && ((bits >> index) & 1) == 1
}

/// The highest bit first, as in `????1000`, with a long run written as `0×24`.
impl fmt::Display for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = Vec::new();
        for index in (0..self.width).rev() {
            if has_bit(self.zeros, index) {
                digits.push('0');
            } else if has_bit(self.ones, index) {
                digits.push('1');
            } else {
                digits.push('?');
            }
        }
        let mut text = String::new();
        for run in digits.chunk_by(|first, second| first == second) {
            if run.len() > LONGEST_PRINTED_RUN {
                text += &format!(" {}×{} ", run[0], run.len());
            } else {
                text.extend(run);
            }
        }
        f.write_str(text.replace("  ", " ").trim())
    }
}
