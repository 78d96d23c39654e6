//! Atomic accesses. Each follows everything before it and becomes the root, so nothing can move across it.

use super::{DagBuilder, Leaves};
use crate::dag::{MemOperand, Op, SDValue, Type};
use crate::ir::{Atomic, AtomicKind, ValueId};

impl DagBuilder<'_, '_, '_> {
    /// The node works on integers, whatever the IR's type is.
    pub(super) fn atomic(&mut self, atomic: &Atomic, result_types: &[Type]) -> Leaves {
        let mut memory = MemOperand {
            volatile: atomic.volatile,
            ordering: Some(atomic.ordering),
            note: self.note(atomic.address),
            ..MemOperand::new(atomic.bits, atomic.align)
        };
        let address = self.value(atomic.address);
        let (op, operands) = match atomic.kind {
            AtomicKind::Load => (Op::AtomicLoad, vec![address]),
            AtomicKind::Store(value) => (Op::AtomicStore, vec![self.bits(value), address]),
            AtomicKind::Update(update, value) => {
                let op = Op::of_atomic_update(update).expect("`prepare` makes a loop of any other");
                (op, vec![address, self.bits(value)])
            }
            AtomicKind::CompareExchange { expected, new, failure } => {
                memory.failure_ordering = Some(failure);
                let op = if result_types.len() == 2 { Op::AtomicCmpSwapWithSuccess } else { Op::AtomicCmpSwap };
                (op, vec![address, self.bits(expected), self.bits(new)])
            }
        };
        let operands = [vec![self.chain_after_loads()], operands].concat();
        let types: Vec<Type> = result_types.iter().map(|ty| ty.as_integer()).chain([Type::Chain]).collect();
        let node = self.cx.dag.access(op, &types, &operands, memory);
        self.set_root_after(&[node.result(result_types.len())]);

        let dag = &mut self.cx.dag;
        result_types.iter().enumerate().map(|(index, ty)| dag.bitcast(node.result(index), *ty)).collect()
    }

    fn bits(&mut self, id: ValueId) -> SDValue {
        let value = self.value(id);
        self.cx.dag.bits_of(value)
    }
}
