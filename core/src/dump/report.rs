//! A whole dump as data, as text and as SVG, for the command line.

use std::fmt::{self, Display};

use serde::Serialize;

use super::compare::{DagComparison, Strictness, compare};
use super::definition::{Definition, TokenKind};
use super::frame::is_drawable;
use super::graph::DumpGraph;
use super::landmarks::LineRole;
use super::replay::History;
use super::units::Units;
use super::{Dump, LogStep, Loop, PrintedDag, Unread, cycles};
use crate::support::error::{Error, Result};
use crate::view::figure::MOST_DRAWN_NODES;
use crate::view::{layout, svg};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub dags: Vec<DagReport>,
    pub steps: Vec<TraceReport>,
    pub loops: Vec<Loop>,
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DagReport {
    pub title: String,
    pub line: u32,
    pub function: Option<String>,
    pub block: Option<String>,
    pub phase: Option<String>,
    /// Each id that the text defines, once.
    pub nodes: Vec<NodeReport>,
    /// The ids that are used but never defined.
    pub missing: Vec<String>,
    /// The ids of a cycle, if it has one. Each node uses the next, and the last uses the first.
    pub cycle: Vec<String>,
    /// If it is an error about its first node, such as "Cannot select", the usual causes.
    pub causes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeReport {
    pub id: String,
    pub line: u32,
    pub types: Vec<String>,
    pub opcode: String,
    pub flags: Vec<String>,
    pub detail: String,
    pub operands: Vec<String>,
    /// The whole definition, mended.
    pub text: String,
}

/// A step of a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceReport {
    pub line: u32,
    /// All the lines on which a part of it starts.
    pub lines: Vec<u32>,
    pub summary: String,
    /// The ids of each node that the log says it replaced, and of each replacement.
    pub replaced: Vec<[String; 2]>,
    /// If it is an error that prints no node, the usual causes.
    pub causes: Vec<String>,
}

impl Dump {
    pub fn report(&self) -> Report {
        Report {
            dags: self.dags().map(|(_, dag)| self.describe(dag)).collect(),
            steps: self.step_reports(),
            loops: self.loops.clone(),
            unread: self.unread.clone(),
        }
    }

    fn step_reports(&self) -> Vec<TraceReport> {
        let mut reports = Vec::new();
        for stretch in &self.stretches {
            let history = stretch.fresh_history(&self.stops);
            let mut units = Units::default();
            for stop in stretch.steps.clone() {
                let step = self.stops[stop].as_step().expect("a stretch has only steps");
                let is_schedulers = step.role == LineRole::Unit;
                if is_schedulers {
                    units.take(step);
                }
                let mut lines: Vec<u32> = step.lines.iter().map(|line| line.number).collect();
                lines.dedup();
                let mut replaced = Vec::new();
                for rewrite in step.rewrites() {
                    replaced
                        .extend(rewrite.successors().iter().map(|new| [rewrite.old.id(), new.id()].map(str::to_owned)));
                }
                let summary = self.step_summary(stop, &history, if is_schedulers { Some(&units) } else { None });
                reports.push(TraceReport { line: lines[0], lines, summary, replaced, causes: step.causes() });
            }
        }
        reports
    }

    /// A sentence or two about the step at a stop. `units` is the scheduler's state after it, if it is the scheduler's.
    pub(super) fn step_summary(&self, stop: usize, history: &History, units: Option<&Units>) -> String {
        let step = self.stops[stop].as_step().expect("the stop is a step");
        match units {
            Some(units) => units.summary.clone(),
            None if step.role == LineRole::Failure => step.failure_summary(),
            None => step.summary(&history.unlogged_changes(&self.stops, stop)),
        }
    }

    fn describe(&self, dag: &PrintedDag) -> DagReport {
        DagReport { title: self.with_run(&dag.title, dag.run), ..dag.report() }
    }

    /// One DAG, counting from 1.
    pub fn dag_report(&self, number: usize) -> Result<DagReport> {
        self.dag(number).map(|dag| self.describe(dag))
    }

    /// Compares two DAGs, which count from 1.
    pub fn compare(&self, first: usize, second: usize) -> Result<DagComparison> {
        Ok(compare(&DumpGraph::of(self.dag(first)?), &DumpGraph::of(self.dag(second)?), Strictness::Everything))
    }

