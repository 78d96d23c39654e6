//! What can be done to a float with integer operations alone.
//!
//! Below the sign comes the exponent, and then the fraction. So of two magnitudes, the greater is the greater integer.

use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::legalize::bridges::get_softened_float;
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::semantics::{FloatClasses, FloatType};
use crate::support::int::Int;

/// The bits without the sign.
pub fn magnitude(dag: &mut Dag, bits: SDValue) -> SDValue {
    dag.with_int(Op::And, bits, Int::sign_bit(dag.width(bits)).not())
}

pub fn compare_bits(dag: &mut Dag, bits: SDValue, condition: Condition, constant: Int) -> SDValue {
    let constant = dag.int(constant);
    dag.setcc(Type::WORD, bits, constant, condition)
}

pub const SOFTEN_MOVE: NativeRule = NativeRule {
    name: "soften-move",
    explanation: "Loading, storing or choosing a float only moves its bits, which an integer does as well.",
    roots: &[Op::Load, Op::Store, Op::Select, Op::Freeze, Op::Bitcast],
    needs: "",
    rewrite: soften_move,
};

fn soften_move(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut node = dag[id].clone();
    let ty = node.types[0];
    for operand in &mut node.operands {
        *operand = get_softened_float(dag, *operand);
    }
    if node.op == Op::Bitcast {
        return by(dag.bitcast(node.operands[0], ty));
    }
    if !ty.is_float() {
        return by(dag.intern(node).value());
    }
    node.types[0] = ty.as_integer();
    let moved = dag.intern(node);
    let mut results = dag.results(moved);
    results[0] = dag.bitcast(results[0], ty);
    by_all(results)
}

pub const SOFTEN_SIGN: NativeRule = NativeRule {
    name: "soften-sign",
    explanation: "The sign is the top bit and nothing more, so an `xor` flips it and an `and` clears it.",
    roots: &[Op::Fneg, Op::Fabs, Op::Fcopysign],
    needs: "",
    rewrite: soften_sign,
};

fn soften_sign(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ty = dag[id].types[0];
    let sign_bit = ty.float_type()?.sign_bit();
    let bits = get_softened_float(dag, dag[id].operands[0]);
    let result = match dag[id].op {
        Op::Fneg => dag.with_int(Op::Xor, bits, sign_bit),
        Op::Fabs => magnitude(dag, bits),
        _ => {
            let other = get_softened_float(dag, dag[id].operands[1]);
            let sign = dag.with_int(Op::And, other, sign_bit);
            let size = magnitude(dag, bits);
            dag.binary(Op::Or, size, sign)
        }
    };
    by(dag.bitcast(result, ty))
}

pub const SOFTEN_CLASS_TEST: NativeRule = NativeRule {
    name: "soften-class-test",
    explanation: "Zeros, subnormals, normal numbers, infinities and NaNs are each a range of bit patterns.",
    roots: &[Op::IsFpclass],
    needs: "",
    rewrite: soften_class_test,
};

fn soften_class_test(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, wanted] = dag.operands(id);
    let float = dag.type_of(value).float_type()?;
    let wanted = FloatClasses::from_bits_truncate(dag.as_unsigned(wanted)?);
    let bits = get_softened_float(dag, value);

    // Neighbouring classes that are wanted with the same signs make one range.
    let mut ranges = float
        .classes_by_magnitude()
        .map(|(least, plus, minus)| (least, [plus, minus].map(|it| wanted.contains(it))))
        .to_vec();
    ranges.dedup_by_key(|(_, signs)| *signs);
    let mut result = dag.word(0);
    for (index, (least, signs)) in ranges.iter().enumerate() {
        let (tested, start) = match signs {
            [false, false] => continue,
            [true, true] => (magnitude(dag, bits), least.clone()),
            [true, false] => (bits, least.clone()),
            [false, true] => (bits, least.or(&float.sign_bit())),
        };
        let end = ranges.get(index + 1).map_or(float.sign_bit(), |(next, _)| next.clone());
        let distance = dag.with_int(Op::Sub, tested, start);
        let is_within = compare_bits(dag, distance, Condition::Ult, end.sub(least));
        result = dag.binary(Op::Or, result, is_within);
    }
    by(dag.resize(result, dag.width(id.value()), Extension::Zero))
}

pub const SOFTEN_MINIMUM: NativeRule = NativeRule {
    name: "soften-minimum",
    explanation: "With the magnitude of each negative float inverted, floats are in the order of signed integers, and \
                  -0.0 is below 0.0. Only a NaN needs a test of its own.",
    roots: &[Op::Fminimum, Op::Fmaximum, Op::Fminimumnum, Op::Fmaximumnum],
    needs: "",
    rewrite: soften_minimum,
};

fn soften_minimum(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let ty = dag[id].types[0];
    let float = ty.float_type()?;
    let [left, right] = dag.operands(id).map(|operand| get_softened_float(dag, operand));
    let [left_rank, right_rank] = [left, right].map(|bits| rank(dag, bits));
    let [left_is_nan, right_is_nan] = [left, right].map(|bits| is_nan(dag, bits, float));
    let test = if matches!(op, Op::Fminimum | Op::Fminimumnum) { Condition::Lt } else { Condition::Gt };
    let left_wins = dag.setcc(Type::WORD, left_rank, right_rank, test);
    let winner = dag.select(left_wins, left, right);
    let nan = dag.int(float.preferred_nan());
    let result = if matches!(op, Op::Fminimum | Op::Fmaximum) {
        let has_nan = dag.binary(Op::Or, left_is_nan, right_is_nan);
        dag.select(has_nan, nan, winner)
    } else {
        let if_left_is_nan = dag.select(right_is_nan, nan, right);
        let otherwise = dag.select(right_is_nan, left, winner);
        dag.select(left_is_nan, if_left_is_nan, otherwise)
    };
    by(dag.bitcast(result, ty))
}

fn rank(dag: &mut Dag, bits: SDValue) -> SDValue {
    let is_negative = dag.sign_mask(bits);
    let inverter = dag.shift(Op::Srl, is_negative, 1);
    dag.binary(Op::Xor, bits, inverter)
}

fn is_nan(dag: &mut Dag, bits: SDValue, float: FloatType) -> SDValue {
    let size = magnitude(dag, bits);
    compare_bits(dag, size, Condition::Ugt, float.infinity())
}
