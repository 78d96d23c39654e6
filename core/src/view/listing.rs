//! Lines of code with the step's part in them marked: the source before there is a DAG, machine code after.

use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::error::Span;
use crate::machine::Function;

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
    pub(super) fn of_source(source: &str, function: Span, subject: Option<Span>) -> Listing {
        let mut end = 0;
        let spanned = source.split_inclusive('\n').map(|text| {
            end += text.len();
            (text, Span::from(end - text.len()..end))
        });
        let overlap = |a: Span, b: Span| a.start < b.end && b.start < a.end;
        let line = |(text, span): (&str, Span)| ListingLine {
            text: text.trim_end().to_owned(),
            mark: subject.filter(|subject| overlap(span, *subject)).map(|_| LineMark::Subject),
        };
        Listing::around_marks(spanned.filter(|(_, span)| overlap(*span, function)).map(line).collect())
    }

    pub(super) fn of_code(before: &Function, after: &Function) -> Listing {
        let texts = |code: &Function| code.listing().into_iter().map(|line| line.text).collect::<Vec<String>>();
        let (before, after) = (texts(before), texts(after));
        // Comparing can take quadratic time, so it is kept to a little more than will be shown.
        let first_change = before.iter().zip(&after).position(|(old, new)| old != new);
        let start = excerpt(before.len().min(after.len()), first_change).start;
        let [before, after] = [&before, &after].map(|lines| &lines[start..lines.len().min(start + 2 * MOST_LINES)]);
        let differences = capture_diff_slices(Algorithm::Myers, before, after);
        let lines = differences.iter().flat_map(|difference| difference.iter_changes(before, after)).map(|change| {
            let mark = match change.tag() {
                ChangeTag::Equal => None,
                ChangeTag::Insert => Some(LineMark::Added),
                ChangeTag::Delete => Some(LineMark::Removed),
            };
            ListingLine { text: change.value(), mark }
        });
        Listing::around_marks(lines.collect())
    }

    fn around_marks(mut lines: Vec<ListingLine>) -> Listing {
        let shown = excerpt(lines.len(), lines.iter().position(|line| line.mark.is_some()));
        Listing { lines: lines.drain(shown).collect() }
    }
}
