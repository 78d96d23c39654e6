//! Cheaper ways to use a test than a conditional move between two constants, which on Thumb1 is a branch.
//!
//! LLVM does this in `PerformCMOVCombine` and `combineSelectAndUse`.

use super::lower::conditional_move;
use super::nodes::{ADDE, CMOV, CMP, CMPZ, SUBC, SUBE};
use super::operands::FlagTest;
use crate::dag::{Dag, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by};

const EQ: u32 = FlagTest::Eq as u32;
const NE: u32 = FlagTest::Ne as u32;
const HS: u32 = FlagTest::Hs as u32;
const LO: u32 = FlagTest::Lo as u32;
const HI: u32 = FlagTest::Hi as u32;
const LS: u32 = FlagTest::Ls as u32;

fn is_comparison(dag: &Dag, flags: SDValue) -> bool {
    [Op::Target(&CMP), Op::Target(&CMPZ)].contains(&dag.op(flags))
}

pub fn by_arithmetic(cx: &mut Context, id: NodeId) -> Rewrite {
    let can_count = cx.allows(Op::Ctlz, Type::WORD);
    let can_move = cx.target.instructions().contains(&&super::a32::instructions::MOVCCr);
    let dag = &mut cx.dag;
    let [otherwise, then, test, flags] = dag.operands(id);
    let test = match (dag.as_unsigned(otherwise)?, dag.as_unsigned(then)?) {
        (0, 1) => dag.as_unsigned(test)?,
        (1, 0) => dag.as_unsigned(test)? ^ 1,
        _ => return None,
    };
    // A user that only tests the answer again is better served by `reuse-flags`.
    let is_tested = dag.uses(id).iter().take(8).any(|at| dag[at.user].op == Op::Target(&CMPZ));
    if !is_comparison(dag, flags) || !dag.has_one_use(flags) || is_tested {
        return None;
    }
    let [left, right] = Some(dag.operands(flags.node)).filter(|[left, _]| dag.as_constant(*left).is_none())?;
    let (boolean, how) = match test {
        EQ if can_move && !can_count => return None,
        EQ | NE => {
            let difference = if dag.is_zero(right) { left } else { dag.binary(Op::Sub, left, right) };
            is_zero_or_not(dag, difference, test == EQ, can_move)
        }
        _ if can_move => return None,
        HS | LO => from_carry(dag, [left, right], test == HS),
        HI | LS => from_carry(dag, [right, left], test == LS),
        _ => return None,
    };
    explain!(cx, "{id} only turns the outcome of {flags} into a 0 or a 1. {how}", id, flags, how);
    by(boolean)
}

fn is_zero_or_not(dag: &mut Dag, value: SDValue, wants_zero: bool, can_move: bool) -> (SDValue, &'static str) {
    let (zero, one) = (dag.word(0), dag.word(1));
    match (can_move, wants_zero) {
        (true, true) => {
            let zeros = dag.unary(Op::Ctlz, value);
            (dag.shift(Op::Srl, zeros, 5), "Only a difference of zero has 32 leading zeros, and 32 is bit 5.")
        }
        (true, false) => {
            let flags = dag.value(Op::Target(&CMPZ), Type::WORD, &[value, zero]);
            (conditional_move(dag, value, one, FlagTest::Ne, flags), "A difference of zero can serve as the 0.")
        }
        (false, true) => {
            let (negated, flags) = dag.pair(Op::Target(&SUBC), Type::WORD, &[zero, value]);
            let (carry, _) = dag.pair(Op::Target(&ADDE), Type::WORD, &[value, negated, flags]);
            (carry, "Negating the difference carries only if it is zero, and adding it back leaves just that carry.")
        }
        (false, false) => {
            let (less_one, flags) = dag.pair(Op::Target(&SUBC), Type::WORD, &[value, one]);
            let (rest, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[value, less_one, flags]);
            (rest, "Taking 1 from the difference borrows only if it is zero, and the answer is 1 less that borrow.")
        }
    }
}

/// Whether the first is at least the second, or else whether it is below it.
fn from_carry(dag: &mut Dag, operands: [SDValue; 2], wants_carry: bool) -> (SDValue, &'static str) {
    let (zero, flags) = (dag.word(0), dag.value(Op::Target(&CMP), Type::WORD, &operands));
    if wants_carry {
        return (dag.pair(Op::Target(&ADDE), Type::WORD, &[zero, zero, flags]).0, "That is the carry flag.");
    }
    let (minus_borrow, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[operands[0], operands[0], flags]);
    (dag.negate(minus_borrow), "That is the borrow, and a value less itself and the borrow is its negation.")
}

pub fn conditional_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let (dag, op) = (&cx.dag, cx.dag[id].op);
    let idle = if op == Op::And { -1 } else { 0 };
    let [left, right] = dag.operands(id);
    let orders = [(left, right), (right, left)].into_iter().take(if op.is_commutative() { 2 } else { 1 });
    let (kept, choice, [otherwise, then, test, flags]) = orders.into_iter().find_map(|(kept, choice)| {
        let parts: [SDValue; 4] = dag.as_op(choice, Op::Target(&CMOV))?;
        let has_idle_side = parts[..2].iter().any(|side| dag.as_signed(*side) == Some(idle));
        let gains = has_idle_side && dag.has_one_use(choice) && dag.as_constant(kept).is_none();
        (gains && is_comparison(dag, parts[3])).then_some((kept, choice, parts))
    })?;
    explain!(cx, "When {choice} chooses {idle}, {id} is just {kept}.", choice, idle = idle.to_string(), id, kept);
    let dag = &mut cx.dag;
    let [otherwise, then] =
        [otherwise, then].map(|side| if dag.as_signed(side) == Some(idle) { kept } else { dag.binary(op, kept, side) });
    by(dag.rebuild(choice.node, &[otherwise, then, test, flags]).value())
}
