//! Groups values into webs: those that had best share a register, and that are never live at the same time.
//!
//! A PHI joins its inputs, and a two-address instruction joins its result to the input that it overwrites.
//! The values of a web also share a stack slot, so a PHI of spilled values needs no code at all.
//! LLVM's register coalescer makes such values one; we only remember that they belong together.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::intervals::{LiveIntervals, Segments};
use super::values::ValueTable;
use crate::machine::{BlockId, Cfg, MachineFunction, MachineInstr, MachineOperand, PhysReg, RegSet, VReg};
use crate::support::representatives::Representatives;
use crate::target::machine::MachineTarget;

pub struct Webs {
    /// By value, the one that stands for its whole web.
    leaders: Vec<VReg>,
    /// By leader.
    webs: Vec<Web>,
    /// What the target calls the instructions that need neighbouring words in rising registers.
    pub merged_by: &'static str,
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
    /// The values at the words just below and just above one of its own, which had best be in rising registers.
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
        values: &ValueTable,
        intervals: &LiveIntervals,
        target: &dyn MachineTarget,
    ) -> Webs {
        let web_of_one = |segments: &Segments| Web {
            crosses_call: segments.iter().any(|segment| intervals.next_call(segment.start) < segment.end),
            segments: segments.clone(),
            ..Web::default()
        };
        let mut coalescer = Coalescer {
            values,
            target,
            sets: Representatives::new(values.count()),
            webs: intervals.segments.iter().map(web_of_one).collect(),
            is_reentered: function.frame.is_reentered,
            copies: Vec::new(),
            commutable: Vec::new(),
            merged_by: "",
        };
        for &block in &cfg.order {
            for inst in function.insts(block) {
                coalescer.note_instruction(inst, block, cfg);
            }
            coalescer.note_neighbouring_words(function.insts(block));
        }
        coalescer.join_all();
        let leaders = (0..values.count() as u32).map(|value| coalescer.leader(VReg(value))).collect();
        Webs { leaders, webs: coalescer.webs, merged_by: coalescer.merged_by }
    }

    pub fn leader(&self, value: VReg) -> VReg {
        self.leaders[value.index()]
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
}

/// A move that is needed unless its two values share a register.
struct ImpliedCopy {
    result: VReg,
    input: VReg,
    loop_depth: u32,
}

struct Coalescer<'a> {
    values: &'a ValueTable<'a>,
    target: &'a dyn MachineTarget,
    sets: Representatives,
    /// By leader.
    webs: Vec<Web>,
    /// After `longjmp`, a value that outlived a call must still be in its slot, so it shares that with no other.
    is_reentered: bool,
    copies: Vec<ImpliedCopy>,
    /// The result and the inputs of each instruction that can overwrite either input.
    commutable: Vec<(VReg, [VReg; 2])>,
    merged_by: &'static str,
}

