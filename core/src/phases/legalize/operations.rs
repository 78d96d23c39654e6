//! Replaces the operations that the target cannot do even on words.
//!
//! Before: every value is an `i32`.
//! After:  selection has a pattern for every node.
//!
//! As in LLVM it works from the root backwards, so the earliest code gets the newest nodes, and the
//! combiner visits those first.

use super::{libcalls, memory, multiply, simpler};
use crate::dag::{Condition, Dag, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, by_all, native_rules};
use crate::support::error::Result;
use crate::target::Action;
use crate::trace::Kind;

native_rules! { RULES:
    /// The target cannot test a value, only compare two. The comparison that made the condition moves
    /// into the node that uses it.
    "fuse-comparison" [Select, Brcond, Setcc] => fuse_comparison;
    /// Load the cursor, store it back moved past the argument, and load the argument from where it was.
    "vaarg-by-loads" [Vaarg] => variadic_argument;
}

/// A target's own actions need far fewer. A learner's can go round in circles.
const MOST_NEW_NODES_PER_NODE: usize = 200;

pub fn run(cx: &mut Context) -> Result<()> {
    let count = cx.dag.ids().filter(|id| action(cx, *id) != Action::Legal).count();
    match count {
        0 => explain!(cx, "The target has every operation here, so there is nothing to do."),
        1 => explain!(cx, "One node is not legal: the target has no instruction for it."),
        _ => explain!(cx, "{count} nodes are not legal on this target. Users go before their operands.", count),
    }
    cx.finish(Kind::Start);
    if count == 0 {
        return Ok(());
    }
    let mut open = cx.dag.topological_order();
    let limit = cx.dag.next_id().index() + MOST_NEW_NODES_PER_NODE * cx.dag.node_count();
    while let Some(id) = open.pop() {
        let action = if cx.dag.contains(id) { action(cx, id) } else { continue };
        let tables: &[&[NativeRule]] = match action {
            Action::Legal => continue,
            Action::Custom => &[cx.target.family().lowerings],
            Action::LibCall(_) => &[libcalls::RULES],
            _ => &[RULES, memory::ROUND, memory::SPLIT, multiply::RULES, libcalls::RULES, simpler::RULES],
        };
        if id.index() > limit {
            let message = format!("legalization does not finish: what replaces `{}` needs it again", cx.dag[id].op);
            return Err(cx.fail(id, message).with_hint("put back one of the legalize actions that you changed"));
        }
        let ty = Type::Int(cx.dag[id].memory().map_or(32, |memory| memory.width));
        open.extend(super::replace(cx, id, action, ty, tables)?);
    }
    Ok(())
}

pub(super) fn action(cx: &Context, id: NodeId) -> Action {
    match cx.dag[id].memory() {
        None if cx.dag[id].is_leaf() => Action::Legal,
        Some(memory) if !memory::is_legal(cx, memory) => Action::Expand,
        _ => cx.action(cx.dag[id].op, 32),
    }
}

fn fuse_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [first, second, third] = dag.operands(id);
    let (condition, then, otherwise) = match dag[id].op {
        Op::Brcond => {
            let [left, right, test] = comparison_behind(dag, second);
            return by(dag.value(Op::BrCc, Type::Chain, &[first, test, left, right, third]));
        }
        Op::Select => (first, second, third),
        _ => (id.value(), dag.word(1), dag.word(0)),
    };
    let [left, right, test] = comparison_behind(dag, condition);
    by(dag.value(Op::SelectCc, Type::WORD, &[left, right, then, otherwise, test]))
}

fn comparison_behind(dag: &mut Dag, condition: SDValue) -> [SDValue; 3] {
    dag.as_op(condition, Op::Setcc).unwrap_or_else(|| [condition, dag.word(0), dag.condition_code(Condition::Ne)])
}

fn variadic_argument(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [chain, list, align] = dag.operands(id);
    let (mut cursor, chain) = dag.load(Type::WORD, chain, list, MemOperand::new(32, 4));
    if let Some(align) = dag.as_signed(align).filter(|align| *align > 4) {
        let past = dag.with_constant(Op::Add, cursor, (align - 1).into());
        cursor = dag.with_constant(Op::And, past, (-align).into());
    }
    let next = dag.offset(cursor, 4);
    let chain = dag.store(chain, next, list, MemOperand::new(32, 4));
    let (argument, chain) = dag.load(Type::WORD, chain, cursor, MemOperand::new(32, 4));
    by_all([argument, chain])
}
