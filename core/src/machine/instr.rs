//! One instruction with its operands, and the questions that the phases ask of it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::operand::SharedText;
use super::{BlockId, Effects, FrameIndex, InstrDesc, MachineOperand, MemOperand, PhysReg, RegSet, Role, VReg, pseudo};
use crate::support::ids::NodeId;

#[derive(Clone, Debug)]
pub struct MachineInstr {
    pub desc: &'static InstrDesc,
    /// In the order of `desc.operands`.
    pub operands: SmallVec<[MachineOperand; 4]>,
    /// The registers that hold a call's arguments, or the function's results at a return.
    pub implicit_uses: RegSet,
    /// The registers that hold a call's results.
    pub implicit_defs: RegSet,
    pub memory: Option<Arc<MemOperand>>,
    /// The block's DAG and the node that this came from.
    pub origin: Option<(BlockId, NodeId)>,
    /// The letters that a target's late pass has added to the mnemonic, and what they make it do besides.
    pub suffix: Option<SharedText>,
    pub suffix_effects: Effects,
    pub spill: Option<Spill>,
}

/// Marks the accesses that the register allocator added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spill {
    Store,
    Reload,
}

/// `inst!(ADD, dst, left, 4)` makes a `MachineInstr` from anything that converts to operands.
macro_rules! inst {
    ($desc:expr $(, $operand:expr)* $(,)?) => {
        $crate::machine::MachineInstr::new(&$desc, [$($crate::machine::MachineOperand::from($operand)),*])
    };
}
pub(crate) use inst;

impl MachineInstr {
    pub fn new(desc: &'static InstrDesc, operands: impl IntoIterator<Item = MachineOperand>) -> MachineInstr {
        let mut list = SmallVec::new();
        for operand in operands {
            list.push(operand);
        }
        MachineInstr {
            desc,
            operands: list,
            implicit_uses: RegSet::EMPTY,
            implicit_defs: RegSet::EMPTY,
            memory: None,
            origin: None,
            suffix: None,
            suffix_effects: Effects::empty(),
            spill: None,
        }
    }

    pub fn is(&self, desc: &'static InstrDesc) -> bool {
        self.desc == desc
    }

    pub fn is_phi(&self) -> bool {
        self.is(&pseudo::PHI)
    }

    pub fn is_copy(&self) -> bool {
        self.is(&pseudo::COPY)
    }

    /// Whether it has any of these effects, counting those of its suffix.
    pub fn has(&self, effects: Effects) -> bool {
        (self.desc.effects | self.suffix_effects).intersects(effects)
    }

    pub fn results(&self) -> &[MachineOperand] {
        &self.operands[..self.desc.def_count()]
    }

    pub fn inputs(&self) -> &[MachineOperand] {
        &self.operands[self.desc.def_count()..]
    }

    pub fn defined_values(&self) -> impl Iterator<Item = VReg> {
        self.results().iter().filter_map(MachineOperand::value)
    }

    pub fn used_values(&self) -> impl Iterator<Item = VReg> {
        self.inputs().iter().filter_map(MachineOperand::value)
    }

    pub fn uses(&self, value: VReg) -> bool {
        self.used_values().any(|used| used == value)
    }

    /// Each input that must share a result's register, with that result, as indices of operands.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.desc.operands.iter().enumerate().filter_map(|(input, (_, role))| match role {
            Role::Tied(result) => Some((input, *result)),
            _ => None,
        })
    }

    /// Whether it overwrites one of its inputs.
    pub fn is_two_address(&self) -> bool {
        self.ties().next().is_some()
    }

    /// A PHI's values, each with the block that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (VReg, BlockId)> {
        self.inputs().chunks_exact(2).filter_map(|pair| pair[0].value().zip(pair[1].block()))
    }

    /// For a copy that readies a call's argument or the function's result: the register, and the value put in it.
    pub fn passes(&self) -> Option<(PhysReg, VReg)> {
        if self.is_copy() { self.operands[0].physical().zip(self.operands[1].value()) } else { None }
    }

    /// For a copy that takes a call's result or the function's argument: the register, and the value found in it.
    pub fn receives(&self) -> Option<(PhysReg, VReg)> {
        if self.is_copy() { self.operands[1].physical().zip(self.operands[0].value()) } else { None }
    }

    /// Whether it gives the same result wherever it runs: a number, the address of a global or a slot, or an argument
    /// on the stack.
    pub fn is_constant(&self) -> bool {
        let is_invariant = self.memory.as_ref().is_some_and(|memory| memory.invariant);
        let is_register = |input: &MachineOperand| matches!(input, MachineOperand::Reg(_));
        (self.has(Effects::REMATERIALISES) || is_invariant) && !self.inputs().iter().any(is_register)
    }

    /// Whether it does nothing but write its results and perhaps the flags.
    pub fn is_pure(&self) -> bool {
        let acts = Effects::STORE | Effects::CALL | Effects::RETURN | Effects::BRANCH | Effects::SIDE_EFFECT;
        !self.has(acts) && !self.is_ordered()
    }

    /// Whether its access is volatile or atomic. LLVM's `hasOrderedMemoryRef`.
    pub fn is_ordered(&self) -> bool {
        self.memory.as_ref().is_some_and(|memory| !memory.is_simple())
    }

    /// Whether control never goes on to the next instruction.
    pub fn is_barrier(&self) -> bool {
        self.has(Effects::BRANCH | Effects::RETURN) && !self.has(Effects::CONDITIONAL)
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
            _ => unreachable!("{} has a number here", self.desc.name),
        }
    }

    /// Whether the two would be the same line of assembly, with the same effects.
    pub fn is_identical_to(&self, other: &MachineInstr) -> bool {
        self.desc == other.desc
            && self.operands == other.operands
            && self.implicit_uses == other.implicit_uses
            && self.implicit_defs == other.implicit_defs
            && self.suffix == other.suffix
    }

    pub fn with_operand(&self, index: usize, operand: impl Into<MachineOperand>) -> MachineInstr {
        let mut changed = self.clone();
        changed.operands[index] = operand.into();
        changed
    }

    /// The same with its first two inputs exchanged.
    pub fn with_inputs_swapped(&self) -> MachineInstr {
        let first = self.desc.def_count();
        let mut swapped = self.clone();
        swapped.operands.swap(first, first + 1);
        swapped
    }

    /// The same with more letters at the end of its mnemonic, which give it these effects too.
    pub fn with_suffix(&self, letters: &str, effects: Effects) -> MachineInstr {
        let suffix = [self.suffix.as_deref().unwrap_or_default(), letters].concat();
        MachineInstr { suffix: Some(suffix.into()), suffix_effects: self.suffix_effects | effects, ..self.clone() }
    }

    /// Credits it to the node that `original` came from.
    pub fn standing_for(self, original: &MachineInstr) -> MachineInstr {
        MachineInstr { origin: original.origin, ..self }
    }
}
