//! Folds away the nodes that compute nothing: the entry token, the copies to and from registers, and their chains.
//!
//! What is left still shows every value and every order. A value that arrives in a register is written in its user as
//! that register, and one that a call or a return takes in a register gets an edge straight there.

use std::collections::{BTreeMap, BTreeSet};

use super::picture::{OperandPort, OperandSource, Picture, PictureNode};
use crate::dag::{Dag, Detail, NodeId, Op, SDValue, Type};

impl Picture {
    pub(super) fn without_plumbing(dag: &Dag) -> Picture {
        let mut folder = PlumbingFolder { dag, chains: BTreeMap::new(), places: BTreeMap::new() };
        let mut nodes = Picture::of(dag).nodes;
        nodes.retain(|node| !folder.is_folded(NodeId(node.key)));
        folder.places = nodes.iter().map(|node| NodeId(node.key)).zip(0..).collect();
        for node in &mut nodes {
            folder.rewire(node);
        }
        Picture { nodes }
    }
}

struct PlumbingFolder<'a> {
    dag: &'a Dag,
    /// The answers of `chain_behind` so far.
    chains: BTreeMap<SDValue, Option<SDValue>>,
    /// Where each node that stays is in the picture.
    places: BTreeMap<NodeId, usize>,
}

impl PlumbingFolder<'_> {
    fn is_folded(&mut self, id: NodeId) -> bool {
        match self.dag[id].op {
            Op::EntryToken | Op::CopyToReg | Op::CallseqStart | Op::CallseqEnd => true,
            // One that is glued on fetches the result of a call, which has no other way to show it.
            Op::CopyFromReg => self.glue_into(id).is_none(),
            Op::TokenFactor => self.chain_behind(id.value()) != Some(id.value()),
            _ => false,
        }
    }

    /// The chain that this one comes to when the plumbing is passed over. The start of the block is `None`.
    fn chain_behind(&mut self, chain: SDValue) -> Option<SDValue> {
        if let Some(known) = self.chains.get(&chain) {
            return *known;
        }
        let node = &self.dag[chain];
        let behind = if node.op == Op::TokenFactor {
            let joined: BTreeSet<SDValue> = node.operands.iter().filter_map(|it| self.chain_behind(*it)).collect();
            if joined.len() > 1 { Some(chain) } else { joined.first().copied() }
        } else if self.is_folded(chain.node) {
            node.operands.first().and_then(|earlier| self.chain_behind(*earlier))
        } else {
            Some(chain)
        };
        self.chains.insert(chain, behind);
        behind
    }

    fn glue_into(&self, id: NodeId) -> Option<NodeId> {
        self.dag[id].operands.last().filter(|last| self.dag.type_of(**last) == Type::Glue).map(|glue| glue.node)
    }

    fn rewire(&mut self, node: &mut PictureNode) {
        let dag = self.dag;
        let id = NodeId(node.key);
        let mut copies = self.copies_glued_into(id);
        let mut ports = Vec::new();
        for (port, &operand) in node.operands.iter().zip(&dag[id].operands) {
            if let Some(value) = copies.remove(&operand) {
                ports.push(self.port(self.register_name(operand), value));
            } else if dag.type_of(operand) == Type::Chain && !dag[operand].is_leaf() {
                ports.extend(self.chain_behind(operand).map(|chain| self.port(port.name.clone(), chain)));
            } else if matches!(port.source, OperandSource::Leaf { .. }) {
                ports.push(port.clone());
            } else if dag.type_of(operand) != Type::Glue || self.places.contains_key(&operand.node) {
                ports.push(self.port(port.name.clone(), operand));
            }
        }
        ports.extend(copies.into_iter().map(|(register, value)| self.port(self.register_name(register), value)));
        node.operands = ports;
    }

    /// For each register that is filled for this node, the value that goes in it.
    fn copies_glued_into(&self, id: NodeId) -> BTreeMap<SDValue, SDValue> {
        let glued = std::iter::successors(self.glue_into(id), |copy| self.glue_into(*copy));
        let copies = glued.map(|copy| &self.dag[copy]).take_while(|copy| copy.op == Op::CopyToReg);
        copies.map(|copy| (copy.operands[1], copy.operands[2])).collect()
    }

    fn port(&self, name: String, value: SDValue) -> OperandPort {
        let leaf = |text| OperandSource::Leaf { key: value.node.0, text };
        let source = match self.places.get(&value.node) {
            Some(&node) => OperandSource::Edge { node, result: value.result as usize },
            None if self.dag[value].op == Op::CopyFromReg => leaf(self.register_name(self.dag[value].operands[1])),
            None => leaf(super::picture_of_dag::leaf_text(self.dag, &self.dag[value], &[])),
        };
        OperandPort { name, source }
    }

    fn register_name(&self, leaf: SDValue) -> String {
        match self.dag[leaf].detail {
            Detail::Register(register) => self.dag.machine.registers.dump_name(register),
            _ => self.dag.operand_text(leaf),
        }
    }
}
