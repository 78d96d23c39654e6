//! Simplifies the graph one node at a time, until no rule applies to any node on the worklist.
//!
//! Before and after: a whole graph. From `combine-lt` on, no rule makes an illegal type, and in
//! `combine2` none makes an illegal operation.
//!
//! LLVM does this in `DAGCombiner.cpp`, and we keep its discipline (see `worklist`). Its rules are C++;
//! ours are text (`core/rules`) unless they need more than a pattern can say.
//!
//! Start reading at `run`.

mod add_to_or;
mod bytes;
mod chains;
mod constants;
mod demanded_bits;
mod division;
mod indexed;
mod loads;
mod loops;
mod native_index;
mod selects;
mod stores;
mod takeover;
mod worklist;

use loops::Loops;
pub use native_index::NativeIndex;
use takeover::Takeover;
use worklist::Worklist;

use crate::dag::{Cleanup, Dag, NodeId, SDValue, Values};
use crate::pattern::{Case, PendingValue, TextRule, TextRuleKind};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement};
use crate::request::switches::WorklistOrder;
use crate::support::error::{Error, Result};
use crate::trace::{Kind, Pushed, because};

/// Tried before the built-in text rules, which can then count on constants being folded and on the right.
/// Those cannot see that a division is exact, and would expand it the long way.
pub static EARLY_RULES: &[&[NativeRule]] = &[constants::RULES, division::EXACT];
/// Tried after them, in this order. A store is tested for being redundant before it is moved up its chain.
pub static LATE_RULES: &[&[NativeRule]] = &[
    selects::RULES,
    division::RULES,
    loads::RULES,
    stores::RULES,
    bytes::RULES,
    demanded_bits::RULES,
    add_to_or::RULES,
    chains::RULES,
    indexed::RULES,
];

/// Past this, a replacement's old users are not queued again, or each rewrite would cost as much as the graph is big.
const MOST_USERS_REVISITED: usize = 32;

pub fn run(cx: &mut Context, natives: &mut NativeIndex) -> Result<()> {
    let mut worklist = Worklist::of_all(cx);
    match cx.switches.worklist_order {
        WorklistOrder::Topological => {
            explain!(cx, "All {count} nodes go on the worklist, operands above their users.", count = worklist.len())
        }
        _ => explain!(
            cx,
            "All {count} nodes go on the worklist, oldest first, so the newest is on top.",
            count = worklist.len()
        ),
    }
    cx.finish(Kind::Start);

    let (mut loops, mut takeover) = (Loops::new(&cx.dag), Takeover::default());
    loop {
        let chosen = takeover.next_visit(cx);
        let Some(id) = chosen.or_else(|| worklist.top()) else { return Ok(()) };
        cx.check_limits()?;
        worklist.take(cx, id);
        cx.focus(id);
        if cx.dag.is_dead(id) {
            explain!(cx, "{id} comes off the worklist. Nothing uses it, so it is deleted.", id);
            cx.dag.mark_maybe_dead(id);
            let swept = cx.remove_dead_nodes();
            requeue(cx, &mut worklist, swept);
            cx.finish(Kind::Delete);
            continue;
        }
        visit(cx, &mut worklist, id, chosen.is_some());
        let Some((rule, replacement)) = try_rules(cx, natives, &mut takeover, id) else {
            cx.recorder.amend(Kind::Visit, because!("No rule changes it."));
            continue;
        };
        let (endless, origin) = (loops.check(&cx.dag, id, rule), cx.dag[id].origin);
        commit(cx, &mut worklist, id, &replacement);
        if let Some(why) = endless {
            let near =
                Some(replacement.values[0].node).filter(|node| cx.dag.contains(*node)).unwrap_or(cx.dag.root().node);
            let error =
                Error { span: Some(origin.span), ..cx.fail(near, format!("the combiner does not finish: {why}")) };
            return Err(error.with_hint("turn one of them off, or give it a `when` that its own result fails"));
        }
    }
}

fn visit(cx: &mut Context, worklist: &mut Worklist, id: NodeId, is_chosen: bool) {
    if !is_chosen {
        explain!(cx, "{id} ({op}) comes off the top of the worklist.", id, op = cx.dag[id].op);
    }
    let is_due = |worklist: &Worklist, dag: &Dag, id: NodeId| worklist.is_new(id) && !dag[id].operands.is_empty();
    if cx.dag[id].operands.iter().any(|operand| is_due(worklist, &cx.dag, operand.node)) {
        for operand in cx.dag[id].operands.clone() {
            if is_due(worklist, &cx.dag, operand.node) {
                worklist.push(cx, operand.node, Pushed::Operand);
            }
        }
    }
    cx.finish(Kind::Visit);
}

