//! Makes every value exactly one register wide.
//!
//! An odd width is *promoted* to the next power of two, and at least 32. A wider power of two is *expanded*
//! into halves, again and again: an `i96` becomes an `i128`, then two `i64`s, then four words.
//!
//! Before: values may have any integer type.
//! After:  all are `i32`.
//!
//! LLVM's `DAGTypeLegalizer` treats a node's results and its operands apart (`PromoteIntegerResult` and
//! `PromoteIntegerOperand`, and likewise to expand). Here one rule does both, with the help of `bridges`.
//!
//! Start reading at `run`.

use super::bridges::is_bridge;
use super::{
    RuleTables, apply_first_rule, booleans, cannot_legalize, expand, libcalls, memory, multiply, promote, shifts,
    simpler,
};
use crate::dag::{Dag, NodeId, Type};
use crate::phases::context::{Context, explain};
use crate::support::error::Result;
use crate::target::{ActionKind, LegalizeTypeAction, is_type_legal, type_action};
use crate::trace::Kind;

/// Says whether anything changed.
pub fn run(cx: &mut Context) -> Result<bool> {
    let illegal = cx.dag.ids().filter(|id| !cx.dag[*id].is_leaf() && illegal_type(&cx.dag, *id).is_some()).count();
    explain_start(cx, illegal);
    if illegal == 0 {
        return Ok(false);
    }

    // A rule looks behind the bridges of its node's operands, so a node must wait until all of those are done.
    let mut stack = cx.dag.topological_order();
    stack.reverse();
    let mut is_done = Vec::with_capacity(2 * cx.dag.next_id().index());
    while let Some(&id) = stack.last() {
        is_done.resize(cx.dag.next_id().index(), false);
        if !cx.dag.contains(id) || is_done[id.index()] {
            stack.pop();
            continue;
        }
        let height = stack.len();
        for operand in cx.dag[id].operands.iter().rev() {
            if !is_done[operand.node.index()] {
                stack.push(operand.node);
            }
        }
        if stack.len() > height {
            continue;
        }

        stack.pop();
        match type_to_legalize(&cx.dag, id) {
            None => is_done[id.index()] = true,
            Some(ty) => {
                // The new nodes may be illegal too, as the halves of an `i128` are.
                let new_nodes = legalize_node(cx, id, ty)?;
                stack.extend(new_nodes.into_iter().rev());
            }
        }
    }
    debug_assert!(cx.dag.ids().all(|id| illegal_type(&cx.dag, id).is_none()), "{}", cx.dag);
    Ok(true)
}

/// A leaf and a bridge need no step of their own. They die when their last user has been replaced.
fn type_to_legalize(dag: &Dag, id: NodeId) -> Option<Type> {
    if dag[id].is_leaf() {
        return None;
    }
    let ty = illegal_type(dag, id)?;
    if is_bridge(dag, id) { None } else { Some(ty) }
}

/// The type among the node's results and operands that must be dealt with first, if any is not legal.
///
/// Expansion goes last, since promotion is what gives a node only widths that can be halved.
pub(super) fn illegal_type(dag: &Dag, id: NodeId) -> Option<Type> {
    let results = dag[id].types.iter().copied();
    let operands = dag[id].operands.iter().map(|operand| dag.type_of(*operand));
    let mut first_to_expand = None;
    for ty in results.chain(operands) {
        if is_type_legal(ty) {
            continue;
        }
        if type_action(ty) != Some(LegalizeTypeAction::ExpandInteger) {
            return Some(ty);
        }
        first_to_expand = first_to_expand.or(Some(ty));
    }
    first_to_expand
}

/// LLVM's `PromoteIntegerResult` and `PromoteIntegerOperand`.
static PROMOTE_INTEGER: RuleTables = &[promote::RULES, multiply::RULES, simpler::RULES];

/// LLVM's `ExpandIntegerResult` and `ExpandIntegerOperand`.
static EXPAND_INTEGER: RuleTables = &[
    expand::RULES,
    shifts::BY_CONSTANT,
    shifts::BY_VARIABLE,
    memory::ROUND,
    memory::EXPAND,
    multiply::RULES,
    simpler::RULES,
];

/// The halves go to the runtime library, unless they are only shifted by a constant, which is cheaper than a call.
static EXPAND_BY_LIBCALL: RuleTables = &[shifts::BY_CONSTANT, libcalls::RULES];

fn legalize_node(cx: &mut Context, id: NodeId, ty: Type) -> Result<Vec<NodeId>> {
    let Some(action) = cx.actions.kind(cx.dag[id].op, ty) else {
        return Err(cannot_legalize(cx, id, &format!("the type {ty} has no type action")));
    };
    let tables = match action {
        // Every other rule counts on conditions and carries being words, so none may stand in for these.
        _ if booleans::has_illegal_boolean(&cx.dag, id) => &[booleans::RULES],
        ActionKind::Promote => PROMOTE_INTEGER,
        ActionKind::LibCall => EXPAND_BY_LIBCALL,
        _ => EXPAND_INTEGER,
    };
    apply_first_rule(cx, id, ty, action, tables)
}

fn explain_start(cx: &mut Context, illegal: usize) {
    match illegal {
        0 => explain!(cx, "Every value is an i32 already, so there is nothing to do."),
        _ => explain!(cx, "Nodes with a type other than i32: {illegal}. Operands go before their users.", illegal),
    }
    cx.finish(Kind::Start);
}
