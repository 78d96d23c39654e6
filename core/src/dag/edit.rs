//! The only way for a phase to change a DAG. Every change is journalled, and equal nodes are kept as one.
//!
//! Unlike LLVM's `getNode`, making a node never simplifies it: each fold is a rule that the learner sees fire.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Dag, Edit, Node, NodeId, Op, Origin, Type, Use, Value};

/// Hashing a TokenFactor each time that one of its many operands changes would take quadratic time.
const MOST_SHARED_OPERANDS: usize = 16;

/// What a sweep tidied up.
#[derive(Default)]
pub struct Swept {
    pub deleted: Vec<NodeId>,
    /// Nodes that lost a user but have others.
    pub survivors: Vec<NodeId>,
    /// Each node that became equal to another, with the one that stands for both.
    pub merged: Vec<(NodeId, NodeId)>,
}

impl Dag {
    /// A graph with no nodes, not even the entry token.
    pub fn empty(journalled: bool) -> Dag {
        let mut dag = Dag::default();
        dag.journal = journalled.then(Vec::new);
        dag
    }

    /// A copy of a replayed graph that rules can be tried on.
    pub fn reopened(&self) -> Dag {
        let mut dag = self.clone();
        dag.by_contents.clear();
        self.ids().for_each(|id| dag.remember(id));
        dag
    }

    pub fn take_journal(&mut self) -> Vec<Edit> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds the node, unless an equal one exists.
    pub fn intern(&mut self, node: Node) -> NodeId {
        let node = Node { origin: self.origin, ..node };
        match self.find_equal(&node) {
            Some(existing) => {
                self.absorb(existing, &node);
                existing
            }
            None => self.insert_as(self.next_id(), node),
        }
    }

    /// Adds the node under an unused id, whether or not an equal one exists.
    pub fn insert_as(&mut self, id: NodeId, node: Node) -> NodeId {
        self.note(|| Edit::Create(id, Box::new(node.clone())));
        self.create(id, node);
        self.remember(id);
        self.maybe_dead.push(id);
        id
    }

    pub fn set_root(&mut self, root: Value) {
        if root != self.root() {
            self.maybe_dead.push(self.root().node);
            self.perform(Edit::SetRoot(root));
        }
    }

    pub fn relist(&mut self, list: Vec<NodeId>) {
        self.perform(Edit::Relist(list));
    }

    /// Turns a node into another in place. The results that are used must keep their positions.
    pub fn morph(&mut self, id: NodeId, node: Node) {
        self.forget(id);
        self.release_operands(id);
        self.note(|| Edit::Morph(id, Box::new(node.clone())));
        self.overwrite(id, node);
        self.settle(vec![id]);
    }

    /// Points one edge at another value.
    pub fn set_operand(&mut self, at: Use, value: Value) {
        self.move_use(at, value);
        self.settle(vec![at.user]);
    }

    /// Gives all the users of `old` to `new`, which must not depend on them.
    pub fn replace(&mut self, old: Value, new: Value) {
        let mut changed = Vec::new();
        self.move_uses(old, new, &mut changed);
        self.settle(changed);
    }

    /// Replaces each result of `old` by the value at the same position.
    pub fn replace_node(&mut self, old: NodeId, new: &[Value]) {
        debug_assert_eq!(self[old].types.len(), new.len());
        // An unused result may stand for itself, and then only another value, never a chain, is a successor.
        let mut successors = new.iter().enumerate().filter(|(result, value)| *result == 0 || self.width(**value) > 0);
        if let Some((_, successor)) = successors.find(|(_, value)| value.node != old) {
            self.record_successor(old, successor.node);
        }
        let mut changed = Vec::new();
        for (result, value) in new.iter().enumerate() {
            self.move_uses(old.result(result), *value, &mut changed);
        }
        self.settle(changed);
    }

    pub fn record_successor(&mut self, old: NodeId, new: NodeId) {
        self.note(|| Edit::Succeed { old, new });
    }

    /// Has the next sweep look at this node.
    pub fn suspect(&mut self, id: NodeId) {
        self.maybe_dead.push(id);
    }

    /// Leaves the nodes that are unused so far for a later phase to find.
    pub fn skip_sweep(&mut self) {
        self.maybe_dead.clear();
    }

