//! Does an operation in a wider type. The extra bits hold anything, unless the operation would be misled by them.
//!
//! Each rule gets its operands from behind their bridges, makes the wide node, and truncates the result for the users
//! that still expect the narrow type. These are LLVM's `PromoteIntRes_…` and `PromoteIntOp_…` functions.

use super::bridges::{get_promoted_integer, promoted_width};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::support::int::Int;

pub static RULES: &[NativeRule] = &[
    PROMOTE_PLAIN,
    PROMOTE_UNSIGNED,
    PROMOTE_SIGNED,
    PROMOTE_COMPARISON,
    PROMOTE_THREE_WAY,
    PROMOTE_CAST,
    PROMOTE_BIT_OPERATION,
    PROMOTE_OVERFLOW,
    PROMOTE_SATURATION,
    PROMOTE_ACCESS,
];

const PROMOTE_PLAIN: NativeRule = NativeRule {
    name: "promote-plain",
    explanation: "The low bits of the result depend only on the low bits of the operands, so the extra bits can be \
                  anything.",
    roots: &[Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Select, Op::Freeze, Op::SignExtendInreg],
    needs: "",
    rewrite: |cx, id| promote_integer_result(&mut cx.dag, id, Extension::Any),
};

const PROMOTE_UNSIGNED: NativeRule = NativeRule {
    name: "promote-unsigned",
    explanation: "The extra bits would change the answer, so they are cleared first.",
    roots: &[
        Op::Udiv,
        Op::Urem,
        Op::Udivrem,
        Op::Srl,
        Op::Umin,
        Op::Umax,
        Op::Abdu,
        Op::Ctpop,
        Op::Parity,
        Op::AssertZext,
    ],
    needs: "",
    rewrite: |cx, id| promote_integer_result(&mut cx.dag, id, Extension::Zero),
};

const PROMOTE_SIGNED: NativeRule = NativeRule {
    name: "promote-signed",
    explanation: "The extra bits would change the answer, so they are first filled with the sign.",
    roots: &[Op::Sdiv, Op::Srem, Op::Sdivrem, Op::Sra, Op::Smin, Op::Smax, Op::Abs, Op::Abds, Op::AssertSext],
    needs: "",
    rewrite: |cx, id| promote_integer_result(&mut cx.dag, id, Extension::Sign),
};

/// The same operation, on operands whose extra bits are filled in this way.
fn promote_integer_result(dag: &mut Dag, id: NodeId, extension: Extension) -> Rewrite {
    let op = dag[id].op;
    let width = dag.width(id.value());
    let mut operands = dag[id].operands.clone();
    for operand in &mut operands {
        // A shift's amount and a select's condition are words already.
        if dag.type_of(*operand) == Type::Int(width) {
            let extension = if is_best_sign_extended(dag, op, *operand) { Extension::Sign } else { extension };
            *operand = get_promoted_integer(dag, *operand, extension);
        }
    }
    let types = vec![Type::Int(promoted_width(width)); dag[id].types.len()];
    let wide = dag.node(op, &types, &operands);
    by_all(dag.results(wide).into_iter().map(|result| dag.truncate(result, width)))
}

/// Adding -1 needs a smaller immediate than adding 255, and an `xor` with -1 is a `not`.
fn is_best_sign_extended(dag: &Dag, op: Op, operand: SDValue) -> bool {
    let Some(constant) = dag.as_constant(operand) else { return false };
    match op {
        Op::Add | Op::Sub | Op::Mul => true,
        Op::Xor => constant.width() > 1 && constant.is_all_ones(),
        _ => false,
    }
}

const PROMOTE_COMPARISON: NativeRule = NativeRule {
    name: "promote-comparison",
    explanation: "Both sides are extended alike: by their signs for a signed test, and otherwise by zeros.",
    roots: &[Op::Setcc, Op::Setcccarry],
    needs: "",
    rewrite: promote_comparison,
};

