//! Puts moves that must seem to happen all at once into an order in which they can happen one at a time.

use rustc_hash::FxHashMap;

use crate::machine::{FrameIndex, PhysReg, RegSet, VReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(PhysReg),
    Slot(FrameIndex),
    /// Nowhere, since it is a constant that can be made again.
    Constant(VReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Place,
    pub to: Place,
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
    let mut pending: Vec<Option<Move>> = moves.iter().copied().filter(|step| step.from != step.to).map(Some).collect();
    if pending.is_empty() {
        return Vec::new();
    }
    let settled = moves.iter().filter(|step| step.from == step.to).filter_map(|step| step.to.register()).collect();
    let mut sequencer = Sequencer { scratch, settled, readers: FxHashMap::default(), done: Vec::new() };
    // Stores go first, while the most registers are free to carry them.
    pending.sort_by_key(|step| step.is_some_and(|step| step.to.register().is_some()));
    let mut writer = FxHashMap::default();
    for (index, step) in pending.iter().flatten().enumerate() {
        *sequencer.readers.entry(step.from).or_default() += 1;
        writer.insert(step.to, index);
    }
    for breaks_cycles in [false, true] {
        for first in 0..pending.len() {
            let mut next = Some(first);
            if let Some(step) = pending[first].as_mut().filter(|_| breaks_cycles) {
                // All that remain wait for each other. Putting one source aside lets its writer go.
                let freed = step.from;
                step.from = sequencer.put_aside(*step);
                next = writer.get(&freed).copied();
            }
            while let Some(step) = next.and_then(|index| pending[index].take_if(|step| !sequencer.is_read(step.to))) {
                sequencer.perform(step);
                sequencer.settled = sequencer.settled | step.to.register().into_iter().collect();
                next = writer.get(&step.from).copied();
            }
        }
    }
    sequencer.done
}

struct Sequencer<'a> {
    scratch: Scratch<'a>,
    /// The registers that hold what they should in the end.
    settled: RegSet,
    /// How many moves have yet to read each place.
    readers: FxHashMap<Place, u32>,
    done: Vec<Move>,
}

impl Sequencer<'_> {
    fn is_read(&self, place: Place) -> bool {
        self.readers.get(&place).is_some_and(|&count| count > 0)
    }

    fn free_register(&self) -> Option<PhysReg> {
        let is_free =
            |&register: &PhysReg| !self.settled.contains(register) && !self.is_read(Place::Register(register));
        self.scratch.registers.iter().copied().find(is_free)
    }

    fn put_aside(&mut self, step: Move) -> Place {
        let spare = self.scratch.spare.filter(|_| step.from.register().and(step.to.register()).is_some());
        let aside = match spare.or(self.free_register()) {
            Some(register) => Place::Register(register),
            None => Place::Slot((self.scratch.slot)(0)),
        };
        self.perform(Move { from: step.from, to: aside });
        self.readers.insert(aside, 1);
        aside
    }

    fn perform(&mut self, Move { from, to }: Move) {
        if from.register().or(to.register()).is_some() {
            self.done.push(Move { from, to });
        } else if let Some(carrier) = self.free_register().map(Place::Register) {
            self.done.extend([Move { from, to: carrier }, Move { from: carrier, to }]);
        } else {
            let (carrier, safe) = (Place::Register(self.scratch.registers[0]), Place::Slot((self.scratch.slot)(1)));
            let steps = [(carrier, safe), (from, carrier), (carrier, to), (safe, carrier)];
            self.done.extend(steps.map(|(from, to)| Move { from, to }));
        }
        self.readers.entry(from).and_modify(|count| *count -= 1);
    }
}

impl Place {
    pub fn register(self) -> Option<PhysReg> {
        if let Place::Register(register) = self { Some(register) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_moves_have_the_effect_of_happening_at_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let registers = [0, 1, 2].map(PhysReg);
        let mut places: Vec<Place> = registers.map(Place::Register).into();
        places.extend((0..3).map(|slot| Place::Slot(FrameIndex(slot))));
        places.push(Place::Constant(VReg(0)));
        for _ in 0..5000 {
            let mut moves: Vec<Move> =
                places[..6].iter().map(|&to| Move { from: places[random.usize(..7)], to }).collect();
            moves.retain(|_| random.u8(..6) > 0);
            let spare = random.bool().then_some(PhysReg(12));
            let scratch = Scratch { registers: &registers, spare, slot: &mut |which| FrameIndex(10 + which as i32) };
            let mut holds: FxHashMap<Place, Place> = places.iter().map(|&place| (place, place)).collect();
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
