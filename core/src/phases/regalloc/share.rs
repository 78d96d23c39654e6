//! Lets nearby blocks share a constant that takes several instructions to make, such as a global's address.
//!
//! Each block's DAG made its own. Sharing risks little, since a constant that finds no register is simply made
//! again. LLVM does this in `MachineCSE.cpp`.

use rustc_hash::FxHashMap;

use crate::machine::{BlockId, Cfg, MachineFunction, MachineInstr, MachineOperand, inst, pseudo};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

/// How many dominators to climb past. Blocks further apart than that do not share.
const LONGEST_CLIMB: usize = 40;

/// The places that make one constant, and a block that every path to them goes through.
struct Group {
    makers: Vec<(BlockId, usize)>,
    dominator: BlockId,
}

pub fn run(function: &mut MachineFunction, cfg: &Cfg, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let is_costly = |inst: &MachineInstr| inst.is_constant() && !target.is_as_cheap_as_a_move(inst);
    if !cfg.is_reducible || function.all_insts().filter(|inst| is_costly(inst)).nth(1).is_none() {
        return;
    }
    let dominators = NearDominators::new(cfg, function.blocks.len());
    let mut groups: Vec<Group> = Vec::new();
    let mut latest: FxHashMap<(&str, &[MachineOperand]), usize> = FxHashMap::default();
    for &block in &cfg.order {
        for (at, inst) in function.insts(block).iter().enumerate().filter(|(_, inst)| is_costly(inst)) {
            let key = (inst.desc.name, inst.inputs());
            if let Some(&group) = latest.get(&key)
                && let Some(dominator) = dominators.common(groups[group].dominator, block)
            {
                groups[group].makers.push((block, at));
                groups[group].dominator = dominator;
            } else {
                latest.insert(key, groups.len());
                groups.push(Group { makers: vec![(block, at)], dominator: block });
            }
        }
    }
    for Group { makers, dominator } in groups.into_iter().filter(|group| group.makers.len() > 1) {
        let (first_block, first_index) = makers[0];
        let mut shared = function.insts(first_block)[first_index].clone();
        let is_in_place = first_block == dominator;
        if !is_in_place {
            shared.operands[0] = MachineOperand::Reg(function.new_vreg());
            let end = function.first_terminator(dominator);
            function.splice(dominator, end..end, vec![shared.clone()], recorder);
        }
        for &(block, at) in &makers[usize::from(is_in_place)..] {
            function.change(block, at, recorder, |maker| {
                *maker = inst!(pseudo::COPY, maker.operands[0].clone(), shared.operands[0].clone()).standing_for(maker);
            });
        }
        recorder.rule("share-constant").explain(because!(
            "{count} places make the same constant. Every path to them goes through {block}, so {shared} there \
             does for all.",
            count = makers.len(),
            block = function.label(dominator),
            shared = function.quote(&shared)
        ));
        recorder.finish(Kind::Rewrite);
    }
}

/// For each block, one that every path to it goes through: the nearest, unless that is a long climb to find.
/// The limit keeps the pass linear, which an exact dominator tree would not.
struct NearDominators<'a> {
    cfg: &'a Cfg,
    parents: Vec<BlockId>,
}

impl NearDominators<'_> {
    /// When each loop has one entrance, the edges that close loops make no difference, and one pass is enough.
    fn new(cfg: &Cfg, blocks: usize) -> NearDominators<'_> {
        let mut dominators = NearDominators { cfg, parents: vec![BlockId::ENTRY; blocks] };
        for &block in &cfg.order {
            let earlier = cfg.predecessors(block).iter().copied().filter(|&from| !cfg.is_back_edge(from, block));
            let parent = earlier.reduce(|one, other| dominators.common(one, other).unwrap_or(BlockId::ENTRY));
            dominators.parents[block.index()] = parent.unwrap_or(BlockId::ENTRY);
        }
        dominators
    }

    fn common(&self, mut one: BlockId, mut other: BlockId) -> Option<BlockId> {
        for _ in 0..LONGEST_CLIMB {
            if one == other {
                return Some(one);
            }
            if self.cfg.rank(one) > self.cfg.rank(other) {
                one = self.parents[one.index()];
            } else {
                other = self.parents[other.index()];
            }
        }
        None
    }
}
