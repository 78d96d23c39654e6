//! Short ways to make the common nodes, like LLVM's `getConstant`, `getLoad` and so on.
//!
//! All go through `intern`, so each may give a node that exists already.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{
    Condition, Dag, Detail, Extension, FloatCondition, MemOperand, NodeId, Op, SDNode, SDValue, Slot, Symbol, Type,
};
use crate::machine::{BlockId, Reg};
use crate::semantics::{AtomicOrdering, FloatType};
use crate::support::int::Int;

/// Any node.
impl Dag {
    pub fn entry(&mut self) -> SDValue {
        let existing = self.ids().find(|&id| self[id].op == Op::EntryToken);
        match existing {
            Some(id) => id.value(),
            None => self.node(Op::EntryToken, &[Type::Chain, Type::Glue], &[]).value(),
        }
    }

    pub fn node(&mut self, op: Op, types: &[Type], operands: &[SDValue]) -> NodeId {
        self.intern(SDNode::new(op, types, operands))
    }

    /// A node with one result.
    pub fn value(&mut self, op: Op, ty: Type, operands: &[SDValue]) -> SDValue {
        self.node(op, &[ty], operands).value()
    }

    /// A node with two results, the first of its first operand's type.
    pub fn pair(&mut self, op: Op, second: Type, operands: &[SDValue]) -> (SDValue, SDValue) {
        let id = self.node(op, &[self.type_of(operands[0]), second], operands);
        (id.result(0), id.result(1))
    }

    /// The same operation on other operands. Its flags are dropped, as they held only for the old ones.
    pub fn rebuild(&mut self, id: NodeId, operands: &[SDValue]) -> NodeId {
        let old = &self[id];
        self.intern(SDNode::new(old.op, &old.types, operands).with(old.detail.clone()))
    }
}

/// Leaves.
impl Dag {
    pub fn leaf(&mut self, op: Op, ty: Type, detail: Detail) -> SDValue {
        self.intern(SDNode::new(op, &[ty], &[]).with(detail)).value()
    }

    pub fn int(&mut self, int: Int) -> SDValue {
        self.leaf(Op::Constant, Type::Int(int.width()), Detail::Int(int))
    }

    pub fn constant(&mut self, ty: Type, number: i128) -> SDValue {
        self.int(Int::new(ty.width(), number))
    }

    /// An integer or a float with these bits.
    pub fn constant_with_bits(&mut self, ty: Type, bits: Int) -> SDValue {
        if ty.is_float() { self.leaf(Op::ConstantFp, ty, Detail::Float(bits)) } else { self.int(bits) }
    }

    /// The float of this type that is nearest to the value.
    pub fn float(&mut self, float: FloatType, value: f64) -> SDValue {
        self.constant_with_bits(Type::Float(float), float.encode(value))
    }

    pub fn word(&mut self, number: impl Into<i128>) -> SDValue {
        self.constant(Type::WORD, number.into())
    }

    pub fn target_constant(&mut self, number: impl Into<i128>) -> SDValue {
        self.leaf(Op::TargetConstant, Type::WORD, Detail::Int(Int::new(Type::WORD.width(), number.into())))
    }

    pub fn undef(&mut self, ty: Type) -> SDValue {
        self.leaf(Op::Undef, ty, Detail::None)
    }

    pub fn register(&mut self, register: Reg) -> SDValue {
        self.leaf(Op::Register, Type::WORD, Detail::Register(register))
    }

    /// The register that holds the flags. Only a target that has one has nodes that ask for it.
    pub fn flags_register(&self) -> Reg {
        Reg::Physical(self.machine.registers.flags.expect("the target has flags"))
    }

    pub fn frame_index(&mut self, slot: Slot) -> SDValue {
        self.leaf(Op::FrameIndex, Type::WORD, Detail::Slot(slot))
    }

    pub fn global_address(&mut self, symbol: Symbol) -> SDValue {
        self.leaf(Op::GlobalAddress, Type::WORD, Detail::Symbol(symbol))
    }

    pub fn block(&mut self, block: BlockId, name: Arc<str>) -> SDValue {
        self.leaf(Op::BasicBlock, Type::Other, Detail::Block(block, name))
    }

    pub fn condition_code(&mut self, condition: Condition) -> SDValue {
        self.leaf(Op::CondCode, Type::Other, Detail::Condition(condition))
    }

