//! Splits integers that are too wide for a register: an `i64` add becomes two adds, the low halves first
//! and then the high halves plus the carry.
//!
//! A carry is an ordinary value here, so two sums with the same low words share their low nodes.

use super::bridges::{filling, halves, joined};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{Rewrite, by, by_all, native_rules};

native_rules! { RULES:
    /// No bit of the result depends on the other half, so each half gets a node of its own.
    "expand-bitwise" [And, Or, Xor, Select, Freeze] => bitwise;
    /// The low halves go first, and their carry or borrow goes into the high halves.
    "expand-add" [Add, Sub, Uaddo, Usubo, UaddoCarry, UsuboCarry] => add;
    /// Two values are equal when both halves are. Which is less shows in the borrow of subtracting them.
    "expand-comparison" [Setcc, Setcccarry] => comparison;
    /// The operand is the low half, and the high half is zeros, copies of the sign, or anything.
    "expand-extension" [ZeroExtend, SignExtend, AnyExtend] => extension;
    /// Only the half that holds the named sign bit needs work. A half above it is filled.
    "expand-extension-in-place" [SignExtendInreg, AssertSext, AssertZext] => extension_in_place;
    /// The low bits are all in the low half.
    "expand-truncation" [Truncate] => truncation;
    /// Each half is counted or reversed, and the two results are put together.
    "expand-bit-operation" [Ctlz, Cttz, Ctpop, Bswap, Bitreverse] => bit_operation;
}

fn bitwise(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, half) = (dag[id].op, Type::Int(dag.width(id.value()) / 2));
    let whole = dag[id].operands.clone();
    // A select's condition is a word, and serves both halves.
    let split = |operand: SDValue| if dag.width(operand) == 32 { [operand; 2] } else { halves(dag, operand) };
    let operands: Vec<[SDValue; 2]> = whole.into_iter().map(split).collect();
    let [low, high] =
        [0, 1].map(|side| dag.value(op, half, &operands.iter().map(|pair| pair[side]).collect::<Vec<_>>()));
    by(joined(dag, low, high))
}

fn add(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (first, rest) = match dag[id].op {
        Op::Add | Op::Uaddo | Op::UaddoCarry => (Op::Uaddo, Op::UaddoCarry),
        _ => (Op::Usubo, Op::UsuboCarry),
    };
    let [left, right] = dag.operands(id).map(|operand| halves(dag, operand));
    let (low, carry) = match dag[id].operands.get(2).copied() {
        Some(carry) => dag.pair(rest, Type::WORD, &[left[0], right[0], carry]),
        None => dag.pair(first, Type::WORD, &[left[0], right[0]]),
    };
    let (high, carry) = dag.pair(rest, Type::WORD, &[left[1], right[1], carry]);
    by_all([joined(dag, low, high), carry].into_iter().take(dag[id].types.len()))
}

fn comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let operands = dag[id].operands.clone();
    let (mut left, mut right, mut test) = (operands[0], operands[1], dag.condition(operands[operands.len() - 1]));
    if dag[id].op == Op::Setcccarry {
        return by(compare_by_subtracting(dag, left, right, Some(operands[2]), test));
    }
    if test.is_equality() {
        let [left, right] = [left, right].map(|operand| halves(dag, operand));
        let [low, high] = [0, 1].map(|side| dag.binary(Op::Xor, left[side], right[side]));
        let differences = dag.binary(Op::Or, low, high);
        return by(dag.compare_with(differences, test, 0));
    }
    if !test.is_less_or_its_inverse() {
        match dag.as_constant(right).and_then(|constant| test.with_neighbour_of(constant)) {
            Some((other, neighbour)) => (test, right) = (other, dag.int(neighbour)),
            None => (left, right, test) = (right, left, test.swapped()),
        }
    }
    by(compare_by_subtracting(dag, left, right, None, test))
}

fn compare_by_subtracting(
    dag: &mut Dag,
    left: SDValue,
    right: SDValue,
    borrow: Option<SDValue>,
    test: Condition,
) -> SDValue {
    let [left, right] = [left, right].map(|operand| halves(dag, operand));
    let (_, borrow) = match borrow {
        Some(borrow) => dag.pair(Op::UsuboCarry, Type::WORD, &[left[0], right[0], borrow]),
        // Taking zero away never borrows.
        None if dag.is_zero(right[0]) => return dag.setcc(Type::WORD, left[1], right[1], test),
        None => dag.pair(Op::Usubo, Type::WORD, &[left[0], right[0]]),
    };
    let test = dag.condition_code(test);
    dag.value(Op::Setcccarry, Type::WORD, &[left[1], right[1], borrow, test])
}

fn extension(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ([operand], extension) = (dag.operands(id), Extension::of(dag[id].op)?);
    let low = dag.resize(operand, dag.width(id.value()) / 2, extension);
    let high = filling(dag, low, extension);
    by(joined(dag, low, high))
}

fn extension_in_place(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, [operand, from]) = (dag[id].op, dag.operands(id));
    let ([mut low, mut high], from, half) = (halves(dag, operand), dag.named_width(from), dag.width(operand) / 2);
    let in_half = |dag: &mut Dag, value: SDValue, from: u32| {
        let named = dag.value_type(from);
        if from == half { value } else { dag.binary(op, value, named) }
    };
    if from <= half {
        low = in_half(dag, low, from);
        high = filling(dag, low, if op == Op::AssertZext { Extension::Zero } else { Extension::Sign });
    } else {
        high = in_half(dag, high, from - half);
    }
    by(joined(dag, low, high))
}

fn truncation(cx: &mut Context, id: NodeId) -> Rewrite {
    let [operand] = cx.dag.operands(id);
    let [low, _] = halves(&mut cx.dag, operand);
    by(cx.dag.truncate(low, cx.dag.width(id.value())))
}

fn bit_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, [operand]) = (dag[id].op, dag.operands(id));
    let parts = halves(dag, operand);
    let [of_low, of_high] = parts.map(|half| dag.unary(op, half));
    let count = match op {
        Op::Bswap | Op::Bitreverse => return by(joined(dag, of_high, of_low)),
        Op::Ctpop => dag.binary(Op::Add, of_low, of_high),
        _ => {
            // The count starts in one half, and goes on into the other only if the first is all zeros.
            let (first, of_first, of_second) =
                if op == Op::Ctlz { (parts[1], of_high, of_low) } else { (parts[0], of_low, of_high) };
            let has_one = dag.compare_with(first, Condition::Ne, 0);
            let past_first = dag.with_constant(Op::Add, of_second, dag.width(first).into());
            dag.select(has_one, of_first, past_first)
        }
    };
    let zero = filling(dag, count, Extension::Zero);
    by(joined(dag, count, zero))
}
