//! Runs the assembly on one input, and says what came of it.

use std::fmt;

use serde::Serialize;

use super::emulator::Emulator;
use super::image::STACK;
use super::input::{Input, ParsedInput};
use super::monitor::Monitor;
use super::runner::Runner;
use super::script::Script;
use super::world::{RunResult, Stop};

use crate::support::error::{Error, Result};

const MOST_INSTRUCTIONS: u64 = 100_000_000;
/// The source is run too, for what it can tell about the input. It is the slower of the two.
pub const SOURCE_BUDGET: u64 = 1_000_000;
pub const MOST_WORDS_SHOWN: usize = 256;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// In decimal, or `void`. There is none if the function did not return, and then `failure` says why.
    pub result: Option<String>,
    pub failure: Option<String>,
    pub instructions: u32,
    /// The first calls to functions that are only declared, each with the words that went in and came out.
    pub calls: Vec<String>,
    /// The first words outside the stack that were written.
    pub memory: Vec<MemoryWord>,
    /// Says so if the source is undefined for this input, or if the assembly does not do what the source does.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MemoryWord {
    pub address: u32,
    /// Such as `@table+8`, `sp+4` or `0x20000000`.
    pub place: String,
    /// A word of the stack has none until it is written.
    pub value: Option<u32>,
    /// Whether the last instruction wrote it.
    pub is_new: bool,
}

impl MemoryWord {
    /// As it stands in a run.
    pub(super) fn at(address: u32, monitor: &Monitor) -> MemoryWord {
        let value = monitor.peek(address, 4).low_u128() as u32;
        MemoryWord { address, place: monitor.image.describe(address), value: Some(value), is_new: false }
    }
}

impl Runner {
    /// Runs the assembly on the emulator.
    pub fn run(&self, input: &Input) -> Result<Outcome> {
        let case = self.parse_for_assembly(input)?;
        let script = self.script(&case, &self.definitions, SOURCE_BUDGET);
        let mut emulator = self.emulator(&case, &script);
        emulator.monitor.stop_comparing(MOST_INSTRUCTIONS);
        let ending = emulator.run();
        self.outcome(&case, &emulator, ending)
    }

    /// Also fails if the function did not compile.
    pub(super) fn parse_for_assembly(&self, input: &Input) -> Result<ParsedInput> {
        match &self.functions[self.function_named(&input.function)?].error {
            Some(error) => Err(error.clone()),
            None => self.parse(input),
        }
    }

    pub(super) fn outcome(
        &self,
        case: &ParsedInput,
        emulator: &Emulator,
        ending: RunResult<Vec<u32>>,
    ) -> Result<Outcome> {
        let monitor = &emulator.monitor;
        self.refuse_calls_without_code(monitor)?;
        let written = monitor.memory.words(|address| !STACK.contains(&address));
        let mut outcome = Outcome {
            result: None,
            failure: None,
            instructions: emulator.instructions,
            calls: monitor.calls.clone(),
            memory: written.take(MOST_WORDS_SHOWN).map(|address| MemoryWord::at(address, monitor)).collect(),
            warning: self.warning(case, monitor.script),
        };
        match ending {
            // Whatever the assembly went on to do rests on a guess.
            Ok(_) if let Err(stop @ Stop::Unknown(_)) = &monitor.script.ending => {
                outcome.failure = Some(format!("the run reaches {stop}"))
            }
            Ok(registers) => outcome.result = Some(monitor.script.result_shape.text(&monitor.result(&registers))),
            Err(stop) => outcome.failure = Some(self.failure(emulator, &stop)),
        }
        Ok(outcome)
    }

    /// A function that the module defines, but that has no assembly, has been answered as if it were only declared.
    fn refuse_calls_without_code(&self, monitor: &Monitor) -> Result<()> {
        for (id, _) in self.module.functions() {
            let symbol = &self.module[id];
            if monitor.callees.contains(&self.image.pointer_to(&symbol.asm_name, 0).low_word()) {
                let compiled = self.functions.iter().find(|function| function.symbol == id);
                let left_out =
                    || Error::new(format!("the run calls `@{}`, which was left out of the compile", symbol.name));
                return Err(compiled.and_then(|function| function.error.clone()).unwrap_or_else(left_out));
            }
        }
        Ok(())
    }

    fn failure(&self, emulator: &Emulator, stop: &Stop) -> String {
        if *stop == Stop::OutOfBudget {
            return format!("the run did not end within {} instructions", emulator.monitor.budget);
        }
        if let Stop::Unknown(_) = stop {
            return format!("the run reaches {stop}");
        }
        match emulator.line().and_then(|line| self.assembly.lines().nth(line as usize)) {
            Some(line) => format!("the run stops at `{}` with {stop}", line.trim().replace('\t', " ")),
            None => format!("the run stops with {stop}"),
        }
    }

    fn warning(&self, case: &ParsedInput, script: &Script) -> Option<String> {
        if script.is_comparable()
            && let Err(Stop::Differs(difference)) = self.judge_assembly(case, script)
        {
            return Some(format!("the assembly does not do what the source does. {difference}"));
        }
        match &script.ending {
            Err(Stop::Undefined(reason)) => {
                Some(format!("with this input the source has no one right answer, because of {reason}"))
            }
            Ok(words) if words.iter().any(|word| word.poison) => {
                Some("with this input the source's result is poison".into())
            }
            _ => None,
        }
    }
}

/// The calls, the memory, and last the result if there is one.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for call in &self.calls {
            writeln!(f, "call {call}")?;
        }
        for word in &self.memory {
            writeln!(f, "word at {} = {:#010x}", word.place, word.value.unwrap_or(0))?;
        }
        if let Some(result) = &self.result {
            writeln!(f, "{result}")?;
        }
        Ok(())
    }
}
