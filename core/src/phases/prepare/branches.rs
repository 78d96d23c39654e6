//! Branches that are decided already, and branches on two conditions at once.
//!
//! LLVM does this in `CodeGenPrepare.cpp` and `SelectionDAGBuilder::FindMergedConditions`.

use super::editor::Editor;
use super::uses::Uses;
use crate::ir::{BinaryOperator, BlockId, Body, Cast, Constant, Operation, Terminator, ValueId, ValueKind};
use crate::support::int::Int;
use crate::trace::{Kind, Recorder, because};

/// Turns a branch or a switch on a constant into a jump. Returns whether there was one.
pub fn fold_decided(editor: &mut Editor, recorder: &mut Recorder) -> bool {
    if editor.body.blocks.len() == 1 {
        return false;
    }
    let mut computed: Vec<Option<Int>> = vec![None; editor.body.values.len()];
    let mut has_folded = false;
    for block in editor.body.block_ids() {
        let body = &*editor.body;
        for instruction in &body[block].instructions {
            if let Some(result) = instruction.result {
                computed[result.index()] = evaluate(body, &computed, result, &instruction.operation);
            }
        }
        let Some(target) = decided_target(body, &computed, &body[block].terminator) else { continue };
        recorder.rule("fold-branch").span(body[block].terminator_span).explain(because!(
            "What %{name} tests is a constant, so it just jumps to %{target}.",
            name = body[block].name.clone(),
            target = body[target].name.clone()
        ));
        recorder.finish(Kind::Rewrite);
        editor.span = body[block].terminator_span;
        editor.end_block(block, Terminator::Jump(target));
        has_folded = true;
    }
    has_folded
}

fn number<'a>(body: &'a Body, computed: &'a [Option<Int>], value: ValueId) -> Option<&'a Int> {
    body.as_int(value).or(computed[value.index()].as_ref())
}

fn evaluate(body: &Body, computed: &[Option<Int>], result: ValueId, operation: &Operation) -> Option<Int> {
    let of = |value: ValueId| number(body, computed, value);
    match *operation {
        Operation::Binary { operator, left, right, .. } => operator.fold(of(left)?, of(right)?),
        Operation::Compare { predicate, left, right } => {
            Some(Int::new(1, predicate.condition().holds(of(left)?, of(right)?).into()))
        }
        Operation::Cast { cast: Cast::SExt, value } => Some(of(value)?.sext(body[result].ty.int_bits()?)),
        Operation::Cast { value, .. } => Some(of(value)?.zext(body[result].ty.int_bits()?)),
        _ => None,
    }
}

/// To branch on `undef` is undefined, so either way will do.
fn decided_target(body: &Body, computed: &[Option<Int>], terminator: &Terminator) -> Option<BlockId> {
    let is_undef =
        |value: ValueId| matches!(&body[value].kind, ValueKind::Constant(leaves) if leaves[..] == [Constant::Undef]);
    match *terminator {
        Terminator::Branch { condition, if_false, .. } if is_undef(condition) => Some(if_false),
        Terminator::Branch { condition, if_true, if_false } => {
            Some(if number(body, computed, condition)?.is_zero() { if_false } else { if_true })
        }
        Terminator::Switch { value, default, ref cases } => {
            let value = number(body, computed, value)?;
            Some(cases.iter().find(|(case, _)| case == value).map_or(default, |&(_, target)| target))
        }
        _ => None,
    }
}

/// A condition that holds when both of two others do, or when either does.
#[derive(Clone, Copy)]
struct CompoundCondition {
    needs_both: bool,
    parts: [ValueId; 2],
}

/// Gives each comparison under an `and` or an `or` a branch of its own. `sink` then moves it to that branch.
pub fn split_conditions(editor: &mut Editor, recorder: &mut Recorder) {
    if editor.body.blocks.len() == 1 {
        return;
    }
    let compounds = compounds(editor.body);
    for block in editor.body.block_ids() {
        editor.go_to_end_of(block);
        let mut open = vec![block];
        while let Some(from) = open.pop() {
            let Terminator::Branch { condition, if_true, if_false } = editor.body[from].terminator else { continue };
            let Some(CompoundCondition { needs_both, parts: [first, second] }) = compounds[condition.index()] else {
                continue;
            };
            let rest = editor.add_block("test");
            editor.end_block(rest, Terminator::Branch { condition: second, if_true, if_false });
            let (if_true, if_false) = if needs_both { (rest, if_false) } else { (if_true, rest) };
            editor.end_block(from, Terminator::Branch { condition: first, if_true, if_false });
            open.extend([rest, from]);
            recorder.rule("split-condition").span(editor.span).explain(because!(
                "%{first} alone may decide %{whole}. Only if it does not will the new block %{rest} test %{second}.",
                first = editor.body.name(first).to_string(),
                whole = editor.body.name(condition).to_string(),
                rest = editor.body[rest].name.clone(),
                second = editor.body.name(second).to_string()
            ));
            recorder.finish(Kind::Rewrite);
        }
    }
}

/// By value: the compound conditions that have one user, and are made of nothing but comparisons and others of their kind.
fn compounds(body: &Body) -> Vec<Option<CompoundCondition>> {
    let uses = Uses::of(body);
    let mut compounds: Vec<Option<CompoundCondition>> = vec![None; body.values.len()];
    let is = |value: ValueId, number: u32| body.as_int(value).and_then(Int::to_u32) == Some(number);
    for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
        let (needs_both, parts) = match instruction.operation {
            Operation::Binary { operator: BinaryOperator::And, left, right, .. } => (true, [left, right]),
            Operation::Binary { operator: BinaryOperator::Or, left, right, .. } => (false, [left, right]),
            Operation::Select { condition, if_true, if_false } if is(if_false, 0) => (true, [condition, if_true]),
            Operation::Select { condition, if_true, if_false } if is(if_true, 1) => (false, [condition, if_false]),
            _ => continue,
        };
        let is_test = |part: ValueId| {
            compounds[part.index()].is_some() || matches!(uses.definition(body, part), Some(Operation::Compare { .. }))
        };
        if let Some(result) = instruction.result
            && uses.count(result) == 1
            && parts.into_iter().all(is_test)
        {
            compounds[result.index()] = Some(CompoundCondition { needs_both, parts });
        }
    }
    compounds
}
