//! The sixteen ways to compare two floats.
//!
//! Of two floats, the first is less, equal or greater, or else they are *unordered*, because one is a NaN. A condition
//! is the set of these four outcomes for which it holds. As in LLVM's `ISD::CondCode`, each outcome is one bit.

use std::cmp::Ordering;
use std::fmt;

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;

/// By the set of outcomes, as `fcmp` names them. A name that starts with `o` fails for a NaN, and one with `u` holds.
const PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatCondition(u8);

impl FloatCondition {
    pub const FALSE: FloatCondition = FloatCondition(0);
    pub const OEQ: FloatCondition = FloatCondition(EQUAL);
    pub const OGT: FloatCondition = FloatCondition(GREATER);
    pub const OGE: FloatCondition = FloatCondition(GREATER | EQUAL);
    pub const OLT: FloatCondition = FloatCondition(LESS);
    pub const OLE: FloatCondition = FloatCondition(LESS | EQUAL);
    pub const UO: FloatCondition = FloatCondition(UNORDERED);
    pub const UEQ: FloatCondition = FloatCondition(UNORDERED | EQUAL);
    pub const ULE: FloatCondition = FloatCondition(UNORDERED | LESS | EQUAL);

    pub fn all() -> impl Iterator<Item = FloatCondition> {
        (0..16).map(FloatCondition)
    }

    /// As `fcmp` names it.
    pub fn predicate(self) -> &'static str {
        PREDICATES[usize::from(self.0)]
    }

    /// Reads a name that a dump prints, such as `setolt`. Where no NaN can occur LLVM prints `setlt`, and either reading
    /// of that is right.
    pub fn named(name: &str) -> Option<FloatCondition> {
        let ordered = name.replacen("set", "seto", 1);
        FloatCondition::all().find(|condition| [name, &ordered].contains(&condition.to_string().as_str()))
    }

    /// It holds for a NaN if this one does not, so the inverse of `<` is not `>=`.
    pub fn inverse(self) -> FloatCondition {
        FloatCondition(self.0 ^ (EQUAL | GREATER | LESS | UNORDERED))
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> FloatCondition {
        let tells_them_apart = matches!(self.0 & (GREATER | LESS), GREATER | LESS);
        if tells_them_apart { FloatCondition(self.0 ^ (GREATER | LESS)) } else { self }
    }

    pub fn holds(self, left: f64, right: f64) -> bool {
        let outcome = match left.partial_cmp(&right) {
            Some(Ordering::Equal) => EQUAL,
            Some(Ordering::Greater) => GREATER,
            Some(Ordering::Less) => LESS,
            None => UNORDERED,
        };
        (self.0 & outcome) != 0
    }
}

/// As a dump prints it.
impl fmt::Display for FloatCondition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.predicate() {
            "ord" => f.write_str("seto"),
            "uno" => f.write_str("setuo"),
            predicate => write!(f, "set{predicate}"),
        }
    }
}
