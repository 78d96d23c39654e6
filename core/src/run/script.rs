//! What a run of the source did that can be seen from outside, and so what every translation must do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abi::{ArgumentLocation, ResultShape};
use super::random::Seed;
use super::value::RunValue;
use super::world::Stop;

#[derive(Debug)]
pub struct Script {
    pub seed: Seed,
    pub stack_pointer: u32,
    /// The words that the function is called with.
    pub arguments: Vec<(ArgumentLocation, u32)>,
    pub result_shape: ResultShape,
    /// The bytes that were drawn because the source read them before it wrote them.
    pub initial: FxHashMap<u32, u8>,
    pub events: Vec<Event>,
    /// The bytes outside the stack that only volatile accesses touch.
    pub only_volatile: FxHashSet<u32>,
    /// The first result registers.
    pub ending: Result<Vec<RunValue>, Stop>,
    /// What was written after the last call.
    pub memory: Vec<(u32, ExpectedByte)>,
    /// Roughly how many word-sized operations the run took.
    pub work: u64,
    /// The most stack that its objects took at once.
    pub stack_bytes: u32,
}

/// What a byte must hold.
#[derive(Clone, Copy, Debug)]
pub struct ExpectedByte {
    pub value: u8,
    pub undefined: u8,
}

impl ExpectedByte {
    pub const ANYTHING: ExpectedByte = ExpectedByte { value: 0, undefined: 0xff };

    pub fn allows(self, byte: u8) -> bool {
        (self.value ^ byte) & !self.undefined == 0
    }
}

#[derive(Debug)]
pub enum Event {
    Volatile(VolatileAccess),
    Call(ExternalCall),
}

/// One volatile access of the source. A translation may need several to cover its bytes.
#[derive(Debug)]
pub struct VolatileAccess {
    pub is_store: bool,
    pub on_stack: bool,
    pub bytes: Vec<(u32, ExpectedByte)>,
}

#[derive(Debug, Default)]
pub struct ExternalCall {
    pub callee: u32,
    pub arguments: Vec<(ArgumentLocation, RunValue)>,
    /// What was written outside the stack since the call before.
    pub memory: Vec<(u32, ExpectedByte)>,
    /// For an argument that points into the stack, by its index: the first bytes that it points at.
    pub pointees: Vec<(usize, Vec<ExpectedByte>)>,
    /// What the callee writes: an argument's index, an offset from where that points, and a byte.
    pub writes: Vec<(usize, u32, u8)>,
    pub results: Vec<u32>,
}

impl Script {
    /// Of a run that has done nothing yet.
    pub fn new(seed: Seed, stack_pointer: u32) -> Script {
        Script {
            seed,
            stack_pointer,
            arguments: Vec::new(),
            result_shape: ResultShape::default(),
            initial: FxHashMap::default(),
            events: Vec::new(),
            only_volatile: FxHashSet::default(),
            ending: Ok(Vec::new()),
            memory: Vec::new(),
            work: 0,
            stack_bytes: 0,
        }
    }

    /// Whether a translation is held to anything at all.
    pub fn is_comparable(&self) -> bool {
        self.cut() != Some(0)
    }

    /// The bytes that the arguments on the stack put there.
    pub fn stack_arguments(&self, big_endian: bool) -> Vec<(u32, u8)> {
        let mut bytes = Vec::new();
        for &(location, word) in &self.arguments {
            if let ArgumentLocation::Stack(offset) = location {
                let word = if big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
                bytes.extend((self.stack_pointer + offset..).zip(word));
            }
        }
        bytes
    }

    /// How many events a translation is held to, or `None` if it is held to the ending as well.
    ///
    /// A declared function need not return. So when the source goes on to something undefined, or runs out of
    /// budget, everything up to its last call still counts.
    pub fn cut(&self) -> Option<usize> {
        if matches!(self.ending, Ok(_) | Err(Stop::Trap)) {
            return None;
        }
        let last_call = self.events.iter().rposition(|event| matches!(event, Event::Call(_)));
        Some(last_call.map_or(0, |at| at + 1))
    }

    /// The end of the arguments on the stack. What lies above belongs to the caller.
    pub fn arguments_end(&self) -> u32 {
        let end = |(location, _): &(ArgumentLocation, u32)| {
            if let ArgumentLocation::Stack(offset) = location { offset + 4 } else { 0 }
        };
        self.stack_pointer + self.arguments.iter().map(end).max().unwrap_or(0)
    }
}
