//! Runs the assembly on one input, and says what came of it.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::emulator::Emulator;
use super::image::STACK;
use super::input::{Case, Input};
use super::runner::Runner;
use super::script::Script;
use super::world::{Ran, Stop};
use crate::ir::SymbolId;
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

impl Runner {
    /// Runs the assembly on the emulator.
    pub fn run(&self, input: &Input) -> Result<Outcome> {
        let case = self.compiled_case(input)?;
        let script = self.script(&case, &self.definitions, SOURCE_BUDGET);
        let mut emulator = self.emulator(&case, &script);
        (emulator.monitor.is_strict, emulator.monitor.budget) = (false, MOST_INSTRUCTIONS);
        let ending = emulator.run();
        self.outcome(&case, &script, &emulator, ending)
    }

    pub(super) fn compiled_case(&self, input: &Input) -> Result<Case> {
        self.functions[self.function_named(&input.function)?].error.clone().map_or_else(|| self.case(input), Err)
    }

    pub(super) fn outcome(
        &self,
        case: &Case,
        script: &Script,
        emulator: &Emulator,
        ending: Ran<[u32; 4]>,
    ) -> Result<Outcome> {
        let monitor = &emulator.monitor;
        let was_called =
            |id: &SymbolId| monitor.callees.contains(&self.image.pointer_to(&self.module[*id].asm_name, 0).low_word());
        if let Some(id) = self.module.functions().map(|(id, _)| id).find(was_called) {
            let error = self
                .functions
                .iter()
                .find(|function| function.symbol == id)
                .and_then(|function| function.error.clone());
            return Err(error.unwrap_or_else(|| {
                Error::new(format!("the run calls `@{}`, which was left out of the compile", self.module[id].name))
            }));
        }
        let failure =
            |stop: &Stop| match (stop, emulator.line().and_then(|line| self.assembly.lines().nth(line as usize))) {
                (Stop::OutOfBudget, _) => format!("the run did not end within {} instructions", monitor.budget),
                (_, Some(line)) => format!("the run stops at `{}` with {stop}", line.trim().replace('\t', " ")),
                (_, None) => format!("the run stops with {stop}"),
            };
        let warning = match (&script.ending, script.cut() != Some(0)) {
            (_, true) if let Err(Stop::Differs(difference)) = self.judge_assembly(case, script) => {
                Some(format!("the assembly does not do what the source does. {difference}"))
            }
            (Err(Stop::Undefined(reason)), _) => {
                Some(format!("with this input the source has no one right answer, because of {reason}"))
            }
            (Ok(words), _) if words.iter().any(|word| word.poison) => {
                Some("with this input the source's result is poison".into())
            }
            _ => None,
        };
        let written: BTreeSet<u32> =
            monitor.memory.keys().filter(|address| !STACK.contains(address)).map(|address| address & !3).collect();
        let word = |address: u32| MemoryWord {
            address,
            place: self.image.describe(address),
            value: Some(monitor.peek(address, 4).low_u128() as u32),
            is_new: false,
        };
        Ok(Outcome {
            result: ending.as_ref().ok().map(|registers| script.result_shape.text(&monitor.result(registers))),
            failure: ending.as_ref().err().map(failure),
            instructions: emulator.instructions,
            calls: monitor.calls.clone(),
            memory: written.into_iter().take(MOST_WORDS_SHOWN).map(word).collect(),
            warning,
        })
    }
}

/// The calls, the memory, and last the result if there is one.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.calls.iter().try_for_each(|call| writeln!(f, "call {call}"))?;
        self.memory
            .iter()
            .try_for_each(|word| writeln!(f, "word at {} = {:#010x}", word.place, word.value.unwrap_or(0)))?;
        self.result.iter().try_for_each(|result| writeln!(f, "{result}"))
    }
}
