//! The Thumb1 code that sets up a frame, takes it down, grows it, and reaches into it.
//!
//! Few instructions can name sp, and their immediates are small, so anything large goes through a low register.

use super::branches::may_need_bl;
use super::instructions::*;
use super::late_instructions::*;
use super::machine::Thumb1Machine;
use crate::machine::{Effects, ImmediateRange, MachineFunction, MachineInstr, PhysReg, RegSet, inst};
use crate::target::machine::{FrameLowering, FrameShape};
use crate::targets::arm::aapcs::STACK_ALIGN;
use crate::targets::arm::machine::{padding_register, reading, with_return_address, writing};
use crate::targets::arm::registers::{LOW_REGISTERS, LR, PC, R3, R4, R12, SP};

/// Once it is saved it holds neither an argument nor a result.
const SCRATCH: PhysReg = R4;
/// The most that one instruction adds to sp, or takes from it.
const LARGEST_STEP: i32 = 508;
const LARGEST_OFFSET: i32 = 1020;
const OFFSET_FROM_SP: ImmediateRange = ImmediateRange::Between { lowest: 0, highest: LARGEST_OFFSET, step: 4 };

impl FrameLowering for Thumb1Machine {
    fn determine_callee_saves(&self, function: &MachineFunction, shape: &FrameShape) -> RegSet {
        let mut saved = shape.saved;
        // Padding may yet add a word.
        if takes_too_many_steps(shape.save_area + shape.locals + 4) || shape.pointers.realign.is_some() {
            saved.insert(SCRATCH);
        }
        if may_need_bl(function) {
            saved.insert(LR);
        }
        let makes_tail_call = || function.all_insts().any(|inst| inst.is(&TCRETURNri));
        if !high_registers(saved).is_empty() || (!saved.is_empty() && makes_tail_call()) {
            saved.insert(SCRATCH);
        }
        with_return_address(saved)
    }

    fn padding_register(&self, function: &MachineFunction, shape: &FrameShape) -> Option<PhysReg> {
        padding_register(function, shape)
    }

    fn prologue(&self, shape: &FrameShape) -> Vec<MachineInstr> {
        if shape.saved.is_empty() {
            return move_sp(-((shape.save_area + shape.locals) as i32));
        }
        let mut code = move_sp(-(shape.save_area as i32));
        let high = high_registers(shape.saved);
        code.push(reading(&tPUSH, shape.saved - high));
        for register in high.iter() {
            code.push(inst!(tMOVr, SCRATCH, register));
            code.extend(self.push(SCRATCH));
        }
        if let Some(frame_pointer) = shape.pointers.frame_pointer() {
            code.push(inst!(tMOVr, frame_pointer, SP));
        }
        code.extend(move_sp(-(shape.locals as i32)));
        if let Some((align, _)) = shape.pointers.realign {
            code.push(inst!(tMOVr, SCRATCH, SP));
            code.extend(round_down(SCRATCH, align));
            code.push(inst!(tMOVr, SP, SCRATCH));
        }
        if let Some(base_pointer) = shape.pointers.base_pointer {
            code.push(inst!(tMOVr, base_pointer, SP));
        }
        code
    }

    fn epilogue(&self, shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
        if shape.saved.is_empty() {
            let mut code = move_sp((shape.locals + shape.save_area) as i32);
            code.push(leave.clone());
            return code;
        }
        let mut code = Vec::new();
        if leave.is(&TCRETURNri) {
            code.push(inst!(tMOVr, R12, leave.register(0)));
        }
        if let Some(frame_pointer) = shape.pointers.frame_pointer() {
            code.push(inst!(tMOVr, SP, frame_pointer));
        } else {
            if let Some(base_pointer) = shape.pointers.base_pointer {
                code.push(inst!(tMOVr, SP, base_pointer));
            }
            code.extend(move_sp(shape.locals as i32));
        }
        let mut saved = shape.saved;
        while let Some(register) = high_registers(saved).last() {
            code.extend(self.pop(SCRATCH));
            code.push(inst!(tMOVr, register, SCRATCH));
            saved = saved.without(register);
        }
        let shape = &FrameShape { saved, ..*shape };
        let results = leave.implicit_uses;
        if leave.is(&TCRETURNri) {
            code.extend(restore_for_tail_call(shape));
            code.push(leave.with_operand(0, R12));
        } else if shape.save_area == 0 {
            let pop = writing(&tPOP_RET, shape.saved.without(LR).with(PC));
            code.push(MachineInstr { implicit_uses: results, ..pop });
        } else {
            code.extend(return_past_save_area(shape, results));
        }
        code
    }

