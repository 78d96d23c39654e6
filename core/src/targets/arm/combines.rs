//! Combines on the `ARMISD` nodes. Most remove a detour from the flags to a 0 or a 1 and back.
//!
//! LLVM has these in `ARMTargetLowering::PerformDAGCombine`. They are tried after all the generic rules.

use super::a32::instructions;
use super::booleans::{BOOLEAN_BY_ARITHMETIC, CONDITIONAL_OPERATION};
use super::nodes::{ADDC, ADDE, BRCOND, CMOV, CMPZ, SMLAL, SMULWB, SMULWT, SUBC, UMLAL, carry_read_by};
use super::operands::FlagTest;
use crate::dag::{Dag, Extension, NodeId, Op, SDValue, Type, Values};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by, by_all, replace};

pub static COMBINES: &[NativeRule] = &[
    CANCEL_CARRY_ROUND_TRIP,
    REUSE_FLAGS,
    BOOLEAN_BY_ARITHMETIC,
    CONDITIONAL_OPERATION,
    ACCUMULATE_LONG_PRODUCT,
    MULTIPLY_WORD_BY_HALF,
];

const CANCEL_CARRY_ROUND_TRIP: NativeRule = NativeRule {
    name: "cancel-carry-round-trip",
    explanation: "`ADDE 0, 0` turns the carry flag into a 0 or a 1, and `SUBC …, 1` turns that back into the carry \
                  flag. Whoever wants the flag can have the original.",
    roots: &[Op::Target(&SUBC)],
    needs: "to subtract 1 from an `ADDE 0, 0`, only for the carry",
    rewrite: cancel_carry_round_trip,
};

