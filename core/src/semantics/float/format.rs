//! How a float is laid out: a sign, a biased exponent, and the fraction that follows a hidden one.

use crate::support::int::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatType {
    F32,
    F64,
}

bitflags::bitflags! {
    /// The ten kinds of float, with the bits that `llvm.is.fpclass` gives them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FloatClasses: u32 {
        const SIGNALING_NAN = 1;
        const QUIET_NAN = 1 << 1;
        const NEGATIVE_INFINITY = 1 << 2;
        const NEGATIVE_NORMAL = 1 << 3;
        const NEGATIVE_SUBNORMAL = 1 << 4;
        const NEGATIVE_ZERO = 1 << 5;
        const POSITIVE_ZERO = 1 << 6;
        const POSITIVE_SUBNORMAL = 1 << 7;
        const POSITIVE_NORMAL = 1 << 8;
        const POSITIVE_INFINITY = 1 << 9;
    }
}

impl FloatType {
    pub fn with_bits(bits: u32) -> Option<FloatType> {
        [FloatType::F32, FloatType::F64].into_iter().find(|float| float.bits() == bits)
    }

    /// The type whose bits these are.
    #[track_caller]
    pub fn of(bits: &Int) -> FloatType {
        FloatType::with_bits(bits.width()).expect("a float has 32 or 64 bits")
    }

    pub fn bits(self) -> u32 {
        if self == FloatType::F32 { 32 } else { 64 }
    }

    pub fn fraction_bits(self) -> u32 {
        if self == FloatType::F32 { 23 } else { 52 }
    }

    /// What the exponent's field holds for 1.0.
    pub fn bias(self) -> u32 {
        if self == FloatType::F32 { 127 } else { 1023 }
    }

    pub fn sign_bit(self) -> Int {
        Int::sign_bit(self.bits())
    }

    /// Every bit of the exponent is set. Any greater magnitude is a NaN.
    pub fn infinity(self) -> Int {
        self.encode(f64::INFINITY)
    }

    /// The bit that is clear in a signaling NaN.
    pub fn quiet_bit(self) -> Int {
        Int::new(self.bits(), 1).shl(self.fraction_bits() - 1)
    }

    pub fn preferred_nan(self) -> Int {
        self.infinity().or(&self.quiet_bit())
    }

    /// The bits of the nearest float, with ties going to the even one.
    pub fn encode(self, value: f64) -> Int {
        match self {
            _ if value.is_nan() => self.preferred_nan(),
            FloatType::F32 => Int::new(32, (value as f32).to_bits().into()),
            FloatType::F64 => Int::new(64, value.to_bits().into()),
        }
    }

    /// The classes in the order of their magnitudes' bits: the least magnitude of each, and the class of a positive
    /// and of a negative float.
    pub fn classes_by_magnitude(self) -> [(Int, FloatClasses, FloatClasses); 6] {
        let one = Int::new(self.bits(), 1);
        [
            (Int::zero(self.bits()), FloatClasses::POSITIVE_ZERO, FloatClasses::NEGATIVE_ZERO),
            (one.clone(), FloatClasses::POSITIVE_SUBNORMAL, FloatClasses::NEGATIVE_SUBNORMAL),
            (one.shl(self.fraction_bits()), FloatClasses::POSITIVE_NORMAL, FloatClasses::NEGATIVE_NORMAL),
            (self.infinity(), FloatClasses::POSITIVE_INFINITY, FloatClasses::NEGATIVE_INFINITY),
            (self.infinity().add(&one), FloatClasses::SIGNALING_NAN, FloatClasses::SIGNALING_NAN),
            (self.preferred_nan(), FloatClasses::QUIET_NAN, FloatClasses::QUIET_NAN),
        ]
    }

    /// Reads what C or Rust would, such as `1.5`, `-0.0`, `1e-3`, `inf` and `nan`.
    pub fn parse(self, text: &str) -> Option<Int> {
        // Going through an `f64` would round twice.
        let value = if self == FloatType::F32 { text.parse::<f32>().ok()?.into() } else { text.parse().ok()? };
        Some(self.encode(value))
    }
}

impl FloatClasses {
    pub fn of(bits: &Int) -> FloatClasses {
        let float = FloatType::of(bits);
        let magnitude = bits.and(&float.sign_bit().not());
        let mut classes = float.classes_by_magnitude().into_iter().rev();
        let (_, positive, negative) =
            classes.find(|(least, ..)| magnitude.cmp_unsigned(least).is_ge()).expect("zero is the least of all");
        if bits.is_negative() { negative } else { positive }
    }
}

/// Exactly, unless it is a NaN.
pub fn float_value(bits: &Int) -> f64 {
    match FloatType::of(bits) {
        FloatType::F32 => f32::from_bits(bits.low_u128() as u32).into(),
        FloatType::F64 => f64::from_bits(bits.low_u128() as u64),
    }
}

/// The fewest digits that read back as the same float, as in `0.1`, `-0.0`, `1e21`, `inf` and `NaN`.
pub fn float_text(bits: &Int) -> String {
    let value = float_value(bits);
    if FloatType::of(bits) == FloatType::F32 { format!("{:?}", value as f32) } else { format!("{value:?}") }
}
