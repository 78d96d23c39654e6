//! Turns the scheduled nodes into machine instructions, with a virtual register for each result:
//! LLVM's `InstrEmitter`.

use std::sync::Arc;

use crate::dag::{Dag, Detail, NodeId, Op, SDValue};
use crate::machine::{BlockId, Effects, InstrDesc, MachineFunction, MachineInstr, MachineOperand, Reg, pseudo};
use crate::phases::context::{Context, explain};
use crate::trace::Kind;

pub fn emit(cx: &mut Context, block: BlockId, order: &[NodeId]) {
    let registers = vec![[None; 2]; cx.dag.next_id().index()];
    let mut emitter =
        Emitter { dag: &cx.dag, function: cx.function, registers, insts: Vec::with_capacity(order.len()) };
    for &id in order {
        if let Some(mut inst) = emitter.node(id) {
            inst.origin = Some((block, id));
            emitter.insts.push(inst);
        }
    }
    let insts = emitter.insts;
    explain!(
        cx,
        "Read from the top, the schedule is the block's code: {count} instructions, with a virtual register for each result.",
        count = insts.len()
    );
    cx.append_code(block, insts);
    cx.finish(Kind::Emit);
}

struct Emitter<'a> {
    dag: &'a Dag,
    function: &'a mut MachineFunction,
    /// By node and result.
    registers: Vec<[Option<Reg>; 2]>,
    insts: Vec<MachineInstr>,
}

impl Emitter<'_> {
    fn node(&mut self, id: NodeId) -> Option<MachineInstr> {
        let node = &self.dag[id];
        let copy = |to: MachineOperand, from: MachineOperand| Some(MachineInstr::new(&pseudo::COPY, [to, from]));
        match (node.op, node.operands.get(1).and_then(|register| self.dag.as_register(*register))) {
            (Op::CopyFromReg, Some(Reg::Physical(register))) => {
                let call = self.insts.iter_mut().rfind(|inst| inst.desc.has(Effects::CALL));
                call.expect("a physical register is read only after a call").implicit_defs.insert(register);
                copy(self.define(id.value()), MachineOperand::Reg(Reg::Physical(register)))
            }
            (Op::CopyFromReg, register) => {
                self.registers[id.index()][0] = register;
                None
            }
            // The scheduler has made sure that the flags are still there.
            (Op::CopyToReg, Some(register)) if self.dag.machine.registers.is_flags(register) => None,
            (Op::CopyToReg, Some(register)) => copy(MachineOperand::Reg(register), self.operand(node.operands[2])),
            (Op::Machine(instruction), _)
                if ![&pseudo::ADJCALLSTACKDOWN, &pseudo::ADJCALLSTACKUP].contains(&instruction) =>
            {
                Some(self.instruction(id, instruction))
            }
            _ => None,
        }
    }

    fn instruction(&mut self, id: NodeId, instruction: &'static InstrDesc) -> MachineInstr {
        let node = &self.dag[id];
        let (inputs, extra) = node.operands.split_at(instruction.inputs().len());
        let mut inst = MachineInstr::new(instruction, []);
        (0..instruction.def_count()).for_each(|result| inst.operands.push(self.define(id.result(result))));
        inputs.iter().for_each(|input| inst.operands.push(self.operand(*input)));
        for operand in extra {
            if let Some(Reg::Physical(register)) = self.dag.as_register(*operand) {
                inst.implicit_uses.insert(register);
            }
        }
        inst.memory = node.memory().cloned().map(Arc::new);
        inst
    }

    fn define(&mut self, value: SDValue) -> MachineOperand {
        let register = self.function.new_vreg();
        self.registers[value.node.index()][value.result as usize] = Some(register);
        MachineOperand::Reg(register)
    }

    fn operand(&self, value: SDValue) -> MachineOperand {
        match &self.dag[value].detail {
            Detail::Int(int) => MachineOperand::Immediate(int.low_u128() as i32),
            Detail::Slot(slot) => MachineOperand::Slot(slot.index),
            Detail::Symbol(symbol) => MachineOperand::Symbol(symbol.name.clone().into(), symbol.offset),
            Detail::Block(block, _) => MachineOperand::Block(*block),
            Detail::JumpTable(table) => MachineOperand::JumpTable(*table),
            _ => MachineOperand::Reg(
                self.registers[value.node.index()][value.result as usize].expect("an operand runs before its user"),
            ),
        }
    }
}
