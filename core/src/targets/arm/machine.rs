//! What ARM and Thumb1 share after scheduling.

use crate::machine::{Effects, InstrDesc, MachineInstr, PhysReg, RegSet};
use crate::targets::arm::operands::FlagTest;

const MINUS: i32 = 4;
const PLUS: i32 = 5;

pub fn opposite(test: i32) -> i32 {
    test ^ 1
}

/// A comparison with zero never overflows, so "less" is "minus" and "not less" is "plus".
pub fn test_of_sign_or_zero(test: i32) -> Option<i32> {
    const EQ: i32 = FlagTest::Eq as i32;
    const NE: i32 = FlagTest::Ne as i32;
    const LT: i32 = FlagTest::Lt as i32;
    const GE: i32 = FlagTest::Ge as i32;
    match test {
        EQ | NE | MINUS | PLUS => Some(test),
        LT => Some(MINUS),
        GE => Some(PLUS),
        _ => None,
    }
}

/// Exchanges the two inputs of an instruction that allows it.
pub fn commuted(inst: &MachineInstr) -> Option<MachineInstr> {
    inst.has(Effects::COMMUTES).then(|| {
        let mut commuted = inst.clone();
        commuted.operands.swap(1, 2);
        commuted
    })
}

pub fn reading(instruction: &'static InstrDesc, registers: RegSet) -> MachineInstr {
    MachineInstr { implicit_uses: registers, ..MachineInstr::new(instruction, []) }
}

pub fn writing(instruction: &'static InstrDesc, registers: RegSet) -> MachineInstr {
    MachineInstr { implicit_defs: registers, ..MachineInstr::new(instruction, []) }
}

pub fn is_any(inst: &MachineInstr, instructions: &[&'static InstrDesc]) -> bool {
    instructions.iter().any(|instruction| inst.is(instruction))
}

/// Physical registers by their numbers.
pub const fn registers<const N: usize>(numbers: [u8; N]) -> [PhysReg; N] {
    let mut registers = [PhysReg(0); N];
    let mut at = 0;
    while at < N {
        registers[at] = PhysReg(numbers[at]);
        at += 1;
    }
    registers
}
