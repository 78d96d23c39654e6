//! The Thumb1 code that sets up a frame, takes it down, grows it, and reaches into it.
//!
//! Few instructions can name sp, and their immediates are small, so anything large goes through a low register.

use super::instructions::*;
use super::late_instructions::*;
use crate::machine::{MachineInstr, PhysReg, RegSet, STACK_ALIGN, inst};
use crate::target::machine::FrameShape;
use crate::targets::arm::machine::{reading, writing};

pub const SPARE: PhysReg = PhysReg(12);
const SP: PhysReg = PhysReg::SP;
/// Once it is saved it holds neither an argument nor a result.
const SCRATCH: PhysReg = PhysReg(4);
const LARGEST_STEP: i32 = 508;
const LARGEST_OFFSET: i32 = 1020;

pub fn sp_reaches(offset: i32) -> bool {
    offset & !LARGEST_OFFSET == 0
}

/// A constant in fewer bytes than a load and its entry in the pool, if there is a way. It overwrites the flags.
pub fn computed_constant(dst: PhysReg, number: i32) -> Option<Vec<MachineInstr>> {
    let (is_byte, zeros) = (BYTE.contains, number.trailing_zeros() as i32);
    Some(match number {
        0..=255 => vec![inst!(tMOVi8, dst, number)],
        256..=510 => vec![inst!(tMOVi8, dst, 255), inst!(tADDi8, dst, dst, number - 255)],
        _ if is_byte(!number) => vec![inst!(tMOVi8, dst, !number), inst!(tMVN, dst, dst)],
        _ if is_byte(number >> zeros) => vec![inst!(tMOVi8, dst, number >> zeros), inst!(tLSLri, dst, dst, zeros)],
        _ => return None,
    })
}

fn constant(dst: PhysReg, number: i32, flags_live: bool) -> Vec<MachineInstr> {
    computed_constant(dst, number).filter(|_| !flags_live).unwrap_or_else(|| vec![inst!(tLDRpci, dst, number)])
}

pub fn address(dst: PhysReg, base: PhysReg, offset: i32, flags_live: bool) -> Vec<MachineInstr> {
    // One instruction gets as near as it can without touching the flags.
    let near = if base == SP { offset.clamp(0, LARGEST_OFFSET) & !3 } else { 0 };
    let start = if near == 0 { inst!(tMOVr, dst, base) } else { inst!(tADDrSPi, dst, base, near) };
    match offset - near {
        0 => vec![start],
        1..=7 if !flags_live && base != SP => vec![inst!(tADDi3, dst, base, offset)],
        rest @ 1..=255 if !flags_live => vec![start, inst!(tADDi8, dst, dst, rest)],
        rest @ -255..0 if !flags_live => vec![start, inst!(tSUBi8, dst, dst, -rest)],
        _ => [constant(dst, offset, flags_live), vec![inst!(tADDhirr, dst, dst, base)]].concat(),
    }
}

fn takes_too_many_steps(bytes: u32) -> bool {
    bytes > 4 * LARGEST_STEP as u32
}

pub fn scratch(shape: &FrameShape) -> Option<PhysReg> {
    (takes_too_many_steps(shape.save_area + shape.locals) || shape.anchors.realign.is_some()).then_some(SCRATCH)
}

fn move_sp(bytes: i32) -> Vec<MachineInstr> {
    if takes_too_many_steps(bytes.unsigned_abs()) {
        return [constant(SCRATCH, bytes, false), vec![inst!(tADDhirr, SP, SP, SCRATCH)]].concat();
    }
    let step = if bytes < 0 { &tSUBspi } else { &tADDspi };
    let starts = (0..bytes.abs()).step_by(LARGEST_STEP as usize);
    starts.map(|done| inst!(*step, LARGEST_STEP.min(bytes.abs() - done))).collect()
}

fn round_down(register: PhysReg, align: u32) -> [MachineInstr; 2] {
    let zeros = align.trailing_zeros() as i32;
    [inst!(tLSRri, register, register, zeros), inst!(tLSLri, register, register, zeros)]
}

pub fn prologue(shape: &FrameShape) -> Vec<MachineInstr> {
    if shape.saved.is_empty() {
        return move_sp(-((shape.save_area + shape.locals) as i32));
    }
    let mut code = move_sp(-(shape.save_area as i32));
    code.push(reading(&tPUSH, shape.saved));
    code.extend(shape.anchors.realign.map(|(_, frame_pointer)| inst!(tMOVr, frame_pointer, SP)));
    code.extend(move_sp(-(shape.locals as i32)));
    if let Some((align, _)) = shape.anchors.realign {
        code.push(inst!(tMOVr, SCRATCH, SP));
        code.extend(round_down(SCRATCH, align));
        code.push(inst!(tMOVr, SP, SCRATCH));
    }
    code.extend(shape.anchors.base_pointer.map(|base_pointer| inst!(tMOVr, base_pointer, SP)));
    code
}

pub fn epilogue(shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
    if shape.saved.is_empty() {
        return [move_sp((shape.locals + shape.save_area) as i32), vec![leave.clone()]].concat();
    }
    let mut code = Vec::new();
    if let Some((_, frame_pointer)) = shape.anchors.realign {
        code.push(inst!(tMOVr, SP, frame_pointer));
    } else {
        code.extend(shape.anchors.base_pointer.map(|base_pointer| inst!(tMOVr, SP, base_pointer)));
        code.extend(move_sp(shape.locals as i32));
    }
    let results = leave.implicit_uses;
    let low = shape.saved.without(PhysReg::LR);
    if shape.save_area == 0 {
        code.push(MachineInstr { implicit_uses: results, ..writing(&tPOP_RET, low.with(PhysReg::PC)) });
    } else {
        // The save area must go after the return address is popped, and no pop reaches lr.
        let carrier = PhysReg(3);
        let pop_carrier = writing(&tPOP, RegSet::EMPTY.with(carrier));
        code.extend((!low.is_empty()).then(|| writing(&tPOP, low)));
        let address = if results.contains(carrier) {
            code.extend([inst!(tMOVr, SPARE, carrier), pop_carrier]);
            code.extend([inst!(tMOVr, PhysReg::LR, carrier), inst!(tMOVr, carrier, SPARE)]);
            PhysReg::LR
        } else {
            code.push(pop_carrier);
            carrier
        };
        code.extend(move_sp(shape.save_area as i32));
        code.push(MachineInstr { implicit_uses: results, ..inst!(tBX_RET_vararg, address) });
    }
    code
}

/// Moves the stack pointer down. The new bytes are those above the room for outgoing arguments.
pub fn allocate(dst: PhysReg, size: PhysReg, align: u32, shape: &FrameShape) -> Vec<MachineInstr> {
    let mut code = vec![inst!(tRSB, dst, size), inst!(tADDhirr, dst, dst, SP)];
    if align > STACK_ALIGN {
        code.extend(round_down(dst, align));
    }
    code.push(inst!(tMOVr, SP, dst));
    if shape.outgoing > 0 {
        code.extend(address(dst, SP, shape.outgoing as i32, false));
    }
    code
}
