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
    let (mut is_needed, mut open, mut needed) = (vec![false; table_size], vec![dag.root().node], Vec::new());
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut is_needed[id.index()], true) {
            needed.push(id);
            open.extend(dag[id].operands.iter().map(|operand| operand.node));
        }
    }

    // A group of glued nodes goes by its last.
    let mut is_last = is_needed.clone();
    needed.iter().filter_map(|id| dag.glued_operand(*id)).for_each(|glued| is_last[glued.index()] = false);
    let members = |last: NodeId| std::iter::successors(Some(last), |id| dag.glued_operand(*id));
    let lasts = || needed.iter().copied().filter(|id| is_last[id.index()]);
    let (mut group, mut missing) = (vec![NodeId(0); table_size], vec![0; table_size]);
    lasts().for_each(|last| members(last).for_each(|id| group[id.index()] = last));
    for id in &needed {
        let own = group[id.index()];
        missing[own.index()] += dag[*id].operands.iter().filter(|operand| group[operand.node.index()] != own).count();
    }

    let ranked = |id: NodeId| (urgency(dag, id, which), id);
    let mut ready: BinaryHeap<_> = lasts().filter(|id| missing[id.index()] == 0).map(ranked).collect();
    let mut order = Vec::with_capacity(needed.len());
    while let Some((_, last)) = ready.pop() {
        let start = order.len();
        order.extend(members(last));
        order[start..].reverse();
        let users = order[start..].iter().flat_map(|id| dag.uses(*id)).filter(|at| is_needed[at.user.index()]);
        for user in users.map(|at| group[at.user.index()]).filter(|user| *user != last) {
            missing[user.index()] -= 1;
            ready.extend((missing[user.index()] == 0).then(|| ranked(user)));
        }
    }
    order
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
