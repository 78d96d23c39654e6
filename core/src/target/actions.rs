//! What legalization does with each operation at each width, and what the learner may change of that.

use std::fmt;

use serde::Serialize;
use strum::{IntoEnumIterator, VariantArray};

use super::Target;
use crate::dag::{Op, Sort};
use crate::request::TargetName;
use crate::targets::by_name;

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
        f.write_str(match self {
            Action::Legal => "legal",
            Action::Promote => "promote",
            Action::Expand => "expand",
            Action::Custom => "custom",
            Action::LibCall(_) => "libcall",
        })
    }
}

/// One cell of the table that the learner reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ActionCell {
    pub op: &'static str,
    pub width: u32,
    pub action: String,
    /// For a `libcall`.
    pub function: Option<&'static str>,
    /// What a Request's `actions` may set it to, under the key `OP.iWIDTH`.
    pub choices: Vec<String>,
}

/// A target's own legalize actions, for a narrow type, a word and two wide types.
pub fn actions(name: TargetName) -> Vec<ActionCell> {
    let target = by_name(name);
    let mut cells = Vec::new();
    for (op, signature) in
        Op::iter().filter_map(|op| Some((op, op.signature()?))).filter(|(_, signature)| !signature.open)
    {
        let has_widths = signature.operands.iter().any(|(_, sort)| matches!(sort, Sort::T | Sort::U)) || op == Op::Load;
        for width in
            [8, 32, 64, 128].into_iter().filter(|width| has_widths || *width == 32 && !signature.operands.is_empty())
        {
            let action = target.action(op, width);
            let function = if let Action::LibCall(function) = action { Some(function) } else { None };
            let choices = choices(target, op, width).iter().map(Action::to_string).collect();
            cells.push(ActionCell { op: op.name(), width, action: action.to_string(), function, choices });
        }
    }
    cells
}

/// A type decides whether it is promoted or halved, so only a word can be called legal. A choice need not
/// lead anywhere: calling `udiv` legal ends in "Cannot select".
fn choices(target: &dyn Target, op: Op, width: u32) -> Vec<Action> {
    let has_lowering = target.family().lowerings.iter().any(|rule| rule.looks_at(op));
    let library = TargetName::VARIANTS
        .iter()
        .map(|name| by_name(*name).action(op, width))
        .find(|action| matches!(action, Action::LibCall(_)));
    match width {
        _ if matches!(op, Op::Load | Op::Store)
            || op.signature().is_none_or(|signature| signature.open || signature.operands.is_empty()) =>
        {
            Vec::new()
        }
        32 => [Action::Legal, Action::Expand]
            .into_iter()
            .chain(has_lowering.then_some(Action::Custom))
            .chain(library)
            .collect(),
        _ => library.map_or(Vec::new(), |library| vec![Action::Expand, library]),
    }
}

/// Reads a setting such as `mul.i64` = `libcall`.
pub fn changed_action(target: &dyn Target, key: &str, value: &str) -> Result<(Op, u32, Action), String> {
    let (op, width) = key
        .split_once(".i")
        .and_then(|(op, width)| op.parse().ok().zip(width.parse().ok()))
        .ok_or_else(|| format!("`{key}` is not an operation and a type, such as `mul.i64`"))?;
    let choices = choices(target, op, width);
    let names: Vec<String> = choices.iter().map(Action::to_string).collect();
    match names.iter().position(|name| name == value) {
        Some(index) => Ok((op, width, choices[index])),
        None if names.is_empty() => Err(format!("the action for `{key}` cannot be changed")),
        None => Err(format!("the action for `{key}` cannot be `{value}`; it can be {}", names.join(", "))),
    }
}
