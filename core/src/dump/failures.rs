//! The errors with which LLVM gives up on a node, and their usual causes, narrowed down by what the node is.
//!
//! These are places to look, not a diagnosis: the dump does not show the target's patterns or its actions.

use super::definition::Definition;
use super::graph::DumpGraph;
use super::retyping::{self, TypeAction};
use super::{Line, LogStep, opcodes};

/// How the legalizers' errors begin. A build without assertions prints no node with them.
const LEGALIZER_ERRORS: &[&str] = &["Do not know how to ", "Don't know how to "];

const FEATURE_FLAGS: &str = "Check `-mattr`, `-mcpu` and the function's `target-features`.";

/// An error that prints its node.
#[derive(Clone, Copy)]
pub enum Failure {
    CannotSelect,
    CannotRetype { action: &'static TypeAction, part: &'static str },
}

/// The part of a line that is a legalizer's error.
pub fn legalizer_error(line: &str) -> Option<&str> {
    LEGALIZER_ERRORS.iter().find_map(|words| line.find(words)).map(|start| &line[start..])
}

/// The name in `Cannot select: intrinsic %llvm.x86.aesni.aesenc`.
pub fn intrinsic_in(error: &str) -> Option<&str> {
    error.split_once("intrinsic %")?.1.split(' ').next()
}

impl Failure {
    pub fn of_label(words: &str) -> Failure {
        match retyping::action_of(words) {
            Some(action) => Failure::CannotRetype { action, part: retyping::part_of(words) },
            None => Failure::CannotSelect,
        }
    }

    /// As in `Cannot promote`.
    pub fn name(self) -> String {
        match self {
            Failure::CannotSelect => "Cannot select".to_owned(),
            Failure::CannotRetype { action, .. } => format!("Cannot {}", action.verb),
        }
    }

    pub fn summary(self, node: &Line) -> String {
        let name = node.name();
        match self {
            Failure::CannotSelect => {
                format!("No pattern matches {name}, the marked node. The error prints it and what it uses.")
            }
            Failure::CannotRetype { action, part } => format!(
                "The target has no registers for {part} of {name}, the marked node, and the type legalizer has no way to {} it.",
                action.verb
            ),
        }
    }

    /// For the graph's first node, the likeliest first.
    pub fn causes(self, graph: &DumpGraph) -> Vec<String> {
        match self {
            Failure::CannotSelect => selection_causes(graph),
            Failure::CannotRetype { action, part } => retyping_causes(graph.nodes[0].opcode(), action, part),
        }
    }
}

impl LogStep {
    /// Of an error that prints no node. Its second line, if it has one, is the node that the log was at.
    pub fn failure_summary(&self) -> String {
        let error = &self.lines[0].text;
        let culprit = self.nodes().next().map(Line::name);
        match (intrinsic_in(error), culprit) {
            (Some(_), Some(name)) => format!("No pattern matches the intrinsic {name}, the marked node."),
            (Some(name), None) => format!("No pattern matches the intrinsic `{name}`. The error prints no node."),
            (None, Some(name)) => format!("LLVM gives up on {name}, the marked node: “{error}”"),
            (None, None) => format!("LLVM gives up: “{error}” The text does not say on which node."),
        }
    }

    pub fn failure_causes(&self) -> Vec<String> {
        let error = &self.lines[0].text;
        if legalizer_error(error).is_none() {
            return intrinsic_causes();
        }
        let mut causes = vec![
            "The target marked the operation `Custom`, `Expand` or `Promote` with `setOperationAction`, but neither it nor LLVM has code that does so for this node.".to_owned(),
            format!("The node has a type that needs a CPU feature that is off. {FEATURE_FLAGS}"),
        ];
        if self.nodes().next().is_none() {
            causes.push(
                "To find the node, run an llc with assertions, with `-debug-only=isel,legalize-types,legalizedag`."
                    .to_owned(),
            );
        }
        causes
    }
}

fn intrinsic_causes() -> Vec<String> {
    vec![
        format!("The intrinsic needs a CPU feature that is off. {FEATURE_FLAGS}"),
        "It belongs to another target, or this one has no pattern for it with these types.".to_owned(),
    ]
}

