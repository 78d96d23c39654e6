//! What a lesson's author writes in TOML: the front matter, and the `scene` and `exercise` blocks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use crate::request::TargetName;
use crate::view::Anchor;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrontMatter {
    /// Checked before anything else is read.
    #[serde(rename = "format")]
    _format: u32,
    pub title: String,
    pub summary: String,
    pub minutes: u32,
    /// The file that a scene compiles unless it names another.
    pub input: String,
    #[serde(default)]
    pub target: TargetName,
    /// The names by which prose and claims speak of nodes.
    #[serde(default)]
    pub nodes: BTreeMap<String, NodeDescription>,
}

/// Exactly one node of a scene's block must fit.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct NodeDescription {
    pub op: String,
    /// The IR value that it descends from, such as `%sum`.
    pub from: Option<String>,
    /// The rule that made it. Without this, it was made by `build`.
    pub made_by: Option<String>,
    /// Which of several that fit, oldest first and counting from 1.
    pub occurrence: Option<usize>,
}

/// A `##` heading and what is under it.
#[derive(Debug, Default)]
pub struct Section {
    pub title: String,
    pub line: usize,
    pub markdown: String,
    pub scene: Scene,
    pub exercise: Option<ExerciseText>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    pub input: Option<String>,
    pub target: Option<TargetName>,
    pub switches: BTreeMap<String, String>,
    pub disabled: Vec<String>,
    pub at: Anchor,
    pub show: Vec<Panel>,
    pub controls: Vec<String>,
    pub claims: Vec<Claim>,
}

/// What a screen can show besides the figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Panel {
    /// The explanation of the step, and the means to take another.
    Steps,
    Worklist,
    Source,
    DagText,
    Assembly,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExerciseText {
    pub question: String,
    pub hints: Vec<String>,
    /// Shown after a right answer.
    pub explanation: String,
    pub task: TaskText,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum TaskText {
    /// Pick the node that the step `at` is about.
    Pick {
        at: Anchor,
        solution: String,
        /// Why not, for each node that is a likely mistake.
        #[serde(default)]
        wrong: BTreeMap<String, String>,
        otherwise: String,
    },
    /// Choose the one option whose claim holds at the step `at`.
    Choose { at: Anchor, options: Vec<OptionText> },
    /// Change the source or the switches until every goal holds at the step `at`.
    Change { at: Anchor, goals: Vec<Goal>, solution: Solution },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionText {
    pub text: String,
    pub claim: Claim,
    /// Why not. The right option has none.
    pub wrong: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub claim: Claim,
    pub otherwise: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    pub input: Option<String>,
    #[serde(default)]
    pub switches: BTreeMap<String, String>,
}
