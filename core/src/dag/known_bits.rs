//! Which bits of a value are the same on every run, as far as a short look up the graph can tell.
//!
//! LLVM's `computeKnownBits` and `ComputeNumSignBits`. Nothing is known of a value wider than 128 bits;
//! its pieces are looked at once type legalization has split it.

use std::fmt;

use super::{Dag, Detail, Extension, Op, SDValue};
use crate::support::int::low_mask;

/// As in LLVM. It keeps each question cheap however deep the graph is.
pub const SEARCH_DEPTH: u32 = 6;
pub const WIDEST_KNOWN: u32 = 128;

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

    fn is_unknown(self) -> bool {
        self.zeros | self.ones == 0
    }

    /// The bits that may be one, which is also the largest unsigned value.
    pub fn possible(self) -> u128 {
        !self.zeros & low_mask(self.width)
    }

    /// How many low bits it takes to hold the value, unsigned.
    pub fn active_bits(self) -> u32 {
        if self.width > WIDEST_KNOWN { self.width } else { 128 - self.possible().leading_zeros() }
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.active_bits() < self.width
    }

    pub fn is_disjoint_from(self, other: KnownBits) -> bool {
        self.width <= WIDEST_KNOWN && self.possible() & other.possible() == 0
    }

    /// What holds whichever of the two is chosen.
    pub fn either(self, other: KnownBits) -> KnownBits {
        KnownBits::new(self.width, self.zeros & other.zeros, self.ones & other.ones)
    }

    fn not(self) -> KnownBits {
        KnownBits { zeros: self.ones, ones: self.zeros, ..self }
    }

    fn and(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros | other.zeros, ones: self.ones & other.ones, ..self }
    }

    fn xor(self, other: KnownBits) -> KnownBits {
        let zeros = self.zeros & other.zeros | self.ones & other.ones;
        KnownBits { zeros, ones: self.zeros & other.ones | self.ones & other.zeros, ..self }
    }

    /// A bit of a sum is known when both operands' bits are, and the carry into it is the same for the
    /// smallest and the largest operands.
    fn add(self, other: KnownBits, carry: u128) -> KnownBits {
        let largest = self.possible().wrapping_add(other.possible()).wrapping_add(carry);
        let smallest = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(largest ^ smallest);
        KnownBits::new(self.width, !smallest & known, smallest & known)
    }

    /// The lowest `from` bits, extended to `width`.
    fn extend(self, from: u32, width: u32, extension: Extension) -> KnownBits {
        let low = low_mask(from);
        let fill = |bits: u128| bits & low | if bits >> (from - 1) & 1 == 1 { !low } else { 0 };
        match extension {
            Extension::Any => KnownBits::new(width, self.zeros & low, self.ones & low),
            Extension::Zero => KnownBits::new(width, self.zeros | !low, self.ones & low),
            Extension::Sign => KnownBits::new(width, fill(self.zeros), fill(self.ones)),
        }
    }

    fn shift(self, op: Op, amount: u32) -> KnownBits {
        let right = KnownBits::new(self.width, self.zeros >> amount, self.ones >> amount);
        match op {
            Op::Shl => KnownBits::new(self.width, self.zeros << amount | low_mask(amount), self.ones << amount),
            Op::Srl => right.extend(self.width - amount, self.width, Extension::Zero),
            _ => right.extend(self.width - amount, self.width, Extension::Sign),
        }
    }

    fn with_trailing_zeros(self, count: u32) -> KnownBits {
        KnownBits::new(self.width, self.zeros | low_mask(count), self.ones)
    }

    /// How many bits at the top are known to equal the sign bit, which counts too.
    fn sign_bits(self) -> u32 {
        let leading = |bits: u128| (bits << (128 - self.width)).leading_ones();
        if self.width > WIDEST_KNOWN { 1 } else { leading(self.zeros).max(leading(self.ones)).max(1) }
    }
}

/// The highest bit first, as in `????1000`, with a long run written as `0×24`.
impl fmt::Display for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_set = |bits: u128, index: u32| bits.checked_shr(index).is_some_and(|rest| rest & 1 == 1);
        let digit = |index| {
            if is_set(self.zeros, index) {
                '0'
            } else if is_set(self.ones, index) {
                '1'
            } else {
                '?'
            }
        };
        let digits: Vec<char> = (0..self.width).rev().map(digit).collect();
        let runs = digits.chunk_by(|a, b| a == b);
        let text: String = runs
            .map(|run| if run.len() > 8 { format!(" {}×{} ", run[0], run.len()) } else { run.iter().collect() })
            .collect();
        f.write_str(text.replace("  ", " ").trim())
    }
}

impl Dag {
    pub fn known_bits(&self, value: SDValue) -> KnownBits {
        self.known_bits_at(value, 0)
    }

