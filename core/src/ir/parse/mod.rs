//! Reads LLVM IR as LLVM 12 to 22 print it.
//!
//! Anything at the top level may be used before it is defined. So the tokens are first cut into
//! definitions (`outline`), which are then read in the order of need: types and attribute groups,
//! the headers of symbols, and last their bodies and initialisers. An error in one of those stays
//! with its symbol.
//!
//! Types are checked while reading, where the places are at hand. `verify` checks the control flow.
//!
//! LLVM does this in `LLParser.cpp`, in one pass with placeholders. Start reading at `parse`.

mod attributes;
mod calls;
mod constants;
mod cursor;
mod expression;
mod function;
mod headers;
mod instructions;
mod intrinsics;
mod lexer;
mod names;
mod operands;
mod operators;
mod outline;
mod refusals;
#[cfg(test)]
mod tests;
mod types;
mod variables;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::attributes::FunctionAttributes;
use self::headers::Declaration;
use self::lexer::{Kind, Token};
use self::names::Name;
use self::outline::Definition;
use self::types::NamedType;
use super::{Module, SymbolId, TargetNotes, Types, asm_names, limits};
use crate::support::error::{Error, Result, Span};
use crate::support::text::{CleanText, Syntax};

#[derive(Default)]
struct Parser<'a> {
    source: &'a CleanText<'a>,
    tokens: Vec<Token>,
    /// The tokens that are left of the definition that is being read.
    unread: Range<usize>,
    depth: u32,
    /// See `limits::CONSTANT_LEAVES`.
    constant_leaves: u64,
    types: Types,
    named_types: FxHashMap<Name<'a>, NamedType>,
    attribute_groups: FxHashMap<&'a str, FunctionAttributes>,
    /// Whether the linker keeps only one copy of each comdat.
    comdats: FxHashMap<Name<'a>, bool>,
    symbol_ids: FxHashMap<Name<'a>, SymbolId>,
    declarations: Vec<Declaration<'a>>,
    notes: TargetNotes,
}

pub fn parse(source: &str) -> Result<Module> {
    if source.len() > limits::SOURCE_BYTES {
        return Err(Error::new(format!("the source is bigger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
    }
    let source = &CleanText::new(source, Syntax::Program);
    let tokens = lexer::tokens(source);
    let mut parser = Parser { source, unread: 0..tokens.len(), tokens, ..Parser::default() };
    let mut definitions = parser.outline()?;
    definitions.sort_by_key(|(definition, _)| *definition);

    let mut symbols = Vec::new();
    for (definition, tokens) in definitions {
        parser.unread = tokens;
        match definition {
            Definition::TypeName => parser.name_type()?,
            Definition::Type => parser.nested(Parser::named_type).map(drop)?,
            Definition::Other => parser.other_definition()?,
            Definition::Symbol => symbols.push(parser.header()?),
        }
    }
    for (index, symbol) in symbols.iter_mut().enumerate() {
        parser.define(SymbolId::new(index), symbol);
    }
    variables::resolve_aliases(&mut symbols);
    asm_names::assign(&mut symbols)?;
    Ok(Module { types: parser.types, symbols, notes: parser.notes })
}

/// What a `target triple` or a `target datalayout` line says, found without reading the rest of the module.
pub fn target_line(source: &str, keyword: &str) -> Option<String> {
    let source = CleanText::new(source, Syntax::Program);
    let source = source.as_str();
    let value_in = |line: &str| {
        let line = CleanText::new(line, Syntax::Program);
        let text = |token: &Token| line.slice(token.span);
        let tokens = lexer::tokens(&line);
        let [.., value] = tokens.array_windows().find(|[first, second, _, value]| {
            text(first) == "target" && text(second) == keyword && value.kind == Kind::String
        })?;
        Some(String::from_utf8_lossy(&names::unquote(text(value))).into_owned())
    };
    let mut searched_to = 0;
    for (at, _) in source.match_indices(keyword) {
        if at < searched_to {
            continue;
        }
        let start = source[..at].rfind('\n').map_or(0, |line_end| line_end + 1);
        searched_to = source[at..].find('\n').map_or(source.len(), |length| at + length);
        if let Some(value) = value_in(&source[start..searched_to]).filter(|value| !value.is_empty()) {
            return Some(value);
        }
    }
    None
}

impl Parser<'_> {
    fn name_type(&mut self) -> Result<()> {
        let (span, name) = (self.span(), self.name());
        let body = self.unread.start + 2..self.unread.end;
        match self.named_types.insert(name, NamedType::Unread(body)) {
            Some(_) => Err(self.defined_twice(span)),
            None => Ok(()),
        }
    }

    fn defined_twice(&self, span: Span) -> Error {
        Error::at(span, format!("`{}` is defined twice", self.text_of(span).trim_end_matches(':')))
    }

    fn other_definition(&mut self) -> Result<()> {
        let start = self.span();
        match (self.kind(), self.text()) {
            (_, "attributes") => self.attribute_group()?,
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order()?,
            (_, "module") => {
                self.unread.start += 2;
                if !self.string()?.trim().is_empty() {
                    return Err(refusals::unsupported(self.span_from(start), "inline assembly", "module asm"));
                }
            }
            (_, "target") => {
                self.advance();
                let is_triple = self.advance() == "triple";
                self.expect("=")?;
                let note = Some((self.string()?, self.span_from(start)));
                *(if is_triple { &mut self.notes.triple } else { &mut self.notes.data_layout }) = note;
            }
            (Kind::Comdat, _) => {
                let name = self.name();
                self.expect("=")?;
                self.expect("comdat")?;
                let selection = self.expect_kind(Kind::Word, "a selection such as `any`")?;
                self.comdats.insert(name, !matches!(selection, "nodeduplicate" | "noduplicates"));
            }
            (Kind::Metadata, _) => {
                self.unread.start += 2;
                self.skip_metadata()?;
            }
            (Kind::Summary, _) => self.unread.start = self.unread.end,
            _ => {
                self.unread.start += 2;
                self.string()?;
            }
        }
        self.expect_end()
    }
}
