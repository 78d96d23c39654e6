//! Takes vectors apart, for a processor that has no registers for them. LLVM does this in `LegalizeVectorTypes.cpp`.
//!
//! What works lane by lane is split, widened or scalarized as its type says (`element_wise.rs`, `memory.rs`). What moves
//! lanes about simply picks them from behind their bridges, whatever the action (`lanes.rs`).

mod element_wise;
mod lanes;
mod memory;

use crate::phases::native::NativeRule;

pub static SPLIT: &[NativeRule] =
    &[element_wise::SPLIT_OPERATION, element_wise::SPLIT_REDUCTION, lanes::SPLIT_BUILD, memory::SPLIT_ACCESS];

pub static WIDEN: &[NativeRule] = &[element_wise::WIDEN_OPERATION, lanes::WIDEN_BUILD];

pub static SCALARIZE: &[NativeRule] = &[element_wise::SCALARIZE_OPERATION];

/// These come after the action's own.
pub static ANY: &[NativeRule] = &[
    element_wise::UNROLL_OPERATION,
    element_wise::UNROLL_REDUCTION,
    memory::ACCESS_AS_INTEGER,
    memory::ACCESS_EACH_LANE,
    lanes::PICK_LANES,
    lanes::REPLACE_LANE,
    memory::INDEX_THROUGH_MEMORY,
    lanes::REGROUP_BITS,
];
