//! Puts everything within reach: each constant near the load that needs it, and each branch in a form long
//! enough for its distance.
//!
//! The two depend on each other, since a pool lengthens the branches over it and a longer branch moves a load
//! away from its pool. So we place the pools, lengthen whatever falls short, and repeat. Padding is always
//! counted as present, which can only overstate a distance. LLVM has `BranchRelaxation.cpp`, and a pass for
//! "constant islands" in each target that needs one.

use super::pools::{Island, place_islands};
use crate::machine::directive::{ALIGN, LABEL, WORD};
use crate::machine::{BlockId, Effects, MachineFunction, MachineInstr, MachineOperand, inst};
use crate::phases::patch::Patch;
use crate::support::error::{Error, Result};
use crate::target::machine::{BranchForm, FrameShape, MachineTarget};
use crate::trace::{Kind, Recorder, because};

/// After this many rounds, branches that nearly fall short are lengthened too, so that the rounds soon end.
const EXACT_ROUNDS: u32 = 6;

/// An instruction, with the room that it takes in the form that it has so far.
pub struct SizedInstr<'a> {
    pub inst: &'a MachineInstr,
    pub size: u32,
    block: BlockId,
    index: usize,
    targets: &'a [BlockId],
    /// Empty unless it is a branch.
    forms: &'static [BranchForm],
    form: usize,
}

