//! The world that a translation runs in: plain bytes, watched for the first departure from the `Script`.
//!
//! Only what can be seen from outside is compared: the result, the calls to declared functions, volatile
//! accesses, and memory outside the stack at each such call and at the end. So a translation is free to drop
//! loads and dead stores, and to lay out its frame as it likes.

mod calls;
mod memory;
mod volatile;

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::memory::{MOST_BYTES, WrittenMemory};
use super::abi::in_registers;
use super::image::{Contents, Image, PROGRAM, STACK};
use super::random::Seed;
use super::script::{ExpectedByte, Script};
use super::value::{RunValue, from_bytes, to_bytes};
use super::world::{Aligned, MemoryAccess, RunResult, Stop, World};
use crate::support::int::Int;

/// A translation that takes this much longer than its source is taken to be in an endless loop.
const WORK_PER_OPERATION: u64 = 500;
const SPARE_WORK: u64 = 5_000;

pub struct Monitor<'a> {
    pub image: &'a Image,
    contents: &'a Contents,
    pub script: &'a Script,
    /// Without this, the script only supplies memory and answers.
    is_strict: bool,
    pub budget: u64,
    pub work: u64,
    pub memory: WrittenMemory,
    /// Outside the stack, since the last call. Only a strict monitor needs to know.
    written: FxHashSet<u32>,
    expected: FxHashMap<u32, ExpectedByte>,
    next_event: usize,
    cut: Option<usize>,
    /// The bytes of the next volatile event that have been accessed, by index.
    covered: Vec<usize>,
    /// How far each stack object that a callee has seen lies from its place in the source's run.
    displacements: FxHashMap<u32, u32>,
    /// The first calls to declared functions, in words. A strict monitor keeps none.
    pub calls: Vec<String>,
    pub callees: BTreeSet<u32>,
    /// Every byte written, in order, if this is `Some`.
    pub journal: Option<Vec<(u32, u8)>>,
}

impl<'a> Monitor<'a> {
    pub fn new(image: &'a Image, contents: &'a Contents, script: &'a Script) -> Monitor<'a> {
        let budget = SPARE_WORK + WORK_PER_OPERATION * (script.work + script.arguments.len() as u64);
        let mut memory = WrittenMemory::default();
        for (address, byte) in script.stack_arguments(image.platform.is_big_endian) {
            memory.set(address, byte);
        }
        Monitor {
            image,
            contents,
            script,
            is_strict: true,
            budget,
            work: 0,
            memory,
            written: FxHashSet::default(),
            expected: FxHashMap::default(),
            next_event: 0,
            cut: script.cut(),
            covered: Vec::new(),
            displacements: FxHashMap::default(),
            calls: Vec::new(),
            callees: BTreeSet::new(),
            journal: None,
        }
    }

    /// Lets the run go its own way, for at most this much work.
    pub fn stop_comparing(&mut self, budget: u64) {
        self.is_strict = false;
        self.budget = budget;
    }

    /// What they hold at entry.
    pub fn argument_registers(&self) -> Vec<u32> {
        in_registers(&self.image.platform, &self.script.arguments, |index| self.script.seed.noise_word(index as u32))
    }

    fn initial(&self, address: u32) -> u8 {
        match self.script.initial.get(&address) {
            Some(byte) => *byte,
            None if PROGRAM.contains(&address) => self.contents.byte(address),
            None if self.script.seed.0 == 0 && !STACK.contains(&address) => 0,
            None => self.script.seed.noise_word(address) as u8,
        }
    }

    pub fn byte(&self, address: u32) -> u8 {
        self.memory.get(address).unwrap_or_else(|| self.initial(address))
    }

    /// Looks at memory without counting as an access.
    pub fn peek(&self, address: u32, size: u32) -> Int {
        from_bytes((0..size).map(|at| self.byte(address.wrapping_add(at))), self.image.platform.is_big_endian)
    }

    fn poke(&mut self, address: u32, byte: u8) {
        self.memory.set(address, byte);
        if self.is_strict && !STACK.contains(&address) {
            self.written.insert(address);
        }
        if let Some(journal) = &mut self.journal {
            journal.push((address, byte));
        }
    }

    fn span(&self, address: u32, size: u32, writes: bool) -> RunResult<Range<u32>> {
        let is_null = address == 0 && size > 0;
        let end = match address.checked_add(size) {
            Some(end) if !is_null => end,
            _ => return Err(Stop::Fault(format!("an access to address {address:#x}"))),
        };
        if writes && self.memory.is_full() {
            return Err(Stop::Fault(format!("stores to more than {} MiB of memory", MOST_BYTES >> 20)));
        }
        if self.is_strict && writes && size > 0 && address < STACK.end && end > self.script.arguments_end() {
            return Err(Stop::differs("the caller's stack", "no change", format!("a store to {address:#x}")));
        }
        Ok(address..end)
    }

    fn routine_span(&mut self, (pointer, align): Aligned, length: &RunValue, writes: bool) -> RunResult<Range<u32>> {
        let address = pointer.low_word();
        let length = length.low_word();
        self.spend(length.into())?;
        if length > 0 && address % align != 0 {
            return Err(Stop::Fault(format!("{address:#x} is given to a routine that needs a multiple of {align}")));
        }
        self.span(address, length, writes)
    }

    /// Compares memory, given what the source wrote since it was last compared.
    fn compare_memory(&mut self, source_wrote: &[(u32, ExpectedByte)], when: &dyn Fn() -> String) -> RunResult<()> {
        self.expected.extend(source_wrote.iter().copied());
        let written = std::mem::take(&mut self.written);
        let expected = |at: u32| {
            self.expected.get(&at).copied().unwrap_or_else(|| ExpectedByte { value: self.initial(at), undefined: 0 })
        };
        let changed = written.into_iter().chain(source_wrote.iter().map(|(address, _)| *address));
        let Some(wrong) = changed.filter(|&at| !expected(at).allows(self.byte(at))).min() else { return Ok(()) };
        let word = wrong & !3;
        let what = format!("the word at {} {}", self.image.describe(word), when());
        Err(Stop::differs(what, self.bits_of(&[0, 1, 2, 3].map(|at| expected(word + at))), self.peek(word, 4)))
    }

    fn bits_of(&self, bytes: &[ExpectedByte]) -> RunValue {
        let join =
            |part: fn(&ExpectedByte) -> u8| from_bytes(bytes.iter().map(part), self.image.platform.is_big_endian);
        RunValue::partly(join(|byte| byte.value), join(|byte| byte.undefined))
    }

    /// The leaves of the result, given the result registers at the return.
    pub fn result(&self, registers: &[u32]) -> Vec<Int> {
        self.script
            .result_shape
            .read(registers, self.image.platform.is_big_endian, |address, size| self.peek(address, size))
    }

    /// Judges how the run ended: with the result registers at the return, or early. An error is `Differs` or `Unknown`.
    pub fn judge(&mut self, ending: RunResult<Vec<u32>>) -> RunResult<()> {
        let actual = match (ending, &self.script.ending) {
            (Err(Stop::EndOfScript), _) => return Ok(()),
            (Err(stop @ (Stop::Differs(_) | Stop::Unknown(_))), _) => return Err(stop),
            (Ok(registers), Ok(words)) if self.is_past_events() => return self.compare_return(&registers, words),
            (Err(Stop::Trap), Err(Stop::Trap)) if self.is_past_events() => return Ok(()),
            (Ok(_), _) => "a return".to_string(),
            (Err(Stop::OutOfBudget), _) => format!("no end within {} operations", self.budget),
            (Err(stop), _) => stop.to_string(),
        };
        Err(self.out_of_turn(actual))
    }

    fn is_past_events(&self) -> bool {
        self.next_event >= self.script.events.len()
    }

    fn compare_return(&mut self, registers: &[u32], words: &[RunValue]) -> RunResult<()> {
        let is_wrong = |(word, actual): (&RunValue, &u32)| !word.allows(&RunValue::word(*actual).int);
        let Some(wrong) = words.iter().zip(registers).position(is_wrong) else {
            return self.compare_memory(&self.script.memory, &|| "at the return".into());
        };
        let shape = &self.script.result_shape;
        let expected = shape.text(&self.result(&words.iter().map(RunValue::low_word).collect::<Vec<u32>>()));
        let actual = shape.text(&self.result(registers));
        let can_be_printed =
            words.len() > 1 || words[0].undefined.zext(shape.leaves[0].ty.scalar_size_in_bits().min(32)).is_zero();
        if expected != actual && can_be_printed {
            return Err(Stop::differs("the result", expected, actual));
        }
        let platform = &self.image.platform;
        let register = platform.registers.name(platform.result_registers[wrong]);
        Err(Stop::differs(format!("{register} at the return"), &words[wrong], registers[wrong] as i32))
    }
}

impl World for Monitor<'_> {
    fn image(&self) -> &Image {
        self.image
    }

