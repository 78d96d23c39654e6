//! How big an input may be. Past any of these it is refused at once; `docs/input.md` lists them.

pub const SOURCE_BYTES: usize = 32 << 20;

/// How deep types and constants may nest. The parser recurses this far, and wasm's stack is small.
pub const NESTING: u32 = 64;

pub const INTEGER_BITS: u32 = 512;

/// The lanes of one vector, or of all the vectors in one value.
pub const LANES: u64 = 1 << 14;

/// The members of one aggregate that is used as a value. Aggregates in memory may have any number.
pub const LEAVES: u64 = 1024;

/// The numbers in all the constant aggregates and vectors that a module's instructions have as operands.
pub const CONSTANT_LEAVES: u64 = 1_000_000;

/// In one function. Far more would not fit the limit on nodes either, but would be slow to say so.
pub const INSTRUCTIONS: u32 = 400_000;

/// The size of any type that is allocated, indexed or copied.
pub const OBJECT_BYTES: u64 = (1 << 31) - 1;

/// The fixed-size allocas and `byval` arguments of one function, together.
pub const FRAME_BYTES: u64 = 1 << 28;

pub const ALIGNMENT: u64 = 1 << 29;
