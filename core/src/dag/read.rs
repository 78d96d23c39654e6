//! Reads a DAG in LLVM's dump syntax: whatever `print` writes, and the same written by hand.
//!
//! Ids stay as they are, the node list is in the order of the lines, and the last line is the root.
//! LLVM itself only writes this syntax.
//!
//! Start reading at `read`. `read_line.rs` takes one line apart.

use rustc_hash::FxHashMap;

use super::read_brackets::split_outside_brackets;
use super::read_line::{Definition, LineReader, OpResolver, parse_node_id, parse_value};
use super::{Dag, Detail, FloatCondition, NodeId, Op, SDNode};
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};

/// Whether the text looks like a DAG rather than IR: its first line that says anything defines a node.
pub fn is_dump(text: &str) -> bool {
    let text = CleanText::new(text, Syntax::Program);
    let Some(line) = lines(text.as_str()).next() else { return false };
    let Some((id, rest)) = line.split_once(':') else { return false };
    let Some((types, _)) = rest.split_once('=') else { return false };
    parse_node_id(id).is_some() && !types.contains(['%', ';'])
}

/// Fills an empty `dag`, and verifies it.
pub fn read(text: &str, resolve: OpResolver, dag: &mut Dag) -> Result<()> {
    let text = CleanText::new(text, Syntax::Program);
    let reader = LineReader { text: &text, resolve, machine: dag.machine };
    let mut definitions = Vec::new();
    for (order, line) in lines(text.as_str()).enumerate() {
        definitions.push(reader.definition(line, order as u32)?);
    }
    let Some(last) = definitions.last() else { return Err(Error::new("there is no node in this DAG")) };
    let index_of = index_by_id(&definitions)?;

    // The leaves, which are written inside their users, get ids after all those of the text.
    for definition in &definitions {
        dag.reserve_ids(definition.id);
    }
    add_operands_first(&reader, &definitions, &index_of, dag)?;

    let mut order: Vec<NodeId> = dag.ids().filter(|id| !index_of.contains_key(id)).collect();
    order.extend(definitions.iter().map(|definition| definition.id));
    dag.set_node_order(order);
    dag.set_root(dag.chain_result(last.id).unwrap_or(last.id.value()));
    dag.verify().map_err(|(id, fault)| Error::at(dag[id].origin.span, format!("{id} {fault}")))
}

/// Without comments, blank lines and LLVM's headings.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(without_comment).filter(|line| !line.is_empty() && !is_heading(line))
}

fn without_comment(line: &str) -> &str {
    split_outside_brackets(line, ';')[0].trim()
}

fn is_heading(line: &str) -> bool {
    line.starts_with("SelectionDAG has ") || line.contains("selection DAG:")
}

fn index_by_id(definitions: &[Definition]) -> Result<FxHashMap<NodeId, usize>> {
    let mut index_of = FxHashMap::default();
    for (index, definition) in definitions.iter().enumerate() {
        if index_of.contains_key(&definition.id) {
            return Err(Error::at(definition.node.origin.span, format!("{} is defined twice", definition.id)));
        }
        index_of.insert(definition.id, index);
    }
    Ok(index_of)
}

/// A line may use a later one, so each waits on a stack until its operands exist. Recursion would overflow on
/// a long chain.
fn add_operands_first(
    reader: &LineReader,
    definitions: &[Definition],
    index_of: &FxHashMap<NodeId, usize>,
    dag: &mut Dag,
) -> Result<()> {
    let mut pending: Vec<usize> = (0..definitions.len()).rev().collect();
    let mut is_awaited = vec![false; definitions.len()];
    while let Some(&index) = pending.last() {
        let definition = &definitions[index];
        let Some((operand, missing)) = first_missing_operand(definition, index_of, dag) else {
            pending.pop();
            if !dag.contains(definition.id) {
                add_node(reader, definition, dag)?;
            }
            continue;
        };
        let Some(&missing_index) = index_of.get(&missing) else {
            return Err(reader.error(operand, format!("{missing} is never defined")));
        };
        if is_awaited[missing_index] {
            return Err(reader.error(operand, format!("{} depends on itself through {operand}", definition.id)));
        }
        is_awaited[missing_index] = true;
        pending.push(missing_index);
    }
    Ok(())
}

/// An operand whose line has not been added, with its text. A leaf's id does not count: the text cannot know it.
fn first_missing_operand<'a>(
    definition: &Definition<'a>,
    index_of: &FxHashMap<NodeId, usize>,
    dag: &Dag,
) -> Option<(&'a str, NodeId)> {
    for &operand in &definition.operands {
        let Some(value) = parse_value(operand) else { continue };
        if !index_of.contains_key(&value.node) || !dag.contains(value.node) {
            return Some((operand, value.node));
        }
    }
    None
}

fn add_node(reader: &LineReader, definition: &Definition, dag: &mut Dag) -> Result<()> {
    let mut node: SDNode = definition.node.clone();
    dag.origin = node.origin;
    for &operand in &definition.operands {
        if let Some(value) = parse_value(operand) {
            node.operands.push(value);
            continue;
        }
        let mut leaf = reader.leaf(operand)?;
        let first_type = node.operands.first().and_then(|first| dag.get(first.node)?.types.get(first.result as usize));
        // `setult` is a test of integers, and another of floats.
        if leaf.op == Op::CondCode
            && first_type.is_some_and(|ty| ty.scalar_type().is_float())
            && let Some(condition) = FloatCondition::named(&leaf.title())
        {
            leaf.detail = Detail::FloatCondition(condition);
        }
        // LLVM notes there whether a rounding is known to be exact, and repeats the type that a conversion saturates to.
        let is_result_width = leaf.detail == Detail::Width(node.types[0].scalar_size_in_bits());
        if (node.op == Op::FpRound && leaf.op == Op::TargetConstant)
            || (matches!(node.op, Op::FpToSintSat | Op::FpToUintSat) && is_result_width)
        {
            continue;
        }
        if let Err(fault) = dag.check_node(&leaf) {
            return Err(reader.error(operand, format!("{} {fault}", leaf.title())));
        }
        node.operands.push(dag.intern(leaf).value());
    }
    if let Err(fault) = dag.check_node(&node) {
        return Err(Error::at(node.origin.span, format!("{} ({}) {fault}", definition.id, node.op)));
    }
    dag.insert_as(definition.id, node);
    Ok(())
}
