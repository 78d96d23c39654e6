//! Gives registers to one instruction that can work with any of them: first its inputs, and then its results.

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::hints::{Hint, HintReason};
use super::state::Allocator;
use crate::machine::{MachineInstr, PhysReg, RegSet, Role, VReg};

/// An instruction on its way from virtual registers to physical ones.
pub struct Assigning<'i> {
    pub source: &'i MachineInstr,
    /// The same, with the operands that have their registers so far replaced.
    pub allocated: MachineInstr,
    /// The registers that it reads. Nothing may be evicted from them.
    pub inputs: RegSet,
    /// Those of `inputs` that were loaded just for it.
    pub reloaded: RegSet,
    /// The registers that it writes.
    pub outputs: RegSet,
    /// By result.
    pub choices: SmallVec<[Option<Hint>; 2]>,
}

impl Allocator<'_> {
    pub(super) fn assign(&mut self, original: &MachineInstr) {
        let commuted = self.better_commuted(original);
        let source = commuted.as_ref().unwrap_or(original);
        let mut inst = Assigning {
            source,
            allocated: source.clone(),
            inputs: source.used_values().filter_map(|value| self.registers.find(value)).collect(),
            reloaded: RegSet::EMPTY,
            outputs: RegSet::EMPTY,
            choices: smallvec![None; source.desc.def_count()],
        };

        self.assign_inputs(&mut inst);
        self.record_registers(2 * self.index);
        self.assign_tied_operands(&mut inst);
        // An input that is read here for the last time leaves its register to the results.
        self.release_dead();
        self.assign_results(&mut inst);

        let is_changed = inst.allocated.operands != original.operands;
        if is_changed {
            self.output.replace(self.block, inst.allocated, self.recorder);
        } else {
            self.output.keep(self.block, inst.allocated);
        }
        for (value, choice) in source.defined_values().zip(inst.choices.into_iter().flatten()) {
            self.define(choice.register, value);
            self.tell_choice(value, choice);
        }
        // So does a result that nothing reads.
        self.release_dead();
        if is_changed {
            self.tell_assigned(original, commuted.is_some());
        }
    }

    /// Finds each input in its register, or else brings it back into one.
    fn assign_inputs(&mut self, inst: &mut Assigning) {
        let source = inst.source;
        for index in source.desc.def_count()..source.operands.len() {
            let Some(value) = source.operands[index].value() else { continue };
            let register = if let Some(register) = self.registers.find(value) {
                register
            } else {
                // If a result will overwrite it, the register had best suit that result.
                let keeper = tied_result(source, index).unwrap_or(value);
                let register = self.free_register_for(keeper, inst.inputs).register;
                self.reload(value, register, source);
                inst.reloaded.insert(register);
                register
            };
            inst.inputs.insert(register);
            inst.allocated.operands[index] = register.into();
        }
    }

    /// Gives a register to each result that has none from a tied input.
    fn assign_results(&mut self, inst: &mut Assigning) {
        for (index, value) in inst.source.defined_values().enumerate() {
            let is_written_early = matches!(inst.source.desc.role(index), Role::EarlyDef);
            let locked = if is_written_early { inst.outputs | inst.inputs } else { inst.outputs };
            let choice = inst.choices[index].get_or_insert_with(|| self.free_register_for(value, locked));
            inst.outputs.insert(choice.register);
            inst.allocated.operands[index] = choice.register.into();
        }
    }

    /// An empty register for a value, evicting another if need be, but none from those that are locked.
    pub(super) fn free_register_for(&mut self, value: VReg, locked: RegSet) -> Hint {
        if let Some(choice) = self.best_register(value, locked | self.registers.occupied()) {
            return choice;
        }
        let (register, victim) = self.needed_last(locked).expect("no instruction names every register");
        self.tell_no_register_is_free(value, victim, register, locked);
        self.evict(register, victim);
        Hint { register, reason: HintReason::Evicted }
    }

    /// The best register for a value among those that are not taken.
    pub(super) fn best_register(&self, value: VReg, taken: RegSet) -> Option<Hint> {
        if let Some(hint) = self.hint(value)
            && !taken.contains(hint.register)
        {
            return Some(hint);
        }
        if let Some(register) = self.last_register[self.known.webs.leader(value).index()]
            && !taken.contains(register)
        {
            return Some(Hint { register, reason: HintReason::AsBefore });
        }

        // Failing those, the one that it can keep longest, before a call or another web's hint claims it.
        let intervals = &self.known.intervals;
        let position = intervals.position(self.block, self.index) + 1;
        let end = intervals.live_until(value, position);
        let next_call = intervals.next_call(position);
        let kept_until = |register: PhysReg| {
            let unclaimed = self.hints.free_until(register, position).min(end);
            if self.known.call_clobbered.contains(register) { unclaimed.min(next_call) } else { unclaimed }
        };
        let free = self.known.order.iter().copied().filter(|&register| !taken.contains(register));
        let register = free.min_by_key(|&register| Reverse(kept_until(register)))?;
        Some(Hint { register, reason: HintReason::FreeNow })
    }
}

/// The value that overwrites the input at this index, if one does.
pub fn tied_result(inst: &MachineInstr, input: usize) -> Option<VReg> {
    match inst.desc.role(input) {
        Role::Tied(result) => inst.operands[result].value(),
        _ => None,
    }
}
