//! The nodes of one block and their use lists, and the few primitive edits that change them.
//!
//! Phases edit through `edit.rs`, which journals these primitives. Replaying a journal with `apply`
//! rebuilds the same graph, use lists included.

use std::ops::Index;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::{NodeId, Origin, SDNode, SDValue};

/// No node has more results than this.
pub const MOST_RESULTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Dag {
    records: Vec<Option<Record>>,
    /// Every node ever made, oldest first.
    list: Vec<NodeId>,
    live: usize,
    root: SDValue,
    edges_attached: u32,
    /// Finds a node by its contents, for common subexpression elimination (CSE).
    pub(super) by_contents: HashTable<(u64, NodeId)>,
    pub(super) journal: Option<Vec<Edit>>,
    /// Nodes that were made, or lost a user, since the last sweep.
    pub(super) maybe_dead: Vec<NodeId>,
    pub(super) merged: Vec<(NodeId, NodeId)>,
    /// New nodes inherit this.
    pub origin: Origin,
}

#[derive(Clone, Debug)]
struct Record {
    node: SDNode,
    uses: SmallVec<[Use; 2]>,
    use_counts: [u32; MOST_RESULTS],
    /// By operand.
    links: SmallVec<[Link; 4]>,
    /// The hash that it has in `by_contents`, while it is there.
    filed_under: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    /// Where the operand's use list mentions this edge, so that removal needs no search.
    place: u32,
    /// When the edge was attached.
    age: u32,
}

/// One edge, seen from the value that it carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: NodeId,
    pub operand: u32,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Create(NodeId, Box<SDNode>),
    /// The node becomes another, and keeps its id and its users.
    Morph(NodeId, Box<SDNode>),
    SetOperand(Use, SDValue),
    Delete(NodeId),
    SetRoot(SDValue),
    /// Changes nothing, but records that `new` takes the place of `old`.
    Supersede {
        old: NodeId,
        new: NodeId,
    },
    /// Changes nothing but the order of the node list.
    SetNodeOrder(Box<[NodeId]>),
}

impl Dag {
    pub fn get(&self, id: NodeId) -> Option<&SDNode> {
        self.records.get(id.index())?.as_ref().map(|record| &record.node)
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.get(id).is_some()
    }

    /// The last side effect of the block. Whatever it does not need is dead.
    pub fn root(&self) -> SDValue {
        self.root
    }

    pub fn node_count(&self) -> usize {
        self.live
    }

    /// The id of the next new node, and so the size for a table indexed by id.
    pub fn next_id(&self) -> NodeId {
        NodeId(self.records.len() as u32)
    }

