//! Turns an `atomicrmw` that no instruction and no library function can do into a loop around a compare-and-swap.
//!
//! The loop computes the new value from what it last saw, and stores it only if memory still holds that. LLVM does the
//! same in `expandAtomicRMWToCmpXchg`.

use super::editor::Editor;
use crate::dag::Op;
use crate::ir::BinaryOperator::{Add, And, Or, Sub, Xor};
use crate::ir::{Atomic, AtomicKind, Instruction, Operation, Phi, Predicate, Terminator, TypeId, ValueId};
use crate::machine::Subtarget;
use crate::semantics::{AtomicUpdate, NodeFlags};
use crate::support::int::Int;
use crate::target::{AtomicMeans, Target};
use crate::trace::{Kind, Recorder, because};

pub fn expand_all(editor: &mut Editor, target: &dyn Target, subtarget: &Subtarget, recorder: &mut Recorder) {
    let needs_loop = |_: &Editor, instruction: &Instruction| {
        let Operation::Atomic(atomic) = &instruction.operation else { return None };
        let AtomicKind::Update(update, operand) = atomic.kind else { return None };
        let can_do = |op| AtomicMeans::of(target, subtarget, op, atomic.bits, atomic.align).can_do(op);
        if Op::of_atomic_update(update).is_some_and(can_do) { None } else { Some((**atomic, update, operand)) }
    };
    editor.replace_instructions(needs_loop, |editor, instruction, (atomic, update, operand)| {
        let old = compare_and_swap_until_done(editor, atomic, update, operand);
        if let Some(result) = instruction.result {
            editor.define(result, Operation::Copy(old));
        }
        recorder.rule("expand-atomic-update").span(instruction.span).explain(because!(
            "Nothing does this atomic {update} in one go. So a loop computes the new value, and swaps it in unless \
             memory has changed meanwhile.",
            update = <&str>::from(update)
        ));
        recorder.finish(Kind::Rewrite);
    });
}

/// Gives what memory held, and leaves the editor in the block after the loop.
fn compare_and_swap_until_done(editor: &mut Editor, atomic: Atomic, update: AtomicUpdate, operand: ValueId) -> ValueId {
    let bits = TypeId::int(atomic.bits);
    let guess =
        editor.add("guess", bits, Operation::Load { address: atomic.address, align: atomic.align, volatile: false });
    let before = editor.block;
    let attempt = editor.add_block("atomic");
    let after = editor.add_block("swapped");
    editor.end_block(before, Terminator::Jump(attempt));

    editor.block = attempt;
    let expected = editor.local("expected", bits);
    let old = editor.add("old", editor.body[operand].ty, Operation::Bitcast(expected));
    let new = updated(editor, update, old, operand, atomic.bits);
    let kind = AtomicKind::CompareExchange { expected, new, failure: atomic.ordering.without_release() };
    let found = editor.add("found", bits, Operation::Atomic(Box::new(Atomic { kind, ..atomic })));
    let condition = editor.compare("swapped", Predicate::Eq, found, expected);
    editor.end_block(attempt, Terminator::Branch { condition, if_true: after, if_false: attempt });
    let incoming = vec![(before, guess), (attempt, found)];
    editor.body[attempt].phis = vec![Phi { result: expected, incoming, span: editor.span }];

    editor.block = after;
    old
}

fn updated(editor: &mut Editor, update: AtomicUpdate, old: ValueId, operand: ValueId, bits: u32) -> ValueId {
    let ty = editor.body[old].ty;
    if let Some(operation) = update.float_arithmetic() {
        let operands = [old, operand].into_iter().collect();
        return editor.add("new", ty, Operation::Float { operation, flags: NodeFlags::empty(), operands });
    }
    let [zero, one, all_ones] = [0, 1, -1].map(|number| editor.body.add_int(Int::new(bits, number)));
    // Each of the rest chooses its second value if the old one and the operand pass a test, and otherwise its third.
    let (test, if_true, if_false) = match update {
        AtomicUpdate::Add => return editor.binary("new", Add, old, operand),
        AtomicUpdate::Sub => return editor.binary("new", Sub, old, operand),
        AtomicUpdate::And => return editor.binary("new", And, old, operand),
        AtomicUpdate::Or => return editor.binary("new", Or, old, operand),
        AtomicUpdate::Xor => return editor.binary("new", Xor, old, operand),
        AtomicUpdate::Nand => {
            let both = editor.binary("both", And, old, operand);
            return editor.binary("new", Xor, both, all_ones);
        }
        AtomicUpdate::Min => (Predicate::Sle, old, operand),
        AtomicUpdate::Max => (Predicate::Sgt, old, operand),
        AtomicUpdate::Umin => (Predicate::Ule, old, operand),
        AtomicUpdate::Umax => (Predicate::Ugt, old, operand),
        AtomicUpdate::UincWrap => (Predicate::Uge, zero, editor.binary("next", Add, old, one)),
        AtomicUpdate::UsubCond => (Predicate::Uge, editor.binary("rest", Sub, old, operand), old),
        AtomicUpdate::UsubSat => (Predicate::Uge, editor.binary("rest", Sub, old, operand), zero),
        AtomicUpdate::UdecWrap => {
            // From 0 it wraps to the largest number, so one test serves both ends.
            let previous = editor.binary("previous", Sub, old, one);
            let condition = editor.compare("keeps", Predicate::Ult, previous, operand);
            return editor.add("new", ty, Operation::Select { condition, if_true: previous, if_false: operand });
        }
        _ => return operand,
    };
    let condition = editor.compare("keeps", test, old, operand);
    editor.add("new", ty, Operation::Select { condition, if_true, if_false })
}
