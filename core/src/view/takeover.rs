//! Turns "not this rewrite" and "this node next", said at a step, into a Request.

use crate::dag::{Dag, NodeId};
use crate::request::Request;
use crate::request::choice::{Choice, Decision};
use crate::trace::{Kind, Step, Trace};

/// The steps of this run of the combiner that come before `index`.
fn run_before(trace: &Trace, index: usize) -> impl Iterator<Item = &Step> {
    trace.steps[..index].iter().rev().take_while(|step| step.kind != Kind::Start)
}

pub fn vetoing(request: &Request, trace: &Trace, index: usize) -> Option<Request> {
    let rule =
        trace.steps.get(index).filter(|step| step.phase.is_combining() && step.kind == Kind::Rewrite)?.rule.clone()?;
    let earlier =
        run_before(trace, index).filter(|step| step.kind == Kind::Rewrite && step.rule.as_ref() == Some(&rule));
    with_choice(
        request,
        trace,
        index,
        Decision::Veto { rule: rule.to_string(), occurrence: earlier.count() as u32 + 1 },
    )
}

/// The index that the combiner's next turn after this step has, or would have if the worklist were not empty.
pub fn next_turn(trace: &Trace, index: usize) -> Option<usize> {
    trace.steps.get(index).filter(|step| step.phase.is_combining() && step.kind != Kind::Fail)?;
    let rest_of_turn =
        trace.steps[index + 1..].iter().take_while(|step| matches!(step.kind, Kind::Refuse | Kind::Rewrite));
    Some(index + 1 + rest_of_turn.count())
}

/// `dag` is the graph just before the step `turn`.
pub fn visiting(request: &Request, trace: &Trace, turn: usize, dag: &Dag, node: NodeId) -> Option<Request> {
    let op = dag.get(node).filter(|node| !node.operands.is_empty())?.op;
    let nth = dag.ids().filter(|id| dag[*id].op == op).position(|id| id == node)? as u32 + 1;
    let turns = run_before(trace, turn).filter(|step| matches!(step.kind, Kind::Visit | Kind::Delete)).count() as u32;
    with_choice(request, trace, turn, Decision::Visit { turn: turns + 1, op: op.name().into(), nth })
}

/// The choices from `index` on were made in a future that this one replaces, so they are dropped.
fn with_choice(request: &Request, trace: &Trace, index: usize, decision: Decision) -> Option<Request> {
    let step = &trace.steps[index - 1];
    let function = &trace.functions[step.function as usize];
    let block = function.blocks.get(step.block?.0 as usize)?.to_string();
    let kept = request.choices.iter().zip(&trace.choices_taken).filter(|(_, taken)| taken.is_some_and(|at| at < index));
    let new = Choice { function: function.name.to_string(), block, phase: step.phase, decision };
    Some(Request { choices: kept.map(|(choice, _)| choice.clone()).chain([new]).collect(), ..request.clone() })
}
