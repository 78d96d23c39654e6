//! ARM, as the phases after scheduling see it.

use super::frame::{self, add_constant};
use super::instructions::*;
use super::late_instructions::*;
use crate::machine::directive::{LABEL, WORD};
use crate::machine::{BlockId, Effects, MachineInstr, MachineOperand, PhysReg, Role, inst, pseudo};
use crate::target::machine::{BranchForm, Facts, FrameShape, MachineTarget, Transfer};
use crate::targets::arm::machine::{self as common, is_any};

pub struct ArmMachine;

pub static ARM: ArmMachine = ArmMachine;

static FACTS: Facts = Facts {
    // Those that need no saving come first, and then lr, since saving it costs only a push.
    registers: &common::registers([0, 1, 2, 3, 12, 14, 4, 5, 6, 7, 8, 9, 10, 11]),
    frame_registers: common::registers([11, 6]),
    spare: None,
    jump: &B,
    branch_if: &Bcc,
    select: None,
    load_slot: &LDRi12,
    store_slot: &STRi12,
    push: &PUSH,
    pop: &POP,
    conditional_move: Some(&MOVCCr),
    tail_call: Some(&TCRETURNdi),
    pool: None,
    most_without_far_branches: usize::MAX,
};

const BRANCH_REACH: u32 = (1 << 25) - 4;

impl MachineTarget for ArmMachine {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn size(&self, _: &MachineInstr) -> u32 {
        4
    }

    fn commuted(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        if !inst.is(&MOVCCr) {
            return common::commuted(inst);
        }
        let mut commuted = inst.with_operand(3, common::opposite(inst.number(3)));
        commuted.operands.swap(1, 2);
        Some(commuted)
    }

    fn is_cheap(&self, constant: &MachineInstr) -> bool {
        !is_any(constant, &[&MOVi32imm, &MOVaddr])
    }

    fn lower(&self, inst: &MachineInstr, shape: &FrameShape, _: bool) -> Option<Vec<MachineInstr>> {
        let first = inst.operands.first()?.physical()?;
        Some(if inst.is(&pseudo::COPY) {
            vec![inst!(MOVr, first, inst.register(1))]
        } else if inst.is(&pseudo::STACK_SAVE) {
            vec![inst!(MOVr, first, PhysReg::SP)]
        } else if inst.is(&pseudo::STACK_RESTORE) {
            vec![inst!(MOVr, PhysReg::SP, first)]
        } else if inst.is(&pseudo::DYNAMIC_ALLOCA) {
            frame::allocate(first, inst.register(1), inst.number(2) as u32, shape)
        } else if inst.is(&MOVi32imm) {
            let (low, high) = (inst.number(1) & 0xffff, inst.number(1) >> 16 & 0xffff);
            let top = (high != 0).then(|| inst!(MOVTi16, first, first, high));
            [inst!(MOVi16, first, low)].into_iter().chain(top).collect()
        } else if let (true, MachineOperand::Symbol(name, offset)) = (inst.is(&MOVaddr), inst.operands.last()?) {
            // The relocations of movw and movt have room for an offset of only 16 bits.
            let near = if i16::try_from(*offset).is_ok() { *offset } else { 0 };
            let symbol = if near == 0 { name.clone() } else { format!("({name}{near:+})").into() };
            let symbol = MachineOperand::Symbol(symbol, 0);
            let mut code = vec![inst!(MOVi16_ga, first, symbol.clone()), inst!(MOVTi16_ga, first, first, symbol)];
            code.extend(add_constant(first, first, offset - near));
            code
        } else {
            return None;
        })
    }

    fn prologue(&self, shape: &FrameShape) -> Vec<MachineInstr> {
        frame::prologue(shape)
    }

