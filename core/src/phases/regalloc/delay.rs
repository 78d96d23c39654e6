//! Delays an update such as `i + 1` until the old `i` has had its last use, so that one register serves both.
//!
//! The scheduler sees one block's DAG, and not the PHI that joins the two values. LLVM has a scheduling
//! heuristic for this, and `TwoAddressInstructionPass.cpp` moves instructions for the same reason.

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, MachineInstr, VReg, pseudo};
use crate::trace::{Kind, Recorder, because};

const LONGEST_DELAY: usize = 12;

pub fn run(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let mut feeds_phi = vec![false; function.vreg_count as usize];
    for phi in function.all_insts().filter(|inst| inst.is(&pseudo::PHI)) {
        phi.used_values().for_each(|input| feeds_phi[input.index()] = true);
    }
    delay_constants(function, cfg, recorder);
    let liveness = Liveness::of_flags(function, cfg);
    sink_into_arms(function, cfg, &liveness, recorder);
    for &block in &cfg.order {
        let mut flags_live = liveness.flags_through(function, block);
        for at in (0..function.insts(block).len()).rev() {
            let insts = &function.insts(block)[at..];
            let Some((old, new)) = update(&insts[0], &feeds_phi) else { continue };
            let Some(distance) = delay(insts, &flags_live[at..], old, new) else { continue };
            recorder.rule("delay-update").explain(because!(
                "{update} waits until after {user}, so that {new} can take the register of {old}.",
                update = function.quote(&insts[0]),
                user = function.quote(&insts[distance]),
                new,
                old
            ));
            let mut moved = insts[..=distance].to_vec();
            moved.rotate_left(1);
            function.splice(block, at..at + distance + 1, moved, recorder);
            flags_live.copy_within(at + 1..at + distance + 2, at);
            recorder.finish(Kind::Rewrite);
        }
    }
}

/// In `mov a, #0; cmp x, y; movlt a, #1`, the constant can have the register of `x` only if it follows the `cmp`.
fn delay_constants(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    for &block in &cfg.order {
        for at in (0..function.insts(block).len()).rev() {
            let insts = &function.insts(block)[at..];
            let is_movable = insts[0].is_constant() && !insts[0].has(Effects::WRITES_FLAGS);
            let Some(constant) = insts[0].defined_values().next().filter(|_| is_movable) else { continue };
            let uses_it = |inst: &MachineInstr| inst.used_values().any(|used| used == constant);
            let Some(distance) = insts.iter().take(LONGEST_DELAY).position(uses_it) else { continue };
            let is_conditional_move = insts[distance].test_index().is_some() && insts[distance].ties().next().is_some();
            if !is_conditional_move || !insts[..distance].iter().any(|inst| inst.has(Effects::WRITES_FLAGS)) {
                continue;
            }
            recorder.rule("delay-constant").explain(because!(
                "{constant} waits until just before {user}, so that it can take a register that the comparison frees.",
                constant = function.quote(&insts[0]),
                user = function.quote(&insts[distance])
            ));
            let mut moved = insts[..distance].to_vec();
            moved.rotate_left(1);
            function.splice(block, at..at + distance, moved, recorder);
            recorder.finish(Kind::Rewrite);
        }
    }
}

/// For `c ? f(x) : x`, computes `f(x)` on the arm that wants it, where it can overwrite `x`.
fn sink_into_arms(function: &mut MachineFunction, cfg: &Cfg, liveness: &Liveness, recorder: &mut Recorder) {
    let mut uses = vec![0_u32; function.vreg_count as usize];
    function.all_insts().flat_map(MachineInstr::used_values).for_each(|value| uses[value.index()] += 1);
    for &join in cfg.order.iter().filter(|&&join| cfg.predecessors(join).len() == 2 && !liveness.at_start(join).flags) {
        let [phi, next, ..] = function.insts(join) else { continue };
        if !phi.is(&pseudo::PHI) || next.is(&pseudo::PHI) {
            continue;
        }
        let inputs: Vec<(VReg, BlockId)> = phi.incoming().collect();
        let [one, other] = inputs[..] else { continue };
        let sinkable = |((new, arm), (old, _)): ((VReg, BlockId), (VReg, BlockId))| {
            let &[head] = cfg.predecessors(arm) else { return None };
            let insts = function.insts(head);
            let at = (0..insts.len()).rev().take(LONGEST_DELAY).find(|&at| insts[at].results() == [new.into()])?;
            let flags_are_read = insts[at + 1..]
                .iter()
                .find(|inst| inst.has(Effects::READS_FLAGS | Effects::WRITES_FLAGS))
                .is_none_or(|inst| inst.has(Effects::READS_FLAGS));
            let is_update = is_free_to_move(&insts[at]) && insts[at].used_values().any(|used| used == old);
            let is_alone = uses[new.index()] == 1 && function.insts(arm).len() == 1;
            (is_update && is_alone && !(insts[at].has(Effects::WRITES_FLAGS) && flags_are_read))
                .then_some((head, at, arm))
        };
        let Some((head, at, arm)) = [(one, other), (other, one)].into_iter().find_map(sinkable) else { continue };
        recorder.rule("delay-update").explain(because!(
            "Only the path through {arm} needs {update}, and there it can overwrite its input.",
            arm = function.label(arm),
            update = function.quote(&function.insts(head)[at])
        ));
        let update = function.splice(head, at..at + 1, Vec::new(), recorder);
        function.splice(arm, 0..0, update, recorder);
        recorder.finish(Kind::Rewrite);
    }
}

fn is_free_to_move(inst: &MachineInstr) -> bool {
    inst.is_pure() && !inst.has(Effects::LOAD | Effects::READS_FLAGS) && !inst.is(&pseudo::PHI)
}

/// For an instruction that is free to move and had best overwrite an input: that input, and its result.
fn update(inst: &MachineInstr, feeds_phi: &[bool]) -> Option<(VReg, VReg)> {
    let [result] = inst.results() else { return None };
    let (old, new) = (inst.used_values().next()?, result.value()?);
    let must_overwrite = inst.ties().next().is_some() && !inst.has(Effects::COMMUTES);
    (is_free_to_move(inst) && (must_overwrite || feeds_phi[new.index()])).then_some((old, new))
}

/// How many instructions the first must pass to follow the last use of `old`, if it can.
fn delay(insts: &[MachineInstr], flags_live: &[bool], old: VReg, new: VReg) -> Option<usize> {
    let uses = |at: usize, value| insts[at].used_values().any(|used| used == value);
    let distance = (1..insts.len().min(LONGEST_DELAY)).rfind(|&at| uses(at, old))?;
    let is_fixed = |inst: &MachineInstr| inst.has(Effects::CALL | Effects::BRANCH) || inst.passes().is_some();
    let spoils_flags = insts[0].has(Effects::WRITES_FLAGS) && (flags_live[1] || flags_live[distance + 1]);
    (!spoils_flags && (1..=distance).all(|at| !uses(at, new) && !is_fixed(&insts[at]))).then_some(distance)
}
