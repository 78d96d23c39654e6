//! How a block ends, and where its branches lead.
//!
//! Until the blocks are placed, every edge has a branch of its own. What a conditional branch tests is the target's
//! business: it may read flags, or compare two registers. So the condition is simply the instruction itself.

use super::{BlockId, Effects, MachineFunction, MachineInstr, MachineOperand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockExit {
    Jump(BlockId),
    /// A conditional branch to `taken`, and then a jump to `otherwise`.
    Conditional {
        taken: BlockId,
        otherwise: BlockId,
    },
    /// A jump table, a return, or a point that is never reached.
    Other,
}

impl MachineInstr {
    /// The block that it jumps to, if it is a branch that names one.
    pub fn destination(&self) -> Option<BlockId> {
        if self.has(Effects::BRANCH) { self.operands.iter().find_map(MachineOperand::block) } else { None }
    }

    pub fn set_destination(&mut self, block: BlockId) {
        for operand in &mut self.operands {
            if let MachineOperand::Block(destination) = operand {
                *destination = block;
            }
        }
    }

    /// The table that it jumps through, if it names one.
    pub fn jump_table(&self) -> Option<usize> {
        self.operands.iter().find_map(|operand| match operand {
            MachineOperand::JumpTable(table) => Some(*table as usize),
            _ => None,
        })
    }
}

impl MachineFunction {
    pub fn analyze_branch(&self, block: BlockId) -> BlockExit {
        let mut from_the_end = self.insts(block).iter().rev();
        let Some(last) = from_the_end.next().and_then(MachineInstr::destination) else { return BlockExit::Other };
        match from_the_end.next().and_then(MachineInstr::destination) {
            Some(taken) => BlockExit::Conditional { taken, otherwise: last },
            None => BlockExit::Jump(last),
        }
    }

    /// The index of the first of the branches that end a block.
    pub fn first_terminator(&self, block: BlockId) -> usize {
        self.insts(block).iter().rposition(|inst| !inst.has(Effects::BRANCH)).map_or(0, |last| last + 1)
    }

    /// The branches that end a block.
    pub fn terminators(&self, block: BlockId) -> &[MachineInstr] {
        &self.insts(block)[self.first_terminator(block)..]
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
}
