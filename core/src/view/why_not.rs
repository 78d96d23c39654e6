//! "Why not?": every rule that could apply to a node, and the first thing that stops it.
//!
//! The rules are really tried, on a copy of the graph as it is at the step.

use serde::Serialize;

use crate::dag::{Dag, NodeId};
use crate::machine::MachineFunction;
use crate::pattern::TextRuleKind;
use crate::phases::combine::NativeIndex;
use crate::phases::context::Context;
use crate::phases::native::NativeRule;
use crate::request::Phase;
use crate::request::Request;
use crate::trace::Recorder;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CandidateRule {
    pub rule: String,
    pub explanation: String,
    /// The `match` of the case that came closest. Absent for a rule that is written in Rust.
    pub pattern: Option<String>,
    pub verdict: RuleVerdict,
    pub reason: String,
    /// For a rule that is vetoed, the index of that veto among the Request's choices.
    pub veto: Option<usize>,
}

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RuleVerdict {
    /// It fires when the node's turn comes, unless one before it does.
    Applies,
    /// It would apply, but the learner has vetoed that for this node.
    Vetoed,
    /// It would apply.
    TurnedOff,
    /// The shape is there, but a condition fails.
    Refused,
    OtherShape,
}

/// Selection patterns from `isel` on, and before that the combines of the combiner run that is next or under way.
/// `vetoed` has each rule that is vetoed for the node, with the index of its veto.
pub fn why_not(request: &Request, dag: &Dag, phase: Phase, id: NodeId, vetoed: &[(&str, usize)]) -> Vec<CandidateRule> {
    let Ok(settings) = crate::targets::settings_for(&Request { disabled: Vec::new(), ..request.clone() }) else {
        return Vec::new();
    };
    let mut function = MachineFunction::default();
    let mut recorder = Recorder::new(true, false);
    let phase_of_rules = match phase {
        Phase::Prepare | Phase::Build => Phase::Combine1,
        phase => phase,
    };
    let mut cx = Context::new(&settings, &mut function, &mut recorder, &mut []);
    cx.enter(phase_of_rules);
    cx.dag = dag.editable_copy();
    let mut candidates =
        text_rules(&cx, if phase >= Phase::Isel { TextRuleKind::Select } else { TextRuleKind::Combine }, id);
    if phase < Phase::Isel && !dag[id].operands.is_empty() {
        let mut natives = NativeIndex::default();
        let rules = natives.rules_for(dag, id, settings.target_rules);
        candidates.extend(rules.early.iter().chain(&rules.late).map(|rule| native_rule(&mut cx, rule, id)));
    }
    for candidate in candidates.iter_mut().filter(|it| it.verdict == RuleVerdict::Applies) {
        if request.disabled.contains(&candidate.rule) {
            candidate.verdict = RuleVerdict::TurnedOff;
        } else if let Some((_, veto)) = vetoed.iter().find(|(rule, _)| *rule == candidate.rule) {
            candidate.verdict = RuleVerdict::Vetoed;
            candidate.reason = format!("you vetoed this rewrite of {id}, for this run of the combiner");
            candidate.veto = Some(*veto);
        }
    }
    candidates.sort_by_key(|candidate| candidate.verdict);
    candidates
}

fn text_rules(cx: &Context, purpose: TextRuleKind, id: NodeId) -> Vec<CandidateRule> {
    let mut candidates: Vec<CandidateRule> = Vec::new();
    for (rule, case) in cx.rules.cases(purpose, cx.dag[id].op) {
        let (verdict, reason) = match case.try_on(&cx.match_context(), id) {
            Ok(_) => (RuleVerdict::Applies, format!("it becomes `{}`", case.result_text)),
            Err(mismatch) => (
                if mismatch.is_of_shape() { RuleVerdict::OtherShape } else { RuleVerdict::Refused },
                case.describe(&cx.dag, &mismatch),
            ),
        };
        let name = rule.name.to_string();
        let explanation = rule.explanation.to_string();
        let pattern = Some(case.pattern_text.to_string());
        let candidate = CandidateRule { rule: name, explanation, pattern, verdict, reason, veto: None };
        match candidates.last_mut().filter(|last| last.rule == candidate.rule) {
            Some(last) if candidate.verdict < last.verdict => *last = candidate,
            Some(_) => {}
            None => candidates.push(candidate),
        }
    }
    candidates
}

/// A rule only adds nodes, so sweeping them away restores the graph for the next one.
fn native_rule(cx: &mut Context, rule: &NativeRule, id: NodeId) -> CandidateRule {
    let fired = rule.try_on(cx, id).is_some();
    cx.dag.remove_dead_nodes();
    let refusal = cx.recorder.steps.pop();
    let (verdict, reason) = match refusal {
        Some(step) => (RuleVerdict::Refused, step.text()),
        None if fired => {
            cx.recorder.finish(crate::trace::Kind::Rewrite);
            (RuleVerdict::Applies, cx.recorder.steps.pop().map(|step| step.text()).unwrap_or_default())
        }
        None => (RuleVerdict::OtherShape, format!("it needs {}", rule.needs)),
    };
    CandidateRule {
        rule: rule.name.into(),
        explanation: rule.explanation.into(),
        pattern: None,
        verdict,
        reason,
        veto: None,
    }
}
