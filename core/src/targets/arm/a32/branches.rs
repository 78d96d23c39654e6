//! ARM's branches. Each reaches 32 MB, so none needs a longer form.

use super::instructions::BR_JTr;
use super::late_instructions::{BR_JTm, NOP};
use super::machine::ArmMachine;
use crate::machine::directive::{LABEL, WORD};
use crate::machine::{BlockId, MachineInstr, MachineOperand, inst};
use crate::target::machine::{BranchForm, BranchRelaxation};

const REACH: u32 = (1 << 25) - 4;
const LONGEST_LOOP: u32 = 40;

static BRANCH: BranchForm = BranchForm {
    description: "one branch",
    bytes: 4,
    bytes_per_target: 0,
    back: REACH,
    forward: REACH,
    overwrites_link: false,
};

static TABLE: BranchForm = BranchForm {
    description: "a load of pc from a table of addresses",
    bytes: 8,
    bytes_per_target: 4,
    back: u32::MAX,
    forward: u32::MAX,
    overwrites_link: false,
};

impl BranchRelaxation for ArmMachine {
    fn size(&self, inst: &MachineInstr) -> u32 {
        // The only pseudo-instructions that are left stand for exclusive loops.
        if inst.desc.is_pseudo() { LONGEST_LOOP } else { 4 }
    }

    fn branch_forms(&self, branch: &MachineInstr) -> &'static [BranchForm] {
        std::slice::from_ref(if branch.is(&BR_JTr) { &TABLE } else { &BRANCH })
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
        let mut code = vec![inst!(BR_JTm, branch.register(0)), inst!(NOP), inst!(LABEL, label)];
        code.extend(targets.iter().map(|&target| inst!(WORD, target)));
        code
    }
}
