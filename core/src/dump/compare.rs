//! Compares two DAGs by their structure, whatever their nodes are called.
//!
//! Comparing whole trees would mark everything downstream of one change, and
//! in a block that is nearly everything. So nodes are first paired: those with
//! equal trees, then outwards from each pair along the edges. A node differs
//! only if it has no partner, or if it or its own operands differ from the partner's.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::definition::TokenKind;
use super::graph::{DumpGraph, DumpNode, NodeInput};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DagComparison {
    /// How many pairs of nodes are alike.
    pub matching: usize,
    pub differences: Vec<DagDifference>,
}

/// A node that only one DAG has, or two that stand in the same place and differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DagDifference {
    pub first: Option<String>,
    pub second: Option<String>,
    pub opcode: String,
    pub reason: String,
}

/// What two partners must share to count as alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    Everything,
    /// Only the opcode. Two compilers spell registers, blocks and instructions' operands each in its own way.
    Operations,
}

/// Gives equal things the same small number.
struct Numbering<T>(FxHashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn of(&mut self, thing: T) -> usize {
        let next = self.0.len();
        *self.0.entry(thing).or_insert(next)
    }
}

/// How alike two nodes must be, from the most to the least.
#[derive(Clone, Copy)]
enum Likeness {
    /// With all that they use, down to the leaves.
    Tree,
    /// In all that their lines say, but for ids.
    Line,
    Opcode,
}

struct PairedGraph<'a> {
    graph: &'a DumpGraph<'a>,
    /// For each `Likeness`, a number for each node.
    numbers: [Vec<usize>; 3],
    partners: Vec<Option<usize>>,
}

pub(super) fn compare<'a>(
    first: &'a DumpGraph<'a>,
    second: &'a DumpGraph<'a>,
    strictness: Strictness,
) -> DagComparison {
    let mut texts = Numbering(FxHashMap::default());
    let mut trees = Numbering(FxHashMap::default());
    let mut pairing = Pairing {
        sides: [first, second].map(|graph| PairedGraph::new(graph, &mut texts, &mut trees)),
        waiting: Default::default(),
    };
    pairing.pair_all();
    if strictness == Strictness::Operations {
        pairing.pair_the_rest_by_opcode();
    }

    let [first, second] = &pairing.sides;
    let mut comparison = DagComparison::default();
    let difference = |first: Option<&DumpNode>, second: Option<&DumpNode>, reason: String| DagDifference {
        first: first.map(|node| node.id.to_owned()),
        second: second.map(|node| node.id.to_owned()),
        opcode: first.or(second).map_or("", DumpNode::opcode).to_owned(),
        reason,
    };
    let counts = |side: &PairedGraph, index: usize| {
        strictness == Strictness::Everything || side.graph.nodes[index].as_leaf().is_none()
    };
    let reason = |index, partner| pairing.reason(index, partner).filter(|_| strictness == Strictness::Everything);
    for index in first.compared().filter(|&index| counts(first, index)) {
        let node = &first.graph.nodes[index];
        let partner = first.partners[index];
        match partner.map_or(Some("only in the first".to_owned()), |partner| reason(index, partner)) {
            Some(reason) => comparison.differences.push(difference(
                Some(node),
                partner.map(|index| &second.graph.nodes[index]),
                reason,
            )),
            None => comparison.matching += 1,
        }
    }
    let extra = second.compared().filter(|&index| second.partners[index].is_none() && counts(second, index));
    comparison
        .differences
        .extend(extra.map(|index| difference(None, Some(&second.graph.nodes[index]), "only in the second".to_owned())));
    comparison
}

/// Addresses, as in `BasicBlock<loop 0x59b93f8>`, change from run to run.
fn without_addresses(text: &str) -> String {
    let mut pieces = text.split("0x");
    let start = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.trim_start_matches(|character: char| character.is_ascii_hexdigit()));
    [start].into_iter().chain(rest).collect()
}

/// A node's types, flags and detail.
fn traits(node: &DumpNode) -> [String; 3] {
    let Some(definition) = &node.definition else { return Default::default() };
    let joined = |kind| definition.words(kind).collect::<Vec<_>>().join(",");
    [joined(TokenKind::Type), joined(TokenKind::Flag), without_addresses(&definition.detail())]
}

