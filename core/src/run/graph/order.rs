//! Some of the orders in which a DAG's nodes may run. If its chains are right, they all give the same answer.

use std::collections::BinaryHeap;

use crate::dag::{Dag, NodeId, Op};
use crate::machine::Effects;
use crate::run::random::{Seed, Stream};

/// Order 0 takes the oldest node that is ready, and 1 the newest. Order 2 hurries loads and 3 delays them.
/// The rest are shuffled.
pub const ORDERS: u32 = 8;

/// The nodes that the root depends on, each after its operands, and glued nodes side by side.
pub fn order(dag: &Dag, which: u32) -> Vec<NodeId> {
    let table_size = dag.next_id().index();
    let needed = needed_nodes(dag);

    // Glued nodes form a group, which goes by its last. Any other node is a group of one.
    let members = |last: NodeId| std::iter::successors(Some(last), |id| dag.glued_operand(*id));
    let mut is_glued_to_next = vec![false; table_size];
    for glued in needed.iter().filter_map(|id| dag.glued_operand(*id)) {
        is_glued_to_next[glued.index()] = true;
    }
    let groups: Vec<NodeId> = needed.iter().copied().filter(|id| !is_glued_to_next[id.index()]).collect();
    let mut group_of = vec![None; table_size];
    for &group in &groups {
        for id in members(group) {
            group_of[id.index()] = Some(group);
        }
    }

    // A group is ready once all the operands that it takes from other groups have run.
    let mut waiting_for = vec![0; table_size];
    let mut ready = BinaryHeap::new();
    for &group in &groups {
        let operands = members(group).flat_map(|id| &dag[id].operands);
        waiting_for[group.index()] = operands.filter(|operand| group_of[operand.node.index()] != Some(group)).count();
        if waiting_for[group.index()] == 0 {
            ready.push((urgency(dag, group, which), group));
        }
    }
    let mut order = Vec::with_capacity(needed.len());
    while let Some((_, group)) = ready.pop() {
        let start = order.len();
        order.extend(members(group));
        order[start..].reverse();
        let users = order[start..].iter().flat_map(|id| dag.uses(*id)).filter_map(|at| group_of[at.user.index()]);
        for user in users.filter(|user| *user != group) {
            waiting_for[user.index()] -= 1;
            if waiting_for[user.index()] == 0 {
                ready.push((urgency(dag, user, which), user));
            }
        }
    }
    order
}

fn needed_nodes(dag: &Dag) -> Vec<NodeId> {
    let mut is_needed = vec![false; dag.next_id().index()];
    let mut needed = Vec::new();
    let mut open = vec![dag.root().node];
    while let Some(id) = open.pop() {
        if !is_needed[id.index()] {
            is_needed[id.index()] = true;
            needed.push(id);
            open.extend(dag[id].operands.iter().map(|operand| operand.node));
        }
    }
    needed
}

fn urgency(dag: &Dag, id: NodeId, which: u32) -> u32 {
    let is = |op: Op, effect: Effects| {
        dag[id].op == op || matches!(dag[id].op, Op::Machine(instruction) if instruction.has(effect))
    };
    match which {
        0 => !id.0,
        1 => id.0,
        2 => (!is(Op::Store, Effects::STORE)).into(),
        3 => (!is(Op::Load, Effects::LOAD)).into(),
        _ => Seed(which).rng(Stream::Order, id.0).u32(..),
    }
}
