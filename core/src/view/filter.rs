//! Picks out the steps that concern one rule or one node.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::change::{graph_edits, successions};
use crate::dag::{Edit, NodeId};
use crate::trace::{Kind, Step};

/// A node's key means something only within one block, so a step of that block goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NodeAt {
    pub step: usize,
    pub key: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Filter {
    /// The steps at which the rule fires, or nearly does.
    Rule(String),
    /// The steps that are about the node, or change it.
    Node(NodeAt),
    /// The steps that make, replace or delete the node, or change its operation or an operand.
    Change(NodeAt),
}

/// A rule that has a part in a compile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RuleUse {
    pub name: String,
    pub fired: usize,
    pub refused: usize,
}

impl Filter {
    pub(super) fn matches<'a>(&'a self, steps: &'a [Step]) -> impl DoubleEndedIterator<Item = usize> + 'a {
        let range = match self {
            Filter::Rule(_) => 0..steps.len(),
            Filter::Node(node) | Filter::Change(node) => node.steps_of_block(steps),
        };
        range.filter(move |index| {
            let step = &steps[*index];
            match self {
                Filter::Rule(name) => step.rule.as_deref() == Some(name),
                Filter::Node(node) => step.subject == Some(node.id()) || changes(step, node.id()),
                Filter::Change(node) => changes(step, node.id()),
            }
        })
    }
}

fn changes(step: &Step, node: NodeId) -> bool {
    graph_edits(step).any(|edit| match edit {
        Edit::Create(id, _) | Edit::Morph(id, _) | Edit::Delete(id) | Edit::Supersede { old: id, .. } => *id == node,
        Edit::SetOperand(operand, _) => operand.user == node,
        Edit::SetRoot(_) | Edit::SetNodeOrder(_) => false,
    })
}

impl NodeAt {
    fn id(self) -> NodeId {
        NodeId(self.key)
    }

    /// Empty if the step has no DAG.
    fn steps_of_block(self, steps: &[Step]) -> Range<usize> {
        let Some(own) = steps.get(self.step).filter(|step| step.dag_block().is_some()) else { return 0..0 };
        let is_same = |step: &&Step| (step.function, step.dag_block()) == (own.function, own.dag_block());
        let (earlier, later) = steps.split_at(self.step);
        self.step - earlier.iter().rev().take_while(is_same).count()
            ..self.step + later.iter().take_while(is_same).count()
    }

    /// The node's key and those of the nodes that took its place, one after another, up to the step `index`.
    /// Empty if that is in another block.
    pub(super) fn with_successors(self, steps: &[Step], index: usize) -> Vec<u32> {
        if !self.steps_of_block(steps).contains(&index) {
            return Vec::new();
        }
        let mut keys = vec![self.key];
        for (old, new) in steps[self.step.min(index)..=index].iter().flat_map(successions) {
            if keys.last() == Some(&old.0) {
                keys.push(new.0);
            }
        }
        keys
    }
}

/// In alphabetical order.
pub(super) fn rules_used(steps: &[Step]) -> Vec<RuleUse> {
    let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for step in steps {
        if let Some(rule) = &step.rule {
            let (fired, refused) = counts.entry(rule).or_default();
            if step.kind == Kind::Refuse {
                *refused += 1;
            } else {
                *fired += 1;
            }
        }
    }
    counts.into_iter().map(|(name, (fired, refused))| RuleUse { name: name.to_owned(), fired, refused }).collect()
}
