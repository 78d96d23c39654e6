//! Stores of less than a word: they need no cast before them, and two neighbours can be one.
//!
//! LLVM does this in `visitSTORE`, `mergeConsecutiveStores` and `mergeTruncStores`.

use crate::dag::{Access, Dag, Extension, NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, replace};
use crate::request::Phase;
use crate::support::int::Int;

pub static RULES: &[NativeRule] = &[TRUNCATING_STORE, MERGE_STORES];

/// How many users of a chain the search for a neighbouring store looks at.
const NEIGHBOUR_BUDGET: usize = 24;

const TRUNCATING_STORE: NativeRule = NativeRule {
    name: "truncating-store",
    explanation: "A store can drop the upper bits of its value itself.",
    roots: &[Op::Store],
    needs: "its value to be a cast that keeps the stored bits",
    rewrite: truncating_store,
};

fn truncating_store(cx: &mut Context, id: NodeId) -> Rewrite {
    let store = cx.dag.as_access(id)?;
    let cast = store.stored?;
    if !cx.dag.op(cast).is_cast() {
        return None;
    }
    let [inner] = cx.dag.operands(cast.node);
    let width = store.memory.width;
    if cx.dag.width(inner) < width {
        return None;
    }
    explain!(cx, "The {width} bits that {id} writes are the same before the cast {cast}.", width, id, cast);
    by(cx.dag.store(store.chain, inner, store.address, store.memory))
}

const MERGE_STORES: NativeRule = NativeRule {
    name: "merge-stores",
    explanation: "Two bytes or halves that are stored side by side, in no order, are one store of twice the size.",
    roots: &[Op::Store],
    needs: "`combine1`, and a neighbour on the same chain with a constant or the next bits of its value",
    rewrite: merge_stores,
};

fn merge_stores(cx: &mut Context, id: NodeId) -> Rewrite {
    // Later on, this would only put back together what legalization has split.
    if cx.phase != Phase::Combine1 {
        return None;
    }
    let store = as_narrow_store(&cx.dag, id)?;
    let StorePair { first, second, low, high } = find_pair(cx, &store)?;
    explain!(
        cx,
        "{second} writes just after {first}, and neither waits for the other.",
        first = first.id,
        second = second.id
    );

    let dag = &mut cx.dag;
    let width = store.memory.width;
    let value = match (low.as_constant(dag, width), high.as_constant(dag, width)) {
        (Some(low), Some(high)) => {
            let moved_up = high.zext(2 * width).shl(width);
            dag.int(moved_up.or(&low.zext(2 * width)))
        }
        _ => dag.shift(Op::Srl, low.source, low.lowest),
    };
    let memory = first.memory.piece(0, 2 * width, Extension::Any);
    let merged = dag.store(store.chain, value, first.address, memory);

    let other = if first.id == id { second.id } else { first.id };
    let mut replacement = Replacement::of(merged);
    replacement.other_values.push((other.value(), merged));
    replacement.revisit = dag.users(other);
    replacement.revisit.push(other);
    replace(replacement)
}

/// Two stores that can be one.
struct StorePair {
    /// The one at the lower address.
    first: Access,
    second: Access,
    /// The less significant half of what the two write.
    low: StoredBits,
    high: StoredBits,
}

/// What a store writes: the bits of `source` from bit `lowest` up.
#[derive(Clone, Copy)]
struct StoredBits {
    source: SDValue,
    lowest: u32,
}

fn as_narrow_store(dag: &Dag, id: NodeId) -> Option<Access> {
    let access = dag.as_access(id)?;
    let is_narrow = matches!(access.memory.width, 8 | 16);
    if dag.is_integer(access.stored?) && is_narrow && !access.memory.volatile { Some(access) } else { None }
}

/// Stores that are in no order hang from the same chain, so a neighbour is among that chain's users.
fn find_pair(cx: &Context, store: &Access) -> Option<StorePair> {
    for edge in cx.dag.uses(store.chain.node).iter().rev().take(NEIGHBOUR_BUDGET) {
        let Some(other) = as_narrow_store(&cx.dag, edge.user) else { continue };
        if let Some(pair) = as_pair(cx, store, &other) {
            return Some(pair);
        }
    }
    None
}

fn as_pair(cx: &Context, store: &Access, other: &Access) -> Option<StorePair> {
    let dag = &cx.dag;
    let width = store.memory.width;
    let size = store.memory.bytes();
    if other.chain != store.chain || other.memory.width != width {
        return None;
    }
    let distance = dag.distance(store.address, other.address)?;
    if distance.abs() != i64::from(size) {
        return None;
    }
    let (first, second) = if distance > 0 { (store, other) } else { (other, store) };

    let is_aligned = first.memory.align > size;
    // Pairs that start at even places can pair up again.
    let starts_evenly = (dag.base_and_offset(first.address).offset as u32).is_multiple_of(2 * size);
    let may_be_unaligned = starts_evenly && cx.allows_unaligned_access();
    if !is_aligned && !may_be_unaligned {
        return None;
    }

    let (low, high) = if cx.target.is_big_endian() { (second, first) } else { (first, second) };
    let low = StoredBits::of(dag, low.stored?, width);
    let high = StoredBits::of(dag, high.stored?, width);
    let are_constants = dag.as_constant(low.source).is_some() && dag.as_constant(high.source).is_some();
    let are_adjacent_bits = high.source == low.source && high.lowest == low.lowest + width;
    if !are_constants && !are_adjacent_bits {
        return None;
    }
    Some(StorePair { first: first.clone(), second: second.clone(), low, high })
}

impl StoredBits {
    fn of(dag: &Dag, stored: SDValue, width: u32) -> StoredBits {
        let value = dag.peek_through_casts(stored, width);
        if let Some([source, amount]) = dag.as_op(value, Op::Srl)
            && let Some(lowest) = dag.as_unsigned(amount)
            && lowest <= dag.width(source) - width
        {
            return StoredBits { source, lowest };
        }
        StoredBits { source: value, lowest: 0 }
    }

    fn as_constant(self, dag: &Dag, width: u32) -> Option<Int> {
        Some(dag.as_constant(self.source)?.lshr(self.lowest).zext(width))
    }
}
