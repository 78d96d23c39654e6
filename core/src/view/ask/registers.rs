//! The live ranges of one block, drawn by where the allocator keeps each value.
//!
//! Positions count in half instructions: an instruction reads in its first half, and writes in its second.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::CitedStep;
use crate::machine::{MachineFunction, PhysReg, RegSet, VReg};
use crate::request::Phase;
use crate::trace::{Delta, RegisterEdit, Trace, WalkedBlock};

const MOST_ROWS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LiveRanges {
    pub block: String,
    /// The registers that the block uses. The lanes after theirs are for values that wait on the stack.
    pub registers: Vec<String>,
    /// How many registers the allocator may use.
    pub available: usize,
    pub lanes: usize,
    /// The code as the allocator found it. Of a long block, only the part around the step.
    pub rows: Vec<RangeRow>,
    /// The row that the allocator is at. Absent before it starts on the block, and after.
    pub current: Option<usize>,
    pub stays: Vec<Stay>,
    pub evictions: Vec<Eviction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RangeRow {
    pub text: String,
    /// The step by which it has its registers.
    pub step: usize,
}

/// A stretch of a value's life that it spends in one place, in half rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Stay {
    /// The number of the virtual register.
    pub value: u32,
    pub lane: usize,
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Eviction {
    pub value: u32,
    pub lane: usize,
    pub row: usize,
    pub moment: CitedStep,
}

/// An edit, with the index of its step.
type Dated<'a> = (usize, &'a RegisterEdit);
/// The value in each register, for each position.
type Holdings<'a> = Vec<&'a [(PhysReg, VReg)]>;

impl LiveRanges {
    pub(super) fn of(trace: &Trace, index: usize) -> Option<LiveRanges> {
        let function = trace.steps.get(index).filter(|step| step.phase == Phase::Regalloc)?.function;
        let edits = register_edits(trace, function);
        let walks: Vec<&[Dated]> = edits.chunk_by(|_, (_, next)| !matches!(next, RegisterEdit::Enter(_))).collect();
        let walk = *walks.iter().find(|walk| walk[walk.len() - 1].0 >= index).or(walks.last())?;
        let (entered, RegisterEdit::Enter(block)) = walk[0] else { return None };

        let (holdings, steps) = replay(walk, block.insts.len());
        let reached = steps.partition_point(|step| *step < index);
        let first = reached.saturating_sub(MOST_ROWS / 2).min(steps.len().saturating_sub(MOST_ROWS));
        let shown = first..steps.len().min(first + MOST_ROWS);
        let evicted = walk.iter().filter_map(|&(step, edit)| match *edit {
            RegisterEdit::Evict { index, register, value } if shown.contains(&index) => {
                Some((step, index, register, value))
            }
            _ => None,
        });
        let held: RegSet = holdings.iter().copied().flatten().map(|&(register, _)| register).collect();
        let emptied: RegSet = evicted.clone().map(|(_, _, register, _)| register).collect();
        let registers: Vec<PhysReg> = (held | emptied).iter().collect();
        let stays = stays(block, &holdings, &registers, 2 * shown.start..2 * shown.end);
        let eviction = |(step, index, register, value): (usize, usize, PhysReg, VReg)| {
            let lane = registers.partition_point(|other| *other < register);
            Eviction { value: value.0, lane, row: index - first, moment: CitedStep::of(trace, step) }
        };
        let machine = trace.functions[function as usize].machine;
        let code = MachineFunction { number: function, machine, ..MachineFunction::default() };
        let row = |at: usize| RangeRow { text: code.quote(&block.insts[at]).replace('`', ""), step: steps[at] };
        Some(LiveRanges {
            block: block.name.to_string(),
            registers: registers.iter().map(|&register| machine.registers.name(register).to_owned()).collect(),
            available: block.available,
            lanes: stays.iter().map(|stay| stay.lane + 1).fold(registers.len(), usize::max),
            rows: shown.clone().map(row).collect(),
            current: if entered < index && shown.contains(&reached) { Some(reached - first) } else { None },
            stays,
            evictions: evicted.clone().map(eviction).collect(),
        })
    }
}

fn register_edits(trace: &Trace, function: u32) -> Vec<Dated<'_>> {
    let steps = trace.steps.iter().enumerate().filter(|(_, step)| step.function == function);
    let deltas = steps.flat_map(|(index, step)| step.deltas.iter().map(move |delta| (index, delta)));
    deltas
        .filter_map(|(index, delta)| if let Delta::Registers(edit) = delta { Some((index, edit)) } else { None })
        .collect()
}

/// What the registers hold throughout a block, and the step by which each instruction is done.
fn replay<'a>(walk: &[Dated<'a>], length: usize) -> (Holdings<'a>, Vec<usize>) {
    let mut holdings = Vec::new();
    let mut steps = Vec::new();
    let mut held: &[(PhysReg, VReg)] = &[];
    for &(step, edit) in walk {
        match edit {
            RegisterEdit::Hold { position, values } => {
                holdings.resize(*position, held);
                held = values;
            }
            RegisterEdit::Done(count) => steps.resize(*count, step),
            RegisterEdit::Enter(_) | RegisterEdit::Evict { .. } => {}
        }
    }
    holdings.resize(2 * length, held);
    (holdings, steps)
}

/// From where each value is written to where it is last read.
fn lives(block: &WalkedBlock) -> BTreeMap<VReg, Range<usize>> {
    let mut lives = BTreeMap::new();
    for (index, inst) in block.insts.iter().enumerate() {
        // A PHI's inputs are read on the edges that lead here.
        if !inst.is_phi() {
            for value in inst.used_values() {
                lives.entry(value).or_insert(0..0).end = 2 * index + 1;
            }
        }
        lives.extend(inst.defined_values().map(|value| (value, 2 * index + 1..2 * index + 1)));
    }
    for value in &block.live_out {
        lives.entry(*value).or_insert(0..0).end = 2 * block.insts.len();
    }
    lives
}

fn stays(block: &WalkedBlock, holdings: &Holdings, registers: &[PhysReg], shown: Range<usize>) -> Vec<Stay> {
    let mut stays = Vec::new();
    for (value, life) in lives(block) {
        let lane_at = |at: usize| registers.iter().position(|register| holdings[at].contains(&(*register, value)));
        let mut from = life.start.max(shown.start);
        let places: Vec<Option<usize>> = (from..life.end.min(shown.end)).map(lane_at).collect();
        for run in places.chunk_by(|a, b| a == b) {
            // A constant that is in no register is nowhere: it is made again when it is needed.
            if run[0].is_some() || !block.constants.contains(&value) {
                stays.push((from - shown.start, run.len(), value, run[0]));
            }
            from += run.len();
        }
    }
    stays.sort_unstable();
    let mut stack_lane_ends: Vec<usize> = Vec::new();
    let place = |(from, length, value, register): (usize, usize, VReg, Option<usize>)| {
        let lane = register.unwrap_or_else(|| {
            let free = stack_lane_ends.iter().position(|end| *end <= from).unwrap_or(stack_lane_ends.len());
            stack_lane_ends.resize(stack_lane_ends.len().max(free + 1), 0);
            stack_lane_ends[free] = from + length;
            registers.len() + free
        });
        Stay { value: value.0, lane, from, to: from + length }
    };
    stays.into_iter().map(place).collect()
}
