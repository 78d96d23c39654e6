//! A select can absorb the arithmetic that follows it, and the comparison that comes before it.
//!
//! LLVM does this in `foldBinOpIntoSelect` and `visitSELECT`.

use crate::dag::{Dag, NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::support::int::Int;
use crate::target::{LegalizeAction, is_type_legal};

pub static RULES: &[NativeRule] = &[FOLD_INTO_SELECT, FORM_SELECT_CC];

const FOLD_INTO_SELECT: NativeRule = NativeRule {
    name: "fold-into-select",
    explanation: "An operation on a choice of two constants is a choice of two other constants.",
    roots: &[
        Op::Add,
        Op::Sub,
        Op::Mul,
        Op::Udiv,
        Op::Sdiv,
        Op::Urem,
        Op::Srem,
        Op::And,
        Op::Or,
        Op::Xor,
        Op::Shl,
        Op::Srl,
        Op::Sra,
        Op::ZeroExtend,
        Op::SignExtend,
        Op::Truncate,
    ],
    needs: "one operand that alone uses a `select` of two constants, and a constant in any other",
    rewrite: fold_into_select,
};

/// `(c ? 1 : 2) + 10` becomes `c ? 11 : 12`.
fn fold_into_select(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let is_own_select =
        |operand: SDValue| matches!(dag.op(operand), Op::Select | Op::SelectCc) && dag.has_one_use(operand);
    let select = *dag[id].operands.iter().find(|&&operand| is_own_select(operand))?;
    let op = dag.op(select);
    let mut operands = dag[select].operands.clone();
    let first_choice = if op == Op::Select { 1 } else { 2 };
    let then = result_if_chosen(dag, id, select, operands[first_choice])?;
    let otherwise = result_if_chosen(dag, id, select, operands[first_choice + 1])?;
    explain!(
        cx,
        "Whichever constant {select} chooses, {id} can be worked out now: it is {then} or {otherwise}.",
        select,
        id,
        then,
        otherwise
    );
    operands[first_choice] = dag.int(then);
    operands[first_choice + 1] = dag.int(otherwise);
    by(dag.value(op, dag[id].types[0], &operands))
}

/// What the node gives when its operand `select` chooses `choice`, if that leaves only constants.
fn result_if_chosen(dag: &Dag, id: NodeId, select: SDValue, choice: SDValue) -> Option<Int> {
    let mut numbers = Vec::new();
    for &operand in &dag[id].operands {
        let value = if operand == select { choice } else { operand };
        numbers.push(dag.as_constant(value)?.clone());
    }
    dag.evaluate(&dag[id], &numbers)?.pop()
}

const FORM_SELECT_CC: NativeRule = NativeRule {
    name: "form-select-cc",
    explanation: "The target would rather compare and choose in one node than keep a condition in a register. This \
                  waits until the worklist has been empty, so that the other rules see the comparison first.",
    roots: &[Op::Select],
    needs: "a `setcc` of integers as its condition, a legal type, and the worklist to have been empty",
    rewrite: form_select_cc,
};

fn form_select_cc(cx: &mut Context, id: NodeId) -> Rewrite {
    if !cx.has_settled {
        return None;
    }
    let [left, right, test] = comparison_to_take_in(cx, id)?;
    let [condition, then, otherwise] = cx.dag.operands(id);
    explain!(cx, "The condition of {id} is the comparison {condition}.", id, condition);
    by(cx.dag.value(Op::SelectCc, cx.dag[id].types[0], &[left, right, then, otherwise, test]))
}

/// The operands of a select's `setcc`, if the two can become a `select_cc`.
pub fn comparison_to_take_in(cx: &Context, id: NodeId) -> Option<[SDValue; 3]> {
    let [condition] = cx.dag.as_op(id.value(), Op::Select)?;
    let [left, right, test] = cx.dag.as_op(condition, Op::Setcc)?;
    let ty = cx.dag[id].types[0];
    let is_wanted = match cx.actions.operation_action(Op::SelectCc, ty) {
        LegalizeAction::Legal => true,
        LegalizeAction::Custom => !cx.legal_operations(),
        _ => false,
    };
    // With a constant on the left, `reopen-select-cc` would take it apart again.
    let is_plain = cx.dag.is_integer(left) && cx.dag.as_constant(left).is_none();
    if is_type_legal(ty) && is_wanted && is_plain { Some([left, right, test]) } else { None }
}