    /// Draws a DAG, counting from 1.
    pub fn svg(&self, number: usize) -> Result<String> {
        let dag = self.dag(number)?;
        let graph = DumpGraph::of(dag);
        if !is_drawable(&graph) {
            let limit = format!("{MOST_DRAWN_NODES} nodes and {} operands", 4 * MOST_DRAWN_NODES);
            return Err(Error::new(format!("DAG {number} is too large to draw: the limit is {limit}")));
        }
        let mut picture = graph.picture();
        if let Some(failure) = dag.failure {
            let detail = picture.nodes[0].detail.get_or_insert_default();
            *detail = format!("{} {detail}", failure.name().to_uppercase()).trim_end().to_owned();
        }
        Ok(svg::svg(&layout::layout(&picture)))
    }

    fn dag(&self, number: usize) -> Result<&PrintedDag> {
        let found = number.checked_sub(1).and_then(|index| self.dags().nth(index)).map(|(_, dag)| dag);
        found.ok_or_else(|| Error::new(format!("there is no DAG {number}: the text has {}", self.dags().count())))
    }
}

impl PrintedDag {
    fn report(&self) -> DagReport {
        let graph = DumpGraph::of(self);
        let node = |line: u32, definition: &Definition| NodeReport {
            id: definition.id().to_owned(),
            line,
            types: definition.words(TokenKind::Type).map(str::to_owned).collect(),
            opcode: definition.opcode().to_owned(),
            flags: definition.words(TokenKind::Flag).map(str::to_owned).collect(),
            detail: definition.detail(),
            operands: definition
                .operand_tokens()
                .map(|token| definition.text[token.range.clone()].to_owned())
                .collect(),
            text: definition.text.to_owned(),
        };
        DagReport {
            title: self.title.clone(),
            line: self.line,
            function: self.function.clone(),
            block: self.block.clone(),
            phase: self.phase.clone(),
            nodes: graph.nodes.iter().filter_map(|it| Some(node(it.line?, it.definition.as_ref()?))).collect(),
            missing: graph.missing().map(str::to_owned).collect(),
            cycle: graph.cycle().into_iter().map(str::to_owned).collect(),
            causes: self.failure.map(|failure| failure.causes(&graph)).unwrap_or_default(),
        }
    }
}

impl LogStep {
    pub(super) fn causes(&self) -> Vec<String> {
        if self.role == LineRole::Failure { self.failure_causes() } else { Vec::new() }
    }
}

impl Display for Report {
    /// DAGs and steps in the order of the text, and then the loops and what was not read.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut steps = self.steps.iter().peekable();
        for (number, dag) in (1..).zip(&self.dags) {
            while let Some(step) = steps.next_if(|step| step.line < dag.line) {
                write!(f, "{step}")?;
            }
            write!(f, "DAG {number}, line {}: {dag}", dag.line)?;
        }
        for step in steps {
            write!(f, "{step}")?;
        }
        for found in &self.loops {
            writeln!(f, "line {}: {}", found.line, found.message)?;
        }
        for unread in &self.unread {
            writeln!(f, "{unread}")?;
        }
        Ok(())
    }
}

impl Display for DagReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for node in &self.nodes {
            writeln!(f, "  {}", node.text)?;
        }
        if !self.missing.is_empty() {
            writeln!(f, "  used but never defined: {}", self.missing.join(", "))?;
        }
        if !self.cycle.is_empty() {
            writeln!(f, "  {}", cycles::describe(&self.cycle))?;
        }
        for cause in &self.causes {
            writeln!(f, "  a usual cause: {cause}")?;
        }
        writeln!(f)
    }
}

impl Display for TraceReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "line {}: {}", self.line, self.summary)?;
        for cause in &self.causes {
            writeln!(f, "  a usual cause: {cause}")?;
        }
        Ok(())
    }
}

impl Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let range = if self.last_line > self.line {
            format!("lines {}-{}", self.line, self.last_line)
        } else {
            format!("line {}", self.line)
        };
        write!(f, "not read, {range} ({}): {}", self.reason, self.text)
    }
}

impl Display for DagComparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for difference in &self.differences {
            let [first, second] = [&difference.first, &difference.second].map(|id| id.as_deref().unwrap_or("-"));
            writeln!(f, "{first:6} {second:6} {}: {}", difference.opcode, difference.reason)?;
        }
        writeln!(f, "matching: {}, different: {}", self.matching, self.differences.len())
    }
}
