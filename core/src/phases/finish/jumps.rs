//! Gets rid of blocks that do little or nothing but jump. LLVM does this in `BranchFolding.cpp`.

use crate::machine::{BlockExit, BlockId, Cfg, Effects, LiveRegs, Liveness, MachineFunction, MachineInstr, pseudo};
use crate::support::representatives::Representatives;
use crate::trace::{Kind, Recorder, because};

/// The most instructions that are made to run on a path that does not need them.
const LONGEST_ARM: usize = 3;
/// How far back to look for the instruction that sets the flags.
const LOOK_BACK: usize = 8;

pub fn skip_empty_blocks(function: &mut MachineFunction, recorder: &mut Recorder) {
    let listed = function.listed();
    // The block that an empty one leads to in the end stands for it.
    let mut ends = Representatives::new(function.blocks.len());
    let mut empty = Vec::new();
    for &block in &listed[1..] {
        let does_nothing = |inst: &MachineInstr| inst.is(&pseudo::IMPLICIT_DEF) || inst.has(Effects::BRANCH);
        let BlockExit::Jump(target) = function.analyze_branch(block) else { continue };
        // Of a loop of empty blocks, one leads to itself, and stays.
        if function.insts(block).iter().all(does_nothing) && ends.of(target.0) != block.0 {
            ends.replace(block.0, target.0);
            empty.push(block);
        }
    }

    let mut staying = listed;
    if !empty.is_empty() {
        let end_of: Vec<BlockId> = function.block_ids().map(|block| BlockId(ends.of(block.0))).collect();
        staying.retain(|&block| end_of[block.index()] == block);
        for &block in &staying {
            function.retarget(block, recorder, |target| end_of[target.index()]);
        }
        function.reorder(staying.clone(), recorder);
        recorder.rule("skip-empty-blocks").explain(because!(
            "Nothing happens in {blocks} but a jump, so each branch there goes straight to where that jump leads.",
            blocks = function.labels(&empty)
        ));
        recorder.finish(Kind::Rewrite);
    }
    for block in staying {
        remove_idle_branch(function, block, recorder);
    }
}

fn remove_idle_branch(function: &mut MachineFunction, block: BlockId, recorder: &mut Recorder) {
    if let BlockExit::Conditional { taken, otherwise } = function.analyze_branch(block)
        && taken == otherwise
    {
        let branch = function.insts(block).len() - 2;
        function.splice(block, branch..branch + 1, Vec::new(), recorder);
        recorder.explain(because!("Both ways out of {block} lead to one place.", block = function.label(block)));
        recorder.rule("remove-idle-branch").finish(Kind::Rewrite);
    }
}

/// Moves the few copies and constants of one arm of a branch to before the branch, which saves the arm's jump.
/// Says whether it moved any.
pub fn hoist_short_arms(function: &mut MachineFunction, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(function);
    let mut liveness = None;
    let mut jumps_to = vec![0; function.blocks.len()];
    for &block in &cfg.order {
        if let BlockExit::Jump(target) = function.analyze_branch(block) {
            jumps_to[target.index()] += 1;
        }
    }
    let mut has_hoisted = false;
    for &head in &cfg.order {
        let BlockExit::Conditional { taken, otherwise } = function.analyze_branch(head) else { continue };
        for (arm, other) in [(taken, otherwise), (otherwise, taken)] {
            let BlockExit::Jump(join) = function.analyze_branch(arm) else { continue };
            // The only jump to a block will fall through to it, and so costs nothing as it is.
            let will_fall_through = jumps_to[join.index()] < 2 && !cfg.is_back_edge(arm, join);
            let length = function.insts(arm).len() - 1;
            let body = &function.insts(arm)[..length];
            if cfg.predecessors(arm).len() > 1 || will_fall_through || !is_short(body) {
                continue;
            }
            let needed_by_other = liveness.get_or_insert_with(|| Liveness::new(function, &cfg)).at_start(other);
            let Some(at) = hoisting_point(function.insts(head), body, needed_by_other) else { continue };

            let moved = function.splice(arm, 0..length, Vec::new(), recorder);
            function.splice(head, at..at, moved, recorder);
            recorder.rule("hoist-short-arm").explain(because!(
                "{arm} only sets registers that {other} does not read, so it can do that before the branch in {head}.",
                arm = function.label(arm),
                other = function.label(other),
                head = function.label(head)
            ));
            recorder.finish(Kind::Rewrite);
            jumps_to[join.index()] -= 1;
            has_hoisted = true;
            break;
        }
    }
    if has_hoisted {
        skip_empty_blocks(function, recorder);
    }
    has_hoisted
}

fn is_short(arm: &[MachineInstr]) -> bool {
    arm.len() <= LONGEST_ARM && arm.iter().all(|inst| inst.is_copy() || inst.is_constant())
}

/// Where in `head` the arm's instructions could go without anything noticing.
fn hoisting_point(head: &[MachineInstr], arm: &[MachineInstr], needed_by_other: LiveRegs) -> Option<usize> {
    let branch = head.len() - 2;
    let reads = arm.iter().fold(LiveRegs::default(), |all, inst| all | inst.reads());
    let writes = arm.iter().fold(LiveRegs::default(), |all, inst| all | inst.writes());
    let written_registers = LiveRegs { flags: false, ..writes };
    if written_registers.overlaps(needed_by_other | head[branch].reads()) {
        return None;
    }
    if !writes.flags {
        return Some(branch);
    }

    // They overwrite the flags, so they must go above the instruction that starts to compute them.
    for at in (0..branch).rev().take(LOOK_BACK) {
        let inst = &head[at];
        if inst.has(Effects::SIDE_EFFECT)
            || inst.reads().overlaps(written_registers)
            || inst.writes().overlaps(written_registers | reads)
        {
            return None;
        }
        if inst.has(Effects::WRITES_FLAGS) && !inst.has(Effects::READS_FLAGS) {
            return if inst.is_pure() { Some(at) } else { None };
        }
    }
    None
}
