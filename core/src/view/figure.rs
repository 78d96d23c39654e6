//! The middle of the page: a graph while there is a DAG, and lines of code before and after.

use serde::Serialize;

use super::change::{Marks, graph_edits, successions};
use super::layout::{Layout, Placement, Replacement};
use super::listing::{Listing, excerpt};
use super::picture::Picture;
use crate::dag::{Dag, Edit};
use crate::trace::{Phase, Step};

/// A larger graph is given only as text.
pub(super) const MOST_DRAWN_NODES: usize = 2500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Figure {
    Graph(Box<Graph>),
    Listing(Listing),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Graph {
    /// The graph after the step, with the nodes that it deleted. Absent if it is too large to draw.
    pub layout: Option<Layout>,
    /// The graph that the step found, if the step is a rewrite.
    pub before: Option<Layout>,
    pub marks: Marks,
    /// Leaves count too, as in LLVM.
    pub node_count: usize,
    /// The graph in LLVM's dump syntax. Of a long one, only the part around the step.
    pub lines: Vec<DagLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DagLine {
    pub key: u32,
    pub text: String,
    /// What the node does, in plain words.
    pub meaning: &'static str,
}

/// The three graphs of one step.
pub(super) struct Dags<'a> {
    pub before: &'a Dag,
    pub after: &'a Dag,
    pub with_ghosts: &'a Dag,
}

impl Graph {
    pub(super) fn of(step: &Step, dags: &Dags, placements: Option<(&Placement, &Placement)>) -> Graph {
        let marks = Marks::of(step, dags.before, dags.after);
        let order = dags.after.dump_order();
        let focus = order.iter().position(|(id, _)| marks.new.contains(&id.0) || marks.subject == Some(id.0));
        let lines = order[excerpt(order.len(), focus)].iter().map(|&(id, indent)| DagLine {
            key: id.0,
            text: format!("{:indent$}{}", "", dags.after.line(id)),
            meaning: dags.after[id].op.meaning(),
        });
        let is_rewrite = step.phase != Phase::Build && graph_edits(step).any(|edit| !matches!(edit, Edit::Relist(_)));
        Graph {
            layout: placements.map(|(_, after)| draw_with_ghosts(step, after, dags)),
            before: placements.filter(|_| is_rewrite).map(|(before, _)| before.draw(&Picture::of(dags.before))),
            marks,
            node_count: dags.after.node_count(),
            lines: lines.collect(),
        }
    }
}

/// Each deleted node stands beside its replacement. No later step's placement knows of it.
fn draw_with_ghosts(step: &Step, placement: &Placement, dags: &Dags) -> Layout {
    let picture = Picture::of(dags.with_ghosts);
    if dags.with_ghosts.node_count() == dags.after.node_count() {
        return placement.draw(&picture);
    }
    let hints: Vec<_> = successions(step).map(|(ghost, heir)| Replacement { old: heir.0, new: ghost.0 }).collect();
    placement.updated(&picture, &hints).draw(&picture)
}
