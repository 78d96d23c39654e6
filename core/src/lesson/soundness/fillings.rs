//! What may stand for a name in a rule's `match`. In each list, neighbours differ as little as they can.

use super::template::{BlankKind, Template};
use crate::dag::Condition;
use crate::pattern::Case;
use crate::support::int::Int;

#[derive(Clone)]
pub enum Filling {
    /// An argument, of which nothing is known.
    Argument,
    /// An argument with only the bits of this mask kept.
    Masked(Int),
    /// An argument shifted right by this much, with copies of its sign bit.
    SignFilled(u32),
    Constant(Int),
    Comparison(Condition),
}

pub fn for_each_blank(template: &Template, case: &Case) -> Vec<Vec<Filling>> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words: Vec<&str> = case.conditions.iter().flat_map(|(_, text)| text.split(|c| !is_in_word(c))).collect();
    let mut lists = Vec::new();
    for blank in &template.blanks {
        let is_asked_about = blank.variable.is_some_and(|variable| words.contains(&&*case.variables[variable]));
        lists.push(match blank.kind {
            BlankKind::Value if is_asked_about => values(blank.width),
            BlankKind::Value => vec![Filling::Argument],
            BlankKind::Constant => constants(blank.width, &words),
            BlankKind::Comparison => comparisons(),
        });
    }
    lists
}

/// A condition can ask whether a value is a constant, and what is known of its bits.
fn values(width: u32) -> Vec<Filling> {
    let mut values: Vec<Filling> = [1, 10, -1].map(|number| Filling::Constant(Int::new(width, number))).into();
    for bits in 1..width {
        values.push(Filling::Masked(Int::low_bits(width, bits)));
    }
    values.push(Filling::Argument);
    for amount in 1..width {
        values.push(Filling::SignFilled(amount));
    }
    for zeros in [1, width / 4, width / 2] {
        values.push(Filling::Masked(Int::low_bits(width, zeros).not()));
    }
    values
}

/// Every shift amount, and the numbers around each power of two, its negative, and each literal of the conditions.
fn constants(width: u32, words: &[&str]) -> Vec<Filling> {
    let mut centres: Vec<i128> = (0..=i128::from(width)).collect();
    for bit in 0..width {
        centres.extend([1 << bit, -(1 << bit)]);
    }
    for literal in words.iter().filter_map(|word| literal(word)) {
        centres.extend([literal, -literal]);
    }
    let mut constants = Vec::new();
    for centre in centres {
        constants.extend([centre - 1, centre, centre + 1].map(|number| Int::new(width, number)));
    }
    constants.sort_by(Int::cmp_unsigned);
    constants.dedup();
    constants.into_iter().map(Filling::Constant).collect()
}

fn literal(word: &str) -> Option<i128> {
    let number = match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => word.parse(),
    };
    number.ok().map(i128::from)
}

fn comparisons() -> Vec<Filling> {
    use Condition::*;
    [Eq, Ult, Ne, Lt, Ule, Le, Ugt, Gt, Uge, Ge].map(Filling::Comparison).into()
}
