//! A table with an entry for each node, for what one phase wants to remember of it.
//!
//! LLVM keeps such things in the node itself, as with `CombinerWorklistIndex`.

use super::{Dag, NodeId};

/// A node that was never `set`, or was made after the table, has the default.
pub struct NodeMap<T>(Vec<T>);

impl<T: Copy + Default> NodeMap<T> {
    pub fn new(dag: &Dag) -> NodeMap<T> {
        let count = dag.next_id().index();
        // With room for the nodes that the phase will make.
        let mut entries = Vec::with_capacity(2 * count);
        entries.resize(count, T::default());
        NodeMap(entries)
    }

    pub fn get(&self, id: NodeId) -> T {
        self.0.get(id.index()).copied().unwrap_or_default()
    }

    pub fn set(&mut self, id: NodeId, entry: T) {
        if id.index() >= self.0.len() {
            self.0.resize(id.index() + 1, T::default());
        }
        self.0[id.index()] = entry;
    }
}
