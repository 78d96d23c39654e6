//! A run of the assembly that can be looked at after any instruction, so that it steps backwards as well as forwards.

use std::collections::BTreeMap;

use serde::Serialize;

use super::emulator::Emulator;
use super::image::STACK;
use super::input::Input;
use super::outcome::{MOST_WORDS_SHOWN, MemoryWord, Outcome, SOURCE_BUDGET};
use super::platform::Platform;
use super::runner::Runner;
use super::value::from_bytes;
use crate::machine::PhysReg;
use crate::support::error::Result;
use crate::target::emulation::ProcessorState;

const MOST_INSTRUCTIONS: u64 = 100_000;

pub struct Recording {
    outcome: Outcome,
    /// The start, and then one after each instruction.
    snapshots: Vec<Snapshot>,
    /// Every byte written, the arguments on the stack first.
    journal: Vec<(u32, u8)>,
    /// Each word that is ever written, by its address.
    words: BTreeMap<u32, InitialWord>,
    stack_end: u32,
    platform: Platform,
}

struct Snapshot {
    state: ProcessorState,
    line: Option<u32>,
    journal_length: usize,
    calls: u32,
}

struct InitialWord {
    name: String,
    bytes: [u8; 4],
}

struct WrittenWord {
    bytes: [u8; 4],
    /// Whether the last instruction wrote it.
    is_new: bool,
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
    /// What each register holds, and what it is called. The program counter is the last.
    pub registers: Vec<u32>,
    pub register_names: Vec<&'static str>,
    /// Those that the last instruction changed, the program counter aside.
    pub changed_registers: Vec<u32>,
    /// Whether each condition flag is set, and what it is called.
    pub flags: Vec<bool>,
    pub flag_names: Vec<&'static str>,
    /// From sp up to the end of the arguments, or the first part of that.
    pub stack: Vec<MemoryWord>,
    /// The first words outside the stack that have been written so far.
    pub memory: Vec<MemoryWord>,
    /// How many of the outcome's calls have been made.
    pub calls: u32,
}

impl Runner {
    pub fn record(&self, input: &Input) -> Result<Recording> {
        let case = self.parse_for_assembly(input)?;
        let script = self.script(&case, &self.definitions, SOURCE_BUDGET);
        let platform = self.image.platform;
        let mut emulator = self.emulator(&case, &script);
        emulator.monitor.stop_comparing(MOST_INSTRUCTIONS);
        emulator.monitor.journal = Some(script.stack_arguments(platform.is_big_endian));

        let mut snapshots = vec![Snapshot::of(&emulator)];
        let ending = loop {
            let step = emulator.step();
            if step.is_ok() {
                snapshots.push(Snapshot::of(&emulator));
            }
            if let Some(ending) = step.transpose() {
                break ending;
            }
        };
        let outcome = self.outcome(&case, &emulator, ending)?;

        let journal = emulator.monitor.journal.unwrap_or_default();
        let untouched = self.emulator(&case, &script).monitor;
        let mut words = BTreeMap::new();
        for word in journal.iter().map(|(address, _)| address & !3) {
            words.entry(word).or_insert_with(|| InitialWord {
                name: self.image.describe(word),
                bytes: [0, 1, 2, 3].map(|at| untouched.byte(word + at)),
            });
        }
        Ok(Recording { outcome, snapshots, journal, words, stack_end: script.arguments_end(), platform })
    }
}

impl Snapshot {
    fn of(emulator: &Emulator) -> Snapshot {
        Snapshot {
            state: emulator.state.clone(),
            line: emulator.line(),
            journal_length: emulator.monitor.journal.as_ref().map_or(0, Vec::len),
            calls: emulator.monitor.calls.len() as u32,
        }
    }
}

impl Recording {
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The state once this many instructions have run, or at the end if the outcome counts fewer.
    pub fn state(&self, instructions: u32) -> MachineState {
        let index = (instructions as usize).min(self.snapshots.len() - 1);
        let now = &self.snapshots[index];
        let before = &self.snapshots[index.saturating_sub(1)];

        let written = self.written_words(before, now);
        let word = |address: u32, place: String| {
            let found = written.get(&address);
            let value = found.map(|word| from_bytes(word.bytes, self.platform.is_big_endian).low_u128() as u32);
            MemoryWord { address, place, value, is_new: found.is_some_and(|word| word.is_new) }
        };
        let top = now.state[self.platform.registers.stack_pointer];
        let stack = (top..self.stack_end).step_by(4).map(|address| word(address, format!("sp+{}", address - top)));
        let outside_stack = written.keys().filter(|address| !STACK.contains(address));
        let memory = outside_stack.map(|address| word(*address, self.words[address].name.clone()));

        let PhysReg(pc) = self.platform.processor.program_counter();
        let is_changed = |number: &u8| now.state[PhysReg(*number)] != before.state[PhysReg(*number)];
        let flags = self.platform.processor.flags();
        MachineState {
            line: now.line,
            previous_line: if index > 0 { before.line } else { None },
            registers: now.state.registers.to_vec(),
            register_names: (0..=pc).map(|number| self.platform.registers.name(PhysReg(number))).collect(),
            changed_registers: (0..pc).filter(is_changed).map(u32::from).collect(),
            flags: flags.iter().map(|(_, bit)| (now.state.flags >> bit) & 1 == 1).collect(),
            flag_names: flags.iter().map(|(name, _)| *name).collect(),
            stack: stack.take(MOST_WORDS_SHOWN).collect(),
            memory: memory.take(MOST_WORDS_SHOWN).collect(),
            calls: now.calls,
        }
    }

    /// Replays the journal as far as `now`.
    fn written_words(&self, before: &Snapshot, now: &Snapshot) -> BTreeMap<u32, WrittenWord> {
        let mut written = BTreeMap::new();
        for (position, &(address, byte)) in self.journal[..now.journal_length].iter().enumerate() {
            let initial = || WrittenWord { bytes: self.words[&(address & !3)].bytes, is_new: false };
            let word = written.entry(address & !3).or_insert_with(initial);
            word.bytes[address as usize % 4] = byte;
            word.is_new = position >= before.journal_length;
        }
        written
    }
}
