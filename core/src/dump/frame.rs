//! All that the page shows at one stop of a dump.

use serde::Serialize;

use super::compare::{DagComparison, Strictness, compare};
use super::glossary::Meaning;
use super::graph::{DumpGraph, DumpNode};
use super::landmarks::{LineRole, PHASES};
use super::replay::Snapshot;
use super::text::{TextLine, Writer};
use super::units::{LoggedSchedule, Units};
use super::{Dump, DumpPlace, Line, LogStep, PrintedDag, Stop, cycles, opcodes, scheduler};
use crate::view::change::Marks;
use crate::view::figure::{self, DagLine, MOST_DRAWN_NODES};
use crate::view::layout::{Arrangement, SuccessorHint};
use crate::view::picture::Picture;

const MOST_LISTED_NODES: usize = 10_000;
const MOST_STEP_LINES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Frame {
    pub stop: usize,
    pub place: DumpPlace,
    pub drawn: Drawn,
    /// A sentence or two about the stop. Code is between backticks.
    pub summary: String,
    /// The lines of the step, if the stop is one.
    pub trace: Vec<TextLine>,
    /// The line of each node that has one.
    pub text: Vec<TextLine>,
    pub meanings: Vec<Meaning>,
    /// The usual causes, if the stop is an error such as "Cannot select".
    pub causes: Vec<String>,
    /// The scheduler's units, if the stop is one of its steps.
    pub schedule: Option<LoggedSchedule>,
    /// The graph that it is compared with, which is the second of the comparison.
    pub other: Option<Drawn>,
    pub comparison: Option<DagComparison>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Drawn {
    pub title: String,
    pub graph: figure::GraphView,
}

pub(super) struct MarkedGraph<'a> {
    pub graph: DumpGraph<'a>,
    marks: Marks,
    doubt: Option<&'a str>,
}

impl Dump {
    /// The frame at a stop, compared with another stop if one is given. A stop past the end is the last one.
    pub fn frame(&mut self, stop: usize, against: Option<usize>) -> Frame {
        let last = self.stops.len() - 1;
        let stop = stop.min(last);
        let against = against.map(|against| against.min(last));
        let previous = self.placed.take().filter(|(at, _)| self.block_of(stop).stops.contains(at));
        let MarkedGraph { graph, mut marks, doubt } = self.marked_graph(stop);
        let mut other = None;
        let mut comparison = None;
        if let Some(against) = against {
            let second = self.marked_graph(against).graph;
            let (found, [first_marks, second_marks]) = marked_comparison(&graph, &second, Strictness::Everything);
            let graph = draw(&second, second_marks, Arrangement::fresh).0;
            marks = first_marks;
            comparison = Some(found);
            other = Some(Drawn { title: self.title(against, Some(stop)), graph });
        }

        let step = self.stops[stop].as_step();
        let (figure, arrangement) = draw(&graph, marks, |picture| match (&previous, step) {
            (Some((at, arrangement)), Some(step)) if at.abs_diff(stop) == 1 => {
                arrangement.updated(picture, &hints(&graph, step))
            }
            (Some((_, arrangement)), _) => arrangement.tidied(picture),
            (None, _) => Arrangement::fresh(picture),
        });
        let mut writer = Writer::default();
        let defined = graph.nodes.iter().filter_map(|node| Some((node.line?, node.definition.as_ref()?, &node.inputs)));
        let text = defined
            .take(MOST_LISTED_NODES)
            .map(|(line, node, inputs)| writer.definition(&graph, line, node, inputs))
            .collect();
        let units = self.units_after(stop);
        let frame = Frame {
            stop,
            place: self.place(stop),
            drawn: Drawn { title: self.title(stop, against), graph: figure },
            summary: match &self.stops[stop] {
                Stop::Dag(dag) => dag_summary(dag, &graph),
                Stop::Step(_) => {
                    let history = self.stretch_of(stop).history(&self.stops);
                    self.step_summary(stop, history, units.as_ref()) + &doubt.map(caveat).unwrap_or_default()
                }
            },
            trace: writer.trace(&graph, step.map(shown_lines).unwrap_or_default()),
            text,
            meanings: writer.meanings,
            causes: self.causes(stop, &graph),
            schedule: units.map(|units| units.view(&graph)),
            other,
            comparison,
        };
        self.placed = arrangement.map(|arrangement| (stop, arrangement));
        frame
    }

