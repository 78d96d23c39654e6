//! Whether an instruction has an encoding. The emulator could run `udfeq` or `adds r9, #1000`, but no assembler
//! takes them, so a compiler that prints one is wrong.
//!
//! This is written from the instruction sets and not from the compiler's tables, which it checks. It also rejects
//! what the architecture calls unpredictable, and lines that an assembler would quietly rewrite, such as `mov r0, #-1`.

use super::instruction::Operand2::{Number, Register, ShiftedByNumber, ShiftedByRegister};
use super::instruction::*;
use crate::semantics::Signedness;
use crate::targets::arm::operands::HINTS;

/// The error says what is wrong.
type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn no_pc(registers: &[RegisterNumber]) -> Checked {
    require(!registers.contains(&PC), "pc cannot be used here")
}

fn check_shift(operand: Operand2) -> Checked {
    let ShiftedByNumber(_, opcode, amount) = operand else { return Ok(()) };
    let amounts = match opcode {
        ShiftOpcode::Lsl => 0..=31,
        ShiftOpcode::Lsr | ShiftOpcode::Asr => 1..=32,
        ShiftOpcode::Ror => 1..=31,
    };
    require(amounts.contains(&amount), "the shift amount is out of range")
}

/// `name` is the mnemonic without its suffixes, and `address` is where the instruction lies.
pub fn check_arm(name: &str, instr: &DecodedInstr, address: u32) -> Checked {
    match instr.kind {
        InstrKind::Alu(alu) => check_arm_alu(name, alu),
        InstrKind::LoadStore(access) => check_arm_load_store(access, address),
        InstrKind::LoadStoreMultiple(access) => {
            no_pc(&[access.base])?;
            require(!access.lists(SP), "the list cannot hold sp")?;
            require(!access.lists(PC) || (access.loads && !access.lists(LR)), "this list cannot hold pc")?;
            require(!(access.updates && access.lists(access.base)), "the base is updated, so the list cannot hold it")
        }
        InstrKind::Branch { target: Register(target), links: true } => no_pc(&[target]),
        InstrKind::Exclusive(access, status) => {
            check_arm_load_store(access, address)?;
            let named = [Some(access.first), access.second, access.address.base];
            require(status.is_none() || !named.contains(&status), "the status needs a register of its own")
        }
        InstrKind::Nop if !HINTS.contains(&name) => {
            require(instr.only_if.is_none(), "a barrier cannot have a condition")
        }
        InstrKind::Branch { .. } | InstrKind::Nop => Ok(()),
        InstrKind::Trap(number) => {
            require(instr.only_if.is_none(), "`udf` cannot have a condition")?;
            require(number <= 0xffff, "the number must be from 0 to 65535")
        }
    }
}

fn check_arm_alu(name: &str, alu: AluInstr) -> Checked {
    match alu {
        AluInstr::Data { left, right, .. } if name == "movw" => {
            no_pc(&[left])?;
            require(matches!(right, Number(..=0xffff)), "the number must be from 0 to 65535")
        }
        AluInstr::Data { right: Number(number), .. } => {
            let fits = (0..32).step_by(2).any(|rotation| number.rotate_left(rotation) <= 0xff);
            require(fits, "the number must be 8 bits rotated by an even amount")
        }
        AluInstr::Data { destination, left, right: ShiftedByRegister(value, _, amount), .. } => {
            no_pc(&[destination.unwrap_or(left), left, value, amount])
        }
        AluInstr::Data { right, .. } => check_shift(right),
        AluInstr::Multiply(opcode, registers) => {
            require(!opcode.is_long() || registers[0] != registers[1], "the two results need different registers")?;
            no_pc(&registers)
        }
        AluInstr::Saturating(_, registers) => no_pc(&registers),
        AluInstr::Extract { destination, source, plus, .. } => no_pc(&[destination, source, plus.unwrap_or(source)]),
        AluInstr::Insert { destination, source: Number(number), .. } => {
            require(number <= 0xffff, "the number must be from 0 to 65535")?;
            no_pc(&[destination])
        }
        AluInstr::Insert { destination, source, .. } => {
            require(source != Register(PC), "pc cannot be used here")?;
            no_pc(&[destination])
        }
        AluInstr::Unary { destination, source, .. } | AluInstr::Saturate { destination, source, .. } => {
            no_pc(&[destination, source])
        }
        AluInstr::ReadFlags(register) | AluInstr::WriteFlags(register) => no_pc(&[register]),
    }
}

