//! What happens when there are too few registers: a value is evicted, waits in a stack slot, and is loaded again.
//!
//! The one to go is the one that is needed last, which is Belady's rule for caches. A constant needs no slot, since
//! it can be made again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::moves::{self, Location, Move, Scratch};
use super::output::InsertionPoint;
use super::state::Allocator;
use crate::machine::{FrameIndex, MachineInstr, PhysReg, Reg, RegSet, Spill, VReg, inst, pseudo};

pub struct SpillState {
    /// By value: where a store of it would go and from which register, or `None` if it needs none.
    unstored: Vec<Option<(InsertionPoint, PhysReg)>>,
    /// By the leader of each web.
    slots: Vec<Option<FrameIndex>>,
    /// Each slot, with the position from which its web no longer needs it.
    slot_ends: BinaryHeap<Reverse<(u32, FrameIndex)>>,
    /// For putting a value aside while others are moved.
    scratch_slots: [Option<FrameIndex>; 2],
}

impl SpillState {
    pub fn new(values: usize) -> SpillState {
        SpillState {
            unstored: vec![None; values],
            slots: vec![None; values],
            slot_ends: BinaryHeap::new(),
            scratch_slots: [None; 2],
        }
    }

    /// Remembers where the value can be stored, should it ever be evicted.
    pub fn note_definition(&mut self, value: VReg, after: InsertionPoint, register: PhysReg) {
        self.unstored[value.index()] = Some((after, register));
    }

    /// Whether it is a constant or in its slot already, so that evicting it costs no store.
    pub fn needs_no_store(&self, value: VReg) -> bool {
        self.unstored[value.index()].is_none()
    }
}

impl Allocator<'_> {
    /// The value that is needed last, among those in registers that are not locked.
    pub(super) fn needed_last(&self, locked: RegSet) -> Option<(PhysReg, VReg)> {
        let candidates = self.registers.iter().filter(|&(register, _)| !locked.contains(register));
        candidates.max_by_key(|&(_, value)| (self.next_use[value.index()], self.spills.needs_no_store(value)))
    }

    /// Takes a live value's register away. The caller has said why.
    pub(super) fn evict(&mut self, register: PhysReg, value: VReg) {
        self.registers.clear(RegSet::of(&[register]));
        self.tell_evicted(register, value);
        self.spill(value);
    }

    /// Makes sure that a value can be had without a register.
    pub(super) fn spill(&mut self, value: VReg) {
        let Some((after_definition, register)) = self.spills.unstored[value.index()].take() else { return };
        let slot = self.slot_of(value);
        let mut store = self.code_for(Move { from: Location::Register(register), to: Location::Slot(slot) });
        store.origin = self.known.values.definition(value).and_then(|(_, definition)| definition.origin);
        self.output.insert_store(after_definition, store, self.recorder);
        self.tell_spilled(value, slot);
    }

    /// Brings an evicted value back, into an empty register.
    pub(super) fn reload(&mut self, value: VReg, register: PhysReg, user: &MachineInstr) {
        let from = self.location(value, None);
        let mut code = self.code_for(Move { from, to: Location::Register(register) });
        if let Location::Slot(_) = from {
            code.origin = user.origin;
        }
        let desc = code.desc;
        self.insert(code);
        self.tell_reloaded(value, from, register, desc);
        self.put(register, value);
    }

    /// Where a value can be had, given the register that it is in, if any.
    pub(super) fn location(&mut self, value: VReg, register: Option<PhysReg>) -> Location {
        match register {
            Some(register) => Location::Register(register),
            None if self.known.values.constant(value).is_some() => Location::Constant(value),
            None => Location::Slot(self.slot_of(value)),
        }
    }

    /// The slot of a value's web. It is one that an earlier web has finished with, if there is any.
    pub(super) fn slot_of(&mut self, value: VReg) -> FrameIndex {
        let leader = self.known.webs.leader(value);
        if let Some(slot) = self.spills.slots[leader.index()] {
            return slot;
        }
        let segments = &self.known.webs.of(value).segments;
        let frame = &mut self.output.function.frame;
        let slot = match self.spills.slot_ends.peek() {
            Some(&Reverse((end, slot))) if end < segments[0].start && !frame.is_reentered => {
                self.spills.slot_ends.pop();
                slot
            }
            _ => frame.add_spill_slot(),
        };
        self.spills.slot_ends.push(Reverse((segments[segments.len() - 1].end, slot)));
        self.spills.slots[leader.index()] = Some(slot);
        slot
    }

    /// Whether spilling an input of a PHI puts it in that PHI's slot.
    pub(super) fn shares_slot(&self, input: VReg, phi: VReg) -> bool {
        self.known.webs.leader(input) == self.known.webs.leader(phi) && self.known.values.constant(input).is_none()
    }

    /// The instructions that make all these moves at once.
    pub(super) fn code_for_all(&mut self, moves: &[Move]) -> Vec<MachineInstr> {
        let frame = &mut self.output.function.frame;
        let mut slot = |which: usize| *self.spills.scratch_slots[which].get_or_insert_with(|| frame.add_spill_slot());
        let spare = self.known.function.registers().spare;
        let in_order = moves::sequence(moves, Scratch { registers: &self.known.order, spare, slot: &mut slot });
        in_order.into_iter().map(|step| self.code_for(step)).collect()
    }

    /// The one instruction for a move that starts or ends in a register.
    pub(super) fn code_for(&self, step: Move) -> MachineInstr {
        let target = self.known.target;
        match (step.from, step.to) {
            (Location::Register(from), Location::Register(to)) => inst!(pseudo::COPY, to, from),
            (Location::Register(from), Location::Slot(to)) => {
                MachineInstr { spill: Some(Spill::Store), ..target.store_reg_to_stack_slot(Reg::Physical(from), to) }
            }
            (Location::Slot(from), Location::Register(to)) => {
                MachineInstr { spill: Some(Spill::Reload), ..target.load_reg_from_stack_slot(Reg::Physical(to), from) }
            }
            (Location::Constant(value), Location::Register(to)) => {
                let constant = self.known.values.constant(value).expect("it is a constant").with_operand(0, to);
                if self.flags_live { target.keeping_flags(&constant) } else { constant }
            }
            _ => unreachable!("one end of the move is a register"),
        }
    }
}
