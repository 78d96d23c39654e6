//! The middle of the page: a graph while there is a DAG, and lines of code before and after.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::Serialize;

use super::change::{Marks, graph_edits, replacements};
use super::layout::{Arrangement, Layout, LevelOfDetail};
use super::listing::{Listing, excerpt};
use super::picture::Picture;
use super::style::Style;
use crate::dag::{Dag, Edit};
use crate::request::Phase;
use crate::trace::Step;

/// Of a larger graph, only a neighbourhood is drawn.
pub(crate) const MOST_DRAWN_NODES: usize = 2500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Figure {
    Graph(Box<GraphView>),
    Listing(Listing),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GraphView {
    /// The graph after the step, with the nodes that it deleted.
    pub layout: Rc<Layout>,
    /// The graph that the step found, if the step is a rewrite.
    pub before: Option<Rc<Layout>>,
    /// How many boxes are left out, because only a neighbourhood is drawn.
    pub hidden: usize,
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

/// What is drawn of one step's graphs.
pub(super) enum Framing {
    /// With the arrangements from before and after the step.
    Whole(Style, Rc<Arrangement>, Rc<Arrangement>),
    /// The boxes with these keys.
    Part(LevelOfDetail, BTreeSet<u32>),
}

impl Framing {
    /// The neighbourhood of the chosen nodes, or failing that of the step's, or of the block's end.
    pub(super) fn around(chosen: Vec<u32>, reach: u32, level: LevelOfDetail, step: &Step, dags: &Dags) -> Framing {
        let picture = Picture::of(dags.with_ghosts);
        let Marks { matched, new, gone, .. } = Marks::of(step, dags.before, dags.after);
        let candidates: [BTreeSet<u32>; 4] = [
            chosen.into_iter().collect(),
            step.subject.iter().map(|id| id.0).chain(new).chain(gone).collect(),
            matched,
            [dags.after.root().node.0].into(),
        ];
        let mut neighbourhoods = candidates.iter().map(|centres| picture.neighbourhood(centres, reach));
        Framing::Part(level, neighbourhoods.find(|keys| !keys.is_empty()).unwrap_or_default())
    }

    pub(super) fn picture(&self, dag: &Dag) -> Picture {
        match self {
            Framing::Whole(style, ..) => style.picture(dag),
            Framing::Part(_, keys) => Picture::of(dag).only(keys),
        }
    }

    /// The arrangements from before and after the step. A neighbourhood has no history, so it is placed afresh.
    pub(super) fn arrangements(&self, step: &Step, dags: &Dags) -> (Rc<Arrangement>, Rc<Arrangement>) {
        let before = match self {
            Framing::Whole(_, before, after) => return (before.clone(), after.clone()),
            Framing::Part(level, _) => Arrangement::fresh_at(&self.picture(dags.before), *level),
        };
        let after = before.updated(&self.picture(dags.after), &replacements(step));
        (Rc::new(before), Rc::new(after))
    }
}

/// The last arrangement that was drawn. Most steps change no box, and a rewrite starts from the picture before it.
#[derive(Debug, Default)]
pub(super) struct LastDrawing(Option<(Rc<Arrangement>, Rc<Layout>)>);

impl LastDrawing {
    /// An arrangement must stand for one graph, as it does from the end of `build` on.
    fn draw(&mut self, arrangement: &Rc<Arrangement>, picture: impl FnOnce() -> Picture) -> Rc<Layout> {
        self.0.take_if(|(last, _)| !Rc::ptr_eq(last, arrangement));
        self.0.get_or_insert_with(|| (arrangement.clone(), Rc::new(arrangement.draw(&picture())))).1.clone()
    }
}

impl GraphView {
    pub(super) fn of(step: &Step, dags: &Dags, framing: &Framing, last: &mut LastDrawing) -> GraphView {
        let marks = Marks::of(step, dags.before, dags.after);
        let order = dags.after.dump_order();
        let focus = order.iter().position(|(id, _)| marks.new.contains(&id.0) || marks.subject == Some(id.0));
        let lines = order[excerpt(order.len(), focus)].iter().map(|&(id, indent)| DagLine {
            key: id.0,
            text: format!("{:indent$}{}", "", dags.after.line(id)),
            meaning: dags.after[id].op.meaning(),
        });
        let is_rewrite =
            step.phase != Phase::Build && graph_edits(step).any(|edit| !matches!(edit, Edit::SetNodeOrder(_)));
        let (before, after) = framing.arrangements(step, dags);
        let found = if !is_rewrite {
            None
        } else if Rc::ptr_eq(&before, &after) {
            // At a keyframe one arrangement serves for both sides of the step.
            Some(Rc::new(before.draw(&framing.picture(dags.before))))
        } else {
            Some(last.draw(&before, || framing.picture(dags.before)))
        };
        let picture = || framing.picture(dags.with_ghosts);
        let layout = if dags.with_ghosts.node_count() > dags.after.node_count() {
            // No later step's arrangement knows of the deleted nodes.
            let picture = picture();
            Rc::new(after.with_departed(&before, &picture).draw(&picture))
        } else if step.phase == Phase::Build {
            Rc::new(after.draw(&picture()))
        } else {
            last.draw(&after, picture)
        };
        let hidden = match framing {
            Framing::Whole(..) => 0,
            Framing::Part(..) => Picture::boxes_of(dags.with_ghosts).count() - layout.boxes.len(),
        };
        GraphView { hidden, layout, before: found, marks, node_count: dags.after.node_count(), lines: lines.collect() }
    }
}
