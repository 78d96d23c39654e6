//! One of our compiles beside LLVM's log or assembly of the same function.
//!
//! Our DAGs are printed and read back as a dump, so that both sides are drawn and compared by the same code.

use std::collections::BTreeMap;

use serde::Serialize;

use super::blocks::BlockStops;
use super::compare::{DagComparison, Strictness};
use super::frame::{Drawn, draw, marked_comparison};
use super::graph::DumpGraph;
use super::landmarks::LineRole;
use super::units::{LoggedSchedule, Units};
use super::{Dump, PrintedDag};
use crate::request::Phase;
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};
use crate::trace::{FunctionRecord, Trace};
use crate::view::ask::ListingComparison;
use crate::view::layout::Arrangement;

/// The text is read again for each question.
const MOST_BYTES: usize = 5_000_000;
const MOST_SCHEDULER_STEPS: usize = 400;

/// Our phases that end with a DAG, and LLVM's heading for that DAG.
const HEADINGS: &[(Phase, &str)] = &[
    (Phase::Build, "Initial"),
    (Phase::Combine1, "Optimized lowered"),
    (Phase::LegalizeTypes, "Type-legalized"),
    (Phase::CombineLt, "Optimized type-legalized"),
    (Phase::Legalize, "Legalized"),
    (Phase::Combine2, "Optimized legalized"),
    (Phase::Isel, "Selected"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BesideLlvm {
    /// Our block's name and that of LLVM's, if the text has DAGs of the function.
    pub blocks: Option<[String; 2]>,
    /// The phases that both sides have.
    pub phases: Vec<PhaseBeside>,
    /// LLVM's scheduler on that block, step by step. A long schedule is cut short.
    pub schedule: Vec<SchedulerStep>,
    /// Absent if the text has no assembly of the function, or our compile failed.
    pub listings: Option<ListingComparison>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PhaseBeside {
    pub phase: Phase,
    /// LLVM's name for the DAG after it.
    pub heading: &'static str,
    /// The operations of which we have more, and those of which LLVM has more, each with how many more.
    pub surplus: [Vec<(String, usize)>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SchedulerStep {
    pub summary: String,
    pub schedule: LoggedSchedule,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GraphsBeside {
    /// Ours, and then LLVM's.
    pub sides: [Drawn; 2],
    pub comparison: DagComparison,
}

/// The block that one of our steps is in, and what a pasted text has of its function.
pub struct Counterparts<'a> {
    function: &'a FunctionRecord,
    block: usize,
    text: String,
    ours: Result<Dump>,
    llvms: Result<Dump>,
}

impl<'a> Counterparts<'a> {
    pub fn new(trace: &'a Trace, step: usize, text: &str) -> Result<Counterparts<'a>> {
        if text.len() > MOST_BYTES {
            let error = Error::new(format!("the text is larger than the limit of {} MB", MOST_BYTES / 1_000_000));
            return Err(error.with_hint("log this function alone; `llvm-extract` takes it out of the IR"));
        }
        let step = trace.steps.get(step).ok_or_else(|| Error::new("nothing has been compiled to compare it with"))?;
        let function = &trace.functions[step.function as usize];
        // After scheduling, blocks are made that never had a DAG.
        let block = step.dag_block().map_or(0, |block| block.0 as usize);
        Ok(Counterparts {
            function,
            block,
            text: CleanText::new(text, Syntax::Plain).into_string(),
            ours: Dump::read(&our_log(trace, step.function, block)),
            llvms: Dump::read(text),
        })
    }

    pub fn overview(&self) -> Result<BesideLlvm> {
        let listings = ListingComparison::with_pasted(self.function, &self.text);
        let mut overview = BesideLlvm { blocks: None, phases: Vec::new(), schedule: Vec::new(), listings };
        let Some((llvms, block)) = self.llvms_block() else {
            return if overview.listings.is_some() { Ok(overview) } else { Err(self.nothing_to_compare()) };
        };
        // A block that has no name in the IR has a number, which LLVM's headings leave out.
        let label = Some(&*self.function.blocks[self.block]).filter(|label| label.parse::<u32>().is_err());
        let our_name = format!("%bb.{} {}", self.block, label.unwrap_or_default()).trim_end().to_owned();

        overview.blocks = Some([our_name, block.name.clone().unwrap_or_default()]);
        for &(phase, heading) in HEADINGS {
            if let Some(dags) = self.dags(block, heading) {
                overview.phases.push(PhaseBeside { phase, heading, surplus: surplus(dags) });
            }
        }
        overview.schedule = llvms.scheduler_steps(block);
        Ok(overview)
    }

    /// The two DAGs after a phase, if both sides have one.
    pub fn graphs(&self, phase: Phase) -> Option<GraphsBeside> {
        let (_, heading) = HEADINGS.iter().find(|(known, _)| *known == phase)?;
        let [ours, llvms] = self.dags(self.llvms_block()?.1, heading)?;
        let graphs = [ours, llvms].map(DumpGraph::of);
        let (comparison, [our_marks, llvms_marks]) = marked_comparison(&graphs[0], &graphs[1], Strictness::Operations);
        let side = |dag: &PrintedDag, graph, marks| Drawn {
            title: dag.title.clone(),
            graph: draw(graph, marks, Arrangement::fresh).0,
        };
        Some(GraphsBeside {
            sides: [side(ours, &graphs[0], our_marks), side(llvms, &graphs[1], llvms_marks)],
            comparison,
        })
    }

    fn dags(&self, block: &BlockStops, heading: &str) -> Option<[&PrintedDag; 2]> {
        let ours = self.ours.as_ref().ok()?;
        Some([ours.dag_under(&ours.blocks[0], heading)?, self.llvms.as_ref().ok()?.dag_under(block, heading)?])
    }

    /// LLVM numbers the blocks in its own way, and adds and removes some. So the one with our block's name is taken,
    /// or else the one that is most like ours.
    fn llvms_block(&self) -> Option<(&Dump, &BlockStops)> {
        let llvms = self.llvms.as_ref().ok()?;
        let our_name = &*self.function.blocks[self.block];
        let blocks = llvms.blocks.iter().filter(|block| block.function.as_deref() == Some(&self.function.name));
        let unlikeness = |&(position, block): &(usize, &BlockStops)| {
            let has_our_name = block.name.as_ref().is_some_and(|name| name.rsplit(' ').next() == Some(our_name));
            let first_dags = HEADINGS.iter().find_map(|(_, heading)| self.dags(block, heading));
            let extra_operations =
                first_dags.map_or(usize::MAX, |dags| surplus(dags).iter().flatten().map(|(_, count)| count).sum());
            let is_other_entry = (position == 0) != (self.block == 0);
            (!has_our_name, is_other_entry, extra_operations, position.abs_diff(self.block))
        };
        Some((llvms, blocks.enumerate().min_by_key(unlikeness)?.1))
    }

    fn nothing_to_compare(&self) -> Error {
        let name = &self.function.name;
        if self.function.error.is_some() && self.text.contains(&format!("{name}:")) {
            return Error::new(format!("our compile of `{name}` failed, so there is no assembly to compare"));
        }
        let error = Error::new(format!("the text has no DAG and no assembly of `{name}`, the function on show"));
        let blocks = self.llvms.iter().flat_map(|llvms| &llvms.blocks);
        match blocks.filter_map(|block| block.function.as_ref()).next() {
            Some(other) => error.with_hint(format!("it has `{other}`; go to that function, or log this source")),
            None => error.with_hint(
                "paste the output of `llc -debug-only=isel` with its headings, or assembly with the function's label",
            ),
        }
    }
}

/// The block's DAG after each phase, as LLVM would log it.
fn our_log(trace: &Trace, function: u32, block: usize) -> String {
    let mut last_steps = BTreeMap::new();
    for (index, step) in trace.steps.iter().enumerate() {
        if step.function == function && step.dag_block().is_some_and(|id| id.0 as usize == block) {
            last_steps.insert(step.phase, index);
        }
    }
    let FunctionRecord { name, blocks, .. } = &trace.functions[function as usize];
    let has_ended = |phase: Phase| last_steps.keys().any(|later| *later > phase);
    let mut log = String::new();
    for &(phase, heading) in HEADINGS.iter().filter(|(phase, _)| has_ended(*phase)) {
        // A phase that had nothing to do leaves the DAG of the one before.
        if let Some(view) = last_steps.range(..=phase).next_back().and_then(|(_, &index)| trace.dag_after(index)) {
            log += &format!("{heading} selection DAG: %bb.{block} '{name}:{}'\n{}\n", blocks[block], view.dag());
        }
    }
    log
}

/// For each side, the operations of which it has more than the other. Leaves do not count.
fn surplus(dags: [&PrintedDag; 2]) -> [Vec<(String, usize)>; 2] {
    let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for (side, dag) in dags.into_iter().enumerate() {
        for node in DumpGraph::of(dag).nodes.iter().filter(|node| !node.inputs.is_empty()) {
            counts.entry(node.opcode()).or_default()[side] += 1;
        }
    }
    [0, 1].map(|side| {
        let more = counts.iter().filter(|(_, counts)| counts[side] > counts[1 - side]);
        more.map(|(opcode, counts)| ((*opcode).to_owned(), counts[side] - counts[1 - side])).collect()
    })
}

impl Dump {
    fn dag_under(&self, block: &BlockStops, heading: &str) -> Option<&PrintedDag> {
        let mut dags = self.stops[block.stops.clone()].iter().filter_map(|stop| stop.as_dag());
        dags.find(|dag| dag.phase.as_deref() == Some(heading))
    }

    fn scheduler_steps(&self, block: &BlockStops) -> Vec<SchedulerStep> {
        let steps = self.stops[block.stops.clone()].iter().filter_map(|stop| stop.as_step());
        let no_graph = DumpGraph::new(Vec::new(), true);
        let mut units = Units::default();
        let mut found = Vec::new();
        for step in steps.filter(|step| step.role == LineRole::Unit).take(MOST_SCHEDULER_STEPS) {
            units.take(step);
            found.push(SchedulerStep { summary: units.summary.clone(), schedule: units.view(&no_graph) });
        }
        found
    }
}
