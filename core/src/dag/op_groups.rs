//! The operations that come in families, each beside its meaning. The tables are read in both directions.

use super::Op;
use crate::semantics::FloatArithmetic::{self, Function};
use crate::semantics::Signedness::{Signed, Unsigned};
use crate::semantics::{AtomicUpdate, FloatType, MathFunction, Reduction};

/// Those whose meaning does not depend on the type of their result.
static FLOAT_OPERATIONS: &[(Op, FloatArithmetic)] = &[
    (Op::Fadd, FloatArithmetic::Add),
    (Op::Fsub, FloatArithmetic::Sub),
    (Op::Fmul, FloatArithmetic::Mul),
    (Op::Fdiv, FloatArithmetic::Div),
    (Op::Fneg, FloatArithmetic::Neg),
    (Op::Fabs, FloatArithmetic::Abs),
    (Op::Fcopysign, FloatArithmetic::CopySign),
    (Op::Fminimum, FloatArithmetic::Minimum),
    (Op::Fmaximum, FloatArithmetic::Maximum),
    (Op::Fminimumnum, FloatArithmetic::MinimumNumber),
    (Op::Fmaximumnum, FloatArithmetic::MaximumNumber),
    (Op::Fcanonicalize, FloatArithmetic::Canonicalize),
    (Op::Fpowi, FloatArithmetic::PowerOfInt),
    (Op::Fldexp, FloatArithmetic::Ldexp),
    (Op::Ffrexp, FloatArithmetic::Frexp),
    (Op::Fmodf, FloatArithmetic::Modf),
    (Op::Fsincos, FloatArithmetic::SinAndCos),
    (Op::Frem, Function(MathFunction::Fmod)),
    (Op::Fma, Function(MathFunction::Fma)),
    (Op::Fminnum, Function(MathFunction::Fmin)),
    (Op::Fmaxnum, Function(MathFunction::Fmax)),
    (Op::Fsqrt, Function(MathFunction::Sqrt)),
    (Op::Ffloor, Function(MathFunction::Floor)),
    (Op::Fceil, Function(MathFunction::Ceil)),
    (Op::Ftrunc, Function(MathFunction::Trunc)),
    (Op::Fround, Function(MathFunction::Round)),
    (Op::Froundeven, Function(MathFunction::Roundeven)),
    (Op::Frint, Function(MathFunction::Rint)),
    (Op::Fnearbyint, Function(MathFunction::Nearbyint)),
    (Op::Fsin, Function(MathFunction::Sin)),
    (Op::Fcos, Function(MathFunction::Cos)),
    (Op::Ftan, Function(MathFunction::Tan)),
    (Op::Fasin, Function(MathFunction::Asin)),
    (Op::Facos, Function(MathFunction::Acos)),
    (Op::Fatan, Function(MathFunction::Atan)),
    (Op::Fatan2, Function(MathFunction::Atan2)),
    (Op::Fsinh, Function(MathFunction::Sinh)),
    (Op::Fcosh, Function(MathFunction::Cosh)),
    (Op::Ftanh, Function(MathFunction::Tanh)),
    (Op::Fexp, Function(MathFunction::Exp)),
    (Op::Fexp2, Function(MathFunction::Exp2)),
    (Op::Fexp10, Function(MathFunction::Exp10)),
    (Op::Flog, Function(MathFunction::Log)),
    (Op::Flog2, Function(MathFunction::Log2)),
    (Op::Flog10, Function(MathFunction::Log10)),
    (Op::Fpow, Function(MathFunction::Pow)),
];

