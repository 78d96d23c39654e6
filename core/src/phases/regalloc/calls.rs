//! The places where the calling convention says which register a value is in: calls, the entry and returns.

use super::moves::{Move, Place};
use super::state::{Allocator, Holdings};
use crate::machine::{Effects, MachineInstr, PhysReg, RegSet, VReg};
use crate::trace::{Kind, because};

impl Allocator<'_> {
    /// Allocates a run of copies out of the registers in which arguments or results arrive.
    pub(super) fn receive(&mut self, copies: &[MachineInstr]) {
        let arrivals = || copies.iter().filter_map(MachineInstr::receives);
        let mut wanted = self.holdings;
        let arrived: RegSet = arrivals().map(|(register, _)| register).collect();
        arrivals().for_each(|(register, value)| self.define(register, value));
        let mut moves: Vec<Move> = wanted.iter().map(|(register, _)| stay(register)).collect();

        // A value may move into the register that another arrives in only if that one is sure to leave.
        let free_hint = |value| self.hint(value).filter(|hint| wanted.get(hint.register).is_none());
        let mut hints: Vec<_> = arrivals().map(|(_, value)| free_hint(value)).collect();
        let mut claimed = RegSet::EMPTY;
        for hint in &mut hints {
            *hint = hint.filter(|hint| !claimed.contains(hint.register));
            claimed = claimed | hint.iter().map(|hint| hint.register).collect();
        }
        for _ in arrived.iter() {
            let staying: RegSet =
                arrivals().zip(&hints).filter(|(_, hint)| hint.is_none()).map(|(at, _)| at.0).collect();
            hints.iter_mut().for_each(|hint| *hint = hint.filter(|hint| !staying.contains(hint.register)));
        }
        for ((from, value), hint) in arrivals().zip(hints) {
            let to = hint.map_or(from, |hint| hint.register);
            match hint.filter(|_| to != from).map(|hint| hint.why.words()) {
                Some(why) => self.recorder.explain(because!(
                    "{value} arrives in {from} and moves to {to}, {why}.",
                    value,
                    from,
                    to,
                    why
                )),
                None => self.recorder.explain(because!("{value} arrives in {from} and stays there.", value, from)),
            };
            wanted.set(to, Some(value));
            moves.push(Move { from: Place::Register(from), to: Place::Register(to) });
        }
        self.output.consume(self.block, copies.len(), self.recorder);
        self.rearrange(&moves, wanted, &copies[0]);
        self.recorder.rule("receive-values").finish(Kind::Rewrite);
    }

    /// Allocates a call or a return, with the copies that put values in registers for it.
    pub(super) fn call(&mut self, copies: &[MachineInstr], call: &MachineInstr) {
        let mut wanted = Holdings::default();
        copies.iter().filter_map(MachineInstr::passes).for_each(|(register, value)| wanted.set(register, Some(value)));
        let passed = wanted;
        for (register, value) in self.holdings.iter() {
            if self.is_live(value) && !RegSet::CALL_CLOBBERED.contains(register) {
                wanted.set(register, Some(value));
            }
        }
        let before = self.holdings;
        let mut allocated = call.clone();
        for (index, operand) in call.operands.iter().enumerate() {
            if let Some(callee) = operand.value() {
                allocated.operands[index] = self.register_for_callee(callee, &mut wanted).into();
            }
        }
        let rescued = self.rescue(&mut wanted);

        if !copies.is_empty() {
            self.recorder.explain(because!("The calling convention wants {values}.", values = passed.describe()));
        }
        for (from, value, to) in rescued {
            self.recorder.explain(because!(
                "{value} is needed after the call, which may overwrite {from}, so it moves to {to}.",
                value,
                from,
                to
            ));
        }
        let place = |(to, value)| Move { from: self.place(value, &before), to: Place::Register(to) };
        let moves: Vec<Move> = wanted.iter().map(place).collect();
        let is_changed =
            !copies.is_empty() || allocated.operands != call.operands || moves.iter().any(|m| m.from != m.to);
        if allocated.operands != call.operands {
            self.recorder.explain(because!("The callee's address is in {register}.", register = allocated.register(0)));
        }
        if call.has(Effects::CALL | Effects::RETURN) {
            RegSet::CALL_CLOBBERED.iter().for_each(|register| wanted.set(register, None));
        }
        self.output.consume(self.block, copies.len(), self.recorder);
        self.rearrange(&moves, wanted, call);
        if is_changed {
            self.emit(1, allocated);
            self.recorder.rule("pass-values").finish(Kind::Rewrite);
        } else {
            self.output.function.blocks[self.block.index()].insts.push(allocated);
        }
    }

    fn register_for_callee(&mut self, callee: VReg, wanted: &mut Holdings) -> PhysReg {
        if let Some(register) = wanted.find(callee) {
            return register;
        }
        let is_unwanted = |register: &PhysReg| wanted.get(*register).is_none();
        let unwanted = self.holdings.find(callee).iter().chain(self.survey.registers).copied().find(is_unwanted);
        let register = unwanted.unwrap_or_else(|| {
            let (register, value) = self.farthest(RegSet::CALL_CLOBBERED).expect("some register is no argument's");
            self.recorder.explain(because!(
                "No register is free for the callee's address, so {value}, which is needed last, gives up {register}.",
                value,
                register
            ));
            self.evict(register, value);
            register
        });
        wanted.set(register, Some(callee));
        register
    }

    /// Finds a safe register for each value that the call would overwrite, or else evicts it. Gives those that move.
    fn rescue(&mut self, wanted: &mut Holdings) -> Vec<(PhysReg, VReg, PhysReg)> {
        let is_safe = |value| wanted.iter().any(|(at, held)| held == value && !RegSet::CALL_CLOBBERED.contains(at));
        let mut exposed: Vec<_> =
            self.holdings.iter().filter(|&(_, value)| self.is_live(value) && !is_safe(value)).collect();
        exposed.sort_by_key(|&(_, value)| self.next_use[value.index()]);
        let mut rescued = Vec::new();
        for (from, value) in exposed {
            let refuge = self.pick(value, wanted.occupied() | RegSet::CALL_CLOBBERED);
            match refuge.filter(|_| !self.is_recoverable(value)) {
                Some(refuge) => {
                    wanted.set(refuge.register, Some(value));
                    rescued.push((from, value, refuge.register));
                }
                None if self.survey.values.is_deferred(value) => {}
                None => {
                    self.recorder.explain(because!("The call may overwrite {from}, which holds {value}.", from, value));
                    if refuge.is_none() {
                        self.recorder.explain(because!("No register that calls preserve is free."));
                    }
                    self.evict(from, value);
                }
            }
        }
        rescued
    }

    /// Makes the moves, after which the registers are as wanted.
    fn rearrange(&mut self, moves: &[Move], wanted: Holdings, cause: &MachineInstr) {
        for inst in self.code_for_all(moves) {
            self.emit(0, MachineInstr { origin: inst.origin.or(cause.origin), ..inst });
        }
        self.holdings = Holdings::default();
        wanted.iter().for_each(|(register, value)| self.put(register, value));
        self.release_dead();
    }
}

fn stay(register: PhysReg) -> Move {
    Move { from: Place::Register(register), to: Place::Register(register) }
}
