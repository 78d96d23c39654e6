//! Describes a dump's graph as a picture, in the same short words as our own DAGs.

use super::definition::{Leaf, TokenKind};
use super::graph::{DumpGraph, DumpNode, NodeInput};
use super::opcodes;
use crate::view::picture::{self, Category, EdgeKind, OperandPort, OperandSource, Picture, ResultPort};

/// A leaf that is written in place has no id to be known by.
const NO_KEY: u32 = u32::MAX;

impl DumpGraph<'_> {
    pub fn picture(&self) -> Picture {
        Picture { nodes: self.nodes.iter().map(|node| self.describe(node)).collect() }
    }

    fn describe(&self, node: &DumpNode) -> picture::PictureNode {
        let names = opcodes::operand_names(node.opcode(), node.inputs.len());
        let operand = |(position, input): (usize, &NodeInput)| {
            let (source, kind) = match input {
                &NodeInput::Edge { node, result } => {
                    (OperandSource::Edge { node, result }, ResultPort::of_type(self.type_of(input)).kind)
                }
                NodeInput::Leaf(leaf) => (OperandSource::Leaf { key: NO_KEY, text: leaf_text(leaf) }, EdgeKind::Value),
            };
            let name = match names.get(position) {
                Some(name) => (*name).to_owned(),
                None if kind == EdgeKind::Value || self.leaf(input).is_some() => position.to_string(),
                None => <&str>::from(kind).to_owned(),
            };
            OperandPort { name, source }
        };
        let is_leaf = node.as_leaf().is_some();
        // A condition or a block has the type `ch`, but orders nothing.
        let port = |ty: &&str| {
            if is_leaf { ResultPort { text: (*ty).to_owned(), kind: EdgeKind::Value } } else { ResultPort::of_type(ty) }
        };
        picture::PictureNode {
            key: node.key,
            label: node.id.to_owned(),
            title: if node.opcode().is_empty() { "?" } else { node.opcode() }.to_owned(),
            detail: Some(detail(node)).filter(|detail| !detail.is_empty()),
            category: self.category(node),
            operands: node.inputs.iter().enumerate().map(operand).collect(),
            results: node.types.iter().map(port).collect(),
        }
    }

    fn category(&self, node: &DumpNode) -> Category {
        let Some(definition) = &node.definition else { return Category::Missing };
        let opcode = definition.opcode();
        let detail = definition.detail();
        match opcode {
            "EntryToken" | "TokenFactor" | "CopyFromReg" | "CopyToReg" | "callseq_start" | "callseq_end" => {
                Category::Plumbing
            }
            "lifetime.start" | "lifetime.end" | "merge_values" => Category::Plumbing,
            _ if detail.contains("Mem:") || opcodes::is_instruction(opcode, self.is_selected) => Category::Machine,
            _ if node.as_leaf().is_some() => Category::Leaf,
            _ if opcode == "load" || opcode == "store" || opcodes::is_memory_operand(&detail) => Category::Memory,
            _ if node.types.contains(&"ch") && !opcode.starts_with("strict_") => Category::Control,
            _ => Category::Operation,
        }
    }
}

fn detail(node: &DumpNode) -> String {
    let Some(definition) = &node.definition else { return "not in the text".to_owned() };
    if let Some(leaf) = node.as_leaf() {
        return if leaf.detail.is_empty() { String::new() } else { leaf_text(&leaf) };
    }
    let detail = definition.detail();
    let detail = detail.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(&detail);
    // A box has little room, and what follows the memory operand says more than the operand does.
    let detail = match detail.rsplit_once("), ") {
        Some((_, manner)) if !manner.contains(')') => manner.replace(['<', '>'], ""),
        _ => {
            let operand = detail.trim_start_matches("Mem:");
            let inside = operand.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            inside.unwrap_or(operand).replace("dereferenceable ", "")
        }
    };
    let cut = if definition.is_cut_short() { "(cut short)" } else { "" };
    let words = definition.words(TokenKind::Flag).chain([detail.as_str(), cut]);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn leaf_text(leaf: &Leaf) -> String {
    let value = leaf.value();
    match leaf.opcode {
        "RegisterMask" => "regmask".to_owned(),
        opcode if value.is_empty() => opcode.to_owned(),
        "" => leaf.detail.clone(),
        "Constant" | "ConstantFP" | "Register" | "ValueType" => value.to_owned(),
        "TargetConstant" | "TargetConstantFP" => format!("#{value}"),
        "FrameIndex" | "TargetFrameIndex" => format!("FI<{value}>"),
        "BasicBlock" => value.split(' ').next().unwrap_or_default().to_owned(),
        "ExternalSymbol" | "TargetExternalSymbol" => value.to_owned(),
        opcode => match leaf.detail.rsplit_once('@').and_then(|(_, rest)| rest.split_once('>')) {
            Some((name, offset)) => format!("@{name}{}", offset.strip_prefix(" 0").unwrap_or(offset).replace(' ', "")),
            None => format!("{opcode}{}", leaf.detail),
        },
    }
}
