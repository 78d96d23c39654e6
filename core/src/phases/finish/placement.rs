//! Orders the blocks so that as many branches as possible lead to the very next block, and removes those.
//!
//! LLVM does this in `MachineBlockPlacement.cpp`, guided by how often each edge runs. We count only branches.

use crate::machine::{BlockExit, BlockId, Cfg, Effects, MachineFunction, MachineInstr};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let cfg = Cfg::new(function);
    let order = choose_order(function, &cfg);
    if order != function.listed() {
        function.reorder(order.clone(), recorder);
        recorder.rule("place-blocks").explain(because!(
            "The blocks that are still needed go in the order {order}, so that few of them must jump to the next.",
            order = function.labels(&order)
        ));
        recorder.finish(Kind::Rewrite);
    }
    for (at, &block) in order.iter().enumerate() {
        update_terminator(function, &cfg, block, order.get(at + 1).copied(), target, recorder);
    }
}

/// Ends a block as cheaply as it can be, now that `next` is known to follow it.
fn update_terminator(
    function: &mut MachineFunction,
    cfg: &Cfg,
    block: BlockId,
    next: Option<BlockId>,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let reversed_branch = |to: BlockId| -> MachineInstr {
        let mut branch = target.reverse_branch_condition(&function.terminators(block)[0]);
        branch.set_destination(to);
        branch
    };
    match function.analyze_branch(block) {
        BlockExit::Jump(to) | BlockExit::Conditional { otherwise: to, .. } if Some(to) == next => {
            function.replace_ending(block, 1, Vec::new(), recorder);
            recorder.rule("fall-through");
            recorder.explain(because!("{to} comes next, so no jump to it is needed.", to = function.label(to)));
        }
        BlockExit::Conditional { taken, otherwise } if Some(taken) == next => {
            let reversed = reversed_branch(otherwise);
            function.replace_ending(block, 2, vec![reversed], recorder);
            recorder.rule("invert-branch").explain(because!(
                "{taken} comes next, so one branch on the opposite test, to {otherwise}, does for both.",
                taken = function.label(taken),
                otherwise = function.label(otherwise)
            ));
        }
        BlockExit::Conditional { taken, otherwise }
            if cfg.is_back_edge(block, otherwise) && !cfg.is_back_edge(block, taken) =>
        {
            let back = reversed_branch(otherwise);
            let out = target.jump(taken).standing_for(&function.terminators(block)[1]);
            function.replace_ending(block, 2, vec![back, out], recorder);
            recorder.rule("branch-back-first").explain(because!(
                "The way back to {otherwise} is likelier than the way out to {taken}, so it gets the first branch.",
                taken = function.label(taken),
                otherwise = function.label(otherwise)
            ));
        }
        BlockExit::Other if next.is_some_and(|next| returns_like(function, block, next)) => {
            function.replace_ending(block, 1, Vec::new(), recorder);
            recorder.rule("fall-through");
            recorder.explain(because!("The next block is only the same return as this one ends with."));
        }
        BlockExit::Jump(to) if only_returns(function, to) => {
            function.replace_ending(block, 1, function.insts(to).to_vec(), recorder);
            recorder.rule("copy-return").explain(because!(
                "{to} only returns, and a return is no longer than a jump to one.",
                to = function.label(to)
            ));
        }
        _ => return,
    }
    recorder.finish(Kind::Rewrite);
}

fn only_returns(function: &MachineFunction, block: BlockId) -> bool {
    matches!(function.insts(block), [only] if only.has(Effects::RETURN) && only.is_barrier())
}

/// Whether a block could fall through to another in place of its own return.
fn returns_like(function: &MachineFunction, block: BlockId, other: BlockId) -> bool {
    only_returns(function, other)
        && matches!(function.insts(block), [_, .., last] if last.is_identical_to(&function.insts(other)[0]))
}

fn choose_order(function: &MachineFunction, cfg: &Cfg) -> Vec<BlockId> {
    let mut chains = BlockChains::new(function);
    // A plain jump has only one way to vanish, so those choose first, the nearest to their targets before the others.
    for &block in cfg.order.iter().rev() {
        if let BlockExit::Jump(to) = function.analyze_branch(block)
            && !cfg.is_back_edge(block, to)
        {
            chains.link(block, to);
        }
    }
    if let Some(&lone_return) = cfg.order[1..].iter().find(|&&block| only_returns(function, block)) {
        for &block in cfg.order.iter().rev() {
            if returns_like(function, block, lone_return) {
                chains.link(block, lone_return);
            }
        }
    }
    for takes_back_edges in [false, true] {
        for &block in &cfg.order {
            let mut targets = match function.analyze_branch(block) {
                BlockExit::Conditional { taken, otherwise } => [taken, otherwise],
                BlockExit::Jump(to) => [to, to],
                BlockExit::Other => continue,
            };
            // A target that no other block can fall into comes before one that another might.
            targets.sort_by_key(|&to| (cfg.predecessors(to).len() > 1, cfg.rank(to)));
            for to in targets {
                if takes_back_edges || !cfg.is_back_edge(block, to) {
                    chains.link(block, to);
                }
            }
        }
    }
    let firsts = cfg.order.iter().filter(|block| !chains.has_previous[block.index()]);
    firsts.flat_map(|&first| std::iter::successors(Some(first), |block| chains.next[block.index()])).collect()
}

/// Runs of blocks in which each falls through to the next.
struct BlockChains {
    next: Vec<Option<BlockId>>,
    has_previous: Vec<bool>,
    /// For the first and the last block of each chain, the block at its other end.
    other_end: Vec<BlockId>,
}

impl BlockChains {
    /// Each block is a chain of its own.
    fn new(function: &MachineFunction) -> BlockChains {
        let count = function.blocks.len();
        BlockChains {
            next: vec![None; count],
            has_previous: vec![false; count],
            other_end: function.block_ids().collect(),
        }
    }

    /// Lets `from` fall through to `to`, if the one ends a chain and the other starts a different one.
    fn link(&mut self, from: BlockId, to: BlockId) {
        let first = self.other_end[from.index()];
        let last = self.other_end[to.index()];
        if self.next[from.index()].is_none() && !self.has_previous[to.index()] && first != to {
            self.next[from.index()] = Some(to);
            self.has_previous[to.index()] = true;
            self.other_end[first.index()] = last;
            self.other_end[last.index()] = first;
        }
    }
}
