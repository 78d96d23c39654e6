//! A function's control flow in little room: its blocks in a column, and an arrow for each way between them.

use serde::Serialize;

use crate::trace::FunctionRecord;

/// A map of more would be no help.
const MOST_BLOCKS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FlowMap {
    pub blocks: Vec<String>,
    pub arrows: Vec<FlowArrow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FlowArrow {
    /// An index into the blocks.
    pub from: usize,
    pub to: usize,
    /// 0 leads straight to the next block. Jumps ahead take lanes 1, 2… on the right, and jumps back -1, -2… on the left.
    pub lane: i32,
}

impl FlowMap {
    /// `None` if there is only one block, or too many.
    pub(super) fn of(function: &FunctionRecord) -> Option<FlowMap> {
        if !(2..=MOST_BLOCKS).contains(&function.blocks.len()) {
            return None;
        }
        let arrow = |&(from, to): &(usize, usize)| FlowArrow { from, to, lane: 0 };
        let mut arrows: Vec<FlowArrow> = function.jumps.iter().map(arrow).collect();
        // Short arrows go inside long ones, so that nested loops look nested.
        arrows.sort_by_key(|arrow| arrow.from.abs_diff(arrow.to));
        let mut left = [0; MOST_BLOCKS];
        let mut right = [0; MOST_BLOCKS];
        for arrow in arrows.iter_mut().filter(|arrow| arrow.to != arrow.from + 1) {
            let (taken, side) = if arrow.to > arrow.from {
                (&mut right[arrow.from..=arrow.to], 1)
            } else {
                (&mut left[arrow.to..=arrow.from], -1)
            };
            let lane = taken.iter().max().map_or(1, |outermost| outermost + 1);
            taken.fill(lane);
            arrow.lane = side * lane;
        }
        Some(FlowMap { blocks: function.blocks.iter().map(|name| name.to_string()).collect(), arrows })
    }
}
