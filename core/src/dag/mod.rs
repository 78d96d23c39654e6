//! The SelectionDAG: what one basic block computes, as a graph.
//!
//! An edge carries a value, a chain (an ordering between side effects) or glue (two nodes that must be
//! scheduled back to back). Nothing else fixes an order.
//!
//! Start reading at `node.rs`, then `edit.rs`.

mod address;
mod condition;
mod edit;
mod evaluate;
mod graph;
mod known_bits;
mod make;
mod node;
mod op;
mod print;
mod query;
mod read;
mod read_details;
mod signature;
#[cfg(test)]
mod tests;
mod verify;

pub use address::BaseOffset;
pub use condition::Condition;
pub use edit::Cleanup;
pub use evaluate::binary as evaluate_binary;
pub use graph::{Dag, Edit, Use};
pub use known_bits::{KnownBits, SEARCH_DEPTH, WIDEST_KNOWN};
pub use node::*;
pub use op::{Op, TargetOp};
pub use query::{Access, NodeIds, Values};
pub use read::{is_dump, read};
pub use signature::{Signature, Sort};
pub use verify::check_signature;

pub use crate::machine::{Extension, Indexing, MemOperand, Note, common_alignment};
pub use crate::support::ids::NodeId;
