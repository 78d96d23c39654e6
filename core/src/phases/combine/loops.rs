//! Notices rules that undo each other, so that the combiner can stop and name them.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::dag::{Dag, NodeId};

/// The most rewrites that one turn of a cycle is looked for in.
const LONGEST_CYCLE: usize = 8;
/// A cycle is believed, and left in the Trace for the learner to step through, this many times.
const TURNS: usize = 3;
/// Rules that keep growing the graph never repeat themselves. Sound ones need a few rewrites for each node.
const REWRITES_PER_NODE: usize = 200;

pub struct Loops<'a> {
    /// The latest rewrites, newest first: the rule, and the shape that it rewrote.
    latest: VecDeque<(&'a str, u64)>,
    budget: usize,
}

impl<'a> Loops<'a> {
    pub fn new(dag: &Dag) -> Loops<'a> {
        Loops { latest: VecDeque::new(), budget: REWRITES_PER_NODE * dag.node_count() }
    }

    /// Notes that the rule is about to rewrite the node. If the combiner would never finish, says why.
    pub fn check(&mut self, dag: &Dag, id: NodeId, rule: &'a str) -> Option<String> {
        let mut shape = FxHasher::default();
        // Folding a carry chain meets the same shapes again and again too, but the graph shrinks as it goes.
        dag.node_count().hash(&mut shape);
        hash_shape(dag, id, 3, &mut shape);
        self.latest.push_front((rule, shape.finish()));
        self.latest.truncate(TURNS * LONGEST_CYCLE);
        self.budget -= 1;

        let latest = &self.latest;
        let repeats = |period: &usize| (0..(TURNS - 1) * period).all(|at| latest.get(at) == latest.get(at + period));
        let quoted = |(rule, _): &(&str, u64)| format!("`{rule}`");
        if let Some(period) = (1..=LONGEST_CYCLE.min(latest.len() / TURNS)).find(repeats) {
            let cycle: Vec<String> = latest.iter().take(period + 1).rev().map(quoted).collect();
            return Some(format!("these rules undo each other, in a cycle: {}", cycle.join(" → ")));
        }
        (self.budget == 0).then(|| {
            let mut names: Vec<String> = latest.iter().map(quoted).collect();
            names.sort();
            names.dedup();
            format!("{} kept firing on what they had made themselves", names.join(" and "))
        })
    }
}

/// Each turn of a cycle makes its nodes afresh, so near the root they count by content and not by id.
fn hash_shape(dag: &Dag, id: NodeId, depth: u32, hasher: &mut FxHasher) {
    let node = &dag[id];
    if !node.is_leaf() && (depth == 0 || dag.chain_result(id).is_some()) {
        return id.hash(hasher);
    }
    (node.op.name(), &node.types[..], &node.detail).hash(hasher);
    node.operands.iter().for_each(|operand| hash_shape(dag, operand.node, depth - 1, hasher));
}
