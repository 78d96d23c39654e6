//! The ARM code that sets up a frame, takes it down, and grows it.

use super::instructions::*;
use super::late_instructions::*;
use crate::machine::{MachineInstr, PhysReg, STACK_ALIGN, inst};
use crate::target::machine::FrameShape;
use crate::targets::arm::machine::{reading, writing};

const SP: PhysReg = PhysReg::SP;

/// Computes `base + offset`, eight bits of the offset at a time.
pub fn add_constant(dst: PhysReg, mut base: PhysReg, offset: i32) -> Vec<MachineInstr> {
    let mut code = Vec::new();
    let mut rest = offset.unsigned_abs();
    while rest != 0 {
        let piece = rest & 0xff << (rest.trailing_zeros() & !1);
        code.push(inst!(*if offset < 0 { &SUBri } else { &ADDri }, dst, base, piece as i32));
        (base, rest) = (dst, rest - piece);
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

pub fn prologue(shape: &FrameShape) -> Vec<MachineInstr> {
    if shape.saved.is_empty() {
        return add_constant(SP, SP, -((shape.save_area + shape.locals) as i32));
    }
    let mut code = add_constant(SP, SP, -(shape.save_area as i32));
    code.push(reading(&PUSH, shape.saved));
    code.extend(shape.anchors.realign.map(|(_, frame_pointer)| inst!(MOVr, frame_pointer, SP)));
    code.extend(add_constant(SP, SP, -(shape.locals as i32)));
    code.extend(shape.anchors.realign.map(|(align, _)| round_down(SP, align)));
    code.extend(shape.anchors.base_pointer.map(|base_pointer| inst!(MOVr, base_pointer, SP)));
    code
}

pub fn epilogue(shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
    if shape.saved.is_empty() {
        return [add_constant(SP, SP, (shape.locals + shape.save_area) as i32), vec![leave.clone()]].concat();
    }
    let mut code = match shape.anchors.realign {
        Some((_, frame_pointer)) => vec![inst!(MOVr, SP, frame_pointer)],
        None => add_constant(SP, shape.anchors.base_pointer.unwrap_or(SP), shape.locals as i32),
    };
    if leave.is(&BX_RET) && shape.save_area == 0 {
        let pop = writing(&LDMIA_RET, shape.saved.without(PhysReg::LR).with(PhysReg::PC));
        code.push(MachineInstr { implicit_uses: leave.implicit_uses, ..pop });
    } else {
        code.push(writing(&POP, shape.saved));
        code.extend(add_constant(SP, SP, shape.save_area as i32));
        code.push(leave.clone());
    }
    code
}

/// Moves the stack pointer down. The new bytes are those above the room for outgoing arguments.
pub fn allocate(dst: PhysReg, size: PhysReg, align: u32, shape: &FrameShape) -> Vec<MachineInstr> {
    let mut code = vec![inst!(SUBrr, dst, SP, size)];
    code.extend((align > STACK_ALIGN).then(|| round_down(dst, align)));
    code.push(inst!(MOVr, SP, dst));
    code.extend(add_constant(dst, dst, shape.outgoing as i32));
    code
}
