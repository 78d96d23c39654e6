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
use super::lens::Lens;
use super::line_table::LineTable;
use super::listing::Listing;
use super::outline::{Outline, SourceRange};
use super::picture::Picture;
use super::position::TimelinePosition;
use super::queues::{ScheduleView, WorklistView};
use super::search::{Found, search};
use super::stale_names::{stale_name_note, without_stale_names};
use super::style::Style;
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
    /// The key of each box that has an original line, with that line.
    pub originals: Vec<(u32, u32)>,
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
    pub(super) line_table: LineTable,
    lens: Lens,
    /// The chapter that was last fitted to the lens's room, and the style that it got.
    fitted: Option<(Chapter, Style)>,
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
        let line_table = LineTable::of(&request.source, &trace);
        Player {
            request,
            trace,
            chapters,
            replay: Replay::default(),
            arrangements,
            last_drawing: LastDrawing::default(),
            lineage: None,
            line_table,
            lens: Lens::default(),
            fitted: None,
        }
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn outline(&self) -> Outline {
        Outline::of(&self.request, &self.trace, &self.chapters, &self.line_table)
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
        self.arrangements.tidy_at(lens.tidied.clone());
        self.lens = lens;
        self.fitted = None;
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
        let steps = &self.trace.steps.clone();
        let step = steps.get(index).filter(|step| step.phase.has_dag())?;
        let before = self.replay.before(steps, index).dag;
        let after = self.replay.after(steps, index).dag;
        Some(match format {
            DagFormat::Text => format!("{}\n{after}", heading(&self.trace, step)),
            DagFormat::Dot => dot(&Picture::of(&after)),
            DagFormat::Svg => {
                let dags = Dags { before: &before, after: &after, with_ghosts: &with_ghosts(&before, step) };
                let framing = self.frame(index, &dags);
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
        let steps = &self.trace.steps.clone();
        let step = steps.get(index)?;
        let before = self.replay.before(steps, index);
        let mut after = before.clone();
        after.apply(step);
        let shown = with_ghosts(&before.dag, step);
        let subject_span = step.subject.and_then(|id| shown.get(id)).map(|node| node.origin.span);
        let span = step.span.or(subject_span).filter(|span| span.start < span.end);

        let figure = if step.phase.has_dag() {
            let dags = Dags { before: &before.dag, after: &after.dag, with_ghosts: &shown };
            let framing = self.frame(index, &dags);
            Figure::Graph(Box::new(GraphView::of(step, &dags, &framing, &mut self.last_drawing)))
        } else if step.phase == Phase::Prepare {
            let function = self.trace.functions[step.function as usize].span;
            Figure::Listing(Listing::of_source(&self.request.source, function, span, &self.line_table))
        } else {
            Figure::Listing(Listing::of_code(index, &before.code, &after.code, &self.line_table))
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
            originals: self.originals(step, &figure),
            figure,
            worklist,
            schedule,
            source: span.map(|span| SourceRange::of(span, &self.request.source)),
        })
    }

    fn originals(&self, step: &Step, figure: &Figure) -> Vec<(u32, u32)> {
        let (Figure::Graph(graph), Some(block)) = (figure, step.block) else { return Vec::new() };
        let original = |key: u32| Some((key, self.line_table.of_node(step.function, block, NodeId(key))?));
        graph.layout.boxes.iter().filter_map(|drawn| original(drawn.key)).collect()
    }

    /// The whole graph, unless the learner has chosen a focus or the graph is too large to do without one.
    fn frame(&mut self, index: usize, dags: &Dags) -> Framing {
        if self.lens.focus.is_none() && dags.with_ghosts.node_count() <= MOST_DRAWN_NODES {
            let style = self.style(index);
            let (before, after) = self.arrangements.around(&self.trace.steps, &mut self.replay, index, style);
            return Framing::Whole(style, before, after);
        }
        let steps = &self.trace.steps;
        let focus = self.lens.focus.unwrap_or_default();
        let chosen = focus.node.map(|node| node.with_successors(steps, index)).unwrap_or_default();
        Framing::around(chosen, focus.reach, self.lens.level.unwrap_or_default(), &steps[index], dags)
    }

    fn style(&mut self, index: usize) -> Style {
        let chosen = Style { level: self.lens.level.unwrap_or_default(), folds_plumbing: self.lens.folds_plumbing };
        let (None, Some(room)) = (self.lens.level, self.lens.room) else { return chosen };
        self.fitted.take_if(|(chapter, _)| !chapter.contains(&index));
        let (_, style) = self.fitted.get_or_insert_with(|| {
            let chapter = &self.chapters[self.chapters.partition_point(|chapter| chapter.end <= index)];
            (chapter.clone(), chosen.fitted(room, chapter.clone(), &self.trace.steps, &mut self.replay))
        });
        *style
    }
}
