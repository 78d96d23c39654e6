//! Products that are wider than the target can make in one go.

use super::bridges::{action_for, filling, halves, joined};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::target::Action;

native_rules! { RULES:
    /// Long multiplication: the whole product of the low halves, plus the two cross products in the high half.
    "expand-multiply" [Mul] => multiply;
    /// The high half of a product is the second result of the node that gives both.
    "high-half-of-product" [Mulhu, Mulhs] => high_half;
    /// A product has overflowed when its high half is more than the extension of its low half.
    "overflow-from-high-half" [Umulo, Smulo] => overflow;
    /// Both halves of a wide product come from the four products of half-sized digits, as on paper.
    "long-multiplication" [UmulLohi, SmulLohi] => long_multiplication;
    /// A type twice as wide holds the whole product.
    "multiply-in-double-width" [UmulLohi, SmulLohi] => in_double_width;
}

fn multiply(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let operands: [SDValue; 2] = dag.operands(id);
    let half = Some(dag.width(id.value())).filter(|width| action_for(*width) == Action::Expand)? / 2;
    let is_signed_half = operands.iter().all(|operand| is_sign_extension(dag, *operand));
    let [left, right] = operands.map(|operand| halves(dag, operand));
    let (low, mut high) =
        dag.pair(if is_signed_half { Op::SmulLohi } else { Op::UmulLohi }, Type::Int(half), &[left[0], right[0]]);
    for (low, upper) in [(left[0], right[1]), (right[0], left[1])] {
        if !is_signed_half && !is_all_zeros(dag, upper) {
            let cross = dag.binary(Op::Mul, low, upper);
            high = dag.binary(Op::Add, high, cross);
        }
    }
    by(joined(dag, low, high))
}

fn is_all_zeros(dag: &Dag, value: SDValue) -> bool {
    dag.is_zero(value) || dag.known_bits(value).active_bits() == 0
}

/// Whether the high half is only the sign of the low half.
fn is_sign_extension(dag: &Dag, value: SDValue) -> bool {
    let half = dag.width(value) / 2;
    match dag.as_op(value, Op::BuildPair) {
        Some([low, high]) => dag
            .as_op(high, Op::Sra)
            .is_some_and(|[source, amount]| source == low && dag.as_unsigned(amount) == Some(half - 1)),
        None => dag.as_constant(value).is_some_and(|int| int.zext(half).sext(2 * half) == *int),
    }
}

fn both_halves(dag: &mut Dag, id: NodeId, is_signed: bool) -> (SDValue, SDValue) {
    dag.pair(if is_signed { Op::SmulLohi } else { Op::UmulLohi }, dag[id].types[0], &dag.operands::<2>(id))
}

fn high_half(cx: &mut Context, id: NodeId) -> Rewrite {
    let is_signed = cx.dag[id].op == Op::Mulhs;
    by(both_halves(&mut cx.dag, id, is_signed).1)
}

fn overflow(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let is_signed = dag[id].op == Op::Smulo;
    let (low, high) = both_halves(dag, id, is_signed);
    let expected = filling(dag, low, if is_signed { Extension::Sign } else { Extension::Zero });
    by_all([low, dag.setcc(Type::WORD, high, expected, Condition::Ne)])
}

fn long_multiplication(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let operands: [SDValue; 2] = dag.operands(id);
    let width = Some(dag.width(id.value())).filter(|width| action_for(*width) == Action::Expand)?;
    let [left, right] = operands.map(|operand| halves(dag, operand));
    // A product of two digits, plus up to two more digits, still fits in two.
    let digit_product = |dag: &mut Dag, a: SDValue, b: SDValue, carried: &[SDValue]| {
        let (low, high) = dag.pair(Op::UmulLohi, dag.type_of(a), &[a, b]);
        let mut sum = joined(dag, low, high);
        for digit in carried {
            let digit = dag.resize(*digit, width, Extension::Zero);
            sum = dag.binary(Op::Add, sum, digit);
        }
        let upper = dag.shift(Op::Srl, sum, width / 2);
        (sum, dag.truncate(sum, width / 2), dag.truncate(upper, width / 2))
    };
    let (_, digit0, carry) = digit_product(dag, left[0], right[0], &[]);
    let (_, partial, first_carry) = digit_product(dag, left[1], right[0], &[carry]);
    let (_, digit1, second_carry) = digit_product(dag, left[0], right[1], &[partial]);
    let (mut high, ..) = digit_product(dag, left[1], right[1], &[first_carry, second_carry]);
    if dag[id].op == Op::SmulLohi {
        // Read as unsigned, a negative factor was 2^width too big, which added the other factor to the high half.
        for (factor, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            let sign = dag.sign_mask(factor);
            let excess = dag.binary(Op::And, sign, other);
            high = dag.binary(Op::Sub, high, excess);
        }
    }
    by_all([joined(dag, digit0, digit1), high])
}

fn in_double_width(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = Some(dag.width(id.value())).filter(|width| action_for(*width) == Action::Promote)?;
    let extension = if dag[id].op == Op::SmulLohi { Extension::Sign } else { Extension::Zero };
    let [left, right] = dag.operands(id).map(|operand| dag.resize(operand, 2 * width, extension));
    let product = dag.binary(Op::Mul, left, right);
    let high = dag.shift(Op::Srl, product, width);
    by_all([dag.truncate(product, width), dag.truncate(high, width)])
}
