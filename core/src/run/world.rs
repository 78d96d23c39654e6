//! What an interpreter sees beyond the function that it runs: memory, and the functions that are only declared.
//!
//! There are two worlds. The `Reference` runs the source, knows what is undefined, and writes a `Script`.
//! A `Monitor` runs a translation, and holds it to that script.

use std::fmt;

use serde::Serialize;

use super::image::Image;
use super::random::Seed;
use super::value::{RunValue, ScalarKind};
use crate::target::emulation::{DataMemory, Exception};

pub type RunResult<T> = Result<T, Stop>;

/// Why a run ends other than by returning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Trap,
    OutOfBudget,
    /// The source has no one right answer for this input.
    Undefined(&'static str),
    /// The processor would refuse to go on.
    Fault(String),
    Differs(Box<Difference>),
    /// The translation did all that the script knows of.
    EndOfScript,
    /// The interpreter does not know this operation or this line of assembly, so it cannot judge the run.
    Unknown(String),
}

/// The first thing that a translation does differently from its source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Difference {
    /// Such as "the result" or "the word at 0x20000000".
    pub what: String,
    pub expected: String,
    pub actual: String,
}

impl Stop {
    pub fn differs(what: impl ToString, expected: impl ToString, actual: impl ToString) -> Stop {
        let difference =
            Difference { what: what.to_string(), expected: expected.to_string(), actual: actual.to_string() };
        Stop::Differs(Box::new(difference))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "For {}: expected {}, actual {}.", self.what, self.expected, self.actual)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Stop::Trap => f.write_str("a trap"),
            Stop::OutOfBudget => f.write_str("no end in sight"),
            Stop::Undefined(reason) => f.write_str(reason),
            Stop::Fault(fault) => write!(f, "a fault ({fault})"),
            Stop::Differs(difference) => difference.fmt(f),
            Stop::EndOfScript => f.write_str("a call that does not return"),
            Stop::Unknown(name) => write!(f, "`{name}`, which the emulator does not know"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MemoryAccess {
    /// In bits.
    pub width: u32,
    pub align: u32,
    pub volatile: bool,
    /// What a load's result is used as, so that memory can start with a likely one there.
    pub kind: ScalarKind,
}

impl MemoryAccess {
    pub fn plain(width: u32, align: u32) -> MemoryAccess {
        MemoryAccess { width, align, volatile: false, kind: ScalarKind::Integer }
    }
}

/// An address, with the alignment that is promised for it.
pub type Aligned<'a> = (&'a RunValue, u32);

pub trait World {
    fn image(&self) -> &Image;
    fn seed(&self) -> Seed;
    /// Counts work against the run's budget.
    fn spend(&mut self, work: u64) -> RunResult<()>;
    /// Reports undefined behaviour, which ends a run of the source. A translation just carries on.
    fn undefined(&mut self, reason: &'static str) -> RunResult<()>;

    /// A new object on the stack.
    fn stack_object(&mut self, address: u32, size: u32, align: u32) -> RunValue;
    fn load(&mut self, address: &RunValue, access: MemoryAccess) -> RunResult<RunValue>;
    fn store(&mut self, address: &RunValue, value: &RunValue, access: MemoryAccess) -> RunResult<()>;
    fn copy(&mut self, to: Aligned, from: Aligned, length: &RunValue, may_overlap: bool) -> RunResult<()>;
    fn fill(&mut self, to: Aligned, byte: &RunValue, length: &RunValue) -> RunResult<()>;

    /// Calls a function that the program does not define, with what the argument registers hold and the address of
    /// the arguments on the stack. It gives the first result registers.
    fn call(&mut self, callee: u32, registers: &[RunValue], stack: u32) -> RunResult<Vec<RunValue>>;
}

/// Runs an instruction with the world as its memory.
pub fn with_memory<T>(
    world: &mut dyn World,
    execute: impl FnOnce(&mut dyn DataMemory) -> Result<T, Exception>,
) -> RunResult<T> {
    let mut memory = WorldMemory { world, refusal: None };
    execute(&mut memory).map_err(|exception| stop_for(exception, memory.refusal))
}

/// `refusal` is why the memory refused an access, if it did.
pub fn stop_for(exception: Exception, refusal: Option<Stop>) -> Stop {
    match exception {
        Exception::Trap => Stop::Trap,
        Exception::Unaligned { address, align } => {
            Stop::Fault(format!("an unaligned access: {address:#x} is not a multiple of {align}"))
        }
        Exception::Memory => refusal.expect("the memory kept its reason"),
    }
}

struct WorldMemory<'a> {
    world: &'a mut dyn World,
    refusal: Option<Stop>,
}

impl WorldMemory<'_> {
    fn refuse(&mut self, stop: Stop) -> Exception {
        self.refusal = Some(stop);
        Exception::Memory
    }
}

impl DataMemory for WorldMemory<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Exception> {
        let loaded = self.world.load(&RunValue::word(address), MemoryAccess::plain(8 * bytes, 1));
        loaded.map(|value| value.low_word()).map_err(|stop| self.refuse(stop))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Exception> {
        let access = MemoryAccess::plain(8 * bytes, 1);
        self.world.store(&RunValue::word(address), &RunValue::word(value), access).map_err(|stop| self.refuse(stop))
    }
}
