//! Answers a translation's calls to declared functions, as they were answered in the source's run.

use super::Monitor;
use crate::run::abi::ArgumentLocation;
use crate::run::image::STACK;
use crate::run::script::{Event, ExternalCall};
use crate::run::value::{Provenance, RunValue};
use crate::run::world::{RunResult, Stop};

/// How much of the stack below its arguments a callee overwrites.
const CALLEE_FRAME_BYTES: u32 = 16;
const MOST_CALLS_KEPT: usize = 1000;

impl Monitor<'_> {
    pub(super) fn answer(&mut self, callee: u32, registers: &[RunValue], stack: u32) -> RunResult<Vec<u32>> {
        self.image.check_is_known(callee)?;
        let script = self.script;
        let zeros = vec![0; self.image.platform.result_registers.len()];
        let unscripted = ExternalCall { results: zeros, ..ExternalCall::default() };
        while !self.is_strict && matches!(script.events.get(self.next_event), Some(Event::Volatile(_))) {
            self.next_event += 1;
        }
        let call = match script.events.get(self.next_event) {
            Some(Event::Call(call)) if call.callee == callee => call,
            _ if self.is_strict => return Err(self.out_of_turn(format!("a call to {}", self.image.describe(callee)))),
            _ => &unscripted,
        };
        let word = |(location, _): &(ArgumentLocation, RunValue)| match *location {
            ArgumentLocation::Register(index) => registers[index].low_word(),
            ArgumentLocation::Stack(offset) => self.peek(stack.wrapping_add(offset), 4).low_u128() as u32,
        };
        let words: Vec<u32> = call.arguments.iter().map(word).collect();
        self.next_event += 1;
        self.covered.clear();
        self.callees.insert(callee);
        if self.is_strict {
            self.compare_call(call, &words)?;
            if self.cut == Some(self.next_event) {
                return Err(Stop::EndOfScript);
            }
        } else if self.calls.len() < MOST_CALLS_KEPT {
            let arguments = if call.callee == callee { self.list(&words) } else { "…".into() };
            let results =
                if call.results.is_empty() { String::new() } else { format!(" = {}", self.list(&call.results)) };
            self.calls.push(format!("{}({arguments}){results}", self.image.describe(callee)));
        }
        for &(argument, offset, byte) in &call.writes {
            self.poke(words[argument].wrapping_add(offset), byte);
        }
        for below in 1..=CALLEE_FRAME_BYTES {
            self.memory.set(stack.wrapping_sub(below), 0xa5);
        }
        Ok(call.results.clone())
    }

    fn list(&self, words: &[u32]) -> String {
        words.iter().map(|word| self.image.word_text(*word)).collect::<Vec<String>>().join(", ")
    }

    fn compare_call(&mut self, call: &ExternalCall, words: &[u32]) -> RunResult<()> {
        let image = self.image;
        let when = || format!("at the call to {}", image.describe(call.callee));
        let at_the_call = |location: ArgumentLocation| format!("{} {}", location.describe(&image.platform), when());
        for ((location, expected), &word) in call.arguments.iter().zip(words) {
            let mut expected = expected.clone();
            // The first pointer into a stack object tells where that object is, and the others must agree.
            if let Some(Provenance::Stack(serial)) = expected.provenance {
                let displacement = *self.displacements.entry(serial).or_insert(word.wrapping_sub(expected.low_word()));
                expected = RunValue::word(expected.low_word().wrapping_add(displacement));
            }
            if !expected.allows(&RunValue::word(word).int) {
                let wanted =
                    if expected.is_defined() { self.list(&[expected.low_word()]) } else { expected.to_string() };
                return Err(Stop::differs(at_the_call(*location), wanted, self.list(&[word])));
            }
        }
        for (argument, bytes) in &call.pointees {
            let (location, _) = call.arguments[*argument];
            let pointer = words[*argument];
            if !STACK.contains(&pointer) {
                return Err(Stop::differs(at_the_call(location), "a stack address", self.list(&[pointer])));
            }
            for (offset, expected) in (0..).step_by(4).zip(bytes.chunks(4)) {
                let actual = self.peek(pointer + offset, expected.len() as u32);
                let expected = self.bits_of(expected);
                if !expected.allows(&actual) {
                    return Err(Stop::differs(
                        format!("what lies {offset} bytes past {}", at_the_call(location)),
                        expected,
                        actual,
                    ));
                }
            }
        }
        self.compare_memory(&call.memory, &when)
    }
}
