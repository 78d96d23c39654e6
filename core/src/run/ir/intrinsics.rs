//! The intrinsics that are not plain arithmetic, and inline assembly.

use smallvec::smallvec;

use super::{IrInterpreter, Leaves};
use crate::ir::Intrinsic::{self, *};
use crate::ir::{InlineAsm, TypeId};
use crate::run::inline_asm;
use crate::run::lanes::{self, regroup};
use crate::run::value::{RunValue, ScalarKind};
use crate::run::world::{MemoryAccess, RunResult, Stop, World};
use crate::support::int::Int;
use crate::target::inline_asm::{AsmInput, AsmOutput, AsmPlan};

impl IrInterpreter<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[RunValue]) -> RunResult<Leaves> {
        let cursor = MemoryAccess { kind: ScalarKind::Pointer, ..MemoryAccess::plain(32, 4) };
        match (intrinsic, arguments) {
            (MemCopy { may_overlap, destination_align, source_align, .. }, [to, from, length]) => {
                self.world.copy((to, destination_align), (from, source_align), length, may_overlap)?;
            }
            (MemSet { align, .. }, [to, byte, length]) => self.world.fill((to, align), byte, length)?,
            (VaStart, [list]) => {
                let first =
                    self.current.variadic_arguments.as_ref().ok_or(Stop::Undefined("a `va_start` with no `...`"))?;
                self.world.store(list, first, cursor)?;
            }
            (VaCopy, [to, from]) => {
                let next = self.world.load(from, cursor)?;
                self.world.store(to, &next, cursor)?;
            }
            (StackSave, _) => {
                let mark = self.world.stack_mark();
                let top = self.world.allocate(0, 1)?;
                self.current.saved_stacks.push((top.clone(), mark));
                return Ok(smallvec![top]);
            }
            (StackRestore, [top]) => {
                let saved = self.current.saved_stacks.iter().rposition(|(saved, _)| saved == top);
                let saved = saved.ok_or(Stop::Undefined("a `stackrestore` of something that was not saved"))?;
                self.world.release(self.current.saved_stacks[saved].1);
                self.current.saved_stacks.truncate(saved + 1);
            }
            (Trap | DebugTrap, _) => return Err(Stop::Trap),
            // They depend on where the code and the frame happen to lie.
            (ReturnAddress | FrameAddress, _) => return Ok(smallvec![RunValue::undef(Int::zero(32))]),
            // A hint or a barrier changes nothing that one thread can see.
            _ => {}
        }
        Ok(Leaves::new())
    }

    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, result: TypeId) -> RunResult<Leaves> {
        let platform = self.platform();
        let allocatable = platform.registers.allocation_order.iter().copied().collect();
        let plan = AsmPlan::new(asm, result, self.module, self.body(), platform.target, allocatable)
            .map_err(|_| Stop::Unknown(asm.text.to_string()))?;
        let mark = self.world.stack_mark();
        let mut inputs = Vec::new();
        for input in &plan.inputs {
            inputs.extend(self.asm_input(*input)?);
        }
        let words = inline_asm::run(&plan.template, &inputs, self.world)?;
        self.world.release(mark);

        let mut rest = &words[..];
        let mut results = Leaves::new();
        for &AsmOutput { ty, address } in &plan.outputs {
            let (own, following) = rest.split_at(ty.as_integer().words() as usize);
            rest = following;
            let bits = regroup(own, 32 * own.len() as u32, platform.is_big_endian)[0].zext(ty.size_in_bits());
            let value = regroup(&[bits], ty.scalar_size_in_bits(), platform.is_big_endian);
            match address.map(|address| self.scalar(address)) {
                Some(address) => lanes::store(self.world, ty, &value, &address, MemoryAccess::plain(0, 1))?,
                None => results.extend(value),
            }
        }
        Ok(results)
    }

    /// The words for one input's registers.
    fn asm_input(&mut self, input: AsmInput) -> RunResult<Leaves> {
        let (value, words) = match input {
            AsmInput::Value(value, words) => (self.leaves(value), words),
            AsmInput::Pointee(address, ty) => {
                let address = self.scalar(address);
                (lanes::load(self.world, ty, &address, MemoryAccess::plain(0, 1))?, ty.as_integer().words())
            }
            AsmInput::AddressOfCopy(value) => {
                let ty = self.body()[value].ty;
                let copy =
                    self.world.allocate(self.types().size(ty).unwrap_or(0) as u32, self.types().align(ty).min(8))?;
                self.store(ty, &self.leaves(value), &copy, 1, false)?;
                return Ok(smallvec![copy]);
            }
        };
        let big_endian = self.platform().is_big_endian;
        let bits = regroup(&value, value[0].width() * value.len() as u32, big_endian);
        Ok(regroup(&[bits[0].zext(32 * words)], 32, big_endian))
    }
}
