//! The Thumb1 (v6-M) instructions that selection can choose.
//!
//! They are 16 bits long, so they reach only r0 to r7, have small immediates, often overwrite an
//! input, and nearly all set the flags whether that is wanted or not.

use crate::machine::Role::*;
use crate::machine::{ImmediateRange, OperandList, instructions};
use crate::targets::arm::operands::*;
use crate::targets::arm::registers::CALL_CLOBBERED;

pub static THREE_BITS: ImmediateRange = ImmediateRange::between(0, 7);
pub static BYTE: ImmediateRange = ImmediateRange::between(0, 255);
pub static BYTE_OFFSET: ImmediateRange = ImmediateRange::between(0, 31);
pub static HALF_OFFSET: ImmediateRange = ImmediateRange::Between { lowest: 0, highest: 62, step: 2 };
pub static WORD_OFFSET: ImmediateRange = ImmediateRange::Between { lowest: 0, highest: 124, step: 4 };
static SHIFT_AMOUNT: ImmediateRange = ImmediateRange::between(1, 31);

const IMM8: Named = ("imm", Immediate(&BYTE));
const BASE: Named = ("base", Use);
const SLOT: Named = ("slot", Slot);
const SLOT_OFFSET: Named = ("offset", NUMBER.1);

const TWO_ADDRESS: OperandList = &[DST, ("left", Tied(0)), RIGHT];
const WITH_IMM3: OperandList = &[DST, LEFT, ("imm", Immediate(&THREE_BITS))];
const WITH_IMM8: OperandList = &[DST, ("left", Tied(0)), IMM8];
const SHIFT: OperandList = &[DST, VALUE, ("amount", Immediate(&SHIFT_AMOUNT))];

const BARRIER: OperandList = &[("option", Choice(SYSTEM_BARRIERS))];

