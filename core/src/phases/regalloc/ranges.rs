//! Where each value is live, and at the edges of each block how far away its next use is.
//!
//! The blocks are numbered along one line of positions. An instruction reads at an even position and
//! writes at the next, so a value that dies there can share a register with one that is born there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use super::values::Values;
use crate::machine::{BlockId, Cfg, Effects, MachineFunction, MachineInstr, VReg, pseudo};
use crate::support::error::{Error, Result};
use crate::target::machine::MachineTarget;

/// Sorted stretches of positions that do not touch.
pub type Segments = SmallVec<[Range<u32>; 2]>;

/// Leaving a loop counts as this many instructions, since the loop probably goes round many times first.
pub const LOOP_EXIT: u32 = 100_000;
const FARTHEST: u32 = u32::MAX / 2;
/// The values that are live at the end of each block of a function, added up. This can grow as the square of its size.
const MOST_LIVE: u32 = 4_000_000;

pub struct Ranges {
    pub blocks: Vec<BlockRanges>,
    /// By value. A deferred constant has none.
    pub segments: Vec<Segments>,
    /// The position at which each call overwrites registers, in order.
    pub calls: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct BlockRanges {
    pub start: u32,
    /// Each live value, with the number of instructions until its next use. A block's own PHIs are not live into it.
    pub live_in: Vec<(VReg, u32)>,
    pub live_out: Vec<(VReg, u32)>,
    /// For a loop's header, these cover the whole loop.
    pub most_live: u32,
    pub most_live_across_a_call: u32,
}

impl Ranges {
    pub fn new(function: &MachineFunction, cfg: &Cfg, values: &Values, target: &dyn MachineTarget) -> Result<Ranges> {
        let blocks = vec![BlockRanges::default(); function.blocks.len()];
        let mut ranges =
            Ranges { blocks, segments: (0..values.count()).map(|_| Segments::new()).collect(), calls: Vec::new() };
        ranges.find_next_uses(function, cfg, values)?;
        ranges.find_segments(function, cfg, values, target);
        for &block in cfg.order.iter().rev() {
            if let Some(header) = cfg.enclosing_loop(block) {
                let BlockRanges { most_live, most_live_across_a_call, .. } = ranges.blocks[block.index()];
                let header = &mut ranges.blocks[header.index()];
                header.most_live = header.most_live.max(most_live);
                header.most_live_across_a_call = header.most_live_across_a_call.max(most_live_across_a_call);
            }
        }
        Ok(ranges)
    }

    pub fn position(&self, block: BlockId, index: usize) -> u32 {
        self.blocks[block.index()].start + 2 + 2 * index as u32
    }

    /// The first call at or after a position.
    pub fn next_call(&self, position: u32) -> u32 {
        self.calls.get(self.calls.partition_point(|&call| call < position)).copied().unwrap_or(u32::MAX)
    }

    /// Walks back from the uses of each value to its definition, nearest blocks first.
    fn find_next_uses(&mut self, function: &MachineFunction, cfg: &Cfg, values: &Values) -> Result<()> {
        // A use is at an index of a block, or for a PHI at the very end of the block that the value comes from.
        let mut uses: Vec<(VReg, BlockId, Option<u32>)> = Vec::new();
        let defined_in = |value| values.definition(value).map(|(block, _)| block);
        for &block in &cfg.order {
            for (inst, index) in function.insts(block).iter().zip(0..) {
                if inst.is(&pseudo::PHI) {
                    uses.extend(inst.incoming().map(|(value, from)| (value, from, None)));
                } else {
                    let foreign = inst.used_values().filter(|&value| defined_in(value) != Some(block));
                    uses.extend(foreign.map(|value| (value, block, Some(index))));
                }
            }
        }
        uses.retain(|&(value, ..)| !values.is_deferred(value));
        uses.sort_unstable();

        let (mut block_ends, mut live_count) = (BinaryHeap::new(), 0);
        for uses in uses.chunk_by(|one, other| one.0 == other.0) {
            let value = uses[0].0;
            let is_new = |live: &[(VReg, u32)]| live.last().is_none_or(|&(last, _)| last != value);
            let enter = |ranges: &mut BlockRanges, block, distance: u32, block_ends: &mut BinaryHeap<_>| {
                if is_new(&ranges.live_in) {
                    ranges.live_in.push((value, distance));
                    block_ends.extend(cfg.predecessors(block).iter().map(|&from| {
                        let exit = if cfg.depth(from) > cfg.depth(block) { LOOP_EXIT } else { 0 };
                        Reverse((FARTHEST.min(distance + exit), from))
                    }));
                }
            };
            for &(_, block, index) in uses {
                match index {
                    Some(index) => enter(&mut self.blocks[block.index()], block, index, &mut block_ends),
                    None => block_ends.push(Reverse((0, block))),
                }
            }
            while let Some(Reverse((distance, block))) = block_ends.pop() {
                let ranges = &mut self.blocks[block.index()];
                if is_new(&ranges.live_out) {
                    ranges.live_out.push((value, distance));
                    live_count += 1;
                    if defined_in(value) != Some(block) {
                        enter(ranges, block, distance + function.insts(block).len() as u32, &mut block_ends);
                    }
                }
            }
            if live_count > MOST_LIVE {
                let message = format!(
                    "the values that are live at the ends of this function's blocks add up to more than {MOST_LIVE}, which is the limit"
                );
                return Err(Error::new(message).with_hint("split it into smaller functions"));
            }
        }
        match self.blocks[0].live_in.first() {
            Some((value, _)) => Err(Error::new(format!("internal error: %{} is used before it is defined", value.0))),
            None => Ok(()),
        }
    }

