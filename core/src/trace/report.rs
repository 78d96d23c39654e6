//! A step as programs outside the engine see it: one line of `dagstep trace --json`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Step, Trace};
use crate::request::Phase;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StepReport<'a> {
    pub step: usize,
    pub function: &'a str,
    /// `None` when the step is about the whole function.
    pub block: Option<&'a str>,
    pub phase: Phase,
    pub kind: &'static str,
    pub text: String,
    /// The rule that fired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    /// The rule that did not, in a step of kind `refuse`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The facts behind each sentence of the text, by name.
    pub evidence: Vec<BTreeMap<&'static str, String>>,
}

impl Trace {
    pub fn steps(&self) -> impl Iterator<Item = StepReport<'_>> {
        self.steps.iter().enumerate().map(|(index, step)| self.report(index, step))
    }

    fn report<'a>(&'a self, index: usize, step: &'a Step) -> StepReport<'a> {
        let (function, is_refusal) = (&self.functions[step.function as usize], step.kind == super::Kind::Refuse);
        let evidence = step
            .evidence
            .iter()
            .map(|sentence| sentence.named_facts().map(|(name, fact)| (name, fact.to_string())).collect());
        StepReport {
            step: index,
            function: &function.name,
            block: step.block.and_then(|block| function.blocks.get(block.0 as usize)).map(|name| &**name),
            phase: step.phase,
            kind: step.kind.into(),
            text: step.text(),
            rule: step.rule.as_deref().filter(|_| !is_refusal),
            refused: step.rule.as_deref().filter(|_| is_refusal),
            node: step.subject.map(|node| node.to_string()),
            evidence: evidence.collect(),
        }
    }
}

impl StepReport<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report holds only strings and numbers")
    }
}

/// One line, whatever the text holds.
impl fmt::Display for StepReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = format!("@{}{}", self.function, self.block.map_or(String::new(), |block| format!(" %{block}")));
        let rule = self.rule.or(self.refused).map_or(String::new(), |rule| format!("{rule}: "));
        let line =
            format!("{:>5}  {place}  {:14}  {:9}  {rule}{}", self.step, self.phase.to_string(), self.kind, self.text);
        f.write_str(&line.replace(['\n', '\r'], " "))
    }
}
