//! Questions about one instruction, and a short way to make one.

use super::{BlockId, Effects, FrameIndex, MachineInstr, MachineOperand, PhysReg, Reg, Role, VReg, pseudo};

/// `inst!(ADDri, dst, left, 4)` makes an `MachineInstr` from anything that converts to operands.
macro_rules! inst {
    ($instruction:expr $(, $operand:expr)* $(,)?) => {
        $crate::machine::MachineInstr::new(&$instruction, [$($crate::machine::MachineOperand::from($operand)),*])
    };
}
pub(crate) use inst;

impl MachineInstr {
    pub fn is(&self, instruction: &'static super::InstrDesc) -> bool {
        self.instruction == instruction
    }

    /// Whether it has any of these effects, counting those of its suffixes.
    pub fn has(&self, effects: Effects) -> bool {
        self.instruction.has(effects)
            || self.sets_flags && effects.contains(Effects::WRITES_FLAGS)
            || self.only_if.is_some() && effects.contains(Effects::READS_FLAGS)
    }

    pub fn results(&self) -> &[MachineOperand] {
        &self.operands[..self.instruction.def_count()]
    }

    pub fn inputs(&self) -> &[MachineOperand] {
        &self.operands[self.instruction.def_count()..]
    }

    pub fn defined_values(&self) -> impl Iterator<Item = VReg> {
        self.results().iter().filter_map(MachineOperand::value)
    }

    pub fn used_values(&self) -> impl Iterator<Item = VReg> {
        self.inputs().iter().filter_map(MachineOperand::value)
    }

    /// Each input that must share a result's register, with that result, as indices of operands.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.instruction.operands.iter().enumerate().filter_map(|(input, (_, role))| match role {
            Role::Tied(result) => Some((input, *result)),
            _ => None,
        })
    }

    /// A PHI's values, each with the block that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (VReg, BlockId)> {
        self.inputs().chunks_exact(2).filter_map(|pair| pair[0].value().zip(pair[1].block()))
    }

    /// For a copy that readies a call's argument or the function's result: the register, and the value put in it.
    pub fn passes(&self) -> Option<(PhysReg, VReg)> {
        self.is(&pseudo::COPY).then(|| self.operands[0].physical().zip(self.operands[1].value()))?
    }

    /// For a copy that takes a call's result or the function's argument: the register, and the value found in it.
    pub fn receives(&self) -> Option<(PhysReg, VReg)> {
        self.is(&pseudo::COPY).then(|| self.operands[1].physical().zip(self.operands[0].value()))?
    }

    /// Whether it gives the same result wherever it runs: a number, the address of a global or a slot, or an argument
    /// on the stack.
    pub fn is_constant(&self) -> bool {
        let is_invariant = self.memory.as_ref().is_some_and(|memory| memory.invariant);
        (self.has(Effects::REMATERIALISES) || is_invariant)
            && !self.inputs().iter().any(|input| matches!(input, MachineOperand::Reg(_)))
    }

    /// Whether it does nothing but write its results and perhaps the flags.
    pub fn is_pure(&self) -> bool {
        let acts = Effects::STORE | Effects::CALL | Effects::RETURN | Effects::BRANCH | Effects::SIDE_EFFECT;
        !self.has(acts) && !self.is_volatile()
    }

    pub fn is_volatile(&self) -> bool {
        self.memory.as_ref().is_some_and(|memory| memory.volatile)
    }

    /// The index of the operand that says which test the flags must pass.
    pub fn test_index(&self) -> Option<usize> {
        self.instruction.operands.iter().position(|(name, _)| *name == "test")
    }

    /// The stack slot that it names, and the offset into it.
    pub fn slot(&self) -> Option<(FrameIndex, i32)> {
        self.operands.windows(2).find_map(|pair| match pair {
            [MachineOperand::Slot(slot), MachineOperand::Immediate(offset)] => Some((*slot, *offset)),
            _ => None,
        })
    }

    /// The physical register that an operand is known to be.
    pub fn register(&self, index: usize) -> PhysReg {
        self.operands[index].physical().expect("registers are allocated by now")
    }

    /// The number that an operand is known to be.
    pub fn number(&self, index: usize) -> i32 {
        match self.operands[index] {
            MachineOperand::Immediate(number) => number,
            _ => unreachable!("the shape of {} has a number here", self.instruction.name),
        }
    }

    /// Whether the two would be the same line of assembly, with the same effects.
    pub fn same_as(&self, other: &MachineInstr) -> bool {
        self.instruction == other.instruction
            && self.operands == other.operands
            && (self.implicit_uses, self.implicit_defs) == (other.implicit_uses, other.implicit_defs)
            && (self.only_if, self.sets_flags) == (other.only_if, other.sets_flags)
    }

    pub fn with_operand(&self, index: usize, operand: impl Into<MachineOperand>) -> MachineInstr {
        let mut changed = self.clone();
        changed.operands[index] = operand.into();
        changed
    }

    /// Credits it to the node that `original` came from.
    pub fn standing_for(self, original: &MachineInstr) -> MachineInstr {
        MachineInstr { origin: original.origin, ..self }
    }
}

impl MachineOperand {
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
