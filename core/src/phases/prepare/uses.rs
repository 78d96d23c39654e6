//! Where each value of a body is defined, and how often it is used.

use crate::ir::{BlockId, Body, Operation, ValueId};

pub struct Uses(Vec<Facts>);

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Its block and its place there, if an instruction defines it.
    place: Option<(BlockId, usize)>,
    uses: u32,
    uses_as_address: u32,
}

impl Uses {
    pub fn of(body: &Body) -> Uses {
        let mut facts = vec![Facts::default(); body.values.len()];
        for id in body.block_ids() {
            let block = &body[id];
            for (at, instruction) in block.instructions.iter().enumerate() {
                instruction.result.into_iter().for_each(|result| facts[result.index()].place = Some((id, at)));
                instruction.operation.operands().into_iter().for_each(|operand| facts[operand.index()].uses += 1);
                if let Operation::Load { address, .. } | Operation::Store { address, .. } = instruction.operation {
                    facts[address.index()].uses_as_address += 1;
                }
            }
            let incoming = block.phis.iter().flat_map(|phi| &phi.incoming).map(|(_, value)| *value);
            incoming.chain(block.terminator.operand()).for_each(|operand| facts[operand.index()].uses += 1);
        }
        Uses(facts)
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
