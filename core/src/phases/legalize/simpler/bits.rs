//! Operations that move or count bits, written out in shifts and masks.

use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by};

pub const ROTATE_THE_OTHER_WAY: NativeRule = NativeRule {
    name: "rotate-the-other-way",
    explanation: "A whole turn changes nothing, so rotating left by `n` is rotating right by `-n`.",
    roots: &[Op::Rotl],
    needs: "",
    rewrite: rotate_the_other_way,
};

fn rotate_the_other_way(cx: &mut Context, id: NodeId) -> Rewrite {
    let value = word_operand(&cx.dag, id)?;
    if !cx.is_operation_legal(Op::Rotr, Type::WORD) {
        return None;
    }
    let dag = &mut cx.dag;
    let [_, amount] = dag.operands(id);
    let other_amount = match dag.as_unsigned(amount) {
        Some(amount) => dag.word(amount.wrapping_neg() % 32),
        None => dag.negate(amount),
    };
    by(dag.binary(Op::Rotr, value, other_amount))
}

/// `fshl` or `fshr`, and its operands. A rotation is a funnel shift of a value with itself.
pub fn as_funnel_shift(dag: &Dag, id: NodeId) -> (Op, [SDValue; 3]) {
    let [value, amount] = dag.operands(id);
    match dag[id].op {
        Op::Rotl => (Op::Fshl, [value, value, amount]),
        Op::Rotr => (Op::Fshr, [value, value, amount]),
        op => (op, dag.operands(id)),
    }
}

pub const FUNNEL_BY_SHIFTS: NativeRule = NativeRule {
    name: "funnel-by-shifts",
    explanation: "One shift for each operand, and an `or` to join them.",
    roots: &[Op::Fshl, Op::Fshr, Op::Rotl, Op::Rotr],
    needs: "",
    rewrite: funnel_by_shifts,
};

fn funnel_by_shifts(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = dag.width(id.value());
    let (op, [high, low, amount]) = as_funnel_shift(dag, id);
    // One operand is shifted by the amount, and bits of the other fill the room that it leaves.
    let goes_left = op == Op::Fshl;
    let [main, filler] = if goes_left { [high, low] } else { [low, high] };
    let [forwards, backwards] = if goes_left { [Op::Shl, Op::Srl] } else { [Op::Srl, Op::Shl] };

    // The amount counts modulo the width, so for one bit it is always zero.
    let known_amount = if width == 1 { Some(0) } else { dag.as_unsigned(amount) };
    if let Some(amount) = known_amount {
        let amount = amount % width;
        if amount == 0 {
            return by(main);
        }
        let kept = dag.shift(forwards, main, amount);
        let moved = dag.shift(backwards, filler, width - amount);
        return by(dag.binary(Op::Or, kept, moved));
    }
    // The filler takes two shifts, because for an amount of zero a single one would be by the whole width.
    let (amount, rest_of_the_way) = amount_and_complement(dag, amount, width);
    let moved_by_one = dag.shift(backwards, filler, 1);
    let kept = dag.binary(forwards, main, amount);
    let moved = dag.binary(backwards, moved_by_one, rest_of_the_way);
    by(dag.binary(Op::Or, kept, moved))
}

/// The amount modulo the width, and `width - 1` less that.
fn amount_and_complement(dag: &mut Dag, amount: SDValue, width: u32) -> (SDValue, SDValue) {
    let last_bit = dag.word(width - 1);
    if width.is_power_of_two() {
        let amount = dag.binary(Op::And, amount, last_bit);
        (amount, dag.binary(Op::Xor, amount, last_bit))
    } else {
        let amount = dag.with_constant(Op::Urem, amount, width.into());
        (amount, dag.binary(Op::Sub, last_bit, amount))
    }
}

pub const COUNT_ZERO_TOO: NativeRule = NativeRule {
    name: "count-zero-too",
    explanation: "Any answer will do for zero, so the count that has one for it will do.",
    roots: &[Op::CtlzZeroUndef, Op::CttzZeroUndef],
    needs: "",
    rewrite: count_zero_too,
};