/// What an operand is, to the comparison.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ComparedOperand {
    Leaf(String),
    Result(Option<usize>, usize),
}

impl<'a> PairedGraph<'a> {
    fn new(
        graph: &'a DumpGraph<'a>,
        texts: &mut Numbering<String>,
        trees: &mut Numbering<(usize, Vec<ComparedOperand>)>,
    ) -> PairedGraph<'a> {
        let mut side = PairedGraph { graph, numbers: Default::default(), partners: vec![None; graph.nodes.len()] };
        let line = |(index, node): (usize, &DumpNode)| {
            let operands = side.uses(index, |_| None).into_iter().map(|operand| match operand {
                ComparedOperand::Leaf(text) => text,
                ComparedOperand::Result(..) => String::new(),
            });
            [node.opcode().to_owned()].into_iter().chain(traits(node)).chain(operands).collect::<Vec<_>>().join("\n")
        };
        let lines: Vec<usize> = graph.nodes.iter().enumerate().map(|node| texts.of(line(node))).collect();
        let opcodes = graph.nodes.iter().map(|node| texts.of(node.opcode().to_owned())).collect();
        let mut numbers = vec![None; lines.len()];
        for index in side.operands_first() {
            numbers[index] = Some(trees.of((lines[index], side.uses(index, |node| numbers[node]))));
        }
        side.numbers = [numbers.into_iter().flatten().collect(), lines, opcodes];
        side
    }

    /// A damaged graph may have a cycle, which is cut somewhere.
    fn operands_first(&self) -> Vec<usize> {
        let count = self.graph.nodes.len();
        let mut order = Vec::new();
        let mut is_entered = vec![false; count];
        let mut open: Vec<(usize, bool)> = (0..count).map(|index| (index, false)).collect();
        while let Some((index, is_done)) = open.pop() {
            if is_done {
                order.push(index);
            } else if !is_entered[index] {
                is_entered[index] = true;
                open.push((index, true));
                open.extend(self.operands(index).into_iter().map(|(node, _)| (node, false)));
            }
        }
        order
    }

    /// A leaf that has a user is compared as a part of that user.
    fn compared(&self) -> impl Iterator<Item = usize> {
        let nodes = self.graph.nodes.iter().enumerate();
        nodes.filter(|(_, node)| node.uses.is_empty() || node.as_leaf().is_none()).map(|(index, _)| index)
    }

    /// A TokenFactor's operands are in no order.
    fn is_ordered(&self, index: usize) -> bool {
        self.graph.nodes[index].opcode() != "TokenFactor"
    }

    fn uses(&self, index: usize, name: impl Fn(usize) -> Option<usize>) -> Vec<ComparedOperand> {
        let describe = |input: &NodeInput<'a>| match (self.graph.leaf(input), input) {
            (None, &NodeInput::Edge { node, result }) => ComparedOperand::Result(name(node), result),
            (leaf, _) => {
                ComparedOperand::Leaf(leaf.map(|leaf| without_addresses(&leaf.to_string())).unwrap_or_default())
            }
        };
        let mut uses: Vec<ComparedOperand> = self.graph.nodes[index].inputs.iter().map(describe).collect();
        if !self.is_ordered(index) {
            uses.sort();
        }
        uses
    }

    /// The nodes that this one uses, each with the place of its edge.
    fn operands(&self, index: usize) -> Vec<(usize, usize)> {
        let inputs = self.graph.nodes[index].inputs.iter().enumerate();
        let edge = |(position, input): (usize, &NodeInput<'a>)| match *input {
            NodeInput::Edge { node, .. } if self.graph.leaf(input).is_none() => {
                Some((node, self.place(index, position)))
            }
            _ => None,
        };
        inputs.filter_map(edge).collect()
    }

    fn users(&self, index: usize) -> Vec<(usize, usize)> {
        self.graph.nodes[index].uses.iter().map(|&(user, position)| (user, self.place(user, position))).collect()
    }

    fn place(&self, user: usize, position: usize) -> usize {
        if self.is_ordered(user) { position } else { 0 }
    }
}

