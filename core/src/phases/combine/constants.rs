//! Rules for any operation that has constants among its operands.
//!
//! LLVM does both in `getNode`, as the node is made, so its combiner seldom meets either case.

use crate::dag::{Dag, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by_all};
use crate::semantics::Numbers;
use crate::support::int::Int;

pub static RULES: &[NativeRule] = &[FOLD_CONSTANTS, CONSTANT_TO_THE_RIGHT];

const FOLD_CONSTANTS: NativeRule = NativeRule {
    name: "fold-constants",
    explanation: "When every operand is a constant, the compiler can do the arithmetic itself.",
    roots: &[],
    needs: "a constant in every operand, and a defined result",
    rewrite: fold,
};

fn fold(cx: &mut Context, id: NodeId) -> Rewrite {
    if cx.dag.has_vectors(id) {
        return fold_each_lane(cx, id);
    }
    let dag = &mut cx.dag;
    // This rule sees every node, and the first operand rules most of them out.
    dag.as_constant_bits(*dag[id].operands.first()?)?;
    let results = results_in_lane(dag, id, 0)?;
    let values: Vec<SDValue> =
        results.into_iter().zip(dag[id].types.clone()).map(|(bits, ty)| dag.constant_with_bits(ty, bits)).collect();
    explain!(
        cx,
        "The operands of {id} are all constants, and its {op} gives {result}.",
        id,
        op = dag[id].op,
        result = dag.fact(values[0])
    );
    by_all(values)
}

fn fold_each_lane(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    if !dag[id].op.is_element_wise() {
        return None;
    }
    let types = dag[id].types.clone();
    let lanes = (0..types[0].lanes()).map(|lane| results_in_lane(dag, id, lane)).collect::<Option<Vec<_>>>()?;
    let mut vectors = Vec::new();
    for (result, ty) in types.iter().enumerate() {
        let constants: Vec<SDValue> =
            lanes.iter().map(|results| dag.constant_with_bits(ty.scalar_type(), results[result].clone())).collect();
        vectors.push(dag.build_vector(&constants));
    }
    explain!(cx, "The operands of {id} are constants in every lane.", id);
    by_all(vectors)
}

/// The bits that the node gives in one lane, if each operand has a constant there. A scalar has only the lane 0.
fn results_in_lane(dag: &Dag, id: NodeId, lane: u32) -> Option<Numbers<Int>> {
    let mut numbers = Vec::new();
    for &operand in &dag[id].operands {
        let value = if dag.op(operand) == Op::BuildVector { dag[operand].operands[lane as usize] } else { operand };
        // A condition or a type says which operation this is, and is no input to it.
        if dag.type_of(value) != Type::Other {
            numbers.push(dag.as_constant_bits(value)?.clone());
        }
    }
    dag.evaluate(&dag[id], &numbers)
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
    if dag.as_constant_bits(left).is_none() || dag.as_constant_bits(right).is_some() {
        return None;
    }

    explain!(cx, "{id} has the constant {constant} on its left.", id, constant = dag.fact(left));

    let mut node = dag[id].clone();
    node.operands.swap(0, 1);
    if op == Op::Setcc {
        // `3 < x` is `x > 3`.
        node.operands[2] = match dag.as_float_condition(node.operands[2]) {
            Some(condition) => dag.float_condition_code(condition.swapped()),
            None => dag.condition_code(dag.condition(node.operands[2]).swapped()),
        };
    }
    let swapped = dag.intern(node);
    by_all(dag.results(swapped))
}
