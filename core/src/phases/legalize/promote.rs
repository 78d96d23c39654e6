//! Does an operation in a wider type. The extra bits hold anything, unless the operation would be misled by them.

use super::bridges::{promoted, promoted_width};
use crate::dag::{Condition, Dag, Extension, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::support::int::Int;

native_rules! { RULES:
    /// The low bits of the result depend only on the low bits of the operands, so the extra bits can be anything.
    "promote-plain" [Add, Sub, Mul, And, Or, Xor, Shl, Select, Freeze, SignExtendInreg] => |cx, id| widen(cx, id, Extension::Any);
    /// The extra bits would change the answer, so they are cleared first.
    "promote-unsigned" [Udiv, Urem, Udivrem, Srl, Umin, Umax, Ctpop, AssertZext] => |cx, id| widen(cx, id, Extension::Zero);
    /// The extra bits would change the answer, so they are first filled with the sign.
    "promote-signed" [Sdiv, Srem, Sdivrem, Sra, Smin, Smax, Abs, AssertSext] => |cx, id| widen(cx, id, Extension::Sign);
    /// Both sides are extended alike: by their signs for a signed test, and otherwise by zeros.
    "promote-comparison" [Setcc, Setcccarry] => comparison;
    /// A cast between promoted types is a mask, a sign extension in place, or nothing at all.
    "promote-cast" [ZeroExtend, SignExtend, AnyExtend, Truncate] => cast;
    /// The wide operation counts or moves the extra bits too, so the result is corrected for them.
    "promote-bit-operation" [Ctlz, Cttz, Bswap, Bitreverse] => bit_operation;
    /// The wider type holds the exact result. It has overflowed if extending its low bits does not give it back.
    "promote-overflow" [Uaddo, Usubo, Saddo, Ssubo, Umulo, Smulo, UaddoCarry, UsuboCarry] => overflow;
    /// The wider type holds the exact result, which is then held to the range of the narrow one.
    "promote-saturation" [Uaddsat, Usubsat, Saddsat, Ssubsat] => saturation;
    /// A load extends to the wider type, and a store truncates from it. The bytes in memory stay the same.
    "promote-access" [Load, Store] => access;
}

fn widen(cx: &mut Context, id: NodeId, extension: Extension) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, width) = (dag[id].op, dag.width(id.value()));
    let mut operands = dag[id].operands.clone();
    for operand in operands.iter_mut().filter(|operand| dag.width(**operand) == width).collect::<Vec<_>>() {
        // Adding -1 needs a smaller immediate than adding 255.
        let is_addend = matches!(op, Op::Add | Op::Sub | Op::Mul) && dag.as_constant(*operand).is_some();
        let flips_all = op == Op::Xor && width > 1 && dag.as_constant(*operand).is_some_and(Int::is_all_ones);
        *operand = promoted(dag, *operand, if is_addend || flips_all { Extension::Sign } else { extension });
    }
    let node = dag.node(op, &vec![Type::Int(promoted_width(width)); dag[id].types.len()], &operands);
    by_all(dag.results(node).into_iter().map(|result| dag.truncate(result, width)))
}

fn comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut operands = dag[id].operands.clone();
    let (width, is_signed) = (dag.width(operands[0]), dag.condition(operands[operands.len() - 1]).is_signed());
    // Sign extension keeps the unsigned order too, and is free for a value that has had it.
    let has_sign = |value: &SDValue| {
        dag.as_op(*value, Op::Truncate).is_none_or(|[wide]| dag.is_extended(wide, width, Extension::Sign))
    };
    let extension = if is_signed || operands[..2].iter().all(has_sign) { Extension::Sign } else { Extension::Zero };
    for operand in &mut operands[..2] {
        *operand = promoted(dag, *operand, extension);
    }
    by(dag.rebuild(id, &operands).value())
}

fn cast(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let ([operand], width) = (dag.operands(id), dag.width(id.value()));
    let extension = Extension::of(dag[id].op).unwrap_or(Extension::Any);
    let source = promoted(dag, operand, extension);
    let result = dag.resize(source, promoted_width(width), extension);
    by(dag.truncate(result, width))
}

fn bit_operation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, [operand], width) = (dag[id].op, dag.operands(id), dag.width(id.value()));
    let extra = promoted_width(width) - width;
    let mut wide = promoted(dag, operand, if op == Op::Ctlz { Extension::Zero } else { Extension::Any });
    if op == Op::Cttz {
        // A one just above the value stops the count there.
        wide = dag.with_int(Op::Or, wide, Int::new(width + extra, 1).shl(width));
    }
    let raw = dag.unary(op, wide);
    let corrected = match op {
        Op::Ctlz => dag.with_constant(Op::Sub, raw, extra.into()),
        Op::Cttz => raw,
        _ => dag.shift(Op::Srl, raw, extra),
    };
    explain!(cx, "The wide type has {extra} extra bits.", extra);
    by(dag.truncate(corrected, width))
}

fn overflow(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let width = dag.width(id.value());
    let (op, extension) = match dag[id].op {
        Op::Umulo | Op::Smulo if promoted_width(width) < 2 * width => return None,
        Op::Umulo => (Op::Mul, Extension::Zero),
        Op::Smulo => (Op::Mul, Extension::Sign),
        Op::Saddo => (Op::Add, Extension::Sign),
        Op::Ssubo => (Op::Sub, Extension::Sign),
        Op::Uaddo | Op::UaddoCarry => (Op::Add, Extension::Zero),
        _ => (Op::Sub, Extension::Zero),
    };
    let [left, right] = dag.operands(id).map(|operand| promoted(dag, operand, extension));
    let mut exact = dag.binary(op, left, right);
    if let Some(&carry) = dag[id].operands.get(2) {
        let carry = dag.resize(carry, promoted_width(width), Extension::Zero);
        exact = dag.binary(op, exact, carry);
    }
    by_all([dag.truncate(exact, width), is_too_wide(dag, exact, width, extension)])
}

fn saturation(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (op, width) = (dag[id].op, dag.width(id.value()));
    let extension = if matches!(op, Op::Saddsat | Op::Ssubsat) { Extension::Sign } else { Extension::Zero };
    let [left, right] = dag.operands(id).map(|operand| promoted(dag, operand, extension));
    let exact = dag.binary(if matches!(op, Op::Uaddsat | Op::Saddsat) { Op::Add } else { Op::Sub }, left, right);
    let largest = |bits: u32| Int::low_bits(promoted_width(width), bits);
    let bounded = match op {
        Op::Uaddsat => dag.with_int(Op::Umin, exact, largest(width)),
        Op::Usubsat => dag.with_constant(Op::Smax, exact, 0),
        _ => {
            let capped = dag.with_int(Op::Smin, exact, largest(width - 1));
            dag.with_int(Op::Smax, capped, largest(width - 1).not())
        }
    };
    by(dag.truncate(bounded, width))
}

fn is_too_wide(dag: &mut Dag, exact: SDValue, width: u32, extension: Extension) -> SDValue {
    let wrapped = dag.extend_in_place(exact, width, extension);
    dag.setcc(Type::WORD, wrapped, exact, Condition::Ne)
}

fn access(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id)?;
    if let Some(stored) = access.stored {
        let wide = promoted(dag, stored, Extension::Any);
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
