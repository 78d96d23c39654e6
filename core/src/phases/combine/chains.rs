//! Loosens and tidies chains, so that accesses wait only for those that they could conflict with.
//!
//! The builder chains every store after everything before it. LLVM undoes that with `FindBetterChain`,
//! and keeps the TokenFactors that result small with `visitTokenFactor`.

use smallvec::SmallVec;

use crate::dag::{Access, Dag, NodeId, NodeIds, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, refuse, replace};

pub static RULES: &[NativeRule] = &[RECHAIN, SIMPLIFY_TOKEN_FACTOR];

/// How many nodes a climb may pass, as in LLVM.
const CLIMB_BUDGET: usize = 18;
/// A TokenFactor that grew without bound would make each of these rules quadratic.
const MOST_JOINED: usize = 32;
/// How many chain edges are followed to find the operands that others follow.
const PRUNE_BUDGET: usize = 96;

type Chains = SmallVec<[SDValue; 8]>;

const RECHAIN: NativeRule = NativeRule {
    name: "rechain",
    explanation: "An access need not wait for one that touches other bytes, nor a load for a load. Moving it up its \
                  chain frees the scheduler, and brings it next to the access that it does depend on.",
    roots: &[Op::Load, Op::Store],
    needs: "an access just above it on the chain that cannot touch the same bytes",
    rewrite: rechain,
};

fn rechain(cx: &mut Context, id: NodeId) -> Rewrite {
    let above = cx.dag.op(cx.dag[id].operands[0]);
    let access = matches!(above, Op::Load | Op::Store | Op::TokenFactor).then(|| cx.dag.as_access(id))??;
    let climb = climb(&cx.dag, &access).filter(|climb| !climb.passed.is_empty())?;
    explain!(
        cx,
        "{id} cannot conflict with {passed}, so it need wait only for {stops}.",
        id,
        passed = climb.passed.to_vec(),
        stops = climb.stops.to_vec()
    );
    if !cx.switches.rechain {
        explain!(cx, "But the switch `rechain` is off.");
        return refuse();
    }
    let dag = &mut cx.dag;
    let mut operands = dag[id].operands.clone();
    operands[0] = dag.token_factor(&climb.stops);
    let moved = dag.rebuild(id, &operands);
    // What followed the access may also have relied on what it used to follow.
    let mut results = dag.results(moved);
    let chain = results.last_mut()?;
    *chain = dag.token_factor(&[access.chain, *chain]);
    let mut replacement = Replacement::new(results);
    replacement.revisit.extend(climb.stops.iter().map(|stop| stop.node));
    replace(replacement)
}

#[derive(Default)]
struct Climb {
    passed: NodeIds,
    stops: Chains,
}

/// Goes up every path from the access until it meets something that it must follow. `None` if that is too far.
fn climb(dag: &Dag, access: &Access) -> Option<Climb> {
    let (mut climb, mut seen, mut open) = (Climb::default(), Chains::new(), Chains::from_slice(&[access.chain]));
    while let Some(chain) = open.pop() {
        if seen.contains(&chain) {
            continue;
        }
        seen.push(chain);
        if seen.len() - climb.stops.len() > CLIMB_BUDGET || climb.stops.len() > MOST_JOINED {
            return None;
        }
        let node = &dag[chain];
        match dag.as_any_access(chain.node) {
            Some(earlier) if can_swap(dag, &earlier, access) => {
                climb.passed.push(earlier.id);
                open.push(earlier.chain);
            }
            None if node.op == Op::TokenFactor && node.operands.len() <= MOST_JOINED => {
                node.operands.iter().rev().for_each(|operand| open.push(*operand))
            }
            None if node.op == Op::EntryToken => {}
            _ => climb.stops.push(chain),
        }
    }
    if climb.stops.is_empty() {
        climb.stops.extend(seen.into_iter().find(|chain| dag.op(*chain) == Op::EntryToken));
    }
    Some(climb)
}

