//! Stretches Thumb1's branches, tables and loads of constants across each length at which they stop reaching.
//! The assemblers refuse any that falls short.

use super::{function_of, run_all};
use crate::machine::pseudo::*;
use crate::machine::{BlockId, MachineFunction, MachineInstr, MachineOperand, PhysReg, RegSet, VReg, inst};
use crate::targets::arm::thumb1::instructions::*;

/// In instructions: just short of a conditional branch's reach, a byte table's, a literal load's and a b's.
const NEAR_LIMITS: [u32; 4] = [120, 248, 502, 1016];
const STEPS: u32 = 12;

/// A function whose entry ends with `branches`, and whose block 1 is a loop of about a limit's length.
fn stretched(number: u32, branches: &[MachineInstr], literal_every: u32) -> MachineFunction {
    let [entry, body, exit] = [0, 1, 2].map(BlockId);
    let [argument, one, index, _, count, less, result, first] = [0, 1, 2, 3, 4, 5, 6, 7].map(VReg);
    let start = [inst!(COPY, argument, PhysReg(0)), inst!(tMOVi8, one, 1), inst!(tAND, index, argument, one)];
    let mut long = Vec::new();
    let mut sum = first;
    for done in 0..NEAR_LIMITS[(number / STEPS) as usize] + number % STEPS {
        let (literal, next) = (VReg(sum.0 + 1), VReg(sum.0 + 2));
        let is_literal = done % literal_every == 0;
        long.extend(is_literal.then(|| inst!(tLDRpci, literal, 0x1234_5678 + done as i32)));
        long.push(inst!(tADDrr, next, sum, if is_literal { literal } else { argument }));
        sum = next;
    }
    let phis = vec![inst!(PHI, count, one, entry, less, body), inst!(PHI, first, argument, entry, sum, body)];
    let again = vec![inst!(tSUBi3, less, count, 1), inst!(tCMPi8, less, 0), inst!(tBcc, body, 10), inst!(tB, exit)];
    let mut leave = vec![inst!(PHI, result, argument, entry, sum, body)];
    leave.extend((0..4).map(|register| inst!(COPY, PhysReg(register), result)));
    leave.push(MachineInstr { implicit_uses: RegSet(0b1111), ..inst!(tBX_RET) });
    let function = function_of(vec![[&start, branches].concat(), [phis, long, again].concat(), leave]);
    MachineFunction { vreg_count: sum.0 + 1, jump_tables: vec![vec![body, exit]], ..function }
}

fn sweep(signs: &[&str], branches: &[MachineInstr], literal_every: u32) {
    let count = NEAR_LIMITS.len() as u32 * STEPS;
    run_all(&["thumbv6m"], count, signs, |_, number, _| stretched(number, branches, literal_every));
}

fn choice() -> [MachineInstr; 3] {
    [inst!(tCMPi8, VReg(2), 0), inst!(tBcc, BlockId(2), 0), inst!(tB, BlockId(1))]
}

#[test]
fn branches_grow_just_in_time() {
    sweep(&["becomes a b,", "becomes a bl that never returns, which", "jumps over them"], &choice(), u32::MAX);
}

#[test]
fn jump_tables_grow_just_in_time() {
    let jump = inst!(tBR_JTr, VReg(3), VReg(2), MachineOperand::JumpTable(0));
    sweep(&["table of bytes", "table of b ", "table of bl"], &[jump], u32::MAX);
}

#[test]
fn pools_keep_up_with_a_constant_in_every_other_instruction() {
    sweep(&["jumps over them"], &choice(), 1);
}
