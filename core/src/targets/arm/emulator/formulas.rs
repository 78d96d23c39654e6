//! Runs a selected instruction on formulas, for the prover. The arithmetic is the emulator's own, in `alu.rs`.

use super::alu::Alu;
use super::instruction::{DecodedInstr, InstrKind, Operand2};
use super::selected::{FilledIn, register_of};
use crate::machine::Effects;
use crate::semantics::{Bit, BitVector, Formula};
use crate::target::emulation::{FormulaAccess, FormulaInputs, FormulaOutputs};
use crate::targets::arm::flags::Nzcv;

impl FilledIn {
    /// `None` if it does more than compute, make one plain access, or branch to a block.
    pub fn on_formulas(&self, inputs: &FormulaInputs) -> Option<FormulaOutputs> {
        let instruction = self.instruction;
        if instruction.has(Effects::CALL | Effects::RETURN | Effects::SIDE_EFFECT) {
            return None;
        }
        let result_count = instruction.def_count();
        let mut registers = vec![Formula::number(32, 0); 16];
        for (index, (&(_, role), word)) in instruction.inputs().iter().zip(&inputs.words).enumerate() {
            registers[register_of(result_count + index, role)] = word.clone();
        }
        let mut outputs =
            FormulaOutputs { results: Vec::new(), flags: inputs.flags.clone(), jumps: Bit::FALSE, access: None };
        for line in &self.lines {
            run(line.decoded, &mut registers, &inputs.loaded, &mut outputs)?;
        }
        let result = |index| registers[register_of(index, instruction.role(index))].clone();
        Some(FormulaOutputs { results: (0..result_count).map(result).collect(), ..outputs })
    }
}

fn run(line: DecodedInstr, registers: &mut [Formula], loaded: &Formula, outputs: &mut FormulaOutputs) -> Option<()> {
    let runs = line.only_if.map_or(Bit::TRUE, |test| Nzcv::from_word(&outputs.flags).pass(test));
    let read = |register: usize| registers[register].clone();
    let alu = Alu { read: &read, flags: outputs.flags.clone() };
    let mut writes = Vec::new();
    match line.kind {
        InstrKind::Alu(instruction) => {
            let output = alu.run(instruction, line.sets_flags);
            outputs.flags = Formula::select(runs, output.flags, alu.flags);
            writes.extend(output.writes);
        }
        InstrKind::LoadStore(access) if runs == Bit::TRUE && access.second.is_none() && outputs.access.is_none() => {
            let (address, moved_base) = alu.addresses(access.address);
            let stored = (!access.loads).then(|| read(access.first).zext(8 * access.bytes));
            outputs.access = Some(FormulaAccess { address, bytes: access.bytes, stored });
            if access.loads {
                writes.push((access.first, access.signedness.extend(&loaded.zext(8 * access.bytes), 32)));
            }
            writes.extend(access.address.base.filter(|_| access.address.updates).map(|base| (base, moved_base)));
        }
        InstrKind::Branch { target: Operand2::Number(_), links: false } => outputs.jumps = runs,
        _ => return None,
    }
    for (register, value) in writes {
        registers[register] = Formula::select(runs, value, registers[register].clone());
    }
    Some(())
}
