//! A number in a claim, which may be exact or a bound: `3`, `">= 2"`, `"< 5"`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, Unexpected, Visitor};

/// The longer signs come first, since the shorter ones start them.
const SIGNS: [(&str, &[Ordering]); 4] =
    [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("<", &[Less]), (">", &[Greater])];

#[derive(Debug)]
pub struct Amount {
    sign: &'static str,
    allowed: &'static [Ordering],
    number: usize,
}

impl Amount {
    pub fn allows(&self, found: usize) -> bool {
        self.allowed.contains(&found.cmp(&self.number))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.sign, self.number)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        deserializer.deserialize_any(AmountVisitor)
    }
}

struct AmountVisitor;

impl Visitor<'_> for AmountVisitor {
    type Value = Amount;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a count, or a bound such as \">= 2\"")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Amount, E> {
        let count = usize::try_from(number).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))?;
        Ok(Amount { sign: "", allowed: &[Equal], number: count })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Amount, E> {
        for (sign, allowed) in SIGNS {
            if let Some(digits) = text.strip_prefix(sign)
                && let Ok(number) = digits.trim().parse()
            {
                return Ok(Amount { sign, allowed, number });
            }
        }
        Err(E::invalid_value(Unexpected::Str(text), &self))
    }
}
