//! Reads what real LLVM prints, for any target, to draw it and explain it.
//!
//! Nothing here is compiled, so nothing has to be known or even complete. That
//! is why it shares no code with `dag/read.rs`, which refuses what it cannot run.
//!
//! ```text
//! text ─► damage ─► landmarks ─► statements ─► sorter ─► Dump ─► replay ─► graph ─► frame
//! ```
//!
//! A `Dump` keeps each node as its mended line of text. Only the graph on show is taken apart.
//!
//! ```
//! use dagstep::dump::Dump;
//!
//! let dump = Dump::read("> t7: v4f32 = fadd nnan t5,\n> t6")?;
//! let dag = &dump.report().dags[0];
//! assert_eq!(dag.nodes[0].operands, ["t5", "t6"]);
//! assert_eq!(dag.missing, ["t5", "t6"]);
//! # Ok::<(), dagstep::Error>(())
//! ```
//!
//! Start reading at `reader.rs`.

mod beside;
mod blocks;
mod compare;
mod conditions;
mod cycles;
mod damage;
mod definition;
mod dot;
mod failures;
mod frame;
mod glossary;
mod graph;
mod inspect;
mod landmarks;
mod lexer;
mod loops;
mod opcodes;
mod other_texts;
mod picture;
mod reader;
mod replay;
mod report;
mod retyping;
mod scheduler;
mod sorter;
mod statements;
mod steps;
#[cfg(test)]
mod tests;
mod text;
mod units;

use serde::Serialize;

pub use beside::{BesideLlvm, Counterparts, GraphsBeside, PhaseBeside, SchedulerStep};
pub use blocks::{Contents, DumpPlace, Waypoint};
pub use compare::{DagComparison, DagDifference};
pub use frame::{Drawn, Frame};
pub use glossary::Meaning;
pub use loops::Loop;
pub use reader::Reader;
pub use report::{DagReport, NodeReport, Report, TraceReport};
pub use text::{TextLine, TextWord};
pub use units::{LoggedSchedule, LoggedUnit};

use crate::support::error::Result;
use crate::view::layout::Arrangement;
use landmarks::{Label, LineRole};

/// A text that has been read. Its DAGs and steps are the stops of a timeline, which count from 0.
pub struct Dump {
    stops: Vec<Stop>,
    blocks: Vec<blocks::BlockStops>,
    stretches: Vec<replay::Stretch>,
    loops: Vec<Loop>,
    unread: Vec<Unread>,
    /// The stop that was drawn last, so that the next one can keep its boxes where they are.
    placed: Option<(usize, Arrangement)>,
}

/// Text that was left out, wholly or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unread {
    /// From 1.
    pub line: u32,
    pub last_line: u32,
    /// The first line.
    pub text: String,
    pub reason: String,
}

enum Stop {
    Dag(Box<PrintedDag>),
    Step(LogStep),
}

#[derive(Default)]
struct PrintedDag {
    line: u32,
    title: String,
    /// The heading's first words, such as `Optimized lowered`.
    phase: Option<String>,
    function: Option<String>,
    block: Option<String>,
    stated_count: Option<u32>,
    /// How many lines such as `=== main` come before it.
    functions_opened: u32,
    /// Which compile of its function it is from, counting from 0, if the text has several.
    run: u32,
    /// If it is an error, it is about its first node.
    failure: Option<failures::Failure>,
    nodes: Vec<Line>,
    /// The id on its last line, which may repeat an earlier one.
    last_id: String,
}

/// A line such as `Combining:`, and the lines that tell what came of it.
struct LogStep {
    role: LineRole,
    lines: Vec<Line>,
}

#[derive(Clone)]
struct Line {
    number: u32,
    label: Label,
    /// A definition, unless the line is a remark.
    text: String,
}

impl Dump {
    /// Fails only if the text is too large, or has neither a DAG nor a trace line.
    pub fn read(text: &str) -> Result<Dump> {
        Reader::new(text.to_owned())?.finish()
    }

    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// Each DAG, with its stop.
    fn dags(&self) -> impl Iterator<Item = (usize, &PrintedDag)> {
        self.stops.iter().enumerate().filter_map(|(index, stop)| Some((index, stop.as_dag()?)))
    }
}

impl Stop {
    fn as_dag(&self) -> Option<&PrintedDag> {
        if let Stop::Dag(dag) = self { Some(dag) } else { None }
    }

    fn as_step(&self) -> Option<&LogStep> {
        if let Stop::Step(step) = self { Some(step) } else { None }
    }
}

impl PrintedDag {
    fn new(line: u32, title: &str) -> PrintedDag {
        PrintedDag { line, title: title.to_owned(), ..PrintedDag::default() }
    }

    /// As in `Initial selection DAG: %bb.0 'main:entry'`.
    fn under_heading(line: u32, heading: &str) -> PrintedDag {
        let (phase, place) = heading.split_once("selection DAG:").unwrap_or((heading, ""));
        let (number, names) = place.split_once('\'').unwrap_or((place, ""));
        let names = names.rsplit_once('\'').map_or(names, |(names, _)| names);
        let (function, block) = names.rsplit_once(':').unwrap_or((names, ""));
        let if_any = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let block = if_any(&format!("{} {block}", number.trim()));
        PrintedDag { phase: if_any(phase), function: if_any(function), block, ..PrintedDag::new(line, heading) }
    }
}