fn promote_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut operands = dag[id].operands.clone();
    let [left, right] = dag.operands(id);
    let test = dag.condition(operands[operands.len() - 1]);
    // Sign extension keeps the unsigned order too, so it is used for any test if it costs nothing.
    let by_sign = test.is_signed() || (is_sign_extension_free(dag, left) && is_sign_extension_free(dag, right));
    let extension = if by_sign { Extension::Sign } else { Extension::Zero };
    operands[0] = get_promoted_integer(dag, left, extension);
    operands[1] = get_promoted_integer(dag, right, extension);
    by(dag.rebuild(id, &operands).value())
}

/// It is for a leaf, and for a value whose extra bits copy its sign already.
fn is_sign_extension_free(dag: &Dag, value: SDValue) -> bool {
    match dag.as_op(value, Op::Truncate) {
        Some([wide]) => dag.is_extended(wide, dag.width(value), Extension::Sign),
        None => true,
    }
}

const PROMOTE_THREE_WAY: NativeRule = NativeRule {
    name: "promote-three-way",
    explanation: "Extending both sides alike keeps their order, and -1, 0 and 1 are the same in the low bits of a word.",
    roots: &[Op::Scmp, Op::Ucmp],
    needs: "",
    rewrite: promote_three_way,
};

fn promote_three_way(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let width = dag.width(id.value());
    let extension = if op == Op::Scmp { Extension::Sign } else { Extension::Zero };
    let operands: [SDValue; 2] = dag.operands(id).map(|operand| get_promoted_integer(dag, operand, extension));
    let wide = dag.value(op, Type::Int(promoted_width(width)), &operands);
    by(dag.truncate(wide, width))
}

const PROMOTE_CAST: NativeRule = NativeRule {
    name: "promote-cast",
    explanation: "A cast between promoted types is a mask, a sign extension in place, or nothing at all.",
    roots: &[Op::ZeroExtend, Op::SignExtend, Op::AnyExtend, Op::Truncate],
    needs: "",
    rewrite: promote_cast,
};

fn promote_cast(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand] = dag.operands(id);
    let width = dag.width(id.value());
    let extension = Extension::of(dag[id].op).unwrap_or(Extension::Any);
    let source = get_promoted_integer(dag, operand, extension);
    let result = dag.resize(source, promoted_width(width), extension);
    by(dag.truncate(result, width))
}

const PROMOTE_BIT_OPERATION: NativeRule = NativeRule {
    name: "promote-bit-operation",
    explanation: "The wide operation counts or moves the extra bits too, so the result is corrected for them.",
    roots: &[Op::Ctlz, Op::Cttz, Op::CtlzZeroUndef, Op::CttzZeroUndef, Op::Bswap, Op::Bitreverse],
    needs: "",
    rewrite: promote_bit_operation,
};

fn promote_bit_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [operand] = dag.operands(id);
    let width = dag.width(operand);
    let extra = promoted_width(width) - width;
    let result = match dag[id].op {
        Op::Ctlz => {
            let wide = get_promoted_integer(dag, operand, Extension::Zero);
            let count = dag.unary(Op::Ctlz, wide);
            dag.with_constant(Op::Sub, count, extra.into())
        }
        Op::Cttz => {
            // A one just above the value stops the count there.
            let wide = get_promoted_integer(dag, operand, Extension::Any);
            let stopped = dag.with_int(Op::Or, wide, Int::new(width + extra, 1).shl(width));
            dag.unary(Op::Cttz, stopped)
        }
        Op::CtlzZeroUndef => {
            // At the top of the wide type, the value has nothing above it to count.
            let wide = get_promoted_integer(dag, operand, Extension::Any);
            let raised = dag.shift(Op::Shl, wide, extra);
            dag.unary(Op::CtlzZeroUndef, raised)
        }
        Op::CttzZeroUndef => {
            // The value has a one, which stops the count before the extra bits.
            let wide = get_promoted_integer(dag, operand, Extension::Zero);
            dag.unary(Op::CttzZeroUndef, wide)
        }
        reversal => {
            // The extra bits end up at the bottom, and are shifted out.
            let wide = get_promoted_integer(dag, operand, Extension::Any);
            let reversed = dag.unary(reversal, wide);
            dag.shift(Op::Srl, reversed, extra)
        }
    };
    explain!(cx, "The wide type has {extra} extra bits.", extra);
    by(dag.truncate(result, width))
}

