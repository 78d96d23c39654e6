//! Walks through a block, giving registers to the operands of one instruction after another.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::moves::{Move, Place};
use super::plan::{Hint, Why};
use super::ranges::load_together;
use super::state::{Allocator, NEVER};
use crate::machine::{BlockId, CodeEdit, Effects, MachineInstr, MachineOperand, PhysReg, RegSet, Role, VReg, pseudo};
use crate::trace::{Delta, Kind, because};

/// What lies ahead of each instruction of a block. The first instruction's share is at the end.
struct Outlook {
    /// For each value that an instruction names, its next use after that instruction.
    next_uses: Vec<u32>,
    flags_live: Vec<bool>,
}

impl<'a> Allocator<'a> {
    pub fn walk(&mut self, block: BlockId) {
        let survey = self.survey;
        let insts = &*self.with_bases_overwritten_last(block);
        let phis = insts.iter().take_while(|inst| inst.is(&pseudo::PHI)).count();
        (self.block, self.index) = (block, 0);
        let mut outlook = self.look_ahead(insts, phis);
        self.record_block(insts);
        self.enter(&insts[..phis]);
        self.record_holdings(0);

        self.index = phis;
        self.record_done();
        while let Some(first) = insts.get(self.index) {
            let rest = &insts[self.index..];
            let length = match first.receives() {
                Some(_) => rest.iter().take_while(|inst| inst.receives().is_some()).count(),
                None => rest.iter().take_while(|inst| inst.passes().is_some()).count() + 1,
            };
            let group = &rest[..length];
            self.flags_live = outlook.flags_live[insts.len() - 1 - self.index];
            for value in group.iter().flat_map(|inst| inst.operands.iter().rev()).filter_map(MachineOperand::value) {
                self.next_use[value.index()] = outlook.next_uses.pop().unwrap_or(NEVER);
            }
            if first.receives().is_some() {
                self.receive(group);
            } else if length > 1 || first.has(Effects::CALL) {
                self.call(&group[..length - 1], &group[length - 1]);
            } else if let Some(value) = first.defined_values().find(|&value| survey.values.is_deferred(value)) {
                self.defer(value);
            } else {
                self.assign(first);
            }
            // Values arrive all at once at the first copy, and leave all at once at the call.
            let writer = if first.receives().is_some() { self.index } else { self.index + length - 1 };
            self.record_holdings(2 * writer + 1);
            self.index += length;
            self.record_done();
        }
        self.at_end[block.index()] = self.holdings;
        survey.ranges.blocks[block.index()].live_out.iter().for_each(|(value, _)| self.next_use[value.index()] = NEVER);
    }

