//! The shapes that patterns name but Rust recognises, because they need known bits or a switch.

use smallvec::{SmallVec, smallvec};

use super::operands::SHIFTS;
use crate::dag::{BaseOffset, Detail, Op, SDValue};
use crate::pattern::{Class, Datum, Matcher};
use crate::phases::context::Context;
use crate::support::int::Int;

type Parts = Option<SmallVec<[Datum; 3]>>;
type Part = (Class, &'static [&'static str]);

const VALUE: Part = (Class::Value, &[]);
const NUMBER: Part = (Class::Number, &[]);
const SLOT: Part = (Class::Slot, &[]);
const SHIFT: Part = (Class::Number, SHIFTS);
/// In the order of `SHIFTS`.
const SHIFT_OPS: &[Op] = &[Op::Shl, Op::Srl, Op::Sra, Op::Rotr];

const fn matcher(
    name: &'static str,
    parts: &'static [Part],
    roots: &'static [Op],
    take_apart: fn(&Context, SDValue) -> Parts,
) -> Matcher {
    Matcher { name, parts, roots, commutes: false, take_apart, switched_off: or_is_switched_off }
}

pub static MATCHERS: &[Matcher] = &[
    matcher("frame_index", &[SLOT], &[Op::FrameIndex], |cx, value| Some(smallvec![slot(cx, value)?])),
    Matcher {
        switched_off: |cx, value| {
            or_is_switched_off(cx, value).or((!cx.switches.fold_frame_index).then_some("fold-frame-index"))
        },
        ..matcher("frame_address", &[SLOT, NUMBER], &[Op::FrameIndex, Op::Add, Op::Or, Op::Sub], frame_address)
    },
    matcher("base_plus_offset", &[VALUE, NUMBER], &[Op::Add, Op::Or, Op::Sub], base_plus_offset),
    Matcher { commutes: true, ..matcher("sum", &[VALUE, VALUE], &[Op::Add, Op::Or], sum) },
    matcher("shifted", &[VALUE, SHIFT, VALUE], SHIFT_OPS, shifted),
    matcher("symbol", &[(Class::Symbol, &[])], &[Op::GlobalAddress], symbol),
];

fn slot(cx: &Context, value: SDValue) -> Option<Datum> {
    if let Detail::Slot(slot) = cx.dag[value].detail { Some(Datum::Slot(slot)) } else { None }
}

fn offset_datum(offset: i32) -> Datum {
    Datum::Int(Int::new(32, offset.into()))
}

fn or_is_switched_off(cx: &Context, value: SDValue) -> Option<&'static str> {
    (cx.dag.op(value) == Op::Or && !cx.switches.or_as_offset).then_some("or-as-offset")
}

/// A stack slot's address, alone or plus a constant.
fn frame_address(cx: &Context, value: SDValue) -> Parts {
    let place = cx.dag.as_base_with_offset(value).unwrap_or(BaseOffset { base: value, offset: 0 });
    Some(smallvec![slot(cx, place.base)?, offset_datum(place.offset)])
}

fn base_plus_offset(cx: &Context, value: SDValue) -> Parts {
    cx.dag.as_base_with_offset(value).map(|place| smallvec![Datum::Value(place.base), offset_datum(place.offset)])
}

/// An `add`, or an `or` whose operands have no bit in common.
fn sum(cx: &Context, value: SDValue) -> Parts {
    Some(cx.dag.as_sum(value)?.into_iter().map(Datum::Value).collect())
}

/// Any shift or rotation: the value, the kind, and the amount.
fn shifted(cx: &Context, value: SDValue) -> Parts {
    let kind = SHIFT_OPS.iter().position(|op| *op == cx.dag.op(value))?;
    let [shifted, amount] = cx.dag.operands(value.node);
    Some(smallvec![Datum::Value(shifted), Datum::Number(kind as i128), Datum::Value(amount)])
}

fn symbol(cx: &Context, value: SDValue) -> Parts {
    matches!(cx.dag[value].detail, Detail::Symbol(_)).then(|| smallvec![Datum::Value(value)])
}
