//! A number as an interpreter holds it: with the bits that the program leaves open marked.
//!
//! `int` is always one answer that the program could give. `undefined` may mark too many bits but never too
//! few, so a bit that it leaves unmarked is the same in every correct translation.

use std::fmt;

use smallvec::SmallVec;

use crate::semantics::{FloatType, float_text, float_value};
use crate::support::int::Int;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunValue {
    pub int: Int,
    pub undefined: Int,
    /// Worse than undefined: it spoils whatever is computed from it, even `and` with zero.
    pub poison: bool,
    pub provenance: Option<Provenance>,
}

/// The results of one node or instruction. A vector has one for each lane.
pub type Results = SmallVec<[RunValue; 2]>;

/// What a number stands for. That decides how it is drawn and printed, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Integer,
    Pointer,
    Float,
}

/// The object that an address was derived from, which is the only one that it may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// By the address where it starts.
    Global(u32),
    /// By serial number. Each level lays out the stack in its own way, so all the bits of such an
    /// address above the object's alignment count as undefined.
    Stack(u32),
}

impl From<Int> for RunValue {
    fn from(int: Int) -> RunValue {
        RunValue { undefined: Int::zero(int.width()), int, poison: false, provenance: None }
    }
}

impl RunValue {
    pub fn word(word: u32) -> RunValue {
        Int::new(32, word.into()).into()
    }

    pub fn truth(holds: bool) -> RunValue {
        Int::new(1, holds.into()).into()
    }

    pub fn partly(int: Int, undefined: Int) -> RunValue {
        RunValue { int, undefined, poison: false, provenance: None }
    }

    pub fn undef(int: Int) -> RunValue {
        RunValue { undefined: Int::all_ones(int.width()), ..int.into() }
    }

    pub fn poison(int: Int) -> RunValue {
        RunValue { poison: true, ..RunValue::undef(int) }
    }

    /// A result of which every bit may depend on every bit of the operands.
    pub fn depending_on(int: Int, operands: &[&RunValue]) -> RunValue {
        if operands.iter().any(|operand| operand.poison) {
            RunValue::poison(int)
        } else if operands.iter().all(|operand| operand.is_defined()) {
            int.into()
        } else {
            RunValue::undef(int)
        }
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
        self.nearest_to(int) == *int
    }

    /// The number, with its undefined bits taken from `wanted`.
    pub fn nearest_to(&self, wanted: &Int) -> Int {
        self.int.and(&self.undefined.not()).or(&wanted.and(&self.undefined))
    }

    /// Applies an operation that only moves, copies or drops bits.
    pub fn rearranged(&self, by: impl Fn(&Int) -> Int) -> RunValue {
        if self.poison { RunValue::poison(by(&self.int)) } else { RunValue::partly(by(&self.int), by(&self.undefined)) }
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, width: u32) -> RunValue {
        if width == self.width() { self.clone() } else { self.rearranged(|int| int.zext(width)) }
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, width: u32) -> RunValue {
        if width == self.width() { self.clone() } else { self.rearranged(|int| int.sext(width)) }
    }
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

/// As a float, unless it is a NaN that only its bits can tell from others.
pub fn float_or_bits(bits: &Int) -> String {
    let is_odd_nan = float_value(bits).is_nan() && *bits != FloatType::of(bits).preferred_nan();
    if is_odd_nan { format!("{:#x}", bits.low_u128()) } else { float_text(bits) }
}

/// Decimal if every bit is defined, and otherwise hexadecimal with a `?` for each digit that is not.
impl fmt::Display for RunValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.poison {
            return f.write_str("poison");
        }
        if self.is_defined() {
            return f.write_str(&decimal(&self.int));
        }
        if self.undefined.is_all_ones() {
            return f.write_str("undef");
        }
        f.write_str("0x")?;
        for at in (0..self.width().div_ceil(4)).rev() {
            let digit = |int: &Int| int.lshr(4 * at).low_u128() & 15;
            match digit(&self.undefined) {
                0 => write!(f, "{:x}", digit(&self.int))?,
                _ => f.write_str("?")?,
            }
        }
        Ok(())
    }
}
