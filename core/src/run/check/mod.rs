//! Looks for an input on which the compiled program differs from its source, and for the step that did it.
//!
//! Each drawn input runs on the source, then on the program as it stands after each phase, and last on the
//! assembly. On a difference, `shrink` makes the input simple and `blame` replays that phase step by step.

mod blame;
mod draw;
mod report;
mod shrink;

use serde::{Deserialize, Serialize};

pub use report::{Counterexample, Discarded, Progress, Report};

use super::graph::{ORDERS, Probe, Program};
use super::input::Case;
use super::runner::Runner;
use super::script::Script;
use super::stages::{STAGES, differs_from_previous};
use super::world::{Difference, Ran, Stop};
use crate::support::error::{Error, Result};
use crate::support::int::Int;
use crate::trace::Trace;

/// A function whose inputs are mostly discarded is given this many draws for each run that is wanted.
const DRAWS_PER_RUN: u32 = 4;
/// A function is left early once its runs together have used this many budgets.
const BUDGETS_PER_FUNCTION: u64 = 10;
/// Every level runs a kept input, and only the source a discarded one.
const DISCARD_DISCOUNT: u64 = 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckOptions {
    /// How many inputs to compare for each function.
    pub runs: u32,
    /// The seed of the first input. The rest count up from it.
    pub seed: u32,
    /// How many operations the source may take on one input. Past that, it counts as an endless loop.
    pub budget: u32,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { runs: 200, seed: 1, budget: 20_000 }
    }
}

/// A search that goes on a little at a time, so that its caller can show progress or give up.
pub struct Checker {
    options: CheckOptions,
    report: Report,
    /// The function being checked, and how far that has come.
    function: usize,
    search: Search,
}

#[derive(Default)]
struct Search {
    draws: u32,
    runs: u32,
    work: u64,
    constants: Vec<Int>,
    /// A difference at some stage that the assembly did not show. One that it shows makes a better story.
    hidden: Option<Case>,
}

impl Checker {
    pub fn new(options: CheckOptions) -> Checker {
        Checker { options, report: Report::new(options.budget), function: 0, search: Search::default() }
    }

    /// Tries up to this many more inputs. Functions that did not compile are passed over.
    pub fn advance(&mut self, runner: &Runner, trace: &Trace, inputs: u32) -> Result<Progress> {
        for _ in 0..inputs {
            let Some(function) = runner.functions.get(self.function).filter(|_| self.report.counterexample.is_none())
            else {
                break;
            };
            let (CheckOptions { runs, budget, .. }, search) = (self.options, &self.search);
            let has_enough = search.runs >= runs
                || search.draws / DRAWS_PER_RUN >= runs
                || search.work > BUDGETS_PER_FUNCTION * u64::from(budget);
            let found = match function.error.is_some() || has_enough {
                true => self.leave_function(runner),
                false => self.try_one(runner).map_err(|name| Error::new(format!("the checker cannot run {name}")))?,
            };
            self.report.counterexample =
                found.map(|case| runner.explain(trace, runner.shrink(case, budget.into()), budget.into()));
        }
        let functions = runner.functions.len() as u32;
        let is_done = self.report.counterexample.is_some() || self.function == runner.functions.len();
        let part =
            (self.search.runs as f32).max((self.search.draws / DRAWS_PER_RUN) as f32) / self.options.runs.max(1) as f32;
        let fraction = if is_done { 1.0 } else { (self.function as f32 + part) / functions as f32 };
        Ok(Progress { runs: self.report.runs, fraction, is_done })
    }

    /// Goes on to the end.
    pub fn finish(mut self, runner: &Runner, trace: &Trace) -> Result<Report> {
        while !self.advance(runner, trace, u32::MAX)?.is_done {}
        Ok(self.report)
    }

    /// What has been found so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    fn leave_function(&mut self, runner: &Runner) -> Option<Case> {
        let search = std::mem::take(&mut self.search);
        self.report.functions += u32::from(search.runs > 0);
        self.report.untested.extend((search.runs == 0).then(|| runner.functions[self.function].name.to_string()));
        self.function += 1;
        search.hidden
    }

    /// The error names an operation that no interpreter knows.
    fn try_one(&mut self, runner: &Runner) -> std::result::Result<Option<Case>, String> {
        let search = &mut self.search;
        if search.draws == 0 {
            search.constants = runner.constants(self.function);
        }
        let case = runner.draw(self.function, self.options.seed.wrapping_add(search.draws), &search.constants);
        let script = runner.script(&case, &runner.definitions, self.options.budget.into());
        search.draws += 1;
        if let (Some(0), Err(stop)) = (script.cut(), &script.ending) {
            search.work += script.work / DISCARD_DISCOUNT;
            self.report.discard(stop);
            return Ok(None);
        }
        (search.runs, search.work, self.report.runs) =
            (search.runs + 1, search.work + script.work, self.report.runs + 1);
        if difference(runner.judge_assembly(&case, &script))?.is_some() {
            return Ok(Some(case));
        }
        let stages = &runner.functions[self.function].stages;
        let stages_to_try = if search.hidden.is_none() { STAGES.len() } else { 0 };
        for stage in (0..stages_to_try).filter(|stage| differs_from_previous(stages, *stage)) {
            let mut probe = Probe { order: search.draws % ORDERS, ..Probe::default() };
            if difference(runner.judge_program(&runner.programs[stage], &case, &script, &mut probe))?.is_some() {
                search.hidden = Some(case);
                break;
            }
        }
        Ok(None)
    }
}

fn difference(verdict: Ran<()>) -> std::result::Result<Option<Difference>, String> {
    match verdict {
        Ok(()) => Ok(None),
        Err(Stop::Differs(difference)) => Ok(Some(*difference)),
        Err(unknown) => Err(unknown.to_string()),
    }
}

impl Runner {
    /// The first of the orders in which the program differs from the script.
    fn differs_in_any_order(
        &self,
        program: &Program,
        case: &Case,
        script: &Script,
    ) -> Option<(Difference, Probe<'static>)> {
        (0..ORDERS).find_map(|order| {
            let mut probe = Probe { order, ..Probe::default() };
            Some((difference(self.judge_program(program, case, script, &mut probe)).ok()??, probe))
        })
    }

    fn first_wrong_stage(&self, case: &Case, script: &Script) -> Option<usize> {
        self.programs.iter().position(|program| self.differs_in_any_order(program, case, script).is_some())
    }

    fn differs_in_assembly(&self, case: &Case, script: &Script) -> Option<Difference> {
        difference(self.judge_assembly(case, script)).ok()?
    }
}
