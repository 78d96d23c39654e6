//! Plays a compile in any order: a step's number goes in, and its View comes out.

use serde::Serialize;

use super::arrangements::Arrangements;
use super::ask::Lineage;
use super::change::with_ghosts;
use super::dags::{DagFormat, heading};
use super::dot::dot;
use super::explanation::{TextPiece, pieces};
use super::figure::{Dags, Figure, Framing, GraphView, LastDrawing, MOST_DRAWN_NODES};
use super::filter::Filter;
use super::flow::FlowMap;
use super::lens::{Focus, Lens};
use super::listing::Listing;
use super::outline::{Outline, SourceRange};
use super::picture::Picture;
use super::position::TimelinePosition;
use super::queues::{ScheduleView, WorklistView};
use super::search::{Found, search};
use super::stale_names::{stale_name_note, without_stale_names};
use super::svg::svg;
use super::takeover;
use super::timeline::{Anchor, Chapter, Move, Stride, chapters};
use super::why_not::{CandidateRule, why_not};
use crate::dag::NodeId;
use crate::driver;
use crate::request::Options;
use crate::request::Phase;
use crate::request::Request;
use crate::trace::replay::Replay;
use crate::trace::{Kind, Step, Trace};

/// Everything that is shown for one step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct View {
    pub place: TimelinePosition,
    pub kind: Kind,
    pub explanation: Vec<TextPiece>,
    pub rule: Option<RuleNote>,
    pub figure: Figure,
    /// Present while combining.
    pub worklist: Option<WorklistView>,
    /// Present while scheduling.
    pub schedule: Option<ScheduleView>,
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
    arrangements: Arrangements,
    last_drawing: LastDrawing,
    /// Of the function that was last asked about.
    pub(super) lineage: Option<Lineage>,
    focus: Option<Focus>,
}

impl Player {
    pub fn new(request: Request) -> Player {
        Player::reporting(request, &mut |_, _| {})
    }

