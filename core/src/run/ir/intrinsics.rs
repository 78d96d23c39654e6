//! The intrinsics.

use smallvec::smallvec;

use super::{IrInterpreter, Leaves, compute};
use crate::ir::Intrinsic::{self, *};
use crate::run::value::RunValue;
use crate::run::world::{MemoryAccess, RunResult, Stop, World};
use crate::semantics::NodeFlags;

impl IrInterpreter<'_, '_> {
    /// `width` is that of the result, if it is one integer.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[RunValue], width: u32) -> RunResult<Leaves> {
        let cursor = MemoryAccess { is_pointer: true, ..MemoryAccess::plain(32, 4) };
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
            (Trap, _) => return Err(Stop::Trap),
            _ => {
                let operation = intrinsic.arithmetic(width).expect("the rest have no side effects");
                return compute(operation, NodeFlags::empty(), &arguments.iter().collect::<Vec<&RunValue>>());
            }
        }
        Ok(Leaves::new())
    }
}
