//! A whole dump as data, as text and as SVG, for the command line.

use std::fmt::{self, Display};

use serde::Serialize;

use super::compare::{DagComparison, compare};
use super::definition::{Definition, TokenKind};
use super::frame::is_drawable;
use super::graph::DumpGraph;
use super::landmarks::LineRole;
use super::{Dump, Line, LogStep, Loop, PrintedDag, Unread, cannot_select};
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
    /// If it is a "Cannot select" error about its first node, the usual causes.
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
    pub summary: String,
    /// The ids of each node that it replaced, and of the replacement.
    pub replaced: Vec<[String; 2]>,
    /// If it is an intrinsic that cannot be selected, the usual causes.
    pub causes: Vec<String>,
}

impl Dump {
    pub fn report(&self) -> Report {
        let step = |step: &LogStep| TraceReport {
            line: step.lines[0].number,
            summary: step.summary(),
            replaced: step
                .rewrites()
                .map(|it| [it.old, it.new].map(|line| Definition::parse(&line.text).id().to_owned()))
                .collect(),
            causes: step.causes(),
        };
        Report {
            dags: self.dags().map(|(_, dag)| dag.report()).collect(),
            steps: self.stops.iter().filter_map(|stop| stop.as_step().map(step)).collect(),
            loops: self.loops.clone(),
            unread: self.unread.clone(),
        }
    }

    /// One DAG, counting from 1.
    pub fn dag_report(&self, number: usize) -> Result<DagReport> {
        self.dag(number).map(PrintedDag::report)
    }

    /// Compares two DAGs, which count from 1.
    pub fn compare(&self, first: usize, second: usize) -> Result<DagComparison> {
        Ok(compare(&DumpGraph::of(self.dag(first)?), &DumpGraph::of(self.dag(second)?)))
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
        if dag.cannot_select {
            let detail = picture.nodes[0].detail.get_or_insert_default();
            *detail = format!("CANNOT SELECT {detail}").trim_end().to_owned();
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
            causes: if self.cannot_select { cannot_select::causes(&graph) } else { Vec::new() },
        }
    }
}

impl LogStep {
    pub(super) fn causes(&self) -> Vec<String> {
        if self.role == LineRole::CannotSelect { cannot_select::of_intrinsic() } else { Vec::new() }
    }

    pub(super) fn summary(&self) -> String {
        let name = |line: &Line| {
            let definition = Definition::parse(&line.text);
            format!("`{} {}`", definition.id(), definition.opcode())
        };
        let Some(subject) = self.nodes().next().map(name) else { return self.lines[0].text.clone() };
        let who = |old: &Line| {
            if self.role != LineRole::Replacing && name(old) == subject { "It".to_owned() } else { name(old) }
        };
        let rewrites = self.rewrites().map(|rewrite| format!(" {} becomes {}.", who(rewrite.old), name(rewrite.new)));
        let outcome: String = rewrites.take(5).collect();
        match self.role {
            LineRole::Combining if outcome.is_empty() => {
                format!("The combiner visits {subject}. The log shows no replacement.")
            }
            LineRole::Combining => format!("The combiner visits {subject}.{outcome}"),
            LineRole::Legalizing | LineRole::Retyped => format!("The legalizer visits {subject}.{outcome}"),
            LineRole::Selecting => format!("The selector visits {subject}.{outcome}"),
            LineRole::Created => format!("New nodes are made, starting with {subject}.{outcome}"),
            _ if outcome.is_empty() => format!("The log prints {subject}."),
            _ => outcome.trim_start().to_owned(),
        }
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
