//! The commands that compile and print.

use std::fmt::Display;
use std::io::{BufWriter, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use dagstep::view::{DagFormat, dags_after};
use dagstep::{ActionCell, Options, Phase, RuleCard, SWITCHES};

use crate::Failure;
use crate::input::{Input, Settings};

pub type Outcome = Result<ExitCode, Failure>;

/// Reading the source takes one thread, so more than this would cost memory and gain little.
const MOST_THREADS_UNASKED: usize = 8;

pub fn compile(input: &Input, output: Option<&Path>, threads: Option<NonZeroUsize>) -> Outcome {
    let request = input.request()?;
    let unasked = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS_UNASKED));
    let trace = input.compile(&request, Options::default().on_threads(threads.map_or_else(unasked, usize::from)));
    input.errors(trace.errors(), &request)?;
    match output.filter(|path| *path != Path::new("-")) {
        Some(path) => std::fs::write(path, trace.assembly())
            .map_err(|error| Failure(format!("error: cannot write {}: {error}", path.display())))?,
        None => print([trace.assembly().trim_end()])?,
    }
    Ok(ExitCode::SUCCESS)
}

pub fn trace(input: &Input, json: bool) -> Outcome {
    let request = input.request()?;
    let trace = input.compile(&request, Options::default().recording());
    print(trace.steps().map(|step| if json { step.to_json() } else { step.to_string() }))?;
    input.errors(trace.errors(), &request).map(|()| ExitCode::SUCCESS)
}

pub fn dag(input: &Input, after: Phase, format: DagFormat) -> Outcome {
    let request = input.request()?;
    let trace = input.compile(&request, Options::default().recording());
    print(dags_after(&trace, after, format))?;
    input.errors(trace.errors(), &request).map(|()| ExitCode::SUCCESS)
}

pub fn rules(settings: &Settings, json: bool) -> Outcome {
    let request = settings.request()?;
    let cards = dagstep::rules(&request).map_err(|error| Failure(settings.render(&error, &request)))?;
    match json {
        true => print([serde_json::to_string_pretty(&cards).expect("a card holds only strings")])?,
        false => print(cards.iter().map(card_text))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn card_text(card: &RuleCard) -> String {
    let indented = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let example =
        if card.example.is_empty() { String::new() } else { format!("  for example\n{}", indented(&card.example)) };
    format!("{} ({})\n  {}\n{}{example}", card.name, card.kind, card.explanation, indented(&card.definition))
}

pub fn switches() -> Outcome {
    let switches = SWITCHES
        .iter()
        .map(|switch| format!("{} = {}\n  {}", switch.name, switch.values.join(" | "), switch.explanation));
    print(["The first value is the default.\n".to_owned()].into_iter().chain(switches)).map(|()| ExitCode::SUCCESS)
}

pub fn actions(settings: &Settings) -> Outcome {
    let cells = dagstep::actions(settings.target.unwrap_or_default());
    let row = |cells: &[ActionCell]| {
        let at = |width| {
            cells
                .iter()
                .find(|cell| cell.width == width)
                .map_or(String::new(), |cell| format!("{} {}", cell.action, cell.function.unwrap_or("")))
        };
        format!("{:20}{:10}{:28}{:28}{}", cells[0].op, at(8), at(32), at(64), at(128)).trim_end().to_owned()
    };
    let heading = format!("{:20}{:10}{:28}{:28}i128", "operation", "i8", "i32", "i64");
    print([heading].into_iter().chain(cells.chunk_by(|a, b| a.op == b.op).map(row))).map(|()| ExitCode::SUCCESS)
}

/// A reader that stops early, as `head` does, is no failure.
pub fn print(lines: impl IntoIterator<Item = impl Display>) -> Result<(), Failure> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    match lines.into_iter().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure(format!("error: cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