    /// Of two stops that are compared, each has a title that the other has not.
    fn title(&self, stop: usize, other: Option<usize>) -> String {
        let plain = |stop: usize| match &self.stops[stop] {
            Stop::Dag(dag) => self.with_run(&dag.title, dag.run),
            Stop::Step(step) => self.with_run(&format!("Line {}", step.lines[0].number), self.block_of(stop).run),
        };
        match &self.stops[stop] {
            Stop::Dag(dag) if other.is_some_and(|other| plain(other) == plain(stop)) => {
                format!("Line {}, {}", dag.line, plain(stop))
            }
            _ => plain(stop),
        }
    }

    /// The id of a node of which the log does not tell how it looks at a stop, so that the graph there may differ from
    /// LLVM's. A DAG, and a step of an excerpt that has no DAG to start from, have none.
    pub fn doubt(&self, stop: usize) -> Option<&str> {
        self.stops.get(stop)?.as_step()?;
        self.snapshot(stop).doubt
    }

    fn causes(&self, stop: usize, graph: &DumpGraph) -> Vec<String> {
        match &self.stops[stop] {
            Stop::Dag(dag) => dag.failure.map(|failure| failure.causes(graph)).unwrap_or_default(),
            Stop::Step(step) => step.causes(),
        }
    }

    /// `None` unless the stop is one of the scheduler's steps.
    fn units_after(&self, stop: usize) -> Option<Units<'_>> {
        let schedulers_step = |stop: usize| self.stops[stop].as_step().filter(|step| step.role == LineRole::Unit);
        schedulers_step(stop)?;
        let mut units = Units::default();
        for step in (self.stretch_of(stop).steps.start..=stop).filter_map(schedulers_step) {
            units.take(step);
        }
        Some(units)
    }

    pub(super) fn marked_graph(&self, stop: usize) -> MarkedGraph<'_> {
        let step = match &self.stops[stop] {
            Stop::Step(step) => step,
            Stop::Dag(dag) => {
                let graph = DumpGraph::of(dag);
                let subject = dag.failure.map(|_| graph.nodes[0].key);
                let cycle = graph.cycle().into_iter().filter_map(|id| graph.key_of(id));
                let marks = Marks { subject, matched: cycle.chain(subject).collect(), ..Marks::default() };
                return MarkedGraph { graph, marks, doubt: None };
            }
        };
        let Snapshot { graph, new, gone, doubt } = self.snapshot(stop);
        let named: Vec<&Line> = match self.units_after(stop) {
            Some(units) => units.subject_nodes().to_vec(),
            None => step.nodes().collect(),
        };
        let marks = Marks {
            subject: named.first().and_then(|line| graph.key_of(line.id())),
            matched: named.iter().filter_map(|line| graph.key_of(line.id())).collect(),
            new: new.into_iter().filter_map(|id| graph.key_of(id)).collect(),
            gone: gone.into_iter().filter_map(|id| graph.key_of(id)).collect(),
        };
        MarkedGraph { graph, marks, doubt }
    }
}

fn caveat(id: &str) -> String {
    format!(" This graph may differ from LLVM's: the log does not tell what `{id}` looks like at this step.")
}

/// Hundreds of remarks may stand between a step's node and its result, and as many ready units before a decision.
fn shown_lines(step: &LogStep) -> Vec<&Line> {
    let is_decision = |line: &Line| scheduler::decision_of(line, None).is_some();
    let start = if step.role == LineRole::Unit { step.lines.iter().position(is_decision) } else { None };
    let lines = &step.lines[start.unwrap_or(0)..];
    let is_shown = |line: &&Line| lines.len() <= MOST_STEP_LINES || line.is_node() || step.role == LineRole::Unit;
    lines.iter().filter(is_shown).take(MOST_STEP_LINES).collect()
}

