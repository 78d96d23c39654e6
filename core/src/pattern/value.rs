//! What a variable or an expression of a rule stands for: its type when the rule is read, and its value when the
//! rule is tried.

use std::cmp::Ordering;
use std::fmt;

use crate::dag::{Condition, Dag, Detail, SDValue, Slot};
use crate::support::int::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleType {
    Value,
    Flags,
    Number,
    Test,
    Bool,
    Slot,
    Symbol,
    Block,
    Table,
}

impl fmt::Display for RuleType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            RuleType::Value => "a value",
            RuleType::Flags => "the flags",
            RuleType::Number => "a constant",
            RuleType::Test => "a comparison such as `seteq`",
            RuleType::Bool => "true or false",
            RuleType::Slot => "a stack slot",
            RuleType::Symbol => "a symbol",
            RuleType::Block => "a block",
            RuleType::Table => "a jump table",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum RuleValue {
    /// A result of a node of the graph.
    Value(SDValue),
    /// A constant from the graph. It keeps its type, so it wraps, and it compares as unsigned.
    Int(Int),
    /// A literal or a count. It takes the type of a constant that it meets.
    Number(i128),
    Test(Condition),
    Bool(bool),
    Slot(Slot),
}

impl RuleValue {
    pub fn as_value(&self) -> Option<SDValue> {
        if let RuleValue::Value(value) = self { Some(*value) } else { None }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, RuleValue::Int(_) | RuleValue::Number(_))
    }

    /// For a leaf of the graph, the constant, comparison or width in it. Anything else stays as it is.
    pub fn content(&self, dag: &Dag) -> RuleValue {
        let RuleValue::Value(value) = self else { return self.clone() };
        match &dag[*value].detail {
            Detail::Int(int) => RuleValue::Int(int.clone()),
            Detail::Condition(test) => RuleValue::Test(*test),
            Detail::Width(width) => RuleValue::Number((*width).into()),
            _ => self.clone(),
        }
    }

    pub fn to_int(&self, width: u32) -> Option<Int> {
        match self {
            RuleValue::Int(int) => Some(int.zext(width)),
            RuleValue::Number(number) => Some(Int::new(width, *number)),
            _ => None,
        }
    }

    pub fn to_count(&self) -> Option<u32> {
        match self {
            RuleValue::Int(int) => int.to_u32(),
            RuleValue::Number(number) => u32::try_from(*number).ok(),
            _ => None,
        }
    }

    /// Unlike `==`, this finds a constant equal to the plain number with its value.
    pub fn equals(&self, other: &RuleValue) -> bool {
        if self.is_numeric() && other.is_numeric() {
            self.compare(other) == Some(Ordering::Equal)
        } else {
            self == other
        }
    }

    /// `None` unless both are numeric.
    pub(super) fn compare(&self, other: &RuleValue) -> Option<Ordering> {
        match (self, other) {
            (RuleValue::Number(left), RuleValue::Number(right)) => Some(left.cmp(right)),
            (RuleValue::Number(_), RuleValue::Int(_)) => other.compare(self).map(Ordering::reverse),
            // The number is not wrapped first, so 256 is bigger than any `i8`.
            (RuleValue::Int(int), RuleValue::Number(number @ 0..)) => {
                let active_bits = int.width() - int.leading_zeros();
                if active_bits > 128 {
                    return Some(Ordering::Greater);
                }
                Some(int.low_u128().cmp(&number.cast_unsigned()))
            }
            _ => {
                let (left, right) = self.in_common_type(other)?;
                Some(left.cmp_unsigned(&right))
            }
        }
    }

    /// Both as constants of the wider of their types. At least one must have a type.
    pub(super) fn in_common_type(&self, other: &RuleValue) -> Option<(Int, Int)> {
        let width = match (self, other) {
            (RuleValue::Int(left), RuleValue::Int(right)) => left.width().max(right.width()),
            (RuleValue::Int(only), _) | (_, RuleValue::Int(only)) => only.width(),
            _ => return None,
        };
        Some((self.to_int(width)?, other.to_int(width)?))
    }
}
