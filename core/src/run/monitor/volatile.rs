//! Holds a translation to the source's volatile accesses, in number and in order.
//!
//! An instruction does not say whether it is volatile, so the address decides. Where the source makes only
//! volatile accesses, every access must be the one that is due. Anywhere else, the stack included, other
//! accesses may come in between.

use std::ops::Range;

use super::Monitor;
use crate::run::image::STACK;
use crate::run::script::{Event, ExpectedByte};
use crate::run::world::{RunResult, Stop};

impl Monitor<'_> {
    /// Takes note of an access that has just been made.
    pub(super) fn watch(&mut self, span: Range<u32>, is_store: bool) -> RunResult<()> {
        let due = match self.script.events.get(self.next_event) {
            Some(Event::Volatile(due)) if due.is_store == is_store => Some(due),
            _ if self.script.only_volatile.is_empty() => return Ok(()),
            _ => None,
        };
        for address in span.clone() {
            let fits = due.and_then(|due| {
                let is_place = |at: u32| if due.on_stack { STACK.contains(&address) } else { at == address };
                (0..due.bytes.len()).find(|index| {
                    let (at, known) = due.bytes[*index];
                    is_place(at) && (due.on_stack || known.allows(self.byte(address))) && !self.covered.contains(index)
                })
            });
            match fits {
                Some(index) => self.covered.push(index),
                None if self.is_strict && self.script.only_volatile.contains(&address) => {
                    let value = self.peek(span.start, span.len() as u32).to_string();
                    return Err(self.out_of_turn(access_text(
                        is_store,
                        span.len(),
                        &value,
                        &self.image.describe(span.start),
                    )));
                }
                None => {}
            }
        }
        if due.is_some_and(|due| due.bytes.len() == self.covered.len()) {
            self.covered.clear();
            self.next_event += 1;
        }
        Ok(())
    }

    /// The difference when the translation does `actual` and the source did something else at this point.
    pub(super) fn out_of_turn(&self, actual: String) -> Stop {
        let expected = match (self.script.events.get(self.next_event), &self.script.ending) {
            (Some(Event::Call(call)), _) => format!("a call to {}", self.image.describe(call.callee)),
            (Some(Event::Volatile(due)), _) => {
                let value =
                    self.bits_of(&due.bytes.iter().map(|(_, known)| *known).collect::<Vec<ExpectedByte>>()).to_string();
                let place = if due.on_stack { "the stack".into() } else { self.image.describe(due.bytes[0].0) };
                access_text(due.is_store, due.bytes.len(), &value, &place)
            }
            (None, Ok(_)) => "a return".into(),
            (None, Err(_)) => "a trap".into(),
        };
        Stop::differs("what happens next", expected, actual)
    }
}

fn access_text(is_store: bool, size: usize, value: &str, place: &str) -> String {
    if is_store {
        format!("a volatile {size}-byte store of {value} to {place}")
    } else {
        format!("a volatile {size}-byte load from {place}")
    }
}
