//! What vectors add: an operation for each lane, a reduction of the lanes to one, and a new grouping of their bits.

use strum::EnumString;

use super::Signedness::{Signed, Unsigned};
use super::{Arithmetic, FloatArithmetic, MathFunction};
use crate::support::int::Int;

/// What an element-wise operation does in each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneOperation {
    Integer(Arithmetic),
    Float(FloatArithmetic),
}

/// By the end of its intrinsic's name, as in `llvm.vector.reduce.add`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reduction {
    Add,
    Mul,
    And,
    Or,
    Xor,
    Smin,
    Smax,
    Umin,
    Umax,
    /// These two have a value to start from. The order changes the result, so they go from the first lane to the last.
    Fadd,
    Fmul,
    Fmin,
    Fmax,
    Fminimum,
    Fmaximum,
}

impl Reduction {
    /// What joins the result so far with the next lane.
    pub fn step(self) -> LaneOperation {
        use LaneOperation::{Float, Integer};
        match self {
            Reduction::Add => Integer(Arithmetic::Add),
            Reduction::Mul => Integer(Arithmetic::Mul),
            Reduction::And => Integer(Arithmetic::And),
            Reduction::Or => Integer(Arithmetic::Or),
            Reduction::Xor => Integer(Arithmetic::Xor),
            Reduction::Smin => Integer(Arithmetic::Min(Signed)),
            Reduction::Smax => Integer(Arithmetic::Max(Signed)),
            Reduction::Umin => Integer(Arithmetic::Min(Unsigned)),
            Reduction::Umax => Integer(Arithmetic::Max(Unsigned)),
            Reduction::Fadd => Float(FloatArithmetic::Add),
            Reduction::Fmul => Float(FloatArithmetic::Mul),
            Reduction::Fmin => Float(FloatArithmetic::Function(MathFunction::Fmin)),
            Reduction::Fmax => Float(FloatArithmetic::Function(MathFunction::Fmax)),
            Reduction::Fminimum => Float(FloatArithmetic::Minimum),
            Reduction::Fmaximum => Float(FloatArithmetic::Maximum),
        }
    }

    pub fn has_start(self) -> bool {
        matches!(self, Reduction::Fadd | Reduction::Fmul)
    }
}

/// Some bits of a lane, on their way through a bit cast: they move down to bit 0, and then up.
pub struct LanePiece {
    pub lane: usize,
    pub down: u32,
    pub up: u32,
}

/// For each lane of a bit cast's result, the pieces of the operand's lanes that make it up.
///
/// A bit cast is as if one type were stored and the other loaded. So the first lane holds the lowest bits on a
/// little-endian target, and the highest on a big-endian one.
pub fn bitcast_pieces(lanes: u32, from_width: u32, to_width: u32, big_endian: bool) -> Vec<Vec<LanePiece>> {
    let mut result = Vec::new();
    for lowest in (0..lanes * from_width).step_by(to_width as usize) {
        let mut pieces = Vec::new();
        for place in lowest / from_width..(lowest + to_width).div_ceil(from_width) {
            let lane = if big_endian { lanes - 1 - place } else { place };
            let start = place * from_width;
            pieces.push(LanePiece {
                lane: lane as usize,
                down: lowest.saturating_sub(start),
                up: start.saturating_sub(lowest),
            });
        }
        result.push(pieces);
    }
    if big_endian {
        result.reverse();
    }
    result
}

/// The same bits, in lanes of another width.
pub fn bitcast(lanes: &[Int], to_width: u32, big_endian: bool) -> Vec<Int> {
    let mut result = Vec::new();
    for pieces in bitcast_pieces(lanes.len() as u32, lanes[0].width(), to_width, big_endian) {
        let mut bits = Int::zero(to_width);
        for piece in pieces {
            bits = bits.or(&lanes[piece.lane].lshr(piece.down).zext(to_width).shl(piece.up));
        }
        result.push(bits);
    }
    result
}
