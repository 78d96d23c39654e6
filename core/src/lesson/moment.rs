//! One step of one compile, and the nodes that a lesson's names stand for there.

use std::rc::Rc;

use super::Lesson;
use super::format::NodeDescription;
use crate::dag::{Edit, Node, NodeId};
use crate::error::{Error, Result};
use crate::request::Request;
use crate::trace::replay::{Replay, State};
use crate::trace::{Delta, Phase, Step, Trace};
use crate::view::Anchor;

pub struct Moment<'a> {
    pub lesson: &'a Lesson,
    pub request: Request,
    pub trace: Rc<Trace>,
    pub step: usize,
    /// After the step.
    pub state: State,
}

impl<'a> Moment<'a> {
    pub fn new(lesson: &'a Lesson, request: Request, anchor: &Anchor) -> Result<Moment<'a>> {
        let trace = crate::trace(&request);
        if let Some(error) = trace.errors.first() {
            return Err(Error::new(format!("the source does not compile: {error}")));
        }
        Moment::in_trace(lesson, request, Rc::new(trace), anchor)
    }

    /// Another moment of the same compile.
    pub fn at(&self, anchor: &Anchor) -> Result<Moment<'a>> {
        Moment::in_trace(self.lesson, self.request.clone(), self.trace.clone(), anchor)
    }

    fn in_trace(lesson: &'a Lesson, request: Request, trace: Rc<Trace>, anchor: &Anchor) -> Result<Moment<'a>> {
        let step = anchor.resolve(&trace).ok_or_else(|| Error::new(format!("the compile has no {anchor}")))?;
        let state = Replay::default().after(&trace.steps, step);
        Ok(Moment { lesson, request, trace, step, state })
    }

    pub fn current(&self) -> &Step {
        &self.trace.steps[self.step]
    }

    /// The steps of this block, from its first to the last of this phase.
    fn block_history(&self) -> impl Iterator<Item = &Step> {
        let now = self.current();
        self.trace.steps.iter().filter(|step| {
            (step.function, step.dag_block()) == (now.function, now.dag_block()) && step.phase <= now.phase
        })
    }

    /// The steps of this phase for this block, those still to come included.
    pub fn phase_steps(&self) -> impl Iterator<Item = &Step> {
        self.block_history().filter(|step| step.phase == self.current().phase)
    }

    /// The node of that name. It may be gone already, or not made until later in the phase.
    pub fn node(&self, name: &str) -> Result<NodeId> {
        let description = self.lesson.front.nodes.get(name);
        let description = description.ok_or_else(|| Error::new(format!("[nodes] has no `{name}`")))?;
        let makers = self.block_history().filter(|step| match &description.made_by {
            Some(rule) => step.rule.as_deref() == Some(rule),
            None => step.phase == Phase::Build,
        });
        let fitting = makers.flat_map(|step| &step.deltas).filter_map(|delta| match delta {
            Delta::Graph(Edit::Create(id, node)) if self.fits(description, node) => Some(*id),
            _ => None,
        });
        let fitting: Vec<NodeId> = fitting.collect();
        let chosen = match description.occurrence {
            Some(occurrence) => occurrence.checked_sub(1).and_then(|index| fitting.get(index)),
            None => fitting.first().filter(|_| fitting.len() == 1),
        };
        chosen.copied().ok_or_else(|| Error::new(format!("{} nodes fit the description of `{name}`", fitting.len())))
    }

    fn fits(&self, description: &NodeDescription, node: &Node) -> bool {
        let source = &self.request.source;
        let line_start = source[..node.origin.span.start as usize].rfind('\n').map_or(0, |end| end + 1);
        let defined = source[line_start..].trim_start().split([' ', '=']).next();
        node.title() == description.op && description.from.as_deref().is_none_or(|from| Some(from) == defined)
    }
}
