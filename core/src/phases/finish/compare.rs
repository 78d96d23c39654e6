//! Drops a comparison when an earlier instruction sets the flags just as well.
//!
//! LLVM does this in `MachineCSE.cpp` and `optimizeCompareInstr`.

use crate::machine::{Cfg, Effects, Liveness, MachineFunction, MachineInstr};
use crate::phases::patch::Patch;
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

const LOOK_BACK: usize = 8;

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let cfg = Cfg::new(function);
    drop_repeats(function, &cfg, recorder);
    drop_comparisons_with_zero(function, &cfg, target, recorder);
}

/// Each block's DAG must make its own flags, so a block often repeats the comparison that led to it.
fn drop_repeats(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let mut at_end: Vec<Option<MachineInstr>> = vec![None; function.blocks.len()];
    for &block in &cfg.order {
        // The comparison that the flags still describe.
        let mut current = if let [only] = cfg.predecessors(block) { at_end[only.index()].as_ref() } else { None };
        let mut patch = Patch::new(block);
        for (at, inst) in function.insts(block).iter().enumerate() {
            if current.is_some_and(|current| current.same_as(inst)) {
                patch.replace(at..at + 1, Vec::new(), recorder);
                recorder
                    .explain(because!("The flags are still those of an earlier {inst}.", inst = function.quote(inst)));
                recorder.rule("drop-compare").finish(Kind::Rewrite);
            } else if inst.has(Effects::WRITES_FLAGS) {
                current = Some(inst).filter(|inst| inst.is_pure() && inst.results().is_empty() && !inst.reads().flags);
            } else {
                current = current.filter(|current| !inst.writes().overlaps(current.reads()));
            }
        }
        at_end[block.index()] = current.cloned();
        patch.apply(function);
    }
}

/// The instruction that made a value can get the negative and zero flags right, but not the carry or the
/// overflow. So every reader must manage with those two.
fn drop_comparisons_with_zero(
    function: &mut MachineFunction,
    cfg: &Cfg,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let mut liveness = None;
    for &block in &cfg.order {
        let insts = function.insts(block);
        let mut patch = Patch::new(block);
        // Everything from here on is still as it was.
        let mut untouched = 0;
        for (at, compare) in insts.iter().enumerate() {
            let Some(register) = target.compared_with_zero(compare) else { continue };
            let matters = |inst: &MachineInstr| {
                inst.writes().registers.contains(register) || inst.has(Effects::READS_FLAGS | Effects::WRITES_FLAGS)
            };
            let Some(maker) = (untouched..at).rev().take(LOOK_BACK).find(|&at| matters(&insts[at])) else { continue };
            let setter = target.setting_flags(&insts[maker]).filter(|setter| setter.results() == [register.into()]);
            let Some(setter) = setter else { continue };
            let live_at_end = liveness.get_or_insert_with(|| Liveness::of_flags(function, cfg)).at_end(block);
            let Some(readers) = new_tests(&insts[at + 1..], live_at_end.flags, target) else { continue };

            recorder.rule("drop-compare").explain(because!(
                "{setter} tells whether {register} is negative or zero, which is all that is read of {compare}.",
                setter = function.quote(&setter),
                register,
                compare = function.quote(compare)
            ));
            patch.replace(maker..maker + 1, vec![setter], recorder);
            patch.replace(at..at + 1, Vec::new(), recorder);
            untouched = at + 1;
            for (distance, reader) in readers {
                untouched = at + 2 + distance;
                patch.replace(untouched - 1..untouched, vec![reader], recorder);
            }
            recorder.finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}

/// Each instruction that reads the flags before they are next written, with its index, rewritten to read only
/// the two that will be right. `None` if one cannot be.
fn new_tests(
    insts: &[MachineInstr],
    live_at_end: bool,
    target: &dyn MachineTarget,
) -> Option<Vec<(usize, MachineInstr)>> {
    let mut readers = Vec::new();
    for (at, inst) in insts.iter().enumerate() {
        if inst.has(Effects::READS_FLAGS) {
            let test = inst.test_index()?;
            readers.push((at, inst.with_operand(test, target.test_of_sign_or_zero(inst.number(test))?)));
        }
        if inst.has(Effects::WRITES_FLAGS) {
            return Some(readers);
        }
    }
    (!live_at_end).then_some(readers)
}
