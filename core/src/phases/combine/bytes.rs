//! Words that are put together a byte at a time, as portable C does to choose a byte order.
//!
//! Both rules ask of an `or` where each of its bytes comes from, by looking back through shifts, masks and casts.
//! LLVM does this in `MatchLoadCombine` and `MatchBSwapHWord`.

use smallvec::SmallVec;

use crate::dag::{Access, Dag, Extension, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, replace};
use crate::request::Phase;

pub static RULES: &[NativeRule] = &[MERGE_LOADS, FORM_BYTE_SWAP];

/// Enough for eight bytes that are extended, shifted and joined one after another.
const DEEPEST: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Byte {
    Zero,
    /// `index` counts from the least significant. `is_shared` says that something else needs the value too.
    Of {
        value: SDValue,
        index: u32,
        is_shared: bool,
    },
}

/// The least significant first.
type Bytes = SmallVec<[Byte; 8]>;

fn sources(dag: &Dag, value: SDValue, depth: u32, is_shared: bool) -> Bytes {
    let is_shared = is_shared || depth > 0 && !dag.has_one_use(value);
    look_behind(dag, value, depth, is_shared)
        .unwrap_or_else(|| (0..dag.width(value) / 8).map(|index| Byte::Of { value, index, is_shared }).collect())
}

/// `None` unless the node only moves, clears or joins whole bytes.
fn look_behind(dag: &Dag, value: SDValue, depth: u32, is_shared: bool) -> Option<Bytes> {
    let (node, count) = (&dag[value], dag.width(value) as usize / 8);
    let is_bytes = |value: SDValue| matches!(dag.width(value), 8 | 16 | 32 | 64);
    if depth > DEEPEST || value.result > 0 || !is_bytes(value) {
        return None;
    }
    let of =
        |index: usize| is_bytes(node.operands[index]).then(|| sources(dag, node.operands[index], depth + 1, is_shared));
    let distance = || {
        let bits = dag.as_unsigned(node.operands[1])? as usize;
        (bits.is_multiple_of(8) && bits < 8 * count).then_some(bits / 8)
    };
    let zeros = |count: usize| std::iter::repeat_n(Byte::Zero, count);
    let mut bytes: Bytes = match node.op {
        Op::Or if !is_shared => joined(dag, value, count, depth)?,
        Op::And => {
            let mask = dag.as_constant(node.operands[1])?.low_u128().to_le_bytes();
            let masked = |(byte, mask)| match mask {
                0 => Some(Byte::Zero),
                0xff => Some(byte),
                _ => None,
            };
            of(0)?.into_iter().zip(mask).map(masked).collect::<Option<_>>()?
        }
        Op::Shl => zeros(distance()?).chain(of(0)?).collect(),
        Op::Srl => distance().and_then(|distance| Some(of(0)?[distance..].into()))?,
        Op::Bswap => of(0)?.into_iter().rev().collect(),
        Op::ZeroExtend | Op::Truncate => of(0)?,
        Op::Load => {
            let memory = node.memory().filter(|memory| memory.extension == Extension::Zero)?;
            (0..memory.bytes()).map(|index| Byte::Of { value, index, is_shared }).collect()
        }
        _ => return None,
    };
    bytes.resize(count, Byte::Zero);
    Some(bytes)
}

/// The lowest `count` bytes of an `or`, if each is zero in one operand or the other.
fn joined(dag: &Dag, or: SDValue, count: usize, depth: u32) -> Option<Bytes> {
    let [left, right] = dag.operands(or.node).map(|operand| sources(dag, operand, depth + 1, false));
    let either = |pair| match pair {
        (Byte::Zero, byte) | (byte, Byte::Zero) => Some(byte),
        _ => None,
    };
    left.into_iter().zip(right).take(count).map(either).collect()
}

/// The load that a byte comes from, and how far into that load it lies in memory.
fn loaded_byte(cx: &Context, byte: Byte) -> Option<(Access, u32)> {
    let Byte::Of { value, index, is_shared: false } = byte else { return None };
    let load = cx.dag.as_load(value).filter(|load| !load.memory.volatile && load.memory.width % 8 == 0)?;
    let from_the_top = load.memory.bytes().checked_sub(index + 1)?;
    Some((load, if cx.target.is_big_endian() { from_the_top } else { index }))
}

const MERGE_LOADS: NativeRule = NativeRule {
    name: "merge-loads",
    explanation: "Neighbouring bytes that are loaded apart and joined in order are one load. In the other order, \
                  they are one load and a byte swap.",
    roots: &[Op::Or],
    needs: "`combine1`, and to join 2, 4 or 8 neighbouring bytes from loads that nothing else uses",
    rewrite: merge_loads,
};

