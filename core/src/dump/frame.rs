//! All that the page shows at one stop of a dump.

use std::collections::BTreeSet;

use serde::Serialize;

use super::compare::{DagComparison, compare};
use super::definition::id_of;
use super::glossary::Meaning;
use super::graph::{DumpGraph, DumpNode};
use super::landmarks::{LineRole, PHASES};
use super::replay::{Replayed, after_last_phase, first_unexplained, replay};
use super::text::{TextLine, Writer};
use super::{Dump, DumpPlace, LogStep, PrintedDag, Stop, cannot_select, opcodes};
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
    /// The usual causes, if the stop is a "Cannot select" error.
    pub causes: Vec<String>,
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

impl Dump {
    /// The frame at a stop, compared with another stop if one is given. A stop past the end is the last one.
    pub fn frame(&mut self, stop: usize, against: Option<usize>) -> Frame {
        let last = self.stops.len() - 1;
        let stop = stop.min(last);
        let previous = self.placed.take().filter(|(at, _)| self.block_of(stop).stops.contains(at));
        let (graph, mut marks) = self.marked_graph(stop);
        let mut other = None;
        let mut comparison = None;
        if let Some(against) = against.map(|against| against.min(last)) {
            let (second, _) = self.marked_graph(against);
            let (found, [first_marks, second_marks]) = marked_comparison(&graph, &second);
            let graph = draw(&second, second_marks, Arrangement::fresh).0;
            marks = first_marks;
            comparison = Some(found);
            other = Some(Drawn { title: self.title(against), graph });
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
        let lines = step.into_iter().flat_map(|step| &step.lines);
        // Hundreds of remarks may stand between a step's node and its result.
        let is_brief = step.is_some_and(|step| step.lines.len() <= MOST_STEP_LINES);
        let lines = lines.filter(|line| is_brief || line.label.role != LineRole::Remark).take(MOST_STEP_LINES);
        let frame = Frame {
            stop,
            place: self.place(stop),
            drawn: Drawn { title: self.title(stop), graph: figure },
            summary: match &self.stops[stop] {
                Stop::Dag(dag) => dag_summary(dag, &graph),
                Stop::Step(step) => step.summary() + &self.caveat(stop).unwrap_or_default(),
            },
            trace: lines.map(|line| writer.trace_line(&graph, line)).collect(),
            text,
            meanings: writer.meanings,
            causes: self.causes(stop, &graph),
            other,
            comparison,
        };
        self.placed = arrangement.map(|arrangement| (stop, arrangement));
        frame
    }

    fn title(&self, stop: usize) -> String {
        match &self.stops[stop] {
            Stop::Dag(dag) => dag.title.clone(),
            Stop::Step(step) => format!("Line {}", step.lines[0].number),
        }
    }

    /// A warning, if the steps around this one do not lead to the DAG that follows them.
    fn caveat(&self, stop: usize) -> Option<String> {
        let block = &self.block_of(stop).stops;
        let dag_at = |index: usize| Some((index, self.stops[index].as_dag()?));
        let (first, start) = (block.start..stop).rev().find_map(dag_at)?;
        let (last, end) = (stop..block.end).find_map(dag_at).filter(|(_, dag)| dag.phase.is_some())?;
        let steps: Vec<&LogStep> = self.stops[first..last].iter().filter_map(Stop::as_step).collect();
        let id = first_unexplained(start, &steps, end)?;
        Some(format!(" This graph may differ from LLVM's: the log does not tell how the next DAG's `{id}` came about."))
    }

    fn causes(&self, stop: usize, graph: &DumpGraph) -> Vec<String> {
        match &self.stops[stop] {
            Stop::Dag(dag) if dag.cannot_select => cannot_select::causes(graph),
            Stop::Step(step) => step.causes(),
            Stop::Dag(_) => Vec::new(),
        }
    }

    pub(super) fn marked_graph(&self, stop: usize) -> (DumpGraph<'_>, Marks) {
        let step = match &self.stops[stop] {
            Stop::Step(step) => step,
            Stop::Dag(dag) => {
                let graph = DumpGraph::of(dag);
                let subject = if dag.cannot_select { Some(graph.nodes[0].key) } else { None };
                return (graph, Marks { subject, matched: subject.into_iter().collect(), ..Marks::default() });
            }
        };
        let earlier = &self.stops[self.block_of(stop).stops.start..=stop];
        let first = earlier.iter().rposition(|stop| stop.as_dag().is_some());
        // A log without DAGs does not say where a block ends, and the next block has the same ids.
        let start = first.unwrap_or_else(|| after_last_phase(&earlier[..earlier.len() - 1]));
        let steps: Vec<&LogStep> = earlier[start..].iter().filter_map(Stop::as_step).collect();
        let Replayed { graph, gone } = replay(first.and_then(|index| earlier[index].as_dag()), &steps);
        let key = |id: &str| graph.find(id).map(|node| node.key);
        let keys_of = |roles: &[LineRole]| -> BTreeSet<u32> {
            step.nodes()
                .filter(|line| roles.contains(&line.label.role))
                .filter_map(|line| key(id_of(&line.text)))
                .collect()
        };
        let mut marks = Marks {
            subject: step.nodes().next().and_then(|line| key(id_of(&line.text))),
            matched: step.nodes().filter_map(|line| key(id_of(&line.text))).collect(),
            new: keys_of(&[LineRole::Created, LineRole::Morphed]),
            gone: gone.into_iter().filter_map(key).collect(),
        };
        // A replacement may be an old node, as when `x + 0` becomes `x`.
        let before = first.and_then(|index| earlier[index].as_dag()).into_iter().flat_map(|dag| &dag.nodes);
        let before = before.chain(steps[..steps.len() - 1].iter().flat_map(|step| step.nodes()));
        let mut successors = if first.is_some() { keys_of(&[LineRole::Into, LineRole::With]) } else { BTreeSet::new() };
        for key in before.filter_map(|line| key(id_of(&line.text))) {
            successors.remove(&key);
        }
        marks.new.extend(successors);
        (graph, marks)
    }
}

/// A comparison, and the marks of the nodes that differ in each graph.
fn marked_comparison(first: &DumpGraph, second: &DumpGraph) -> (DagComparison, [Marks; 2]) {
    let comparison = compare(first, second);
    let mut marks = [Marks::default(), Marks::default()];
    for difference in &comparison.differences {
        let sides = [(first, &difference.first), (second, &difference.second)];
        for (marks, (graph, id)) in marks.iter_mut().zip(sides) {
            marks.matched.extend(id.as_ref().and_then(|id| graph.find(id)).map(|node| node.key));
        }
    }
    (comparison, marks)
}

fn hints(graph: &DumpGraph, step: &LogStep) -> Vec<SuccessorHint> {
    let key = |text: &str| graph.find(id_of(text)).map(|node| node.key);
    step.rewrites().filter_map(|it| Some(SuccessorHint { old: key(&it.old.text)?, new: key(&it.new.text)? })).collect()
}

/// Operands count too, since one line can have any number of them.
pub(super) fn is_drawable(graph: &DumpGraph) -> bool {
    graph.nodes.len() <= MOST_DRAWN_NODES
        && graph.nodes.iter().map(|node| node.inputs.len()).sum::<usize>() <= 4 * MOST_DRAWN_NODES
}

fn draw(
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
    let first = &graph.nodes[0];
    let mut summary = match phase {
        _ if dag.cannot_select => format!(
            "No pattern matches `{} {}`, the marked node. The error prints it and what it uses.",
            first.id,
            first.opcode()
        ),
        Some((_, when)) => format!("The block {when}."),
        None => format!("A DAG from line {}.", dag.line),
    };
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
