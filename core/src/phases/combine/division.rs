//! Division is a library call on these targets, so it pays to share one, or to multiply instead.

use num_bigint::BigInt;

use crate::dag::{Dag, NodeFlags, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, replace};
use crate::request::Phase;
use crate::support::int::Int;

pub static EXACT: &[NativeRule] = &[DIVIDE_EXACTLY];

pub static RULES: &[NativeRule] = &[DIVIDE_BY_MULTIPLYING, SHARE_DIVISION];

const DIVIDE_EXACTLY: NativeRule = NativeRule {
    name: "divide-exactly",
    explanation: "A division that leaves no remainder, as in the difference of two pointers, only undoes a \
                  multiplication. A shift undoes the divisor's factors of two, and every odd number has another that \
                  multiplies it to 1, once that wraps.",
    roots: &[Op::Udiv, Op::Sdiv],
    needs: "the `exact` flag and a constant divisor, in `combine1`",
    rewrite: divide_exactly,
};

fn divide_exactly(cx: &mut Context, id: NodeId) -> Rewrite {
    let is_exact = cx.dag[id].flags.contains(NodeFlags::EXACT) && cx.phase == Phase::Combine1;
    let [dividend, divisor] = cx.dag.operands(id);
    let constant = cx.dag.as_constant(divisor).filter(|constant| is_exact && !constant.is_zero())?;
    let twos = constant.trailing_zeros();
    let (shift, odd) =
        if cx.dag[id].op == Op::Sdiv { (Op::Sra, constant.ashr(twos)) } else { (Op::Srl, constant.lshr(twos)) };
    // An odd number is its own inverse in the lowest three bits, and each of Newton's steps doubles that count.
    let step = |guess: Int, _| guess.mul(&Int::new(odd.width(), 2).sub(&odd.mul(&guess)));
    let inverse = (0..odd.width().ilog2()).fold(odd.clone(), step);
    explain!(cx, "{id} is exact, and {odd} times {inverse} wraps round to 1.", id, odd, inverse = inverse.clone());
    let shifted = cx.dag.shift(shift, dividend, twos);
    by(cx.dag.with_int(Op::Mul, shifted, inverse))
}

const DIVIDE_BY_MULTIPLYING: NativeRule = NativeRule {
    name: "divide-by-multiplying",
    explanation: "Dividing by a constant is multiplying by its reciprocal. The reciprocal is scaled up to a whole \
                  number, and the high half of the product scales it down again.",
    roots: &[Op::Udiv, Op::Sdiv, Op::Urem, Op::Srem],
    needs: "a 32-bit constant divisor that is no power of two, on a target with a long multiply",
    rewrite: divide_by_multiplying,
};

fn divide_by_multiplying(cx: &mut Context, id: NodeId) -> Rewrite {
    let (op, [dividend, divisor]) = (cx.dag[id].op, cx.dag.operands(id));
    let has_long_multiply = cx.is_operation_legal(Op::UmulLohi, Type::WORD) && cx.phase < Phase::Legalize;
    let constant = cx.dag.as_constant(divisor).filter(|constant| constant.width() == 32 && has_long_multiply)?.clone();
    let is_signed = matches!(op, Op::Sdiv | Op::Srem);
    let magnitude = if is_signed && constant.is_negative() { constant.neg() } else { constant.clone() };
    if magnitude.count_ones() < 2 {
        return None;
    }
    let bits = if is_signed { 31 } else { cx.dag.known_bits(dividend).active_bits() };
    let (reciprocal, shift) = reciprocal(&magnitude.unsigned(), bits);
    explain!(
        cx,
        "1/{magnitude} is close enough to {reciprocal} / 2^{power}.",
        magnitude = magnitude.unsigned().to_string(),
        reciprocal = reciprocal.to_string(),
        power = 32 + shift
    );
    let dag = &mut cx.dag;
    let quotient = match is_signed {
        false => unsigned_quotient(dag, dividend, &reciprocal, shift),
        true => signed_quotient(dag, dividend, &reciprocal, shift),
    };
    let quotient = if magnitude == constant { quotient } else { dag.negate(quotient) };
    if matches!(op, Op::Udiv | Op::Sdiv) {
        return by(quotient);
    }
    let product = dag.binary(Op::Mul, quotient, divisor);
    by(dag.binary(Op::Sub, dividend, product))
}

