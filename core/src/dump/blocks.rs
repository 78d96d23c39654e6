//! Groups a log's stops by function and block, and says where in it a stop is.

use std::ops::Range;

use serde::Serialize;

use super::landmarks::{LineRole, PHASES};
use super::{Dump, Loop, PrintedDag, Stop};

/// How many DAGs to either side of a stop are offered for comparison.
const NEARBY_DAGS: usize = 60;

/// The stops of one block, from its first phase to its last.
pub(super) struct BlockStops {
    pub function: Option<String>,
    pub name: Option<String>,
    pub stops: Range<usize>,
}

/// A stop that can be chosen by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Waypoint {
    pub name: String,
    pub stop: usize,
}

/// What a dump holds, in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Contents {
    pub stop_count: usize,
    pub unread_count: usize,
    /// The stops that are DAGs.
    pub dags: Vec<usize>,
    /// The stops that replace a node.
    pub rewrites: Vec<usize>,
    pub functions: Vec<Waypoint>,
    pub loops: Vec<Loop>,
    /// The stops that are "Cannot select" errors.
    pub errors: Vec<usize>,
}

/// The neighbourhood of a stop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DumpPlace {
    /// The blocks of its function.
    pub blocks: Vec<Waypoint>,
    /// The DAGs of its block.
    pub phases: Vec<Waypoint>,
    /// The DAGs around it, of any block.
    pub nearby: Vec<Waypoint>,
}

pub(super) fn group(stops: &[Stop]) -> Vec<BlockStops> {
    let mut blocks: Vec<BlockStops> = Vec::new();
    let mut previous: Option<(usize, &PrintedDag)> = None;
    for (index, dag) in stops.iter().enumerate().filter_map(|(index, stop)| Some((index, stop.as_dag()?))) {
        if previous.is_none_or(|(_, previous)| !dag.continues(previous)) {
            // The nodes that a log creates just before a block's first DAG are that block's.
            let is_created = |stop: &&Stop| stop.as_step().is_some_and(|step| step.role == LineRole::Created);
            let start =
                if previous.is_some() { index - stops[..index].iter().rev().take_while(is_created).count() } else { 0 };
            if let Some(last) = blocks.last_mut() {
                last.stops.end = start;
            }
            blocks.push(BlockStops {
                function: dag.function.clone(),
                name: dag.block.clone(),
                stops: start..stops.len(),
            });
        }
        previous = Some((index, dag));
    }
    if blocks.is_empty() {
        blocks.push(BlockStops { function: None, name: None, stops: 0..stops.len() });
    }
    blocks
}

impl PrintedDag {
    /// Whether it shows the same block as the DAG before it, later on.
    fn continues(&self, previous: &PrintedDag) -> bool {
        let order = |dag: &PrintedDag| PHASES.iter().position(|(phase, _)| Some(*phase) == dag.phase.as_deref());
        if self.cannot_select {
            return !previous.cannot_select && (self.function.is_none() || self.function == previous.function);
        }
        let starts_over = order(self).is_some() && order(self) <= order(previous);
        (&self.function, &self.block) == (&previous.function, &previous.block) && !starts_over
    }

    fn short_name(&self, number: usize) -> String {
        match &self.phase {
            Some(phase) => phase.clone(),
            None if self.cannot_select => "Cannot select".to_owned(),
            None => format!("DAG {number}"),
        }
    }
}

impl Dump {
    pub fn contents(&self) -> Contents {
        let stops_where =
            |test: &dyn Fn(&Stop) -> bool| (0..self.stops.len()).filter(|&index| test(&self.stops[index])).collect();
        let function = |blocks: &[BlockStops]| Waypoint {
            name: blocks[0].function.clone().unwrap_or_else(|| "(no name)".to_owned()),
            stop: blocks[0].stops.start,
        };
        Contents {
            stop_count: self.stops.len(),
            unread_count: self.unread.len(),
            dags: stops_where(&|stop| stop.as_dag().is_some()),
            rewrites: stops_where(&|stop| stop.as_step().is_some_and(|step| step.rewrites().next().is_some())),
            functions: self.functions().map(function).collect(),
            loops: self.loops.clone(),
            errors: stops_where(&|stop| match stop {
                Stop::Dag(dag) => dag.cannot_select,
                Stop::Step(step) => step.role == LineRole::CannotSelect,
            }),
        }
    }

    fn functions(&self) -> impl Iterator<Item = &[BlockStops]> {
        self.blocks.chunk_by(|a, b| a.function == b.function)
    }

    pub(super) fn block_of(&self, stop: usize) -> &BlockStops {
        &self.blocks[self.blocks.partition_point(|block| block.stops.end <= stop)]
    }

    pub(super) fn place(&self, stop: usize) -> DumpPlace {
        let function = self.functions().find(|blocks| blocks[blocks.len() - 1].stops.end > stop).unwrap_or_default();
        let block = |block: &BlockStops| Waypoint {
            name: block.name.clone().unwrap_or_else(|| "(no name)".to_owned()),
            stop: block.stops.start,
        };
        let dags: Vec<(usize, &PrintedDag)> = self.dags().collect();
        let here = dags.partition_point(|(index, _)| *index < stop);
        let nearby = || (1..).zip(&dags).take(here + NEARBY_DAGS).skip(here.saturating_sub(NEARBY_DAGS));
        let own = nearby().filter(|(_, (index, _))| self.block_of(stop).stops.contains(index));
        DumpPlace {
            blocks: function.iter().map(block).collect(),
            phases: own.map(|(number, (stop, dag))| Waypoint { name: dag.short_name(number), stop: *stop }).collect(),
            nearby: nearby()
                .map(|(number, (stop, dag))| Waypoint { name: format!("{number}. {}", dag.title), stop: *stop })
                .collect(),
        }
    }
}