    fn epilogue(&self, shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr> {
        frame::epilogue(shape, leave)
    }

    fn address(&self, dst: PhysReg, base: PhysReg, offset: i32, _: bool) -> Vec<MachineInstr> {
        add_constant(dst, base, offset)
    }

    fn access_at(&self, access: &MachineInstr, base: PhysReg, offset: i32) -> Option<MachineInstr> {
        let fits = matches!(access.instruction.operands[2].1, Role::Immediate(range) if (range.contains)(offset));
        fits.then(|| access.with_operand(1, base).with_operand(2, offset))
    }

    fn is_word_access(&self, inst: &MachineInstr) -> bool {
        is_any(inst, &[&LDRi12, &STRi12])
    }

    fn post_incremented_base(&self, inst: &MachineInstr) -> Option<PhysReg> {
        (is_any(inst, &[&LDR_POST, &STR_POST]) && inst.number(3) == 4).then(|| inst.register(2))
    }

    fn transfer(&self, transfer: &Transfer) -> Option<Vec<MachineInstr>> {
        let &Transfer { is_load, registers, base, offset, .. } = transfer;
        let bytes = 4 * registers.count() as i32;
        let modes = if is_load { [&LDMIA, &LDMIB, &LDMDA, &LDMDB] } else { [&STMIA, &STMIB, &STMDA, &STMDB] };
        if let Some(mode) = [0, 4, 4 - bytes, -bytes].iter().position(|&start| start == offset) {
            return Some(vec![transfer.listing(inst!(*modes[mode], base))]);
        }
        let (low, high) = (registers.iter().next()?, registers.iter().last()?);
        if low.0 % 2 == 0 && high.0 == low.0 + 1 && (HALF_OFFSET.contains)(offset) {
            return Some(vec![inst!(*if is_load { &LDRD } else { &STRD }, low, high, base, offset)]);
        }
        let fresh = transfer.fresh_base()?;
        let mut code = add_constant(fresh, base, offset);
        code.push(transfer.listing(inst!(*modes[0], fresh)));
        Some(code)
    }

    fn compared_with_zero(&self, inst: &MachineInstr) -> Option<PhysReg> {
        (inst.is(&CMPri) && inst.number(1) == 0).then(|| inst.register(0))
    }

    fn setting_flags(&self, inst: &MachineInstr) -> Option<MachineInstr> {
        const TAKE_AN_S: [&str; 11] = ["add", "sub", "rsb", "and", "orr", "eor", "bic", "mov", "mvn", "mul", "{shift}"];
        let mnemonic = inst.instruction.assembly.split(' ').next()?;
        if inst.has(Effects::WRITES_FLAGS) {
            return (!inst.has(Effects::CALL)).then(|| inst.clone());
        }
        TAKE_AN_S.contains(&mnemonic).then(|| MachineInstr { sets_flags: true, ..inst.clone() })
    }

    fn test_of_sign_or_zero(&self, test: i32) -> Option<i32> {
        common::test_of_sign_or_zero(test)
    }

    fn opposite(&self, test: i32) -> i32 {
        common::opposite(test)
    }

    fn branch_forms(&self, branch: &MachineInstr) -> &'static [BranchForm] {
        if branch.is(&BR_JTr) {
            &[BranchForm {
                description: "a load of pc from a table of addresses",
                bytes: 8,
                bytes_per_target: 4,
                back: u32::MAX,
                forward: u32::MAX,
            }]
        } else {
            &[BranchForm {
                description: "one branch",
                bytes: 4,
                bytes_per_target: 0,
                back: BRANCH_REACH,
                forward: BRANCH_REACH,
            }]
        }
    }

    fn branch_code(
        &self,
        branch: &MachineInstr,
        _: usize,
        targets: &[BlockId],
        label: MachineOperand,
    ) -> Vec<MachineInstr> {
        if !branch.is(&BR_JTr) {
            return vec![branch.clone()];
        }
        let jump = [inst!(BR_JTm, branch.register(0)), inst!(NOP), inst!(LABEL, label)];
        jump.into_iter().chain(targets.iter().map(|&target| inst!(WORD, target))).collect()
    }
}
