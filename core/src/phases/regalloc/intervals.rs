//! Where each value is live, and at the edges of each block how far away its next use is.
//!
//! The blocks are numbered along one line of positions. An instruction reads at an even position and
//! writes at the next, so a value that dies there can share a register with one that is born there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use super::values::ValueTable;
use crate::machine::{BlockId, Cfg, Effects, MachineFunction, MachineInstr, VReg};
use crate::support::error::{Error, Result};
use crate::target::machine::MachineTarget;

/// Sorted stretches of positions that do not touch.
pub type Segments = SmallVec<[Range<u32>; 2]>;

/// Leaving a loop counts as this many instructions, since the loop probably goes round many times first.
pub const LOOP_EXIT: u32 = 100_000;
const FARTHEST: u32 = u32::MAX / 2;

/// A use of a value in another block than its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ForeignUse {
    value: VReg,
    block: BlockId,
    /// `None` for a PHI's input, which is read at the very end of the block that it comes from.
    index: Option<u32>,
}

/// The blocks that a value is live out of, each with the distance from its end to the next use, the nearest first.
type BlockEnds = BinaryHeap<Reverse<(u32, BlockId)>>;

pub struct LiveIntervals {
    pub blocks: Vec<BlockLiveness>,
    /// By value. A deferred constant has none.
    pub segments: Vec<Segments>,
    /// The position at which each call overwrites registers, in order.
    pub calls: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct BlockLiveness {
    pub start: u32,
    /// Each live value, with the number of instructions until its next use. A block's own PHIs are not live into it.
    pub live_in: Vec<(VReg, u32)>,
    pub live_out: Vec<(VReg, u32)>,
    /// For a loop's header, these cover the whole loop.
    pub most_live: u32,
    pub most_live_across_a_call: u32,
}

impl LiveIntervals {
    pub fn new(
        function: &MachineFunction,
        cfg: &Cfg,
        values: &ValueTable,
        target: &dyn MachineTarget,
    ) -> Result<LiveIntervals> {
        let blocks = vec![BlockLiveness::default(); function.blocks.len()];
        let mut intervals = LiveIntervals {
            blocks,
            segments: (0..values.count()).map(|_| Segments::new()).collect(),
            calls: Vec::new(),
        };
        intervals.find_next_uses(function, cfg, values)?;
        intervals.find_segments(function, cfg, values, target);
        for &block in cfg.order.iter().rev() {
            if let Some(header) = cfg.enclosing_loop(block) {
                let BlockLiveness { most_live, most_live_across_a_call, .. } = intervals.blocks[block.index()];
                let header = &mut intervals.blocks[header.index()];
                header.most_live = header.most_live.max(most_live);
                header.most_live_across_a_call = header.most_live_across_a_call.max(most_live_across_a_call);
            }
        }
        Ok(intervals)
    }

    pub fn position(&self, block: BlockId, index: usize) -> u32 {
        self.blocks[block.index()].start + 2 + 2 * index as u32
    }

    /// The end of the value's segment that holds this position or comes next, and 0 if it is dead for good.
    pub fn live_until(&self, value: VReg, position: u32) -> u32 {
        let segments = &self.segments[value.index()];
        segments.get(segments.partition_point(|segment| segment.end <= position)).map_or(0, |segment| segment.end)
    }

    /// The first call at or after a position.
    pub fn next_call(&self, position: u32) -> u32 {
        self.calls.get(self.calls.partition_point(|&call| call < position)).copied().unwrap_or(u32::MAX)
    }

    /// Walks back from the uses of each value to its definition, nearest blocks first.
    fn find_next_uses(&mut self, function: &MachineFunction, cfg: &Cfg, values: &ValueTable) -> Result<()> {
        let mut block_ends = BlockEnds::new();
        for uses in foreign_uses(function, cfg, values).chunk_by(|one, other| one.value == other.value) {
            let value = uses[0].value;
            let home = values.definition(value).map(|(block, _)| block);
            for &ForeignUse { block, index, .. } in uses {
                match index {
                    Some(index) => self.mark_live_in(value, block, index, cfg, &mut block_ends),
                    None => block_ends.push(Reverse((0, block))),
                }
            }
            while let Some(Reverse((distance, block))) = block_ends.pop() {
                let live_out = &mut self.blocks[block.index()].live_out;
                if is_last(live_out, value) {
                    continue;
                }
                live_out.push((value, distance));
                if home != Some(block) {
                    let from_start = distance + function.insts(block).len() as u32;
                    self.mark_live_in(value, block, from_start, cfg, &mut block_ends);
                }
            }
        }
        match self.blocks[0].live_in.first() {
            Some((value, _)) => Err(Error::new(format!("internal error: {value} is used before it is defined"))),
            None => Ok(()),
        }
    }

