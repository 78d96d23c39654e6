//! Lines of code with the step's part in them marked: the source before there is a DAG, machine code after.

use std::ops::Range;

use serde::Serialize;
use similar::ChangeTag;

use super::ask::{CodePlace, Topic};
use super::assembly::{LineKind, narrowed};
use super::difference::differences;
use super::line_table::LineTable;
use crate::machine::MachineFunction;
use crate::support::error::Span;

const MOST_LINES: usize = 1000;

/// Of a long function, only the part around the step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Listing {
    pub lines: Vec<ListingLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ListingLine {
    pub text: String,
    pub mark: Option<LineMark>,
    /// What selecting it asks about. A label has nothing.
    pub topic: Option<Topic>,
    /// What its instruction does.
    pub meaning: Option<&'static str>,
    /// Its original line, if the source has debug locations.
    pub original: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LineMark {
    Subject,
    Added,
    Removed,
}

/// The lines to show of `length`, around the line `focus`.
pub(super) fn excerpt(length: usize, focus: Option<usize>) -> Range<usize> {
    let start = focus.unwrap_or(0).saturating_sub(MOST_LINES / 2).min(length.saturating_sub(MOST_LINES));
    start..length.min(start + MOST_LINES)
}

impl Listing {
    pub(super) fn of_source(source: &str, function: Span, subject: Option<Span>, table: &LineTable) -> Listing {
        let closing = source.get(function.end as usize..).and_then(|rest| rest.find('}')).map_or(0, |at| at + 1);
        let function = Span { end: function.end + closing as u32, ..function };
        let mut end = 0;
        let spanned = source.split_inclusive('\n').map(|text| {
            end += text.len();
            (text, Span::from(end - text.len()..end))
        });
        let overlap = |a: Span, b: Span| a.start < b.end && b.start < a.end;
        let line = |(number, (text, span)): (usize, (&str, Span))| ListingLine {
            text: text.trim_end().to_owned(),
            mark: if subject.is_some_and(|subject| overlap(span, subject)) { Some(LineMark::Subject) } else { None },
            topic: Some(Topic::Line(number)),
            meaning: None,
            original: table.of_span(span).map(|original| original.line),
        };
        Listing::around_marks((1..).zip(spanned).filter(|(_, (_, span))| overlap(*span, function)).map(line).collect())
    }

    pub(super) fn of_code(
        step: usize,
        before: &MachineFunction,
        after: &MachineFunction,
        table: &LineTable,
    ) -> Listing {
        let [old_code, new_code] = [before, after];
        let asm = after.machine.asm;
        let old_lines = before.listing();
        let new_lines = after.listing();
        let [before, after] =
            [&old_lines, &new_lines].map(|lines| lines.iter().map(|line| &*line.text).collect::<Vec<_>>());
        // Comparing can take quadratic time, so it is kept to a little more than will be shown.
        let first_change = before.iter().zip(&after).position(|(old, new)| old != new);
        let start = excerpt(before.len().min(after.len()), first_change).start;
        let [before, after] = [&before, &after].map(|lines| &lines[start..lines.len().min(start + 2 * MOST_LINES)]);
        let differences = differences(before, after);
        let lines =
            differences.iter().flat_map(|difference| difference.iter_changes(before, after)).filter_map(|change| {
                let mark = match change.tag() {
                    ChangeTag::Equal => None,
                    ChangeTag::Insert => Some(LineMark::Added),
                    ChangeTag::Delete => Some(LineMark::Removed),
                };
                // A line that the step removes is found in the code that the step before left.
                let (step, code, line) = match change.new_index() {
                    Some(index) => (step, new_code, &new_lines[start + index]),
                    None => (step - 1, old_code, &old_lines[start + change.old_index().unwrap_or_default()]),
                };
                let topic = line.index.map(|index| Topic::Code(CodePlace { step, block: line.block.0, index }));
                let is_idle_label = line.index.is_none() && LineKind::of(&line.text, asm) == LineKind::Hidden;
                if is_idle_label && mark.is_none() {
                    None
                } else {
                    let meaning = line.index.map(|index| code.insts(line.block)[index as usize].desc.meaning.trim());
                    let original = line.origin.and_then(|(block, node)| table.of_node(code.number, block, node));
                    Some(ListingLine { text: narrowed(&line.text, asm), mark, topic, meaning, original })
                }
            });
        Listing::around_marks(lines.collect())
    }

    fn around_marks(mut lines: Vec<ListingLine>) -> Listing {
        let shown = excerpt(lines.len(), lines.iter().position(|line| line.mark.is_some()));
        Listing { lines: lines.drain(shown).collect() }
    }
}
