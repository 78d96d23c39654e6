//! The control-flow graph: which blocks lead to which, an order to visit them in, and the loops.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{BlockId, MachineFunction};
use crate::support::representatives::Representatives;

type Blocks = SmallVec<[BlockId; 4]>;

const UNREACHED: u32 = u32::MAX;

/// It leaves out the blocks that the entry cannot reach.
pub struct Cfg {
    /// Reverse postorder: apart from the edges that close loops, a block comes after all that lead to it.
    pub order: Vec<BlockId>,
    /// Whether every loop has only one entrance.
    pub is_reducible: bool,
    /// Each block's place in `order`.
    rank: Vec<u32>,
    successors: Vec<Blocks>,
    predecessors: Vec<Blocks>,
    /// The header of the innermost loop around each block. For a header that is the next loop out.
    enclosing: Vec<Option<BlockId>>,
    depth: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &MachineFunction) -> Cfg {
        let count = function.blocks.len();
        let mut cfg = Cfg {
            order: Vec::with_capacity(count),
            is_reducible: true,
            rank: vec![UNREACHED; count],
            successors: successors_as_listed(function),
            predecessors: (0..count).map(|_| Blocks::new()).collect(),
            enclosing: vec![None; count],
            depth: vec![0; count],
        };
        cfg.sort();
        for &block in &cfg.order {
            for successor in &cfg.successors[block.index()] {
                cfg.predecessors[successor.index()].push(block);
            }
        }
        let has_loops = cfg.find_loops();
        if has_loops {
            // Sorting again with the exits last keeps the blocks of each loop together.
            for successors in &mut cfg.successors {
                successors.sort_by_key(|block| Reverse(cfg.depth[block.index()]));
            }
            cfg.sort();
        }
        cfg
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[block.index()]
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.rank[block.index()] != UNREACHED
    }

    pub fn rank(&self, block: BlockId) -> u32 {
        self.rank[block.index()]
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.rank(from) >= self.rank(to)
    }

    /// The header of the innermost loop that holds this block and is not headed by it.
    pub fn enclosing_loop(&self, block: BlockId) -> Option<BlockId> {
        self.enclosing[block.index()]
    }

    /// How many loops hold this block.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depth[block.index()]
    }

    /// Fills in `order` and `rank`, by a depth-first search from the entry.
    fn sort(&mut self) {
        self.order.clear();
        self.rank.fill(UNREACHED);
        self.rank[0] = 0;
        // Taking the last successor first puts it last in the reversed order.
        let mut path = Vec::with_capacity(self.rank.len());
        path.push((BlockId::ENTRY, self.successors[0].iter().rev()));
        while let Some((block, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|next| self.rank[next.index()] == UNREACHED) {
                self.rank[next.index()] = 0;
                path.push((next, self.successors[next.index()].iter().rev()));
            } else {
                self.order.push(*block);
                path.pop();
            }
        }
        self.order.reverse();
        for (rank, block) in self.order.iter().enumerate() {
            self.rank[block.index()] = rank as u32;
        }
    }

    /// Walks back from the end of each loop to its header, inner loops first. Says whether there is any.
    fn find_loops(&mut self) -> bool {
        // The header of the outermost loop found so far stands for its blocks, so that no loop is walked twice.
        let mut outermost = Representatives::new(self.rank.len());
        let mut pending: Vec<BlockId> = Vec::new();
        let mut has_loops = false;
        for &header in self.order.iter().rev() {
            pending.extend(self.predecessors(header).iter().filter(|&&from| self.is_back_edge(from, header)));
            if !pending.is_empty() {
                self.depth[header.index()] = 1;
                has_loops = true;
            }
            while let Some(block) = pending.pop() {
                let block = BlockId(outermost.of(block.0));
                if self.rank(block) < self.rank(header) {
                    self.is_reducible = false;
                } else if block != header {
                    outermost.replace(block.0, header.0);
                    self.enclosing[block.index()] = Some(header);
                    pending.extend_from_slice(self.predecessors(block));
                }
            }
        }
        for &block in &self.order {
            if let Some(header) = self.enclosing[block.index()] {
                self.depth[block.index()] += self.depth[header.index()];
            }
        }
        has_loops
    }
}

/// By block, each successor once and in the order of the listing.
fn successors_as_listed(function: &MachineFunction) -> Vec<Blocks> {
    let listed = function.listed();
    let mut place = vec![0; function.blocks.len()];
    for (at, block) in listed.iter().enumerate() {
        place[block.index()] = at;
    }
    let mut all: Vec<Blocks> = function.block_ids().map(|_| Blocks::new()).collect();
    for &block in &listed {
        let successors = &mut all[block.index()];
        for branch in function.terminators(block) {
            for &target in function.targets(branch) {
                successors.push(target);
            }
        }
        successors.sort_unstable_by_key(|successor| place[successor.index()]);
        successors.dedup();
    }
    all
}