    /// Notes that a value is next used this far into a block, and so is live out of its predecessors.
    fn mark_live_in(&mut self, value: VReg, block: BlockId, distance: u32, cfg: &Cfg, block_ends: &mut BlockEnds) {
        let live_in = &mut self.blocks[block.index()].live_in;
        if is_last(live_in, value) {
            return;
        }
        live_in.push((value, distance));
        for &from in cfg.predecessors(block) {
            let loop_exit = if cfg.depth(from) > cfg.depth(block) { LOOP_EXIT } else { 0 };
            block_ends.push(Reverse((FARTHEST.min(distance + loop_exit), from)));
        }
    }

    fn find_segments(
        &mut self,
        function: &MachineFunction,
        cfg: &Cfg,
        values: &ValueTable,
        target: &dyn MachineTarget,
    ) {
        // While going back through a block, the end of each live value's segment.
        let mut ends: Vec<Option<u32>> = vec![None; values.count()];
        let mut start = 0;
        for &block in &cfg.order {
            let insts = function.insts(block);
            let end = start + 2 + 2 * insts.len() as u32;
            let liveness = &mut self.blocks[block.index()];
            liveness.start = start;
            for (value, _) in &liveness.live_out {
                ends[value.index()] = Some(end);
            }
            let mut live_count = liveness.live_out.len() as u32;
            liveness.most_live = live_count;
            let first_call = self.calls.len();

            let mut position = end;
            for (index, inst) in insts.iter().enumerate().rev() {
                // A run of copies into registers is read all at once, by the call that follows it.
                if inst.passes().is_none() {
                    position = start + 2 + 2 * index as u32;
                }
                let born = birth(insts, index, start);
                for value in inst.defined_values().filter(|&value| !values.is_deferred(value)) {
                    let end = ends[value.index()].take();
                    if end.is_some() {
                        live_count -= 1;
                    }
                    append(&mut self.segments[value.index()], born..end.unwrap_or(born + 1));
                }
                if inst.has(Effects::CALL) {
                    self.calls.push(position + 1);
                    liveness.most_live_across_a_call = liveness.most_live_across_a_call.max(live_count);
                }
                let reads_earlier = inst.is_phi() || (index > 0 && load_together(&insts[index - 1], inst, target));
                for value in inst.used_values() {
                    if !reads_earlier && !values.is_deferred(value) && ends[value.index()].is_none() {
                        ends[value.index()] = Some(position + 1);
                        live_count += 1;
                    }
                }
                liveness.most_live = liveness.most_live.max(live_count);
            }

            for &(value, _) in &liveness.live_in {
                let until = ends[value.index()].take().unwrap_or(end);
                append(&mut self.segments[value.index()], start..until);
            }
            self.calls[first_call..].reverse();
            start = end;
        }
    }
}

/// Sorted by value.
fn foreign_uses(function: &MachineFunction, cfg: &Cfg, values: &ValueTable) -> Vec<ForeignUse> {
    let mut uses = Vec::new();
    for &block in &cfg.order {
        for (inst, index) in function.insts(block).iter().zip(0..) {
            if inst.is_phi() {
                uses.extend(inst.incoming().map(|(value, block)| ForeignUse { value, block, index: None }));
                continue;
            }
            for value in inst.used_values() {
                if values.definition(value).is_none_or(|(home, _)| home != block) {
                    uses.push(ForeignUse { value, block, index: Some(index) });
                }
            }
        }
    }
    uses.retain(|foreign| !values.is_deferred(foreign.value));
    uses.sort_unstable();
    uses
}

/// Values are dealt with one at a time, so one that is in such a list at all is at its end.
fn is_last(live: &[(VReg, u32)], value: VReg) -> bool {
    live.last().is_some_and(|&(last, _)| last == value)
}

fn append(segments: &mut Segments, segment: Range<u32>) {
    match segments.last_mut() {
        Some(last) if last.end == segment.start => last.end = segment.end,
        _ => segments.push(segment),
    }
}

/// Whether two loads in a row can go in either order, or be merged into one. The first reads the base for both,
/// so that the base's register may be the hint of either result.
pub fn load_together(first: &MachineInstr, second: &MachineInstr, target: &dyn MachineTarget) -> bool {
    let is_plain_load = |inst: &MachineInstr| inst.has(Effects::LOAD) && !inst.is_ordered();
    if !is_plain_load(first) || !is_plain_load(second) {
        return false;
    }
    match (target.mergeable_access(first), target.mergeable_access(second)) {
        (Some(first), Some(second)) => first.base == second.base && first.offset < second.offset,
        _ => false,
    }
}

/// The position of an instruction's results. PHIs are all born at once, and so is a run of copies out of registers.
fn birth(insts: &[MachineInstr], index: usize, block_start: u32) -> u32 {
    if insts[index].is_phi() {
        return block_start;
    }
    let run = insts[..=index].iter().rev().take_while(|inst| inst.receives().is_some()).count();
    block_start + 3 + 2 * (index + 1 - run.max(1)) as u32
}