fn retyping_causes(opcode: &str, action: &TypeAction, part: &str) -> Vec<String> {
    let hook = if part == "a result" { "ReplaceNodeResults" } else { "LowerOperation" };
    let lower_it =
        format!("Mark it `Custom` for that type with `setOperationAction`, and replace it in the target's `{hook}`.");
    let feature = format!("The type is legal only with a CPU feature that is off. {FEATURE_FLAGS}");
    if opcode.starts_with("llvm.") {
        return vec![feature, format!("LLVM cannot change the types of a target's intrinsic. {lower_it}")];
    }
    if opcodes::is_targets_own(opcode) {
        let cause = format!(
            "The target made `{opcode}` before type legalization, which knows only generic nodes. Make it with legal types only, or later."
        );
        return vec![cause, feature];
    }
    vec![
        format!(
            "LLVM's `{}` has no case for `{opcode}`. Add one there, beside those of similar operations.",
            action.file
        ),
        format!("The target may have to deal with it. {lower_it}"),
        feature,
    ]
}

fn selection_causes(graph: &DumpGraph) -> Vec<String> {
    let node = &graph.nodes[0];
    let opcode = node.opcode();
    let detail = node.definition.as_ref().map(Definition::detail).unwrap_or_default();
    if opcode.starts_with("llvm.") {
        return intrinsic_causes();
    }
    let operand_types = node.inputs.iter().map(|input| graph.type_of(input));
    let is_value = |ty: &&str| !["ch", "glue", "flag", "Untyped", "?"].contains(ty);
    let types: Vec<&str> = node.types.iter().copied().chain(operand_types).filter(is_value).collect();
    let on_type = types.first().map(|ty| format!(" on `{ty}`")).unwrap_or_default();
    let has_constant =
        node.inputs.iter().any(|input| graph.leaf(input).is_some_and(|leaf| leaf.opcode.ends_with("Constant")));
    let is_targets = opcodes::is_targets_own(opcode);
    // LLVM keeps adding generic nodes, and a few targets name theirs with capitals alone.
    let may_be_targets = !is_targets && opcodes::generic(opcode).is_none() && !opcode.contains(char::is_lowercase);
    let is_address = !is_targets
        && ["Address", "FrameIndex", "ConstantPool", "JumpTable", "Symbol"].iter().any(|end| opcode.ends_with(end));
    let resizes = ["ext from", "trunc to"].iter().any(|words| detail.contains(words));

    let mut causes = Vec::new();
    if is_address {
        causes.push("An address must become its `Target…` form, in custom lowering or in the target's `Select`. This one did not.".to_owned());
    }
    if resizes {
        causes.push("The target cannot widen or narrow this access, but has not said so with `setLoadExtAction` or `setTruncStoreAction`.".to_owned());
    }
    if opcode.starts_with("Atomic") {
        causes.push("The CPU has no atomic instruction of this kind or size, and the IR was not expanded to a loop or a library call.".to_owned());
    }
    if is_targets {
        causes.push(format!(
            "The target's own lowering or combine made `{opcode}`{on_type}, but its patterns expect other types or operands."
        ));
    } else if may_be_targets {
        causes.push(format!(
            "No pattern covers `{opcode}`{on_type}. If it is one of the target's own nodes, see where its lowering makes it. If it is in ISDOpcodes.h, mark it `Expand` or `Custom` with `setOperationAction`."
        ));
    } else if !is_address {
        causes.push(format!(
            "`{opcode}` is a generic node, such as the builder makes from the IR. It was left as legal{on_type}, which is the default for most operations, but no pattern covers it. Add one, or mark it `Expand` or `Custom` with `setOperationAction`."
        ));
    }
    if has_constant {
        causes.push("A pattern may not accept the constant: it is out of range, or is a `Constant` where a `TargetConstant` is wanted, or the reverse.".to_owned());
    }
    causes.push(format!("A pattern exists, but needs a CPU feature that is off. {FEATURE_FLAGS}"));
    if !is_targets {
        causes.push("A combine made the node after legalization, without asking whether it is legal. Look for the first DAG of the log that has it.".to_owned());
    }
    causes
}
