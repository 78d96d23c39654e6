//! Orders the blocks so that as many branches as possible lead to the very next block, and removes those.
//!
//! LLVM does this in `MachineBlockPlacement.cpp`, guided by how often each edge runs. We count only branches.

use crate::machine::{BlockId, Cfg, Effects, Exit, MachineFunction, inst};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let cfg = Cfg::new(function);
    let order = choose_order(function, &cfg);
    if order != function.listed() {
        function.reorder(order.clone(), recorder);
        recorder.rule("place-blocks").explain(because!(
            "The blocks that are still needed go in the order {order}, so that few of them must jump to the next.",
            order = order.iter().map(|&block| function.label(block)).collect::<Vec<_>>().join(", ")
        ));
        recorder.finish(Kind::Rewrite);
    }
    for (at, &block) in order.iter().enumerate() {
        let (next, end) = (order.get(at + 1).copied(), function.insts(block).len());
        match function.exit(block) {
            Exit::Jump(to) | Exit::Choice { otherwise: to, .. } if Some(to) == next => {
                function.splice(block, end - 1..end, Vec::new(), recorder);
                recorder.rule("fall-through");
                recorder.explain(because!("{to} comes next, so no jump to it is needed.", to = function.label(to)));
            }
            Exit::Choice { test, taken, otherwise } if Some(taken) == next => {
                let inverted = inst!(*target.facts().branch_if, otherwise, target.opposite(test));
                let inverted = inverted.standing_for(&function.insts(block)[end - 2]);
                function.splice(block, end - 2..end, vec![inverted], recorder);
                recorder.rule("invert-branch").explain(because!(
                    "{taken} comes next, so one branch on the opposite test, to {otherwise}, does for both.",
                    taken = function.label(taken),
                    otherwise = function.label(otherwise)
                ));
            }
            Exit::Choice { test, taken, otherwise }
                if cfg.closes_loop(block, otherwise) && !cfg.closes_loop(block, taken) =>
            {
                let (facts, ending) = (target.facts(), &function.insts(block)[end - 2..]);
                let back = inst!(*facts.branch_if, otherwise, target.opposite(test)).standing_for(&ending[0]);
                let out = inst!(*facts.jump, taken).standing_for(&ending[1]);
                function.splice(block, end - 2..end, vec![back, out], recorder);
                recorder.rule("branch-back-first").explain(because!(
                    "The way back to {otherwise} is likelier than the way out to {taken}, so it gets the first branch.",
                    taken = function.label(taken),
                    otherwise = function.label(otherwise)
                ));
            }
            Exit::Other if next.is_some_and(|next| returns_like(function, block, next)) => {
                function.splice(block, end - 1..end, Vec::new(), recorder);
                recorder
                    .rule("fall-through")
                    .explain(because!("The next block is only the same return as this one ends with."));
            }
            Exit::Jump(to) if only_returns(function, to) => {
                function.splice(block, end - 1..end, function.insts(to).to_vec(), recorder);
                recorder.rule("copy-return").explain(because!(
                    "{to} only returns, and a return is no longer than a jump to one.",
                    to = function.label(to)
                ));
            }
            _ => continue,
        }
        recorder.finish(Kind::Rewrite);
    }
}

fn only_returns(function: &MachineFunction, block: BlockId) -> bool {
    matches!(function.insts(block), [only] if only.has(Effects::RETURN) && only.only_if.is_none())
}

/// Whether a block could fall through to another in place of its own return.
fn returns_like(function: &MachineFunction, block: BlockId, other: BlockId) -> bool {
    only_returns(function, other)
        && matches!(function.insts(block), [_, .., last] if last.same_as(&function.insts(other)[0]))
}

/// Runs of blocks in which each falls through to the next.
struct Chains {
    next: Vec<Option<BlockId>>,
    is_followed_into: Vec<bool>,
    /// For the first and the last block of each chain, the block at its other end.
    other_end: Vec<BlockId>,
}

impl Chains {
    fn link(&mut self, from: BlockId, to: BlockId) {
        let (first, last) = (self.other_end[from.index()], self.other_end[to.index()]);
        if self.next[from.index()].is_none() && !self.is_followed_into[to.index()] && first != to {
            self.next[from.index()] = Some(to);
            self.is_followed_into[to.index()] = true;
            (self.other_end[first.index()], self.other_end[last.index()]) = (last, first);
        }
    }
}

fn choose_order(function: &MachineFunction, cfg: &Cfg) -> Vec<BlockId> {
    let count = function.blocks.len();
    let other_end = (0..count as u32).map(BlockId).collect();
    let mut chains = Chains { next: vec![None; count], is_followed_into: vec![false; count], other_end };
    // A plain jump has only one way to vanish, so those choose first, the nearest to their targets before the others.
    for &block in cfg.order.iter().rev() {
        match function.exit(block) {
            Exit::Jump(to) if !cfg.closes_loop(block, to) => chains.link(block, to),
            _ => {}
        }
    }
    if let Some(&lone) = cfg.order[1..].iter().find(|&&block| only_returns(function, block)) {
        cfg.order
            .iter()
            .rev()
            .filter(|&&block| returns_like(function, block, lone))
            .for_each(|&block| chains.link(block, lone));
    }
    for takes_back_edges in [false, true] {
        for &block in &cfg.order {
            let mut targets = match function.exit(block) {
                Exit::Choice { taken, otherwise, .. } => [taken, otherwise],
                Exit::Jump(to) => [to, to],
                Exit::Other => continue,
            };
            // A target that no other block can fall into comes before one that another might.
            targets.sort_by_key(|&to| (cfg.predecessors(to).len() > 1, cfg.rank(to)));
            for to in targets.into_iter().filter(|&to| takes_back_edges || !cfg.closes_loop(block, to)) {
                chains.link(block, to);
            }
        }
    }
    let firsts = cfg.order.iter().filter(|block| !chains.is_followed_into[block.index()]);
    firsts.flat_map(|&first| std::iter::successors(Some(first), |block| chains.next[block.index()])).collect()
}
