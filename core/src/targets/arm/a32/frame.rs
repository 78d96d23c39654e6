//! The ARM code that sets up a frame, takes it down, grows it, and reaches into it.

use super::instructions::*;
use super::late_instructions::*;
use super::machine::ArmMachine;
use crate::machine::{MachineFunction, MachineInstr, PhysReg, RegSet, Role, inst};
use crate::target::machine::{FrameLowering, FrameShape};
use crate::targets::arm::aapcs::STACK_ALIGN;
use crate::targets::arm::machine::{padding_register, reading, with_return_address, writing};
use crate::targets::arm::registers::{LR, PC, R12, SP};

impl FrameLowering for ArmMachine {
    fn determine_callee_saves(&self, _: &MachineFunction, shape: &FrameShape) -> RegSet {
        with_return_address(shape.saved)
    }

    fn padding_register(&self, function: &MachineFunction, shape: &FrameShape) -> Option<PhysReg> {
        padding_register(function, shape)
    }

    fn prologue(&self, shape: &FrameShape) -> Vec<MachineInstr> {
        if shape.saved.is_empty() {
            return add_constant(SP, SP, -((shape.save_area + shape.locals) as i32));
        }
        let mut code = add_constant(SP, SP, -(shape.save_area as i32));
        code.push(reading(&PUSH, shape.saved));
        if let Some(frame_pointer) = shape.pointers.frame_pointer() {
            code.push(inst!(MOVr, frame_pointer, SP));
        }
        code.extend(add_constant(SP, SP, -(shape.locals as i32)));
        if let Some((align, _)) = shape.pointers.realign {
            code.push(round_down(SP, align));
        }
        if let Some(base_pointer) = shape.pointers.base_pointer {
            code.push(inst!(MOVr, base_pointer, SP));
        }
        code
    }

    fn epilogue(&self, shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
        if shape.saved.is_empty() {
            let mut code = add_constant(SP, SP, (shape.locals + shape.save_area) as i32);
            code.push(leave.clone());
            return code;
        }
        let mut code = Vec::new();
        let mut leave = leave.clone();
        // The address of a tail call must outlast the pop.
        if leave.is(&TCRETURNri) && shape.saved.contains(leave.register(0)) {
            code.push(inst!(MOVr, R12, leave.register(0)));
            leave.operands[0] = R12.into();
        }
        match shape.pointers.frame_pointer() {
            Some(frame_pointer) => code.push(inst!(MOVr, SP, frame_pointer)),
            None => code.extend(add_constant(SP, shape.pointers.base_pointer.unwrap_or(SP), shape.locals as i32)),
        }
        if leave.is(&BX_RET) && shape.save_area == 0 {
            let pop = writing(&LDMIA_RET, shape.saved.without(LR).with(PC));
            code.push(MachineInstr { implicit_uses: leave.implicit_uses, ..pop });
        } else {
            code.push(writing(&POP, shape.saved));
            code.extend(add_constant(SP, SP, shape.save_area as i32));
            code.push(leave);
        }
        code
    }

    fn address(&self, dst: PhysReg, base: PhysReg, offset: i32, _: bool) -> Vec<MachineInstr> {
        add_constant(dst, base, offset)
    }

    fn access_at(&self, access: &MachineInstr, base: PhysReg, offset: i32) -> Option<MachineInstr> {
        match access.desc.role(2) {
            Role::Immediate(range) if range.contains(offset) => {
                Some(access.with_operand(1, base).with_operand(2, offset))
            }
            _ => None,
        }
    }

    fn push(&self, register: PhysReg) -> Vec<MachineInstr> {
        vec![reading(&PUSH, RegSet::of(&[register]))]
    }

    fn pop(&self, register: PhysReg) -> Vec<MachineInstr> {
        vec![writing(&POP, RegSet::of(&[register]))]
    }
}

/// Computes `base + offset`, eight bits of the offset at a time.
pub fn add_constant(dst: PhysReg, mut base: PhysReg, offset: i32) -> Vec<MachineInstr> {
    let step = if offset < 0 { &SUBri } else { &ADDri };
    let mut code = Vec::new();
    let mut rest = offset.unsigned_abs();
    while rest != 0 {
        let even_place = rest.trailing_zeros() & !1;
        let piece = rest & (0xff << even_place);
        code.push(inst!(*step, dst, base, piece as i32));
        base = dst;
        rest -= piece;
    }
    if base != dst {
        code.push(inst!(MOVr, dst, base));
    }
    code
}

fn round_down(register: PhysReg, align: u32) -> MachineInstr {
    match align {
        ..=256 => inst!(BICri, register, register, align as i32 - 1),
        _ => inst!(BFC, register, register, 0, align.trailing_zeros() as i32),
    }
}

/// Moves the stack pointer down. The new bytes are those above the room for outgoing arguments.
pub fn allocate(dst: PhysReg, size: PhysReg, align: u32, shape: &FrameShape) -> Vec<MachineInstr> {
    let mut code = vec![inst!(SUBrr, dst, SP, size)];
    if align > STACK_ALIGN {
        code.push(round_down(dst, align));
    }
    code.push(inst!(MOVr, SP, dst));
    code.extend(add_constant(dst, dst, shape.outgoing as i32));
    code
}
