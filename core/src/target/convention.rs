//! How functions pass arguments and results.

use crate::dag::Op;
use crate::machine::PhysReg;

pub trait CallingConvention: Sync {
    /// Gives each argument its registers and its room on the stack: LLVM's `CCState::AnalyzeCallOperands`.
    fn assign_arguments(&self, arguments: &[ArgumentShape]) -> Assignments;
    /// In the order in which they are handed out.
    fn argument_registers(&self) -> &'static [PhysReg];
    /// A result that is too long for these goes through memory.
    fn result_registers(&self) -> &'static [PhysReg];
    fn call(&self) -> Op;
    fn tail_call(&self) -> Op;
    fn ret(&self) -> Op;
}

#[derive(Clone, Copy, Debug)]
pub struct ArgumentShape {
    pub words: u32,
    pub align: u32,
}

/// Where one argument goes: its first words in registers, and the rest on the stack. Either part may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub registers: &'static [PhysReg],
    pub stack_offset: u32,
}

#[derive(Clone, Debug)]
pub struct Assignments {
    pub arguments: Vec<Assignment>,
    /// What a further argument could take.
    pub free_registers: &'static [PhysReg],
    pub stack_bytes: u32,
}

/// Where one word of an argument is.
pub enum WordLocation {
    Register(PhysReg),
    /// At this distance above the stack pointer.
    Stack(u32),
}

impl Assignment {
    pub fn word(&self, index: u32) -> WordLocation {
        match self.registers.get(index as usize) {
            Some(register) => WordLocation::Register(*register),
            None => WordLocation::Stack(self.stack_offset + 4 * (index - self.registers.len() as u32)),
        }
    }
}
