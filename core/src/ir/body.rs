//! The body of a function: values, and blocks of instructions.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Abi, Instruction, SymbolId, TypeId, index_type};
use crate::support::error::Span;
use crate::support::int::Int;

index_type!(
    /// A parameter, the result of an instruction or a phi, or a constant.
    ValueId
);
index_type!(BlockId);

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);
}

#[derive(Clone, Debug)]
pub struct Body {
    pub parameters: Vec<Argument>,
    pub variadic: bool,
    pub result: TypeId,
    pub result_abi: Abi,
    /// `"no-jump-tables"`: every `switch` must become compares.
    pub no_jump_tables: bool,
    pub values: Vec<Value>,
    /// The entry block is first.
    pub blocks: Vec<Block>,
}

/// A parameter of a function or an argument of a call, and how it is passed.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: ValueId,
    pub abi: Abi,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    /// Computed by the function. The name is the source's, without the `%`.
    Local(Arc<str>),
    /// One for each lane of each leaf of the type.
    Constant(SmallVec<[Constant; 1]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// Or the bits of a float.
    Int(Int),
    /// `undef` or `poison`.
    Undef,
    /// Always 32 bits wide.
    Address { symbol: SymbolId, offset: i32 },
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: Arc<str>,
    pub phis: Vec<Phi>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub terminator_span: Span,
}

#[derive(Clone, Debug)]
pub struct Phi {
    pub result: ValueId,
    /// One for each predecessor, however many edges come from it, in the order of their ids.
    pub incoming: Vec<(BlockId, ValueId)>,
    pub span: Span,
}

impl Phi {
    /// Drops the predecessors for which `new` gives `None`.
    pub fn rename_predecessors(&mut self, mut new: impl FnMut(BlockId) -> Option<BlockId>) {
        self.incoming.retain_mut(|(block, _)| {
            let Some(renamed) = new(*block) else { return false };
            *block = renamed;
            true
        });
        self.incoming.sort_unstable();
    }

    /// The value that arrives from a predecessor.
    pub fn value_from(&self, predecessor: BlockId) -> ValueId {
        let position = self.incoming.binary_search_by_key(&predecessor, |&(block, _)| block);
        self.incoming[position.expect("the verifier matched phis with predecessors")].1
    }
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Return(Option<ValueId>),
    Jump(BlockId),
    /// After `prepare`, the two blocks differ.
    Branch {
        condition: ValueId,
        if_true: BlockId,
        if_false: BlockId,
    },
    /// `prepare` removes these.
    Switch {
        value: ValueId,
        default: BlockId,
        cases: Vec<(Int, BlockId)>,
    },
    /// Only `prepare` makes these. The index is an `i32` that is in range.
    JumpTable {
        index: ValueId,
        targets: Vec<BlockId>,
    },
    /// `indirectbr`, with the label whose address leads to each block.
    IndirectBranch {
        address: ValueId,
        targets: Vec<(SymbolId, BlockId)>,
    },
    Unreachable,
}

impl Terminator {
    pub fn operand(&self) -> Option<ValueId> {
        match *self {
            Terminator::Return(value) => value,
            Terminator::Branch { condition: value, .. }
            | Terminator::Switch { value, .. }
            | Terminator::IndirectBranch { address: value, .. }
            | Terminator::JumpTable { index: value, .. } => Some(value),
            Terminator::Jump(_) | Terminator::Unreachable => None,
        }
    }

    /// Each block that may run next, once, in the order of their ids.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        let mut blocks: SmallVec<[BlockId; 2]> = match self {
            Terminator::Return(_) | Terminator::Unreachable => SmallVec::new(),
            Terminator::Jump(target) => [*target].into_iter().collect(),
            Terminator::Branch { if_true, if_false, .. } => [*if_true, *if_false].into(),
            Terminator::Switch { default, cases, .. } => cases.iter().map(|case| case.1).chain([*default]).collect(),
            Terminator::JumpTable { targets, .. } => targets.as_slice().into(),
            Terminator::IndirectBranch { targets, .. } => targets.iter().map(|target| target.1).collect(),
        };
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }

    pub fn retarget(&mut self, mut new: impl FnMut(BlockId) -> BlockId) {
        match self {
            Terminator::Return(_) | Terminator::Unreachable => {}
            Terminator::Jump(target) => *target = new(*target),
            Terminator::Branch { if_true, if_false, .. } => {
                *if_true = new(*if_true);
                *if_false = new(*if_false);
            }
            Terminator::Switch { default, cases, .. } => {
                for (_, target) in cases {
                    *target = new(*target);
                }
                *default = new(*default);
            }
            Terminator::JumpTable { targets, .. } => {
                for target in targets {
                    *target = new(*target);
                }
            }
            Terminator::IndirectBranch { targets, .. } => {
                for (_, target) in targets {
                    *target = new(*target);
                }
            }
        }
    }
}

impl Body {
    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    /// All but the phis and the terminators.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    /// For each block, the blocks that may run just before it, once each, in the order of their ids.
    pub fn predecessors(&self) -> Vec<SmallVec<[BlockId; 2]>> {
        let mut predecessors = vec![SmallVec::new(); self.blocks.len()];
        for block in self.block_ids() {
            for successor in self[block].terminator.successors() {
                predecessors[successor.index()].push(block);
            }
        }
        predecessors
    }

    /// The name of a local, without the `%`. A constant has none.
    pub fn name(&self, value: ValueId) -> &str {
        match &self[value].kind {
            ValueKind::Local(name) => name,
            ValueKind::Constant(_) => "",
        }
    }

    pub fn add_value(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        self.values.push(Value { ty, kind });
        ValueId::new(self.values.len() - 1)
    }

    pub fn add_int(&mut self, value: Int) -> ValueId {
        self.add_value(TypeId::int(value.width()), ValueKind::Constant([Constant::Int(value)].into()))
    }

    /// The value of an operand that is one constant integer.
    pub fn as_int(&self, value: ValueId) -> Option<&Int> {
        let Value { ty, kind } = &self[value];
        match kind {
            _ if ty.int_bits().is_none() && *ty != TypeId::POINTER => None,
            ValueKind::Constant(leaves) if let [Constant::Int(value)] = leaves.as_slice() => Some(value),
            _ => None,
        }
    }
}

impl Index<ValueId> for Body {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.index()]
    }
}

impl Index<BlockId> for Body {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl IndexMut<BlockId> for Body {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}
