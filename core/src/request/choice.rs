//! Where the learner takes over from the combiner.
//!
//! A choice names its moment by what happens there, never by a step's number or a node's id,
//! since every new rule renumbers those.

use serde::{Deserialize, Serialize};

use crate::request::Phase;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Choice {
    pub function: String,
    pub block: String,
    pub phase: Phase,
    pub decision: Decision,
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
    /// Whether it is for the block being compiled.
    pub is_here: bool,
    /// The step at which it took effect.
    pub taken_at: Option<usize>,
}
