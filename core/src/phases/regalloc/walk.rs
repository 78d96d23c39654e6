//! Walks forward through a block, giving registers to one instruction after another.
//!
//! At each point the walk knows which value is in which register, and when each value is next read. That is all it
//! needs: a value that is never read again frees its register, and the value that is read last is the one to evict.

use std::borrow::Cow;

use super::intervals::load_together;
use super::state::{Allocator, NEVER};
use crate::machine::{BlockId, Effects, MachineInstr, MachineOperand};
use crate::phases::patch::record_splice;

/// What a backward pass over a block finds for the forward one.
struct Lookahead {
    /// For each value that an instruction names, its next use after that instruction. The walk pops them in order.
    next_uses: Vec<u32>,
    /// Whether the flags are live before each instruction.
    flags_live: Vec<bool>,
}

impl<'a> Allocator<'a> {
    pub fn walk(&mut self, block: BlockId) {
        self.block = block;
        self.index = 0;
        let insts = &*self.with_bases_overwritten_last(block);
        let phis = self.known.function.phis(block);
        let mut ahead = self.look_ahead(insts, phis.len());

        self.record_block(insts);
        self.enter(phis);
        self.record_registers(0);
        self.index = phis.len();
        self.record_progress();

        while self.index < insts.len() {
            let group = next_group(&insts[self.index..]);
            self.step_past(group, &mut ahead);
            self.allocate(group);
            self.record_group(group);
            self.index += group.len();
            self.record_progress();
        }

        self.at_end[block.index()] = self.registers;
        for (value, _) in &self.known.intervals.blocks[block.index()].live_out {
            self.next_use[value.index()] = NEVER;
        }
    }

    fn allocate(&mut self, group: &[MachineInstr]) {
        let (last, copies) = group.split_last().expect("a group has an instruction");
        if last.receives().is_some() {
            self.receive(group);
        } else if !copies.is_empty() || last.has(Effects::CALL | Effects::FIXED_REGISTERS) {
            self.call(copies, last);
        } else if let Some(constant) = last.defined_values().find(|&value| self.known.values.is_deferred(value)) {
            // It gets no register here. Each copy of it will make it afresh.
            self.output.consume(self.block, 1, self.recorder);
            self.tell_deferred(constant);
        } else {
            self.assign(last);
        }
    }

    /// Goes back through the block, which leaves `next_use` as it is at the start.
    fn look_ahead(&mut self, insts: &[MachineInstr], phi_count: usize) -> Lookahead {
        for &(value, distance) in &self.known.intervals.blocks[self.block.index()].live_out {
            self.next_use[value.index()] = insts.len() as u32 + distance;
        }
        let mut next_uses = Vec::with_capacity(3 * insts.len());
        let mut flags_live = vec![self.known.flags.at_end(self.block).flags; insts.len() + 1];
        for (index, inst) in insts.iter().enumerate().skip(phi_count).rev() {
            for value in inst.operands.iter().filter_map(MachineOperand::value) {
                next_uses.push(self.next_use[value.index()]);
            }
            for value in inst.defined_values() {
                self.next_use[value.index()] = NEVER;
            }
            for value in inst.used_values() {
                self.next_use[value.index()] = index as u32;
            }
            flags_live[index] = inst.are_flags_live_before(flags_live[index + 1]);
        }
        Lookahead { next_uses, flags_live }
    }

    /// Moves `next_use` on to after these instructions, so that an input which they read last counts as dead.
    fn step_past(&mut self, group: &[MachineInstr], ahead: &mut Lookahead) {
        self.flags_live = ahead.flags_live[self.index];
        for inst in group {
            for value in inst.operands.iter().rev().filter_map(MachineOperand::value) {
                self.next_use[value.index()] = ahead.next_uses.pop().unwrap_or(NEVER);
            }
        }
    }

    /// A block's instructions, with each load that is to take its base's register moved to the end of its run.
    fn with_bases_overwritten_last(&mut self, block: BlockId) -> Cow<'a, [MachineInstr]> {
        let known = self.known;
        let mut insts = Cow::Borrowed(known.function.insts(block));
        let mut end = 0;
        for run in known.function.insts(block).chunk_by(|first, second| load_together(first, second, known.target)) {
            end += run.len();
            let Some(early) = run[..run.len() - 1].iter().position(|load| self.takes_its_base(load)) else { continue };
            let moved = end - run.len() + early..end;
            insts.to_mut()[moved.clone()].rotate_left(1);
            record_splice(self.recorder, block, moved.clone(), &insts[moved]);
            self.tell_base_overwritten_last(&run[early]);
        }
        insts
    }

    /// Whether a load's result has the same hint as its base.
    fn takes_its_base(&self, load: &MachineInstr) -> bool {
        let Some(access) = self.known.target.mergeable_access(load) else { return false };
        let hinted = |operand: &MachineOperand| self.hinted_register(operand.value()?);
        hinted(access.base).is_some() && hinted(access.base) == hinted(access.data)
    }
}

/// The instructions that are allocated together: the copies out of the registers in which values arrive, or a call or
/// a return with the copies into its registers, or any other instruction alone.
fn next_group(insts: &[MachineInstr]) -> &[MachineInstr] {
    let length = if insts[0].receives().is_some() {
        insts.iter().take_while(|inst| inst.receives().is_some()).count()
    } else {
        insts.iter().take_while(|inst| inst.passes().is_some()).count() + 1
    };
    &insts[..length]
}
