//! The text rules of one compile, found by the operation at their root.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sketch::Sketch;
use super::{Case, Purpose, TextRule, check, syntax};
use crate::dag::{Dag, NodeId, Op};
use crate::support::error::{Error, Result, Text};
use crate::support::text::{CleanText, Syntax};
use crate::target::Target;

const MOST_RULE_BYTES: usize = 1 << 20;

/// The combines that every target has.
const COMBINES: [&str; 6] = [
    include_str!("../../rules/arithmetic.rules"),
    include_str!("../../rules/logic.rules"),
    include_str!("../../rules/shifts.rules"),
    include_str!("../../rules/casts.rules"),
    include_str!("../../rules/comparisons.rules"),
    include_str!("../../rules/selects.rules"),
];

thread_local! {
    /// By instruction set. Reading them takes longer than compiling a small function, so it is done only once.
    static BUILT_IN: RefCell<FxHashMap<&'static str, Arc<Table>>> = RefCell::default();
}

#[derive(Default)]
pub struct RuleSet {
    own: Table,
    built_in: Arc<Table>,
    disabled: FxHashSet<String>,
}

#[derive(Default)]
struct Table {
    rules: Vec<TextRule>,
    by_root: FxHashMap<(Purpose, Op), Vec<Entry>>,
}

/// The indices of a rule and of one of its cases.
struct Entry {
    rule: usize,
    case: usize,
    sketch: Sketch,
}

impl RuleSet {
    pub fn new(target: &dyn Target, own_rules: &str, disabled: &[String]) -> Result<RuleSet> {
        if own_rules.len() > MOST_RULE_BYTES {
            return Err(
                Error::new(format!("the rules are over the limit of {MOST_RULE_BYTES} bytes")).in_text(Text::Rules)
            );
        }
        let mut own = Table::default();
        let text = CleanText::new(own_rules, Syntax::Plain);
        own.add(text.as_str(), target, Some(Text::Rules)).map_err(|error| text.locate(error).in_text(Text::Rules))?;
        for (_, span) in own.rules.iter_mut().filter_map(|rule| rule.place.as_mut()) {
            *span = text.original_span(span.range());
        }
        let built_in = BUILT_IN.with_borrow_mut(|tables| {
            tables.entry(target.instruction_set()).or_insert_with(|| Arc::new(Table::built_in(target))).clone()
        });
        Ok(RuleSet { own, built_in, disabled: disabled.iter().cloned().collect() })
    }

    /// The learner's come first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &TextRule> {
        self.own.rules.iter().chain(&self.built_in.rules)
    }

    pub fn is_disabled(&self, name: &str) -> bool {
        !self.disabled.is_empty() && self.disabled.contains(name)
    }

    /// The cases that could match a node with this operation, in the order to try them, turned off or not.
    pub fn cases(&self, purpose: Purpose, op: Op) -> impl Iterator<Item = (&TextRule, &Case)> {
        let tables = [&self.own, &*self.built_in].into_iter();
        tables.flat_map(move |table| table.entries(purpose, op).iter().map(|entry| table.resolve(entry)))
    }

    /// Those of the `cases` that are worth trying on this node.
    pub fn likely_cases<'a>(
        &'a self,
        purpose: Purpose,
        dag: &Dag,
        id: NodeId,
    ) -> impl Iterator<Item = (&'a TextRule, &'a Case)> + use<'a> {
        let (own, built_in) = (self.own.entries(purpose, dag[id].op), self.built_in.entries(purpose, dag[id].op));
        let node = if own.is_empty() && built_in.is_empty() { Sketch::BLANK } else { Sketch::of_node(dag, id) };
        let likely = move |table: &'a Table, entries: &'a [Entry]| {
            entries.iter().filter(move |entry| entry.sketch.resembles(&node)).map(|entry| table.resolve(entry))
        };
        likely(&self.own, own).chain(likely(&self.built_in, built_in))
    }
}

impl Table {
    fn built_in(target: &dyn Target) -> Table {
        let mut table = Table::default();
        for text in COMBINES.iter().chain(target.rule_files()) {
            table
                .add(text, target, None)
                .unwrap_or_else(|error| panic!("a built-in rule is wrong at {:?}: {error}", error.positions(text)));
        }
        table
    }

    fn add(&mut self, text: &str, target: &dyn Target, source: Option<Text>) -> Result<()> {
        let mut names = FxHashSet::default();
        for definition in syntax::parse(text)? {
            let Some(rule) = check::check(&definition, text, target)? else { continue };
            if !names.insert(definition.name) {
                return Err(Error::at(
                    definition.span,
                    format!("there is already a rule called `{}`", definition.name),
                ));
            }
            for (index, case) in rule.cases.iter().enumerate() {
                for root in case.pattern.roots() {
                    let entry =
                        Entry { rule: self.rules.len(), case: index, sketch: Sketch::of_pattern(&case.pattern) };
                    self.by_root.entry((rule.purpose, root)).or_default().push(entry);
                }
            }
            self.rules.push(TextRule { place: source.map(|source| (source, definition.span.into())), ..rule });
        }
        Ok(())
    }

    fn entries(&self, purpose: Purpose, op: Op) -> &[Entry] {
        self.by_root.get(&(purpose, op)).map_or(&[], Vec::as_slice)
    }

    fn resolve(&self, entry: &Entry) -> (&TextRule, &Case) {
        let rule = &self.rules[entry.rule];
        (rule, &rule.cases[entry.case])
    }
}
