//! Rules for any operation that has constants among its operands.
//!
//! LLVM does both in `getNode`, as the node is made, so its combiner seldom meets either case.

use crate::dag::{NodeId, Op, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by_all};

pub static RULES: &[NativeRule] = &[FOLD_CONSTANTS, CONSTANT_TO_THE_RIGHT];

const FOLD_CONSTANTS: NativeRule = NativeRule {
    name: "fold-constants",
    explanation: "When every operand is a constant, the compiler can do the arithmetic itself.",
    roots: &[],
    needs: "a constant in every operand, and a defined result",
    rewrite: fold,
};

fn fold(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut numbers = Vec::new();
    for &operand in &dag[id].operands {
        // A condition or a type says which operation this is, and is no input to it.
        if dag.type_of(operand) != Type::Other {
            numbers.push(dag.as_constant(operand)?.clone());
        }
    }
    let results = dag.evaluate(&dag[id], &numbers)?;
    explain!(
        cx,
        "The operands of {id} are all constants, and its {op} gives {result}.",
        id,
        op = dag[id].op,
        result = results[0].clone()
    );
    by_all(results.into_iter().map(|int| dag.int(int)))
}

const CONSTANT_TO_THE_RIGHT: NativeRule = NativeRule {
    name: "constant-to-the-right",
    explanation: "Where the order of operands is free, a constant goes on the right. Other rules then need only one \
                  form.",
    roots: &[],
    needs: "operands that can change places, with a constant only on the left",
    rewrite: to_the_right,
};

fn to_the_right(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    if !op.is_commutative() && op != Op::Setcc {
        return None;
    }
    let [left, right] = dag.operands(id);
    let constant = dag.as_constant(left)?;
    if dag.as_constant(right).is_some() {
        return None;
    }
    explain!(cx, "{id} has the constant {constant} on its left.", id, constant = constant.clone());

    let mut node = dag[id].clone();
    node.operands.swap(0, 1);
    if op == Op::Setcc {
        // `3 < x` is `x > 3`.
        let condition = dag.condition(node.operands[2]);
        node.operands[2] = dag.condition_code(condition.swapped());
    }
    let swapped = dag.intern(node);
    by_all(dag.results(swapped))
}
