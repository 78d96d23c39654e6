//! Makes every value exactly one register wide.
//!
//! An odd width is *promoted* to the next power of two, and at least 32. A wider power of two is *expanded*
//! into halves, again and again: an `i96` becomes an `i128`, then two `i64`s, then four words.
//!
//! Before: values may have any integer type.
//! After:  all are `i32`.

use super::bridges::{action_for, is_bridge};
use super::{booleans, halve, libcalls, memory, multiply, promote, shifts, simpler};
use crate::dag::{Dag, NodeId, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::NativeRule;
use crate::support::error::Result;
use crate::target::Action;
use crate::trace::Kind;

/// Says whether anything changed.
pub fn run(cx: &mut Context) -> Result<bool> {
    let illegal = cx.dag.ids().filter(|id| !cx.dag[*id].is_leaf() && illegal_width(&cx.dag, *id).is_some()).count();
    match illegal {
        0 => explain!(cx, "Every value is an i32 already, so there is nothing to do."),
        _ => explain!(cx, "Nodes with a type other than i32: {illegal}. Operands go before their users.", illegal),
    }
    cx.finish(Kind::Start);
    if illegal == 0 {
        return Ok(false);
    }

    let mut open = cx.dag.topological_order();
    open.reverse();
    let mut done = Vec::with_capacity(2 * cx.dag.next_id().index());
    while let Some(id) = open.pop() {
        done.resize(cx.dag.next_id().index(), false);
        let Some(node) = cx.dag.get(id).filter(|_| !done[id.index()]) else { continue };
        let waiting = open.len();
        for operand in node.operands.iter().rev().filter(|operand| !done[operand.node.index()]) {
            open.push(operand.node);
        }
        if open.len() > waiting {
            open.insert(waiting, id);
            continue;
        }
        let width = if node.is_leaf() { None } else { illegal_width(&cx.dag, id) };
        match width.filter(|_| !is_bridge(&cx.dag, id)) {
            None => done[id.index()] = true,
            Some(width) => open.extend(legalize(cx, id, width)?.into_iter().rev()),
        }
    }
    debug_assert!(cx.dag.ids().all(|id| illegal_width(&cx.dag, id).is_none()), "{}", cx.dag);
    Ok(true)
}

/// Promotion goes first, since it is what gives a node only widths that can be halved.
pub(super) fn illegal_width(dag: &Dag, id: NodeId) -> Option<u32> {
    let operands = dag[id].operands.iter().map(|operand| dag.width(*operand));
    let widths = dag[id].types.iter().map(|ty| ty.width()).chain(operands);
    let mut illegal = widths.filter(|width| !matches!(width, 0 | 32));
    let first = illegal.next()?;
    let is_promoted = |width: &u32| action_for(*width) == Action::Promote;
    Some(if is_promoted(&first) { first } else { illegal.find(is_promoted).unwrap_or(first) })
}

fn legalize(cx: &mut Context, id: NodeId, width: u32) -> Result<Vec<NodeId>> {
    let action = cx.action(cx.dag[id].op, width);
    let tables: &[&[NativeRule]] = match action {
        Action::Promote => &[booleans::RULES, promote::RULES, multiply::RULES, simpler::RULES],
        Action::LibCall(_) => &[shifts::BY_CONSTANT, libcalls::RULES],
        _ => &[
            booleans::RULES,
            halve::RULES,
            shifts::BY_CONSTANT,
            shifts::BY_VARIABLE,
            memory::ROUND,
            memory::HALVE,
            multiply::RULES,
            simpler::RULES,
        ],
    };
    super::replace(cx, id, action, Type::Int(width), tables)
}
