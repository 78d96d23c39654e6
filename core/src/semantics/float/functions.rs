//! The functions of C's `<math.h>` that LLVM has nodes for.

use strum::{EnumIter, IntoStaticStr};

use super::FloatType;

/// Each takes floats of one type, and gives another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum MathFunction {
    Fmod,
    Fma,
    Sqrt,
    Fmin,
    Fmax,
    Floor,
    Ceil,
    Trunc,
    Round,
    Roundeven,
    Rint,
    Nearbyint,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Pow,
}

use MathFunction::*;

impl MathFunction {
    /// That of the `double` one.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn operand_count(self) -> usize {
        match self {
            Fma => 3,
            Fmod | Fmin | Fmax | Atan2 | Pow => 2,
            _ => 1,
        }
    }

    /// Whether IEEE 754 fixes its result. For the others, two C libraries may differ in the last bit.
    pub fn is_exact(self) -> bool {
        matches!(self, Fmod | Fma | Sqrt | Fmin | Fmax | Floor | Ceil | Trunc | Round | Roundeven | Rint | Nearbyint)
    }

    /// The caller rounds the result to `float`.
    pub(super) fn apply(self, float: FloatType, operands: &[f64]) -> f64 {
        let x = operands[0];
        match self {
            Fmod => libm::fmod(x, operands[1]),
            // Here alone, rounding to a `double` first could change the `float`.
            Fma if float == FloatType::F32 => libm::fmaf(x as f32, operands[1] as f32, operands[2] as f32).into(),
            Fma => libm::fma(x, operands[1], operands[2]),
            Sqrt => libm::sqrt(x),
            Fmin => libm::fminimum_num(x, operands[1]),
            Fmax => libm::fmaximum_num(x, operands[1]),
            Floor => libm::floor(x),
            Ceil => libm::ceil(x),
            Trunc => libm::trunc(x),
            Round => libm::round(x),
            // A soft float has only the default rounding mode.
            Roundeven | Rint | Nearbyint => libm::roundeven(x),
            Sin => libm::sin(x),
            Cos => libm::cos(x),
            Tan => libm::tan(x),
            Asin => libm::asin(x),
            Acos => libm::acos(x),
            Atan => libm::atan(x),
            Atan2 => libm::atan2(x, operands[1]),
            Sinh => libm::sinh(x),
            Cosh => libm::cosh(x),
            Tanh => libm::tanh(x),
            Exp => libm::exp(x),
            Exp2 => libm::exp2(x),
            Exp10 => libm::exp10(x),
            Log => libm::log(x),
            Log2 => libm::log2(x),
            Log10 => libm::log10(x),
            Pow => libm::pow(x, operands[1]),
        }
    }
}
