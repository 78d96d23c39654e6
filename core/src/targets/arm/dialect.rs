//! What is particular to ARM in LLVM IR.

use crate::ir::{ConventionName, DataLayout, Dialect, TargetIntrinsic};

pub const SOFT_FLOAT: ConventionName = ConventionName { name: "arm_aapcscc", number: 67 };
/// It passes integers and pointers just as the other does.
pub const HARD_FLOAT: ConventionName = ConventionName { name: "arm_aapcs_vfpcc", number: 68 };

/// The layout of the procedure call standard (AAPCS).
const AAPCS: &str = "p:32:32-i64:64-v128:64:128-a:0:32";
/// That of the older standard (APCS), which iOS kept.
const APCS: &str = "p:32:32-f64:32:64-v64:32:64-v128:32:128-a:0:32";

const INTRINSICS: &[TargetIntrinsic] = &[
    TargetIntrinsic { name: "llvm.arm.hint", largest_argument: 4 },
    TargetIntrinsic { name: "llvm.arm.dmb", largest_argument: 15 },
    TargetIntrinsic { name: "llvm.arm.dsb", largest_argument: 15 },
    TargetIntrinsic { name: "llvm.arm.isb", largest_argument: 15 },
];

pub fn dialect(is_big_endian: bool) -> Dialect {
    Dialect {
        data_layout: data_layout(false, is_big_endian),
        calling_conventions: &[SOFT_FLOAT, HARD_FLOAT],
        intrinsic_prefix: "arm",
        intrinsics: INTRINSICS,
    }
}

pub fn data_layout(is_apcs: bool, is_big_endian: bool) -> DataLayout {
    let mut layout = DataLayout::parse(if is_apcs { APCS } else { AAPCS }).expect("both layouts are well formed");
    layout.is_big_endian = is_big_endian;
    layout
}
