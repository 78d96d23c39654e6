//! Turns the scheduled nodes into machine instructions, with a virtual register for each result:
//! LLVM's `InstrEmitter`.

use std::sync::Arc;

use super::explain;
use super::schedule::Schedule;
use crate::dag::{Dag, Detail, NodeId, Op, SDValue};
use crate::machine::{BlockId, Effects, InstrDesc, MachineFunction, MachineInstr, MachineOperand, Reg, Role, pseudo};
use crate::phases::context::Context;

/// No instruction that a pattern can select writes more registers than this.
const MOST_DEFS: usize = 3;

pub fn emit_schedule(cx: &mut Context, block: BlockId, schedule: &Schedule) {
    let mut emitter = InstrEmitter {
        dag: &cx.dag,
        function: cx.function,
        registers: vec![[None; MOST_DEFS]; cx.dag.next_id().index()],
        insts: Vec::with_capacity(schedule.sequence.len()),
    };
    // The sequence was made from the bottom up.
    for placed in schedule.sequence.iter().rev() {
        for &id in &schedule.units[placed.unit].nodes {
            let first = emitter.insts.len();
            emitter.emit_node(id);
            for inst in &mut emitter.insts[first..] {
                inst.origin = Some((block, id));
            }
        }
    }
    let insts = emitter.insts;
    let count = insts.len();
    cx.append_code(block, insts);
    explain::emitted(cx, count);
}

struct InstrEmitter<'a> {
    dag: &'a Dag,
    function: &'a mut MachineFunction,
    /// The register that holds each result of each node that has been emitted: LLVM's `VRBaseMap`.
    registers: Vec<[Option<Reg>; MOST_DEFS]>,
    insts: Vec<MachineInstr>,
}

impl InstrEmitter<'_> {
    fn emit_node(&mut self, id: NodeId) {
        let inst = match self.dag[id].op {
            Op::CopyFromReg => self.emit_copy_from_reg(id),
            Op::CopyToReg => self.emit_copy_to_reg(id),
            Op::Inlineasm => self.emit_inline_asm(id),
            // The frame has room for every call's arguments, so the stack pointer does not move for one.
            Op::Machine(marker) if *marker == pseudo::ADJCALLSTACKDOWN || *marker == pseudo::ADJCALLSTACKUP => None,
            Op::Machine(instruction) => Some(self.emit_machine_node(id, instruction)),
            _ => None,
        };
        match inst {
            Some(inst) if inst.has(Effects::FIXED_REGISTERS) && inst.inline_asm().is_none() => {
                self.emit_with_copies(inst)
            }
            inst => self.insts.extend(inst),
        }
    }

    fn emit_inline_asm(&mut self, id: NodeId) -> Option<MachineInstr> {
        let node = &self.dag[id];
        let Detail::Assembly(template) = &node.detail else { return None };
        let registers = node.operands.iter().filter_map(|operand| self.dag.as_register(*operand));
        let operands = registers.map(MachineOperand::Reg).chain([MachineOperand::Asm(template.clone())]);
        let mut inst = MachineInstr::new(template.description(), operands);
        let relayed = template.registers.iter().filter(|operand| operand.register != operand.carrier);
        inst.implicit_defs = template.clobbers | relayed.map(|operand| operand.register).collect();
        Some(inst)
    }

    /// Puts the registers that the instruction demands in the place of its values, with copies on either side.
    fn emit_with_copies(&mut self, mut inst: MachineInstr) {
        let mut copies_out = Vec::new();
        for (operand, (_, role)) in inst.operands.iter_mut().zip(inst.desc.operands) {
            let (Role::FixedDef(register) | Role::FixedUse(register)) = *role else { continue };
            let value = std::mem::replace(operand, register.into());
            match role {
                Role::FixedDef(_) => copies_out.push(MachineInstr::new(&pseudo::COPY, [value, register.into()])),
                _ => self.insts.push(MachineInstr::new(&pseudo::COPY, [register.into(), value])),
            }
        }
        self.insts.push(inst);
        self.insts.extend(copies_out);
    }

    fn emit_copy_from_reg(&mut self, id: NodeId) -> Option<MachineInstr> {
        let source = self.dag.as_register(self.dag[id].operands[1])?;
        let Reg::Physical(register) = source else {
            // The users can read a virtual register where it is.
            self.registers[id.index()][0] = Some(source);
            return None;
        };
        let call = self.insts.iter_mut().rfind(|inst| inst.desc.has(Effects::CALL | Effects::FIXED_REGISTERS));
        call.expect("a physical register is read only after what has written it").implicit_defs.insert(register);
        Some(MachineInstr::new(&pseudo::COPY, [self.define(id.value()), MachineOperand::Reg(source)]))
    }

    fn emit_copy_to_reg(&mut self, id: NodeId) -> Option<MachineInstr> {
        let [_, register, value] = self.dag.operands(id);
        let destination = self.dag.as_register(register)?;
        // The scheduler has made sure that the flags are still there.
        if self.dag.machine.registers.is_flags(destination) {
            return None;
        }
        Some(MachineInstr::new(&pseudo::COPY, [MachineOperand::Reg(destination), self.operand(value)]))
    }

    fn emit_machine_node(&mut self, id: NodeId, instruction: &'static InstrDesc) -> MachineInstr {
        let node = &self.dag[id];
        let mut inst = MachineInstr::new(instruction, []);
        for result in 0..instruction.def_count() {
            inst.operands.push(self.define(id.result(result)));
        }
        let (inputs, rest) = node.operands.split_at(instruction.inputs().len());
        for &input in inputs {
            inst.operands.push(self.operand(input));
        }
        // A call or a return lists the registers that it reads after its inputs.
        for &operand in rest {
            if let Some(Reg::Physical(register)) = self.dag.as_register(operand) {
                inst.implicit_uses.insert(register);
            }
        }
        inst.memory = node.memory().cloned().map(Arc::new);
        inst
    }

    /// A new virtual register for a result.
    fn define(&mut self, value: SDValue) -> MachineOperand {
        let register = self.function.new_vreg();
        self.registers[value.node.index()][value.result as usize] = Some(register);
        MachineOperand::Reg(register)
    }

    /// A leaf becomes part of the instruction, and any other value is in a register by now.
    fn operand(&self, value: SDValue) -> MachineOperand {
        match &self.dag[value].detail {
            Detail::Int(int) => MachineOperand::Immediate(int.low_u128() as i32),
            Detail::Slot(slot) => MachineOperand::Slot(slot.index),
            Detail::Symbol(symbol) => MachineOperand::Symbol(symbol.name.clone().into(), symbol.offset),
            Detail::Block(block, _) => MachineOperand::Block(*block),
            Detail::JumpTable(table) => MachineOperand::JumpTable(*table),
            _ => {
                let register = self.registers[value.node.index()][value.result as usize];
                MachineOperand::Reg(register.expect("an operand runs before its user"))
            }
        }
    }
}
