//! Puts the instruction that a pattern chose in the place of a node.
//!
//! Where it can, the node turns into the instruction and keeps its id, as with LLVM's `MorphNodeTo`.

use crate::dag::{Dag, Detail, NodeId, Op, SDNode, SDValue, Type};
use crate::machine::InstrDesc;
use crate::pattern::PendingValue;

pub fn apply(dag: &mut Dag, id: NodeId, replacement: &[PendingValue]) {
    if let [pending @ PendingValue::Node { op: Op::Machine(instruction), .. }] = replacement {
        let node = make_instruction(dag, id, instruction, pending);
        morph_node(dag, id, instruction, node);
        return;
    }
    // The node needs no instruction of its own: the pattern has named values that can stand for it.
    let values: Vec<SDValue> = replacement.iter().map(|pending| pending.make(dag)).collect();
    for (result, value) in values.into_iter().enumerate() {
        dag.replace_all_uses_of_value_with(id.result(result), value);
    }
}

/// The instruction inherits what the pattern does not name: the chain, the glue, a call's registers, and what is
/// known of an access to memory. Its operands are in LLVM's order: inputs, registers, chain, glue.
fn make_instruction(dag: &mut Dag, id: NodeId, instruction: &InstrDesc, pending: &PendingValue) -> SDNode {
    if dag.as_pool_load(id.value()).is_some() {
        // It has nothing to pass on, so its instruction is free to move or to be repeated.
        return SDNode { origin: dag[id].origin, ..pending.make_operands(dag, None) };
    }
    let chain = dag[id].operands.first().copied().filter(|operand| dag.type_of(*operand) == Type::Chain);
    let mut node = pending.make_operands(dag, chain);

    let old = &dag[id];
    let named_operands = old.signature().map_or(0, |signature| signature.operands.len());
    for (index, &operand) in old.operands[named_operands..].iter().enumerate() {
        if dag.type_of(operand) == Type::Glue {
            node.operands.push(operand);
        } else {
            node.operands.insert(instruction.inputs().len() + index, operand);
        }
    }
    if let Some(memory) = old.memory() {
        node.detail = Detail::Memory(memory.clone());
    }
    node.origin = old.origin;
    node
}

/// Users name a result by its position, so the node can change in place only if no result that is used moves.
fn morph_node(dag: &mut Dag, id: NodeId, instruction: &InstrDesc, node: SDNode) {
    let old_results = dag.results(id);
    let stays =
        |old: &SDValue| new_position(dag, *old, instruction, &node).is_none_or(|new| new == old.result as usize);
    if old_results.iter().all(stays) {
        dag.morph(id, node);
        return;
    }
    let positions: Vec<Option<usize>> =
        old_results.iter().map(|old| new_position(dag, *old, instruction, &node)).collect();
    let new = dag.intern(node);
    dag.record_successor(id, new);
    for (old, position) in old_results.into_iter().zip(positions) {
        if let Some(position) = position {
            dag.replace_all_uses_of_value_with(old, new.result(position));
        }
    }
}

/// Which result of the instruction stands for a result of the old node. `None` if nothing uses it.
fn new_position(dag: &Dag, old: SDValue, instruction: &InstrDesc, node: &SDNode) -> Option<usize> {
    if !dag.is_used(old) {
        return None;
    }
    match dag.type_of(old) {
        ty @ (Type::Chain | Type::Glue) => node.types.iter().position(|new| *new == ty),
        _ if dag.is_flags(old) => Some(instruction.def_count()),
        _ => Some(old.result as usize),
    }
}
