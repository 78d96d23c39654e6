//! Arithmetic and comparisons, written out in simpler ones.

use crate::dag::{Condition, Extension, NodeId, Op, Type};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::support::int::Int;
use crate::target::is_type_legal;

pub const MIN_MAX_BY_SELECT: NativeRule = NativeRule {
    name: "min-max-by-select",
    explanation: "A comparison picks one of the two.",
    roots: &[Op::Smin, Op::Smax, Op::Umin, Op::Umax],
    needs: "",
    rewrite: min_max_by_select,
};

fn min_max_by_select(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [left, right] = dag.operands(id);
    let test = match dag[id].op {
        Op::Smin => Condition::Lt,
        Op::Smax => Condition::Gt,
        Op::Umin => Condition::Ult,
        _ => Condition::Ugt,
    };
    let takes_left = dag.setcc(Type::WORD, left, right, test);
    by(dag.select(takes_left, left, right))
}

pub const THREE_WAY_BY_SETCC: NativeRule = NativeRule {
    name: "three-way-by-setcc",
    explanation: "Whether it is greater, minus whether it is less.",
    roots: &[Op::Scmp, Op::Ucmp],
    needs: "",
    rewrite: three_way_by_setcc,
};

fn three_way_by_setcc(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [left, right] = dag.operands(id);
    let greater = if dag[id].op == Op::Scmp { Condition::Gt } else { Condition::Ugt };
    let is_greater = dag.setcc(Type::WORD, left, right, greater);
    let is_less = dag.setcc(Type::WORD, left, right, greater.swapped());
    let order = dag.binary(Op::Sub, is_greater, is_less);
    by(dag.resize(order, dag.width(id.value()), Extension::Sign))
}

pub const ABS_BY_SIGN_MASK: NativeRule = NativeRule {
    name: "abs-by-sign-mask",
    explanation: "With the sign copied to every bit, `(x ^ sign) - sign` negates exactly the negative values.",
    roots: &[Op::Abs],
    needs: "",
    rewrite: abs_by_sign_mask,
};

fn abs_by_sign_mask(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [value] = dag.operands(id);
    let sign = dag.sign_mask(value);
    let flipped = dag.binary(Op::Xor, value, sign);
    by(dag.binary(Op::Sub, flipped, sign))
}

pub const DISTANCE_BY_SUBTRACTING: NativeRule = NativeRule {
    name: "distance-by-subtracting",
    explanation: "A comparison picks the difference that is not negative. If the values are too small for a difference \
                  to overflow, its absolute value does as well.",
    roots: &[Op::Abds, Op::Abdu],
    needs: "",
    rewrite: distance_by_subtracting,
};

fn distance_by_subtracting(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let is_signed = dag[id].op == Op::Abds;
    let [left, right] = dag.operands(id);
    let has_spare_bit =
        |value| if is_signed { dag.sign_bits(value) > 1 } else { dag.known_bits(value).is_non_negative() };
    let cannot_overflow = has_spare_bit(left) && has_spare_bit(right);
    let forwards = dag.binary(Op::Sub, left, right);
    if cannot_overflow {
        return by(dag.unary(Op::Abs, forwards));
    }
    let backwards = dag.binary(Op::Sub, right, left);
    let is_greater = dag.setcc(Type::WORD, left, right, if is_signed { Condition::Gt } else { Condition::Ugt });
    by(dag.select(is_greater, forwards, backwards))
}

pub const SATURATE_BY_SELECT: NativeRule = NativeRule {
    name: "saturate-by-select",
    explanation: "The plain result, unless it overflowed; then the limit on that side.",
    roots: &[Op::Uaddsat, Op::Usubsat, Op::Saddsat, Op::Ssubsat, Op::Ushlsat, Op::Sshlsat],
    needs: "",
    rewrite: saturate_by_select,
};

