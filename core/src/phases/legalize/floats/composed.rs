//! Functions that are made of other float operations, most of them because C's would give a result through a pointer.

use super::bits::{compare_bits, magnitude};
use crate::dag::{Condition, Dag, FloatCondition, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::semantics::FloatType;
use crate::support::int::Int;

pub const COMPOSE_FUNCTION: NativeRule = NativeRule {
    name: "compose-float-function",
    explanation: "No one call gives these results in registers, so other float operations make them.",
    roots: &[Op::Fcanonicalize, Op::Fsincos, Op::Fmodf, Op::Ffrexp],
    needs: "",
    rewrite: compose_function,
};

fn compose_function(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value] = dag.operands(id);
    let float = dag.type_of(value).float_type()?;
    match dag[id].op {
        Op::Fcanonicalize => {
            let one = dag.float(float, 1.0);
            by(dag.binary(Op::Fmul, value, one))
        }
        Op::Fsincos => by_all([dag.unary(Op::Fsin, value), dag.unary(Op::Fcos, value)]),
        Op::Fmodf => by_all(fraction_and_whole(dag, value, float)),
        _ => by_all(fraction_and_exponent(dag, value, float)),
    }
}

fn fraction_and_whole(dag: &mut Dag, value: SDValue, float: FloatType) -> [SDValue; 2] {
    let whole = dag.unary(Op::Ftrunc, value);
    // An infinity less itself would be a NaN.
    let is_whole = dag.compare_floats(value, FloatCondition::OEQ, whole);
    let zero = dag.float(float, 0.0);
    let difference = dag.binary(Op::Fsub, value, whole);
    let fraction = dag.select(is_whole, zero, difference);
    [dag.binary(Op::Fcopysign, fraction, value), whole]
}

/// LLVM's `expandFrexp`.
fn fraction_and_exponent(dag: &mut Dag, value: SDValue, float: FloatType) -> [SDValue; 2] {
    const SCALE: i32 = 64;
    let bits = dag.bits_of(value);
    let size = magnitude(dag, bits);
    let smallest_normal = Int::new(float.bits(), 1).shl(float.fraction_bits());

    // A subnormal has no exponent to read until it is scaled up.
    let is_subnormal = compare_bits(dag, size, Condition::Ult, smallest_normal);
    let scale = dag.float(float, libm::ldexp(1.0, SCALE));
    let scaled = dag.binary(Op::Fmul, value, scale);
    let normal = dag.select(is_subnormal, scaled, value);
    let normal = dag.bits_of(normal);
    let field = dag.with_int(Op::And, normal, float.infinity());
    let field = dag.shift(Op::Srl, field, float.fraction_bits());
    let field = dag.truncate(field, 32);
    let [scaled_bias, bias] = [SCALE, 0].map(|scale| dag.word(float.bias() as i32 - 1 + scale));
    let bias = dag.select(is_subnormal, scaled_bias, bias);
    let exponent = dag.binary(Op::Sub, field, bias);
    let digits = dag.with_int(Op::And, normal, float.infinity().not());
    let fraction = dag.with_int(Op::Or, digits, float.encode(0.5));
    let fraction = dag.bitcast(fraction, Type::Float(float));

    // A zero, an infinity and a NaN stay as they are. Taking 1 away puts the zero above the other two.
    let below = dag.with_constant(Op::Sub, size, 1);
    let is_ordinary = compare_bits(dag, below, Condition::Ult, float.infinity().sub(&Int::new(float.bits(), 1)));
    let zero = dag.word(0);
    [dag.select(is_ordinary, fraction, value), dag.select(is_ordinary, exponent, zero)]
}