/// The smallest shift, with `m` = 2^(32 + shift) / divisor rounded up, such that the error of `m` stays
/// below one step of the quotient for every dividend up to 2^bits (Granlund and Montgomery, 1994).
fn reciprocal(divisor: &BigInt, bits: u32) -> (BigInt, u32) {
    let attempt = |shift: u32| {
        let scale = BigInt::from(1) << (32 + shift);
        let rounded_up = &scale / divisor + 1;
        (((&rounded_up * divisor - &scale) << bits) <= scale).then_some((rounded_up, shift))
    };
    (0..).find_map(attempt).expect("a shift of log2(divisor), rounded up, is always enough")
}

fn unsigned_quotient(dag: &mut Dag, dividend: SDValue, reciprocal: &BigInt, shift: u32) -> SDValue {
    let high = dag.with_int(Op::Mulhu, dividend, Int::from_big(32, reciprocal));
    if reciprocal.bits() <= 32 {
        return dag.shift(Op::Srl, high, shift);
    }
    // The reciprocal has a 33rd bit, so the dividend is added once more. Averaging the two avoids an overflow.
    let gap = dag.binary(Op::Sub, dividend, high);
    let half_gap = dag.shift(Op::Srl, gap, 1);
    let average = dag.binary(Op::Add, half_gap, high);
    dag.shift(Op::Srl, average, shift - 1)
}

fn signed_quotient(dag: &mut Dag, dividend: SDValue, reciprocal: &BigInt, shift: u32) -> SDValue {
    let mut high = dag.with_int(Op::Mulhs, dividend, Int::from_big(32, reciprocal));
    if reciprocal.bits() == 32 {
        // As a signed word the reciprocal was 2^32 too small.
        high = dag.binary(Op::Add, high, dividend);
    }
    let rounded_down = dag.shift(Op::Sra, high, shift);
    let is_negative = dag.shift(Op::Srl, dividend, 31);
    dag.binary(Op::Add, rounded_down, is_negative)
}

const SHARE_DIVISION: NativeRule = NativeRule {
    name: "share-division",
    explanation: "One library call gives both the quotient and the remainder.",
    roots: &[Op::Udiv, Op::Sdiv, Op::Urem, Op::Srem],
    needs: "the other of the quotient and the remainder of the same two values",
    rewrite: share_division,
};

fn share_division(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &cx.dag;
    let (both, partner, result) = match dag[id].op {
        Op::Udiv => (Op::Udivrem, Op::Urem, 0),
        Op::Urem => (Op::Udivrem, Op::Udiv, 1),
        Op::Sdiv => (Op::Sdivrem, Op::Srem, 0),
        _ => (Op::Sdivrem, Op::Sdiv, 1),
    };
    let (ty, operands): (Type, [SDValue; 2]) = (dag[id].types[0], dag.operands(id));
    let is_partner = |user: &NodeId| [both, partner].contains(&dag[*user].op) && dag[*user].operands[..] == operands;
    let other = dag.uses(operands[0].node).iter().take(64).map(|at| at.user).find(is_partner)?;
    if cx.actions.libcall(both, ty).is_none() || dag.as_constant(operands[1]).is_some_and(Int::is_power_of_two) {
        return None;
    }
    explain!(cx, "{other} divides the same two values as {id}.", other, id);
    let mut replacement = Replacement::of(cx.dag.node(both, &[ty, ty], &operands).result(result));
    replacement.revisit.push(other);
    replace(replacement)
}
