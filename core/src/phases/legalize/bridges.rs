//! Keeps the graph whole while some nodes have legal types and their users do not yet.
//!
//! A promoted value reaches its old users through a `truncate`, and an expanded one through a `build_pair`.
//! When a user's turn comes it looks behind the bridge, and the last one to do so leaves it dead.
//! (LLVM keeps the pieces in side tables instead, so its graph cannot be drawn or run in mid-phase.)

use crate::dag::{Dag, Extension, NodeId, Op, SDValue, Type};
use crate::target::Action;

pub fn action_for(width: u32) -> Action {
    match width {
        32 => Action::Legal,
        33.. if width.is_power_of_two() => Action::Expand,
        _ => Action::Promote,
    }
}

pub fn promoted_width(width: u32) -> u32 {
    width.next_power_of_two().max(32)
}

pub fn is_bridge(dag: &Dag, id: NodeId) -> bool {
    let width = dag.width(id.value());
    match (dag[id].op, action_for(width)) {
        (Op::Truncate, Action::Promote) => dag.width(dag[id].operands[0]) == promoted_width(width),
        (Op::BuildPair, Action::Expand) => true,
        _ => false,
    }
}

/// The value in its promoted type, with the new bits filled as asked. One that needs no promotion stays as it is.
pub fn promoted(dag: &mut Dag, value: SDValue, extension: Extension) -> SDValue {
    let (from, to) = (dag.width(value), promoted_width(dag.width(value)));
    match (dag.as_constant(value), dag.op(value), extension) {
        _ if from == to => value,
        (Some(int), _, Extension::Sign) => dag.int(int.sext(to)),
        (Some(int), ..) => dag.int(int.zext(to)),
        (_, Op::Undef, Extension::Any) => dag.undef(Type::Int(to)),
        (_, Op::Undef, _) => dag.constant(Type::Int(to), 0),
        _ => match dag[value].operands[0] {
            wide if dag.is_extended(wide, from, extension) => wide,
            wide => dag.extend_in_place(wide, from, extension),
        },
    }
}

/// The low half and the high half.
pub fn halves(dag: &mut Dag, value: SDValue) -> [SDValue; 2] {
    let half = dag.width(value) / 2;
    match dag.as_constant(value).cloned() {
        Some(int) => [dag.int(int.zext(half)), dag.int(int.lshr(half).zext(half))],
        None if dag.op(value) == Op::Undef => [dag.undef(Type::Int(half)); 2],
        None => dag.operands(value.node),
    }
}

pub fn joined(dag: &mut Dag, low: SDValue, high: SDValue) -> SDValue {
    dag.value(Op::BuildPair, Type::Int(2 * dag.width(low)), &[low, high])
}

/// The high half of a value that is `low`, extended.
pub fn filling(dag: &mut Dag, low: SDValue, extension: Extension) -> SDValue {
    match extension {
        Extension::Any => dag.undef(dag.type_of(low)),
        Extension::Zero => dag.constant(dag.type_of(low), 0),
        Extension::Sign => dag.sign_mask(low),
    }
}
