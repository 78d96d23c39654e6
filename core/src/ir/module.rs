//! A module and its symbols: variables, functions and aliases.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use super::{Attribute, Body, ConventionName, ModuleTarget, Types, find_attribute, index_type};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

index_type!(SymbolId);

#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    /// In the order of the source.
    pub symbols: Vec<Symbol>,
    pub made_for: ModuleTarget,
    /// The lines of `module asm`, each with its line break.
    pub assembly: String,
}

impl Module {
    /// The functions that the module defines, in the order of the source.
    pub fn functions(&self) -> impl Iterator<Item = (SymbolId, &Function)> {
        self.symbols.iter().enumerate().filter_map(|(index, symbol)| match &symbol.kind {
            SymbolKind::Function(function) => Some((SymbolId::new(index), &**function)),
            _ => None,
        })
    }
}

impl Index<SymbolId> for Module {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// As in the source, without the `@` and the quotes.
    pub name: Arc<str>,
    /// As the assembler must see it, with quotes if it needs them.
    pub asm_name: Arc<str>,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub section: Option<Arc<str>>,
    /// The `asm_name` of the group of sections that the linker keeps or drops together.
    pub comdat: Option<Arc<str>>,
    /// What the low bits of the address may be assumed to be. It is 1 for a function, since a target
    /// may keep a mark in the lowest bit of its address.
    pub align: u32,
    /// Whether it is a function that takes a float, as those of `<math.h>` do.
    pub takes_float: bool,
    /// Of the name, where it is declared.
    pub span: Span,
    pub kind: SymbolKind,
}

impl Symbol {
    /// Of which nothing else is known yet.
    pub(super) fn declared_at(span: Span) -> Symbol {
        Symbol {
            name: "".into(),
            asm_name: "".into(),
            linkage: Linkage::External,
            visibility: Visibility::Default,
            section: None,
            comdat: None,
            align: 1,
            takes_float: false,
            span,
            kind: SymbolKind::Declared { size: 0 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// Not even in the object file's symbol table.
    Private,
    Internal,
    /// `weak`, `weak_odr`, `linkonce` and `linkonce_odr`.
    Weak,
    Common,
    /// Declared here, and null if nothing defines it.
    ExternWeak,
    /// An array that the linker joins with others of its name: `llvm.used`, `llvm.global_ctors`.
    Appending,
}

impl Linkage {
    /// Whether other files cannot see the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Default,
    Hidden,
    Protected,
}

#[derive(Clone, Debug)]
pub enum SymbolKind {
    /// Defined elsewhere. That includes what is `available_externally`. `size` is what a variable's type takes,
    /// or 0 if that is not known.
    Declared {
        size: u32,
    },
    Variable(Variable),
    Function(Box<Function>),
    /// Another name for an address inside a variable or a function, never inside another alias.
    Alias {
        target: SymbolId,
        offset: i32,
    },
    /// A `blockaddress`: the name of a block of this function.
    Label {
        function: SymbolId,
    },
    /// A variable or an alias that we cannot emit. Functions can be explored in spite of it.
    Refused(Box<Error>),
}

#[derive(Clone, Debug)]
pub struct Function {
    /// `"no-realign-stack"`.
    pub no_realign_stack: bool,
    /// The alignment that the source asks for its first instruction, or 1.
    pub code_align: u32,
    /// `None` if the source names none.
    pub calling_convention: Option<&'static ConventionName>,
    /// The first place where it takes, gives or passes a float or a vector. Variadic functions do not count, since they
    /// pass theirs as integers under every convention.
    pub passes_float: Option<Span>,
    /// The labels of its blocks whose address is taken.
    pub labels: Vec<SymbolId>,
    pub attributes: Vec<Attribute>,
    /// The first of each name, among all the calls in the body.
    pub attributes_of_calls: Vec<Attribute>,
    pub body: Result<Body>,
}

impl Function {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        find_attribute(&self.attributes, name)
    }

    /// The `"target-features"` that are turned on, without their `+`. Of two mentions, the later one counts.
    pub fn features(&self) -> impl Iterator<Item = (&str, Span)> {
        let mut features = BTreeMap::new();
        if let Some(Attribute { value, span, .. }) = self.attribute("target-features") {
            // The list ends just before the closing quote.
            let mut start = (span.end as usize).saturating_sub(value.len() + 1);
            for feature in value.split(',') {
                if let Some(name) = feature.strip_prefix('+') {
                    features.insert(name, Span::from(start..start + feature.len()));
                } else if let Some(name) = feature.strip_prefix('-') {
                    features.remove(name);
                }
                start += feature.len() + 1;
            }
        }
        features.into_iter()
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub is_constant: bool,
    /// Its section is a `"bss-section"`, which takes no room in the file whatever its name.
    pub is_in_bss_section: bool,
    pub size: u32,
    /// Byte offsets, ascending, and what is there. All other bytes are zero.
    pub contents: Vec<(u32, Datum)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// `width.div_ceil(8)` bytes, in the target's byte order.
    Int(Int),
    Bytes(Vec<u8>),
    /// A word that the linker fills in with `symbol - minus + offset`, zero-extended to `bytes`.
    Address {
        symbol: SymbolId,
        minus: Option<SymbolId>,
        offset: i32,
        bytes: u32,
    },
}

impl Datum {
    pub fn size(&self) -> u32 {
        match self {
            Datum::Int(value) => value.width().div_ceil(8),
            Datum::Bytes(bytes) => bytes.len() as u32,
            Datum::Address { bytes, .. } => *bytes,
        }
    }
}