/// Each with the operation that joins two lanes.
static REDUCTIONS: &[(Op, Reduction, Op)] = &[
    (Op::VecreduceAdd, Reduction::Add, Op::Add),
    (Op::VecreduceMul, Reduction::Mul, Op::Mul),
    (Op::VecreduceAnd, Reduction::And, Op::And),
    (Op::VecreduceOr, Reduction::Or, Op::Or),
    (Op::VecreduceXor, Reduction::Xor, Op::Xor),
    (Op::VecreduceSmin, Reduction::Smin, Op::Smin),
    (Op::VecreduceSmax, Reduction::Smax, Op::Smax),
    (Op::VecreduceUmin, Reduction::Umin, Op::Umin),
    (Op::VecreduceUmax, Reduction::Umax, Op::Umax),
    (Op::VecreduceSeqFadd, Reduction::Fadd, Op::Fadd),
    (Op::VecreduceSeqFmul, Reduction::Fmul, Op::Fmul),
    (Op::VecreduceFmin, Reduction::Fmin, Op::Fminnum),
    (Op::VecreduceFmax, Reduction::Fmax, Op::Fmaxnum),
    (Op::VecreduceFminimum, Reduction::Fminimum, Op::Fminimum),
    (Op::VecreduceFmaximum, Reduction::Fmaximum, Op::Fmaximum),
];

static ATOMIC_UPDATES: &[(Op, AtomicUpdate)] = &[
    (Op::AtomicSwap, AtomicUpdate::Xchg),
    (Op::AtomicLoadAdd, AtomicUpdate::Add),
    (Op::AtomicLoadSub, AtomicUpdate::Sub),
    (Op::AtomicLoadAnd, AtomicUpdate::And),
    (Op::AtomicLoadOr, AtomicUpdate::Or),
    (Op::AtomicLoadXor, AtomicUpdate::Xor),
    (Op::AtomicLoadNand, AtomicUpdate::Nand),
    (Op::AtomicLoadMin, AtomicUpdate::Min),
    (Op::AtomicLoadMax, AtomicUpdate::Max),
    (Op::AtomicLoadUMin, AtomicUpdate::Umin),
    (Op::AtomicLoadUMax, AtomicUpdate::Umax),
];

impl Op {
    /// The promises that an operation on integers can make.
    pub fn possible_flags(self) -> super::NodeFlags {
        use super::NodeFlags;
        match self {
            Op::Add | Op::Sub | Op::Mul | Op::Shl => NodeFlags::NUW | NodeFlags::NSW,
            Op::Udiv | Op::Sdiv | Op::Srl | Op::Sra => NodeFlags::EXACT,
            Op::Or => NodeFlags::DISJOINT,
            _ => NodeFlags::empty(),
        }
    }

    /// Which operand is a condition or a carry. Whatever its type, it must be 0 or 1.
    pub fn boolean_operand(self) -> Option<usize> {
        match self {
            Op::Select => Some(0),
            Op::UaddoCarry | Op::UsuboCarry | Op::Setcccarry => Some(2),
            _ => None,
        }
    }

    /// What it does, if it works on floats and is no comparison. `result_bits` is the size of one lane of its result.
    pub fn float_arithmetic(self, result_bits: u32) -> Option<FloatArithmetic> {
        let float = || FloatType::with_bits(result_bits);
        Some(match self {
            Op::FpExtend | Op::FpRound => FloatArithmetic::Convert(float()?),
            Op::SintToFp => FloatArithmetic::FromInt(Signed, float()?),
            Op::UintToFp => FloatArithmetic::FromInt(Unsigned, float()?),
            Op::FpToSint => FloatArithmetic::ToInt(Signed, result_bits),
            Op::FpToUint => FloatArithmetic::ToInt(Unsigned, result_bits),
            Op::FpToSintSat => FloatArithmetic::ToIntSaturating(Signed, result_bits),
            Op::FpToUintSat => FloatArithmetic::ToIntSaturating(Unsigned, result_bits),
            Op::Lround | Op::Llround => FloatArithmetic::RoundToInt(MathFunction::Round, result_bits),
            Op::Lrint | Op::Llrint => FloatArithmetic::RoundToInt(MathFunction::Rint, result_bits),
            Op::IsFpclass => FloatArithmetic::IsClass(result_bits),
            _ => FLOAT_OPERATIONS.iter().find(|(op, _)| *op == self)?.1,
        })
    }

