//! Words that are put together a byte at a time, as portable C does to choose a byte order.
//!
//! Both rules ask of an `or` where each of its bytes comes from (`byte_providers.rs`).
//! LLVM does this in `MatchLoadCombine` and `MatchBSwapHWord`.

use smallvec::SmallVec;

use super::byte_providers::{self, ByteProvider};
use crate::dag::{Access, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, replace};
use crate::request::Phase;

pub static RULES: &[NativeRule] = &[MERGE_LOADS, FORM_BYTE_SWAP];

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
    if cx.phase != Phase::Combine1 {
        return None;
    }
    let bytes = loaded_bytes(cx, id)?;
    let count = bytes.len();
    let order = order_in_memory(&cx.dag, &bytes)?;
    let first = match order {
        ByteOrder::LittleEndian => &bytes[0],
        ByteOrder::BigEndian => &bytes[count - 1],
    };
    let width = 8 * count as u32;
    let mut memory = first.load.memory.piece(first.offset, width, Extension::Zero);
    memory.invariant = bytes.iter().all(|byte| byte.load.memory.invariant);
    // A load that is wider than a word will be split into words.
    let is_aligned = memory.align >= memory.bytes().min(Type::WORD.width() / 8);
    if !is_aligned && !cx.allows_unaligned_access() {
        return None;
    }

    let mut old_loads: Vec<NodeId> = bytes.iter().map(|byte| byte.load.id).collect();
    old_loads.sort_unstable();
    old_loads.dedup();
    explain!(cx, "{id} joins the {count} neighbouring bytes that {old} load.", id, count, old = old_loads.clone());

    let ty = cx.dag[id].types[0];
    let address = cx.dag.offset(first.load.address, first.offset);
    let (mut value, chain) = cx.dag.load(ty, first.load.chain, address, memory);
    let order_of_target = if cx.target.is_big_endian() { ByteOrder::BigEndian } else { ByteOrder::LittleEndian };
    if order != order_of_target {
        explain!(cx, "A load gives them in the opposite order, so they are swapped.");
        let swapped = cx.dag.unary(Op::Bswap, value);
        value = cx.dag.shift(Op::Srl, swapped, ty.width() - width);
    }

    let mut replacement = Replacement::of(value);
    for load in old_loads {
        replacement.revisit.extend(cx.dag.users(load));
        replacement.other_values.push((load.result(1), chain));
    }
    replace(replacement)
}

struct LoadedByte {
    load: Access,
    /// How far into that load it lies in memory.
    offset: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum ByteOrder {
    LittleEndian,
    BigEndian,
}

/// The 2, 4 or 8 bytes that the `or` joins, least significant first, if each comes from a load that can go.
fn loaded_bytes(cx: &Context, or: NodeId) -> Option<Vec<LoadedByte>> {
    let mut providers = byte_providers::of_or(&cx.dag, or.value())?;
    // The new load can fill the top with zeros.
    while providers.last() == Some(&ByteProvider::Zero) {
        providers.pop();
    }
    if !matches!(providers.len(), 2 | 4 | 8) {
        return None;
    }
    let mut bytes = Vec::new();
    for provider in providers {
        let ByteProvider::Of { value, index, is_shared: false } = provider else { return None };
        let load = cx.dag.as_load(value)?;
        let size = load.memory.bytes();
        if load.memory.volatile || !load.memory.width.is_multiple_of(8) || index >= size {
            return None;
        }
        let offset = if cx.target.is_big_endian() { size - 1 - index } else { index };
        bytes.push(LoadedByte { load, offset });
    }
    Some(bytes)
}

/// `None` unless the bytes are neighbours in one order or the other, and all are read on the same chain.
fn order_in_memory(dag: &Dag, bytes: &[LoadedByte]) -> Option<ByteOrder> {
    let reference = &bytes[0].load;
    let mut positions = Vec::new();
    for byte in bytes {
        if byte.load.chain != reference.chain {
            return None;
        }
        positions.push(dag.distance(reference.address, byte.load.address)? + i64::from(byte.offset));
    }
    if positions.windows(2).all(|pair| pair[1] == pair[0] + 1) {
        Some(ByteOrder::LittleEndian)
    } else if positions.windows(2).all(|pair| pair[1] == pair[0] - 1) {
        Some(ByteOrder::BigEndian)
    } else {
        None
    }
}

const FORM_BYTE_SWAP: NativeRule = NativeRule {
    name: "form-byte-swap",
    explanation: "Shifts and masks that only reverse the bytes of a word, or of its halves, are a byte swap.",
    roots: &[Op::Or, Op::SignExtendInreg],
    needs: "its bytes to be those of one word, reversed as a whole or within each half",
    rewrite: byte_swap,
};

fn byte_swap(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &cx.dag;
    let (or, count) = match dag.as_op(id.value(), Op::SignExtendInreg) {
        Some([inner, from]) if dag.named_width(from) == 16 => (inner, 2),
        Some(_) => return None,
        None => (id.value(), 4),
    };
    if dag.op(or) != Op::Or || dag.width(or) != 32 {
        return None;
    }
    let (word, indices) = bytes_of_one_value(dag, or, count)?;
    // What must follow a `bswap` to give these bytes, which are listed from the least significant.
    let (shift, amount) = match indices[..] {
        [Some(3), Some(2), Some(1), Some(0)] => (Op::Srl, 0),
        [Some(1), Some(0), Some(3), Some(2)] => (Op::Rotr, 16),
        [Some(1), Some(0), None, None] => (Op::Srl, 16),
        [Some(1), Some(0)] => (Op::Sra, 16),
        _ => return None,
    };
    let ty = dag.type_of(or);
    let are_legal = cx.is_operation_legal(Op::Bswap, ty) && cx.is_operation_legal(shift, ty);
    if dag.type_of(word) != ty || !are_legal {
        return None;
    }
    explain!(cx, "{id} holds nothing but bytes of {word}, swapped.", id, word);
    let swapped = cx.dag.unary(Op::Bswap, word);
    by(cx.dag.shift(shift, swapped, amount))
}

/// For each byte, its index in the value that it comes from, or `None` if it is zero.
type ByteIndices = SmallVec<[Option<u32>; 4]>;

/// The value that provides the lowest byte of the `or`, if no other value provides any of the lowest `count`.
fn bytes_of_one_value(dag: &Dag, or: SDValue, count: usize) -> Option<(SDValue, ByteIndices)> {
    let providers = byte_providers::of_low_bytes(dag, or, count)?;
    let ByteProvider::Of { value: source, .. } = providers[0] else { return None };
    let mut indices = ByteIndices::new();
    for provider in providers {
        match provider {
            ByteProvider::Zero => indices.push(None),
            ByteProvider::Of { value, index, .. } if value == source => indices.push(Some(index)),
            ByteProvider::Of { .. } => return None,
        }
    }
    Some((source, indices))
}
