//! What ARM and Thumb1 share after scheduling.

use super::registers::{CALLEE_SAVED, LR};
use crate::machine::{AsmInfo, InstrDesc, MachineFunction, MachineInstr, PhysReg, RegSet};
use crate::target::machine::{FrameShape, WordAccess};

pub static ASM: AsmInfo = AsmInfo { comment: "@", shorter_endings: &[(", #0]", "]")] };

/// The test that passes whenever this one fails. Their encodings differ in the lowest bit.
pub fn opposite(test: i32) -> i32 {
    test ^ 1
}

/// The index of the operand that says which test the flags must pass.
pub fn test_operand(inst: &MachineInstr) -> Option<usize> {
    inst.desc.operand_named("test")
}

/// A conditional branch or move, under the opposite test.
pub fn with_opposite_test(inst: &MachineInstr) -> MachineInstr {
    let test = test_operand(inst).expect("it is conditional");
    inst.with_operand(test, opposite(inst.number(test)))
}

/// The parts of a load or a store whose operands are `register, base, offset`.
pub fn word_access(inst: &MachineInstr) -> WordAccess<'_> {
    WordAccess { data: &inst.operands[0], base: &inst.operands[1], offset: inst.number(2), merged_by: "ldm and stm" }
}

/// A function that pushes anything pushes lr too, so that its pop can return.
pub fn with_return_address(saved: RegSet) -> RegSet {
    if saved.is_empty() { saved } else { saved.with(LR) }
}

/// Pushing one register more pads a frame that has no locals, and takes no further instruction.
pub fn padding_register(function: &MachineFunction, shape: &FrameShape) -> Option<PhysReg> {
    if shape.locals > 0 || shape.saved.is_empty() {
        return None;
    }
    (function.allocatable() & (CALLEE_SAVED - shape.saved)).last()
}

/// An instruction with a list of registers that it reads.
pub fn reading(desc: &'static InstrDesc, registers: RegSet) -> MachineInstr {
    MachineInstr { implicit_uses: registers, ..MachineInstr::new(desc, []) }
}

/// An instruction with a list of registers that it writes.
pub fn writing(desc: &'static InstrDesc, registers: RegSet) -> MachineInstr {
    MachineInstr { implicit_defs: registers, ..MachineInstr::new(desc, []) }
}

pub fn is_any(inst: &MachineInstr, descs: &[&'static InstrDesc]) -> bool {
    descs.iter().any(|desc| inst.is(desc))
}
