//! What one step did to the graph.

use std::collections::BTreeSet;

use serde::Serialize;

use super::layout::SuccessorHint;
use crate::dag::{Dag, Edit, NodeId};
use crate::trace::{Delta, Fact, Step};

/// The nodes that a step is about, by key. A leaf's key marks the cells that it is written in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Marks {
    pub subject: Option<u32>,
    /// The subject, and the older nodes that the explanation names.
    pub matched: BTreeSet<u32>,
    /// Made by the step, or turned into another operation.
    pub new: BTreeSet<u32>,
    /// Deleted by the step. They are drawn one last time.
    pub gone: BTreeSet<u32>,
}

pub(super) fn graph_edits(step: &Step) -> impl Iterator<Item = &Edit> {
    step.deltas.iter().filter_map(|delta| if let Delta::Graph(edit) = delta { Some(edit) } else { None })
}

/// Each node that the step replaced, with the one that took its place.
pub(super) fn successions(step: &Step) -> impl Iterator<Item = (NodeId, NodeId)> {
    graph_edits(step).filter_map(|edit| if let Edit::Supersede { old, new } = edit { Some((*old, *new)) } else { None })
}

/// The same, as hints for the layout.
pub(super) fn replacements(step: &Step) -> Vec<SuccessorHint> {
    successions(step).map(|(old, new)| SuccessorHint { old: old.0, new: new.0 }).collect()
}

/// The graph after the step, with the nodes that the step deleted still in it.
pub(super) fn with_ghosts(before: &Dag, step: &Step) -> Dag {
    let mut dag = before.clone();
    for edit in graph_edits(step) {
        let lingers = |id: NodeId| !dag.uses(id).is_empty() || before.get(id).is_some_and(|node| !node.is_leaf());
        if !matches!(edit, Edit::Delete(id) if lingers(*id)) {
            dag.apply(edit);
        }
    }
    dag
}

impl Marks {
    pub(super) fn of(step: &Step, before: &Dag, after: &Dag) -> Marks {
        let mut marks = Marks { subject: step.subject.map(|id| id.0), ..Marks::default() };
        for edit in graph_edits(step) {
            match edit {
                Edit::Create(id, _) if after.contains(*id) => {
                    marks.new.insert(id.0);
                }
                Edit::Morph(id, node) if before.get(*id).is_some_and(|old| !old.is_same_as(node)) => {
                    marks.new.insert(id.0);
                }
                Edit::Delete(id) => {
                    marks.gone.insert(id.0);
                }
                _ => {}
            }
        }
        let facts = step.evidence.iter().flat_map(|evidence| &evidence.facts);
        let named = facts.flat_map(|fact| match fact {
            Fact::Value(value) => std::slice::from_ref(value),
            Fact::Values(values) | Fact::Path(values) => values,
            _ => &[],
        });
        let nodes = named.map(|value| value.node).chain(step.subject);
        marks.matched = nodes.filter(|id| before.contains(*id)).map(|id| id.0).collect();
        marks
    }
}