    /// Before each function, `progress` is told how many are done and how many there are.
    pub fn reporting(request: Request, progress: &mut dyn FnMut(usize, usize)) -> Player {
        let (usable, stale_names) = without_stale_names(&request);
        let mut trace = driver::run(&usable, Options::default().recording(), progress);
        trace.notes.extend(stale_names.iter().map(|name| stale_name_note(name)));
        let chapters = chapters(&trace.steps);
        let arrangements = Arrangements::new(&trace.steps, &chapters);
        Player {
            request,
            trace,
            chapters,
            replay: Replay::default(),
            arrangements,
            last_drawing: LastDrawing::default(),
            lineage: None,
            focus: None,
        }
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn outline(&self) -> Outline {
        Outline::of(&self.request, &self.trace, &self.chapters)
    }

    /// Every step at which that stride stops.
    pub fn stops(&self, stride: Stride) -> impl Iterator<Item = usize> {
        (0..self.trace.steps.len()).filter(move |at| stride.stops_at(&self.trace.steps, *at))
    }

    pub fn destination(&self, from: usize, movement: &Move) -> usize {
        movement.destination(&self.trace.steps, from)
    }

    pub fn matching(&self, filter: &Filter) -> Vec<usize> {
        filter.matches(&self.trace.steps).collect()
    }

    /// Holds for every View and export from now on.
    pub fn look_through(&mut self, lens: Lens) {
        self.arrangements.tidy_at(lens.tidied);
        self.focus = lens.focus;
    }

    /// Searches the graph as it is after the step.
    pub fn search(&mut self, index: usize, query: &str) -> Found {
        let steps = &self.trace.steps;
        if index >= steps.len() {
            return Found::default();
        }
        search(&self.replay.after(steps, index).dag, query)
    }

    pub fn flow_map(&self, function: usize) -> Option<FlowMap> {
        FlowMap::of(self.trace.functions.get(function)?)
    }

    /// The graph after the step, if there is one. An SVG has the boxes that the View has, where it has them.
    pub fn export(&mut self, index: usize, format: DagFormat) -> Option<String> {
        let steps = &self.trace.steps;
        let step = steps.get(index).filter(|step| step.phase.has_dag())?;
        let before = self.replay.before(steps, index).dag;
        let after = self.replay.after(steps, index).dag;
        Some(match format {
            DagFormat::Text => format!("{}\n{after}", heading(&self.trace, step)),
            DagFormat::Dot => dot(&Picture::of(&after)),
            DagFormat::Svg => {
                let dags = Dags { before: &before, after: &after, with_ghosts: &with_ghosts(&before, step) };
                let framing = frame(steps, index, &dags, self.focus, &mut self.arrangements, &mut self.replay);
                svg(&framing.arrangements(step, &dags).1.draw(&framing.picture(&after)))
            }
        })
    }

    /// The step that the anchor names. If there is none, the error is the start of the anchor's phase.
    pub fn find(&self, anchor: &Anchor) -> Result<usize, usize> {
        anchor.resolve(&self.trace).ok_or_else(|| anchor.fallback(&self.trace))
    }

    /// The rules that could apply to a node, as the graph is after the step. Empty if the node is not there.
    pub fn why_not(&mut self, index: usize, node: u32) -> Vec<CandidateRule> {
        let Some(step) = self.trace.steps.get(index) else { return Vec::new() };
        let dag = self.replay.after(&self.trace.steps, index).dag;
        if !dag.contains(NodeId(node)) {
            return Vec::new();
        }
        let vetoed = takeover::vetoed_rules(&self.request, &self.trace, index, NodeId(node));
        why_not(&self.request, &dag, step.phase, NodeId(node), &vetoed)
    }

    /// The Request in which this step, a rewrite of the combiner's, is vetoed.
    pub fn vetoing(&self, index: usize) -> Option<Request> {
        takeover::vetoing(&self.request, &self.trace, index)
    }

    /// Whether the learner may give the combiner's next turn to a node of the graph after this step.
    pub(super) fn can_visit_next(&mut self, index: usize, node: u32) -> bool {
        let Some(turn) = takeover::next_turn(&self.trace, index) else { return false };
        let dag = self.replay.after(&self.trace.steps, turn - 1).dag;
        dag.get(NodeId(node)).is_some_and(|node| !node.operands.is_empty())
    }

    /// The Request in which the combiner's next turn after this step goes to `node`.
    pub fn visiting_next(&self, index: usize, node: u32) -> Option<Request> {
        let turn = takeover::next_turn(&self.trace, index)?;

        takeover::visiting(&self.request, &self.trace, turn, NodeId(node))
    }

    /// `None` if there is no such step.
    pub fn view(&mut self, index: usize) -> Option<View> {
        let steps = &self.trace.steps;
        let source = &self.request.source;
        let step = steps.get(index)?;
        let before = self.replay.before(steps, index);
        let mut after = before.clone();
        after.apply(step);
        let shown = with_ghosts(&before.dag, step);
        let subject_span = step.subject.and_then(|id| shown.get(id)).map(|node| node.origin.span);
        let span = step.span.or(subject_span).filter(|span| span.start < span.end);

        let figure = if step.phase.has_dag() {
            let dags = Dags { before: &before.dag, after: &after.dag, with_ghosts: &shown };
            let framing = frame(steps, index, &dags, self.focus, &mut self.arrangements, &mut self.replay);
            Figure::Graph(Box::new(GraphView::of(step, &dags, &framing, &mut self.last_drawing)))
        } else if step.phase == Phase::Prepare {
            Figure::Listing(Listing::of_source(source, self.trace.functions[step.function as usize].span, span))
        } else {
            Figure::Listing(Listing::of_code(index, &before.code, &after.code))
        };

        let rule_note = |name: &str| {
            let explanation = self.trace.explanations.get(name).map(|explanation| explanation.to_string());
            RuleNote { name: name.to_owned(), explanation }
        };
        let worklist = if step.phase.is_combining() { Some(WorklistView::of(step, &after, &shown)) } else { None };
        let schedule =
            if step.phase == Phase::Sched { Some(ScheduleView::of(&steps[..=index], &before, &after)) } else { None };
        Some(View {
            place: TimelinePosition::of(&self.trace, &self.chapters, index),
            kind: step.kind,
            explanation: pieces(step, &shown),
            rule: step.rule.as_deref().map(rule_note),
            figure,
            worklist,
            schedule,
            source: span.map(|span| SourceRange::of(span, source)),
        })
    }
}

/// The whole graph, unless the learner has chosen a focus or the graph is too large to do without one.
fn frame(
    steps: &[Step],
    index: usize,
    dags: &Dags,
    focus: Option<Focus>,
    arrangements: &mut Arrangements,
    replay: &mut Replay,
) -> Framing {
    if focus.is_none() && dags.with_ghosts.node_count() <= MOST_DRAWN_NODES {
        let (before, after) = arrangements.around(steps, replay, index);
        return Framing::Whole(before, after);
    }
    let Focus { node, reach } = focus.unwrap_or_default();
    let chosen = node.map(|node| node.with_successors(steps, index)).unwrap_or_default();
    Framing::around(chosen, reach, &steps[index], dags)
}
