//! Follows a line of source, a node or an instruction back to where it came from, and on to what it became.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::built::Built;
use super::family::{Descendants, Relation, ancestry};
use super::lineage::{BlockNode, Fate, Lineage, NodeEvent, steps_of};
use super::story::StoryTeller;
use super::trail::{Trail, follow};
use super::{CitedStep, CodePlace};
use crate::dag::NodeId;
use crate::machine::MachineFunction;
use crate::request::Phase;
use crate::support::error::Span;
use crate::trace::{Kind, Step, Trace};
use crate::view::assembly::first_lines;
use crate::view::line_table::LineTable;
use crate::view::timeline::block_name;
use crate::view::{OriginalLine, SourceRange};

/// No list in a History is longer.
const MOST_ENTRIES: usize = 200;

const WHERE_DID_IT_GO: &str = "Where did it go?";
const WHY_TWICE: &str = "Why is it here twice?";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Topic {
    /// A line of the source, from 1.
    Line(usize),
    /// A line of the source that the IR was made from, as its debug locations count.
    OriginalLine(u32),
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
    /// What that source came from in turn, if it has debug locations.
    pub original: Vec<OriginalLine>,
    /// The step that best shows it: where its first instruction is selected or added, or else its first moment.
    pub home: Option<usize>,
    /// Why it ended as it did, in a few sentences.
    pub story: Vec<CitedStep>,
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
    /// An original line may have been inlined in several functions. The one that step `shown` is in comes first.
    pub(super) fn function(self, trace: &Trace, source: &str, table: &LineTable, shown: usize) -> Option<u32> {
        let functions = &trace.functions;
        let function_at = |line: Span| functions.iter().position(|function| overlap(function.span, line));
        let index = match self {
            Topic::Node { step, .. } | Topic::Code(CodePlace { step, .. }) => {
                return Some(trace.steps.get(step)?.function);
            }
            // A DAG's text is all one function, which has no span.
            Topic::Line(_) if functions.len() == 1 => Some(0),
            Topic::Line(line) => function_at(line_span(source, line)?),
            Topic::OriginalLine(line) => {
                let shown = trace.steps.get(shown).map(|step| step.function as usize);
                table.spans_from(line).into_iter().filter_map(function_at).min_by_key(|index| Some(*index) != shown)
            }
            Topic::Instruction(line) => {
                let mut starts = first_lines(trace).into_iter().zip(functions);
                starts.position(|(first, function)| (first..first + function.assembly.lines().count()).contains(&line))
            }
        };
        index.map(|index| index as u32)
    }
}

pub(super) struct HistoryWriter<'a> {
    pub trace: &'a Trace,
    pub source: &'a str,
    pub table: &'a LineTable,
    pub lineage: &'a Lineage,
    pub shown: usize,
    /// What the step `shown` shows.
    pub code: &'a MachineFunction,
}

