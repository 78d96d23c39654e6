//! The program's own calls.

use super::arguments::extension;
use super::block_copies::{BlockCopy, CopySource};
use super::{DagBuilder, Leaves};
use crate::dag::{Detail, Extension, MemOperand, Op, SDValue, Slot, Type, common_alignment};
use crate::ir::{ByVal, Call, Constant, Instruction, Linkage, Operation, SymbolId, Terminator, ValueId, ValueKind};
use crate::machine::PhysReg;
use crate::phases::calls::{self, in_memory_order, split_into_words};
use crate::phases::context::explain;
use crate::target::{Assignment, Assignments, WordLocation};

/// A call's arguments, on their way to their places.
#[derive(Default)]
struct Outgoing {
    registers: Vec<(PhysReg, SDValue)>,
    /// Each with its offset from the stack pointer.
    stack: Vec<(u32, SDValue)>,
}

impl DagBuilder<'_, '_, '_> {
    /// LLVM's `LowerCall`.
    pub(super) fn call(&mut self, call: &Call, result: Option<ValueId>) -> Leaves {
        let result_slot = result.and_then(|result| self.slot_for_result(result));
        let result_address = result_slot.map(|slot| self.cx.dag.frame_index(slot));
        let assigned = self.assign(&call.arguments, result_address.is_some());
        let outgoing = self.outgoing(call, result_address, &assigned);

        let chain = self.chain_after_loads();
        let start = calls::start(&mut self.cx.dag, chain, assigned.stack_bytes);
        let mut stores = Vec::new();
        for &(offset, value) in &outgoing.stack {
            let address = self.outgoing_address(&assigned, offset);
            stores.push(self.cx.dag.store(start, value, address, MemOperand::new(32, 4)));
        }
        let chain = if stores.is_empty() { start } else { self.cx.dag.token_factor(&stores) };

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
            let own = words.by_ref().take(leaf.bits.div_ceil(32) as usize).collect();
            leaves.push(self.received(own, leaf.bits, call.result_abi));
        }
        leaves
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

    /// A block's last instruction, if it is a call whose callee can return in this function's place.
    pub(super) fn as_tail_call<'i>(&self, instruction: &'i Instruction) -> Option<&'i Call> {
        let Operation::Call(call) = &instruction.operation else { return None };
        if !call.tail || !self.cx.target.has_tail_calls() || self.cx.function.subtarget.no_tail_calls {
            return None;
        }
        let returned = self.returned_next()?;
        let extends_as_promised =
            [Extension::Any, extension(call.result_abi)].contains(&extension(self.body.result_abi));
        let returns_its_result = returned.is_none() || (returned == instruction.result && extends_as_promised);
        // A linker turns a call to a missing weak function into nothing, which would fall off the end.
        let surely_exists = self.module[self.direct_callee(call)?].linkage != Linkage::ExternWeak;
        let needs_the_frame =
            instruction.result.is_some_and(|result| self.returns_through_memory(self.body[result].ty))
                || call.arguments.iter().any(|argument| argument.abi.byval.is_some())
                || self.cx.function.frame.save_area_bytes > 0
                || self.cx.function.frame.is_reentered
                || self.assign(&call.arguments, false).stack_bytes > 0;
        if returns_its_result && surely_exists && !needs_the_frame { Some(call) } else { None }
    }

    /// Makes a call and the `ret` after it one jump.
    pub(super) fn tail_call(&mut self, call: &Call) {
        explain!(
            self.cx,
            "The function has nothing left to do after this call, so it jumps, and the callee returns for it."
        );
        let assigned = self.assign(&call.arguments, false);
        let outgoing = self.outgoing(call, None, &assigned);
        let chain = self.chain_after_loads();
        let callee = self.callee(call);
        let operands = calls::glued_operands(&mut self.cx.dag, chain, Some(callee), &outgoing.registers);
        let jump = self.cx.dag.value(self.cx.target.family().convention.tail_call(), Type::Chain, &operands);
        self.cx.dag.set_root(jump);
    }

    /// What the function returns, if that is all that follows this block's instructions. A front end gives a function
    /// one `ret`, so it may be a jump away. LLVM copies it here in `dupRetToEnableTailCallOpts`.
    fn returned_next(&self) -> Option<Option<ValueId>> {
        match self.body[self.block].terminator {
            Terminator::Return(returned) => Some(returned),
            Terminator::Jump(next) if self.body[next].instructions.is_empty() => {
                let Terminator::Return(returned) = self.body[next].terminator else { return None };
                let phi = self.body[next].phis.iter().find(|phi| Some(phi.result) == returned);
                Some(phi.map(|phi| phi.value_from(self.block)).or(returned))
            }
            _ => None,
        }
    }

    fn direct_callee(&self, call: &Call) -> Option<SymbolId> {
        match &self.body[call.callee].kind {
            ValueKind::Constant(leaves) if let [Constant::Address { symbol, offset: 0 }] = leaves[..] => Some(symbol),
            _ => None,
        }
    }

    fn callee(&mut self, call: &Call) -> SDValue {
        match self.direct_callee(call) {
            Some(symbol) => self.cx.dag.leaf(Op::TargetGlobalAddress, Type::WORD, Detail::Symbol(self.symbol(symbol))),
            None => self.scalar(call.callee),
        }
    }

    fn outgoing(&mut self, call: &Call, result_address: Option<SDValue>, assigned: &Assignments) -> Outgoing {
        let mut arguments: Vec<Vec<SDValue>> = result_address.map(|address| vec![address]).into_iter().collect();
        for argument in &call.arguments {
            for leaf in self.leaves(argument.value) {
                let words = match argument.abi.byval {
                    Some(copied) => self.pass_by_value(leaf, copied, &assigned.arguments[arguments.len()], assigned),
                    None => self.words_to_pass(leaf, extension(argument.abi)),
                };
                arguments.push(words);
            }
        }
        let mut outgoing = Outgoing::default();
        for (words, assignment) in arguments.into_iter().zip(&assigned.arguments) {
            for (index, word) in words.into_iter().enumerate() {
                match assignment.word(index as u32) {
                    WordLocation::Register(register) => outgoing.registers.push((register, word)),
                    WordLocation::Stack(offset) => outgoing.stack.push((offset, word)),
                }
            }
        }
        outgoing
    }

    pub(super) fn words_to_pass(&mut self, value: SDValue, extension: Extension) -> Vec<SDValue> {
        let words = split_into_words(&mut self.cx.dag, value, extension);
        in_memory_order(self.cx, words)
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
            let destination = self.outgoing_address(assigned, assignment.stack_offset);
            let rest = self.cx.dag.offset(address, in_registers);
            let length = self.cx.dag.word(copied.size - in_registers);
            let align = common_alignment(copied.align, in_registers);
            let source = CopySource::Memory { address: rest, align, may_overlap: false };
            let root = BlockCopy { destination, align: 4, source, volatile: false }.emit(self.cx, chain, length);
            self.cx.dag.set_root(root);
        }

        let dag = &mut self.cx.dag;
        let mut words = Vec::new();
        for offset in (0..in_registers).step_by(4) {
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

    /// LLVM adds to a copy of the stack pointer here. A slot lets alias analysis tell these stores from all others.
    fn outgoing_address(&mut self, assigned: &Assignments, offset: u32) -> SDValue {
        let align = self.cx.function.machine.stack_align;
        let index = self.cx.function.frame.outgoing(assigned.stack_bytes, align);
        let base = self.cx.dag.frame_index(Slot { index, align, fixed_offset: None });
        self.cx.dag.offset(base, offset)
    }
}
