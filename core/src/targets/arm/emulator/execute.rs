//! Runs one instruction: its condition, its accesses to memory and its jump. The arithmetic is in `alu.rs`.

use super::alu::Alu;
use super::instruction::*;
use crate::semantics::{BitVector, SmallInt};
use crate::target::emulation::{AssembledInstr, DataMemory, Exception, Jump, ProcessorState};
use crate::targets::arm::flags::Nzcv;

/// An instruction, with what it takes to run it.
pub struct ArmInstr {
    pub decoded: DecodedInstr,
    pub size: u32,
    pub is_thumb: bool,
}

impl AssembledInstr for ArmInstr {
    fn execute(&self, state: &mut ProcessorState, memory: &mut dyn DataMemory) -> Result<Option<Jump>, Exception> {
        let here = state.registers[PC];
        let mut jump = None;
        if self.decoded.only_if.is_none_or(|test| Nzcv::from_word(&SmallInt::word(state.flags)).pass(test)) {
            let registers = state.registers.first_chunk_mut().expect("ARM has 16 registers");
            let mut execution = Execution { instr: self, here, registers, flags: &mut state.flags, memory, jump: None };
            execution.run()?;
            jump = execution.jump;
        }
        state.registers[PC] = here.wrapping_add(self.size);
        Ok(jump)
    }
}

struct Execution<'a> {
    instr: &'a ArmInstr,
    here: u32,
    registers: &'a mut [u32; 16],
    flags: &'a mut u32,
    memory: &'a mut dyn DataMemory,
    jump: Option<Jump>,
}

impl Execution<'_> {
    fn run(&mut self) -> Result<(), Exception> {
        let ArmInstr { decoded, size, is_thumb } = *self.instr;
        let read = |register| SmallInt::word(self.read(register));
        let alu = Alu { read: &read, flags: SmallInt::word(*self.flags) };
        match decoded.kind {
            InstrKind::Alu(instruction) => {
                let output = alu.run(instruction, decoded.sets_flags);
                *self.flags = output.flags.low_word();
                for (register, value) in output.writes {
                    self.write(register, value.low_word(), !is_thumb);
                }
            }
            InstrKind::LoadStore(access) => {
                let (address, moved_base) = alu.addresses(access.address);
                self.load_or_store(access, address.low_word(), moved_base.low_word())?;
            }
            InstrKind::Exclusive(access, status) => {
                let address = alu.addresses(access.address).0.low_word();
                check_alignment(address, if access.second.is_some() { 8 } else { access.bytes })?;
                self.load_or_store(access, address, address)?;
                if let Some(status) = status {
                    self.registers[status] = 0;
                }
            }
            InstrKind::LoadStoreMultiple(access) => self.load_or_store_multiple(access)?,
            InstrKind::Branch { target, links } => {
                let needs_tag = matches!(target, Operand2::Register(_));
                self.jump = Some(Jump { target: alu.value_of(target).low_word(), needs_tag, is_branch: true });
                if links {
                    self.registers[LR] = self.here.wrapping_add(size) | u32::from(is_thumb);
                }
            }
            InstrKind::Nop => {}
            InstrKind::Trap(_) => return Err(Exception::Trap),
        }
        Ok(())
    }

    /// An instruction that reads pc finds it two instructions ahead.
    fn read(&self, register: RegisterNumber) -> u32 {
        match register {
            PC => self.here.wrapping_add(if self.instr.is_thumb { 4 } else { 8 }),
            _ => self.registers[register],
        }
    }

    /// Writing pc is a jump. `may_exchange` says whether its lowest bit then chooses between ARM and Thumb.
    fn write(&mut self, register: RegisterNumber, value: u32, may_exchange: bool) {
        match register {
            PC => self.jump = Some(Jump { target: value, needs_tag: may_exchange, is_branch: false }),
            _ => self.registers[register] = value,
        }
    }

    fn load_or_store(&mut self, access: LoadStore, address: u32, moved_base: u32) -> Result<(), Exception> {
        // ARM v7 allows a single access at any address, and Thumb1 allows none that is unaligned.
        if self.instr.is_thumb || access.second.is_some() {
            check_alignment(address, access.bytes)?;
        }
        if access.loads {
            let loaded = SmallInt::number(8 * access.bytes, self.memory.load(address, access.bytes)?.into());
            self.write(access.first, access.signedness.extend(&loaded, 32).low_word(), true);
        } else {
            self.memory.store(address, access.bytes, self.read(access.first))?;
        }
        if let Some(second) = access.second {
            self.move_word(access.loads, second, address.wrapping_add(4))?;
        }
        if let Some(base) = access.address.base
            && access.address.updates
        {
            self.registers[base] = moved_base;
        }
        Ok(())
    }

    /// Whichever way the address moves, the lowest register goes with the lowest address.
    fn load_or_store_multiple(&mut self, access: LoadStoreMultiple) -> Result<(), Exception> {
        let start = self.read(access.base);
        let bytes = 4 * access.list.count_ones();
        let end = if access.rises { start.wrapping_add(bytes) } else { start.wrapping_sub(bytes) };
        let mut address = if access.rises { start } else { end };
        if access.rises == access.moves_first {
            address = address.wrapping_add(4);
        }
        check_alignment(address, 4)?;
        for register in 0..16 {
            if access.lists(register) {
                self.move_word(access.loads, register, address)?;
                address = address.wrapping_add(4);
            }
        }
        if access.updates {
            self.registers[access.base] = end;
        }
        Ok(())
    }

    fn move_word(&mut self, loads: bool, register: RegisterNumber, address: u32) -> Result<(), Exception> {
        if !loads {
            return self.memory.store(address, 4, self.read(register));
        }
        let word = self.memory.load(address, 4)?;
        self.write(register, word, true);
        Ok(())
    }
}

fn check_alignment(address: u32, align: u32) -> Result<(), Exception> {
    if address.is_multiple_of(align) { Ok(()) } else { Err(Exception::Unaligned { address, align }) }
}
