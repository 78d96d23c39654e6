//! The nodes that the combiner has yet to visit.
//!
//! As in LLVM it is a stack, and **pushing a node that is already queued does not move it**.
//! Under `worklist-order=topological` it is sorted instead, so that operands come before their users.

use std::collections::BTreeMap;

use crate::context::Context;
use crate::dag::NodeId;
use crate::switches::WorklistOrder;
use crate::trace::{Delta, Pushed, WorklistEdit};

#[derive(Default)]
pub struct Worklist {
    by_rank: BTreeMap<u64, NodeId>,
    /// By node.
    states: Vec<State>,
    pushes: u32,
}

#[derive(Clone, Copy, Default)]
struct State {
    rank: Option<u64>,
    visited: bool,
    /// More than that of every operand. Kept only for the topological order; zero until it is known.
    depth: u32,
}

impl Worklist {
    /// A leaf is queued only to be deleted, as no rule could rewrite one. LLVM queues them all.
    pub fn push(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        if !cx.dag.contains(node) || cx.dag[node].operands.is_empty() && !cx.dag.is_dead(node) {
            return;
        }
        if cx.switches.worklist_order == WorklistOrder::Topological {
            self.deepen(cx, node);
        }
        if self.state(node).rank.is_some() {
            cx.recorder.change(|| Delta::Worklist(WorklistEdit::AlreadyQueued { node, why }));
        } else {
            self.insert(cx, node, why);
        }
    }

    pub fn top(&self) -> Option<NodeId> {
        self.by_rank.last_key_value().map(|(_, node)| *node)
    }

    /// Takes the node off, to be visited.
    pub fn take(&mut self, cx: &mut Context, node: NodeId) {
        self.remove(cx, node);
        self.state(node).visited = true;
    }

    pub fn remove(&mut self, cx: &mut Context, node: NodeId) {
        if let Some(rank) = self.state(node).rank.take() {
            self.by_rank.remove(&rank);
            cx.recorder.change(|| Delta::Worklist(WorklistEdit::Remove(node)));
        }
    }

    /// Whether the node has neither been visited nor is waiting to be.
    pub fn is_new(&mut self, node: NodeId) -> bool {
        let state = self.state(node);
        !state.visited && state.rank.is_none()
    }

    pub fn len(&self) -> usize {
        self.by_rank.len()
    }

    fn insert(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        self.pushes += 1;
        let depth = self.state(node).depth;
        // JavaScript must be able to hold a rank exactly, and so the depth has 20 bits.
        let rank =
            if depth == 0 { 0 } else { u64::from((1u32 << 20).saturating_sub(depth)) << 32 } | u64::from(self.pushes);
        self.state(node).rank = Some(rank);
        self.by_rank.insert(rank, node);
        cx.recorder.change(|| Delta::Worklist(WorklistEdit::Push { node, rank, why }));
    }

    /// Puts the node deeper than its operands, and whatever uses it deeper still.
    fn deepen(&mut self, cx: &mut Context, node: NodeId) {
        let mut open = vec![node];
        while let Some(id) = open.pop() {
            let operands: Vec<NodeId> = cx.dag[id].operands.iter().map(|operand| operand.node).collect();
            let unknown: Vec<NodeId> =
                operands.iter().copied().filter(|operand| self.state(*operand).depth == 0).collect();
            if !unknown.is_empty() {
                open.extend([id].into_iter().chain(unknown));
                continue;
            }
            let depth = 1 + operands.iter().map(|operand| self.state(*operand).depth).max().unwrap_or(0);
            if depth > self.state(id).depth {
                self.state(id).depth = depth;
                if self.state(id).rank.is_some() {
                    self.remove(cx, id);
                    self.insert(cx, id, Pushed::Resorted);
                }
                open.extend(cx.dag.users(id).into_iter().filter(|user| (1..=depth).contains(&self.state(*user).depth)));
            }
        }
    }

    fn state(&mut self, node: NodeId) -> &mut State {
        if self.states.len() <= node.index() {
            self.states.resize(node.index() + 1, State::default());
        }
        &mut self.states[node.index()]
    }
}
