//! The places where the calling convention says which register a value is in: calls, the entry and returns.
//!
//! Each works out the state that it wants the registers in, and then makes all the moves to that state at once.

use super::hints::Hint;
use super::moves::{Location, Move};
use super::state::{Allocator, RegisterState};
use crate::machine::{Effects, MachineInstr, MachineOperand, PhysReg, RegSet, VReg};
use crate::trace::Kind;

impl Allocator<'_> {
    /// Allocates a run of copies out of the registers in which arguments or results arrive.
    pub(super) fn receive(&mut self, copies: &[MachineInstr]) {
        let arrivals: Vec<(PhysReg, VReg)> = copies.iter().filter_map(MachineInstr::receives).collect();
        let hints = self.hints_to_follow(&arrivals);
        let mut wanted = self.registers;
        let mut moves: Vec<Move> = wanted.iter().map(|(register, _)| Move::between(register, register)).collect();
        for (&(from, value), hint) in arrivals.iter().zip(hints) {
            self.define(from, value);
            let to = hint.map_or(from, |hint| hint.register);
            wanted.set(to, value);
            moves.push(Move::between(from, to));
            self.tell_arrival(value, from, hint);
        }
        self.output.consume(self.block, copies.len(), self.recorder);
        self.rearrange(&moves, &wanted, copies, &copies[0]);
        self.recorder.rule("receive-values").finish(Kind::Rewrite);
    }

    /// For each value that arrives, its hint if it can move there now. One that has none stays where it arrives.
    fn hints_to_follow(&self, arrivals: &[(PhysReg, VReg)]) -> Vec<Option<Hint>> {
        let mut taken = self.registers.occupied();
        let mut hints = Vec::with_capacity(arrivals.len());
        for &(_, value) in arrivals {
            let hint = self.hint(value).filter(|hint| !taken.contains(hint.register));
            if let Some(hint) = hint {
                taken.insert(hint.register);
            }
            hints.push(hint);
        }
        // A value may move into the register that another arrives in only if that one is sure to leave. Each that
        // has to stay can hold up one more.
        for _ in arrivals {
            let staying = arrivals.iter().zip(&hints).filter(|(_, hint)| hint.is_none());
            let kept: RegSet = staying.map(|(&(register, _), _)| register).collect();
            for hint in &mut hints {
                hint.take_if(|hint| kept.contains(hint.register));
            }
        }
        hints
    }

    /// Allocates a call, a return or any other instruction with fixed registers, with the copies that put values there.
    pub(super) fn call(&mut self, copies: &[MachineInstr], call: &MachineInstr) {
        let before = self.registers;
        let mut passed = RegisterState::EMPTY;
        for (register, value) in copies.iter().filter_map(MachineInstr::passes) {
            passed.set(register, value);
        }
        let is_fixed = call.has(Effects::FIXED_REGISTERS);
        let clobbered = if is_fixed { call.writes().registers | passed.occupied() } else { self.known.call_clobbered };
        let mut wanted = passed;
        for (register, value) in before.iter() {
            if self.is_live(value) && !clobbered.contains(register) {
                wanted.set(register, value);
            }
        }
        let mut allocated = call.clone();
        let mut callee = None;
        for operand in &mut allocated.operands {
            if let Some(address) = operand.value() {
                let register = self.register_for_callee(address, &mut wanted);
                *operand = register.into();
                callee = Some(register);
            }
        }
        let rescued = self.rescue(&mut wanted, clobbered, call);
        self.tell_call(&passed, &rescued, callee, call);

        let mut moves = Vec::new();
        for (register, value) in wanted.iter() {
            moves.push(Move { from: self.location(value, before.find(value)), to: Location::Register(register) });
        }
        if is_fixed || call.has(Effects::CALL | Effects::RETURN) {
            wanted.clear(clobbered);
        }
        self.output.consume(self.block, copies.len(), self.recorder);
        self.rearrange(&moves, &wanted, copies, call);
        if copies.is_empty() && callee.is_none() && moves.iter().all(|step| step.from == step.to) {
            self.output.keep(self.block, allocated);
        } else {
            self.output.replace(self.block, allocated, self.recorder);
            self.recorder.rule("pass-values").finish(Kind::Rewrite);
        }
    }

    /// A register for the address that an indirect call goes to. It must be none that an argument needs.
    fn register_for_callee(&mut self, address: VReg, wanted: &mut RegisterState) -> PhysReg {
        if let Some(register) = wanted.find(address) {
            return register;
        }
        let mut candidates = self.registers.find(address).into_iter().chain(self.known.order.iter().copied());
        let register = if let Some(register) = candidates.find(|&register| wanted.is_free(register)) {
            register
        } else {
            let (register, value) =
                self.needed_last(self.known.call_clobbered).expect("some register is no argument's");
            self.tell_callee_evicts(value, register);
            self.evict(register, value);
            register
        };
        wanted.set(register, address);
        register
    }

    /// Finds a safe register for each value that the call would overwrite, or else evicts it. Gives those that move,
    /// each with where from and where to.
    fn rescue(
        &mut self,
        wanted: &mut RegisterState,
        clobbered: RegSet,
        call: &MachineInstr,
    ) -> Vec<(VReg, PhysReg, PhysReg)> {
        let is_safe = |value| wanted.iter().any(|(register, held)| held == value && !clobbered.contains(register));
        let mut exposed: Vec<(PhysReg, VReg)> =
            self.registers.iter().filter(|&(_, value)| self.is_live(value) && !is_safe(value)).collect();
        exposed.sort_by_key(|&(_, value)| self.next_use[value.index()]);

        let mut rescued = Vec::new();
        for (from, value) in exposed {
            match self.best_register(value, wanted.occupied() | clobbered) {
                // A value that costs no store is not worth a register that the prologue may have to save.
                Some(safe) if !self.spills.needs_no_store(value) => {
                    wanted.set(safe.register, value);
                    rescued.push((value, from, safe.register));
                }
                _ if self.known.values.is_deferred(value) => {}
                safe => {
                    self.tell_call_overwrites(value, from, safe.is_some(), call);
                    self.evict(from, value);
                }
            }
        }
        rescued
    }

    /// Makes the moves, after which the registers are as wanted. Each is credited to the copy that asks for it, if any.
    fn rearrange(&mut self, moves: &[Move], wanted: &RegisterState, copies: &[MachineInstr], cause: &MachineInstr) {
        for mut inst in self.code_for_all(moves) {
            let copy = copies.iter().find(|copy| carries_out(&inst, copy));
            inst.origin = inst.origin.or(copy.unwrap_or(cause).origin);
            self.insert(inst);
        }
        self.registers.clear(self.registers.occupied());
        for (register, value) in wanted.iter() {
            self.put(register, value);
        }
        self.release_dead();
    }
}

/// Whether a move fills the register that the copy passes a value in, or empties the one that it receives a value in.
fn carries_out(inst: &MachineInstr, copy: &MachineInstr) -> bool {
    let has =
        |operands: &[MachineOperand], register| operands.first().and_then(MachineOperand::physical) == Some(register);
    copy.passes().is_some_and(|(register, _)| has(inst.results(), register))
        || copy.receives().is_some_and(|(register, _)| has(inst.inputs(), register))
}
