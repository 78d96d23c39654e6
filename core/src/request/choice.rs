//! Where the learner takes over from the combiner.
//!
//! A choice names its node by the source text that it comes from, never by a step's number or a node's id, since
//! every new line or rule renumbers those. If that text no longer picks out one node, the choice lapses.

use serde::{Deserialize, Serialize};

use crate::request::Phase;
use crate::support::error::Span;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Choice {
    pub function: String,
    pub block: String,
    pub phase: Phase,
    pub decision: Decision,
    /// Without it, the decision's own counts find the node. Any earlier change to the compile shifts those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub node: Option<ChosenNode>,
}

/// A node, named so that it is found again when other lines or other choices have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChosenNode {
    /// The IR instruction that it comes from, as written. Empty for a node of the function's arguments.
    pub text: String,
    pub op: String,
    /// Which it is, from 1 and oldest first, of the nodes with that text and operation in this run of the combiner.
    pub nth: u32,
    /// How many of those the run starts with. With another number, `nth` could mean another node.
    pub at_start: u32,
}

/// Everything counts from 1, within one run of the combiner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Decision {
    /// The node to take on this turn is the `nth` with this operation in the node list, queued or not.
    Visit { turn: u32, op: String, nth: u32 },
    /// The rewrite that would be the rule's `occurrence`-th does not happen, and the rule leaves that node alone.
    Veto { rule: String, occurrence: u32 },
}

/// A choice during a compile.
#[derive(Clone, Debug)]
pub struct PendingChoice {
    pub choice: Choice,
    /// Where the source has the text of its node.
    pub spans: Vec<Span>,
    /// Whether it is for the block being compiled.
    pub is_here: bool,
    /// The step at which it took effect.
    pub taken_at: Option<usize>,
}

impl PendingChoice {
    pub fn new(choice: &Choice, source: &str) -> PendingChoice {
        let spans = choice.node.as_ref().map_or(Vec::new(), |node| spans_of(&node.text, source));
        PendingChoice { choice: choice.clone(), spans, is_here: false, taken_at: None }
    }

    /// What to tell the learner once the compile is over, if the choice has had no effect.
    pub fn note_if_lapsed(&self) -> Option<String> {
        if self.taken_at.is_some() {
            return None;
        }
        let Choice { function, phase, decision, node, .. } = &self.choice;
        let what = match decision {
            Decision::Visit { op, .. } => format!("choice to visit `{op}`"),
            Decision::Veto { rule, .. } => format!("veto of `{rule}`"),
        };
        let line = match node {
            Some(node) if !node.text.is_empty() => format!(" at `{}`", node.text),
            _ => String::new(),
        };
        Some(format!("your {what}{line}, in {phase} of @{function}, no longer fits the compile, and had no effect"))
    }
}

/// Each place at which the source has the text. A node that comes from no text has the empty span.
pub fn spans_of(text: &str, source: &str) -> Vec<Span> {
    if text.is_empty() {
        return vec![Span::default()];
    }
    source.match_indices(text).map(|(start, _)| Span::from(start..start + text.len())).collect()
}
