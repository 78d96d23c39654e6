//! The type of one result of a node: LLVM's `EVT`.
//!
//! The IR's pointers and structures do not get this far. The builder turns them into integers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    Int(u32),
    /// Orders side effects, and carries no data.
    Chain,
    /// Ties two nodes together, so that nothing is scheduled between them.
    Glue,
    /// A block, a condition or a type used as an operand. LLVM prints this as `ch` too.
    Other,
    /// A register mask.
    Untyped,
}

impl Type {
    /// What one register holds.
    pub const WORD: Type = Type::Int(32);

    pub fn is_integer(self) -> bool {
        self.integer_width().is_some()
    }

    /// The number of bits, if this is an integer.
    pub fn integer_width(self) -> Option<u32> {
        match self {
            Type::Int(width) => Some(width),
            Type::Chain | Type::Glue | Type::Other | Type::Untyped => None,
        }
    }

    /// The number of bits, where a signature or a test has shown that this is an integer. To ask it of any other
    /// type is a bug, and panics: a made-up width would let that type pass for a legal or a small one.
    #[track_caller]
    pub fn width(self) -> u32 {
        self.integer_width().expect("only an integer has a width")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int(width) => write!(f, "i{width}"),
            Type::Chain | Type::Other => f.write_str("ch"),
            Type::Glue => f.write_str("glue"),
            Type::Untyped => f.write_str("Untyped"),
        }
    }
}
