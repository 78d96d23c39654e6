//! Operations written out in simpler ones of the same width. Both legalizers use these.

use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::support::int::Int;
use crate::target::Action;

native_rules! { RULES:
    /// A comparison picks one of the two.
    "min-max-by-select" [Smin, Smax, Umin, Umax] => min_max;
    /// Whether it is greater, minus whether it is less.
    "three-way-by-setcc" [Scmp, Ucmp] => three_way;
    /// With the sign copied to every bit, `(x ^ sign) - sign` negates exactly the negative values.
    "abs-by-sign-mask" [Abs] => abs;
    /// The plain result, unless it overflowed; then the limit on that side.
    "saturate-by-select" [Uaddsat, Usubsat, Saddsat, Ssubsat, Ushlsat, Sshlsat] => saturate;
    /// A signed sum has overflowed when its sign differs from that of both addends.
    "overflow-from-signs" [Saddo, Ssubo] => signed_overflow;
    /// One shift for each operand, and an `or` to join them.
    "funnel-by-shifts" [Fshl, Fshr, Rotr] => funnel;
    /// Trailing zeros are the leading zeros of the reversed value, or the ones of `~x & (x - 1)`.
    "cttz-by-ctlz" [Cttz] => count_trailing_zeros;
    /// Neighbouring counts are added in pairs: in 2 bits, in 4, in 8, and then the bytes by a multiplication.
    "ctpop-by-masks" [Ctpop] => count_ones;
    /// Reverse the bytes, then swap the nibbles, the pairs and the bits within each.
    "bitreverse-by-masks" [Bitreverse] => reverse_bits;
    /// Swap the halves, and then the bytes within each.
    "bswap-by-shifts" [Bswap] => reverse_bytes;
    /// Copy the highest one into every bit below it, and count the zeros that are left.
    "ctlz-by-ctpop" [Ctlz] => count_leading_zeros;
    /// Shift the narrow sign bit to the top, and arithmetically back.
    "sign-extension-by-shifts" [SignExtendInreg] => sign_extend_in_place;
    /// What is left when the divisor times the quotient is taken away.
    "remainder-from-quotient" [Urem, Srem] => remainder;
    /// The high part shifted up, and the low part under it.
    "pair-by-shift" [BuildPair] => build_pair;
    /// A comparison of another type cannot stay inside a select or a branch.
    "separate-comparison" [SelectCc, BrCc] => separate_comparison;
}

fn min_max(cx: &mut Context, id: NodeId) -> Rewrite {
    let [left, right] = cx.dag.operands(id);
    let test = match cx.dag[id].op {
        Op::Smin => Condition::Lt,
        Op::Smax => Condition::Gt,
        Op::Umin => Condition::Ult,
        _ => Condition::Ugt,
    };
    let takes_left = cx.dag.setcc(Type::WORD, left, right, test);
    by(cx.dag.select(takes_left, left, right))
}

fn three_way(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ([left, right], above) =
        (dag.operands(id), if dag[id].op == Op::Scmp { Condition::Gt } else { Condition::Ugt });
    let [greater, less] = [above, above.swapped()].map(|test| dag.setcc(Type::WORD, left, right, test));
    let order = dag.binary(Op::Sub, greater, less);
    by(dag.resize(order, dag.width(id.value()), Extension::Sign))
}

fn abs(cx: &mut Context, id: NodeId) -> Rewrite {
    let [value] = cx.dag.operands(id);
    let sign = cx.dag.sign_mask(value);
    let flipped = cx.dag.binary(Op::Xor, value, sign);
    by(cx.dag.binary(Op::Sub, flipped, sign))
}

