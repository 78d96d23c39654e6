//! Removes the allocator's leftovers: instructions whose result is already there, and results that nothing reads.
//!
//! The allocator thinks of a value as being in one register, so it does not see that the register it
//! copied from still holds it too. LLVM has `MachineCopyPropagation` for this.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::machine::{
    Cfg, Effects, FrameIndex, InstrDesc, Liveness, MachineFunction, MachineInstr, MachineOperand, PhysReg, Spill, VReg,
    inst, pseudo,
};
use crate::phases::patch::Patch;
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let cfg = Cfg::new(function);
    remove_repeats(function, &cfg, target, recorder);
    remove_unread(function, &cfg, recorder);
}

/// What is known of one register's contents.
#[derive(Clone, Copy)]
struct Contents {
    /// Equal numbers mean equal contents.
    number: u32,
    /// The spill slot that it equals.
    slot: Option<FrameIndex>,
}

/// Local value numbering: it follows what each register holds from one instruction to the next.
struct ValueNumbering {
    /// By register.
    contents: Vec<Contents>,
    last_number: u32,
    /// By an instruction and its inputs, with each register replaced by the number of its contents.
    computed: FxHashMap<(&'static InstrDesc, SmallVec<[MachineOperand; 3]>), u32>,
}

impl ValueNumbering {
    fn fresh(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    fn forget_contents(&mut self) {
        for register in 0..self.contents.len() {
            self.contents[register] = Contents { number: self.fresh(), slot: None };
        }
    }

    fn number_in(&self, register: PhysReg) -> u32 {
        self.contents[register.index()].number
    }

    fn register_with(&self, number: u32) -> Option<PhysReg> {
        self.contents.iter().position(|contents| contents.number == number).map(|index| PhysReg(index as u8))
    }

    /// The number of what an instruction puts in its one result, if that depends on nothing but its inputs.
    fn result_of(&mut self, inst: &MachineInstr) -> Option<u32> {
        if inst.is_copy() {
            return Some(self.number_in(inst.register(1)));
        }
        if inst.spill == Some(Spill::Reload) {
            let slot = inst.slot().map(|(slot, _)| slot);
            return self.contents.iter().find(|contents| contents.slot == slot).map(|contents| contents.number);
        }
        let only_computes = inst.is_pure() && !inst.has(Effects::LOAD | Effects::READS_FLAGS);
        if !only_computes || inst.results().len() != 1 || inst.inputs().is_empty() {
            return None;
        }
        let mut inputs = SmallVec::new();
        for input in inst.inputs() {
            inputs.push(match input.physical() {
                Some(register) => VReg(self.number_in(register)).into(),
                None => input.clone(),
            });
        }
        let fresh = self.fresh();
        Some(*self.computed.entry((inst.desc, inputs)).or_insert(fresh))
    }

    /// Notes what an instruction leaves in the registers and the spill slots.
    fn step_past(&mut self, inst: &MachineInstr, result: Option<u32>) {
        for register in inst.writes().registers.iter() {
            let number = result.unwrap_or_else(|| self.fresh());
            self.contents[register.index()] = Contents { number, slot: None };
        }
        if let Some(spill) = inst.spill {
            let slot = inst.slot().map(|(slot, _)| slot);
            if spill == Spill::Store {
                for stale in self.contents.iter_mut().filter(|contents| contents.slot == slot) {
                    stale.slot = None;
                }
            }
            self.contents[inst.register(0).index()].slot = slot;
        }
        // The stack pointer may have moved, and the address of the outgoing arguments with it.
        if inst.has(Effects::SIDE_EFFECT) {
            self.computed = FxHashMap::default();
        }
    }
}

fn remove_repeats(function: &mut MachineFunction, cfg: &Cfg, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let registers = function.registers();
    let liveness = Liveness::of_flags(function, cfg);
    let unknown = vec![Contents { number: 0, slot: None }; registers.names.len()];
    let mut numbering = ValueNumbering { contents: unknown, last_number: 0, computed: FxHashMap::default() };
    let mut at_end = vec![Vec::new(); function.blocks.len()];
    for &block in &cfg.order {
        match cfg.predecessors(block) {
            [only] => numbering.contents.clone_from(&at_end[only.index()]),
            _ => numbering.forget_contents(),
        }
        let flags_live = LazyCell::new(|| liveness.flags_through(function, block));
        let mut patch = Patch::new(block);
        for (at, inst) in function.insts(block).iter().enumerate() {
            let result = numbering.result_of(inst);
            if let Some(result) = result
                && let Some(holder) = numbering.register_with(result)
                && !(inst.has(Effects::WRITES_FLAGS) && flags_live[at + 1])
            {
                let dst = inst.register(0);
                if numbering.number_in(dst) == result {
                    patch.remove(at, recorder);
                    recorder.rule("remove-repeat").explain(because!(
                        "{dst} already holds what {inst} would put there.",
                        dst = registers.name(dst),
                        inst = function.quote(inst)
                    ));
                    recorder.finish(Kind::Rewrite);
                    continue;
                }
                if inst.spill.is_some() || (inst.is_constant() && !target.is_as_cheap_as_a_move(inst)) {
                    patch.replace_one(at, vec![inst!(pseudo::COPY, dst, holder).standing_for(inst)], recorder);
                    recorder.rule("copy-instead-of-fetch").explain(because!(
                        "{holder} already holds what {inst} would fetch.",
                        holder = registers.name(holder),
                        inst = function.quote(inst)
                    ));
                    recorder.finish(Kind::Rewrite);
                }
            }
            numbering.step_past(inst, result);
        }
        at_end[block.index()] = numbering.contents.clone();
        patch.apply(function);
    }
}

fn remove_unread(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let liveness = Liveness::new(function, cfg);
    let mut is_reloaded = vec![false; function.frame.objects.len()];
    for inst in function.all_insts().filter(|inst| inst.spill == Some(Spill::Reload)) {
        if let Some((slot, _)) = inst.slot() {
            is_reloaded[slot.0 as usize] = true;
        }
    }
    for &block in &cfg.order {
        let mut live = liveness.at_end(block);
        let mut unread = Vec::new();
        for (at, inst) in function.insts(block).iter().enumerate().rev() {
            let is_unread = match inst.spill {
                Some(Spill::Store) if let Some((slot, _)) = inst.slot() => !is_reloaded[slot.0 as usize],
                _ => inst.is_pure() && !inst.writes().overlaps(live),
            };
            if is_unread {
                unread.push(at);
            } else {
                live = live.step_backward(inst);
            }
        }
        let mut patch = Patch::new(block);
        for at in unread.into_iter().rev() {
            patch.remove(at, recorder);
            let inst = &function.insts(block)[at];
            recorder.explain(because!("Nothing reads what {inst} writes.", inst = function.quote(inst)));
            recorder.rule("remove-unread").finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}
