//! Puts moves that must seem to happen all at once into an order in which they can happen one at a time.

use rustc_hash::FxHashMap;

use crate::machine::{FrameIndex, PhysReg, RegSet, VReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Register(PhysReg),
    Slot(FrameIndex),
    /// Nowhere, since it is a constant that can be made again.
    Constant(VReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Location,
    pub to: Location,
}

/// Where a value may be put aside for a moment.
pub struct Scratch<'a> {
    /// Best first. Those that a move names, even a move to the same place, are left alone while they matter.
    pub registers: &'a [PhysReg],
    pub spare: Option<PhysReg>,
    /// Gives the first or the second of two stack slots.
    pub slot: &'a mut dyn FnMut(usize) -> FrameIndex,
}

/// No two of the moves have the same destination. Each of those returned starts or ends in a register.
pub fn sequence(moves: &[Move], scratch: Scratch) -> Vec<Move> {
    let mut pending: Vec<Move> = moves.iter().copied().filter(|step| step.from != step.to).collect();
    if pending.is_empty() {
        return Vec::new();
    }
    // Stores go first, while the most registers are free to carry them.
    pending.sort_by_key(|step| step.to.register().is_some());
    let mut sequencer = Sequencer {
        scratch,
        pending: pending.iter().copied().map(Some).collect(),
        writer: pending.iter().enumerate().map(|(index, step)| (step.to, index)).collect(),
        readers: FxHashMap::default(),
        settled: moves.iter().filter(|step| step.from == step.to).filter_map(|step| step.to.register()).collect(),
        done: Vec::new(),
    };
    for step in &pending {
        *sequencer.readers.entry(step.from).or_default() += 1;
    }

    for index in 0..pending.len() {
        sequencer.perform_chain(index);
    }
    // All that remain wait for each other, in cycles. Putting one source aside lets its writer go.
    for index in 0..pending.len() {
        if let Some(step) = sequencer.pending[index] {
            let aside = sequencer.put_aside(step);
            sequencer.pending[index] = Some(Move { from: aside, to: step.to });
            sequencer.perform_chain(sequencer.writer[&step.from]);
        }
    }
    sequencer.done
}

struct Sequencer<'a> {
    scratch: Scratch<'a>,
    /// Each becomes `None` once it is done.
    pending: Vec<Option<Move>>,
    /// The index of the move that writes each location.
    writer: FxHashMap<Location, usize>,
    /// How many moves have yet to read each location.
    readers: FxHashMap<Location, u32>,
    /// The registers that hold what they should in the end.
    settled: RegSet,
    done: Vec<Move>,
}

impl Sequencer<'_> {
    /// Makes a move if nothing still reads its destination, then the move into its source likewise, and so on.
    fn perform_chain(&mut self, mut index: usize) {
        while let Some(step) = self.pending[index]
            && !self.is_read(step.to)
        {
            self.pending[index] = None;
            self.perform(step);
            if let Location::Register(register) = step.to {
                self.settled.insert(register);
            }
            match self.writer.get(&step.from) {
                Some(&writer) => index = writer,
                None => break,
            }
        }
    }

    fn is_read(&self, location: Location) -> bool {
        self.readers.get(&location).is_some_and(|&count| count > 0)
    }

    fn free_register(&self) -> Option<PhysReg> {
        let is_free =
            |&register: &PhysReg| !self.settled.contains(register) && !self.is_read(Location::Register(register));
        self.scratch.registers.iter().copied().find(is_free)
    }

    fn put_aside(&mut self, step: Move) -> Location {
        // The spare register can be copied to and from, but not loaded or stored.
        let is_between_registers = step.from.register().is_some() && step.to.register().is_some();
        let spare = if is_between_registers { self.scratch.spare } else { None };
        let aside = match spare.or(self.free_register()) {
            Some(register) => Location::Register(register),
            None => Location::Slot((self.scratch.slot)(0)),
        };
        self.perform(Move { from: step.from, to: aside });
        self.readers.insert(aside, 1);
        aside
    }

    fn perform(&mut self, Move { from, to }: Move) {
        if from.register().is_some() || to.register().is_some() {
            self.done.push(Move { from, to });
        } else if let Some(carrier) = self.free_register().map(Location::Register) {
            self.done.extend([Move { from, to: carrier }, Move { from: carrier, to }]);
        } else {
            // No register is free to carry it, so one is emptied for the moment.
            let carrier = Location::Register(self.scratch.registers[0]);
            let safe = Location::Slot((self.scratch.slot)(1));
            let steps = [(carrier, safe), (from, carrier), (carrier, to), (safe, carrier)];
            self.done.extend(steps.map(|(from, to)| Move { from, to }));
        }
        self.readers.entry(from).and_modify(|count| *count -= 1);
    }
}

impl Move {
    pub fn between(from: PhysReg, to: PhysReg) -> Move {
        Move { from: Location::Register(from), to: Location::Register(to) }
    }
}

impl Location {
    pub fn register(self) -> Option<PhysReg> {
        if let Location::Register(register) = self { Some(register) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_moves_have_the_effect_of_happening_at_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let registers = [0, 1, 2].map(PhysReg);
        let mut places: Vec<Location> = registers.map(Location::Register).into();
        places.extend((0..3).map(|slot| Location::Slot(FrameIndex(slot))));
        places.push(Location::Constant(VReg(0)));
        for _ in 0..5000 {
            let mut moves: Vec<Move> =
                places[..6].iter().map(|&to| Move { from: places[random.usize(..7)], to }).collect();
            moves.retain(|_| random.u8(..6) > 0);
            let spare = random.bool().then_some(PhysReg(12));
            let scratch = Scratch { registers: &registers, spare, slot: &mut |which| FrameIndex(10 + which as i32) };
            let mut holds: FxHashMap<Location, Location> = places.iter().map(|&place| (place, place)).collect();
            for step in sequence(&moves, scratch) {
                let ends = [step.from.register(), step.to.register()];
                assert!(ends.iter().flatten().any(|register| registers.contains(register)), "{step:?} of {moves:?}");
                assert!(spare.is_none() || !ends.contains(&spare) || !ends.contains(&None), "{step:?} of {moves:?}");
                holds.insert(step.to, holds[&step.from]);
            }
            assert!(moves.iter().all(|step| holds[&step.to] == step.from), "{moves:?}");
        }
    }
}