fn check_arm_load_store(access: LoadStore, address: u32) -> Checked {
    let LoadStore { first, second, address: mode, .. } = access;
    if let Some(second) = second {
        require(first % 2 == 0 && second == first + 1, "a pair is an even register and the next")?;
    }
    if access.bytes < 4 || second.is_some() {
        no_pc(&[first, second.unwrap_or(first)])?;
    }
    if let Some(base) = mode.base
        && mode.updates
    {
        no_pc(&[base])?;
        require(base != first && Some(base) != second, "the base is updated, so it cannot also be loaded or stored")?;
    }

    // These were added to the instruction set later, and got a smaller encoding.
    let is_small = access.bytes == 2 || access.signedness == Signedness::Signed || second.is_some();
    match mode.offset {
        Number(number) => {
            let offset = if mode.base.is_some() { number } else { number.wrapping_sub(address + 8) };
            let most = if is_small { 255 } else { 4095 };
            require((offset as i32).unsigned_abs() <= most, "the offset is out of range")
        }
        Register(index) => no_pc(&[index]),
        ShiftedByNumber(index, ..) if !is_small => no_pc(&[index]).and(check_shift(mode.offset)),
        ShiftedByNumber(..) | ShiftedByRegister(..) => Err("the index cannot be shifted in this way"),
    }
}

const NO_THUMB1_FORM: &str = "Thumb1 has no such form of this instruction";

fn low_registers(registers: &[RegisterNumber]) -> Checked {
    require(registers.iter().all(|register| *register < 8), "only r0 to r7 can be used here")
}

/// Whether a number is one of the `count` lowest multiples of `step`.
fn check_scaled(number: u32, step: u32, count: u32) -> Checked {
    require(number.is_multiple_of(step) && number / step < count, "the number is out of range")
}

/// As `check_arm`, for v6-M.
pub fn check_thumb1(name: &str, instr: &DecodedInstr, address: u32) -> Checked {
    require(instr.only_if.is_none() || name == "b", "in Thumb1 only `b` can have a condition")?;
    match instr.kind {
        InstrKind::Alu(alu) => check_thumb1_alu(name, alu, instr.sets_flags),
        InstrKind::LoadStore(access) => check_thumb1_load_store(access, address),
        InstrKind::LoadStoreMultiple(access) => check_thumb1_multiple(name, access),
        InstrKind::Exclusive(..) => Err(NO_THUMB1_FORM),
        InstrKind::Nop if name == "clrex" => Err(NO_THUMB1_FORM),
        InstrKind::Branch { target: Number(target), links: false } => {
            let distance = (target & !1).wrapping_sub(address + 4) as i32;
            let reach = if instr.only_if.is_some() { 256 } else { 2048 };
            require((-reach..reach).contains(&distance), "the label is out of reach")
        }
        InstrKind::Branch { target: Register(target), links: true } => no_pc(&[target]),
        InstrKind::Branch { .. } | InstrKind::Nop => Ok(()),
        InstrKind::Trap(number) => check_scaled(number, 1, 256),
    }
}

