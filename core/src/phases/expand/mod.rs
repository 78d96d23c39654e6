//! Turns each select that the target cannot do in one instruction into a branch.
//!
//! Thumb1 has no conditional move, and a DAG cannot make blocks, so selection left a pseudo. Here its
//! block is cut in two around a branch, and a PHI takes one value or the other.
//!
//! Before: a block may hold selects.
//! After:  none does. The flags may be live from one block into the next.
//!
//! LLVM does this in `EmitInstrWithCustomInserter`. Both of our arms start empty: the allocator fills
//! them with whatever the PHIs need, constants included, and `finish` removes those that stay empty.

use rustc_hash::FxHashMap;

use crate::machine::{BlockId, Effects, InstrDesc, MachineFunction, MachineInstr, MachineOperand, VReg, inst, pseudo};
use crate::request::switches::Switches;
use crate::support::error::Result;
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(
    function: &mut MachineFunction,
    target: &dyn MachineTarget,
    _: &Switches,
    recorder: &mut Recorder,
) -> Result<()> {
    let Some(select) = target.facts().select else { return Ok(()) };
    let blocks = function.listed();
    let mut order = Vec::with_capacity(blocks.len());
    // For each block, the last of the pieces that it is cut into.
    let mut last_piece: Vec<BlockId> = (0..function.blocks.len() as u32).map(BlockId).collect();
    for &block in &blocks {
        // Cutting from the end moves each instruction only once.
        let groups = groups(function.insts(block), select, target);
        let pieces: Vec<_> = groups.iter().rev().map(|group| cut(function, block, group, target, recorder)).collect();
        order.push(block);
        order.extend(pieces.iter().rev().flatten());
        last_piece[block.index()] = pieces.first().map_or(block, |[_, _, rest]| *rest);
    }
    if order.len() == blocks.len() {
        return Ok(());
    }
    for block in blocks {
        let phis = function.insts(block).iter().take_while(|inst| inst.is(&pseudo::PHI)).count();
        for at in 0..phis {
            if function.insts(block)[at].incoming().any(|(_, from)| last_piece[from.index()] != from) {
                function.change(block, at, recorder, |phi| {
                    for operand in &mut phi.operands {
                        *operand = operand.block().map_or(operand.clone(), |from| last_piece[from.index()].into());
                    }
                });
            }
        }
    }
    function.reorder(order, recorder);
    recorder.rule("join-pieces").explain(because!(
        "The new blocks move to just after the ones they were cut from. A PHI that named a block that was cut \
         now names its last piece, which is where control comes from."
    ));
    recorder.finish(Kind::Rewrite);
    Ok(())
}

/// The indices of the selects in a block, grouped so that one branch serves each group.
fn groups(insts: &[MachineInstr], select: &'static InstrDesc, target: &dyn MachineTarget) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    // The last group's test while more may join it, and the group that defines each value.
    let mut open_test = None;
    let mut group_of: FxHashMap<VReg, usize> = FxHashMap::default();
    for (at, inst) in insts.iter().enumerate() {
        if inst.is(select) {
            let test = inst.number(3);
            match groups.last_mut() {
                Some(group) if open_test == Some(test) || open_test == Some(target.opposite(test)) => group.push(at),
                _ => groups.push(vec![at]),
            }
            open_test = Some(test);
            group_of.extend(inst.defined_values().map(|value| (value, groups.len())));
        } else if open_test.is_some() {
            // Whatever lies between the selects of a group ends up before all of them.
            let needs_a_select = inst.used_values().any(|value| group_of.get(&value) == Some(&groups.len()));
            open_test = open_test.filter(|_| !needs_a_select && !inst.has(Effects::WRITES_FLAGS));
        }
    }
    groups
}

/// Ends the block with a branch in place of a group of selects. Gives the two arms and the block where they meet.
fn cut(
    function: &mut MachineFunction,
    block: BlockId,
    group: &[usize],
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> [BlockId; 3] {
    let facts = target.facts();
    let [otherwise, taken, rest] = [0, 1, 2].map(|new| BlockId(function.blocks.len() as u32 + new));
    let insts = function.insts(block);
    let (first, last) = (&insts[group[0]], group[group.len() - 1]);
    let test = first.number(3);

    let mut choices: FxHashMap<&MachineOperand, [&MachineOperand; 2]> = FxHashMap::default();
    let mut phis = Vec::new();
    for select in group.iter().map(|&at| &insts[at]) {
        let arms = if select.number(3) == test { [1, 2] } else { [2, 1] }.map(|index| &select.operands[index]);
        // On each arm, an earlier select of the group is just what it chooses there.
        let arms = [0, 1].map(|arm| choices.get(arms[arm]).map_or(arms[arm], |earlier| earlier[arm]));
        let dst = &select.operands[0];
        choices.insert(dst, arms);
        phis.push(
            inst!(pseudo::PHI, dst.clone(), arms[0].clone(), otherwise, arms[1].clone(), taken).standing_for(select),
        );
    }
    let mut head: Vec<MachineInstr> =
        insts[group[0]..last].iter().filter(|inst| !inst.is(first.instruction)).cloned().collect();
    head.push(inst!(*facts.branch_if, taken, test).standing_for(first));
    head.push(inst!(*facts.jump, otherwise).standing_for(first));
    let jump = inst!(*facts.jump, rest).standing_for(first);

    recorder.rule("select-to-branch").explain(because!(
        "There is no conditional move, so {select} becomes a branch, and a PHI in {rest} takes the value of the \
         arm that ran.",
        select = function.quote(first),
        rest = function.label(rest)
    ));
    if group.len() > 1 {
        recorder.explain(because!("{count} selects test the same flags, so they share it.", count = group.len()));
    }
    let (end, name) = (insts.len(), function.blocks[block.index()].name.clone());
    function.add_block(name.clone(), vec![jump.clone()], recorder);
    function.add_block(name.clone(), vec![jump], recorder);
    let tail = function.splice(block, group[0]..end, head, recorder);
    phis.extend(tail.into_iter().skip(last + 1 - group[0]));
    function.add_block(name, phis, recorder);
    recorder.finish(Kind::Rewrite);
    [otherwise, taken, rest]
}
