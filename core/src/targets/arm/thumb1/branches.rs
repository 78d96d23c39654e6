//! The short and long ways to branch on Thumb1.
//!
//! A conditional branch reaches 256 bytes, a `b` 2 KB and a `bl` 16 MB, each counted from 4 bytes past its start.

use super::instructions::*;
use super::late_instructions::*;
use crate::machine::directive::{ALIGN, HALFWORDS_TO, LABEL};
use crate::machine::{BlockId, MachineInstr, MachineOperand, PhysReg, inst};
use crate::target::machine::BranchForm;
use crate::targets::arm::machine::opposite;

const fn form(description: &'static str, bytes: u32, bytes_per_target: u32, reach: (u32, u32)) -> BranchForm {
    BranchForm { description, bytes, bytes_per_target, back: reach.0, forward: reach.1 }
}

const B_REACH: (u32, u32) = (2046, 2050);
const BL_REACH: (u32, u32) = (1 << 24, 1 << 24);

static JUMP: [BranchForm; 2] = [form("one b", 2, 0, B_REACH), form("a bl that never returns", 4, 0, BL_REACH)];

static CONDITIONAL: [BranchForm; 3] = [
    form("one conditional branch", 2, 0, (254, 258)),
    form("a b, which the opposite test skips", 4, 0, B_REACH),
    form("a bl that never returns, which the opposite test skips", 6, 0, BL_REACH),
];

static TABLE: [BranchForm; 3] = [
    // Its ninth byte is the padding that may follow the table.
    form("a jump by a distance from a table of bytes", 9, 1, (0, 520)),
    form("a jump into a table of b instructions", 6, 2, B_REACH),
    form("a jump into a table of bl instructions", 6, 4, BL_REACH),
];

pub fn forms(branch: &MachineInstr) -> &'static [BranchForm] {
    if branch.is(&tB) {
        &JUMP
    } else if branch.is(&tBcc) {
        &CONDITIONAL
    } else {
        &TABLE
    }
}

pub fn code(branch: &MachineInstr, form: usize, targets: &[BlockId], label: MachineOperand) -> Vec<MachineInstr> {
    let jump = if form + 1 == forms(branch).len() { &tBfar } else { &tB };
    if branch.is(&tB) {
        return vec![inst!(*jump, targets[0])];
    }
    if branch.is(&tBcc) && form == 0 {
        return vec![branch.clone()];
    }
    if branch.is(&tBcc) {
        let skip = inst!(tBcc, label.clone(), opposite(branch.number(1)));
        return vec![skip, inst!(*jump, targets[0]), inst!(LABEL, label)];
    }
    let index = branch.register(0);
    if form > 0 {
        let enter = [inst!(tLSLri, index, index, form as i32), inst!(tADDpc, index), inst!(tNOP), inst!(LABEL, label)];
        return enter.into_iter().chain(targets.iter().map(|&target| inst!(*jump, target))).collect();
    }
    let MachineOperand::Symbol(name, _) = &label else { unreachable!("a label is a symbol") };
    let pc_at_the_jump = MachineOperand::Symbol(name.clone(), 2);
    let mut code = vec![
        inst!(tADDhirr, index, index, PhysReg::PC),
        inst!(tLDRBi, index, index, 4),
        inst!(tLSLri, index, index, 1),
        inst!(tADDpc, index),
        inst!(LABEL, label),
    ];
    code.extend(targets.iter().map(|&target| inst!(HALFWORDS_TO, target, pc_at_the_jump.clone())));
    code.push(inst!(ALIGN, 1));
    code
}
