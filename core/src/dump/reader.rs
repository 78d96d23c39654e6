//! Reads a text into a `Dump`, a part at a time.

use super::damage::terminal_width;
use super::sorter::Sorter;
use super::statements::Joiner;
use super::{Dump, blocks, loops};
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};

const MOST_BYTES: usize = 60_000_000;

/// Reads a long text in parts, so that a page can show how far it has come.
pub struct Reader {
    text: String,
    offset: usize,
    line: u32,
    /// Mail may write `=` as `=3D`, and then a final `=` joins a line to the next.
    is_quoted_printable: bool,
    joiner: Joiner,
    sorter: Sorter,
}

impl Reader {
    pub fn new(text: String) -> Result<Reader> {
        if text.len() > MOST_BYTES {
            let message = format!("the text is larger than the limit of {} MB", MOST_BYTES / 1_000_000);
            return Err(Error::new(message).with_hint(
                "keep only its start, or take one function out of the IR with `llvm-extract` and log that",
            ));
        }
        let text = CleanText::new(&text, Syntax::Plain).into_string();
        let joiner = Joiner::new(terminal_width(&text));
        let is_quoted_printable = text.contains(" =3D ");
        Ok(Reader { text, offset: 0, line: 0, is_quoted_printable, joiner, sorter: Sorter::default() })
    }

    /// Reads about this many more bytes. Returns the part of the text that has been read, which is 1 at its end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        let end = self.text.len().min(self.offset.saturating_add(bytes.max(1)));
        let mut soft_lines = String::new();
        while self.offset < end || !soft_lines.is_empty() {
            let rest = &self.text[self.offset..];
            let line = rest.split('\n').next().unwrap_or_default();
            self.offset = self.text.len().min(self.offset + line.len() + 1);
            self.line += 1;
            if !self.is_quoted_printable {
                self.joiner.push(self.line, line);
            } else if let Some(start) = line.strip_suffix('=') {
                soft_lines += start;
            } else {
                let whole = std::mem::take(&mut soft_lines) + line;
                self.joiner.push(self.line, &whole.replace("=20", " ").replace("=09", " ").replace("=3D", "="));
            }
            for statement in self.joiner.finished.drain(..) {
                self.sorter.take(statement);
            }
        }
        if self.offset == self.text.len() { 1.0 } else { self.offset as f64 / self.text.len() as f64 }
    }

    /// Reads whatever is left.
    pub fn finish(mut self) -> Result<Dump> {
        self.advance(usize::MAX);
        self.joiner.finish();
        for statement in self.joiner.finished.drain(..) {
            self.sorter.take(statement);
        }
        let (stops, unread) = self.sorter.finish();
        if stops.is_empty() {
            return Err(nothing_found(&self.text));
        }
        Ok(Dump { blocks: blocks::group(&stops), loops: loops::find(&stops), stops, unread, placed: None })
    }
}

fn nothing_found(text: &str) -> Error {
    let error = Error::new(
        "found no DAG and no trace line; expected nodes such as `t5: i32 = add t2, t4`, a `Cannot select:` error, \
         or `Combining:` lines",
    );
    error.with_hint(if text.contains("\0=\0") {
        "this looks like UTF-16 without a byte-order mark; save it as UTF-8"
    } else if text.contains("Unknown command line argument") {
        "this llc was built without assertions, so it has no `-debug-only`"
    } else if text.contains("List Scheduling") {
        "this is the scheduler's log, which has no whole DAG; add `isel` to `-debug-only`"
    } else if text.lines().any(|line| line.starts_with("define ")) {
        "this looks like LLVM IR, which the sandbox and `dagstep compile` take"
    } else {
        "an llc with assertions writes them to standard error: `llc -debug-only=isel,dagcombine f.ll 2> log.txt`"
    })
}
