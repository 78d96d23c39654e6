//! Changes to a function's code that the Trace hears of.

use std::ops::Range;
use std::sync::Arc;

use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr};
use crate::trace::{Delta, Recorder};

/// Tells the Trace that `new` takes the place of the instructions at these indices of a block.
pub fn record_splice(recorder: &mut Recorder, block: BlockId, old: Range<usize>, new: &[MachineInstr]) {
    recorder.change(|| {
        Delta::Code(CodeEdit::Splice { block, at: old.start as u32, removed: old.len() as u32, inserted: new.into() })
    });
}

/// Replacements in one block, given from first to last and made together, so that many cost no more than one.
/// Every index counts in the block as it was before the patch.
pub struct Patch {
    block: BlockId,
    changes: Vec<(Range<usize>, Vec<MachineInstr>)>,
    /// How much longer the changes so far make the block.
    growth: isize,
}

impl Patch {
    pub fn new(block: BlockId) -> Patch {
        Patch { block, changes: Vec::new(), growth: 0 }
    }

    pub fn replace(&mut self, old: Range<usize>, new: Vec<MachineInstr>, recorder: &mut Recorder) {
        let start = old.start.wrapping_add_signed(self.growth);
        record_splice(recorder, self.block, start..start + old.len(), &new);
        self.growth += new.len() as isize - old.len() as isize;
        self.changes.push((old, new));
    }

    pub fn replace_one(&mut self, at: usize, new: Vec<MachineInstr>, recorder: &mut Recorder) {
        self.replace(at..at + 1, new, recorder);
    }

    pub fn remove(&mut self, at: usize, recorder: &mut Recorder) {
        self.replace_one(at, Vec::new(), recorder);
    }

    pub fn apply(self, function: &mut MachineFunction) {
        let insts = &mut function.blocks[self.block.index()].insts;
        if self.changes.iter().all(|(old, new)| old.len() == new.len()) {
            for (old, new) in self.changes {
                for (at, inst) in old.zip(new) {
                    insts[at] = inst;
                }
            }
            return;
        }
        let capacity = insts.len().wrapping_add_signed(self.growth);
        let mut rest = std::mem::replace(insts, Vec::with_capacity(capacity)).into_iter();
        let mut taken = 0;
        for (old, new) in self.changes {
            insts.extend(rest.by_ref().take(old.start - taken));
            for _ in 0..old.len() {
                rest.next();
            }
            insts.extend(new);
            taken = old.end;
        }
        insts.extend(rest);
    }
}

impl MachineFunction {
    /// Makes an edit, and records it.
    pub fn edit(&mut self, edit: CodeEdit, recorder: &mut Recorder) {
        self.apply(&edit);
        recorder.change(|| Delta::Code(edit));
    }

    /// Replaces instructions at once, and gives back the old ones.
    pub fn splice(
        &mut self,
        block: BlockId,
        old: Range<usize>,
        new: Vec<MachineInstr>,
        recorder: &mut Recorder,
    ) -> Vec<MachineInstr> {
        record_splice(recorder, block, old.clone(), &new);
        self.blocks[block.index()].insts.splice(old, new).collect()
    }

    /// Replaces the last `count` instructions of a block.
    pub fn replace_ending(&mut self, block: BlockId, count: usize, new: Vec<MachineInstr>, recorder: &mut Recorder) {
        let end = self.insts(block).len();
        self.splice(block, end - count..end, new, recorder);
    }

    /// Moves the first of these instructions to after the last.
    pub fn move_first_to_end(&mut self, block: BlockId, range: Range<usize>, recorder: &mut Recorder) {
        let insts = &mut self.blocks[block.index()].insts[range.clone()];
        insts.rotate_left(1);
        record_splice(recorder, block, range, insts);
    }

    /// Changes one instruction in place.
    pub fn change(
        &mut self,
        block: BlockId,
        at: usize,
        recorder: &mut Recorder,
        change: impl FnOnce(&mut MachineInstr),
    ) {
        let insts = &mut self.blocks[block.index()].insts;
        change(&mut insts[at]);
        record_splice(recorder, block, at..at + 1, &insts[at..=at]);
    }

    pub fn add_block(
        &mut self,
        name: impl Into<Arc<str>>,
        insts: Vec<MachineInstr>,
        recorder: &mut Recorder,
    ) -> BlockId {
        let block = self.next_block_id();
        self.edit(CodeEdit::AddBlock(name.into()), recorder);
        self.splice(block, 0..0, insts, recorder);
        block
    }

    /// Lists the blocks in this order, and drops all others.
    pub fn reorder(&mut self, order: Vec<BlockId>, recorder: &mut Recorder) {
        let mut stays = vec![false; self.blocks.len()];
        for block in &order {
            stays[block.index()] = true;
        }
        for block in self.listed().into_iter().filter(|block| !stays[block.index()]) {
            self.splice(block, 0..self.insts(block).len(), Vec::new(), recorder);
        }
        recorder.change(|| Delta::Code(CodeEdit::Order(order[..].into())));
        self.order = order;
    }

    /// Sends each branch of a block to `new(target)`.
    pub fn retarget(&mut self, block: BlockId, recorder: &mut Recorder, new: impl Fn(BlockId) -> BlockId) {
        for at in self.first_terminator(block)..self.insts(block).len() {
            let branch = &self.insts(block)[at];
            if self.targets(branch).iter().all(|&target| new(target) == target) {
                continue;
            }
            let targets: Vec<BlockId> = self.targets(branch).iter().map(|&target| new(target)).collect();
            match branch.jump_table() {
                Some(table) => self.jump_tables[table] = targets,
                None => self.change(block, at, recorder, |branch| branch.set_destination(targets[0])),
            }
        }
    }
}
