//! Ends a block wherever the stack pointer moves.
//!
//! A call's stack arguments go in a slot that starts at the stack pointer. Within one DAG a slot's address is one value,
//! which may be computed at any time, so the stack pointer must stay put for as long as a graph may use that address.

use super::editor::Editor;
use crate::ir::{Instruction, Intrinsic, Operation, Terminator};
use crate::trace::{Kind, Recorder, because};

fn moves_stack(instruction: &Instruction) -> bool {
    matches!(
        instruction.operation,
        Operation::Alloca { count: Some(_), .. } | Operation::Intrinsic { intrinsic: Intrinsic::StackRestore, .. }
    )
}

/// Some library functions have so many arguments too.
fn may_pass_on_stack(operation: &Operation) -> bool {
    match operation {
        Operation::Call(_) | Operation::Atomic(_) => true,
        Operation::Float { operands, .. } => operands.len() > 2,
        _ => false,
    }
}

pub fn end_blocks(editor: &mut Editor, recorder: &mut Recorder) {
    let mut instructions = editor.body.blocks.iter().flat_map(|block| &block.instructions);
    if !instructions.any(|instruction| may_pass_on_stack(&instruction.operation)) {
        return;
    }
    let pick = |_: &Editor, instruction: &Instruction| if moves_stack(instruction) { Some(()) } else { None };
    editor.replace_instructions(pick, |editor, instruction, ()| {
        recorder.rule("end-block-at-stack-move").span(instruction.span);
        recorder.explain(because!("This moves the stack pointer, so what follows gets a block of its own."));
        recorder.finish(Kind::Rewrite);
        let before = editor.block;
        let after = editor.add_block("moved");
        editor.body[before].instructions.push(instruction);
        editor.end_block(before, Terminator::Jump(after));
        editor.block = after;
    });
}
