//! Tells why an instruction is what it is, in a few sentences: "`x / 10` became a multiply, because…".
//!
//! Of all the steps in a history, it keeps those that made something into another kind of thing.

use super::CitedStep;
use super::lineage::{Fate, Lineage, NodeEvent, Turn, list};
use super::plain_words::{description, noun};
use crate::dag::Op;
use crate::request::Phase;
use crate::trace::{Kind, Step, Trace};

const MOST_SENTENCES: usize = 5;
/// Of operation, in one sentence.
const MOST_KINDS: usize = 4;
/// A jump table, for one, is too long to quote.
const LONGEST_QUOTATION: usize = 160;

pub(super) struct StoryTeller<'a> {
    pub trace: &'a Trace,
    pub source: &'a str,
    pub lineage: &'a Lineage,
}

impl StoryTeller<'_> {
    /// The events are in the order of their steps, and so the reasons come before the choice of an instruction.
    pub fn story<'e>(&self, events: impl Iterator<Item = &'e NodeEvent>) -> Vec<CitedStep> {
        let mut story: Vec<CitedStep> = Vec::new();
        for event in events {
            let Some(text) = self.sentence(event) else { continue };
            if story.iter().all(|told| told.text != text) {
                story.push(CitedStep { text, ..CitedStep::of(self.trace, event.step) });
            }
        }
        // The first sentences start from the source, and the last arrives at the instruction.
        if story.len() > MOST_SENTENCES {
            story.drain(MOST_SENTENCES - 1..story.len() - 1);
        }
        story
    }

    /// For an instruction that no node is behind, the step that added it says why.
    pub fn story_of_addition(&self, addition: &CitedStep) -> CitedStep {
        let idea = self.idea(&self.trace.steps[addition.step]);
        let text = idea.map_or(addition.text.clone(), |idea| format!("{idea} {}", addition.text));
        CitedStep { text, ..addition.clone() }
    }

    fn sentence(&self, event: &NodeEvent) -> Option<String> {
        let step = &self.trace.steps[event.step];
        match &event.turn {
            Turn::None => None,
            Turn::Instructions if event.text.len() > LONGEST_QUOTATION => self.idea(step).map(str::to_owned),
            Turn::Instructions => Some(format!("{} {}", event.text, self.idea(step)?)),
            Turn::Operations(old, new) => {
                let subject = self.subject(event, *old)?;
                let is_subject = step.subject == Some(event.node.1);
                let predicate = match (step.kind, event.fate) {
                    // The step's rule was about another node, and is not the reason.
                    (_, Fate::Absorbed) if !is_subject && *new == [*old] && !is_access(*old) => {
                        "had become the same as another node, so the two were merged.".to_owned()
                    }
                    (Kind::Select, _) => self.selection(step, event.fate, new),

                    (Kind::Rewrite, _) if step.phase.is_combining() => self.combine(step, event.fate, *old, new)?,
                    (Kind::Rewrite, Fate::Changed) if is_subject => self.legalization(step, *old, new)?,
                    _ => return None,
                };
                Some(format!("{subject} {}", predicate.trim_end()))
            }
        }
    }

    /// An operation of the source goes by its expression, and any other by its kind. Type legalization's scaffolding
    /// is not worth telling of.
    fn subject(&self, event: &NodeEvent, op: Op) -> Option<String> {
        let (block, id) = event.node;
        let built = self.lineage.built.iter().find(|built| built.block == block && built.operation == [id]);
        if built.is_none() && matches!(op, Op::Truncate | Op::BuildPair) {
            return None;
        }
        let text = built.and_then(|built| self.source.get(built.span.range()));
        let function = self.trace.functions[self.lineage.function as usize].span;
        let header = self.source.get(function.range()).and_then(|text| text.lines().next()).unwrap_or_default();
        Some(text.and_then(|text| description(text, header)).unwrap_or_else(|| format!("The {}", noun(op))))
    }

    fn selection(&self, step: &Step, fate: Fate, new: &[Op]) -> String {
        let names = list(new.iter().map(|op| format!("`{op}`")).collect());
        match fate {
            Fate::Absorbed => format!("is done inside {names}, and needs no instruction of its own."),
            _ => format!("was selected as {names}. {}", self.idea(step).unwrap_or_default()),
        }
    }

    fn combine(&self, step: &Step, fate: Fate, old: Op, new: &[Op]) -> Option<String> {
        let reason = match self.idea(step) {
            Some(idea) => as_clause(idea),
            None => format!("the rule `{}` says so.", step.rule.as_deref()?),
        };
        Some(match fate {
            Fate::Absorbed if new == [old] => format!("was merged with another, because {reason}"),
            Fate::Absorbed => format!("needs no node of its own, because {reason}"),
            _ => format!("became {}, because {reason}", outcome(old, new)),
        })
    }

    fn legalization(&self, step: &Step, old: Op, new: &[Op]) -> Option<String> {
        let action = fact(step, "action")?;
        let idea = self.idea(step).unwrap_or_default();
        let reason = match (step.phase, &*action) {
            (Phase::LegalizeTypes, _) => format!("the target has no registers for {}.", fact(step, "ty")?),
            (_, "custom") => "the target has its own way to do that.".to_owned(),
            _ => format!("the target has no instruction for this `{}`.", fact(step, "op")?),
        };
        Some(match (fact(step, "name"), step.phase, &*action) {
            (Some(routine), ..) => format!("became a call to `{routine}`, because {reason}"),
            (_, Phase::LegalizeTypes, "promote") => format!("is done in a wider type, because {reason}"),
            (_, Phase::LegalizeTypes, "soften") => format!("is done on the float's bits, because {reason} {idea}"),
            (_, Phase::LegalizeTypes, "scalarize") => format!("is done on a single lane, because {reason}"),
            (_, Phase::LegalizeTypes, "expand" | "split") if !old.is_atomic_access() => {
                format!("is done in parts, because {reason} {idea}")
            }
            _ => format!("became {}, because {reason} {idea}", outcome(old, new)),
        })
    }

    fn idea(&self, step: &Step) -> Option<&str> {
        self.trace.explanations.get(step.rule.as_deref()?).map(|idea| &**idea).filter(|idea| !idea.is_empty())
    }
}

