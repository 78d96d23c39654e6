//! Works out what a file test should say, by compiling and running it under each of its settings.

use dagstep::run::{CheckOptions, Checker, Runner};
use dagstep::{Options, Phase, Request, StepKind, StepReport, Trace};

const STEPS_MARK: &str = "; STEPS:";
const ASSEMBLY_MARK: &str = "; ASSEMBLY:";
/// Starts each line of what is expected.
const MARGIN: &str = ";   ";
/// For each function, under each of the settings.
const RUNS: u32 = 32;

/// The file, with what the compiler does now under each `STEPS` and `ASSEMBLY` line. A wrong answer is an error.
pub fn refreshed(file: &str) -> Result<String, String> {
    check_layout(file)?;
    let mut output = String::new();
    let mut compiled = None;
    let mut lines = file.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        output += &format!("{line}\n");
        let at_line = |message: String| format!("line {number}, `{line}`: {message}");
        if let Some(options) = line.strip_prefix(Request::SETTINGS_MARK) {
            compiled = Some(Compiled::checked(file, options).map_err(at_line)?);
            continue;
        }
        let Some(compiled) = &compiled else { continue };
        let actual = match line.strip_prefix(STEPS_MARK) {
            Some(names) => compiled.steps(names).map_err(at_line)?,
            None if line.starts_with(ASSEMBLY_MARK) => compiled.assembly(),
            None => continue,
        };
        for line in actual {
            output += &format!("{MARGIN}{line}\n");
        }
        while lines.peek().is_some_and(|(old, _)| old.starts_with(MARGIN)) {
            lines.next();
        }
    }
    Ok(output)
}

/// A file in which nothing is compared must not pass.
fn check_layout(file: &str) -> Result<(), String> {
    let lines: Vec<&str> = file.lines().collect();
    let is_expectation = |line: &str| line.starts_with(STEPS_MARK) || line.starts_with(ASSEMBLY_MARK);
    let mut has_settings = false;
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with(Request::SETTINGS_MARK) {
            has_settings = true;
            if !lines.get(index + 1).is_some_and(|next| is_expectation(next)) {
                return Err(format!("line {}: `{STEPS_MARK}` or `{ASSEMBLY_MARK}` must come next", index + 1));
            }
        } else if is_expectation(line) && !has_settings {
            return Err(format!("line {}: `{}` must come first", index + 1, Request::SETTINGS_MARK));
        }
    }
    if has_settings { Ok(()) } else { Err(format!("no line starts with `{}`", Request::SETTINGS_MARK)) }
}

struct Compiled {
    request: Request,
    trace: Trace,
}

impl Compiled {
    /// Verifies the graph after every step, and runs each function at every level against its source.
    fn checked(file: &str, options: &str) -> Result<Compiled, String> {
        let rendered = |error: &dagstep::Error| error.render("the test", file);
        let request = Request::new(file, None).with_settings(options).map_err(|error| rendered(&error))?;
        let trace = dagstep::compile_with(&request, Options::default().recording().verifying());
        if let Some(error) = trace.errors().first() {
            return Err(rendered(error));
        }

        let mut options = CheckOptions::default();
        options.runs = RUNS;
        let runner = Runner::new(&trace).map_err(|error| rendered(&error))?;
        let report = Checker::new(options).finish(&runner).map_err(|error| rendered(&error))?;
        if report.counterexample.is_some() {
            return Err(format!("the code gives a wrong answer\n{report}"));
        }
        if report.runs == 0 || !report.untested.is_empty() {
            return Err(format!("not every function could be run\n{report}"));
        }
        Ok(Compiled { request, trace })
    }

    /// With no names, the rules that fire on the DAG. Otherwise the steps of those rules and kinds, with their reasons.
    fn steps(&self, names: &str) -> Result<Vec<String>, String> {
        let names: Vec<&str> = names.split_whitespace().collect();
        let cards = dagstep::rules(&self.request).map_err(|error| error.message)?;
        for name in &names {
            if name.parse::<StepKind>().is_err() && !cards.iter().any(|card| card.name == *name) {
                return Err(format!("`{name}` is neither a rule nor a kind of step"));
            }
        }

        let mut lines = Vec::new();
        for step in self.trace.steps() {
            if names.iter().any(|name| is_named(&step, name)) {
                let rule = step.rule.or(step.refused).map_or(String::new(), |rule| format!(" {rule}"));
                lines.push(format!("{:15} {}{rule}: {}", step.phase, step.kind, step.text.replace('\n', " ")));
            } else if let Some(rule) = step.rule
                && names.is_empty()
                && step.phase <= Phase::Isel
            {
                lines.push(format!("{:15} {rule}", step.phase));
            }
        }
        Ok(lines)
    }

    /// The labels, the instructions and the data, without comments or other directives.
    fn assembly(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for line in self.trace.assembly().lines() {
            let words: Vec<&str> = line.split_whitespace().take_while(|word| *word != "@").collect();
            match words[..] {
                [] => {}
                [label] if label.starts_with(".Lfunc_end") => {}
                [label] if label.ends_with(':') => lines.push(label.to_owned()),
                [first, ..] if first.starts_with('.') && !matches!(first, ".byte" | ".short" | ".long") => {}
                _ => lines.push(format!("  {}", words.join(" "))),
            }
        }
        lines
    }
}

fn is_named(step: &StepReport, name: &str) -> bool {
    step.rule == Some(name) || step.refused == Some(name) || name.parse() == Ok(step.kind)
}
