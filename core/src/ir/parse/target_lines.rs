//! Reads what the module says of its machine: the `target` lines and the module flags.

use super::Parser;
use super::lexer::{self, Token, TokenKind};
use super::names::unquote;
use crate::ir::{Attribute, DataLayout, Triple};
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};

/// What the `target` lines say. They choose the dialect, so they must be found before the module can be read.
pub struct TargetLines {
    pub triple: Option<Triple>,
    pub data_layout: Option<DataLayout>,
}

impl TargetLines {
    /// A line that cannot be read counts as missing. The parser will report it.
    pub fn find(source: &str) -> TargetLines {
        let source = CleanText::new(source, Syntax::Program);
        let triple = find_value(source.as_str(), "triple");
        let data_layout = find_value(source.as_str(), "datalayout").filter(|text| !text.is_empty());
        TargetLines {
            triple: triple.and_then(|text| Triple::parse(&text)),
            data_layout: data_layout.and_then(|text| DataLayout::parse(&text).ok()),
        }
    }
}

fn find_value(source: &str, keyword: &str) -> Option<String> {
    if !source.contains(keyword) {
        return None;
    }
    source.lines().filter(|line| line.contains(keyword)).find_map(|line| value_in_line(line, keyword))
}

fn value_in_line(line: &str, keyword: &str) -> Option<String> {
    let line = CleanText::new(line, Syntax::Program);
    let text = |token: &Token| line.slice(token.span);
    for [first, second, _, value] in lexer::tokens(&line).array_windows() {
        if text(first) == "target" && text(second) == keyword && value.kind == TokenKind::String {
            return Some(String::from_utf8_lossy(&unquote(text(value))).into_owned());
        }
    }
    None
}

impl Parser<'_> {
    /// Reads `target triple = "…"` or `target datalayout = "…"`.
    pub(super) fn target_definition(&mut self) -> Result<()> {
        let start = self.span();
        self.advance();
        let keyword = self.advance();
        self.expect("=")?;
        let text = self.string()?;
        let span = self.span_from(start);
        if keyword == "triple" {
            self.made_for.triple = Triple::parse(&text).map(|triple| (triple, span));
        } else if !text.is_empty() {
            let unreadable = |part| Error::at(span, format!("`{part}` makes no sense in a data layout"));
            self.made_for.data_layout = Some((DataLayout::parse(&text).map_err(unreadable)?, span));
        }
        Ok(())
    }

    /// Reads `!name = …`. It keeps the list of module flags, and each node that has the shape of one.
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let name = self.advance();
        self.advance();
        if name == "!llvm.module.flags" {
            let listed = self.unread.clone().map(|index| self.text_of(self.tokens[index].span));
            self.listed_flags = listed.collect();
        } else if let Some(flag) = self.module_flag() {
            self.possible_flags.push((name, flag));
        }
        self.skip_metadata()
    }

    /// Looks ahead for `!{i32 1, !"name", i32 value}`. The first number tells a linker how to merge two values.
    fn module_flag(&self) -> Option<Attribute> {
        let [_, _, _, behaviour, _, _, name, _, .., value, close] = self.tokens[self.unread.clone()] else {
            return None;
        };
        if behaviour.kind != TokenKind::Integer || name.kind != TokenKind::String {
            return None;
        }
        Some(Attribute {
            name: self.text_of(name.span).trim_matches('"').into(),
            value: self.text_of(value.span).trim_matches('"').into(),
            span: (name.span.start as usize..close.span.start as usize).into(),
        })
    }

    pub(super) fn keep_module_flags(&mut self) {
        for (name, flag) in self.possible_flags.drain(..) {
            if self.listed_flags.contains(name) {
                self.made_for.flags.push(flag);
            }
        }
    }
}
