//! One step of one compile: what a screen shows, and what a claim is about.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Lesson;
use super::format::At;
use crate::dag::NodeId;
use crate::request::Request;
use crate::run::{CheckOptions, Checker, Counterexample, Input, Outcome, Report, Runner};
use crate::support::error::{Error, Result};
use crate::trace::replay::{Replay, State};
use crate::trace::{Step, Trace};
use crate::view::Anchor;

/// The name of the node that the learner has clicked.
const PICKED: &str = "picked";

pub struct Compile {
    pub request: Request,
    pub trace: Trace,
    report: OnceCell<Result<Report>>,
}

#[derive(Clone)]
pub struct Moment<'a> {
    pub lesson: &'a Lesson,
    pub compile: Rc<Compile>,
    pub step: usize,
    /// After the step.
    pub state: State,
    pub picked: Option<NodeId>,
}

impl Compile {
    /// It may fail part of the way, but must have some step to show.
    fn new(request: Request) -> Result<Rc<Compile>> {
        let compile = Compile { trace: crate::trace(&request), request, report: OnceCell::new() };
        if compile.trace.steps.is_empty() {
            return compile.succeeded().and(Err(Error::new("the input defines no function")));
        }
        Ok(Rc::new(compile))
    }

    pub fn succeeded(&self) -> Result<()> {
        self.trace.errors.first().map_or(Ok(()), |error| Err(Error::new(format!("the compile fails: {error}"))))
    }

    /// What the checker finds. It is an error if nothing could be compared, since that would show nothing.
    pub fn counterexample(&self) -> Result<Option<&Counterexample>> {
        self.succeeded()?;
        let search = || Checker::new(CheckOptions::default()).finish(&Runner::new(&self.trace)?, &self.trace);
        let report = self.report.get_or_init(search).as_ref().map_err(Error::clone)?;
        if report.counterexample.is_none() && report.runs == 0 {
            return Err(Error::new("the checker found no input on which the source has one right answer"));
        }
        Ok(report.counterexample.as_ref())
    }
}

impl<'a> Moment<'a> {
    pub fn new(lesson: &'a Lesson, request: Request, at: &At) -> Result<Moment<'a>> {
        let compile = Compile::new(request)?;
        // A compile that stopped early is the likelier cause of a missing step.
        let step = compile.step(lesson, at).or_else(|missing| compile.succeeded().and(Err(missing)))?;
        Ok(Moment::of(lesson, compile, step))
    }

    fn of(lesson: &'a Lesson, compile: Rc<Compile>, step: usize) -> Moment<'a> {
        let state = Replay::default().after(&compile.trace.steps, step);
        Moment { lesson, compile, step, state, picked: None }
    }

    /// Another moment of the same compile, or this one if there is no anchor.
    pub fn at(&self, at: Option<&At>) -> Result<Moment<'a>> {
        at.map_or_else(|| Ok(self.clone()), |at| Ok(self.at_step(self.compile.step(self.lesson, at)?)))
    }

    /// A moment of another compile. Without an anchor it is the step most like this one, or else its phase's start.
    pub fn in_other_compile(&self, request: Request, at: Option<&At>) -> Result<Moment<'a>> {
        if let Some(at) = at {
            return Moment::new(self.lesson, request, at);
        }
        let (compile, anchor) = (Compile::new(request)?, Anchor::of(&self.compile.trace, self.step));
        let step = anchor.resolve(&compile.trace).unwrap_or_else(|| anchor.fallback(&compile.trace));
        Ok(Moment::of(self.lesson, compile, step))
    }

    pub fn at_step(&self, step: usize) -> Moment<'a> {
        Moment { picked: self.picked, ..Moment::of(self.lesson, self.compile.clone(), step) }
    }

    pub fn compiles_unless(&self, is_meant_to_fail: bool) -> Result<()> {
        if is_meant_to_fail { Ok(()) } else { self.compile.succeeded() }
    }

    pub fn current(&self) -> &Step {
        &self.compile.trace.steps[self.step]
    }

    /// The steps of this phase for this block, those still to come included.
    pub fn phase_steps(&self) -> impl Iterator<Item = &Step> {
        self.compile.block_steps(self.current()).filter(|step| step.phase == self.current().phase)
    }

    pub fn end_of_phase(&self) -> Moment<'a> {
        let place = |step: &Step| (step.function, step.dag_block(), step.phase);
        let later = &self.compile.trace.steps[self.step + 1..];
        self.at_step(self.step + later.iter().take_while(|step| place(step) == place(self.current())).count())
    }

    pub fn node(&self, name: &str) -> Result<NodeId> {
        match self.picked {
            Some(id) if name == PICKED => Ok(id),
            _ => self.compile.node(self.lesson, self.current(), name),
        }
    }

    pub fn assembly(&self) -> Result<&str> {
        self.compile.succeeded()?;
        Ok(&self.compile.trace.functions[self.current().function as usize].assembly)
    }

    /// A call of this step's function, with arguments such as `1,2`.
    pub fn input(&self, arguments: &str) -> Input {
        let function = &self.compile.trace.functions[self.current().function as usize];
        let arguments = arguments.split(',').map(str::trim).filter(|argument| !argument.is_empty());
        Input::new(&*function.name, arguments.map(str::to_owned).collect())
    }

    pub fn run(&self, arguments: &str) -> Result<Outcome> {
        Runner::new(&self.compile.trace)?.run(&self.input(arguments))
    }
}
