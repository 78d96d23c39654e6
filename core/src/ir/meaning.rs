//! Which `Arithmetic` each of the IR's operators and intrinsics is.

use super::{BinaryOperator, Cast, Intrinsic, Predicate};
use crate::semantics::Signedness::{Signed, Unsigned};
use crate::semantics::{Arithmetic, Condition, Exact};
use crate::support::int::Int;

impl BinaryOperator {
    pub fn arithmetic(self) -> Arithmetic {
        match self {
            BinaryOperator::Add => Arithmetic::Add,
            BinaryOperator::Sub => Arithmetic::Sub,
            BinaryOperator::Mul => Arithmetic::Mul,
            BinaryOperator::UDiv => Arithmetic::Div(Unsigned),
            BinaryOperator::SDiv => Arithmetic::Div(Signed),
            BinaryOperator::URem => Arithmetic::Rem(Unsigned),
            BinaryOperator::SRem => Arithmetic::Rem(Signed),
            BinaryOperator::And => Arithmetic::And,
            BinaryOperator::Or => Arithmetic::Or,
            BinaryOperator::Xor => Arithmetic::Xor,
            BinaryOperator::Shl => Arithmetic::ShiftLeft,
            BinaryOperator::LShr => Arithmetic::ShiftRight(Unsigned),
            BinaryOperator::AShr => Arithmetic::ShiftRight(Signed),
        }
    }

    /// `None` for a division by zero, or a shift by the width or more.
    pub fn fold(self, left: &Int, right: &Int) -> Option<Int> {
        self.arithmetic().fold(&[left.clone(), right.clone()])?.pop()
    }
}

impl Predicate {
    pub fn condition(self) -> Condition {
        match self {
            Predicate::Eq => Condition::Eq,
            Predicate::Ne => Condition::Ne,
            Predicate::Ult => Condition::Ult,
            Predicate::Ule => Condition::Ule,
            Predicate::Ugt => Condition::Ugt,
            Predicate::Uge => Condition::Uge,
            Predicate::Slt => Condition::Lt,
            Predicate::Sle => Condition::Le,
            Predicate::Sgt => Condition::Gt,
            Predicate::Sge => Condition::Ge,
        }
    }
}

impl Cast {
    pub fn arithmetic(self, width: u32) -> Arithmetic {
        match self {
            Cast::Trunc => Arithmetic::Truncate(width),
            Cast::ZExt => Arithmetic::Extend(Unsigned, width),
            Cast::SExt => Arithmetic::Extend(Signed, width),
        }
    }
}

impl Intrinsic {
    /// `width` is that of one lane of the result, if that is one leaf. An intrinsic with side effects gives `None`.
    pub fn arithmetic(self, width: u32) -> Option<Arithmetic> {
        use Intrinsic::*;
        let with_overflow = |exact, signedness| Arithmetic::WithOverflow { exact, signedness, flag_width: 1 };
        Some(match self {
            Ctlz { zero_is_poison } => Arithmetic::LeadingZeros { zero_is_poison },
            Cttz { zero_is_poison } => Arithmetic::TrailingZeros { zero_is_poison },
            Ctpop => Arithmetic::CountOnes,
            Bswap => Arithmetic::ReverseBytes,
            BitReverse => Arithmetic::ReverseBits,
            Abs => Arithmetic::Abs,
            Fshl => Arithmetic::FunnelLeft,
            Fshr => Arithmetic::FunnelRight,
            SMin => Arithmetic::Min(Signed),
            SMax => Arithmetic::Max(Signed),
            UMin => Arithmetic::Min(Unsigned),
            UMax => Arithmetic::Max(Unsigned),
            SCmp => Arithmetic::ThreeWayCompare(Signed, width),
            UCmp => Arithmetic::ThreeWayCompare(Unsigned, width),
            SAddOverflow => with_overflow(Exact::Sum, Signed),
            UAddOverflow => with_overflow(Exact::Sum, Unsigned),
            SSubOverflow => with_overflow(Exact::Difference, Signed),
            USubOverflow => with_overflow(Exact::Difference, Unsigned),
            SMulOverflow => with_overflow(Exact::Product, Signed),
            UMulOverflow => with_overflow(Exact::Product, Unsigned),
            SAddSat => Arithmetic::Saturating(Exact::Sum, Signed),
            UAddSat => Arithmetic::Saturating(Exact::Sum, Unsigned),
            SSubSat => Arithmetic::Saturating(Exact::Difference, Signed),
            USubSat => Arithmetic::Saturating(Exact::Difference, Unsigned),
            SShlSat => Arithmetic::Saturating(Exact::ShiftedLeft, Signed),
            UShlSat => Arithmetic::Saturating(Exact::ShiftedLeft, Unsigned),
            MemCopy { .. } | MemSet { .. } | VaStart | VaCopy | StackSave | StackRestore | Trap => return None,
            DebugTrap | ReturnAddress | FrameAddress | Target { .. } => return None,
        })
    }
}
