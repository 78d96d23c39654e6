//! Pieces together the graph at each step of a log, from the DAGs around it and all the lines between them.
//!
//! A log leaves much out. It never says when a node is deleted, it names only one result's replacement, and a target's
//! own code changes the graph without a word. But each line shows a node's operands as they are at that moment, and the
//! next DAG shows them all. So when a line has other operands than we expected, something was replaced unseen:
//!
//! ```text
//! t9: ch = store t5:1, …               the store's chain is t5:1
//! Replacing.1 t6: i32 = sign_extend t5
//! With: t15: i32,ch = load …           the last step that mentions t5, and the one that makes t15
//! t9: ch = store t15:1, …              in the next DAG, so that step also replaced t5:1 by t15:1
//! ```
//!
//! `history.rs` notes what the lines say, `mending.rs` and `vanished.rs` find what they leave out, `dating.rs` finds
//! the step that did it, and `snapshot.rs` puts a step's graph together. Where the step cannot be told, the graph comes
//! with a doubt.

mod dating;
mod history;
mod mending;
mod snapshot;
mod vanished;

use std::ops::Range;
use std::sync::OnceLock;

pub use history::History;
pub use snapshot::Snapshot;

use super::blocks::BlockStops;
use super::landmarks::LineRole;
use super::{Dump, LogStep, Stop, scheduler};

/// Steps in a row that work on one graph.
pub struct Stretch {
    /// Their stops.
    pub steps: Range<usize>,
    /// The stops of the DAGs that the log prints before and after them, if it does.
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// Worked out when it is first needed.
    history: OnceLock<History>,
}

pub fn stretches(stops: &[Stop], blocks: &[BlockStops]) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for block in blocks {
        let dag_at = |stop: usize| stops.get(stop).filter(|_| block.stops.contains(&stop)).and_then(Stop::as_dag);
        for stop in block.stops.clone() {
            let Some(step) = stops[stop].as_step() else { continue };
            let open = stretches.last_mut().filter(|last| last.steps.end == stop && stop > block.stops.start);
            // A log without DAGs does not say where a block ends, and the next block has the same ids.
            let is_parted = || ends_phase(&stops[stop - 1]) || scheduler::starts_schedule(step);
            match open.filter(|open| open.start.is_some() || !is_parted()) {
                Some(open) => open.steps.end += 1,
                None => stretches.push(Stretch {
                    steps: stop..stop + 1,
                    start: stop.checked_sub(1).filter(|&before| dag_at(before).is_some()),
                    end: None,
                    history: OnceLock::new(),
                }),
            }
            // A DAG without a heading may be anything that someone pasted next.
            if dag_at(stop + 1).is_some_and(|dag| dag.phase.is_some() || dag.failure.is_some()) {
                stretches.last_mut().expect("the step is in one").end = Some(stop + 1);
            }
        }
    }
    stretches
}

/// The combiner visits the entry last, the type legalizer the handle that holds the root, and the scheduler sums up.
fn ends_phase(stop: &Stop) -> bool {
    let is_last = |step: &LogStep| match step.role {
        LineRole::Combining => step.lines[0].text.contains("= EntryToken"),
        LineRole::Legalizing => step.lines[0].text.contains("= handlenode"),
        _ => scheduler::ends_schedule(step),
    };
    stop.as_step().is_some_and(is_last)
}

/// How many of these stops lie before the end of a phase.
pub fn after_last_phase(stops: &[Stop]) -> usize {
    stops.iter().rposition(ends_phase).map_or(0, |index| index + 1)
}

impl Stretch {
    pub fn history(&self, stops: &[Stop]) -> &History {
        self.history.get_or_init(|| self.fresh_history(stops))
    }

    /// For a reader that goes through a whole log once, and need not keep any.
    pub fn fresh_history(&self, stops: &[Stop]) -> History {
        let mut history = History::read(self, stops);
        history.mend(stops);
        history
    }
}

impl Dump {
    /// `stop` must be a step.
    pub(super) fn stretch_of(&self, stop: usize) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.steps.end <= stop)]
    }

    /// The graph after the step at this stop.
    pub(super) fn snapshot(&self, stop: usize) -> Snapshot<'_> {
        self.stretch_of(stop).history(&self.stops).snapshot(&self.stops, stop)
    }
}
