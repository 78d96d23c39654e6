//! Keeps one copy of the instructions that several blocks end with. LLVM calls this tail merging.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::jumps;
use crate::machine::{BlockId, Effects, Exit, MachineFunction, MachineInstr, inst};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    // The blocks that lead to each pair of blocks, and under `None` those that return or stop.
    let mut by_destination: BTreeMap<Option<[BlockId; 2]>, Vec<BlockId>> = BTreeMap::new();
    for block in function.listed() {
        match function.exit(block) {
            Exit::Jump(to) => by_destination.entry(Some([to, to])).or_default().push(block),
            Exit::Choice { taken, otherwise, .. } => {
                by_destination.entry(Some([taken, otherwise])).or_default().push(block)
            }
            _ if function.insts(block).last().is_some_and(|last| !last.has(Effects::BRANCH)) => {
                by_destination.entry(None).or_default().push(block);
            }
            _ => {}
        }
    }
    let blocks_before = function.blocks.len();
    let mut pending: Vec<Vec<BlockId>> = by_destination.into_values().filter(|blocks| blocks.len() > 1).collect();
    while let Some(blocks) = pending.pop() {
        for alike in ending_alike(function, &blocks) {
            let tail = |block| function.insts(block).iter().rev();
            let shared_by_all = |length: usize, block| {
                tail(block).zip(tail(alike[0])).take(length).take_while(|(one, other)| one.same_as(other)).count()
            };
            let length = alike[1..].iter().copied().fold(usize::MAX, shared_by_all);
            // The shared block may need a jump of its own, unless nothing else leads where it does.
            let is_choice = matches!(function.exit(alike[0]), Exit::Choice { .. });
            // A block that is nothing but the tail needs no jump: whatever leads to it can go to the shared one.
            let whole = alike.iter().filter(|&&block| function.insts(block).len() == length).count();
            let saving =
                length.saturating_sub(1 + usize::from(is_choice)) * (alike.len() - 1) + whole.saturating_sub(1);
            if saving > 1 || saving == 1 && !is_choice && alike.len() == blocks.len() {
                share(function, &alike, length, target, recorder);
                pending.push(alike);
            }
        }
    }
    if function.blocks.len() > blocks_before {
        jumps::skip_empty_blocks(function, recorder);
    }
}

/// The sets of two or more blocks that have the same instruction before their last, and the same last.
fn ending_alike(function: &MachineFunction, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
    let mut sets: Vec<Vec<BlockId>> = Vec::new();
    let mut set_with = FxHashMap::default();
    for &block in blocks {
        let Some(ending) = function.insts(block).last_chunk::<2>() else { continue };
        let key = ending.each_ref().map(|inst| (inst.instruction, &inst.operands));
        let set = *set_with.entry(key).or_insert(sets.len());
        if set == sets.len() {
            sets.push(Vec::new());
        }
        sets[set].push(block);
    }
    sets.retain(|set| set.len() > 1);
    sets
}

fn share(
    function: &mut MachineFunction,
    blocks: &[BlockId],
    length: usize,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let shared = BlockId(function.blocks.len() as u32);
    let first = function.insts(blocks[0]);
    let tail: Vec<MachineInstr> = first[first.len() - length..].to_vec();
    function.add_block("", tail, recorder);
    for &block in blocks {
        let end = function.insts(block).len();
        function.splice(block, end - length..end, vec![inst!(*target.facts().jump, shared)], recorder);
    }
    recorder.rule("merge-tails").explain(because!(
        "{blocks} end with the same {length} instructions, so they all jump to one copy of them, {shared}.",
        blocks = blocks.iter().map(|&block| function.label(block)).collect::<Vec<_>>().join(", "),
        length,
        shared = function.label(shared)
    ));
    recorder.finish(Kind::Rewrite);
}