/// As in "2 adds and a right shift".
fn outcome(old: Op, new: &[Op]) -> String {
    // "The branch became a branch" would say nothing.
    let name_of = |op: &Op| if new.len() == 1 && noun(*op) == noun(old) { format!("`{op}` node") } else { noun(*op) };
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in new.iter().map(name_of) {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    if counts.len() > MOST_KINDS {
        return format!("{} other operations", new.len());
    }
    let counted = |(name, count): (String, usize)| match count {
        1 if name.trim_start_matches('`').starts_with(['a', 'e', 'i', 'o', 'A']) => format!("an {name}"),
        1 => format!("a {name}"),
        _ if name.ends_with('y') => format!("{count} {}ies", name.trim_end_matches('y')),
        _ => format!("{count} {name}s"),
    };
    list(counts.into_iter().map(counted).collect())
}

fn is_access(op: Op) -> bool {
    matches!(op, Op::Load | Op::Store)
}

fn fact(step: &Step, sought: &str) -> Option<String> {
    let mut facts = step.evidence.iter().flat_map(|sentence| sentence.named_facts());
    facts.find(|(name, _)| *name == sought).map(|(_, fact)| fact.to_string())
}

/// Takes the capital off a sentence, unless its first word is a name such as `TokenFactor`.
fn as_clause(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.find([' ', ',']).unwrap_or(0));
    let is_name = first.chars().skip(1).any(|letter| !letter.is_lowercase());
    if is_name { sentence.to_owned() } else { first.to_lowercase() + rest }
}
