//! The nodes that the combiner has yet to visit.
//!
//! As in LLVM it is a stack, and **pushing a node that is already queued does not move it**.
//! Under `worklist-order=topological` it is sorted instead, so that operands come before their users.

use std::collections::BinaryHeap;

use crate::dag::{Dag, NodeId};
use crate::phases::context::Context;
use crate::request::switches::WorklistOrder;
use crate::trace::{Delta, Pushed, WorklistEdit};

pub struct Worklist {
    /// A node that is taken off stays in these until it comes to the top. Only the topological order uses the heap.
    stack: Vec<(u64, NodeId)>,
    heap: BinaryHeap<(u64, NodeId)>,
    len: usize,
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
    /// With every node on it, oldest first.
    pub fn of_all(cx: &mut Context) -> Worklist {
        let (count, ids) = (cx.dag.node_count(), cx.dag.next_id().index());
        let mut states = Vec::with_capacity(2 * ids);
        states.resize(ids, State::default());
        let mut worklist =
            Worklist { stack: Vec::with_capacity(count), heap: BinaryHeap::new(), len: 0, states, pushes: 0 };
        let mut queued = Vec::with_capacity(count);
        cx.dag.ids().filter(|id| is_worth_a_visit(&cx.dag, *id)).for_each(|id| queued.push(id));
        queued.into_iter().for_each(|id| worklist.queue(cx, id, Pushed::AtStart));
        worklist
    }

    pub fn push(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        if is_worth_a_visit(&cx.dag, node) {
            self.queue(cx, node, why);
        }
    }

    fn queue(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        if cx.switches.worklist_order == WorklistOrder::Topological {
            self.deepen(cx, node);
        }
        if self.state(node).rank.is_some() {
            cx.recorder.change(|| Delta::Worklist(WorklistEdit::AlreadyQueued { node, why }));
        } else {
            self.insert(cx, node, why);
        }
    }

    pub fn top(&mut self) -> Option<NodeId> {
        loop {
            let &(rank, node) = self.stack.last().or(self.heap.peek())?;
            if self.states[node.index()].rank == Some(rank) {
                return Some(node);
            }
            self.stack.pop().or_else(|| self.heap.pop());
        }
    }

    /// Takes the node off, to be visited.
    pub fn take(&mut self, cx: &mut Context, node: NodeId) {
        self.remove(cx, node);
        self.state(node).visited = true;
    }

    pub fn remove(&mut self, cx: &mut Context, node: NodeId) {
        if self.state(node).rank.take().is_some() {
            self.len -= 1;
            cx.recorder.change(|| Delta::Worklist(WorklistEdit::Remove(node)));
        }
    }

    /// Whether the node has neither been visited nor is waiting to be.
    pub fn is_new(&self, node: NodeId) -> bool {
        self.states.get(node.index()).is_none_or(|state| !state.visited && state.rank.is_none())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn insert(&mut self, cx: &mut Context, node: NodeId, why: Pushed) {
        self.pushes += 1;
        let depth = self.state(node).depth;
        // JavaScript must be able to hold a rank exactly, and so the depth has 20 bits.
        let rank =
            if depth == 0 { 0 } else { u64::from((1u32 << 20).saturating_sub(depth)) << 32 } | u64::from(self.pushes);
        self.state(node).rank = Some(rank);
        self.len += 1;
        if depth == 0 {
            self.stack.push((rank, node))
        } else {
            self.heap.push((rank, node))
        }
        cx.recorder.change(|| Delta::Worklist(WorklistEdit::Push { node, rank, why }));
    }

    /// Puts the node deeper than its operands, and whatever uses it deeper still.
    #[cold]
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

/// A leaf is queued only to be deleted, as no rule could rewrite one. LLVM queues them all.
fn is_worth_a_visit(dag: &Dag, id: NodeId) -> bool {
    dag.get(id).is_some_and(|node| !node.operands.is_empty() || dag.is_dead(id))
}
