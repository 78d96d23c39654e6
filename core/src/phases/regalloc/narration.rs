//! What the walk tells the Trace: its reasons, and where each value is, so that the live ranges can be drawn.
//! Nothing here affects the allocation.

use super::hints::Hint;
use super::intervals::LOOP_EXIT;
use super::moves::Location;
use super::state::{Allocator, RegisterState};
use crate::machine::{BlockId, Effects, FrameIndex, InstrDesc, MachineInstr, PhysReg, RegSet, VReg};
use crate::trace::{Delta, Kind, RegisterEdit, WalkedBlock, because};

/// Why an input is copied before an instruction overwrites it.
#[derive(Clone, Copy)]
pub enum CopyReason {
    NeededTwice,
    StillNeeded,
    /// The result had best be somewhere else.
    ResultWanted(VReg, Hint),
}

/// Where each value is.
impl Allocator<'_> {
    pub(super) fn record_block(&mut self, insts: &[MachineInstr]) {
        let known = self.known;
        let block = self.block.index();
        self.recorded = None;
        self.recorder.append(|| {
            let live_out: Vec<VReg> = known.intervals.blocks[block].live_out.iter().map(|(value, _)| *value).collect();
            let values = insts.iter().flat_map(MachineInstr::used_values).chain(live_out.iter().copied());
            Delta::Registers(RegisterEdit::Enter(Box::new(WalkedBlock {
                name: known.function.blocks[block].name.clone(),
                insts: insts.to_vec(),
                constants: values.filter(|value| known.values.constant(*value).is_some()).collect(),
                live_out,
                available: known.order.len(),
            })))
        });
    }

    /// Instruction `n` reads at position `2n`, and writes at `2n + 1`.
    pub(super) fn record_registers(&mut self, position: usize) {
        if !self.recorder.is_on {
            return;
        }
        let values: Vec<(PhysReg, VReg)> = self.registers.iter().collect();
        if self.recorded.as_ref() != Some(&values) {
            self.recorder.append(|| Delta::Registers(RegisterEdit::Hold { position, values: values[..].into() }));
            self.recorded = Some(values);
        }
    }

    /// Values arrive all at once at the first copy of a group, and leave all at once at its call.
    pub(super) fn record_group(&mut self, group: &[MachineInstr]) {
        let writer = if group[0].receives().is_some() { self.index } else { self.index + group.len() - 1 };
        self.record_registers(2 * writer + 1);
    }

    pub(super) fn record_progress(&mut self) {
        self.recorder.append(|| Delta::Registers(RegisterEdit::Done(self.index)));
    }

    fn name(&self, register: PhysReg) -> &'static str {
        self.known.function.registers().name(register)
    }

    /// As in "%1 in a, %2 in b".
    fn describe(&self, registers: &RegisterState) -> String {
        let each = registers.iter().map(|(register, value)| format!("{value} in {}", self.name(register)));
        each.collect::<Vec<_>>().join(", ")
    }
}

/// One instruction.
impl Allocator<'_> {
    pub(super) fn tell_base_overwritten_last(&mut self, load: &MachineInstr) {
        self.recorder.rule("overwrite-base-last").explain(because!(
            "{load} is to take the register of its own base, so it waits for the other loads from that base.",
            load = self.known.function.quote(load)
        ));
        self.recorder.finish(Kind::Rewrite);
    }

    pub(super) fn tell_deferred(&mut self, value: VReg) {
        self.recorder.rule("defer-constant").explain(because!(
            "{value} is {what} that takes no more code to make than to copy, so it waits, and is made in each \
             register that wants it.",
            value,
            what = if self.known.values.is_stack_argument(value) { "an argument on the stack" } else { "a constant" }
        ));
        self.recorder.finish(Kind::Rewrite);
    }

    pub(super) fn tell_choice(&mut self, value: VReg, choice: Hint) {
        let register = self.name(choice.register);
        self.recorder.explain(because!(
            "{value} gets {register}, {why}.",
            value,
            register,
            why = choice.reason.words()
        ));
    }

    pub(super) fn tell_assigned(&mut self, original: &MachineInstr, is_commuted: bool) {
        if is_commuted {
            self.recorder.explain(because!("The two inputs change places, which saves a move."));
        }
        if original.results().is_empty() {
            let function = self.known.function;
            self.recorder.explain(because!("{inst} finds its inputs in registers.", inst = function.quote(original)));
        }
        self.recorder.rule("assign-registers").finish(Kind::Rewrite);
    }

    pub(super) fn tell_overwritten_without_a_copy(&mut self, value: VReg) {
        self.recorder.explain(because!(
            "The instruction overwrites {value}, and keeping a copy would cost more than fetching it again.",
            value
        ));
    }

    pub(super) fn tell_why_copied(&mut self, value: VReg, reason: CopyReason) {
        match reason {
            CopyReason::NeededTwice => {
                self.recorder.explain(because!("The instruction needs {value} in two different registers.", value));
            }
            CopyReason::StillNeeded => {
                self.recorder.explain(because!("The instruction overwrites {value}, which is still needed.", value));
            }
            CopyReason::ResultWanted(result, hint) => {
                let hinted = self.name(hint.register);
                let why = hint.reason.words();
                self.recorder.explain(because!("{result} had best be in {hinted}, {why}.", result, hinted, why));
            }
        }
    }

    pub(super) fn tell_copied(&mut self, value: VReg, copy: PhysReg) {
        let copy = self.name(copy);
        self.recorder.explain(because!("So that it can be overwritten, {value} is put in {copy} too.", value, copy));
        self.recorder.rule("copy-for-two-address").finish(Kind::Rewrite);
    }
}

