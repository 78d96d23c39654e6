//! The program's own calls.

use super::arguments::extension;
use super::block_copies::{BlockCopy, CopySource};
use super::{DagBuilder, Leaves};
use crate::dag::{Detail, Extension, MemOperand, Op, SDValue, Slot, Type, common_alignment};
use crate::ir::{ByVal, Call, Constant, SymbolId, ValueId, ValueKind};
use crate::phases::calls::{self, Outgoing, copy_to_parts};
use crate::phases::context::explain;
use crate::target::{Assignment, Assignments};

impl DagBuilder<'_, '_, '_> {
    /// LLVM's `LowerCall`.
    pub(super) fn call(&mut self, call: &Call, result: Option<ValueId>) -> Leaves {
        let result_slot = result.and_then(|result| self.slot_for_result(result));
        let result_address = result_slot.map(|slot| self.cx.dag.frame_index(slot));
        let assigned = self.assign(&call.arguments, result_address.is_some());
        // The sequence must be open before anything is put on the stack, and a `byval` is copied there at once.
        let has_copies = call.arguments.iter().any(|argument| argument.abi.byval.is_some());
        if has_copies {
            self.start_call(&assigned);
        }
        let outgoing = self.outgoing(call, result_address, &assigned);
        let chain = if has_copies { self.chain_after_loads() } else { self.start_call(&assigned) };
        let chain = outgoing.store_on_stack(self.cx, chain, assigned.stack_bytes);

        let callee = self.callee(call);
        let result_words = match result {
            Some(result) if result_slot.is_none() => self.word_count(result),
            _ => 0,
        };
        let (chain, words) =
            calls::complete(self.cx, chain, callee, &outgoing.registers, assigned.stack_bytes, result_words);
        explain!(
            self.cx,
            "The copies to and from the call's registers are glued to it, so that nothing can come in between."
        );
        self.cx.dag.set_root(chain);

        let layout = result.map(|result| self.layout(result)).unwrap_or_default();
        if let Some((slot, address)) = result_slot.zip(result_address) {
            return self.load(address, &layout, &MemOperand::new(0, slot.align));
        }
        let mut words = words.into_iter();
        let mut leaves = Leaves::new();
        for leaf in layout {
            let own = words.by_ref().take(leaf.ty.words() as usize).collect();
            leaves.push(self.received(own, leaf.ty, call.result_abi));
        }
        leaves
    }

    fn start_call(&mut self, assigned: &Assignments) -> SDValue {
        let chain = self.chain_after_loads();
        let start = calls::start(&mut self.cx.dag, chain, assigned.stack_bytes);
        self.cx.dag.set_root(start);
        start
    }

    /// A slot for the callee to leave its result in, if that is too big for registers.
    fn slot_for_result(&mut self, result: ValueId) -> Option<Slot> {
        let ty = self.body[result].ty;
        if !self.returns_through_memory(ty) {
            return None;
        }
        explain!(self.cx, "The result is too big for registers, so the callee gets the address of a slot for it.");
        let types = &self.module.types;
        Some(self.slot(types.size(ty).unwrap_or(0) as u32, types.align(ty).max(4)))
    }

    pub(super) fn direct_callee(&self, call: &Call) -> Option<SymbolId> {
        match &self.body[call.callee].kind {
            ValueKind::Constant(leaves) if let [Constant::Address { symbol, offset: 0 }] = leaves[..] => Some(symbol),
            _ => None,
        }
    }

    pub(super) fn callee(&mut self, call: &Call) -> SDValue {
        match self.direct_callee(call) {
            Some(symbol) => self.cx.dag.leaf(Op::TargetGlobalAddress, Type::WORD, Detail::Symbol(self.symbol(symbol))),
            None => self.value(call.callee),
        }
    }

    pub(super) fn outgoing(
        &mut self,
        call: &Call,
        result_address: Option<SDValue>,
        assigned: &Assignments,
    ) -> Outgoing {
        let mut arguments: Vec<Vec<SDValue>> = result_address.map(|address| vec![address]).into_iter().collect();
        for argument in &call.arguments {
            for leaf in self.leaves(argument.value) {
                let words = match argument.abi.byval {
                    // Its own arguments may be what is copied, so all is read before any is overwritten.
                    Some(copied) if call.must_tail => self.load_words(leaf, copied, copied.size),
                    Some(copied) => self.pass_by_value(leaf, copied, &assigned.arguments[arguments.len()], assigned),
                    None => self.words_to_pass(leaf, extension(argument.abi)),
                };
                arguments.push(words);
            }
        }
        Outgoing::new(arguments, assigned)
    }

    pub(super) fn words_to_pass(&mut self, value: SDValue, extension: Extension) -> Vec<SDValue> {
        copy_to_parts(&mut self.cx.dag, value, extension, self.cx.target.is_big_endian())
    }

    /// Copies to the stack what does not go in registers, and gives the words that do.
    fn pass_by_value(
        &mut self,
        address: SDValue,
        copied: ByVal,
        assignment: &Assignment,
        assigned: &Assignments,
    ) -> Vec<SDValue> {
        let in_registers = (4 * assignment.registers.len() as u32).min(copied.size);
        if copied.size > in_registers {
            let chain = self.chain_after_loads();
            let destination = calls::outgoing_address(self.cx, assigned.stack_bytes, assignment.stack_offset);
            let rest = self.cx.dag.offset(address, in_registers);
            let length = self.cx.dag.word(copied.size - in_registers);
            let align = common_alignment(copied.align, in_registers);
            let source = CopySource::Memory { address: rest, align, may_overlap: false };
            let root = BlockCopy { destination, align: 4, source, volatile: false }.emit(self.cx, chain, length);
            self.cx.dag.set_root(root);
        }

        self.load_words(address, copied, in_registers)
    }

    /// The first so many bytes of a `byval` argument.
    fn load_words(&mut self, address: SDValue, copied: ByVal, bytes: u32) -> Vec<SDValue> {
        let dag = &mut self.cx.dag;
        let mut words = Vec::new();
        for offset in (0..bytes).step_by(4) {
            // The last word may be short, and what lies past it must not be read.
            let bits = 8 * (copied.size - offset).min(4);
            let address = dag.offset(address, offset);
            let memory = MemOperand::new(bits, common_alignment(copied.align, offset));
            let (word, chain) = dag.load(Type::WORD, dag.root(), address, memory);
            self.pending_loads.push(chain);
            let padding = if self.cx.target.is_big_endian() { 32 - bits } else { 0 };
            words.push(dag.shift(Op::Shl, word, padding));
        }
        words
    }
}
