//! What to draw for one DAG, said in nothing but strings and indices.
//!
//! A picture knows no opcode, type or target, so it describes a dump from
//! real LLVM as well as one of our own graphs. It holds no positions:
//! `layout` works those out.

use serde::{Deserialize, Serialize};

/// One graph. It may be empty, disconnected or even cyclic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub nodes: Vec<PictureNode>,
}

/// A node that has a box of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PictureNode {
    /// Unique in the picture, and the same from one step to the next.
    pub key: u32,
    /// Such as `t12`.
    pub label: String,
    /// Such as `store`.
    pub title: String,
    /// A smaller second line, such as `volatile i8`.
    pub detail: Option<String>,
    pub category: Category,
    pub operands: Vec<OperandPort>,
    pub results: Vec<ResultPort>,
}

/// A port on the top of a box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperandPort {
    /// The operand's role, such as `chain` or `address`.
    pub name: String,
    pub source: OperandSource,
}

/// Where an operand comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OperandSource {
    /// A result of another box. `node` is an index into [`Picture::nodes`], not a key.
    Edge { node: usize, result: usize },
    /// A constant, register or the like, written inside its user.
    Leaf { key: u32, text: String },
}

/// A port on the bottom of a box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResultPort {
    /// The result's type, such as `i32` or `ch`.
    pub text: String,
    pub kind: EdgeKind,
}

/// What an edge carries, which decides its line style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub enum EdgeKind {
    Value,
    Chain,
    Glue,
}

/// The family of a node, which decides its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub enum Category {
    /// Arithmetic, and whatever else only computes a value.
    #[default]
    Operation,
    /// Loads and stores.
    Memory,
    /// Branches, calls and returns.
    Control,
    /// Tokens and register copies, which compute nothing.
    Plumbing,
    /// A leaf that has no user to sit in.
    Leaf,
    /// A selected instruction.
    Machine,
    /// A node that a dump uses but never defines.
    Missing,
}

impl ResultPort {
    /// The port for a type as LLVM's dumps spell it.
    pub fn of_type(text: &str) -> Self {
        let kind = match text {
            "ch" => EdgeKind::Chain,
            "glue" | "flag" => EdgeKind::Glue,
            _ => EdgeKind::Value,
        };
        Self { text: text.to_owned(), kind }
    }
}

/// An operand joined to the result that it uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub source: usize,
    pub result: usize,
    pub user: usize,
    pub operand: usize,
    pub kind: EdgeKind,
}

impl Picture {
    /// Every edge, in the order of users and their operands. One from a port that does not exist is left out.
    pub(crate) fn links(&self) -> impl Iterator<Item = Link> {
        self.nodes.iter().enumerate().flat_map(move |(user, node)| {
            node.operands.iter().enumerate().filter_map(move |(operand, port)| {
                let OperandSource::Edge { node: source, result } = port.source else { return None };
                let kind = self.nodes.get(source)?.results.get(result)?.kind;
                Some(Link { source, result, user, operand, kind })
            })
        })
    }
}
