//! A function as a list of instructions for each block.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

use super::MemOperand;
use super::{Frame, FrameIndex, InstrDesc, Reg, RegSet, Subtarget, VReg};
use crate::support::ids::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct MachineFunction {
    /// As the assembler spells it.
    pub name: Arc<str>,
    /// Its place in the module, which keeps its labels apart from other functions'.
    pub number: u32,
    /// By id. The first is the entry, and no branch leads to it.
    pub blocks: Vec<MachineBasicBlock>,
    /// The blocks as they are listed. Empty stands for all of them, by id.
    pub order: Vec<BlockId>,
    pub subtarget: Subtarget,
    pub frame: Frame,
    pub jump_tables: Vec<Vec<BlockId>>,
    pub vreg_count: u32,
}

#[derive(Clone, Debug, Default)]
pub struct MachineBasicBlock {
    pub name: Arc<str>,
    pub insts: Vec<MachineInstr>,
}

/// One instruction with its operands.
#[derive(Clone, Debug)]
pub struct MachineInstr {
    pub instruction: &'static InstrDesc,
    /// In the order of `instruction.operands`.
    pub operands: SmallVec<[MachineOperand; 4]>,
    /// The registers that hold a call's arguments, or the function's results at a return.
    pub implicit_uses: RegSet,
    /// The registers that hold a call's results.
    pub implicit_defs: RegSet,
    pub memory: Option<Arc<MemOperand>>,
    /// The block's DAG and the node that this came from.
    pub origin: Option<(BlockId, NodeId)>,
    /// The test that the flags must pass for it to run, as in `addeq`. Only `finish` sets this.
    pub only_if: Option<&'static str>,
    /// Whether it has an `s` added, as in `ands`. Only `finish` sets this.
    pub sets_flags: bool,
    pub spill: Option<Spill>,
}

/// Marks the accesses that the register allocator added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spill {
    Store,
    Reload,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MachineOperand {
    Reg(Reg),
    Immediate(i32),
    Slot(FrameIndex),
    /// A name as the assembler spells it, plus an offset.
    Symbol(Name, i32),
    Block(BlockId),
    JumpTable(u32),
}

/// Shared text behind one word, where `Arc<str>` takes two. That makes every instruction a fifth smaller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name(Arc<Arc<str>>);

impl<T: Into<Arc<str>>> From<T> for Name {
    fn from(text: T) -> Name {
        Name(Arc::new(text.into()))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

/// A change to a function's code, as the Trace keeps it.
#[derive(Clone, Debug)]
pub enum CodeEdit {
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
    pub fn insts(&self, block: BlockId) -> &[MachineInstr] {
        &self.blocks[block.index()].insts
    }

    /// The blocks as they are listed.
    pub fn listed(&self) -> Vec<BlockId> {
        if self.order.is_empty() { (0..self.blocks.len() as u32).map(BlockId).collect() } else { self.order.clone() }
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
            CodeEdit::AddBlock(name) => {
                if !self.order.is_empty() {
                    self.order.push(BlockId(self.blocks.len() as u32));
                }
                self.blocks.push(MachineBasicBlock { name: name.clone(), insts: Vec::new() });
            }
            CodeEdit::Order(order) => self.order = order.to_vec(),
            CodeEdit::Splice { block, at, removed, inserted } => {
                self.blocks[block.0 as usize]
                    .insts
                    .splice(*at as usize..(at + removed) as usize, inserted.iter().cloned());
            }
        }
    }
}

impl MachineInstr {
    pub fn new(instruction: &'static InstrDesc, operands: impl IntoIterator<Item = MachineOperand>) -> MachineInstr {
        let (implicit_uses, implicit_defs) = Default::default();
        let mut list = SmallVec::new();
        operands.into_iter().for_each(|operand| list.push(operand));
        MachineInstr {
            instruction,
            operands: list,
            implicit_uses,
            implicit_defs,
            memory: None,
            origin: None,
            only_if: None,
            sets_flags: false,
            spill: None,
        }
    }
}
