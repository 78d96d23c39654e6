//! A function as a list of instructions for each block.

use std::sync::Arc;

use super::{Frame, MachineInfo, MachineInstr, Reg, RegSet, RegisterInfo, Subtarget, VReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct MachineFunction {
    /// As the assembler spells it.
    pub name: Arc<str>,
    /// Its place in the module, which keeps its labels apart from other functions'.
    pub number: u32,
    pub machine: &'static MachineInfo,
    pub subtarget: Subtarget,
    /// By id. The first is the entry, and no branch leads to it.
    pub blocks: Vec<MachineBasicBlock>,
    /// The blocks as they are listed. Empty stands for all of them, by id.
    pub order: Vec<BlockId>,
    pub frame: Frame,
    pub jump_tables: Vec<Vec<BlockId>>,
    /// For the function's one indirect branch, the label that leads to each entry of its table.
    pub address_labels: Vec<Arc<str>>,
    pub vreg_count: u32,
}

#[derive(Clone, Debug, Default)]
pub struct MachineBasicBlock {
    pub name: Arc<str>,
    pub insts: Vec<MachineInstr>,
}

/// A change to a function's code, as the Trace keeps it.
#[derive(Clone, Debug)]
pub enum CodeEdit {
    /// The first edit of each function, which says what processor it is for.
    Begin(&'static MachineInfo),
    /// A block with the next id.
    AddBlock(Arc<str>),
    Splice {
        block: BlockId,
        at: u32,
        removed: u32,
        inserted: Box<[MachineInstr]>,
    },
    /// The blocks that remain, in their new order.
    Order(Box<[BlockId]>),
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl MachineFunction {
    pub fn registers(&self) -> &'static RegisterInfo {
        self.machine.registers
    }

    /// The registers that values may have, less those that the function's attributes keep back.
    pub fn allocatable(&self) -> RegSet {
        self.registers().allocation_order.iter().copied().collect::<RegSet>() - self.subtarget.reserved
    }

    pub fn insts(&self, block: BlockId) -> &[MachineInstr] {
        &self.blocks[block.index()].insts
    }

    /// The PHIs that a block starts with.
    pub fn phis(&self, block: BlockId) -> &[MachineInstr] {
        let insts = self.insts(block);
        &insts[..insts.iter().take_while(|inst| inst.is_phi()).count()]
    }

    /// Every block that was ever made, listed or not.
    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// The id that the next new block will have.
    pub fn next_block_id(&self) -> BlockId {
        BlockId(self.blocks.len() as u32)
    }

    /// The blocks as they are listed.
    pub fn listed(&self) -> Vec<BlockId> {
        if self.order.is_empty() { self.block_ids().collect() } else { self.order.clone() }
    }

    /// The instructions of every block.
    pub fn all_insts(&self) -> impl Iterator<Item = &MachineInstr> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn new_vreg(&mut self) -> Reg {
        self.vreg_count += 1;
        Reg::Virtual(VReg(self.vreg_count - 1))
    }

    pub fn apply(&mut self, edit: &CodeEdit) {
        match edit {
            CodeEdit::Begin(machine) => self.machine = machine,
            CodeEdit::AddBlock(name) => {
                if !self.order.is_empty() {
                    self.order.push(self.next_block_id());
                }
                self.blocks.push(MachineBasicBlock { name: name.clone(), insts: Vec::new() });
            }
            CodeEdit::Order(order) => self.order = order.to_vec(),
            CodeEdit::Splice { block, at, removed, inserted } => {
                let old = *at as usize..(at + removed) as usize;
                self.blocks[block.index()].insts.splice(old, inserted.iter().cloned());
            }
        }
    }
}
