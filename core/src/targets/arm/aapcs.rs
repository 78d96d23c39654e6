//! The soft-float procedure call standard (AAPCS), which ARM and Thumb1 code share.

use std::ops::Range;

use super::nodes;
use crate::dag::Op;
use crate::target::{ArgumentShape, Convention, Placement, Placements};

pub struct Aapcs;

const REGISTERS: u32 = 4;

impl Convention for Aapcs {
    /// An argument aligned to 8 starts at an even register, and one that does not fit goes on onto the stack.
    /// A register that is skipped stays unused.
    fn place_arguments(&self, shapes: &[ArgumentShape]) -> Placements {
        let (mut next, mut stack_bytes) = (0u32, 0u32);
        let mut place = |shape: &ArgumentShape| {
            let align = shape.align.max(4);
            let first = next.next_multiple_of(align / 4).min(REGISTERS);
            next = (first + shape.words).min(REGISTERS);
            let stack_offset = stack_bytes.next_multiple_of(align);
            stack_bytes = stack_offset + 4 * (shape.words - (next - first));
            Placement { registers: first as u8..next as u8, stack_offset }
        };
        let arguments = shapes.iter().map(&mut place).collect();
        Placements { arguments, free_registers: next as u8..REGISTERS as u8, stack_bytes }
    }

    fn registers(&self) -> Range<u8> {
        0..REGISTERS as u8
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
