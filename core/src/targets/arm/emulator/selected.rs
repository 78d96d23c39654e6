//! Runs an instruction that has no registers yet, by filling in its assembly and reading that back.
//! So an instruction has one meaning, before register allocation and after.

use smallvec::SmallVec;

use super::decode::decode;
use super::execute::ArmInstr;
use super::instruction::RegisterNumber;
use crate::machine::directive::LABEL;
use crate::machine::{InstrDesc, MachineInstr, MachineOperand, PhysReg, Reg, Role};
use crate::target::emulation::{AssembledInstr, DataMemory, Exception, Outputs, ProcessorState, SelectedInstr};
use crate::targets::arm::a32::exclusive_loops;

pub struct FilledIn {
    pub(super) instruction: &'static InstrDesc,
    pub(super) lines: Vec<ArmInstr>,
}

/// A pseudo-instruction has no assembly. This is what it does, with no regard to what can be encoded.
fn assembly_of(instruction: &InstrDesc) -> &str {
    match instruction.name {
        "MOVi32imm" | "tLDRpci" => "mov {dst}, #{imm}",
        "MOVaddr" | "tLDRLIT_ga_abs" => "mov {dst}, {symbol}",
        "tADDframe" => "add {dst}, {slot}, #{offset}",
        "tMOVCCr_pseudo" => "mov {dst}, {else}\nmov{test} {dst}, {then}",
        "MEMBARRIER" => "nop",
        _ => instruction.assembly,
    }
}

/// Each operand gets the register with its own index, unless it must have another.
pub(super) fn register_of(index: usize, role: Role) -> RegisterNumber {
    match role {
        Role::Tied(result) => result,
        Role::FixedDef(register) | Role::FixedUse(register) => register.index(),
        _ => index,
    }
}

/// An immediate that is not known gets a register too.
fn with_operands(instruction: &'static InstrDesc, numbers: &[Option<u32>]) -> Option<MachineInstr> {
    let mut numbers = numbers.iter();
    let mut inst = MachineInstr::new(instruction, []);
    for (index, &(_, role)) in instruction.operands.iter().enumerate() {
        inst.operands.push(match role {
            Role::Immediate(_) if let Some(number) = numbers.next()? => (*number as i32).into(),
            Role::Choice(names) => (numbers.next()?.filter(|choice| (*choice as usize) < names.len())? as i32).into(),
            // All that is asked of a branch is whether it is taken.
            Role::Block => MachineOperand::Symbol("0".into(), 0),
            _ => PhysReg(register_of(index, role) as u8).into(),
        });
    }
    Some(inst)
}

fn filled_in(inst: &MachineInstr) -> String {
    let mut text = assembly_of(inst.desc).to_string();
    for (operand, &(name, role)) in inst.operands.iter().zip(inst.desc.operands) {
        let spelling = match (operand, role) {
            (MachineOperand::Immediate(choice), Role::Choice(names)) => names[*choice as usize].to_string(),
            (MachineOperand::Immediate(number), _) => (*number as u32).to_string(),
            (MachineOperand::Reg(Reg::Physical(register)), _) => format!("r{}", register.0),
            _ => "0".into(),
        };
        text = text.replace(&format!("{{{name}}}"), &spelling).replace("#r", "r");
    }
    match &inst.suffix {
        Some(suffix) => text.replacen(' ', &format!("{suffix} "), 1),
        None => text,
    }
}

impl FilledIn {
    pub fn new(instruction: &'static InstrDesc, numbers: &[Option<u32>], is_thumb: bool) -> Option<FilledIn> {
        let inst = with_operands(instruction, numbers)?;
        // An exclusive store never fails here, so its loop is as good as a straight line.
        let code = exclusive_loops::expand(&inst, "0").unwrap_or_else(|| vec![inst]);
        let text: Vec<String> = code.iter().filter(|inst| !inst.is(&LABEL)).map(filled_in).collect();
        let mut lines = Vec::new();
        for line in text.iter().flat_map(|text| text.lines()) {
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
        let results = (0..result_count).map(|index| state.registers[register_of(index, self.instruction.role(index))]);
        Ok(Outputs { results: results.collect(), flags: state.flags, jumps })
    }
}
