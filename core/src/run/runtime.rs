//! Runs the routines of the runtime library. Their names are reserved, so they mean the same at every level.

use super::abi::{join_words, words_of};
use super::value::RunValue;
use super::world::{RunResult, World};
use crate::ir::Abi;
use crate::semantics::{Arithmetic, NodeFlags};
use crate::support::int::Int;
use crate::target::emulation::Routine;

/// Takes what the argument registers hold, and gives the first result registers.
pub fn run(routine: Routine, world: &mut dyn World, arguments: &[RunValue]) -> RunResult<Vec<RunValue>> {
    let returns_destination = match routine {
        Routine::Computes { operation, widths } => {
            return Ok(compute(operation, widths, arguments, world.image().platform.is_big_endian));
        }
        Routine::Copies { may_overlap, align, returns_destination } => {
            world.copy((&arguments[0], align), (&arguments[1], align), &arguments[2], may_overlap)?;
            returns_destination
        }
        Routine::Fills { byte, length, align, returns_destination } => {
            let byte = byte.map_or_else(|| Int::zero(8).into(), |byte| arguments[byte].zext(8));
            world.fill((&arguments[0], align), &byte, &arguments[length])?;
            returns_destination
        }
    };
    Ok(if returns_destination { arguments[..1].to_vec() } else { Vec::new() })
}

fn compute(operation: Arithmetic, widths: &[u32], arguments: &[RunValue], big_endian: bool) -> Vec<RunValue> {
    let mut operands = Vec::new();
    let mut used = 0;
    for &width in widths {
        let words = &arguments[used..][..width as usize / 32];
        operands.push(join_words(words.iter().map(RunValue::low_word), width, big_endian));
        used += words.len();
    }
    // Without a result, the registers hold whatever any call leaves in them.
    let Some(results) = operation.fold(&operands) else { return Vec::new() };
    if operation.is_poison(NodeFlags::empty(), &operands, &vec![false; operands.len()]) {
        return Vec::new();
    }
    let read: Vec<&RunValue> = arguments[..used].iter().collect();
    let words = |result: Int| words_of(&RunValue::depending_on(result, &read), Abi::default(), big_endian, Int::zero);
    results.into_iter().flat_map(words).collect()
}