fn saturate(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, ty, [left, right]) = (dag[id].op, dag[id].types[0], dag.operands(id));
    let (result, overflowed) = match op {
        Op::Uaddsat => dag.pair(Op::Uaddo, Type::WORD, &[left, right]),
        Op::Usubsat => dag.pair(Op::Usubo, Type::WORD, &[left, right]),
        Op::Saddsat => dag.pair(Op::Saddo, Type::WORD, &[left, right]),
        Op::Ssubsat => dag.pair(Op::Ssubo, Type::WORD, &[left, right]),
        _ => {
            let shifted = dag.binary(Op::Shl, left, right);
            let back = dag.binary(if op == Op::Sshlsat { Op::Sra } else { Op::Srl }, shifted, right);
            (shifted, dag.setcc(Type::WORD, back, left, Condition::Ne))
        }
    };
    let limit = match op {
        Op::Uaddsat | Op::Ushlsat => dag.constant(ty, -1),
        Op::Usubsat => dag.constant(ty, 0),
        _ => {
            // A signed overflow is always on the side of the left operand's sign.
            let sign = dag.sign_mask(left);
            dag.with_int(Op::Xor, sign, Int::sign_bit(ty.width()).not())
        }
    };
    by(dag.select(overflowed, limit, result))
}

fn signed_overflow(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (adds, [left, right]) = (dag[id].op == Op::Saddo, dag.operands(id));
    let result = dag.binary(if adds { Op::Add } else { Op::Sub }, left, right);
    // A subtraction is the same test on `result + right = left`.
    let (sum, addends) = if adds { (result, [left, right]) } else { (left, [result, right]) };
    let [first, second] = addends.map(|addend| dag.binary(Op::Xor, addend, sum));
    let both = dag.binary(Op::And, first, second);
    by_all([result, dag.compare_with(both, Condition::Lt, 0)])
}

fn funnel(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (goes_left, width, operands) = (dag[id].op == Op::Fshl, dag.width(id.value()), dag[id].operands.clone());
    let (high, low, amount) = (operands[0], operands[operands.len() - 2], operands[operands.len() - 1]);
    let ((kept, forwards), (other, backwards)) =
        if goes_left { ((high, Op::Shl), (low, Op::Srl)) } else { ((low, Op::Srl), (high, Op::Shl)) };
    let (stays, arrives) = match dag.as_unsigned(amount).map(|amount| amount % width) {
        Some(0) => return by(kept),
        None if width == 1 => return by(kept),
        Some(amount) => (dag.shift(forwards, kept, amount), dag.shift(backwards, other, width - amount)),
        None => {
            let last = dag.word(width - 1);
            let (amount, rest) = if width.is_power_of_two() {
                let amount = dag.binary(Op::And, amount, last);
                (amount, dag.binary(Op::Xor, amount, last))
            } else {
                let amount = dag.with_constant(Op::Urem, amount, width.into());
                (amount, dag.binary(Op::Sub, last, amount))
            };
            // Two shifts, because for an amount of zero a single one would be by the whole width.
            let by_one = dag.shift(backwards, other, 1);
            (dag.binary(forwards, kept, amount), dag.binary(backwards, by_one, rest))
        }
    };
    by(dag.binary(Op::Or, stays, arrives))
}

fn word_operand(dag: &Dag, id: NodeId) -> Option<SDValue> {
    Some(dag[id].operands[0]).filter(|operand| dag.width(*operand) == 32)
}

fn count_trailing_zeros(cx: &mut Context, id: NodeId) -> Rewrite {
    let can_reverse = cx.action(Op::Bitreverse, 32) == Action::Legal;
    let (value, dag) = (word_operand(&cx.dag, id)?, &mut cx.dag);
    if can_reverse {
        let reversed = dag.unary(Op::Bitreverse, value);
        return by(dag.unary(Op::Ctlz, reversed));
    }
    let (flipped, less_one) = (dag.with_constant(Op::Xor, value, -1), dag.with_constant(Op::Add, value, -1));
    let below_lowest_one = dag.binary(Op::And, less_one, flipped);
    let (width, leading) = (dag.word(32), dag.unary(Op::Ctlz, below_lowest_one));
    by(dag.binary(Op::Sub, width, leading))
}

