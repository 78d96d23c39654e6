//! Collects steps as the phases make them. With recording off, every call returns at once.

use std::rc::Rc;

use super::{Delta, Evidence, Kind, Phase, Step};
use crate::dag::NodeId;
use crate::error::Span;
use crate::machine::BlockId;

/// A step is made by any number of calls to `explain`, `change` and the setters, and then one to `finish`.
#[derive(Default)]
pub struct Recorder {
    pub is_on: bool,
    /// Whether the phases run their verifiers after each step.
    pub verifies: bool,
    pub function: u32,
    pub block: Option<BlockId>,
    pub phase: Phase,
    pub steps: Vec<Step>,
    subject: Option<NodeId>,
    span: Option<Span>,
    rule: Option<Rc<str>>,
    evidence: Vec<Evidence>,
    deltas: Vec<Delta>,
}

impl Recorder {
    pub fn new(is_on: bool, verifies: bool) -> Recorder {
        Recorder { is_on, verifies, ..Recorder::default() }
    }

    /// Adds a sentence, which `because!` makes.
    pub fn explain(&mut self, evidence: impl FnOnce() -> Evidence) -> &mut Recorder {
        if self.is_on {
            self.evidence.push(evidence());
        }
        self
    }

    pub fn change(&mut self, delta: impl FnOnce() -> Delta) -> &mut Recorder {
        if self.is_on {
            self.deltas.push(delta());
        }
        self
    }

    pub fn subject(&mut self, node: NodeId) -> &mut Recorder {
        self.subject = Some(node);
        self
    }

    pub fn span(&mut self, span: Span) -> &mut Recorder {
        self.span = Some(span).filter(|span| span.start < span.end);
        self
    }

    pub fn rule(&mut self, name: &str) -> &mut Recorder {
        if self.is_on {
            self.rule = Some(name.into());
        }
        self
    }

    pub fn finish(&mut self, kind: Kind) {
        if self.is_on {
            self.steps.push(Step {
                function: self.function,
                block: self.block,
                phase: self.phase,
                kind,
                subject: self.subject.take(),
                span: self.span.take(),
                rule: self.rule.take(),
                evidence: std::mem::take(&mut self.evidence),
                deltas: std::mem::take(&mut self.deltas),
            });
        }
    }

    /// Takes back the sentences of the step that is being made.
    pub fn forget_explanation(&mut self) {
        self.evidence.clear();
    }

    /// Forgets a step that an error cut short.
    pub fn abandon(&mut self) {
        (self.subject, self.span, self.rule, self.evidence, self.deltas) = Default::default();
    }

    /// Adds a change to the step that was finished last.
    pub fn append(&mut self, delta: impl FnOnce() -> Delta) {
        if let Some(step) = self.steps.last_mut() {
            step.deltas.push(delta());
        }
    }

    /// Adds a sentence to the step that was finished last, if that is of the given kind.
    pub fn amend(&mut self, kind: Kind, evidence: impl FnOnce() -> Evidence) {
        if let Some(step) = self.steps.last_mut().filter(|step| step.kind == kind) {
            step.evidence.push(evidence());
        }
    }
}
