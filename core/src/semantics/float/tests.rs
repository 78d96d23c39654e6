use super::FloatArithmetic::*;
use super::*;
use crate::semantics::Signedness::{Signed, Unsigned};
use crate::support::int::Int;

fn f32s(values: &[f32]) -> Vec<Int> {
    values.iter().map(|value| Int::new(32, value.to_bits().into())).collect()
}

#[test]
fn a_float_computed_as_a_double_is_rounded_only_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let x = f32::from_bits(random.u32(..));
        // Near exponents make for the hard cases.
        let y = f32::from_bits(x.to_bits() ^ random.u32(..1 << 27));
        for (operation, real) in [(Add, x + y), (Sub, x - y), (Mul, x * y), (Div, x / y)] {
            let expected = if real.is_nan() { FloatType::F32.preferred_nan() } else { f32s(&[real]).remove(0) };
            assert_eq!(operation.results(&f32s(&[x, y]))[0], expected, "{operation:?} of {x} and {y}");
        }
    }
}

#[test]
fn conversions_of_wide_integers_agree_with_the_hosts() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        // Few ones, so that ties occur.
        let ones = (0..random.u32(1..5)).fold(0, |ones, _| ones | (1 << random.u32(..128)));
        let number: i128 = if random.bool() { ones } else { random.i128(..) >> random.u32(..128) };
        let int = [Int::new(128, number)];
        let single = FromInt(Signed, FloatType::F32).results(&int);
        let double = FromInt(Unsigned, FloatType::F64).results(&int);
        assert_eq!(float_value(&single[0]), f64::from(number as f32));
        assert_eq!(float_value(&double[0]), number as u128 as f64);
        assert_eq!(ToIntSaturating(Signed, 64).results(&single)[0].low_u128(), (number as f32 as i64 as u64).into());
        assert_eq!(ToIntSaturating(Unsigned, 128).results(&double)[0].low_u128(), number as u128 as f64 as u128);
    }
}

#[test]
fn only_what_every_library_agrees_on_is_folded() {
    let folded = |operation: FloatArithmetic, operands: &[f32]| Some(float_text(&operation.fold(&f32s(operands))?[0]));
    assert_eq!(folded(Add, &[-0.0, 0.0]).unwrap(), "0.0");
    assert_eq!(folded(Minimum, &[0.0, -0.0]).unwrap(), "-0.0");
    assert_eq!(folded(Function(MathFunction::Fmax), &[f32::NAN, 2.5]).unwrap(), "2.5");
    assert_eq!(folded(Function(MathFunction::Sqrt), &[2.0]).unwrap(), "1.4142135");
    assert_eq!(folded(Function(MathFunction::Sin), &[1.0]), None);
    assert_eq!(folded(ToInt(Unsigned, 32), &[-1.0]), None);
    assert_eq!(Div.fold(&f32s(&[0.0, 0.0])).unwrap()[0].low_u128(), 0x7fc0_0000);
}

#[test]
fn conditions_invert_swap_and_read_back() {
    for condition in FloatCondition::all() {
        assert_eq!(FloatCondition::named(&condition.to_string()), Some(condition));
        for (x, y) in [(1.0, 2.0), (2.0, 1.0), (0.0, -0.0), (f64::NAN, 1.0)] {
            assert_ne!(condition.holds(x, y), condition.inverse().holds(x, y));
            assert_eq!(condition.holds(x, y), condition.swapped().holds(y, x));
        }
    }
    assert_eq!(FloatCondition::named("setlt"), Some(FloatCondition::OLT));
}
