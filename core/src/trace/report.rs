//! A step as programs outside the engine see it: one line of `dagstep trace --json`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::{Evidence, Kind, Step, Trace};
use crate::request::Phase;
use crate::support::ids::NodeId;

/// One thing that the compiler did, and why.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StepReport<'a> {
    /// Its number, from 0.
    pub step: usize,
    pub function: &'a str,
    /// `None` when the step is about the whole function.
    pub block: Option<&'a str>,
    pub phase: Phase,
    pub kind: Kind,
    pub text: String,
    /// The rule that fired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    /// The rule that did not, in a step of kind `refuse`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<&'a str>,
    /// The node that the step is about. [`Trace::dag_before`] and [`Trace::dag_after`] give the graph around it.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_as_in_a_dump")]
    pub node: Option<NodeId>,
    /// The facts behind each sentence of the text, by name.
    pub evidence: Vec<BTreeMap<&'static str, String>>,
}

impl Trace {
    pub fn steps(&self) -> impl Iterator<Item = StepReport<'_>> {
        self.steps.iter().enumerate().map(|(index, step)| self.report(index, step))
    }

    fn report<'a>(&'a self, index: usize, step: &'a Step) -> StepReport<'a> {
        let function = &self.functions[step.function as usize];
        let block = step.block.and_then(|block| function.blocks.get(block.0 as usize));
        let is_refusal = step.kind == Kind::Refuse;
        StepReport {
            step: index,
            function: &function.name,
            block: block.map(|name| &**name),
            phase: step.phase,
            kind: step.kind,
            text: step.text(),
            rule: if is_refusal { None } else { step.rule.as_deref() },
            refused: if is_refusal { step.rule.as_deref() } else { None },
            node: step.subject,
            evidence: step.evidence.iter().map(facts_by_name).collect(),
        }
    }
}

fn facts_by_name(sentence: &Evidence) -> BTreeMap<&'static str, String> {
    sentence.named_facts().map(|(name, fact)| (name, fact.to_string())).collect()
}

fn serialize_as_in_a_dump<S: Serializer>(node: &Option<NodeId>, serializer: S) -> Result<S::Ok, S::Error> {
    node.map(|node| node.to_string()).serialize(serializer)
}

impl StepReport<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report holds only strings and numbers")
    }
}

/// One line, whatever the text holds.
impl fmt::Display for StepReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = match self.block {
            Some(block) => format!("@{} %{block}", self.function),
            None => format!("@{}", self.function),
        };
        let text = match self.rule.or(self.refused) {
            Some(rule) => format!("{rule}: {}", self.text),
            None => self.text.clone(),
        };
        let line = format!("{:>5}  {place}  {:14}  {:9}  {text}", self.step, self.phase, self.kind);
        f.write_str(&line.replace(['\n', '\r'], " "))
    }
}
