//! Keeps the graph whole while some nodes have legal types and their users do not yet.
//!
//! A promoted value reaches its old users through a `truncate`, and an expanded one through a `build_pair`. Such a
//! node is a *bridge*. When a user's turn comes it looks behind the bridge, and the last one to do so leaves it dead.
//!
//! Likewise a softened float has a `bitcast`, a split vector a `concat_vectors`, a widened one an `extract_subvector`,
//! and a scalarized one a `BUILD_VECTOR` of its one lane.
//!
//! ```text
//! before            the add is promoted          the store is promoted
//! t3: i8 = add …    t5: i32 = add …              t5: i32 = add …
//!                   t6: i8 = truncate t5
//! t4: store t3      t4: store t6                 t7: store<trunc to i8> t5
//! ```
//!
//! LLVM keeps the pieces in side tables instead, so its graph cannot be drawn or run in mid-phase. The functions
//! that read them have the same names as ours.

use crate::dag::{Dag, Extension, NodeId, Op, SDValue, Type};
use crate::target::{LegalizeTypeAction, type_action};

pub fn is_promoted(ty: Type) -> bool {
    type_action(ty) == Some(LegalizeTypeAction::PromoteInteger)
}

pub fn is_expanded(ty: Type) -> bool {
    type_action(ty) == Some(LegalizeTypeAction::ExpandInteger)
}

pub fn promoted_width(width: u32) -> u32 {
    width.next_power_of_two().max(Type::WORD.width())
}

pub fn is_bridge(dag: &Dag, id: NodeId) -> bool {
    let node = &dag[id];
    let ty = node.types[0];
    match node.op {
        Op::Truncate => is_promoted(ty) && dag.width(node.operands[0]) == promoted_width(ty.width()),
        Op::BuildPair => is_expanded(ty),
        Op::Bitcast => ty.is_float() && dag.is_integer(node.operands[0]),
        Op::BuildVector => ty.lanes() == 1,
        Op::ConcatVectors => ty.lanes().is_power_of_two(),
        Op::ExtractSubvector => dag.is_zero(node.operands[1]) && dag.type_of(node.operands[0]) == widened_type(ty),
        _ => false,
    }
}

/// The value in its promoted type, with the new bits filled as asked. One that needs no promotion stays as it is.
pub fn get_promoted_integer(dag: &mut Dag, value: SDValue, extension: Extension) -> SDValue {
    let narrow_width = dag.width(value);
    let wide_width = promoted_width(narrow_width);
    if narrow_width == wide_width {
        return value;
    }
    // A leaf has no bridge, and is simply made again.
    if let Some(constant) = dag.as_constant(value) {
        let wide = if extension == Extension::Sign { constant.sext(wide_width) } else { constant.zext(wide_width) };
        return dag.int(wide);
    }
    if dag.op(value) == Op::Undef {
        let ty = Type::Int(wide_width);
        return if extension == Extension::Any { dag.undef(ty) } else { dag.constant(ty, 0) };
    }
    let [wide] = dag.operands(value.node);
    if dag.is_extended(wide, narrow_width, extension) {
        return wide;
    }
    dag.extend_in_place(wide, narrow_width, extension)
}

/// The low half and the high half.
pub fn get_expanded_integer(dag: &mut Dag, value: SDValue) -> [SDValue; 2] {
    let half_width = dag.width(value) / 2;
    if let Some(constant) = dag.as_constant(value).cloned() {
        let low = dag.int(constant.zext(half_width));
        let high = dag.int(constant.lshr(half_width).zext(half_width));
        return [low, high];
    }
    if dag.op(value) == Op::Undef {
        let half = dag.undef(Type::Int(half_width));
        return [half, half];
    }
    dag.operands(value.node)
}

/// The bridge from two new halves to the old users.
pub fn build_pair(dag: &mut Dag, low: SDValue, high: SDValue) -> SDValue {
    let ty = Type::Int(2 * dag.width(low));
    dag.value(Op::BuildPair, ty, &[low, high])
}

/// The high half that `low` gets when it is extended to twice its width.
pub fn extension_of(dag: &mut Dag, low: SDValue, extension: Extension) -> SDValue {
    match extension {
        Extension::Any => dag.undef(dag.type_of(low)),
        Extension::Zero => dag.constant(dag.type_of(low), 0),
        Extension::Sign => dag.sign_mask(low),
    }
}

/// The integer with the float's bits. Any other value stays as it is.
pub fn get_softened_float(dag: &mut Dag, value: SDValue) -> SDValue {
    let ty = dag.type_of(value);
    match dag.as_constant_bits(value) {
        _ if !ty.is_float() => value,
        Some(bits) => dag.int(bits.clone()),
        None if dag.op(value) == Op::Undef => dag.undef(ty.as_integer()),
        None => dag[value].operands[0],
    }
}

pub fn widened_type(ty: Type) -> Type {
    ty.with_lanes(ty.lanes().next_power_of_two())
}

/// The first lanes, and the last.
pub fn get_split_vector(dag: &mut Dag, vector: SDValue) -> [SDValue; 2] {
    let ty = dag.type_of(vector);
    if dag.op(vector) == Op::Undef { [dag.undef(ty.with_lanes(ty.lanes() / 2)); 2] } else { dag.operands(vector.node) }
}

pub fn get_widened_vector(dag: &mut Dag, vector: SDValue) -> SDValue {
    if dag.op(vector) == Op::Undef { dag.undef(widened_type(dag.type_of(vector))) } else { dag[vector].operands[0] }
}

/// One lane, from behind as many bridges as it takes.
pub fn get_lane(dag: &mut Dag, vector: SDValue, index: u32) -> SDValue {
    let ty = dag.type_of(vector);
    let half = ty.lanes() / 2;
    match dag.op(vector) {
        Op::Undef => dag.undef(ty.scalar_type()),
        Op::BuildVector => dag[vector].operands[0],
        Op::ConcatVectors => get_lane(dag, dag[vector].operands[(index / half) as usize], index % half),
        _ => get_lane(dag, dag[vector].operands[0], index),
    }
}

pub fn get_lanes(dag: &mut Dag, vector: SDValue) -> Vec<SDValue> {
    (0..dag.type_of(vector).lanes()).map(|index| get_lane(dag, vector, index)).collect()
}
