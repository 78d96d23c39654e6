//! A choice between two constants can absorb the arithmetic that follows it: `(c ? 1 : 2) + 10` is `c ? 11 : 12`.
//!
//! LLVM does this in `foldBinOpIntoSelect`.

use crate::dag::{Dag, NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::support::int::Int;

pub static RULES: &[NativeRule] = &[FOLD_INTO_SELECT];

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

fn fold_into_select(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let is_own_select = |operand: SDValue| dag.op(operand) == Op::Select && dag.has_one_use(operand);
    let select = *dag[id].operands.iter().find(|&&operand| is_own_select(operand))?;
    let [condition, then, otherwise] = dag.operands(select.node);
    let then = result_if_chosen(dag, id, select, then)?;
    let otherwise = result_if_chosen(dag, id, select, otherwise)?;
    explain!(
        cx,
        "Whichever constant {select} chooses, {id} can be worked out now: it is {then} or {otherwise}.",
        select,
        id,
        then,
        otherwise
    );
    let then = dag.int(then);
    let otherwise = dag.int(otherwise);
    by(dag.select(condition, then, otherwise))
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
