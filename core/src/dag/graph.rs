//! The nodes of one block and their use lists, and the few primitive edits that change them.
//!
//! Phases edit through `edit.rs`, which journals these primitives. Replaying a journal with `apply`
//! rebuilds the same graph, use lists included.

use std::ops::Index;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::{Node, NodeId, Origin, Value};

/// No node has more results than this.
pub const MOST_RESULTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Dag {
    records: Vec<Option<Record>>,
    /// Every node ever made, oldest first.
    list: Vec<NodeId>,
    live: usize,
    root: Value,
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
    node: Node,
    uses: SmallVec<[Use; 2]>,
    use_counts: [u32; MOST_RESULTS],
    /// By operand.
    links: SmallVec<[Link; 4]>,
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
    Create(NodeId, Box<Node>),
    /// The node becomes another, and keeps its id and its users.
    Morph(NodeId, Box<Node>),
    SetOperand(Use, Value),
    Delete(NodeId),
    SetRoot(Value),
    /// Changes nothing, but records that `new` takes the place of `old`.
    Succeed {
        old: NodeId,
        new: NodeId,
    },
    /// Changes nothing but the order of the node list.
    Relist(Vec<NodeId>),
}

impl Dag {
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.records.get(id.index())?.as_ref().map(|record| &record.node)
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.get(id).is_some()
    }

    /// The last side effect of the block. Whatever it does not lead to is dead.
    pub fn root(&self) -> Value {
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
        let mut uses: SmallVec<[Use; 4]> = self.uses(id).into();
        uses.sort_unstable_by_key(|at| std::cmp::Reverse(self.record(at.user).links[at.operand as usize].age));
        uses
    }

    /// The edges that leave any result of the node, in no particular order.
    pub fn uses(&self, id: NodeId) -> &[Use] {
        &self.record(id).uses
    }

    /// Being the root counts as a use.
    pub fn use_count(&self, value: Value) -> u32 {
        self.record(value.node).use_counts[value.result as usize] + u32::from(value == self.root)
    }

    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Create(id, node) => self.create(*id, (**node).clone()),
            Edit::Morph(id, node) => self.overwrite(*id, (**node).clone()),
            Edit::SetOperand(at, value) => self.redirect(*at, *value),
            Edit::Delete(id) => self.delete(*id),
            Edit::SetRoot(value) => self.root = *value,
            Edit::Succeed { .. } => {}
            Edit::Relist(list) => self.list.clone_from(list),
        }
    }

    /// Keeps new nodes from taking any id up to `last`.
    pub(super) fn reserve_ids(&mut self, last: NodeId) {
        if self.records.len() <= last.index() {
            self.records.resize_with(last.index() + 1, || None);
        }
    }

    pub(super) fn create(&mut self, id: NodeId, node: Node) {
        self.reserve_ids(id);
        let (uses, use_counts, links) = Default::default();
        self.records[id.index()] = Some(Record { node, uses, use_counts, links });
        self.list.push(id);
        self.live += 1;
        self.link_operands(id);
    }

    pub(super) fn overwrite(&mut self, id: NodeId, node: Node) {
        self.unlink_operands(id);
        self.record_mut(id).node = node;
        self.link_operands(id);
    }

    pub(super) fn redirect(&mut self, at: Use, value: Value) {
        self.unlink(at);
        self.record_mut(at.user).node.operands[at.operand as usize] = value;
        self.link(at);
    }

    pub(super) fn delete(&mut self, id: NodeId) {
        self.unlink_operands(id);
        self.records[id.index()] = None;
        self.live -= 1;
    }

    fn link_operands(&mut self, user: NodeId) {
        let count = self[user].operands.len();
        self.record_mut(user).links.resize(count, Link::default());
        (0..count as u32).for_each(|operand| self.link(Use { user, operand }));
    }

    fn unlink_operands(&mut self, user: NodeId) {
        (0..self[user].operands.len() as u32).for_each(|operand| self.unlink(Use { user, operand }));
    }

    fn link(&mut self, at: Use) {
        let value = self[at];
        let source = self.record_mut(value.node);
        let place = source.uses.len() as u32;
        source.uses.push(at);
        source.use_counts[value.result as usize] += 1;
        self.edges_attached = self.edges_attached.wrapping_add(1);
        self.record_mut(at.user).links[at.operand as usize] = Link { place, age: self.edges_attached };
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
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.record(id).node
    }
}

/// The node that gives the value.
impl Index<Value> for Dag {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self[value.node]
    }
}

/// The value that the edge carries.
impl Index<Use> for Dag {
    type Output = Value;

    fn index(&self, at: Use) -> &Value {
        &self[at.user].operands[at.operand as usize]
    }
}
