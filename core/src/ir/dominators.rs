//! Which blocks can run, and which blocks must run before which.

use smallvec::SmallVec;

use super::{BlockId, Body};

pub struct Dominators {
    /// For each reachable block but the entry, the nearest block that every path to it goes through.
    parents: Vec<Option<BlockId>>,
    /// When a walk of that tree entered and left each block. A block's times enclose those of all it dominates.
    times: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(body: &Body) -> Dominators {
        let parents = if body.blocks.len() > 1 { immediate_dominators(body) } else { vec![None] };
        let mut children: Vec<SmallVec<[usize; 2]>> = vec![SmallVec::new(); parents.len()];
        for (block, parent) in parents.iter().enumerate() {
            if let Some(parent) = parent {
                children[parent.index()].push(block);
            }
        }
        let mut times = vec![(0, 0); body.blocks.len()];
        let mut path = vec![0];
        let mut clock = 0;
        while let Some(&block) = path.last() {
            clock += 1;
            if let Some(child) = children[block].pop() {
                times[child].0 = clock;
                path.push(child);
            } else {
                times[block].1 = clock;
                path.pop();
            }
        }
        Dominators { parents, times }
    }

    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        block == BlockId::ENTRY || self.parent(block).is_some()
    }

    /// Whether every path to `later`, which is reachable, goes through `earlier`.
    pub fn dominates(&self, earlier: BlockId, later: BlockId) -> bool {
        let outer = self.times[earlier.index()];
        let inner = self.times[later.index()];
        outer.0 <= inner.0 && inner.1 <= outer.1
    }
}

/// The algorithm of Lengauer and Tarjan (1979). The simpler ones, such as petgraph's, are several times slower
/// here, and take quadratic time on deeply nested loops.
///
/// Blocks go by their numbers in a depth-first walk. A block's *semidominator* is the earliest block from which a
/// path leads to it through only later blocks than itself.
fn immediate_dominators(body: &Body) -> Vec<Option<BlockId>> {
    let mut number = vec![None; body.blocks.len()];
    let mut blocks = Vec::new();
    let mut parent = Vec::new();
    let mut edges: Vec<(BlockId, usize)> = Vec::new();
    let mut open = vec![(BlockId::ENTRY, 0)];
    while let Some((block, from)) = open.pop() {
        edges.push((block, from));
        if number[block.index()].is_none() {
            number[block.index()] = Some(blocks.len());
            open.extend(body[block].terminator.successors().iter().map(|&next| (next, blocks.len())));
            blocks.push(block);
            parent.push(from);
        }
    }
    edges.sort_unstable_by_key(|(to, _)| number[to.index()]);

    let all = || (0..blocks.len()).collect::<Vec<usize>>();
    let mut forest = Forest { semi: all(), ancestor: all(), best: all(), path: Vec::new() };
    let mut dominator = vec![0; blocks.len()];
    // For each block, those of which it is the semidominator.
    let mut waiting: Vec<SmallVec<[usize; 2]>> = vec![SmallVec::new(); blocks.len()];
    for block in (1..blocks.len()).rev() {
        while let Some((_, from)) = edges.pop_if(|(to, _)| *to == blocks[block]) {
            let best = forest.best_above(from);
            forest.semi[block] = forest.semi[block].min(forest.semi[best]);
        }
        waiting[forest.semi[block]].push(block);
        forest.ancestor[block] = parent[block];
        while let Some(below) = waiting[parent[block]].pop() {
            let best = forest.best_above(below);
            dominator[below] = if forest.semi[best] < forest.semi[below] { best } else { parent[block] };
        }
    }
    let mut parents = vec![None; body.blocks.len()];
    for block in 1..blocks.len() {
        if dominator[block] != forest.semi[block] {
            dominator[block] = dominator[dominator[block]];
        }
        parents[blocks[block].index()] = Some(blocks[dominator[block]]);
    }
    parents
}

/// The parts of the walk's tree that have been dealt with. A root is its own ancestor.
struct Forest {
    semi: Vec<usize>,
    ancestor: Vec<usize>,
    /// The block with the earliest semidominator, from each block up to just below its `ancestor`.
    best: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The block with the earliest semidominator, from this one up to just below its root. It shortens that path.
    fn best_above(&mut self, block: usize) -> usize {
        let mut top = block;
        while self.ancestor[self.ancestor[top]] != self.ancestor[top] {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[block]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_without(body: &Body, avoided: Option<BlockId>) -> Vec<bool> {
        let mut reached = vec![false; body.blocks.len()];
        let mut open = vec![BlockId::ENTRY];
        while let Some(block) = open.pop() {
            if Some(block) != avoided && !reached[block.index()] {
                reached[block.index()] = true;
                open.extend(body[block].terminator.successors());
            }
        }
        reached
    }

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (2..16).cycle().take(1000) {
            let mut target = || random.usize(1..count);
            let blocks: String =
                (0..count).map(|n| format!("b{n}: br i1 %c, label %b{}, label %b{}\n", target(), target())).collect();
            let module = crate::ir::parse(&format!("define void @f(i1 %c) {{\n{blocks}}}")).unwrap();
            let body = module.functions().next().unwrap().1.body.as_ref().unwrap();
            let dominators = Dominators::new(body);
            let reached = reaches_without(body, None);
            assert!(body.block_ids().all(|block| dominators.is_reachable(block) == reached[block.index()]));
            let reachable = || body.block_ids().filter(|block| reached[block.index()]);
            for earlier in reachable() {
                let without = reaches_without(body, Some(earlier));
                assert!(
                    reachable().all(|later| dominators.dominates(earlier, later) != without[later.index()]),
                    "{blocks}"
                );
            }
        }
    }
}