    pub fn known_bits_at(&self, value: SDValue, depth: u32) -> KnownBits {
        let (node, width) = (&self[value], self.width(value));
        let unknown = KnownBits::unknown(width);
        let aligned = |align: u32| unknown.with_trailing_zeros(align.trailing_zeros());
        match &node.detail {
            _ if width == 0 || width > WIDEST_KNOWN => return unknown,
            Detail::Int(int) => return KnownBits::exactly(width, int.low_u128()),
            Detail::Slot(slot) => return aligned(slot.align),
            Detail::Symbol(symbol) => {
                return aligned(symbol.align).add(KnownBits::exactly(32, symbol.offset as u128), 0);
            }
            Detail::Memory(memory) if node.op == Op::Load && value.result == 0 => {
                return unknown.extend(memory.width, width, memory.extension);
            }
            _ if depth >= SEARCH_DEPTH => return unknown,
            _ => {}
        }
        let of = |index: usize| self.known_bits_at(node.operands[index], depth + 1);
        // Where one operand of which nothing is known settles the matter, the other is not looked at.
        let both = |first: usize, second: usize, join: fn(KnownBits, KnownBits) -> KnownBits| match of(second) {
            known if known.is_unknown() => unknown,
            known => join(of(first), known),
        };
        match node.op {
            Op::Target(op) => {
                (op.known_bits)(self, value, &|operand| self.known_bits_at(operand, depth + 1)).unwrap_or(unknown)
            }
            Op::Setcc | Op::Setcccarry => KnownBits::below_bit(width, 1),
            Op::Uaddo | Op::Usubo | Op::Saddo | Op::Ssubo | Op::Umulo | Op::Smulo | Op::UaddoCarry | Op::UsuboCarry
                if value.result == 1 =>
            {
                KnownBits::below_bit(width, 1)
            }
            Op::And => of(0).and(of(1)),
            Op::Or => of(0).not().and(of(1).not()).not(),
            Op::Xor => both(0, 1, KnownBits::xor),
            Op::Add | Op::Uaddo => both(0, 1, |a, b| a.add(b, 0)),
            Op::Sub | Op::Usubo => both(0, 1, |a, b| a.add(b.not(), 1)),
            Op::Mul => {
                let (a, b) = (of(0), of(1));
                KnownBits::below_bit(width, a.active_bits() + b.active_bits())
                    .with_trailing_zeros(a.trailing_zeros() + b.trailing_zeros())
            }
            Op::Mulhu => KnownBits::below_bit(width, (of(0).active_bits() + of(1).active_bits()).saturating_sub(width)),
            Op::Udiv => KnownBits::below_bit(width, of(0).active_bits()),
            Op::Urem | Op::Umin => KnownBits::below_bit(width, of(0).active_bits().min(of(1).active_bits())),
            Op::Shl | Op::Srl | Op::Sra => match self.as_unsigned(node.operands[1]) {
                Some(amount) if amount < width => of(0).shift(node.op, amount),
                _ if node.op == Op::Shl => unknown.with_trailing_zeros(of(0).trailing_zeros()),
                _ if node.op == Op::Srl => KnownBits::below_bit(width, of(0).active_bits()),
                _ => unknown,
            },
            Op::Ctlz | Op::Cttz | Op::Ctpop => KnownBits::below_bit(width, width.ilog2() + 1),
            Op::ZeroExtend => of(0).extend(self.width(node.operands[0]), width, Extension::Zero),
            Op::SignExtend => of(0).extend(self.width(node.operands[0]), width, Extension::Sign),
            Op::AnyExtend | Op::Truncate => of(0).extend(width, width, Extension::Any),
            Op::AssertZext => of(0).extend(self.named_width(node.operands[1]), width, Extension::Zero),
            Op::AssertSext | Op::SignExtendInreg => {
                of(0).extend(self.named_width(node.operands[1]), width, Extension::Sign)
            }
            Op::BuildPair => {
                let (low, high) = (of(0), of(1));
                KnownBits::new(width, low.zeros | high.zeros << low.width, low.ones | high.ones << low.width)
            }
            Op::Smin | Op::Smax | Op::Umax => both(0, 1, KnownBits::either),
            Op::Select => both(1, 2, KnownBits::either),
            Op::SelectCc => both(2, 3, KnownBits::either),
            _ => unknown,
        }
    }

    /// How many bits at the top are copies of the sign bit, which counts too.
    pub fn sign_bits(&self, value: SDValue) -> u32 {
        self.sign_bits_at(value, 0)
    }

    fn sign_bits_at(&self, value: SDValue, depth: u32) -> u32 {
        let (node, width) = (&self[value], self.width(value));
        let of = |index: usize| self.sign_bits_at(node.operands[index], depth + 1);
        let amount = || self.as_unsigned(node.operands[1]).filter(|amount| *amount < width);
        let by_structure = match node.op {
            _ if depth >= SEARCH_DEPTH || value.result > 0 => 1,
            Op::Load => node.memory().filter(|m| m.extension == Extension::Sign).map_or(1, |m| width - m.width + 1),
            Op::SignExtend => of(0) + width - self.width(node.operands[0]),
            Op::SignExtendInreg | Op::AssertSext => of(0).max(width - self.named_width(node.operands[1]) + 1),
            Op::Truncate => of(0).saturating_sub(self.width(node.operands[0]) - width),
            Op::Sra => (of(0) + amount().unwrap_or(0)).min(width),
            Op::Shl => amount().map_or(1, |amount| of(0).saturating_sub(amount)),
            Op::And | Op::Or | Op::Xor | Op::Smin | Op::Smax => of(0).min(of(1)),
            Op::Add | Op::Sub => of(0).min(of(1)) - 1,
            Op::Select => of(1).min(of(2)),
            _ => 1,
        };
        by_structure.max(self.known_bits_at(value, depth).sign_bits())
    }

    /// Whether the bits above the lowest `from` are already what `extension` would make them.
    pub fn is_extended(&self, value: SDValue, from: u32, extension: Extension) -> bool {
        match extension {
            Extension::Any => true,
            Extension::Zero => self.known_bits(value).active_bits() <= from,
            Extension::Sign => self.sign_bits(value) + from > self.width(value),
        }
    }
}
