//! What legalization does with each operation at each width.

use std::fmt;

use super::{by_name, operations};
use crate::dag::{Op, Sort};
use crate::request::TargetName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The target has it.
    Legal,
    /// Do it in a wider type.
    Promote,
    /// Make it of other operations, or of halves.
    Expand,
    /// The target has code of its own to replace it.
    Custom,
    /// Call this function of the runtime library.
    LibCall(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct ActionRow {
    pub ops: &'static [Op],
    pub width: u32,
    pub action: Action,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Legal => f.pad("legal"),
            Action::Promote => f.pad("promote"),
            Action::Expand => f.pad("expand"),
            Action::Custom => f.pad("custom"),
            Action::LibCall(name) => f.pad(&format!("libcall {name}")),
        }
    }
}

/// The target's legalize actions as a table for people: an operation a row, a type a column.
pub fn action_table(target: TargetName) -> String {
    let target = by_name(target);
    let mut table = format!("{:20}{:10}{:28}{:28}{}\n", "operation", "i8", "i32", "i64", "i128");
    for op in operations() {
        let has_widths = op
            .signature()
            .is_some_and(|signature| signature.operands.iter().any(|(_, sort)| matches!(sort, Sort::T | Sort::U)));
        let [narrow, word, double, wide] = [8, 32, 64, 128].map(|width| target.action(op, width));
        table += &match has_widths {
            true => format!("{:20}{narrow:10}{word:28}{double:28}{wide}\n", op.name()),
            false => format!("{:30}{word}\n", op.name()),
        };
    }
    table
}
