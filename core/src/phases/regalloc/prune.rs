//! Removes what would waste a register: blocks that never run, copies between values, and unused results.

use crate::machine::{Cfg, Effects, MachineFunction, MachineInstr, MachineOperand, VReg, pseudo};
use crate::phases::patch::Patch;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    remove_unreached_blocks(function, cfg, recorder);
    forward_copies(function, cfg, recorder);
    remove_unused(function, cfg, recorder);
}

fn remove_unreached_blocks(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let (reached, unreached): (Vec<_>, Vec<_>) = function.listed().into_iter().partition(|&block| cfg.reaches(block));
    if !unreached.is_empty() {
        function.reorder(reached, recorder);
        recorder.rule("remove-unreached-blocks").explain(because!(
            "No path from the entry reaches {blocks}.",
            blocks = unreached.iter().map(|&block| function.label(block)).collect::<Vec<_>>().join(", ")
        ));
        recorder.finish(Kind::Rewrite);
    }
    // A branch that was folded away leaves its block named in the PHIs of its old target.
    let mut leads_to = vec![None; function.blocks.len()];
    for &block in &cfg.order {
        cfg.predecessors(block).iter().for_each(|from| leads_to[from.index()] = Some(block));
        let is_real =
            |pair: &&[MachineOperand]| pair[1].block().is_some_and(|from| leads_to[from.index()] == Some(block));
        for at in 0..function.insts(block).iter().take_while(|inst| inst.is(&pseudo::PHI)).count() {
            let phi = &function.insts(block)[at];
            if !phi.inputs().chunks(2).all(|pair| is_real(&pair)) {
                let real = phi.inputs().chunks(2).filter(is_real).flatten();
                let operands = phi.results().iter().chain(real).cloned().collect();
                recorder.rule("trim-phi");
                recorder.explain(because!("{phi} names a block that no longer leads here.", phi = function.quote(phi)));
                function.change(block, at, recorder, |phi| phi.operands = operands);
                recorder.finish(Kind::Rewrite);
            }
        }
    }
}

/// In SSA form neither side of a copy ever changes, so the original can stand in for the copy everywhere.
fn forward_copies(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let mut originals = Originals((0..function.vreg_count).map(VReg).collect());
    let mut count = 0;
    // A PHI at the top of a loop is seen to be a copy only once the copies in the loop are known.
    for _ in 0..2 {
        for inst in cfg.order.iter().flat_map(|&block| function.insts(block)) {
            let is_copy = inst.is(&pseudo::COPY) || inst.is(&pseudo::PHI);
            let Some(dst) = inst.defined_values().next().filter(|&dst| is_copy && originals.of(dst) == dst) else {
                continue;
            };
            let mut sources = inst.used_values().map(|value| originals.of(value)).filter(|&source| source != dst);
            if let Some(source) = sources.next().filter(|&source| sources.all(|other| other == source)) {
                originals.0[dst.index()] = source;
                count += 1;
            }
        }
    }
    if count == 0 {
        return;
    }
    for &block in &cfg.order {
        let mut patch = Patch::new(block);
        let mut is_renamed = |value: VReg| originals.of(value) != value;
        for (at, inst) in function.insts(block).iter().enumerate() {
            if inst.defined_values().any(&mut is_renamed) {
                patch.replace(at..at + 1, Vec::new(), recorder);
            }
        }
        patch.apply(function);
        for at in 0..function.insts(block).len() {
            if function.insts(block)[at].used_values().any(|value| originals.of(value) != value) {
                function.change(block, at, recorder, |inst| {
                    for operand in &mut inst.operands {
                        if let Some(value) = operand.value() {
                            *operand = originals.of(value).into();
                        }
                    }
                });
            }
        }
    }
    recorder.rule("forward-copies").explain(because!(
        "A virtual register is written only once, so whatever reads a copy of one can read the original instead. \
         Copies removed: {count}.",
        count
    ));
    recorder.finish(Kind::Rewrite);
}

/// Leads from each value towards the one that it is a copy of.
struct Originals(Vec<VReg>);

impl Originals {
    fn of(&mut self, mut value: VReg) -> VReg {
        while self.0[value.index()] != value {
            self.0[value.index()] = self.0[self.0[value.index()].index()];
            value = self.0[value.index()];
        }
        value
    }
}

fn remove_unused(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let flags = crate::machine::Liveness::of_flags(function, cfg);
    let mut definition: Vec<Option<&MachineInstr>> = vec![None; function.vreg_count as usize];
    let mut needed = Vec::with_capacity(definition.len());
    let mut optional = Vec::with_capacity(definition.len());
    for &block in &cfg.order {
        let mut flags_live = flags.at_end(block).flags;
        for (at, inst) in function.insts(block).iter().enumerate().rev() {
            let writes_flags = inst.has(Effects::WRITES_FLAGS);
            if inst.is_pure() && inst.passes().is_none() && !(writes_flags && flags_live) {
                inst.defined_values().for_each(|value| definition[value.index()] = Some(inst));
                optional.push((block, at));
            } else {
                needed.extend(inst.used_values());
            }
            flags_live = flags_live && !writes_flags || inst.has(Effects::READS_FLAGS);
        }
    }
    let mut is_needed = vec![false; definition.len()];
    while let Some(value) = needed.pop() {
        if !std::mem::replace(&mut is_needed[value.index()], true) {
            needed.extend(definition[value.index()].into_iter().flat_map(MachineInstr::used_values));
        }
    }
    optional.retain(|&(block, at)| !function.insts(block)[at].defined_values().any(|value| is_needed[value.index()]));
    for unused in optional.chunk_by(|one, other| one.0 == other.0) {
        let mut patch = Patch::new(unused[0].0);
        for &(block, at) in unused.iter().rev() {
            patch.replace(at..at + 1, Vec::new(), recorder);
            recorder.rule("remove-unused").explain(because!(
                "Nothing needs the result of {inst}.",
                inst = function.quote(&function.insts(block)[at])
            ));
            recorder.finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}
