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

/// A number for the contents of each register. Equal numbers mean equal contents.
#[derive(Clone, Copy, Default)]
struct Contents {
    numbers: [u32; 16],
    /// The spill slot that each register is known to equal.
    slots: [Option<FrameIndex>; 16],
}

#[derive(Default)]
struct Numbering {
    count: u32,
    /// By an instruction and its inputs, with each register replaced by the number of its contents.
    computed: FxHashMap<(&'static InstrDesc, SmallVec<[MachineOperand; 3]>), u32>,
}

impl Numbering {
    fn fresh(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    /// The number of what an instruction puts in its one result, if that depends on nothing but its inputs.
    fn fetched(&mut self, inst: &MachineInstr, contents: &Contents) -> Option<u32> {
        if inst.is(&pseudo::COPY) {
            Some(contents.numbers[inst.register(1).0 as usize])
        } else if inst.spill == Some(Spill::Reload) {
            let slot = inst.slot().map(|(slot, _)| slot);
            contents.slots.iter().position(|&equal| equal == slot).map(|register| contents.numbers[register])
        } else if inst.is_pure()
            && !inst.has(Effects::LOAD | Effects::READS_FLAGS)
            && inst.results().len() == 1
            && !inst.inputs().is_empty()
        {
            let numbered = |input: &MachineOperand| {
                input
                    .physical()
                    .map_or_else(|| input.clone(), |register| VReg(contents.numbers[register.0 as usize]).into())
            };
            let mut key = (inst.instruction, SmallVec::new());
            inst.inputs().iter().for_each(|input| key.1.push(numbered(input)));
            let fresh = self.fresh();
            Some(*self.computed.entry(key).or_insert(fresh))
        } else {
            None
        }
    }
}

fn remove_repeats(function: &mut MachineFunction, cfg: &Cfg, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let liveness = Liveness::of_flags(function, cfg);
    let mut numbering = Numbering::default();
    let mut at_end = vec![Contents::default(); function.blocks.len()];
    for &block in &cfg.order {
        let mut contents = match cfg.predecessors(block) {
            [only] => at_end[only.index()],
            _ => Contents { numbers: std::array::from_fn(|_| numbering.fresh()), slots: [None; 16] },
        };
        let live = LazyCell::new(|| liveness.flags_through(function, block));
        let mut patch = Patch::new(block);
        for (at, inst) in function.insts(block).iter().enumerate() {
            let fetched = numbering.fetched(inst, &contents);
            let holder = fetched.and_then(|number| contents.numbers.iter().position(|&held| held == number));
            let flags_matter = || inst.has(Effects::WRITES_FLAGS) && live[at + 1];
            if let Some(holder) = holder.filter(|_| !flags_matter()).map(|register| PhysReg(register as u8)) {
                let (dst, quoted) = (inst.register(0), || function.quote(inst));
                if Some(contents.numbers[dst.0 as usize]) == fetched {
                    patch.replace(at..at + 1, Vec::new(), recorder);
                    recorder.explain(because!(
                        "{dst} already holds what {inst} would put there.",
                        dst,
                        inst = quoted()
                    ));
                    recorder.rule("remove-repeat").finish(Kind::Rewrite);
                    continue;
                }
                if inst.spill.is_some() || inst.is_constant() && !target.is_cheap(inst) {
                    patch.replace(at..at + 1, vec![inst!(pseudo::COPY, dst, holder).standing_for(inst)], recorder);
                    recorder.explain(because!(
                        "{holder} already holds what {inst} would fetch.",
                        holder,
                        inst = quoted()
                    ));
                    recorder.rule("copy-instead-of-fetch").finish(Kind::Rewrite);
                }
            }
            for register in inst.writes().registers.iter() {
                contents.numbers[register.0 as usize] = fetched.unwrap_or_else(|| numbering.fresh());
                contents.slots[register.0 as usize] = None;
            }
            if let Some(spill) = inst.spill {
                let slot = inst.slot().map(|(slot, _)| slot);
                contents
                    .slots
                    .iter_mut()
                    .filter(|equal| spill == Spill::Store && **equal == slot)
                    .for_each(|stale| *stale = None);
                contents.slots[inst.register(0).0 as usize] = slot;
            }
            // The stack pointer may have moved, and the address of the outgoing arguments with it.
            if inst.has(Effects::SIDE_EFFECT) {
                numbering.computed = FxHashMap::default();
            }
        }
        at_end[block.index()] = contents;
        patch.apply(function);
    }
}

fn remove_unread(function: &mut MachineFunction, cfg: &Cfg, recorder: &mut Recorder) {
    let liveness = Liveness::new(function, cfg);
    let mut is_reloaded = vec![false; function.frame.objects.len()];
    for (slot, _) in
        function.all_insts().filter(|inst| inst.spill == Some(Spill::Reload)).filter_map(MachineInstr::slot)
    {
        is_reloaded[slot.0 as usize] = true;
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
                live = live.before(inst);
            }
        }
        let mut patch = Patch::new(block);
        for at in unread.into_iter().rev() {
            patch.replace(at..at + 1, Vec::new(), recorder);
            let inst = || function.quote(&function.insts(block)[at]);
            recorder.rule("remove-unread").explain(because!("Nothing reads what {inst} writes.", inst = inst()));
            recorder.finish(Kind::Rewrite);
        }
        patch.apply(function);
    }
}
