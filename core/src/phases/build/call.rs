//! The program's own calls.

use super::arguments::{POINTER, extension};
use super::block_copies::{BlockCopy, Source};
use super::{BlockBuilder, Leaves};
use crate::dag::{Detail, Extension, MemOperand, Op, SDValue, Slot, Type, common_alignment};
use crate::ir::{ByVal, Call, Constant, Instruction, Linkage, Operation, SymbolId, Terminator, ValueId, ValueKind};
use crate::machine::PhysReg;
use crate::phases::calls::{self, in_memory_order, split_into_words};
use crate::phases::context::explain;
use crate::target::{ArgumentShape, Assignment, Assignments, WordLocation};

/// A call's arguments, on their way to their places.
#[derive(Default)]
struct Outgoing {
    registers: Vec<(PhysReg, SDValue)>,
    /// Each with its offset from the stack pointer.
    stack: Vec<(u32, SDValue)>,
}

impl BlockBuilder<'_, '_, '_> {
    pub(super) fn call(&mut self, call: &Call, result: Option<ValueId>) -> Leaves {
        let types = &self.module.types;
        let in_memory = result.map(|result| self.body[result].ty).filter(|ty| self.returns_through_memory(*ty));
        let result_slot = in_memory.map(|ty| {
            explain!(self.cx, "The result is too big for registers, so the callee gets the address of a slot for it.");
            let slot = self.slot(types.size(ty).unwrap_or(0) as u32, types.align(ty).max(4));
            (self.cx.dag.frame_index(slot), slot.align)
        });
        let placed = self.place(call, result_slot.is_some());
        let outgoing = self.outgoing(call, result_slot.map(|(address, _)| address), &placed);

        let chain = self.chain_after_loads();
        let start = calls::start(&mut self.cx.dag, chain, placed.stack_bytes);
        let store = |&(offset, value): &(u32, SDValue)| {
            let address = self.outgoing_address(&placed, offset);
            self.cx.dag.store(start, value, address, MemOperand::new(32, 4))
        };
        let stores: Vec<SDValue> = outgoing.stack.iter().map(store).collect();
        let chain = if stores.is_empty() { start } else { self.cx.dag.token_factor(&stores) };
        let callee = self.callee(call);
        let words = result.filter(|_| result_slot.is_none()).map_or(0, |result| self.word_count(result));
        let (chain, words) = calls::complete(self.cx, chain, callee, &outgoing.registers, placed.stack_bytes, words);
        explain!(
            self.cx,
            "The copies to and from the call's registers are glued to it, so that nothing can come in between."
        );
        self.cx.dag.set_root(chain);

        let (layout, mut words) = (result.map(|result| self.layout(result)).unwrap_or_default(), words.into_iter());
        match result_slot {
            Some((address, align)) => self.load(address, &layout, &MemOperand::new(0, align)),
            None => layout
                .iter()
                .map(|leaf| {
                    self.received(
                        words.by_ref().take(leaf.bits.div_ceil(32) as usize).collect(),
                        leaf.bits,
                        call.result_abi,
                    )
                })
                .collect(),
        }
    }

    /// Makes a block's last instruction and its `ret` one jump, if the callee can return in this function's place.
    pub(super) fn tail_call(&mut self, instruction: &Instruction) -> bool {
        let Operation::Call(call) = &instruction.operation else { return false };
        let Some(returned) = self.returned_next() else { return false };
        let keeps_promise = [Extension::Any, extension(call.result_abi)].contains(&extension(self.body.result_abi));
        let needs_memory = instruction.result.is_some_and(|result| self.returns_through_memory(self.body[result].ty))
            || call.arguments.iter().any(|argument| argument.abi.byval.is_some())
            || self.cx.function.frame.save_area_bytes > 0
            || self.cx.function.frame.is_reentered;
        // A linker turns a call to a missing weak function into nothing, which would fall off the end.
        let may_jump = self.cx.target.has_tail_calls() && !self.cx.function.subtarget.no_tail_calls;
        let is_certain =
            self.direct_callee(call).is_some_and(|symbol| self.module[symbol].linkage != Linkage::ExternWeak);
        let fits = returned.is_none() || returned == instruction.result && keeps_promise;
        if !(call.tail && may_jump && fits && is_certain) || needs_memory {
            return false;
        }
        let placed = self.place(call, false);
        if placed.stack_bytes > 0 {
            return false;
        }
        explain!(
            self.cx,
            "The function has nothing left to do after this call, so it jumps, and the callee returns for it."
        );
        let (outgoing, chain, callee) =
            (self.outgoing(call, None, &placed), self.chain_after_loads(), self.callee(call));
        let operands = calls::glued_operands(&mut self.cx.dag, chain, Some(callee), &outgoing.registers);
        let jump = self.cx.dag.value(self.cx.target.family().convention.tail_call(), Type::Chain, &operands);
        self.cx.dag.set_root(jump);
        true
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

    fn place(&self, call: &Call, has_result_address: bool) -> Assignments {
        let arguments = call.arguments.iter().flat_map(|argument| self.shapes(argument));
        let shapes: Vec<ArgumentShape> = has_result_address.then_some(POINTER).into_iter().chain(arguments).collect();
        self.cx.target.family().convention.assign_arguments(&shapes)
    }

    fn outgoing(&mut self, call: &Call, result_address: Option<SDValue>, placed: &Assignments) -> Outgoing {
        let mut arguments: Vec<Vec<SDValue>> = result_address.map(|address| vec![address]).into_iter().collect();
        for argument in &call.arguments {
            for leaf in self.leaves(argument.value) {
                let words = match argument.abi.byval {
                    Some(copied) => self.pass_by_value(leaf, copied, &placed.arguments[arguments.len()], placed),
                    None => self.words_to_pass(leaf, extension(argument.abi)),
                };
                arguments.push(words);
            }
        }
        let mut outgoing = Outgoing::default();
        for (words, assignment) in arguments.into_iter().zip(&placed.arguments) {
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
        placed: &Assignments,
    ) -> Vec<SDValue> {
        let in_registers = (4 * assignment.registers.len() as u32).min(copied.size);
        if copied.size > in_registers {
            let (chain, destination) =
                (self.chain_after_loads(), self.outgoing_address(placed, assignment.stack_offset));
            let (rest, length) =
                (self.cx.dag.offset(address, in_registers), self.cx.dag.word(copied.size - in_registers));
            let source = Source::Memory {
                address: rest,
                align: common_alignment(copied.align, in_registers),
                may_overlap: false,
            };
            let root = BlockCopy { destination, align: 4, source, volatile: false }.emit(self.cx, chain, length);
            self.cx.dag.set_root(root);
        }
        let word = |offset: u32| {
            // The last word may be short, and what lies past it must not be read.
            let (dag, bits) = (&mut self.cx.dag, 8 * (copied.size - offset).min(4));
            let (chain, address) = (dag.root(), dag.offset(address, offset));
            let (word, chain) =
                dag.load(Type::WORD, chain, address, MemOperand::new(bits, common_alignment(copied.align, offset)));
            self.pending_loads.push(chain);
            dag.shift(Op::Shl, word, if self.cx.target.is_big_endian() { 32 - bits } else { 0 })
        };
        (0..in_registers).step_by(4).map(word).collect()
    }

    /// LLVM adds to a copy of sp here. A slot lets alias analysis tell these stores from all others.
    fn outgoing_address(&mut self, placed: &Assignments, offset: u32) -> SDValue {
        let align = self.cx.function.machine.stack_align;
        let index = self.cx.function.frame.outgoing(placed.stack_bytes, align);
        let base = self.cx.dag.frame_index(Slot { index, align, fixed_offset: None });
        self.cx.dag.offset(base, offset)
    }
}
