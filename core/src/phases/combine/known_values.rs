//! Values that are constants in disguise, as their known bits show: `(x << 8) & 255` is always 0.
//!
//! LLVM finds these on its way through `SimplifyDemandedBits` and `SimplifySetCC`.

use crate::dag::{Condition, KnownBits, NodeId, Op, WIDEST_KNOWN};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::support::int::Int;

pub static RULES: &[NativeRule] = &[KNOWN_CONSTANT, KNOWN_COMPARISON];

const KNOWN_CONSTANT: NativeRule = NativeRule {
    name: "known-constant",
    explanation: "When every bit of a value is known, it is a constant.",
    roots: &[
        Op::And,
        Op::Or,
        Op::Xor,
        Op::Shl,
        Op::Srl,
        Op::Sra,
        Op::Mul,
        Op::Mulhu,
        Op::Truncate,
        Op::ZeroExtend,
        Op::SignExtendInreg,
    ],
    needs: "every bit of the result to be known",
    rewrite: known_constant,
};

fn known_constant(cx: &mut Context, id: NodeId) -> Rewrite {
    let known = cx.dag.known_bits(id.value());
    if !known.is_constant() {
        return None;
    }
    explain!(cx, "The bits of {id} are {known}.", id, known);
    by(cx.dag.int(Int::from_u128(known.width, known.ones)))
}

const KNOWN_COMPARISON: NativeRule = NativeRule {
    name: "known-comparison",
    explanation: "A comparison is decided when the known bits leave its operand no way to pass, or none to fail.",
    roots: &[Op::Setcc],
    needs: "a constant on the right, and known bits on the left that decide the test",
    rewrite: known_comparison,
};

fn known_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let [left, right, condition] = cx.dag.operands(id);
    let constant = cx.dag.as_constant(right)?;
    let condition = cx.dag.condition(condition);
    let known = cx.dag.known_bits(left);
    if known.width > WIDEST_KNOWN {
        return None;
    }
    let holds = if condition.is_equality() {
        decide_equality(known, condition, constant)?
    } else {
        decide_order(known, condition, constant)?
    };
    explain!(
        cx,
        "The bits of {left} are {known}, so the test {outcome}.",
        left = cx.dag.fact(left),
        known,
        outcome = if holds { "always passes" } else { "always fails" }
    );
    by(cx.dag.constant(cx.dag[id].types[0], holds.into()))
}

/// One known bit that differs from the constant's shows that the two are unequal.
fn decide_equality(known: KnownBits, condition: Condition, constant: &Int) -> Option<bool> {
    let bits = constant.low_u128();
    let differing = (known.zeros & bits) | (known.ones & !bits);
    if differing == 0 {
        return None;
    }
    Some(condition == Condition::Ne)
}

/// If the smallest and the largest possible value give the same answer, so do all between them.
fn decide_order(known: KnownBits, condition: Condition, constant: &Int) -> Option<bool> {
    let mut smallest = known.ones;
    let mut largest = known.possible();
    let sign = 1 << (known.width - 1);
    let is_sign_unknown = ((known.zeros | known.ones) & sign) == 0;
    if condition.is_signed() && is_sign_unknown {
        smallest |= sign;
        largest &= !sign;
    }
    let for_smallest = condition.holds(&Int::from_u128(known.width, smallest), constant);
    let for_largest = condition.holds(&Int::from_u128(known.width, largest), constant);
    if for_smallest == for_largest { Some(for_smallest) } else { None }
}
