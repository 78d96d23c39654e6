//! One node of the graph: an operation, its operands, and the types of its results.
//!
//! LLVM has a subclass of `SDNode` for each kind of extra data, such as `ConstantSDNode`. We have one `Detail`.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Condition, Extension, FloatCondition, Indexing, MemOperand, NodeFlags, NodeId, Op, Type};
use crate::machine::{AsmTemplate, BlockId, FrameIndex, Reg};
use crate::support::error::Span;
use crate::support::int::Int;

/// In `t5: i32,ch = load<…> t0, t2, undef:i32`, the types come before the `=`, and the detail is in the brackets.
#[derive(Debug)]
pub struct SDNode {
    pub op: Op,
    pub detail: Detail,
    /// One for each result.
    pub types: SmallVec<[Type; 3]>,
    pub operands: SmallVec<[SDValue; 4]>,
    pub flags: NodeFlags,
    pub origin: Origin,
}

/// One result of one node, such as `t5:1`. The first result, `t5:0`, is written `t5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SDValue {
    pub node: NodeId,
    pub result: u32,
}

impl NodeId {
    pub fn result(self, result: usize) -> SDValue {
        SDValue { node: self, result: result as u32 }
    }

    /// The node's first result.
    pub fn value(self) -> SDValue {
        self.result(0)
    }
}

/// The IR instruction that a node descends from. LLVM's `SDLoc`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Its place in the block, which the scheduler follows where it is free to.
    pub order: u32,
    pub span: Span,
}

/// What a node holds besides its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    Int(Int),
    /// The bits of a float.
    Float(Int),
    Slot(Slot),
    Symbol(Symbol),
    JumpTable(u32),
    Register(Reg),
    Block(BlockId, Arc<str>),
    Condition(Condition),
    FloatCondition(FloatCondition),
    Width(u32),
    Memory(MemOperand),
    /// For each lane of a shuffle, where it comes from. `None` stands for any value.
    Mask(Arc<[Option<u32>]>),
    Assembly(Arc<AsmTemplate>),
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
        SDNode {
            op,
            detail: Detail::None,
            types: SmallVec::from_slice(types),
            operands: SmallVec::from_slice(operands),
            flags: NodeFlags::empty(),
            origin: Origin::default(),
        }
    }

    pub fn with(self, detail: Detail) -> SDNode {
        SDNode { detail, ..self }
    }

    /// A constant, a register's name or the like. Leaves are drawn and printed inside their users.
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
        SDNode {
            detail: self.detail.clone(),
            types: SmallVec::from_slice(&self.types),
            operands: SmallVec::from_slice(&self.operands),
            ..*self
        }
    }
}

impl fmt::Display for SDValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.result == 0 { self.node.fmt(f) } else { write!(f, "{}:{}", self.node, self.result) }
    }
}
