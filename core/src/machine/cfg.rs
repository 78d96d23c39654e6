//! The control-flow graph: which blocks lead to which, an order to visit them in, and the loops.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{BlockId, Effects, MachineFunction, MachineInstr, MachineOperand};
use crate::trace::Recorder;

type Blocks = SmallVec<[BlockId; 4]>;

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

/// How a block ends, while every branch is still explicit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(BlockId),
    Choice {
        test: i32,
        taken: BlockId,
        otherwise: BlockId,
    },
    /// A jump table, a return, or a point that is never reached.
    Other,
}

const UNREACHED: u32 = u32::MAX;

impl MachineFunction {
    pub fn exit(&self, block: BlockId) -> Exit {
        let target = |inst: &MachineInstr| inst.has(Effects::BRANCH).then(|| inst.operands[0].block())?;
        let mut from_the_end = self.insts(block).iter().rev();
        let Some(otherwise) = from_the_end.next().and_then(target) else { return Exit::Other };
        match from_the_end.next().and_then(|inst| Some((inst, target(inst)?))) {
            Some((branch, taken)) => Exit::Choice { test: branch.number(1), taken, otherwise },
            None => Exit::Jump(otherwise),
        }
    }

    /// The index of the first of the branches that end a block.
    pub fn branches_start(&self, block: BlockId) -> usize {
        self.insts(block).iter().rposition(|inst| !inst.has(Effects::BRANCH)).map_or(0, |last| last + 1)
    }

    /// The blocks that a branch may jump to.
    pub fn targets<'a>(&'a self, branch: &'a MachineInstr) -> &'a [BlockId] {
        let targets = branch.operands.iter().find_map(|operand| match operand {
            MachineOperand::Block(block) => Some(std::slice::from_ref(block)),
            MachineOperand::JumpTable(table) => Some(&self.jump_tables[*table as usize][..]),
            _ => None,
        });
        targets.unwrap_or_default()
    }

    /// Sends each branch of a block to `new(target)`.
    pub fn retarget(&mut self, block: BlockId, recorder: &mut Recorder, new: impl Fn(BlockId) -> BlockId) {
        for at in self.branches_start(block)..self.insts(block).len() {
            let branch = &self.insts(block)[at];
            if self.targets(branch).iter().all(|&target| new(target) == target) {
                continue;
            }

            let targets: Vec<BlockId> = self.targets(branch).iter().map(|&target| new(target)).collect();
            match branch.operands.last() {
                Some(&MachineOperand::JumpTable(table)) => self.jump_tables[table as usize] = targets,
                _ => self.change(block, at, recorder, |branch| branch.operands[0] = targets[0].into()),
            }
        }
    }
}

impl Cfg {
    pub fn new(function: &MachineFunction) -> Cfg {
        let count = function.blocks.len();
        let mut cfg = Cfg {
            order: Vec::with_capacity(count),
            is_reducible: true,
            rank: vec![UNREACHED; count],
            successors: (0..count).map(|_| Blocks::new()).collect(),
            predecessors: (0..count).map(|_| Blocks::new()).collect(),
            enclosing: vec![None; count],
            depth: vec![0; count],
        };
        let listed = function.listed();
        let mut place = vec![0; count];
        listed.iter().enumerate().for_each(|(at, block)| place[block.index()] = at);
        for &block in &listed {
            let branches = &function.insts(block)[function.branches_start(block)..];
            let successors = &mut cfg.successors[block.index()];
            branches.iter().flat_map(|branch| function.targets(branch)).for_each(|target| successors.push(*target));
            successors.sort_unstable_by_key(|successor| place[successor.index()]);
            successors.dedup();
        }
        cfg.sort();
        for &block in &cfg.order {
            cfg.successors[block.index()].iter().for_each(|next| cfg.predecessors[next.index()].push(block));
        }
        if cfg.find_loops() {
            // Sorting again with the exits last keeps the blocks of each loop together.
            cfg.successors.iter_mut().for_each(|next| next.sort_by_key(|block| Reverse(cfg.depth[block.index()])));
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

    pub fn closes_loop(&self, from: BlockId, to: BlockId) -> bool {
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
        self.order.iter().enumerate().for_each(|(rank, block)| self.rank[block.index()] = rank as u32);
    }

    /// Walks back from the end of each loop to its header, inner loops first. Says whether there is any.
    fn find_loops(&mut self) -> bool {
        // Leads from a block towards the header of the outermost loop found around it, so no loop is walked twice.
        let mut outermost: Vec<BlockId> = (0..self.rank.len() as u32).map(BlockId).collect();
        let mut pending: Vec<BlockId> = Vec::new();
        let mut found = false;
        for &header in self.order.iter().rev() {
            pending.extend(self.predecessors(header).iter().filter(|&&from| self.closes_loop(from, header)));
            self.depth[header.index()] = u32::from(!pending.is_empty());
            found |= !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while outermost[block.index()] != block {
                    outermost[block.index()] = outermost[outermost[block.index()].index()];
                    block = outermost[block.index()];
                }
                self.is_reducible &= self.rank(block) >= self.rank(header);
                if self.rank(block) > self.rank(header) {
                    outermost[block.index()] = header;
                    self.enclosing[block.index()] = Some(header);
                    pending.extend_from_slice(self.predecessors(block));
                }
            }
        }
        for &block in &self.order {
            self.depth[block.index()] += self.enclosing[block.index()].map_or(0, |header| self.depth[header.index()]);
        }
        found
    }
}
