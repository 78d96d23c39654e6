//! ARM, as the phases after scheduling see it. `frame.rs`, `branches.rs` and `passes.rs` have the rest.

use super::frame::{add_constant, allocate};
use super::instructions::*;
use super::late_instructions::*;
use crate::machine::{
    BlockId, Effects, FrameIndex, MachineInfo, MachineInstr, MachineOperand, PhysReg, Reg, inst, pseudo,
};
use crate::target::machine::{FrameShape, InstrInfo, MachineTarget, WordAccess};
use crate::targets::arm::aapcs::STACK_ALIGN;
use crate::targets::arm::machine::{ASM, is_any, with_opposite_test, word_access};
use crate::targets::arm::registers::{ARM_REGISTERS, SP};

pub struct ArmMachine;

pub static ARM: ArmMachine = ArmMachine;

static INFO: MachineInfo = MachineInfo { registers: &ARM_REGISTERS, asm: &ASM, stack_align: STACK_ALIGN };

impl MachineTarget for ArmMachine {
    fn info(&self) -> &'static MachineInfo {
        &INFO
    }
}

impl InstrInfo for ArmMachine {
    fn jump(&self, to: BlockId) -> MachineInstr {
        inst!(B, to)
    }

    fn reverse_branch_condition(&self, branch: &MachineInstr) -> MachineInstr {
        with_opposite_test(branch)
    }

    fn store_reg_to_stack_slot(&self, register: Reg, slot: FrameIndex) -> MachineInstr {
        inst!(STRi12, register, slot, 0)
    }

    fn load_reg_from_stack_slot(&self, register: Reg, slot: FrameIndex) -> MachineInstr {
        inst!(LDRi12, register, slot, 0)
    }

    fn commute(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        if inst.is(&MOVCCr) {
            Some(with_opposite_test(inst).with_inputs_swapped())
        } else if inst.has(Effects::COMMUTES) {
            Some(inst.with_inputs_swapped())
        } else {
            None
        }
    }

    fn is_as_cheap_as_a_move(&self, constant: &MachineInstr) -> bool {
        !is_any(constant, &[&MOVi32imm, &MOVaddr])
    }

    fn expand_post_ra_pseudo(&self, inst: &MachineInstr, shape: &FrameShape, _: bool) -> Option<Vec<MachineInstr>> {
        let first = inst.operands.first()?.physical()?;
        if inst.is_copy() {
            Some(vec![inst!(MOVr, first, inst.register(1))])
        } else if inst.is(&pseudo::STACK_SAVE) {
            Some(vec![inst!(MOVr, first, SP)])
        } else if inst.is(&pseudo::STACK_RESTORE) {
            Some(vec![inst!(MOVr, SP, first)])
        } else if inst.is(&pseudo::DYNAMIC_ALLOCA) {
            Some(allocate(first, inst.register(1), inst.number(2) as u32, shape))
        } else if inst.is(&MOVi32imm) {
            Some(number_in_halves(first, inst.number(1)))
        } else if inst.is(&MOVaddr)
            && let MachineOperand::Symbol(name, offset) = &inst.operands[1]
        {
            Some(address_in_halves(first, name, *offset))
        } else {
            None
        }
    }

    fn mergeable_access<'a>(&self, inst: &'a MachineInstr) -> Option<WordAccess<'a>> {
        if is_any(inst, &[&LDRi12, &STRi12]) { Some(word_access(inst)) } else { None }
    }
}

fn number_in_halves(dst: PhysReg, number: i32) -> Vec<MachineInstr> {
    let mut code = vec![inst!(MOVi16, dst, number & 0xffff)];
    let high = (number >> 16) & 0xffff;
    if high != 0 {
        code.push(inst!(MOVTi16, dst, dst, high));
    }
    code
}

fn address_in_halves(dst: PhysReg, name: &str, offset: i32) -> Vec<MachineInstr> {
    // The relocations of movw and movt have room for an offset of only 16 bits.
    let near = if i16::try_from(offset).is_ok() { offset } else { 0 };
    let symbol = if near == 0 { name.into() } else { format!("({name}{near:+})").into() };
    let symbol = MachineOperand::Symbol(symbol, 0);
    let mut code = vec![inst!(MOVi16_ga, dst, symbol.clone()), inst!(MOVTi16_ga, dst, dst, symbol)];
    code.extend(add_constant(dst, dst, offset - near));
    code
}
