//! The short and long ways to branch on Thumb1, and how far its loads of constants reach.
//!
//! A conditional branch reaches 256 bytes, a `b` 2 KB and a `bl` 16 MB, each counted from 4 bytes past its start.

use super::instructions::*;
use super::late_instructions::*;
use super::machine::Thumb1Machine;
use crate::machine::directive::{ALIGN, LABEL};
use crate::machine::{BlockId, MachineFunction, MachineInstr, MachineOperand, PhysReg, inst, instructions};
use crate::target::machine::{BranchForm, BranchRelaxation, ConstantPool};
use crate::targets::arm::machine::{ASM, is_any, opposite};
use crate::targets::arm::operands::BLOCK;
use crate::targets::arm::registers::PC;

instructions! {
    /// One byte of data: how many halfwords a block lies past a label.
    HALFWORDS_TO ".byte ({block}-({from}))/2" &[BLOCK, ("from", crate::machine::Role::Symbol)];
}

const B: BranchForm = BranchForm {
    description: "one b",
    bytes: 2,
    bytes_per_target: 0,
    back: 2046,
    forward: 2050,
    overwrites_link: false,
};

const BL: BranchForm = BranchForm {
    description: "a bl that never returns",
    bytes: 4,
    bytes_per_target: 0,
    back: 1 << 24,
    forward: 1 << 24,
    overwrites_link: true,
};

static JUMP: [BranchForm; 2] = [B, BL];

static CONDITIONAL: [BranchForm; 3] = [
    BranchForm { description: "one conditional branch", back: 254, forward: 258, ..B },
    BranchForm { description: "a b, which the opposite test skips", bytes: 4, ..B },
    BranchForm { description: "a bl that never returns, which the opposite test skips", bytes: 6, ..BL },
];

static TABLE: [BranchForm; 3] = [
    // Its ninth byte is the padding that may follow the table.
    BranchForm {
        description: "a jump by a distance from a table of bytes",
        bytes: 9,
        bytes_per_target: 1,
        back: 0,
        forward: 520,
        overwrites_link: false,
    },
    BranchForm { description: "a jump into a table of b instructions", bytes: 6, bytes_per_target: 2, ..B },
    BranchForm { description: "a jump into a table of bl instructions", bytes: 6, bytes_per_target: 4, ..BL },
];

static POOL: ConstantPool = ConstantPool { load: &tLDRpool, reach: 1020, overhead: 4 };

/// Whether the function might be too long for a `b`. That reaches 2046 bytes, and no instruction grows to more
/// than 20, its constant included.
pub fn may_need_bl(function: &MachineFunction) -> bool {
    let instructions: usize = function.blocks.iter().map(|block| block.insts.len()).sum();
    let table_entries: usize = function.jump_tables.iter().map(Vec::len).sum();
    let assembly = function.all_insts().filter_map(MachineInstr::inline_asm);
    let assembly_bytes: usize = assembly.map(|template| template.most_bytes(ASM.comment) as usize).sum();
    instructions + table_entries + assembly_bytes.div_ceil(20) > 100
}

impl BranchRelaxation for Thumb1Machine {
    fn size(&self, inst: &MachineInstr) -> u32 {
        if is_any(inst, &[&tBL, &tBfar, &t2MRS_M, &t2MSR_M, &t2DMB, &t2DSB, &t2ISB]) { 4 } else { 2 }
    }

    fn branch_forms(&self, branch: &MachineInstr) -> &'static [BranchForm] {
        if branch.is(&tB) {
            &JUMP
        } else if branch.is(&tBcc) {
            &CONDITIONAL
        } else {
            &TABLE
        }
    }

    fn branch_code(
        &self,
        branch: &MachineInstr,
        form: usize,
        targets: &[BlockId],
        label: MachineOperand,
    ) -> Vec<MachineInstr> {
        let jump = if self.branch_forms(branch)[form].overwrites_link { &tBfar } else { &tB };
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
        if form == 0 {
            return through_table_of_bytes(index, targets, label);
        }
        // The entries of form 1 take 2 bytes each, and those of form 2 take 4.
        let scale = inst!(tLSLri, index, index, form as i32);
        let mut code = vec![scale, inst!(tADDpc, index), inst!(tNOP), inst!(LABEL, label)];
        code.extend(targets.iter().map(|&target| inst!(*jump, target)));
        code
    }

    fn constant_pool(&self) -> Option<&'static ConstantPool> {
        Some(&POOL)
    }

    fn literal<'a>(&self, inst: &'a MachineInstr) -> Option<&'a MachineOperand> {
        if is_any(inst, &[&tLDRpci, &tLDRLIT_ga_abs]) { Some(&inst.operands[1]) } else { None }
    }
}

fn through_table_of_bytes(index: PhysReg, targets: &[BlockId], label: MachineOperand) -> Vec<MachineInstr> {
    let MachineOperand::Symbol(name, _) = &label else { unreachable!("a label is a symbol") };
    let pc_at_the_jump = MachineOperand::Symbol(name.clone(), 2);
    let mut code = vec![
        inst!(tADDhirr, index, index, PC),
        inst!(tLDRBi, index, index, 4),
        inst!(tLSLri, index, index, 1),
        inst!(tADDpc, index),
        inst!(LABEL, label),
    ];
    code.extend(targets.iter().map(|&target| inst!(HALFWORDS_TO, target, pc_at_the_jump.clone())));
    code.push(inst!(ALIGN, 1));
    code
}
