//! Answers "where am I?", and says where the neighbouring phases and blocks start.

use serde::Serialize;
use strum::{EnumMessage, VariantArray};

use super::timeline::{Anchor, Chapter, block_name};
use crate::request::Phase;
use crate::trace::Trace;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TimelinePosition {
    pub step: usize,
    pub anchor: Anchor,
    /// An index into the outline's functions.
    pub function: u32,
    pub phase: Phase,
    /// Every phase, with its start for this block.
    pub phases: Vec<PhaseStop>,
    /// Every block of the function, with the start of this phase for it.
    pub blocks: Vec<BlockStop>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PhaseStop {
    pub phase: Phase,
    pub purpose: &'static str,
    /// Absent if the phase did not run.
    pub step: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BlockStop {
    pub name: String,
    pub step: usize,
    pub is_current: bool,
}

impl TimelinePosition {
    pub(super) fn of(trace: &Trace, chapters: &[Chapter], index: usize) -> TimelinePosition {
        let steps = &trace.steps;
        let step = &trace.steps[index];
        let starts: Vec<usize> =
            chapters.iter().map(|chapter| chapter.start).filter(|at| steps[*at].function == step.function).collect();
        // A step that is about the whole function borrows the nearest block.
        let mut blocks = starts.iter().filter_map(|at| steps[*at].dag_block());
        let block = step.dag_block().or(if step.phase < Phase::Build { blocks.next() } else { blocks.next_back() });
        let phase_stop = |phase: &Phase| {
            let is_here = |at: &usize| steps[*at].phase == *phase && (!phase.has_dag() || steps[*at].block == block);
            let purpose = phase.get_documentation().unwrap_or_default();
            PhaseStop { phase: *phase, purpose, step: starts.iter().copied().find(is_here) }
        };
        let block_stop = |starts: &[usize]| {
            let first = &steps[starts[0]];
            let reached = starts.iter().rfind(|at| steps[**at].phase <= step.phase).unwrap_or(&starts[0]);
            let name = block_name(trace, first)?.to_owned();
            Some(BlockStop { name, step: *reached, is_current: first.dag_block() == step.dag_block() })
        };
        let by_block = starts.chunk_by(|a, b| steps[*a].dag_block() == steps[*b].dag_block());
        TimelinePosition {
            step: index,
            anchor: Anchor::of(trace, index),
            function: step.function,
            phase: step.phase,
            phases: Phase::VARIANTS.iter().map(phase_stop).collect(),
            blocks: by_block.filter_map(block_stop).collect(),
        }
    }
}
