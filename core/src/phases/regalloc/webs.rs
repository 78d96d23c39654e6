//! Groups values into webs: those that had best share a register, and that are never live at the same time.
//!
//! A PHI joins its inputs, and a two-address instruction joins its result to the input that it overwrites.
//! The values of a web also share a stack slot, so a PHI of spilled values needs no code at all.

use smallvec::SmallVec;

use super::ranges::{Ranges, Segments};
use super::values::Values;
use crate::machine::{Cfg, MachineFunction, MachineInstr, MachineOperand, PhysReg, RegSet, VReg, pseudo};
use crate::target::machine::MachineTarget;

pub struct Webs {
    /// By value. Once built, it is the value that stands for the whole web.
    leader: Vec<VReg>,
    /// By leader.
    webs: Vec<Web>,
    /// After `longjmp`, a value that outlived a call must still be in its slot, so it shares that with no other.
    is_reentered: bool,
}

#[derive(Default)]
pub struct Web {
    pub segments: Segments,
    /// A register for each time that the calling convention wants one of its values there.
    pub wanted_in: SmallVec<[PhysReg; 4]>,
    /// If it is the address that a call goes to, the registers of that call's arguments.
    pub unwanted_in: RegSet,
    /// Values outside the web that a move could be saved by sharing a register with.
    pub partners: SmallVec<[VReg; 2]>,
    /// The values at the words just below and just above one of its own, which an ldm needs in rising registers.
    pub below: Option<VReg>,
    pub above: Option<VReg>,
    /// Its definitions and uses, counting those in loops for more.
    pub weight: u32,
    pub has_phi: bool,
    pub crosses_call: bool,
}

impl Webs {
    pub fn new(
        function: &MachineFunction,
        cfg: &Cfg,
        values: &Values,
        ranges: &Ranges,
        target: &dyn MachineTarget,
    ) -> Webs {
        let web = |segments: &Segments| Web {
            crosses_call: segments.iter().any(|segment| ranges.next_call(segment.start) < segment.end),
            segments: segments.clone(),
            ..Web::default()
        };
        let leader = (0..values.count() as u32).map(VReg).collect();
        let mut webs =
            Webs { leader, webs: ranges.segments.iter().map(web).collect(), is_reentered: function.frame.is_reentered };
        let mut pairs = Vec::new();
        let mut either = Vec::new();
        for &block in &cfg.order {
            let depth = cfg.depth(block);
            for inst in function.insts(block) {
                for value in inst.operands.iter().filter_map(MachineOperand::value) {
                    let web = &mut webs.webs[value.index()];
                    // A constant that goes without a register needs no store, so it has the weaker claim.
                    let worth = if values.constant(value).is_some() { 1 } else { 2 };
                    web.weight = web.weight.saturating_add(worth << (2 * depth.min(8)));
                    web.unwanted_in = web.unwanted_in | inst.implicit_uses;
                }
                if let Some((register, value)) = inst.passes().or(inst.receives()) {
                    webs.webs[value.index()].wanted_in.push(register);
                } else if let (true, Some(phi)) = (inst.is(&pseudo::PHI), inst.defined_values().next()) {
                    webs.webs[phi.index()].has_phi = true;
                    pairs.extend(inst.incoming().map(|(value, from)| (cfg.depth(from), phi, value)));
                }
                for (input, result) in inst.ties() {
                    let value = |inst: &MachineInstr, index: usize| inst.operands[index].value();
                    let Some((result, tied)) = value(inst, result).zip(value(inst, input)) else { continue };
                    match target.commuted(inst).and_then(|commuted| value(&commuted, input)) {
                        Some(other) => either.push((result, [tied, other])),
                        None => pairs.push((depth, result, tied)),
                    }
                }
            }
            webs.note_neighbouring_words(function.insts(block), target);
        }
        // Where not all can join, a move had better be left outside a loop than in one.
        pairs.sort_by_cached_key(|&(depth, one, other)| std::cmp::Reverse((depth, webs.agree(one, other))));
        for (_, one, other) in pairs {
            // Nothing is gained by dragging a PHI towards a constant that is as easily made as moved.
            let is_cheap = values.constant(other).is_some_and(|constant| target.is_cheap(constant));
            if !values.is_deferred(other) && (is_cheap && webs.webs[one.index()].has_phi || !webs.join(one, other)) {
                webs.befriend(one, other);
            }
        }
        for (result, inputs) in either.into_iter().rev() {
            webs.join_either(result, inputs, values);
        }
        for value in 0..webs.leader.len() {
            webs.leader[value] = webs.find(VReg(value as u32));
        }
        webs
    }

    pub fn leader(&self, value: VReg) -> VReg {
        self.leader[value.index()]
    }

