//! Two compiles of one source: where they first part, and how their assembly differs. The other may be llc's.

use serde::Serialize;
use similar::DiffTag;

use super::CitedStep;
use crate::trace::{FunctionRecord, Kind, Step, Trace};
use crate::view::difference::differences;

/// Comparing can take quadratic time, and nobody reads more.
const MOST_ROWS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    pub sides: [ComparisonSide; 2],
    /// Absent if every step is the same.
    pub parting: Option<Parting>,
    /// The functions whose code differs, side by side.
    pub rows: Vec<DiffRow>,
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ComparisonSide {
    pub instructions: usize,
    /// The first error.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Parting {
    pub step: usize,
    /// What each side does there, unless it has already ended.
    pub moments: [Option<CitedStep>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DiffRow {
    pub lines: [Option<String>; 2],
    pub differs: bool,
}

/// Our assembly of one function, and another compiler's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListingComparison {
    pub instructions: [usize; 2],
    pub rows: Vec<DiffRow>,
    pub is_cut_short: bool,
}

impl ListingComparison {
    /// `None` if the text has no label of the function, or we have no assembly of it.
    pub(crate) fn with_pasted(function: &FunctionRecord, text: &str) -> Option<ListingComparison> {
        let ours = code(function);
        let label = ours.first()?;
        let lines = function.machine.asm.plain_lines(text);
        let start = lines.iter().position(|line| line == label)?;
        // Compiler Explorer leaves the directives out, so there a function ends where the next starts.
        let is_end = |line: &&String| {
            let is_other_symbol = line.ends_with(':') && !line.starts_with('.') && !line.starts_with(char::is_numeric);
            is_other_symbol || line.starts_with(".Lfunc_end") || line.starts_with(".size")
        };
        let body = lines[start + 1..].iter().take_while(|line| !is_end(line));
        let theirs: Vec<String> = [label].into_iter().chain(body).filter(|line| is_code(line)).cloned().collect();

        let sides = [ours, theirs];
        Some(ListingComparison {
            instructions: sides
                .each_ref()
                .map(|lines| lines.iter().filter(|line| !line.starts_with('.') && !line.ends_with(':')).count()),
            rows: side_by_side(sides.each_ref().map(|lines| &lines[..lines.len().min(MOST_ROWS)])),
            is_cut_short: sides.iter().any(|lines| lines.len() > MOST_ROWS),
        })
    }
}

impl Comparison {
    pub(super) fn of(ours: &Trace, theirs: &Trace) -> Comparison {
        let traces = [ours, theirs];
        let shared = ours.steps.iter().zip(theirs.steps.iter()).take_while(|(a, b)| are_alike(a, b)).count();
        // When both take up the same node, the difference is in what one of them then does with it.
        let visits = traces.map(|trace| trace.steps.get(shared).map(|step| (step.kind, step.subject)));
        let is_same_visit = visits[0] == visits[1] && matches!(visits[0], Some((Kind::Visit, _)));
        let lead_in = |trace: &Trace| {
            let acts =
                trace.steps.get(shared + 1).is_some_and(|next| matches!(next.kind, Kind::Rewrite | Kind::Refuse));
            usize::from(is_same_visit && acts)
        };
        let moments = traces.map(|trace| {
            if shared < trace.steps.len() { Some(CitedStep::of(trace, shared + lead_in(trace))) } else { None }
        });
        let mut rows = Vec::new();
        let mut is_cut_short = false;
        for function in 0..ours.functions.len().max(theirs.functions.len()) {
            let code = traces.map(|trace| trace.functions.get(function).map_or(Vec::new(), code));
            if code[0] != code[1] {
                let room = MOST_ROWS.saturating_sub(rows.len());
                is_cut_short |= code.iter().any(|lines| lines.len() > room);
                rows.extend(side_by_side(code.each_ref().map(|lines| &lines[..lines.len().min(room)])));
            }
        }
        Comparison {
            sides: traces.map(ComparisonSide::of),
            parting: if moments.iter().any(Option::is_some) { Some(Parting { step: shared, moments }) } else { None },
            rows,
            is_cut_short,
        }
    }
}

impl ComparisonSide {
    fn of(trace: &Trace) -> ComparisonSide {
        let lines = trace.functions.iter().flat_map(|function| function.assembly.lines());
        ComparisonSide {
            instructions: lines.filter(|line| line.starts_with('\t') && !line.starts_with("\t.")).count(),
            problem: trace.errors.first().map(|error| error.message.clone()),
        }
    }
}

fn are_alike(a: &Step, b: &Step) -> bool {
    (a.function, a.block, a.phase, a.kind, a.subject, &a.rule)
        == (b.function, b.block, b.phase, b.kind, b.subject, &b.rule)
        && a.text() == b.text()
}

fn code(function: &FunctionRecord) -> Vec<String> {
    function.machine.asm.plain_lines(&function.assembly).into_iter().filter(|line| is_code(line)).collect()
}

/// Labels, instructions and constants are.
fn is_code(line: &str) -> bool {
    !line.starts_with('.') || line.ends_with(':') || line.starts_with(".long")
}

fn side_by_side([left, right]: [&[String]; 2]) -> Vec<DiffRow> {
    let mut rows = Vec::new();
    let [old, new] = [left, right].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    for difference in differences(&old, &new) {
        let (tag, old, new) = difference.as_tag_tuple();
        let sides = [&left[old], &right[new]];
        let row =
            |at: usize| DiffRow { lines: sides.map(|lines| lines.get(at).cloned()), differs: tag != DiffTag::Equal };
        rows.extend((0..sides[0].len().max(sides[1].len())).map(row));
    }
    rows
}
