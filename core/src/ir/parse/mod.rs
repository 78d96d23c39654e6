//! Reads LLVM IR as LLVM 12 to 22 print it.
//!
//! Anything at the top level may be used before it is defined. So the tokens are first cut into
//! definitions (`outline`), which are then read in the order of need: types and attribute groups,
//! the headers of symbols, and last their bodies and initialisers. An error in one of those stays
//! with its symbol.
//!
//! Types are checked while reading, where the places are at hand. `verify` checks the control flow.
//!
//! LLVM does this in `LLParser.cpp`, in one pass with placeholders. Start reading at `parse_for`.

mod atomics;
mod attributes;
mod block_addresses;
mod calls;
mod constants;
mod cursor;
pub mod debug_locations;
mod dialect;
mod expression;
mod float_intrinsics;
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
mod target_lines;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod vectors;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::attributes::FunctionAttributes;
use self::block_addresses::BlockAddresses;
pub use self::dialect::{ConventionName, Dialect, TargetIntrinsic};
use self::headers::Declaration;
use self::lexer::{Token, TokenKind};
use self::names::Name;
use self::outline::Definition;
pub use self::target_lines::TargetLines;
use self::types::NamedType;
use super::{Attribute, Module, ModuleTarget, SymbolId, Types, asm_names, limits};
use crate::support::error::{Error, Result, Span};
use crate::support::text::{CleanText, Syntax};

struct Parser<'a> {
    source: &'a CleanText<'a>,
    dialect: &'a Dialect,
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
    /// The symbol whose body or initialiser is being read.
    defining: SymbolId,
    /// Of the body that is being read, by name.
    attributes_of_calls: BTreeMap<Arc<str>, Attribute>,
    /// See `Function::passes_float`.
    passes_float: Option<Span>,
    block_addresses: BlockAddresses<'a>,
    assembly: String,
    /// The names of the nodes in `!llvm.module.flags`.
    listed_flags: FxHashSet<&'a str>,
    /// The nodes that have the shape of a module flag, each with its name.
    possible_flags: Vec<(&'a str, Attribute)>,
    made_for: ModuleTarget,
}

pub fn parse_for(source: &str, dialect: &Dialect) -> Result<Module> {
    if source.len() > limits::SOURCE_BYTES {
        return Err(Error::new(format!("the source is bigger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
    }
    let source = &CleanText::new(source, Syntax::Program);
    let mut parser = Parser::new(source, dialect);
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
    parser.block_addresses.add_labels(&mut symbols)?;
    variables::resolve_aliases(&mut symbols);
    asm_names::assign(&mut symbols)?;
    parser.keep_module_flags();
    Ok(Module { types: parser.types, symbols, made_for: parser.made_for, assembly: parser.assembly })
}

impl<'a> Parser<'a> {
    fn new(source: &'a CleanText<'a>, dialect: &'a Dialect) -> Parser<'a> {
        let tokens = lexer::tokens(source);
        Parser {
            source,
            dialect,
            unread: 0..tokens.len(),
            tokens,
            depth: 0,
            constant_leaves: 0,
            types: Types::new(dialect.data_layout.clone()),
            named_types: FxHashMap::default(),
            attribute_groups: FxHashMap::default(),
            comdats: FxHashMap::default(),
            symbol_ids: FxHashMap::default(),
            declarations: Vec::new(),
            defining: SymbolId::new(0),
            attributes_of_calls: BTreeMap::new(),
            passes_float: None,
            block_addresses: BlockAddresses::default(),
            assembly: String::new(),
            listed_flags: FxHashSet::default(),
            possible_flags: Vec::new(),
            made_for: ModuleTarget::default(),
        }
    }

    fn name_type(&mut self) -> Result<()> {
        let span = self.span();
        let name = self.name();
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
        match (self.kind(), self.text()) {
            (_, "attributes") => self.attribute_group()?,
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order()?,
            (_, "module") => {
                self.unread.start += 2;
                let line = self.string()?;
                if !line.trim().is_empty() {
                    self.assembly += &line;
                    self.assembly.push('\n');
                }
            }
            (_, "target") => self.target_definition()?,
            (TokenKind::Comdat, _) => {
                let name = self.name();
                self.expect("=")?;
                self.expect("comdat")?;
                let selection = self.expect_kind(TokenKind::Word, "a selection such as `any`")?;
                self.comdats.insert(name, !matches!(selection, "nodeduplicate" | "noduplicates"));
            }
            (TokenKind::Metadata, _) => self.metadata_definition()?,
            (TokenKind::Summary, _) => self.unread.start = self.unread.end,
            _ => {
                self.unread.start += 2;
                self.string()?;
            }
        }
        self.expect_end()
    }
}
