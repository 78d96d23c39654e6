//! Tells apart the ways in which a function uses an address.

use crate::ir::{Body, Constant, Operation, SymbolId, ValueId, ValueKind};
use crate::support::error::Span;

/// Every use of a value, except as the address of a load or a store.
pub fn address_taking_uses(body: &Body) -> Vec<(ValueId, Span)> {
    let mut uses = Vec::new();
    for block in &body.blocks {
        for phi in &block.phis {
            uses.extend(phi.incoming.iter().map(|&(_, value)| (value, phi.span)));
        }
        for instruction in &block.instructions {
            match &instruction.operation {
                Operation::Load { .. } => {}
                Operation::Store { value, .. } => uses.push((*value, instruction.span)),
                operation => uses.extend(operation.operands().into_iter().map(|value| (value, instruction.span))),
            }
        }
        uses.extend(block.terminator.operand().map(|value| (value, block.terminator_span)));
    }
    uses
}

/// The symbols whose addresses a constant holds, each with what is added to it.
pub fn symbols_in(body: &Body, value: ValueId) -> impl Iterator<Item = (SymbolId, i32)> {
    let leaves = match &body[value].kind {
        ValueKind::Constant(leaves) => leaves.as_slice(),
        ValueKind::Local(_) => &[],
    };
    leaves.iter().filter_map(|leaf| match *leaf {
        Constant::Address { symbol, offset } => Some((symbol, offset)),
        _ => None,
    })
}