    fn find_segments(&mut self, function: &MachineFunction, cfg: &Cfg, values: &Values, target: &dyn MachineTarget) {
        // While going back through a block, the end of each live value's segment.
        let mut ends: Vec<Option<u32>> = vec![None; values.count()];
        let mut start = 0;
        for &block in &cfg.order {
            let insts = function.insts(block);
            let ranges = &mut self.blocks[block.index()];
            ranges.start = start;
            let end = start + 2 + 2 * insts.len() as u32;
            ranges.live_out.iter().for_each(|(value, _)| ends[value.index()] = Some(end));
            let mut live = ranges.live_out.len() as u32;
            ranges.most_live = live;
            let first_call = self.calls.len();
            let mut add = |value: VReg, segment: Range<u32>| match self.segments[value.index()].last_mut() {
                Some(last) if last.end == segment.start => last.end = segment.end,
                _ => self.segments[value.index()].push(segment),
            };
            let mut position = end;
            for (index, inst) in insts.iter().enumerate().rev() {
                let here = start + 2 + 2 * index as u32;
                // A run of copies into registers is read all at once, by the call that follows it.
                position = if inst.passes().is_some() { position } else { here };
                let born = birth(insts, index, start);
                for value in inst.defined_values().filter(|&value| !values.is_deferred(value)) {
                    let end = ends[value.index()].take();
                    live -= u32::from(end.is_some());
                    add(value, born..end.unwrap_or(born + 1));
                }
                if inst.has(Effects::CALL) {
                    self.calls.push(position + 1);
                    ranges.most_live_across_a_call = ranges.most_live_across_a_call.max(live);
                }
                let reads_here =
                    !inst.is(&pseudo::PHI) && (index == 0 || !load_together(&insts[index - 1], inst, target));
                for value in inst.used_values().filter(|&value| reads_here && !values.is_deferred(value)) {
                    live += u32::from(ends[value.index()].is_none());
                    ends[value.index()].get_or_insert(position + 1);
                }
                ranges.most_live = ranges.most_live.max(live);
            }
            for &(value, _) in &ranges.live_in {
                add(value, start..ends[value.index()].take().unwrap_or(end));
            }
            self.calls[first_call..].reverse();
            start = end;
        }
    }
}

/// Whether two loads in a row can go in either order, or become one ldm. The first reads the base for both,
/// so that the plan may give the base's register to either result.
pub fn load_together(first: &MachineInstr, second: &MachineInstr, target: &dyn MachineTarget) -> bool {
    let is_plain = |inst: &MachineInstr| inst.has(Effects::LOAD) && target.is_word_access(inst) && !inst.is_volatile();
    is_plain(first) && is_plain(second) && first.operands[1] == second.operands[1] && first.number(2) < second.number(2)
}

/// The position of an instruction's results. PHIs are all born at once, and so is a run of copies out of registers.
fn birth(insts: &[MachineInstr], index: usize, block_start: u32) -> u32 {
    if insts[index].is(&pseudo::PHI) {
        return block_start;
    }
    let run = insts[..=index].iter().rev().take_while(|inst| inst.receives().is_some()).count();
    block_start + 3 + 2 * (index + 1 - run.max(1)) as u32
}
