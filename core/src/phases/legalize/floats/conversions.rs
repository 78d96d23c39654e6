//! Conversions between floats and the integers that the library knows nothing of. It has 32 bits and 64.

use super::bits::compare_bits;
use super::float_arithmetic;
use crate::dag::{Condition, Dag, Extension, FloatCondition, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::legalize::bridges::get_softened_float;
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::semantics::{FloatArithmetic, FloatType, Signedness};
use crate::support::int::Int;

const CONVERSIONS: &[Op] = &[Op::FpToSint, Op::FpToUint, Op::SintToFp, Op::UintToFp];

/// The width of the integer that the node takes or gives.
fn integer_width(dag: &Dag, id: NodeId) -> u32 {
    dag.types_around(id).find_map(Type::integer_width).expect("one side is an integer")
}

pub const CONVERT_THROUGH_LIBRARY_TYPE: NativeRule = NativeRule {
    name: "convert-through-library-type",
    explanation: "The next wider integer that the library converts holds every value of this one.",
    roots: CONVERSIONS,
    needs: "",
    rewrite: convert_through_library_type,
};

fn convert_through_library_type(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let [operand] = dag.operands(id);
    let width = integer_width(dag, id);
    let wider = width.next_multiple_of(32);
    if wider == width || wider > 64 {
        return None;
    }
    if matches!(op, Op::FpToSint | Op::FpToUint) {
        let wide = dag.value(op, Type::Int(wider), &[operand]);
        return by(dag.truncate(wide, width));
    }
    let wide = dag.resize(operand, wider, if op == Op::SintToFp { Extension::Sign } else { Extension::Zero });
    by(dag.rebuild(id, &[wide]).value())
}

pub const CONVERT_WIDE_BY_SHIFTS: NativeRule = NativeRule {
    name: "convert-wide-by-shifts",
    explanation: "A float is a few digits times a power of two. So only 64 bits of a wider integer matter, and a shift \
                  does the rest.",
    roots: CONVERSIONS,
    needs: "",
    rewrite: convert_wide_by_shifts,
};

/// LLVM does this before the DAG, in `ExpandFp`.
fn convert_wide_by_shifts(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand] = dag.operands(id);
    if integer_width(dag, id) <= 64 {
        return None;
    }
    match float_arithmetic(dag, id)? {
        FloatArithmetic::ToInt(signedness, width) => by(to_wide_integer(dag, operand, signedness, width)),
        FloatArithmetic::FromInt(signedness, float) => by(from_wide_integer(dag, operand, signedness, float)),
        _ => None,
    }
}

fn to_wide_integer(dag: &mut Dag, value: SDValue, signedness: Signedness, width: u32) -> SDValue {
    let bits = get_softened_float(dag, value);
    let float = FloatType::with_bits(dag.width(bits)).expect("it is a float");
    let hidden_one = Int::new(float.bits(), 1).shl(float.fraction_bits());
    let fraction = dag.with_int(Op::And, bits, Int::low_bits(float.bits(), float.fraction_bits()));
    let digits = dag.with_int(Op::Or, fraction, hidden_one);
    let field = dag.with_int(Op::And, bits, float.infinity());
    let field = dag.shift(Op::Srl, field, float.fraction_bits());
    let field = dag.truncate(field, 32);

    // The value is the digits times 2 to this power. Each shift below moves by 0 if the other is the one that counts.
    let power = dag.with_constant(Op::Sub, field, (float.bias() + float.fraction_bits()).into());
    let negated = dag.negate(power);
    let down = dag.with_constant(Op::Smax, negated, 0);
    let down = dag.with_constant(Op::Umin, down, (float.bits() - 1).into());
    let whole = dag.binary(Op::Srl, digits, down);
    let wide = dag.resize(whole, width, Extension::Zero);
    let up = dag.with_constant(Op::Smax, power, 0);
    let size = dag.binary(Op::Shl, wide, up);
    if signedness == Signedness::Unsigned {
        return size;
    }
    let is_negative = dag.compare_with(bits, Condition::Lt, 0);
    let negative = dag.negate(size);
    dag.select(is_negative, negative, size)
}

fn from_wide_integer(dag: &mut Dag, value: SDValue, signedness: Signedness, float: FloatType) -> SDValue {
    let ty = Type::Float(float);
    let size = if signedness == Signedness::Signed { dag.unary(Op::Abs, value) } else { value };
    let zeros = dag.unary(Op::Ctlz, size);
    let zeros = dag.truncate(zeros, 32);
    let spare_bits = dag.word(dag.width(value) - 64);
    let dropped = dag.binary(Op::Usubsat, spare_bits, zeros);

    // Of the bits that are dropped, rounding needs to know only whether any was set.
    let top = dag.binary(Op::Srl, size, dropped);
    let restored = dag.binary(Op::Shl, top, dropped);
    let is_inexact = dag.setcc(Type::Int(64), restored, size, Condition::Ne);
    let top = dag.truncate(top, 64);
    let top = dag.binary(Op::Or, top, is_inexact);
    let rounded = dag.value(Op::UintToFp, ty, &[top]);

    // 2 to the power of `dropped`, or an infinity if there is no such float.
    let power = dag.with_constant(Op::Umin, dropped, (float.bias() + 1).into());
    let field = dag.with_constant(Op::Add, power, float.bias().into());
    let field = dag.resize(field, float.bits(), Extension::Zero);
    let scale = dag.shift(Op::Shl, field, float.fraction_bits());
    let scale = dag.bitcast(scale, ty);
    let result = dag.binary(Op::Fmul, rounded, scale);
    if signedness == Signedness::Unsigned {
        return result;
    }
    let is_negative = compare_bits(dag, value, Condition::Lt, Int::zero(dag.width(value)));
    let negative = dag.unary(Op::Fneg, result);
    dag.select(is_negative, negative, result)
}

pub const SATURATE_BY_COMPARISONS: NativeRule = NativeRule {
    name: "saturate-by-comparisons",
    explanation: "The plain conversion is right within the integer's range. Comparisons find what lies beyond it, and \
                  a NaN.",
    roots: &[Op::FpToSintSat, Op::FpToUintSat],
    needs: "",
    rewrite: saturate_by_comparisons,
};

/// LLVM's `expandFP_TO_INT_SAT`.
fn saturate_by_comparisons(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value] = dag.operands(id);
    let float = dag.type_of(value).float_type()?;
    let ty = dag[id].types[0];
    let is_signed = dag[id].op == Op::FpToSintSat;
    let smallest = if is_signed { Int::sign_bit(ty.width()) } else { Int::zero(ty.width()) };
    // Both bounds are powers of two, so they are exact as floats, or else infinite.
    let past_largest = libm::ldexp(1.0, (ty.width() - u32::from(is_signed)) as i32);
    let mut cases = vec![
        (FloatCondition::ULE, dag.float(float, if is_signed { -past_largest } else { 0.0 }), smallest.clone()),
        (FloatCondition::OGE, dag.float(float, past_largest), smallest.not()),
    ];
    if is_signed {
        cases.push((FloatCondition::UO, value, Int::zero(ty.width())));
    }
    let mut result = dag.value(if is_signed { Op::FpToSint } else { Op::FpToUint }, ty, &[value]);
    for (test, bound, limit) in cases {
        let holds = dag.compare_floats(value, test, bound);
        let limit = dag.int(limit);
        result = dag.select(holds, limit, result);
    }
    by(result)
}
