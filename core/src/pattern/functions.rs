//! The functions that a rule may call. Each is a line or two of Rust.

use super::{Class, Datum, Match};
use crate::context::Context;
use crate::dag::{Condition, Extension, KnownBits, Value};
use crate::int::Int;
use crate::trace::Phase;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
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

    fn value(&self, index: usize) -> Option<Value> {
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
    ($($name:ident($($parameter:ident),*) -> $result:ident = $run:expr;)*) => {
        pub static FUNCTIONS: &[Function] = &[$(
            Function { name: stringify!($name), parameters: &[$(Class::$parameter),*], result: Class::$result, run: $run }
        ),*];
    };
}

functions! {
    is_power_of_two(Number) -> Truth = |a| truth(a.int(0)?.is_power_of_two());
    is_low_mask(Number) -> Truth = |a| a.int(0).and_then(|int| truth(is_field(&int) && int.bit(0)));
    is_field(Number) -> Truth = |a| truth(is_field(&a.int(0)?));
    is_negative(Number) -> Truth = |a| truth(a.int(0)?.is_negative());
    log2(Number) -> Number = |a| a.int(0).and_then(|int| count((int.width() - 1).checked_sub(int.leading_zeros())?));
    count_ones(Number) -> Number = |a| count(a.int(0)?.count_ones());
    leading_zeros(Number) -> Number = |a| count(a.int(0)?.leading_zeros());
    trailing_zeros(Number) -> Number = |a| count(a.int(0)?.trailing_zeros());
    signed(Number) -> Number = |a| a.int(0)?.signed().try_into().ok().map(Datum::Number);
    low_mask(Number) -> Number = |a| Some(Datum::Int(Int::low_bits(a.width(), a.count(0)?)));
    min(Number, Number) -> Number = |a| count(a.count(0)?.min(a.count(1)?));
    zext(Number, Number) -> Number = |a| Some(Datum::Int(a.int(0)?.zext(a.count(1).filter(|width| (1..=1024).contains(width))?)));

    inverse(Test) -> Test = |a| Some(Datum::Test(a.test(0)?.inverse()));
    swapped(Test) -> Test = |a| Some(Datum::Test(a.test(0)?.swapped()));
    is_equality(Test) -> Truth = |a| truth(a.test(0)?.is_equality());
    is_signed(Test) -> Truth = |a| truth(a.test(0)?.is_signed());

    width_of(Value) -> Number = |a| count(a.cx.dag.width(a.value(0)?));
    one_use(Value) -> Truth = |a| truth(a.cx.dag.has_one_use(a.value(0)?));
    is_constant(Value) -> Truth = |a| truth(a.cx.dag.as_constant(a.value(0)?).is_some());
    is_address(Value) -> Truth = |a| truth(a.cx.dag.is_address(a.value(0)?));
    active_bits(Value) -> Number = |a| count(a.known(0)?.active_bits());
    sign_bits(Value) -> Number = |a| count(a.cx.dag.sign_bits(a.value(0)?));
    is_non_negative(Value) -> Truth = |a| truth(a.known(0)?.is_non_negative());
    is_sign_extended(Value, Number) -> Truth = |a| truth(a.cx.dag.is_extended(a.value(0)?, a.count(1)?, Extension::Sign));
    no_common_bits(Value, Value) -> Truth = |a| truth(a.known(0)?.is_disjoint_from(a.known(1)?));

    result_is_used(Number) -> Truth = |a| {
        let result = a.cx.dag.results(a.found.root).get(a.count(0)? as usize).copied();
        truth(result.is_some_and(|result| a.cx.dag.is_used(result)))
    };
    types_are_legal() -> Truth = |a| truth(a.cx.recorder.phase >= Phase::CombineLt);
    operations_are_legal() -> Truth = |a| truth(a.cx.recorder.phase >= Phase::Combine2);
}
