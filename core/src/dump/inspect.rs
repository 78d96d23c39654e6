//! One node of a dump with its neighbours, in the form in which the sandbox shows its own.

use super::{Dump, opcodes};
use crate::view::ask::{Connection, Inspection, MOST_CONNECTIONS, NodeResult};
use crate::view::picture::{Link, OperandPort, OperandSource};
use crate::view::{EdgeKind, NodeName};

impl Dump {
    /// `None` if the graph at that stop has no such node. A dump says nothing of known bits, actions or rules.
    pub fn inspect(&self, stop: usize, key: u32) -> Option<Inspection> {
        self.stops.get(stop)?;
        let graph = self.marked_graph(stop).graph;
        let picture = graph.picture();
        let index = picture.nodes.iter().position(|node| node.key == key)?;
        let node = &picture.nodes[index];
        let name = |index: usize, result: usize| {
            let node = &picture.nodes[index];
            let label = if result == 0 { node.label.clone() } else { format!("{}:{result}", node.label) };
            NodeName { key: node.key, label, title: node.title.clone() }
        };

        let operand = |(operand, port): (u32, &OperandPort)| {
            let (node, kind) = match &port.source {
                &OperandSource::Edge { node, result } => (name(node, result), picture.nodes[node].results[result].kind),
                OperandSource::Leaf { key, text } => {
                    (NodeName { key: *key, label: text.clone(), title: String::new() }, EdgeKind::Value)
                }
            };
            Connection { node, port: port.name.clone(), kind, user: key, operand }
        };
        let user = |link: &Link| {
            let user = &picture.nodes[link.user];
            let port = user.operands[link.operand].name.clone();
            Connection { node: name(link.user, 0), port, kind: link.kind, user: user.key, operand: link.operand as u32 }
        };
        let uses: Vec<Link> = picture.links().filter(|link| link.source == index).collect();
        let results = node.results.iter().take(MOST_CONNECTIONS).enumerate().map(|(result, port)| NodeResult {
            name: port.text.clone(),
            known_bits: None,
            sign_bits: 0,
            users: uses.iter().filter(|link| link.result == result).take(MOST_CONNECTIONS).map(user).collect(),
            is_root: false,
        });
        let results: Vec<NodeResult> = results.collect();
        let operands: Vec<Connection> = (0..).zip(&node.operands).take(MOST_CONNECTIONS).map(operand).collect();
        let listed = operands.len() + results.iter().map(|result| result.users.len()).sum::<usize>();
        Some(Inspection {
            node: name(index, 0),
            meaning: opcodes::meaning(graph.nodes[index].opcode(), graph.is_selected),
            operands,
            results,
            unlisted: node.operands.len() + uses.len() - listed,
            legality: None,
            candidates: Vec::new(),
            can_be_visited: false,
        })
    }
}