fn check_thumb1_alu(name: &str, alu: AluInstr, sets_flags: bool) -> Checked {
    match alu {
        AluInstr::Data { .. } if name == "movw" => Err(NO_THUMB1_FORM),
        AluInstr::Data { right: ShiftedByNumber(..) | ShiftedByRegister(..), .. } if name == "mov" => {
            Err(NO_THUMB1_FORM)
        }
        AluInstr::Data { opcode, destination: None, left, right } => match (opcode, right) {
            (DataOpcode::Sub, Number(number)) => low_registers(&[left]).and(check_scaled(number, 1, 256)),
            (DataOpcode::Sub, Register(right)) => no_pc(&[left, right]),
            (_, Register(right)) => low_registers(&[left, right]),
            _ => Err(NO_THUMB1_FORM),
        },
        AluInstr::Data { opcode, destination: Some(destination), left, right } if sets_flags => {
            check_thumb1_setting_flags(opcode, destination, left, right)
        }
        AluInstr::Data { opcode, destination: Some(destination), left, right } => match (opcode, left, right) {
            (DataOpcode::Mov, _, Register(_)) => Ok(()),
            (DataOpcode::Add, _, Register(right)) if destination == left && (left, right) != (PC, PC) => Ok(()),
            (DataOpcode::Add | DataOpcode::Sub, SP, Number(number)) if destination == SP => {
                check_scaled(number, 4, 128)
            }
            (DataOpcode::Add, SP, Number(number)) => low_registers(&[destination]).and(check_scaled(number, 4, 256)),
            _ => Err("in Thumb1 this instruction must set the flags"),
        },
        AluInstr::Multiply(MultiplyOpcode::Mul, [destination, left, right, _]) if sets_flags => {
            require(destination == left || destination == right, "the result must overwrite an input")?;
            low_registers(&[left, right])
        }
        AluInstr::Unary { destination, source, .. } if name.starts_with("rev") => low_registers(&[destination, source]),
        AluInstr::Extract { destination, source, plus: None, .. } if !name.ends_with("bfx") => {
            low_registers(&[destination, source])
        }
        AluInstr::ReadFlags(register) | AluInstr::WriteFlags(register) => {
            require(register != SP && register != PC, "sp and pc cannot be used here")
        }
        _ => Err(NO_THUMB1_FORM),
    }
}

fn check_thumb1_setting_flags(
    opcode: DataOpcode,
    destination: RegisterNumber,
    left: RegisterNumber,
    right: Operand2,
) -> Checked {
    use DataOpcode::*;
    low_registers(&[destination, left])?;
    let in_place = |input: RegisterNumber| require(input == destination, "the result must overwrite the first input");
    match (opcode, right) {
        (Mov | Add | Sub, Number(number)) => check_scaled(number, 1, if destination == left { 256 } else { 8 }),
        (Rsb, Number(0)) => Ok(()),
        (Mov | Mvn | Add | Sub, Register(right)) => low_registers(&[right]),
        (Adc | Sbc | And | Orr | Eor | Bic, Register(right)) => in_place(left).and(low_registers(&[right])),
        (Mov, ShiftedByNumber(value, shift, _)) if shift != ShiftOpcode::Ror => {
            low_registers(&[value]).and(check_shift(right))
        }
        (Mov, ShiftedByRegister(value, _, amount)) => in_place(value).and(low_registers(&[amount])),
        _ => Err(NO_THUMB1_FORM),
    }
}

fn check_thumb1_load_store(access: LoadStore, address: u32) -> Checked {
    let mode = access.address;
    require(access.second.is_none() && !mode.updates && !mode.subtracts, NO_THUMB1_FORM)?;
    low_registers(&[access.first])?;
    match (mode.base, mode.offset) {
        (None, Number(label)) if access.loads && access.bytes == 4 => {
            let distance = label.wrapping_sub((address + 4) & !3);
            check_scaled(distance, 4, 256).or(Err("the label is out of reach, or not on a word boundary"))
        }
        (Some(SP), Number(offset)) if access.bytes == 4 => check_scaled(offset, 4, 256),
        (Some(base), Number(offset)) if access.signedness == Signedness::Unsigned => {
            low_registers(&[base]).and(check_scaled(offset, access.bytes, 32))
        }
        (Some(base), Register(index)) => low_registers(&[base, index]),
        _ => Err(NO_THUMB1_FORM),
    }
}

fn check_thumb1_multiple(name: &str, access: LoadStoreMultiple) -> Checked {
    let allowed: u16 = match name {
        "push" => 0xff | (1 << LR),
        "pop" => 0xff | (1 << PC),
        _ => {
            require(access.rises && !access.moves_first, NO_THUMB1_FORM)?;
            low_registers(&[access.base])?;
            let overwrites_base = access.loads && access.lists(access.base);
            require(access.updates != overwrites_base, "the base must be either loaded or updated")?;
            0xff
        }
    };
    require(access.list & !allowed == 0, "the list holds a register that it cannot")
}
