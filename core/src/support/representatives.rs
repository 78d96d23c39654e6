//! Disjoint sets (union-find) in which the caller says which member stands for a merged set.
//!
//! petgraph's `UnionFind` picks that member itself. Here the choice means something: the original of a copy, the end
//! of a chain of jumps, the header of a loop.

/// The members are the numbers below a count. Each starts alone.
pub struct Representatives {
    /// Leads from each member towards the one that stands for its set.
    parents: Vec<u32>,
}

impl Representatives {
    pub fn new(count: usize) -> Representatives {
        Representatives { parents: (0..count as u32).collect() }
    }

    /// The member that stands for this one's set.
    pub fn of(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            // Halving the path keeps later searches short.
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Merges the set that `old` stands for into the set of `new`.
    pub fn replace(&mut self, old: u32, new: u32) {
        self.parents[old as usize] = self.of(new);
    }
}
