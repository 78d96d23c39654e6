//! What a run of the source did that can be seen from outside, and so what every translation must do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abi::{Location, ResultShape};
use super::bits::Bits;
use super::random::Seed;
use super::world::Stop;

#[derive(Debug)]
pub struct Script {
    pub seed: Seed,
    pub stack_pointer: u32,
    /// The words that the function is called with.
    pub arguments: Vec<(Location, u32)>,
    pub result_shape: ResultShape,
    /// The bytes that were drawn because the source read them before it wrote them.
    pub initial: FxHashMap<u32, u8>,
    pub events: Vec<Event>,
    /// The bytes outside the stack that only volatile accesses touch.
    pub only_volatile: FxHashSet<u32>,
    /// The result registers, from r0 up.
    pub ending: Result<Vec<Bits>, Stop>,
    /// What was written after the last call.
    pub memory: Vec<(u32, Known)>,
    /// Roughly how many word-sized operations the run took.
    pub work: u64,
}

/// What a byte must hold.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub value: u8,
    pub undefined: u8,
}

impl Known {
    pub const ANYTHING: Known = Known { value: 0, undefined: 0xff };

    pub fn allows(self, byte: u8) -> bool {
        (self.value ^ byte) & !self.undefined == 0
    }
}

#[derive(Debug)]
pub enum Event {
    Volatile(Volatile),
    Call(Call),
}

/// One volatile access of the source. A translation may need several to cover its bytes.
#[derive(Debug)]
pub struct Volatile {
    pub is_store: bool,
    pub on_stack: bool,
    pub bytes: Vec<(u32, Known)>,
}

#[derive(Debug, Default)]
pub struct Call {
    pub callee: u32,
    pub arguments: Vec<(Location, Bits)>,
    /// What was written outside the stack since the call before.
    pub memory: Vec<(u32, Known)>,
    /// For an argument that points into the stack, by its index: the first bytes that it points at.
    pub pointees: Vec<(usize, Vec<Known>)>,
    /// What the callee writes: an argument's index, an offset from where that points, and a byte.
    pub writes: Vec<(usize, u32, u8)>,
    pub results: Vec<u32>,
}

impl Script {
    /// How many events a translation is held to, or `None` if it is held to the ending as well.
    ///
    /// A declared function need not return. So when the source goes on to something undefined, or runs out of
    /// budget, everything up to its last call still counts.
    pub fn cut(&self) -> Option<usize> {
        let last_call = || self.events.iter().rposition(|event| matches!(event, Event::Call(_)));
        (!matches!(self.ending, Ok(_) | Err(Stop::Trap))).then(|| last_call().map_or(0, |at| at + 1))
    }

    /// The end of the arguments on the stack. What lies above belongs to the caller.
    pub fn arguments_end(&self) -> u32 {
        let end = |(location, _): &(Location, u32)| if let Location::Stack(offset) = location { offset + 4 } else { 0 };
        self.stack_pointer + self.arguments.iter().map(end).max().unwrap_or(0)
    }
}