const PROMOTE_OVERFLOW: NativeRule = NativeRule {
    name: "promote-overflow",
    explanation: "The wider type holds the exact result. It has overflowed if extending its low bits does not give it \
                  back.",
    roots: &[Op::Uaddo, Op::Usubo, Op::Saddo, Op::Ssubo, Op::Umulo, Op::Smulo, Op::UaddoCarry, Op::UsuboCarry],
    needs: "",
    rewrite: promote_overflow,
};

fn promote_overflow(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = dag.width(id.value());
    let (op, extension) = match dag[id].op {
        Op::Uaddo | Op::UaddoCarry => (Op::Add, Extension::Zero),
        Op::Usubo | Op::UsuboCarry => (Op::Sub, Extension::Zero),
        Op::Saddo => (Op::Add, Extension::Sign),
        Op::Ssubo => (Op::Sub, Extension::Sign),
        Op::Umulo => (Op::Mul, Extension::Zero),
        _ => (Op::Mul, Extension::Sign),
    };
    // An exact sum needs one more bit, but an exact product needs twice as many.
    if op == Op::Mul && promoted_width(width) < 2 * width {
        return None;
    }
    let [left, right] = dag.operands(id).map(|operand| get_promoted_integer(dag, operand, extension));
    let mut exact = dag.binary(op, left, right);
    if let Some(&carry) = dag[id].operands.get(2) {
        let carry = dag.resize(carry, promoted_width(width), Extension::Zero);
        exact = dag.binary(op, exact, carry);
    }
    let result = dag.truncate(exact, width);
    let extended_again = dag.extend_in_place(exact, width, extension);
    let overflowed = dag.setcc(Type::WORD, extended_again, exact, Condition::Ne);
    by_all([result, overflowed])
}

const PROMOTE_SATURATION: NativeRule = NativeRule {
    name: "promote-saturation",
    explanation: "The wider type holds the exact result, which is then held to the range of the narrow one.",
    roots: &[Op::Uaddsat, Op::Usubsat, Op::Saddsat, Op::Ssubsat],
    needs: "",
    rewrite: promote_saturation,
};

fn promote_saturation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let width = dag.width(id.value());
    let wide_width = promoted_width(width);
    let extension = if matches!(op, Op::Saddsat | Op::Ssubsat) { Extension::Sign } else { Extension::Zero };
    let plain_op = if matches!(op, Op::Uaddsat | Op::Saddsat) { Op::Add } else { Op::Sub };

    let [left, right] = dag.operands(id).map(|operand| get_promoted_integer(dag, operand, extension));
    let exact = dag.binary(plain_op, left, right);
    let clamped = match op {
        Op::Uaddsat => dag.with_int(Op::Umin, exact, Int::low_bits(wide_width, width)),
        Op::Usubsat => dag.with_constant(Op::Smax, exact, 0),
        _ => {
            let largest = Int::low_bits(wide_width, width - 1);
            let smallest = largest.not();
            let capped = dag.with_int(Op::Smin, exact, largest);
            dag.with_int(Op::Smax, capped, smallest)
        }
    };
    by(dag.truncate(clamped, width))
}

const PROMOTE_ACCESS: NativeRule = NativeRule {
    name: "promote-access",
    explanation: "A load extends to the wider type, and a store truncates from it. The bytes in memory stay the same.",
    roots: &[Op::Load, Op::Store],
    needs: "",
    rewrite: promote_access,
};

fn promote_access(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id)?;
    if let Some(stored) = access.stored {
        let wide = get_promoted_integer(dag, stored, Extension::Any);
        return by(dag.store(access.chain, wide, access.address, access.memory));
    }
    let width = dag.width(id.value());
    let mut memory = access.memory;
    // The instruction will fill the register with zeros anyway, and the value's users may as well know it.
    if memory.extension == Extension::Any && matches!(memory.width, 8 | 16) {
        memory.extension = Extension::Zero;
    }
    let (wide, chain) = dag.load(Type::Int(promoted_width(width)), access.chain, access.address, memory);
    by_all([dag.truncate(wide, width), chain])
}
