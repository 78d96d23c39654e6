//! Splits integers that are too wide for a register: an `i64` add becomes two adds, the low halves first
//! and then the high halves plus the carry.
//!
//! Each rule gets its operands' halves from behind their bridges, and joins the halves of its result for the users
//! that still expect the wide type. These are LLVM's `ExpandIntRes_…` and `ExpandIntOp_…` functions. Shifts, products,
//! loads and stores have files of their own.
//!
//! A carry is an ordinary value here, so two sums with the same low words share their low nodes.

use super::bridges::{build_pair, extension_of, get_expanded_integer};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by, by_all};

pub static RULES: &[NativeRule] = &[
    EXPAND_BITWISE,
    EXPAND_ADD,
    EXPAND_COMPARISON,
    EXPAND_EXTENSION,
    EXPAND_EXTENSION_IN_PLACE,
    EXPAND_TRUNCATION,
    EXPAND_HALF,
    EXPAND_BIT_OPERATION,
];

const EXPAND_BITWISE: NativeRule = NativeRule {
    name: "expand-bitwise",
    explanation: "No bit of the result depends on the other half, so each half gets a node of its own.",
    roots: &[Op::And, Op::Or, Op::Xor, Op::Select, Op::Freeze],
    needs: "",
    rewrite: expand_bitwise,
};

fn expand_bitwise(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let half_type = Type::Int(dag.width(id.value()) / 2);
    let mut low_operands = dag[id].operands.clone();
    let mut high_operands = low_operands.clone();
    for index in 0..low_operands.len() {
        let operand = dag[id].operands[index];
        // A select's condition is a word, and serves both halves as it is.
        if dag.type_of(operand) != Type::WORD {
            [low_operands[index], high_operands[index]] = get_expanded_integer(dag, operand);
        }
    }
    let low = dag.value(op, half_type, &low_operands);
    let high = dag.value(op, half_type, &high_operands);
    by(build_pair(dag, low, high))
}

const EXPAND_ADD: NativeRule = NativeRule {
    name: "expand-add",
    explanation: "The low halves go first, and their carry or borrow goes into the high halves.",
    roots: &[Op::Add, Op::Sub, Op::Uaddo, Op::Usubo, Op::UaddoCarry, Op::UsuboCarry],
    needs: "",
    rewrite: expand_add,
};

fn expand_add(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (without_carry_in, with_carry_in) = match dag[id].op {
        Op::Add | Op::Uaddo | Op::UaddoCarry => (Op::Uaddo, Op::UaddoCarry),
        _ => (Op::Usubo, Op::UsuboCarry),
    };
    let [left, right] = dag.operands(id);
    let [left_low, left_high] = get_expanded_integer(dag, left);
    let [right_low, right_high] = get_expanded_integer(dag, right);
    let (low, carry) = match dag[id].operands.get(2).copied() {
        Some(carry_in) => dag.pair(with_carry_in, Type::WORD, &[left_low, right_low, carry_in]),
        None => dag.pair(without_carry_in, Type::WORD, &[left_low, right_low]),
    };
    let (high, carry_out) = dag.pair(with_carry_in, Type::WORD, &[left_high, right_high, carry]);
    let sum = build_pair(dag, low, high);
    if matches!(dag[id].op, Op::Add | Op::Sub) { by(sum) } else { by_all([sum, carry_out]) }
}

const EXPAND_COMPARISON: NativeRule = NativeRule {
    name: "expand-comparison",
    explanation: "Two values are equal when both halves are. Which is less shows in the borrow of subtracting them.",
    roots: &[Op::Setcc, Op::Setcccarry],
    needs: "",
    rewrite: expand_comparison,
};

fn expand_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    if dag[id].op == Op::Setcccarry {
        let [left, right, borrow, test] = dag.operands(id);
        let test = dag.condition(test);
        return by(compare_by_subtracting(dag, left, right, Some(borrow), test));
    }
    let [left, right, test] = dag.operands(id);
    let test = dag.condition(test);
    if test.is_equality() {
        return by(compare_for_equality(dag, left, right, test));
    }
    if test.is_less_or_its_inverse() {
        return by(compare_by_subtracting(dag, left, right, None, test));
    }
    // A borrow tells only `<` from `>=`. So `x > 4` becomes `x >= 5`, and `x > y` becomes `y < x`.
    if let Some(constant) = dag.as_constant(right)
        && let Some((test, neighbour)) = test.with_neighbour_of(constant)
    {
        let neighbour = dag.int(neighbour);
        return by(compare_by_subtracting(dag, left, neighbour, None, test));
    }
    by(compare_by_subtracting(dag, right, left, None, test.swapped()))
}

fn compare_for_equality(dag: &mut Dag, left: SDValue, right: SDValue, test: Condition) -> SDValue {
    let [left_low, left_high] = get_expanded_integer(dag, left);
    let [right_low, right_high] = get_expanded_integer(dag, right);
    let low_differences = dag.binary(Op::Xor, left_low, right_low);
    let high_differences = dag.binary(Op::Xor, left_high, right_high);
    let differences = dag.binary(Op::Or, low_differences, high_differences);
    dag.compare_with(differences, test, 0)
}

