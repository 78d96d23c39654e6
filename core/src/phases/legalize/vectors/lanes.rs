//! Nodes that make vectors, or move their lanes about. Each lane ends up in registers of its own, so most cost nothing.

use crate::dag::{Dag, Detail, Extension, NodeId, Op, SDValue};
use crate::phases::context::Context;
use crate::phases::legalize::bridges::{get_lane, get_lanes, get_split_vector, get_widened_vector};
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::semantics::bitcast_pieces;

pub const SPLIT_BUILD: NativeRule = NativeRule {
    name: "split-build-vector",
    explanation: "The first operands make one half, and the rest the other.",
    roots: &[Op::BuildVector],
    needs: "",
    rewrite: split_build,
};

fn split_build(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let lanes = dag[id].operands.clone();
    let (first, second) = lanes.split_at(lanes.len() / 2);
    let first = dag.build_vector(first);
    let second = dag.build_vector(second);
    by(dag.concat_vectors(first, second))
}

pub const WIDEN_BUILD: NativeRule = NativeRule {
    name: "widen-build-vector",
    explanation: "The new lanes may hold anything.",
    roots: &[Op::BuildVector],
    needs: "",
    rewrite: widen_build,
};

fn widen_build(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ty = dag[id].types[0];
    let mut lanes = dag[id].operands.to_vec();
    lanes.resize(lanes.len().next_power_of_two(), dag.undef(ty.scalar_type()));
    let wide = dag.build_vector(&lanes);
    by(dag.extract_subvector(wide, 0, ty.lanes()))
}

pub const PICK_LANES: NativeRule = NativeRule {
    name: "pick-lanes",
    explanation: "Each lane is a value of its own by now, so to pick lanes is only to name those values.",
    roots: &[Op::ExtractVectorElt, Op::ExtractSubvector, Op::ConcatVectors, Op::VectorShuffle],
    needs: "",
    rewrite: pick_lanes,
};

fn pick_lanes(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ty = dag[id].types[0];
    let [first, second] = dag.operands(id);
    let length = dag.type_of(first).lanes();
    let picked: Vec<Option<u32>> = match (dag[id].op, &dag[id].detail) {
        (_, Detail::Mask(mask)) => mask.to_vec(),
        (Op::ConcatVectors, _) => (0..ty.lanes()).map(Some).collect(),
        _ => match dag.as_unsigned(second)? {
            start if start < length => (start..start + ty.lanes()).map(Some).collect(),
            _ => vec![None],
        },
    };
    let mut lanes = Vec::new();
    for index in picked {
        lanes.push(match index {
            Some(index) if index < length => get_lane(dag, first, index),
            Some(index) => get_lane(dag, second, index - length),
            None => dag.undef(ty.scalar_type()),
        });
    }
    by(if ty.is_vector() { dag.build_vector(&lanes) } else { lanes[0] })
}

pub const REPLACE_LANE: NativeRule = NativeRule {
    name: "replace-lane",
    explanation: "The new value takes the place of one lane, and the others stay as they are.",
    roots: &[Op::InsertVectorElt],
    needs: "",
    rewrite: replace_lane,
};

fn replace_lane(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [vector, lane, index] = dag.operands(id);
    let index = dag.as_unsigned(index)?;
    // With no such lane the result is poison, and any vector will do.
    by(if index < dag.type_of(vector).lanes() { with_lane(dag, vector, index, lane) } else { vector })
}

/// Makes anew only the bridges that lead to that lane.
fn with_lane(dag: &mut Dag, vector: SDValue, index: u32, lane: SDValue) -> SDValue {
    let length = dag.type_of(vector).lanes();
    if length == 1 {
        return dag.build_vector(&[lane]);
    }
    if !length.is_power_of_two() {
        let wide = get_widened_vector(dag, vector);
        let changed = with_lane(dag, wide, index, lane);
        return dag.extract_subvector(changed, 0, length);
    }
    let mut halves = get_split_vector(dag, vector);
    let half = &mut halves[(index / (length / 2)) as usize];
    *half = with_lane(dag, *half, index % (length / 2), lane);
    dag.concat_vectors(halves[0], halves[1])
}

pub const REGROUP_BITS: NativeRule = NativeRule {
    name: "regroup-bits",
    explanation: "Shifts cut each new lane out of the old ones. The first lane has the lowest bits on a little-endian \
                  target, and the highest on a big-endian one, just as if it had gone through memory.",
    roots: &[Op::Bitcast],
    needs: "",
    rewrite: regroup_bits,
};

fn regroup_bits(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [source] = dag.operands(id);
    let from = dag.type_of(source);
    let to = dag[id].types[0];
    let width = to.scalar_size_in_bits();
    let old_lanes = if from.is_vector() { get_lanes(dag, source) } else { vec![source] };
    let mut lanes = Vec::new();
    for pieces in bitcast_pieces(from.lanes(), from.scalar_size_in_bits(), width, cx.target.is_big_endian()) {
        let mut placed = Vec::new();
        for piece in pieces {
            let bits = dag.bits_of(old_lanes[piece.lane]);
            let lowered = dag.shift(Op::Srl, bits, piece.down);
            let resized = dag.resize(lowered, width, Extension::Zero);
            placed.push(dag.shift(Op::Shl, resized, piece.up));
        }
        let bits = placed.into_iter().reduce(|low, high| dag.binary(Op::Or, low, high))?;
        lanes.push(dag.bitcast(bits, to.scalar_type()));
    }
    by(if to.is_vector() { dag.build_vector(&lanes) } else { lanes[0] })
}