fn count_zero_too(cx: &mut Context, id: NodeId) -> Rewrite {
    let op = if cx.dag[id].op == Op::CtlzZeroUndef { Op::Ctlz } else { Op::Cttz };
    let [value] = cx.dag.operands(id);
    by(cx.dag.unary(op, value))
}

pub const PARITY_BY_FOLDING: NativeRule = NativeRule {
    name: "parity-by-folding",
    explanation: "An xor of two halves has the parity of the whole, so the word is folded until one bit is left.",
    roots: &[Op::Parity],
    needs: "",
    rewrite: parity_by_folding,
};

fn parity_by_folding(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut folded = word_operand(dag, id)?;
    let active_bits = dag.known_bits(folded).active_bits();
    for bits in [16, 8, 4, 2, 1] {
        if bits < active_bits {
            let upper = dag.shift(Op::Srl, folded, bits);
            folded = dag.binary(Op::Xor, folded, upper);
        }
    }
    by(dag.with_constant(Op::And, folded, 1))
}

pub const CTTZ_BY_CTLZ: NativeRule = NativeRule {
    name: "cttz-by-ctlz",
    explanation: "Trailing zeros are the leading zeros of the reversed value, or the ones of `~x & (x - 1)`.",
    roots: &[Op::Cttz],
    needs: "",
    rewrite: cttz_by_ctlz,
};

fn cttz_by_ctlz(cx: &mut Context, id: NodeId) -> Rewrite {
    let can_reverse = cx.is_operation_legal(Op::Bitreverse, Type::WORD);
    let dag = &mut cx.dag;
    let value = word_operand(dag, id)?;
    if can_reverse {
        let reversed = dag.unary(Op::Bitreverse, value);
        return by(dag.unary(Op::Ctlz, reversed));
    }
    let flipped = dag.with_constant(Op::Xor, value, -1);
    let less_one = dag.with_constant(Op::Add, value, -1);
    let below_lowest_one = dag.binary(Op::And, less_one, flipped);
    let width = dag.word(32);
    let leading_zeros = dag.unary(Op::Ctlz, below_lowest_one);
    by(dag.binary(Op::Sub, width, leading_zeros))
}

pub const CTPOP_BY_MASKS: NativeRule = NativeRule {
    name: "ctpop-by-masks",
    explanation: "Neighbouring counts are added in pairs: in 2 bits, in 4, in 8, and then the bytes by a \
                  multiplication.",
    roots: &[Op::Ctpop],
    needs: "",
    rewrite: ctpop_by_masks,
};

fn ctpop_by_masks(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let value = word_operand(dag, id)?;
    let fits_a_byte = dag.known_bits(value).active_bits() <= 8;
    let mut counts = value;
    for bits in [1, 2, 4] {
        let [lower, upper] = separate_groups(dag, counts, bits);
        counts = dag.binary(Op::Add, lower, upper);
    }
    if fits_a_byte {
        return by(counts);
    }
    // The top byte of this product is the sum of all four.
    let summed = dag.with_constant(Op::Mul, counts, 0x0101_0101);
    by(dag.shift(Op::Srl, summed, 24))
}

pub const BITREVERSE_BY_MASKS: NativeRule = NativeRule {
    name: "bitreverse-by-masks",
    explanation: "Reverse the bytes, then swap the nibbles, the pairs and the bits within each.",
    roots: &[Op::Bitreverse],
    needs: "",
    rewrite: bitreverse_by_masks,
};

fn bitreverse_by_masks(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let value = word_operand(dag, id)?;
    let mut reversed = dag.unary(Op::Bswap, value);
    for bits in [4, 2, 1] {
        reversed = swap_groups(dag, reversed, bits);
    }
    by(reversed)
}

pub const BSWAP_BY_SHIFTS: NativeRule = NativeRule {
    name: "bswap-by-shifts",
    explanation: "Swap the halves, and then the bytes within each.",
    roots: &[Op::Bswap],
    needs: "",
    rewrite: bswap_by_shifts,
};

