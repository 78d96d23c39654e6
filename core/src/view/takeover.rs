//! Turns "not this rewrite" and "this node next", said at a step, into a Request.

use serde::Serialize;

use crate::dag::{Dag, NodeId};
use crate::phases::combine::seen_nodes::SeenNodes;
use crate::request::Request;
use crate::request::choice::{Choice, Decision};
use crate::trace::replay::Replay;
use crate::trace::{Kind, Step, Trace};

/// What came of one of the Request's choices.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChoiceOutcome {
    /// As it would be made at its step of this compile: it names its node, and its counts are up to date.
    pub choice: Choice,
    /// Absent if it has lapsed.
    pub step: Option<usize>,
}

/// In the order of the Request's choices.
pub fn outcomes(request: &Request, trace: &Trace) -> Vec<ChoiceOutcome> {
    let outcome = |(choice, step): (&Choice, &Option<usize>)| {
        let made_again = step.and_then(|step| match choice.decision {
            Decision::Veto { .. } => veto(request, trace, step),
            Decision::Visit { .. } => visit(request, trace, step, trace.steps.get(step)?.subject?),
        });
        ChoiceOutcome { choice: made_again.unwrap_or_else(|| choice.clone()), step: *step }
    };
    request.choices.iter().zip(&trace.choices_taken).map(outcome).collect()
}

pub fn vetoing(request: &Request, trace: &Trace, index: usize) -> Option<Request> {
    let step = trace.steps.get(index)?;
    if !step.phase.is_combining() || step.kind != Kind::Rewrite {
        return None;
    }
    Some(with_choice(request, trace, index, veto(request, trace, index)?))
}

pub fn visiting(request: &Request, trace: &Trace, turn: usize, node: NodeId) -> Option<Request> {
    Some(with_choice(request, trace, turn, visit(request, trace, turn, node)?))
}

/// The index that the combiner's next turn after this step has, or would have if the worklist were not empty.
pub fn next_turn(trace: &Trace, index: usize) -> Option<usize> {
    let step = trace.steps.get(index)?;
    if !step.phase.is_combining() || step.kind == Kind::Fail {
        return None;
    }
    let rest_of_turn =
        trace.steps[index + 1..].iter().take_while(|step| matches!(step.kind, Kind::Refuse | Kind::Rewrite));
    Some(index + 1 + rest_of_turn.count())
}

/// The rules that may not rewrite a node in the combiner's run that is under way at a step, or else in its next.
/// Each comes with the index of its veto among the Request's choices.
pub fn vetoed_rules<'a>(request: &'a Request, trace: &Trace, index: usize, node: NodeId) -> Vec<(&'a str, usize)> {
    let block_of = |step: &Step| (step.function, step.dag_block());
    let block = block_of(&trace.steps[index]);
    let mut rest_of_block = trace.steps[index..].iter().take_while(|step| block_of(step) == block);
    let run = rest_of_block.find(|step| step.phase.is_combining()).map(|step| step.phase);
    let mut vetoed = Vec::new();
    for (number, (choice, taken)) in request.choices.iter().zip(&trace.choices_taken).enumerate() {
        let Decision::Veto { rule, .. } = &choice.decision else { continue };
        let Some(step) = taken.and_then(|at| trace.steps.get(at)) else { continue };
        if block_of(step) == block && Some(step.phase) == run && step.subject == Some(node) {
            vetoed.push((rule.as_str(), number));
        }
    }
    vetoed
}

/// The choice that stops the rule of this step from rewriting its node.
fn veto(request: &Request, trace: &Trace, index: usize) -> Option<Choice> {
    let step = trace.steps.get(index)?;
    let run = RunSoFar::before(trace, index)?;
    let earlier = run.steps.iter().filter(|other| other.kind == Kind::Rewrite && other.rule == step.rule).count();
    let decision = Decision::Veto { rule: step.rule.as_deref()?.to_owned(), occurrence: earlier as u32 + 1 };
    run.choice(request, trace, decision, step.subject?)
}

/// The choice that gives the turn that starts at this step to the node.
fn visit(request: &Request, trace: &Trace, turn: usize, node: NodeId) -> Option<Choice> {
    let run = RunSoFar::before(trace, turn)?;
    let op = run.dag.get(node).filter(|node| !node.operands.is_empty())?.op;
    let nth = run.dag.ids().filter(|id| run.dag[*id].op == op).position(|id| id == node)? as u32 + 1;
    let turns = run.steps.iter().filter(|step| matches!(step.kind, Kind::Visit | Kind::Delete)).count() as u32;
    run.choice(request, trace, Decision::Visit { turn: turns + 1, op: op.name().into(), nth }, node)
}

/// The choices from `index` on were made in a future that this one replaces, so they are dropped.
fn with_choice(request: &Request, trace: &Trace, index: usize, new: Choice) -> Request {
    let earlier = outcomes(request, trace).into_iter().filter(|outcome| outcome.step.is_some_and(|step| step < index));
    Request { choices: earlier.map(|outcome| outcome.choice).chain([new]).collect(), ..request.clone() }
}

/// A run of the combiner, from its start to just before one of its steps.
struct RunSoFar<'a> {
    steps: &'a [Step],
    dag: Dag,
    seen: SeenNodes,
}

impl<'a> RunSoFar<'a> {
    fn before(trace: &'a Trace, index: usize) -> Option<RunSoFar<'a>> {
        let start = trace.steps[..index].iter().rposition(|step| step.kind == Kind::Start)?;
        let mut state = Replay::default().before(&trace.steps, start);
        let mut seen = SeenNodes::default();
        let steps = &trace.steps[start..index];
        for step in steps {
            state.apply(step);
            seen.update(&state.dag);
        }
        Some(RunSoFar { steps, dag: state.dag, seen })
    }

    fn choice(&self, request: &Request, trace: &Trace, decision: Decision, node: NodeId) -> Option<Choice> {
        let start = &self.steps[0];
        let function = &trace.functions[start.function as usize];
        Some(Choice {
            function: function.name.to_string(),
            block: function.blocks.get(start.block?.0 as usize)?.to_string(),
            phase: start.phase,
            decision,
            node: Some(self.seen.name(node, &request.source)?),
        })
    }
}
