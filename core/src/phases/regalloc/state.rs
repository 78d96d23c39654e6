//! What the allocator knows as it walks, and its basic moves: choosing a register, evicting, and fetching back.
//!
//! A live value is in one register or in none. If in none, it is a constant or its slot holds it: a value is
//! stored just once, straight after its definition, so its slot is right wherever the value is live.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::moves::{self, Move, Place, Scratch};
use super::output::{Output, Point};
use super::plan::{Hint, Plan, Why};
use super::ranges::{LOOP_EXIT, Ranges};
use super::values::Values;
use super::webs::Webs;
use crate::machine::{
    BlockId, Cfg, FrameIndex, Liveness, MachineFunction, MachineInstr, PhysReg, Purpose, RegSet, Spill, VReg, inst,
    pseudo,
};
use crate::target::machine::MachineTarget;
use crate::trace::{Delta, Kind, Recorder, RegisterEdit, because};

/// The next use of a value that is not live.
pub const NEVER: u32 = u32::MAX;

/// What is known before the walk, and never changes.
pub struct Survey<'a> {
    pub function: &'a MachineFunction,
    pub target: &'a dyn MachineTarget,
    pub cfg: &'a Cfg,
    pub registers: &'a [PhysReg],
    pub flags: Liveness,
    pub values: Values<'a>,
    pub ranges: Ranges,
    pub webs: Webs,
}

/// The value in each register.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    occupied: RegSet,
    /// By register. Only those of the occupied ones mean anything.
    values: [VReg; 16],
}

pub struct Allocator<'a> {
    pub survey: &'a Survey<'a>,
    pub plan: Plan,
    pub recorder: &'a mut Recorder,
    pub output: Output,
    /// By block, for those walked so far.
    pub at_start: Vec<Holdings>,
    pub at_end: Vec<Holdings>,

    pub block: BlockId,
    pub index: usize,
    pub flags_live: bool,
    pub holdings: Holdings,
    /// By value, as an index into this block that may lie beyond its end.
    pub next_use: Vec<u32>,
    /// The holdings that the Trace last heard of in this block.
    pub recorded: Option<[Option<VReg>; 16]>,

    /// By value: where a store of it would go and from which register, or `None` once it is in its slot.
    unsaved: Vec<Option<(Point, PhysReg)>>,
    /// By the leader of each web.
    slots: Vec<Option<FrameIndex>>,
    last_register: Vec<Option<PhysReg>>,
    /// Each slot, with the position from which its web no longer needs it.
    slot_ends: BinaryHeap<Reverse<(u32, FrameIndex)>>,
    scratch_slots: [Option<FrameIndex>; 2],
}

impl Holdings {
    pub fn get(&self, register: PhysReg) -> Option<VReg> {
        self.occupied.contains(register).then(|| self.values[register.0 as usize])
    }

    pub fn set(&mut self, register: PhysReg, value: Option<VReg>) {
        self.occupied = self.occupied.without(register);
        if let Some(value) = value {
            self.occupied.insert(register);
            self.values[register.0 as usize] = value;
        }
    }

    pub fn find(&self, value: VReg) -> Option<PhysReg> {
        self.occupied.iter().find(|register| self.values[register.0 as usize] == value)
    }

    pub fn iter(self) -> impl Iterator<Item = (PhysReg, VReg)> {
        self.occupied.iter().map(move |register| (register, self.values[register.0 as usize]))
    }

    pub fn occupied(self) -> RegSet {
        self.occupied
    }

    pub fn describe(self) -> String {
        self.iter().map(|(register, value)| format!("%{} in {register}", value.0)).collect::<Vec<_>>().join(", ")
    }
}

