//! Describes one of our own DAGs as a picture.
//!
//! As in LLVM's dumps, a leaf is written inside each of its users. One that
//! has no user, because it was just built or is about to be deleted, gets a box.

use super::hexadecimal::{hexadecimal, is_mask_or_address};
use super::picture::{self, Category, OperandPort, OperandSource, Picture, ResultPort};
use crate::dag::{Dag, Detail, Extension, Indexing, MemOperand, NodeId, Op, SDNode, SDValue, Type, mask_text};
use crate::semantics::float_text;

const LONGEST_DETAIL: usize = 32;

impl Picture {
    /// Each box's key is its node's id.
    pub(crate) fn of(dag: &Dag) -> Picture {
        let mut ids: Vec<NodeId> = Picture::boxes_of(dag).collect();
        // Some phases reorder the node list, which must not change the picture.
        ids.sort_unstable();
        Picture { nodes: ids.iter().map(|&id| describe(dag, id, &ids)).collect() }
    }

    pub(crate) fn boxes_of(dag: &Dag) -> impl Iterator<Item = NodeId> {
        dag.ids().filter(|&id| !dag[id].is_leaf() || dag.uses(id).is_empty())
    }
}

fn describe(dag: &Dag, id: NodeId, boxes: &[NodeId]) -> picture::PictureNode {
    let node = &dag[id];
    let operand = |(index, &value): (usize, &SDValue)| {
        let (name, choices) = node.port(index, dag.type_of(value));
        let source = match boxes.binary_search(&value.node) {
            Ok(node) => OperandSource::Edge { node, result: value.result as usize },
            Err(_) => {
                let leaf = &dag[value];
                let text = match &leaf.detail {
                    Detail::Int(int) if choices.is_empty() && is_mask_or_address(int, node, name) => {
                        let sign = if leaf.op == Op::TargetConstant { "#" } else { "" };
                        format!("{sign}{}", hexadecimal(int))
                    }
                    _ => leaf_text(dag, leaf, choices),
                };
                OperandSource::Leaf { key: value.node.0, text }
            }
        };
        OperandPort { name: name.to_owned(), source }
    };
    picture::PictureNode {
        key: id.0,
        label: id.to_string(),
        title: node.op.to_string(),
        detail: Some(detail(dag, node)).filter(|detail| !detail.is_empty()),
        category: category(node),
        operands: node.operands.iter().enumerate().map(operand).collect(),
        results: node.types.iter().map(|ty| ResultPort::of_type(&ty.to_string())).collect(),
    }
}

/// A leaf in a few characters. A number that is already part of an instruction has a `#`, as in assembly,
/// unless it stands for one of `choices`.
pub(super) fn leaf_text(dag: &Dag, leaf: &SDNode, choices: &[&str]) -> String {
    match &leaf.detail {
        Detail::Int(int) if leaf.op == Op::TargetConstant => {
            let choice = int.to_u32().and_then(|index| choices.get(index as usize));
            choice.map_or_else(|| format!("#{int}"), |name| (*name).to_owned())
        }
        Detail::Int(int) => int.to_string(),
        Detail::Slot(slot) => format!("FI<{}>", slot.index.0),
        Detail::Symbol(symbol) if symbol.offset == 0 => format!("@{}", symbol.name),
        Detail::Symbol(symbol) => format!("@{}{:+}", symbol.name, symbol.offset),
        Detail::JumpTable(table) => format!("JT<{table}>"),
        Detail::Register(register) => dag.machine.registers.dump_name(*register),
        Detail::Block(block, name) if name.is_empty() => format!("%bb.{}", block.0),
        Detail::Block(_, name) => name.to_string(),
        Detail::Condition(condition) => condition.to_string(),
        Detail::Float(bits) => float_text(bits),
        Detail::FloatCondition(condition) => condition.to_string(),
        Detail::Mask(mask) => shortened(&mask_text(mask)),
        Detail::Assembly(template) => shortened(&template.source.split_whitespace().collect::<Vec<&str>>().join(" ")),
        Detail::Width(width) => format!("i{width}"),
        Detail::None if leaf.op == Op::RegisterMask => "regmask".to_owned(),
        Detail::None | Detail::Memory(_) => leaf.op.to_string(),
    }
}

