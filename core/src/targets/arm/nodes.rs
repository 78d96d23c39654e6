//! The `ARMISD` operations: what ARM and Thumb1 can do that no generic node says, mostly with the flags.

use super::operands::CONDITIONS;
use crate::dag::Sort::*;
use crate::dag::{Dag, KnownBits, Op, SDValue, Signature, Sort, TargetOp};

pub static ALL: &[&TargetOp] = &[
    &ADDC, &ADDE, &SUBC, &SUBE, &CMP, &CMPZ, &CMOV, &SSAT, &USAT, &UMLAL, &SMLAL, &BRCOND, &CALL, &TC_RETURN, &RET_GLUE,
];

const LEFT: (&str, Sort) = ("left", Word);
const RIGHT: (&str, Sort) = ("right", Word);
const FLAGS: (&str, Sort) = ("flags", Flags);
const TEST: (&str, Sort) = ("test", Choice(CONDITIONS));
const CHAIN: (&str, Sort) = ("chain", Chain);
const STARTS_CARRY: Signature = Signature::fixed(&[Word, Flags], &[LEFT, RIGHT]);
const PASSES_CARRY: Signature = Signature::fixed(&[Word, Flags], &[LEFT, RIGHT, FLAGS]);
const COMPARES: Signature = Signature::fixed(&[Flags], &[LEFT, RIGHT]);
const SATURATES: Signature = Signature::fixed(&[Word], &[("value", Word), ("range", Leaf(Op::ValueType))]);
const ACCUMULATES: Signature = Signature::fixed(&[Word, Word], &[LEFT, RIGHT, ("low", Word), ("high", Word)]);
const CALLS: Signature = Signature::open(&[Chain], &[CHAIN, ("callee", Word)]);

const fn op(name: &'static str, signature: Signature, meaning: &'static str) -> TargetOp {
    TargetOp { name, meaning, signature, commutative: false, known_bits: |_, _, _| None }
}

pub static ADDC: TargetOp =
    TargetOp { commutative: true, ..op("ARMISD::ADDC", STARTS_CARRY, "Adds, and sets the flags.") };
pub static ADDE: TargetOp = TargetOp {
    commutative: true,
    known_bits: |dag, value, _| carry_read_by(dag, value).map(|_| KnownBits::below_bit(32, 1)),
    ..op("ARMISD::ADDE", PASSES_CARRY, "Adds two values and the carry flag, and sets the flags.")
};
pub static SUBC: TargetOp =
    op("ARMISD::SUBC", STARTS_CARRY, "Subtracts, and sets the flags. The carry is clear if it borrowed.");
pub static SUBE: TargetOp =
    op("ARMISD::SUBE", PASSES_CARRY, "Subtracts, takes one more off if the carry is clear, and sets the flags.");
pub static CMP: TargetOp = op("ARMISD::CMP", COMPARES, "The flags of a subtraction, without its result.");
pub static CMPZ: TargetOp =
    TargetOp { commutative: true, ..op("ARMISD::CMPZ", COMPARES, "A comparison of which only the zero flag is read.") };
pub static CMOV: TargetOp = TargetOp {
    known_bits: |dag, value, of| Some(of(dag[value].operands[0]).either(of(dag[value].operands[1]))),
    ..op(
        "ARMISD::CMOV",
        Signature::fixed(&[Word], &[("else", Word), ("then", Word), TEST, FLAGS]),
        "The second operand if the flags pass the test, and otherwise the first.",
    )
};
pub static SSAT: TargetOp = op("ARMISD::SSAT", SATURATES, "The nearest value that the given type holds, as signed.");
pub static USAT: TargetOp = TargetOp {
    known_bits: |dag, value, _| Some(KnownBits::below_bit(32, dag.named_width(dag[value].operands[1]))),
    ..op("ARMISD::USAT", SATURATES, "The nearest value to a signed word that the given type holds, as unsigned.")
};
pub static UMLAL: TargetOp =
    op("ARMISD::UMLAL", ACCUMULATES, "Adds the product of two unsigned words to a pair, the low word first.");
pub static SMLAL: TargetOp =
    op("ARMISD::SMLAL", ACCUMULATES, "Adds the product of two signed words to a pair, the low word first.");
pub static BRCOND: TargetOp = op(
    "ARMISD::BRCOND",
    Signature::fixed(&[Chain], &[CHAIN, ("block", Leaf(Op::BasicBlock)), TEST, FLAGS]),
    "Jumps to a block if the flags pass the test.",
);
pub static CALL: TargetOp = op("ARMISD::CALL", CALLS, "Calls a function, whose arguments are in the registers listed.");
pub static TC_RETURN: TargetOp =
    op("ARMISD::TC_RETURN", CALLS, "Jumps to a function, which then returns for this one.");
pub static RET_GLUE: TargetOp =
    op("ARMISD::RET_GLUE", Signature::open(&[Chain], &[CHAIN]), "Returns, with the results in the registers listed.");

/// The flags whose carry the value is, as 0 or 1: `ADDE 0, 0, flags`.
pub fn carry_read_by(dag: &Dag, value: SDValue) -> Option<SDValue> {
    let [left, right, flags] = dag.as_op(value, Op::Target(&ADDE))?;
    (dag.is_zero(left) && dag.is_zero(right)).then_some(flags)
}
