//! Joins definitions into a graph. An id that is used but never defined becomes a placeholder.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Leaf, Operand};
use super::{Line, PrintedDag, opcodes};

pub struct DumpGraph<'a> {
    /// In the order of their lines, and then the placeholders.
    pub nodes: Vec<DumpNode<'a>>,
    indices: FxHashMap<&'a str, usize>,
    /// Whether selection has begun, so that an unknown opcode is an instruction.
    pub is_selected: bool,
}

pub struct DumpNode<'a> {
    pub id: &'a str,
    /// Unique in the graph, and made from the id, so that it is the same in the next one.
    pub key: u32,
    /// `None` for a placeholder.
    pub definition: Option<Definition<'a>>,
    pub line: Option<u32>,
    pub types: Vec<&'a str>,
    pub inputs: Vec<NodeInput<'a>>,
    /// Each user, with the position of its operand.
    pub uses: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeInput<'a> {
    Edge { node: usize, result: usize },
    Leaf(Leaf<'a>),
}

/// The type of a result that is used, but that no line declares.
pub const UNKNOWN_TYPE: &str = "?";

impl<'a> DumpGraph<'a> {
    pub fn of(dag: &'a PrintedDag) -> DumpGraph<'a> {
        let nodes = dag.nodes.iter().map(|line| (line, Definition::parse(&line.text).operands().collect()));
        DumpGraph::new(nodes.collect(), dag.phase.as_deref() == Some("Selected"))
    }

    /// Each line comes with its operands, which a later step may have changed.
    pub fn new(lines: Vec<(&'a Line, Vec<Operand<'a>>)>, is_selected: bool) -> DumpGraph<'a> {
        let mut graph = DumpGraph { nodes: Vec::new(), indices: FxHashMap::default(), is_selected };
        let mut leaves = FxHashMap::default();
        for (line, _) in &lines {
            let definition = Definition::parse(&line.text);
            let index = graph.add(definition.id());
            leaves.extend(definition.as_leaf().map(|leaf| (leaf, index)));
            let node = &mut graph.nodes[index];
            node.types = definition.types();
            node.line = Some(line.number);
            node.definition = Some(definition);
        }
        for (user, (_, operands)) in lines.into_iter().enumerate() {
            for (position, operand) in operands.into_iter().enumerate() {
                let input = match operand {
                    Operand::Result { id, result } => NodeInput::Edge { node: graph.add(id), result },
                    // An error prints a leaf twice: in its user, and on a line of its own.
                    Operand::Leaf(leaf) => {
                        leaves.get(&leaf).map_or(NodeInput::Leaf(leaf), |&node| NodeInput::Edge { node, result: 0 })
                    }
                };
                if let NodeInput::Edge { node, result } = input {
                    let user_opcode = graph.nodes[user].opcode();
                    let node = &mut graph.nodes[node];
                    node.uses.push((user, position));
                    node.types.resize(node.types.len().max(result + 1), UNKNOWN_TYPE);
                    // An error does not follow chains, so most of its placeholders are used as one.
                    if node.definition.is_none() && opcodes::takes_chain(user_opcode, position) {
                        node.types[result] = "ch";
                    }
                }
                graph.nodes[user].inputs.push(input);
            }
        }
        graph.assign_keys();
        graph
    }

    pub fn find(&self, id: &str) -> Option<&DumpNode<'a>> {
        self.indices.get(id).map(|&index| &self.nodes[index])
    }

    pub fn key_of(&self, id: &str) -> Option<u32> {
        self.find(id).map(|node| node.key)
    }

    pub fn missing(&self) -> impl Iterator<Item = &'a str> {
        self.nodes.iter().filter(|node| node.definition.is_none()).map(|node| node.id)
    }

    pub fn type_of(&self, input: &NodeInput<'a>) -> &'a str {
        match input {
            NodeInput::Edge { node, result } => self.nodes[*node].types[*result],
            NodeInput::Leaf(leaf) => leaf.ty,
        }
    }

    /// The leaf that an input is, however it was written.
    pub fn leaf(&self, input: &NodeInput<'a>) -> Option<Leaf<'a>> {
        match input {
            NodeInput::Edge { node, .. } => self.nodes[*node].as_leaf(),
            NodeInput::Leaf(leaf) => Some(leaf.clone()),
        }
    }

    fn add(&mut self, id: &'a str) -> usize {
        *self.indices.entry(id).or_insert_with(|| {
            let types = Vec::new();
            let inputs = Vec::new();
            let uses = Vec::new();
            self.nodes.push(DumpNode { id, key: 0, definition: None, line: None, types, inputs, uses });
            self.nodes.len() - 1
        })
    }

    fn assign_keys(&mut self) {
        // The upper half is for ids whose numbers collide.
        const HALF: u32 = 1 << 31;
        let mut taken = FxHashSet::default();
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let number = match node.id.strip_prefix("0x") {
                Some(digits) => u64::from_str_radix(digits, 16),
                None => node.id[1..].parse(),
            };
            let key = number.unwrap_or(0) as u32 % HALF;
            let is_free = taken.insert(key);
            node.key = if is_free { key } else { HALF + index as u32 };
        }
    }
}

impl<'a> DumpNode<'a> {
    pub fn opcode(&self) -> &'a str {
        self.definition.as_ref().map_or("", Definition::opcode)
    }

    pub fn as_leaf(&self) -> Option<Leaf<'a>> {
        if self.inputs.is_empty() { self.definition.as_ref()?.as_leaf() } else { None }
    }
}
