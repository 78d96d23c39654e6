//! The ARM instructions that only `finish` makes. A list of registers is the instruction's implicit registers.

use crate::machine::Role::*;
use crate::machine::{OperandList, instructions};
use crate::targets::arm::operands::*;

const BASE: OperandList = &[("base", Use)];
const OFFSET: Named = ("offset", NUMBER.1);

const ADDRESS: Named = ("address", Use);
const STORE_PAIR_EXCLUSIVE: OperandList = &[("status", Def), ("low", Use), ("high", Use), ADDRESS];

instructions! {
    /// Copies a register.
    MOVr "mov {dst}, {value}" UNARY;
    /// Overwrites the high half of a register.
    MOVTi16 "movt {dst}, #{imm}" &[DST, ("value", Tied(0)), NUMBER];
    /// Puts the low half of an address in a register.
    MOVi16_ga "movw {dst}, :lower16:{symbol}" &[DST, ("symbol", Symbol)];
    /// Overwrites the high half of a register with that of an address.
    MOVTi16_ga "movt {dst}, :upper16:{symbol}" &[DST, ("value", Tied(0)), ("symbol", Symbol)];
    /// Saves registers on the stack.
    PUSH "push {{reads}}" &[], STORE;
    /// Takes registers back from the stack.
    POP "pop {{writes}}" &[], LOAD | SIDE_EFFECT;
    /// Takes registers back from the stack, the last of them into pc, which returns.
    LDMIA_RET "pop {{writes}}" &[], LOAD | RETURN;
    /// Loads consecutive words, the first at the base.
    LDMIA "ldm {base}, {{writes}}" BASE, LOAD;
    /// Loads consecutive words, the first just after the base.
    LDMIB "ldmib {base}, {{writes}}" BASE, LOAD;
    /// Loads consecutive words, the last at the base.
    LDMDA "ldmda {base}, {{writes}}" BASE, LOAD;
    /// Loads consecutive words, the last just before the base.
    LDMDB "ldmdb {base}, {{writes}}" BASE, LOAD;
    /// Loads two consecutive words into an even register and the next.
    LDRD "ldrd {low}, {high}, [{base}, #{offset}]" &[("low", Def), ("high", Def), ("base", Use), OFFSET], LOAD;
    /// Stores consecutive words, the first at the base.
    STMIA "stm {base}, {{reads}}" BASE, STORE;
    /// Stores consecutive words, the first just after the base.
    STMIB "stmib {base}, {{reads}}" BASE, STORE;
    /// Stores consecutive words, the last at the base.
    STMDA "stmda {base}, {{reads}}" BASE, STORE;
    /// Stores consecutive words, the last just before the base.
    STMDB "stmdb {base}, {{reads}}" BASE, STORE;
    /// Stores an even register and the next at two consecutive words.
    STRD "strd {low}, {high}, [{base}, #{offset}]" &[("low", Use), ("high", Use), ("base", Use), OFFSET], STORE;
    /// Jumps to an address in the table that starts two words on, which is where pc points.
    BR_JTm "ldr pc, [pc, {index}, lsl #2]" &[("index", Use)], BRANCH;
    /// Loads, and has the processor watch that address for other writes.
    LDREX "ldrex {dst}, [{address}]" &[DST, ADDRESS], LOAD | SIDE_EFFECT;
    /// Stores only if nothing has written there since the ldrex. The status is 0 if it did store.
    STREX "strex {status}, {value}, [{address}]" &[("status", Def), VALUE, ADDRESS], STORE | SIDE_EFFECT;
    /// Loads two words indivisibly, and has the processor watch them for other writes.
    LDREXD "ldrexd {low}, {high}, [{address}]" &[("low", Def), ("high", Def), ADDRESS], LOAD | SIDE_EFFECT;
    /// Stores two words only if nothing has written there since the ldrexd. The status is 0 if it did store.
    STREXD "strexd {status}, {low}, {high}, [{address}]" STORE_PAIR_EXCLUSIVE, STORE | SIDE_EFFECT;
    /// Stops watching the address of the last ldrex.
    CLREX "clrex" &[], SIDE_EFFECT;
    /// Does nothing.
    NOP "nop" &[];
}
