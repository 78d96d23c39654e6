//! The type legalizer's actions, as its lines and its errors name them.

use super::Line;

/// A way to get rid of a type for which the target has no registers.
pub struct TypeAction {
    /// How its labels start, in lower case and without spaces.
    start: &'static str,
    /// As in "LLVM cannot promote".
    pub verb: &'static str,
    does: &'static str,
    how: &'static str,
    /// The file of LLVM that has it.
    pub file: &'static str,
}

const ACTIONS: &[TypeAction] = &[
    TypeAction {
        start: "promoteinteger",
        verb: "promote",
        does: "promotes",
        how: "the integer is held in a wider one",
        file: "LegalizeIntegerTypes.cpp",
    },
    TypeAction {
        start: "expandinteger",
        verb: "expand",
        does: "expands",
        how: "the integer is held as a low and a high half",
        file: "LegalizeIntegerTypes.cpp",
    },
    TypeAction {
        start: "softenfloat",
        verb: "soften",
        does: "softens",
        how: "the float is held as an integer, and arithmetic on it calls the library",
        file: "LegalizeFloatTypes.cpp",
    },
    TypeAction {
        start: "expandfloat",
        verb: "expand",
        does: "expands",
        how: "the float is held as two smaller ones",
        file: "LegalizeFloatTypes.cpp",
    },
    TypeAction {
        start: "promotefloat",
        verb: "promote",
        does: "promotes",
        how: "the float is held in a wider one",
        file: "LegalizeFloatTypes.cpp",
    },
    TypeAction {
        start: "softpromotehalf",
        verb: "soft-promote",
        does: "soft-promotes",
        how: "the 16-bit float is held as an integer, and is widened for each operation",
        file: "LegalizeFloatTypes.cpp",
    },
    TypeAction {
        start: "split",
        verb: "split",
        does: "splits",
        how: "the vector is held as two of half the length",
        file: "LegalizeVectorTypes.cpp",
    },
    TypeAction {
        start: "widen",
        verb: "widen",
        does: "widens",
        how: "the vector is held in one with more elements",
        file: "LegalizeVectorTypes.cpp",
    },
    TypeAction {
        start: "scalarize",
        verb: "scalarize",
        does: "scalarizes",
        how: "the vector has one element, and is held as that",
        file: "LegalizeVectorTypes.cpp",
    },
];

/// The action that a label such as `Promote integer result` or `PromoteIntegerResult` names.
pub fn action_of(label: &str) -> Option<&'static TypeAction> {
    let label = label.replace(' ', "").to_lowercase();
    ACTIONS.iter().find(|action| label.starts_with(action.start))
}

/// Whether it is a result or an operand that has the illegal type.
pub fn part_of(label: &str) -> &'static str {
    if label.to_lowercase().contains("operand") { "an operand" } else { "a result" }
}

/// A sentence about a line that has one of the type legalizer's labels.
pub fn describe(line: &Line) -> String {
    let label = line.label.words;
    let TypeAction { does, how, .. } = action_of(label).expect("each of these labels names an action");
    format!("The type legalizer {does} {} of {}: {how}.", part_of(label), line.name())
}
