//! Thumb1, as the phases after scheduling see it. `frame.rs`, `branches.rs` and `passes.rs` have the rest.

use super::frame::{allocate, computed_constant};
use super::instructions::*;
use super::late_instructions::*;
use crate::machine::{BlockId, FrameIndex, MachineInfo, MachineInstr, Reg, inst, pseudo};
use crate::target::machine::{FrameShape, InstrInfo, MachineTarget, WordAccess};
use crate::targets::arm::aapcs::STACK_ALIGN;
use crate::targets::arm::machine::{ASM, is_any, with_opposite_test, word_access};
use crate::targets::arm::registers::{SP, THUMB1_REGISTERS};

pub struct Thumb1Machine;

pub static THUMB1: Thumb1Machine = Thumb1Machine;

static INFO: MachineInfo = MachineInfo { registers: &THUMB1_REGISTERS, asm: &ASM, stack_align: STACK_ALIGN };

impl MachineTarget for Thumb1Machine {
    fn info(&self) -> &'static MachineInfo {
        &INFO
    }
}

impl InstrInfo for Thumb1Machine {
    fn jump(&self, to: BlockId) -> MachineInstr {
        inst!(tB, to)
    }

    fn reverse_branch_condition(&self, branch: &MachineInstr) -> MachineInstr {
        with_opposite_test(branch)
    }

    /// Thumb1 has no conditional move.
    fn branch_for_select(&self, select: &MachineInstr, to: BlockId) -> Option<MachineInstr> {
        Some(inst!(tBcc, to, select.number(3)))
    }

    fn store_reg_to_stack_slot(&self, register: Reg, slot: FrameIndex) -> MachineInstr {
        inst!(tSTRspi, register, slot, 0)
    }

    fn load_reg_from_stack_slot(&self, register: Reg, slot: FrameIndex) -> MachineInstr {
        inst!(tLDRspi, register, slot, 0)
    }

    fn keeping_flags(&self, constant: &MachineInstr) -> MachineInstr {
        let desc = if constant.is(&tMOVi8) { &tLDRpci } else { constant.desc };
        MachineInstr { desc, ..constant.clone() }
    }

    /// Even a load from the pool is, since all the loads of a constant share one entry.
    fn is_as_cheap_as_a_move(&self, _: &MachineInstr) -> bool {
        true
    }

    fn expand_post_ra_pseudo(
        &self,
        inst: &MachineInstr,
        shape: &FrameShape,
        flags_live: bool,
    ) -> Option<Vec<MachineInstr>> {
        let first = inst.operands.first()?.physical()?;
        if inst.is_copy() {
            Some(vec![inst!(tMOVr, first, inst.register(1))])
        } else if inst.is(&pseudo::STACK_SAVE) {
            Some(vec![inst!(tMOVr, first, SP)])
        } else if inst.is(&pseudo::STACK_RESTORE) {
            Some(vec![inst!(tMOVr, SP, first)])
        } else if inst.is(&pseudo::DYNAMIC_ALLOCA) {
            Some(allocate(first, inst.register(1), inst.number(2) as u32, shape))
        } else if inst.is(&tLDRpci) && !flags_live {
            computed_constant(first, inst.number(1))
        } else {
            None
        }
    }

    fn mergeable_access<'a>(&self, inst: &'a MachineInstr) -> Option<WordAccess<'a>> {
        if is_any(inst, &[&tLDRi, &tSTRi, &tLDRspi, &tSTRspi]) { Some(word_access(inst)) } else { None }
    }
}