struct Pairing<'a> {
    sides: [PairedGraph<'a>; 2],
    /// The pairs whose neighbours have not been tried yet: by their lines, and by their opcodes.
    waiting: [VecDeque<[usize; 2]>; 2],
}

impl Pairing<'_> {
    /// Sure pairs come before guesses, and each guess is followed up before the next is made.
    fn pair_all(&mut self) {
        let everything = self.sides.each_ref().map(|side| side.compared().map(|index| (index, 0)).collect::<Vec<_>>());
        self.pair_unique(&everything, Likeness::Tree);
        self.spread();
        // Equal trees are paired in order, from the sinks on, since a user settles which operands go together.
        let sinks = self.sides.each_ref().map(|side| {
            side.compared().filter(|&index| side.graph.nodes[index].uses.is_empty()).map(|index| (index, 0)).collect()
        });
        for (nodes, likeness) in [(&sinks, Likeness::Tree), (&everything, Likeness::Tree)] {
            for [first, second] in self.groups(nodes, likeness) {
                for pair in first.into_iter().zip(second) {
                    self.pair(pair.into());
                    self.spread();
                }
            }
        }
        for (nodes, likeness) in [(&everything, Likeness::Line), (&sinks, Likeness::Opcode)] {
            self.pair_unique(nodes, likeness);
            self.spread();
        }
    }

    fn pair_the_rest_by_opcode(&mut self) {
        let everything = self.sides.each_ref().map(|side| side.compared().map(|index| (index, 0)).collect());
        for [first, second] in self.groups(&everything, Likeness::Opcode) {
            for pair in first.into_iter().zip(second) {
                self.pair(pair.into());
            }
        }
    }

    fn spread(&mut self) {
        loop {
            let next = self.waiting[0].pop_front().map(|pair| (pair, Likeness::Line));
            let Some((pair, likeness)) = next.or_else(|| Some((self.waiting[1].pop_front()?, Likeness::Opcode))) else {
                return;
            };
            let operands = [0, 1].map(|side| self.sides[side].operands(pair[side]));
            let users = [0, 1].map(|side| self.sides[side].users(pair[side]));
            for neighbours in [operands, users] {
                self.pair_unique(&neighbours, Likeness::Tree);
                self.pair_unique(&neighbours, likeness);
            }
        }
    }

    /// The nodes of both sides that have no partner yet, gathered by their place and their likeness.
    fn groups(&self, nodes: &[Vec<(usize, usize)>; 2], likeness: Likeness) -> Vec<[Vec<usize>; 2]> {
        let mut groups: BTreeMap<(usize, usize), [Vec<usize>; 2]> = BTreeMap::new();
        for (which, side) in self.sides.iter().enumerate() {
            for &(index, place) in nodes[which].iter().filter(|(index, _)| side.partners[*index].is_none()) {
                groups.entry((side.numbers[likeness as usize][index], place)).or_default()[which].push(index);
            }
        }
        groups.into_values().collect()
    }

    fn pair_unique(&mut self, nodes: &[Vec<(usize, usize)>; 2], likeness: Likeness) {
        for [first, second] in self.groups(nodes, likeness) {
            if let ([first], [second]) = (&first[..], &second[..]) {
                self.pair([*first, *second]);
            }
        }
    }

    fn pair(&mut self, [first, second]: [usize; 2]) {
        if self.sides[0].partners[first].is_none() && self.sides[1].partners[second].is_none() {
            self.sides[0].partners[first] = Some(second);
            self.sides[1].partners[second] = Some(first);
            for waiting in &mut self.waiting {
                waiting.push_back([first, second]);
            }
        }
    }

    /// How two partners differ, if they do.
    fn reason(&self, first: usize, second: usize) -> Option<String> {
        let [left, right] = &self.sides;
        let ours = traits(&left.graph.nodes[first]);
        let theirs = traits(&right.graph.nodes[second]);
        let names = ["results", "flags", "details"].into_iter().enumerate();
        let mut differing: Vec<&str> =
            names.filter(|&(index, _)| ours[index] != theirs[index]).map(|(_, name)| name).collect();
        if left.uses(first, |node| left.partners[node]) != right.uses(second, Some) {
            differing.push("operands");
        }
        if differing.is_empty() { None } else { Some(format!("other {}", differing.join(", "))) }
    }
}
