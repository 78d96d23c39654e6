//! Gets rid of blocks that do little or nothing but jump. LLVM does this in `BranchFolding.cpp`.

use crate::machine::{BlockId, Cfg, Effects, Exit, Live, Liveness, MachineFunction, MachineInstr, pseudo};
use crate::trace::{Kind, Recorder, because};

/// The most instructions that are made to run on a path that does not need them.
const LONGEST_ARM: usize = 3;
/// How far back to look for the instruction that sets the flags.
const LOOK_BACK: usize = 8;

pub fn skip_empty_blocks(function: &mut MachineFunction, recorder: &mut Recorder) {
    let listed = function.listed();
    let mut next: Vec<BlockId> = (0..function.blocks.len() as u32).map(BlockId).collect();
    let end_of = |next: &mut [BlockId], mut block: BlockId| {
        while next[block.index()] != block {
            next[block.index()] = next[next[block.index()].index()];
            block = next[block.index()];
        }
        block
    };
    let mut empty = Vec::new();
    for &block in &listed[1..] {
        let does_nothing = |inst: &MachineInstr| inst.is(&pseudo::IMPLICIT_DEF) || inst.has(Effects::BRANCH);
        if let (Exit::Jump(target), true) = (function.exit(block), function.insts(block).iter().all(does_nothing)) {
            // Of a loop of empty blocks, one leads to itself, and stays.
            next[block.index()] = end_of(&mut next, target);
            empty.extend((next[block.index()] != block).then_some(block));
        }
    }
    empty.iter().for_each(|&block| next[block.index()] = end_of(&mut next, block));
    let staying: Vec<BlockId> = listed.into_iter().filter(|&block| next[block.index()] == block).collect();
    for &block in &staying {
        function.retarget(block, recorder, |target| next[target.index()]);
    }
    if !empty.is_empty() {
        function.reorder(staying.clone(), recorder);
        recorder.rule("skip-empty-blocks").explain(because!(
            "Nothing happens in {blocks} but a jump, so each branch there goes straight to where that jump leads.",
            blocks = empty.iter().map(|&block| function.label(block)).collect::<Vec<_>>().join(", ")
        ));
        recorder.finish(Kind::Rewrite);
    }
    for block in staying {
        if matches!(function.exit(block), Exit::Choice { taken, otherwise, .. } if taken == otherwise) {
            let choice = function.insts(block).len() - 2;
            function.splice(block, choice..choice + 1, Vec::new(), recorder);
            recorder.explain(because!("Both ways out of {block} lead to one place.", block = function.label(block)));
            recorder.rule("remove-idle-branch").finish(Kind::Rewrite);
        }
    }
}

/// Moves the few copies and constants of one arm of a choice to before the choice, which saves the arm's jump.
/// Says whether it moved any.
pub fn hoist_short_arms(function: &mut MachineFunction, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(function);
    let mut liveness = None;
    let mut jumps_to = vec![0; function.blocks.len()];
    for &block in &cfg.order {
        if let Exit::Jump(target) = function.exit(block) {
            jumps_to[target.index()] += 1;
        }
    }
    let mut changed = false;
    for &head in &cfg.order {
        let Exit::Choice { taken, otherwise, .. } = function.exit(head) else { continue };
        for (arm, other) in [(taken, otherwise), (otherwise, taken)] {
            let Exit::Jump(join) = function.exit(arm) else { continue };
            // The only jump to a block will fall through to it, and so costs nothing as it is.
            if cfg.predecessors(arm).len() > 1 || jumps_to[join.index()] < 2 && !cfg.closes_loop(arm, join) {
                continue;
            }
            let body = 0..function.insts(arm).len() - 1;
            if !is_short(&function.insts(arm)[body.clone()]) {
                continue;
            }
            let liveness = liveness.get_or_insert_with(|| Liveness::new(function, &cfg));
            let Some(at) =
                hoisting_point(function.insts(head), &function.insts(arm)[body.clone()], liveness.at_start(other))
            else {
                continue;
            };
            let moved = function.splice(arm, body, Vec::new(), recorder);
            function.splice(head, at..at, moved, recorder);
            recorder.rule("hoist-short-arm").explain(because!(
                "{arm} only sets registers that {other} does not read, so it can do that before the branch in {head}.",
                arm = function.label(arm),
                other = function.label(other),
                head = function.label(head)
            ));
            recorder.finish(Kind::Rewrite);
            jumps_to[join.index()] -= 1;
            changed = true;
            break;
        }
    }
    if changed {
        skip_empty_blocks(function, recorder);
    }
    changed
}

fn is_short(arm: &[MachineInstr]) -> bool {
    arm.len() <= LONGEST_ARM && arm.iter().all(|inst| inst.is(&pseudo::COPY) || inst.is_constant())
}

/// Where in `head` the arm's instructions could go without anything noticing.
fn hoisting_point(head: &[MachineInstr], arm: &[MachineInstr], needed_by_other: Live) -> Option<usize> {
    let reads = arm.iter().fold(Live::default(), |all, inst| all | inst.reads());
    let Live { registers, flags } = arm.iter().fold(Live::default(), |all, inst| all | inst.writes());
    let writes = Live { registers, flags: false };
    if writes.overlaps(needed_by_other) {
        return None;
    }
    let choice = head.len() - 2;
    if !flags {
        return Some(choice);
    }
    // They overwrite the flags, so they must go above the instruction that starts to compute them.
    let is_independent = |inst: &MachineInstr| {
        !inst.has(Effects::SIDE_EFFECT) && !inst.reads().overlaps(writes) && !inst.writes().overlaps(writes | reads)
    };
    let mut passable = (0..choice).rev().take(LOOK_BACK).take_while(|&at| is_independent(&head[at]));
    passable.find(|&at| head[at].writes().flags && !head[at].reads().flags).filter(|&at| head[at].is_pure())
}
