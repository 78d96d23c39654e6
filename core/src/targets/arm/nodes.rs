//! The `ARMISD` operations: what ARM and Thumb1 can do that no generic node says, mostly with the flags.

use super::node_meanings::{addc, adde, cmp, cmpz, mlal, passes, sat, subc, sube};
use super::operands::CONDITIONS;
use crate::dag::Sort::*;
use crate::dag::TargetBehaviour::{self, *};
use crate::dag::{Dag, KnownBits, Op, SDValue, Signature, Sort, TargetOp};
use crate::semantics::Signedness::{Signed, Unsigned};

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

const fn op(name: &'static str, signature: Signature, behaviour: TargetBehaviour, meaning: &'static str) -> TargetOp {
    TargetOp { name, meaning, signature, behaviour, commutative: false, known_bits: |_, _, _| None }
}

pub static ADDC: TargetOp = TargetOp {
    commutative: true,
    ..op("ARMISD::ADDC", STARTS_CARRY, Computes(|_, _, operands, _| addc(operands)), "Adds, and sets the flags.")
};
pub static ADDE: TargetOp = TargetOp {
    commutative: true,
    known_bits: |dag, value, _| carry_read_by(dag, value).map(|_| KnownBits::below_bit(32, 1)),
    ..op(
        "ARMISD::ADDE",
        PASSES_CARRY,
        Computes(|_, _, operands, _| adde(operands)),
        "Adds two values and the carry flag, and sets the flags.",
    )
};
pub static SUBC: TargetOp = op(
    "ARMISD::SUBC",
    STARTS_CARRY,
    Computes(|_, _, operands, _| subc(operands)),
    "Subtracts, and sets the flags. The carry is clear if it borrowed.",
);
pub static SUBE: TargetOp = op(
    "ARMISD::SUBE",
    PASSES_CARRY,
    Computes(|_, _, operands, _| sube(operands)),
    "Subtracts, takes one more off if the carry is clear, and sets the flags.",
);
pub static CMP: TargetOp = op(
    "ARMISD::CMP",
    COMPARES,
    Computes(|_, _, operands, _| cmp(operands)),
    "The flags of a subtraction, without its result.",
);
pub static CMPZ: TargetOp = TargetOp {
    commutative: true,
    ..op(
        "ARMISD::CMPZ",
        COMPARES,
        Computes(|_, _, operands, arbitrary| cmpz(operands, arbitrary)),
        "A comparison of which only the zero flag is read.",
    )
};
pub static CMOV: TargetOp = TargetOp {
    known_bits: |dag, value, of| Some(of(dag[value].operands[0]).either(of(dag[value].operands[1]))),
    ..op(
        "ARMISD::CMOV",
        Signature::fixed(&[Word], &[("else", Word), ("then", Word), TEST, FLAGS]),
        Chooses(passes),
        "The second operand if the flags pass the test, and otherwise the first.",
    )
};
pub static SSAT: TargetOp = op(
    "ARMISD::SSAT",
    SATURATES,
    Computes(|dag, node, operands, _| sat(Signed, dag, node, operands)),
    "The nearest value that the given type holds, as signed.",
);
pub static USAT: TargetOp = TargetOp {
    known_bits: |dag, value, _| Some(KnownBits::below_bit(32, dag.named_width(dag[value].operands[1]))),
    ..op(
        "ARMISD::USAT",
        SATURATES,
        Computes(|dag, node, operands, _| sat(Unsigned, dag, node, operands)),
        "The nearest value to a signed word that the given type holds, as unsigned.",
    )
};
pub static UMLAL: TargetOp = op(
    "ARMISD::UMLAL",
    ACCUMULATES,
    Computes(|_, _, operands, _| mlal(Unsigned, operands)),
    "Adds the product of two unsigned words to a pair, the low word first.",
);
pub static SMLAL: TargetOp = op(
    "ARMISD::SMLAL",
    ACCUMULATES,
    Computes(|_, _, operands, _| mlal(Signed, operands)),
    "Adds the product of two signed words to a pair, the low word first.",
);
pub static BRCOND: TargetOp = op(
    "ARMISD::BRCOND",
    Signature::fixed(&[Chain], &[CHAIN, ("block", Leaf(Op::BasicBlock)), TEST, FLAGS]),
    BranchesIf(passes),
    "Jumps to a block if the flags pass the test.",
);
pub static CALL: TargetOp =
    op("ARMISD::CALL", CALLS, Calls, "Calls a function, whose arguments are in the registers listed.");
pub static TC_RETURN: TargetOp =
    op("ARMISD::TC_RETURN", CALLS, TailCalls, "Jumps to a function, which then returns for this one.");
pub static RET_GLUE: TargetOp = op(
    "ARMISD::RET_GLUE",
    Signature::open(&[Chain], &[CHAIN]),
    Returns,
    "Returns, with the results in the registers listed.",
);

/// The flags whose carry the value is, as 0 or 1: `ADDE 0, 0, flags`.
pub fn carry_read_by(dag: &Dag, value: SDValue) -> Option<SDValue> {
    let [left, right, flags] = dag.as_op(value, Op::Target(&ADDE))?;
    if dag.is_zero(left) && dag.is_zero(right) { Some(flags) } else { None }
}
