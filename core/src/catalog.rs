//! Every rule of a target, as the learner reads about it.

mod fixed_rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use fixed_rules::FIXED_RULES;
use serde::Serialize;
use strum::{Display, VariantArray};

use crate::pattern::{Purpose, RuleSet, TextRule};
use crate::phases::native::NativeRule;
use crate::phases::{combine, legalize};
use crate::request::{Request, TargetName};
use crate::support::error::{Error, Result};
use crate::target::Target;
use crate::targets;

/// For each rule that is written in Rust, a source on which it fires. The file says how they are laid out.
const EXAMPLES: &str = include_str!("../rules/examples.ll");

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RuleCard {
    pub name: String,
    pub kind: RuleKind,
    /// Whether it can be turned off.
    pub is_optional: bool,
    pub explanation: String,
    /// Its cases in the rule language. Empty for a rule that is written in Rust.
    pub definition: String,
    /// `BEFORE => AFTER` for a text rule, and otherwise IR on which the rule fires.
    pub example: String,
}

/// Where a rule works. Those of the phases before and after the DAG go by their phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleKind {
    Prepare,
    Combine,
    Legalize,
    Pattern,
    Expand,
    Regalloc,
    Finish,
}

/// The Request's own rules, and then the built-in ones of its target.
pub fn rules(request: &Request) -> Result<Vec<RuleCard>> {
    let target = targets::by_name(targets::choose(request));
    let set = RuleSet::new(target, &request.rules, &[])?;
    let text = |purpose: Purpose| set.all().filter(move |rule| rule.purpose == purpose).map(text_card);
    let native = native_rules(target).map(|(kind, rule)| rust_card(kind, rule.name, rule.explanation));
    let fixed = fixed_rules()
        .map(|(kind, (name, explanation))| RuleCard { is_optional: false, ..rust_card(kind, name, explanation) });
    Ok(text(Purpose::Combine).chain(native).chain(text(Purpose::Select)).chain(fixed).collect())
}

fn rust_card(kind: RuleKind, name: &str, explanation: &str) -> RuleCard {
    RuleCard {
        name: name.into(),
        kind,
        is_optional: true,
        explanation: explanation.into(),
        definition: String::new(),
        example: example_of(name).unwrap_or_default().into(),
    }
}

fn text_card(rule: &TextRule) -> RuleCard {
    let (kind, keyword) =
        if rule.purpose == Purpose::Select { (RuleKind::Pattern, "select ") } else { (RuleKind::Combine, "rewrite") };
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
        is_optional: true,
        explanation: rule.explanation.to_string(),
        definition: cases.join("\n"),
        example,
    }
}

fn native_rules(target: &dyn Target) -> impl Iterator<Item = (RuleKind, &'static NativeRule)> {
    let combines = [combine::EARLY_RULES, combine::LATE_RULES, &[target.family().combines]].concat();
    let lowerings = [legalize::ALL_RULES, &[target.family().lowerings]].concat();
    [(RuleKind::Combine, combines), (RuleKind::Legalize, lowerings)]
        .into_iter()
        .flat_map(|(kind, tables)| tables.into_iter().flatten().map(move |rule| (kind, rule)))
}

fn fixed_rules() -> impl Iterator<Item = (RuleKind, (&'static str, &'static str))> {
    FIXED_RULES.iter().flat_map(|(kind, rules)| rules.iter().map(|rule| (*kind, *rule)))
}

fn example_of(name: &str) -> Option<&'static str> {
    EXAMPLES.split("\n\n").find_map(|entry| {
        let (names, source) = entry.strip_prefix("; for ")?.split_once('\n')?;
        names.split(", ").any(|listed| listed == name).then_some(source.trim_end())
    })
}

/// By the rule's name. Only a recorded Trace has a use for them.
pub fn explanations(set: &RuleSet, target: &dyn Target, is_recorded: bool) -> BTreeMap<Arc<str>, Arc<str>> {
    let native = native_rules(target).map(|(_, rule)| (rule.name.into(), rule.explanation.into()));
    // The learner's come last, so that one of theirs wins over a built-in rule of the same name.
    let text = set.all().rev().map(|rule| (rule.name.clone(), rule.explanation.clone()));
    let fixed = fixed_rules().map(|(_, (name, explanation))| (name.into(), explanation.into()));
    fixed.chain(native).chain(text).take_while(|_| is_recorded).collect()
}

/// A rule to be turned off must exist, though perhaps only for another target.
pub fn check_names(request: &Request) -> Result<()> {
    if request.disabled.is_empty() {
        return Ok(());
    }
    let for_target = |target: &TargetName| {
        rules(&Request { target: Some(*target), rules: request.rules.clone(), ..Request::default() })
    };
    let known: Vec<RuleCard> =
        TargetName::VARIANTS.iter().filter_map(|target| for_target(target).ok()).flatten().collect();
    for name in &request.disabled {
        match known.iter().filter(|card| card.name == *name).max_by_key(|card| card.is_optional) {
            Some(card) if card.is_optional => {}
            Some(card) => {
                let error =
                    Error::new(format!("`{name}` belongs to the {} phase, and cannot be turned off", card.kind));
                return Err(
                    error.with_hint("only combines, legalizations and patterns can; see also `dagstep switches`")
                );
            }
            None => {
                let error = Error::new(format!("there is no rule `{name}` to turn off"));
                return Err(error.with_hint("`dagstep rules` lists them"));
            }
        }
    }
    Ok(())
}