/// The inspector and the graph's text have all of it.
fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_DETAIL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn detail(dag: &Dag, node: &SDNode) -> String {
    match &node.detail {
        Detail::None => node.flags.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" ").to_lowercase(),
        Detail::Memory(memory) => access_detail(dag, node, memory),
        _ => leaf_text(dag, node, &[]),
    }
}

/// Whatever sets an access apart from a plain, whole, aligned one.
fn access_detail(dag: &Dag, node: &SDNode, memory: &MemOperand) -> String {
    let resizing = match node.op {
        Op::Store | Op::AtomicStore if dag.type_of(node.operands[1]).size_in_bits() > memory.width => Some("trunc to"),
        op if (op == Op::Load || op.is_atomic_access()) && node.types[0].size_in_bits() > memory.width => {
            Some(match memory.extension {
                Extension::Any => "anyext from",
                Extension::Zero => "zext from",
                Extension::Sign => "sext from",
            })
        }
        _ => None,
    };
    let indexing = match memory.indexing {
        Indexing::None => None,
        Indexing::Pre => Some("pre-inc"),
        Indexing::Post => Some("post-inc"),
    };
    let mut parts = Vec::new();
    if memory.volatile {
        parts.push("volatile".to_owned());
    }
    parts.extend(memory.ordering.map(|ordering| ordering.to_string()));
    if let Some(resizing) = resizing {
        parts.push(format!("{resizing} i{}", memory.width));
    }
    if memory.align < memory.bytes() {
        parts.push(format!("align {}", memory.align));
    }
    parts.extend(indexing.map(str::to_owned));
    parts.join(", ")
}

fn category(node: &SDNode) -> Category {
    use Op::*;
    match node.op {
        _ if node.is_leaf() => Category::Leaf,
        Machine(_) => Category::Machine,
        Load | Store | Vaarg | DynamicStackalloc | Stacksave | Stackrestore | AtomicFence => Category::Memory,
        _ if node.memory().is_some() => Category::Memory,
        EntryToken | TokenFactor | CopyFromReg | CopyToReg | CallseqStart | CallseqEnd => Category::Plumbing,
        // What else is on a chain is a branch, a call or a return.
        _ if node.types.contains(&Type::Chain) => Category::Control,
        _ => Category::Operation,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::view::dot::dot;

    #[test]
    fn leaves_sit_inside_their_users_unless_they_have_none() {
        let mut dag = Dag::default();
        let entry = dag.entry();
        let address = dag.word(64);
        let byte = MemOperand { volatile: true, extension: Extension::Sign, ..MemOperand::new(8, 1) };
        let (value, chain) = dag.load(Type::WORD, entry, address, byte);
        let root = dag.store(chain, value, address, MemOperand::new(16, 1));
        dag.set_root(root);
        dag.target_constant(7);
        expect![[r#"
            digraph dag {
              node [shape=record, fontname=monospace, fontsize=10];
              edge [arrowsize=0.6];
              n0 [label="{t0 EntryToken|{<r0>ch|<r1>glue}}"];
              n3 [label="{{<o0>chain|<o1>0x40|<o2>undef}|t3 load\nvolatile, sext from i8|{<r0>i32|<r1>ch}}"];
              n4 [label="{{<o0>chain|<o1>value|<o2>0x40|<o3>undef}|t4 store\ntrunc to i16, align 1|{<r0>ch}}"];
              n5 [label="{t5 TargetConstant\n#7|{<r0>i32}}"];
              n0:r0:s -> n3:o0:n [color=blue, style=dashed];
              n3:r1:s -> n4:o0:n [color=blue, style=dashed];
              n3:r0:s -> n4:o1:n;
            }
        "#]]
        .assert_eq(&dot(&Picture::of(&dag)));
    }
}
