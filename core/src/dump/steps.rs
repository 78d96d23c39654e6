//! What one step of a log says: which node it is about, what took that node's place, and what a legalizer did.

use super::definition::{Definition, id_of};
use super::landmarks::LineRole;
use super::{Line, LogStep, retyping};

const MOST_NAMED_CHANGES: usize = 5;

/// One node taking the place of another.
#[derive(Clone, Copy)]
pub struct LoggedRewrite<'a> {
    pub old: &'a Line,
    pub new: &'a Line,
    /// The legalizer's `and:` lines, one for each further result of the old node.
    pub further: &'a [Line],
}

/// What the legalizer of operations did, and the remarks that tell of it. The first that a step has decides.
const OUTCOMES: &[(&str, &[&str])] = &[
    ("replaces {} with a call of a library function", &["Successfully converted node"]),
    ("expands {} into other operations", &["Successfully expanded", "Expanding"]),
    ("promotes {}: it does the work in a type that has the operation", &["Successfully promoted", "Promoting"]),
    ("has the target lower {} in its own way", &["Successfully custom legalized"]),
    ("finds that the types of {} are legal", &["Legally typed node"]),
    ("finds that {} is legal", &["Legal node", "Legal store"]),
];

impl Line {
    pub fn id(&self) -> &str {
        id_of(&self.text)
    }

    pub fn is_node(&self) -> bool {
        self.label.role != LineRole::Remark
    }

    /// As in `` `t5 add` ``.
    pub fn name(&self) -> String {
        format!("`{} {}`", self.id(), Definition::parse(&self.text).opcode())
    }

    /// Whether it is a remark or has a label that starts with these words.
    fn says(&self, words: &str) -> bool {
        if self.is_node() { self.label.words.starts_with(words) } else { self.text.starts_with(words) }
    }
}

impl LogStep {
    pub fn nodes(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.is_node())
    }

    /// Whether its first line is a node that the combiner, a legalizer or the selector has come to.
    pub fn is_visit(&self) -> bool {
        matches!(self.role, LineRole::Combining | LineRole::Legalizing | LineRole::Retyped | LineRole::Selecting)
    }

    pub fn rewrites(&self) -> impl Iterator<Item = LoggedRewrite<'_>> {
        let subject = &self.lines[0];
        let mut replaced = None;
        self.lines.iter().enumerate().filter_map(move |(index, new)| match new.label.role {
            // In an excerpt, the line that says what was being combined may be missing.
            LineRole::Into | LineRole::Morphed if self.is_visit() => {
                Some(LoggedRewrite { old: subject, new, further: &[] })
            }
            LineRole::With | LineRole::WithChain => {
                let later = &self.lines[index + 1..];
                let count = later.iter().take_while(|line| line.label.role == LineRole::And).count();
                replaced.take().map(|old| LoggedRewrite { old, new, further: &later[..count] })
            }
            LineRole::Replacing => {
                replaced = Some(new);
                None
            }
            _ => None,
        })
    }

    /// The line on which the type legalizer names its action.
    pub fn retyping(&self) -> Option<&Line> {
        self.lines.iter().find(|line| line.label.role == LineRole::Retyped)
    }

    /// Whether a legalizer says that it leaves its node alone.
    pub fn finds_it_legal(&self) -> bool {
        self.lines
            .iter()
            .any(|line| ["Legally typed", "Legal node", "Legal store"].iter().any(|words| line.says(words)))
    }

    /// `unlogged` has the names of each value that gave way without a word, and of the one that took over.
    pub fn summary(&self, unlogged: &[[String; 2]]) -> String {
        let subject = self.nodes().next().filter(|_| self.is_visit()).map(Line::name);
        let mut sentences = Vec::new();
        for rewrite in self.rewrites().take(MOST_NAMED_CHANGES) {
            let is_subject = Some(rewrite.old.name()) == subject;
            let old = if is_subject { "It".to_owned() } else { rewrite.old.name() };
            let new: Vec<String> = rewrite.successors().into_iter().map(Line::name).collect();
            sentences.push(match rewrite.new.label.role {
                LineRole::WithChain => {
                    format!("{old} is a load whose value is not used, so its chain becomes that of {}.", new[0])
                }
                _ if new.len() > 1 => format!("{old} has several results, which go in turn to {}.", new.join(", ")),
                _ => format!("{old} becomes {}.", new[0]),
            });
        }
        let change = |[old, new]: &[String; 2]| {
            format!("{} becomes {new}", if Some(old) == subject.as_ref() { "it" } else { old })
        };
        let changes: Vec<String> = unlogged.iter().take(MOST_NAMED_CHANGES).map(change).collect();
        if !changes.is_empty() {
            sentences.push(format!("Later lines show that {}.", changes.join(", and ")));
        }
        let action = self.action(!sentences.is_empty());
        if sentences.is_empty() && self.role == LineRole::Combining {
            sentences.push("The log shows no replacement.".to_owned());
        }
        format!("{action} {}", sentences.join(" ")).trim().to_owned()
    }

    /// What was done, without what came of it.
    fn action(&self, is_replaced: bool) -> String {
        let Some(subject) = self.nodes().next().map(Line::name) else { return self.lines[0].text.clone() };
        match self.role {
            LineRole::Combining => format!("The combiner visits {subject}."),
            LineRole::Legalizing | LineRole::Retyped => match self.retyping() {
                Some(line) => retyping::describe(line),
                None => format!("The legalizer {}.", self.legalizers_outcome(is_replaced).replace("{}", &subject)),
            },
            LineRole::Selecting => format!("The selector visits {subject}."),
            LineRole::Created => format!("New nodes are made, starting with {subject}."),
            _ if self.rewrites().next().is_some() => String::new(),
            _ => format!("The log prints {subject}."),
        }
    }

    fn legalizers_outcome(&self, is_replaced: bool) -> &'static str {
        let has = |words: &str| self.lines.iter().any(|line| line.says(words));
        if let Some((outcome, _)) = OUTCOMES.iter().find(|(_, signs)| signs.iter().any(|words| has(words))) {
            return outcome;
        }
        let target_was_asked = has("Trying custom") && !has("Could not custom");
        match (target_was_asked, is_replaced) {
            (true, true) => "has the target lower {} in its own way",
            (true, false) => "asks the target about {}, and the log shows no change",
            (false, true) => "rewrites {}, which the target cannot do as it stands",
            (false, false) => "visits {}, and the log shows no change",
        }
    }
}

impl LoggedRewrite<'_> {
    /// The nodes that take over, each once.
    pub fn successors(&self) -> Vec<&Line> {
        let mut successors = vec![self.new];
        for line in self.further {
            if successors.iter().all(|known| known.id() != line.id()) {
                successors.push(line);
            }
        }
        successors
    }
}
