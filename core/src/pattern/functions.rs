//! The functions that a rule may call. Each is a line or two of Rust.

use super::{Class, Datum, Match};
use crate::dag::{Condition, Extension, KnownBits, SDValue};
use crate::phases::context::Context;
use crate::support::int::Int;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// What it gives, for the editor to show.
    pub meaning: &'static str,
    pub parameters: &'static [Class],
    pub result: Class,
    pub run: fn(&Arguments) -> Option<Datum>,
}

pub struct Arguments<'a> {
    pub cx: &'a Context<'a>,
    pub found: &'a Match,
    pub data: &'a [Datum],
}

impl Arguments<'_> {
    /// A plain number takes the type of the node being rewritten.
    fn int(&self, index: usize) -> Option<Int> {
        match &self.data[index] {
            Datum::Int(int) => Some(int.clone()),
            number => number.to_int(self.width()),
        }
    }

    fn count(&self, index: usize) -> Option<u32> {
        self.data[index].to_count()
    }

    fn value(&self, index: usize) -> Option<SDValue> {
        if let Datum::Value(value) = self.data[index] { Some(value) } else { None }
    }

    fn known(&self, index: usize) -> Option<KnownBits> {
        self.value(index).map(|value| self.cx.dag.known_bits(value))
    }

    fn test(&self, index: usize) -> Option<Condition> {
        if let Datum::Test(test) = self.data[index] { Some(test) } else { None }
    }

    fn width(&self) -> u32 {
        self.found.width(&self.cx.dag)
    }
}

fn truth(holds: bool) -> Option<Datum> {
    Some(Datum::Truth(holds))
}

fn count(count: u32) -> Option<Datum> {
    Some(Datum::Number(count.into()))
}

/// Whether the ones are one unbroken run.
fn is_field(int: &Int) -> bool {
    !int.is_zero() && int.leading_zeros() + int.count_ones() + int.trailing_zeros() == int.width()
}

macro_rules! functions {
    ($($(#[doc = $meaning:literal])* $name:ident($($parameter:ident),*) -> $result:ident = $run:expr;)*) => {
        pub static FUNCTIONS: &[Function] = &[$(
            Function {
                name: stringify!($name),
                meaning: concat!($($meaning),*),
                parameters: &[$(Class::$parameter),*],
                result: Class::$result,
                run: $run,
            }
        ),*];
    };
}

functions! {
    /// Whether exactly one bit is set.
    is_power_of_two(Number) -> Truth = |a| truth(a.int(0)?.is_power_of_two());
    /// Whether the ones are one run that starts at bit 0.
    is_low_mask(Number) -> Truth = |a| a.int(0).and_then(|int| truth(is_field(&int) && int.bit(0)));
    /// Whether the ones are one run.
    is_field(Number) -> Truth = |a| truth(is_field(&a.int(0)?));
    /// Whether the top bit is set.
    is_negative(Number) -> Truth = |a| truth(a.int(0)?.is_negative());
    /// The place of the highest one.
    log2(Number) -> Number = |a| a.int(0).and_then(|int| count((int.width() - 1).checked_sub(int.leading_zeros())?));
    /// The number of ones.
    count_ones(Number) -> Number = |a| count(a.int(0)?.count_ones());
    /// The number of zeros above the highest one.
    leading_zeros(Number) -> Number = |a| count(a.int(0)?.leading_zeros());
    /// The number of zeros below the lowest one.
    trailing_zeros(Number) -> Number = |a| count(a.int(0)?.trailing_zeros());
    /// Its signed value, as a plain number.
    signed(Number) -> Number = |a| a.int(0)?.signed().try_into().ok().map(Datum::Number);
    /// A constant with that many of its lowest bits set.
    low_mask(Number) -> Number = |a| Some(Datum::Int(Int::low_bits(a.width(), a.count(0)?)));
    /// Only its lowest eight bits that start at an even place and hold a one.
    low_byte(Number) -> Number = |a| a.int(0).map(|int| Datum::Int(int.and(&Int::new(int.width(), 255).shl(int.trailing_zeros() & !1))));
    /// The smaller count.
    min(Number, Number) -> Number = |a| count(a.count(0)?.min(a.count(1)?));
    /// The constant, zero-extended or truncated to that many bits.
    zext(Number, Number) -> Number = |a| Some(Datum::Int(a.int(0)?.zext(a.count(1).filter(|width| (1..=1024).contains(width))?)));

    /// The test that holds when this one does not.
    inverse(Test) -> Test = |a| Some(Datum::Test(a.test(0)?.inverse()));
    /// The same test with its operands exchanged.
    swapped(Test) -> Test = |a| Some(Datum::Test(a.test(0)?.swapped()));
    /// Whether it is seteq or setne.
    is_equality(Test) -> Truth = |a| truth(a.test(0)?.is_equality());
    /// Whether it orders signed numbers.
    is_signed(Test) -> Truth = |a| truth(a.test(0)?.is_signed());

    /// The width of its type.
    width_of(Value) -> Number = |a| count(a.cx.dag.width(a.value(0)?));
    /// Whether exactly one edge uses it.
    one_use(Value) -> Truth = |a| truth(a.cx.dag.has_one_use(a.value(0)?));
    /// Whether it is a constant.
    is_constant(Value) -> Truth = |a| truth(a.cx.dag.as_constant(a.value(0)?).is_some());
    /// Whether a load or a store uses it as its address.
    is_address(Value) -> Truth = |a| truth(a.cx.dag.is_address(a.value(0)?));
    /// Its width, less the top bits that are known to be zero.
    active_bits(Value) -> Number = |a| count(a.known(0)?.active_bits());
    /// How many top bits are known to equal the sign bit, that one included.
    sign_bits(Value) -> Number = |a| count(a.cx.dag.sign_bits(a.value(0)?));
    /// Whether its sign bit is known to be zero.
    is_non_negative(Value) -> Truth = |a| truth(a.known(0)?.is_non_negative());
    /// Whether it is known to be the sign extension of that many of its lowest bits.
    is_sign_extended(Value, Number) -> Truth = |a| truth(a.cx.dag.is_extended(a.value(0)?, a.count(1)?, Extension::Sign));
    /// Whether each bit is known to be zero in one of the two.
    no_common_bits(Value, Value) -> Truth = |a| truth(a.known(0)?.is_disjoint_from(a.known(1)?));

    /// Whether that result of the node being rewritten, from 0, has a user.
    result_is_used(Number) -> Truth = |a| {
        let result = a.cx.dag.results(a.found.root).get(a.count(0)? as usize).copied();
        truth(result.is_some_and(|result| a.cx.dag.is_used(result)))
    };
    /// Whether type legalization has run.
    types_are_legal() -> Truth = |a| truth(a.cx.legal_types());
    /// Whether operation legalization has run.
    operations_are_legal() -> Truth = |a| truth(a.cx.legal_operations());
}
