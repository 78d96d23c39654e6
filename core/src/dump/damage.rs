//! Undoes what terminals, mail and web pages do to the characters of a log, beyond what `CleanText` undoes for any text.

use std::borrow::Cow;

use super::landmarks::landmarks;

const SUBSTITUTES: &[(&str, &str)] = &[
    ("‘", "'"),
    ("’", "'"),
    ("“", "\""),
    ("”", "\""),
    ("…", "..."),
    ("\t", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&nbsp;", " "),
    ("&amp;", "&"),
];

/// In a string of JSON, Python or the like.
const ESCAPES: &[(&str, &str)] =
    &[("\\r", ""), ("\\t", " "), ("\\\"", "\""), ("\\'", "'"), ("\\u003c", "<"), ("\\u003e", ">")];

fn substitute<'a>(line: Cow<'a, str>, table: &[(&str, &str)]) -> Cow<'a, str> {
    table.iter().fold(line, |line, (from, to)| if line.contains(from) { line.replace(from, to).into() } else { line })
}

/// The line in plain characters.
pub fn plain(line: &str) -> Cow<'_, str> {
    if line.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'&') {
        return line.into();
    }
    substitute(line.into(), SUBSTITUTES)
}

/// The lines of a dump that was printed as one string, with `\n` for each line break.
pub fn escaped_lines(line: &str) -> Option<Vec<String>> {
    // The `\n` in a path such as `src\new.c` has no landmark after it.
    let is_escaped = line.split("\\n").skip(1).any(|piece| !landmarks(piece).is_empty());
    let unescape = |piece: &str| substitute(piece.trim_end_matches('\\').into(), ESCAPES).into_owned();
    if is_escaped { Some(line.split("\\n").map(unescape).collect()) } else { None }
}

/// A wrapped line without the quoting, comment sign or time stamp that it shares with `margin`, which is what
/// stood before the start of its statement. Numbers in the two may differ.
pub fn without_margin<'a>(line: &'a str, margin: &str) -> &'a str {
    let shape = |word: &str| word.chars().filter(|character| !character.is_ascii_digit()).collect::<String>();
    let unquoted = |text: &'a str| if margin.contains('>') { text.trim_start_matches(['>', ' ']) } else { text };
    let mut rest = unquoted(line).trim_start();
    for expected in margin.split_whitespace().map(|word| word.trim_start_matches('>')).filter(|word| !word.is_empty()) {
        let word = rest.split(' ').next().unwrap_or_default();
        let length = match shape(word) == shape(expected) {
            true => word.len(),
            false if !expected.contains(char::is_alphanumeric) && word.starts_with(expected) => expected.len(),
            false => break,
        };
        rest = unquoted(&rest[length..]).trim_start();
    }
    rest
}

/// The width at which a terminal broke lines in mid-word, if it may have: that of the longest lines, if there are several.
pub fn terminal_width(text: &str) -> Option<usize> {
    let widest = text.lines().map(str::len).max()?;
    let full_lines = text.lines().filter(|line| line.len() == widest).count();
    if full_lines > 1 { Some(widest) } else { None }
}