/// Too few registers.
impl Allocator<'_> {
    pub(super) fn tell_no_register_is_free(&mut self, value: VReg, victim: VReg, register: PhysReg, locked: RegSet) {
        if !self.recorder.is_on {
            return;
        }
        let distance = |value: VReg| self.next_use[value.index()] - self.index as u32;
        let candidates = self.registers.iter().filter(|&(register, _)| !locked.contains(register));
        let distances: Vec<String> = candidates.map(|(_, value)| format!("{} for {value}", distance(value))).collect();
        let is_past_a_loop = distance(victim) >= LOOP_EXIT;
        let register = self.name(register);

        self.recorder.explain(because!("No register is free for {value}.", value));
        self.recorder.explain(because!(
            "The next uses are this many instructions away: {distances}.",
            distances = distances.join(", ")
        ));
        if is_past_a_loop {
            self.recorder.explain(because!("Leaving a loop counts as {far} of them.", far = LOOP_EXIT));
        }
        self.recorder.explain(because!("The farthest is {victim}'s, so it gives up {register}.", victim, register));
    }

    pub(super) fn tell_evicted(&mut self, register: PhysReg, value: VReg) {
        if self.known.values.is_stack_argument(value) {
            self.recorder.explain(because!("It came on the stack, and is still there."));
        } else if self.known.values.constant(value).is_some() {
            self.recorder.explain(because!("It is a constant, so it can be made again instead of being stored."));
        } else if self.spills.needs_no_store(value) {
            self.recorder.explain(because!("Its stack slot holds it already."));
        }
        self.recorder.change(|| Delta::Registers(RegisterEdit::Evict { index: self.index, register, value }));
        self.recorder.rule("evict").finish(Kind::Rewrite);
    }

    pub(super) fn tell_spilled(&mut self, value: VReg, slot: FrameIndex) {
        self.recorder.rule("spill").explain(because!(
            "{value} is stored in {slot} straight after it is defined. It never changes, so that one store serves \
             every path.",
            value,
            slot
        ));
        self.recorder.finish(Kind::Rewrite);
    }

    pub(super) fn tell_reloaded(&mut self, value: VReg, from: Location, to: PhysReg, by: &'static InstrDesc) {
        let to = self.name(to);
        if let Location::Slot(slot) = from {
            self.recorder.rule("reload");
            self.recorder.explain(because!(
                "{value} is needed, so it is loaded from {slot} into {to}.",
                value,
                slot,
                to
            ));
        } else if self.known.values.is_stack_argument(value) {
            self.recorder.rule("rematerialise").explain(because!(
                "{value} is needed, so it is loaded into {to} from where the caller left it.",
                value,
                to
            ));
        } else {
            self.recorder.rule("rematerialise");
            self.recorder.explain(because!("The constant {value} is needed, so it is made in {to}.", value, to));
            if self.known.values.constant(value).is_some_and(|constant| !constant.is(by)) {
                self.recorder.explain(because!("The flags are live, so it takes a form that leaves them alone."));
            }
        }
        self.recorder.finish(Kind::Rewrite);
    }
}

