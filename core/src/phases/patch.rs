//! Changes to a function's code that the Trace hears of.

use std::ops::Range;
use std::sync::Arc;

use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr, PhysReg, Reg, RegSet, VReg};
use crate::trace::{Delta, Fact, Recorder};

/// Replacements in one block, given from first to last and made together, so that many cost no more than one.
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

    /// `old` counts in the block as it was before the patch.
    pub fn replace(&mut self, old: Range<usize>, new: Vec<MachineInstr>, recorder: &mut Recorder) {
        let (block, at, removed) = (self.block, old.start.wrapping_add_signed(self.growth) as u32, old.len() as u32);
        recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed, inserted: new[..].into() }));
        self.growth += new.len() as isize - old.len() as isize;
        self.changes.push((old, new));
    }

    pub fn apply(self, function: &mut MachineFunction) {
        if self.changes.is_empty() {
            return;
        }
        let insts = &mut function.blocks[self.block.index()].insts;
        if self.changes.iter().all(|(old, new)| old.len() == new.len()) {
            for (old, new) in self.changes {
                insts[old].iter_mut().zip(new).for_each(|(place, inst)| *place = inst);
            }
            return;
        }
        let capacity = insts.len().wrapping_add_signed(self.growth);
        let mut rest = std::mem::replace(insts, Vec::with_capacity(capacity)).into_iter();
        let mut taken = 0;
        for (old, new) in self.changes {
            insts.extend(rest.by_ref().take(old.start - taken));
            rest.by_ref().take(old.len()).for_each(drop);
            insts.extend(new);
            taken = old.end;
        }
        insts.extend(rest);
    }
}

impl MachineFunction {
    /// Replaces instructions at once, and gives back the old ones.
    pub fn splice(
        &mut self,
        block: BlockId,
        old: Range<usize>,
        new: Vec<MachineInstr>,
        recorder: &mut Recorder,
    ) -> Vec<MachineInstr> {
        let (at, removed) = (old.start as u32, old.len() as u32);
        recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed, inserted: new[..].into() }));
        self.blocks[block.index()].insts.splice(old, new).collect()
    }

    /// Changes one instruction in place.
    pub fn change(
        &mut self,
        block: BlockId,
        at: usize,
        recorder: &mut Recorder,
        change: impl FnOnce(&mut MachineInstr),
    ) {
        let inst = &mut self.blocks[block.index()].insts[at];
        change(inst);
        let at = at as u32;
        recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed: 1, inserted: Box::new([inst.clone()]) }));
    }

    pub fn add_block(
        &mut self,
        name: impl Into<Arc<str>>,
        insts: Vec<MachineInstr>,
        recorder: &mut Recorder,
    ) -> BlockId {
        let (block, edit) = (BlockId(self.blocks.len() as u32), CodeEdit::AddBlock(name.into()));
        self.apply(&edit);
        recorder.change(|| Delta::Code(edit));
        self.splice(block, 0..0, insts, recorder);
        block
    }

    /// Lists the blocks in this order, and drops all others.
    pub fn reorder(&mut self, order: Vec<BlockId>, recorder: &mut Recorder) {
        let mut stays = vec![false; self.blocks.len()];
        order.iter().for_each(|block| stays[block.index()] = true);
        for block in self.listed().into_iter().filter(|block| !stays[block.index()]) {
            self.splice(block, 0..self.insts(block).len(), Vec::new(), recorder);
        }
        recorder.change(|| Delta::Code(CodeEdit::Order(order[..].into())));
        self.order = order;
    }
}

impl From<VReg> for Fact {
    fn from(value: VReg) -> Fact {
        Fact::Register(Reg::Virtual(value))
    }
}

impl From<PhysReg> for Fact {
    fn from(register: PhysReg) -> Fact {
        register.name().into()
    }
}

impl From<RegSet> for Fact {
    fn from(registers: RegSet) -> Fact {
        registers.to_string().into()
    }
}