fn can_swap(dag: &Dag, first: &Access, second: &Access) -> bool {
    let is_plain_load = |access: &Access| access.stored.is_none() && !access.memory.volatile;
    !(first.memory.volatile && second.memory.volatile)
        && (is_plain_load(first) && is_plain_load(second) || !dag.may_alias(first, second))
}

const SIMPLIFY_TOKEN_FACTOR: NativeRule = NativeRule {
    name: "simplify-token-factor",
    explanation: "A TokenFactor takes over the operands of those that only it uses, and drops what it would wait for \
                  anyway.",
    roots: &[Op::TokenFactor],
    needs: "an operand that is a TokenFactor of its own, a repeat, or implied by another",
    rewrite: simplify_token_factor,
};

fn simplify_token_factor(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &cx.dag;
    if dag[id].operands.len() > MOST_JOINED {
        return None;
    }
    let (mut joined, mut absorbed): (Chains, NodeIds) = Default::default();
    let mut open = Chains::from_slice(&dag[id].operands);
    open.reverse();
    while let Some(chain) = open.pop() {
        let node = &dag[chain];
        if node.op == Op::TokenFactor
            && dag.has_one_use(chain)
            && joined.len() + open.len() + node.operands.len() <= MOST_JOINED
        {
            absorbed.push(chain.node);
            node.operands.iter().rev().for_each(|operand| open.push(*operand));
        } else if node.op != Op::EntryToken && !joined.contains(&chain) {
            joined.push(chain);
        }
    }
    let implied = if joined.len() > 1 { followed_by_others(dag, &joined) } else { Vec::new() };
    joined.retain(|chain| !implied.contains(chain));
    if joined[..] == dag[id].operands[..] && joined.len() > 1 {
        return None;
    }
    if !absorbed.is_empty() {
        explain!(
            cx,
            "Only {id} uses {absorbed}, so it takes over the chains joined there.",
            id,
            absorbed = absorbed.to_vec()
        );
    }
    if !implied.is_empty() {
        explain!(cx, "Another operand already follows {implied}.", implied = implied.clone());
    }
    explain!(cx, "Without repeats or the entry token, {id} has to wait for {joined}.", id, joined = joined.to_vec());
    by(cx.dag.token_factor(&joined))
}

/// Those of the chains that lie above another of them.
fn followed_by_others(dag: &Dag, chains: &[SDValue]) -> Vec<SDValue> {
    let above = |chain: SDValue| {
        let operands = &dag[chain].operands;
        operands.iter().take(if dag.op(chain) == Op::TokenFactor { MOST_JOINED } else { 1 }).copied()
    };
    // One that only its TokenFactor uses lies above nothing else.
    let mut shared: Chains = chains.iter().copied().filter(|chain| !dag.has_one_use(*chain)).collect();
    if shared.is_empty() {
        return Vec::new();
    }
    shared.sort_unstable();
    let mut followed = Chains::new();
    let mut meet = |chain: SDValue| {
        if shared.binary_search(&chain).is_ok() {
            followed.push(chain);
        }
    };
    // A breadth-first search. What lies past the budget is met, but not queued.
    let mut queue: SmallVec<[SDValue; PRUNE_BUDGET]> = SmallVec::new();
    for chain in chains.iter().flat_map(|chain| above(*chain)) {
        meet(chain);
        if queue.len() < PRUNE_BUDGET && dag.op(chain) != Op::EntryToken {
            queue.push(chain);
        }
    }
    let mut next = 0;
    while next < queue.len() {
        // Siblings have the same chain above them, and looking once is enough.
        let is_repeat = next > 0 && queue[next] == queue[next - 1];
        if !is_repeat {
            for chain in above(queue[next]) {
                meet(chain);
                if queue.len() < PRUNE_BUDGET && !queue.contains(&chain) {
                    queue.push(chain);
                }
            }
        }
        next += 1;
    }
    chains.iter().copied().filter(|chain| followed.contains(chain)).collect()
}
