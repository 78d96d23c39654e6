//! Finds nodes by what their boxes say.

use serde::Serialize;

use super::figure::DagLine;
use super::picture::{OperandSource, Picture, PictureNode};
use crate::dag::{Dag, NodeId};

const MOST_FOUND: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Found {
    /// The best come first, and a long list is cut short.
    pub lines: Vec<DagLine>,
    pub count: usize,
}

/// The boxes in which each word of the query begins the id, or is part of the operation, the detail or a leaf.
pub(super) fn search(dag: &Dag, query: &str) -> Found {
    let query = query.to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    if words.is_empty() {
        return Found::default();
    }
    let ranked = |node: &PictureNode| {
        let leaves = node.operands.iter().filter_map(|operand| match &operand.source {
            OperandSource::Leaf { text, .. } => Some(text),
            OperandSource::Edge { .. } => None,
        });
        let texts = [&node.title].into_iter().chain(&node.detail).chain(leaves);
        let mut texts: Vec<String> = texts.map(|text| text.to_lowercase()).collect();
        // A mask is drawn in hexadecimal, and the source has it in decimal.
        let constants = dag[NodeId(node.key)].operands.iter().filter_map(|operand| dag.as_constant(*operand));
        texts.extend(constants.map(|int| int.to_string()));
        let fits =
            words.iter().all(|word| node.label.starts_with(word) || texts.iter().any(|text| text.contains(word)));
        let partial_words =
            words.iter().filter(|word| node.label != **word && !texts.iter().any(|text| text == *word)).count();
        if fits { Some((partial_words, node.key)) } else { None }
    };
    let mut found: Vec<(usize, u32)> = Picture::of(dag).nodes.iter().filter_map(ranked).collect();
    found.sort_unstable();
    let line = |&(_, key): &(usize, u32)| {
        let id = NodeId(key);
        DagLine { key, text: dag.line(id).to_string(), meaning: dag[id].op.meaning() }
    };
    Found { lines: found.iter().take(MOST_FOUND).map(line).collect(), count: found.len() }
}
