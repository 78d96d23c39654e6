//! How a load or a store touches memory: LLVM's `MachineMemOperand`, which a node hands on to its instruction.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::semantics::AtomicOrdering;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemOperand {
    /// The number of bits in memory, which may be fewer than the value has.
    pub width: u32,
    pub align: u32,
    pub volatile: bool,
    /// `None` unless it is atomic.
    pub ordering: Option<AtomicOrdering>,
    /// That of a compare-and-swap when the comparison fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// Nothing writes there while the function runs, so a load gives the same whenever it is made.
    pub invariant: bool,
    /// How a load fills the bits of its result above `width`.
    pub extension: Extension,
    pub indexing: Indexing,
    pub note: Note,
}

impl MemOperand {
    pub fn new(width: u32, align: u32) -> MemOperand {
        MemOperand {
            width,
            align,
            volatile: false,
            ordering: None,
            failure_ordering: None,
            invariant: false,
            extension: Extension::Any,
            indexing: Indexing::None,
            note: Note::default(),
        }
    }

    /// Whether it is neither volatile nor atomic, and so may be dropped, merged or moved. LLVM's `isSimple`.
    pub fn is_simple(&self) -> bool {
        !self.volatile && self.ordering.is_none()
    }

    /// What keeps it from being simple, as the learner is told.
    pub fn ordered_kind(&self) -> &'static str {
        if self.ordering.is_some() { "atomic" } else { "volatile" }
    }

    pub fn bytes(&self) -> u32 {
        self.width.div_ceil(8)
    }

    /// The `width` bits that start `offset` bytes into this access.
    pub fn piece(&self, offset: u32, width: u32, extension: Extension) -> MemOperand {
        let note = Note { offset: self.note.offset + offset, ..self.note.clone() };
        MemOperand { width, align: common_alignment(self.align, offset), extension, note, ..*self }
    }
}

/// The alignment of an address that lies `offset` bytes past one aligned to `align`.
pub fn common_alignment(align: u32, offset: u32) -> u32 {
    1 << (align | offset).trailing_zeros()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    Any,
    Zero,
    Sign,
}

/// Whether an access also adds its offset to its address, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Indexing {
    None,
    Pre,
    Post,
}

/// The `%ir.p + 4` of a dump. It is only for the reader, so it never makes two accesses differ.
#[derive(Clone, Debug, Default, Eq)]
pub struct Note {
    pub name: Option<Arc<str>>,
    pub offset: u32,
}

impl PartialEq for Note {
    fn eq(&self, _: &Note) -> bool {
        true
    }
}

impl Hash for Note {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
