//! Puts everything within reach: each constant near the load that needs it, and each branch in a form long
//! enough for its distance.
//!
//! The two depend on each other, since a pool lengthens the branches over it and a longer branch moves a load
//! away from its pool. So we place the pools, lengthen whatever falls short, and repeat. Padding is always
//! counted as present, which can only overstate a distance. LLVM does this in `ARMConstantIslandPass.cpp`.

use std::ops::Range;

use crate::machine::directive::{ALIGN, LABEL, WORD};
use crate::machine::{BlockId, Effects, MachineFunction, MachineInstr, MachineOperand, PhysReg, inst};
use crate::phases::patch::Patch;
use crate::support::error::{Error, Result};
use crate::target::machine::{BranchForm, FrameShape, MachineTarget};
use crate::trace::{Kind, Recorder, because};

/// After this many rounds, branches that nearly fall short are lengthened too, so that the rounds soon end.
const EXACT_ROUNDS: u32 = 6;
const WORD_BYTES: u32 = 4;
/// The most that a pool adds to its words: a jump over it, and padding.
const POOL_OVERHEAD: u32 = 4;

/// An instruction, in the order of the listing.
struct Item<'a> {
    block: BlockId,
    index: usize,
    inst: &'a MachineInstr,
    targets: &'a [BlockId],
    /// Empty unless it is a branch.
    forms: &'static [BranchForm],
    form: usize,
    size: u32,
    /// Whether control never reaches what comes next, so that a pool there needs no jump over it.
    ends_flow: bool,
}

struct Pool<'a> {
    /// It holds the constants of these items, and comes after the last of them.
    items: Range<usize>,
    literals: Vec<&'a MachineOperand>,
}

pub fn run(
    function: &mut MachineFunction,
    shape: &FrameShape,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> Result<()> {
    let order = function.listed();
    let mut items = Vec::with_capacity(function.blocks.iter().map(|block| block.insts.len()).sum());
    for &block in &order {
        items.extend(
            function
                .insts(block)
                .iter()
                .enumerate()
                .map(|(index, inst)| Item::new(function, block, index, inst, target)),
        );
    }
    let mut pools = Vec::new();
    for round in 0_u32.. {
        pools = place_pools(&items, target);
        let margin = if round < EXACT_ROUNDS { 0 } else { 1 << (round - EXACT_ROUNDS + 4).min(30) };
        if !lengthen_branches(&mut items, &pools, &order, function.blocks.len(), margin)? {
            break;
        }
    }
    let overwrites_lr = |item: &Item| item.form > 0 && item.form + 1 == item.forms.len();
    if items.iter().any(overwrites_lr) && !shape.saved.contains(PhysReg::LR) {
        return Err(Error::new("internal error: a far branch would overwrite a return address that is not saved"));
    }
    for patch in write(function, &items, &pools, target, recorder) {
        patch.apply(function);
    }
    Ok(())
}

impl<'a> Item<'a> {
    fn new(
        function: &'a MachineFunction,
        block: BlockId,
        index: usize,
        inst: &'a MachineInstr,
        target: &dyn MachineTarget,
    ) -> Item<'a> {
        let ends_flow = inst.has(Effects::BRANCH | Effects::RETURN) && !inst.has(Effects::READS_FLAGS);
        let mut item =
            Item { block, index, inst, targets: &[], forms: &[], form: 0, size: target.size(inst), ends_flow };
        if inst.has(Effects::BRANCH) {
            (item.targets, item.forms) = (function.targets(inst), target.branch_forms(inst));
            item.take_form(0);
        }
        item
    }

    fn take_form(&mut self, form: usize) {
        self.form = form;
        self.size = self.forms[form].bytes + self.forms[form].bytes_per_target * self.targets.len() as u32;
    }
}

/// Lets constants wait as long as they can, and best of all for a place that control cannot reach.
fn place_pools<'a>(items: &[Item<'a>], target: &dyn MachineTarget) -> Vec<Pool<'a>> {
    let Some(reach) = target.facts().pool.as_ref().map(|pool| pool.reach) else { return Vec::new() };
    // From the start of each item to the next place that control cannot reach.
    let mut to_gap = vec![0; items.len() + 1];
    for (at, item) in items.iter().enumerate().rev() {
        to_gap[at] = item.size + if item.ends_flow { 0 } else { to_gap[at + 1] };
    }
    let mut pools = Vec::new();
    let mut open = Pool { items: 0..0, literals: Vec::new() };
    // How many more bytes may pass before the open pool's first word.
    let mut slack = i64::MAX;
    for (at, item) in items.iter().enumerate() {
        if let Some(literal) = target.literal(item.inst).filter(|literal| !open.literals.contains(literal)) {
            slack = slack.min(i64::from(reach) - i64::from(WORD_BYTES) * open.literals.len() as i64);
            open.literals.push(literal);
        }
        slack -= i64::from(item.size);
        // There must be room for the next item, and for that item's own constant to be the pool's last word.
        let is_due = items.get(at + 1).is_none_or(|next| {
            let needed = if item.ends_flow { to_gap[at + 1] } else { next.size };
            let room = i64::from(reach) - i64::from(WORD_BYTES) * open.literals.len() as i64;
            slack < i64::from(needed + POOL_OVERHEAD) || room < i64::from(next.size + POOL_OVERHEAD)
        });
        if is_due && !open.literals.is_empty() {
            open.items.end = at + 1;
            pools.push(std::mem::replace(&mut open, Pool { items: at + 1..at + 1, literals: Vec::new() }));
            slack = i64::MAX;
        }
    }
    pools
}

