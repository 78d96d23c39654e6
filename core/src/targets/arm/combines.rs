//! Combines on the `ARMISD` nodes. Most remove a detour from the flags to a 0 or a 1 and back.

use super::booleans;
use super::nodes::{ADDC, ADDE, BRCOND, CMOV, CMPZ, SMLAL, SUBC, UMLAL, carry_read_by};
use super::operands::FlagTest;
use crate::dag::{Dag, NodeId, Op, SDValue, Type, Values};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, by_all, replace};

pub static COMBINES: &[NativeRule] =
    &[CANCEL_CARRY_ROUND_TRIP, REUSE_FLAGS, BOOLEAN_BY_ARITHMETIC, CONDITIONAL_OPERATION, ACCUMULATE_LONG_PRODUCT];

const BOOLEAN_BY_ARITHMETIC: NativeRule = NativeRule {
    name: "boolean-by-arithmetic",
    explanation: "Whether two values are equal, as a 0 or a 1, can be computed from their difference. On Thumb1, an \
                  unsigned order can be read from the carry. Neither needs a branch.",
    roots: &[Op::Target(&CMOV)],
    needs: "to choose 0 or 1 by an equality, or on Thumb1 an unsigned order, that nothing else reads",
    rewrite: booleans::by_arithmetic,
};

const CONDITIONAL_OPERATION: NativeRule = NativeRule {
    name: "conditional-operation",
    explanation: "When one of two choices would leave the other operand as it is, the operation itself can be \
                  conditional.",
    roots: &[Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor],
    needs: "an operand that a comparison chooses, and that on one side changes nothing",
    rewrite: booleans::conditional_operation,
};

/// How many nodes the search for a cycle looks at before it assumes the worst.
const CYCLE_BUDGET: usize = 256;

const CANCEL_CARRY_ROUND_TRIP: NativeRule = NativeRule {
    name: "cancel-carry-round-trip",
    explanation: "`ADDE 0, 0` turns the carry flag into a 0 or a 1, and `SUBC …, 1` turns that back into the carry \
                  flag. Whoever wants the flag can have the original.",
    roots: &[Op::Target(&SUBC)],
    needs: "to subtract 1 from an `ADDE 0, 0`, only for the carry",
    rewrite: cancel_carry_round_trip,
};

fn cancel_carry_round_trip(cx: &mut Context, id: NodeId) -> Rewrite {
    let [boolean, one] = cx.dag.operands(id);
    let flags = carry_read_by(&cx.dag, boolean).filter(|_| cx.dag.as_signed(one) == Some(1))?;
    // Only the carry survives the round trip, so no user may read the other flags.
    let reads_only_carry = |user: NodeId| cx.dag[user].types.len() == 2;
    if cx.dag.is_used(id.value()) || !cx.dag.users(id).into_iter().all(reads_only_carry) {
        return None;
    }
    explain!(cx, "{boolean} is the carry of {flags} as a number, and {id} makes it a flag again.", boolean, flags, id);
    by_all([boolean, flags])
}

const REUSE_FLAGS: NativeRule = NativeRule {
    name: "reuse-flags",
    explanation: "A test of the flags was turned into a number, only to be compared with zero. The first flags serve \
                  as well.",
    roots: &[Op::Target(&CMOV), Op::Target(&BRCOND)],
    needs: "its flags to come from comparing an earlier test, as a number, with zero",
    rewrite: reuse_flags,
};

fn reuse_flags(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [first, second, test, flags] = dag.operands(id);
    let [boolean, zero] = dag.as_op(flags, Op::Target(&CMPZ))?;
    let outer = dag.as_unsigned(test).filter(|test| *test <= FlagTest::Ne as u32 && dag.is_zero(zero))?;
    let (when_set, original) = test_behind(dag, boolean)?;
    let test = dag.target_constant(when_set ^ u32::from(outer == FlagTest::Eq as u32));
    explain!(
        cx,
        "{flags} only asks whether {boolean} is zero, and that depends only on {original}.",
        flags,
        boolean,
        original
    );
    by(dag.rebuild(id, &[first, second, test, original]).value())
}

/// A test and the flags that pass it exactly when the value is not zero. A test's lowest bit inverts it.
fn test_behind(dag: &Dag, value: SDValue) -> Option<(u32, SDValue)> {
    let inverted = dag
        .as_op(value, Op::Xor)
        .filter(|[inner, one]| dag.as_signed(*one) == Some(1) && dag.known_bits(*inner).active_bits() <= 1);
    let value = inverted.map_or(value, |[inner, _]| inner);
    let (test, flags) = match carry_read_by(dag, value) {
        Some(flags) => (FlagTest::Hs as u32, flags),
        None => {
            let [otherwise, then, test, flags] = dag.as_op(value, Op::Target(&CMOV))?;
            let (otherwise, then) = (dag.as_signed(otherwise)? != 0, dag.as_signed(then)? != 0);
            (dag.as_unsigned(test).filter(|_| otherwise != then)? ^ u32::from(otherwise), flags)
        }
    };
    Some((test ^ u32::from(inverted.is_some()), flags))
}

const ACCUMULATE_LONG_PRODUCT: NativeRule = NativeRule {
    name: "accumulate-long-product",
    explanation: "A long multiplication can add its product to a pair of words.",
    roots: &[Op::Target(&ADDE)],
    needs: "to end a 64-bit sum with a long product that nothing else uses",
    rewrite: accumulate_long_product,
};

fn accumulate_long_product(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [left, right, carry] = dag.operands(id);
    let is_high_half = |value: &SDValue| value.result == 1 && matches!(dag.op(*value), Op::UmulLohi | Op::SmulLohi);
    let low_sum = Some(carry.node).filter(|sum| dag[*sum].op == Op::Target(&ADDC) && dag.has_one_use(carry))?;
    let (product, low, high) = [(left, right), (right, left)].into_iter().find_map(|(half, high)| {
        let [first, second] = dag.operands(low_sum);
        let (_, low) = [(first, second), (second, first)].into_iter().find(|(low, _)| *low == half.node.value())?;
        (is_high_half(&half) && dag.uses(half.node).len() == 2).then_some((half.node, low, high))
    })?;
    let needs_low_sum = high.node == low_sum || dag.depends_on(high.node, low_sum, CYCLE_BUDGET) != Some(false);
    // The pair is overwritten, so a constant would need two registers where the adds need none.
    if dag.is_used(id.result(1)) || needs_low_sum || dag.as_constant(low).is_some() {
        return None;
    }
    let (op, [x, y]) = (if dag[product].op == Op::UmulLohi { &UMLAL } else { &SMLAL }, dag.operands(product));
    let (low, high) = dag.pair(Op::Target(op), Type::WORD, &[x, y, low, high]);
    explain!(
        cx,
        "{low_sum} and {id} add the two halves of {product}, and nothing else uses those.",
        low_sum,
        id,
        product
    );
    let mut replacement = Replacement::new(Values::from_slice(&[high, id.result(1)]));
    replacement.other_values.push((low_sum.value(), low));
    replace(replacement)
}
