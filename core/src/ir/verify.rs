//! Checks what the parser cannot see in one instruction:
//!
//! - nothing branches to the entry block;
//! - a `musttail` call is the last thing that its function does;
//! - a phi has a value for each predecessor of its block, and for no other block;
//! - on every path to a use, the value has been defined. A phi uses its value at the end of the predecessor.
//!
//! As in LLVM, the last rule does not apply to blocks that can never run.

use super::{BlockId, Body, Dominators, Operation, Terminator, ValueId};
use crate::support::error::{Error, Result, Span};

pub fn control_flow(body: &Body) -> Result<()> {
    edges(body)?;
    guaranteed_tail_calls(body)?;
    definitions_reach_uses(body)
}

fn edges(body: &Body) -> Result<()> {
    let predecessors = body.predecessors();
    if let Some(&block) = predecessors[0].first() {
        let error = Error::at(body[block].terminator_span, "nothing may branch to a function's first block");
        return Err(error.with_hint("start the function with a new block that only branches to this one"));
    }
    for (block, predecessors) in body.blocks.iter().zip(&predecessors) {
        for phi in &block.phis {
            let has_value = |from: &&BlockId| phi.incoming.binary_search_by_key(*from, |entry| entry.0).is_ok();
            if let Some(&(from, _)) = phi.incoming.iter().find(|entry| predecessors.binary_search(&entry.0).is_err()) {
                let message =
                    format!("this phi names `%{}`, which does not branch to `%{}`", body[from].name, block.name);
                return Err(Error::at(phi.span, message));
            }
            if let Some(&from) = predecessors.iter().find(|from| !has_value(from)) {
                let message = format!("this phi has no value for `%{}`, which branches here", body[from].name);
                return Err(Error::at(phi.span, message));
            }
        }
    }
    Ok(())
}

fn guaranteed_tail_calls(body: &Body) -> Result<()> {
    for block in &body.blocks {
        for (instruction, position) in block.instructions.iter().zip(1..) {
            if !matches!(&instruction.operation, Operation::Call(call) if call.must_tail) {
                continue;
            }
            let is_returned = matches!(block.terminator, Terminator::Return(value) if value == instruction.result);
            if position != block.instructions.len() || !is_returned {
                return Err(Error::at(instruction.span, "a `ret` of its result must follow a `musttail` call"));
            }
        }
    }
    Ok(())
}

fn definitions_reach_uses(body: &Body) -> Result<()> {
    // Phis are at position 0, and instructions count from 1. Parameters and constants have no place.
    let mut places: Vec<Option<(BlockId, usize)>> = vec![None; body.values.len()];
    for block in body.block_ids() {
        for phi in &body[block].phis {
            places[phi.result.index()] = Some((block, 0));
        }
        for (instruction, position) in body[block].instructions.iter().zip(1..) {
            if let Some(result) = instruction.result {
                places[result.index()] = Some((block, position));
            }
        }
    }

    let dominators = Dominators::new(body);
    let check = |value: ValueId, block: BlockId, position: usize, span: Span| {
        let problem = match places[value.index()] {
            _ if !dominators.is_reachable(block) => return Ok(()),
            Some((home, defined)) if home == block && defined >= position => "is used before it is defined",
            Some((home, _)) if !dominators.dominates(home, block) => "is not defined on every path to this use",
            _ => return Ok(()),
        };
        Err(Error::at(span, format!("`%{}` {problem}", body.name(value))))
    };
    for block in body.block_ids() {
        for phi in &body[block].phis {
            for &(from, value) in &phi.incoming {
                check(value, from, usize::MAX, phi.span)?;
            }
        }
        for (instruction, position) in body[block].instructions.iter().zip(1..) {
            for value in instruction.operation.operands() {
                check(value, block, position, instruction.span)?;
            }
        }
        if let Some(value) = body[block].terminator.operand() {
            check(value, block, usize::MAX, body[block].terminator_span)?;
        }
    }
    Ok(())
}
