//! A module and its symbols: variables, functions and aliases.

use std::ops::Index;
use std::sync::Arc;

use super::{Body, Types, index_type};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

index_type!(SymbolId);

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub types: Types,
    /// In the order of the source.
    pub symbols: Vec<Symbol>,
    pub notes: TargetNotes,
}

/// The target that the module asks for. The chosen target overrides it.
#[derive(Clone, Debug, Default)]
pub struct TargetNotes {
    pub triple: Option<(String, Span)>,
    pub data_layout: Option<(String, Span)>,
    /// The first `"target-cpu"` attribute.
    pub cpu: Option<(String, Span)>,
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
    /// What the low bits of the address may be assumed to be. It is 1 for a function, whose lowest bit
    /// says whether it is Thumb code.
    pub align: u32,
    /// Of the name, where it is declared.
    pub span: Span,
    pub kind: SymbolKind,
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
    /// Defined elsewhere. That includes what is `available_externally`.
    Declared,
    Variable(Variable),
    Function(Box<Function>),
    /// Another name for an address inside a variable or a function, never inside another alias.
    Alias {
        target: SymbolId,
        offset: i32,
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
    pub body: Result<Body>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub is_constant: bool,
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
