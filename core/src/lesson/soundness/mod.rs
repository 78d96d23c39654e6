//! Looks for a function that the learner's own rules miscompile.
//!
//! The checker tests only the function in front of it, and a rule with too weak a condition is right on most
//! functions. It goes wrong where the condition only just holds. So this grows functions from each rule's `match`,
//! finds those at the edges of its `when`, and has the checker run them. That is a test, and no proof.
//!
//! `template` turns a `match` into a function with blanks, `fillings` lists what may go in each blank, and `edges`
//! chooses among the combinations.

mod edges;
mod fillings;
mod graph;
mod source;
mod template;

use std::fmt;

use super::prose::{Prose, Tag};
use crate::pattern::{Case, TextRuleKind};
use crate::phases::settings::Settings;
use crate::request::Request;
use crate::run::{CheckOptions, Checker, Difference, Runner};
use crate::support::error::{Error, Result};
use template::Template;

/// Each width to try, with how many functions to check at it. The lessons' own width comes first.
const WIDTHS: [(u32, usize); 4] = [(32, 96), (16, 24), (8, 24), (64, 12)];
const MOST_CASES: usize = 32;
const RUNS_PER_FUNCTION: u32 = 24;
/// The seeds below this give only small numbers.
const FIRST_SEED: u32 = 16;

/// A function that gives a wrong answer.
pub struct Miscompile {
    function: String,
    rule: Option<String>,
    arguments: Vec<String>,
    difference: Difference,
}

/// It is an error if no rule could be made to fire, since that would show nothing.
pub fn find_miscompile(request: &Request) -> Result<Option<Miscompile>> {
    let settings = crate::targets::settings_for(request)?;
    let mut has_tried_any = false;
    for (kind, case) in own_cases(&settings)? {
        // Selection meets only legal types.
        let widths = if kind == TextRuleKind::Select { &WIDTHS[..1] } else { &WIDTHS };
        for &(width, count) in widths {
            let Some(template) = Template::of(&settings, case, width) else { continue };
            let choices = fillings::for_each_blank(&template, case);
            let fires = |fillings: &[_]| template.fires(&settings, kind, case, fillings);
            let chosen = edges::choose(&choices, count, fires);
            if chosen.is_empty() {
                continue;
            }
            has_tried_any = true;
            let functions: Vec<String> = chosen.iter().map(|fillings| template.function(fillings)).collect();
            if let Some(miscompile) = check(request, &functions)? {
                return Ok(Some(miscompile));
            }
        }
    }
    if !has_tried_any {
        return Err(Error::new("no rule could be tested, since none fires on a function of plain arithmetic"));
    }
    Ok(None)
}

/// A case is listed once for each order of its operands, and one order will do.
fn own_cases(settings: &Settings) -> Result<Vec<(TextRuleKind, &Case)>> {
    let mut cases = Vec::new();
    for rule in settings.rules.all() {
        if rule.place.is_none() || settings.rules.is_disabled(&rule.name) {
            continue;
        }
        for orders in rule.cases.chunk_by(is_same_case) {
            cases.push((rule.kind, &orders[0]));
        }
    }
    if cases.len() > MOST_CASES {
        return Err(Error::new(format!("the rules have over {MOST_CASES} cases, which is too many to test")));
    }
    Ok(cases)
}

fn is_same_case(a: &Case, b: &Case) -> bool {
    let conditions = |case: &Case| case.conditions.iter().map(|(_, text)| text.clone()).collect::<Vec<_>>();
    a.pattern_text == b.pattern_text && a.result_text == b.result_text && conditions(a) == conditions(b)
}

/// Compiles the functions, each of which is called `@f`, as one module.
fn check(request: &Request, functions: &[String]) -> Result<Option<Miscompile>> {
    let mut source = String::new();
    for (index, function) in functions.iter().enumerate() {
        source += &function.replacen("@f", &format!("@f{index}"), 1);
    }
    let trace = crate::trace(&Request { source, function: None, choices: Vec::new(), ..request.clone() });
    let options = CheckOptions { runs: RUNS_PER_FUNCTION, seed: FIRST_SEED, ..CheckOptions::default() };
    let report = Checker::new(options).finish(&Runner::new(&trace)?)?;
    let Some(found) = report.counterexample else { return Ok(None) };
    let index = (0..functions.len()).find(|index| found.function == format!("f{index}"));
    let function = functions[index.expect("the module has no other function")].clone();
    Ok(Some(Miscompile { function, rule: found.rule, arguments: found.arguments, difference: found.difference }))
}

impl Miscompile {
    pub fn prose(&self) -> Vec<Prose> {
        let element = |tag, text: String| Prose::Element { tag, children: vec![Prose::Text(text)] };
        vec![element(Tag::Pre, self.function.clone()), element(Tag::P, self.outcome())]
    }

    fn outcome(&self) -> String {
        let Difference { what, expected, actual, .. } = &self.difference;
        let culprit = self.rule.as_deref().unwrap_or("the compiler");
        let fault = format!("{what} should be {expected}, but {culprit} makes it {actual}");
        if self.arguments.is_empty() {
            format!("Here {fault}.")
        } else {
            format!("With {}, {fault}.", self.arguments.join(", "))
        }
    }
}

impl fmt::Display for Miscompile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "this function is miscompiled:\n{}{}", self.function, self.outcome())
    }
}
