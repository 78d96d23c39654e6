//! Makes room for the copies that phis stand for.
//!
//! A phi's copy belongs on an edge. It cannot go at the end of a block that may also branch elsewhere,
//! where the phi's old value may still be wanted; such an edge gets a block of its own.

use rustc_hash::FxHashMap;

use super::editor::Editor;
use crate::ir::{BlockId, Body, Instruction, Operation, Terminator};
use crate::trace::{Kind, Recorder, because};

/// Removes the branches that have one target, and the phis that have one value.
pub fn simplify(body: &mut Body, recorder: &mut Recorder) {
    for block in &mut body.blocks {
        if let Terminator::Branch { if_true, if_false, .. } = block.terminator
            && if_true == if_false
        {
            block.terminator = Terminator::Jump(if_true);
            recorder.rule("branch-to-one-block").span(block.terminator_span);
            recorder.explain(because!(
                "Both ways out of %{name} lead to one block, so it just jumps.",
                name = block.name.clone()
            ));
            recorder.finish(Kind::Rewrite);
        }
        if let Some(first) = block.phis.first().filter(|phi| phi.incoming.len() == 1) {
            recorder.rule("phi-with-one-value").span(first.span);
            recorder.explain(because!(
                "Only one block leads to %{name}, so its phis are plain copies.",
                name = block.name.clone()
            ));
            recorder.finish(Kind::Rewrite);
            let copies = block.phis.drain(..).map(|phi| Instruction {
                result: Some(phi.result),
                operation: Operation::Copy(phi.incoming[0].1),
                span: phi.span,
            });
            block.instructions.splice(..0, copies);
        }
    }
}

pub fn split(editor: &mut Editor, recorder: &mut Recorder) {
    for block in editor.body.block_ids() {
        if matches!(editor.body[block].terminator, Terminator::Jump(_)) {
            continue;
        }
        editor.go_to_end_of(block);
        let mut detours = FxHashMap::default();
        for successor in editor.body[block].terminator.successors() {
            if editor.body[successor].phis.is_empty() {
                continue;
            }
            let edge = editor.add_block("edge");
            editor.end_block(edge, Terminator::Jump(successor));
            detours.insert(successor, edge);
            let name = |block: BlockId| editor.body[block].name.clone();
            recorder.rule("split-critical-edge").span(editor.span).explain(because!(
                "The phis of %{to} need copies on the way from %{from}, which also branches elsewhere. \
                 The new block %{edge} will hold them.",
                to = name(successor),
                from = name(block),
                edge = name(edge)
            ));
            recorder.finish(Kind::Rewrite);
        }
        editor.body[block].terminator.retarget(|successor| *detours.get(&successor).unwrap_or(&successor));
    }
}
