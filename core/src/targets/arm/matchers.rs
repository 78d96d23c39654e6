//! What ARM adds to the rule language: shapes that Rust recognises, because they need known bits or a switch,
//! and the facts about its immediates that a range cannot state.
//!
//! LLVM has the like of these shapes in `ARMISelDAGToDAG.cpp`.

use smallvec::smallvec;

use super::nodes::WRAPPER;
use super::operands::SHIFTS;
use crate::dag::{Dag, Detail, Op, SDValue};
use crate::machine::{Effects, InstrDesc};
use crate::pattern::{
    ComplexMeaning, ComplexPattern, Function, MatchContext, Mismatch, OperandType, Parts, PendingValue, RuleType,
    RuleValue,
};
use crate::semantics::{Arithmetic, BitVector};
use crate::support::int::Int;

const VALUE: OperandType = OperandType::of(RuleType::Value);
const NUMBER: OperandType = OperandType::of(RuleType::Number);
const SLOT: OperandType = OperandType::of(RuleType::Slot);
const SYMBOL: OperandType = OperandType::of(RuleType::Symbol);
const SHIFT_KIND: OperandType = OperandType { ty: RuleType::Number, choices: SHIFTS };
/// In the order of `SHIFTS`.
const SHIFT_OPS: &[Op] = &[Op::Shl, Op::Srl, Op::Sra, Op::Rotr];

pub static COMPLEX_PATTERNS: &[ComplexPattern] = &[
    pattern("frame_index", ComplexMeaning::Slot, &[SLOT], &[Op::FrameIndex], frame_index),
    ComplexPattern {
        switched_off: frame_address_is_switched_off,
        ..pattern(
            "frame_address",
            ComplexMeaning::SlotPlusOffset,
            &[SLOT, NUMBER],
            &[Op::FrameIndex, Op::Add, Op::Or, Op::Sub],
            frame_address,
        )
    },
    pattern(
        "base_plus_offset",
        ComplexMeaning::BasePlusOffset,
        &[VALUE, NUMBER],
        &[Op::Add, Op::Or, Op::Sub],
        base_plus_offset,
    ),
    ComplexPattern { commutes: true, ..pattern("sum", ComplexMeaning::Sum, &[VALUE, VALUE], &[Op::Add, Op::Or], sum) },
    pattern("shifted", ComplexMeaning::Shift(SHIFT_OPS), &[VALUE, SHIFT_KIND, VALUE], SHIFT_OPS, shifted),
    pattern("symbol", ComplexMeaning::Symbol, &[SYMBOL], &[Op::GlobalAddress, Op::Target(&WRAPPER), Op::Load], symbol),
];

const fn pattern(
    name: &'static str,
    meaning: ComplexMeaning,
    parts: &'static [OperandType],
    roots: &'static [Op],
    take_apart: fn(&Dag, SDValue) -> Option<Parts>,
) -> ComplexPattern {
    ComplexPattern { name, meaning, parts, roots, commutes: false, take_apart, switched_off: or_is_switched_off }
}

fn or_is_switched_off(cx: &MatchContext, value: SDValue) -> Option<&'static str> {
    if cx.dag.op(value) == Op::Or && !cx.switches.or_as_offset { Some("or-as-offset") } else { None }
}

fn frame_address_is_switched_off(cx: &MatchContext, value: SDValue) -> Option<&'static str> {
    if let Some(switch) = or_is_switched_off(cx, value) {
        return Some(switch);
    }
    if cx.switches.fold_frame_index { None } else { Some("fold-frame-index") }
}

/// A stack slot's address.
fn frame_index(dag: &Dag, value: SDValue) -> Option<Parts> {
    Some(smallvec![slot(dag, value)?])
}

/// A stack slot's address, alone or plus a constant.
fn frame_address(dag: &Dag, value: SDValue) -> Option<Parts> {
    match dag.as_base_with_offset(value) {
        Some(address) => Some(smallvec![slot(dag, address.base)?, word(address.offset)]),
        None => Some(smallvec![slot(dag, value)?, word(0)]),
    }
}

/// A value plus or minus a constant.
fn base_plus_offset(dag: &Dag, value: SDValue) -> Option<Parts> {
    let address = dag.as_base_with_offset(value)?;
    Some(smallvec![RuleValue::Value(address.base), word(address.offset)])
}

/// An `add`, or an `or` whose operands have no bit in common.
fn sum(dag: &Dag, value: SDValue) -> Option<Parts> {
    let [left, right] = dag.as_sum(value)?;
    Some(smallvec![RuleValue::Value(left), RuleValue::Value(right)])
}

/// Any shift or rotation: the value, the kind, and the amount.
fn shifted(dag: &Dag, value: SDValue) -> Option<Parts> {
    let kind = SHIFT_OPS.iter().position(|op| *op == dag.op(value))?;
    let [shifted, amount] = dag.operands(value.node);
    Some(smallvec![RuleValue::Value(shifted), RuleValue::Number(kind as i128), RuleValue::Value(amount)])
}

/// A global's address, before or after `lower-global-address`, or a callee's name.
fn symbol(dag: &Dag, value: SDValue) -> Option<Parts> {
    let leaf = dag.peek_through_wrapper(value);
    let Detail::Symbol(_) = dag[leaf].detail else { return None };
    Some(smallvec![RuleValue::Value(leaf)])
}

fn slot(dag: &Dag, value: SDValue) -> Option<RuleValue> {
    dag.as_slot(value).map(RuleValue::Slot)
}

fn word(number: i32) -> RuleValue {
    RuleValue::Int(Int::new(32, number.into()))
}

pub static FUNCTIONS: &[Function] = &[Function {
    name: "low_byte",
    meaning: "Only its lowest eight bits that start at an even place and hold a one.",
    parameters: &[RuleType::Number],
    result: RuleType::Number,
    run: |arguments| Some(RuleValue::Int(low_byte(&arguments.int(0)?))),
    of_formula: Some(low_byte),
}];

/// An ARM immediate is a byte that is rotated by an even amount, so this much of a constant fits one instruction.
fn low_byte<B: BitVector>(constant: &B) -> B {
    let count = Arithmetic::TrailingZeros { zero_is_poison: false };
    let zeros = count.results(std::slice::from_ref(constant), &mut |width| B::number(width, 0)).remove(0);
    let even_place = zeros.and(&B::number(constant.width(), !1));
    constant.and(&B::number(constant.width(), 255).shl_by(&even_place))
}

/// The last two operands of `ubfx` and its like are a field's lowest bit and its width, which limit each other.
pub fn check_bit_field(instruction: &InstrDesc, operands: &[PendingValue]) -> Result<(), Mismatch<'static>> {
    if instruction.has(Effects::NAMES_FIELD)
        && let [.., lowest, width] = operands
        && let Some(lowest) = lowest.as_immediate()
        && let Some(width) = width.as_immediate()
        && lowest + width > 32
    {
        return Err(Mismatch::Unfit { number: width, needed: "a width that keeps the field within bits 0 to 31" });
    }
    Ok(())
}
