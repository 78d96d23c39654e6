//! Rewrites the graph until the target has a register for every value and an instruction for every operation.
//!
//! `types` comes first, and leaves only 32-bit values. `operations` then replaces what the target cannot
//! do even at that width. `Target::action` says which treatment each node gets, and the tables in the
//! other files say how.
//!
//! LLVM does this in `LegalizeIntegerTypes.cpp` and `LegalizeDAG.cpp`.

mod booleans;
mod bridges;
mod halve;
mod libcalls;
mod memory;
mod multiply;
pub mod operations;
mod promote;
mod shifts;
mod simpler;
pub mod types;

use crate::dag::{NodeId, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::NativeRule;
use crate::support::error::Result;
use crate::target::Action;
use crate::trace::Kind;

pub static ALL_RULES: &[&[NativeRule]] = &[
    booleans::RULES,
    promote::RULES,
    halve::RULES,
    shifts::BY_CONSTANT,
    shifts::BY_VARIABLE,
    multiply::RULES,
    memory::ROUND,
    memory::HALVE,
    memory::SPLIT,
    simpler::RULES,
    libcalls::RULES,
    operations::RULES,
];

/// What the two phases would do first with the node, and the width that decides it.
pub fn next_action(cx: &Context, id: NodeId) -> (u32, Action) {
    match types::illegal_width(&cx.dag, id) {
        Some(width) => (width, cx.action(cx.dag[id].op, width)),
        None => (32, operations::action(cx, id)),
    }
}

/// Replaces the node by the first rule of these tables that applies. Gives the new nodes, oldest first.
fn replace(cx: &mut Context, id: NodeId, action: Action, ty: Type, tables: &[&[NativeRule]]) -> Result<Vec<NodeId>> {
    let (op, first_new) = (cx.dag[id].op, cx.dag.next_id());
    cx.focus(id);
    cx.check_limits()?;
    explain!(cx, "The action for {op} on {ty} is {action}.", op, ty, action = action.to_string());
    let rules = || tables.iter().copied().flatten().filter(|rule| rule.looks_at(op));
    let Some((rule, replacement)) = rules().find_map(|rule| Some((rule, rule.try_on(cx, id)?))) else {
        let off: Vec<String> =
            rules().filter(|rule| cx.rules.is_disabled(rule.name)).map(|rule| format!("`{}`", rule.name)).collect();
        let cause =
            if off.is_empty() { "no rule applies".into() } else { format!("{} is turned off", off.join(" and ")) };
        return Err(cx.fail(id, format!("cannot legalize `{}`: {cause}", cx.dag.line(id))));
    };
    if matches!(action, Action::LibCall(_)) && !libcalls::RULES.iter().any(|caller| caller.name == rule.name) {
        explain!(cx, "But this rule comes first, so this node makes no call.");
    }
    cx.replace(id, &replacement);
    cx.finish(Kind::Rewrite);
    Ok((first_new.0..cx.dag.next_id().0).map(NodeId).filter(|id| cx.dag.contains(*id)).collect())
}