/// A comparison, and the marks of the nodes that differ in each graph.
pub(super) fn marked_comparison(
    first: &DumpGraph,
    second: &DumpGraph,
    strictness: Strictness,
) -> (DagComparison, [Marks; 2]) {
    let comparison = compare(first, second, strictness);
    let mut marks = [Marks::default(), Marks::default()];
    for difference in &comparison.differences {
        let sides = [(first, &difference.first), (second, &difference.second)];
        for (marks, (graph, id)) in marks.iter_mut().zip(sides) {
            marks.matched.extend(id.as_ref().and_then(|id| graph.key_of(id)));
        }
    }
    (comparison, marks)
}

fn hints(graph: &DumpGraph, step: &LogStep) -> Vec<SuccessorHint> {
    let key = |line: &Line| graph.key_of(line.id());
    step.rewrites().filter_map(|it| Some(SuccessorHint { old: key(it.old)?, new: key(it.new)? })).collect()
}

/// Operands count too, since one line can have any number of them.
pub(super) fn is_drawable(graph: &DumpGraph) -> bool {
    graph.nodes.len() <= MOST_DRAWN_NODES
        && graph.nodes.iter().map(|node| node.inputs.len()).sum::<usize>() <= 4 * MOST_DRAWN_NODES
}

pub(super) fn draw(
    graph: &DumpGraph,
    marks: Marks,
    place: impl FnOnce(&Picture) -> Arrangement,
) -> (figure::GraphView, Option<Arrangement>) {
    let picture = if is_drawable(graph) { Some(graph.picture()) } else { None };
    let arrangement = picture.as_ref().map(place);
    let line = |node: &DumpNode| DagLine {
        key: node.key,
        text: node.definition.as_ref().map_or(node.id, |definition| definition.text).to_owned(),
        meaning: opcodes::meaning(node.opcode(), graph.is_selected),
    };
    let figure = figure::GraphView {
        hidden: if picture.is_some() { 0 } else { graph.nodes.len() },
        layout: arrangement
            .as_ref()
            .zip(picture)
            .map(|(arrangement, picture)| arrangement.draw(&picture).into())
            .unwrap_or_default(),
        before: None,
        marks,
        node_count: graph.nodes.len(),
        lines: graph.nodes.iter().take(MOST_LISTED_NODES).map(line).collect(),
    };
    (figure, arrangement)
}

fn dag_summary(dag: &PrintedDag, graph: &DumpGraph) -> String {
    let phase = PHASES.iter().find(|(phase, _)| Some(*phase) == dag.phase.as_deref());
    let mut summary = match (dag.failure, phase) {
        (Some(failure), _) => failure.summary(&dag.nodes[0]),
        (None, Some((_, when))) => format!("The block {when}."),
        (None, None) => format!("A DAG from line {}.", dag.line),
    };
    let cycle = graph.cycle();
    if !cycle.is_empty() {
        summary += &format!(" {}", cycles::describe(&cycle));
    }
    let defined = dag.nodes.len();
    summary += &format!(" The text defines {defined} {}", if defined == 1 { "node" } else { "nodes" });
    summary += &match dag.stated_count {
        Some(count) if count as usize > defined => {
            format!(" of the {count} that LLVM counted. It counts the leaves that it writes in place, too.")
        }
        _ => ".".to_owned(),
    };
    summary += &match graph.missing().collect::<Vec<_>>()[..] {
        [] => String::new(),
        [id] => format!(" `{id}` is used but never defined, so it is drawn as a placeholder."),
        [id, ref others @ ..] => {
            format!(" `{id}` and {} more are used but never defined, so they are drawn as placeholders.", others.len())
        }
    };
    if defined > MOST_LISTED_NODES {
        summary += &format!(" Only the first {MOST_LISTED_NODES} are listed.");
    }
    summary
}