    pub fn float_condition_code(&mut self, condition: FloatCondition) -> SDValue {
        self.leaf(Op::CondCode, Type::Other, Detail::FloatCondition(condition))
    }

    pub fn value_type(&mut self, width: u32) -> SDValue {
        self.leaf(Op::ValueType, Type::Other, Detail::Width(width))
    }
}

/// Arithmetic. Unless a type is given, the result has that of the first value.
impl Dag {
    pub fn unary(&mut self, op: Op, operand: SDValue) -> SDValue {
        self.value(op, self.type_of(operand), &[operand])
    }

    pub fn binary(&mut self, op: Op, left: SDValue, right: SDValue) -> SDValue {
        self.value(op, self.type_of(left), &[left, right])
    }

    /// A binary operation with a constant on the right.
    pub fn with_constant(&mut self, op: Op, left: SDValue, number: i128) -> SDValue {
        let right = self.constant(self.type_of(left), number);
        self.binary(op, left, right)
    }

    pub fn with_int(&mut self, op: Op, left: SDValue, int: Int) -> SDValue {
        let right = self.int(int);
        self.binary(op, left, right)
    }

    /// No node at all for an amount of zero.
    pub fn shift(&mut self, op: Op, value: SDValue, amount: u32) -> SDValue {
        if amount == 0 {
            return value;
        }
        let amount = self.word(amount);
        self.binary(op, value, amount)
    }

    /// All ones if the value is negative, and otherwise zero.
    pub fn sign_mask(&mut self, value: SDValue) -> SDValue {
        self.shift(Op::Sra, value, self.width(value) - 1)
    }

    pub fn negate(&mut self, value: SDValue) -> SDValue {
        let zero = self.constant(self.type_of(value), 0);
        self.binary(Op::Sub, zero, value)
    }

    /// The address `bytes` further on.
    pub fn offset(&mut self, address: SDValue, bytes: u32) -> SDValue {
        if bytes == 0 { address } else { self.with_constant(Op::Add, address, bytes.into()) }
    }

    /// Extends or truncates to `width`, or does neither.
    pub fn resize(&mut self, value: SDValue, width: u32, extension: Extension) -> SDValue {
        match width.cmp(&self.width(value)) {
            Ordering::Equal => value,
            Ordering::Less => self.value(Op::Truncate, Type::Int(width), &[value]),
            Ordering::Greater => self.value(extension.op(), Type::Int(width), &[value]),
        }
    }

    pub fn truncate(&mut self, value: SDValue, width: u32) -> SDValue {
        self.resize(value, width, Extension::Any)
    }

    /// The low half and the high half. LLVM's `SplitScalar`.
    pub fn halves(&mut self, value: SDValue) -> [SDValue; 2] {
        let half = Type::Int(self.width(value) / 2);
        [0, 1].map(|index| {
            let index = self.word(index);
            self.value(Op::ExtractElement, half, &[value, index])
        })
    }

    /// Fills the bits above the lowest `from`, without changing the type.
    pub fn extend_in_place(&mut self, value: SDValue, from: u32, extension: Extension) -> SDValue {
        match extension {
            _ if from == self.width(value) => value,
            Extension::Any => value,
            Extension::Zero => self.with_int(Op::And, value, Int::low_bits(self.width(value), from)),
            Extension::Sign => {
                let from = self.value_type(from);
                self.binary(Op::SignExtendInreg, value, from)
            }
        }
    }

    pub fn setcc(&mut self, ty: Type, left: SDValue, right: SDValue, condition: Condition) -> SDValue {
        let condition = self.condition_code(condition);
        self.value(Op::Setcc, ty, &[left, right, condition])
    }

    /// Compares with a constant, giving a word.
    pub fn compare_with(&mut self, left: SDValue, condition: Condition, number: i128) -> SDValue {
        let right = self.constant(self.type_of(left), number);
        self.setcc(Type::WORD, left, right, condition)
    }

    pub fn select(&mut self, condition: SDValue, then: SDValue, otherwise: SDValue) -> SDValue {
        self.value(Op::Select, self.type_of(then), &[condition, then, otherwise])
    }
}

/// Floats and vectors.
impl Dag {
    /// No node at all if the value has that type already.
    pub fn bitcast(&mut self, value: SDValue, ty: Type) -> SDValue {
        if self.type_of(value) == ty { value } else { self.value(Op::Bitcast, ty, &[value]) }
    }

    /// The value's bits, as one integer.
    pub fn bits_of(&mut self, value: SDValue) -> SDValue {
        self.bitcast(value, self.type_of(value).as_integer())
    }

