//! Atomic accesses that the processor has instructions for.
//!
//! Those instructions make an access indivisible, and order nothing. So an access with a stronger ordering becomes a
//! monotonic one between fences. LLVM does that before the DAG, in `AtomicExpandPass`.

use super::atomic_calls;
use super::bridges::get_promoted_integer;
use crate::dag::{Condition, Detail, Extension, MemOperand, NodeId, Op, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::semantics::AtomicOrdering;
use crate::target::{ActionKind, AtomicMeans, LegalizeAction};

pub static EXPAND: &[NativeRule] = &[SUCCESS_BY_COMPARISON, FENCE_AROUND_ATOMIC];
pub static PROMOTE: &[NativeRule] = &[PROMOTE_ATOMIC];

pub fn memory_of(cx: &Context, id: NodeId) -> MemOperand {
    cx.dag[id].memory().expect("an atomic access has a memory operand").clone()
}

pub fn means(cx: &Context, id: NodeId) -> AtomicMeans {
    let memory = memory_of(cx, id);
    AtomicMeans::of(cx.target, &cx.function.subtarget, cx.dag[id].op, memory.width, memory.align)
}

/// It depends on the size, the alignment and the ordering, so no table by type could give it.
pub fn action(cx: &Context, id: NodeId) -> LegalizeAction {
    let op = cx.dag[id].op;
    let memory = memory_of(cx, id);
    let is_ordering = orderings(&memory).any(|ordering| ordering.acquires() || ordering.releases());
    match means(cx, id) {
        AtomicMeans::Instructions | AtomicMeans::SyncLibrary if op == Op::AtomicCmpSwapWithSuccess => {
            LegalizeAction::Expand
        }
        AtomicMeans::Instructions if is_ordering => LegalizeAction::Expand,
        AtomicMeans::Instructions if memory.width > 32 => LegalizeAction::Custom,
        AtomicMeans::Instructions => LegalizeAction::Legal,
        _ => LegalizeAction::LibCall,
    }
}

pub fn rules_for(action: ActionKind) -> &'static [NativeRule] {
    match action {
        ActionKind::LibCall => atomic_calls::RULES,
        ActionKind::Promote => PROMOTE,
        _ => EXPAND,
    }
}

fn orderings(memory: &MemOperand) -> impl Iterator<Item = AtomicOrdering> {
    memory.ordering.into_iter().chain(memory.failure_ordering)
}

/// How the operand of a narrow update must fill its register, to be compared with what memory holds.
pub fn operand_extension(op: Op) -> Extension {
    match op {
        Op::AtomicLoadMin | Op::AtomicLoadMax => Extension::Sign,
        Op::AtomicLoadUMin | Op::AtomicLoadUMax | Op::AtomicCmpSwap => Extension::Zero,
        _ => Extension::Any,
    }
}

const SUCCESS_BY_COMPARISON: NativeRule = NativeRule {
    name: "success-by-comparison",
    explanation: "A compare-and-swap has written exactly when it found what was expected.",
    roots: &[Op::AtomicCmpSwapWithSuccess],
    needs: "",
    rewrite: success_by_comparison,
};

fn success_by_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let memory = memory_of(cx, id);
    let dag = &mut cx.dag;
    let operands: [_; 4] = dag.operands(id);
    let swap = dag.access(Op::AtomicCmpSwap, &[dag[id].types[0], Type::Chain], &operands, memory);
    let success = dag.setcc(dag[id].types[1], swap.value(), operands[2], Condition::Eq);
    by_all([swap.value(), success, swap.result(1)])
}

const FENCE_AROUND_ATOMIC: NativeRule = NativeRule {
    name: "fence-around-atomic",
    explanation: "The instruction orders nothing by itself. A fence before it releases what was written earlier, and a \
                  fence after it keeps later accesses from starting too soon.",
    roots: &[],
    needs: "",
    rewrite: fence_around_atomic,
};

fn fence_around_atomic(cx: &mut Context, id: NodeId) -> Rewrite {
    let memory = memory_of(cx, id);
    let mut node = cx.dag[id].clone();
    if node.op == Op::AtomicCmpSwapWithSuccess {
        return None;
    }
    if let Some(ordering) = orderings(&memory).find(|ordering| ordering.releases())
        && node.op != Op::AtomicLoad
    {
        explain!(cx, "It is `{ordering}` and may write, so a fence comes before it.", ordering = ordering.to_string());
        node.operands[0] = cx.dag.fence(node.operands[0], AtomicOrdering::Release, true);
    }
    let relaxed = Some(AtomicOrdering::Monotonic);
    node.detail = Detail::Memory(MemOperand {
        ordering: relaxed,
        failure_ordering: memory.failure_ordering.and(relaxed),
        ..memory.clone()
    });
    let access = cx.dag.intern(node);
    let mut results = cx.dag.results(access);
    if let Some(ordering) = orderings(&memory).find(|ordering| ordering.acquires()) {
        explain!(cx, "It is `{ordering}`, so a fence comes after it.", ordering = ordering.to_string());
        let chain = results.last_mut()?;
        *chain = cx.dag.fence(*chain, ordering, true);
    }
    by_all(results)
}

const PROMOTE_ATOMIC: NativeRule = NativeRule {
    name: "promote-atomic",
    explanation: "The access keeps its size in memory, and its values fill whole registers. One that is compared with \
                  memory is extended as the comparison needs.",
    roots: &[],
    needs: "",
    rewrite: promote_atomic,
};

fn promote_atomic(cx: &mut Context, id: NodeId) -> Rewrite {
    let memory = memory_of(cx, id);
    let dag = &mut cx.dag;
    let op = dag[id].op;
    let mut operands = dag[id].operands.clone();
    for (index, operand) in operands.iter_mut().enumerate().skip(1) {
        // The value that a compare-and-swap stores is compared with nothing.
        let extension = if index == 2 { operand_extension(op) } else { Extension::Any };
        *operand = get_promoted_integer(dag, *operand, extension);
    }
    if op == Op::AtomicStore {
        return by(dag.rebuild(id, &operands).value());
    }
    let narrow_type = dag.value_type(memory.width);
    let wide =
        dag.access(op, &[Type::WORD, Type::Chain], &operands, MemOperand { extension: Extension::Zero, ..memory });
    let old = dag.binary(Op::AssertZext, wide.value(), narrow_type);
    by_all([dag.truncate(old, dag.width(id.value())), wide.result(1)])
}