/// A rule's name, and what it would put in the node's place.
type Fired<'a> = Option<(&'a str, Replacement)>;

/// The learner's rules first, and the target's native ones last.
fn try_rules<'a>(cx: &mut Context<'a>, natives: &mut NativeIndex, takeover: &mut Takeover, id: NodeId) -> Fired<'a> {
    let natives = natives.rules_for(cx.dag[id].op, cx.target_rules);
    let mut cases = cx.rules.likely_cases(TextRuleKind::Combine, &cx.dag, id).peekable();
    let mut learners = std::iter::from_fn(|| cases.next_if(|(rule, _)| rule.place.is_some()));
    learners
        .find_map(|(rule, case)| try_text(cx, takeover, id, rule, case))
        .or_else(|| natives.early.iter().find_map(|rule| try_native(cx, takeover, id, rule)))
        .or_else(|| cases.find_map(|(rule, case)| try_text(cx, takeover, id, rule, case)))
        .or_else(|| natives.late.iter().find_map(|rule| try_native(cx, takeover, id, rule)))
}

fn try_native(cx: &mut Context, takeover: &mut Takeover, id: NodeId, rule: &NativeRule) -> Fired<'static> {
    if takeover.has_vetoed(id, rule.name) {
        return None;
    }
    let replacement = rule.try_on(cx, id)?;
    takeover.allows(cx, id, rule.name).then_some((rule.name, replacement))
}

fn try_text<'a>(cx: &mut Context, takeover: &mut Takeover, id: NodeId, rule: &'a TextRule, case: &Case) -> Fired<'a> {
    if cx.rules.is_disabled(&rule.name) || takeover.has_vetoed(id, &rule.name) {
        return None;
    }
    let Ok((found, plans)) = &case.try_on(&cx.match_context(), id) else { return None };
    let replacement = Replacement::new(make(cx, id, plans));
    case.explain(&cx.dag, cx.recorder, found);
    cx.recorder.rule(&rule.name);
    takeover.allows(cx, id, &rule.name).then_some((&rule.name, replacement))
}

fn make(cx: &mut Context, id: NodeId, plans: &[PendingValue]) -> Values {
    let mut values: Values = plans.iter().map(|plan| plan.make(&mut cx.dag)).collect();
    if let [PendingValue::Node { .. }] = plans {
        values = cx.dag.results(values[0].node);
    }
    // The plan has covered each result that is used, so any other may stay what it is.
    let keep_unused = |old: SDValue| if cx.dag.is_used(old) { values[old.result as usize] } else { old };
    cx.dag.results(id).into_iter().map(keep_unused).collect()
}

/// LLVM's `CombineTo`.
fn commit(cx: &mut Context, worklist: &mut Worklist, id: NodeId, replacement: &Replacement) {
    cx.focus(id);
    let old_uses = cx.dag.uses_in_order(id);
    let swept = cx.replace(id, replacement);
    requeue(cx, worklist, swept);
    for &node in &replacement.revisit {
        worklist.push(cx, node, Pushed::ByRule);
    }
    for (index, value) in replacement.values.iter().enumerate() {
        if !cx.dag.contains(value.node) || replacement.values[..index].iter().any(|earlier| earlier.node == value.node)
        {
            continue;
        }
        // What is pushed last is visited first.
        if cx.switches.worklist_order == WorklistOrder::UsersFirst {
            worklist.push(cx, value.node, Pushed::Replacement);
        }
        // A constant or the entry token may have any number of users, and only its new ones gain anything.
        let is_popular = cx.dag[*value].operands.is_empty() || cx.dag.uses(value.node).len() > MOST_USERS_REVISITED;
        for at in if is_popular { old_uses.clone() } else { cx.dag.uses_in_order(value.node) } {
            worklist.push(cx, at.user, Pushed::User);
        }
        if cx.switches.worklist_order != WorklistOrder::UsersFirst {
            worklist.push(cx, value.node, Pushed::Replacement);
        }
    }
    cx.finish(Kind::Rewrite);
}

/// A node that lost a user may now have only one, which is what many rules wait for.
fn requeue(cx: &mut Context, worklist: &mut Worklist, swept: Cleanup) {
    for node in swept.deleted {
        worklist.remove(cx, node);
    }
    for node in swept.survivors {
        worklist.push(cx, node, Pushed::LostUser);
    }
    for (_, twin) in swept.merged {
        if cx.dag.contains(twin) && cx.dag.uses(twin).len() <= MOST_USERS_REVISITED {
            cx.dag.users(twin).into_iter().for_each(|user| worklist.push(cx, user, Pushed::User));
        }
    }
}
