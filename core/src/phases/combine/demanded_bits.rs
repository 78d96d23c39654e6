//! Simplifies a value by what its user really reads of it: LLVM's `SimplifyDemandedBits`.
//!
//! A store of one byte demands only the lowest 8 bits of its value, and an `and` with a mask only the
//! mask's bits. Whatever affects no demanded bit can go. A value with other users stays as it is, but
//! this user may still look through it to something simpler (`SimplifyMultipleUseDemandedBits`).

use crate::dag::{Extension, KnownBits, MemOperand, NodeId, Op, SDValue, SEARCH_DEPTH, WIDEST_KNOWN};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, replace};
use crate::support::int::{Int, low_mask};

pub static RULES: &[NativeRule] = &[KNOWN_CONSTANT, KNOWN_COMPARISON, DEMANDED_BITS];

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
    if known.width > WIDEST_KNOWN || known.possible() != known.ones {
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
    let [left, right, test] = cx.dag.operands(id);
    let (constant, test) = (cx.dag.as_constant(right)?, cx.dag.condition(test));
    let known = Some(cx.dag.known_bits(left)).filter(|known| known.width <= WIDEST_KNOWN)?;
    let holds = if test.is_equality() {
        let bits = constant.low_u128();
        (bits & known.zeros != 0 || !bits & known.ones != 0).then(|| !test.holds(constant, constant))?
    } else {
        // An unknown sign bit makes a signed value smallest when it is set.
        let sign = if test.is_signed() { known.possible() & !known.ones & 1 << (known.width - 1) } else { 0 };
        let [least, most] = [known.ones | sign, known.possible() & !sign]
            .map(|bits| test.holds(&Int::from_u128(known.width, bits), constant));
        (least == most).then_some(least)?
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

const DEMANDED_BITS: NativeRule = NativeRule {
    name: "demanded-bits",
    explanation: "An operation that changes only bits which nothing reads, or which already have that value, can be \
                  skipped.",
    roots: &[Op::And, Op::Or, Op::Xor, Op::Shl, Op::Srl, Op::Sra, Op::Truncate, Op::SignExtendInreg, Op::Store],
    needs: "an operation above it that changes no bit that is read",
    rewrite: demanded_bits,
};

fn demanded_bits(cx: &mut Context, id: NodeId) -> Rewrite {
    let mut other_values = Vec::new();
    if cx.dag[id].op != Op::Store {
        let simpler = simplify(cx, id.value(), u128::MAX, 0, &mut other_values)?;
        return replace(Replacement { other_values, ..Replacement::of(simpler) });
    }
    let store = cx.dag.as_access(id)?;
    let stored = store.stored.filter(|stored| cx.dag.width(*stored) > store.memory.width)?;
    let simpler = simplify(cx, stored, low_mask(store.memory.width), 1, &mut other_values)?;
    explain!(cx, "{id} writes only the lowest {width} bits of its value.", id, width = store.memory.width);
    let store = cx.dag.store(store.chain, simpler, store.address, store.memory);
    replace(Replacement { other_values, ..Replacement::of(store) })
}

/// A value that agrees with this one in the demanded bits. If the value has other users, a new node
/// would duplicate its work, so only existing ones are given.
fn simplify(
    cx: &mut Context,
    value: SDValue,
    demanded: u128,
    depth: u32,
    chains: &mut Vec<(SDValue, SDValue)>,
) -> Option<SDValue> {
    let width = cx.dag.width(value);
    if let Some(small) = small_constant(cx, value, demanded) {
        return Some(small);
    }
    if depth > SEARCH_DEPTH || width > WIDEST_KNOWN || value.result > 0 || cx.dag[value].is_leaf() {
        return None;
    }
    let demanded = demanded & low_mask(width);
    let shared = depth > 0 && !cx.dag.has_one_use(value);
    let simpler =
        skip(cx, value, demanded, depth).or_else(|| (!shared).then(|| weaken(cx, value, demanded, chains))?);
    if let Some(simpler) = simpler {
        let bits = KnownBits::exactly(width, demanded);
        explain!(
            cx,
            "The bits of {value} that are read are {bits}, and in those {simpler} is the same.",
            value,
            bits,
            simpler = cx.dag.fact(simpler)
        );
        if shared {
            explain!(cx, "{value} itself stays, for its other users.", value);
        }
        return Some(simpler);
    }
    if shared {
        return None;
    }
    (0..cx.dag[value].operands.len()).find_map(|index| {
        let operand = Some(cx.dag[value].operands[index]).filter(|operand| !cx.dag[*operand].is_leaf())?;
        let simpler = simplify(cx, operand, demanded_of(cx, value.node, index, demanded, depth)?, depth + 1, chains)?;
        let mut operands = cx.dag[value].operands.clone();
        operands[index] = simpler;
        Some(cx.dag.rebuild(value.node, &operands).value())
    })
}

/// For a word that is a large constant, one that fits in a byte, or whose complement does.
fn small_constant(cx: &mut Context, value: SDValue, demanded: u128) -> Option<SDValue> {
    let is_small = |number: &i32| (-256..=255).contains(number);
    let large = cx.dag.as_constant(value).filter(|int| int.width() == 32)?.low_u128() as i32;
    let (cleared, filled) = (large & demanded as i32, large | !demanded as i32);
    let small = [cleared, filled].into_iter().find(is_small).filter(|_| !is_small(&large))?;
    let (bits, small) = (KnownBits::exactly(32, demanded), cx.dag.word(small));
    explain!(
        cx,
        "The bits of the constant {large} that matter are {bits}, and in those the cheaper {small} is the same.",
        large = cx.dag.fact(value),
        bits,
        small = cx.dag.fact(small)
    );
    Some(small)
}

/// An operand or a constant that can stand for the value.
fn skip(cx: &mut Context, value: SDValue, demanded: u128, depth: u32) -> Option<SDValue> {
    let dag = &mut cx.dag;
    let (node, width) = (&dag[value], dag.width(value));
    if depth > 0 {
        let known = dag.known_bits_at(value, depth);
        if demanded & !(known.zeros | known.ones) == 0 {
            return Some(dag.int(Int::from_u128(width, known.ones & demanded)));
        }
    }
    let covers = |bits: u128| demanded & !bits == 0;
    let known = |operand: SDValue| dag.known_bits_at(operand, depth + 1);
    match (node.op, &node.operands[..]) {
        (Op::And | Op::Or | Op::Xor | Op::Add, &[left, right]) => {
            let (left_bits, right_bits) = (known(left), known(right));
            let is_idle = |kept: KnownBits, other: KnownBits| match node.op {
                Op::And => covers(kept.zeros | other.ones),
                Op::Or => covers(kept.ones | other.zeros),
                Op::Xor => covers(other.zeros),
                _ => up_to_highest(demanded) & !other.zeros == 0,
            };
            is_idle(left_bits, right_bits).then_some(left).or(is_idle(right_bits, left_bits).then_some(right))
        }
        (Op::SignExtendInreg, &[inner, from]) => covers(low_mask(dag.named_width(from))).then_some(inner),
        (Op::ZeroExtend | Op::SignExtend | Op::AnyExtend, &[narrow]) => {
            let [wide] = dag.as_op(narrow, Op::Truncate)?;
            (covers(low_mask(dag.width(narrow))) && dag.width(wide) == width).then_some(wide)
        }
        // Shifting there and back only clears bits at one end.
        (Op::Shl | Op::Srl, &[inner, amount]) => {
            let count = dag.as_unsigned(amount).filter(|count| *count < width)?;
            let (opposite, kept) =
                if node.op == Op::Shl { (Op::Srl, !low_mask(count)) } else { (Op::Shl, low_mask(width - count)) };
            dag.as_op(inner, opposite).filter(|[_, back]| *back == amount && covers(kept)).map(|[original, _]| original)
        }
        _ => None,
    }
}

/// A cheaper operation that gives the same demanded bits.
fn weaken(cx: &mut Context, value: SDValue, demanded: u128, chains: &mut Vec<(SDValue, SDValue)>) -> Option<SDValue> {
    let dag = &mut cx.dag;
    let (op, ty, width) = (dag.op(value), dag.type_of(value), dag.width(value));
    let within = |bits: u32| demanded & !low_mask(bits) == 0;
    match (op, &dag[value].operands[..]) {
        (Op::ZeroExtend | Op::SignExtend, &[narrow]) if within(dag.width(narrow)) => {
            Some(dag.value(Op::AnyExtend, ty, &[narrow]))
        }
        (Op::Sra, &[inner, amount]) if within(width.checked_sub(dag.as_unsigned(amount)?)?) => {
            Some(dag.binary(Op::Srl, inner, amount))
        }
        (Op::Load, _) => {
            let load = dag
                .as_load(value)
                .filter(|load| load.memory.extension == Extension::Sign && within(load.memory.width))?;
            let (unsigned, chain) =
                dag.load(ty, load.chain, load.address, MemOperand { extension: Extension::Zero, ..load.memory });
            chains.push((value.node.result(1), chain));
            Some(unsigned)
        }
        _ => None,
    }
}

/// The bits of an operand that the demanded bits of the result depend on.
fn demanded_of(cx: &Context, id: NodeId, index: usize, demanded: u128, depth: u32) -> Option<u128> {
    let (dag, node) = (&cx.dag, &cx.dag[id]);
    let width = node.types[0].width();
    let with_sign_of =
        |from: u32| demanded & low_mask(from) | u128::from(demanded & !low_mask(from) != 0) << (from - 1);
    let other = || dag.known_bits_at(node.operands[1 - index], depth + 1);
    let amount = || dag.as_unsigned(node.operands[1]).filter(|amount| *amount < width);
    Some(match (node.op, index) {
        (Op::And, _) => demanded & !other().zeros,
        (Op::Or, _) => demanded & !other().ones,
        (Op::Xor | Op::Truncate | Op::ZeroExtend | Op::AnyExtend, _) | (Op::Select, 1 | 2) => demanded,
        // A carry moves only upwards.
        (Op::Add | Op::Sub | Op::Mul, _) => up_to_highest(demanded),
        (Op::Shl, 0) => amount().map_or(up_to_highest(demanded), |amount| demanded >> amount),
        (Op::Srl, 0) => demanded << amount()?,
        (Op::Sra, 0) => amount().map(|amount| with_sign_of(width - amount) << amount)?,
        (Op::SignExtend, 0) => with_sign_of(dag.width(node.operands[0])),
        (Op::SignExtendInreg, 0) => with_sign_of(dag.named_width(node.operands[1])),
        (Op::BuildPair, _) => demanded >> (index as u32 * width / 2),
        (Op::Bswap, 0) => Int::from_u128(width, demanded).reverse(8).low_u128(),
        _ => return None,
    })
}

fn up_to_highest(bits: u128) -> u128 {
    low_mask(128 - bits.leading_zeros())
}
