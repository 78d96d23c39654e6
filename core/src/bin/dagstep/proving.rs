//! `dagstep prove`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use dagstep::prove::{Prover, Verdict};
use dagstep::{Request, TargetName};

use crate::Failure;
use crate::commands::Outcome;
use crate::input::{name, read, target};
use crate::output::print;
use crate::running::{FOUND_COUNTEREXAMPLE, UNDECIDED};

#[derive(Args)]
pub struct Prove {
    /// A file of rules; `-` is standard input
    #[arg(required_unless_present = "built_in", conflicts_with = "built_in")]
    rules: Option<PathBuf>,
    /// Prove the target's built-in text rules
    #[arg(long)]
    built_in: bool,
    /// thumb1, arm or armeb, or their triples [default: thumb1]
    #[arg(long, value_name = "T", value_parser = target)]
    target: Option<TargetName>,
    /// How many conflicts the solver may meet, for one case with one choice of types and tests
    #[arg(long, value_name = "N", default_value_t = Prover::USUAL_BUDGET)]
    budget: u32,
}

impl Prove {
    pub fn run(&self) -> Outcome {
        let mut request = Request::new("", self.target);
        let file = self.rules.as_deref().map(name).unwrap_or_default();
        if let Some(path) = &self.rules {
            request.rules = read(path)?;
        }
        let prover = Prover::new(&request).map_err(|error| Failure(error.render(&file, &request.rules)))?;
        let rules = if self.built_in { prover.built_in_rules() } else { prover.own_rules() };
        if rules.is_empty() {
            let target = <&str>::from(self.target.unwrap_or_default());
            return Err(Failure(format!("error: {file} has no rule for {target}; `--target` chooses another")));
        }

        let (mut proved, mut wrong) = (0, 0);
        for proof in rules.iter().filter_map(|rule| prover.prove(rule, self.budget)) {
            print(proof.to_string().lines())?;
            match &proof.verdict {
                Verdict::Proved => proved += 1,
                Verdict::Wrong(refutation) => {
                    wrong += 1;
                    if let Some(program) = &refutation.program {
                        let arguments = refutation.arguments.join(",");
                        print([format!("  The rule fires on this DAG. Save it, and run it with --args={arguments}")])?;
                        print(program.lines().map(|line| format!("    {line}")))?;
                    }
                }
                _ => {}
            }
        }
        let undecided = rules.len() - proved - wrong;
        print([format!("{proved} proved, {wrong} wrong, {undecided} undecided or never applying")])?;
        Ok(ExitCode::from(if wrong > 0 {
            FOUND_COUNTEREXAMPLE
        } else if undecided > 0 {
            UNDECIDED
        } else {
            0
        }))
    }
}
