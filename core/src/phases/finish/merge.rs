//! Merges loads of neighbouring words into one `ldm`, and stores into one `stm`.
//!
//! Such an instruction has only a base and a set of registers, and always pairs the lowest register with the
//! lowest address. So the words must be consecutive and their registers must rise, which is why this waits
//! until after allocation. LLVM does it in `ARMLoadStoreOptimizer.cpp`.

use super::frame::Layout;
use crate::machine::{Cfg, Effects, Live, Liveness, MachineFunction, MachineInstr, RegSet};
use crate::phases::patch::Patch;
use crate::request::switches::Switches;
use crate::target::machine::{MachineTarget, Transfer};
use crate::trace::{Kind, Recorder, because};

const RULE: &str = "merge-into-ldm";
const LONGEST_RUN: usize = 16;
const LOOK_AHEAD: usize = 16;

struct Merger<'a> {
    function: &'a MachineFunction,
    layout: &'a Layout,
    target: &'a dyn MachineTarget,
    is_on: bool,
    recorder: &'a mut Recorder,
}

pub fn run(
    function: &mut MachineFunction,
    layout: &Layout,
    target: &dyn MachineTarget,
    switches: &Switches,
    recorder: &mut Recorder,
) {
    let cfg = Cfg::new(function);
    let mut liveness = None;
    for &block in &cfg.order {
        let mut merger = Merger { function, layout, target, is_on: switches.ldm, recorder };
        let insts = function.insts(block);
        let mut live = None;
        let mut patch = Patch::new(block);
        let mut at = 0;
        while at < insts.len() {
            merger.explain_post_increment(&insts[at..]);
            let end = at + merger.run_length(&insts[at..]).max(1);
            if end - at > 1 {
                let liveness = liveness.get_or_insert_with(|| Liveness::new(function, &cfg));
                let live_after = live.get_or_insert_with(|| liveness.through(function, block))[end];
                if let Some(code) = merger.merge(&insts[at..end], live_after) {
                    patch.replace(at..end, code, merger.recorder);
                    merger.recorder.rule(RULE).finish(Kind::Rewrite);
                }
            }
            at = end;
        }
        patch.apply(function);
    }
}

fn offset(access: &MachineInstr) -> i32 {
    access.number(2)
}

fn multiple(access: &MachineInstr) -> &'static str {
    if access.has(Effects::LOAD) { "ldm" } else { "stm" }
}

