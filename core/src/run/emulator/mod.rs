//! Runs the assembly text that the compiler prints, as an ARM v7-A or a Cortex-M0 would.
//!
//! It also plays the caller and the callees, and holds the code to the procedure call standard:
//! r4 to r11 and sp must come back as they were, and sp must be a multiple of 8 at each call that leaves the program.
//!
//! Text goes through `assembler` and `decode`, and `processor` runs one instruction.

mod assembler;
mod decode;
mod expression;
mod instruction;
mod processor;
#[cfg(test)]
mod qemu_test;

pub use assembler::{Assembled, assemble};
pub use decode::decode;
pub use expression::evaluate;
pub use instruction::{Instruction, LR, PC, SP};
pub use processor::{Flags, Processor, add_with_carry, saturate};

use self::processor::Jump;
use super::bits::Bits;
use super::image::{CALLER, STACK};
use super::monitor::Monitor;
use super::world::{Ran, Stop, World};
use crate::machine::PhysReg;
use crate::targets::arm::aapcs::STACK_ALIGN;

pub struct Emulator<'a> {
    program: &'a Assembled,
    pub monitor: Monitor<'a>,
    pub processor: Processor,
    /// How many have run to their end.
    pub instructions: u32,
    at_entry: Processor,
}

impl<'a> Emulator<'a> {
    /// About to run the function at `entry`, with the arguments of the monitor's script.
    pub fn new(program: &'a Assembled, monitor: Monitor<'a>, entry: u32) -> Emulator<'a> {
        let (seed, is_thumb) = (monitor.seed(), monitor.image().is_thumb());
        let mut registers: [u32; 16] = std::array::from_fn(|register| seed.noise_word(register as u32));
        registers[..4].copy_from_slice(&monitor.argument_registers());
        registers[SP..].copy_from_slice(&[monitor.script.stack_pointer, CALLER | u32::from(is_thumb), entry & !1]);
        let processor = Processor { registers, flags: Flags(seed.noise_word(16) & Flags::ALL), is_thumb };
        Emulator { program, monitor, processor, instructions: 0, at_entry: processor }
    }

    /// The line of the instruction that runs next.
    pub fn line(&self) -> Option<u32> {
        self.program.code.get(&self.processor.registers[PC]).map(|placed| placed.line)
    }

    /// Gives r0 to r3 at the return.
    pub fn run(&mut self) -> Ran<[u32; 4]> {
        loop {
            if let Some(result) = self.step()? {
                return Ok(result);
            }
        }
    }

    /// Runs one instruction, and with a call that leaves the program, the whole call.
    /// Gives r0 to r3 if that ends the outermost function.
    pub fn step(&mut self) -> Ran<Option<[u32; 4]>> {
        self.execute().inspect(|_| self.instructions += 1)
    }

    fn execute(&mut self) -> Ran<Option<[u32; 4]>> {
        let pc = self.processor.registers[PC];
        let placed =
            self.program.code.get(&pc).ok_or_else(|| Stop::Fault(format!("there is no instruction at {pc:#x}")))?;
        self.monitor.spend(1)?;
        let Some(mut jump) = self.processor.execute(&placed.instruction, placed.size, &mut self.monitor)? else {
            return Ok(None);
        };
        let is_inside = jump.target & !1 == CALLER || self.program.code.contains_key(&(jump.target & !1));
        if jump.is_branch && (!is_inside || self.monitor.image().routine_at(jump.target).is_some()) {
            self.call_outside(jump.target)?;
            jump = Jump { target: self.processor.registers[LR], exchanges: true, is_branch: false };
        }
        if jump.exchanges && (jump.target & 1 == 1) != self.processor.is_thumb {
            return Err(Stop::Fault(format!("the jump to {:#x} changes the instruction set", jump.target)));
        }
        self.processor.registers[PC] = jump.target & !1;
        if jump.target & !1 == CALLER { self.leave().map(Some) } else { Ok(None) }
    }

    fn call_outside(&mut self, callee: u32) -> Ran<()> {
        let registers = &mut self.processor.registers;
        let (arguments, stack) = ([0, 1, 2, 3].map(|at| Bits::word(registers[at])), registers[SP]);
        if stack % STACK_ALIGN != 0 || !STACK.contains(&stack) {
            let callee = self.monitor.image().describe(callee);
            return Err(Stop::Fault(format!("sp is {stack:#x} at the call to {callee}, which needs an aligned stack")));
        }
        let results = match self.monitor.image().routine_at(callee) {
            Some(routine) => routine.run(&mut self.monitor, &arguments)?,
            None => self.monitor.call(callee, &arguments, stack)?,
        };
        let noise = |key: usize| self.monitor.seed().noise_word((self.monitor.work as u32) << 5 | key as u32);
        for register in [0, 1, 2, 3, 12] {
            registers[register] = results.get(register).map_or_else(|| noise(register), Bits::low_word);
        }
        self.processor.flags = Flags(noise(16) & Flags::ALL);
        Ok(())
    }

    fn leave(&self) -> Ran<[u32; 4]> {
        let (now, before) = (self.processor.registers, self.at_entry.registers);
        match (4..12).chain([SP]).find(|&register| now[register] != before[register]) {
            Some(register) => Err(Stop::Fault(format!(
                "{} is not restored at the return",
                crate::targets::arm::registers::ARM_REGISTERS.name(PhysReg(register as u8))
            ))),
            None => Ok([now[0], now[1], now[2], now[3]]),
        }
    }
}
