//! Plays a compile in any order: a step's number goes in, and its View comes out.

use serde::Serialize;

use super::ask::Lineage;
use super::change::with_ghosts;
use super::explanation::{Piece, pieces};
use super::figure::{Dags, Figure, Graph, MOST_DRAWN_NODES};
use super::listing::Listing;
use super::outline::{Outline, SourceRange};
use super::place::Place;
use super::placements::Placements;
use super::queues::{Schedule, Worklist};
use super::takeover;
use super::timeline::{Anchor, Chapter, Move, Stride, chapters};
use super::why_not::{Candidate, why_not};
use crate::dag::NodeId;
use crate::request::Request;
use crate::trace::replay::Replay;
use crate::trace::{Kind, Phase, Trace};

/// Everything that is shown for one step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct View {
    pub place: Place,
    pub kind: Kind,
    pub explanation: Vec<Piece>,
    pub rule: Option<RuleNote>,
    pub figure: Figure,
    /// Present while combining.
    pub worklist: Option<Worklist>,
    /// Present while scheduling.
    pub schedule: Option<Schedule>,
    /// The source that the step is about.
    pub source: Option<SourceRange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RuleNote {
    pub name: String,
    pub explanation: Option<String>,
}

/// A recorded compile. A step's View is the same whichever steps were looked at before it.
#[derive(Debug)]
pub struct Player {
    pub(super) request: Request,
    pub(super) trace: Trace,
    chapters: Vec<Chapter>,
    pub(super) replay: Replay,
    placements: Placements,
    /// Of the function that was last asked about.
    pub(super) lineage: Option<Lineage>,
}

impl Player {
    pub fn new(request: Request) -> Player {
        let trace = crate::trace(&request);
        let chapters = chapters(&trace.steps);
        let placements = Placements::new(&trace.steps, &chapters);
        Player { request, trace, chapters, replay: Replay::default(), placements, lineage: None }
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn outline(&self) -> Outline {
        Outline::of(&self.trace, &self.chapters, &self.request.source)
    }

    /// Every step at which that stride stops.
    pub fn stops(&self, stride: Stride) -> impl Iterator<Item = usize> {
        (0..self.trace.steps.len()).filter(move |at| stride.stops_at(&self.trace.steps, *at))
    }

    pub fn destination(&self, from: usize, movement: &Move) -> usize {
        movement.destination(&self.trace.steps, from)
    }

    /// The step that the anchor names. If there is none, the error is the start of the anchor's phase.
    pub fn find(&self, anchor: &Anchor) -> Result<usize, usize> {
        anchor.resolve(&self.trace).ok_or_else(|| anchor.fallback(&self.trace))
    }

    /// The rules that could apply to a node, as the graph is after the step. Empty if the node is not there.
    pub fn why_not(&mut self, index: usize, node: u32) -> Vec<Candidate> {
        let Some(step) = self.trace.steps.get(index) else { return Vec::new() };
        let dag = self.replay.after(&self.trace.steps, index).dag;
        if dag.contains(NodeId(node)) { why_not(&self.request, &dag, step.phase, NodeId(node)) } else { Vec::new() }
    }

    /// The Request in which this step, a rewrite of the combiner's, is vetoed.
    pub fn vetoing(&self, index: usize) -> Option<Request> {
        takeover::vetoing(&self.request, &self.trace, index)
    }

    /// The Request in which the combiner's next turn after this step goes to `node`.
    pub fn visiting_next(&mut self, index: usize, node: u32) -> Option<Request> {
        let turn = takeover::next_turn(&self.trace, index)?;
        let dag = self.replay.after(&self.trace.steps, turn - 1).dag;
        takeover::visiting(&self.request, &self.trace, turn, &dag, NodeId(node))
    }

    /// `None` if there is no such step.
    pub fn view(&mut self, index: usize) -> Option<View> {
        let (steps, source) = (&self.trace.steps, &self.request.source);
        let step = steps.get(index)?;
        let before = self.replay.before(steps, index);
        let mut after = before.clone();
        after.apply(step);
        let shown = with_ghosts(&before.dag, step);
        let subject_span = step.subject.and_then(|id| shown.get(id)).map(|node| node.origin.span);
        let span = step.span.or(subject_span).filter(|span| span.start < span.end);

        let figure = if step.phase.has_dag() {
            let is_drawn = shown.node_count() <= MOST_DRAWN_NODES;
            let placements = is_drawn.then(|| self.placements.around(steps, &mut self.replay, index));
            let dags = Dags { before: &before.dag, after: &after.dag, with_ghosts: &shown };
            let placements = placements.as_ref().map(|(before, after)| (&**before, &**after));
            Figure::Graph(Box::new(Graph::of(step, &dags, placements)))
        } else if step.phase == Phase::Prepare {
            Figure::Listing(Listing::of_source(source, self.trace.functions[step.function as usize].span, span))
        } else {
            Figure::Listing(Listing::of_code(&before.code, &after.code))
        };

        let rule_note = |name: &str| {
            let explanation = self.trace.explanations.get(name).map(|explanation| explanation.to_string());
            RuleNote { name: name.to_owned(), explanation }
        };
        Some(View {
            place: Place::of(&self.trace, &self.chapters, index),
            kind: step.kind,
            explanation: pieces(step, &shown),
            rule: step.rule.as_deref().map(rule_note),
            figure,
            worklist: step.phase.is_combining().then(|| Worklist::of(step, &after, &shown)),
            schedule: (step.phase == Phase::Sched).then(|| Schedule::of(&after)),
            source: span.map(|span| SourceRange::of(span, source)),
        })
    }
}
