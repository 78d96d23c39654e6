//! Tells why an instruction is what it is, in a few sentences: "`x / 10` became a multiply, because…".
//!
//! Of all the steps in a history, it keeps those that made something into another kind of thing.

use super::CitedStep;
use super::lineage::{Fate, Lineage, NodeEvent, Turn, list};
use super::plain_words::{description, noun};
use crate::dag::Op;
use crate::request::Phase;
use crate::trace::{Fact, Kind, Step, Trace};

const MOST_SENTENCES: usize = 5;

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
        let (old, new) = match &event.turn {
            Turn::None => return None,
            Turn::Instructions => return Some(format!("{} {}", event.text, self.idea(step)?)),
            Turn::Operations(old, new) => (*old, new),
        };
        let subject = self.subject(event, old);
        Some(match (step.kind, event.fate) {
            (Kind::Select, Fate::Absorbed) => format!("{subject} is done inside `{}`, at no extra cost.", new[0]),
            (Kind::Select, _) => {
                let names = list(new.iter().map(|op| format!("`{op}`")).collect());
                format!("{subject} was selected as {names}. {}", self.idea(step).unwrap_or_default())
            }
            (Kind::Rewrite, Fate::Absorbed) if step.phase.is_combining() => {
                format!("{subject} needs no node of its own, because {}", self.reason(step)?)
            }
            (Kind::Rewrite, Fate::Changed) => {
                format!("{subject} became {}, because {}", outcome(step, new), self.reason(step)?)
            }
            _ => return None,
        })
    }

    /// An operation of the source goes by its expression, and any other by its kind.
    fn subject(&self, event: &NodeEvent, op: Op) -> String {
        let (block, id) = event.node;
        let built = self.lineage.built.iter().find(|built| built.block == block && built.operation == [id]);
        let text = built.and_then(|built| self.source.get(built.span.range()));
        let function = self.trace.functions[self.lineage.function as usize].span;
        let header = self.source.get(function.range()).and_then(|text| text.lines().next()).unwrap_or_default();
        text.and_then(|text| description(text, header)).unwrap_or_else(|| format!("The {}", noun(op)))
    }

    /// The end of a sentence that has come to its "because".
    fn reason(&self, step: &Step) -> Option<String> {
        let Some(ty) = fact(step, "action").and(fact(step, "ty")) else {
            return Some(match self.idea(step) {
                Some(idea) => as_clause(idea),
                None => format!("the rule `{}` says so.", step.rule.as_deref()?),
            });
        };
        Some(match step.phase {
            Phase::LegalizeTypes => format!("the target has no registers for an {ty}."),
            _ if has_action(step, "custom") => "the target has its own way to do that.".to_owned(),
            _ => format!("the target has no instruction for this `{}`.", fact(step, "op")?),
        })
    }

    fn idea(&self, step: &Step) -> Option<&str> {
        self.trace.explanations.get(step.rule.as_deref()?).map(|idea| &**idea).filter(|idea| !idea.is_empty())
    }
}

/// As in "2 adds and a shift right".
fn outcome(step: &Step, ops: &[Op]) -> String {
    if let Some(name) = fact(step, "name").filter(|_| has_action(step, "libcall")) {
        return format!("a call to `{name}`");
    }
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in ops.iter().map(|op| noun(*op)) {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    let counted = |(name, count): (String, usize)| match count {
        1 if name.trim_start_matches('`').starts_with(['a', 'e', 'i', 'o', 'A']) => format!("an {name}"),
        1 => format!("a {name}"),
        _ => format!("{count} {}s", name.replace("multiply", "multiplie")),
    };
    list(counts.into_iter().map(counted).collect())
}

fn fact<'a>(step: &'a Step, sought: &str) -> Option<&'a Fact> {
    let mut facts = step.evidence.iter().flat_map(|sentence| sentence.named_facts());
    facts.find(|(name, _)| *name == sought).map(|(_, fact)| fact)
}

fn has_action(step: &Step, action: &str) -> bool {
    fact(step, "action").is_some_and(|fact| fact.to_string() == action)
}

/// Takes the capital off a sentence, unless its first word is a name such as `TokenFactor`.
fn as_clause(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.find([' ', ',']).unwrap_or(0));
    let is_name = first.chars().skip(1).any(|letter| !letter.is_lowercase());
    if is_name { sentence.to_owned() } else { first.to_lowercase() + rest }
}