fn merge_loads(cx: &mut Context, id: NodeId) -> Rewrite {
    // Later on, this would only put back together what legalization has split.
    let bytes = look_behind(&cx.dag, id.value(), 0, false).filter(|_| cx.phase == Phase::Combine1)?;
    let count = bytes.iter().rposition(|byte| *byte != Byte::Zero).map(|last| last + 1)?;
    let loads: Vec<(Access, u32)> = bytes[..count].iter().map(|byte| loaded_byte(cx, *byte)).collect::<Option<_>>()?;
    let place = |(load, within): &(Access, u32)| {
        let distance = cx.dag.distance(loads[0].0.address, load.address).filter(|_| load.chain == loads[0].0.chain)?;
        Some(distance + i64::from(*within))
    };
    let places: Vec<i64> = loads.iter().map(place).collect::<Option<_>>()?;
    let steps_by = |step: i64| places.windows(2).all(|pair| pair[1] - pair[0] == step);
    let is_rising = steps_by(1);
    let (first, within) = &loads[if is_rising { 0 } else { count - 1 }];
    let invariant = loads.iter().all(|(load, _)| load.memory.invariant);
    let memory = MemOperand { invariant, ..first.memory.piece(*within, 8 * count as u32, Extension::Zero) };
    let is_aligned = memory.align >= memory.bytes().min(4) || cx.allows_unaligned_access();
    if !matches!(count, 2 | 4 | 8) || !(is_rising || steps_by(-1)) || !is_aligned {
        return None;
    }
    let mut old: Vec<NodeId> = loads.iter().map(|(load, _)| load.id).collect();
    old.sort_unstable();
    old.dedup();
    explain!(cx, "{id} joins the {count} neighbouring bytes that {old} load.", id, count, old = old.clone());
    let (ty, address) = (cx.dag[id].types[0], cx.dag.offset(first.address, *within));
    let (whole, chain) = cx.dag.load(ty, first.chain, address, memory);
    let mut replacement = Replacement::of(whole);
    for load in old {
        replacement.revisit.extend(cx.dag.users(load));
        replacement.other_values.push((load.result(1), chain));
    }
    if is_rising != cx.target.is_big_endian() {
        return replace(replacement);
    }
    explain!(cx, "A load gives them in the opposite order, so they are swapped.");
    let swapped = cx.dag.unary(Op::Bswap, whole);
    replacement.values[0] = cx.dag.shift(Op::Srl, swapped, ty.width() - 8 * count as u32);
    replace(replacement)
}

const FORM_BYTE_SWAP: NativeRule = NativeRule {
    name: "form-byte-swap",
    explanation: "Shifts and masks that only reverse the bytes of a word, or of its halves, are a byte swap.",
    roots: &[Op::Or, Op::SignExtendInreg],
    needs: "its bytes to be those of one word, reversed as a whole or within each half",
    rewrite: byte_swap,
};

fn byte_swap(cx: &mut Context, id: NodeId) -> Rewrite {
    let (dag, extends) = (&cx.dag, cx.dag[id].op == Op::SignExtendInreg);
    let or = if extends { dag[id].operands[0] } else { id.value() };
    if dag.op(or) != Op::Or || dag.width(or) != 32 || extends && dag.named_width(dag[id].operands[1]) != 16 {
        return None;
    }
    let bytes = joined(dag, or, if extends { 2 } else { 4 }, 0)?;
    let Byte::Of { value: word, .. } = *bytes.first()? else { return None };
    let index = |byte: &Byte| match *byte {
        Byte::Zero => Some(None),
        Byte::Of { value, index, .. } => (value == word).then_some(Some(index)),
    };
    let order: SmallVec<[Option<u32>; 4]> = bytes.iter().map(index).collect::<Option<_>>()?;
    let (op, amount) = match order[..] {
        [Some(3), Some(2), Some(1), Some(0)] => (Op::Srl, 0),
        [Some(1), Some(0), Some(3), Some(2)] => (Op::Rotr, 16),
        [Some(1), Some(0), None, None] => (Op::Srl, 16),
        [Some(1), Some(0)] if extends => (Op::Sra, 16),
        _ => return None,
    };
    if dag.width(word) != 32 || [Op::Bswap, op].into_iter().any(|op| !cx.is_operation_legal(op, Type::WORD)) {
        return None;
    }
    explain!(cx, "{id} holds nothing but bytes of {word}, swapped.", id, word);
    let swapped = cx.dag.unary(Op::Bswap, word);
    by(cx.dag.shift(op, swapped, amount))
}
