//! Repeats a comparison or an address in each block that uses it.
//!
//! A graph sees a value from another block only as a register. With a copy of its own, a branch can read the
//! flags instead, and a load can take the offset. LLVM does this in `CodeGenPrepare.cpp`.

use rustc_hash::FxHashMap;

use super::uses::Uses;
use crate::ir::{BinaryOperator, BlockId, Body, Instruction, Operation, Terminator, ValueId};
use crate::support::error::Span;
use crate::trace::{Kind, Recorder, because};

/// The instruction that defines a value, and the block that it is in.
type Original = (BlockId, Operation);

pub fn run(body: &mut Body, recorder: &mut Recorder) {
    if body.blocks.len() == 1 {
        return;
    }
    let originals = worth_repeating(body);
    for block in body.block_ids() {
        let old = std::mem::take(&mut body[block].instructions);
        let mut sinker = Sinker { body, recorder, originals: &originals, block, copies: FxHashMap::default() };
        for mut instruction in old {
            if let Operation::Load { address: value, .. }
            | Operation::Store { address: value, .. }
            | Operation::Select { condition: value, .. } = &mut instruction.operation
            {
                *value = sinker.local(*value, instruction.span);
            }
            sinker.body[block].instructions.push(instruction);
        }
        if let Terminator::Branch { condition, if_true, if_false } = sinker.body[block].terminator {
            let condition = sinker.local(condition, sinker.body[block].terminator_span);
            body[block].terminator = Terminator::Branch { condition, if_true, if_false };
        }
    }
}

fn worth_repeating(body: &Body) -> FxHashMap<ValueId, Original> {
    let uses = Uses::of(body);
    let mut originals = FxHashMap::default();
    let mut add = |value: ValueId, operation: &Operation| {
        if let Some(home) = uses.home(value) {
            originals.insert(value, (home, operation.clone()));
        }
    };
    for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
        let Some(result) = instruction.result else { continue };
        let operation = &instruction.operation;
        match *operation {
            Operation::Address { ref indices, .. } if indices.is_empty() && uses.is_only_an_address(result) => {
                add(result, operation)
            }
            Operation::Compare { left, right, .. } => {
                add(result, operation);
                // A test of some bits is one instruction, mask and all.
                if let Some(masking @ Operation::Binary { operator: BinaryOperator::And, right: mask, .. }) =
                    uses.definition(body, left)
                    && uses.count(left) == 1
                    && body.as_int(*mask).is_some()
                    && body.as_int(right).is_some_and(|int| int.is_zero())
                {
                    add(left, masking);
                }
            }
            _ => {}
        }
    }
    originals
}

struct Sinker<'a> {
    body: &'a mut Body,
    recorder: &'a mut Recorder,
    originals: &'a FxHashMap<ValueId, Original>,
    block: BlockId,
    copies: FxHashMap<ValueId, ValueId>,
}

impl Sinker<'_> {
    /// This block's own copy of the value, if it should have one.
    fn local(&mut self, value: ValueId, span: Span) -> ValueId {
        let Some((home, operation)) = self.originals.get(&value).filter(|(home, _)| *home != self.block) else {
            return value;
        };
        if let Some(copy) = self.copies.get(&value) {
            return *copy;
        }
        let mut operation = operation.clone();
        if let Operation::Compare { left, .. } = &mut operation
            && let Some((_, Operation::Binary { .. })) = self.originals.get(left)
        {
            *left = self.local(*left, span);
        }
        let copy = self.body.add_value(self.body[value].ty, self.body[value].kind.clone());
        self.body[self.block].instructions.push(Instruction { result: Some(copy), operation, span });
        self.copies.insert(value, copy);
        self.recorder.rule("sink-into-user").span(span).explain(because!(
            "%{name} comes from %{home}, but %{block} can use it for less if it computes it again.",
            name = self.body.name(value).to_string(),
            home = self.body[*home].name.clone(),
            block = self.body[self.block].name.clone()
        ));
        self.recorder.finish(Kind::Rewrite);
        copy
    }
}
