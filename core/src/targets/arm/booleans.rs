//! Cheaper ways to use a test than a conditional move between two constants, which on Thumb1 is a branch.
//!
//! LLVM does this in `PerformCMOVCombine` and `combineSelectAndUse`.

use super::a32::instructions::MOVCCr;
use super::lower::conditional_move;
use super::nodes::{ADDE, CMOV, CMP, CMPZ, SUBC, SUBE};
use super::operands::FlagTest;
use crate::dag::{Dag, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};

// The tests as a node's operand has them, so that a `match` can name them.
const EQ: u32 = FlagTest::Eq as u32;
const NE: u32 = FlagTest::Ne as u32;
const HS: u32 = FlagTest::Hs as u32;
const LO: u32 = FlagTest::Lo as u32;
const HI: u32 = FlagTest::Hi as u32;
const LS: u32 = FlagTest::Ls as u32;

/// A value may have any number of users, and looking at them all on each visit would take quadratic time.
const MOST_USERS_SEARCHED: usize = 8;

pub const BOOLEAN_BY_ARITHMETIC: NativeRule = NativeRule {
    name: "boolean-by-arithmetic",
    explanation: "Whether two values are equal, as a 0 or a 1, can be computed from their difference. On Thumb1, an \
                  unsigned order can be read from the carry. Neither needs a branch.",
    roots: &[Op::Target(&CMOV)],
    needs: "to choose 0 or 1 by an equality, or on Thumb1 an unsigned order, that nothing else reads",
    rewrite: boolean_by_arithmetic,
};

fn boolean_by_arithmetic(cx: &mut Context, id: NodeId) -> Rewrite {
    let [otherwise, then, test, flags] = cx.dag.operands(id);
    // The test that holds when the result is 1. Flipping a test's lowest bit gives its opposite.
    let test = match (cx.dag.as_unsigned(otherwise)?, cx.dag.as_unsigned(then)?) {
        (0, 1) => cx.dag.as_unsigned(test)?,
        (1, 0) => cx.dag.as_unsigned(test)? ^ 1,
        _ => return None,
    };
    if !is_comparison(&cx.dag, flags) || !cx.dag.has_one_use(flags) || is_tested_again(&cx.dag, id) {
        return None;
    }
    let [left, right] = cx.dag.operands(flags.node);
    if cx.dag.as_constant(left).is_some() {
        return None;
    }

    let has_conditional_move = cx.target.instructions().contains(&&MOVCCr);
    let can_count_zeros = cx.allows(Op::Ctlz, Type::WORD);
    let dag = &mut cx.dag;
    let (boolean, how) = match (test, has_conditional_move) {
        (EQ, true) if can_count_zeros => equal_by_counting(dag, left, right),
        (NE, true) => unequal_by_moving(dag, left, right),
        (EQ, false) => equal_by_carry(dag, left, right),
        (NE, false) => unequal_by_borrow(dag, left, right),
        (HS, false) => at_least(dag, left, right),
        (LS, false) => at_least(dag, right, left),
        (LO, false) => below(dag, left, right),
        (HI, false) => below(dag, right, left),
        _ => return None,
    };
    explain!(cx, "{id} only turns the outcome of {flags} into a 0 or a 1. {how}", id, flags, how);
    if !matches!(test, EQ | NE) {
        return by(boolean);
    }
    explain!(cx, "Known bits cannot see that the arithmetic gives only 0 or 1, so an `AssertZext` says so.");
    let one_bit = cx.dag.value_type(1);
    by(cx.dag.binary(Op::AssertZext, boolean, one_bit))
}

fn is_comparison(dag: &Dag, flags: SDValue) -> bool {
    dag.op(flags) == Op::Target(&CMP) || dag.op(flags) == Op::Target(&CMPZ)
}

/// A user that only tests the answer again is better served by `reuse-flags`.
fn is_tested_again(dag: &Dag, id: NodeId) -> bool {
    dag.uses(id).iter().take(MOST_USERS_SEARCHED).any(|edge| dag[edge.user].op == Op::Target(&CMPZ))
}

