//! The nodes for each kind of IR instruction.

use smallvec::smallvec;

use super::{DagBuilder, Leaves};
use crate::dag::{Extension, MemOperand, NodeFlags, Note, Op, SDNode, SDValue, Type};
use crate::ir::{self, BinaryOperator, Cast, Constant, Instruction, Operation, ValueId, ValueKind};
use crate::phases::calls::{in_memory_order, join_words};
use crate::phases::context::explain;
use crate::phases::operators::operation;
use crate::support::error::Result;

impl DagBuilder<'_, '_, '_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Result<Leaves> {
        let layout = instruction.result.map(|result| self.layout(result)).unwrap_or_default();
        let width = layout.first().map_or(0, |leaf| leaf.bits);
        Ok(match &instruction.operation {
            &Operation::Binary { operator, flags, left, right } => smallvec![self.binary(operator, flags, left, right)],
            &Operation::Compare { predicate, left, right } => {
                let left = self.scalar(left);
                let right = self.scalar(right);
                smallvec![self.cx.dag.setcc(Type::Int(1), left, right, predicate.condition())]
            }
            &Operation::Cast { cast, value } => {
                let value = self.scalar(value);
                let extension = if cast == Cast::SExt { Extension::Sign } else { Extension::Zero };
                smallvec![self.cx.dag.resize(value, width, extension)]
            }
            &Operation::Copy(value) => self.leaves(value),
            &Operation::Freeze(value) => {
                self.leaves(value).into_iter().map(|leaf| self.cx.dag.unary(Op::Freeze, leaf)).collect()
            }
            &Operation::Select { condition, if_true, if_false } => {
                let condition = self.scalar(condition);
                let choices = self.leaves(if_true).into_iter().zip(self.leaves(if_false));
                choices.map(|(then, otherwise)| self.cx.dag.select(condition, then, otherwise)).collect()
            }
            Operation::Address { base, offset, indices } => smallvec![self.address(*base, *offset, indices)],
            &Operation::Load { address, align, volatile } => {
                let whole = MemOperand { volatile, note: self.note(address), ..MemOperand::new(0, align) };
                let address = self.scalar(address);
                self.load(address, &layout, &whole)
            }
            &Operation::Store { value, address, align, volatile } => {
                let whole = MemOperand { volatile, note: self.note(address), ..MemOperand::new(0, align) };
                let address = self.scalar(address);
                self.store(value, address, &whole);
                smallvec![]
            }
            &Operation::Alloca { size, count: None, align } => {
                let slot = self.slot(size, align);
                if let Some(result) = instruction.result {
                    self.function.slots.insert(result, slot);
                }
                smallvec![self.cx.dag.frame_index(slot)]
            }
            &Operation::Alloca { size, count: Some(count), align } => {
                smallvec![self.dynamic_alloca(size, count, align)]
            }
            Operation::Extract { aggregate, leaves } => {
                self.leaves(*aggregate)[leaves.start as usize..leaves.end as usize].into()
            }
            Operation::Insert { aggregate, member, leaves } => {
                let mut all = self.leaves(*aggregate);
                all[leaves.start as usize..leaves.end as usize].copy_from_slice(&self.leaves(*member));
                all
            }
            Operation::Call(call) => self.call(call, instruction.result),
            Operation::Intrinsic { intrinsic, arguments } => self.intrinsic(*intrinsic, arguments, width)?,
            &Operation::VaArg { list } => smallvec![self.variadic_argument(list, width)],
        })
    }

    fn binary(&mut self, operator: BinaryOperator, ir_flags: ir::Flags, left: ValueId, right: ValueId) -> SDValue {
        let op = operation(operator);
        let left = self.scalar(left);
        let right = if matches!(op, Op::Shl | Op::Srl | Op::Sra) {
            self.word(right, Extension::Zero)
        } else {
            self.scalar(right)
        };
        let mut flags = NodeFlags::empty();
        flags.set(NodeFlags::NUW, ir_flags.nuw);
        flags.set(NodeFlags::NSW, ir_flags.nsw);
        flags.set(NodeFlags::EXACT, ir_flags.exact);
        flags.set(NodeFlags::DISJOINT, ir_flags.disjoint);
        let node = SDNode { flags, ..SDNode::new(op, &[self.cx.dag.type_of(left)], &[left, right]) };
        self.cx.dag.intern(node).value()
    }

    /// A shift amount, an index or a size, which the graph always has as an `i32`.
    pub(super) fn word(&mut self, id: ValueId, extension: Extension) -> SDValue {
        if let Some(int) = self.body.as_int(id) {
            return self.cx.dag.int(if extension == Extension::Sign { int.sext(32) } else { int.zext(32) });
        }
        let value = self.scalar(id);
        self.cx.dag.resize(value, 32, extension)
    }

    fn scaled(&mut self, id: ValueId, extension: Extension, scale: u32) -> SDValue {
        let word = self.word(id, extension);
        if scale == 1 { word } else { self.cx.dag.with_constant(Op::Mul, word, scale.into()) }
    }

    /// The constant is added last, where a load or a store can take it as its offset.
    fn address(&mut self, base: ValueId, offset: i32, indices: &[(ValueId, u32)]) -> SDValue {
        let mut address = self.scalar(base);
        for &(index, scale) in indices {
            let bytes = self.scaled(index, Extension::Sign, scale);
            address = self.cx.dag.binary(Op::Add, address, bytes);
        }
        self.cx.dag.offset(address, offset as u32)
    }

    fn note(&self, address: ValueId) -> Note {
        if !self.cx.recorder.is_on {
            return Note::default();
        }
        let (prefix, name) = match &self.body[address].kind {
            ValueKind::Local(name) => ("%ir.", name),
            ValueKind::Constant(leaves) if let [Constant::Address { symbol, offset: 0 }] = leaves[..] => {
                ("@", &self.module[symbol].name)
            }
            ValueKind::Constant(_) => return Note::default(),
        };
        let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._$-".contains(letter));
        if is_plain { Note { name: Some(format!("{prefix}{name}").into()), offset: 0 } } else { Note::default() }
    }

    pub(super) fn load(&mut self, address: SDValue, layout: &[ir::Leaf], whole: &MemOperand) -> Leaves {
        let chain = if whole.volatile { self.chain_after_loads() } else { self.cx.dag.root() };
        let dag = &mut self.cx.dag;
        let mut leaves = Leaves::new();
        let mut chains = Leaves::new();
        for leaf in layout {
            let address = dag.offset(address, leaf.offset);
            let piece = whole.piece(leaf.offset, leaf.bits, Extension::Any);
            let (value, after) = dag.load(Type::Int(leaf.bits), chain, address, piece);
            leaves.push(value);
            chains.push(after);
        }
        if whole.volatile {
            self.set_root_after(&chains);
        } else {
            explain!(self.cx, "The load follows the root, {chain}, and is pending until something may write.", chain);
            self.pending_loads.extend(chains.iter().filter(|chain| chain.node >= self.first_new));
        }
        leaves
    }

    pub(super) fn store(&mut self, value: ValueId, address: SDValue, whole: &MemOperand) {
        let leaves = self.leaves(value);
        let chain = self.chain_after_loads();
        let mut chains = Leaves::new();
        for (leaf, place) in leaves.into_iter().zip(self.layout(value)) {
            let address = self.cx.dag.offset(address, place.offset);
            let piece = whole.piece(place.offset, place.bits, Extension::Any);
            chains.push(self.cx.dag.store(chain, leaf, address, piece));
        }
        self.set_root_after(&chains);
    }

    pub(super) fn set_root_after(&mut self, chains: &[SDValue]) {
        if !chains.is_empty() {
            let root = self.cx.dag.token_factor(chains);
            explain!(self.cx, "{root} becomes the root, so later accesses follow it.", root);
            self.cx.dag.set_root(root);
        }
    }

    /// A node with a result and a chain, which becomes the root.
    pub(super) fn effect_with_result(&mut self, op: Op, operands: &[SDValue]) -> SDValue {
        let operands = [&[self.chain_after_loads()], operands].concat();
        let node = self.cx.dag.node(op, &[Type::WORD, Type::Chain], &operands);
        self.cx.dag.set_root(node.result(1));
        node.value()
    }

    fn dynamic_alloca(&mut self, size: u32, count: ValueId, align: u32) -> SDValue {
        let stack_align = self.cx.function.machine.stack_align;
        let bytes = self.scaled(count, Extension::Zero, size);
        let padded = self.cx.dag.offset(bytes, stack_align - 1);
        let rounded = self.cx.dag.with_constant(Op::And, padded, -i128::from(stack_align));
        let align = self.cx.dag.target_constant(align.max(stack_align));
        self.effect_with_result(Op::DynamicStackalloc, &[rounded, align])
    }

    /// A word at a time. Only the first may need more than a word's alignment.
    fn variadic_argument(&mut self, list: ValueId, width: u32) -> SDValue {
        let list = self.scalar(list);
        let first_align = self.module.types.align(ir::TypeId::int(width)).max(4);
        let mut words = Vec::new();
        for index in 0..width.div_ceil(32) {
            let align = self.cx.dag.target_constant(if index == 0 { first_align } else { 4 });
            words.push(self.effect_with_result(Op::Vaarg, &[list, align]));
        }
        let words = in_memory_order(self.cx, words);
        join_words(&mut self.cx.dag, &words, width)
    }
}
