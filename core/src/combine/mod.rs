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
mod chains;
mod constants;
mod demanded_bits;
mod division;
mod indexed;
mod loads;
mod stores;
mod worklist;

use std::rc::Rc;

use worklist::Worklist;

use crate::context::{Context, explain};
use crate::dag::{NodeId, Swept, Value, Values};
use crate::error::{Error, Result};
use crate::native::{NativeRule, Rewrite};
use crate::pattern::{Plan, Purpose};
use crate::switches::WorklistOrder;
use crate::trace::{Kind, Pushed, because};

/// Tried before the built-in text rules, which can then count on constants being folded and on the right.
pub static EARLY_RULES: &[&[NativeRule]] = &[constants::RULES];
/// Tried after them, in this order. A store is tested for being redundant before it is moved up its chain.
pub static LATE_RULES: &[&[NativeRule]] = &[
    division::RULES,
    loads::RULES,
    stores::RULES,
    demanded_bits::RULES,
    add_to_or::RULES,
    chains::RULES,
    indexed::RULES,
];

/// Sound rules need a few rewrites for each node. Many more mean that some undo each other.
const REWRITES_PER_NODE: usize = 200;
/// How many of the latest rewrites are searched for the rules of such a loop.
const LOOP_WINDOW: usize = 24;
const MOST_USERS_REVISITED: usize = 32;

pub fn run(cx: &mut Context) -> Result<()> {
    let mut worklist = Worklist::default();
    for id in cx.dag.ids().collect::<Vec<NodeId>>() {
        worklist.push(cx, id, Pushed::AtStart);
    }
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

    let mut budget = REWRITES_PER_NODE * cx.dag.node_count();
    let mut latest = Vec::new();
    while let Some(id) = worklist.pop(cx) {
        cx.focus(id);
        if cx.dag.is_dead(id) {
            explain!(cx, "{id} comes off the worklist. Nothing uses it, so it is deleted.", id);
            cx.dag.suspect(id);
            let swept = cx.sweep();
            requeue(cx, &mut worklist, swept);
            cx.finish(Kind::Delete);
            continue;
        }
        visit(cx, &mut worklist, id);
        let Some((rule, replacement)) = try_rules(cx, id) else {
            cx.recorder.amend(Kind::Visit, because!("No rule changes it."));
            continue;
        };
        commit(cx, &mut worklist, id, &replacement);
        budget -= 1;
        if budget < LOOP_WINDOW {
            latest.push(rule.name());
        }
        if budget == 0 {
            return Err(endless(cx, replacement[0].node, latest));
        }
    }
    Ok(())
}

fn visit(cx: &mut Context, worklist: &mut Worklist, id: NodeId) {
    explain!(cx, "{id} ({op}) comes off the top of the worklist.", id, op = cx.dag[id].op);
    for operand in cx.dag[id].operands.clone() {
        if worklist.is_new(operand.node) {
            worklist.push(cx, operand.node, Pushed::Operand);
        }
    }
    cx.finish(Kind::Visit);
}

enum Fired<'a> {
    Text(&'a Rc<str>),
    Native(&'static str),
}

impl Fired<'_> {
    fn name(&self) -> Rc<str> {
        match self {
            Fired::Text(name) => Rc::clone(name),
            Fired::Native(name) => (*name).into(),
        }
    }
}

/// The learner's rules first, and the target's native ones last.
fn try_rules<'a>(cx: &mut Context<'a>, id: NodeId) -> Option<(Fired<'a>, Values)> {
    try_text(cx, id, true)
        .or_else(|| try_native(cx, id, EARLY_RULES))
        .or_else(|| try_text(cx, id, false))
        .or_else(|| try_native(cx, id, LATE_RULES))
        .or_else(|| try_native(cx, id, &[cx.target.family().combines]))
}

fn try_native<'a>(cx: &mut Context, id: NodeId, tables: &[&'static [NativeRule]]) -> Option<(Fired<'a>, Values)> {
    let op = cx.dag[id].op;
    let mut rules = tables.iter().copied().flatten().filter(|rule| rule.looks_at(op));
    rules.find_map(|rule| rule.try_on(cx, id).map(|replacement| (Fired::Native(rule.name), replacement)))
}

fn try_text<'a>(cx: &mut Context<'a>, id: NodeId, learners: bool) -> Option<(Fired<'a>, Values)> {
    let rules = cx.rules;
    let cases = rules.cases(Purpose::Combine, cx.dag[id].op).take_while(|(rule, _)| !learners || rule.place.is_some());
    for (rule, case) in cases.filter(|(rule, _)| rule.place.is_some() == learners && !rules.is_disabled(&rule.name)) {
        let Ok((found, plans)) = case.try_on(cx, id) else { continue };
        if let Some(replacement) = make(cx, id, &plans) {
            case.explain(cx, &found);
            cx.recorder.rule(&rule.name);
            return Some((Fired::Text(&rule.name), replacement));
        }
    }
    None
}

/// `None` if the plan is the node that is already there.
fn make(cx: &mut Context, id: NodeId, plans: &[Plan]) -> Rewrite {
    let mut values: Values = plans.iter().map(|plan| plan.make(&mut cx.dag)).collect();
    if let [Plan::Node { .. }] = plans {
        values = cx.dag.results(values[0].node);
    }
    // The plan has covered each result that is used, so any other may stay what it is.
    let keep_unused = |old: Value| if cx.dag.is_used(old) { values[old.result as usize] } else { old };
    (values[0].node != id).then(|| cx.dag.results(id).into_iter().map(keep_unused).collect())
}

/// LLVM's `CombineTo`.
fn commit(cx: &mut Context, worklist: &mut Worklist, id: NodeId, replacement: &Values) {
    cx.focus(id);
    let old_uses = cx.dag.uses_in_order(id);
    let swept = cx.replace(id, replacement);
    requeue(cx, worklist, swept);
    for node in std::mem::take(&mut cx.revisit) {
        worklist.push(cx, node, Pushed::ByRule);
    }
    for (index, value) in replacement.iter().enumerate() {
        if !cx.dag.contains(value.node) || replacement[..index].iter().any(|earlier| earlier.node == value.node) {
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
fn requeue(cx: &mut Context, worklist: &mut Worklist, swept: Swept) {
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

fn endless(cx: &mut Context, near: NodeId, mut latest: Vec<Rc<str>>) -> Error {
    latest.sort();
    latest.dedup();
    let names: Vec<String> = latest.iter().map(|name| format!("`{name}`")).collect();
    let message = match &names[..] {
        [only] => format!("the combiner does not finish: {only} keeps firing on its own result"),
        _ => format!("the combiner does not finish: {} keep undoing each other", names.join(" and ")),
    };
    let near = if cx.dag.contains(near) { near } else { cx.dag.root().node };
    cx.fail(near, message).with_hint("turn one of them off, or give it a `when` that its own result fails")
}
