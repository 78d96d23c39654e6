//! The usual causes of "Cannot select", narrowed down by what the node is.
//!
//! These are places to look, not a diagnosis: the dump does not show the target's patterns.

use super::definition::Definition;
use super::graph::DumpGraph;
use super::opcodes;

pub fn of_intrinsic() -> Vec<String> {
    vec![
        "The intrinsic needs a CPU feature that is off. Check `-mattr`, `-mcpu` and the function's `target-features`."
            .to_owned(),
        "It belongs to another target, or this one has no pattern for it with these types.".to_owned(),
    ]
}

/// For the graph's first node, the likeliest first.
pub fn causes(graph: &DumpGraph) -> Vec<String> {
    let node = &graph.nodes[0];
    let opcode = node.opcode();
    let detail = node.definition.as_ref().map(Definition::detail).unwrap_or_default();
    if opcode.starts_with("llvm.") {
        return of_intrinsic();
    }
    let operand_types = node.inputs.iter().map(|input| graph.type_of(input));
    let is_value = |ty: &&str| !["ch", "glue", "flag", "Untyped", "?"].contains(ty);
    let types: Vec<&str> = node.types.iter().copied().chain(operand_types).filter(is_value).collect();
    let on_type = types.first().map(|ty| format!(" on `{ty}`")).unwrap_or_default();
    let has_constant =
        node.inputs.iter().any(|input| graph.leaf(input).is_some_and(|leaf| leaf.opcode.ends_with("Constant")));
    let is_generic = opcodes::generic(opcode).is_some() && !opcode.starts_with("<<");
    let is_address =
        ["Address", "FrameIndex", "ConstantPool", "JumpTable", "Symbol"].iter().any(|end| opcode.ends_with(end));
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
    if is_generic && !is_address {
        causes.push(format!(
            "`{opcode}`{on_type} was left as legal, which is the default for most operations, but no pattern covers it. Add one, or mark it `Expand` or `Custom` with `setOperationAction`."
        ));
    }
    if !is_generic {
        causes.push(format!(
            "The target's own lowering or combine made `{opcode}`{on_type}, but its patterns expect other types or operands."
        ));
    }
    if has_constant {
        causes.push("A pattern may not accept the constant: it is out of range, or is a `Constant` where a `TargetConstant` is wanted, or the reverse.".to_owned());
    }
    causes.push("A pattern exists, but needs a CPU feature that is off. Check `-mattr`, `-mcpu` and the function's `target-features`.".to_owned());
    if is_generic {
        causes.push("A combine made the node after legalization, without asking whether it is legal. Look for the first DAG of the log that has it.".to_owned());
    }
    causes
}
