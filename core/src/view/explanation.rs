//! Says why a step happened, in pieces, so that each node that is named can light up its box.

use serde::Serialize;

use super::retelling::retold;
use crate::dag::{Dag, SDValue};
use crate::trace::{Evidence, Fact, Step};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TextPiece {
    /// Code is quoted between backticks.
    pub text: String,
    /// The key of the node that the text names.
    pub node: Option<u32>,
}

pub(super) fn pieces(step: &Step, dag: &Dag) -> Vec<TextPiece> {
    pieces_of(&retold(step, Some(dag)), dag)
}

pub(super) fn pieces_of(sentences: &[Evidence], dag: &Dag) -> Vec<TextPiece> {
    let words = |text: &str| TextPiece { text: text.to_owned(), node: None };
    let name = |value: &SDValue| {
        // A leaf's id is nowhere in the picture, so it goes by its contents.
        let text = if dag.contains(value.node) { dag.operand_text(*value) } else { value.to_string() };
        TextPiece { text, node: Some(value.node.0) }
    };
    let mut pieces = Vec::new();
    for evidence in sentences {
        if !pieces.is_empty() {
            pieces.push(words(" "));
        }
        for (text, fact) in evidence.pieces() {
            pieces.push(words(text));
            match fact {
                Some(Fact::Value(value)) => pieces.push(name(value)),
                Some(fact @ (Fact::Values(values) | Fact::Path(values))) if !values.is_empty() => {
                    for (index, value) in values.iter().enumerate() {
                        let separator = match fact {
                            _ if index == 0 => "",
                            Fact::Path(_) => " → ",
                            _ if index + 1 == values.len() => " and ",
                            _ => ", ",
                        };
                        pieces.extend([words(separator), name(value)]);
                    }
                }
                Some(fact) => pieces.push(words(&fact.to_string())),
                None => {}
            }
        }
    }
    let run_together = |run: &[TextPiece]| TextPiece { text: run.iter().map(|piece| &*piece.text).collect(), ..run[0] };
    pieces.chunk_by(|a, b| a.node.is_none() && b.node.is_none()).map(run_together).collect()
}
