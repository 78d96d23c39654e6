//! One node of the graph: an operation, its operands, and the types of its results.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Condition, Extension, Indexing, MemOperand, NodeId, Op};
use crate::machine::{BlockId, FrameIndex, Reg};
use crate::support::error::Span;
use crate::support::int::Int;

impl NodeId {
    pub fn result(self, result: usize) -> SDValue {
        SDValue { node: self, result: result as u32 }
    }

    /// The node's first result.
    pub fn value(self) -> SDValue {
        self.result(0)
    }
}

/// One result of one node, such as `t5:1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SDValue {
    pub node: NodeId,
    pub result: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    Int(u32),
    /// Orders side effects, and carries no data.
    Chain,
    /// Ties two nodes together, so that nothing is scheduled between them.
    Glue,
    /// A block, a condition or a type used as an operand. LLVM prints this as `ch` too.
    Other,
    /// A register mask.
    Untyped,
}

impl Type {
    /// What one register holds.
    pub const WORD: Type = Type::Int(32);

    /// Zero for whatever is not an integer.
    pub fn width(self) -> u32 {
        if let Type::Int(width) = self { width } else { 0 }
    }
}

#[derive(Debug)]
pub struct SDNode {
    pub op: Op,
    pub detail: Detail,
    pub types: SmallVec<[Type; 3]>,
    pub operands: SmallVec<[SDValue; 4]>,
    pub flags: NodeFlags,
    pub origin: Origin,
}

/// The IR instruction that a node descends from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Its place in the block, which the scheduler follows where it is free to.
    pub order: u32,
    pub span: Span,
}

bitflags::bitflags! {
    /// What the IR promised about an operation. LLVM calls these node flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NodeFlags: u8 {
        const NUW = 1;
        const NSW = 2;
        const EXACT = 4;
        const DISJOINT = 8;
    }
}

/// What a node holds besides its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    Int(Int),
    Slot(Slot),
    Symbol(Symbol),
    JumpTable(u32),
    Register(Reg),
    Block(BlockId, Arc<str>),
    Condition(Condition),
    Width(u32),
    Memory(MemOperand),
}

/// A stack slot, with the facts about it that the combiner may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub index: FrameIndex,
    pub align: u32,
    /// For an incoming argument, its distance from the stack pointer at entry.
    pub fixed_offset: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// As the assembler spells it.
    pub name: Arc<str>,
    pub offset: i32,
    /// Of the symbol itself, without the offset.
    pub align: u32,
    /// Whether this may be another name for a different symbol.
    pub is_alias: bool,
}

impl Extension {
    pub fn op(self) -> Op {
        match self {
            Extension::Any => Op::AnyExtend,
            Extension::Zero => Op::ZeroExtend,
            Extension::Sign => Op::SignExtend,
        }
    }

    pub fn of(op: Op) -> Option<Extension> {
        [Extension::Any, Extension::Zero, Extension::Sign].into_iter().find(|extension| extension.op() == op)
    }
}

impl SDNode {
    pub fn new(op: Op, types: &[Type], operands: &[SDValue]) -> SDNode {
        let (flags, origin) = Default::default();
        let (types, operands) = (SmallVec::from_slice(types), SmallVec::from_slice(operands));
        SDNode { op, detail: Detail::None, types, operands, flags, origin }
    }

    pub fn with(self, detail: Detail) -> SDNode {
        SDNode { detail, ..self }
    }

    /// Leaves are drawn and printed inside their users.
    pub fn is_leaf(&self) -> bool {
        self.operands.is_empty() && !matches!(self.op, Op::EntryToken | Op::Machine(_))
    }

    pub fn memory(&self) -> Option<&MemOperand> {
        if let Detail::Memory(memory) = &self.detail { Some(memory) } else { None }
    }

    pub fn is_indexed(&self) -> bool {
        self.memory().is_some_and(|memory| memory.indexing != Indexing::None)
    }

    /// Whether the two compute the same results, so that one can stand for both.
    pub fn is_same_as(&self, other: &SDNode) -> bool {
        self.op == other.op
            && self.operands == other.operands
            && self.types == other.types
            && self.detail == other.detail
    }
}

/// The derived one would copy the lists an item at a time.
impl Clone for SDNode {
    fn clone(&self) -> SDNode {
        let (types, operands) = (SmallVec::from_slice(&self.types), SmallVec::from_slice(&self.operands));
        SDNode { detail: self.detail.clone(), types, operands, ..*self }
    }
}

impl fmt::Display for SDValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.result == 0 { self.node.fmt(f) } else { write!(f, "{}:{}", self.node, self.result) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int(width) => write!(f, "i{width}"),
            Type::Chain | Type::Other => f.write_str("ch"),
            Type::Glue => f.write_str("glue"),
            Type::Untyped => f.write_str("Untyped"),
        }
    }
}