    pub fn of(&self, value: VReg) -> &Web {
        &self.webs[self.leader(value).index()]
    }

    pub fn count(&self) -> usize {
        self.webs.len()
    }

    /// Each web that needs a register, with its leader.
    pub fn all(&self) -> impl Iterator<Item = (VReg, &Web)> {
        (0..).map(VReg).zip(&self.webs).filter(|(_, web)| !web.segments.is_empty())
    }

    fn note_neighbouring_words(&mut self, insts: &[MachineInstr], target: &dyn MachineTarget) {
        let accesses = insts.iter().filter(|inst| target.is_word_access(inst));
        for (low, high) in accesses.clone().zip(accesses.skip(1)) {
            let adjoin = low.is(high.instruction)
                && low.operands[1] == high.operands[1]
                && low.number(2).checked_add(4) == Some(high.number(2));
            if let (true, Some(low), Some(high)) = (adjoin, low.operands[0].value(), high.operands[0].value()) {
                self.webs[low.index()].above.get_or_insert(high);
                self.webs[high.index()].below.get_or_insert(low);
            }
        }
    }

    fn find(&mut self, mut value: VReg) -> VReg {
        while self.leader[value.index()] != value {
            self.leader[value.index()] = self.leader[self.leader[value.index()].index()];
            value = self.leader[value.index()];
        }
        value
    }

    fn befriend(&mut self, one: VReg, other: VReg) {
        let (one, other) = (self.find(one), self.find(other));
        self.webs[one.index()].partners.push(other);
        self.webs[other.index()].partners.push(one);
    }

    /// For an instruction that can overwrite either input. When both would do, the plan is left to choose.
    fn join_either(&mut self, result: VReg, inputs: [VReg; 2], values: &Values) {
        let (result, inputs) = (self.find(result), inputs.map(|input| self.find(input)));
        if inputs.contains(&result) {
            return;
        }
        let candidates = inputs.into_iter().filter(|&input| !values.is_deferred(input) && !self.overlap(result, input));
        let mut candidates: SmallVec<[VReg; 2]> = candidates.collect();
        candidates.dedup();
        match (candidates.iter().find(|&&input| self.agree(result, input)), &candidates[..]) {
            (Some(&input), _) | (None, &[input]) => _ = self.join(result, input),
            _ => candidates.iter().for_each(|&input| self.befriend(result, input)),
        }
    }

    /// Whether the calling convention first wants both in the same register.
    fn agree(&self, one: VReg, other: VReg) -> bool {
        let first_wish = |leader: VReg| self.webs[leader.index()].wanted_in.first();
        first_wish(one).is_some() && first_wish(one) == first_wish(other)
    }

    fn overlap(&self, one: VReg, other: VReg) -> bool {
        let (one, other) = (&self.webs[one.index()].segments, &self.webs[other.index()].segments);
        let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
        few.iter().any(|segment| {
            let next = many.partition_point(|other| other.end <= segment.start);
            many.get(next).is_some_and(|other| other.start < segment.end)
        })
    }

    /// Makes two webs one unless they are ever live together, and says whether they are one now.
    fn join(&mut self, one: VReg, other: VReg) -> bool {
        let (one, other) = (self.find(one), self.find(other));
        let stays_alone = |leader: VReg| self.is_reentered && self.webs[leader.index()].crosses_call;
        if one == other || stays_alone(one) || stays_alone(other) || self.overlap(one, other) {
            return one == other;
        }
        let size = |leader: VReg| {
            let web = &self.webs[leader.index()];
            web.segments.len() + web.wanted_in.len() + web.partners.len()
        };
        let (large, small) = if size(one) >= size(other) { (one, other) } else { (other, one) };
        self.leader[small.index()] = large;
        let small = std::mem::take(&mut self.webs[small.index()]);
        let web = &mut self.webs[large.index()];
        for mut segment in small.segments {
            let at = web.segments.partition_point(|other| other.start < segment.start);
            if web.segments.get(at).is_some_and(|next| next.start == segment.end) {
                segment.end = web.segments.remove(at).end;
            }
            match web.segments[..at].last_mut() {
                Some(previous) if previous.end == segment.start => previous.end = segment.end,
                _ => web.segments.insert(at, segment),
            }
        }
        web.wanted_in.extend(small.wanted_in);
        web.unwanted_in = web.unwanted_in | small.unwanted_in;
        web.partners.extend(small.partners);
        (web.below, web.above) = (web.below.or(small.below), web.above.or(small.above));
        web.weight = web.weight.saturating_add(small.weight);
        web.has_phi |= small.has_phi;
        web.crosses_call |= small.crosses_call;
        true
    }
}