    fn address(&self, dst: PhysReg, base: PhysReg, offset: i32, flags_live: bool) -> Vec<MachineInstr> {
        address(dst, base, offset, flags_live)
    }

    fn access_at(&self, access: &MachineInstr, base: PhysReg, offset: i32) -> Option<MachineInstr> {
        let (desc, range) = if base == SP {
            (access.desc, &OFFSET_FROM_SP)
        } else if access.has(Effects::LOAD) {
            (&tLDRi, &WORD_OFFSET)
        } else {
            (&tSTRi, &WORD_OFFSET)
        };
        if !range.contains(offset) {
            return None;
        }
        Some(MachineInstr { desc, ..access.with_operand(1, base).with_operand(2, offset) })
    }

    fn push(&self, register: PhysReg) -> Vec<MachineInstr> {
        vec![reading(&tPUSH, RegSet::of(&[register]))]
    }

    fn pop(&self, register: PhysReg) -> Vec<MachineInstr> {
        vec![writing(&tPOP, RegSet::of(&[register]))]
    }
}

/// Only inline assembly overwrites these. No push or pop can name them, so they go through a low register.
fn high_registers(saved: RegSet) -> RegSet {
    saved.without(LR) - LOW_REGISTERS
}

/// The callee needs the return address in lr, which no pop reaches, and r0 to r3 may all hold its arguments.
fn restore_for_tail_call(shape: &FrameShape) -> Vec<MachineInstr> {
    let low = shape.saved.without(LR);
    let mut code =
        vec![inst!(tLDRspi, SCRATCH, SP, 4 * low.count() as i32), inst!(tMOVr, LR, SCRATCH), writing(&tPOP, low)];
    code.extend(move_sp(4 + shape.save_area as i32));
    code
}

/// The save area must go after the return address is popped, and no pop reaches lr. So r3 carries the address.
fn return_past_save_area(shape: &FrameShape, results: RegSet) -> Vec<MachineInstr> {
    let mut code = Vec::new();
    let low = shape.saved.without(LR);
    if !low.is_empty() {
        code.push(writing(&tPOP, low));
    }
    let pop_address = writing(&tPOP, RegSet::of(&[R3]));
    let address = if results.contains(R3) {
        code.extend([inst!(tMOVr, R12, R3), pop_address, inst!(tMOVr, LR, R3), inst!(tMOVr, R3, R12)]);
        LR
    } else {
        code.push(pop_address);
        R3
    };
    code.extend(move_sp(shape.save_area as i32));
    code.push(MachineInstr { implicit_uses: results, ..inst!(tBX_RET_vararg, address) });
    code
}

/// A constant in fewer bytes than a load and its entry in the pool, if there is a way. It overwrites the flags.
pub fn computed_constant(dst: PhysReg, number: i32) -> Option<Vec<MachineInstr>> {
    let zeros = number.trailing_zeros() as i32;
    Some(match number {
        0..=255 => vec![inst!(tMOVi8, dst, number)],
        256..=510 => vec![inst!(tMOVi8, dst, 255), inst!(tADDi8, dst, dst, number - 255)],
        _ if BYTE.contains(!number) => vec![inst!(tMOVi8, dst, !number), inst!(tMVN, dst, dst)],
        _ if BYTE.contains(number >> zeros) => {
            vec![inst!(tMOVi8, dst, number >> zeros), inst!(tLSLri, dst, dst, zeros)]
        }
        _ => return None,
    })
}

fn constant(dst: PhysReg, number: i32, flags_live: bool) -> Vec<MachineInstr> {
    match computed_constant(dst, number) {
        Some(code) if !flags_live => code,
        _ => vec![inst!(tLDRpci, dst, number)],
    }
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
