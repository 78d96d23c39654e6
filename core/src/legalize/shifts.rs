//! Shifts of a value that is held in two halves.

use super::bridges::{filling, halves, joined};
use crate::context::Context;
use crate::dag::{Condition, Dag, Extension, NodeId, Op, Value};
use crate::native::{Rewrite, by, native_rules};

native_rules! { BY_CONSTANT:
    /// Each half is shifted, and the bits that leave one are put into the other.
    "expand-shift-by-constant" [Shl, Srl, Sra] => by_constant;
}

native_rules! { BY_VARIABLE:
    /// Whether the shift is by more than a half is known only when it runs, so both results are made and one is selected.
    "expand-shift" [Shl, Srl, Sra] => by_variable;
}

/// Seen along the direction of the shift: bits move out of `source` and into `sink`.
struct Halves {
    op: Op,
    source: Value,
    sink: Value,
}

impl Halves {
    fn of(dag: &mut Dag, id: NodeId) -> Halves {
        let (op, [low, high]) = (dag[id].op, halves(dag, dag[id].operands[0]));
        if op == Op::Shl { Halves { op, source: low, sink: high } } else { Halves { op, source: high, sink: low } }
    }

    /// What the source is left with when all of its bits have moved out.
    fn emptied(&self, dag: &mut Dag) -> Value {
        filling(dag, self.source, if self.op == Op::Sra { Extension::Sign } else { Extension::Zero })
    }

    fn join(&self, dag: &mut Dag, source: Value, sink: Value) -> Rewrite {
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

fn by_variable(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value, amount] = dag.operands(id);
    let (parts, [low, high], half) = (Halves::of(dag, id), halves(dag, value), i128::from(dag.width(value) / 2));
    let within_half = dag.with_constant(Op::And, amount, half - 1);
    let shifted = dag.binary(parts.op, parts.source, within_half);
    let funnelled =
        dag.value(if parts.op == Op::Shl { Op::Fshl } else { Op::Fshr }, dag.type_of(low), &[high, low, amount]);
    let half_bit = dag.with_constant(Op::And, amount, half);
    let (is_long, emptied) = (dag.compare_with(half_bit, Condition::Ne, 0), parts.emptied(dag));
    let (source, sink) = (dag.select(is_long, emptied, shifted), dag.select(is_long, shifted, funnelled));
    parts.join(dag, source, sink)
}
