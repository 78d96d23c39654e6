//! Ways of looking at a graph that change nothing in the compile: tidying it, and showing only a part.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::Deserialize;

use super::filter::NodeAt;
use super::layout::LevelOfDetail;
use super::picture::{OperandPort, OperandSource, Picture, PictureNode};
use super::style::Room;

/// Few enough to read, and to lay out afresh at every step.
const MOST_NEIGHBOURS: usize = 60;
/// A node with more edges than this, like the entry token with any number, does not make its users each other's neighbours.
const MOST_EDGES_TO_PASS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Lens {
    /// The steps at which the picture is tidied, besides each phase's start.
    pub tidied: BTreeSet<usize>,
    /// Without one, the whole graph is drawn, unless it is too large.
    pub focus: Option<Focus>,
    /// Without one, it is the most at which the graph fits the room.
    pub level: Option<LevelOfDetail>,
    /// Without it, there is room for anything.
    pub room: Option<Room>,
    /// It has no effect on a neighbourhood.
    pub folds_plumbing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Focus {
    /// It is followed through its replacements. Where there is none, the focus is on whatever the step is about.
    pub node: Option<NodeAt>,
    /// How many edges away a neighbour may be.
    pub reach: u32,
}

impl Default for Focus {
    fn default() -> Focus {
        Focus { node: None, reach: 2 }
    }
}

impl Picture {
    /// The keys of the boxes nearest to the given nodes. Empty if none of those is in the picture.
    pub(super) fn neighbourhood(&self, centres: &BTreeSet<u32>, reach: u32) -> BTreeSet<u32> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for link in self.links() {
            neighbours[link.user].push(link.source);
            neighbours[link.source].push(link.user);
        }
        let is_box = |node: &PictureNode| centres.contains(&node.key);
        let holds_leaf = |node: &PictureNode| {
            node.operands
                .iter()
                .any(|operand| matches!(operand.source, OperandSource::Leaf { key, .. } if centres.contains(&key)))
        };
        // A leaf may be written in a great many boxes, so it counts only if there is nothing else.
        let has_box = self.nodes.iter().any(is_box);
        let is_centre = |node: &PictureNode| if has_box { is_box(node) } else { holds_leaf(node) };
        let starts = (0..self.nodes.len()).filter(|index| is_centre(&self.nodes[*index]));
        let mut queue: VecDeque<(usize, u32)> = starts.map(|index| (index, 0)).collect();
        let mut keys = BTreeSet::new();
        while let Some((index, distance)) = queue.pop_front() {
            if keys.len() == MOST_NEIGHBOURS {
                break;
            }
            let is_hub = self.nodes[index].operands.is_empty() || neighbours[index].len() > MOST_EDGES_TO_PASS;
            let passes = distance == 0 || !is_hub;
            let is_new = keys.insert(self.nodes[index].key);
            if is_new && distance < reach && passes {
                queue.extend(neighbours[index].iter().map(|next| (*next, distance + 1)));
            }
        }
        keys
    }

    /// Only the boxes with those keys. Each names the operands that are left out, and counts the uses.
    pub(super) fn only(&self, keys: &BTreeSet<u32>) -> Picture {
        let kept = (0..self.nodes.len()).filter(|index| keys.contains(&self.nodes[*index].key));
        let places: BTreeMap<usize, usize> = kept.zip(0..).collect();
        let mut hidden_uses = vec![0; self.nodes.len()];
        for link in self.links().filter(|link| !places.contains_key(&link.user)) {
            hidden_uses[link.source] += 1;
        }
        let rewire = |operand: &OperandPort| {
            let OperandSource::Edge { node, result } = operand.source else { return operand.clone() };
            let PictureNode { key, label, .. } = &self.nodes[node];
            let source = match places.get(&node) {
                Some(&node) => OperandSource::Edge { node, result },
                None if result == 0 => OperandSource::Leaf { key: *key, text: format!("↑{label}") },
                None => OperandSource::Leaf { key: *key, text: format!("↑{label}:{result}") },
            };
            OperandPort { name: operand.name.clone(), source }
        };
        let trim = |&index: &usize| {
            let node = &self.nodes[index];
            let uses = match hidden_uses[index] {
                0 => None,
                1 => Some("↓1 use".to_owned()),
                count => Some(format!("↓{count} uses")),
            };
            let detail = [node.detail.clone(), uses].into_iter().flatten().reduce(|own, uses| format!("{own}, {uses}"));
            PictureNode { operands: node.operands.iter().map(rewire).collect(), detail, ..node.clone() }
        };
        Picture { nodes: places.keys().map(trim).collect() }
    }
}
