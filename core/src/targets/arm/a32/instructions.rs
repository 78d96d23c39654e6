//! The ARM v7-A instructions that selection can choose.
//!
//! A name ends in the form of its last operand: `ri` an immediate, `rr` a register, `rsi` a register
//! shifted by an immediate, and `rsr` one shifted by a register.

use crate::machine::Role::*;
use crate::machine::{ImmediateRange, OperandList, RegSet, instructions};
use crate::targets::arm::operands::*;
use crate::targets::arm::registers::{CALL_CLOBBERED, LR, R0, R1, R2, R3, R4, R5, R12};

pub static ROTATED_BYTE: ImmediateRange = ImmediateRange::Rotated { bits: 8 };
pub static HALFWORD: ImmediateRange = ImmediateRange::between(0, 65535);
pub static WORD_OFFSET: ImmediateRange = ImmediateRange::between(-4095, 4095);
pub static HALF_OFFSET: ImmediateRange = ImmediateRange::between(-255, 255);
static SHIFT_AMOUNT: ImmediateRange = ImmediateRange::between(1, 31);
static BIT_NUMBER: ImmediateRange = ImmediateRange::between(0, 31);
static BIT_COUNT: ImmediateRange = ImmediateRange::between(1, 32);
static WHOLE_BYTES: ImmediateRange = ImmediateRange::Between { lowest: 8, highest: 24, step: 8 };

const IMM: Named = ("imm", Immediate(&ROTATED_BYTE));
const SHIFT: Named = ("shift", Choice(SHIFTS));
const AMOUNT: Named = ("amount", Immediate(&SHIFT_AMOUNT));
const FAR: Named = ("offset", Immediate(&WORD_OFFSET));
const NEAR: Named = ("offset", Immediate(&HALF_OFFSET));
const LOWEST: Named = ("lowest", Immediate(&BIT_NUMBER));
const BITS: Named = ("bits", Immediate(&SHIFT_AMOUNT));

const RI: OperandList = &[DST, LEFT, IMM];
const RSI: OperandList = &[DST, LEFT, RIGHT, SHIFT, AMOUNT];
const RSR: OperandList = &[DST, LEFT, RIGHT, SHIFT, ("amount", Use)];
const COMPARE_RSI: OperandList = &[LEFT, RIGHT, SHIFT, AMOUNT];
const ACCUMULATE: OperandList = &[DST, LEFT, RIGHT, ("sum", Use)];
const ADD_ROTATED: OperandList = &[DST, LEFT, RIGHT, ("amount", Immediate(&WHOLE_BYTES))];
const LONG: OperandList = &[("low", Def), ("high", Def), LEFT, RIGHT];
const LONG_ACCUMULATE: OperandList =
    &[("low", Def), ("high", Def), LEFT, RIGHT, ("sum low", Tied(0)), ("sum high", Tied(1))];
const LOAD_FAR: OperandList = &[DST, ("base", Base), FAR];
const LOAD_NEAR: OperandList = &[DST, ("base", Base), NEAR];
const STORE_FAR: OperandList = &[VALUE, ("base", Base), FAR];
const STORE_NEAR: OperandList = &[VALUE, ("base", Base), NEAR];
const LOAD_SCALED: OperandList = &[DST, ("base", Use), ("index", Use), SHIFT, AMOUNT];
const STORE_SCALED: OperandList = &[VALUE, ("base", Use), ("index", Use), SHIFT, AMOUNT];
const LOAD_UPDATE_FAR: OperandList = &[DST, ("next", Def), ("base", Tied(1)), FAR];
const LOAD_UPDATE_NEAR: OperandList = &[DST, ("next", Def), ("base", Tied(1)), NEAR];
const LOAD_UPDATE_INDEXED: OperandList = &[DST, ("next", Def), ("base", Tied(1)), ("index", Use)];
const STORE_UPDATE_INDEXED: OperandList = &[("next", EarlyDef), VALUE, ("base", Tied(0)), ("index", Use)];
const STORE_UPDATE_FAR: OperandList = &[("next", EarlyDef), VALUE, ("base", Tied(0)), FAR];
const STORE_UPDATE_NEAR: OperandList = &[("next", EarlyDef), VALUE, ("base", Tied(0)), NEAR];

