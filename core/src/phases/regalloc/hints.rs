//! Looks at the whole function once, and suggests a register for each web.
//!
//! A forward walk alone cannot know which register will be wanted for the result, or that a value will have to
//! outlive a call. This pass does, and it gives only advice: a web that finds no room simply gets no hint.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::webs::{Web, Webs};
use crate::machine::{PhysReg, RegSet, RegisterInfo, VReg};

pub struct Hints {
    /// By the leader of each web.
    hints: Vec<Option<Hint>>,
    /// For each register, the start and the end of each segment of the webs that it is suggested for.
    claimed: Vec<BTreeMap<u32, u32>>,
    call_clobbered: RegSet,
}

#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub register: PhysReg,
    pub reason: HintReason,
}

/// Why a value gets the register it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintReason {
    Convention,
    SurvivesCalls,
    SavesMove,
    /// For the sake of these instructions, which move several words at once.
    Rising(&'static str),
    FreeThroughout,
    AsBefore,
    FreeNow,
    Evicted,
    Tied,
}

impl HintReason {
    /// Completes "it gets this register, …".
    pub fn words(self) -> String {
        match self {
            HintReason::Convention => "where the calling convention wants it or a value that it shares a register with",
            HintReason::SurvivesCalls => {
                "which calls preserve, since it or a value that it shares a register with outlives one"
            }
            HintReason::SavesMove => "which may save a move at a PHI or a two-address instruction",
            HintReason::Rising(instructions) => {
                return format!("so that neighbouring words are in rising registers, as {instructions} need");
            }
            HintReason::FreeThroughout => "the first register that is free for as long as it lives",
            HintReason::AsBefore => "where it, or a value that it shares a register with, was before",
            HintReason::FreeNow => "which is free for now",
            HintReason::Evicted => "which has just been emptied for it",
            HintReason::Tied => "since the instruction overwrites the input that is there",
        }
        .to_owned()
    }
}

impl Hints {
    /// `order` has the registers that values may have, the best first.
    pub fn new(webs: &Webs, order: &[PhysReg], registers: &RegisterInfo) -> Hints {
        let mut hints = Hints {
            hints: vec![None; webs.count()],
            claimed: vec![BTreeMap::new(); registers.names.len()],
            call_clobbered: registers.call_clobbered,
        };
        hints.serve_the_convention(webs);

        // Few registers survive a call, so they go to the busiest webs. The rest are served as they begin.
        let mut rest: Vec<(VReg, &Web)> = webs.all().filter(|&(leader, _)| hints.of(leader).is_none()).collect();
        rest.sort_by_key(|(_, web)| (Reverse(if web.crosses_call { web.weight } else { 0 }), web.segments[0].start));
        for (leader, web) in rest {
            if let Some(hint) = hints.choose(web, webs, order) {
                hints.give(leader, web, hint);
            }
        }
        hints
    }

    pub fn of(&self, leader: VReg) -> Option<Hint> {
        self.hints[leader.index()]
    }

    /// Follows a choice that the walk has made against the hint.
    pub fn revise(&mut self, leader: VReg, register: PhysReg) {
        if self.of(leader).is_none_or(|hint| hint.register != register) {
            self.hints[leader.index()] = Some(Hint { register, reason: HintReason::AsBefore });
        }
    }

    /// The first position from this one at which some web has the register as its hint.
    pub fn free_until(&self, register: PhysReg, position: u32) -> u32 {
        let claimed = &self.claimed[register.index()];
        if claimed.range(..=position).next_back().is_some_and(|(_, &end)| end > position) {
            return position;
        }
        claimed.range(position..).next().map_or(u32::MAX, |(&start, _)| start)
    }

    /// Grants the calling convention's wishes, first those that save the most moves or have the fewest options.
    fn serve_the_convention(&mut self, webs: &Webs) {
        let mut wishes = Vec::new();
        for (leader, web) in webs.all().filter(|(_, web)| !web.crosses_call) {
            let options: RegSet = web.wanted_in.iter().copied().collect();
            for register in options.iter() {
                let moves_saved = web.wanted_in.iter().filter(|&&wanted| wanted == register).count();
                wishes.push((Reverse(moves_saved), options.count(), web.segments[0].start, leader, register));
            }
        }
        wishes.sort_unstable();
        for (.., leader, register) in wishes {
            let web = webs.of(leader);
            if self.of(leader).is_none() && self.fits(web, register) {
                self.give(leader, web, Hint { register, reason: HintReason::Convention });
            }
        }
    }

    fn choose(&self, web: &Web, webs: &Webs, order: &[PhysReg]) -> Option<Hint> {
        let hinted = |value: VReg| self.of(webs.leader(value)).map(|hint| hint.register);
        let of_partners: RegSet = web.partners.iter().filter_map(|&partner| hinted(partner)).collect();
        if let Some(register) = of_partners.iter().find(|&register| self.fits(web, register)) {
            return Some(Hint { register, reason: HintReason::SavesMove });
        }

        let mut free = order.iter().copied().filter(|&register| self.fits(web, register));
        if web.below.is_some() || web.above.is_some() {
            let below = web.below.and_then(hinted);
            let above = web.above.and_then(hinted);
            let mut rising = free.clone().filter(|&register| {
                below.is_none_or(|below| below < register) && above.is_none_or(|above| register < above)
            });
            // A long run must leave the high numbers for its end, even though they are the cheaper registers.
            let is_long = web.above.is_some_and(|next| webs.of(next).above.is_some());
            let register = if is_long { rising.min() } else { rising.next() };
            if let Some(register) = register {
                return Some(Hint { register, reason: HintReason::Rising(webs.merged_by) });
            }
        }

        let reason = if web.crosses_call { HintReason::SurvivesCalls } else { HintReason::FreeThroughout };
        free.next().map(|register| Hint { register, reason })
    }

    /// Whether the web could have this register for all of its life.
    fn fits(&self, web: &Web, register: PhysReg) -> bool {
        if web.unwanted_in.contains(register) || (web.crosses_call && self.call_clobbered.contains(register)) {
            return false;
        }
        let claimed = &self.claimed[register.index()];
        let is_clear = |segment: &Range<u32>| {
            claimed.range(..segment.end).next_back().is_none_or(|(_, &end)| end <= segment.start)
        };
        web.segments.iter().all(is_clear)
    }

    fn give(&mut self, leader: VReg, web: &Web, hint: Hint) {
        self.hints[leader.index()] = Some(hint);
        self.claimed[hint.register.index()].extend(web.segments.iter().map(|segment| (segment.start, segment.end)));
    }
}
