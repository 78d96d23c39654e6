//! The allocated code, as it grows.
//!
//! The Trace shows a block as its finished part followed by the instructions that the walk has yet to reach.

use crate::machine::{BlockId, CodeEdit, MachineBasicBlock, MachineFunction, MachineInstr};
use crate::trace::{Delta, Recorder};

pub struct Output {
    pub function: MachineFunction,
    /// For each block, the stores added later on, each with the index of the instruction that it precedes.
    stores: Vec<Vec<(usize, Box<MachineInstr>)>>,
}

/// A place between two finished instructions.
#[derive(Clone, Copy)]
pub struct Point(BlockId, usize);

impl Output {
    pub fn new(source: &MachineFunction) -> Output {
        // Moves, spills and reloads make most blocks a little longer.
        let room = |block: &MachineBasicBlock| Vec::with_capacity(block.insts.len() + block.insts.len() / 4);
        let empty = |block: &MachineBasicBlock| MachineBasicBlock { name: block.name.clone(), insts: room(block) };
        let function = MachineFunction {
            name: source.name.clone(),
            blocks: source.blocks.iter().map(empty).collect(),
            order: source.order.clone(),
            frame: source.frame.clone(),
            jump_tables: source.jump_tables.clone(),
            ..*source
        };
        Output { function, stores: vec![Vec::new(); source.blocks.len()] }
    }

    pub fn end_of(&self, block: BlockId) -> Point {
        Point(block, self.function.insts(block).len())
    }

    /// Takes instructions off the front of those yet to be reached.
    pub fn consume(&self, block: BlockId, count: usize, recorder: &mut Recorder) {
        if count > 0 {
            let (at, removed) = (self.shown_length(block), count as u32);
            recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed, inserted: Box::new([]) }));
        }
    }

    /// Adds a finished instruction, in place of `consumed` of those yet to be reached.
    pub fn push(&mut self, block: BlockId, consumed: u32, inst: MachineInstr, recorder: &mut Recorder) {
        let at = self.shown_length(block);
        recorder.change(|| {
            Delta::Code(CodeEdit::Splice { block, at, removed: consumed, inserted: Box::new([inst.clone()]) })
        });
        self.function.blocks[block.index()].insts.push(inst);
    }

    /// Adds a store among the finished instructions, without disturbing any `Point`.
    pub fn insert_store(&mut self, Point(block, index): Point, store: MachineInstr, recorder: &mut Recorder) {
        let stores = &mut self.stores[block.index()];
        let earlier = stores.partition_point(|(before, _)| *before <= index);
        let at = (index + earlier) as u32;
        recorder
            .change(|| Delta::Code(CodeEdit::Splice { block, at, removed: 0, inserted: Box::new([store.clone()]) }));
        stores.insert(earlier, (index, Box::new(store)));
    }

    /// Merges the stores into their blocks, after which no `Point` is valid.
    pub fn finish(mut self) -> MachineFunction {
        for (block, stores) in self.function.blocks.iter_mut().zip(self.stores).filter(|(_, stores)| !stores.is_empty())
        {
            let mut rest = std::mem::take(&mut block.insts).into_iter();
            let mut taken = 0;
            for (index, store) in stores {
                block.insts.extend(rest.by_ref().take(index - taken).chain([*store]));
                taken = index;
            }
            block.insts.extend(rest);
        }
        self.function
    }

    /// Adds code just before the branch that ends a finished block.
    pub fn insert_before_branch(&mut self, block: BlockId, code: Vec<MachineInstr>, recorder: &mut Recorder) {
        let at = self.shown_length(block) - 1;
        recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed: 0, inserted: code[..].into() }));
        let insts = &mut self.function.blocks[block.index()].insts;
        insts.splice(insts.len() - 1..insts.len() - 1, code);
    }

    /// Sends the branch at an index of a finished block to another block.
    pub fn retarget(&mut self, block: BlockId, index: usize, target: BlockId, recorder: &mut Recorder) {
        let at = (index + self.stores[block.index()].len()) as u32;
        let branch = &mut self.function.blocks[block.index()].insts[index];
        branch.operands[0] = target.into();
        recorder
            .change(|| Delta::Code(CodeEdit::Splice { block, at, removed: 1, inserted: Box::new([branch.clone()]) }));
    }

    fn shown_length(&self, block: BlockId) -> u32 {
        (self.function.insts(block).len() + self.stores[block.index()].len()) as u32
    }
}
