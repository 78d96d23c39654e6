//! Gives the far fields of a large struct a nearer base to share.
//!
//! An offset that is out of an instruction's reach must be made in a register for each access. LLVM does this in
//! `CodeGenPrepare::splitLargeGEPOffsets`.

use super::uses::Uses;
use crate::dag::{Indexing, MemOperand};
use crate::ir::{BlockId, Body, Dominators, Instruction, Operation, TypeId, ValueId, ValueKind};
use crate::target::Target;
use crate::trace::{Kind, Recorder, because};

/// The new base takes up to two instructions, and saves one for each access.
const FEWEST_SHARERS: usize = 3;

/// A load or a store at a constant offset that it has no room for.
struct FarAccess {
    base: ValueId,
    offset: i32,
    memory: MemOperand,
    block: BlockId,
    at: usize,
}

pub fn run(body: &mut Body, target: &dyn Target, recorder: &mut Recorder) {
    let reaches =
        |access: &FarAccess, from: i32| target.allows_offset(&access.memory, Indexing::None, access.offset - from);
    let uses = Uses::of(body);
    let mut accesses = offset_accesses(body, &uses);
    accesses.retain(|access| !reaches(access, 0));
    if accesses.len() < FEWEST_SHARERS {
        return;
    }
    accesses.sort_by_key(|access| (access.base, access.offset));
    let dominators = Dominators::new(body);
    let mut rest = &accesses[..];
    while let Some(first) = rest.first() {
        let base = first.base;
        let offset = first.offset & !3;
        let count = 1 + rest[1..].iter().take_while(|access| access.base == base && reaches(access, offset)).count();
        let group = &rest[..count];
        rest = &rest[count..];
        let mut home = first.block;
        for access in group {
            while !dominators.dominates(home, access.block) {
                home = dominators.parent(home).unwrap_or(BlockId::ENTRY);
            }
        }
        // Within one graph, the combiner would only add the two offsets together again.
        let sharers = || group.iter().filter(|access| access.block != home);
        if sharers().count() < FEWEST_SHARERS {
            continue;
        }
        let near = add_address(body, home, base, offset);
        for access in sharers() {
            let field = add_address(body, home, near, access.offset - offset);
            if let Operation::Load { address, .. } | Operation::Store { address, .. } =
                &mut body[access.block].instructions[access.at].operation
            {
                *address = field;
            }
        }
        recorder.rule("share-far-base").span(body[home].terminator_span).explain(because!(
            "{count} accesses are too far from %{base} for an instruction's offset, so they share %{near}, which is {offset} bytes on.",
            count = sharers().count(),
            base = body.name(base).to_string(),
            near = body.name(near).to_string(),
            offset
        ));
        recorder.finish(Kind::Rewrite);
    }
}

fn offset_accesses(body: &Body, uses: &Uses) -> Vec<FarAccess> {
    let mut accesses = Vec::new();
    for block in body.block_ids() {
        for (at, instruction) in body[block].instructions.iter().enumerate() {
            let (value, address) = match (&instruction.operation, instruction.result) {
                (&Operation::Load { address, .. }, Some(value)) | (&Operation::Store { value, address, .. }, _) => {
                    (value, address)
                }
                _ => continue,
            };
            if let Some(&Operation::Address { base, offset: offset @ 0.., ref indices }) =
                uses.definition(body, address)
                && indices.is_empty()
                && !matches!(uses.definition(body, base), Some(Operation::Alloca { .. }))
            {
                let memory = MemOperand::new(body[value].ty.int_bits().unwrap_or(32), 1);
                accesses.push(FarAccess { base, offset, memory, block, at });
            }
        }
    }
    accesses
}

/// It goes at the end of the block, and `sink` then repeats a near one wherever it is used.
fn add_address(body: &mut Body, block: BlockId, base: ValueId, offset: i32) -> ValueId {
    let result = body.add_value(TypeId::POINTER, ValueKind::Local(format!("near.{}", body.values.len()).into()));
    let operation = Operation::Address { base, offset, indices: Vec::new() };
    let span = body[block].terminator_span;
    body[block].instructions.push(Instruction { result: Some(result), operation, span });
    result
}
