//! Reads one line of assembly as a `DecodedInstr`. Whether the processor has an encoding for it is for `encodable.rs`.

use super::instruction::*;
use crate::semantics::Signedness::{self, Signed, Unsigned};
use crate::target::emulation::{Evaluate, split_operands};
use crate::targets::arm::operands::{BARRIERS, CONDITIONS, HINTS, SYSTEM_BARRIERS};

/// Also gives the mnemonic without its suffixes, such as `add` for `addseq`.
pub fn decode<'a>(text: &'a str, evaluate: Evaluate) -> Option<(&'a str, DecodedInstr)> {
    let (mnemonic, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let operands = split_operands(operands);
    let mut decoder = Decoder { evaluate };

    // `bls` is `b` and `ls`, but `movs` is not `mo` and `vs`: only one reading is an instruction.
    let mut readings = vec![(mnemonic, None)];
    for (test, suffix) in (0..).zip(CONDITIONS) {
        if let Some(name) = mnemonic.strip_suffix(suffix) {
            readings.push((name, Some(test)));
        }
    }
    for (name, only_if) in readings {
        if let Some(name) = name.strip_suffix('s')
            && may_set_flags(name)
            && let Some(kind) = decoder.kind(name, &operands)
        {
            return Some((name, DecodedInstr { only_if, sets_flags: true, kind }));
        }
        if let Some(kind) = decoder.kind(name, &operands) {
            let is_comparison = matches!(kind, InstrKind::Alu(AluInstr::Data { destination: None, .. }));
            return Some((name, DecodedInstr { only_if, sets_flags: is_comparison, kind }));
        }
    }
    None
}

fn is_barrier_option(text: &str) -> bool {
    BARRIERS.contains(&text) || SYSTEM_BARRIERS.contains(&text) || text == "#15"
}

fn may_set_flags(name: &str) -> bool {
    name == "mul" || name.parse::<DataOpcode>().is_ok() || name.parse::<ShiftOpcode>().is_ok()
}

fn register(text: &str) -> Option<RegisterNumber> {
    match text {
        "sp" => Some(SP),
        "lr" => Some(LR),
        "pc" => Some(PC),
        _ => text.strip_prefix('r')?.parse().ok().filter(|number| *number < 16),
    }
}

/// The registers must rise.
fn register_list(text: &str) -> Option<u16> {
    let mut list = 0;
    for name in text.strip_prefix('{')?.strip_suffix('}')?.split(',') {
        let bit = 1 << register(name.trim())?;
        if bit <= list {
            return None;
        }
        list |= bit;
    }
    Some(list)
}

/// For the names that start with `s` or `u`, such as `sxtb` and `usat`.
fn signedness_of(name: &str) -> Signedness {
    if name.starts_with('s') { Signed } else { Unsigned }
}

struct Decoder<'e> {
    evaluate: Evaluate<'e>,
}

