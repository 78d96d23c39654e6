//! Softens floats, for a processor that has no unit for them: each becomes the integer with the same bits.
//!
//! What only moves a float or looks at its fields takes a few integer nodes (`bits.rs`). Real arithmetic takes a call
//! (`calls.rs`), and what the library lacks is made of what it has (`conversions.rs`, `composed.rs`).
//!
//! LLVM does this in `LegalizeFloatTypes.cpp`, in the `SoftenFloatRes_…` and `SoftenFloatOp_…` functions.

mod bits;
mod calls;
mod composed;
mod conversions;

use crate::dag::{Dag, NodeId};
use crate::phases::native::NativeRule;
use crate::semantics::{FloatArithmetic, LaneOperation};

pub static RULES: &[NativeRule] = &[
    bits::SOFTEN_MOVE,
    bits::SOFTEN_SIGN,
    bits::SOFTEN_CLASS_TEST,
    bits::SOFTEN_MINIMUM,
    calls::SOFTEN_COMPARISON,
    calls::SOFTEN_BY_CALL,
    conversions::CONVERT_THROUGH_LIBRARY_TYPE,
    conversions::CONVERT_WIDE_BY_SHIFTS,
    conversions::SATURATE_BY_COMPARISONS,
    composed::COMPOSE_FUNCTION,
];

fn float_arithmetic(dag: &Dag, id: NodeId) -> Option<FloatArithmetic> {
    if let LaneOperation::Float(operation) = dag.lane_operation(&dag[id])? { Some(operation) } else { None }
}
