//! A run of the assembly that can be looked at after any instruction, so that it steps backwards as well as forwards.

use std::collections::BTreeMap;

use serde::Serialize;

use super::abi::Location;
use super::bits::{Bits, from_bytes, to_bytes};
use super::emulator::{Emulator, PC, Processor, SP};
use super::image::STACK;
use super::input::Input;
use super::outcome::{MOST_WORDS_SHOWN, MemoryWord, Outcome, SOURCE_BUDGET};
use super::runner::Runner;
use crate::support::error::Result;

const MOST_INSTRUCTIONS: u64 = 100_000;

pub struct Recording {
    outcome: Outcome,
    /// The start, and then one after each instruction.
    moments: Vec<Moment>,
    /// Every byte written, the arguments on the stack first.
    journal: Vec<(u32, u8)>,
    /// For each word that is ever written: its name, and its bytes at the start.
    words: BTreeMap<u32, (String, [u8; 4])>,
    stack_end: u32,
    big_endian: bool,
}

struct Moment {
    processor: Processor,
    line: Option<u32>,
    journal_length: usize,
    calls: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MachineState {
    /// The line of the module's assembly that runs next, counted from 0. There is none after the return.
    pub line: Option<u32>,
    /// The line that has just run.
    pub previous_line: Option<u32>,
    /// r0 to r12, sp, lr and pc.
    pub registers: [u32; 16],
    /// Those that the last instruction changed, pc aside.
    pub changed_registers: Vec<u32>,
    /// N, Z, C and V.
    pub flags: [bool; 4],
    /// From sp up to the end of the arguments, or the first part of that.
    pub stack: Vec<MemoryWord>,
    /// The first words outside the stack that have been written so far.
    pub memory: Vec<MemoryWord>,
    /// How many of the outcome's calls have been made.
    pub calls: u32,
}

impl Runner {
    pub fn record(&self, input: &Input) -> Result<Recording> {
        let case = self.compiled_case(input)?;
        let (script, big_endian) = (self.script(&case, &self.definitions, SOURCE_BUDGET), self.image.is_big_endian());
        let mut journal = Vec::new();
        for &(location, word) in &script.arguments {
            if let Location::Stack(offset) = location {
                journal.extend((case.stack_pointer + offset..).zip(to_bytes(&Bits::word(word).int, big_endian)));
            }
        }
        let (mut emulator, untouched) = (self.emulator(&case, &script), self.emulator(&case, &script).monitor);
        (emulator.monitor.is_strict, emulator.monitor.budget, emulator.monitor.journal) =
            (false, MOST_INSTRUCTIONS, Some(journal));
        let mut moments = vec![Moment::of(&emulator)];
        let ending = loop {
            let step = emulator.step();
            moments.extend(step.is_ok().then(|| Moment::of(&emulator)));
            if let Some(ending) = step.transpose() {
                break ending;
            }
        };
        let outcome = self.outcome(&case, &script, &emulator, ending)?;
        let (journal, mut words) = (emulator.monitor.journal.unwrap_or_default(), BTreeMap::new());
        for word in journal.iter().map(|(address, _)| address & !3) {
            words
                .entry(word)
                .or_insert_with(|| (self.image.describe(word), [0, 1, 2, 3].map(|at| untouched.byte(word + at))));
        }
        Ok(Recording { outcome, moments, journal, words, stack_end: script.arguments_end(), big_endian })
    }
}

impl Moment {
    fn of(emulator: &Emulator) -> Moment {
        let (journal_length, calls) =
            (emulator.monitor.journal.as_ref().map_or(0, Vec::len), emulator.monitor.calls.len() as u32);
        Moment { processor: emulator.processor, line: emulator.line(), journal_length, calls }
    }
}

impl Recording {
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The state once this many instructions have run, or at the end if the outcome counts fewer.
    pub fn state(&self, instructions: u32) -> MachineState {
        let index = (instructions as usize).min(self.moments.len() - 1);
        let (before, now) = (&self.moments[index.saturating_sub(1)], &self.moments[index]);
        let mut written: BTreeMap<u32, ([u8; 4], bool)> = BTreeMap::new();
        for (at, &(address, byte)) in self.journal[..now.journal_length].iter().enumerate() {
            let (bytes, is_new) = written.entry(address & !3).or_insert_with(|| (self.words[&(address & !3)].1, false));
            (bytes[address as usize % 4], *is_new) = (byte, at >= before.journal_length);
        }
        let word = |address: u32, place: String| {
            let found = written.get(&address);
            let value = found.map(|(bytes, _)| from_bytes(*bytes, self.big_endian).low_u128() as u32);
            MemoryWord { address, place, value, is_new: found.is_some_and(|(_, is_new)| *is_new) }
        };
        let (registers, top) = (now.processor.registers, now.processor.registers[SP]);
        let stack = (top..self.stack_end).step_by(4).map(|address| word(address, format!("sp+{}", address - top)));
        let memory = written
            .keys()
            .filter(|address| !STACK.contains(address))
            .map(|address| word(*address, self.words[address].0.clone()));
        MachineState {
            line: now.line,
            previous_line: before.line.filter(|_| index > 0),
            registers,
            changed_registers: (0..PC)
                .filter(|&at| registers[at] != before.processor.registers[at])
                .map(|at| at as u32)
                .collect(),
            flags: now.processor.flags.each(),
            stack: stack.take(MOST_WORDS_SHOWN).collect(),
            memory: memory.take(MOST_WORDS_SHOWN).collect(),
            calls: now.calls,
        }
    }
}
