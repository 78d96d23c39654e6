//! The arithmetic that the compiler does while it tries a rule: `when` conditions and `(const …)`.
//!
//! A constant from the graph keeps its type: it wraps, and compares as unsigned. A literal or a count is
//! a plain number, which takes the type of a constant that it meets.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

use super::Match;
use super::functions::Function;
use crate::dag::{Condition, Dag, Detail, SDValue, Slot};
use crate::phases::context::Context;
use crate::support::int::Int;

/// What a name or an expression stands for, as far as can be told before the rule runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Value,
    Flags,
    Number,
    Test,
    Truth,
    Slot,
    Symbol,
    Block,
    Table,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Class::Value => "a value",
            Class::Flags => "the flags",
            Class::Number => "a constant",
            Class::Test => "a comparison such as `seteq`",
            Class::Truth => "true or false",
            Class::Slot => "a stack slot",
            Class::Symbol => "a symbol",
            Class::Block => "a block",
            Class::Table => "a jump table",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Value(SDValue),
    Int(Int),
    Number(i128),
    Test(Condition),
    Truth(bool),
    Slot(Slot),
}

#[derive(Clone, Debug)]
pub enum Expression {
    Literal(Datum),
    /// The node that the variable matched.
    Node(usize),
    /// What is in the leaf that the variable matched.
    Content(usize),
    /// The width of the node being rewritten.
    Width,
    Unary(char, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Call(&'static Function, Vec<Expression>),
}

impl Datum {
    /// What a leaf holds, or else the datum itself.
    pub fn content(&self, dag: &Dag) -> Datum {
        let Datum::Value(value) = self else { return self.clone() };
        match &dag[*value].detail {
            Detail::Int(int) => Datum::Int(int.clone()),
            Detail::Condition(test) => Datum::Test(*test),
            Detail::Width(width) => Datum::Number((*width).into()),
            _ => self.clone(),
        }
    }

    pub fn to_int(&self, width: u32) -> Option<Int> {
        match self {
            Datum::Int(int) => Some(int.zext(width)),
            Datum::Number(number) => Some(Int::new(width, *number)),
            _ => None,
        }
    }

    pub fn to_count(&self) -> Option<u32> {
        match self {
            Datum::Int(int) => int.to_u32(),
            Datum::Number(number) => u32::try_from(*number).ok(),
            _ => None,
        }
    }

    pub fn equals(&self, other: &Datum) -> bool {
        match (self, other) {
            (Datum::Int(_) | Datum::Number(_), Datum::Int(_) | Datum::Number(_)) => {
                self.compare(other).is_some_and(Ordering::is_eq)
            }
            _ => self == other,
        }
    }

    fn compare(&self, other: &Datum) -> Option<Ordering> {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => Some(a.cmp(b)),
            // A plain number too big for the constant's type is still bigger.
            (Datum::Int(int), Datum::Number(number)) if *number >= 0 => {
                let is_huge = int.width() - int.leading_zeros() > 128;
                Some(if is_huge { Ordering::Greater } else { int.low_u128().cmp(&number.cast_unsigned()) })
            }
            (Datum::Number(_), Datum::Int(_)) => other.compare(self).map(Ordering::reverse),
            _ => self.with_one_type(other).map(|(a, b)| a.cmp_unsigned(&b)),
        }
    }

    /// Both at the wider of their types.
    fn with_one_type(&self, other: &Datum) -> Option<(Int, Int)> {
        let width = [self, other]
            .iter()
            .filter_map(|datum| if let Datum::Int(int) = datum { Some(int.width()) } else { None })
            .max()?;
        Some((self.to_int(width)?, other.to_int(width)?))
    }
}

impl Expression {
    /// `None` where there is no answer, as for a division by zero. The rule then does not apply.
    pub fn evaluate(&self, cx: &Context, found: &Match) -> Option<Datum> {
        match self {
            Expression::Literal(datum) => Some(datum.clone()),
            Expression::Node(variable) => found.bound[*variable].clone(),
            Expression::Content(variable) => found.bound[*variable].as_ref().map(|datum| datum.content(&cx.dag)),
            Expression::Width => Some(Datum::Number(found.width(&cx.dag).into())),
            Expression::Unary(operator, operand) => match (operator, operand.evaluate(cx, found)?) {
                ('!', Datum::Truth(truth)) => Some(Datum::Truth(!truth)),
                ('-', Datum::Int(int)) => Some(Datum::Int(int.neg())),
                ('~', Datum::Int(int)) => Some(Datum::Int(int.not())),
                ('-', Datum::Number(number)) => number.checked_neg().map(Datum::Number),
                ('~', Datum::Number(number)) => Some(Datum::Number(!number)),
                _ => None,
            },
            Expression::Binary(operator, operands) => match (*operator, operands[0].evaluate(cx, found)?) {
                ("&&", Datum::Truth(false)) => Some(Datum::Truth(false)),
                ("||", Datum::Truth(true)) => Some(Datum::Truth(true)),
                (_, left) => binary(operator, &left, &operands[1].evaluate(cx, found)?),
            },
            Expression::Call(function, arguments) => {
                let mut data: SmallVec<[Datum; 3]> = SmallVec::new();
                for argument in arguments {
                    data.push(argument.evaluate(cx, found)?);
                }
                (function.run)(&super::functions::Arguments { cx, found, data: &data })
            }
        }
    }
}

fn binary(operator: &str, left: &Datum, right: &Datum) -> Option<Datum> {
    let ordered = |holds: fn(Ordering) -> bool| left.compare(right).map(holds).map(Datum::Truth);
    match (operator, left, right) {
        ("&&" | "||", _, _) => Some(right.clone()),
        ("==" | "!=", _, _) => Some(Datum::Truth(left.equals(right) == (operator == "=="))),
        ("<", _, _) => ordered(Ordering::is_lt),
        ("<=", _, _) => ordered(Ordering::is_le),
        (">", _, _) => ordered(Ordering::is_gt),
        (">=", _, _) => ordered(Ordering::is_ge),
        ("<<", Datum::Int(int), _) => Some(Datum::Int(int.shl(right.to_count()?))),
        (">>", Datum::Int(int), _) => Some(Datum::Int(int.lshr(right.to_count()?))),
        ("<<", Datum::Number(number), _) => {
            number.checked_mul(2i128.checked_pow(right.to_count()?)?).map(Datum::Number)
        }
        (">>", Datum::Number(number), _) => Some(Datum::Number(number >> right.to_count()?.min(127))),
        (_, Datum::Number(a), Datum::Number(b)) => plain(operator, *a, *b).map(Datum::Number),
        _ => left.with_one_type(right).and_then(|(a, b)| wrapping(operator, &a, &b)).map(Datum::Int),
    }
}

fn plain(operator: &str, a: i128, b: i128) -> Option<i128> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        _ => Some(a ^ b),
    }
}

fn wrapping(operator: &str, a: &Int, b: &Int) -> Option<Int> {
    match operator {
        "+" => Some(a.add(b)),
        "-" => Some(a.sub(b)),
        "*" => Some(a.mul(b)),
        "/" => a.udiv(b),
        "%" => a.urem(b),
        "&" => Some(a.and(b)),
        "|" => Some(a.or(b)),
        _ => Some(a.xor(b)),
    }
}
