//! Finds combines that undo each other.
//!
//! A combiner that loops never prints its next DAG, so a loop is at the end of
//! a run of steps. Every round makes new nodes, so rewrites are compared by
//! their shapes, with the ids left out.

use serde::Serialize;

use super::Stop;
use super::definition::{Definition, Operand, TokenKind, id_of};
use super::landmarks::LineRole;
use super::replay::after_last_phase;
use super::steps::LoggedRewrite;

/// The most rewrites in one round.
const LONGEST_ROUND: usize = 40;
/// This many rounds leave no doubt.
const SURE_ROUNDS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Loop {
    pub first_stop: usize,
    pub last_stop: usize,
    pub line: u32,
    /// How many whole rounds the log shows.
    pub rounds: usize,
    /// The rewrites of one round, such as `shl → and`.
    pub rewrites: Vec<String>,
    pub message: String,
}

struct Seen<'a> {
    stop: usize,
    rewrite: LoggedRewrite<'a>,
    /// Of the old node and the new.
    shapes: [String; 2],
}

pub(super) fn find(stops: &[Stop]) -> Vec<Loop> {
    let mut loops = Vec::new();
    let mut start = 0;
    for run in stops.chunk_by(|a, b| a.as_step().is_some() && b.as_step().is_some()) {
        let next = stops.get(start + run.len()).and_then(Stop::as_dag);
        let has_ended = next.is_some_and(|dag| dag.phase.as_deref().is_some_and(|phase| phase != "Initial"));
        let unfinished = if has_ended { run.len() } else { after_last_phase(run) };
        let seen = rewrites(&run[unfinished..], start + unfinished);
        // The log of a compiler that was killed may stop in the middle of its last rewrite.
        let repeated = repetition(&seen).or_else(|| repetition(seen.split_last()?.1));
        let found = repeated.or_else(|| round_trip(&seen));
        loops.extend(found.map(|(first, length)| describe(&seen[first..], length)));
        start += run.len();
    }
    loops
}

fn rewrites(run: &[Stop], start: usize) -> Vec<Seen<'_>> {
    let steps = (start..).zip(run).filter_map(|(stop, step)| Some((stop, step.as_step()?)));
    let combines = steps.filter(|(_, step)| step.role != LineRole::Selecting);
    let all = combines.flat_map(|(stop, step)| step.rewrites().map(move |rewrite| (stop, rewrite)));
    all.map(|(stop, rewrite)| Seen { stop, rewrite, shapes: [shape(&rewrite.old.text), shape(&rewrite.new.text)] })
        .collect()
}

fn shape(text: &str) -> String {
    let definition = Definition::parse(text);
    let mut shape = format!("{} {}", definition.types().join(","), definition.opcode());
    shape.extend(definition.words(TokenKind::Flag));
    for operand in definition.operands() {
        shape += &if let Operand::Leaf(leaf) = operand { format!(" {leaf}") } else { " _".to_owned() };
    }
    shape
}

/// Where the rewrites start to repeat up to the end, and how many make a round.
fn repetition(seen: &[Seen]) -> Option<(usize, usize)> {
    (1..=LONGEST_ROUND.min(seen.len() / SURE_ROUNDS)).find_map(|length| {
        let repeats = (length..seen.len()).rev().take_while(|&index| seen[index].shapes == seen[index - length].shapes);
        let first = seen.len() - repeats.count() - length;
        let rounds = (seen.len() - first) / length;
        // One rule may well fire a few times in a row on its own result, and then stop.
        let needed = if length == 1 { 3 * SURE_ROUNDS } else { SURE_ROUNDS };
        if rounds >= needed && feeds_itself(&seen[first..], length) { Some((first, length)) } else { None }
    })
}

/// Unrolled code repeats rewrites too, but there each round starts on a node that was there before the first.
fn feeds_itself(seen: &[Seen], length: usize) -> bool {
    let (earlier, last_round) = seen.split_at(seen.len() - length);
    let number = |text: &str| id_of(text).strip_prefix('t')?.parse::<u64>().ok();
    let newest = earlier[..length].iter().filter_map(|seen| number(&seen.rewrite.new.text)).max();
    last_round.iter().all(|Seen { rewrite, .. }| {
        let is_newer = newest.is_some() && number(&rewrite.old.text) > newest;
        let mut lines = seen.iter().rev().flat_map(|seen| [seen.rewrite.old, seen.rewrite.new]);
        is_newer || lines.any(|line| line.number < rewrite.old.number && id_of(&line.text) == id_of(&rewrite.old.text))
    })
}

/// An excerpt often shows just one round: its last rewrites take a node through other opcodes back to its shape.
fn round_trip(seen: &[Seen]) -> Option<(usize, usize)> {
    let last = seen.last()?;
    let mut current = last;
    let mut has_left = false;
    for (index, earlier) in seen.iter().enumerate().rev().skip(1).take(LONGEST_ROUND) {
        if id_of(&earlier.rewrite.new.text) == id_of(&current.rewrite.old.text) {
            has_left |= opcode(&current.rewrite.old.text) != opcode(&last.rewrite.new.text);
            current = earlier;
            if has_left && current.shapes[0] == last.shapes[1] {
                return Some((index, seen.len() - index));
            }
        }
    }
    None
}

fn opcode(text: &str) -> &str {
    Definition::parse(text).opcode()
}

fn describe(seen: &[Seen], length: usize) -> Loop {
    let name = |Seen { rewrite, .. }: &Seen| format!("{} → {}", opcode(&rewrite.old.text), opcode(&rewrite.new.text));
    let rewrites: Vec<String> = seen[..length].iter().map(name).collect();
    let round = rewrites.iter().map(|rewrite| format!("`{rewrite}`")).collect::<Vec<_>>().join(", then ");
    let rounds = seen.len() / length;
    let message = if rounds >= SURE_ROUNDS {
        format!("A combine loop: {round}, {rounds} times over. One of these rewrites needs a condition that stops it.")
    } else {
        format!(
            "This looks like a combine loop: {round}, and the node has its first shape again. The rewrites seem to undo each other."
        )
    };
    let first_stop = seen[0].stop;
    let last_stop = seen[seen.len() - 1].stop;
    Loop { first_stop, last_stop, line: seen[0].rewrite.old.number, rounds, rewrites, message }
}
