//! Delays an update such as `i + 1` until the old `i` has had its last use, so that one register serves both.
//!
//! The scheduler sees one block's DAG, and not the PHI that joins the two values. LLVM has a scheduling
//! heuristic for this, and `TwoAddressInstructionPass.cpp` moves instructions for the same reason.

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, MachineInstr, VReg};
use crate::trace::{Kind, Recorder, because};

const LONGEST_DELAY: usize = 12;

pub fn run(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    for &block in &cfg.order {
        delay_constants(function, block, recorder);
    }
    let liveness = Liveness::of_flags(function, cfg);
    sink_into_arms(function, cfg, &liveness, recorder);

    let mut feeds_phi = vec![false; function.vreg_count as usize];
    for block in function.block_ids() {
        for input in function.phis(block).iter().flat_map(MachineInstr::used_values) {
            feeds_phi[input.index()] = true;
        }
    }
    for &block in &cfg.order {
        delay_updates(function, block, &feeds_phi, &liveness, recorder);
    }
}

fn delay_updates(
    function: &mut MachineFunction,
    block: BlockId,
    feeds_phi: &[bool],
    liveness: &Liveness,
    recorder: &mut Recorder,
) {
    let mut flags_live = liveness.flags_through(function, block);
    for at in (0..function.insts(block).len()).rev() {
        let insts = &function.insts(block)[at..];
        let Some((old, new)) = as_update(&insts[0], feeds_phi) else { continue };
        let Some(distance) = distance_to_last_use(insts, &flags_live[at..], old, new) else { continue };
        recorder.rule("delay-update").explain(because!(
            "{update} waits until after {user}, so that {new} can take the register of {old}.",
            update = function.quote(&insts[0]),
            user = function.quote(&insts[distance]),
            new,
            old
        ));
        function.move_first_to_end(block, at..at + distance + 1, recorder);
        flags_live.copy_within(at + 1..at + distance + 2, at);
        recorder.finish(Kind::Rewrite);
    }
}

/// For an instruction that is free to move and had best overwrite an input: that input, and its result.
fn as_update(inst: &MachineInstr, feeds_phi: &[bool]) -> Option<(VReg, VReg)> {
    let [result] = inst.results() else { return None };
    let old = inst.used_values().next()?;
    let new = result.value()?;
    let must_overwrite = inst.is_two_address() && !inst.has(Effects::COMMUTES);
    if is_free_to_move(inst) && (must_overwrite || feeds_phi[new.index()]) { Some((old, new)) } else { None }
}

/// How many instructions the first must pass to follow the last use of `old`, if it can.
fn distance_to_last_use(insts: &[MachineInstr], flags_live: &[bool], old: VReg, new: VReg) -> Option<usize> {
    let distance = (1..insts.len().min(LONGEST_DELAY)).rfind(|&at| insts[at].uses(old))?;
    let is_in_the_way = |inst: &MachineInstr| {
        inst.uses(new)
            || inst.has(Effects::CALL | Effects::FIXED_REGISTERS | Effects::BRANCH)
            || inst.passes().is_some()
    };
    let spoils_flags = insts[0].has(Effects::WRITES_FLAGS) && (flags_live[1] || flags_live[distance + 1]);
    if spoils_flags || insts[1..=distance].iter().any(is_in_the_way) { None } else { Some(distance) }
}

fn is_free_to_move(inst: &MachineInstr) -> bool {
    inst.is_pure() && !inst.has(Effects::LOAD | Effects::READS_FLAGS) && !inst.is_phi()
}

/// In "a = 0; compare x with y; if less, a = 1", `a` can have the register of `x` only if it follows the comparison.
fn delay_constants(function: &mut MachineFunction, block: BlockId, recorder: &mut Recorder) {
    for at in (0..function.insts(block).len()).rev() {
        let insts = &function.insts(block)[at..];
        if !insts[0].is_constant() || insts[0].has(Effects::WRITES_FLAGS) {
            continue;
        }
        let Some(constant) = insts[0].defined_values().next() else { continue };
        let Some(distance) = insts.iter().take(LONGEST_DELAY).position(|inst| inst.uses(constant)) else { continue };
        let user = &insts[distance];
        let is_conditional_move = user.has(Effects::SELECT) && user.is_two_address();
        let passes_comparison = insts[..distance].iter().any(|inst| inst.has(Effects::WRITES_FLAGS));
        if !is_conditional_move || !passes_comparison {
            continue;
        }
        recorder.rule("delay-constant").explain(because!(
            "{constant} waits until just before {user}, so that it can take a register that the comparison frees.",
            constant = function.quote(&insts[0]),
            user = function.quote(user)
        ));
        function.move_first_to_end(block, at..at + distance, recorder);
        recorder.finish(Kind::Rewrite);
    }
}

/// For `c ? f(x) : x`, computes `f(x)` on the arm that wants it, where it can overwrite `x`.
fn sink_into_arms(function: &mut MachineFunction, cfg: &Cfg, liveness: &Liveness, recorder: &mut Recorder) {
    let mut use_counts = vec![0_u32; function.vreg_count as usize];
    for value in function.all_insts().flat_map(MachineInstr::used_values) {
        use_counts[value.index()] += 1;
    }
    for &join in &cfg.order {
        if cfg.predecessors(join).len() != 2 || liveness.at_start(join).flags {
            continue;
        }
        let [phi] = function.phis(join) else { continue };
        let inputs: Vec<(VReg, BlockId)> = phi.incoming().collect();
        let [one, other] = inputs[..] else { continue };
        for ((new, arm), (old, _)) in [(one, other), (other, one)] {
            let &[head] = cfg.predecessors(arm) else { continue };
            if use_counts[new.index()] != 1 || function.insts(arm).len() != 1 {
                continue;
            }
            let Some(at) = sinkable_update(function.insts(head), old, new) else { continue };
            recorder.rule("delay-update").explain(because!(
                "Only the path through {arm} needs {update}, and there it can overwrite its input.",
                arm = function.label(arm),
                update = function.quote(&function.insts(head)[at])
            ));
            let update = function.splice(head, at..at + 1, Vec::new(), recorder);
            function.splice(arm, 0..0, update, recorder);
            recorder.finish(Kind::Rewrite);
            break;
        }
    }
}

/// The index of the instruction near the end of a block that makes `new` from `old`, if the block can do without it.
fn sinkable_update(insts: &[MachineInstr], old: VReg, new: VReg) -> Option<usize> {
    let at = (0..insts.len()).rev().take(LONGEST_DELAY).find(|&at| insts[at].results() == [new.into()])?;
    let update = &insts[at];
    let next_with_flags = insts[at + 1..].iter().find(|inst| inst.has(Effects::READS_FLAGS | Effects::WRITES_FLAGS));
    let are_its_flags_read =
        update.has(Effects::WRITES_FLAGS) && next_with_flags.is_none_or(|inst| inst.has(Effects::READS_FLAGS));
    if is_free_to_move(update) && update.uses(old) && !are_its_flags_read { Some(at) } else { None }
}
