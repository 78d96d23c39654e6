//! Turns computed gotos into comparisons, in a function that has more than one.
//!
//! The code that a phi stands for goes on the edge from a branch, and a label can lead to only one such edge. Clang
//! sends every `goto *p` of a function through one `indirectbr`, so this is seldom needed. LLVM has `IndirectBrExpand`.

use super::editor::Editor;
use crate::ir::{BlockId, Constant, Predicate, Terminator, TypeId, ValueKind};
use crate::trace::{Kind, Recorder, because};

pub fn lower_if_several(editor: &mut Editor, recorder: &mut Recorder) {
    let is_indirect = |block: &BlockId| matches!(editor.body[*block].terminator, Terminator::IndirectBranch { .. });
    let blocks: Vec<BlockId> = editor.body.block_ids().filter(is_indirect).collect();
    if blocks.len() < 2 {
        return;
    }
    for block in blocks {
        let Terminator::IndirectBranch { address, mut targets } = editor.body[block].terminator.clone() else {
            continue;
        };
        editor.go_to_end_of(block);
        let last = targets.pop();
        for (symbol, target) in targets {
            let label = ValueKind::Constant([Constant::Address { symbol, offset: 0 }].into());
            let label = editor.body.add_value(TypeId::POINTER, label);
            let condition = editor.compare("goes", Predicate::Eq, address, label);
            let next = editor.add_block("goto");
            editor.end_block(editor.block, Terminator::Branch { condition, if_true: target, if_false: next });
            editor.block = next;
        }
        editor.end_block(editor.block, last.map_or(Terminator::Unreachable, |(_, target)| Terminator::Jump(target)));
        recorder.rule("compare-block-addresses").span(editor.span);
        recorder.explain(because!(
            "The function has several computed gotos, so this one tests its address against each label."
        ));
        recorder.finish(Kind::Rewrite);
    }
}
