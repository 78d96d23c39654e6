//! A function as a list of instructions for each block.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Frame, FrameIndex, Instruction, Reg, RegSet, VReg};
use crate::dag::{Memory, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// As the assembler spells it.
    pub name: Rc<str>,
    /// Its place in the module, which keeps its labels apart from other functions'.
    pub number: u32,
    /// By id. The first is the entry, and no branch leads to it.
    pub blocks: Vec<Block>,
    pub frame: Frame,
    pub jump_tables: Vec<Vec<BlockId>>,
    pub vreg_count: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub name: Rc<str>,
    pub insts: Vec<Inst>,
}

/// One instruction with its operands.
#[derive(Clone, Debug)]
pub struct Inst {
    pub instruction: &'static Instruction,
    /// In the order of `instruction.operands`.
    pub operands: SmallVec<[Operand; 4]>,
    /// The registers that hold a call's arguments, or the function's results at a return.
    pub implicit_uses: RegSet,
    /// The registers that hold a call's results.
    pub implicit_defs: RegSet,
    pub memory: Option<Memory>,
    /// The block's DAG and the node that this came from.
    pub origin: Option<(BlockId, NodeId)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    Immediate(i32),
    Slot(FrameIndex),
    /// A name as the assembler spells it, plus an offset.
    Symbol(Rc<str>, i32),
    Block(BlockId),
    JumpTable(u32),
}

/// A change to a function's code, as the Trace keeps it.
#[derive(Clone, Debug)]
pub enum CodeEdit {
    /// A block with the next id.
    AddBlock(Rc<str>),
    Splice {
        block: BlockId,
        at: u32,
        removed: u32,
        inserted: Vec<Inst>,
    },
}

impl Function {
    pub fn new_vreg(&mut self) -> Reg {
        self.vreg_count += 1;
        Reg::Virtual(VReg(self.vreg_count - 1))
    }

    pub fn apply(&mut self, edit: &CodeEdit) {
        match edit {
            CodeEdit::AddBlock(name) => self.blocks.push(Block { name: name.clone(), insts: Vec::new() }),
            CodeEdit::Splice { block, at, removed, inserted } => {
                self.blocks[block.0 as usize]
                    .insts
                    .splice(*at as usize..(at + removed) as usize, inserted.iter().cloned());
            }
        }
    }
}

impl Inst {
    pub fn new(instruction: &'static Instruction, operands: impl IntoIterator<Item = Operand>) -> Inst {
        let (implicit_uses, implicit_defs) = Default::default();
        Inst {
            instruction,
            operands: operands.into_iter().collect(),
            implicit_uses,
            implicit_defs,
            memory: None,
            origin: None,
        }
    }
}
