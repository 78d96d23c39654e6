//! Prints a DAG as LLVM's `SelectionDAG::dump` does.
//!
//! A node with one use is printed above its user, and indented further. A leaf is printed inside its user's line.

use std::fmt;

use super::{Dag, Detail, Extension, Indexing, MemOperand, NodeId, Op, SDNode, SDValue, Type};
use crate::machine::Effects;
use crate::semantics::{FloatType, float_text, float_value};
use crate::support::int::Int;

const INDENT: usize = 2;
/// LLVM's indentation grows without bound, which makes the dump of a long chain quadratic in size.
const DEEPEST_INDENT: usize = 32;

impl Dag {
    /// Each node that has a line of its own, with that line's indentation, in the order of the dump.
    pub fn dump_order(&self) -> Vec<(NodeId, usize)> {
        let root = self.root().node;
        let mut lines = Vec::new();
        for id in self.ids() {
            let has_a_line = !self[id].is_leaf() || self.is_dead(id);
            if has_a_line && id != root && !self.is_printed_with_user(id) {
                self.list_tree(id, &mut lines);
            }
        }
        if self.contains(root) {
            self.list_tree(root, &mut lines);
        }
        lines
    }

    fn is_printed_with_user(&self, id: NodeId) -> bool {
        self.uses(id).len() == 1 && id != self.root().node && !self[id].is_leaf()
    }

    /// Adds the lines of `top` and of the nodes that are printed with it.
    fn list_tree(&self, top: NodeId, lines: &mut Vec<(NodeId, usize)>) {
        let start = lines.len();
        let mut pending = vec![(top, INDENT)];
        while let Some((id, indent)) = pending.pop() {
            lines.push((id, indent));
            for operand in &self[id].operands {
                if self.is_printed_with_user(operand.node) {
                    pending.push((operand.node, DEEPEST_INDENT.min(indent + INDENT)));
                }
            }
        }
        // That listed each user before its operands.
        lines[start..].reverse();
    }

    /// One node, as in `t5: i32 = add t2, Constant:i32<4>`.
    pub fn line(&self, id: NodeId) -> String {
        let node = &self[id];
        let types: Vec<String> = node.types.iter().map(Type::to_string).collect();
        let mut line = format!("{id}: {} = {}", types.join(","), node.title());
        for (name, _) in node.flags.iter_names() {
            line += &format!(" {}", name.to_lowercase());
        }
        line += &self.details(node);
        for (index, operand) in node.operands.iter().enumerate() {
            line += if index == 0 { " " } else { ", " };
            line += &self.operand_text(*operand);
        }
        line
    }

    /// `t5:1`, or the whole node if it is a leaf.
    pub fn operand_text(&self, value: SDValue) -> String {
        let node = &self[value];
        if node.is_leaf() {
            format!("{}:{}{}", node.title(), node.types[0], self.details(node))
        } else {
            value.to_string()
        }
    }

    fn details(&self, node: &SDNode) -> String {
        match &node.detail {
            Detail::None | Detail::Condition(_) | Detail::FloatCondition(_) => String::new(),
            Detail::Float(bits) => format!("<{}>", float_details(bits)),
            Detail::Mask(mask) => format!("<{}>", mask_text(mask)),
            Detail::Assembly(template) => format!("<{:?}>", template.source),
            Detail::Int(int) => format!("<{int}>"),
            Detail::Slot(slot) => format!("<{}>", slot.index.0),
            Detail::Symbol(symbol) if node.op == Op::TargetExternalSymbol => format!("'{}'", symbol.name),
            Detail::Symbol(symbol) if symbol.offset > 0 => format!("<ptr @{}> + {}", symbol.name, symbol.offset),
            Detail::Symbol(symbol) => format!("<ptr @{}> {}", symbol.name, symbol.offset),
            Detail::JumpTable(table) => format!("<{table}>"),
            Detail::Register(register) => format!(" {}", self.machine.registers.dump_name(*register)),
            Detail::Block(block, name) => format!("<{name} %bb.{}>", block.0),
            Detail::Width(width) => format!(":i{width}"),
            Detail::Memory(memory) => self.memory_details(node, memory),
        }
    }