impl Coalescer<'_> {
    fn note_instruction(&mut self, inst: &MachineInstr, block: BlockId, cfg: &Cfg) {
        let loop_depth = cfg.depth(block);
        for value in inst.operands.iter().filter_map(MachineOperand::value) {
            let web = &mut self.webs[value.index()];
            // A constant that goes without a register needs no store, so it has the weaker claim.
            let worth = if self.values.constant(value).is_some() { 1 } else { 2 };
            web.weight = web.weight.saturating_add(worth << (2 * loop_depth.min(8)));
            web.unwanted_in |= inst.implicit_uses;
        }
        if let Some((register, value)) = inst.passes().or(inst.receives()) {
            self.webs[value.index()].wanted_in.push(register);
        } else if inst.is_phi()
            && let Some(result) = inst.defined_values().next()
        {
            self.webs[result.index()].has_phi = true;
            for (input, from) in inst.incoming() {
                self.copies.push(ImpliedCopy { result, input, loop_depth: cfg.depth(from) });
            }
        }
        for (tied, result) in inst.ties() {
            let Some(result) = inst.operands[result].value() else { continue };
            let Some(input) = inst.operands[tied].value() else { continue };
            match self.target.commute(inst).and_then(|commuted| commuted.operands[tied].value()) {
                Some(other) => self.commutable.push((result, [input, other])),
                None => self.copies.push(ImpliedCopy { result, input, loop_depth }),
            }
        }
    }

    fn note_neighbouring_words(&mut self, insts: &[MachineInstr]) {
        let mut previous = None;
        for inst in insts {
            let Some(high) = self.target.mergeable_access(inst) else { continue };
            let Some((desc, low)) = previous.replace((inst.desc, high)) else { continue };
            let are_neighbours =
                inst.is(desc) && low.base == high.base && low.offset.checked_add(4) == Some(high.offset);
            if are_neighbours && let (Some(lower), Some(higher)) = (low.data.value(), high.data.value()) {
                self.webs[lower.index()].above.get_or_insert(higher);
                self.webs[higher.index()].below.get_or_insert(lower);
                self.merged_by = high.merged_by;
            }
        }
    }

    fn join_all(&mut self) {
        // Where not all can join, a move had better be left outside a loop than in one.
        let mut copies = std::mem::take(&mut self.copies);
        copies.sort_by_cached_key(|copy| Reverse((copy.loop_depth, self.convention_agrees(copy.result, copy.input))));
        for ImpliedCopy { result, input, .. } in copies {
            if self.values.is_deferred(input) {
                continue;
            }
            // Nothing is gained by dragging a PHI towards a constant that is as easily made as moved.
            let is_pointless = self.webs[result.index()].has_phi && self.values.is_cheap_constant(input, self.target);
            if !is_pointless && self.can_join(result, input) {
                self.join(result, input);
            } else {
                self.make_partners(result, input);
            }
        }
        for (result, inputs) in std::mem::take(&mut self.commutable).into_iter().rev() {
            self.join_either(result, inputs);
        }
    }

    /// For an instruction that can overwrite either input. When both would do, the hints are left to choose.
    fn join_either(&mut self, result: VReg, inputs: [VReg; 2]) {
        let result = self.leader(result);
        let inputs = inputs.map(|input| self.leader(input));
        if inputs.contains(&result) {
            return;
        }
        let mut options: SmallVec<[VReg; 2]> = SmallVec::from(inputs);
        options.dedup();
        options.retain(|input| !self.values.is_deferred(*input) && !self.interfere(result, *input));
        let agreeing = options.iter().copied().find(|&input| self.convention_agrees(result, input));
        let only = if let [only] = options[..] { Some(only) } else { None };
        match agreeing.or(only) {
            Some(input) if self.can_join(result, input) => self.join(result, input),
            Some(_) => {}
            None => {
                for input in options {
                    self.make_partners(result, input);
                }
            }
        }
    }

    fn leader(&mut self, value: VReg) -> VReg {
        VReg(self.sets.of(value.0))
    }

    fn make_partners(&mut self, one: VReg, other: VReg) {
        let one = self.leader(one);
        let other = self.leader(other);
        self.webs[one.index()].partners.push(other);
        self.webs[other.index()].partners.push(one);
    }

    /// Whether the calling convention first wants both of these leaders in the same register.
    fn convention_agrees(&self, one: VReg, other: VReg) -> bool {
        let first_wish = |leader: VReg| self.webs[leader.index()].wanted_in.first();
        first_wish(one).is_some() && first_wish(one) == first_wish(other)
    }

    /// Whether the webs of these two leaders are ever live together.
    fn interfere(&self, one: VReg, other: VReg) -> bool {
        let one = &self.webs[one.index()].segments;
        let other = &self.webs[other.index()].segments;
        let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
        few.iter().any(|segment| {
            let next = many.partition_point(|other| other.end <= segment.start);
            many.get(next).is_some_and(|other| other.start < segment.end)
        })
    }

    fn can_join(&mut self, one: VReg, other: VReg) -> bool {
        let one = self.leader(one);
        let other = self.leader(other);
        let must_stay_alone = |leader: VReg| self.is_reentered && self.webs[leader.index()].crosses_call;
        one == other || !(must_stay_alone(one) || must_stay_alone(other) || self.interfere(one, other))
    }

    fn join(&mut self, one: VReg, other: VReg) {
        let one = self.leader(one);
        let other = self.leader(other);
        if one == other {
            return;
        }
        let is_one_larger = self.webs[one.index()].size() >= self.webs[other.index()].size();
        let (large, small) = if is_one_larger { (one, other) } else { (other, one) };
        self.sets.replace(small.0, large.0);
        let small = std::mem::take(&mut self.webs[small.index()]);
        self.webs[large.index()].absorb(small);
    }
}

impl Web {
    /// How much work it is to absorb it.
    fn size(&self) -> usize {
        self.segments.len() + self.wanted_in.len() + self.partners.len()
    }

    fn absorb(&mut self, other: Web) {
        for mut segment in other.segments {
            let at = self.segments.partition_point(|own| own.start < segment.start);
            if self.segments.get(at).is_some_and(|next| next.start == segment.end) {
                segment.end = self.segments.remove(at).end;
            }
            match self.segments[..at].last_mut() {
                Some(previous) if previous.end == segment.start => previous.end = segment.end,
                _ => self.segments.insert(at, segment),
            }
        }
        self.wanted_in.extend(other.wanted_in);
        self.unwanted_in |= other.unwanted_in;
        self.partners.extend(other.partners);
        self.below = self.below.or(other.below);
        self.above = self.above.or(other.above);
        self.weight = self.weight.saturating_add(other.weight);
        self.has_phi |= other.has_phi;
        self.crosses_call |= other.crosses_call;
    }
}
