//! Operations written out in simpler ones of the same width. Both legalizers use these.
//!
//! LLVM has most of them in `TargetLowering.cpp`, as `expandABS`, `expandCTPOP` and so on.

mod arithmetic;
mod bits;

pub use bits::as_funnel_shift;

use crate::phases::native::NativeRule;

pub static RULES: &[NativeRule] = &[
    arithmetic::MIN_MAX_BY_SELECT,
    arithmetic::THREE_WAY_BY_SETCC,
    arithmetic::ABS_BY_SIGN_MASK,
    arithmetic::DISTANCE_BY_SUBTRACTING,
    arithmetic::SATURATE_BY_SELECT,
    arithmetic::OVERFLOW_FROM_SIGNS,
    bits::ROTATE_THE_OTHER_WAY,
    bits::FUNNEL_BY_SHIFTS,
    bits::COUNT_ZERO_TOO,
    bits::PARITY_BY_FOLDING,
    bits::CTTZ_BY_CTLZ,
    bits::CTPOP_BY_MASKS,
    bits::BITREVERSE_BY_MASKS,
    bits::BSWAP_BY_SHIFTS,
    bits::CTLZ_BY_CTPOP,
    bits::SIGN_EXTENSION_BY_SHIFTS,
    arithmetic::REMAINDER_FROM_QUOTIENT,
    bits::PAIR_BY_SHIFT,
    bits::HALF_BY_SHIFT,
    arithmetic::SEPARATE_COMPARISON,
];
