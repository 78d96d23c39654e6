//! A choice between two constants can absorb the arithmetic that follows it.

use crate::dag::{NodeId, Op, SDValue};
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
    let (dag, node) = (&cx.dag, &cx.dag[id]);
    let select = *node.operands.iter().find(|operand| dag.op(**operand) == Op::Select && dag.has_one_use(**operand))?;
    let [condition, then, otherwise] = dag.operands(select.node);
    let result_with = |choice: SDValue| {
        let number = |operand: &SDValue| dag.as_constant(if *operand == select { choice } else { *operand }).cloned();
        let numbers: Vec<Int> = node.operands.iter().map(number).collect::<Option<_>>()?;
        dag.evaluate(node, &numbers)?.pop()
    };
    let (then, otherwise) = (result_with(then)?, result_with(otherwise)?);
    explain!(
        cx,
        "Whichever constant {select} chooses, {id} can be worked out now: it is {then} or {otherwise}.",
        select,
        id,
        then = then.clone(),
        otherwise = otherwise.clone()
    );
    let [then, otherwise] = [then, otherwise].map(|int| cx.dag.int(int));
    by(cx.dag.select(condition, then, otherwise))
}
