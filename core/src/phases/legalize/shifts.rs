//! Shifts of a value that is held in two halves.

use super::bridges::{filling, halves, joined};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue};
use crate::phases::context::Context;
use crate::phases::native::{Rewrite, by, native_rules};

native_rules! { BY_CONSTANT:
    /// Each half is shifted, and the bits that leave one are put into the other.
    "expand-shift-by-constant" [Shl, Srl, Sra] => by_constant;
}

native_rules! { BY_VARIABLE:
    /// Whether the shift is by more than a half is known only when it runs, so both results are made and one is selected.
    "expand-shift" [Shl, Srl, Sra] => by_variable;
    /// Of the four halves, one bit of the amount selects three neighbours. Each pair of those gives half of the result.
    "expand-funnel-shift" [Fshl, Fshr] => funnel;
}

/// Seen along the direction of the shift: bits move out of `source` and into `sink`.
struct Halves {
    op: Op,
    source: SDValue,
    sink: SDValue,
}

impl Halves {
    fn of(dag: &mut Dag, id: NodeId) -> Halves {
        let (op, [low, high]) = (dag[id].op, halves(dag, dag[id].operands[0]));
        if op == Op::Shl { Halves { op, source: low, sink: high } } else { Halves { op, source: high, sink: low } }
    }

    /// What the source is left with when all of its bits have moved out.
    fn emptied(&self, dag: &mut Dag) -> SDValue {
        filling(dag, self.source, if self.op == Op::Sra { Extension::Sign } else { Extension::Zero })
    }

    fn join(&self, dag: &mut Dag, source: SDValue, sink: SDValue) -> Rewrite {
        by(if self.op == Op::Shl { joined(dag, source, sink) } else { joined(dag, sink, source) })
    }
}

fn by_constant(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, amount] = dag.operands(id);
    let half = dag.width(value) / 2;
    // A shift past the width has no defined result, so any will do.
    let amount = dag.as_unsigned(amount)? % (2 * half);
    if amount == 0 {
        return by(value);
    }
    let parts = Halves::of(dag, id);
    if amount >= half {
        let (source, sink) = (parts.emptied(dag), dag.shift(parts.op, parts.source, amount - half));
        return parts.join(dag, source, sink);
    }
    let (forwards, backwards) = if parts.op == Op::Shl { (Op::Shl, Op::Srl) } else { (Op::Srl, Op::Shl) };
    let source = dag.shift(parts.op, parts.source, amount);
    let (kept, moved) = (dag.shift(forwards, parts.sink, amount), dag.shift(backwards, parts.source, half - amount));
    let sink = dag.binary(Op::Or, kept, moved);
    parts.join(dag, source, sink)
}

/// A shift here may be by too much, but then its result is the one that is not selected.
fn by_variable(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, amount] = dag.operands(id);
    let (parts, half) = (Halves::of(dag, id), i128::from(dag.width(value) / 2));
    let (forwards, backwards) = if parts.op == Op::Shl { (Op::Shl, Op::Srl) } else { (Op::Srl, Op::Shl) };
    let excess = dag.with_constant(Op::Add, amount, -half);
    // Halves that must be split again are costly to shift, and with a mask one shift of the source serves both cases.
    let [short, long] = if half > 32 { [dag.with_constant(Op::And, amount, half - 1); 2] } else { [amount, excess] };

    // Two shifts, because for an amount of zero a single one would be by a whole half.
    let (by_one, rest) = (dag.shift(backwards, parts.source, 1), dag.with_constant(Op::Xor, short, half - 1));
    let (kept, moved) = (dag.binary(forwards, parts.sink, short), dag.binary(backwards, by_one, rest));
    let (short_sink, short_source) = (dag.binary(Op::Or, kept, moved), dag.binary(parts.op, parts.source, short));
    let (long_sink, long_source) = (dag.binary(parts.op, parts.source, long), parts.emptied(dag));
    let is_long = dag.compare_with(excess, Condition::Ge, 0);
    let (sink, source) = (dag.select(is_long, long_sink, short_sink), dag.select(is_long, long_source, short_source));
    parts.join(dag, source, sink)
}

fn funnel(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, [high, low, amount]) = (dag[id].op, dag.operands(id));
    let ([first, second], [third, fourth]) = (halves(dag, low), halves(dag, high));
    let half_bit = dag.with_constant(Op::And, amount, dag.width(first).into());
    let takes_upper = dag.compare_with(half_bit, if op == Op::Fshl { Condition::Eq } else { Condition::Ne }, 0);
    let [bottom, middle, top] =
        [(second, first), (third, second), (fourth, third)].map(|(upper, lower)| dag.select(takes_upper, upper, lower));
    let [low, high] = [(middle, bottom), (top, middle)]
        .map(|(upper, lower)| dag.value(op, dag.type_of(first), &[upper, lower, amount]));
    by(joined(dag, low, high))
}
