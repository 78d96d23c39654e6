//! Decides which values are in which registers at the start of a block.
//!
//! Any decision is correct, since `edges` makes each predecessor agree with it. A good one leaves little to repair.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::intervals::LOOP_EXIT;
use super::state::{Allocator, RegisterState};
use crate::machine::{BlockId, MachineInstr, PhysReg, RegSet, VReg};

/// A value that could start the block in a register.
struct Entrant {
    value: VReg,
    is_phi: bool,
    /// For each predecessor walked so far that leaves it in a register, that register.
    arrives_in: SmallVec<[PhysReg; 8]>,
}

impl Allocator<'_> {
    pub(super) fn enter(&mut self, phis: &[MachineInstr]) {
        let cfg = self.known.cfg;
        match cfg.predecessors(self.block) {
            [] => self.registers = RegisterState::EMPTY,
            [only] if phis.is_empty() => self.registers = self.at_end[only.index()],
            all => {
                let walked: Vec<BlockId> =
                    all.iter().copied().filter(|&from| !cfg.is_back_edge(from, self.block)).collect();
                let is_loop = walked.len() < all.len();
                self.join(phis, &walked, is_loop);
            }
        }
        self.release_dead();
        self.at_start[self.block.index()] = self.registers;
    }

    fn join(&mut self, phis: &[MachineInstr], walked: &[BlockId], is_loop: bool) {
        // The registers go to the values that are needed soonest.
        let mut entrants = self.entrants(phis, walked, is_loop);
        entrants.sort_by_key(|entrant| self.next_use[entrant.value.index()]);
        entrants.truncate(if is_loop { self.room_in_loop(phis.len()) } else { self.known.order.len() });
        self.give_registers(&entrants, is_loop);

        self.tell_paths_meet();
        for phi in phis.iter().flat_map(MachineInstr::defined_values) {
            if let Some(register) = self.registers.find(phi) {
                self.define(register, phi);
            } else {
                let slot = self.slot_of(phi);
                self.tell_phi_starts_in_slot(phi, slot);
            }
        }
        self.output.consume(self.block, phis.len(), self.recorder);
        self.tell_entered(!phis.is_empty());

        // Whatever else is live has lost its register on the way in.
        for from in walked {
            let left_by_predecessor = self.at_end[from.index()];
            for (_, value) in left_by_predecessor.iter() {
                if self.is_live(value) && self.registers.find(value).is_none() && !self.known.values.is_deferred(value)
                {
                    self.spill(value);
                }
            }
        }
    }

    fn entrants(&self, phis: &[MachineInstr], walked: &[BlockId], is_loop: bool) -> Vec<Entrant> {
        let known = self.known;
        let register_at_end = |value: VReg, from: BlockId| self.at_end[from.index()].find(value);
        let mut entrants = Vec::new();
        for (_, value) in self.at_end[walked[0].index()].iter() {
            if !self.is_live(value) || known.values.is_deferred(value) {
                continue;
            }
            // A value that some path has evicted is better reloaded once, when it is needed, than on that edge.
            if let Some(arrives_in) = walked.iter().map(|&from| register_at_end(value, from)).collect() {
                entrants.push(Entrant { value, is_phi: false, arrives_in });
            }
        }
        for phi in phis {
            let Some(value) = phi.defined_values().next() else { continue };
            let inputs = || phi.incoming().filter(|&(_, from)| !known.cfg.is_back_edge(from, self.block));
            let is_in_slot = |(input, from): (VReg, BlockId)| {
                register_at_end(input, from).is_none() && self.shares_slot(input, value)
            };
            let next_use = self.next_use[value.index()];
            let is_unused_here = next_use as usize >= known.function.insts(self.block).len();
            let stays_in_slot = inputs().all(is_in_slot) || (is_unused_here && inputs().any(is_in_slot));
            let is_used_in_loop = is_loop && next_use < LOOP_EXIT;
            if !stays_in_slot || is_used_in_loop {
                let arrives_in = inputs().filter_map(|(input, from)| register_at_end(input, from)).collect();
                entrants.push(Entrant { value, is_phi: true, arrives_in });
            }
        }
        entrants
    }

    /// How many values can stay in registers all the way round this loop. The others had better leave before it.
    fn room_in_loop(&self, phi_count: usize) -> usize {
        let header = &self.known.intervals.blocks[self.block.index()];
        let registers = self.known.order.len();
        let preserved = self.known.order.iter().filter(|&&register| !self.known.call_clobbered.contains(register));
        let too_many = (header.most_live as usize).saturating_sub(registers);
        let too_many_at_a_call = (header.most_live_across_a_call as usize).saturating_sub(preserved.count());
        (header.live_in.len() + phi_count).saturating_sub(too_many.max(too_many_at_a_call)).min(registers)
    }

    /// Gives each entrant a register, serving the strongest claims first.
    fn give_registers(&mut self, entrants: &[Entrant], is_loop: bool) {
        let known = self.known;
        let loop_has_call = is_loop && known.intervals.blocks[self.block.index()].most_live_across_a_call > 0;
        let unsafe_for = |entrant: &Entrant| {
            let outlives_call = loop_has_call && (!entrant.is_phi || known.webs.of(entrant.value).crosses_call);
            if outlives_call { known.call_clobbered } else { RegSet::EMPTY }
        };

        let allowed: RegSet = known.order.iter().copied().collect();
        let mut claims: Vec<(Reverse<usize>, usize, PhysReg)> = Vec::new();
        for (index, entrant) in entrants.iter().enumerate() {
            let hinted = self.hinted_register(entrant.value);
            // The hint outweighs one predecessor, except for a value that a loop can leave where it is.
            let hint_weight = if is_loop && !entrant.is_phi { 1 } else { 3 };
            let claimed: RegSet = entrant.arrives_in.iter().copied().chain(hinted).collect();
            for register in ((claimed & allowed) - unsafe_for(entrant)).iter() {
                let arrivals = entrant.arrives_in.iter().filter(|&&other| other == register).count();
                let strength = 2 * arrivals + if hinted == Some(register) { hint_weight } else { 0 };
                claims.push((Reverse(strength), index, register));
            }
        }
        claims.sort_unstable();

        self.registers.clear(self.registers.occupied());
        for (_, index, register) in claims {
            let value = entrants[index].value;
            if self.registers.is_free(register) && self.registers.find(value).is_none() {
                self.put(register, value);
            }
        }
        for entrant in entrants {
            if self.registers.find(entrant.value).is_none()
                && let Some(choice) = self.best_register(entrant.value, self.registers.occupied() | unsafe_for(entrant))
            {
                self.put(choice.register, entrant.value);
            }
        }
        // The end of the loop had best leave each value where its start has it.
        if is_loop {
            for (register, value) in self.registers.iter() {
                self.hints.revise(known.webs.leader(value), register);
            }
        }
    }
}