impl Merger<'_> {
    /// How many of the first instructions are loads, or stores, of different words from one base.
    fn run_length(&self, insts: &[MachineInstr]) -> usize {
        let joins = |at: usize| {
            let (earlier, inst) = (&insts[..at], &insts[at]);
            let follows = |other: &MachineInstr| {
                other.is(inst.instruction)
                    && other.operands[1] == inst.operands[1]
                    && offset(other).abs_diff(offset(inst)) >= 4
                    && !other.writes().overlaps(inst.reads() | inst.writes())
            };
            self.target.is_word_access(inst) && earlier.iter().all(follows)
        };
        (0..insts.len().min(LONGEST_RUN)).take_while(|&at| joins(at)).count()
    }

    /// The new code for a run, if any of it merges. It leaves the reasons for that in an unfinished step.
    fn merge(&mut self, run: &[MachineInstr], mut live: Live) -> Option<Vec<MachineInstr>> {
        let mut sorted: Vec<usize> = (0..run.len()).collect();
        sorted.sort_by_key(|&at| offset(&run[at]));
        let chunks = sorted.chunk_by(|&low, &high| offset(&run[low]) + 4 == offset(&run[high]));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for consecutive in chunks {
            groups.push(vec![consecutive[0]]);
            for pair in consecutive.windows(2) {
                match groups.last_mut() {
                    Some(group) if self.can_pair(&run[pair[0]], &run[pair[1]]) => group.push(pair[1]),
                    _ => groups.push(vec![pair[1]]),
                }
            }
        }
        // Each group goes where its last member was. So volatile accesses keep their order, and a load
        // that overwrites the base stays last.
        groups.sort_by_key(|group| group.iter().max().copied());
        let mut pieces = Vec::new();
        let mut merged = Vec::new();
        for group in groups.iter().rev() {
            let accesses: Vec<&MachineInstr> = group.iter().map(|&at| &run[at]).collect();
            let code = self.transfer(&accesses, live);
            merged.extend(code.clone().map(|code| (accesses.len(), code)));
            let mut in_order = group.clone();
            in_order.sort_unstable();
            let code = code.unwrap_or_else(|| in_order.iter().map(|&at| run[at].clone()).collect());
            live = code.iter().rev().fold(live, Live::before);
            pieces.push(code);
        }
        for (count, code) in merged.iter().rev() {
            self.recorder.explain(because!(
                "{count} consecutive words go with rising registers, so they become {code}.",
                count,
                code = code.iter().map(|inst| self.function.quote(inst)).collect::<Vec<_>>().join(" and ")
            ));
        }
        (!merged.is_empty()).then(|| pieces.into_iter().rev().flatten().collect())
    }

    /// Whether the accesses of two consecutive words can be in one instruction. If not, a step says why.
    fn can_pair(&mut self, low: &MachineInstr, high: &MachineInstr) -> bool {
        // Only spills come without a description of their memory, and those are aligned.
        let is_aligned =
            |access: &MachineInstr| access.memory.as_ref().map_or(access.spill.is_some(), |memory| memory.align >= 4);
        let obstacle = if !self.is_on {
            "the ldm switch is off"
        } else if low.is_volatile() || high.is_volatile() {
            "a volatile access must stay an access of its own"
        } else if !is_aligned(low) || !is_aligned(high) {
            "their addresses may not be multiples of 4, which only a single access tolerates"
        } else if low.register(0) >= high.register(0) {
            "their registers do not rise with their addresses"
        } else {
            return true;
        };
        self.recorder.rule(RULE).explain(because!(
            "{low} and {high} touch neighbouring words, but form no {multiple}: {obstacle}.",
            low = self.function.quote(low),
            high = self.function.quote(high),
            multiple = multiple(low),
            obstacle
        ));
        self.recorder.finish(Kind::Refuse);
        false
    }

    /// The code that does these accesses at once, if it is shorter than they are.
    fn transfer(&mut self, accesses: &[&MachineInstr], live: Live) -> Option<Vec<MachineInstr>> {
        let [first, _, ..] = accesses else { return None };
        let registers: RegSet = accesses.iter().map(|access| access.register(0)).collect();
        let (base, offset) = (first.register(1), offset(first));
        let dead = self.layout.scratch - live.registers;
        let transfer =
            Transfer { is_load: first.has(Effects::LOAD), registers, base, offset, dead, flags_live: live.flags };
        let code = self.target.transfer(&transfer);
        let obstacle = match code {
            Some(code) if code.len() < accesses.len() => {
                return Some(code.into_iter().map(|inst| inst.standing_for(first)).collect());
            }
            Some(_) => "getting a base for it would take as many instructions as it saves",
            None => "it needs a base of its own, and no register is free for one",
        };
        self.recorder.rule(RULE).explain(because!(
            "The words for {registers} at {base} + {offset} form no {multiple}: {obstacle}.",
            registers,
            base,
            offset,
            multiple = multiple(first),
            obstacle
        ));
        self.recorder.finish(Kind::Refuse);
        None
    }

    /// Says why there is no ldm, if the first instruction moves a base on to a word that a later one touches.
    fn explain_post_increment(&mut self, insts: &[MachineInstr]) {
        let (first, target) = (&insts[0], self.target);
        let Some(base) = target.post_incremented_base(first).filter(|_| self.recorder.is_on) else { return };
        for next in insts[1..].iter().take(LOOK_AHEAD) {
            let is_next_word = target.post_incremented_base(next) == Some(base)
                || target.is_word_access(next) && next.register(1) == base && offset(next) == 0;
            if is_next_word && multiple(next) == multiple(first) {
                self.recorder.rule(RULE).explain(because!(
                    "{first} and {next} touch neighbouring words, but form no {multiple} together: the first was \
                     post-incremented, so they are no longer at two offsets from one base.",
                    first = self.function.quote(first),
                    next = self.function.quote(next),
                    multiple = multiple(first)
                ));
                return self.recorder.finish(Kind::Refuse);
            }
            if next.writes().registers.contains(base) {
                return;
            }
        }
    }
}
