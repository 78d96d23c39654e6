//! Machine instructions, whether they are nodes of a DAG or stand in a list.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{Results, passes};
use super::{FLAGS, Flow, Interpreter};
use crate::machine::{BlockId, Effects, InstrDesc, MachineInstr, MachineOperand, RegSet, Role, pseudo};
use crate::run::bits::Bits;
use crate::run::world::Ran;
use crate::targets::arm::aapcs::STACK_ALIGN;

impl Interpreter<'_, '_> {
    /// All of a block's phis take their values at once. Gives how many there are.
    pub(super) fn take_phis(&mut self, insts: &[MachineInstr], from: BlockId) -> usize {
        let phis = &insts[..insts.iter().take_while(|inst| *inst.desc == pseudo::PHI).count()];
        let incoming = |phi: &MachineInstr| {
            let pair = phi.operands[1..].chunks(2).find(|pair| pair[1] == MachineOperand::Block(from));
            pair.map_or_else(|| self.undefined_word(from.0), |pair| self.operand(&pair[0]))
        };
        let values: Vec<Bits> = phis.iter().map(incoming).collect();
        phis.iter().zip(values).for_each(|(phi, value)| self.define(&phi.operands[0], value));
        phis.len()
    }

    fn operand(&self, operand: &MachineOperand) -> Bits {
        match operand {
            MachineOperand::Reg(register) => self.register(*register),
            MachineOperand::Immediate(number) => Bits::word(*number as u32),
            MachineOperand::Slot(index) => self.slot(*index),
            MachineOperand::Symbol(name, offset) => self.world.image().pointer_to(name, *offset),
            MachineOperand::Block(BlockId(number)) | MachineOperand::JumpTable(number) => Bits::word(*number),
        }
    }

    fn define(&mut self, operand: &MachineOperand, value: Bits) {
        if let MachineOperand::Reg(register) = operand {
            self.current.registers.insert(*register, value);
        }
    }

    pub(super) fn inst(&mut self, inst: &MachineInstr) -> Ran<Flow> {
        let (results, inputs) = inst.operands.split_at(inst.desc.def_count());
        let inputs: SmallVec<[Bits; 4]> = inputs.iter().map(|input| self.operand(input)).collect();
        let inputs: SmallVec<[&Bits; 4]> = inputs.iter().collect();
        let (values, flow) = self.instruction(inst.desc, &inputs, inst.implicit_uses, self.current.position as u32)?;
        results.iter().zip(values).for_each(|(result, value)| self.define(result, value));
        Ok(flow)
    }

    /// `uses` are the registers that a call or a return reads. `key` picks the value of what is undefined.
    pub(super) fn instruction(
        &mut self,
        instruction: &'static InstrDesc,
        inputs: &[&Bits],
        uses: RegSet,
        key: u32,
    ) -> Ran<(Results, Flow)> {
        let mut flags = self.register(FLAGS);
        let input = |is_it: fn(&Role) -> bool| {
            instruction.inputs().iter().position(|(_, role)| is_it(role)).map(|at| inputs[at])
        };
        let results = match (instruction.name, inputs) {
            (_, [callee]) if instruction.has(Effects::CALL | Effects::RETURN) => {
                let is_tail = instruction.has(Effects::RETURN);
                return Ok((Results::new(), Flow::Call { callee: callee.low_word(), arguments: uses, is_tail }));
            }
            _ if instruction.has(Effects::RETURN) => return Ok((Results::new(), Flow::Return(uses))),
            (_, [index, table]) if input(|role| matches!(role, Role::JumpTable)).is_some() => {
                self.branch_through(table, index)?;
                smallvec![self.undefined_word(key); instruction.def_count()]
            }
            _ if let Some(block) = input(|role| matches!(role, Role::Block)) => {
                let is_taken =
                    input(|role| matches!(role, Role::Choice(_))).map_or(Bits::word(1), |test| passes(&flags, test));
                self.branch(&is_taken, block.low_word())?;
                Results::new()
            }
            ("ADJCALLSTACKDOWN" | "ADJCALLSTACKUP", _) => Results::new(),
            ("IMPLICIT_DEF", _) => smallvec![self.undefined_word(key)],
            ("DYNAMIC_ALLOCA", [size, align]) => smallvec![self.dynamic_alloca(size, align)?],
            ("STACK_SAVE", _) => smallvec![self.stack_top()],
            ("STACK_RESTORE", [top]) => {
                self.current.top = top.low_word();
                Results::new()
            }
            _ => self.templates.run(instruction, inputs, &mut flags, self.world)?,
        };
        if instruction.has(Effects::WRITES_FLAGS) {
            self.current.registers.insert(FLAGS, flags);
        }
        Ok((results, Flow::Onward))
    }

    pub(super) fn dynamic_alloca(&mut self, size: &Bits, align: &Bits) -> Ran<Bits> {
        if !size.is_defined() {
            self.world.undefined("an undefined length")?;
        }
        self.take_stack(size.low_word(), align.low_word().max(STACK_ALIGN))
    }

    pub(super) fn stack_top(&self) -> Bits {
        Bits::undef(Bits::word(self.current.top).int)
    }
}