fn compare_by_subtracting(
    dag: &mut Dag,
    left: SDValue,
    right: SDValue,
    borrow_in: Option<SDValue>,
    test: Condition,
) -> SDValue {
    let [left_low, left_high] = get_expanded_integer(dag, left);
    let [right_low, right_high] = get_expanded_integer(dag, right);
    let (_, borrow) = match borrow_in {
        Some(borrow_in) => dag.pair(Op::UsuboCarry, Type::WORD, &[left_low, right_low, borrow_in]),
        // Taking zero away never borrows.
        None if dag.is_zero(right_low) => return dag.setcc(Type::WORD, left_high, right_high, test),
        None => dag.pair(Op::Usubo, Type::WORD, &[left_low, right_low]),
    };
    let test = dag.condition_code(test);
    dag.value(Op::Setcccarry, Type::WORD, &[left_high, right_high, borrow, test])
}

const EXPAND_EXTENSION: NativeRule = NativeRule {
    name: "expand-extension",
    explanation: "The operand is the low half, and the high half is zeros, copies of the sign, or anything.",
    roots: &[Op::ZeroExtend, Op::SignExtend, Op::AnyExtend],
    needs: "",
    rewrite: expand_extension,
};

fn expand_extension(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand] = dag.operands(id);
    let extension = Extension::of(dag[id].op)?;
    let half_width = dag.width(id.value()) / 2;
    let low = dag.resize(operand, half_width, extension);
    let high = extension_of(dag, low, extension);
    by(build_pair(dag, low, high))
}

const EXPAND_EXTENSION_IN_PLACE: NativeRule = NativeRule {
    name: "expand-extension-in-place",
    explanation: "Only the half that holds the named sign bit needs work. A half above it is filled.",
    roots: &[Op::SignExtendInreg, Op::AssertSext, Op::AssertZext],
    needs: "",
    rewrite: expand_extension_in_place,
};

fn expand_extension_in_place(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let [operand, narrow_type] = dag.operands(id);
    let narrow_width = dag.named_width(narrow_type);
    let half_width = dag.width(operand) / 2;
    let [mut low, mut high] = get_expanded_integer(dag, operand);
    if narrow_width <= half_width {
        low = extend_half_in_place(dag, op, low, narrow_width);
        let extension = if op == Op::AssertZext { Extension::Zero } else { Extension::Sign };
        high = extension_of(dag, low, extension);
    } else {
        high = extend_half_in_place(dag, op, high, narrow_width - half_width);
    }
    by(build_pair(dag, low, high))
}

fn extend_half_in_place(dag: &mut Dag, op: Op, half: SDValue, narrow_width: u32) -> SDValue {
    let narrow_type = dag.value_type(narrow_width);
    if narrow_width == dag.width(half) { half } else { dag.binary(op, half, narrow_type) }
}

const EXPAND_TRUNCATION: NativeRule = NativeRule {
    name: "expand-truncation",
    explanation: "The low bits are all in the low half.",
    roots: &[Op::Truncate],
    needs: "",
    rewrite: expand_truncation,
};

fn expand_truncation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand] = dag.operands(id);
    let [low, _] = get_expanded_integer(dag, operand);
    by(dag.truncate(low, dag.width(id.value())))
}

const EXPAND_HALF: NativeRule = NativeRule {
    name: "expand-half",
    explanation: "The value is held as two halves now, and this node only asks for one of them.",
    roots: &[Op::ExtractElement],
    needs: "",
    rewrite: expand_half,
};

fn expand_half(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand, index] = dag.operands(id);
    let is_low = dag.as_constant(index)?.is_zero();
    let [low, high] = get_expanded_integer(dag, operand);
    by(if is_low { low } else { high })
}

const EXPAND_BIT_OPERATION: NativeRule = NativeRule {
    name: "expand-bit-operation",
    explanation: "Each half is counted or reversed, and the two results are put together.",
    roots: &[
        Op::Ctlz,
        Op::Cttz,
        Op::CtlzZeroUndef,
        Op::CttzZeroUndef,
        Op::Ctpop,
        Op::Parity,
        Op::Bswap,
        Op::Bitreverse,
    ],
    needs: "",
    rewrite: expand_bit_operation,
};

fn expand_bit_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let [operand] = dag.operands(id);
    let [low, high] = get_expanded_integer(dag, operand);
    let count = match op {
        Op::Ctlz | Op::CtlzZeroUndef => count_zeros_across(dag, [(Op::CtlzZeroUndef, high), (op, low)]),
        Op::Cttz | Op::CttzZeroUndef => count_zeros_across(dag, [(Op::CttzZeroUndef, low), (op, high)]),
        Op::Parity => {
            let folded = dag.binary(Op::Xor, low, high);
            dag.unary(op, folded)
        }
        _ => {
            let [of_low, of_high] = [low, high].map(|half| dag.unary(op, half));
            if op != Op::Ctpop {
                // In a reversal the halves change places too.
                return by(build_pair(dag, of_high, of_low));
            }
            dag.binary(Op::Add, of_low, of_high)
        }
    };
    let zero = extension_of(dag, count, Extension::Zero);
    by(build_pair(dag, count, zero))
}

/// Each half comes with the operation that counts it. The count goes on into the second only if the first is all zeros.
fn count_zeros_across(dag: &mut Dag, halves: [(Op, SDValue); 2]) -> SDValue {
    let [zeros_in_first, zeros_in_second] = halves.map(|(op, half)| dag.unary(op, half));
    let (_, first) = halves[0];
    let first_has_a_one = dag.compare_with(first, Condition::Ne, 0);
    let zeros_in_both = dag.with_constant(Op::Add, zeros_in_second, dag.width(first).into());
    dag.select(first_has_a_one, zeros_in_first, zeros_in_both)
}