fn cancel_carry_round_trip(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &cx.dag;
    let [boolean, subtracted] = dag.operands(id);
    let flags = carry_read_by(dag, boolean)?;
    if dag.as_signed(subtracted) != Some(1) || dag.is_used(id.value()) {
        return None;
    }
    // Only the carry survives the round trip, so no user may read the other flags. Of the nodes that take
    // flags, those with a second result are `ADDE` and `SUBE`.
    let reads_only_carry = |user: NodeId| dag[user].types.len() == 2;
    if !dag.uses(id).iter().all(|edge| reads_only_carry(edge.user)) {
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
    let [boolean, compared_with] = dag.as_op(flags, Op::Target(&CMPZ))?;
    let test = dag.as_unsigned(test)?;
    let asks_if_zero = test == FlagTest::Eq as u32;
    let asks_if_not_zero = test == FlagTest::Ne as u32;
    if !dag.is_zero(compared_with) || !(asks_if_zero || asks_if_not_zero) {
        return None;
    }
    let mut earlier = test_behind(dag, boolean)?;
    if asks_if_zero {
        earlier = earlier.inverse();
    }
    explain!(
        cx,
        "{flags} only asks whether {boolean} is zero, and that depends only on {original}.",
        flags,
        boolean,
        original = earlier.flags
    );
    let test = dag.target_constant(earlier.code);
    by(dag.rebuild(id, &[first, second, test, earlier.flags]).value())
}

struct TestOfFlags {
    /// A condition, by its encoding.
    code: u32,
    flags: SDValue,
}

impl TestOfFlags {
    /// Opposite conditions differ in the lowest bit of their encodings.
    fn inverse(self) -> TestOfFlags {
        TestOfFlags { code: self.code ^ 1, flags: self.flags }
    }
}

/// A test that passes exactly when the value is not zero.
fn test_behind(dag: &Dag, value: SDValue) -> Option<TestOfFlags> {
    if let Some([inner, mask]) = dag.as_op(value, Op::Xor)
        && dag.as_signed(mask) == Some(1)
        && dag.known_bits(inner).active_bits() <= 1
    {
        return Some(test_that_makes(dag, inner)?.inverse());
    }
    test_that_makes(dag, value)
}

/// Likewise, for a value that is made straight from the flags.
fn test_that_makes(dag: &Dag, value: SDValue) -> Option<TestOfFlags> {
    if let Some(flags) = carry_read_by(dag, value) {
        return Some(TestOfFlags { code: FlagTest::Hs as u32, flags });
    }
    let [otherwise, then, code, flags] = dag.as_op(value, Op::Target(&CMOV))?;
    let test = TestOfFlags { code: dag.as_unsigned(code)?, flags };
    match (dag.as_signed(then)?, dag.as_signed(otherwise)?) {
        (0, 0) => None,
        (_, 0) => Some(test),
        (0, _) => Some(test.inverse()),
        _ => None,
    }
}

const ACCUMULATE_LONG_PRODUCT: NativeRule = NativeRule {
    name: "accumulate-long-product",
    explanation: "A long multiplication can add its product to a pair of words.",
    roots: &[Op::Target(&ADDE)],
    needs: "to end a 64-bit sum with a long product that nothing else uses",
    rewrite: accumulate_long_product,
};

/// `ADDC product:0, low` and `ADDE product:1, high` become `UMLAL x, y, low, high`, or `SMLAL`.
fn accumulate_long_product(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [_, _, carry] = dag.operands(id);
    let low_sum = carry.node;
    if dag[low_sum].op != Op::Target(&ADDC) || !dag.has_one_use(carry) || dag.is_used(id.result(1)) {
        return None;
    }
    let ProductSum { product, low, high } = as_product_sum(dag, low_sum, id)?;
    // One node for both sums cannot take an operand that needs one of them.
    if dag.may_need(high.node, low_sum) {
        return None;
    }
    // The pair is overwritten, so a constant would need two registers where the adds need none.
    if dag.as_constant(low).is_some() {
        return None;
    }
    explain!(
        cx,
        "{low_sum} and {id} add the two halves of {product}, and nothing else uses those.",
        low_sum,
        id,
        product
    );
    let op = if dag[product].op == Op::UmulLohi { &UMLAL } else { &SMLAL };
    let [x, y] = dag.operands(product);
    let (new_low, new_high) = dag.pair(Op::Target(op), Type::WORD, &[x, y, low, high]);

    let mut replacement = Replacement::new(Values::from_slice(&[new_high, id.result(1)]));
    replacement.other_values.push((low_sum.value(), new_low));
    replace(replacement)
}

/// A long product, and the two words that are added to it.
struct ProductSum {
    product: NodeId,
    low: SDValue,
    high: SDValue,
}

/// Each sum must take its own half of one product, on either side, and nothing else may use that product.
fn as_product_sum(dag: &Dag, low_sum: NodeId, high_sum: NodeId) -> Option<ProductSum> {
    let [left, right] = dag.operands(high_sum);
    for (half, high) in [(left, right), (right, left)] {
        let product = half.node;
        let is_high_half = half.result == 1 && matches!(dag.op(half), Op::UmulLohi | Op::SmulLohi);
        if !is_high_half || dag.uses(product).len() != 2 {
            continue;
        }
        let [first, second] = dag.operands(low_sum);
        if first == product.result(0) {
            return Some(ProductSum { product, low: second, high });
        }
        if second == product.result(0) {
            return Some(ProductSum { product, low: first, high });
        }
    }
    None
}

const MULTIPLY_WORD_BY_HALF: NativeRule = NativeRule {
    name: "multiply-word-by-half",
    explanation: "A word times a signed halfword has 48 bits. ARM can give the top 32 of them at once, which is how \
                  fixed-point code scales a value.",
    roots: &[Op::Or],
    needs: "on ARM, to join the middle 32 bits of a signed long product, one of whose factors has 16 bits",
    rewrite: multiply_word_by_half,
};

fn multiply_word_by_half(cx: &mut Context, id: NodeId) -> Rewrite {
    let [first, second] = cx.dag.operands(id);
    let product = as_middle_of_product(&cx.dag, first, second).or(as_middle_of_product(&cx.dag, second, first))?;
    if !cx.target.instructions().contains(&&instructions::SMULWB) {
        return None;
    }
    let dag = &mut cx.dag;
    let [left, right] = dag.operands(product);
    let mut orders = [[left, right], [right, left]].into_iter();
    let [word, half] = orders.find(|[_, half]| dag.is_extended(*half, 16, Extension::Sign))?;
    explain!(
        cx,
        "{id} is bits 16 to 47 of {product}, and {half} has only 16 bits.",
        id,
        product,
        half = dag.fact(half)
    );
    let (op, holder) = match dag.op(half) {
        Op::Sra if dag.shift_amount(half) == Some(16) => (&SMULWT, dag[half].operands[0]),
        Op::SignExtendInreg if dag.named_width(dag[half].operands[1]) == 16 => (&SMULWB, dag[half].operands[0]),
        _ => (&SMULWB, half),
    };
    by(dag.binary(Op::Target(op), word, holder))
}

/// The `smul_lohi` of words whose low result is shifted down by 16, and whose high one up, and that has no other use.
fn as_middle_of_product(dag: &Dag, lower: SDValue, upper: SDValue) -> Option<NodeId> {
    let [low, down] = dag.as_op(lower, Op::Srl)?;
    let [high, up] = dag.as_op(upper, Op::Shl)?;
    let product = low.node;
    let is_whole_product = dag.op(low) == Op::SmulLohi && [low, high] == [product.result(0), product.result(1)];
    let is_middle = dag.type_of(low) == Type::WORD && down == up && dag.as_unsigned(up) == Some(16);
    if is_whole_product && is_middle && dag.uses(product).len() == 2 { Some(product) } else { None }
}