/// A 0 or a 1, and a sentence that says why it is the right one.
type Explained = (SDValue, &'static str);

/// What the tests of equality start from.
struct Difference {
    value: SDValue,
    zero: SDValue,
    one: SDValue,
}

fn difference(dag: &mut Dag, left: SDValue, right: SDValue) -> Difference {
    let value = if dag.is_zero(right) { left } else { dag.binary(Op::Sub, left, right) };
    Difference { value, zero: dag.word(0), one: dag.word(1) }
}

fn equal_by_counting(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let Difference { value, .. } = difference(dag, left, right);
    let leading_zeros = dag.unary(Op::Ctlz, value);
    (dag.shift(Op::Srl, leading_zeros, 5), "Only a difference of zero has 32 leading zeros, and 32 is bit 5.")
}

fn unequal_by_moving(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let (value, flags) = if dag.is_zero(right) {
        (left, dag.binary(Op::Target(&CMPZ), left, right))
    } else {
        dag.pair(Op::Target(&SUBC), Type::WORD, &[left, right])
    };
    let one = dag.word(1);
    (conditional_move(dag, value, one, FlagTest::Ne, flags), "A difference of zero can serve as the 0.")
}

fn equal_by_carry(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let Difference { value, zero, .. } = difference(dag, left, right);
    let (negated, flags) = dag.pair(Op::Target(&SUBC), Type::WORD, &[zero, value]);
    let (carry, _) = dag.pair(Op::Target(&ADDE), Type::WORD, &[value, negated, flags]);
    (carry, "Negating the difference carries only if it is zero, and adding it back leaves just that carry.")
}

fn unequal_by_borrow(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let Difference { value, one, .. } = difference(dag, left, right);
    let (less_one, flags) = dag.pair(Op::Target(&SUBC), Type::WORD, &[value, one]);
    let (rest, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[value, less_one, flags]);
    (rest, "Taking 1 from the difference borrows only if it is zero, and the answer is 1 less that borrow.")
}

/// Whether `left >= right`, unsigned.
fn at_least(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let zero = dag.word(0);
    let flags = dag.value(Op::Target(&CMP), Type::WORD, &[left, right]);
    let (carry, _) = dag.pair(Op::Target(&ADDE), Type::WORD, &[zero, zero, flags]);
    (carry, "That is the carry flag.")
}

/// Whether `left < right`, unsigned.
fn below(dag: &mut Dag, left: SDValue, right: SDValue) -> Explained {
    let zero = dag.word(0);
    let flags = dag.value(Op::Target(&CMP), Type::WORD, &[left, right]);
    let (minus_borrow, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[left, left, flags]);
    let borrow = dag.binary(Op::Sub, zero, minus_borrow);
    (borrow, "That is the borrow, and a value less itself and the borrow is its negation.")
}

pub const CONDITIONAL_OPERATION: NativeRule = NativeRule {
    name: "conditional-operation",
    explanation: "When one of two choices would leave the other operand as it is, the operation itself can be \
                  conditional.",
    roots: &[Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor],
    needs: "an operand that a comparison chooses, and that on one side changes nothing",
    rewrite: conditional_operation,
};

/// `x + (test ? y : 0)` becomes `test ? x + y : x`.
fn conditional_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let op = cx.dag[id].op;
    let identity = if op == Op::And { -1 } else { 0 };
    let [left, right] = cx.dag.operands(id);
    let (kept, choice) = if can_move_into(&cx.dag, left, right, identity) {
        (left, right)
    } else if op.is_commutative() && can_move_into(&cx.dag, right, left, identity) {
        (right, left)
    } else {
        return None;
    };
    explain!(cx, "When {choice} chooses {idle}, {id} is just {kept}.", choice, idle = identity.to_string(), id, kept);

    let dag = &mut cx.dag;
    let [mut otherwise, mut then, test, flags] = dag.operands(choice.node);
    for side in [&mut otherwise, &mut then] {
        *side = if dag.as_signed(*side) == Some(identity) { kept } else { dag.binary(op, kept, *side) };
    }
    by(dag.rebuild(choice.node, &[otherwise, then, test, flags]).value())
}

/// Whether `choice` is a conditional move that may give the identity, and it pays to move `kept` into it.
fn can_move_into(dag: &Dag, kept: SDValue, choice: SDValue, identity: i64) -> bool {
    let Some([otherwise, then, _, flags]) = dag.as_op(choice, Op::Target(&CMOV)) else { return false };
    let may_give_identity = dag.as_signed(otherwise) == Some(identity) || dag.as_signed(then) == Some(identity);
    may_give_identity && dag.has_one_use(choice) && dag.as_constant(kept).is_none() && is_comparison(dag, flags)
}
