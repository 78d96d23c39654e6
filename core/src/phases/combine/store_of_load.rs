//! Removes a store that writes back what was just loaded, as in `*p = *p`.
//!
//! That is right only if nothing can have written there in between, so the rule searches up the store's chain
//! for the load. The search is LLVM's `reachesChainWithoutSideEffects`, and the switch `store-check` chooses
//! among the forms that it has had.

use crate::dag::{NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, refuse};
use crate::request::switches::StoreCheck;
use crate::trace::Fact;

pub static RULES: &[NativeRule] = &[STORE_OF_LOAD];

/// How many chain edges the search from a store to its load follows, as in LLVM.
const SEARCH_DEPTH: usize = 2;

const STORE_OF_LOAD: NativeRule = NativeRule {
    name: "store-of-load",
    explanation: "Storing a value back where it was loaded from changes nothing, so long as nothing in between can \
                  have written there.",
    roots: &[Op::Store, Op::AtomicStore],
    needs: "its value to have been loaded from the same address",
    rewrite: store_of_load,
};

fn store_of_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let store = cx.dag.as_access_or_atomic(id)?;
    let stored = cx.dag.peek_through_casts(store.stored?, store.memory.width);
    let load = cx.dag.as_load(stored)?;
    if load.memory.width != store.memory.width || cx.dag.distance(load.address, store.address) != Some(0) {
        return None;
    }
    explain!(cx, "{id} writes back what {load} read from the same address.", id, load = load.id);
    if !store.memory.is_simple() {
        explain!(cx, "But it is {kind}, so it must still happen.", kind = store.memory.ordered_kind());
        return refuse();
    }
    let mut path = vec![id.value(), store.chain];
    let is_redundant = reaches_without_side_effects(cx, &mut path, load.id.result(1));
    if !is_redundant {
        explain!(cx, "So the store stays.");
        return refuse();
    }
    by(store.chain)
}

/// Whether the chain at the end of `path` leads to the load's chain, with nothing on the way that could write.
/// The path starts at the store.
fn reaches_without_side_effects(cx: &mut Context, path: &mut Vec<SDValue>, load: SDValue) -> bool {
    let chain = path[path.len() - 1];
    let walked = Fact::Path(path[..].into());
    if chain == load {
        explain!(cx, "The chain {walked} leads to the load, past nothing that writes.", walked);
        return true;
    }
    let node = &cx.dag[chain];
    let op = node.op;
    if op == Op::EntryToken {
        explain!(cx, "The chain {walked} reaches the start of the block without meeting the load.", walked);
        return false;
    }
    let edges_followed = path.len() - 2;
    if edges_followed >= SEARCH_DEPTH {
        explain!(
            cx,
            "The search gives up after {walked}: it follows only {depth} edges.",
            walked,
            depth = SEARCH_DEPTH
        );
        return false;
    }

    let is_plain_load = op == Op::Load && node.memory().is_some_and(|memory| !memory.volatile);
    let chains_above = if op == Op::TokenFactor {
        node.operands.clone()
    } else if is_plain_load {
        node.operands[..1].into()
    } else {
        explain!(cx, "The chain {walked} meets a {op}, which the search cannot pass.", walked, op);
        return false;
    };
    if op == Op::TokenFactor && chains_above.contains(&load) && is_enough_to_be_an_operand(cx, walked, load) {
        return true;
    }

    // Otherwise every way up must lead to the load.
    for above in chains_above {
        path.push(above);
        let reaches = reaches_without_side_effects(cx, path, load);
        path.pop();
        if !reaches {
            return false;
        }
    }
    true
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
