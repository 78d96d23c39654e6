//! Where each value of a body is defined, and how often it is used.

use crate::ir::{BlockId, Body, Operation, ValueId};

/// By value.
pub struct Uses(Vec<DefAndUses>);

#[derive(Clone, Copy, Default)]
struct DefAndUses {
    /// Its block and its place there, if an instruction defines it.
    place: Option<(BlockId, usize)>,
    uses: u32,
    uses_as_address: u32,
}

impl Uses {
    pub fn of(body: &Body) -> Uses {
        let mut values = vec![DefAndUses::default(); body.values.len()];
        for id in body.block_ids() {
            let block = &body[id];
            for (at, instruction) in block.instructions.iter().enumerate() {
                if let Some(result) = instruction.result {
                    values[result.index()].place = Some((id, at));
                }
                for operand in instruction.operation.operands() {
                    values[operand.index()].uses += 1;
                }
                if let Operation::Load { address, .. } | Operation::Store { address, .. } = instruction.operation {
                    values[address.index()].uses_as_address += 1;
                }
            }
            let incoming = block.phis.iter().flat_map(|phi| &phi.incoming).map(|(_, value)| *value);
            for operand in incoming.chain(block.terminator.operand()) {
                values[operand.index()].uses += 1;
            }
        }
        Uses(values)
    }

    pub fn count(&self, value: ValueId) -> u32 {
        self.0[value.index()].uses
    }

    pub fn is_only_an_address(&self, value: ValueId) -> bool {
        self.0[value.index()].uses_as_address == self.count(value)
    }

    pub fn home(&self, value: ValueId) -> Option<BlockId> {
        self.0[value.index()].place.map(|(block, _)| block)
    }

    pub fn definition<'b>(&self, body: &'b Body, value: ValueId) -> Option<&'b Operation> {
        self.0[value.index()].place.map(|(block, at)| &body[block].instructions[at].operation)
    }
}