const OPERATION: Named = ("operation", Choice(UPDATES));
const SIZE: Named = ("bits", Immediate(&BIT_COUNT));
const UPDATE_LOOP: OperandList =
    &[("dst", EarlyDef), ("new", EarlyDef), ("status", EarlyDef), ("address", Use), VALUE, OPERATION, SIZE];
const SWAP_LOOP: OperandList =
    &[("dst", EarlyDef), ("status", EarlyDef), ("address", Use), ("expected", Use), ("new", Use), SIZE];

// An exclusive access to two words needs an even register and the next, which the allocator cannot promise.
const OLD_FIRST: Named = ("first", FixedDef(R0));
const OLD_SECOND: Named = ("second", FixedDef(R1));
const PAIR_ADDRESS: Named = ("address", FixedUse(R12));
const GIVEN_FIRST: Named = ("given first", FixedUse(R2));
const GIVEN_SECOND: Named = ("given second", FixedUse(R3));
const UPDATE_PAIR_LOOP: OperandList =
    &[OLD_FIRST, OLD_SECOND, PAIR_ADDRESS, GIVEN_FIRST, GIVEN_SECOND, OPERATION, ("order", Choice(BYTE_ORDERS))];
const SWAP_PAIR_LOOP: OperandList = &[
    OLD_FIRST,
    OLD_SECOND,
    PAIR_ADDRESS,
    GIVEN_FIRST,
    GIVEN_SECOND,
    ("new first", FixedUse(R4)),
    ("new second", FixedUse(R5)),
];