impl Decoder<'_> {
    fn kind(&mut self, name: &str, operands: &[&str]) -> Option<InstrKind> {
        Some(match (name, operands) {
            ("b" | "bl", [label]) if register(label).is_none() => {
                InstrKind::Branch { target: Operand2::Number((self.evaluate)(label)?), links: name == "bl" }
            }
            ("bx" | "blx", [target]) => {
                InstrKind::Branch { target: Operand2::Register(register(target)?), links: name == "blx" }
            }
            ("clrex", []) | ("cpsid" | "cpsie", ["i" | "f" | "if"]) => InstrKind::Nop,
            (_, []) if HINTS.contains(&name) => InstrKind::Nop,
            ("dmb" | "dsb" | "isb", [] | [_]) if operands.iter().all(|option| is_barrier_option(option)) => {
                InstrKind::Nop
            }
            (_, _) if name.starts_with("ldrex") => InstrKind::Exclusive(self.exclusive(name, operands)?, None),
            (_, [status, rest @ ..]) if name.starts_with("strex") => {
                InstrKind::Exclusive(self.exclusive(name, rest)?, Some(register(status)?))
            }
            ("udf" | "bkpt", [number]) => InstrKind::Trap(self.number(number)?),
            ("push", [list]) => load_store_multiple("stmdb", "sp!", list)?,
            ("pop", [list]) => load_store_multiple("ldm", "sp!", list)?,
            (_, [base, list]) if list.starts_with('{') => load_store_multiple(name, base, list)?,
            _ if name.starts_with("ldr") || name.starts_with("str") => {
                InstrKind::LoadStore(self.load_store(name, operands)?)
            }
            _ => InstrKind::Alu(self.alu(name, operands)?),
        })
    }

    fn alu(&mut self, name: &str, operands: &[&str]) -> Option<AluInstr> {
        Some(match (name, operands) {
            ("mov" | "mvn", [to, right @ ..]) => self.data(name, Some(to), to, right)?,
            ("movw", [to, half]) => self.data("mov", Some(to), to, &[half])?,
            ("cmp", [left, right @ ..]) => self.data("sub", None, left, right)?,
            ("cmn", [left, right @ ..]) => self.data("add", None, left, right)?,
            ("tst", [left, right @ ..]) => self.data("and", None, left, right)?,
            // The left operand may be left out if it is the destination, but Thumb1's `rsbs` does not allow that.
            ("rsb", [_, _]) => return None,
            (_, [to, right]) if name.parse::<DataOpcode>().is_ok() => self.data(name, Some(to), to, &[right])?,
            (_, [to, left, right @ ..]) if name.parse::<DataOpcode>().is_ok() => {
                self.data(name, Some(to), left, right)?
            }
            (_, [to @ value, amount] | [to, value, amount]) if name.parse::<ShiftOpcode>().is_ok() => {
                self.data("mov", Some(to), to, &[value, &format!("{name} {amount}")])?
            }
            _ if let Ok(opcode) = name.parse::<MultiplyOpcode>() => {
                if operands.len() != opcode.operand_count() {
                    return None;
                }
                let at = |index: usize| operands.get(index).map_or(Some(0), |text| register(text));
                AluInstr::Multiply(opcode, [at(0)?, at(1)?, at(2)?, at(3)?])
            }
            (_, [to, from]) if let Ok(opcode) = name.parse() => {
                AluInstr::Unary { opcode, destination: register(to)?, source: register(from)? }
            }
            (_, [to, left, right]) if let Ok(opcode) = name.parse() => {
                AluInstr::Saturating(opcode, [register(to)?, register(left)?, register(right)?])
            }
            ("ssat" | "usat", [to, bits, from]) => {
                let range = if name == "ssat" { 1..=32 } else { 0..=31 };
                let bits = self.number(bits).filter(|bits| range.contains(bits))?;
                let signedness = signedness_of(name);
                AluInstr::Saturate { destination: register(to)?, source: register(from)?, bits, signedness }
            }
            ("uxtb" | "uxth" | "sxtb" | "sxth", [to, from]) => extend(name, to, None, from, 0)?,
            ("uxtab" | "uxtah" | "sxtab" | "sxtah", [to, plus, from]) => {
                extend(name, to, Some(register(plus)?), from, 0)?
            }
            ("uxtab" | "uxtah" | "sxtab" | "sxtah", [to, plus, from, rotation]) => {
                let lowest = self.number(rotation.strip_prefix("ror ")?).filter(|bits| matches!(bits, 8 | 16 | 24))?;
                extend(name, to, Some(register(plus)?), from, lowest)?
            }
            ("ubfx" | "sbfx", [to, from, lowest, bits]) => AluInstr::Extract {
                destination: register(to)?,
                source: register(from)?,
                field: self.field(lowest, bits)?,
                signedness: signedness_of(name),
                plus: None,
            },
            ("bfi", [to, from, lowest, bits]) => {
                insert(to, Operand2::Register(register(from)?), self.field(lowest, bits)?)?
            }
            ("bfc", [to, lowest, bits]) => insert(to, Operand2::Number(0), self.field(lowest, bits)?)?,
            ("movt", [to, half]) => {
                insert(to, Operand2::Number(self.number(half)?), BitField { lowest: 16, bits: 16 })?
            }
            ("mrs", [to, "apsr"]) => AluInstr::ReadFlags(register(to)?),
            ("msr", ["APSR_nzcvq", from]) => AluInstr::WriteFlags(register(from)?),
            _ => return None,
        })
    }

    /// A number follows `#`, unless it is a part of an address, such as `:lower16:table`.
    fn number(&mut self, text: &str) -> Option<u32> {
        let expression = if text.starts_with(':') { text } else { text.strip_prefix('#')? };
        (self.evaluate)(expression)
    }

    fn operand2(&mut self, operands: &[&str]) -> Option<Operand2> {
        Some(match *operands {
            [only] if let Some(value) = register(only) => Operand2::Register(value),
            [only] => Operand2::Number(self.number(only)?),
            [value, shift] => {
                let value = register(value)?;
                let (opcode, amount) = shift.split_once(' ')?;
                match register(amount) {
                    Some(amount) => Operand2::ShiftedByRegister(value, opcode.parse().ok()?, amount),
                    None => Operand2::ShiftedByNumber(value, opcode.parse().ok()?, self.number(amount)?),
                }
            }
            _ => return None,
        })
    }

    fn data(&mut self, name: &str, to: Option<&str>, left: &str, right: &[&str]) -> Option<AluInstr> {
        let destination = if let Some(to) = to { Some(register(to)?) } else { None };
        let opcode = name.parse().ok()?;
        Some(AluInstr::Data { opcode, destination, left: register(left)?, right: self.operand2(right)? })
    }

    /// It must lie within the word.
    fn field(&mut self, lowest: &str, bits: &str) -> Option<BitField> {
        let lowest = self.number(lowest).filter(|lowest| *lowest < 32)?;
        let bits = self.number(bits).filter(|bits| (1..=32 - lowest).contains(bits))?;
        Some(BitField { lowest, bits })
    }

    /// It is written as the plain access is, but has no offset.
    fn exclusive(&mut self, name: &str, operands: &[&str]) -> Option<LoadStore> {
        let access = self.load_store(&name.replacen("ex", "", 1), operands)?;
        let AddressingMode { base, offset, updates, .. } = access.address;
        let is_bare = base.is_some() && offset == Operand2::Number(0) && !updates;
        if is_bare && access.signedness == Unsigned { Some(access) } else { None }
    }

    fn load_store(&mut self, name: &str, operands: &[&str]) -> Option<LoadStore> {
        let (first, mut rest) = operands.split_first()?;
        let (bytes, signedness) = match name {
            "ldr" | "str" | "ldrd" | "strd" => (4, Unsigned),
            "ldrh" | "strh" => (2, Unsigned),
            "ldrb" | "strb" => (1, Unsigned),
            "ldrsh" => (2, Signed),
            "ldrsb" => (1, Signed),
            _ => return None,
        };
        let mut second = None;
        if name.ends_with('d') {
            second = Some(register(rest.first()?)?);
            rest = &rest[1..];
        }
        let loads = name.starts_with("ldr");
        let address = self.addressing_mode(rest)?;
        Some(LoadStore { loads, bytes, signedness, first: register(first)?, second, address })
    }

    fn addressing_mode(&mut self, operands: &[&str]) -> Option<AddressingMode> {
        let (first, after) = operands.split_first()?;
        let is_post_indexed = !after.is_empty();
        let Some(bracketed) = first.strip_prefix('[') else {
            if is_post_indexed || register(first).is_some() {
                return None;
            }
            let offset = Operand2::Number((self.evaluate)(first)?);
            return Some(AddressingMode { base: None, offset, subtracts: false, is_post_indexed, updates: false });
        };
        let is_pre_indexed = bracketed.ends_with('!');
        let inside = split_operands(bracketed.strip_suffix(if is_pre_indexed { "]!" } else { "]" })?);
        let (base, within) = inside.split_first()?;
        if is_post_indexed && (is_pre_indexed || !within.is_empty()) {
            return None;
        }

        let mut offset = [within, after].concat();
        let subtracts = offset.first().is_some_and(|index| index.starts_with("-r"));
        if subtracts {
            offset[0] = &offset[0][1..];
        }
        let offset = if offset.is_empty() { Operand2::Number(0) } else { self.operand2(&offset)? };
        let updates = is_pre_indexed || is_post_indexed;
        Some(AddressingMode { base: Some(register(base)?), offset, subtracts, is_post_indexed, updates })
    }
}

fn extend(name: &str, to: &str, plus: Option<RegisterNumber>, from: &str, lowest: u32) -> Option<AluInstr> {
    let field = BitField { lowest, bits: if name.ends_with('b') { 8 } else { 16 } };
    let signedness = signedness_of(name);
    Some(AluInstr::Extract { destination: register(to)?, source: register(from)?, field, signedness, plus })
}

fn insert(to: &str, source: Operand2, field: BitField) -> Option<AluInstr> {
    Some(AluInstr::Insert { destination: register(to)?, source, field })
}

fn load_store_multiple(name: &str, base: &str, list: &str) -> Option<InstrKind> {
    let (rises, moves_first) = match name.strip_prefix("ldm").or(name.strip_prefix("stm"))? {
        "" | "ia" => (true, false),
        "ib" => (true, true),
        "da" => (false, false),
        "db" => (false, true),
        _ => return None,
    };
    Some(InstrKind::LoadStoreMultiple(LoadStoreMultiple {
        loads: name.starts_with("ldm"),
        base: register(base.strip_suffix('!').unwrap_or(base))?,
        list: register_list(list)?,
        rises,
        moves_first,
        updates: base.ends_with('!'),
    }))
}