    /// Deletes the nodes that the latest edits left without users, and then their operands likewise.
    pub fn sweep(&mut self) -> Swept {
        let mut swept = Swept { merged: std::mem::take(&mut self.merged), ..Swept::default() };
        while let Some(id) = self.maybe_dead.pop() {
            if self.contains(id) && self.is_dead(id) {
                self.forget(id);
                self.release_operands(id);
                swept.survivors.extend(self[id].operands.iter().map(|operand| operand.node));
                self.perform(Edit::Delete(id));
                swept.deleted.push(id);
            }
        }
        swept.survivors.retain(|id| self.contains(*id));
        swept
    }

    fn move_uses(&mut self, old: Value, new: Value, changed: &mut Vec<NodeId>) {
        if old == new {
            return;
        }
        debug_assert_eq!(self.type_of(old), self.type_of(new));
        let mut uses = self.uses_in_order(old.node);
        uses.retain(|at| self[*at] == old);
        for at in uses {
            self.move_use(at, new);
            changed.push(at.user);
        }
        if self.root() == old {
            self.set_root(new);
        }
        self.maybe_dead.push(old.node);
    }

    fn move_use(&mut self, at: Use, value: Value) {
        self.forget(at.user);
        self.maybe_dead.push(self[at].node);
        self.perform(Edit::SetOperand(at, value));
    }

    /// A node whose operands changed may now equal another. The two merge, which changes their users in turn.
    fn settle(&mut self, mut changed: Vec<NodeId>) {
        while let Some(id) = changed.pop() {
            match self.find_equal(&self[id]) {
                None => self.remember(id),
                Some(twin) if twin == id || self.is_dead(id) => {}
                Some(twin) => {
                    self.absorb(twin, &self[id].clone());
                    self.record_successor(id, twin);
                    self.merged.push((id, twin));
                    for result in 0..self[id].types.len() {
                        self.move_uses(id.result(result), twin.result(result), &mut changed);
                    }
                }
            }
        }
    }

    /// A node that stands for two keeps only what both promised, and the earlier place in the source.
    fn absorb(&mut self, id: NodeId, twin: &Node) {
        let node = &self[id];
        let earlier = !node.is_leaf() && twin.origin.order < node.origin.order;
        if earlier || !twin.promises.contains(node.promises) {
            let origin: Origin = if earlier { twin.origin } else { node.origin };
            let weakened = Node { promises: node.promises & twin.promises, origin, ..node.clone() };
            self.perform(Edit::Morph(id, Box::new(weakened)));
        }
    }

    fn find_equal(&self, node: &Node) -> Option<NodeId> {
        let hash = hash_if_shareable(node)?;
        self.by_contents.find(hash, |(_, id)| self[*id].is_same_as(node)).map(|(_, id)| *id)
    }

    fn remember(&mut self, id: NodeId) {
        if let Some(hash) = hash_if_shareable(&self[id]) {
            self.by_contents.insert_unique(hash, (hash, id), |(hash, _)| *hash);
        }
    }

    fn forget(&mut self, id: NodeId) {
        if let Some(hash) = hash_if_shareable(&self[id])
            && let Ok(entry) = self.by_contents.find_entry(hash, |(_, other)| *other == id)
        {
            entry.remove();
        }
    }

    fn release_operands(&mut self, id: NodeId) {
        for index in 0..self[id].operands.len() {
            self.maybe_dead.push(self[id].operands[index].node);
        }
    }

    fn perform(&mut self, edit: Edit) {
        self.apply(&edit);
        self.note(|| edit);
    }

    fn note(&mut self, edit: impl FnOnce() -> Edit) {
        if let Some(journal) = &mut self.journal {
            journal.push(edit());
        }
    }
}

/// Glue has one user only, so a node that gives it is never shared. Nor is a volatile access, which must
/// happen as often as it was written, or an instruction, which the scheduler may clone.
fn hash_if_shareable(node: &Node) -> Option<u64> {
    let unique = node.types.last() == Some(&Type::Glue) && node.op != Op::EntryToken
        || node.memory().is_some_and(|memory| memory.volatile)
        || matches!(node.op, Op::Machine(_))
        || node.operands.len() > MOST_SHARED_OPERANDS;
    (!unique).then(|| FxBuildHasher.hash_one((node.op, &node.operands[..], &node.types[..], &node.detail)))
}
