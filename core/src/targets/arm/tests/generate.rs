//! Makes random functions in SSA form, as the scheduler would hand them over, but far nastier.

use fastrand::Rng;

use crate::dag::MemOperand;
use crate::machine::{
    BlockId, CodeEdit, FrameIndex, InstrDesc, MachineFunction, MachineInstr, MachineOperand, ObjectKind, PhysReg,
    RegSet, VReg, inst, pseudo,
};
use crate::targets::arm::a32::instructions::*;
use crate::targets::arm::thumb1::instructions::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    pub blocks: usize,
    pub block_length: usize,
    pub variables: usize,
    pub slot_bytes: u32,
    pub slot_align: u32,
    pub dynamic_align: Option<i32>,
    pub save_area: u32,
    pub calls: bool,
}

/// The words of the slot, and of the dynamic alloca, that are written first and then used.
const WORDS: i32 = 6;

struct Generator<'a> {
    function: MachineFunction,
    is_thumb: bool,
    recipe: Recipe,
    random: &'a mut Rng,
    block: usize,
    /// The current value of each variable. The first counts down the jumps backwards.
    variables: Vec<VReg>,
    /// Values of the entry block, which no PHI stands for.
    invariants: Vec<VReg>,
    /// Each is a base and the offset of its first word.
    areas: Vec<(MachineOperand, i32)>,
}

pub fn generate(is_thumb: bool, recipe: Recipe, random: &mut Rng) -> MachineFunction {
    let mut function = MachineFunction::default();
    (0..recipe.blocks + 2).for_each(|_| function.apply(&CodeEdit::AddBlock("".into())));
    let (variables, invariants, areas) = Default::default();
    let mut generator = Generator { function, is_thumb, recipe, random, block: 0, variables, invariants, areas };
    generator.entry();
    let mut at_end = vec![generator.variables.clone()];
    for block in 1..recipe.blocks + 2 {
        generator.block = block;
        generator.variables = (0..generator.variables.len()).map(|_| generator.value(&pseudo::PHI, [])).collect();
        (0..generator.random.usize(..=recipe.block_length)).for_each(|_| generator.statement());
        generator.exit();
        at_end.push(generator.variables.clone());
    }
    let mut function = generator.function;
    for (from, values) in (0..).map(BlockId).zip(at_end) {
        let branches = &function.insts(from)[function.first_terminator(from)..];
        let mut targets: Vec<BlockId> = branches.iter().flat_map(|branch| function.targets(branch)).copied().collect();
        targets.sort_unstable();
        targets.dedup();
        for to in targets {
            for (phi, &value) in function.blocks[to.index()].insts.iter_mut().zip(&values) {
                phi.operands.extend([value.into(), from.into()]);
            }
        }
    }
    function
}

