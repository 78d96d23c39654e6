//! Runs an instruction that has no registers yet, by filling in its assembly and reading that back.
//! So an instruction has one meaning, before register allocation and after.

use smallvec::SmallVec;

use super::decode::decode;
use super::execute::ArmInstr;
use super::instruction::RegisterNumber;
use crate::machine::{InstrDesc, Role};
use crate::target::emulation::{AssembledInstr, DataMemory, Exception, Outputs, ProcessorState, SelectedInstr};

pub struct FilledIn {
    instruction: &'static InstrDesc,
    lines: Vec<ArmInstr>,
}

/// A pseudo-instruction has no assembly. This is what it does, with no regard to what can be encoded.
fn assembly_of(instruction: &InstrDesc) -> &str {
    match instruction.name {
        "MOVi32imm" | "tLDRpci" => "mov {dst}, #{imm}",
        "MOVaddr" | "tLDRLIT_ga_abs" => "mov {dst}, {symbol}",
        "tADDframe" => "add {dst}, {slot}, #{offset}",
        "tMOVCCr_pseudo" => "mov {dst}, {else}\nmov{test} {dst}, {then}",
        _ => instruction.assembly,
    }
}

/// Each operand gets the register with its own index, unless it is tied to a result.
fn register_of(index: usize, role: Role) -> RegisterNumber {
    if let Role::Tied(result) = role { result } else { index }
}

impl FilledIn {
    pub fn new(instruction: &'static InstrDesc, numbers: &[u32], is_thumb: bool) -> Option<FilledIn> {
        let mut text = assembly_of(instruction).to_string();
        let mut numbers = numbers.iter();
        for (index, &(name, role)) in instruction.operands.iter().enumerate() {
            let operand = match role {
                Role::Immediate(_) => numbers.next()?.to_string(),
                Role::Choice(names) => names.get(*numbers.next()? as usize)?.to_string(),
                // All that is asked of a branch is whether it is taken.
                Role::Block => "0".into(),
                _ => format!("r{}", register_of(index, role)),
            };
            text = text.replace(&format!("{{{name}}}"), &operand);
        }
        let mut lines = Vec::new();
        for line in text.split('\n') {
            let (_, decoded) = decode(line, &mut |number| number.parse().ok())?;
            lines.push(ArmInstr { decoded, size: 0, is_thumb });
        }
        Some(FilledIn { instruction, lines })
    }
}

impl SelectedInstr for FilledIn {
    fn execute(&self, inputs: &[u32], flags: u32, memory: &mut dyn DataMemory) -> Result<Outputs, Exception> {
        let result_count = self.instruction.def_count();
        let mut state = ProcessorState { registers: SmallVec::from_buf([0; 16]), flags };
        for (index, (&(_, role), input)) in self.instruction.inputs().iter().zip(inputs).enumerate() {
            state.registers[register_of(result_count + index, role)] = *input;
        }
        let mut jumps = false;
        for line in &self.lines {
            jumps |= line.execute(&mut state, memory)?.is_some();
        }
        Ok(Outputs { results: SmallVec::from_slice(&state.registers[..result_count]), flags: state.flags, jumps })
    }
}
