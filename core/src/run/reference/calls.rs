//! Stands in for the functions that the program only declares.
//!
//! Such a function looks at its arguments, at memory, and at what it is shown of the stack. It returns drawn
//! values, and may write through its pointer arguments, so that a load cannot move across it unnoticed.

use super::Reference;
use super::memory::Byte;
use crate::run::abi::ArgumentLocation;
use crate::run::image::GlobalKind;
use crate::run::random::Stream;
use crate::run::script::{Event, ExternalCall};
use crate::run::value::{RunValue, ScalarKind, to_bytes};
use crate::run::world::{MemoryAccess, RunResult, Stop, World};

/// How much of a stack object a callee looks at.
const POINTEE_BYTES: u32 = 64;

#[derive(Default)]
pub struct CallResults {
    /// The first result registers.
    pub registers: Vec<RunValue>,
    /// A result too long for registers: its leaves, each with its offset from where the first argument points.
    pub in_memory: Vec<(u32, RunValue)>,
}

impl Reference<'_> {
    /// One scalar of the next call's result.
    pub fn draw_result(&self, index: u32, width: u32, kind: ScalarKind) -> RunValue {
        self.script.seed.draw(Stream::Answers, self.key(index), width, kind, self.constants).into()
    }

    fn key(&self, index: u32) -> u32 {
        ((self.script.events.len() as u32) << 12) ^ index
    }

    pub fn record_call(
        &mut self,
        callee: u32,
        arguments: Vec<(ArgumentLocation, RunValue)>,
        answer: CallResults,
    ) -> RunResult<()> {
        self.image.check_is_known(callee)?;
        let is_callable = match self.image.globals.get(&callee) {
            Some(global) => matches!(global.kind, GlobalKind::Function | GlobalKind::Declared),
            None => self.locate((&RunValue::word(callee), 1), 1, false).is_ok(),
        };
        if !is_callable {
            return Err(Stop::Undefined("a call to something that is not a function"));
        }
        let results = answer.registers.iter().map(RunValue::low_word).collect();
        let mut call = ExternalCall { callee, results, memory: self.take_written(), ..ExternalCall::default() };
        for (index, (_, argument)) in arguments.iter().enumerate() {
            if let Ok(place) = self.locate((argument, 1), 1, false)
                && let Some(object) = place.object.map(|object| &self.stack[object])
            {
                let size = POINTEE_BYTES.min(object.start + object.size - place.address);
                let bytes = self.read(place, MemoryAccess::plain(8 * size, 1));
                self.spend(size.into())?;
                call.pointees.push((index, bytes.iter().map(Byte::known).collect()));
            }
        }
        for (index, (_, argument)) in arguments.iter().enumerate() {
            self.write_through(index, argument, &mut call);
        }
        for (offset, leaf) in &answer.in_memory {
            call.writes.extend(
                (*offset..).zip(to_bytes(&leaf.int, self.image.platform.is_big_endian)).map(|(at, byte)| (0, at, byte)),
            );
        }
        self.script.events.push(Event::Call(ExternalCall { arguments, ..call }));
        Ok(())
    }

    /// Fills in the start of a stack object where it is undefined, and now and then overwrites a first word.
    fn write_through(&mut self, index: usize, pointer: &RunValue, call: &mut ExternalCall) {
        let seed = self.script.seed;
        let key = self.key(!(index as u32));
        let overwrites = seed.0 != 0 && seed.rng(Stream::Answers, key).u32(0..3) == 0;
        let word = to_bytes(
            &seed.draw(Stream::Answers, !key, 32, ScalarKind::Integer, self.constants),
            self.image.platform.is_big_endian,
        );
        for offset in 0..POINTEE_BYTES {
            let Ok(place) = self.locate((&pointer.offset(offset), 1), 1, true) else { return };
            let mut is_blank = false;
            if place.object.is_some() {
                let byte = self.read(place, MemoryAccess::plain(8, 1))[0];
                is_blank = byte.undefined == 0xff && byte.provenance.is_none();
            }
            if is_blank || (overwrites && offset < 4) {
                let byte = word.get(offset as usize).copied().unwrap_or(0);
                self.write(place, &[Byte::of(byte)]);
                call.writes.push((index, offset, byte));
            } else if place.object.is_none() {
                return;
            }
        }
    }
}
