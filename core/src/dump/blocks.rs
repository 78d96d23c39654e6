//! Groups a log's stops by function and block, and says where in it a stop is.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::landmarks::{LineRole, PHASES};
use super::scheduler::{self, Decision};
use super::{Dump, LogStep, Loop, PrintedDag, Stop};

/// How many DAGs to either side of a stop are offered for comparison.
const NEARBY_DAGS: usize = 60;
/// And in how many runs to either side the same block is.
const NEARBY_RUNS: u32 = 5;

/// The stops of one block, from its first phase to its last.
pub(super) struct BlockStops {
    pub function: Option<String>,
    pub name: Option<String>,
    pub run: u32,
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
    /// The stops that replace a node or change its types, and those at which the scheduler meets an obstacle.
    pub rewrites: Vec<usize>,
    pub functions: Vec<Waypoint>,
    pub loops: Vec<Loop>,
    /// The stops that are errors, such as "Cannot select".
    pub errors: Vec<usize>,
}

/// The neighbourhood of a stop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DumpPlace {
    /// The blocks of its function.
    pub blocks: Vec<Waypoint>,
    /// The DAGs of its block, and the start of its schedule.
    pub phases: Vec<Waypoint>,
    /// The DAGs around it, of any block, and those of its block in other runs.
    pub nearby: Vec<Waypoint>,
}

/// A text may hold several compiles of one function, to be compared. Another starts where a DAG comes again.
pub(super) fn number_runs(stops: &mut [Stop]) {
    let mut run = 0;
    let mut seen = FxHashMap::default();
    for stop in stops {
        let Stop::Dag(dag) = stop else { continue };
        if dag.function.is_some() && dag.phase.is_some() {
            // Where FastISel gives up, one block has several DAGs, but its function is opened only once.
            let is_other_compile = |opened: u32| opened != dag.functions_opened || opened == 0;
            if seen.get(&dag.title).is_some_and(|&opened| is_other_compile(opened)) {
                run += 1;
                seen.clear();
            }
            seen.insert(dag.title.clone(), dag.functions_opened);
        }
        dag.run = run;
    }
}

pub(super) fn group(stops: &[Stop]) -> Vec<BlockStops> {
    let mut blocks: Vec<BlockStops> = Vec::new();
    let mut previous: Option<(usize, &PrintedDag)> = None;
    for (index, dag) in stops.iter().enumerate().filter_map(|(index, stop)| Some((index, stop.as_dag()?))) {
        if previous.is_none_or(|(_, previous)| !dag.continues(previous)) {
            // The nodes that a log creates or mentions just before a block's first DAG are that block's.
            let is_created = |stop: &&Stop| {
                stop.as_step().is_some_and(|step| matches!(step.role, LineRole::Created | LineRole::Mentioned))
            };
            let start =
                if previous.is_some() { index - stops[..index].iter().rev().take_while(is_created).count() } else { 0 };
            if let Some(last) = blocks.last_mut() {
                last.stops.end = start;
            }
            blocks.push(BlockStops {
                function: dag.function.clone(),
                name: dag.block.clone(),
                run: dag.run,
                stops: start..stops.len(),
            });
        }
        previous = Some((index, dag));
    }
    if blocks.is_empty() {
        blocks.push(BlockStops { function: None, name: None, run: 0, stops: 0..stops.len() });
    }
    blocks
}

impl PrintedDag {
    /// Whether it shows the same block as the DAG before it, later on.
    fn continues(&self, previous: &PrintedDag) -> bool {
        let order = |dag: &PrintedDag| PHASES.iter().position(|(phase, _)| Some(*phase) == dag.phase.as_deref());
        if self.failure.is_some() {
            return previous.failure.is_none() && (self.function.is_none() || self.function == previous.function);
        }
        let starts_over = order(self).is_some() && order(self) <= order(previous);
        (&self.function, &self.block, self.run) == (&previous.function, &previous.block, previous.run) && !starts_over
    }

    fn short_name(&self, number: usize) -> String {
        match (&self.phase, self.failure) {
            (Some(phase), _) => phase.clone(),
            (None, Some(failure)) => failure.name(),
            (None, None) => format!("DAG {number}"),
        }
    }
}

impl LogStep {
    /// Whether it is worth a stop for someone who skips the visits that come to nothing.
    fn is_eventful(&self) -> bool {
        let meets_obstacle =
            matches!(self.decision(), Some(Decision::Delay | Decision::Backtrack | Decision::EndDeadlock));
        self.rewrites().next().is_some() || self.retyping().is_some() || meets_obstacle
    }
}

impl Dump {
    pub fn contents(&self) -> Contents {
        let stops_where =
            |test: &dyn Fn(&Stop) -> bool| (0..self.stops.len()).filter(|&index| test(&self.stops[index])).collect();
        let function = |blocks: &[BlockStops]| Waypoint {
            name: self.with_run(blocks[0].function.as_deref().unwrap_or("(no name)"), blocks[0].run),
            stop: blocks[0].stops.start,
        };
        Contents {
            stop_count: self.stops.len(),
            unread_count: self.unread.len(),
            dags: stops_where(&|stop| stop.as_dag().is_some()),
            rewrites: stops_where(&|stop| stop.as_step().is_some_and(LogStep::is_eventful)),
            functions: self.functions().map(function).collect(),
            loops: self.loops.clone(),
            errors: stops_where(&|stop| match stop {
                Stop::Dag(dag) => dag.failure.is_some(),
                Stop::Step(step) => step.role == LineRole::Failure,
            }),
        }
    }

    fn functions(&self) -> impl Iterator<Item = &[BlockStops]> {
        self.blocks.chunk_by(|a, b| (&a.function, a.run) == (&b.function, b.run))
    }

    /// A name that tells which run it is of, if the text has more than one.
    pub(super) fn with_run(&self, name: &str, run: u32) -> String {
        let has_several = self.blocks.last().is_some_and(|block| block.run > 0);
        if has_several { format!("Run {}, {name}", run + 1) } else { name.to_owned() }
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
        let own = self.block_of(stop);
        let is_same_block =
            |dag: &PrintedDag| dag.function.is_some() && (&dag.function, &dag.block) == (&own.function, &own.name);
        let mut phases = Vec::new();
        let mut nearby = Vec::new();
        for (position, &(stop, dag)) in dags.iter().enumerate() {
            let number = position + 1;
            let is_near = position.abs_diff(here) <= NEARBY_DAGS;
            if is_near && own.stops.contains(&stop) {
                phases.push(Waypoint { name: dag.short_name(number), stop });
            }
            if is_near || (dag.run.abs_diff(own.run) <= NEARBY_RUNS && is_same_block(dag)) {
                nearby.push(Waypoint { name: format!("{number}. {}", self.with_run(&dag.title, dag.run)), stop });
            }
        }
        if let Some(stop) = self.schedule_of(own).filter(|_| !phases.is_empty()) {
            phases.push(Waypoint { name: "Scheduling".to_owned(), stop });
        }
        DumpPlace { blocks: function.iter().map(block).collect(), phases, nearby }
    }

    /// The stop at which the scheduler starts on a block.
    pub(super) fn schedule_of(&self, block: &BlockStops) -> Option<usize> {
        block.stops.clone().find(|&stop| self.stops[stop].as_step().is_some_and(scheduler::starts_schedule))
    }
}
