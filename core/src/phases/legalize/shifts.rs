//! Shifts of a value that is held in two halves.
//!
//! Left and right shifts are mirror images, so the code speaks of the *source*, the half that bits move out of, and
//! the *sink*, the half that they move into. In a left shift the source is the low half.

use super::bridges::{build_pair, extension_of, get_expanded_integer};
use super::simpler::as_funnel_shift;
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by};

pub static BY_CONSTANT: &[NativeRule] = &[EXPAND_SHIFT_BY_CONSTANT];
pub static BY_VARIABLE: &[NativeRule] = &[EXPAND_SHIFT, EXPAND_FUNNEL_SHIFT];

struct WideShift {
    op: Op,
    source: SDValue,
    sink: SDValue,
    /// The logical shift in the same direction as `op`, and the one in the other.
    forwards: Op,
    backwards: Op,
}

impl WideShift {
    fn of(dag: &mut Dag, id: NodeId) -> WideShift {
        let [low, high] = get_expanded_integer(dag, dag[id].operands[0]);
        match dag[id].op {
            Op::Shl => WideShift { op: Op::Shl, source: low, sink: high, forwards: Op::Shl, backwards: Op::Srl },
            op => WideShift { op, source: high, sink: low, forwards: Op::Srl, backwards: Op::Shl },
        }
    }

    /// What the source is left with when all of its bits have moved out.
    fn emptied_source(&self, dag: &mut Dag) -> SDValue {
        let extension = if self.op == Op::Sra { Extension::Sign } else { Extension::Zero };
        extension_of(dag, self.source, extension)
    }

    fn join(&self, dag: &mut Dag, source: SDValue, sink: SDValue) -> SDValue {
        if self.op == Op::Shl { build_pair(dag, source, sink) } else { build_pair(dag, sink, source) }
    }
}

const EXPAND_SHIFT_BY_CONSTANT: NativeRule = NativeRule {
    name: "expand-shift-by-constant",
    explanation: "Each half is shifted, and the bits that leave one are put into the other.",
    roots: &[Op::Shl, Op::Srl, Op::Sra],
    needs: "",
    rewrite: expand_shift_by_constant,
};

fn expand_shift_by_constant(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, amount] = dag.operands(id);
    let half_width = dag.width(value) / 2;
    // A shift past the width has no defined result, so any will do.
    let amount = dag.as_unsigned(amount)? % dag.width(value);
    if amount == 0 {
        return by(value);
    }
    let shift = WideShift::of(dag, id);
    if amount >= half_width {
        let source = shift.emptied_source(dag);
        let sink = dag.shift(shift.op, shift.source, amount - half_width);
        return by(shift.join(dag, source, sink));
    }
    let source = dag.shift(shift.op, shift.source, amount);
    let kept = dag.shift(shift.forwards, shift.sink, amount);
    let moved = dag.shift(shift.backwards, shift.source, half_width - amount);
    let sink = dag.binary(Op::Or, kept, moved);
    by(shift.join(dag, source, sink))
}

const EXPAND_SHIFT: NativeRule = NativeRule {
    name: "expand-shift",
    explanation: "Whether the shift is by more than a half is known only when it runs, so both results are made and \
                  one is selected.",
    roots: &[Op::Shl, Op::Srl, Op::Sra],
    needs: "",
    rewrite: expand_shift,
};

/// A shift here may be by too much, but then its result is the one that is not selected.
fn expand_shift(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, amount] = dag.operands(id);
    let half_width = i128::from(dag.width(value) / 2);
    let shift = WideShift::of(dag, id);
    let excess = dag.with_constant(Op::Add, amount, -half_width);
    let mut short_amount = amount;
    let mut long_amount = excess;
    if half_width > 32 {
        // Halves that must be split again are costly to shift. With a mask, one shift of the source serves both cases.
        short_amount = dag.with_constant(Op::And, amount, half_width - 1);
        long_amount = short_amount;
    }

    // By less than a half. The bits that change halves take two shifts, because for an amount of zero a single one
    // would be by a whole half.
    let moved_by_one = dag.shift(shift.backwards, shift.source, 1);
    let rest_of_the_way = dag.with_constant(Op::Xor, short_amount, half_width - 1);
    let kept = dag.binary(shift.forwards, shift.sink, short_amount);
    let moved = dag.binary(shift.backwards, moved_by_one, rest_of_the_way);
    let short_sink = dag.binary(Op::Or, kept, moved);
    let short_source = dag.binary(shift.op, shift.source, short_amount);

    // By a half or more.
    let long_sink = dag.binary(shift.op, shift.source, long_amount);
    let long_source = shift.emptied_source(dag);

    let is_long = dag.compare_with(excess, Condition::Ge, 0);
    let sink = dag.select(is_long, long_sink, short_sink);
    let source = dag.select(is_long, long_source, short_source);
    by(shift.join(dag, source, sink))
}

const EXPAND_FUNNEL_SHIFT: NativeRule = NativeRule {
    name: "expand-funnel-shift",
    explanation: "Of the four halves, one bit of the amount selects three neighbours. Each pair of those gives half of \
                  the result.",
    roots: &[Op::Fshl, Op::Fshr, Op::Rotl, Op::Rotr],
    needs: "",
    rewrite: expand_funnel_shift,
};

fn expand_funnel_shift(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, [high, low, amount]) = as_funnel_shift(dag, id);
    // From the least significant up.
    let [first, second] = get_expanded_integer(dag, low);
    let [third, fourth] = get_expanded_integer(dag, high);
    let half_type = dag.type_of(first);

    let half_bit = dag.with_constant(Op::And, amount, half_type.width().into());
    let test = if op == Op::Fshl { Condition::Eq } else { Condition::Ne };
    let takes_upper_three = dag.compare_with(half_bit, test, 0);
    let bottom = dag.select(takes_upper_three, second, first);
    let middle = dag.select(takes_upper_three, third, second);
    let top = dag.select(takes_upper_three, fourth, third);

    let result_low = dag.value(op, half_type, &[middle, bottom, amount]);
    let result_high = dag.value(op, half_type, &[top, middle, amount]);
    by(build_pair(dag, result_low, result_high))
}
