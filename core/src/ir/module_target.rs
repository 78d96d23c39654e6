//! What a module says about the machine that it was made for. This only records it: `targets` judges it.

use std::sync::Arc;

use super::{BlockId, DataLayout, SymbolId, Triple, TypeId};
use crate::support::error::Span;

#[derive(Clone, Debug, Default)]
pub struct ModuleTarget {
    pub triple: Option<(Triple, Span)>,
    pub data_layout: Option<(DataLayout, Span)>,
    /// The entries of `!llvm.module.flags`.
    pub flags: Vec<Attribute>,
    /// In the order in which they were read.
    pub layout_uses: Vec<(LayoutUse, Span)>,
}

/// An attribute of a function, as in `"target-cpu"="cortex-m4"` or `alignstack(8)`, or a flag of the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: Arc<str>,
    /// Empty if it has none.
    pub value: Arc<str>,
    pub span: Span,
}

pub fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| &*attribute.name == name)
}

/// A place whose meaning may depend on the data layout. The parser turns types into numbers, so afterwards nothing
/// else shows these places.
#[derive(Clone, Copy, Debug)]
pub enum LayoutUse {
    /// The type's size and offsets are used: by a `getelementptr`, an `alloca` or `byval`.
    Type(TypeId),
    /// A variable has this type.
    Variable(SymbolId, TypeId),
    /// An `alloca` of one pointer.
    PointerSlot(InstructionAt),
    /// A `getelementptr` that has a variable index, and no `inbounds` to keep it within its object.
    UnboundedAddress(InstructionAt),
    /// A number that may not fit the target's pointers becomes an address, or is added to one.
    IntegerToPointer,
    PointerToInteger,
    /// A function that is only declared takes or gives an integer of this width.
    DeclaredInteger(SymbolId, u32),
}

#[derive(Clone, Copy, Debug)]
pub struct InstructionAt {
    pub function: SymbolId,
    pub block: BlockId,
    pub index: usize,
}
