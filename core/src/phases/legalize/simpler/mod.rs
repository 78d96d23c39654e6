//! Operations written out in simpler ones of the same width. Both legalizers use these.
//!
//! LLVM has most of them in `TargetLowering.cpp`, as `expandABS`, `expandCTPOP` and so on.

mod arithmetic;
mod bits;

use crate::phases::native::NativeRule;

pub static RULES: &[NativeRule] = &[
    arithmetic::MIN_MAX_BY_SELECT,
    arithmetic::THREE_WAY_BY_SETCC,
    arithmetic::ABS_BY_SIGN_MASK,
    arithmetic::SATURATE_BY_SELECT,
    arithmetic::OVERFLOW_FROM_SIGNS,
    bits::FUNNEL_BY_SHIFTS,
    bits::CTTZ_BY_CTLZ,
    bits::CTPOP_BY_MASKS,
    bits::BITREVERSE_BY_MASKS,
    bits::BSWAP_BY_SHIFTS,
    bits::CTLZ_BY_CTPOP,
    bits::SIGN_EXTENSION_BY_SHIFTS,
    arithmetic::REMAINDER_FROM_QUOTIENT,
    bits::PAIR_BY_SHIFT,
    arithmetic::SEPARATE_COMPARISON,
];
