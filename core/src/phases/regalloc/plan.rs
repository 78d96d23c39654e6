//! Looks at the whole function once, and suggests a register for each web.
//!
//! A forward walk alone cannot know that r0 will be wanted for the result, or that a value will have to
//! outlive a call. The plan does, and it is only advice: a web that finds no room simply gets no hint.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::webs::{Web, Webs};
use crate::machine::{PhysReg, RegSet, VReg};

pub struct Plan {
    /// By the leader of each web.
    hints: Vec<Option<Hint>>,
    /// For each register, the start and the end of each stretch that is promised to some web.
    promised: [BTreeMap<u32, u32>; 16],
}

#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub register: PhysReg,
    pub why: Why,
}

/// Why a value gets the register it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Convention,
    SurvivesCalls,
    SavesMove,
    Rising,
    FreeThroughout,
    AsBefore,
    FreeNow,
    Evicted,
    Tied,
}

impl Why {
    /// Completes "it gets r0, …".
    pub fn words(self) -> &'static str {
        match self {
            Why::Convention => "where the calling convention wants it or a value that it shares a register with",
            Why::SurvivesCalls => {
                "which calls preserve, since it or a value that it shares a register with outlives one"
            }
            Why::SavesMove => "which may save a move at a PHI or a two-address instruction",
            Why::Rising => "so that neighbouring words are in rising registers, as ldm and stm need",
            Why::FreeThroughout => "the first register that is free for as long as it lives",
            Why::AsBefore => "where it, or a value that it shares a register with, was before",
            Why::FreeNow => "which is free for now",
            Why::Evicted => "which has just been emptied for it",
            Why::Tied => "since the instruction overwrites the input that is there",
        }
    }
}

impl Plan {
    pub fn new(webs: &Webs, registers: &[PhysReg]) -> Plan {
        let mut plan = Plan { hints: vec![None; webs.count()], promised: Default::default() };

        // The calling convention's wishes come first, the ones that save the most moves or have the fewest options.
        let mut wishes = Vec::new();
        for (leader, web) in webs.all().filter(|(_, web)| !web.crosses_call) {
            let options: RegSet = web.wanted_in.iter().copied().collect();
            for register in options.iter() {
                let count = web.wanted_in.iter().filter(|&&wanted| wanted == register).count();
                wishes.push((Reverse(count), options.count(), web.segments[0].start, leader, register));
            }
        }
        wishes.sort_unstable();
        for (.., leader, register) in wishes {
            if plan.hints[leader.index()].is_none() && plan.has_room(register, webs.of(leader)) {
                plan.promise(leader, webs, Hint { register, why: Why::Convention });
            }
        }

        // Few registers survive a call, so they go to the busiest webs. The rest are served as they begin.
        let mut rest: Vec<_> = webs.all().filter(|(leader, _)| plan.hints[leader.index()].is_none()).collect();
        rest.sort_by_key(|(_, web)| (Reverse(if web.crosses_call { web.weight } else { 0 }), web.segments[0].start));
        for (leader, web) in rest {
            if let Some(hint) = plan.choose(web, webs, registers) {
                plan.promise(leader, webs, hint);
            }
        }
        plan
    }

    pub fn hint(&self, leader: VReg) -> Option<Hint> {
        self.hints[leader.index()]
    }

    /// Follows a choice that the walk has made against the plan.
    pub fn revise(&mut self, leader: VReg, register: PhysReg) {
        if self.hint(leader).is_none_or(|hint| hint.register != register) {
            self.hints[leader.index()] = Some(Hint { register, why: Why::AsBefore });
        }
    }

    /// The first position from this one at which the register is promised.
    pub fn free_until(&self, register: PhysReg, position: u32) -> u32 {
        let promised = &self.promised[register.0 as usize];
        if promised.range(..=position).next_back().is_some_and(|(_, &end)| end > position) {
            return position;
        }
        promised.range(position..).next().map_or(u32::MAX, |(&start, _)| start)
    }

    fn choose(&self, web: &Web, webs: &Webs, registers: &[PhysReg]) -> Option<Hint> {
        let planned = |value: VReg| self.hint(webs.leader(value)).map(|hint| hint.register);
        let fits = |&register: &PhysReg| {
            !(web.crosses_call && RegSet::CALL_CLOBBERED.contains(register)) && self.has_room(register, web)
        };
        let partners = web.partners.iter().filter_map(|&partner| planned(partner));
        if let Some(register) = partners.collect::<RegSet>().iter().find(fits) {
            return Some(Hint { register, why: Why::SavesMove });
        }
        let mut free = registers.iter().copied().filter(fits);
        if web.below.is_some() || web.above.is_some() {
            let (below, above) = (web.below.and_then(planned), web.above.and_then(planned));
            let rising = free.clone().filter(|&register| below < Some(register) && above.is_none_or(|a| register < a));
            // A long run must leave the high numbers for its end, even though they are the cheaper registers.
            let is_long = std::iter::successors(web.above, |&next| webs.of(next).above).nth(1).is_some();
            if let Some(register) = if is_long { rising.min() } else { rising.take(1).min() } {
                return Some(Hint { register, why: Why::Rising });
            }
        }
        let why = if web.crosses_call { Why::SurvivesCalls } else { Why::FreeThroughout };
        free.next().map(|register| Hint { register, why })
    }

    fn has_room(&self, register: PhysReg, web: &Web) -> bool {
        let promised = &self.promised[register.0 as usize];
        let is_clear = |segment: &std::ops::Range<u32>| {
            promised.range(..segment.end).next_back().is_none_or(|(_, &end)| end <= segment.start)
        };
        !web.unwanted_in.contains(register) && web.segments.iter().all(is_clear)
    }

    fn promise(&mut self, leader: VReg, webs: &Webs, hint: Hint) {
        self.hints[leader.index()] = Some(hint);
        let segments = webs.of(leader).segments.iter().map(|segment| (segment.start, segment.end));
        self.promised[hint.register.0 as usize].extend(segments);
    }
}
