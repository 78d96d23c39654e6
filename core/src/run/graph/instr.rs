//! Machine instructions, whether they are nodes of a DAG or stand in a list.

use smallvec::{SmallVec, smallvec};

use super::{Control, GraphInterpreter};
use crate::machine::{
    AsmTemplate, BlockId, Effects, InstrDesc, MachineInstr, MachineOperand, Reg, RegSet, Role, pseudo,
};
use crate::run::inline_asm;
use crate::run::value::{Results, RunValue};
use crate::run::world::RunResult;

impl GraphInterpreter<'_, '_> {
    /// All of a block's phis take their values at once. Gives how many there are.
    pub(super) fn take_phis(&mut self, insts: &[MachineInstr], from: BlockId) -> usize {
        let phis = &insts[..insts.iter().take_while(|inst| *inst.desc == pseudo::PHI).count()];
        let incoming = |phi: &MachineInstr| {
            let pair = phi.operands[1..].chunks(2).find(|pair| pair[1] == MachineOperand::Block(from));
            pair.map_or_else(|| self.undefined_word(from.0), |pair| self.operand(&pair[0]))
        };
        let values: Vec<RunValue> = phis.iter().map(incoming).collect();
        for (phi, value) in phis.iter().zip(values) {
            self.define(&phi.operands[0], value);
        }
        phis.len()
    }

    fn operand(&self, operand: &MachineOperand) -> RunValue {
        match operand {
            MachineOperand::Reg(register) => self.register(*register),
            MachineOperand::Immediate(number) => RunValue::word(*number as u32),
            MachineOperand::Slot(index) => self.slot(*index),
            MachineOperand::Symbol(name, offset) => self.image.pointer_to(name, *offset),
            MachineOperand::Block(BlockId(number)) | MachineOperand::JumpTable(number) => RunValue::word(*number),
            MachineOperand::Asm(_) => RunValue::word(0),
        }
    }

    fn define(&mut self, operand: &MachineOperand, value: RunValue) {
        if let MachineOperand::Reg(register) = operand {
            self.current.registers.insert(*register, value);
        }
    }

    pub(super) fn run_listed(&mut self, inst: &MachineInstr) -> RunResult<Control> {
        let (results, inputs) = inst.operands.split_at(inst.desc.def_count());
        let inputs: SmallVec<[RunValue; 4]> = inputs.iter().map(|input| self.operand(input)).collect();
        if let Some(template) = inst.inline_asm() {
            let outputs = self.run_inline_asm(template, &inputs)?;
            for (result, value) in results.iter().zip(outputs) {
                self.define(result, value);
            }
            return Ok(Control::Onward);
        }
        let inputs: SmallVec<[&RunValue; 4]> = inputs.iter().collect();
        if let Some(control) = call_or_return(inst.desc, &inputs, inst.implicit_uses) {
            return Ok(control);
        }
        let values = self.run_instruction(inst.desc, &inputs, self.current.position as u32)?;
        for (result, value) in results.iter().zip(values) {
            self.define(result, value);
        }
        Ok(Control::Onward)
    }

    /// Gives the outputs, and leaves whatever else the text may write undefined.
    pub(super) fn run_inline_asm(&mut self, template: &AsmTemplate, inputs: &[RunValue]) -> RunResult<Vec<RunValue>> {
        for register in template.clobbers.iter().chain(self.image.platform.registers.flags) {
            self.current.registers.remove(&Reg::Physical(register));
        }
        inline_asm::run(template, inputs, self.world)
    }

    /// Any instruction but a call or a return. `key` picks the value of what is undefined.
    pub(super) fn run_instruction(
        &mut self,
        instruction: &'static InstrDesc,
        inputs: &[&RunValue],
        key: u32,
    ) -> RunResult<Results> {
        let is = |pseudo: &InstrDesc| instruction == pseudo;
        Ok(match inputs {
            [value] if is(&pseudo::COPY) => smallvec![(*value).clone()],
            _ if is(&pseudo::ADJCALLSTACKDOWN) || is(&pseudo::ADJCALLSTACKUP) => Results::new(),
            _ if is(&pseudo::IMPLICIT_DEF) => smallvec![self.undefined_word(key)],
            [size, align] if is(&pseudo::DYNAMIC_ALLOCA) => smallvec![self.dynamic_alloca(size, align)?],
            _ if is(&pseudo::STACK_SAVE) => smallvec![self.stack_top()],
            [top] if is(&pseudo::STACK_RESTORE) => {
                self.current.top = top.low_word();
                Results::new()
            }
            [address, table] if instruction.has(Effects::INDIRECT) => {
                self.branch_to_address(table, address)?;
                Results::new()
            }
            [index, table] if matches!(instruction.inputs(), [_, (_, Role::JumpTable)]) => {
                self.branch_through(table, index)?;
                smallvec![self.undefined_word(key); instruction.def_count()]
            }
            _ => self.run_on_processor(instruction, inputs)?,
        })
    }

    fn run_on_processor(&mut self, instruction: &'static InstrDesc, inputs: &[&RunValue]) -> RunResult<Results> {
        let after = self.selected.run(instruction, inputs, &self.flags(), self.world)?;
        if let Some(flags) = self.image.platform.registers.flags
            && instruction.has(Effects::WRITES_FLAGS)
        {
            self.current.registers.insert(Reg::Physical(flags), after.flags);
        }
        if let Some(block) = instruction.inputs().iter().position(|(_, role)| matches!(role, Role::Block)) {
            self.branch(&after.jumps, inputs[block].low_word())?;
        }
        Ok(after.results)
    }
}

/// `uses` are the registers that the instruction reads without naming them.
pub(super) fn call_or_return(instruction: &InstrDesc, inputs: &[&RunValue], uses: RegSet) -> Option<Control> {
    let returns = instruction.has(Effects::RETURN);
    match inputs {
        [callee] if returns || instruction.has(Effects::CALL) => {
            Some(Control::Call { callee: callee.low_word(), arguments: uses, is_tail: returns })
        }
        _ if returns => Some(Control::Return(uses)),
        _ => None,
    }
}
