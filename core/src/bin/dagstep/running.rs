//! The commands that run the compiled program.

use std::process::ExitCode;

use clap::Args;
use dagstep::Options;
use dagstep::run::{self, CheckOptions, Checker, Runner};

use crate::Failure;
use crate::commands::Outcome;
use crate::input::Input;
use crate::output::{print, report};

pub const FOUND_COUNTEREXAMPLE: u8 = 3;
pub const UNDECIDED: u8 = 4;

#[derive(Args)]
pub struct Call {
    /// One for each number or pointer: decimal, 0x and hexadecimal, a float such as 1.5, or a global as @name
    #[arg(long = "args", value_name = "1,2", value_delimiter = ',', allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Decides what memory holds and what declared functions do; with 0, it holds zeros and they return zero
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The stack pointer at entry
    #[arg(long, value_name = "0xADDRESS", value_parser = address)]
    sp: Option<u32>,
}

#[derive(Args)]
pub struct Search {
    /// How many inputs to compare for each function
    #[arg(long, default_value_t = CheckOptions::default().runs, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The seed of the first input
    #[arg(long, default_value_t = CheckOptions::default().seed)]
    seed: u32,
    /// How many operations the source may take on one input before that counts as an endless loop
    #[arg(long, default_value_t = CheckOptions::default().budget, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    budget: u32,
}

pub fn run(input: &Input, call: Call) -> Outcome {
    // The function may call the module's others, so all are compiled.
    let mut request = input.request()?;
    let arguments = call.arguments.into_iter().filter(|argument| !argument.is_empty()).collect();
    let mut start = run::Input::new(request.function.take().unwrap_or_default(), arguments);
    start.seed = call.seed;
    if let Some(sp) = call.sp {
        start.stack_pointer = sp;
    }

    let trace = input.compile(&request, Options::default().recording());
    let outcome =
        Runner::new(&trace).and_then(|runner| runner.run(&start)).map_err(|error| input.failure(&error, &request))?;
    if let Some(warning) = &outcome.warning {
        report(format!("warning: {warning}"));
    }
    print(outcome.to_string().lines())?;
    match outcome.failure {
        Some(failure) => Err(Failure(format!("error: {failure}"))),
        None => Ok(ExitCode::SUCCESS),
    }
}

pub fn check(input: &Input, search: Search) -> Outcome {
    let request = input.request()?;
    let trace = input.compile(&request, Options::default().recording());
    input.errors(trace.errors(), &request)?;

    let mut options = CheckOptions::default();
    options.runs = search.runs;
    options.seed = search.seed;
    options.budget = search.budget;
    let report = Runner::new(&trace).and_then(|runner| Checker::new(options).finish(&runner));
    let report = report.map_err(|error| input.failure(&error, &request))?;
    print(report.to_string().lines())?;
    let Some(run::Counterexample { input: found, .. }) = report.counterexample else {
        return Ok(if report.runs == 0 { ExitCode::from(UNDECIDED) } else { ExitCode::SUCCESS });
    };
    let run::Input { function, arguments, seed, stack_pointer, .. } = found;
    let arguments = arguments.join(",");
    print([format!(
        "To see it, add to `dagstep run`: --function '{function}' --args={arguments} --seed {seed} --sp {stack_pointer:#x}"
    )])?;
    Ok(ExitCode::from(FOUND_COUNTEREXAMPLE))
}

fn address(text: &str) -> Result<u32, std::num::ParseIntError> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    }
}
