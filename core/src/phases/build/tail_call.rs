//! Calls that become jumps, so that the callee returns in this function's place.

use super::DagBuilder;
use super::arguments::extension;
use crate::dag::{Extension, MemOperand, Type};
use crate::ir::{Call, Instruction, Linkage, Operation, Terminator, ValueId};
use crate::phases::calls;
use crate::phases::context::explain;
use crate::support::error::{Error, Result};

/// A `musttail` call holds each word of a `byval` argument as a value.
const MOST_STACK_BYTES: u32 = 1 << 16;

impl DagBuilder<'_, '_, '_> {
    /// The instruction's call, if that may be a jump or must be one. `is_last` says that the terminator comes next.
    pub(super) fn as_tail_call<'i>(&self, instruction: &'i Instruction, is_last: bool) -> Option<&'i Call> {
        let Operation::Call(call) = &instruction.operation else { return None };
        if call.must_tail {
            return Some(call);
        }
        if !is_last || !call.tail || !self.jumps_reach_any_function() {
            return None;
        }
        let returned = self.returned_next()?;
        let extends_as_promised =
            [Extension::Any, extension(call.result_abi)].contains(&extension(self.body.result_abi));
        let returns_its_result = returned.is_none() || (returned == instruction.result && extends_as_promised);
        // A linker turns a call to a missing weak function into nothing, which would fall off the end.
        let surely_exists =
            self.direct_callee(call).is_none_or(|callee| self.module[callee].linkage != Linkage::ExternWeak);
        let needs_the_frame =
            instruction.result.is_some_and(|result| self.returns_through_memory(self.body[result].ty))
                || call.arguments.iter().any(|argument| argument.abi.byval.is_some())
                || self.cx.function.frame.save_area_bytes > 0
                || self.cx.function.frame.is_reentered
                || self.assign(&call.arguments, false).stack_bytes > 0;
        if returns_its_result && surely_exists && !needs_the_frame { Some(call) } else { None }
    }

    fn jumps_reach_any_function(&self) -> bool {
        self.cx.target.has_tail_calls() && !self.cx.function.subtarget.no_tail_calls
    }

    /// Makes a call and the `ret` after it one jump.
    pub(super) fn tail_call(&mut self, call: &Call) -> Result<()> {
        explain!(
            self.cx,
            "The function has nothing left to do after this call, so it jumps, and the callee returns for it."
        );
        let entry = self.cx.dag.entry();
        let passed_on = if call.must_tail { self.function.result_address } else { None };
        let result_address = passed_on.map(|register| self.cx.dag.copy_from(entry, register));
        let assigned = self.assign(&call.arguments, result_address.is_some());
        if assigned.stack_bytes > MOST_STACK_BYTES {
            let message = format!("a `musttail` call may pass at most {MOST_STACK_BYTES} bytes on the stack");
            return Err(Error::at(self.cx.dag.origin.span, message));
        }
        let outgoing = self.outgoing(call, result_address, &assigned);

        // The callee has this function's own type, so its arguments on the stack take the place of ours.
        let chain = self.chain_after_loads();
        let mut stores = Vec::new();
        for &(offset, value) in &outgoing.stack {
            let slot = self.cx.fixed_slot(offset as i32);
            let address = self.cx.dag.frame_index(slot);
            stores.push(self.cx.dag.store(chain, value, address, MemOperand::new(32, 4)));
        }
        self.set_root_after(&stores);

        let callee = if self.jumps_reach_any_function() { self.callee(call) } else { self.value(call.callee) };
        let dag = &mut self.cx.dag;
        let operands = calls::glued_operands(dag, dag.root(), Some(callee), &outgoing.registers);
        let jump = dag.value(self.cx.target.family().convention.tail_call(), Type::Chain, &operands);
        dag.set_root(jump);
        Ok(())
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
}
