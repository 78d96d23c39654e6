//! Removes what would waste a register: blocks that never run, copies between values, and unused results.

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, MachineInstr, MachineOperand, VReg};
use crate::phases::patch::Patch;
use crate::support::representatives::Representatives;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    remove_unreached_blocks(function, cfg, recorder);
    trim_phis(function, cfg, recorder);
    forward_copies(function, cfg, recorder);
    remove_unused(function, cfg, recorder);
}

fn remove_unreached_blocks(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let (reached, unreached): (Vec<_>, Vec<_>) = function.listed().into_iter().partition(|&block| cfg.reaches(block));
    if !unreached.is_empty() {
        function.reorder(reached, recorder);
        recorder.explain(because!("No path from the entry reaches {blocks}.", blocks = function.labels(&unreached)));
        recorder.rule("remove-unreached-blocks").finish(Kind::Rewrite);
    }
}

/// A branch that was folded away leaves its block named in the PHIs of its old target.
fn trim_phis(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let mut leads_to = vec![None; function.blocks.len()];
    for &block in &cfg.order {
        for from in cfg.predecessors(block) {
            leads_to[from.index()] = Some(block);
        }
        let is_predecessor = |from: BlockId| leads_to[from.index()] == Some(block);
        for at in 0..function.phis(block).len() {
            let phi = &function.insts(block)[at];
            if phi.incoming().all(|(_, from)| is_predecessor(from)) {
                continue;
            }
            let mut operands = phi.results().to_vec();
            for (value, from) in phi.incoming().filter(|&(_, from)| is_predecessor(from)) {
                operands.extend([MachineOperand::from(value), MachineOperand::from(from)]);
            }
            recorder.explain(because!("{phi} names a block that no longer leads here.", phi = function.quote(phi)));
            function.change(block, at, recorder, |phi| phi.operands = operands.into());
            recorder.rule("trim-phi").finish(Kind::Rewrite);
        }
    }
}

/// In SSA form neither side of a copy ever changes, so the original can stand in for the copy everywhere.
fn forward_copies(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let originals = find_originals(function, cfg);
    let is_copy = |value: VReg| originals[value.index()] != value;
    let count = (0..function.vreg_count).filter(|&number| is_copy(VReg(number))).count();
    if count == 0 {
        return;
    }
    for &block in &cfg.order {
        let mut patch = Patch::new(block);
        for (at, inst) in function.insts(block).iter().enumerate() {
            if inst.defined_values().any(is_copy) {
                patch.remove(at, recorder);
            }
        }
        patch.apply(function);
        for at in 0..function.insts(block).len() {
            if !function.insts(block)[at].used_values().any(is_copy) {
                continue;
            }
            function.change(block, at, recorder, |inst| {
                for operand in &mut inst.operands {
                    if let Some(value) = operand.value() {
                        *operand = originals[value.index()].into();
                    }
                }
            });
        }
    }
    recorder.rule("forward-copies").explain(because!(
        "A virtual register is written only once, so whatever reads a copy of one can read the original instead. \
         Copies removed: {count}.",
        count
    ));
    recorder.finish(Kind::Rewrite);
}

/// By value, the one that it is a copy of, or else itself. A PHI of only one value is a copy too.
fn find_originals(function: &MachineFunction, cfg: &Cfg) -> Vec<VReg> {
    let mut originals = Representatives::new(function.vreg_count as usize);
    // A PHI at the top of a loop is seen to be a copy only once the copies in the loop are known.
    for _ in 0..2 {
        let insts = cfg.order.iter().flat_map(|&block| function.insts(block));
        for inst in insts.filter(|inst| inst.is_copy() || inst.is_phi()) {
            let Some(VReg(dst)) = inst.defined_values().next() else { continue };
            if originals.of(dst) != dst {
                continue;
            }
            let mut sources = inst.used_values().map(|value| originals.of(value.0)).filter(|&source| source != dst);
            let Some(first) = sources.next() else { continue };
            let are_all_the_same = sources.all(|other| other == first);
            drop(sources);
            if are_all_the_same {
                originals.replace(dst, first);
            }
        }
    }
    (0..function.vreg_count).map(|number| VReg(originals.of(number))).collect()
}

/// Marks what the instructions with effects read, then what those values were made from, and sweeps away the rest.
fn remove_unused(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let flags = Liveness::of_flags(function, cfg);
    let value_count = function.vreg_count as usize;
    let mut definitions: Vec<Option<&MachineInstr>> = vec![None; value_count];
    let mut pending = Vec::with_capacity(value_count);
    // From the end of each block to its start.
    let mut removable = Vec::with_capacity(value_count);
    for &block in &cfg.order {
        let mut are_flags_live = flags.at_end(block).flags;
        for (at, inst) in function.insts(block).iter().enumerate().rev() {
            let makes_live_flags = inst.has(Effects::WRITES_FLAGS) && are_flags_live;
            if inst.is_pure() && inst.passes().is_none() && !makes_live_flags {
                for value in inst.defined_values() {
                    definitions[value.index()] = Some(inst);
                }
                removable.push((block, at));
            } else {
                pending.extend(inst.used_values());
            }
            are_flags_live = inst.are_flags_live_before(are_flags_live);
        }
    }

    let mut is_needed = vec![false; value_count];
    while let Some(value) = pending.pop() {
        if !is_needed[value.index()] {
            is_needed[value.index()] = true;
            pending.extend(definitions[value.index()].into_iter().flat_map(MachineInstr::used_values));
        }
    }

    removable.retain(|&(block, at)| !function.insts(block)[at].defined_values().any(|value| is_needed[value.index()]));
    for unused in removable.chunk_by(|(one, _), (other, _)| one == other) {
        let (block, _) = unused[0];
        let mut patch = Patch::new(block);
        for &(_, at) in unused.iter().rev() {
            patch.remove(at, recorder);
            let inst = &function.insts(block)[at];
            recorder.explain(because!("Nothing needs the result of {inst}.", inst = function.quote(inst)));
            recorder.rule("remove-unused").finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}
