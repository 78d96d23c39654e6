//! Casts that cancel out, and lanes whose value is in plain sight.
//!
//! The builder passes a float as a word and a vector as its lanes, so it makes many of both. LLVM does this in
//! `visitBITCAST`, `visitEXTRACT_VECTOR_ELT` and `visitBUILD_VECTOR`.

use crate::dag::{Dag, Detail, NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};

pub static RULES: &[NativeRule] = &[MERGE_BITCASTS, EXTRACT_KNOWN_LANE];

/// How many inserts and shuffles the search for a lane passes.
const SEARCH_BUDGET: usize = 16;

const MERGE_BITCASTS: NativeRule = NativeRule {
    name: "merge-bitcasts",
    explanation: "A bit cast changes no bit, so two in a row are one, or none at all.",
    roots: &[Op::Bitcast],
    needs: "its operand to be another `bitcast`",
    rewrite: merge_bitcasts,
};

fn merge_bitcasts(cx: &mut Context, id: NodeId) -> Rewrite {
    let [inner] = cx.dag.operands(id);
    let [source] = cx.dag.as_op(inner, Op::Bitcast)?;
    explain!(cx, "{id} and {inner} both have the bits of {source}.", id, inner, source);
    by(cx.dag.bitcast(source, cx.dag[id].types[0]))
}

const EXTRACT_KNOWN_LANE: NativeRule = NativeRule {
    name: "extract-known-lane",
    explanation: "A lane that was put into a vector need not be taken out again.",
    roots: &[Op::ExtractVectorElt],
    needs: "a constant index, and a vector that was built from that lane's value",
    rewrite: extract_known_lane,
};

fn extract_known_lane(cx: &mut Context, id: NodeId) -> Rewrite {
    let [vector, index] = cx.dag.operands(id);
    let index = cx.dag.as_unsigned(index)?;
    let lane = known_lane(&cx.dag, vector, index)?;
    explain!(cx, "Lane {index} of {vector} is {lane}.", index, vector, lane = cx.dag.fact(lane));
    by(lane)
}

fn known_lane(dag: &Dag, mut vector: SDValue, mut index: u32) -> Option<SDValue> {
    for _ in 0..SEARCH_BUDGET {
        let node = &dag[vector];
        let length = node.types[0].lanes();
        match (node.op, &node.detail) {
            (Op::BuildVector, _) => return node.operands.get(index as usize).copied(),
            (Op::InsertVectorElt, _) if dag.as_unsigned(node.operands[2])? == index => return Some(node.operands[1]),
            (Op::InsertVectorElt, _) => vector = node.operands[0],
            (Op::VectorShuffle, Detail::Mask(mask)) => {
                let source = (*mask.get(index as usize)?)?;
                vector = node.operands[(source / length) as usize];
                index = source % length;
            }
            _ => return None,
        }
    }
    None
}