instructions! {
    /// Puts a byte-sized constant in a register.
    tMOVi8 "movs {dst}, #{imm}" &[DST, IMM8], WRITES_FLAGS | REMATERIALISES;
    /// Loads any constant from a pool of them placed near the code.
    tLDRpci "" &[DST, NUMBER], REMATERIALISES;
    /// Loads a global's address from the pool.
    tLDRLIT_ga_abs "" &[DST, ("symbol", Symbol)], REMATERIALISES;
    /// Computes the address of a stack slot plus a constant.
    tADDframe "" &[DST, SLOT, SLOT_OFFSET], REMATERIALISES;
    /// Chooses one of two registers by the flags. Thumb1 has no conditional move, so it becomes a branch.
    tMOVCCr_pseudo "" &[DST, ("else", Use), ("then", Use), TEST], SELECT | READS_FLAGS;

    /// Adds a constant up to 7.
    tADDi3 "adds {dst}, {left}, #{imm}" WITH_IMM3, WRITES_FLAGS;
    /// Adds a constant up to 255, in place.
    tADDi8 "adds {dst}, #{imm}" WITH_IMM8, WRITES_FLAGS;
    /// Adds a register.
    tADDrr "adds {dst}, {left}, {right}" BINARY, WRITES_FLAGS | COMMUTES;
    /// Subtracts a constant up to 7.
    tSUBi3 "subs {dst}, {left}, #{imm}" WITH_IMM3, WRITES_FLAGS;
    /// Subtracts a constant up to 255, in place.
    tSUBi8 "subs {dst}, #{imm}" WITH_IMM8, WRITES_FLAGS;
    /// Subtracts a register.
    tSUBrr "subs {dst}, {left}, {right}" BINARY, WRITES_FLAGS;
    /// Subtracts from zero.
    tRSB "rsbs {dst}, {value}, #0" UNARY, WRITES_FLAGS;
    /// Adds a register and the carry, and sets the flags.
    tADCS "adcs {dst}, {right}" TWO_ADDRESS, READS_FLAGS | WRITES_FLAGS | COMMUTES;
    /// Subtracts a register and the borrow, and sets the flags.
    tSBCS "sbcs {dst}, {right}" TWO_ADDRESS, READS_FLAGS | WRITES_FLAGS;
    /// Multiplies.
    tMUL "muls {dst}, {right}, {dst}" TWO_ADDRESS, WRITES_FLAGS | COMMUTES;
    /// Bitwise and.
    tAND "ands {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS | COMMUTES;
    /// Bitwise or.
    tORR "orrs {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS | COMMUTES;
    /// Exclusive or.
    tEOR "eors {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS | COMMUTES;
    /// Clears the bits that are set in a register.
    tBIC "bics {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS;
    /// Flips every bit.
    tMVN "mvns {dst}, {value}" UNARY, WRITES_FLAGS;
    /// Shifts left by a constant.
    tLSLri "lsls {dst}, {value}, #{amount}" SHIFT, WRITES_FLAGS;
    /// Shifts right by a constant, filling with zeros.
    tLSRri "lsrs {dst}, {value}, #{amount}" SHIFT, WRITES_FLAGS;
    /// Shifts right by a constant, filling with the sign.
    tASRri "asrs {dst}, {value}, #{amount}" SHIFT, WRITES_FLAGS;
    /// Shifts left by a register.
    tLSLrr "lsls {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS;
    /// Shifts right by a register, filling with zeros.
    tLSRrr "lsrs {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS;
    /// Shifts right by a register, filling with the sign.
    tASRrr "asrs {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS;
    /// Rotates right by a register.
    tROR "rors {dst}, {right}" TWO_ADDRESS, WRITES_FLAGS;
    /// Reverses the bytes.
    tREV "rev {dst}, {value}" UNARY;
    /// Swaps the bytes of each half.
    tREV16 "rev16 {dst}, {value}" UNARY;
    /// Swaps the two low bytes, and extends the sign.
    tREVSH "revsh {dst}, {value}" UNARY;
    /// Keeps the low byte.
    tUXTB "uxtb {dst}, {value}" UNARY;
    /// Keeps the low half.
    tUXTH "uxth {dst}, {value}" UNARY;
    /// Extends the sign of the low byte.
    tSXTB "sxtb {dst}, {value}" UNARY;
    /// Extends the sign of the low half.
    tSXTH "sxth {dst}, {value}" UNARY;

    /// Sets the flags as subtracting a constant would.
    tCMPi8 "cmp {left}, #{imm}" &[LEFT, IMM8], WRITES_FLAGS;
    /// Sets the flags as subtracting a register would.
    tCMPr "cmp {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Sets the flags as adding a register would.
    tCMNz "cmn {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Sets the zero flag if two registers have no bit in common.
    tTST "tst {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Saves the flags in a register.
    t2MRS_M "mrs {dst}, apsr" &[DST], READS_FLAGS;
    /// Sets the flags from a register.
    t2MSR_M "msr APSR_nzcvq, {value}" &[VALUE], WRITES_FLAGS;

    /// Loads a word at a base plus a constant.
    tLDRi "ldr {dst}, [{base}, #{offset}]" &[DST, BASE, ("offset", Immediate(&WORD_OFFSET))], LOAD;
    /// Loads a halfword at a base plus a constant.
    tLDRHi "ldrh {dst}, [{base}, #{offset}]" &[DST, BASE, ("offset", Immediate(&HALF_OFFSET))], LOAD;
    /// Loads a byte at a base plus a constant.
    tLDRBi "ldrb {dst}, [{base}, #{offset}]" &[DST, BASE, ("offset", Immediate(&BYTE_OFFSET))], LOAD;
    /// Loads a word from a stack slot.
    tLDRspi "ldr {dst}, [{slot}, #{offset}]" &[DST, SLOT, SLOT_OFFSET], LOAD;
    /// Loads a word at the sum of two registers.
    tLDRr "ldr {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a halfword at the sum of two registers.
    tLDRHr "ldrh {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a byte at the sum of two registers.
    tLDRBr "ldrb {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a signed halfword at the sum of two registers.
    tLDRSH "ldrsh {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a signed byte at the sum of two registers.
    tLDRSB "ldrsb {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a word, then moves the base past it: an ldm of one register.
    tLDR_postidx "ldm {base}!, {{dst}}" &[DST, ("next", Def), ("base", Tied(1))], LOAD;

    /// Stores a word at a base plus a constant.
    tSTRi "str {value}, [{base}, #{offset}]" &[VALUE, BASE, ("offset", Immediate(&WORD_OFFSET))], STORE;
    /// Stores a halfword at a base plus a constant.
    tSTRHi "strh {value}, [{base}, #{offset}]" &[VALUE, BASE, ("offset", Immediate(&HALF_OFFSET))], STORE;
    /// Stores a byte at a base plus a constant.
    tSTRBi "strb {value}, [{base}, #{offset}]" &[VALUE, BASE, ("offset", Immediate(&BYTE_OFFSET))], STORE;
    /// Stores a word in a stack slot.
    tSTRspi "str {value}, [{slot}, #{offset}]" &[VALUE, SLOT, SLOT_OFFSET], STORE;
    /// Stores a word at the sum of two registers.
    tSTRr "str {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Stores a halfword at the sum of two registers.
    tSTRHr "strh {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Stores a byte at the sum of two registers.
    tSTRBr "strb {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Stores a word, then moves the base past it: an stm of one register.
    tSTR_postidx "stm {base}!, {{value}}" &[("next", EarlyDef), VALUE, ("base", Tied(0))], STORE;

    /// Others see the accesses before it earlier than those after it.
    t2DMB "dmb {option}" BARRIER, SIDE_EFFECT;
    /// Waits until the accesses before it are complete.
    t2DSB "dsb {option}" BARRIER, SIDE_EFFECT;
    /// Fetches the instructions after it anew.
    t2ISB "isb {option}" BARRIER, SIDE_EFFECT;
    /// Makes no code, but keeps the compiler from moving an access across it.
    MEMBARRIER "@MEMBARRIER" &[], SIDE_EFFECT;
    /// Lets the processor rest, or wakes the others.
    tHINT "{hint}" &[("hint", Choice(HINTS))], SIDE_EFFECT;

    /// Jumps to a block.
    tB "b {block}" &[BLOCK], BRANCH;
    /// Jumps to a block if the flags pass the test.
    tBcc "b{test} {block}" &[BLOCK, TEST], BRANCH | CONDITIONAL | READS_FLAGS;
    /// Jumps to the block at an index of a table.
    tBR_JTr "" JUMP_THROUGH_TABLE, BRANCH | WRITES_FLAGS;
    /// Jumps to the block at an address.
    tBRIND "mov pc, {address}" JUMP_TO_ADDRESS, BRANCH | INDIRECT;
    /// Calls a function by name.
    tBL "bl {callee}" &[("callee", Symbol)], CALL | WRITES_FLAGS => CALL_CLOBBERED;
    /// Calls the function at an address.
    tBLXr "blx {callee}" &[("callee", Use)], CALL | WRITES_FLAGS => CALL_CLOBBERED;
    /// Returns.
    tBX_RET "bx lr" &[], RETURN;
    /// Leaves by jumping to the function at an address.
    TCRETURNri "bx {callee}" &[("callee", Use)], RETURN;
    /// Stops the program for a debugger.
    tBKPT "bkpt #0" &[], SIDE_EFFECT;
    /// Stops the program.
    tTRAP "udf #254" &[], SIDE_EFFECT;
}
