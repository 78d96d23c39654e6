//! The allocated code, as it grows.
//!
//! The Trace shows a block as its finished part followed by the instructions that the walk has yet to reach.

use crate::machine::{BlockId, MachineBasicBlock, MachineFunction, MachineInstr};
use crate::phases::patch::record_splice;
use crate::trace::Recorder;

pub struct Output {
    pub function: MachineFunction,
    /// For each block, the stores added later on, each with the index of the instruction that it precedes.
    stores: Vec<Vec<(usize, Box<MachineInstr>)>>,
}

/// A place between two finished instructions.
#[derive(Clone, Copy)]
pub struct InsertionPoint {
    block: BlockId,
    index: usize,
}

impl Output {
    pub fn new(source: &MachineFunction) -> Output {
        let mut blocks = Vec::with_capacity(source.blocks.len());
        for block in &source.blocks {
            // Moves, spills and reloads make most blocks a little longer.
            let insts = Vec::with_capacity(block.insts.len() + block.insts.len() / 4);
            blocks.push(MachineBasicBlock { name: block.name.clone(), insts });
        }
        let function = MachineFunction {
            name: source.name.clone(),
            blocks,
            order: source.order.clone(),
            frame: source.frame.clone(),
            jump_tables: source.jump_tables.clone(),
            address_labels: source.address_labels.clone(),
            ..*source
        };
        Output { function, stores: vec![Vec::new(); source.blocks.len()] }
    }

    pub fn end_of(&self, block: BlockId) -> InsertionPoint {
        InsertionPoint { block, index: self.function.insts(block).len() }
    }

    /// Drops the next instructions that the walk has yet to reach.
    pub fn consume(&self, block: BlockId, count: usize, recorder: &mut Recorder) {
        if count > 0 {
            let at = self.finished_length(block);
            record_splice(recorder, block, at..at + count, &[]);
        }
    }

    /// Adds a finished instruction before those yet to be reached.
    pub fn insert(&mut self, block: BlockId, inst: MachineInstr, recorder: &mut Recorder) {
        let at = self.finished_length(block);
        record_splice(recorder, block, at..at, std::slice::from_ref(&inst));
        self.keep(block, inst);
    }

    /// Adds a finished instruction in place of the next.
    pub fn replace(&mut self, block: BlockId, inst: MachineInstr, recorder: &mut Recorder) {
        let at = self.finished_length(block);
        record_splice(recorder, block, at..at + 1, std::slice::from_ref(&inst));
        self.keep(block, inst);
    }

    /// Takes the next instruction as it is.
    pub fn keep(&mut self, block: BlockId, inst: MachineInstr) {
        self.function.blocks[block.index()].insts.push(inst);
    }

    /// Adds a store among the finished instructions, without disturbing any `InsertionPoint`.
    pub fn insert_store(&mut self, point: InsertionPoint, store: MachineInstr, recorder: &mut Recorder) {
        let stores = &mut self.stores[point.block.index()];
        let earlier = stores.partition_point(|(before, _)| *before <= point.index);
        let at = point.index + earlier;
        record_splice(recorder, point.block, at..at, std::slice::from_ref(&store));
        stores.insert(earlier, (point.index, Box::new(store)));
    }

    /// Adds code just before the jump that ends a finished block.
    pub fn insert_before_jump(&mut self, block: BlockId, code: Vec<MachineInstr>, recorder: &mut Recorder) {
        let at = self.finished_length(block) - 1;
        record_splice(recorder, block, at..at, &code);
        let insts = &mut self.function.blocks[block.index()].insts;
        let jump = insts.len() - 1;
        insts.splice(jump..jump, code);
    }

    /// Sends to `new` each branch of a finished block that names `old`.
    pub fn retarget(&mut self, block: BlockId, old: BlockId, new: BlockId, recorder: &mut Recorder) {
        let stores = self.stores[block.index()].len();
        for index in self.function.first_terminator(block)..self.function.insts(block).len() {
            let branch = &mut self.function.blocks[block.index()].insts[index];
            if branch.destination() == Some(old) {
                branch.set_destination(new);
                let at = index + stores;
                record_splice(recorder, block, at..at + 1, std::slice::from_ref(branch));
            }
        }
    }

    /// Merges the stores into their blocks, after which no `InsertionPoint` is valid.
    pub fn finish(mut self) -> MachineFunction {
        for (block, stores) in self.function.blocks.iter_mut().zip(self.stores) {
            if stores.is_empty() {
                continue;
            }
            let mut rest = std::mem::take(&mut block.insts).into_iter();
            let mut taken = 0;
            for (index, store) in stores {
                block.insts.extend(rest.by_ref().take(index - taken));
                block.insts.push(*store);
                taken = index;
            }
            block.insts.extend(rest);
        }
        self.function
    }

    /// As the Trace shows the block, with its stores in it.
    fn finished_length(&self, block: BlockId) -> usize {
        self.function.insts(block).len() + self.stores[block.index()].len()
    }
}