/// Calls, the entry and returns.
impl Allocator<'_> {
    pub(super) fn tell_arrival(&mut self, value: VReg, from: PhysReg, hint: Option<Hint>) {
        let arrives_in = self.name(from);
        match hint {
            Some(hint) if hint.register != from => {
                let to = self.name(hint.register);
                self.recorder.explain(because!(
                    "{value} arrives in {arrives_in} and moves to {to}, {why}.",
                    value,
                    arrives_in,
                    to,
                    why = hint.reason.words()
                ));
            }
            _ => {
                self.recorder.explain(because!("{value} arrives in {arrives_in} and stays there.", value, arrives_in));
            }
        }
    }

    pub(super) fn tell_callee_evicts(&mut self, value: VReg, register: PhysReg) {
        let register = self.name(register);
        self.recorder.explain(because!(
            "No register is free for the callee's address, so {value}, which is needed last, gives up {register}.",
            value,
            register
        ));
    }

    pub(super) fn tell_call_overwrites(
        &mut self,
        value: VReg,
        from: PhysReg,
        is_any_safe_register_free: bool,
        call: &MachineInstr,
    ) {
        let from = self.name(from);
        self.recorder.explain(because!(
            "The {call} may overwrite {from}, which holds {value}.",
            call = word_for(call),
            from,
            value
        ));
        if !is_any_safe_register_free && !call.has(Effects::FIXED_REGISTERS) {
            self.recorder.explain(because!("No register that calls preserve is free."));
        }
    }

    /// `rescued` has each value that moves out of the call's way, with where from and where to.
    pub(super) fn tell_call(
        &mut self,
        passed: &RegisterState,
        rescued: &[(VReg, PhysReg, PhysReg)],
        callee: Option<PhysReg>,
        call: &MachineInstr,
    ) {
        if !self.recorder.is_on {
            return;
        }
        if !passed.occupied().is_empty() {
            let values = self.describe(passed);
            let who = if call.has(Effects::FIXED_REGISTERS) { "instruction" } else { "calling convention" };
            self.recorder.explain(because!("The {who} wants {values}.", who, values));
        }
        for &(value, from, to) in rescued {
            let from = self.name(from);
            let to = self.name(to);
            self.recorder.explain(because!(
                "{value} is needed after the {call}, which may overwrite {from}, so it moves to {to}.",
                value,
                call = word_for(call),
                from,
                to
            ));
        }
        if let Some(register) = callee {
            let register = self.name(register);
            self.recorder.explain(because!("The callee's address is in {register}.", register));
        }
    }
}

/// Where blocks meet.
impl Allocator<'_> {
    pub(super) fn tell_paths_meet(&mut self) {
        if !self.recorder.is_on {
            return;
        }
        let block = self.known.function.label(self.block);
        if self.registers.occupied().is_empty() {
            self.recorder.explain(because!("Paths meet at {block}, which starts with no value in a register.", block));
        } else {
            let values = self.describe(&self.registers);
            self.recorder.explain(because!("Paths meet at {block}, which starts with {values}.", block, values));
        }
    }

    pub(super) fn tell_phi_starts_in_slot(&mut self, phi: VReg, slot: FrameIndex) {
        self.recorder.explain(because!("The PHI {phi} starts in {slot}.", phi, slot));
    }

    pub(super) fn tell_entered(&mut self, has_phis: bool) {
        if has_phis {
            self.recorder.explain(because!("Its PHIs need no code here: each edge will put their values in place."));
        }
        self.recorder.rule("enter-block").finish(Kind::Rewrite);
    }

    pub(super) fn tell_edge_needs(&mut self, from: BlockId, to: BlockId, code: &[MachineInstr]) {
        let function = self.known.function;
        self.recorder.rule("repair-edge").explain(because!(
            "{from} does not leave every value where {to} expects it, so the edge between them gets {code}.",
            from = function.label(from),
            to = function.label(to),
            code = function.quote_all(code, ", ")
        ));
    }

    pub(super) fn tell_edge_split(&mut self, block: BlockId) {
        self.recorder.explain(because!(
            "Other edges leave the one block and enter the other, so that code goes in a new block, {block}.",
            block = self.known.function.label(block)
        ));
    }
}

/// An instruction with fixed registers is allocated as a call is, but is none.
fn word_for(call: &MachineInstr) -> &'static str {
    if call.has(Effects::FIXED_REGISTERS) { "instruction" } else { "call" }
}