    pub fn is_float_operation(self) -> bool {
        self.float_arithmetic(32).is_some()
    }

    pub fn of_float_arithmetic(operation: FloatArithmetic) -> Op {
        match operation {
            FloatArithmetic::Compare(..) => Op::Setcc,
            FloatArithmetic::Convert(FloatType::F64) => Op::FpExtend,
            FloatArithmetic::Convert(FloatType::F32) => Op::FpRound,
            FloatArithmetic::FromInt(Signed, _) => Op::SintToFp,
            FloatArithmetic::FromInt(Unsigned, _) => Op::UintToFp,
            FloatArithmetic::ToInt(Signed, _) => Op::FpToSint,
            FloatArithmetic::ToInt(Unsigned, _) => Op::FpToUint,
            FloatArithmetic::ToIntSaturating(Signed, _) => Op::FpToSintSat,
            FloatArithmetic::ToIntSaturating(Unsigned, _) => Op::FpToUintSat,
            FloatArithmetic::RoundToInt(MathFunction::Round, ..=32) => Op::Lround,
            FloatArithmetic::RoundToInt(MathFunction::Round, _) => Op::Llround,
            FloatArithmetic::RoundToInt(_, ..=32) => Op::Lrint,
            FloatArithmetic::RoundToInt(..) => Op::Llrint,
            FloatArithmetic::IsClass(_) => Op::IsFpclass,
            _ => FLOAT_OPERATIONS.iter().find(|(_, listed)| *listed == operation).expect("the table has the rest").0,
        }
    }

    /// For a reduction, what it is, and the operation that joins two lanes.
    pub fn reduction(self) -> Option<(Reduction, Op)> {
        let &(_, reduction, step) = REDUCTIONS.iter().find(|(op, ..)| *op == self)?;
        Some((reduction, step))
    }

    pub fn of_reduction(reduction: Reduction) -> Op {
        REDUCTIONS.iter().find(|(_, listed, _)| *listed == reduction).expect("the table has them all").0
    }

    pub fn atomic_update(self) -> Option<AtomicUpdate> {
        Some(ATOMIC_UPDATES.iter().find(|(op, _)| *op == self)?.1)
    }

    /// `None` for those that only a loop can do.
    pub fn of_atomic_update(update: AtomicUpdate) -> Option<Op> {
        Some(ATOMIC_UPDATES.iter().find(|(_, listed)| *listed == update)?.0)
    }

    /// Whether it is an indivisible access to memory. A fence is none.
    pub fn is_atomic_access(self) -> bool {
        matches!(self, Op::AtomicLoad | Op::AtomicStore | Op::AtomicCmpSwap | Op::AtomicCmpSwapWithSuccess)
            || self.atomic_update().is_some()
    }

    /// Whether it takes vectors by doing the same in each lane. An operand that is no vector serves every lane.
    pub fn is_element_wise(self) -> bool {
        use Op::*;
        match self {
            Add | Sub | Mul | Udiv | Sdiv | Urem | Srem | And | Or | Xor | Shl | Srl | Sra | Fshl | Fshr => true,
            Uaddo | Usubo | Saddo | Ssubo | Umulo | Smulo | Smin | Smax | Umin | Umax | Scmp | Ucmp => true,
            Uaddsat | Usubsat | Saddsat | Ssubsat | Ushlsat | Sshlsat => true,
            Abs | Ctlz | Cttz | Ctpop | Bswap | Bitreverse | ZeroExtend | SignExtend | AnyExtend | Truncate => true,
            Rotl | Rotr | Abds | Abdu | CtlzZeroUndef | CttzZeroUndef | Parity => true,
            Freeze | Setcc | Select | Vselect => true,
            _ => self.is_float_operation(),
        }
    }

    /// Whether its last operand says how far to shift. That is a word, unless the values are vectors.
    pub fn has_amount(self) -> bool {
        use Op::*;
        matches!(self, Shl | Srl | Sra | Rotl | Rotr | Ushlsat | Sshlsat | Fshl | Fshr)
    }
}
