//! The soft-float procedure call standard (AAPCS), which ARM and Thumb1 code share.

use super::nodes;
use super::registers::{R0, R1, R2, R3};
use crate::dag::Op;
use crate::machine::PhysReg;
use crate::target::{ArgumentShape, Assignment, Assignments, CallingConvention};

/// The stack pointer is a multiple of this at every call.
pub const STACK_ALIGN: u32 = 8;

/// They hold arguments on the way in, and the result on the way out.
static REGISTERS: [PhysReg; 4] = [R0, R1, R2, R3];

pub struct Aapcs;

impl CallingConvention for Aapcs {
    /// An argument aligned to 8 starts at an even register, and one that does not fit goes on onto the stack.
    /// A register that is skipped stays unused.
    fn assign_arguments(&self, shapes: &[ArgumentShape]) -> Assignments {
        let mut arguments = Vec::with_capacity(shapes.len());
        let mut next_register: usize = 0;
        let mut stack_bytes: u32 = 0;
        for shape in shapes {
            let align = shape.align.max(4);
            let first = next_register.next_multiple_of(align as usize / 4).min(REGISTERS.len());
            next_register = (first + shape.words as usize).min(REGISTERS.len());
            let registers = &REGISTERS[first..next_register];

            let stack_offset = stack_bytes.next_multiple_of(align);
            stack_bytes = stack_offset + 4 * (shape.words - registers.len() as u32);
            arguments.push(Assignment { registers, stack_offset });
        }
        Assignments { arguments, free_registers: &REGISTERS[next_register..], stack_bytes }
    }

    fn argument_registers(&self) -> &'static [PhysReg] {
        &REGISTERS
    }

    fn result_registers(&self) -> &'static [PhysReg] {
        &REGISTERS
    }

    fn call(&self) -> Op {
        Op::Target(&nodes::CALL)
    }

    fn tail_call(&self) -> Op {
        Op::Target(&nodes::TC_RETURN)
    }

    fn ret(&self) -> Op {
        Op::Target(&nodes::RET_GLUE)
    }
}
