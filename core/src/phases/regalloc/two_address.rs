//! Instructions that overwrite one of their inputs, as `a = a + b` does.
//!
//! That is free if the input is read here for the last time. If not, the input is copied first, and the instruction
//! overwrites the copy. LLVM makes these copies before allocation, in `TwoAddressInstructionPass.cpp`.

use super::assign::{Assigning, tied_result};
use super::hints::{Hint, HintReason};
use super::moves::{Location, Move};
use super::narration::CopyReason;
use super::state::Allocator;
use crate::machine::{MachineInstr, PhysReg, RegSet, Role, VReg};

impl Allocator<'_> {
    /// The instruction with its inputs exchanged, if the other one is better overwritten.
    pub(super) fn better_commuted(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        let (input, result) = inst.ties().next()?;
        let commuted = self.known.target.commute(inst)?;
        let hinted = self.hinted_register(inst.operands[result].value()?);
        // In order of weight: it needs no copy; it is where the result had best be; it is never read again.
        let merit = |inst: &MachineInstr| {
            let value = inst.operands[input].value()?;
            let register = self.registers.find(value);
            let needs_no_copy = !self.is_live(value) || register.is_none();
            Some((needs_no_copy, needs_no_copy && register == hinted, !self.is_live(value)))
        };
        if merit(&commuted) > merit(inst) { Some(commuted) } else { None }
    }

    /// Gives each tied input and its result one register, which the instruction may overwrite.
    pub(super) fn assign_tied_operands(&mut self, inst: &mut Assigning) {
        for (input, result) in inst.source.ties() {
            let register = self.register_to_overwrite(inst, input, result);
            inst.allocated.operands[input] = register.into();
            inst.choices[result] = Some(Hint { register, reason: HintReason::Tied });
            inst.inputs.insert(register);
            inst.outputs.insert(register);
        }
    }

    fn register_to_overwrite(&mut self, inst: &Assigning, input: usize, result: usize) -> PhysReg {
        let register = inst.allocated.register(input);
        let Some(old) = inst.source.operands[input].value() else { return register };
        let Some(new) = tied_result(inst.source, input) else { return register };
        let taken = inst.inputs | self.registers.occupied();

        let reason = if is_needed_apart(inst, register, result) {
            CopyReason::NeededTwice
        } else if !self.is_live(old) {
            match self.hint_worth_a_move(new, taken) {
                Some(hint) => CopyReason::ResultWanted(new, hint),
                None => return register,
            }
        } else if inst.reloaded.contains(register) || self.is_best_evicted(old, taken, inst.inputs) {
            self.tell_overwritten_without_a_copy(old);
            self.evict(register, old);
            return register;
        } else {
            CopyReason::StillNeeded
        };

        self.tell_why_copied(old, reason);
        let copy = self.free_register_for(new, inst.inputs).register;
        let is_cheap = self.known.values.is_cheap_constant(old, self.known.target);
        let from = if is_cheap && !self.flags_live { Location::Constant(old) } else { Location::Register(register) };
        self.insert(self.code_for(Move { from, to: Location::Register(copy) }).standing_for(inst.source));
        self.tell_copied(old, copy);
        copy
    }

    /// Moving a dead input is worth it only if the result would have to move later anyway.
    fn hint_worth_a_move(&self, result: VReg, taken: RegSet) -> Option<Hint> {
        let hint = self.hint(result)?;
        let must_end_there = self.known.webs.of(result).has_phi
            || matches!(hint.reason, HintReason::Convention | HintReason::SurvivesCalls);
        if must_end_there && !taken.contains(hint.register) { Some(hint) } else { None }
    }

    /// Whether making room for a copy of this value would push out one that is needed sooner.
    fn is_best_evicted(&self, value: VReg, taken: RegSet, locked: RegSet) -> bool {
        if self.known.order.iter().any(|&register| !taken.contains(register)) {
            return false;
        }
        let is_needed_sooner = |other: VReg| self.next_use[other.index()] <= self.next_use[value.index()];
        self.spills.needs_no_store(value) || self.needed_last(locked).is_none_or(|(_, other)| is_needed_sooner(other))
    }
}

/// Whether another operand needs the same register kept apart from this result.
fn is_needed_apart(inst: &Assigning, register: PhysReg, result: usize) -> bool {
    let is_written_early = matches!(inst.source.desc.role(result), Role::EarlyDef);
    let readers = inst.allocated.inputs().iter().filter(|operand| operand.physical() == Some(register)).count();
    inst.outputs.contains(register) || (is_written_early && readers > 1)
}
