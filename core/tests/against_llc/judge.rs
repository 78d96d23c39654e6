//! Runs a program as dagstep compiles it and as llc does.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dagstep::{Options, Request, TargetName};

use crate::program::Program;
use crate::support::{Board, File, Run};

/// The hashes that `harness.c` prints for each function.
const COLUMNS: [&str; 4] = ["result", "memory", "calls", "saved registers"];

pub enum Problem {
    Refused(String),
    Panicked(String),
    DoesNotBuild(String),
    Differs(String),
    /// llc fails on the program, or disagrees with itself.
    NoReference(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Problem::Panicked(message) => write!(f, "dagstep panicked: {message}"),
            Problem::NoReference(message) => write!(f, "llc gives no answer: {message}"),
            Problem::Refused(text) | Problem::DoesNotBuild(text) | Problem::Differs(text) => f.write_str(text),
        }
    }
}

pub struct Judge {
    board: Board,
    harness: File,
    switches: BTreeMap<String, String>,
    options: Options,
}

impl Judge {
    pub fn new(target: TargetName, switches: BTreeMap<String, String>, options: Options) -> Judge {
        let board = Board::new(target);
        Judge { harness: board.compile_c(include_str!("harness.c")).unwrap(), board, switches, options }
    }

    pub fn target(&self) -> TargetName {
        self.board.target
    }

    fn compile(&self, program: &Program) -> Result<String, Problem> {
        let mut request = Request::new(program.subject_module(), self.target());
        request.switches = self.switches.clone();
        match catch_unwind(AssertUnwindSafe(|| dagstep::compile_with(&request, self.options))) {
            Ok(trace) => match trace.errors().first() {
                Some(error) => Err(Problem::Refused(error.message.clone())),
                None => Ok(trace.assembly().into()),
            },
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(Problem::Panicked(message.unwrap_or_default().into()))
            }
        }
    }

    pub fn gnu_accepts(&self, program: &Program) -> Result<(), Problem> {
        self.board.assemble_with_gnu(&self.compile(program)?).map(drop).map_err(Problem::DoesNotBuild)
    }

    pub fn compare(&self, program: &Program) -> Result<(), Problem> {
        self.compare_assembly(program, &self.compile(program)?)
    }

    pub fn compare_assembly(&self, program: &Program, assembly: &str) -> Result<(), Problem> {
        let object = self.board.assemble(assembly).map_err(Problem::DoesNotBuild)?;
        let partner = self.board.llc(&program.partner_module(), "-O1").map_err(Problem::NoReference)?;
        let run = |subject: File| Ok(self.board.run(&self.board.link(&[&subject, &partner, &self.harness])?));
        let ours: Run = run(object).map_err(Problem::DoesNotBuild)?;
        let reference = |level| {
            let run = self.board.llc(&program.subject_module(), level).and_then(run)?;
            run.fault.map_or(Ok(run.output), Err)
        };

        // llc has faults too, so it takes two of its answers to outvote ours.
        let is_ours = |output: &String| ours.fault.is_none() && ours.output == *output;
        let quick = reference("-O0");
        if quick.as_ref().is_ok_and(is_ours) {
            return Ok(());
        }
        match (quick, reference("-O2")) {
            (_, Ok(output)) if is_ours(&output) => Ok(()),
            (Ok(quick), Ok(output)) if quick != output => Err(Problem::NoReference("-O0 and -O2 disagree".into())),
            (Ok(_), Ok(output)) => Err(Problem::Differs(difference(program, &ours, &output))),
            (Err(why), _) | (_, Err(why)) => Err(Problem::NoReference(why)),
        }
    }
}

fn difference(program: &Program, ours: &Run, expected: &str) -> String {
    let mut our_lines = ours.output.lines();
    for (function, expected) in program.functions.iter().zip(expected.lines()) {
        let Some(line) = our_lines.next() else {
            return format!("@{function} stopped with {}", ours.fault.as_deref().unwrap_or("no output"));
        };
        let pairs = COLUMNS.iter().zip(line.split(' ').zip(expected.split(' ')));
        let columns: Vec<&str> = pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|(name, _)| *name).collect();
        if !columns.is_empty() {
            return format!("@{function} differs in its {}", columns.join(" and "));
        }
    }
    format!("the program stopped with {}", ours.fault.as_deref().unwrap_or("too much output"))
}
