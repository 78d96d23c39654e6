//! Pieces together the graph at a step, from the DAG before it and the lines since.
//!
//! A log does not say when a node is deleted, and of several results it names
//! only the first one's replacement. So an edge moves only where the log says
//! so, and a node is dropped once nothing uses it. `first_unexplained` checks the
//! outcome against the DAG that LLVM printed next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Operand, id_of};
use super::graph::{DumpGraph, DumpNode, NodeInput};
use super::landmarks::LineRole;
use super::{Line, LogStep, PrintedDag, Stop};

/// One node taking the place of another.
#[derive(Clone, Copy)]
pub struct LoggedRewrite<'a> {
    pub old: &'a Line,
    pub new: &'a Line,
}

impl LogStep {
    pub fn nodes(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.label.role != LineRole::Remark)
    }

    pub fn rewrites(&self) -> impl Iterator<Item = LoggedRewrite<'_>> {
        let subject = &self.lines[0];
        let mut replaced = None;
        self.lines.iter().enumerate().filter_map(move |(index, new)| match new.label.role {
            // In an excerpt, the line that says what was being combined may be missing.
            LineRole::Into | LineRole::Morphed if index > 0 && subject.label.role != LineRole::Replacing => {
                Some(LoggedRewrite { old: subject, new })
            }
            LineRole::With => replaced.take().map(|old| LoggedRewrite { old, new }),
            LineRole::Replacing => {
                replaced = Some(new);
                None
            }
            _ => None,
        })
    }
}

impl LoggedRewrite<'_> {
    /// Which result of the new node stands for this one of the old, if the log tells.
    fn result(&self, result: usize) -> Option<usize> {
        let old = Definition::parse(&self.old.text);
        let new = Definition::parse(&self.new.text);
        let old_types = old.types();
        let new_types = new.types();
        if old_types == new_types && (self.new.label.role != LineRole::With || old.opcode() == new.opcode()) {
            return Some(result);
        }
        new_types.iter().position(|ty| result == 0 && old_types.first() == Some(ty))
    }
}

/// How many of these stops lie before the end of a phase. The combiner visits the entry last, and the type
/// legalizer the handle that holds the root.
pub fn after_last_phase(stops: &[Stop]) -> usize {
    let is_last = |step: &LogStep| match step.role {
        LineRole::Combining => step.lines[0].text.contains("= EntryToken"),
        LineRole::Legalizing => step.lines[0].text.contains("= handlenode"),
        _ => false,
    };
    stops.iter().rposition(|stop| stop.as_step().is_some_and(is_last)).map_or(0, |index| index + 1)
}

/// The first node of `end` that is not what the steps from `start` make of it.
pub fn first_unexplained<'a>(start: &'a PrintedDag, steps: &[&'a LogStep], end: &'a PrintedDag) -> Option<&'a str> {
    let replayed = replay(Some(start), steps).graph;
    let printed = DumpGraph::of(end);
    let operands = |graph: &DumpGraph<'a>, node: &DumpNode<'a>| -> Vec<Operand<'a>> {
        let operand = |input: &NodeInput<'a>| match (graph.leaf(input), input) {
            (None, &NodeInput::Edge { node, result }) => Some(Operand::Result { id: graph.nodes[node].id, result }),
            (leaf, _) => leaf.map(Operand::Leaf),
        };
        node.inputs.iter().filter_map(operand).collect()
    };
    let is_explained = |node: &DumpNode<'a>| {
        let ours = replayed.find(node.id);
        ours.is_some_and(|ours| ours.opcode() == node.opcode() && operands(&replayed, ours) == operands(&printed, node))
    };
    printed.nodes.iter().find(|node| !node.inputs.is_empty() && !is_explained(node)).map(|node| node.id)
}

/// The nodes that keep the others alive.
fn roots_of(dag: &PrintedDag) -> Vec<&str> {
    let graph = DumpGraph::of(dag);
    let is_sink = |node: &&DumpNode| node.uses.is_empty() && node.as_leaf().is_none();
    // A whole dump ends with the root, and the combiner deletes the other unused nodes without a word.
    let last = graph.nodes.last().filter(|node| dag.stated_count.is_some() && node.types.contains(&"ch"));
    match last.filter(|node| is_sink(node) || node.opcode() == "EntryToken") {
        Some(root) => vec![root.id],
        None => graph.nodes.iter().filter(is_sink).map(|node| node.id).collect(),
    }
}

/// The graph after the last of some steps.
pub struct Replayed<'a> {
    pub graph: DumpGraph<'a>,
    /// The nodes that the step left without a user. They are drawn one last time.
    pub gone: Vec<&'a str>,
}

/// A result of a node.
type NodeResultId<'a> = (&'a str, usize);

