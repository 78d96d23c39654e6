//! A step as an answer cites it.

use serde::Serialize;

use crate::request::Phase;
use crate::trace::{Evidence, Kind, Trace};
use crate::view::retelling::retold;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CitedStep {
    pub step: usize,
    pub phase: Phase,
    pub kind: Kind,
    pub rule: Option<String>,
    /// Code is quoted between backticks.
    pub text: String,
}

impl CitedStep {
    /// In the step's own words.
    pub(super) fn of(trace: &Trace, index: usize) -> CitedStep {
        let step = &trace.steps[index];
        let rule = step.rule.as_deref().map(str::to_owned);
        let sentences: Vec<String> = retold(step, None).iter().map(Evidence::to_string).collect();
        CitedStep { step: index, phase: step.phase, kind: step.kind, rule, text: sentences.join(" ") }
    }
}

/// A combiner fails only by not finishing, and the last rewrites before that are the cycle, several times over.
pub(super) fn cycle(trace: &Trace) -> Vec<CitedStep> {
    let steps = &trace.steps;
    let Some(end) = steps.iter().position(|step| step.kind == Kind::Fail && step.phase.is_combining()) else {
        return Vec::new();
    };
    let run = (0..end).rev().take_while(|at| steps[*at].kind != Kind::Start);
    let latest: Vec<usize> = run.filter(|at| steps[*at].kind == Kind::Rewrite).take(MOST_REWRITES_SEARCHED).collect();
    let repeats = |period: &usize| (0..2 * period).all(|at| steps[latest[at]].rule == steps[latest[at + period]].rule);
    let period = (1..=latest.len() / 3).find(repeats).unwrap_or(0);
    latest[..period].iter().rev().map(|at| CitedStep::of(trace, *at)).collect()
}

const MOST_REWRITES_SEARCHED: usize = 24;