/// The lower and the upper halves of all groups of `2 * bits` bits, both moved to the lower halves.
fn groups(dag: &mut Dag, value: SDValue, bits: u32) -> [SDValue; 2] {
    let mask = i128::from(u32::MAX / ((1 << bits) + 1));
    let upper = dag.shift(Op::Srl, value, bits);
    [value, upper].map(|part| dag.with_constant(Op::And, part, mask))
}

fn count_ones(cx: &mut Context, id: NodeId) -> Rewrite {
    let (mut counts, dag) = (word_operand(&cx.dag, id)?, &mut cx.dag);
    let fits_a_byte = dag.known_bits(counts).active_bits() <= 8;
    for bits in [1, 2, 4] {
        let [lower, upper] = groups(dag, counts, bits);
        counts = dag.binary(Op::Add, lower, upper);
    }
    if fits_a_byte {
        return by(counts);
    }
    let summed = dag.with_constant(Op::Mul, counts, 0x0101_0101);
    by(dag.shift(Op::Srl, summed, 24))
}

/// Exchanges neighbouring groups of each of these sizes.
fn swap_groups(dag: &mut Dag, value: SDValue, sizes: &[u32]) -> Rewrite {
    by(sizes.iter().fold(value, |value, bits| {
        let [lower, upper] = groups(dag, value, *bits);
        let raised = dag.shift(Op::Shl, lower, *bits);
        dag.binary(Op::Or, upper, raised)
    }))
}

fn reverse_bits(cx: &mut Context, id: NodeId) -> Rewrite {
    let bytes_reversed = cx.dag.unary(Op::Bswap, word_operand(&cx.dag, id)?);
    swap_groups(&mut cx.dag, bytes_reversed, &[4, 2, 1])
}

fn reverse_bytes(cx: &mut Context, id: NodeId) -> Rewrite {
    let value = word_operand(&cx.dag, id)?;
    swap_groups(&mut cx.dag, value, &[16, 8])
}

fn count_leading_zeros(cx: &mut Context, id: NodeId) -> Rewrite {
    let (mut smeared, dag) = (word_operand(&cx.dag, id)?, &mut cx.dag);
    for bits in [1, 2, 4, 8, 16] {
        let lower = dag.shift(Op::Srl, smeared, bits);
        smeared = dag.binary(Op::Or, smeared, lower);
    }
    let zeros = dag.with_constant(Op::Xor, smeared, -1);
    by(dag.unary(Op::Ctpop, zeros))
}

fn sign_extend_in_place(cx: &mut Context, id: NodeId) -> Rewrite {
    let (value, dag) = (word_operand(&cx.dag, id)?, &mut cx.dag);
    let above = 32 - dag.named_width(dag[id].operands[1]);
    let raised = dag.shift(Op::Shl, value, above);
    by(dag.shift(Op::Sra, raised, above))
}

fn remainder(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [dividend, divisor] = dag.operands(id);
    let quotient = dag.binary(if dag[id].op == Op::Urem { Op::Udiv } else { Op::Sdiv }, dividend, divisor);
    let product = dag.binary(Op::Mul, quotient, divisor);
    by(dag.binary(Op::Sub, dividend, product))
}

fn build_pair(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = dag.width(id.value());
    let [low, high] = dag.operands(id).map(|half| dag.resize(half, width, Extension::Zero));
    let high = dag.shift(Op::Shl, high, width / 2);
    by(dag.binary(Op::Or, low, high))
}

fn separate_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    // At the width of a word this would undo `fuse-comparison`.
    if dag[id].operands.iter().all(|operand| [0, 32].contains(&dag.width(*operand))) {
        return None;
    }
    if dag[id].op == Op::SelectCc {
        let [left, right, then, otherwise, test] = dag.operands(id);
        let condition = dag.value(Op::Setcc, Type::WORD, &[left, right, test]);
        return by(dag.select(condition, then, otherwise));
    }
    let [chain, test, left, right, block] = dag.operands(id);
    let condition = dag.value(Op::Setcc, Type::WORD, &[left, right, test]);
    by(dag.value(Op::Brcond, Type::Chain, &[chain, condition, block]))
}
