//! Custom lowering: comparisons and carries, which are values in generic nodes, become the flags.
//!
//! LLVM does this in `ARMISelLowering.cpp`.

use super::nodes::{ADDC, ADDE, BRCOND, CMOV, CMP, CMPZ, SUBC, SUBE};
use super::operands::FlagTest;
use crate::dag::{Condition, Dag, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::support::int::Int;

native_rules! { LOWERINGS:
    /// A comparison sets the flags, and a conditional move reads them.
    "lower-select" [SelectCc] => select;
    /// A comparison sets the flags, and a conditional branch reads them.
    "lower-branch" [BrCc] => branch;
    /// Generic nodes pass a carry as a 0 or a 1, and the processor passes it in the carry flag. Each node is
    /// lowered alone, so it converts its carry in and its carry out; the combiner cancels the round trips.
    "lower-carry" [Uaddo, Usubo, UaddoCarry, UsuboCarry] => carry;
    /// A signed overflow is the V flag of the addition or subtraction.
    "lower-overflow" [Saddo, Ssubo] => overflow;
    /// Subtracting the high words, with the borrow from the low ones, sets the flags for the whole comparison.
    "lower-wide-compare" [Setcccarry] => wide_compare;
}

fn select(cx: &mut Context, id: NodeId) -> Rewrite {
    let [left, right, then, otherwise, condition] = cx.dag.operands(id);
    let (test, flags) = compare(cx, left, right, cx.dag.condition(condition));
    by(conditional_move(&mut cx.dag, otherwise, then, test, flags))
}

fn branch(cx: &mut Context, id: NodeId) -> Rewrite {
    let [chain, condition, left, right, block] = cx.dag.operands(id);
    let (test, flags) = compare(cx, left, right, cx.dag.condition(condition));
    let test = cx.dag.target_constant(test as i32);
    by(cx.dag.value(Op::Target(&BRCOND), Type::Chain, &[chain, block, test, flags]))
}

fn compare(cx: &mut Context, left: SDValue, mut right: SDValue, mut condition: Condition) -> (FlagTest, SDValue) {
    let fits = |int: &Int| cx.target.compares_with(int.low_u128() as i32);
    if let Some(constant) = cx.dag.as_constant(right).filter(|constant| !fits(constant))
        && let Some((other_condition, neighbour)) =
            condition.with_neighbour_of(constant).filter(|(_, neighbour)| fits(neighbour))
    {
        explain!(
            cx,
            "`cmp` has no room for {constant}, so it compares with {neighbour}.",
            constant = constant.clone(),
            neighbour = neighbour.clone()
        );
        (condition, right) = (other_condition, cx.dag.int(neighbour));
    }
    let op = if condition.is_equality() { &CMPZ } else { &CMP };
    (FlagTest::of(condition), cx.dag.value(Op::Target(op), Type::WORD, &[left, right]))
}

pub fn conditional_move(dag: &mut Dag, otherwise: SDValue, then: SDValue, test: FlagTest, flags: SDValue) -> SDValue {
    let test = dag.target_constant(test as i32);
    dag.value(Op::Target(&CMOV), Type::WORD, &[otherwise, then, test, flags])
}

fn test_as_boolean(dag: &mut Dag, test: FlagTest, flags: SDValue) -> SDValue {
    let (zero, one) = (dag.word(0), dag.word(1));
    conditional_move(dag, zero, one, test, flags)
}

fn carry(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let subtracts = matches!(dag[id].op, Op::Usubo | Op::UsuboCarry);
    let mut operands = dag[id].operands.clone();
    if let Some(carry) = operands.get_mut(2) {
        *carry = boolean_to_flag(dag, *carry, subtracts);
    }
    let op = match (subtracts, operands.len()) {
        (false, 2) => &ADDC,
        (false, _) => &ADDE,
        (true, 2) => &SUBC,
        (true, _) => &SUBE,
    };
    let (result, flags) = dag.pair(Op::Target(op), Type::WORD, &operands);
    let zero = dag.word(0);
    let (carry, _) = dag.pair(Op::Target(&ADDE), Type::WORD, &[zero, zero, flags]);
    by_all([result, invert_if(dag, subtracts, carry)])
}

/// Taking 1 from the boolean borrows exactly when it is 0, which leaves the carry flag equal to it.
fn boolean_to_flag(dag: &mut Dag, boolean: SDValue, is_borrow: bool) -> SDValue {
    let (carry, one) = (invert_if(dag, is_borrow, boolean), dag.word(1));
    dag.pair(Op::Target(&SUBC), Type::WORD, &[carry, one]).1
}

/// After a subtraction, ARM's carry flag is the opposite of the borrow.
fn invert_if(dag: &mut Dag, invert: bool, boolean: SDValue) -> SDValue {
    if invert { dag.with_constant(Op::Xor, boolean, 1) } else { boolean }
}

fn overflow(cx: &mut Context, id: NodeId) -> Rewrite {
    let op = if cx.dag[id].op == Op::Saddo { &ADDC } else { &SUBC };
    let (result, flags) = cx.dag.pair(Op::Target(op), Type::WORD, &cx.dag.operands::<2>(id));
    by_all([result, test_as_boolean(&mut cx.dag, FlagTest::Vs, flags)])
}

fn wide_compare(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [left, right, borrow, condition] = dag.operands(id);
    // The zero flag tells only of the high words, so the tests that read it are out.
    let test = Some(dag.condition(condition)).filter(|test| test.is_less_or_its_inverse())?;
    let carry = boolean_to_flag(dag, borrow, true);
    let (_, flags) = dag.pair(Op::Target(&SUBE), Type::WORD, &[left, right, carry]);
    by(test_as_boolean(dag, FlagTest::of(test), flags))
}
