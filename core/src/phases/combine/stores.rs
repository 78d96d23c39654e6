//! Stores that change nothing, stores that nothing can see, and stores that can be one.
//!
//! The test in `reaches` is LLVM's `reachesChainWithoutSideEffects`. Its history is the `store-check` switch.

use crate::dag::{Access, Dag, Extension, NodeId, NodeIds, Op, SDValue, Values};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, refuse, replace};
use crate::request::Phase;
use crate::request::switches::StoreCheck;
use crate::trace::Fact;

pub static RULES: &[NativeRule] = &[STORE_OF_LOAD, OVERWRITTEN_STORE, TRUNCATING_STORE, MERGE_STORES];

/// How many chain edges the search from a store to its load follows, as in LLVM.
const SEARCH_DEPTH: usize = 2;
/// How many nodes the search for an overwriting store looks at.
const OVERWRITE_BUDGET: usize = 16;
/// How many users of a chain the search for a neighbouring store looks at.
const NEIGHBOUR_BUDGET: usize = 24;

const STORE_OF_LOAD: NativeRule = NativeRule {
    name: "store-of-load",
    explanation: "Storing a value back where it was loaded from changes nothing, so long as nothing in between can \
                  have written there.",
    roots: &[Op::Store],
    needs: "its value to have been loaded from the same address",
    rewrite: store_of_load,
};

fn store_of_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let store = cx.dag.as_access(id)?;
    let load = cx.dag.as_load(behind_casts(&cx.dag, store.stored?, store.memory.width))?;
    if load.memory.width != store.memory.width || cx.dag.distance(load.address, store.address) != Some(0) {
        return None;
    }
    explain!(cx, "{id} writes back what {load} read from the same address.", id, load = load.id);
    if store.memory.volatile {
        explain!(cx, "But it is volatile, so it must still happen.");
        return refuse();
    }
    if reaches(cx, &mut vec![id.value(), store.chain], load.id.result(1)) {
        return by(store.chain);
    }
    explain!(cx, "So the store stays.");
    refuse()
}

/// Casts that keep the lowest `width` bits make no difference to what is stored.
fn behind_casts(dag: &Dag, mut value: SDValue, width: u32) -> SDValue {
    while matches!(dag.op(value), Op::Truncate | Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::AssertZext)
        && dag.width(dag[value].operands[0]) >= width
    {
        value = dag[value].operands[0];
    }
    value
}

/// Whether the chain at the end of `path` leads to the load's with nothing on the way that could write.
fn reaches(cx: &mut Context, path: &mut Vec<SDValue>, load: SDValue) -> bool {
    let (chain, walked) = (path[path.len() - 1], Fact::Path(path[..].into()));
    if chain == load {
        explain!(cx, "The chain {walked} leads to the load, past nothing that writes.", walked);
        return true;
    }
    let node = &cx.dag[chain];
    let next = match node.op {
        Op::EntryToken => {
            explain!(cx, "The chain {walked} reaches the start of the block without meeting the load.", walked);
            return false;
        }
        _ if path.len() > SEARCH_DEPTH + 1 => {
            explain!(
                cx,
                "The search gives up after {walked}: it follows only {depth} edges.",
                walked,
                depth = SEARCH_DEPTH
            );
            return false;
        }
        Op::TokenFactor => node.operands.clone(),
        Op::Load if node.memory().is_some_and(|memory| !memory.volatile) => node.operands[..1].into(),
        op => {
            explain!(cx, "The chain {walked} meets a {op}, which the search cannot pass.", walked, op);
            return false;
        }
    };
    if node.op == Op::TokenFactor && next.contains(&load) && is_enough_to_be_an_operand(cx, walked, load) {
        return true;
    }
    next.into_iter().all(|operand| {
        path.push(operand);
        let reached = reaches(cx, path, load);
        path.pop();
        reached
    })
}

/// A TokenFactor's operands are in no order among themselves, unless one follows another. If nothing else
/// follows the load, the load can be thought of as the last of them.
fn is_enough_to_be_an_operand(cx: &mut Context, walked: Fact, load: SDValue) -> bool {
    let uses = cx.dag.use_count(load);
    explain!(
        cx,
        "The chain {walked} leads to a TokenFactor that has the load's chain {load} as an operand.",
        walked,
        load
    );
    match cx.switches.store_check {
        StoreCheck::OneUse if uses == 1 => {
            explain!(cx, "{load} has {uses} use, so nothing can have been ordered after the load.", load, uses);
            true
        }
        StoreCheck::OneUse => {
            explain!(
                cx,
                "But {load} has {uses} uses, so another operand may follow the load. Each must lead to it.",
                load,
                uses
            );
            false
        }
        StoreCheck::AllPaths => {
            explain!(
                cx,
                "Under `store-check=all-paths` that is not enough, whatever its uses ({uses}): each operand must lead to it.",
                uses
            );
            false
        }
        StoreCheck::AnyOperand => {
            explain!(cx, "Under `store-check=any-operand` that is enough, whatever its uses ({uses}).", uses);
            true
        }
    }
}

const OVERWRITTEN_STORE: NativeRule = NativeRule {
    name: "overwritten-store",
    explanation: "A store is dead when, on every path down its chain, another store overwrites it before anything \
                  could read it.",
    roots: &[Op::Store],
    needs: "a later store over the same bytes, with no possible read in between",
    rewrite: overwritten,
};