impl HistoryWriter<'_> {
    /// `None` if the topic is a label, a comment or the like.
    pub fn of_topic(&self, topic: Topic) -> Option<History> {
        match topic {
            Topic::Line(line) => self.of_lines(&[line_span(self.source, line)?]),
            Topic::OriginalLine(line) => self.of_original_line(line),
            Topic::Node { step, key } => Some(self.of_node((self.trace.steps[step].dag_block()?, NodeId(key)))),
            Topic::Instruction(line) => {
                let inst = self.lineage.assembly.get(&line)?;
                inst.origin.map_or_else(|| self.of_code(inst.place), |node| Some(self.of_node(node)))
            }
            Topic::Code(place) => self.of_code(place),
        }
    }

    fn of_original_line(&self, line: u32) -> Option<History> {
        let function = self.trace.functions[self.lineage.function as usize].span;
        let mut lines = self.table.spans_from(line);
        lines.retain(|line| overlap(function, *line));
        let history = self.of_lines(&lines)?;
        // Some of its IR may well vanish. The line has gone only if all of it has.
        Some(if history.instructions.is_empty() { history } else { History { answer: None, ..history } })
    }

    /// What a line absorbed is not part of its own story.
    fn of_lines(&self, lines: &[Span]) -> Option<History> {
        let is_asked_about = |built: &&Built| lines.iter().any(|line| overlap(built.span, *line));
        let built: Vec<&Built> = self.lineage.built.iter().filter(is_asked_about).collect();
        let mut start = BTreeMap::new();
        for built in &built {
            start.extend(built.helpers.iter().map(|id| ((built.block, *id), Relation::Helper)));
            start.extend(built.operation.iter().map(|id| ((built.block, *id), Relation::Own)));
            start.extend(built.same_as.map(|id| ((built.block, id), Relation::Replacement)));
        }
        let mut family = Descendants::of(self.lineage, start, built.first().map_or(0, |built| built.step));
        let end = family.end(self.lineage);
        // The helpers of a line that has gone without a trace are there only for the sake of other lines.
        if end.is_some() && !family.has_replacement() {
            family.forget_helpers();
        }

        let mut moments: Vec<CitedStep> = lines.iter().flat_map(|line| self.steps_before_graphs(*line)).collect();
        let answer = if built.iter().any(|built| !built.operation.is_empty()) {
            self.answer(end, family.own_events())
        } else {
            // Such a line as a phi or a repeated sum has no node of its own, and its last step says why.
            moments.extend(built.iter().map(|built| CitedStep::of(self.trace, built.step)));
            Some(HistoryAnswer { question: WHERE_DID_IT_GO, moment: moments.last()?.clone() })
        };
        moments.extend(self.moments(family.events.values().map(|(_, event)| *event)));
        moments.sort_by_key(|moment| moment.step);
        moments.dedup_by_key(|moment| moment.step);
        let story = self.teller().story(family.own_events());
        let relatives = family.relations.into_keys().collect();
        let spans: Vec<Span> = built.iter().map(|built| built.span).collect();
        Some(History {
            source: self.ranges(&spans),
            original: self.original_lines(&spans),
            story,
            nodes: self.keys_on_show(&relatives),
            answer,
            ..self.ending_as(&relatives, moments)
        })
    }

    fn of_node(&self, node: BlockNode) -> History {
        let mut family = Descendants::of(self.lineage, [(node, Relation::Own)].into(), 0);
        family.forget_helpers();
        let mut events = ancestry(self.lineage, node);
        let past: BTreeSet<BlockNode> = events.values().map(|event| event.node).chain([node]).collect();
        events.extend(family.events.iter().map(|(index, (_, event))| (*index, *event)));

        let clones = events.values().filter(|event| event.fate == Fate::Cloned).map(|event| event.node);
        let relatives: BTreeSet<BlockNode> = family.relations.keys().copied().chain(clones).collect();
        let spans = self.source_of(&past);
        History {
            source: self.ranges(&spans),
            original: self.original_lines(&spans),
            story: self.teller().story(events.values().copied()),
            nodes: self.keys_on_show(&(&past | &relatives)),
            answer: self.answer(family.end(self.lineage), events.values().copied()),
            ..self.ending_as(&relatives, self.moments(events.values().copied()))
        }
    }

    fn of_code(&self, place: CodePlace) -> Option<History> {
        let (moments, [shown, last]) = match follow(self.trace, place, [self.shown, self.lineage.last_step])? {
            Trail::OfNode(node) => return Some(self.of_node(node)),
            Trail::Added { moments, places } => (moments, places),
        };
        let lines = self.lineage.assembly.iter().filter(|(_, inst)| Some(inst.place) == last);
        Some(History {
            instructions: lines.map(|(line, _)| *line).collect(),
            code: shown.into_iter().collect(),
            story: moments.first().map(|addition| self.teller().story_of_addition(addition)).into_iter().collect(),
            ..self.ending_as(&BTreeSet::new(), moments)
        })
    }

    /// A History with only its steps, and the instructions of these nodes.
    fn ending_as(&self, nodes: &BTreeSet<BlockNode>, moments: Vec<CitedStep>) -> History {
        let mut code = Vec::new();
        for (block, contents) in (0..).zip(&self.code.blocks) {
            for (index, inst) in (0..).zip(&contents.insts) {
                if inst.origin.is_some_and(|origin| nodes.contains(&origin)) {
                    code.push(CodePlace { step: self.shown, block, index });
                }
            }
        }
        let home = moments.iter().find(|moment| moment.kind == Kind::Select).or(moments.first());
        History {
            source: Vec::new(),
            original: Vec::new(),
            home: home.map(|moment| moment.step),
            story: Vec::new(),
            nodes: Vec::new(),
            instructions: self.lineage.instructions(|node| nodes.contains(node)),
            code,
            unlisted: moments.len().saturating_sub(MOST_ENTRIES),
            moments: moments.into_iter().take(MOST_ENTRIES).collect(),
            answer: None,
        }
    }

    fn teller(&self) -> StoryTeller<'_> {
        StoryTeller { trace: self.trace, source: self.source, lineage: self.lineage }
    }

    /// A helper counts as its first user's, who may be long gone. So it names a line only if no operation does.
    fn source_of(&self, nodes: &BTreeSet<BlockNode>) -> Vec<Span> {
        let lines_with = |part: fn(&Built) -> &[NodeId]| -> Vec<Span> {
            let has_one = |built: &&Built| part(built).iter().any(|id| nodes.contains(&(built.block, *id)));
            self.lineage.built.iter().filter(has_one).map(|built| built.span).collect()
        };
        let operations = lines_with(|built| &built.operation);
        if operations.is_empty() { lines_with(|built| &built.helpers) } else { operations }
    }

    /// In the order of the source, and each once.
    fn ranges(&self, spans: &[Span]) -> Vec<SourceRange> {
        let spans: BTreeMap<u32, Span> =
            spans.iter().filter(|span| span.start < span.end).map(|span| (span.start, *span)).collect();
        spans.values().take(MOST_ENTRIES).map(|span| SourceRange::of(*span, self.source)).collect()
    }

    fn original_lines(&self, spans: &[Span]) -> Vec<OriginalLine> {
        let lines: BTreeSet<OriginalLine> = spans.iter().filter_map(|span| self.table.of_span(*span)).collect();
        lines.into_iter().take(MOST_ENTRIES).collect()
    }

    fn keys_on_show(&self, nodes: &BTreeSet<BlockNode>) -> Vec<u32> {
        let shown = self.trace.steps.get(self.shown).filter(|step| step.function == self.lineage.function);
        let block = shown.and_then(Step::dag_block);
        nodes.iter().filter(|node| Some(node.0) == block).map(|node| node.1.0).collect()
    }

    /// One for each step, with a sentence for each of its events.
    fn moments<'e>(&self, events: impl Iterator<Item = &'e NodeEvent>) -> Vec<CitedStep> {
        let worth_telling: Vec<&NodeEvent> = events.filter(|event| !event.text.is_empty()).collect();
        let moment = |events: &[&NodeEvent]| {
            let sentences: Vec<&str> = events.iter().map(|event| &*event.text).collect();
            CitedStep { text: sentences.join(" "), ..CitedStep::of(self.trace, events[0].step) }
        };
        worth_telling.chunk_by(|a, b| a.step == b.step).map(moment).collect()
    }

    /// What `prepare` did to a line. For a phi, also the start of its block, where it goes straight into the code.
    fn steps_before_graphs(&self, line: Span) -> Vec<CitedStep> {
        let block_of_phi = self.block_with_phi(line);
        let is_about_line = |step: &Step| match (step.phase, step.kind) {
            (Phase::Prepare, _) => step.span.is_some_and(|span| overlap(span, line)),
            (Phase::Build, Kind::Start) => block_of_phi.is_some() && block_name(self.trace, step) == block_of_phi,
            _ => false,
        };
        let steps = steps_of(self.trace, self.lineage.function).filter(|(_, step)| is_about_line(step));
        steps.map(|(index, _)| CitedStep::of(self.trace, index)).collect()
    }

    fn block_with_phi(&self, line: Span) -> Option<&str> {
        let bodies = self.trace.source.as_ref()?.module.functions().flat_map(|(_, function)| &function.body);
        let mut blocks = bodies.flat_map(|body| &body.blocks);
        blocks.find(|block| block.phis.iter().any(|phi| overlap(phi.span, line))).map(|block| &*block.name)
    }

    fn answer<'e>(
        &self,
        end: Option<&NodeEvent>,
        mut events: impl Iterator<Item = &'e NodeEvent>,
    ) -> Option<HistoryAnswer> {
        let Some(end) = end else {
            let clone = events.find(|event| event.fate == Fate::Cloned)?;
            return Some(HistoryAnswer { question: WHY_TWICE, moment: CitedStep::of(self.trace, clone.step) });
        };
        let moment = CitedStep::of(self.trace, end.step);
        let idea = moment.rule.as_deref().and_then(|rule| self.trace.explanations.get(rule));
        let text = format!("{} {}", end.text, idea.map_or(&*moment.text, |idea| idea));
        Some(HistoryAnswer { question: WHERE_DID_IT_GO, moment: CitedStep { text, ..moment } })
    }
}

fn line_span(source: &str, line: usize) -> Option<Span> {
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    Some(Span::from(start..start + lines.next()?.len()))
}

fn overlap(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}
