//! Replaces stack slots by addresses, and pseudos by real instructions.
//!
//! LLVM does this in each target's `eliminateFrameIndex` and in `ARMExpandPseudoInsts.cpp`.

use std::cell::LazyCell;

use super::frame::Layout;
use crate::machine::{Cfg, Effects, Live, Liveness, MachineFunction, MachineInstr, PhysReg, RegSet, pseudo};
use crate::phases::patch::Patch;
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, layout: &Layout, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    for &block in &cfg.order {
        let live = LazyCell::new(|| liveness.through(function, block));
        let flags_live = LazyCell::new(|| liveness.flags_through(function, block));
        let mut patch = Patch::new(block);
        for (at, inst) in function.insts(block).iter().enumerate() {
            let code = if let Some((slot, offset)) = inst.slot() {
                let (base, start) = layout.address(function, slot);
                recorder.rule("replace-slot");
                recorder.explain(because!("{slot} is at {base} + {start}.", slot = slot.to_string(), base, start));
                reach_slot(inst, (base, start.wrapping_add(offset)), live[at], layout, target, recorder)
            } else if inst.is(&pseudo::IMPLICIT_DEF) {
                recorder.rule("lower-pseudo").explain(because!("Any value will do for undef, so it needs no code."));
                Vec::new()
            } else if inst.instruction.assembly.is_empty()
                && let Some(code) = target.lower(inst, &layout.shape, flags_live[at + 1])
            {
                recorder.rule("lower-pseudo").explain(because!(
                    "No processor has {inst}. It stands for {code}.",
                    inst = function.quote(inst),
                    code = code.iter().map(|real| function.quote(real)).collect::<Vec<_>>().join(", ")
                ));
                code
            } else {
                continue;
            };
            patch.replace(at..at + 1, code.into_iter().map(|real| real.standing_for(inst)).collect(), recorder);
            recorder.finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}

/// The code for an instruction that loads, stores or computes the address `base + offset`.
fn reach_slot(
    inst: &MachineInstr,
    (base, offset): (PhysReg, i32),
    live: Live,
    layout: &Layout,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> Vec<MachineInstr> {
    let register = inst.register(0);
    if !inst.has(Effects::LOAD | Effects::STORE) {
        return target.address(register, base, offset, live.flags);
    }
    if let Some(direct) = target.access_at(inst, base, offset) {
        return vec![direct];
    }
    let through = |pointer: PhysReg, offset: i32| {
        // The access keeps as many of the offset's low bits as it has room for.
        let split = |near: i32| Some((near, target.access_at(inst, pointer, near)?));
        let mut splits = (0..=12).rev().filter_map(|bits| split(offset & ((1 << bits) - 1)));
        let (near, access) = splits.next().expect("an offset of zero always fits");
        [target.address(pointer, base, offset - near, live.flags), vec![access]].concat()
    };
    recorder.explain(because!(
        "The instruction has no room for the offset {offset}, so the address goes in a register.",
        offset
    ));
    let dead = if inst.has(Effects::LOAD) { Some(register) } else { (layout.scratch - live.registers).iter().next() };
    if let Some(pointer) = dead {
        return through(pointer, offset);
    }
    let borrowed = layout.scratch.without(register).iter().next().expect("r0 and r1 are never kept back");
    recorder.explain(because!("None is free, so {borrowed} is pushed and popped around it.", borrowed));
    let (facts, list) = (target.facts(), RegSet::EMPTY.with(borrowed));
    let mut code = vec![MachineInstr { implicit_uses: list, ..MachineInstr::new(facts.push, []) }];
    code.extend(through(borrowed, offset.wrapping_add(if base == PhysReg::SP { 4 } else { 0 })));
    code.push(MachineInstr { implicit_defs: list, ..MachineInstr::new(facts.pop, []) });
    code
}
