//! Float arithmetic on values that may be partly undefined.
//!
//! Two such values are common, and must not spoil all that follows. An operation that gives a NaN may give one of
//! several, so its sign and its payload are undefined. And under the flag `nsz` a zero has an undefined sign.

use smallvec::{SmallVec, smallvec};

use super::value::{Results, RunValue};
use crate::semantics::{FloatArithmetic, FloatClasses, FloatType, NodeFlags, float_value};
use crate::support::int::Int;

pub fn evaluate_float(operation: FloatArithmetic, flags: NodeFlags, operands: &[&RunValue]) -> Results {
    let numbers: SmallVec<[Int; 3]> = operands.iter().map(|operand| operand.int.clone()).collect();
    let results = operation.results(&numbers);
    if operands.iter().any(|operand| operand.poison) || operation.makes_poison(flags, &numbers, &results) {
        return results.into_iter().map(RunValue::poison).collect();
    }

    let first = operation.first_type(&numbers[0]);
    let mut cases: Vec<SmallVec<[Int; 3]>> = vec![numbers];
    for (index, (operand, ty)) in operands.iter().zip(operation.operand_types(first)).enumerate() {
        if operand.is_defined() {
            continue;
        }
        let Some(others) = ty.float_type().and_then(|float| other_values(operand, float)) else {
            let unknown =
                if matches!(operation, FloatArithmetic::ToInt(..)) { RunValue::poison } else { RunValue::undef };
            return results.into_iter().map(unknown).collect();
        };
        for (mut case, other) in
            cases.clone().into_iter().flat_map(|case| others.clone().map(|other| (case.clone(), other)))
        {
            case[index] = other;
            cases.push(case);
        }
    }

    let mut marked: Results = results.into_iter().map(RunValue::from).collect();
    let result_types = operation.result_types(first);
    for case in &cases {
        for ((result, bits), ty) in marked.iter_mut().zip(operation.results(case)).zip(&result_types) {
            let open = match ty.float_type() {
                Some(float) => open_bits(operation, flags, case, &bits, float),
                None if operation.is_out_of_range(&case[0]) => Int::all_ones(bits.width()),
                None => Int::zero(bits.width()),
            };
            result.undefined = result.undefined.or(&result.int.xor(&bits)).or(&open);
        }
    }
    marked
}

/// The extremes of what else a partly undefined float may be, if it is a NaN or a zero whichever that is.
fn other_values(value: &RunValue, float: FloatType) -> Option<[Int; 2]> {
    let is_nan = float_value(&value.int).is_nan() && value.undefined.and(&float.infinity()).is_zero();
    let is_zero = float_value(&value.int) == 0.0 && value.undefined == float.sign_bit();
    let flipped = value.int.xor(&value.undefined);
    // A NaN must keep some bit of its fraction.
    let opposite = if is_nan && !float_value(&flipped).is_nan() { flipped.or(&float.quiet_bit()) } else { flipped };
    if is_nan || is_zero { Some([opposite, value.int.or(&value.undefined)]) } else { None }
}

/// The bits of a float result that the language reference leaves open.
fn open_bits(operation: FloatArithmetic, flags: NodeFlags, operands: &[Int], result: &Int, float: FloatType) -> Int {
    let only_moves_sign = matches!(operation, FloatArithmetic::Neg | FloatArithmetic::Abs | FloatArithmetic::CopySign);
    if float_value(result).is_nan() && !only_moves_sign {
        let types = operation.operand_types(operation.first_type(&operands[0]));
        let mut floats = operands.iter().zip(types).filter(|(_, ty)| ty.is_float());
        // A signaling NaN may come through as it is.
        let may_signal = floats.any(|(bits, _)| FloatClasses::of(bits) == FloatClasses::SIGNALING_NAN);
        return if may_signal { float.infinity().not() } else { float.preferred_nan().not() };
    }
    let has_any_sign = flags.contains(NodeFlags::NSZ) && float_value(result) == 0.0;
    if has_any_sign { float.sign_bit() } else { Int::zero(float.bits()) }
}

/// Floats that show much, the plainest first.
pub fn edge_floats(float: FloatType) -> SmallVec<[Int; 32]> {
    let mut values =
        vec![0.0, 1.0, -1.0, -0.0, 2.0, 0.5, 3.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.1, -1.5, 2.5];
    values.extend([24, 31, 32, 53, 63, 64].map(|power| libm::ldexp(1.0, power)));
    values.extend([31, 63].map(|power| libm::ldexp(-1.0, power)));
    let one = Int::new(float.bits(), 1);
    // The largest, the smallest normal one, and the smallest of all.
    let mut edges: SmallVec<[Int; 32]> = smallvec![float.infinity().sub(&one), one.shl(float.fraction_bits()), one];
    edges.insert_many(0, values.into_iter().map(|value| float.encode(value)));
    edges
}
