//! Finds the nodes and the steps that a lesson describes.

use std::collections::BTreeMap;

use super::Lesson;
use super::format::{At, NodeDescription};
use super::moment::{Compile, Moment};
use crate::dag::{Edit, NodeId, SDNode};
use crate::request::Phase;
use crate::support::error::{Error, Result};
use crate::trace::{Delta, Step};
use crate::view::{Anchor, NodeName};

impl Lesson {
    pub(super) fn description(&self, name: &str) -> Result<&NodeDescription> {
        self.front.nodes.get(name).ok_or_else(|| Error::new(format!("[nodes] has no `{name}`")))
    }
}

impl Moment<'_> {
    /// Each of the lesson's nodes that this compile has.
    pub fn nodes(&self) -> BTreeMap<String, NodeName> {
        let named = |name: &String| Some((name.clone(), NodeName::of(&self.state.dag, self.node(name).ok()?)));
        self.lesson.front.nodes.keys().filter_map(named).collect()
    }
}

impl Compile {
    /// The steps that work on the same block's DAG as this one does, in every phase.
    pub fn block_steps(&self, step: &Step) -> impl Iterator<Item = &Step> {
        let place = (step.function, step.dag_block());
        self.trace.steps.iter().filter(move |other| (other.function, other.dag_block()) == place)
    }

    /// The node of that name in the step's block. It may be gone already, or not made yet.
    pub fn node(&self, lesson: &Lesson, step: &Step, name: &str) -> Result<NodeId> {
        let description = lesson.description(name)?;
        let NodeDescription { made_by: rule, made_in: phase, .. } = description;
        let phase = phase.or(rule.is_none().then_some(Phase::Build));
        let makers = self.block_steps(step).filter(|maker| {
            phase.is_none_or(|phase| phase == maker.phase)
                && (rule.is_none() || rule.as_deref() == maker.rule.as_deref())
        });
        let fitting = makers.flat_map(|maker| &maker.deltas).filter_map(|delta| match delta {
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

    fn fits(&self, description: &NodeDescription, node: &SDNode) -> bool {
        let defines = |name: &str| {
            let source = &self.request.source;
            let before = &source[..source.floor_char_boundary(node.origin.span.start as usize)];
            let line = &source[before.rfind('\n').map_or(0, |end| end + 1)..];
            line.trim_start().split([' ', '=', ':']).next() == Some(name)
        };
        node.title() == description.op && description.from.as_deref().is_none_or(defines)
    }

    pub fn step(&self, lesson: &Lesson, at: &At) -> Result<usize> {
        let anchor = Anchor {
            function: at.function.clone(),
            block: at.block.clone(),
            phase: at.phase.unwrap_or(Phase::Combine1),
            kind: at.kind,
            rule: at.rule.clone(),
            occurrence: at.occurrence.unwrap_or(1),
        };
        let steps = &self.trace.steps;
        let mut fitting: Vec<usize> = anchor.fitting(&self.trace).collect();
        if let Some(name) = &at.node {
            let place = |index: &usize| (steps[*index].function, steps[*index].dag_block());
            let about_it = fitting.chunk_by(|a, b| place(a) == place(b)).flat_map(|block| {
                let node = self.node(lesson, &steps[block[0]], name).ok();
                block.iter().copied().filter(move |index| node.is_some() && steps[*index].subject == node)
            });
            fitting = about_it.collect();
        }
        if let Some(words) = &at.says {
            fitting.retain(|index| steps[*index].text().contains(words));
        }
        if anchor.occurrence < 0 {
            fitting.reverse();
        }
        let skipped = (anchor.occurrence.unsigned_abs() as usize).checked_sub(1);
        skipped.and_then(|skipped| fitting.get(skipped).copied()).ok_or_else(|| {
            let about = at.node.as_ref().map_or(String::new(), |name| format!(" about `{name}`"));
            let saying = at.says.as_ref().map_or(String::new(), |words| format!(" that says \"{words}\""));
            Error::new(format!("the compile has no {anchor}{about}{saying}"))
        })
    }
}
