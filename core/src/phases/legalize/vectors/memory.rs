//! Vectors in memory. The first lane is at the lowest address in either byte order, and there is nothing between lanes.

use crate::dag::{Access, Dag, Extension, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::Context;
use crate::phases::legalize::bridges::{get_lanes, get_split_vector};
use crate::phases::native::{NativeRule, Rewrite, by, by_all};

fn vector_type(dag: &Dag, access: &Access) -> Type {
    dag.type_of(access.stored.unwrap_or(access.id.value()))
}

/// Stores these equal pieces side by side, and gives the chain.
fn store_pieces(dag: &mut Dag, chain: SDValue, pieces: &[SDValue], address: SDValue, whole: &MemOperand) -> SDValue {
    let bits = dag.type_of(pieces[0]).size_in_bits();
    let mut chains = Vec::new();
    for (&piece, offset) in pieces.iter().zip((0..).step_by(bits as usize / 8)) {
        let address = dag.offset(address, offset);
        chains.push(dag.store(chain, piece, address, whole.piece(offset, bits, Extension::Any)));
    }
    dag.token_factor(&chains)
}

/// Loads the whole as pieces of this type, and gives them and the chain.
fn load_pieces(
    dag: &mut Dag,
    chain: SDValue,
    ty: Type,
    address: SDValue,
    whole: &MemOperand,
) -> (Vec<SDValue>, SDValue) {
    let bits = ty.size_in_bits();
    let mut pieces = Vec::new();
    let mut chains = Vec::new();
    for offset in (0..whole.bytes()).step_by(bits as usize / 8) {
        let address = dag.offset(address, offset);
        let (piece, after) = dag.load(ty, chain, address, whole.piece(offset, bits, Extension::Any));
        pieces.push(piece);
        chains.push(after);
    }
    (pieces, dag.token_factor(&chains))
}

pub const SPLIT_ACCESS: NativeRule = NativeRule {
    name: "split-vector-access",
    explanation: "One access for each half of the vector. The first lanes are at the lower address.",
    roots: &[Op::Load, Op::Store],
    needs: "",
    rewrite: split_access,
};

fn split_access(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id)?;
    let ty = vector_type(dag, &access);
    let half = ty.with_lanes(ty.lanes() / 2);
    if !half.size_in_bits().is_multiple_of(8) {
        return None;
    }
    if let Some(stored) = access.stored {
        let halves = get_split_vector(dag, stored);
        return by(store_pieces(dag, access.chain, &halves, access.address, &access.memory));
    }
    let (halves, chain) = load_pieces(dag, access.chain, half, access.address, &access.memory);
    by_all([dag.concat_vectors(halves[0], halves[1]), chain])
}

pub const ACCESS_AS_INTEGER: NativeRule = NativeRule {
    name: "access-as-integer",
    explanation: "Lanes that are not whole bytes have no addresses of their own, so all their bits move as one integer.",
    roots: &[Op::Load, Op::Store],
    needs: "",
    rewrite: access_as_integer,
};

fn access_as_integer(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id)?;
    let ty = vector_type(dag, &access);
    if ty.scalar_size_in_bits().is_multiple_of(8) {
        return None;
    }
    if let Some(stored) = access.stored {
        let bits = dag.bits_of(stored);
        return by(dag.store(access.chain, bits, access.address, access.memory));
    }
    // Unlike an integer's, a vector's padding is not promised to be zero.
    let whole_bytes = access.memory.piece(0, 8 * access.memory.bytes(), Extension::Any);
    let (padded, chain) = dag.load(Type::Int(whole_bytes.width), access.chain, access.address, whole_bytes);
    let bits = dag.truncate(padded, ty.size_in_bits());
    by_all([dag.bitcast(bits, ty), chain])
}

pub const ACCESS_EACH_LANE: NativeRule = NativeRule {
    name: "access-each-lane",
    explanation: "One access for each lane. A wider vector would touch bytes that belong to something else.",
    roots: &[Op::Load, Op::Store],
    needs: "",
    rewrite: access_each_lane,
};

fn access_each_lane(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id)?;
    let lane_type = vector_type(dag, &access).scalar_type();
    if !lane_type.size_in_bits().is_multiple_of(8) {
        return None;
    }
    if let Some(stored) = access.stored {
        let lanes = get_lanes(dag, stored);
        return by(store_pieces(dag, access.chain, &lanes, access.address, &access.memory));
    }
    let (lanes, chain) = load_pieces(dag, access.chain, lane_type, access.address, &access.memory);
    by_all([dag.build_vector(&lanes), chain])
}

pub const INDEX_THROUGH_MEMORY: NativeRule = NativeRule {
    name: "index-through-memory",
    explanation: "No instruction picks a register by a number in another, so the lanes go to the stack and are indexed \
                  there. The index is first held to the vector's length, since a wrong one may give poison but must \
                  not touch other memory.",
    roots: &[Op::ExtractVectorElt, Op::InsertVectorElt],
    needs: "",
    rewrite: index_through_memory,
};

fn index_through_memory(cx: &mut Context, id: NodeId) -> Rewrite {
    let [vector] = cx.dag.operands(id);
    let ty = cx.dag.type_of(vector);
    let cell_bits = ty.scalar_size_in_bits().next_power_of_two().max(8);
    let cell = MemOperand::new(cell_bits, (cell_bits / 8).min(4));
    let whole = MemOperand::new(cell_bits * ty.lanes(), 4);
    let slot = cx.stack_temporary(whole.bytes(), whole.align);

    let dag = &mut cx.dag;
    let to_cell = |dag: &mut Dag, lane: SDValue| {
        let bits = dag.bits_of(lane);
        dag.resize(bits, cell_bits, Extension::Any)
    };
    let from_cell = |dag: &mut Dag, cell: SDValue| {
        let bits = dag.truncate(cell, ty.scalar_size_in_bits());
        dag.bitcast(bits, ty.scalar_type())
    };
    let cells: Vec<SDValue> = get_lanes(dag, vector).into_iter().map(|lane| to_cell(dag, lane)).collect();
    let entry = dag.entry();
    let chain = store_pieces(dag, entry, &cells, slot, &whole);

    let index = dag.unary(Op::Freeze, *dag[id].operands.last()?);
    let clamp = if ty.lanes().is_power_of_two() { Op::And } else { Op::Umin };
    let index = dag.with_constant(clamp, index, (ty.lanes() - 1).into());
    let offset = dag.shift(Op::Shl, index, cell.bytes().ilog2());
    let address = dag.binary(Op::Add, slot, offset);
    if dag[id].op == Op::ExtractVectorElt {
        let (found, _) = dag.load(Type::Int(cell_bits), chain, address, cell);
        return by(from_cell(dag, found));
    }

    let new = to_cell(dag, dag[id].operands[1]);
    let chain = dag.store(chain, new, address, cell);
    let (cells, _) = load_pieces(dag, chain, Type::Int(cell_bits), slot, &whole);
    let lanes: Vec<SDValue> = cells.into_iter().map(|cell| from_cell(dag, cell)).collect();
    by(dag.build_vector(&lanes))
}
