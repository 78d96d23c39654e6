//! The worklist under `worklist-order=topological`, in which operands always come before their users.
//!
//! Each node has a depth, which is more than that of each of its operands. The shallowest node is visited
//! first, and of several the one that was added last. A rewrite can make nodes deeper, and they then move back.

use std::collections::BinaryHeap;

use super::narrate;
use super::worklist::Worklist;
use crate::dag::{Dag, NodeId, NodeMap};
use crate::phases::context::Context;
use crate::trace::Pushed;

pub struct TopologicalQueue {
    /// The highest rank is on top. An entry counts only while `ranks` agrees with it.
    heap: BinaryHeap<(u64, NodeId)>,
    /// The rank of each node that is on the worklist.
    ranks: NodeMap<Option<u64>>,
    /// `None` until the node or one of its users is added.
    depths: NodeMap<Option<u32>>,
    pushes: u32,
}

impl Worklist for TopologicalQueue {
    fn contains(&self, node: NodeId) -> bool {
        self.ranks.get(node).is_some()
    }

    fn top(&mut self) -> Option<NodeId> {
        while let Some(&(rank, node)) = self.heap.peek() {
            if self.ranks.get(node) == Some(rank) {
                return Some(node);
            }
            self.heap.pop();
        }
        None
    }

    fn push(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        self.update_depths(cx, node);
        if self.contains(node) {
            narrate::already_queued(cx, node, why);
        } else {
            self.insert(cx, node, why);
        }
    }

    fn remove(&mut self, cx: &mut Context, node: NodeId) {
        if self.contains(node) {
            self.ranks.set(node, None);
            narrate::removed(cx, node);
        }
    }
}

impl TopologicalQueue {
    pub fn new(dag: &Dag) -> TopologicalQueue {
        TopologicalQueue { heap: BinaryHeap::new(), ranks: NodeMap::new(dag), depths: NodeMap::new(dag), pushes: 0 }
    }

    fn insert(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        let depth = self.depths.get(node).expect("a node gets its depth before it is inserted");
        self.pushes += 1;
        // The upper half of the rank puts shallow nodes first, and the lower half breaks ties.
        let shallowness = u32::MAX - depth;
        let rank = (u64::from(shallowness) << 32) | u64::from(self.pushes);
        self.ranks.set(node, Some(rank));
        self.heap.push((rank, node));
        narrate::pushed(cx, node, rank, why);
    }

    /// Puts the node deeper than its operands, and whatever uses it deeper still.
    fn update_depths(&mut self, cx: &mut Context, node: NodeId) {
        let mut pending = vec![node];
        while let Some(id) = pending.pop() {
            let mut depth = 1;
            let mut without_depth = Vec::new();
            for operand in &cx.dag[id].operands {
                match self.depths.get(operand.node) {
                    Some(operand_depth) => depth = depth.max(operand_depth + 1),
                    None => without_depth.push(operand.node),
                }
            }
            if !without_depth.is_empty() {
                // Come back to this node after those.
                pending.push(id);
                pending.extend(without_depth);
                continue;
            }
            if self.depths.get(id).is_some_and(|old_depth| old_depth >= depth) {
                continue;
            }

            self.depths.set(id, Some(depth));
            if self.contains(id) {
                self.remove(cx, id);
                self.insert(cx, id, Pushed::Resorted);
            }
            for user in cx.dag.users(id) {
                if self.depths.get(user).is_some_and(|user_depth| user_depth <= depth) {
                    pending.push(user);
                }
            }
        }
    }
}