impl<'a> Allocator<'a> {
    pub fn new(survey: &'a Survey<'a>, plan: Plan, recorder: &'a mut Recorder) -> Allocator<'a> {
        let (blocks, values) = (survey.function.blocks.len(), survey.values.count());
        Allocator {
            survey,
            plan,
            recorder,
            output: Output::new(survey.function),
            at_start: vec![Holdings::default(); blocks],
            at_end: vec![Holdings::default(); blocks],
            block: BlockId::ENTRY,
            index: 0,
            flags_live: false,
            holdings: Holdings::default(),
            next_use: vec![NEVER; values],
            recorded: None,
            unsaved: vec![None; values],
            slots: vec![None; values],
            last_register: vec![None; values],
            slot_ends: BinaryHeap::new(),
            scratch_slots: [None; 2],
        }
    }

    pub fn hint(&self, value: VReg) -> Option<Hint> {
        self.plan.hint(self.survey.webs.leader(value))
    }

    pub fn is_live(&self, value: VReg) -> bool {
        self.next_use[value.index()] != NEVER
    }

    /// Whether it can leave its register without a store being added.
    pub fn is_recoverable(&self, value: VReg) -> bool {
        self.unsaved[value.index()].is_none()
    }

    pub fn put(&mut self, register: PhysReg, value: VReg) {
        self.holdings.set(register, Some(value));
        self.last_register[self.survey.webs.leader(value).index()] = Some(register);
    }

    /// Notes that the code so far ends with a new value in this register.
    pub fn define(&mut self, register: PhysReg, value: VReg) {
        self.put(register, value);
        if self.survey.values.constant(value).is_none() {
            self.unsaved[value.index()] = Some((self.output.end_of(self.block), register));
        }
    }

    pub fn release_dead(&mut self) {
        for (register, value) in self.holdings.iter() {
            if !self.is_live(value) {
                self.holdings.set(register, None);
            }
        }
    }

    pub fn emit(&mut self, consumed: u32, inst: MachineInstr) {
        self.output.push(self.block, consumed, inst, self.recorder);
    }

    /// The best register for a value among those that are not taken.
    pub fn pick(&self, value: VReg, taken: RegSet) -> Option<Hint> {
        let survey = self.survey;
        let as_before = self.last_register[survey.webs.leader(value).index()];
        let as_before = as_before.map(|register| Hint { register, why: Why::AsBefore });
        if let Some(hint) = self.hint(value).into_iter().chain(as_before).find(|hint| !taken.contains(hint.register)) {
            return Some(hint);
        }
        // Failing those, the one that can be kept longest without getting in the plan's way.
        let position = survey.ranges.position(self.block, self.index) + 1;
        let segments = &survey.ranges.segments[value.index()];
        let end = segments.get(segments.partition_point(|segment| segment.end <= position)).map_or(0, |rest| rest.end);
        let next_call = survey.ranges.next_call(position);
        let kept_until = |&register: &PhysReg| {
            let clobbered = if RegSet::CALL_CLOBBERED.contains(register) { next_call } else { end };
            Reverse(self.plan.free_until(register, position).min(clobbered).min(end))
        };
        let free = survey.registers.iter().copied().filter(|&register| !taken.contains(register));
        free.min_by_key(kept_until).map(|register| Hint { register, why: Why::FreeNow })
    }

    /// An empty register for a value, evicting another if need be, but none from those that are locked.
    pub fn make_room(&mut self, value: VReg, locked: RegSet) -> Hint {
        if let Some(hint) = self.pick(value, locked | self.holdings.occupied()) {
            return hint;
        }
        let (register, victim) = self.farthest(locked).expect("no instruction names every register");
        let (distances, index) = (self.distances(locked), self.index);
        self.recorder.explain(because!("No register is free for {value}.", value));
        self.recorder.explain(because!("The next uses are this many instructions away: {distances}.", distances));
        if self.next_use[victim.index()] - index as u32 >= LOOP_EXIT {
            self.recorder.explain(because!("Leaving a loop counts as {far} of them.", far = LOOP_EXIT));
        }
        self.recorder.explain(because!("The farthest is {victim}'s, so it gives up {register}.", victim, register));
        self.evict(register, victim);
        Hint { register, why: Why::Evicted }
    }

    /// The value that is needed last, among those in registers that are not locked.
    pub fn farthest(&self, locked: RegSet) -> Option<(PhysReg, VReg)> {
        let candidates = self.holdings.iter().filter(|&(register, _)| !locked.contains(register));
        candidates.max_by_key(|&(_, value)| (self.next_use[value.index()], self.is_recoverable(value)))
    }

    fn distances(&self, locked: RegSet) -> String {
        let shown = self.holdings.iter().filter(|&(register, _)| self.recorder.is_on && !locked.contains(register));
        let distance = |value: VReg| self.next_use[value.index()] - self.index as u32;
        shown.map(|(_, value)| format!("{} for %{}", distance(value), value.0)).collect::<Vec<_>>().join(", ")
    }

    /// Finishes a step, whose reason has been given, in which a live value leaves its register.
    pub fn evict(&mut self, register: PhysReg, value: VReg) {
        self.holdings.set(register, None);
        if self.survey.values.is_stack_argument(value) {
            self.recorder.explain(because!("It came on the stack, and is still there."));
        } else if self.survey.values.constant(value).is_some() {
            self.recorder.explain(because!("It is a constant, so it can be made again instead of being stored."));
        } else if self.is_recoverable(value) {
            self.recorder.explain(because!("Its stack slot holds it already."));
        }
        self.recorder.change(|| Delta::Registers(RegisterEdit::Evict { index: self.index, register, value }));
        self.recorder.rule("evict").finish(Kind::Rewrite);
        self.spill(value);
    }

    /// Makes sure that a value can be had without a register.
    pub fn spill(&mut self, value: VReg) {
        let Some((point, register)) = self.unsaved[value.index()].take() else { return };
        let slot = self.slot(value);
        let mut store = self.code_for(Move { from: Place::Register(register), to: Place::Slot(slot) });
        store.origin = self.survey.values.definition(value).and_then(|(_, definition)| definition.origin);
        self.output.insert_store(point, store, self.recorder);
        self.recorder.rule("spill").explain(because!(
            "{value} is stored in {slot} straight after it is defined. It never changes, so that one store serves \
             every path.",
            value,
            slot = slot.to_string()
        ));
        self.recorder.finish(Kind::Rewrite);
    }

    /// The slot of a value's web. It is one that an earlier web has finished with, if there is any.
    pub fn slot(&mut self, value: VReg) -> FrameIndex {
        let (webs, frame) = (&self.survey.webs, &mut self.output.function.frame);
        *self.slots[webs.leader(value).index()].get_or_insert_with(|| {
            let segments = &webs.of(value).segments;
            let is_over = self.slot_ends.peek().is_some_and(|Reverse((end, _))| *end < segments[0].start);
            let reused = (is_over && !frame.is_reentered).then(|| self.slot_ends.pop()).flatten();
            let slot = reused.map_or_else(|| frame.add(4, 4, Purpose::Spill), |Reverse((_, slot))| slot);
            self.slot_ends.push(Reverse((segments[segments.len() - 1].end, slot)));
            slot
        })
    }

    /// Whether spilling an input of a PHI puts it in that PHI's slot.
    pub fn shares_slot(&self, input: VReg, phi: VReg) -> bool {
        self.survey.webs.leader(input) == self.survey.webs.leader(phi) && self.survey.values.constant(input).is_none()
    }

    pub fn place(&mut self, value: VReg, holdings: &Holdings) -> Place {
        match holdings.find(value) {
            Some(register) => Place::Register(register),
            None if self.survey.values.constant(value).is_some() => Place::Constant(value),
            None => Place::Slot(self.slot(value)),
        }
    }

    /// The instructions that make all these moves at once.
    pub fn code_for_all(&mut self, moves: &[Move]) -> Vec<MachineInstr> {
        let frame = &mut self.output.function.frame;
        let slot =
            &mut |which: usize| *self.scratch_slots[which].get_or_insert_with(|| frame.add(4, 4, Purpose::Spill));
        let scratch = Scratch { registers: self.survey.registers, spare: self.survey.target.facts().spare, slot };
        moves::sequence(moves, scratch).into_iter().map(|step| self.code_for(step)).collect()
    }

    /// The one instruction for a move that starts or ends in a register.
    pub fn code_for(&self, step: Move) -> MachineInstr {
        let (target, facts) = (self.survey.target, self.survey.target.facts());
        match (step.from, step.to) {
            (Place::Register(from), Place::Register(to)) => inst!(pseudo::COPY, to, from),
            (Place::Register(from), Place::Slot(to)) => {
                MachineInstr { spill: Some(Spill::Store), ..inst!(*facts.store_slot, from, to, 0) }
            }
            (Place::Slot(from), Place::Register(to)) => {
                MachineInstr { spill: Some(Spill::Reload), ..inst!(*facts.load_slot, to, from, 0) }
            }
            (Place::Constant(value), Place::Register(to)) => {
                let constant = self.survey.values.constant(value).expect("it is a constant").with_operand(0, to);
                if self.flags_live { target.keeping_flags(&constant) } else { constant }
            }
            _ => unreachable!("one end of the move is a register"),
        }
    }
}
