//! Proves that a text rule is right for all constants and inputs, or finds an input on which it is wrong.
//!
//! A rule is right if its result *refines* its match: wherever the match has a defined value, the result has the same.
//! Each case goes through four stages.
//!
//! 1. `instance` lists its shapes: each choice of types and tests.
//! 2. `translate` turns one shape into a formula that says "the rule applies, and is wrong". It takes each operation's
//!    meaning from `semantics`, as the interpreters do.
//! 3. `decide` asks a SAT solver whether that formula can be true. If not, the shape is proved.
//! 4. If so, `sample` builds a function with the solver's numbers, and `replay` runs it before and after the rule.
//!
//! Alive2 does the like for LLVM's IR, with an SMT solver.
//!
//! Start reading at `Prover::prove`.

mod decide;
mod instance;
mod replay;
mod sample;
mod solver;
mod testing;
#[cfg(test)]
mod tests;
mod translate;
mod verdict;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use decide::Decision;
use instance::{Instance, PartId};
use replay::Replay;
use translate::Untranslated;
pub use verdict::{NodeValue, Proof, Refutation, Verdict};

use crate::pattern::{Case, TextRule};
use crate::phases::settings::Settings;
use crate::request::Request;
use crate::run::trial::Trial;
use crate::semantics::Circuit;
use crate::support::error::Result;
use crate::support::int::Int;
use crate::targets;

/// The conflicts that are enough for most instances.
const GLANCE: u32 = 200;
/// All the instances of one case at one width may together use this many budgets.
const BUDGETS_FOR_A_WIDTH: u32 = 5;

/// Proves the rules of one Request: its own, and those that are built in for its target.
///
/// ```
/// use dagstep::prove::{Prover, Verdict};
///
/// let mut request = dagstep::Request::new("", dagstep::TargetName::Arm);
/// request.rules = "rule halve match (sdiv x 2) rewrite (sra x 1)".into();
/// let proof = Prover::new(&request)?.prove("halve", Prover::USUAL_BUDGET).unwrap();
/// assert!(matches!(proof.verdict, Verdict::Wrong(_)));
/// # Ok::<(), dagstep::Error>(())
/// ```
pub struct Prover {
    request: Request,
    settings: Settings,
    trial: Trial,
}

/// One case of one rule.
struct Attempt<'a> {
    rule: &'a TextRule,
    case: &'a Case,
}

/// What has been found out about a rule so far.
#[derive(Default)]
struct Findings {
    applies_at: BTreeSet<u32>,
    open_at: BTreeSet<u32>,
    /// Why the first case that is undecided is so.
    doubt: Option<String>,
    tested: u32,
    idle_pattern: Option<String>,
}

impl Prover {
    /// How many conflicts the solver may meet, for one case with one choice of types and tests.
    pub const USUAL_BUDGET: u32 = 20_000;

    /// The Request's source is not looked at, except to choose the target. The error is in its rules.
    pub fn new(request: &Request) -> Result<Prover> {
        let name = targets::choose(request);
        let request = Request { rules: request.rules.clone(), ..Request::new("", name) };
        Ok(Prover { settings: targets::settings_for(&request)?, trial: Trial::new(name), request })
    }

    pub fn own_rules(&self) -> Vec<&str> {
        self.settings.rules.all().filter(|rule| rule.place.is_some()).map(|rule| &*rule.name).collect()
    }

    pub fn built_in_rules(&self) -> Vec<&str> {
        self.settings.rules.all().filter(|rule| rule.place.is_none()).map(|rule| &*rule.name).collect()
    }

    /// `None` if no text rule has that name. One of the Request's own hides a built-in one.
    pub fn prove(&self, name: &str, budget: u32) -> Option<Proof> {
        let rule = self.settings.rules.all().find(|rule| *rule.name == *name)?;
        let mut findings = Findings::default();
        // The copies of a case that differ only in the order of commutative operands share their text.
        let cases = rule.cases.chunk_by(|a, b| Arc::ptr_eq(&a.pattern_text, &b.pattern_text)).map(|copies| &copies[0]);
        let mut refutation = None;
        for case in cases {
            match self.prove_case(&Attempt { rule, case }, budget, &mut findings) {
                // A fault at i1 is the least telling, so the other cases still get their turn.
                Some(found) if found.width == 1 => refutation = refutation.or(Some(found)),
                Some(found) => {
                    refutation = Some(found);
                    findings.applies_at.clear();
                    break;
                }
                None => {}
            }
        }
        Circuit::clear();

        let Findings { applies_at, open_at, doubt, tested, idle_pattern } = findings;
        let is_refuted = |width: &u32| refutation.as_ref().is_some_and(|found| found.width == *width);
        let proved_widths = applies_at.difference(&open_at).copied().filter(|width| !is_refuted(width)).collect();
        let verdict = match (refutation, doubt, idle_pattern) {
            (Some(refutation), ..) => Verdict::Wrong(refutation),
            (_, Some(reason), _) => Verdict::Undecided { reason, tested },
            (_, _, Some(pattern)) => Verdict::NeverApplies { pattern },
            _ => Verdict::Proved,
        };
        Some(Proof { rule: name.into(), verdict, proved_widths, open_widths: open_at.into_iter().collect() })
    }

