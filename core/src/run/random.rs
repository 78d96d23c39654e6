//! Everything that a run leaves to chance, as a function of its seed.

use fastrand::Rng;

use super::float::edge_floats;
use super::value::ScalarKind;
use crate::semantics::FloatType;
use crate::support::int::Int;

/// Where pointer arguments, and the pointers that memory holds at the start, point.
pub const BUFFERS: u32 = 0x2000_0000;
pub const BUFFER_BYTES: u32 = 0x1_0000;

/// The buffer that a pointer argument has to itself.
pub fn own_buffer(index: usize) -> u32 {
    BUFFERS + BUFFER_BYTES * index as u32
}

/// With seed 0, the memory that a function finds holds zeros, and declared functions return zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u32);

/// What a number is drawn for. Each use has its own stream, so that one draw never shifts another.
#[derive(Clone, Copy)]
pub enum Stream {
    Arguments,
    Memory,
    Answers,
    Noise,
    Order,
}

impl Seed {
    /// Seeds up to this one give small numbers, which make a counterexample easy to read.
    pub const LAST_SMALL: u32 = 15;

    pub fn rng(self, stream: Stream, key: u32) -> Rng {
        let start = Rng::with_seed((u64::from(self.0) << 32) | u64::from(key)).u64(..);
        Rng::with_seed(start ^ stream as u64)
    }

    /// What undefined bits really hold.
    pub fn noise(self, key: u32, width: u32) -> Int {
        uniform(&mut self.rng(Stream::Noise, key), width)
    }

    pub fn noise_word(self, key: u32) -> u32 {
        self.rng(Stream::Noise, key).u32(..)
    }

    /// A value that comes from outside the function, whose constants these are.
    pub fn draw(self, stream: Stream, key: u32, width: u32, kind: ScalarKind, constants: &[Int]) -> Int {
        let mut rng = self.rng(stream, key);
        let is_pointer = kind == ScalarKind::Pointer;
        let float = if kind == ScalarKind::Float { FloatType::with_bits(width) } else { None };
        match self.0 {
            0 => Int::zero(width),
            _ if is_pointer && rng.u32(0..5) > 0 => {
                Int::new(width, (BUFFERS + BUFFER_BYTES * rng.u32(0..12) + 8 * rng.u32(0..4)).into())
            }
            _ if is_pointer => Int::zero(width),
            1..=Seed::LAST_SMALL if let Some(float) = float => float.encode(f64::from(rng.i32(1..40)) / 4.0),
            _ if let Some(float) = float => telling_float(&mut rng, float),
            1..=Seed::LAST_SMALL => Int::new(width, rng.i128(1..100)),
            _ if self.0.is_multiple_of(2)
                && let Some(number) = near_constants(&mut rng, constants, width) =>
            {
                number
            }
            _ => telling(&mut rng, width),
        }
    }

    /// Whether variables start with drawn contents, as they might after other calls.
    pub fn scrambles_variables(self) -> bool {
        self.0 > Seed::LAST_SMALL && self.0 % 2 == 1
    }
}

pub fn uniform(rng: &mut Rng, width: u32) -> Int {
    (0..width.div_ceil(64)).fold(Int::zero(width), |int, _| int.shl(64).or(&Int::new(width, rng.u64(..).into())))
}

/// A number that is likely to lie on an edge: of a range, of a word, of a carry.
pub fn telling(rng: &mut Rng, width: u32) -> Int {
    let nudge = Int::new(width, rng.i128(-1..=1));
    match rng.u32(0..12) {
        0 | 1 => nudge,
        2 | 3 => Int::new(width, rng.i128(0..10)),
        4 => Int::new(width, rng.i128(-9..=i128::from(width) + 1)),
        5 => Int::sign_bit(width).add(&nudge),
        6 => Int::new(width, if rng.bool() { 1 } else { -1 }).shl(rng.u32(0..width)).add(&nudge),
        7 => {
            let bits = rng.u32(1..=width);
            uniform(rng, bits).sext(width)
        }
        8 | 9 if width > 32 => {
            (0..width.div_ceil(32)).fold(Int::zero(width), |int, _| int.shl(32).or(&telling(rng, 32).zext(width)))
        }
        _ => uniform(rng, width),
    }
}

/// A number at or beside one of the constants, or a simple combination of two. The edges of comparisons lie there.
pub fn near_constants(rng: &mut Rng, constants: &[Int], width: u32) -> Option<Int> {
    let (one, other) = (pick(rng, constants)?.sext(width), pick(rng, constants)?.sext(width));
    let number = match rng.u32(0..10) {
        0 => one.add(&other),
        1 | 7 | 8 => one.sub(&other),
        2 => one.mul(&other),
        3 => one.udiv(&other)?,
        4 => one.neg(),
        // An even factor loses the top bit.
        5 | 6 => one.xor(&Int::sign_bit(width)),
        _ => one,
    };
    Some(if rng.u32(0..3) > 0 { number } else { number.add(&Int::new(width, if rng.bool() { 1 } else { -1 })) })
}

/// A float that is likely to be special, to round, or to be the edge of an integer's range.
pub fn telling_float(rng: &mut Rng, float: FloatType) -> Int {
    let edges = edge_floats(float);
    let edge = edges[rng.u32(0..edges.len() as u32) as usize].clone();
    match rng.u32(0..8) {
        0..3 => edge,
        3 => edge.add(&Int::new(float.bits(), rng.i128(-1..=1))),
        4 | 5 => float.encode(f64::from(rng.i32(-400..400)) / 10.0),
        6 => float.encode(libm::ldexp(f64::from(rng.i32(..)), rng.i32(-40..40))),
        _ => uniform(rng, float.bits()),
    }
}

/// One of the items, the same one whatever the width of `usize`.
pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    items.get(rng.u32(0..items.len().max(1) as u32) as usize)
}