    fn seed(&self) -> Seed {
        self.script.seed
    }

    fn spend(&mut self, work: u64) -> RunResult<()> {
        self.work += work;
        if self.work > self.budget { Err(Stop::OutOfBudget) } else { Ok(()) }
    }

    fn undefined(&mut self, _: &'static str) -> RunResult<()> {
        Ok(())
    }

    fn stack_object(&mut self, address: u32, _: u32, _: u32) -> RunValue {
        RunValue::word(address)
    }

    fn load(&mut self, address: &RunValue, access: MemoryAccess) -> RunResult<RunValue> {
        let span = self.span(address.low_word(), access.width.div_ceil(8), false)?;
        self.watch(span.clone(), false)?;
        Ok(self.peek(span.start, span.len() as u32).zext(access.width).into())
    }

    fn store(&mut self, address: &RunValue, value: &RunValue, access: MemoryAccess) -> RunResult<()> {
        let bytes = to_bytes(&value.int.zext(access.width), self.image.platform.is_big_endian);
        let span = self.span(address.low_word(), bytes.len() as u32, true)?;
        for (at, byte) in span.clone().zip(bytes) {
            self.poke(at, byte);
        }
        self.watch(span, true)
    }

    fn copy(&mut self, to: Aligned, from: Aligned, length: &RunValue, may_overlap: bool) -> RunResult<()> {
        let source = self.routine_span(from, length, false)?;
        let destination = self.routine_span(to, length, true)?;
        let overlaps = (1..length.low_word()).contains(&source.start.abs_diff(destination.start));
        if self.is_strict && overlaps && !may_overlap {
            return Err(Stop::Fault("memcpy is given ranges that overlap".into()));
        }
        let bytes: Vec<u8> = source.map(|at| self.byte(at)).collect();
        for (at, byte) in destination.zip(bytes) {
            self.poke(at, byte);
        }
        Ok(())
    }

    fn fill(&mut self, to: Aligned, byte: &RunValue, length: &RunValue) -> RunResult<()> {
        for at in self.routine_span(to, length, true)? {
            self.poke(at, byte.low_word() as u8);
        }
        Ok(())
    }

    fn call(&mut self, callee: u32, registers: &[RunValue], stack: u32) -> RunResult<Vec<RunValue>> {
        Ok(self.answer(callee, registers, stack)?.into_iter().map(RunValue::word).collect())
    }
}
