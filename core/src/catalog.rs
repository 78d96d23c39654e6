//! Every rule of a target, as the learner reads about it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use strum::VariantArray;

use crate::error::{Error, Result};
use crate::native::NativeRule;
use crate::pattern::{Purpose, RuleSet, TextRule};
use crate::request::{Request, TargetName};
use crate::target::{self, Target};
use crate::{combine, legalize};

/// For each rule that is written in Rust, a function of that name on which it fires.
const EXAMPLES: &str = include_str!("../rules/examples.ll");

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleCard {
    pub name: String,
    /// `combine`, `legalize` or `pattern`.
    pub kind: &'static str,
    pub explanation: String,
    /// Its cases in the rule language. Empty for a rule that is written in Rust.
    pub definition: String,
    /// `BEFORE => AFTER` for a text rule, and otherwise IR on which the rule fires.
    pub example: String,
}

/// The Request's own rules, and then the built-in ones of its target.
pub fn rules(request: &Request) -> Result<Vec<RuleCard>> {
    let target = target::by_name(request.target);
    let set = RuleSet::new(target, &request.rules, &[])?;
    let text = |purpose: Purpose| set.rules.iter().filter(move |rule| rule.purpose == purpose).map(text_card);
    let native = native_rules(target).map(|(kind, rule)| RuleCard {
        name: rule.name.into(),
        kind,
        explanation: rule.explanation.into(),
        definition: String::new(),
        example: example_of(rule.name).unwrap_or_default().into(),
    });
    Ok(text(Purpose::Combine).chain(native).chain(text(Purpose::Select)).collect())
}

fn text_card(rule: &TextRule) -> RuleCard {
    let (kind, keyword) = if rule.purpose == Purpose::Select { ("pattern", "select ") } else { ("combine", "rewrite") };
    let mut cases: Vec<String> = Vec::new();
    for case in &rule.cases {
        let conditions: String = case.conditions.iter().map(|(_, text)| format!("when     {text}\n")).collect();
        cases.push(format!("match    {}\n{conditions}{keyword}  {}", case.pattern_text, case.result_text));
    }
    cases.dedup();
    let examples =
        rule.examples.iter().filter_map(|example| Some(format!("{} => {}", example.before, example.after.as_ref()?)));
    let example = examples.collect::<Vec<String>>().join("\n");
    RuleCard {
        name: rule.name.to_string(),
        kind,
        explanation: rule.explanation.to_string(),
        definition: cases.join("\n"),
        example,
    }
}

fn native_rules(target: &dyn Target) -> impl Iterator<Item = (&'static str, &'static NativeRule)> {
    let combines = [combine::EARLY_RULES, combine::LATE_RULES, &[target.family().combines]].concat();
    let lowerings = [legalize::ALL_RULES, &[target.family().lowerings]].concat();
    [("combine", combines), ("legalize", lowerings)]
        .into_iter()
        .flat_map(|(kind, tables)| tables.into_iter().flatten().map(move |rule| (kind, rule)))
}

fn example_of(name: &str) -> Option<&'static str> {
    EXAMPLES
        .split("\n\n")
        .map(str::trim)
        .find(|example| example.contains(&format!(" @{name}(")) || example.starts_with(&format!("; {name}\n")))
}

/// By the rule's name. Only a recorded Trace has a use for them.
pub fn explanations(set: &RuleSet, target: &dyn Target, is_recorded: bool) -> BTreeMap<Rc<str>, Rc<str>> {
    let native = native_rules(target).map(|(_, rule)| (rule.name.into(), rule.explanation.into()));
    // The learner's come last, so that one of theirs wins over a built-in rule of the same name.
    let text = set.rules.iter().rev().map(|rule| (rule.name.clone(), rule.explanation.clone()));
    native.chain(text).take_while(|_| is_recorded).collect()
}

/// A rule to be turned off must exist, though perhaps only for another target.
pub fn check_names(request: &Request) -> Result<()> {
    if request.disabled.is_empty() {
        return Ok(());
    }
    let for_target =
        |target: &TargetName| rules(&Request { target: *target, rules: request.rules.clone(), ..Request::default() });
    let known: Vec<RuleCard> =
        TargetName::VARIANTS.iter().filter_map(|target| for_target(target).ok()).flatten().collect();
    match request.disabled.iter().find(|name| !known.iter().any(|card| card.name == **name)) {
        Some(name) => {
            Err(Error::new(format!("there is no rule `{name}` to turn off")).with_hint("`dagstep rules` lists them"))
        }
        None => Ok(()),
    }
}