    fn memory_details(&self, node: &SDNode, memory: &MemOperand) -> String {
        let (verb, preposition) = match (node.is_load(), node.is_store()) {
            (true, true) => ("load store", "on"),
            (false, true) => ("store", "into"),
            (_, false) => ("load", "from"),
        };
        let volatile = if memory.volatile { "volatile " } else { "" };
        let mut operand = format!("{volatile}{verb}");
        for ordering in memory.ordering.into_iter().chain(memory.failure_ordering) {
            operand += &format!(" {ordering}");
        }
        operand += &format!(" (s{})", memory.width);
        if let Some(name) = &memory.note.name {
            operand += &format!(" {preposition} {name}");
            if memory.note.offset > 0 {
                operand += &format!(" + {}", memory.note.offset);
            }
        }
        if memory.align != memory.bytes() {
            operand += &format!(", align {}", memory.align);
        }
        if let Op::Machine(_) | Op::Target(_) = node.op {
            return format!("<Mem:({operand})>");
        }
        let value = if node.is_load() { node.types[0] } else { self.type_of(node.operands[1]) };
        let resizing = match memory.extension {
            _ if value.size_in_bits() == memory.width => String::new(),
            _ if !node.is_load() => format!(", trunc to i{}", memory.width),
            Extension::Any => format!(", anyext from i{}", memory.width),
            Extension::Zero => format!(", zext from i{}", memory.width),
            Extension::Sign => format!(", sext from i{}", memory.width),
        };
        let indexing = match memory.indexing {
            Indexing::None => "",
            Indexing::Pre => ", <pre-inc>",
            Indexing::Post => ", <post-inc>",
        };
        format!("<({operand}){resizing}{indexing}>")
    }
}

impl SDNode {
    /// The operation's name, or for a condition its own.
    pub fn title(&self) -> String {
        match self.detail {
            Detail::Condition(condition) => condition.to_string(),
            Detail::FloatCondition(condition) => condition.to_string(),
            _ => self.op.to_string(),
        }
    }

    /// Whether its access reads memory. An atomic update both reads and writes.
    pub fn is_load(&self) -> bool {
        match self.op {
            Op::Machine(instruction) => instruction.has(Effects::LOAD),
            op => self.memory().is_some() && !matches!(op, Op::Store | Op::AtomicStore),
        }
    }

    pub fn is_store(&self) -> bool {
        match self.op {
            Op::Machine(instruction) => instruction.has(Effects::STORE),
            op => self.memory().is_some() && !matches!(op, Op::Load | Op::AtomicLoad),
        }
    }
}

/// As LLVM prints a float, but with as many digits as it takes to read it back. A NaN is given as its bits.
fn float_details(bits: &Int) -> String {
    let value = float_value(bits);
    if value.is_nan() {
        return format!("APFloat({})", bits.unsigned());
    }
    let short = format!("{value:.6e}");
    let reads_back = FloatType::of(bits).parse(&short).as_ref() == Some(bits);
    match short.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if reads_back => format!("{digits}e{exponent:+03}"),
        _ => float_text(bits),
    }
}

/// `0,u,5,1`
pub fn mask_text(mask: &[Option<u32>]) -> String {
    let lanes: Vec<String> = mask.iter().map(|lane| lane.map_or("u".into(), |lane| lane.to_string())).collect();
    lanes.join(",")
}

impl fmt::Display for Dag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "SelectionDAG has {} nodes:", self.node_count())?;
        for (id, indent) in self.dump_order() {
            writeln!(f, "{:indent$}{}", "", self.line(id))?;
        }
        Ok(())
    }
}