/// Gives a longer form to each branch that falls short, and says whether any did.
fn lengthen_branches(
    items: &mut [Item],
    pools: &[Pool],
    order: &[BlockId],
    blocks: usize,
    margin: u32,
) -> Result<bool> {
    let mut block_address = vec![0; blocks];
    let mut addresses = Vec::with_capacity(items.len());
    let (mut address, mut pools) = (0_i64, pools.iter().peekable());
    for &block in order {
        block_address[block.index()] = address;
        while let Some(item) = items.get(addresses.len()).filter(|item| item.block == block) {
            addresses.push(address);
            let pool = pools.next_if(|pool| pool.items.end == addresses.len());
            address +=
                i64::from(item.size + pool.map_or(0, |pool| POOL_OVERHEAD + WORD_BYTES * pool.literals.len() as u32));
        }
    }
    let mut lengthened = false;
    for (item, start) in items.iter_mut().zip(addresses).filter(|(item, _)| !item.forms.is_empty()) {
        let end = start + i64::from(item.size);
        let reaches = |form: usize| {
            let BranchForm { back, forward, .. } = item.forms[form];
            let margin = if form + 1 == item.forms.len() { 0 } else { i64::from(margin) };
            let range = end - i64::from(back) + margin..=start + i64::from(forward) - margin;
            item.targets.iter().all(|target| range.contains(&block_address[target.index()]))
        };
        let Some(form) = (item.form..item.forms.len()).find(|&form| reaches(form)) else {
            return Err(Error::new("the function is too long: no branch reaches from one end of it to the other"));
        };
        lengthened |= form != item.form;
        item.take_form(form);
    }
    Ok(lengthened)
}

/// The changes that give each branch its form and each load its pool.
fn write(
    function: &MachineFunction,
    items: &[Item],
    pools: &[Pool],
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> Vec<Patch> {
    let mut patches: Vec<Patch> = (0..function.blocks.len() as u32).map(|id| Patch::new(BlockId(id))).collect();
    let name = |prefix: &str, number: usize| format!(".L{prefix}{}_{number}", function.number);
    let label = |prefix: &str, number: usize| MachineOperand::Symbol(name(prefix, number).into(), 0);
    let mut pools = pools.iter().peekable();
    let (mut skips, mut words) = (0, 0);
    for (at, item) in items.iter().enumerate() {
        let (patch, place) = (&mut patches[item.block.index()], item.index..item.index + 1);
        let quoted = || function.quote(item.inst);
        let table = item.inst.operands.iter().find_map(|operand| match operand {
            MachineOperand::JumpTable(table) => Some(label("JTI", *table as usize)),
            _ => None,
        });
        if item.form > 0 || table.is_some() {
            let form = item.forms[item.form].description;
            match table {
                Some(_) => recorder.rule("lower-jump-table").explain(because!(
                    "{branch} becomes {form}, the shortest way that reaches all its blocks.",
                    branch = quoted(),
                    form
                )),
                None => recorder.rule("relax-branch").explain(because!(
                    "{branch} reaches only about {reach} bytes, so it becomes {form}.",
                    branch = quoted(),
                    reach = item.forms[0].back + 2,
                    form
                )),
            };
            let code =
                target.branch_code(item.inst, item.form, item.targets, table.unwrap_or_else(|| label("tmp", skips)));
            skips += 1;
            patch.replace(place.clone(), code.into_iter().map(|inst| inst.standing_for(item.inst)).collect(), recorder);
            recorder.finish(Kind::Rewrite);
        }
        if let (Some(literal), Some(pool), Some(facts)) =
            (target.literal(item.inst), pools.peek(), &target.facts().pool)
        {
            let word = words + pool.literals.iter().take_while(|&&other| other != literal).count();
            let load = inst!(*facts.load, item.inst.register(0), label("CPI", word)).standing_for(item.inst);
            patch.replace(place.clone(), vec![load], recorder);
            recorder.rule("load-from-pool").explain(because!(
                "No instruction has room for the constant of {inst}, so it is loaded from a word among the code, {word}.",
                inst = quoted(),
                word = name("CPI", word)
            ));
            recorder.finish(Kind::Rewrite);
        }
        if let Some(pool) = pools.next_if(|pool| pool.items.end == at + 1) {
            let mut code = vec![inst!(ALIGN, 2)];
            for &literal in &pool.literals {
                code.extend([inst!(LABEL, label("CPI", words)), inst!(WORD, literal.clone())]);
                words += 1;
            }
            if item.ends_flow || at + 1 == items.len() {
                recorder
                    .explain(because!("The constants go here, where control never comes and their loads still reach."));
            } else {
                code.insert(0, inst!(*target.facts().jump, label("tmp", skips)));
                code.push(inst!(LABEL, label("tmp", skips)));
                skips += 1;
                recorder.explain(because!(
                    "Their loads reach no further, so the constants go here and the code jumps over them."
                ));
            }
            patch.replace(place.end..place.end, code, recorder);
            recorder.rule("place-pool").finish(Kind::Rewrite);
        }
    }
    patches
}
