//! Keeps one copy of the instructions that several blocks end with. LLVM calls this tail merging.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::jumps;
use crate::machine::{BlockExit, BlockId, Effects, MachineFunction};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let blocks_before = function.blocks.len();
    let mut pending = blocks_with_one_destination(function);
    while let Some(blocks) = pending.pop() {
        for alike in ending_alike(function, &blocks) {
            let length = common_tail_length(function, &alike);
            if is_worth_sharing(function, &alike, length, alike.len() == blocks.len()) {
                share(function, &alike, length, target, recorder);
                // They all jump to one block now, and some may have more in common before that.
                pending.push(alike);
            }
        }
    }
    if function.blocks.len() > blocks_before {
        jumps::skip_empty_blocks(function, recorder);
    }
}

/// The sets of two or more blocks that lead to the same blocks, or that all return or stop.
fn blocks_with_one_destination(function: &MachineFunction) -> Vec<Vec<BlockId>> {
    let mut by_destination: BTreeMap<Option<[BlockId; 2]>, Vec<BlockId>> = BTreeMap::new();
    for block in function.listed() {
        let destination = match function.analyze_branch(block) {
            BlockExit::Jump(to) => Some([to, to]),
            BlockExit::Conditional { taken, otherwise } => Some([taken, otherwise]),
            BlockExit::Other if function.insts(block).last().is_some_and(|last| !last.has(Effects::BRANCH)) => None,
            BlockExit::Other => continue,
        };
        by_destination.entry(destination).or_default().push(block);
    }
    by_destination.into_values().filter(|blocks| blocks.len() > 1).collect()
}

/// The sets of two or more blocks that have the same instruction before their last, and the same last.
fn ending_alike(function: &MachineFunction, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
    let mut sets: Vec<Vec<BlockId>> = Vec::new();
    let mut set_with = FxHashMap::default();
    for &block in blocks {
        let Some(ending) = function.insts(block).last_chunk::<2>() else { continue };
        let key = ending.each_ref().map(|inst| (inst.desc, &inst.operands));
        let set = *set_with.entry(key).or_insert(sets.len());
        if set == sets.len() {
            sets.push(Vec::new());
        }
        sets[set].push(block);
    }
    sets.retain(|set| set.len() > 1);
    sets
}

fn common_tail_length(function: &MachineFunction, blocks: &[BlockId]) -> usize {
    let backwards = |block: BlockId| function.insts(block).iter().rev();
    let mut length = usize::MAX;
    for &block in &blocks[1..] {
        let pairs = backwards(block).zip(backwards(blocks[0])).take(length);
        length = pairs.take_while(|(one, other)| one.is_identical_to(other)).count();
    }
    length
}

/// `are_all` says whether nothing else leads where these blocks do. If not, the shared block may need a jump of its own.
fn is_worth_sharing(function: &MachineFunction, blocks: &[BlockId], length: usize, are_all: bool) -> bool {
    let is_conditional = matches!(function.analyze_branch(blocks[0]), BlockExit::Conditional { .. });
    let branches = if is_conditional { 2 } else { 1 };
    // A block that is nothing but the tail needs no jump: whatever leads to it can go to the shared one.
    let whole_blocks = blocks.iter().filter(|&&block| function.insts(block).len() == length).count();
    let saving = length.saturating_sub(branches) * (blocks.len() - 1) + whole_blocks.saturating_sub(1);
    saving > 1 || (saving == 1 && !is_conditional && are_all)
}

fn share(
    function: &mut MachineFunction,
    blocks: &[BlockId],
    length: usize,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let first = function.insts(blocks[0]);
    let tail = first[first.len() - length..].to_vec();
    let shared = function.add_block("", tail, recorder);
    for &block in blocks {
        function.replace_ending(block, length, vec![target.jump(shared)], recorder);
    }
    recorder.rule("merge-tails").explain(because!(
        "{blocks} end with the same {length} instructions, so they all jump to one copy of them, {shared}.",
        blocks = function.labels(blocks),
        length,
        shared = function.label(shared)
    ));
    recorder.finish(Kind::Rewrite);
}
