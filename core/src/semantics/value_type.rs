//! The type of one value in a graph: LLVM's `EVT`.
//!
//! The IR's pointers and structures do not get this far. A pointer is an integer, and a structure is its fields.

use std::fmt;

use super::FloatType;

/// Text may name no wider integer, and no longer vector.
const WIDEST_NAMED_INTEGER: u32 = 1024;
const MOST_NAMED_LANES: u32 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    Int(u32),
    Float(FloatType),
    /// With the number of its lanes.
    Vector(ElementType, u32),
    /// Orders side effects, and carries no data.
    Chain,
    /// Ties two nodes together, so that nothing is scheduled between them.
    Glue,
    /// A block, a condition or a type used as an operand. LLVM prints this as `ch` too.
    Other,
    /// A register mask.
    Untyped,
}

/// What each lane of a vector holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementType {
    Int(u16),
    Float(FloatType),
}

impl ValueType {
    /// What one register holds.
    pub const WORD: ValueType = ValueType::Int(32);
    pub const F32: ValueType = ValueType::Float(FloatType::F32);
    pub const F64: ValueType = ValueType::Float(FloatType::F64);

    /// Whether it is one integer. A vector of them is not.
    pub fn is_integer(self) -> bool {
        self.integer_width().is_some()
    }

    pub fn is_float(self) -> bool {
        self.float_type().is_some()
    }

    pub fn is_vector(self) -> bool {
        matches!(self, ValueType::Vector(..))
    }

    pub fn is_float_or_vector(self) -> bool {
        self.is_float() || self.is_vector()
    }

    /// Whether a value of this type has bits, as a chain has not.
    pub fn is_data(self) -> bool {
        self.is_integer() || self.is_float_or_vector()
    }

    /// The number of bits, if this is an integer.
    pub fn integer_width(self) -> Option<u32> {
        if let ValueType::Int(width) = self { Some(width) } else { None }
    }

    pub fn float_type(self) -> Option<FloatType> {
        if let ValueType::Float(float) = self { Some(float) } else { None }
    }

    /// The number of bits, where a signature or a test has shown that this is an integer. To ask it of any other
    /// type is a bug, and panics: a rule for integers must not be let loose on a float.
    #[track_caller]
    pub fn width(self) -> u32 {
        self.integer_width().expect("only an integer has a width")
    }

    /// Of all its lanes together. Zero if it is no data.
    pub fn size_in_bits(self) -> u32 {
        self.lanes() * self.scalar_size_in_bits()
    }

    pub fn scalar_size_in_bits(self) -> u32 {
        match self.scalar_type() {
            ValueType::Int(width) => width,
            ValueType::Float(float) => float.bits(),
            _ => 0,
        }
    }

    /// The type of one lane. What is no vector is its own.
    pub fn scalar_type(self) -> ValueType {
        match self {
            ValueType::Vector(ElementType::Int(width), _) => ValueType::Int(width.into()),
            ValueType::Vector(ElementType::Float(float), _) => ValueType::Float(float),
            scalar => scalar,
        }
    }

    /// What is no vector counts as one lane.
    pub fn lanes(self) -> u32 {
        if let ValueType::Vector(_, lanes) = self { lanes } else { 1 }
    }

    /// The vector of this many of its `scalar_type`.
    #[track_caller]
    pub fn with_lanes(self, lanes: u32) -> ValueType {
        match self.scalar_type() {
            ValueType::Float(float) => ValueType::Vector(ElementType::Float(float), lanes),
            integer => ValueType::Vector(ElementType::Int(integer.width() as u16), lanes),
        }
    }

    /// The integer with as many bits.
    pub fn as_integer(self) -> ValueType {
        ValueType::Int(self.size_in_bits())
    }

    /// How many registers one lane is passed in. As in LLVM, an `i96` takes three alone, but four in a vector.
    pub fn words_per_lane(self) -> u32 {
        let words = self.scalar_size_in_bits().div_ceil(32);
        if self.is_vector() { words.next_power_of_two() } else { words }
    }

    /// How many registers it is passed in. Lanes never share one.
    pub fn words(self) -> u32 {
        self.lanes() * self.words_per_lane()
    }

    /// Reads `i8`, `f32` or `v4i16`.
    pub fn named(name: &str) -> Option<ValueType> {
        let number = |digits: &str, most: u32| digits.parse().ok().filter(|number| (1..=most).contains(number));
        match name.split_at_checked(1)? {
            ("i", digits) => Some(ValueType::Int(number(digits, WIDEST_NAMED_INTEGER)?)),
            ("f", digits) => Some(ValueType::Float(FloatType::with_bits(digits.parse().ok()?)?)),
            ("v", rest) => {
                let (lanes, element) = rest.split_at(rest.find(['i', 'f'])?);
                Some(ValueType::named(element)?.with_lanes(number(lanes, MOST_NAMED_LANES)?))
            }
            _ => None,
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ValueType::Int(width) => write!(f, "i{width}"),
            ValueType::Float(float) => write!(f, "f{}", float.bits()),
            ValueType::Vector(_, lanes) => write!(f, "v{lanes}{}", self.scalar_type()),
            ValueType::Chain | ValueType::Other => f.write_str("ch"),
            ValueType::Glue => f.write_str("glue"),
            ValueType::Untyped => f.write_str("Untyped"),
        }
    }
}
