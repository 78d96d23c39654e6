//! The phases of a compile, by which steps, choices and lessons say where they are.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, VariantArray};

/// The phases in order. Each comment is shown to the learner.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumMessage,
    EnumString,
    VariantArray,
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Phase {
    /// Rewrites the IR wherever new blocks are needed, since a DAG cannot make any.
    #[default]
    Prepare,
    /// Turns one block's instructions into a graph.
    Build,
    /// Simplifies the graph while any type and operation is allowed.
    Combine1,
    /// Changes each value into words, the one type that fits a register.
    LegalizeTypes,
    /// Cleans up after type legalization, if that changed anything.
    CombineLt,
    /// Replaces the operations that the target lacks.
    Legalize,
    /// Simplifies once more, making only legal nodes.
    Combine2,
    /// Covers the graph with the target's instructions.
    Isel,
    /// Puts the instructions in a line, from the last to the first.
    Sched,
    /// Replaces the instructions that need blocks of their own.
    Expand,
    /// Gives each value a register, or a stack slot when there are too few.
    Regalloc,
    /// Lays out the frame, merges loads and stores, and places constants and branches.
    Finish,
}

impl Phase {
    /// Whether the phase works on one block's DAG, and not on the whole function.
    pub(crate) fn has_dag(self) -> bool {
        (Phase::Build..=Phase::Sched).contains(&self)
    }

    pub(crate) fn is_combining(self) -> bool {
        matches!(self, Phase::Combine1 | Phase::CombineLt | Phase::Combine2)
    }
}
