//! What an instruction works on.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::{AsmTemplate, BlockId, FrameIndex, PhysReg, Reg, VReg};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MachineOperand {
    Reg(Reg),
    Immediate(i32),
    Slot(FrameIndex),
    /// A name as the assembler spells it, plus an offset.
    Symbol(SharedText, i32),
    Block(BlockId),
    JumpTable(u32),
    Asm(Arc<AsmTemplate>),
}

impl MachineOperand {
    /// The virtual register, if it is one. In SSA form each of those is one value.
    pub fn value(&self) -> Option<VReg> {
        if let MachineOperand::Reg(Reg::Virtual(value)) = self { Some(*value) } else { None }
    }

    pub fn physical(&self) -> Option<PhysReg> {
        if let MachineOperand::Reg(Reg::Physical(register)) = self { Some(*register) } else { None }
    }

    pub fn block(&self) -> Option<BlockId> {
        if let MachineOperand::Block(block) = self { Some(*block) } else { None }
    }
}

impl From<Reg> for MachineOperand {
    fn from(register: Reg) -> MachineOperand {
        MachineOperand::Reg(register)
    }
}

impl From<PhysReg> for MachineOperand {
    fn from(register: PhysReg) -> MachineOperand {
        MachineOperand::Reg(Reg::Physical(register))
    }
}

impl From<VReg> for MachineOperand {
    fn from(value: VReg) -> MachineOperand {
        MachineOperand::Reg(Reg::Virtual(value))
    }
}

impl From<i32> for MachineOperand {
    fn from(number: i32) -> MachineOperand {
        MachineOperand::Immediate(number)
    }
}

impl From<BlockId> for MachineOperand {
    fn from(block: BlockId) -> MachineOperand {
        MachineOperand::Block(block)
    }
}

impl From<FrameIndex> for MachineOperand {
    fn from(slot: FrameIndex) -> MachineOperand {
        MachineOperand::Slot(slot)
    }
}

/// Shared text behind one word, where `Arc<str>` takes two. That makes every instruction a fifth smaller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SharedText(Arc<Arc<str>>);

impl<T: Into<Arc<str>>> From<T> for SharedText {
    fn from(text: T) -> SharedText {
        SharedText(Arc::new(text.into()))
    }
}

impl Deref for SharedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SharedText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}