    /// A block's instructions, with each load that is to take its base's register moved to the end of its run.
    fn with_bases_overwritten_last(&mut self, block: BlockId) -> Cow<'a, [MachineInstr]> {
        let (function, target) = (self.survey.function, self.survey.target);
        let mut insts = Cow::Borrowed(function.insts(block));
        let mut end = 0;
        for run in function.insts(block).chunk_by(|first, second| load_together(first, second, target)) {
            end += run.len();
            let planned = |operand: &MachineOperand| Some(self.hint(operand.value()?)?.register);
            let takes_base = |load: &MachineInstr| {
                planned(&load.operands[1]).is_some_and(|base| planned(&load.operands[0]) == Some(base))
            };
            let Some(early) = run[..run.len() - 1].iter().position(takes_base) else { continue };
            let moved = end - run.len() + early..end;
            insts.to_mut()[moved.clone()].rotate_left(1);
            let (at, removed) = (moved.start as u32, moved.len() as u32);
            self.recorder
                .change(|| Delta::Code(CodeEdit::Splice { block, at, removed, inserted: insts[moved].into() }));
            self.recorder.rule("overwrite-base-last").explain(because!(
                "{load} is to take the register of its own base, so it waits for the other loads from that base.",
                load = function.quote(&run[early])
            ));
            self.recorder.finish(Kind::Rewrite);
        }
        insts
    }

    /// Goes back through the block, which leaves `next_use` as it is at the start.
    fn look_ahead(&mut self, insts: &[MachineInstr], phis: usize) -> Outlook {
        for &(value, distance) in &self.survey.ranges.blocks[self.block.index()].live_out {
            self.next_use[value.index()] = insts.len() as u32 + distance;
        }
        let mut outlook =
            Outlook { next_uses: Vec::with_capacity(3 * insts.len()), flags_live: Vec::with_capacity(insts.len()) };
        let mut flags_live = self.survey.flags.at_end(self.block).flags;
        for (index, inst) in insts.iter().enumerate().skip(phis).rev() {
            let named = inst.operands.iter().filter_map(MachineOperand::value);
            outlook.next_uses.extend(named.map(|value| self.next_use[value.index()]));
            inst.defined_values().for_each(|value| self.next_use[value.index()] = NEVER);
            inst.used_values().for_each(|value| self.next_use[value.index()] = index as u32);
            flags_live = flags_live && !inst.has(Effects::WRITES_FLAGS) || inst.has(Effects::READS_FLAGS);
            outlook.flags_live.push(flags_live);
        }
        outlook
    }

    fn defer(&mut self, value: VReg) {
        self.output.consume(self.block, 1, self.recorder);
        self.recorder.rule("defer-constant").explain(because!(
            "{value} is {what} that takes no more code to make than to copy, so it waits, and is made in each \
             register that wants it.",
            value,
            what = if self.survey.values.is_stack_argument(value) { "an argument on the stack" } else { "a constant" }
        ));
        self.recorder.finish(Kind::Rewrite);
    }

    /// Allocates an instruction that can work with any registers.
    fn assign(&mut self, original: &MachineInstr) {
        let commuted = self.better_commuted(original);
        let source = commuted.as_ref().unwrap_or(original);
        let mut inst = source.clone();
        let results = source.instruction.def_count();

        let mut inputs: RegSet = source.used_values().filter_map(|value| self.holdings.find(value)).collect();
        let mut fetched = RegSet::EMPTY;
        for index in results..source.operands.len() {
            let Some(value) = source.operands[index].value() else { continue };
            let register = self.holdings.find(value).unwrap_or_else(|| {
                let heir = source.ties().find(|tie| tie.0 == index).and_then(|tie| source.operands[tie.1].value());
                let register = self.fetch(value, heir.unwrap_or(value), inputs, source);
                fetched.insert(register);
                register
            });
            inputs.insert(register);
            inst.operands[index] = register.into();
        }
        self.record_holdings(2 * self.index);

        let mut chosen: SmallVec<[Option<Hint>; 2]> = smallvec::smallvec![None; results];
        let mut claimed = RegSet::EMPTY;
        for (input, result) in source.ties() {
            let register = self.register_to_overwrite(source, &inst, input, claimed, inputs, fetched);
            inst.operands[input] = register.into();
            chosen[result] = Some(Hint { register, why: Why::Tied });
            claimed.insert(register);
            inputs.insert(register);
        }

        self.release_dead();
        for (index, value) in source.defined_values().enumerate() {
            let is_early = matches!(source.instruction.operands[index].1, Role::EarlyDef);
            let locked = if is_early { claimed | inputs } else { claimed };
            let register = chosen[index].get_or_insert_with(|| self.make_room(value, locked)).register;
            claimed.insert(register);
            inst.operands[index] = register.into();
        }
        let is_changed = inst.operands != original.operands;
        if is_changed {
            self.emit(1, inst);
        } else {
            self.output.function.blocks[self.block.index()].insts.push(inst);
        }
        for (value, Hint { register, why }) in source.defined_values().zip(chosen.into_iter().flatten()) {
            self.define(register, value);
            self.recorder.explain(because!("{value} gets {register}, {why}.", value, register, why = why.words()));
        }
        self.release_dead();
        if commuted.is_some() {
            self.recorder.explain(because!("The two inputs change places, which saves a move."));
        }
        if is_changed && results == 0 {
            let inst = || self.survey.function.quote(original);
            self.recorder.explain(because!("{inst} finds its inputs in registers.", inst = inst()));
        }
        if is_changed {
            self.recorder.rule("assign-registers").finish(Kind::Rewrite);
        }
    }

    /// A two-address instruction with its inputs exchanged, if the other one is better overwritten.
    fn better_commuted(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        let (input, result) = inst.ties().next()?;
        let commuted = self.survey.target.commuted(inst)?;
        let hinted = self.hint(inst.operands[result].value()?).map(|hint| hint.register);
        let merit = |inst: &MachineInstr| {
            let value = inst.operands[input].value()?;
            let register = self.holdings.find(value);
            let is_spent = !self.is_live(value) || register.is_none();
            Some((is_spent, is_spent && register == hinted, !self.is_live(value)))
        };
        (merit(&commuted) > merit(inst)).then_some(commuted)
    }

    /// Brings a value back into a register, one that would suit `heir`.
    fn fetch(&mut self, value: VReg, heir: VReg, locked: RegSet, user: &MachineInstr) -> PhysReg {
        let register = self.make_room(heir, locked).register;
        let from = self.place(value, &self.holdings.clone());
        let code = self.code_for(Move { from, to: Place::Register(register) });
        if let Place::Slot(slot) = from {
            self.recorder.rule("reload").explain(because!(
                "{value} is needed, so it is loaded from {slot} into {register}.",
                value,
                slot = slot.to_string(),
                register
            ));
            self.emit(0, code.standing_for(user));
        } else if self.survey.values.is_stack_argument(value) {
            self.recorder.rule("rematerialise").explain(because!(
                "{value} is needed, so it is loaded into {register} from where the caller left it.",
                value,
                register
            ));
            self.emit(0, code);
        } else {
            self.recorder.rule("rematerialise");
            self.recorder.explain(because!(
                "The constant {value} is needed, so it is made in {register}.",
                value,
                register
            ));
            if self.survey.values.constant(value).is_some_and(|constant| !constant.is(code.instruction)) {
                self.recorder.explain(because!("The flags are live, so it takes a form that leaves them alone."));
            }
            self.emit(0, code);
        }
        self.recorder.finish(Kind::Rewrite);
        self.put(register, value);
        register
    }

    /// A register that holds a tied input and that may be overwritten. `inst` is `source` with its inputs allocated.
    fn register_to_overwrite(
        &mut self,
        source: &MachineInstr,
        inst: &MachineInstr,
        input: usize,
        claimed: RegSet,
        inputs: RegSet,
        fetched: RegSet,
    ) -> PhysReg {
        let register = inst.register(input);
        let Role::Tied(result) = source.instruction.operands[input].1 else { return register };
        let Some((value, heir)) = source.operands[input].value().zip(source.operands[result].value()) else {
            return register;
        };
        let is_early = matches!(source.instruction.operands[result].1, Role::EarlyDef);
        let readers = inst.inputs().iter().filter(|operand| operand.physical() == Some(register)).count();
        let is_shared = claimed.contains(register) || is_early && readers > 1;
        let taken = inputs | self.holdings.occupied();

        if is_shared {
            self.recorder.explain(because!("The instruction needs {value} in two different registers.", value));
        } else if !self.is_live(value) {
            // Moving now is worth it only if the result would have to move later anyway.
            let web = self.survey.webs.of(heir);
            let matters = |hint: &Hint| web.has_phi || matches!(hint.why, Why::Convention | Why::SurvivesCalls);
            let Some(hint) = self.hint(heir).filter(|hint| !taken.contains(hint.register) && matters(hint)) else {
                return register;
            };
            let (hinted, why) = (hint.register, hint.why.words());
            self.recorder.explain(because!("{heir} had best be in {hinted}, {why}.", heir, hinted, why));
        } else if fetched.contains(register) || self.is_best_evicted(value, taken, inputs) {
            self.recorder.explain(because!(
                "The instruction overwrites {value}, and keeping a copy would cost more than fetching it again.",
                value
            ));
            self.evict(register, value);
            return register;
        } else {
            self.recorder.explain(because!("The instruction overwrites {value}, which is still needed.", value));
        }
        let copy = self.make_room(heir, inputs).register;
        let is_cheap = self.survey.values.constant(value).is_some_and(|constant| self.survey.target.is_cheap(constant));
        let from = if is_cheap && !self.flags_live { Place::Constant(value) } else { Place::Register(register) };
        self.emit(0, self.code_for(Move { from, to: Place::Register(copy) }).standing_for(source));
        self.recorder.explain(because!("So that it can be overwritten, {value} is put in {copy} too.", value, copy));
        self.recorder.rule("copy-for-two-address").finish(Kind::Rewrite);
        copy
    }

    /// Whether making room for a copy of this value would push out one that is needed sooner.
    fn is_best_evicted(&self, value: VReg, taken: RegSet, locked: RegSet) -> bool {
        let is_later = |(_, other): (_, VReg)| self.next_use[value.index()] >= self.next_use[other.index()];
        self.survey.registers.iter().all(|&register| taken.contains(register))
            && (self.is_recoverable(value) || self.farthest(locked).is_none_or(is_later))
    }
}