    /// Gives a word.
    pub fn compare_floats(&mut self, left: SDValue, condition: FloatCondition, right: SDValue) -> SDValue {
        let condition = self.float_condition_code(condition);
        self.value(Op::Setcc, Type::WORD, &[left, right, condition])
    }

    pub fn build_vector(&mut self, lanes: &[SDValue]) -> SDValue {
        let ty = self.type_of(lanes[0]).with_lanes(lanes.len() as u32);
        self.value(Op::BuildVector, ty, lanes)
    }

    pub fn concat_vectors(&mut self, first: SDValue, second: SDValue) -> SDValue {
        let half = self.type_of(first);
        self.value(Op::ConcatVectors, half.with_lanes(2 * half.lanes()), &[first, second])
    }

    pub fn extract_lane(&mut self, vector: SDValue, index: u32) -> SDValue {
        let index = self.word(index);
        self.value(Op::ExtractVectorElt, self.type_of(vector).scalar_type(), &[vector, index])
    }

    pub fn extract_subvector(&mut self, vector: SDValue, first: u32, lanes: u32) -> SDValue {
        let first = self.word(first);
        self.value(Op::ExtractSubvector, self.type_of(vector).with_lanes(lanes), &[vector, first])
    }
}

/// Nodes on a chain.
impl Dag {
    /// No node at all for one chain.
    pub fn token_factor(&mut self, chains: &[SDValue]) -> SDValue {
        match chains {
            [] => self.entry(),
            [only] => *only,
            _ => self.value(Op::TokenFactor, Type::Chain, chains),
        }
    }

    /// Gives the loaded value and the chain.
    pub fn load(&mut self, ty: Type, chain: SDValue, address: SDValue, mut memory: MemOperand) -> (SDValue, SDValue) {
        // With nothing to extend, equal loads must not differ in how they would do it.
        if memory.width == ty.size_in_bits() {
            memory.extension = Extension::Any;
        }
        let offset = self.undef(Type::WORD);
        let load = SDNode::new(Op::Load, &[ty, Type::Chain], &[chain, address, offset]);
        let id = self.intern(load.with(Detail::Memory(memory)));
        (id.result(0), id.result(1))
    }

    /// Gives the chain.
    pub fn store(&mut self, chain: SDValue, value: SDValue, address: SDValue, memory: MemOperand) -> SDValue {
        let offset = self.undef(Type::WORD);
        let memory = MemOperand { extension: Extension::Any, ..memory };
        let store = SDNode::new(Op::Store, &[Type::Chain], &[chain, value, address, offset]);
        self.intern(store.with(Detail::Memory(memory))).value()
    }

    /// Any node that touches memory, such as an atomic one.
    pub fn access(&mut self, op: Op, types: &[Type], operands: &[SDValue], memory: MemOperand) -> NodeId {
        self.intern(SDNode::new(op, types, operands).with(Detail::Memory(memory)))
    }

    /// Gives the chain. A fence that is only for this thread orders it against its own signal handlers.
    pub fn fence(&mut self, chain: SDValue, ordering: AtomicOrdering, is_for_all_threads: bool) -> SDValue {
        let ordering = self.target_constant(ordering as u8);
        let scope = self.target_constant(is_for_all_threads);
        self.value(Op::AtomicFence, Type::Chain, &[chain, ordering, scope])
    }

    pub fn copy_from(&mut self, chain: SDValue, register: Reg) -> SDValue {
        let register = self.register(register);
        self.node(Op::CopyFromReg, &[Type::WORD, Type::Chain], &[chain, register]).value()
    }

    pub fn copy_to(&mut self, chain: SDValue, register: Reg, value: SDValue) -> SDValue {
        let register = self.register(register);
        self.value(Op::CopyToReg, Type::Chain, &[chain, register, value])
    }

    /// A copy that is glued to the node after it, and to the one before if `glue` is given. Gives the chain
    /// and the glue.
    pub fn glued_copy_to(
        &mut self,
        chain: SDValue,
        register: Reg,
        value: SDValue,
        glue: Option<SDValue>,
    ) -> (SDValue, SDValue) {
        let register = self.register(register);
        match glue {
            Some(glue) => self.pair(Op::CopyToReg, Type::Glue, &[chain, register, value, glue]),
            None => self.pair(Op::CopyToReg, Type::Glue, &[chain, register, value]),
        }
    }
}