fn overwritten(cx: &mut Context, id: NodeId) -> Rewrite {
    let store = cx.dag.as_access(id)?;
    let covering = overwriting_stores(&cx.dag, &store)?;
    explain!(
        cx,
        "{covering} writes over all that {id} wrote, and nothing on the chain between them can read it.",
        covering = covering.clone(),
        id
    );
    if store.memory.volatile {
        explain!(cx, "But {id} is volatile, so it must still happen.", id);
        return refuse();
    }
    replace(Replacement { revisit: covering, ..Replacement::of(store.chain) })
}

/// The stores that end the paths down the chain from `store`, if every path ends in one that covers it.
fn overwriting_stores(dag: &Dag, store: &Access) -> Option<Vec<NodeId>> {
    let (mut seen, mut open, mut covering) = (NodeIds::new(), Values::from_slice(&[store.id.value()]), Vec::new());
    while let Some(chain) = open.pop() {
        if chain == dag.root() || dag.uses(chain.node).len() > OVERWRITE_BUDGET {
            return None;
        }
        for user in dag.uses_of(chain).map(|at| at.user) {
            if seen.contains(&user) {
                continue;
            }
            seen.push(user);
            match dag.as_any_access(user) {
                _ if seen.len() > OVERWRITE_BUDGET => return None,
                None if dag[user].op == Op::TokenFactor => open.push(user.value()),
                Some(later) if later.stored.is_some() && dag.offset_within(&later, store).is_some() => {
                    covering.push(user)
                }
                Some(later) if !later.memory.volatile && (later.stored.is_some() || !dag.may_alias(&later, store)) => {
                    open.extend(dag.chain_result(user));
                }
                _ => return None,
            }
        }
    }
    Some(covering).filter(|covering| !covering.is_empty())
}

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
    let is_cast = matches!(cx.dag.op(cast), Op::Truncate | Op::ZeroExtend | Op::SignExtend | Op::AnyExtend);
    let inner =
        *cx.dag[cast].operands.first().filter(|inner| is_cast && cx.dag.width(**inner) >= store.memory.width)?;
    explain!(
        cx,
        "The {width} bits that {id} writes are the same before the cast {cast}.",
        width = store.memory.width,
        id,
        cast
    );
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
    let narrow_store = |id: NodeId| {
        cx.dag
            .as_access(id)
            .filter(|it| it.stored.is_some() && matches!(it.memory.width, 8 | 16) && !it.memory.volatile)
    };
    // Later on, this would only put back together what legalization has split.
    let store = narrow_store(id).filter(|_| cx.phase == Phase::Combine1)?;
    let (width, bytes) = (store.memory.width, store.memory.bytes());
    let in_order = |other: Access| {
        let pair = match cx.dag.distance(store.address, other.address)? {
            _ if other.chain != store.chain || other.memory.width != width => return None,
            distance if distance == i64::from(bytes) => [store.clone(), other],
            distance if -distance == i64::from(bytes) => [other, store.clone()],
            _ => return None,
        };
        // Pairs that start at even places can pair up again.
        let starts_evenly = (cx.dag.base_and_offset(pair[0].address).offset as u32).is_multiple_of(2 * bytes);
        let is_allowed = pair[0].memory.align > bytes || starts_evenly && cx.allows_unaligned_access();
        let [low, high] = [0, 1].map(|at| pair[at ^ usize::from(cx.target.is_big_endian())].stored);
        let [low, high] = [low?, high?].map(|value| piece_of(&cx.dag, value, width));
        let are_constants = [low, high].iter().all(|piece| cx.dag.as_constant(piece.0).is_some());
        (is_allowed && (are_constants || high == (low.0, low.1 + width))).then_some((pair, low, high))
    };
    let siblings = cx.dag.uses(store.chain.node).iter().rev().take(NEIGHBOUR_BUDGET);
    let ([first, second], low, high) = siblings.filter_map(|at| narrow_store(at.user)).find_map(in_order)?;
    explain!(
        cx,
        "{second} writes just after {first}, and neither waits for the other.",
        first = first.id,
        second = second.id
    );
    let dag = &mut cx.dag;
    let constant =
        |(whole, lowest): (SDValue, u32)| Some(dag.as_constant(whole)?.lshr(lowest).zext(width).zext(2 * width));
    let value = match constant(low).zip(constant(high)) {
        Some((low, high)) => dag.int(low.or(&high.shl(width))),
        None => dag.shift(Op::Srl, low.0, low.1),
    };
    let merged = dag.store(store.chain, value, first.address, first.memory.piece(0, 2 * width, Extension::Any));
    let other = if first.id == id { second.id } else { first.id };
    let mut replacement = Replacement::of(merged);
    replacement.revisit.extend(cx.dag.users(other).into_iter().chain([other]));
    replacement.other_values.push((other.value(), merged));
    replace(replacement)
}

/// The value whose bits a store of `width` writes, and the lowest of those bits.
fn piece_of(dag: &Dag, stored: SDValue, width: u32) -> (SDValue, u32) {
    let value = behind_casts(dag, stored, width);
    let shifted = dag.as_op(value, Op::Srl).and_then(|[whole, amount]| Some((whole, dag.as_unsigned(amount)?)));
    shifted.filter(|(whole, lowest)| *lowest <= dag.width(*whole) - width).unwrap_or((value, 0))
}
