//! What an interpreter sees beyond the function that it runs: memory, and the functions that are only declared.
//!
//! There are two worlds. The `Reference` runs the source, knows what is undefined, and writes a `Script`.
//! A `Monitor` runs a translation, and holds it to that script.

use std::fmt;

use serde::Serialize;
use smallvec::SmallVec;

use super::bits::Bits;
use super::image::Image;
use super::random::Seed;

pub type Ran<T> = Result<T, Stop>;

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
    /// The interpreter does not know this operation, so it cannot judge the run.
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
        let (what, expected, actual) = (what.to_string(), expected.to_string(), actual.to_string());
        Stop::Differs(Box::new(Difference { what, expected, actual }))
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
            Stop::Unknown(name) => write!(f, "the unknown operation `{name}`"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// In bits.
    pub width: u32,
    pub align: u32,
    pub volatile: bool,
    /// Whether a load's result is used as an address, so that memory should start with a good one there.
    pub is_pointer: bool,
}

impl Access {
    pub fn plain(width: u32, align: u32) -> Access {
        Access { width, align, volatile: false, is_pointer: false }
    }
}

/// An address, with the alignment that is promised for it.
pub type Aligned<'a> = (&'a Bits, u32);

pub trait World {
    fn image(&self) -> &Image;
    fn seed(&self) -> Seed;
    /// Counts work against the run's budget.
    fn spend(&mut self, work: u64) -> Ran<()>;
    /// Reports undefined behaviour, which ends a run of the source. A translation just carries on.
    fn undefined(&mut self, reason: &'static str) -> Ran<()>;

    /// A new object on the stack.
    fn stack_object(&mut self, address: u32, size: u32, align: u32) -> Bits;
    fn load(&mut self, address: &Bits, access: Access) -> Ran<Bits>;
    fn store(&mut self, address: &Bits, value: &Bits, access: Access) -> Ran<()>;
    fn copy(&mut self, to: Aligned, from: Aligned, length: &Bits, may_overlap: bool) -> Ran<()>;
    fn fill(&mut self, to: Aligned, byte: &Bits, length: &Bits) -> Ran<()>;

    /// Calls a function that the program does not define, with r0 to r3 and the address of the arguments on
    /// the stack. It gives the registers that hold results, from r0 up.
    fn call(&mut self, callee: u32, registers: &[Bits; 4], stack: u32) -> Ran<SmallVec<[Bits; 4]>>;
}
