//! Operations that do the same in each lane, and those that reduce the lanes to one value.

use crate::dag::{Dag, NodeId, Op, SDNode, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::legalize::bridges::{get_lane, get_lanes, get_split_vector, get_widened_vector, widened_type};
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::phases::operators::shift_amount;

/// The node again, with each vector's type and each vector operand changed in these ways.
fn remade(
    dag: &mut Dag,
    id: NodeId,
    ty: impl Fn(Type) -> Type,
    operand: impl Fn(&mut Dag, SDValue) -> SDValue,
) -> SDNode {
    let mut node = dag[id].clone();
    for result in &mut node.types {
        *result = ty(*result);
    }
    for value in &mut node.operands {
        if dag.type_of(*value).is_vector() {
            *value = operand(dag, *value);
        }
    }
    node
}

pub const SPLIT_OPERATION: NativeRule = NativeRule {
    name: "split-vector-operation",
    explanation: "No lane depends on another, so each half of the vector gets a node of its own.",
    roots: &[],
    needs: "",
    rewrite: split_operation,
};

fn split_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    if !dag[id].op.is_element_wise() {
        return None;
    }
    let [first, second] = [0, 1].map(|half| {
        let node =
            remade(dag, id, |ty| ty.with_lanes(ty.lanes() / 2), |dag, vector| get_split_vector(dag, vector)[half]);
        dag.intern(node)
    });
    by_all((0..dag[id].types.len()).map(|result| dag.concat_vectors(first.result(result), second.result(result))))
}

pub const WIDEN_OPERATION: NativeRule = NativeRule {
    name: "widen-vector-operation",
    explanation: "The vector gets more lanes, until it can be halved all the way. Nothing reads them, so their nodes \
                  will die.",
    roots: &[],
    needs: "",
    rewrite: widen_operation,
};

fn widen_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    // The new lanes hold anything, so they must not be divided by, nor be worth a call.
    let may_trap_or_call = matches!(op, Op::Udiv | Op::Sdiv | Op::Urem | Op::Srem) || op.is_float_operation();
    if !op.is_element_wise() || may_trap_or_call {
        return None;
    }
    let lanes = dag[id].types[0].lanes();
    let node = remade(dag, id, widened_type, get_widened_vector);
    let wide = dag.intern(node);
    by_all(dag.results(wide).into_iter().map(|result| dag.extract_subvector(result, 0, lanes)))
}

pub const SCALARIZE_OPERATION: NativeRule = NativeRule {
    name: "scalarize-operation",
    explanation: "A vector of one lane is just that lane.",
    roots: &[],
    needs: "",
    rewrite: unroll_operation,
};

pub const UNROLL_OPERATION: NativeRule = NativeRule {
    name: "unroll-vector-operation",
    explanation: "Each lane gets a node of its own. Widening would add lanes that divide by anything, or cost a call.",
    roots: &[],
    needs: "",
    rewrite: unroll_operation,
};

/// LLVM's `UnrollVectorOp`.
fn unroll_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    if !dag[id].op.is_element_wise() {
        return None;
    }
    let mut scalars = Vec::new();
    for index in 0..dag[id].types[0].lanes() {
        let mut node = remade(dag, id, Type::scalar_type, |dag, vector| get_lane(dag, vector, index));
        if node.op == Op::Vselect {
            node.op = Op::Select;
        }
        if let Some(amount) = node.operands.last_mut()
            && node.op.has_amount()
        {
            *amount = shift_amount(dag, node.op, *amount);
        }
        scalars.push(dag.intern(node));
    }
    let lanes_of = |result| scalars.iter().map(|scalar| scalar.result(result)).collect::<Vec<SDValue>>();
    by_all((0..dag[id].types.len()).map(|result| dag.build_vector(&lanes_of(result))))
}

/// A node that keeps the fast-math flags of `id`.
fn with_flags_of(dag: &mut Dag, id: NodeId, op: Op, ty: Type, operands: &[SDValue]) -> SDValue {
    dag.intern(SDNode { flags: dag[id].flags, ..SDNode::new(op, &[ty], operands) }).value()
}

pub const SPLIT_REDUCTION: NativeRule = NativeRule {
    name: "split-reduction",
    explanation: "The halves are joined lane by lane, which leaves half as many lanes to reduce. A sum or a product of \
                  floats must keep its order, so it takes one half and then the other.",
    roots: &[],
    needs: "",
    rewrite: split_reduction,
};

fn split_reduction(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let (reduction, step) = op.reduction()?;
    let ty = dag[id].types[0];
    let [first, second] = get_split_vector(dag, *dag[id].operands.last()?);
    if reduction.has_start() {
        let so_far = with_flags_of(dag, id, op, ty, &[dag[id].operands[0], first]);
        return by(with_flags_of(dag, id, op, ty, &[so_far, second]));
    }
    let joined = with_flags_of(dag, id, step, dag.type_of(first), &[first, second]);
    by(with_flags_of(dag, id, op, ty, &[joined]))
}

pub const UNROLL_REDUCTION: NativeRule = NativeRule {
    name: "unroll-reduction",
    explanation: "The lanes are joined one after another.",
    roots: &[],
    needs: "",
    rewrite: unroll_reduction,
};

fn unroll_reduction(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (reduction, step) = dag[id].op.reduction()?;
    let ty = dag[id].types[0];
    let mut values = get_lanes(dag, *dag[id].operands.last()?);
    if reduction.has_start() {
        values.insert(0, dag[id].operands[0]);
    }
    by(values.into_iter().reduce(|so_far, lane| with_flags_of(dag, id, step, ty, &[so_far, lane]))?)
}