/// Time counts the steps' lines. The DAG's own are all at 0.
#[derive(Default)]
struct NodeLog<'a> {
    /// The line on which each id was first printed, which keeps the nodes in one order from step to step.
    first_lines: FxHashMap<&'a str, u32>,
    latest: FxHashMap<&'a str, (usize, &'a Line)>,
    /// A list for each id, since LLVM reuses addresses.
    rewrites: FxHashMap<&'a str, Vec<(usize, LoggedRewrite<'a>)>>,
    /// Where a value that was rewritten at some time ended up.
    ends: FxHashMap<(NodeResultId<'a>, usize), NodeResultId<'a>>,
}

pub fn replay<'a>(start: Option<&'a PrintedDag>, steps: &[&'a LogStep]) -> Replayed<'a> {
    let mut log = NodeLog::default();
    let dag_lines = start.into_iter().flat_map(|dag| &dag.nodes);
    log.latest.extend(dag_lines.map(|line| (id_of(&line.text), (0, line))));
    log.first_lines.extend(log.latest.iter().map(|(id, (_, line))| (*id, line.number)));
    let mut time = 0;
    for step in steps {
        let mut rewrites = step.rewrites().peekable();
        for line in step.nodes() {
            time += 1;
            log.first_lines.entry(id_of(&line.text)).or_insert(line.number);
            log.latest.insert(id_of(&line.text), (time, line));
            let rewrite = rewrites.next_if(|rewrite| std::ptr::eq(rewrite.new, line));
            if let Some(rewrite) = rewrite.filter(|rewrite| id_of(&rewrite.old.text) != id_of(&line.text)) {
                log.rewrites.entry(id_of(&rewrite.old.text)).or_default().push((time, rewrite));
            }
        }
    }

    let step = steps.last().expect("there is a step to show");
    let replaced: Vec<&str> = step.rewrites().map(|rewrite| id_of(&rewrite.old.text)).collect();
    let is_replaced = |id: &&str| replaced.contains(id) && log.rewrites.contains_key(id);
    let (replaced, mut roots): (Vec<&str>, Vec<&str>) =
        step.nodes().map(|line| id_of(&line.text)).partition(is_replaced);
    roots.extend(start.into_iter().flat_map(roots_of).map(|id| log.follow((id, 0), 0).0));

    let mut seen = FxHashSet::default();
    let mut lines = Vec::new();
    log.collect(roots, &mut seen, &mut lines);
    let living = lines.len();
    log.collect(replaced.clone(), &mut seen, &mut lines);
    // Without a DAG, an operand of the old node may well have users that the log has not shown.
    let dead = lines[living..].iter().map(|(line, _)| id_of(&line.text));
    let gone = dead.filter(|id| start.is_some() || replaced.contains(id)).collect();
    lines.sort_by_key(|(line, _)| log.first_lines[id_of(&line.text)]);
    let is_selected = steps.iter().any(|step| step.role == LineRole::Selecting);
    Replayed { graph: DumpGraph::new(lines, is_selected), gone }
}

impl<'a> NodeLog<'a> {
    /// What has become of a value that a line used at `time`.
    fn follow(&mut self, mut value: NodeResultId<'a>, mut time: usize) -> NodeResultId<'a> {
        let mut passed = Vec::new();
        while let Some(rewrites) = self.rewrites.get(value.0)
            && let Some(&(then, rewrite)) = rewrites.get(rewrites.partition_point(|(then, _)| *then <= time))
            && let Some(result) = rewrite.result(value.1)
        {
            if let Some(&end) = self.ends.get(&(value, then)) {
                value = end;
                break;
            }
            passed.push((value, then));
            value = (id_of(&rewrite.new.text), result);
            time = then;
        }
        self.ends.extend(passed.into_iter().map(|key| (key, value)));
        value
    }

    /// Adds the lines of these nodes and of all that they use, each with its operands as they are now.
    fn collect(
        &mut self,
        mut open: Vec<&'a str>,
        seen: &mut FxHashSet<&'a str>,
        lines: &mut Vec<(&'a Line, Vec<Operand<'a>>)>,
    ) {
        while let Some(id) = open.pop() {
            let Some(&(time, line)) = self.latest.get(id) else { continue };
            let is_new = seen.insert(id);
            if !is_new {
                continue;
            }
            let mut operands: Vec<Operand> = Definition::parse(&line.text).operands().collect();
            for operand in &mut operands {
                let Operand::Result { id: used, result } = *operand else { continue };
                // A replacement that is built on the old node goes on using it.
                let value =
                    Some(self.follow((used, result), time)).filter(|value| value.0 != id).unwrap_or((used, result));
                *operand = Operand::Result { id: value.0, result: value.1 };
                open.push(value.0);
            }
            lines.push((line, operands));
        }
    }
}