    fn prove_case(&self, attempt: &Attempt, budget: u32, findings: &mut Findings) -> Option<Box<Refutation>> {
        let Some(instances) = instance::instances(attempt.case, attempt.rule.kind) else {
            findings.open_at.extend(instance::WIDTHS);
            findings.doubt.get_or_insert("its types and tests can be combined in too many ways".into());
            return None;
        };
        let mut applies = false;
        let mut open = Vec::new();
        let mut conflicts_left = BTreeMap::new();
        // Every instance gets a glance first, so that a hard one cannot hide a plain fault in a later one.
        let mut waiting: VecDeque<(&Instance, bool)> = instances.iter().map(|instance| (instance, true)).collect();
        let mut for_glances = budget;
        while let Some((instance, is_glance)) = waiting.pop_front() {
            let outcome = if is_glance {
                let allowed = GLANCE.min(for_glances / 4);
                let mut left = allowed;
                let outcome = self.prove_instance(attempt, instance, None, &mut left);
                for_glances -= allowed - left;
                outcome
            } else {
                // What was too hard at one width is harder at the next.
                let share = if open.is_empty() { budget } else { budget / 10 };
                let is_lost = open.iter().any(|it: &&Instance| it.width == instance.width);
                let for_width =
                    conflicts_left.entry(instance.width).or_insert(budget.saturating_mul(BUDGETS_FOR_A_WIDTH));
                let allowed = if is_lost { 0 } else { share.min(*for_width) };
                let mut left = allowed;
                let outcome = self.prove_in_parts(attempt, instance, &mut left);
                *for_width -= allowed - left;
                outcome
            };
            let doubt = match outcome {
                Outcome::NeverApplies => continue,
                Outcome::Wrong(refutation) if refutation.width == 1 && !waiting.is_empty() && is_glance => {
                    waiting.push_back((instance, false));
                    continue;
                }
                Outcome::Wrong(refutation) => return Some(refutation),
                Outcome::Proved => {
                    applies = true;
                    findings.applies_at.insert(instance.width);
                    continue;
                }
                Outcome::OutOfBudget if is_glance => {
                    waiting.push_back((instance, false));
                    continue;
                }
                Outcome::OutOfBudget => format!("the solver met its budget of {budget} conflicts"),
                Outcome::Unknown(reason) => reason,
            };
            findings.doubt.get_or_insert(doubt);
            findings.open_at.insert(instance.width);
            open.push(instance);
        }
        if !applies && open.is_empty() {
            findings.idle_pattern.get_or_insert(attempt.case.pattern_text.to_string());
        }
        self.test_on_edge_values(attempt, &open, &mut findings.tested)
    }

    /// A division by some power of two is hard. A division by 8 is only wiring, and so is each of the others.
    fn prove_in_parts(&self, attempt: &Attempt, instance: &Instance, conflicts_left: &mut u32) -> Outcome {
        Circuit::clear();
        let translation = self.translate(attempt, instance, None, *conflicts_left > 0).ok();
        let Some(ways) = translation.and_then(|translation| translation.ways_to_split(instance)) else {
            return self.prove_instance(attempt, instance, None, conflicts_left);
        };
        let mut outcomes = ways.iter().map(|fixed| self.prove_instance(attempt, instance, Some(fixed), conflicts_left));
        outcomes.find(|outcome| !matches!(outcome, Outcome::Proved | Outcome::NeverApplies)).unwrap_or(Outcome::Proved)
    }

    fn prove_instance(
        &self,
        attempt: &Attempt,
        instance: &Instance,
        fixed: Option<&(PartId, Int)>,
        conflicts_left: &mut u32,
    ) -> Outcome {
        Circuit::clear();
        let translation = match self.translate(attempt, instance, fixed, *conflicts_left > 0) {
            Ok(translation) => translation,
            Err(Untranslated::IllTyped) => return Outcome::NeverApplies,
            Err(Untranslated::NotWanted) => return Outcome::OutOfBudget,
            Err(Untranslated::Unknown(reason)) => return Outcome::Unknown(reason),
        };
        match translation.claim.decide(conflicts_left) {
            Decision::NeverApplies => Outcome::NeverApplies,
            Decision::Holds => Outcome::Proved,
            Decision::OutOfBudget => Outcome::OutOfBudget,
            Decision::Fails(model) => match self.replay(attempt, instance, &translation.sample(instance, &model)) {
                Replay::Differs(refutation) => Outcome::Wrong(refutation),
                _ => Outcome::Unknown("the solver found a fault that no program could be made to show".into()),
            },
        }
    }
}

/// For one instance.
enum Outcome {
    NeverApplies,
    Proved,
    Wrong(Box<Refutation>),
    OutOfBudget,
    Unknown(String),
}
