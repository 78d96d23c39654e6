//! Covers the graph with the target's instructions, by the patterns in `core/rules`.
//!
//! Before: only legal types and operations.
//! After:  only instructions, copies to and from registers, TokenFactors, and leaves that are part of an instruction.
//!
//! Users go before their operands, so a pattern sees its operands as they were and can take them in.
//! An operand that every user took in is dead, and gets no instruction. As in LLVM (`SelectionDAGISel`),
//! a node turns into its instruction in place and keeps its id. LLVM orders its patterns by size; ours
//! are tried in the order that they are written.

use std::sync::Arc;

use crate::dag::{Dag, Detail, NodeId, Op, SDNode, SDValue, Type};
use crate::pattern::{Mismatch, Plan, Purpose};
use crate::phases::context::{Context, explain};
use crate::support::error::{Error, Result};
use crate::trace::Kind;

pub fn run(cx: &mut Context) -> Result<()> {
    explain!(cx, "Selection starts at the root, so that each node is covered before its operands are.");
    cx.finish(Kind::Start);
    for id in cx.dag.topological_order().into_iter().rev() {
        if cx.dag.get(id).is_some_and(|node| !node.is_leaf() && needs_instruction(node)) {
            select(cx, id)?;
        }
    }
    // Only now is it clear which leaves no pattern took in.
    let leaves: Vec<NodeId> = cx.dag.ids().filter(|id| needs_instruction(&cx.dag[*id])).collect();
    leaves.into_iter().try_for_each(|id| select(cx, id))
}

fn needs_instruction(node: &SDNode) -> bool {
    match node.op {
        Op::Constant | Op::FrameIndex | Op::GlobalAddress | Op::Undef => true,
        Op::EntryToken | Op::TokenFactor | Op::CopyFromReg | Op::CopyToReg | Op::Machine(_) => false,
        _ => !node.is_leaf(),
    }
}

fn select(cx: &mut Context, id: NodeId) -> Result<()> {
    let (rules, is_leaf) = (cx.rules, cx.dag[id].is_leaf());
    cx.focus(id);
    cx.check_limits()?;
    for (rule, case) in
        rules.likely_cases(Purpose::Select, &cx.dag, id).filter(|(rule, _)| !rules.is_disabled(&rule.name))
    {
        let Ok((found, plans)) = &case.try_on(cx, id) else { continue };
        // A leaf that needed another leaf could go on for ever.
        if is_leaf && !plans.iter().all(Plan::is_selected) {
            continue;
        }
        if cx.recorder.is_on {
            explain_passed_over(cx, id, &rule.name);
            case.explain(cx, found);
        }
        apply(&mut cx.dag, id, plans);
        cx.remove_dead_nodes();
        cx.recorder.rule(&rule.name);
        cx.finish(Kind::Select);
        return Ok(());
    }
    Err(cannot_select(cx, id))
}

/// The patterns before the chosen one that had the right shape, each with what stopped it.
fn explain_passed_over(cx: &mut Context, id: NodeId, chosen: &str) {
    let (rules, mut explained) = (cx.rules, "");
    for (rule, case) in rules.likely_cases(Purpose::Select, &cx.dag, id).take_while(|(rule, _)| *rule.name != *chosen) {
        let why = match case.try_on(cx, id) {
            _ if *rule.name == *explained => continue,
            Ok(_) if rules.is_disabled(&rule.name) => "it is turned off".into(),
            Err(mismatch @ (Mismatch::OutOfRange { .. } | Mismatch::SwitchedOff(_))) => {
                case.describe(&cx.dag, &mismatch)
            }
            _ => continue,
        };
        explain!(cx, "`{pattern}` is passed over: {why}.", pattern = rule.name.clone(), why);
        explained = &rule.name;
    }
}

