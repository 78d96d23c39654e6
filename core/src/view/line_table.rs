//! Says which line of the original source, such as C, is behind each line of IR, each node and each instruction.
//!
//! An *original line* counts in the file that defines its function. IR without debug locations has none.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::assembly::{first_lines, instruction_lines};
use crate::dag::{Edit, NodeId};
use crate::ir::debug_locations;
use crate::machine::{BlockId, MachineFunction};
use crate::support::error::Span;
use crate::trace::{Delta, Trace};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OriginalLine {
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// Each pair is a line of a text, and its original line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OriginalLines {
    /// Its lines count from 1.
    pub source: Vec<(u32, u32)>,
    /// Its lines count from 0.
    pub assembly: Vec<(usize, u32)>,
}

#[derive(Debug, Default)]
pub(super) struct LineTable {
    /// The lines of IR that have a location, by where each starts.
    located: BTreeMap<u32, LocatedLine>,
    /// By function, block and node.
    nodes: FxHashMap<(u32, BlockId, NodeId), u32>,
    assembly: Vec<(usize, u32)>,
}

#[derive(Debug)]
struct LocatedLine {
    number: u32,
    span: Span,
    file: Arc<str>,
    original: u32,
}

impl LineTable {
    pub fn of(source: &str, trace: &Trace) -> LineTable {
        let mut table = LineTable { located: located_lines(source), ..LineTable::default() };
        if !table.located.is_empty() {
            table.follow_steps(trace);
        }
        table
    }

    fn follow_steps(&mut self, trace: &Trace) {
        let first_lines = first_lines(trace);
        for steps in trace.steps.chunk_by(|a, b| a.function == b.function) {
            let function = steps[0].function;
            let mut code = MachineFunction { number: function, ..MachineFunction::default() };
            for step in steps {
                for delta in &step.deltas {
                    match (delta, step.dag_block()) {
                        (Delta::Code(edit), _) => code.apply(edit),
                        (Delta::Graph(Edit::Create(id, node)), Some(block)) => {
                            let original = self.at(node.origin.span).map(|line| line.original);
                            self.nodes.extend(original.map(|original| ((function, block, *id), original)));
                        }
                        _ => {}
                    }
                }
            }
            for line in instruction_lines(&trace.functions[function as usize].assembly, &code) {
                if let Some(original) = line.inst.origin.and_then(|(block, id)| self.of_node(function, block, id)) {
                    self.assembly.push((first_lines[function as usize] + line.number, original));
                }
            }
        }
    }

    /// An instruction may take several lines, and its location is on the last.
    fn at(&self, span: Span) -> Option<&LocatedLine> {
        let (_, line) = self.located.range(..span.end).next_back()?;
        if span.end <= line.span.end { Some(line) } else { None }
    }

    pub fn of_span(&self, span: Span) -> Option<OriginalLine> {
        self.at(span).map(|line| OriginalLine { file: line.file.to_string(), line: line.original })
    }

    pub fn of_node(&self, function: u32, block: BlockId, node: NodeId) -> Option<u32> {
        self.nodes.get(&(function, block, node)).copied()
    }

    /// The lines of IR that came from an original line. They may be in several functions, if it was inlined.
    pub fn spans_from(&self, original: u32) -> Vec<Span> {
        self.located.values().filter(|line| line.original == original).map(|line| line.span).collect()
    }

    pub fn original_lines(&self) -> OriginalLines {
        let source = self.located.values().map(|line| (line.number, line.original)).collect();
        OriginalLines { source, assembly: self.assembly.clone() }
    }
}

fn located_lines(source: &str) -> BTreeMap<u32, LocatedLine> {
    let mut located = BTreeMap::new();
    let mut lines = (1..).zip(source.split_inclusive('\n'));
    let mut number = 0;
    let mut span = Span::default();
    for location in debug_locations(source) {
        while span.end <= location.offset
            && let Some((next, text)) = lines.next()
        {
            number = next;
            span = Span { start: span.end, end: span.end + text.len() as u32 };
        }
        located.insert(span.start, LocatedLine { number, span, file: location.file, original: location.line });
    }
    located
}
