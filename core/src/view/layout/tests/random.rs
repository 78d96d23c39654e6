//! Random graphs with the shape of real DAGs, and random rewrites of them.

use fastrand::Rng;

use crate::view::layout::SuccessorHint;
use crate::view::picture::{EdgeKind, OperandPort, OperandSource, Picture, PictureNode, ResultPort};

pub struct RandomDag {
    pub random: Rng,
    /// Operands come before their users, and the root is last.
    pub picture: Picture,
    next_key: u32,
}

pub fn edge(name: &str, (node, result): (usize, usize)) -> OperandPort {
    OperandPort { name: name.to_owned(), source: OperandSource::Edge { node, result } }
}

pub fn leaf(text: &str) -> OperandPort {
    OperandPort { name: "rhs".to_owned(), source: OperandSource::Leaf { key: u32::MAX, text: text.to_owned() } }
}

pub fn node(key: u32, title: &str, operands: Vec<OperandPort>, results: &[&str]) -> PictureNode {
    let results = results.iter().map(|text| ResultPort::of_type(text)).collect();
    PictureNode { key, label: format!("t{key}"), title: title.to_owned(), operands, results, ..PictureNode::default() }
}

impl RandomDag {
    /// About `size` boxes: arithmetic, loads, stores and calls, mostly on values made shortly before.
    pub fn new(seed: u64, size: usize) -> Self {
        let mut dag = Self { random: Rng::with_seed(seed), picture: Picture::default(), next_key: 0 };
        let mut chain = (dag.push("EntryToken", vec![], &["ch"]), 0);
        let mut values: Vec<(usize, usize)> = (0..3)
            .map(|_| (dag.push("CopyFromReg", vec![edge("chain", chain), leaf("%1")], &["i32", "ch"]), 0))
            .collect();
        let (mut unused, mut loads) = (Vec::new(), Vec::new());
        while dag.picture.nodes.len() < size {
            let kind = dag.random.u8(..10);
            let mut value = |name, random: &mut Rng| {
                let reach = if random.u8(..10) == 0 { values.len() } else { values.len().min(8) };
                let shared = values[values.len() - 1 - random.usize(..reach)];
                edge(name, unused.pop().unwrap_or(shared))
            };
            let first = value("lhs", &mut dag.random);
            let second = if (3..8).contains(&kind) { leaf("4") } else { value("rhs", &mut dag.random) };
            if kind >= 8 && !loads.is_empty() {
                let operands = loads.drain(..).map(|load| edge("chain", load)).collect();
                chain = (dag.push("TokenFactor", operands, &["ch"]), 0);
            }
            let operands = vec![edge("chain", chain), first, second];
            let made = match kind {
                0..6 => dag.push("add", operands[1..].to_vec(), &["i32"]),
                6..8 => dag.push("load", operands, &["i32", "ch"]),
                8 => dag.push("store", operands, &["ch"]),
                _ => {
                    let copy = dag.push("CopyToReg", operands, &["ch", "glue"]);
                    dag.push(
                        "ARMISD::CALL",
                        vec![edge("chain", (copy, 0)), leaf("@f"), edge("glue", (copy, 1))],
                        &["ch"],
                    )
                }
            };
            if kind >= 8 {
                chain = (made, 0);
            } else {
                values.push((made, 0));
                unused.push((made, 0));
                loads.extend((kind >= 6).then_some((made, 1)));
            }
        }
        let ends = [chain].into_iter().chain(loads).chain(unused).map(|end| edge("in", end));
        dag.push("ARMISD::RET_GLUE", ends.collect(), &["ch"]);
        dag
    }

    /// Replaces an operation by one of its operands or by one or two new nodes, or changes it in place.
    pub fn rewrite(&mut self) -> Vec<SuccessorHint> {
        let nodes = &self.picture.nodes;
        let is_operation = |node: &PictureNode| node.results.len() == 1 && node.results[0].kind == EdgeKind::Value;
        let candidates: Vec<usize> = (0..nodes.len()).filter(|&index| is_operation(&nodes[index])).collect();
        let Some(index) = self.random.choice(candidates) else { return Vec::new() };
        let old = nodes[index].clone();
        if self.random.u8(..4) == 0 {
            self.redirect(|source| match *source {
                OperandSource::Edge { node, .. } if node == index => old.operands[0].source.clone(),
                OperandSource::Edge { node, result } if node > index => OperandSource::Edge { node: node - 1, result },
                _ => source.clone(),
            });
            self.picture.nodes.remove(index);
            return Vec::new();
        }
        let title = ["or", "shl", "ARMISD::BFI", "sign_extend_inreg"][self.random.usize(..4)];
        if self.random.u8(..4) == 0 {
            self.picture.nodes[index].title = title.to_owned();
            self.picture.nodes[index].operands.push(leaf("#14"));
            return Vec::new();
        }
        let new = self.node(title, old.operands.clone(), &["i32"]);
        let replacement = SuccessorHint { old: old.key, new: new.key };
        self.picture.nodes[index] = new;
        if self.random.u8(..3) == 0 {
            self.redirect(|source| match *source {
                OperandSource::Edge { node, result } if node >= index => OperandSource::Edge { node: node + 1, result },
                _ => source.clone(),
            });
            let inner = self.node("and", vec![old.operands[0].clone(), leaf("255")], &["i32"]);
            self.picture.nodes[index].operands[0] = edge("lhs", (index, 0));
            self.picture.nodes.insert(index, inner);
        }
        vec![replacement]
    }

    /// Points every edge anywhere at all, which makes cycles, loose parts and edges from ports that do not exist.
    pub fn tangle(&mut self) {
        let (mut random, count) = (self.random.fork(), self.picture.nodes.len());
        self.redirect(|_| OperandSource::Edge { node: random.usize(..=count), result: random.usize(..3) / 2 });
    }

    fn redirect(&mut self, mut change: impl FnMut(&OperandSource) -> OperandSource) {
        for operand in self.picture.nodes.iter_mut().flat_map(|node| &mut node.operands) {
            operand.source = change(&operand.source);
        }
    }

    fn node(&mut self, title: &str, operands: Vec<OperandPort>, results: &[&str]) -> PictureNode {
        self.next_key += 1;
        node(self.next_key - 1, title, operands, results)
    }

    fn push(&mut self, title: &str, operands: Vec<OperandPort>, results: &[&str]) -> usize {
        let node = self.node(title, operands, results);
        self.picture.nodes.push(node);
        self.picture.nodes.len() - 1
    }
}
