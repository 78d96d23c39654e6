//! Drops the blocks that cannot run, and orders the rest so that a value is built before it is used.

use crate::ir::{BlockId, Body, Dominators};
use crate::trace::{Kind, Recorder, because};

/// Keeps the source's order, except that a block waits for the block that every path to it goes through.
pub fn sort_reachable_blocks(body: &mut Body, recorder: &mut Recorder) {
    let dominators = Dominators::new(body);
    let mut waiting_for = vec![Vec::new(); body.blocks.len()];
    let mut is_placed = vec![false; body.blocks.len()];
    let mut order = Vec::new();
    for block in body.block_ids() {
        let name = &body[block].name;
        if !dominators.is_reachable(block) {
            recorder.rule("drop-unreachable-block").span(body[block].terminator_span);
            recorder.explain(because!("No path leads to %{name}, so it is dropped.", name)).finish(Kind::Rewrite);
        } else if let Some(parent) = dominators.parent(block).filter(|parent| !is_placed[parent.index()]) {
            waiting_for[parent.index()].push(block);
            recorder.rule("move-block").span(body[block].terminator_span).explain(because!(
                "Every path to %{name} goes through %{parent}, whose values it may use, so it moves to after that block.",
                name,
                parent = body[parent].name.clone()
            ));
            recorder.finish(Kind::Rewrite);
        } else {
            let mut ready = vec![block];
            while let Some(block) = ready.pop() {
                is_placed[block.index()] = true;
                order.push(block);
                ready.extend(waiting_for[block.index()].iter().rev());
            }
        }
    }
    keep_in_order(body, &order);
}

/// Renumbers the blocks. No block in `order` may branch to one that is left out.
pub fn keep_in_order(body: &mut Body, order: &[BlockId]) {
    if body.block_ids().eq(order.iter().copied()) {
        return;
    }
    let mut new_ids = vec![None; body.blocks.len()];
    for (position, block) in order.iter().enumerate() {
        new_ids[block.index()] = Some(BlockId::new(position));
    }
    let mut old_blocks: Vec<_> = body.blocks.drain(..).map(Some).collect();
    body.blocks = order.iter().filter_map(|block| old_blocks[block.index()].take()).collect();
    for block in &mut body.blocks {
        block.terminator.retarget(|old| new_ids[old.index()].expect("a block that can run keeps its successors"));
        for phi in &mut block.phis {
            phi.rename_predecessors(|old| new_ids[old.index()]);
        }
    }
}