instructions! {
    /// Puts a small or rotated constant in a register.
    MOVi "mov {dst}, #{imm}" &[DST, IMM], REMATERIALISES;
    /// Puts the complement of a constant in a register.
    MVNi "mvn {dst}, #{imm}" &[DST, IMM], REMATERIALISES;
    /// Puts a 16-bit constant in a register.
    MOVi16 "movw {dst}, #{imm}" &[DST, ("imm", Immediate(&HALFWORD))], REMATERIALISES;
    /// Puts any constant in a register. It becomes a movw and a movt.
    MOVi32imm "" &[DST, NUMBER], REMATERIALISES;
    /// Puts a global's address in a register. It becomes a movw and a movt.
    MOVaddr "" &[DST, ("symbol", Symbol)], REMATERIALISES;
    /// Shifts or rotates by a constant.
    MOVsi "{shift} {dst}, {value}, #{amount}" &[DST, VALUE, SHIFT, AMOUNT];
    /// Shifts or rotates by the lowest byte of a register.
    MOVsr "{shift} {dst}, {value}, {amount}" &[DST, VALUE, SHIFT, ("amount", Use)];
    /// Flips every bit.
    MVNr "mvn {dst}, {value}" UNARY;
    /// Shifts, and flips every bit.
    MVNsi "mvn {dst}, {value}, {shift} #{amount}" &[DST, VALUE, SHIFT, AMOUNT];
    /// Shifts by a register, and flips every bit.
    MVNsr "mvn {dst}, {value}, {shift} {amount}" &[DST, VALUE, SHIFT, ("amount", Use)];
    /// Takes a register if the flags pass the test.
    MOVCCr "mov{test} {dst}, {then}" &[DST, ELSE, ("then", Use), TEST], SELECT | READS_FLAGS;
    /// Takes a constant if the flags pass the test.
    MOVCCi "mov{test} {dst}, #{imm}" &[DST, ELSE, IMM, TEST], SELECT | READS_FLAGS;
    /// Takes the complement of a constant if the flags pass the test.
    MVNCCi "mvn{test} {dst}, #{imm}" &[DST, ELSE, IMM, TEST], SELECT | READS_FLAGS;

    /// Adds a constant to a register, or to a stack slot's address.
    ADDri "add {dst}, {left}, #{imm}" &[DST, ("left", Base), IMM], REMATERIALISES;
    /// Adds a register.
    ADDrr "add {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Adds a shifted register.
    ADDrsi "add {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Adds a register shifted by another.
    ADDrsr "add {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Subtracts a constant.
    SUBri "sub {dst}, {left}, #{imm}" RI;
    /// Subtracts a register.
    SUBrr "sub {dst}, {left}, {right}" BINARY;
    /// Subtracts a shifted register.
    SUBrsi "sub {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Subtracts a register shifted by another.
    SUBrsr "sub {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Subtracts from a constant.
    RSBri "rsb {dst}, {left}, #{imm}" RI;
    /// Subtracts from a shifted register.
    RSBrsi "rsb {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Subtracts from a register shifted by another.
    RSBrsr "rsb {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Bitwise and with a constant.
    ANDri "and {dst}, {left}, #{imm}" RI;
    /// Bitwise and with a register.
    ANDrr "and {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Bitwise and with a shifted register.
    ANDrsi "and {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Bitwise and with a register shifted by another.
    ANDrsr "and {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Bitwise or with a constant.
    ORRri "orr {dst}, {left}, #{imm}" RI;
    /// Bitwise or with a register.
    ORRrr "orr {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Bitwise or with a shifted register.
    ORRrsi "orr {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Bitwise or with a register shifted by another.
    ORRrsr "orr {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Exclusive or with a constant.
    EORri "eor {dst}, {left}, #{imm}" RI;
    /// Exclusive or with a register.
    EORrr "eor {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Exclusive or with a shifted register.
    EORrsi "eor {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Exclusive or with a register shifted by another.
    EORrsr "eor {dst}, {left}, {right}, {shift} {amount}" RSR;
    /// Clears the bits that are set in a constant.
    BICri "bic {dst}, {left}, #{imm}" RI;
    /// Clears the bits that are set in a register.
    BICrr "bic {dst}, {left}, {right}" BINARY;
    /// Clears the bits that are set in a shifted register.
    BICrsi "bic {dst}, {left}, {right}, {shift} #{amount}" RSI;
    /// Clears the bits that are set in a register shifted by another.
    BICrsr "bic {dst}, {left}, {right}, {shift} {amount}" RSR;

    /// Adds a constant, and sets the flags.
    ADDSri "adds {dst}, {left}, #{imm}" RI, WRITES_FLAGS;
    /// Adds a register, and sets the flags.
    ADDSrr "adds {dst}, {left}, {right}" BINARY, WRITES_FLAGS | COMMUTES;
    /// Subtracts a constant, and sets the flags.
    SUBSri "subs {dst}, {left}, #{imm}" RI, WRITES_FLAGS;
    /// Subtracts a register, and sets the flags.
    SUBSrr "subs {dst}, {left}, {right}" BINARY, WRITES_FLAGS;
    /// Subtracts a shifted register, and sets the flags.
    SUBSrsi "subs {dst}, {left}, {right}, {shift} #{amount}" RSI, WRITES_FLAGS;
    /// Subtracts from a constant, and sets the flags.
    RSBSri "rsbs {dst}, {left}, #{imm}" RI, WRITES_FLAGS;
    /// Adds a constant and the carry.
    ADCri "adc {dst}, {left}, #{imm}" RI, READS_FLAGS;
    /// Adds a register and the carry.
    ADCrr "adc {dst}, {left}, {right}" BINARY, READS_FLAGS | COMMUTES;
    /// Subtracts a constant and the borrow.
    SBCri "sbc {dst}, {left}, #{imm}" RI, READS_FLAGS;
    /// Subtracts a register and the borrow.
    SBCrr "sbc {dst}, {left}, {right}" BINARY, READS_FLAGS;
    /// Subtracts, with the borrow, from a constant.
    RSCri "rsc {dst}, {left}, #{imm}" RI, READS_FLAGS;
    /// Adds a constant and the carry, and sets the flags.
    ADCSri "adcs {dst}, {left}, #{imm}" RI, READS_FLAGS | WRITES_FLAGS;
    /// Adds a register and the carry, and sets the flags.
    ADCSrr "adcs {dst}, {left}, {right}" BINARY, READS_FLAGS | WRITES_FLAGS | COMMUTES;
    /// Subtracts a constant and the borrow, and sets the flags.
    SBCSri "sbcs {dst}, {left}, #{imm}" RI, READS_FLAGS | WRITES_FLAGS;
    /// Subtracts a register and the borrow, and sets the flags.
    SBCSrr "sbcs {dst}, {left}, {right}" BINARY, READS_FLAGS | WRITES_FLAGS;
    /// Subtracts, with the borrow, from a constant, and sets the flags.
    RSCSri "rscs {dst}, {left}, #{imm}" RI, READS_FLAGS | WRITES_FLAGS;

    /// Sets the flags as subtracting a constant would.
    CMPri "cmp {left}, #{imm}" &[LEFT, IMM], WRITES_FLAGS;
    /// Sets the flags as subtracting a register would.
    CMPrr "cmp {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Sets the flags as subtracting a shifted register would.
    CMPrsi "cmp {left}, {right}, {shift} #{amount}" COMPARE_RSI, WRITES_FLAGS;
    /// Sets the flags as adding a constant would.
    CMNri "cmn {left}, #{imm}" &[LEFT, IMM], WRITES_FLAGS;
    /// Sets the flags as adding a register would.
    CMNrr "cmn {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Sets the zero flag if none of a constant's bits is set.
    TSTri "tst {left}, #{imm}" &[LEFT, IMM], WRITES_FLAGS;
    /// Sets the zero flag if two registers have no bit in common.
    TSTrr "tst {left}, {right}" COMPARE, WRITES_FLAGS;
    /// Saves the flags in a register.
    MRS "mrs {dst}, apsr" &[DST], READS_FLAGS;
    /// Sets the flags from a register.
    MSR "msr APSR_nzcvq, {value}" &[VALUE], WRITES_FLAGS;

    /// Multiplies.
    MUL "mul {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Multiplies and adds.
    MLA "mla {dst}, {left}, {right}, {sum}" ACCUMULATE;
    /// Multiplies, and subtracts the product.
    MLS "mls {dst}, {left}, {right}, {sum}" ACCUMULATE;
    /// The 64-bit product of two unsigned words.
    UMULL "umull {low}, {high}, {left}, {right}" LONG;
    /// The 64-bit product of two signed words.
    SMULL "smull {low}, {high}, {left}, {right}" LONG;
    /// Adds the product of two unsigned words to a 64-bit sum.
    UMLAL "umlal {low}, {high}, {left}, {right}" LONG_ACCUMULATE;
    /// Adds the product of two signed words to a 64-bit sum.
    SMLAL "smlal {low}, {high}, {left}, {right}" LONG_ACCUMULATE;
    /// The high word of a signed product.
    SMMUL "smmul {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Adds the high word of a signed product.
    SMMLA "smmla {dst}, {left}, {right}, {sum}" ACCUMULATE;
    /// Multiplies the signed low halves of two registers.
    SMULBB "smulbb {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Multiplies the signed low half of one register by the high half of another.
    SMULBT "smulbt {dst}, {left}, {right}" BINARY;
    /// Multiplies the signed high halves of two registers.
    SMULTT "smultt {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Multiplies a signed word by the low half of another register, and drops the lowest 16 bits.
    SMULWB "smulwb {dst}, {left}, {right}" BINARY;
    /// Multiplies a signed word by the high half of another register, and drops the lowest 16 bits.
    SMULWT "smulwt {dst}, {left}, {right}" BINARY;
    /// Multiplies the signed low halves of two registers, and adds.
    SMLABB "smlabb {dst}, {left}, {right}, {sum}" ACCUMULATE;
    /// Multiplies the signed low half of one register by the high half of another, and adds.
    SMLABT "smlabt {dst}, {left}, {right}, {sum}" ACCUMULATE;
    /// Multiplies the signed high halves of two registers, and adds.
    SMLATT "smlatt {dst}, {left}, {right}, {sum}" ACCUMULATE;

    /// Adds, stopping at the smallest or the largest signed word.
    QADD "qadd {dst}, {left}, {right}" BINARY, COMMUTES;
    /// Subtracts, stopping at the smallest or the largest signed word.
    QSUB "qsub {dst}, {left}, {right}" BINARY;
    /// Doubles a register and adds it, stopping at the limits both times.
    QDADD "qdadd {dst}, {left}, {right}" BINARY;
    /// Doubles a register and subtracts it, stopping at the limits both times.
    QDSUB "qdsub {dst}, {left}, {right}" BINARY;
    /// Gives the nearest value that fits in so many bits, as signed.
    SSAT "ssat {dst}, #{range}, {value}" &[DST, ("range", Immediate(&BIT_COUNT)), VALUE];
    /// Gives the nearest value that fits in so many bits, as unsigned.
    USAT "usat {dst}, #{range}, {value}" &[DST, ("range", Immediate(&BIT_NUMBER)), VALUE];

    /// Counts leading zeros.
    CLZ "clz {dst}, {value}" UNARY;
    /// Reverses the bits.
    RBIT "rbit {dst}, {value}" UNARY;
    /// Reverses the bytes.
    REV "rev {dst}, {value}" UNARY;
    /// Swaps the bytes of each half.
    REV16 "rev16 {dst}, {value}" UNARY;
    /// Swaps the two low bytes, and extends the sign.
    REVSH "revsh {dst}, {value}" UNARY;
    /// Keeps the low byte.
    UXTB "uxtb {dst}, {value}" UNARY;
    /// Keeps the low half.
    UXTH "uxth {dst}, {value}" UNARY;
    /// Extends the sign of the low byte.
    SXTB "sxtb {dst}, {value}" UNARY;
    /// Extends the sign of the low half.
    SXTH "sxth {dst}, {value}" UNARY;
    /// Adds the low byte of a register.
    UXTAB "uxtab {dst}, {left}, {right}" BINARY;
    /// Adds the low half of a register.
    UXTAH "uxtah {dst}, {left}, {right}" BINARY;
    /// Adds the signed low byte of a register.
    SXTAB "sxtab {dst}, {left}, {right}" BINARY;
    /// Adds the signed low half of a register.
    SXTAH "sxtah {dst}, {left}, {right}" BINARY;
    /// Adds one of the upper bytes of a register.
    UXTABrot "uxtab {dst}, {left}, {right}, ror #{amount}" ADD_ROTATED;
    /// Adds two neighbouring bytes of a register.
    UXTAHrot "uxtah {dst}, {left}, {right}, ror #{amount}" ADD_ROTATED;
    /// Adds one of the upper bytes of a register, as signed.
    SXTABrot "sxtab {dst}, {left}, {right}, ror #{amount}" ADD_ROTATED;
    /// Adds two neighbouring bytes of a register, as signed.
    SXTAHrot "sxtah {dst}, {left}, {right}, ror #{amount}" ADD_ROTATED;
    /// Takes out a field of bits, filling with zeros.
    UBFX "ubfx {dst}, {value}, #{lowest}, #{bits}" &[DST, VALUE, LOWEST, BITS], NAMES_FIELD;
    /// Takes out a field of bits, extending its sign.
    SBFX "sbfx {dst}, {value}, #{lowest}, #{bits}" &[DST, VALUE, LOWEST, BITS], NAMES_FIELD;
    /// Clears a field of bits.
    BFC "bfc {dst}, #{lowest}, #{bits}" &[DST, ("value", Tied(0)), LOWEST, BITS], NAMES_FIELD;
    /// Overwrites a field of bits with the low bits of a register.
    BFI "bfi {dst}, {field}, #{lowest}, #{bits}" &[DST, ("value", Tied(0)), ("field", Use), LOWEST, BITS], NAMES_FIELD;

    /// Loads a word at a base plus a constant.
    LDRi12 "ldr {dst}, [{base}, #{offset}]" LOAD_FAR, LOAD;
    /// Loads a word at the sum of two registers.
    LDRrr "ldr {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a word at a base plus a shifted register.
    LDRrs "ldr {dst}, [{base}, {index}, {shift} #{amount}]" LOAD_SCALED, LOAD;
    /// Moves the base, then loads a word there.
    LDR_PRE "ldr {dst}, [{base}, #{offset}]!" LOAD_UPDATE_FAR, LOAD;
    /// Moves the base by a register, then loads a word there.
    LDR_PRE_REG "ldr {dst}, [{base}, {index}]!" LOAD_UPDATE_INDEXED, LOAD;
    /// Loads a word, then moves the base.
    LDR_POST "ldr {dst}, [{base}], #{offset}" LOAD_UPDATE_FAR, LOAD;
    /// Loads a byte at a base plus a constant.
    LDRBi12 "ldrb {dst}, [{base}, #{offset}]" LOAD_FAR, LOAD;
    /// Loads a byte at the sum of two registers.
    LDRBrr "ldrb {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Loads a byte at a base plus a shifted register.
    LDRBrs "ldrb {dst}, [{base}, {index}, {shift} #{amount}]" LOAD_SCALED, LOAD;
    /// Moves the base, then loads a byte there.
    LDRB_PRE "ldrb {dst}, [{base}, #{offset}]!" LOAD_UPDATE_FAR, LOAD;
    /// Moves the base by a register, then loads a byte there.
    LDRB_PRE_REG "ldrb {dst}, [{base}, {index}]!" LOAD_UPDATE_INDEXED, LOAD;
    /// Loads a byte, then moves the base.
    LDRB_POST "ldrb {dst}, [{base}], #{offset}" LOAD_UPDATE_FAR, LOAD;
    /// Loads a halfword at a base plus a constant.
    LDRH "ldrh {dst}, [{base}, #{offset}]" LOAD_NEAR, LOAD;
    /// Loads a halfword at the sum of two registers.
    LDRHrr "ldrh {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Moves the base, then loads a halfword there.
    LDRH_PRE "ldrh {dst}, [{base}, #{offset}]!" LOAD_UPDATE_NEAR, LOAD;
    /// Moves the base by a register, then loads a halfword there.
    LDRH_PRE_REG "ldrh {dst}, [{base}, {index}]!" LOAD_UPDATE_INDEXED, LOAD;
    /// Loads a halfword, then moves the base.
    LDRH_POST "ldrh {dst}, [{base}], #{offset}" LOAD_UPDATE_NEAR, LOAD;
    /// Loads a signed byte at a base plus a constant.
    LDRSB "ldrsb {dst}, [{base}, #{offset}]" LOAD_NEAR, LOAD;
    /// Loads a signed byte at the sum of two registers.
    LDRSBrr "ldrsb {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Moves the base, then loads a signed byte there.
    LDRSB_PRE "ldrsb {dst}, [{base}, #{offset}]!" LOAD_UPDATE_NEAR, LOAD;
    /// Moves the base by a register, then loads a signed byte there.
    LDRSB_PRE_REG "ldrsb {dst}, [{base}, {index}]!" LOAD_UPDATE_INDEXED, LOAD;
    /// Loads a signed byte, then moves the base.
    LDRSB_POST "ldrsb {dst}, [{base}], #{offset}" LOAD_UPDATE_NEAR, LOAD;
    /// Loads a signed halfword at a base plus a constant.
    LDRSH "ldrsh {dst}, [{base}, #{offset}]" LOAD_NEAR, LOAD;
    /// Loads a signed halfword at the sum of two registers.
    LDRSHrr "ldrsh {dst}, [{base}, {index}]" LOAD_INDEXED, LOAD;
    /// Moves the base, then loads a signed halfword there.
    LDRSH_PRE "ldrsh {dst}, [{base}, #{offset}]!" LOAD_UPDATE_NEAR, LOAD;
    /// Moves the base by a register, then loads a signed halfword there.
    LDRSH_PRE_REG "ldrsh {dst}, [{base}, {index}]!" LOAD_UPDATE_INDEXED, LOAD;
    /// Loads a signed halfword, then moves the base.
    LDRSH_POST "ldrsh {dst}, [{base}], #{offset}" LOAD_UPDATE_NEAR, LOAD;

    /// Stores a word at a base plus a constant.
    STRi12 "str {value}, [{base}, #{offset}]" STORE_FAR, STORE;
    /// Stores a word at the sum of two registers.
    STRrr "str {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Stores a word at a base plus a shifted register.
    STRrs "str {value}, [{base}, {index}, {shift} #{amount}]" STORE_SCALED, STORE;
    /// Moves the base, then stores a word there.
    STR_PRE "str {value}, [{base}, #{offset}]!" STORE_UPDATE_FAR, STORE;
    /// Moves the base by a register, then stores a word there.
    STR_PRE_REG "str {value}, [{base}, {index}]!" STORE_UPDATE_INDEXED, STORE;
    /// Stores a word, then moves the base.
    STR_POST "str {value}, [{base}], #{offset}" STORE_UPDATE_FAR, STORE;
    /// Stores a byte at a base plus a constant.
    STRBi12 "strb {value}, [{base}, #{offset}]" STORE_FAR, STORE;
    /// Stores a byte at the sum of two registers.
    STRBrr "strb {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Stores a byte at a base plus a shifted register.
    STRBrs "strb {value}, [{base}, {index}, {shift} #{amount}]" STORE_SCALED, STORE;
    /// Moves the base, then stores a byte there.
    STRB_PRE "strb {value}, [{base}, #{offset}]!" STORE_UPDATE_FAR, STORE;
    /// Moves the base by a register, then stores a byte there.
    STRB_PRE_REG "strb {value}, [{base}, {index}]!" STORE_UPDATE_INDEXED, STORE;
    /// Stores a byte, then moves the base.
    STRB_POST "strb {value}, [{base}], #{offset}" STORE_UPDATE_FAR, STORE;
    /// Stores a halfword at a base plus a constant.
    STRH "strh {value}, [{base}, #{offset}]" STORE_NEAR, STORE;
    /// Stores a halfword at the sum of two registers.
    STRHrr "strh {value}, [{base}, {index}]" STORE_INDEXED, STORE;
    /// Moves the base, then stores a halfword there.
    STRH_PRE "strh {value}, [{base}, #{offset}]!" STORE_UPDATE_NEAR, STORE;
    /// Moves the base by a register, then stores a halfword there.
    STRH_PRE_REG "strh {value}, [{base}, {index}]!" STORE_UPDATE_INDEXED, STORE;
    /// Stores a halfword, then moves the base.
    STRH_POST "strh {value}, [{base}], #{offset}" STORE_UPDATE_NEAR, STORE;

    /// Changes memory indivisibly, and gives what it held. It becomes a loop around ldrex and strex.
    ATOMIC_UPDATE "" UPDATE_LOOP, LOAD | STORE | SIDE_EFFECT | WRITES_FLAGS;
    /// Writes memory if it holds what is expected, and gives what it held. It becomes a loop around ldrex and strex.
    CMP_SWAP "" SWAP_LOOP, LOAD | STORE | SIDE_EFFECT | WRITES_FLAGS;
    /// Reads two words indivisibly. It becomes an ldrexd.
    ATOMIC_LOAD_64 "" &[OLD_FIRST, OLD_SECOND, ("address", FixedUse(R0))], LOAD | SIDE_EFFECT | FIXED_REGISTERS;
    /// Changes two words indivisibly, and gives what they held. It becomes a loop around ldrexd and strexd.
    ATOMIC_UPDATE_64 "" UPDATE_PAIR_LOOP, LOAD | STORE | SIDE_EFFECT | WRITES_FLAGS | FIXED_REGISTERS
        => RegSet::of(&[R4, R5, LR]);
    /// Writes two words if they hold what is expected, and gives what they held. It becomes a loop likewise.
    CMP_SWAP_64 "" SWAP_PAIR_LOOP, LOAD | STORE | SIDE_EFFECT | WRITES_FLAGS | FIXED_REGISTERS => RegSet::of(&[LR]);
    /// Others see the accesses before it earlier than those after it.
    DMB "dmb {option}" &[("option", Choice(BARRIERS))], SIDE_EFFECT;
    /// Waits until the accesses before it are complete.
    DSB "dsb {option}" &[("option", Choice(BARRIERS))], SIDE_EFFECT;
    /// Fetches the instructions after it anew.
    ISB "isb {option}" &[("option", Choice(SYSTEM_BARRIERS))], SIDE_EFFECT;
    /// Makes no code, but keeps the compiler from moving an access across it.
    MEMBARRIER "@MEMBARRIER" &[], SIDE_EFFECT;
    /// Lets the processor rest, or wakes the others.
    HINT "{hint}" &[("hint", Choice(HINTS))], SIDE_EFFECT;

    /// Jumps to a block.
    B "b {block}" &[BLOCK], BRANCH;
    /// Jumps to a block if the flags pass the test.
    Bcc "b{test} {block}" &[BLOCK, TEST], BRANCH | CONDITIONAL | READS_FLAGS;
    /// Jumps to the block at an index of a table.
    BR_JTr "" &[("index", Use), ("table", JumpTable)], BRANCH;
    /// Jumps to the block at an address.
    BX "bx {address}" JUMP_TO_ADDRESS, BRANCH | INDIRECT;
    /// Calls a function by name.
    BL "bl {callee}" &[("callee", Symbol)], CALL | WRITES_FLAGS => CALL_CLOBBERED;
    /// Calls the function at an address.
    BLX "blx {callee}" &[("callee", Use)], CALL | WRITES_FLAGS => CALL_CLOBBERED;
    /// Returns.
    BX_RET "bx lr" &[], RETURN;
    /// Leaves by jumping to a function, which then returns for this one.
    TCRETURNdi "b {callee}" &[("callee", Symbol)], RETURN;
    /// Leaves by jumping to the function at an address.
    TCRETURNri "bx {callee}" &[("callee", Use)], RETURN;
    /// Stops the program for a debugger.
    BKPT "bkpt #0" &[], SIDE_EFFECT;
    /// Stops the program.
    TRAP "udf #65006" &[], SIDE_EFFECT;
}
