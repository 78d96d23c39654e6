//! Breaks a correct allocation in each way that it could be wrong, and expects the checker to say so.

use super::check;
use crate::machine::{
    BlockId, FrameIndex, MachineFunction, MachineInstr, MachineOperand, ObjectKind, PhysReg, RegSet, VReg, inst,
    pseudo::*,
};
use crate::targets::arm::tests::function_of;
use crate::targets::arm::thumb1::{instructions::*, machine::THUMB1};

const R0: PhysReg = PhysReg(0);
const R1: PhysReg = PhysReg(1);
const R4: PhysReg = PhysReg(4);
const SPILL: FrameIndex = FrameIndex(1);

/// The checker's complaint about an allocation of a loop with a call, after `spoil` has had its way.
fn complaint(spoil: impl FnOnce(&mut MachineFunction)) -> Option<String> {
    let [argument, seven, phi, sum, with_carry] = [0, 1, 2, 3, 4].map(VReg);
    let [entry, body, exit] = [0, 1, 2].map(BlockId);
    let call = inst!(tBL, MachineOperand::Symbol("f".into(), 0));
    let leave = MachineInstr { implicit_uses: RegSet(1), ..inst!(tBX_RET) };
    let source = function_of(vec![
        vec![inst!(COPY, argument, R0), inst!(tMOVi8, seven, 7), inst!(tB, body)],
        vec![
            inst!(PHI, phi, argument, entry, with_carry, body),
            call.clone(),
            inst!(tADDrr, sum, phi, argument),
            inst!(tADCS, with_carry, sum, seven),
            inst!(tBcc, body, 1),
            inst!(tB, exit),
        ],
        vec![inst!(COPY, R0, with_carry), leave.clone()],
    ]);
    let mut allocated = function_of(vec![
        vec![inst!(tSTRspi, R0, SPILL, 0), inst!(COPY, R4, R0), inst!(tB, body)],
        vec![
            call,
            inst!(tLDRspi, R0, SPILL, 0),
            inst!(tADDrr, R4, R4, R0),
            inst!(tLDRpci, R1, 7),
            inst!(tADCS, R4, R4, R1),
            inst!(tBcc, body, 1),
            inst!(tB, exit),
        ],
        vec![inst!(COPY, R0, R4), leave],
    ]);
    allocated.frame.add(4, 4, ObjectKind::Spill);
    spoil(&mut allocated);
    check::run(&source, &allocated, &THUMB1).err().map(|error| error.message)
}

#[track_caller]
fn assert_caught(words: &str, spoil: impl FnOnce(&mut MachineFunction)) {
    let complaint = complaint(spoil).expect("the checker found nothing wrong");
    assert!(complaint.contains(words), "{complaint}");
}

#[test]
fn a_correct_allocation_passes() {
    assert_eq!(complaint(|_| {}), None);
}

#[test]
fn a_lost_value_is_caught() {
    assert_caught("r0 may not hold %0", |code| _ = code.blocks[0].insts.remove(0));
    assert_caught("r4 may not hold %2", |code| _ = code.blocks[0].insts.remove(1));
    assert_caught("r0 may not hold %0", |code| code.blocks[1].insts.swap(0, 1));
    assert_caught("r1 may not hold %1", |code| code.blocks[1].insts[3] = inst!(tLDRpci, R1, 8));
    assert_caught("r0 may not hold %4", |code| _ = code.blocks[2].insts.remove(0));
}

#[test]
fn a_value_lost_only_the_second_time_round_a_loop_is_caught() {
    assert_caught("r0 may not hold %0", |code| code.blocks[1].insts.insert(5, inst!(tSTRspi, R4, SPILL, 0)));
}

#[test]
fn overwriting_live_flags_is_caught() {
    assert_caught("the flags have been overwritten", |code| code.blocks[1].insts[3] = inst!(tMOVi8, R1, 7));
}

#[test]
fn breaking_an_instruction_s_rules_is_caught() {
    assert_caught("tied operands", |code| code.blocks[1].insts[4] = inst!(tADCS, R0, R4, R1));
    assert_caught("not a register that", |code| code.blocks[1].insts[1] = inst!(tLDRspi, PhysReg(8), SPILL, 0));
    assert_caught("the original has", |code| code.blocks[1].insts[5] = inst!(tBcc, BlockId(2), 1));
    assert_caught("is missing", |code| _ = code.blocks[2].insts.pop());
}
