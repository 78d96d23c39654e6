//! Reads a text into a `Dump`, a part at a time.

use super::damage::terminal_width;
use super::sorter::Sorter;
use super::statements::Joiner;
use super::{Dump, blocks, dot, loops, other_texts, replay};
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
        let text = dot::as_dump(&text).unwrap_or(text);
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
        let (mut stops, unread) = self.sorter.finish();
        if stops.is_empty() {
            return Err(other_texts::refusal(&self.text));
        }
        blocks::number_runs(&mut stops);
        let blocks = blocks::group(&stops);
        let stretches = replay::stretches(&stops, &blocks);
        Ok(Dump { blocks, stretches, loops: loops::find(&stops), stops, unread, placed: None })
    }
}
