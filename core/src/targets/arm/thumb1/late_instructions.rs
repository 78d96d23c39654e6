//! The Thumb1 instructions that only `finish` makes. A list of registers is the instruction's implicit registers.

use crate::machine::Role::*;
use crate::machine::{OperandList, instructions};
use crate::targets::arm::operands::*;

const UPDATED_BASE: OperandList = &[("next", Def), ("base", Tied(0))];

instructions! {
    /// Copies any register to any other, and leaves the flags alone.
    tMOVr "mov {dst}, {value}" UNARY;
    /// Copies a register, and sets the flags by its value.
    tMOVSr "movs {dst}, {value}" UNARY, WRITES_FLAGS;
    /// Adds any register to any other, and leaves the flags alone.
    tADDhirr "add {dst}, {right}" &[DST, ("left", Tied(0)), RIGHT];
    /// Adds a multiple of 4, up to 1020, to the stack pointer's value.
    tADDrSPi "add {dst}, {left}, #{imm}" &[DST, LEFT, NUMBER];
    /// Gives up to 508 bytes back to the stack.
    tADDspi "add sp, #{imm}" &[NUMBER], SIDE_EFFECT;
    /// Takes up to 508 bytes from the stack.
    tSUBspi "sub sp, #{imm}" &[NUMBER], SIDE_EFFECT;
    /// Loads a word from a pool, at most 1020 bytes further on.
    tLDRpool "ldr {dst}, {label}" &[DST, ("label", Symbol)];
    /// Saves registers on the stack.
    tPUSH "push {{reads}}" &[], STORE;
    /// Takes registers back from the stack.
    tPOP "pop {{writes}}" &[], LOAD | SIDE_EFFECT;
    /// Takes registers back from the stack, the last of them into pc, which returns.
    tPOP_RET "pop {{writes}}" &[], LOAD | RETURN;
    /// Returns to the address in a register.
    tBX_RET_vararg "bx {address}" &[("address", Use)], RETURN;
    /// Loads consecutive words, one of them over the base.
    tLDMIA "ldm {base}, {{writes}}" &[("base", Use)], LOAD;
    /// Loads consecutive words, and moves the base past them.
    tLDMIA_UPD "ldm {base}!, {{writes}}" UPDATED_BASE, LOAD;
    /// Stores consecutive words, and moves the base past them.
    tSTMIA_UPD "stm {base}!, {{reads}}" UPDATED_BASE, STORE;
    /// Jumps further than b can. It is a call that never returns, so it overwrites lr.
    tBfar "bl {block}" &[BLOCK], BRANCH;
    /// Jumps forward by the bytes in a register, counting from 4 bytes on.
    tADDpc "add pc, {distance}" &[("distance", Use)], BRANCH;
    /// Does nothing.
    tNOP "nop" &[];
}
