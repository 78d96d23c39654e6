//! Loads, stores and atomic accesses.

use super::{IrInterpreter, Leaves};
use crate::dag::Op;
use crate::ir::{Atomic, AtomicKind, TypeId};
use crate::run::abi::{by_leaf, leaf_kinds};
use crate::run::value::RunValue;
use crate::run::world::{MemoryAccess, RunResult, World};
use crate::run::{atomic, lanes};
use crate::support::int::Int;

impl IrInterpreter<'_, '_> {
    pub(super) fn load(&mut self, ty: TypeId, address: &RunValue, align: u32, volatile: bool) -> RunResult<Leaves> {
        let events = self.world.event_count();
        let mut loaded = Leaves::new();
        for (leaf, kind) in self.types().leaves(ty).into_iter().zip(leaf_kinds(self.types(), ty)) {
            let access = MemoryAccess { width: 0, align: if leaf.offset == 0 { align } else { 1 }, volatile, kind };
            loaded.extend(lanes::load(self.world, leaf.ty, &address.offset(leaf.offset), access)?);
        }
        self.world.merge_events_after(events);
        Ok(loaded)
    }

    pub(super) fn store(
        &mut self,
        ty: TypeId,
        values: &[RunValue],
        address: &RunValue,
        align: u32,
        volatile: bool,
    ) -> RunResult<()> {
        let events = self.world.event_count();
        let leaves = self.types().leaves(ty);
        for (leaf, lanes) in by_leaf(&leaves, values) {
            let access = MemoryAccess { volatile, ..MemoryAccess::plain(0, if leaf.offset == 0 { align } else { 1 }) };
            lanes::store(self.world, leaf.ty, lanes, &address.offset(leaf.offset), access)?;
        }
        self.world.merge_events_after(events);

        // Storing an aggregate leaves the gaps between its fields undefined.
        let mut end = 0;
        let size = if self.types().value_type(ty).is_some() { 0 } else { self.types().size(ty).unwrap_or(0) as u32 };
        for (start, bytes) in
            leaves.iter().map(|leaf| (leaf.offset, leaf.ty.size_in_bits().div_ceil(8))).chain([(size, 0)])
        {
            if start > end {
                self.world.fill(
                    (&address.offset(end), 1),
                    &RunValue::undef(Int::zero(8)),
                    &RunValue::word(start - end),
                )?;
            }
            end = start + bytes;
        }
        Ok(())
    }

    /// Even a volatile one counts as plain, since a loop or a library may rightly touch the memory more than once.
    pub(super) fn atomic(
        &mut self,
        &Atomic { kind, address, bits, align, .. }: &Atomic,
        result: TypeId,
    ) -> RunResult<Leaves> {
        let address = self.scalar(address);
        match kind {
            AtomicKind::Load => self.load(result, &address, align, false),
            AtomicKind::Store(value) => {
                self.store(self.body()[value].ty, &self.leaves(value), &address, align, false)?;
                Ok(Leaves::new())
            }
            AtomicKind::Update(update, operand) => {
                let ty = self.body()[operand].ty;
                let old = self.load(ty, &address, align, false)?;
                let new: Leaves = old
                    .iter()
                    .zip(&self.leaves(operand))
                    .map(|(old, operand)| atomic::updated(update, old, operand))
                    .collect();
                self.store(ty, &new, &address, align, false)?;
                Ok(old)
            }
            AtomicKind::CompareExchange { expected, new, .. } => {
                let kind = leaf_kinds(self.types(), self.body()[expected].ty)[0];
                let access = MemoryAccess { kind, ..MemoryAccess::plain(bits, align) };
                let values = [self.scalar(expected), self.scalar(new)];
                let mut results: Leaves =
                    atomic::access(self.world, Op::AtomicCmpSwap, &address, &values, access)?.into_iter().collect();
                results.push(atomic::succeeded(&results[0], &values[0]));
                Ok(results)
            }
        }
    }
}