pub fn run(
    function: &mut MachineFunction,
    shape: &FrameShape,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> Result<()> {
    let mut code = Vec::with_capacity(function.blocks.iter().map(|block| block.insts.len()).sum());
    for block in function.listed() {
        for index in 0..function.insts(block).len() {
            code.push(SizedInstr::new(function, block, index, target));
        }
    }
    let mut islands = Vec::new();
    for round in 0_u32.. {
        islands = place_islands(&code, target);
        let margin = if round < EXACT_ROUNDS { 0 } else { 1 << (round - EXACT_ROUNDS + 4).min(30) };
        let has_lengthened = lengthen_branches(function, &mut code, &islands, margin)?;
        if !has_lengthened {
            break;
        }
    }

    let overwrites_link = |sized: &SizedInstr| sized.forms.get(sized.form).is_some_and(|form| form.overwrites_link);
    if code.iter().any(overwrites_link) && !shape.saved.contains(function.registers().link) {
        return Err(Error::new("internal error: a far branch would overwrite a return address that is not saved"));
    }
    let patches = function.block_ids().map(Patch::new).collect();
    let writer = Writer { function, target, recorder, patches, temporaries: 0, words: 0 };
    for patch in writer.write(&code, &islands) {
        patch.apply(function);
    }
    Ok(())
}

impl<'a> SizedInstr<'a> {
    fn new(function: &'a MachineFunction, block: BlockId, index: usize, target: &dyn MachineTarget) -> SizedInstr<'a> {
        let inst = &function.insts(block)[index];
        let mut sized = SizedInstr { inst, size: target.size(inst), block, index, targets: &[], forms: &[], form: 0 };
        if let Some(template) = inst.inline_asm() {
            sized.size = template.most_bytes(function.machine.asm.comment);
        } else if inst.has(Effects::BRANCH) && !inst.has(Effects::INDIRECT) {
            sized.targets = function.targets(inst);
            sized.forms = target.branch_forms(inst);
            sized.take_form(0);
        }
        sized
    }

    fn take_form(&mut self, form: usize) {
        self.form = form;
        self.size = self.forms[form].bytes + self.forms[form].bytes_per_target * self.targets.len() as u32;
    }
}

/// Gives a longer form to each branch that falls short, and says whether any did.
fn lengthen_branches(
    function: &MachineFunction,
    code: &mut [SizedInstr],
    islands: &[Island],
    margin: u32,
) -> Result<bool> {
    let mut block_addresses = vec![0; function.blocks.len()];
    let mut addresses = Vec::with_capacity(code.len());
    let mut address = 0_i64;
    let mut islands = islands.iter().peekable();
    for block in function.listed() {
        block_addresses[block.index()] = address;
        for sized in &code[addresses.len()..][..function.insts(block).len()] {
            addresses.push(address);
            address += i64::from(sized.size);
            if let Some(island) = islands.next_if(|island| island.after == addresses.len()) {
                address += i64::from(island.bytes);
            }
        }
    }

    let mut has_lengthened = false;
    for (branch, start) in code.iter_mut().zip(addresses).filter(|(sized, _)| !sized.forms.is_empty()) {
        let end = start + i64::from(branch.size);
        let reaches = |form: usize| {
            let BranchForm { back, forward, .. } = branch.forms[form];
            let margin = if form + 1 == branch.forms.len() { 0 } else { i64::from(margin) };
            let range = end - i64::from(back) + margin..=start + i64::from(forward) - margin;
            branch.targets.iter().all(|target| range.contains(&block_addresses[target.index()]))
        };
        let Some(form) = (branch.form..branch.forms.len()).find(|&form| reaches(form)) else {
            return Err(Error::new("the function is too long: no branch reaches from one end of it to the other"));
        };
        has_lengthened |= form != branch.form;
        branch.take_form(form);
    }
    Ok(has_lengthened)
}

/// Makes the changes that give each branch its form and each load its constant.
struct Writer<'a> {
    function: &'a MachineFunction,
    target: &'a dyn MachineTarget,
    recorder: &'a mut Recorder,
    /// By block.
    patches: Vec<Patch>,
    /// How many labels inside blocks, and how many words of islands, there are so far.
    temporaries: usize,
    words: usize,
}

impl Writer<'_> {
    fn write(mut self, code: &[SizedInstr], islands: &[Island]) -> Vec<Patch> {
        let mut islands = islands.iter().peekable();
        for (at, sized) in code.iter().enumerate() {
            if sized.form > 0 || (!sized.forms.is_empty() && sized.inst.jump_table().is_some()) {
                self.branch(sized);
            }
            if let Some(island) = islands.peek() {
                self.load_from(island, sized);
            }
            if let Some(island) = islands.next_if(|island| island.after == at + 1) {
                self.island(island, sized, at + 1 == code.len());
            }
        }
        self.patches
    }

    fn name(&self, prefix: &str, number: usize) -> String {
        format!(".L{prefix}{}_{number}", self.function.number)
    }

    fn label(&self, prefix: &str, number: usize) -> MachineOperand {
        MachineOperand::Symbol(self.name(prefix, number).into(), 0)
    }

    fn branch(&mut self, branch: &SizedInstr) {
        let form = branch.forms[branch.form].description;
        let label = if let Some(table) = branch.inst.jump_table() {
            self.recorder.rule("lower-jump-table").explain(because!(
                "{branch} becomes {form}, the shortest way that reaches all its blocks.",
                branch = self.function.quote(branch.inst),
                form
            ));
            self.label("JTI", table)
        } else {
            self.recorder.rule("relax-branch").explain(because!(
                "{branch} reaches only about {reach} bytes, so it becomes {form}.",
                branch = self.function.quote(branch.inst),
                reach = branch.forms[0].back + branch.forms[0].bytes,
                form
            ));
            self.label("tmp", self.temporaries)
        };
        self.temporaries += 1;
        let code = self.target.branch_code(branch.inst, branch.form, branch.targets, label);
        let code = code.into_iter().map(|inst| inst.standing_for(branch.inst)).collect();
        self.patches[branch.block.index()].replace_one(branch.index, code, self.recorder);
        self.recorder.finish(Kind::Rewrite);
    }

    /// If the instruction stands for a constant of this island, makes it a load of that word.
    fn load_from(&mut self, island: &Island, sized: &SizedInstr) {
        let Some(literal) = self.target.literal(sized.inst) else { return };
        let pool = self.target.constant_pool().expect("a target with literals has a pool");
        let word = self.words + island.literals.iter().take_while(|&&other| other != literal).count();
        let load = inst!(*pool.load, sized.inst.register(0), self.label("CPI", word)).standing_for(sized.inst);
        self.patches[sized.block.index()].replace_one(sized.index, vec![load], self.recorder);
        if self.recorder.is_on {
            let word = self.name("CPI", word);
            self.recorder.rule("load-from-pool").explain(because!(
                "No instruction has room for the constant of {inst}, so it is loaded from a word among the code, {word}.",
                inst = self.function.quote(sized.inst),
                word
            ));
            self.recorder.finish(Kind::Rewrite);
        }
    }

    fn island(&mut self, island: &Island, before: &SizedInstr, ends_function: bool) {
        let mut code = vec![inst!(ALIGN, 2)];
        for &literal in &island.literals {
            code.extend([inst!(LABEL, self.label("CPI", self.words)), inst!(WORD, literal.clone())]);
            self.words += 1;
        }
        if before.inst.is_barrier() || ends_function {
            self.recorder
                .explain(because!("The constants go here, where control never comes and their loads still reach."));
        } else {
            let past = self.label("tmp", self.temporaries);
            self.temporaries += 1;
            code.insert(0, self.jump_to_label(past.clone()));
            code.push(inst!(LABEL, past));
            self.recorder.explain(because!(
                "Their loads reach no further, so the constants go here and the code jumps over them."
            ));
        }
        let end = before.index + 1;
        self.patches[before.block.index()].replace(end..end, code, self.recorder);
        self.recorder.rule("place-pool").finish(Kind::Rewrite);
    }

    fn jump_to_label(&self, label: MachineOperand) -> MachineInstr {
        let jump = self.target.jump(BlockId::ENTRY);
        let destination = jump.operands.iter().position(|operand| operand.block().is_some());
        jump.with_operand(destination.expect("a jump names its block"), label)
    }
}
