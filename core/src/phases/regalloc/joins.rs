//! Decides which values are in which registers at the start of a block.
//!
//! Any decision is correct, since `edges` makes each predecessor agree with it. A good one leaves little to repair.

use std::cmp::Reverse;

use super::ranges::LOOP_EXIT;
use super::state::{Allocator, Holdings};
use crate::machine::{BlockId, MachineInstr, PhysReg, RegSet, VReg};
use crate::trace::{Kind, because};

/// A value that could start the block in a register.
struct Candidate {
    value: VReg,
    is_phi: bool,
    /// For each register, how many of the predecessors walked so far leave it there.
    votes: [u32; 16],
}

impl Allocator<'_> {
    pub(super) fn enter(&mut self, phis: &[MachineInstr]) {
        let (cfg, block) = (self.survey.cfg, self.block);
        match cfg.predecessors(block) {
            [] => self.holdings = Holdings::default(),
            [only] if phis.is_empty() => self.holdings = self.at_end[only.index()],
            all => {
                let walked: Vec<BlockId> = all.iter().copied().filter(|&from| !cfg.closes_loop(from, block)).collect();
                self.join(phis, &walked, walked.len() < all.len());
            }
        }
        self.release_dead();
        self.at_start[block.index()] = self.holdings;
    }

    fn join(&mut self, phis: &[MachineInstr], walked: &[BlockId], is_loop: bool) {
        let mut candidates = self.candidates(phis, walked, is_loop);
        candidates.sort_by_key(|candidate| self.next_use[candidate.value.index()]);
        candidates.truncate(if is_loop { self.room_in_loop(phis.len()) } else { self.survey.registers.len() });
        self.seat(&candidates, is_loop);

        let label = || self.survey.function.label(self.block);
        let holdings = self.holdings;
        if holdings.occupied().is_empty() {
            self.recorder
                .explain(because!("Paths meet at {block}, which starts with no value in a register.", block = label()));
        } else {
            self.recorder.explain(because!(
                "Paths meet at {block}, which starts with {values}.",
                block = label(),
                values = holdings.describe()
            ));
        }
        for phi in phis.iter().flat_map(MachineInstr::defined_values) {
            if let Some(register) = holdings.find(phi) {
                self.define(register, phi);
            } else {
                let slot = self.slot(phi);
                self.recorder.explain(because!("The PHI {phi} starts in {slot}.", phi, slot = slot.to_string()));
            }
        }
        if !phis.is_empty() {
            self.recorder.explain(because!("Its PHIs need no code here: each edge will put their values in place."));
        }
        self.output.consume(self.block, phis.len(), self.recorder);
        self.recorder.rule("enter-block").finish(Kind::Rewrite);

        for from in walked {
            for (_, value) in self.at_end[from.index()].iter() {
                if self.is_live(value) && holdings.find(value).is_none() && !self.survey.values.is_deferred(value) {
                    self.spill(value);
                }
            }
        }
    }

    fn candidates(&self, phis: &[MachineInstr], walked: &[BlockId], is_loop: bool) -> Vec<Candidate> {
        let survey = self.survey;
        let mut candidates = Vec::new();
        let count_votes = |arrivals: &mut dyn Iterator<Item = (VReg, BlockId)>| {
            let mut votes = [0; 16];
            arrivals
                .filter_map(|(value, from)| self.at_end[from.index()].find(value))
                .for_each(|r| votes[r.0 as usize] += 1);
            votes
        };
        // A value that some path has evicted is better reloaded once, when it is needed, than on that edge.
        for (_, value) in self.at_end[walked[0].index()].iter().filter(|&(_, value)| self.is_live(value)) {
            let votes = count_votes(&mut walked.iter().map(|&from| (value, from)));
            if votes.iter().sum::<u32>() == walked.len() as u32 && !survey.values.is_deferred(value) {
                candidates.push(Candidate { value, is_phi: false, votes });
            }
        }
        for phi in phis {
            let Some(value) = phi.defined_values().next() else { continue };
            let arrivals = || phi.incoming().filter(|&(_, from)| !survey.cfg.closes_loop(from, self.block));
            let votes = count_votes(&mut arrivals());
            let is_in_slot = |(input, from): (VReg, BlockId)| {
                self.at_end[from.index()].find(input).is_none() && self.shares_slot(input, value)
            };
            let can_wait = self.next_use[value.index()] as usize >= survey.function.insts(self.block).len();
            let stays_in_slot = arrivals().all(is_in_slot) || can_wait && arrivals().any(is_in_slot);
            if !stays_in_slot || is_loop && self.next_use[value.index()] < LOOP_EXIT {
                candidates.push(Candidate { value, is_phi: true, votes });
            }
        }
        candidates
    }

    /// How many values can stay in registers all the way round this loop. The others had better leave before it.
    fn room_in_loop(&self, phis: usize) -> usize {
        let ranges = &self.survey.ranges.blocks[self.block.index()];
        let registers = self.survey.registers;
        let preserved = registers.iter().filter(|&&register| !RegSet::CALL_CLOBBERED.contains(register)).count();
        let excess = (ranges.most_live as usize).saturating_sub(registers.len());
        let excess = excess.max((ranges.most_live_across_a_call as usize).saturating_sub(preserved));
        (ranges.live_in.len() + phis).saturating_sub(excess).min(registers.len())
    }

    /// Gives each candidate a register, serving the strongest claims first.
    fn seat(&mut self, candidates: &[Candidate], is_loop: bool) {
        let survey = self.survey;
        let loop_calls = is_loop && survey.ranges.blocks[self.block.index()].most_live_across_a_call > 0;
        let unsafe_for = |candidate: &Candidate| {
            let outlives_call = loop_calls && (!candidate.is_phi || survey.webs.of(candidate.value).crosses_call);
            if outlives_call { RegSet::CALL_CLOBBERED } else { RegSet::EMPTY }
        };
        let mut claims: Vec<(Reverse<u32>, usize, PhysReg)> = Vec::new();
        for (index, candidate) in candidates.iter().enumerate() {
            let hinted = self.hint(candidate.value).map(|hint| hint.register);
            // The plan outweighs one predecessor, except for a value that a loop can leave where it is.
            let plan = if is_loop && !candidate.is_phi { 1 } else { 3 };
            for &register in survey.registers.iter().filter(|&&register| !unsafe_for(candidate).contains(register)) {
                let strength =
                    2 * candidate.votes[register.0 as usize] + if hinted == Some(register) { plan } else { 0 };
                if strength > 0 {
                    claims.push((Reverse(strength), index, register));
                }
            }
        }
        claims.sort_unstable();
        self.holdings = Holdings::default();
        for (_, index, register) in claims {
            let value = candidates[index].value;
            if self.holdings.get(register).is_none() && self.holdings.find(value).is_none() {
                self.put(register, value);
            }
        }
        for candidate in candidates {
            if self.holdings.find(candidate.value).is_none()
                && let Some(hint) = self.pick(candidate.value, self.holdings.occupied() | unsafe_for(candidate))
            {
                self.put(hint.register, candidate.value);
            }
        }
        if is_loop {
            self.holdings.iter().for_each(|(register, value)| self.plan.revise(survey.webs.leader(value), register));
        }
    }
}