impl Generator<'_> {
    fn either(&self, thumb: &'static InstrDesc, arm: &'static InstrDesc) -> &'static InstrDesc {
        if self.is_thumb { thumb } else { arm }
    }

    fn push(&mut self, inst: MachineInstr) {
        self.function.blocks[self.block].insts.push(inst);
    }

    fn fresh(&mut self) -> VReg {
        self.function.vreg_count += 1;
        VReg(self.function.vreg_count - 1)
    }

    fn value<const N: usize>(&mut self, instruction: &'static InstrDesc, inputs: [MachineOperand; N]) -> VReg {
        let value = self.fresh();
        self.push(MachineInstr::new(instruction, [value.into()].into_iter().chain(inputs)));
        value
    }

    fn any(&mut self) -> MachineOperand {
        let all = self.variables.iter().chain(&self.invariants).copied().collect::<Vec<_>>();
        all[self.random.usize(..all.len())].into()
    }

    fn assign(&mut self, value: VReg) {
        let variable = self.random.usize(1..self.variables.len());
        self.variables[variable] = value;
    }

    fn small(&mut self, number: i32) -> VReg {
        self.value(self.either(&tMOVi8, &MOVi), [number.into()])
    }

    fn constant(&mut self) -> VReg {
        let number = self.random.i32(..) >> self.random.u32(..24) << self.random.u32(..8);
        let number = if self.random.u8(..4) == 0 { 0x1234_5678 } else { number };
        if self.random.bool() {
            self.small(number & 3)
        } else {
            self.value(self.either(&tLDRpci, &MOVi32imm), [number.into()])
        }
    }

    fn test(&mut self) -> i32 {
        [0, 1, 2, 3, 8, 9, 10, 11, 12, 13][self.random.usize(..10)]
    }

    fn compare(&mut self) {
        let (left, right) = (self.any(), self.any());
        if self.random.bool() {
            self.push(inst!(*self.either(&tCMPr, &CMPrr), self.invariants[0], self.invariants[1]));
        } else if self.random.bool() {
            self.push(inst!(*self.either(&tCMPr, &CMPrr), left, right));
        } else {
            let difference = self.value(self.either(&tSUBrr, &SUBrr), [left, right]);
            self.push(inst!(*self.either(&tCMPi8, &CMPri), difference, 0));
        }
    }

    fn access(&mut self, is_load: bool, value: MachineOperand, (base, offset): (MachineOperand, i32)) {
        let [load, store] = match (self.is_thumb, &base) {
            (true, MachineOperand::Slot(_)) => [&tLDRspi, &tSTRspi],
            (true, _) => [&tLDRi, &tSTRi],
            (false, _) => [&LDRi12, &STRi12],
        };
        let access = inst!(*if is_load { load } else { store }, value, base, offset);
        self.push(MachineInstr { memory: Some(MemOperand::new(32, 4).into()), ..access });
    }

    fn address(&mut self, slot: FrameIndex, offset: i32) -> VReg {
        self.value(self.either(&tADDframe, &ADDri), [slot.into(), offset.into()])
    }

    /// Makes the result depend on the low bits of an address, which must be zero.
    fn observe_alignment(&mut self, address: VReg, align: u32) {
        let mask = self.value(self.either(&tLDRpci, &MOVi32imm), [(align as i32 - 1).into()]);
        let low_bits = self.value(self.either(&tAND, &ANDrr), [address.into(), mask.into()]);
        self.invariants.push(low_bits);
    }

    fn entry(&mut self) {
        let recipe = self.recipe;
        self.invariants = (0..4).map(|number| self.value(&pseudo::COPY, [PhysReg(number).into()])).collect();
        let (on_stack, slot) = (self.fresh(), self.function.frame.add_fixed(0));
        self.access(true, on_stack.into(), (slot.into(), 0));
        self.variables = vec![self.small(20), on_stack];
        for _ in 0..recipe.variables {
            let (variable, invariant) = (self.constant(), self.constant());
            self.variables.push(variable);
            self.invariants.extend(self.random.bool().then_some(invariant));
        }
        if recipe.save_area > 0 {
            self.function.frame.save_area_bytes = recipe.save_area;
            let (slot, saved) = (self.function.frame.add_fixed(-(recipe.save_area as i32)), self.any());
            self.access(false, saved, (slot.into(), 0));
        }
        if recipe.slot_bytes > 0 {
            self.function.frame.may_realign = true;
            let slot =
                self.function.frame.add(recipe.slot_bytes + 8 * WORDS as u32, recipe.slot_align, ObjectKind::Local);
            let start = self.address(slot, 0);
            self.observe_alignment(start, recipe.slot_align);
            let last = recipe.slot_bytes as i32 + 4 * WORDS;
            let pointer = self.address(slot, last);
            self.areas.extend([(start.into(), 0), (slot.into(), 0), (slot.into(), last), (pointer.into(), 0)]);
        }
        if let Some(align) = recipe.dynamic_align {
            let size = self.small(4 * WORDS);
            let start = self.value(&pseudo::DYNAMIC_ALLOCA, [size.into(), align.into()]);
            self.observe_alignment(start, align as u32);
            self.areas.push((start.into(), 0));
        }
        for (base, start) in self.areas.clone() {
            for word in 0..WORDS {
                let value = self.any();
                self.access(false, value, (base.clone(), start + 4 * word));
            }
        }
        self.push(inst!(*self.either(&tB, &B), BlockId(1)));
    }

    fn statement(&mut self) {
        let (left, right) = (self.any(), self.any());
        let value = match self.random.u8(..12) {
            0 => self.value(self.either(&tADDrr, &ADDrr), [left, right]),
            1 => self.value(self.either(&tEOR, &EORrr), [left, right]),
            2 => self.value(self.either(&tBIC, &BICrr), [left, right]),
            3 => self.value(&pseudo::COPY, [left]),
            4 => self.constant(),
            5 => {
                self.compare();
                for _ in 0..self.random.u8(1..4) {
                    let inputs = [self.any(), self.any(), self.test().into()];
                    let chosen = self.value(self.either(&tMOVCCr_pseudo, &MOVCCr), inputs);
                    self.assign(chosen);
                }
                return;
            }
            6 => {
                let mut sum = self.value(self.either(&tADDrr, &ADDSrr), [left, right]);
                for _ in 0..self.random.u8(1..5) {
                    self.assign(sum);
                    let inputs = [self.any(), self.any()];
                    sum = self.value(self.either(&tADCS, &ADCSrr), inputs);
                }
                sum
            }
            10 => {
                let updated = self.value(self.either(&tSUBrr, &SUBrr), [left.clone(), right]);
                self.compare();
                let inputs = [left, updated.into(), self.test().into()];
                self.value(self.either(&tMOVCCr_pseudo, &MOVCCr), inputs)
            }
            7 | 8 if !self.areas.is_empty() => return self.accesses(),
            9 if self.recipe.calls => self.call(),
            _ => self.value(self.either(&tSUBrr, &SUBrr), [left, right]),
        };
        self.assign(value);
    }

    fn accesses(&mut self) {
        let (base, start) = self.areas[self.random.usize(..self.areas.len())].clone();
        let (is_load, first) = (self.random.bool(), self.random.i32(0..WORDS));
        for word in first..self.random.i32(first + 1..=WORDS) {
            let value = if is_load { self.fresh().into() } else { self.any() };
            self.access(is_load, value.clone(), (base.clone(), start + 4 * word));
            value.value().filter(|_| is_load).into_iter().for_each(|loaded| self.assign(loaded));
        }
    }

    fn pass(&mut self, values: Vec<MachineOperand>, user: MachineInstr) {
        let implicit_uses = RegSet((1 << values.len()) - 1);
        (0..).zip(values).for_each(|(number, value)| self.push(inst!(pseudo::COPY, PhysReg(number), value)));
        self.push(MachineInstr { implicit_uses, ..user });
    }

    fn call(&mut self) -> VReg {
        let (outgoing, fifth) = (self.function.frame.outgoing(4, 8), self.any());
        self.access(false, fifth, (outgoing.into(), 0));
        let mix = MachineOperand::Symbol("mix".into(), 0);
        let call = if self.random.bool() {
            inst!(*self.either(&tBL, &BL), mix)
        } else {
            inst!(*self.either(&tBLXr, &BLX), self.value(self.either(&tLDRLIT_ga_abs, &MOVaddr), [mix]))
        };
        let arguments =
            (0..4).map(|_| if self.random.u8(..4) == 0 { self.constant().into() } else { self.any() }).collect();
        self.pass(arguments, MachineInstr { implicit_defs: RegSet(0b11), ..call });
        let [first, second] = [0, 1].map(|number| self.value(&pseudo::COPY, [PhysReg(number).into()]));
        self.assign(second);
        first
    }

    fn exit(&mut self) {
        let (here, last) = (self.block as u32, self.recipe.blocks as u32 + 1);
        let (jump, branch_if) = (self.either(&tB, &B), self.either(&tBcc, &Bcc));
        match self.random.u8(..12) {
            choice if here == last || choice == 0 => return self.leave(),
            1..=2 => {}
            3..=5 => {
                self.variables[0] = self.value(self.either(&tSUBi3, &SUBri), [self.variables[0].into(), 1.into()]);
                self.push(inst!(*self.either(&tCMPi8, &CMPri), self.variables[0], 0));
                let back = BlockId(self.random.u32(1..=here));
                self.push(inst!(*branch_if, back, 12));
            }
            6 | 7 => {
                let (index, mask) = (self.any(), self.small(3));
                let index = self.value(self.either(&tAND, &ANDrr), [index, mask.into()]);
                let table = MachineOperand::JumpTable(self.function.jump_tables.len() as u32);
                self.function.jump_tables.push((0..4).map(|_| BlockId(self.random.u32(here + 1..=last))).collect());
                let scratch = self.fresh();
                return self.push(if self.is_thumb {
                    inst!(tBR_JTr, scratch, index, table)
                } else {
                    inst!(BR_JTr, index, table)
                });
            }
            _ => {
                self.compare();
                let (ahead, test) = (BlockId(self.random.u32(here + 1..=last)), self.test());
                self.push(inst!(*branch_if, ahead, test));
            }
        }
        let next = BlockId(self.random.u32(here + 1..=last.min(here + 2)));
        self.push(inst!(*jump, next));
    }

    fn leave(&mut self) {
        let mut sum = self.variables[0];
        for value in [&self.variables[1..], &self.invariants[4..]].concat() {
            let doubled = self.value(self.either(&tADDrr, &ADDrr), [sum.into(), sum.into()]);
            sum = self.value(self.either(&tEOR, &EORrr), [doubled.into(), value.into()]);
        }
        let results = vec![sum.into(), self.any(), self.any(), self.any()];
        self.pass(results, inst!(*self.either(&tBX_RET, &BX_RET)));
    }
}
