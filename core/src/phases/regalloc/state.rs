//! What the allocator knows as it walks.
//!
//! A live value is in one register or in none. If in none, it is a constant or its slot holds it: a value is
//! stored just once, straight after its definition, so its slot is right wherever the value is live.

use super::hints::{Hint, Hints};
use super::intervals::LiveIntervals;
use super::output::Output;
use super::spill::SpillState;
use super::values::ValueTable;
use super::webs::Webs;
use crate::machine::{BlockId, Cfg, Liveness, MOST_REGISTERS, MachineFunction, MachineInstr, PhysReg, RegSet, VReg};
use crate::target::machine::MachineTarget;
use crate::trace::Recorder;

/// The next use of a value that is not live.
pub const NEVER: u32 = u32::MAX;

/// What is known before the walk, and never changes.
pub struct Analyses<'a> {
    pub function: &'a MachineFunction,
    pub target: &'a dyn MachineTarget,
    pub cfg: &'a Cfg,
    /// The registers that values may have, the best first.
    pub order: Vec<PhysReg>,
    pub call_clobbered: RegSet,
    pub flags: Liveness,
    pub values: ValueTable<'a>,
    pub intervals: LiveIntervals,
    pub webs: Webs,
}

pub struct Allocator<'a> {
    pub known: &'a Analyses<'a>,
    pub hints: Hints,
    pub recorder: &'a mut Recorder,
    pub output: Output,
    pub spills: SpillState,

    /// Where the walk is.
    pub block: BlockId,
    pub index: usize,
    /// What is true there.
    pub registers: RegisterState,
    pub flags_live: bool,
    /// By value, the index of the next instruction that reads it. That may lie beyond the end of this block.
    pub next_use: Vec<u32>,

    /// By block, for those walked so far.
    pub at_start: Vec<RegisterState>,
    pub at_end: Vec<RegisterState>,
    /// By the leader of each web, the register that it had last.
    pub last_register: Vec<Option<PhysReg>>,
    /// What the Trace last heard of `registers` in this block.
    pub recorded: Option<Vec<(PhysReg, VReg)>>,
}

impl<'a> Allocator<'a> {
    pub fn new(known: &'a Analyses<'a>, hints: Hints, recorder: &'a mut Recorder) -> Allocator<'a> {
        let blocks = known.function.blocks.len();
        let values = known.values.count();
        Allocator {
            known,
            hints,
            recorder,
            output: Output::new(known.function),
            spills: SpillState::new(values),
            block: BlockId::ENTRY,
            index: 0,
            registers: RegisterState::EMPTY,
            flags_live: false,
            next_use: vec![NEVER; values],
            at_start: vec![RegisterState::EMPTY; blocks],
            at_end: vec![RegisterState::EMPTY; blocks],
            last_register: vec![None; values],
            recorded: None,
        }
    }

    pub fn hint(&self, value: VReg) -> Option<Hint> {
        self.hints.of(self.known.webs.leader(value))
    }

    pub fn hinted_register(&self, value: VReg) -> Option<PhysReg> {
        self.hint(value).map(|hint| hint.register)
    }

    pub fn is_live(&self, value: VReg) -> bool {
        self.next_use[value.index()] != NEVER
    }

    /// Notes that the value is in this register now.
    pub fn put(&mut self, register: PhysReg, value: VReg) {
        self.registers.set(register, value);
        self.last_register[self.known.webs.leader(value).index()] = Some(register);
    }

    /// Notes that the code so far ends by making a new value in this register.
    pub fn define(&mut self, register: PhysReg, value: VReg) {
        self.put(register, value);
        if self.known.values.constant(value).is_none() {
            self.spills.note_definition(value, self.output.end_of(self.block), register);
        }
    }

    /// Frees the register of each value that nothing will read again.
    pub fn release_dead(&mut self) {
        let dead = self.registers.iter().filter(|&(_, value)| !self.is_live(value));
        self.registers.clear(dead.map(|(register, _)| register).collect());
    }

    /// Adds an instruction that the source does not have.
    pub fn insert(&mut self, inst: MachineInstr) {
        self.output.insert(self.block, inst, self.recorder);
    }
}

/// The value in each register.
#[derive(Clone, Copy)]
pub struct RegisterState {
    occupied: RegSet,
    /// By register. Only those of the occupied ones mean anything.
    values: [VReg; MOST_REGISTERS],
}

impl RegisterState {
    pub const EMPTY: RegisterState = RegisterState { occupied: RegSet::EMPTY, values: [VReg(0); MOST_REGISTERS] };

    pub fn occupied(&self) -> RegSet {
        self.occupied
    }

    pub fn is_free(&self, register: PhysReg) -> bool {
        !self.occupied.contains(register)
    }

    pub fn set(&mut self, register: PhysReg, value: VReg) {
        self.occupied.insert(register);
        self.values[register.index()] = value;
    }

    pub fn clear(&mut self, registers: RegSet) {
        self.occupied = self.occupied - registers;
    }

    /// The register that holds a value, if any does.
    pub fn find(&self, value: VReg) -> Option<PhysReg> {
        self.occupied.iter().find(|register| self.values[register.index()] == value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PhysReg, VReg)> {
        self.occupied.iter().map(|register| (register, self.values[register.index()]))
    }
}