fn bswap_by_shifts(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let value = word_operand(dag, id)?;
    let halves_swapped = swap_groups(dag, value, 16);
    by(swap_groups(dag, halves_swapped, 8))
}

pub const CTLZ_BY_CTPOP: NativeRule = NativeRule {
    name: "ctlz-by-ctpop",
    explanation: "Copy the highest one into every bit below it, and count the zeros that are left.",
    roots: &[Op::Ctlz],
    needs: "",
    rewrite: ctlz_by_ctpop,
};

fn ctlz_by_ctpop(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut smeared = word_operand(dag, id)?;
    for bits in [1, 2, 4, 8, 16] {
        let lower = dag.shift(Op::Srl, smeared, bits);
        smeared = dag.binary(Op::Or, smeared, lower);
    }
    let zeros = dag.with_constant(Op::Xor, smeared, -1);
    by(dag.unary(Op::Ctpop, zeros))
}

pub const SIGN_EXTENSION_BY_SHIFTS: NativeRule = NativeRule {
    name: "sign-extension-by-shifts",
    explanation: "Shift the narrow sign bit to the top, and arithmetically back.",
    roots: &[Op::SignExtendInreg],
    needs: "",
    rewrite: sign_extension_by_shifts,
};

fn sign_extension_by_shifts(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let value = word_operand(dag, id)?;
    let bits_above = 32 - dag.named_width(dag[id].operands[1]);
    let raised = dag.shift(Op::Shl, value, bits_above);
    by(dag.shift(Op::Sra, raised, bits_above))
}

pub const PAIR_BY_SHIFT: NativeRule = NativeRule {
    name: "pair-by-shift",
    explanation: "The high part shifted up, and the low part under it.",
    roots: &[Op::BuildPair],
    needs: "",
    rewrite: pair_by_shift,
};

fn pair_by_shift(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = dag.width(id.value());
    let [low, high] = dag.operands(id).map(|half| dag.resize(half, width, Extension::Zero));
    let high = dag.shift(Op::Shl, high, width / 2);
    by(dag.binary(Op::Or, low, high))
}

pub const HALF_BY_SHIFT: NativeRule = NativeRule {
    name: "half-by-shift",
    explanation: "The low half is a truncation, and the high half is one after a shift.",
    roots: &[Op::ExtractElement],
    needs: "",
    rewrite: half_by_shift,
};

fn half_by_shift(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, index] = dag.operands(id);
    let width = dag.width(id.value());
    let shifted = dag.shift(Op::Srl, value, width);
    let [low, high] = [value, shifted].map(|bits| dag.truncate(bits, width));
    let is_low = dag.compare_with(index, Condition::Eq, 0);
    by(dag.select(is_low, low, high))
}

/// The first operand, for the rules whose masks and counts are written for a word alone.
fn word_operand(dag: &Dag, id: NodeId) -> Option<SDValue> {
    let [operand] = dag.operands(id);
    if dag.type_of(operand) == Type::WORD { Some(operand) } else { None }
}

/// Cuts the word into groups of this many bits. Gives the even groups, and the odd ones moved down into their places.
fn separate_groups(dag: &mut Dag, value: SDValue, bits: u32) -> [SDValue; 2] {
    // 0x55555555 for groups of one bit, 0x33333333 for two, and so on.
    let even_groups = i128::from(u32::MAX / ((1 << bits) + 1));
    let moved_down = dag.shift(Op::Srl, value, bits);
    let lower = dag.with_constant(Op::And, value, even_groups);
    let upper = dag.with_constant(Op::And, moved_down, even_groups);
    [lower, upper]
}

/// Exchanges each even group of this many bits with the one above it.
fn swap_groups(dag: &mut Dag, value: SDValue, bits: u32) -> SDValue {
    let [lower, upper] = separate_groups(dag, value, bits);
    let raised = dag.shift(Op::Shl, lower, bits);
    dag.binary(Op::Or, upper, raised)
}