fn saturate_by_select(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let ty = dag[id].types[0];
    let [left, right] = dag.operands(id);
    let (result, overflowed) = match op {
        Op::Uaddsat => dag.pair(Op::Uaddo, Type::WORD, &[left, right]),
        Op::Usubsat => dag.pair(Op::Usubo, Type::WORD, &[left, right]),
        Op::Saddsat => dag.pair(Op::Saddo, Type::WORD, &[left, right]),
        Op::Ssubsat => dag.pair(Op::Ssubo, Type::WORD, &[left, right]),
        _ => {
            // A shift has overflowed if shifting back does not undo it.
            let shifted = dag.binary(Op::Shl, left, right);
            let shift_right = if op == Op::Sshlsat { Op::Sra } else { Op::Srl };
            let shifted_back = dag.binary(shift_right, shifted, right);
            (shifted, dag.setcc(Type::WORD, shifted_back, left, Condition::Ne))
        }
    };
    let limit = match op {
        Op::Uaddsat | Op::Ushlsat => dag.constant(ty, -1),
        Op::Usubsat => dag.constant(ty, 0),
        _ => {
            // A signed overflow is always on the side of the left operand's sign.
            let sign = dag.sign_mask(left);
            let largest = Int::sign_bit(ty.width()).not();
            dag.with_int(Op::Xor, sign, largest)
        }
    };
    by(dag.select(overflowed, limit, result))
}

pub const OVERFLOW_FROM_SIGNS: NativeRule = NativeRule {
    name: "overflow-from-signs",
    explanation: "A signed sum has overflowed when its sign differs from that of both addends.",
    roots: &[Op::Saddo, Op::Ssubo],
    needs: "",
    rewrite: overflow_from_signs,
};

fn overflow_from_signs(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [left, right] = dag.operands(id);
    let adds = dag[id].op == Op::Saddo;
    let result = dag.binary(if adds { Op::Add } else { Op::Sub }, left, right);
    // A subtraction is the same test on `result + right = left`.
    let addend = if adds { left } else { result };
    let sum = if adds { result } else { left };
    let differs_from_addend = dag.binary(Op::Xor, addend, sum);
    let differs_from_right = dag.binary(Op::Xor, right, sum);
    let differs_from_both = dag.binary(Op::And, differs_from_addend, differs_from_right);
    by_all([result, dag.compare_with(differs_from_both, Condition::Lt, 0)])
}

pub const REMAINDER_FROM_QUOTIENT: NativeRule = NativeRule {
    name: "remainder-from-quotient",
    explanation: "What is left when the divisor times the quotient is taken away.",
    roots: &[Op::Urem, Op::Srem],
    needs: "",
    rewrite: remainder_from_quotient,
};

fn remainder_from_quotient(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [dividend, divisor] = dag.operands(id);
    let division = if dag[id].op == Op::Urem { Op::Udiv } else { Op::Sdiv };
    let quotient = dag.binary(division, dividend, divisor);
    let product = dag.binary(Op::Mul, quotient, divisor);
    by(dag.binary(Op::Sub, dividend, product))
}

pub const SEPARATE_COMPARISON: NativeRule = NativeRule {
    name: "separate-comparison",
    explanation: "A comparison of another type cannot stay inside a select or a branch.",
    roots: &[Op::SelectCc, Op::BrCc],
    needs: "",
    rewrite: separate_comparison,
};

fn separate_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    // With legal types this would undo `fuse-comparison`.
    if dag[id].operands.iter().all(|operand| is_type_legal(dag.type_of(*operand))) {
        return None;
    }
    if dag[id].op == Op::SelectCc {
        let [left, right, then, otherwise, test] = dag.operands(id);
        let condition = dag.value(Op::Setcc, Type::WORD, &[left, right, test]);
        return by(dag.select(condition, then, otherwise));
    }
    let [chain, test, left, right, block] = dag.operands(id);
    let condition = dag.value(Op::Setcc, Type::WORD, &[left, right, test]);
    by(dag.value(Op::Brcond, Type::Chain, &[chain, condition, block]))
}