/// Puts what a pattern has planned in the place of the node.
pub fn apply(dag: &mut Dag, id: NodeId, plans: &[Plan]) {
    if let [plan @ Plan::Node { op: Op::Machine(_), .. }] = plans {
        return become_instruction(dag, id, plan);
    }
    let values: Vec<SDValue> = plans.iter().map(|plan| plan.make(dag)).collect();
    values
        .into_iter()
        .enumerate()
        .for_each(|(result, value)| dag.replace_all_uses_of_value_with(id.result(result), value));
}

/// The chain, the glue and a call's registers are passed on, although the pattern does not name them.
fn become_instruction(dag: &mut Dag, id: NodeId, plan: &Plan) {
    let chain = dag[id].operands.first().copied().filter(|operand| dag.type_of(*operand) == Type::Chain);
    let mut node = plan.make_operands(dag, chain);
    let Op::Machine(instruction) = node.op else { unreachable!("the plan is an instruction") };
    let old = &dag[id];
    let extra = &old.operands[old.signature().map_or(0, |signature| signature.operands.len())..];
    for (&operand, at) in extra.iter().zip(instruction.inputs().len()..) {
        // The glue is last, there as here.
        node.operands.insert(if dag.type_of(operand) == Type::Glue { node.operands.len() } else { at }, operand);
    }
    node.detail = old.memory().map_or(Detail::None, |memory| Detail::Memory(memory.clone()));
    node.origin = old.origin;

    let position = |value: SDValue| match dag.type_of(value) {
        Type::Int(_) if dag.is_flags(value) => Some(instruction.def_count()),
        Type::Int(_) => Some(value.result as usize),
        ty => node.types.iter().position(|new| *new == ty),
    };
    let moves =
        || dag.results(id).into_iter().filter(|old| dag.is_used(*old)).filter_map(|old| Some((old, position(old)?)));
    if moves().all(|(old, new)| old.result as usize == new) {
        return dag.morph(id, node);
    }
    let moves: Vec<(SDValue, usize)> = moves().collect();
    let new = dag.intern(node);
    dag.record_successor(id, new);
    moves.into_iter().for_each(|(old, position)| dag.replace_all_uses_of_value_with(old, new.result(position)));
}

/// Lists the nearest misses first. A pattern of another shape altogether gets one line, however many cases it has.
fn cannot_select(cx: &mut Context, id: NodeId) -> Error {
    let mut cases: Vec<_> = cx.rules.cases(Purpose::Select, cx.dag[id].op).collect();
    // A case is here once for each order of its operands, and the first is the order that was written.
    cases.dedup_by(|(_, later), (_, first)| Arc::ptr_eq(&later.pattern_text, &first.pattern_text));
    let (mut turned_off, mut near, mut far) = (Vec::new(), Vec::new(), Vec::new());
    for (rule, case) in cases {
        let line = |why: &str| format!("  `{}`, `{}`: {why}", rule.name, case.pattern_text);
        match case.try_on(cx, id) {
            Err(mismatch) if mismatch.is_of_shape() => far.push((&rule.name, line(&case.describe(&cx.dag, &mismatch)))),
            Err(mismatch) => near.push(line(&case.describe(&cx.dag, &mismatch))),
            Ok(_) if cx.rules.is_disabled(&rule.name) => turned_off.push(line("it would match, but it is turned off")),
            Ok(_) => near.push(line("a leaf's pattern may use only immediates, and this one needs a register")),
        }
    }
    let hint = match turned_off.is_empty() {
        true => "write a pattern for it, or give its operation a legalize action other than `legal`",
        false => "turn a pattern back on, or write one",
    };
    far.dedup_by_key(|(name, _)| *name);
    let mut lines = [vec![format!("Cannot select: {}", cx.dag.line(id))], turned_off, near].concat();
    lines.extend(far.into_iter().map(|(_, line)| line));
    lines.dedup();
    if lines.len() == 1 {
        lines.push(format!("  no pattern starts with `{}`", cx.dag[id].op));
    }
    cx.fail(id, lines.join("\n")).with_hint(hint)
}
