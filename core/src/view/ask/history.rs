//! Follows a line of source, a node or an instruction back to where it came from, and on to what it became.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::lineage::{Event, Fate, Lineage, Member, first_line};
use super::trail::{Trail, follow};
use super::{CitedStep, CodePlace};
use crate::dag::NodeId;
use crate::machine::MachineFunction;
use crate::request::Phase;
use crate::support::error::Span;
use crate::trace::Trace;
use crate::view::SourceRange;

/// No list in a History is longer.
const MOST_ENTRIES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Topic {
    /// A line of the source, from 1.
    Line(usize),
    /// A node of the block that this step is in.
    Node { step: usize, key: u32 },
    /// A line of the assembly, from 0.
    Instruction(usize),
    /// An instruction of the code that is still being worked on.
    Code(CodePlace),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct History {
    /// The source that it came from.
    pub source: Vec<SourceRange>,
    /// Its relatives in the block on show, by key, whether or not they exist at that step.
    pub nodes: Vec<u32>,
    /// The lines of the assembly that it ended as, from 0.
    pub instructions: Vec<usize>,
    /// The same in the code on show, if the step shows code.
    pub code: Vec<CodePlace>,
    pub moments: Vec<CitedStep>,
    /// How many later moments are left out.
    pub unlisted: usize,
    /// Present if it ended as no instruction of its own, or as two copies of one.
    pub answer: Option<HistoryAnswer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HistoryAnswer {
    pub question: &'static str,
    pub moment: CitedStep,
}

impl Topic {
    pub(super) fn function(self, trace: &Trace, source: &str) -> Option<u32> {
        let functions = &trace.functions;
        let index = match self {
            Topic::Node { step, .. } | Topic::Code(CodePlace { step, .. }) => {
                return Some(trace.steps.get(step)?.function);
            }
            Topic::Line(line) => {
                let line = line_span(source, line)?;
                let builder = trace.steps.iter().find(|step| step.span.is_some_and(|span| overlap(span, line)));
                // A DAG's text is all one function, and no step is about just one line of it.
                builder.map(|step| step.function as usize).or((functions.len() == 1).then_some(0))
            }
            Topic::Instruction(line) => {
                let first = functions.iter().position(|function| !function.assembly.is_empty())?;
                let mut end = first_line(trace, first as u32);
                functions.iter().position(|function| {
                    end += function.assembly.lines().count();
                    line < end
                })
            }
        };
        index.map(|index| index as u32)
    }
}

impl History {
    /// `None` if the topic is a label, a comment or the like. `code` is what the step `shown` shows.
    pub(super) fn of(
        trace: &Trace,
        source: &str,
        lineage: &Lineage,
        topic: Topic,
        shown: usize,
        code: &MachineFunction,
    ) -> Option<History> {
        let seeds: BTreeSet<Member> = match topic {
            Topic::Node { step, key } => [(trace.steps[step].dag_block()?, NodeId(key))].into(),
            Topic::Instruction(line) => {
                let (place, origin) = *lineage.assembly.get(&line)?;
                let Some(member) = origin else {
                    return History::of(trace, source, lineage, Topic::Code(place), shown, code);
                };
                [member].into()
            }
            Topic::Code(place) => match follow(trace, place, [shown, lineage.last_step])? {
                Trail::OfNode(member) => [member].into(),
                Trail::Added { moments, places } => return Some(History::of_added(lineage, moments, places)),
            },
            Topic::Line(line) => {
                let line = line_span(source, line)?;
                lineage.built.iter().filter(|(_, span)| overlap(**span, line)).map(|(member, _)| *member).collect()
            }
        };
        // What a line absorbed is not part of its own story, but is part of a node's or an instruction's.
        let ancestors = if let Topic::Line(_) = topic { BTreeSet::new() } else { ancestors(lineage, &seeds) };
        let (own, _) = descendants(lineage, &seeds, false);
        let (heirs, onward) = descendants(lineage, &seeds, true);
        let told: BTreeSet<usize> = ancestors.iter().chain(&onward).copied().collect();
        let events: Vec<&Event> = told.iter().map(|at| &lineage.events[*at]).collect();

        let mut moments = moments(trace, &events);
        if let (Topic::Line(line), true) = (topic, moments.is_empty()) {
            moments = steps_about(trace, line_span(source, line)?);
            moments.first()?;
        }
        let past: BTreeSet<Member> = ancestors.iter().map(|at| lineage.events[*at].member).chain(seeds).collect();
        let spans = past.iter().filter_map(|member| lineage.built.get(member)).filter(|span| span.start < span.end);
        let spans: BTreeMap<u32, Span> = spans.map(|span| (span.start, *span)).collect();
        let block =
            trace.steps.get(shown).filter(|step| step.function == lineage.function).and_then(|it| it.dag_block());
        let clones = events.iter().filter(|event| event.fate == Fate::Cloned);
        let twins: BTreeSet<Member> = clones.map(|event| event.member).collect();
        let lines_of = |is_wanted: &dyn Fn(&Member) -> bool| -> Vec<usize> {
            let lines = lineage.assembly.iter().filter(|(_, (_, origin))| origin.as_ref().is_some_and(is_wanted));
            lines.map(|(line, _)| *line).collect()
        };
        let has_vanished = lines_of(&|member| own.contains(member)).is_empty() && !lineage.assembly.is_empty();
        let is_relative = |member: &Member| heirs.contains(member) || twins.contains(member);
        let places = (0..).zip(&code.blocks).flat_map(|(block, contents)| {
            let relatives =
                (0..).zip(&contents.insts).filter(|(_, inst)| inst.origin.as_ref().is_some_and(is_relative));
            relatives.map(move |(index, _)| CodePlace { step: shown, block, index })
        });
        Some(History {
            source: spans.values().take(MOST_ENTRIES).map(|span| SourceRange::of(*span, source)).collect(),
            nodes: past.union(&heirs).filter(|member| Some(member.0) == block).map(|member| member.1.0).collect(),
            instructions: lines_of(&is_relative),
            code: places.collect(),
            unlisted: moments.len().saturating_sub(MOST_ENTRIES),
            moments: moments.into_iter().take(MOST_ENTRIES).collect(),
            answer: answer(trace, &events, has_vanished.then_some(&own)),
        })
    }

    /// A push, a move or a branch that was added once the graphs were gone.
    fn of_added(lineage: &Lineage, moments: Vec<CitedStep>, [shown, last]: [Option<CodePlace>; 2]) -> History {
        let lines = lineage.assembly.iter().filter(|(_, (place, _))| Some(*place) == last);
        History {
            source: Vec::new(),
            nodes: Vec::new(),
            instructions: lines.map(|(line, _)| *line).collect(),
            code: shown.into_iter().collect(),
            unlisted: moments.len().saturating_sub(MOST_ENTRIES),
            moments: moments.into_iter().take(MOST_ENTRIES).collect(),
            answer: None,
        }
    }
}

/// The seeds with all that they became, and the indices of the events on the way.
fn descendants(
    lineage: &Lineage,
    seeds: &BTreeSet<Member>,
    follows_absorption: bool,
) -> (BTreeSet<Member>, Vec<usize>) {
    let (mut members, mut events) = (seeds.clone(), Vec::new());
    for (index, event) in lineage.events.iter().enumerate() {
        if members.contains(&event.member) {
            events.push(index);
            if follows_absorption || event.fate != Fate::Absorbed {
                members.extend(event.heirs.iter().map(|heir| (event.member.0, *heir)));
            }
        }
    }
    (members, events)
}

/// The indices of the events that led to the seeds.
fn ancestors(lineage: &Lineage, seeds: &BTreeSet<Member>) -> BTreeSet<usize> {
    let (mut members, mut events) = (seeds.clone(), BTreeSet::new());
    for (index, event) in lineage.events.iter().enumerate().rev() {
        if members.contains(&event.member) || event.heirs.iter().any(|heir| members.contains(&(event.member.0, *heir)))
        {
            members.insert(event.member);
            events.insert(index);
        }
    }
    events
}

/// One for each step, with a sentence for each of its events.
fn moments(trace: &Trace, events: &[&Event]) -> Vec<CitedStep> {
    let worth_telling: Vec<&Event> = events.iter().copied().filter(|event| !event.text.is_empty()).collect();
    let moment = |events: &[&Event]| {
        let sentences: Vec<&str> = events.iter().map(|event| &*event.text).collect();
        CitedStep { text: sentences.join(" "), ..CitedStep::of(trace, events[0].step) }
    };
    worth_telling.chunk_by(|a, b| a.step == b.step).map(moment).collect()
}

/// A line that made no node, such as a phi or a repeated sum, may still have steps that say why.
fn steps_about(trace: &Trace, line: Span) -> Vec<CitedStep> {
    let steps = trace.steps.iter().enumerate().filter(|(_, step)| step.phase <= Phase::Build);
    let about = steps.filter(|(_, step)| step.span.is_some_and(|span| overlap(span, line)));
    about.map(|(index, _)| CitedStep::of(trace, index)).collect()
}

/// `vanished` has the topic's own nodes, if none of them is in the assembly.
fn answer(trace: &Trace, events: &[&Event], vanished: Option<&BTreeSet<Member>>) -> Option<HistoryAnswer> {
    if let Some(clone) = events.iter().find(|event| event.fate == Fate::Cloned) {
        return Some(HistoryAnswer { question: "Why is it here twice?", moment: CitedStep::of(trace, clone.step) });
    }
    let own = vanished?;
    let end =
        events.iter().rfind(|it| own.contains(&it.member) && matches!(it.fate, Fate::Absorbed | Fate::Removed))?;
    let moment = CitedStep::of(trace, end.step);
    let idea = moment.rule.as_deref().and_then(|rule| trace.explanations.get(rule));
    let text = format!("{} {}", end.text, idea.map_or(&*moment.text, |idea| idea));
    Some(HistoryAnswer { question: "Where did it go?", moment: CitedStep { text, ..moment } })
}

fn line_span(source: &str, line: usize) -> Option<Span> {
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    Some(Span::from(start..start + lines.next()?.len()))
}

fn overlap(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}
