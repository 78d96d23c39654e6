//! An `add` whose operands have no bit in common is an `or`.
//!
//! The low bits of an aligned stack address are zero, which is why a small offset into a slot shows up as an `or`.
//! LLVM does this in `visitADD`, with `haveNoCommonBitsSet`.

use crate::dag::{NodeFlags, NodeId, Op, SDNode};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, refuse};

pub static RULES: &[NativeRule] = &[OR_BACK_TO_ADD, ADD_TO_OR];

const OR_BACK_TO_ADD: NativeRule = NativeRule {
    name: "or-back-to-add",
    explanation: "Adding a constant to an `or` that is really an addition turns it back into one, so the two \
                  constants merge.",
    roots: &[Op::Add],
    needs: "a constant added to an `or` with a constant that sets only zero bits",
    rewrite: or_back_to_add,
};

/// `(add (or base inner) outer)` becomes `(add base inner+outer)`.
fn or_back_to_add(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [or, outer] = dag.operands(id);
    let [_, inner] = dag.as_op(or, Op::Or)?;
    let sum = dag.as_constant(inner)?.add(dag.as_constant(outer)?);
    let [base, _] = dag.as_sum(or)?;
    explain!(
        cx,
        "{or} sets only bits that are zero in {base}, so it adds {inner}. With the {outer} of {id} that makes {sum}.",
        or,
        base = dag.fact(base),
        inner = dag.fact(inner),
        outer = dag.fact(outer),
        id,
        sum
    );
    by(dag.with_int(Op::Add, base, sum))
}

const ADD_TO_OR: NativeRule = NativeRule {
    name: "add-to-or",
    explanation: "When no bit can be set in both operands, nothing ever carries, so the sum is an `or`. More is \
                  known about the bits of an `or`.",
    roots: &[Op::Add],
    needs: "each bit to be known zero in one operand or the other",
    rewrite: add_to_or,
};

fn add_to_or(cx: &mut Context, id: NodeId) -> Rewrite {
    let [left, right] = cx.dag.operands(id);
    let left_bits = cx.dag.known_bits(left);
    let right_bits = cx.dag.known_bits(right);
    let is_disjoint = left_bits.is_disjoint_from(right_bits);

    // Most adds are nowhere near, so a refusal is recorded only for an offset into a slot.
    let slot = cx.dag.as_slot(left);
    let is_offset_into_slot = slot.is_some() && cx.dag.as_constant(right).is_some();
    if !is_disjoint && !is_offset_into_slot {
        return None;
    }
    if let Some(slot) = slot {
        explain!(
            cx,
            "Stack slot {index} is promised to be aligned to {align} bytes.",
            index = slot.index.0,
            align = slot.align
        );
    }
    explain!(
        cx,
        "The bits of {left} are {left_bits}, and those of {right} are {right_bits}.",
        left = cx.dag.fact(left),
        left_bits,
        right = cx.dag.fact(right),
        right_bits
    );
    if !is_disjoint {
        explain!(cx, "A bit may be set in both, so {id} may carry and stays an add.", id);
        return refuse();
    }
    explain!(cx, "No bit can be set in both.");
    if !cx.switches.add_to_or {
        explain!(cx, "But the switch `add-to-or` is off.");
        return refuse();
    }
    let mut or = SDNode::new(Op::Or, &cx.dag[id].types, &[left, right]);
    or.flags = NodeFlags::DISJOINT;
    by(cx.dag.intern(or).value())
}
