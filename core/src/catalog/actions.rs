//! A target's legalize actions, as the table that the learner reads.

use serde::Serialize;
use strum::IntoEnumIterator;

use crate::dag::{Op, Sort, Type};
use crate::request::TargetName;
use crate::target::{ActionKind, ActionTable};
use crate::targets;

/// A narrow type, a word, and two wide types.
const COLUMNS: [Type; 4] = [Type::Int(8), Type::WORD, Type::Int(64), Type::Int(128)];

/// What legalization does with one operation on one integer type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ActionCell {
    pub op: &'static str,
    pub width: u32,
    pub action: ActionKind,
    /// For a `libcall`.
    pub function: Option<&'static str>,
    /// What a Request's `actions` may set it to, under the key `OP.iWIDTH`.
    pub choices: Vec<ActionKind>,
}

impl ActionCell {
    fn of(table: &ActionTable, op: Op, ty: Type) -> Option<ActionCell> {
        Some(ActionCell {
            op: op.name(),
            width: ty.width(),
            action: table.kind(op, ty)?,
            function: table.libcall(op, ty).map(|libcall| libcall.name),
            choices: table.choices(op, ty).into_iter().map(ActionKind::from).collect(),
        })
    }
}

/// A target's own legalize actions, for a narrow type, a word and two wide types.
pub fn actions(name: TargetName) -> Vec<ActionCell> {
    let table = ActionTable::new(targets::by_name(name));
    let mut cells = Vec::new();
    for op in Op::iter() {
        for &ty in types_taken_by(op) {
            cells.extend(ActionCell::of(&table, op, ty));
        }
    }
    cells
}

/// Leaves, copies and the marks around a call have no row.
fn types_taken_by(op: Op) -> &'static [Type] {
    let Some(signature) = op.signature() else { return &[] };
    if signature.open || signature.operands.is_empty() {
        return &[];
    }
    let takes_any_integer = signature.operands.iter().any(|(_, sort)| matches!(sort, Sort::T | Sort::U));
    if takes_any_integer || op == Op::Load { &COLUMNS } else { &[Type::WORD] }
}
