//! Custom lowerings of choices that have something shorter than a comparison and a conditional move each.
//!
//! LLVM does this in `LowerSaturatingConditional`, `LowerABS` and `LowerCMP`.

use super::a32::instructions::{self, MOVCCr};
use super::lower::conditional_move;
use super::nodes::{CMP, SSAT, SUBC, SUBE, USAT};
use super::operands::FlagTest;
use crate::dag::{Condition, Dag, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by};

pub const LOWER_SATURATION: NativeRule = NativeRule {
    name: "lower-saturation",
    explanation: "Two selects that hold a value to the range of a narrower type are one saturation, which ARM has.",
    roots: &[Op::SelectCc],
    needs: "",
    rewrite: lower_saturation,
};

fn lower_saturation(cx: &mut Context, id: NodeId) -> Rewrite {
    let outer = as_bound(&cx.dag, id.value())?;
    let inner = as_bound(&cx.dag, outer.value)?;
    let (low, high) = match (inner.is_upper, outer.is_upper) {
        (false, true) => (inner.limit, outer.limit),
        (true, false) => (outer.limit, inner.limit),
        _ => return None,
    };
    let is_all_low_bits = high > 0 && (high & (high + 1)) == 0;
    if !is_all_low_bits || !cx.target.instructions().contains(&&instructions::SSAT) {
        return None;
    }
    let (op, bits) = match low {
        0 => (&USAT, high.count_ones()),
        _ if low == !high => (&SSAT, high.count_ones() + 1),
        _ => return None,
    };
    explain!(cx, "{id} and {inner} hold {value} to {bits} bits.", id, inner = outer.value, value = inner.value, bits);
    let range = cx.dag.value_type(bits);
    by(cx.dag.binary(Op::Target(op), inner.value, range))
}

/// A signed value that is held to one side of a constant.
struct Bound {
    value: SDValue,
    limit: i64,
    is_upper: bool,
}

/// A select between a value and the constant that it is compared with.
fn as_bound(dag: &Dag, select: SDValue) -> Option<Bound> {
    let [value, limit, then, otherwise, test] = dag.as_op(select, Op::SelectCc)?;
    let asks_if_below = match dag.condition(test) {
        Condition::Lt | Condition::Le => true,
        Condition::Gt | Condition::Ge => false,
        _ => return None,
    };
    let is_upper = match [then, otherwise] {
        choices if choices == [value, limit] => asks_if_below,
        choices if choices == [limit, value] => !asks_if_below,
        _ => return None,
    };
    Some(Bound { value, limit: dag.as_signed(limit)?, is_upper })
}

pub const LOWER_ABS: NativeRule = NativeRule {
    name: "lower-abs",
    explanation: "ARM can make a negation conditional, so the value is compared with zero and negated if it is less.",
    roots: &[Op::Abs],
    needs: "",
    rewrite: lower_abs,
};

fn lower_abs(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value] = dag.operands(id);
    let negated = dag.negate(value);
    let flags = dag.with_constant(Op::Target(&CMP), value, 0);
    by(conditional_move(dag, value, negated, FlagTest::of(Condition::Lt), flags))
}

pub const LOWER_THREE_WAY: NativeRule = NativeRule {
    name: "lower-three-way",
    explanation: "On ARM the difference serves as the 0, and its flags choose 1 or -1 instead. Thumb1 would need \
                  branches for that, so it subtracts the borrows of the two opposite comparisons.",
    roots: &[Op::Scmp, Op::Ucmp],
    needs: "",
    rewrite: lower_three_way,
};

fn lower_three_way(cx: &mut Context, id: NodeId) -> Rewrite {
    let has_conditional_move = cx.target.instructions().contains(&&MOVCCr);
    let dag = &mut cx.dag;
    let [left, right] = dag.operands(id);
    let greater = if dag[id].op == Op::Scmp { Condition::Gt } else { Condition::Ugt };
    let (difference, flags) = dag.pair(Op::Target(&SUBC), Type::WORD, &[left, right]);
    if has_conditional_move {
        let one = dag.word(1);
        let minus_one = dag.word(-1);
        let unless_less = conditional_move(dag, difference, one, FlagTest::of(greater), flags);
        return by(conditional_move(dag, unless_less, minus_one, FlagTest::of(greater.swapped()), flags));
    }
    if greater.is_signed() {
        return None;
    }
    // A value less itself and a borrow is -1 or 0.
    let (minus_less, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[difference, difference, flags]);
    let other_flags = dag.binary(Op::Target(&CMP), right, left);
    let (minus_greater, _) = dag.pair(Op::Target(&SUBE), Type::WORD, &[right, right, other_flags]);
    by(dag.binary(Op::Sub, minus_less, minus_greater))
}