    /// The node list: the live nodes, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.list.iter().copied().filter(|id| self.contains(*id))
    }

    /// In the order of LLVM's use lists: the edge that was attached last comes first. Moving a list's edges
    /// to another node one by one therefore reverses it, and that decides what the combiner visits first.
    pub fn uses_in_order(&self, id: NodeId) -> SmallVec<[Use; 4]> {
        let mut uses: SmallVec<[Use; 4]> = SmallVec::from_slice(self.uses(id));
        uses.sort_unstable_by_key(|at| std::cmp::Reverse(self.record(at.user).links[at.operand as usize].age));
        uses
    }

    /// The edges that leave any result of the node, in no particular order.
    pub fn uses(&self, id: NodeId) -> &[Use] {
        &self.record(id).uses
    }

    /// Being the root counts as a use.
    pub fn use_count(&self, value: SDValue) -> u32 {
        self.record(value.node).use_counts[value.result as usize] + u32::from(value == self.root)
    }

    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Create(id, node) => self.create(*id, (**node).clone()),
            Edit::Morph(id, node) => self.overwrite(*id, (**node).clone()),
            Edit::SetOperand(at, value) => self.redirect(*at, *value),
            Edit::Delete(id) => self.delete(*id),
            Edit::SetRoot(value) => self.root = *value,
            Edit::Supersede { .. } => {}
            Edit::SetNodeOrder(list) => self.list = list.to_vec(),
        }
    }

    /// Makes room for this many more nodes, which saves moving the others again and again.
    pub fn reserve(&mut self, count: usize) {
        self.records.reserve(count);
        self.list.reserve(count);
        self.maybe_dead.reserve(count);
        self.by_contents.reserve(count, |(hash, _)| *hash);
    }

    pub(super) fn filed_under(&mut self, id: NodeId) -> &mut Option<u64> {
        &mut self.record_mut(id).filed_under
    }

    /// Keeps new nodes from taking any id up to `last`.
    pub(super) fn reserve_ids(&mut self, last: NodeId) {
        if self.records.len() <= last.index() {
            self.records.resize_with(last.index() + 1, || None);
        }
    }

    pub(super) fn create(&mut self, id: NodeId, node: SDNode) {
        let links = self.link_operands(id, &node);
        let record = Some(Record { node, uses: SmallVec::new(), use_counts: [0; _], links, filed_under: None });
        if id == self.next_id() {
            self.records.push(record);
        } else {
            self.reserve_ids(id);
            self.records[id.index()] = record;
        }
        self.list.push(id);
        self.live += 1;
    }

    pub(super) fn overwrite(&mut self, id: NodeId, node: SDNode) {
        self.unlink_operands(id);
        let links = self.link_operands(id, &node);
        let record = self.record_mut(id);
        record.node = node;
        record.links = links;
    }

    pub(super) fn redirect(&mut self, at: Use, value: SDValue) {
        self.unlink(at);
        let link = self.link(at, value);
        let record = self.record_mut(at.user);
        record.node.operands[at.operand as usize] = value;
        record.links[at.operand as usize] = link;
    }

    pub(super) fn delete(&mut self, id: NodeId) {
        self.unlink_operands(id);
        self.records[id.index()] = None;
        self.live -= 1;
    }

    fn link_operands(&mut self, user: NodeId, node: &SDNode) -> SmallVec<[Link; 4]> {
        let mut links = SmallVec::new();
        for (value, operand) in node.operands.iter().zip(0..) {
            links.push(self.link(Use { user, operand }, *value));
        }
        links
    }

    fn unlink_operands(&mut self, user: NodeId) {
        (0..self[user].operands.len() as u32).for_each(|operand| self.unlink(Use { user, operand }));
    }

    fn link(&mut self, at: Use, value: SDValue) -> Link {
        let source = self.record_mut(value.node);
        let place = source.uses.len() as u32;
        source.uses.push(at);
        source.use_counts[value.result as usize] += 1;
        self.edges_attached = self.edges_attached.wrapping_add(1);
        Link { place, age: self.edges_attached }
    }

    fn unlink(&mut self, at: Use) {
        let value = self[at];
        let place = self.record(at.user).links[at.operand as usize].place;
        let source = self.record_mut(value.node);
        source.uses.swap_remove(place as usize);
        source.use_counts[value.result as usize] -= 1;
        if let Some(&moved) = source.uses.get(place as usize) {
            self.record_mut(moved.user).links[moved.operand as usize].place = place;
        }
    }

    fn record(&self, id: NodeId) -> &Record {
        self.records[id.index()].as_ref().expect("a deleted node is never looked at")
    }

    fn record_mut(&mut self, id: NodeId) -> &mut Record {
        self.records[id.index()].as_mut().expect("a deleted node is never edited")
    }
}

impl Index<NodeId> for Dag {
    type Output = SDNode;

    fn index(&self, id: NodeId) -> &SDNode {
        &self.record(id).node
    }
}

/// The node that gives the value.
impl Index<SDValue> for Dag {
    type Output = SDNode;

    fn index(&self, value: SDValue) -> &SDNode {
        &self[value.node]
    }
}

/// The value that the edge carries.
impl Index<Use> for Dag {
    type Output = SDValue;

    fn index(&self, at: Use) -> &SDValue {
        &self[at.user].operands[at.operand as usize]
    }
}
