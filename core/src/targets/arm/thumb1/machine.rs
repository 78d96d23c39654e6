//! Thumb1, as the phases after scheduling see it.

use super::instructions::*;
use super::late_instructions::*;
use super::{branches, frame};
use crate::machine::{BlockId, Effects, MachineInstr, MachineOperand, PhysReg, inst, pseudo};
use crate::target::machine::{BranchForm, Facts, FrameShape, MachineTarget, Pool, Transfer};
use crate::targets::arm::machine::{self as common, is_any};

pub struct Thumb1Machine;

pub static THUMB1: Thumb1Machine = Thumb1Machine;

static FACTS: Facts = Facts {
    registers: &common::registers([0, 1, 2, 3, 4, 5, 6, 7]),
    frame_registers: common::registers([7, 6]),
    spare: Some(frame::SPARE),
    jump: &tB,
    branch_if: &tBcc,
    select: Some(&tMOVCCr_pseudo),
    load_slot: &tLDRspi,
    store_slot: &tSTRspi,
    push: &tPUSH,
    pop: &tPOP,
    conditional_move: None,
    tail_call: None,
    pool: Some(Pool { load: &tLDRpool, reach: 1020 }),
    // A b reaches 2046 bytes, and no instruction grows to more than 20, its constant included.
    most_without_far_branches: 100,
};

impl MachineTarget for Thumb1Machine {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn size(&self, inst: &MachineInstr) -> u32 {
        if is_any(inst, &[&tBL, &tBfar, &t2MRS_M, &t2MSR_M]) { 4 } else { 2 }
    }

    fn commuted(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        common::commuted(inst)
    }

    fn keeping_flags(&self, constant: &MachineInstr) -> MachineInstr {
        let instruction = if constant.is(&tMOVi8) { &tLDRpci } else { constant.instruction };
        MachineInstr { instruction, ..constant.clone() }
    }

    /// Even a load from the pool is, since all the loads of a constant share one entry.
    fn is_cheap(&self, _: &MachineInstr) -> bool {
        true
    }

    fn lower(&self, inst: &MachineInstr, shape: &FrameShape, flags_live: bool) -> Option<Vec<MachineInstr>> {
        let first = inst.operands.first()?.physical()?;
        Some(if inst.is(&pseudo::COPY) {
            vec![inst!(tMOVr, first, inst.register(1))]
        } else if inst.is(&pseudo::STACK_SAVE) {
            vec![inst!(tMOVr, first, PhysReg::SP)]
        } else if inst.is(&pseudo::STACK_RESTORE) {
            vec![inst!(tMOVr, PhysReg::SP, first)]
        } else if inst.is(&pseudo::DYNAMIC_ALLOCA) {
            frame::allocate(first, inst.register(1), inst.number(2) as u32, shape)
        } else if inst.is(&tLDRpci) && !flags_live {
            frame::computed_constant(first, inst.number(1))?
        } else {
            return None;
        })
    }

    fn prologue_scratch(&self, shape: &FrameShape) -> Option<PhysReg> {
        frame::scratch(shape)
    }

    fn prologue(&self, shape: &FrameShape) -> Vec<MachineInstr> {
        frame::prologue(shape)
    }

    fn epilogue(&self, shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
        frame::epilogue(shape, leave)
    }

    fn address(&self, dst: PhysReg, base: PhysReg, offset: i32, flags_live: bool) -> Vec<MachineInstr> {
        frame::address(dst, base, offset, flags_live)
    }

    fn access_at(&self, access: &MachineInstr, base: PhysReg, offset: i32) -> Option<MachineInstr> {
        let access = access.with_operand(1, base).with_operand(2, offset);
        if base == PhysReg::SP {
            return frame::sp_reaches(offset).then_some(access);
        }
        let instruction = if access.has(Effects::LOAD) { &tLDRi } else { &tSTRi };
        (WORD_OFFSET.contains)(offset).then_some(MachineInstr { instruction, ..access })
    }

    fn is_word_access(&self, inst: &MachineInstr) -> bool {
        is_any(inst, &[&tLDRi, &tSTRi, &tLDRspi, &tSTRspi])
    }

    fn post_incremented_base(&self, inst: &MachineInstr) -> Option<PhysReg> {
        is_any(inst, &[&tLDR_postidx, &tSTR_postidx]).then(|| inst.register(2))
    }

    fn transfer(&self, transfer: &Transfer) -> Option<Vec<MachineInstr>> {
        let &Transfer { is_load, registers, base, offset, flags_live, .. } = transfer;
        let through = |base: PhysReg| {
            transfer.listing(match (is_load, registers.contains(base)) {
                (true, true) => inst!(tLDMIA, base),
                (true, false) => inst!(tLDMIA_UPD, base, base),
                (false, _) => inst!(tSTMIA_UPD, base, base),
            })
        };
        // Unless it is loaded, the base moves. That is fine if it is dead, and otherwise it must move back.
        let is_loaded = is_load && registers.contains(base);
        let can_move = base != PhysReg::SP && (is_loaded || !registers.contains(base));
        let is_spent = is_loaded || transfer.dead.contains(base);
        if can_move && is_spent && offset == 0 {
            return Some(vec![through(base)]);
        }
        let by_fresh_base = transfer.fresh_base().map(|fresh| {
            let mut code = frame::address(fresh, base, offset, flags_live);
            code.push(through(fresh));
            code
        });
        let by_moving = (can_move && !flags_live).then(|| {
            let ahead = (offset != 0).then(|| inst!(tADDi8, base, base, offset));
            let back = (!is_spent).then(|| inst!(tSUBi8, base, base, offset + 4 * registers.count() as i32));
            ahead.into_iter().chain([through(base)]).chain(back).collect()
        });
        let loads_no_literal = |code: &Vec<MachineInstr>| !code.iter().any(|inst| inst.is(&tLDRpci));
        by_fresh_base.into_iter().chain(by_moving).filter(loads_no_literal).min_by_key(Vec::len)
    }

    fn compared_with_zero(&self, inst: &MachineInstr) -> Option<PhysReg> {
        (inst.is(&tCMPi8) && inst.number(1) == 0).then(|| inst.register(0))
    }

    fn setting_flags(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        if inst.is(&tMOVr) && inst.register(1).0 < 8 {
            return Some(MachineInstr { instruction: &tMOVSr, ..inst.clone() });
        }
        (inst.has(Effects::WRITES_FLAGS) && inst.is_pure()).then(|| inst.clone())
    }

    fn test_of_sign_or_zero(&self, test: i32) -> Option<i32> {
        common::test_of_sign_or_zero(test)
    }

    fn opposite(&self, test: i32) -> i32 {
        common::opposite(test)
    }

    fn branch_forms(&self, branch: &MachineInstr) -> &'static [BranchForm] {
        branches::forms(branch)
    }

    fn branch_code(
        &self,
        branch: &MachineInstr,
        form: usize,
        targets: &[BlockId],
        label: MachineOperand,
    ) -> Vec<MachineInstr> {
        branches::code(branch, form, targets, label)
    }

    fn literal<'a>(&self, inst: &'a MachineInstr) -> Option<&'a MachineOperand> {
        is_any(inst, &[&tLDRpci, &tLDRLIT_ga_abs]).then(|| &inst.operands[1])
    }
}
