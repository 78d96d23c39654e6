//! The only way for a phase to change a DAG. Every change is journalled, and equal nodes are kept as one.
//!
//! Unlike LLVM's `getNode`, making a node never simplifies it: each fold is a rule that the learner sees fire.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::{Dag, Edit, NodeFlags, NodeId, NodeIds, Op, Origin, SDNode, SDValue, Type, Use};

/// Hashing a TokenFactor each time that one of its many operands changes would take quadratic time.
const MOST_SHARED_OPERANDS: usize = 16;

/// What a sweep tidied up.
#[derive(Default)]
pub struct Cleanup {
    pub deleted: NodeIds,
    /// Nodes that lost a user but have others.
    pub survivors: NodeIds,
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
    pub fn editable_copy(&self) -> Dag {
        let mut dag = self.clone();
        dag.by_contents.clear();
        self.ids().for_each(|id| dag.remember(id, hash_if_shareable(&self[id])));
        dag
    }

    /// The edits since the last call.
    pub fn take_journal(&mut self) -> impl Iterator<Item = Edit> {
        self.journal.iter_mut().flat_map(|journal| journal.drain(..))
    }

    pub fn has_journalled(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| !journal.is_empty())
    }

    /// Adds the node, unless an equal one exists.
    pub fn intern(&mut self, mut node: SDNode) -> NodeId {
        node.origin = self.origin;
        let hash = hash_if_shareable(&node);
        match self.find_equal(&node, hash) {
            Some(existing) => {
                self.absorb(existing, node.flags, node.origin);
                existing
            }
            None => self.insert(self.next_id(), node, hash),
        }
    }

    /// Adds the node under an unused id, whether or not an equal one exists.
    pub fn insert_as(&mut self, id: NodeId, node: SDNode) -> NodeId {
        let hash = hash_if_shareable(&node);
        self.insert(id, node, hash)
    }

    fn insert(&mut self, id: NodeId, node: SDNode, hash: Option<u64>) -> NodeId {
        self.note(|| Edit::Create(id, Box::new(node.clone())));
        self.create(id, node);
        self.remember(id, hash);
        self.maybe_dead.push(id);
        id
    }

    pub fn set_root(&mut self, root: SDValue) {
        if root != self.root() {
            self.maybe_dead.push(self.root().node);
            self.perform(Edit::SetRoot(root));
        }
    }

    pub fn set_node_order(&mut self, list: Vec<NodeId>) {
        self.perform(Edit::SetNodeOrder(list.into()));
    }

    /// Turns a node into another in place. The results that are used must keep their positions.
    pub fn morph(&mut self, id: NodeId, node: SDNode) {
        self.forget(id);
        self.release_operands(id);
        self.note(|| Edit::Morph(id, Box::new(node.clone())));
        self.overwrite(id, node);
        self.settle(smallvec![id]);
    }

    /// Points one edge at another value.
    pub fn set_operand(&mut self, at: Use, value: SDValue) {
        self.move_use(at, value);
        self.settle(smallvec![at.user]);
    }

    /// Gives all the users of `old` to `new`, which must not depend on them.
    pub fn replace_all_uses_of_value_with(&mut self, old: SDValue, new: SDValue) {
        let mut changed = NodeIds::new();
        self.move_uses(old, new, &mut changed);
        self.settle(changed);
    }

    /// Replaces each result of `old` by the value at the same position.
    pub fn replace_all_uses_with(&mut self, old: NodeId, new: &[SDValue]) {
        debug_assert_eq!(self[old].types.len(), new.len());
        // An unused result may stand for itself, and then only another value, never a chain, is a successor.
        let mut successors = new.iter().enumerate().filter(|(result, value)| *result == 0 || self.width(**value) > 0);
        if let Some((_, successor)) = successors.find(|(_, value)| value.node != old) {
            self.record_successor(old, successor.node);
        }
        let mut changed = NodeIds::new();
        for (result, value) in new.iter().enumerate() {
            self.move_uses(old.result(result), *value, &mut changed);
        }
        self.settle(changed);
    }

    pub fn record_successor(&mut self, old: NodeId, new: NodeId) {
        self.note(|| Edit::Supersede { old, new });
    }

    /// Has the next sweep look at this node.
    pub fn mark_maybe_dead(&mut self, id: NodeId) {
        self.maybe_dead.push(id);
    }

    /// Leaves the nodes that are unused so far for a later phase to find.
    pub fn keep_dead_nodes(&mut self) {
        self.maybe_dead.clear();
    }

    /// Deletes the nodes that the latest edits left without users, and then their operands likewise.
    pub fn remove_dead_nodes(&mut self) -> Cleanup {
        let mut swept = Cleanup { merged: std::mem::take(&mut self.merged), ..Cleanup::default() };
        while let Some(id) = self.maybe_dead.pop() {
            if self.contains(id) && self.is_dead(id) {
                self.forget(id);
                self.release_operands(id);
                self[id].operands.iter().for_each(|operand| swept.survivors.push(operand.node));
                self.note(|| Edit::Delete(id));
                self.delete(id);
                swept.deleted.push(id);
            }
        }
        swept.survivors.retain(|id| self.contains(*id));
        swept
    }

    fn move_uses(&mut self, old: SDValue, new: SDValue, changed: &mut NodeIds) {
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

    fn move_use(&mut self, at: Use, value: SDValue) {
        self.forget(at.user);
        self.maybe_dead.push(self[at].node);
        self.note(|| Edit::SetOperand(at, value));
        self.redirect(at, value);
    }

    /// A node whose operands changed may now equal another. The two merge, which changes their users in turn.
    fn settle(&mut self, mut changed: NodeIds) {
        while let Some(id) = changed.pop() {
            let hash = hash_if_shareable(&self[id]);
            match self.find_equal(&self[id], hash) {
                None => self.remember(id, hash),
                Some(twin) if twin == id || self.is_dead(id) => {}
                Some(twin) => {
                    self.absorb(twin, self[id].flags, self[id].origin);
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
    fn absorb(&mut self, id: NodeId, flags: NodeFlags, origin: Origin) {
        let node = &self[id];
        let earlier = !node.is_leaf() && origin.order < node.origin.order;
        if earlier || !flags.contains(node.flags) {
            let origin = if earlier { origin } else { node.origin };
            let weakened = SDNode { flags: node.flags & flags, origin, ..node.clone() };
            self.perform(Edit::Morph(id, Box::new(weakened)));
        }
    }

    fn find_equal(&self, node: &SDNode, hash: Option<u64>) -> Option<NodeId> {
        self.by_contents.find(hash?, |(_, id)| self[*id].is_same_as(node)).map(|(_, id)| *id)
    }

    fn remember(&mut self, id: NodeId, hash: Option<u64>) {
        *self.filed_under(id) = hash;
        if let Some(hash) = hash {
            self.by_contents.insert_unique(hash, (hash, id), |(hash, _)| *hash);
        }
    }

    fn forget(&mut self, id: NodeId) {
        if let Some(hash) = self.filed_under(id).take()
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
fn hash_if_shareable(node: &SDNode) -> Option<u64> {
    let unique = matches!(node.op, Op::Machine(_))
        || node.types.last() == Some(&Type::Glue) && node.op != Op::EntryToken
        || node.memory().is_some_and(|memory| memory.volatile)
        || node.operands.len() > MOST_SHARED_OPERANDS;
    (!unique).then(|| FxBuildHasher.hash_one((node.op, &node.operands[..], &node.detail)))
}
