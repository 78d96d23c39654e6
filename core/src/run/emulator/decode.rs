//! Reads one line of assembly as an `Instruction`. Whether its operands could be encoded is for a real assembler to say.

use super::instruction::*;
use crate::targets::arm::operands::CONDITIONS;

/// Gives the value of an expression such as `.LBB0_2` or `table+4`.
pub type Evaluate<'a> = &'a mut dyn FnMut(&str) -> Option<u32>;

pub fn decode(text: &str, evaluate: Evaluate) -> Option<Instruction> {
    let (mnemonic, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let mut decoder = Decoder { operands: split_operands(operands), evaluate };
    // `bls` is `b` and `ls`, and `movs` is not `mo` and `vs`: only one reading is an instruction.
    let conditional =
        (0..).zip(CONDITIONS).filter_map(|(index, name)| Some((mnemonic.strip_suffix(name)?, Some(index))));
    [(mnemonic, None)].into_iter().chain(conditional).find_map(|(name, only_if)| {
        let with_s = name.strip_suffix('s').and_then(|name| decoder.action(name));
        let with_s = with_s.filter(|action| matches!(action, Action::Data { .. } | Action::Multiply(Multiply::Mul, _)));
        let action = with_s.or_else(|| decoder.action(name))?;
        let sets_flags = with_s.is_some() || matches!(action, Action::Data { destination: None, .. });
        Some(Instruction { only_if, sets_flags, action })
    })
}

/// Splits at the commas that are outside brackets and quotes.
pub fn split_operands(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_separator = |character: char| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    };
    text.split(is_separator).map(str::trim).filter(|operand| !operand.is_empty()).collect()
}

fn register(text: &str) -> Option<Register> {
    match text {
        "sp" => Some(SP),
        "lr" => Some(LR),
        "pc" => Some(PC),
        _ => text.strip_prefix('r')?.parse().ok().filter(|number| *number < 16),
    }
}

fn register_list(text: &str) -> Option<u16> {
    let names = text.strip_prefix('{')?.strip_suffix('}')?.split(',');
    names.map(|name| register(name.trim())).try_fold(0, |set, register| Some(set | 1 << register?))
}

struct Decoder<'a, 'e> {
    operands: Vec<&'a str>,
    evaluate: Evaluate<'e>,
}

impl Decoder<'_, '_> {
    fn action(&mut self, name: &str) -> Option<Action> {
        let operands = self.operands.clone();
        Some(match (name, &operands[..]) {
            ("mov" | "mvn" | "movw", [to, right @ ..]) => self.data(name.trim_end_matches('w'), Some(to), to, right)?,
            ("cmp", [left, right @ ..]) => self.data("sub", None, left, right)?,
            ("cmn", [left, right @ ..]) => self.data("add", None, left, right)?,
            ("tst", [left, right @ ..]) => self.data("and", None, left, right)?,
            ("teq", [left, right @ ..]) => self.data("eor", None, left, right)?,
            (_, [to, right]) if name.parse::<Data>().is_ok() => self.data(name, Some(to), to, &[right])?,
            (_, [to, left, right @ ..]) if name.parse::<Data>().is_ok() => self.data(name, Some(to), left, right)?,
            ("lsl" | "lsr" | "asr" | "ror", [to, .., amount]) => {
                self.data("mov", Some(to), to, &[operands[operands.len() - 2], &format!("{name} {amount}")])?
            }
            ("adr", [to, label]) => self.data("mov", Some(to), to, &[&format!("#{label}")])?,
            (_, [_, _, _] | [_, _, _, _]) if let Ok(kind) = name.parse() => {
                let at = |index: usize| operands.get(index).map_or(Some(0), |text| register(text));
                Action::Multiply(kind, [at(0)?, at(1)?, at(2)?, at(3)?])
            }
            (_, [to, from]) if let Ok(kind) = name.parse() => Action::Unary(kind, register(to)?, register(from)?),
            ("uxtb" | "uxth" | "sxtb" | "sxth", [to, from]) => extend(name, to, None, from, 0)?,
            ("uxtab" | "uxtah" | "sxtab" | "sxtah", [to, plus, from, rotation @ ..]) => {
                let lowest = if let [rotation] = rotation { self.number(rotation.strip_prefix("ror ")?)? } else { 0 };
                extend(name, to, Some(register(plus)?), from, lowest)?
            }
            (_, [to, left, right]) if let Ok(kind) = name.parse() => {
                Action::Saturating(kind, [register(to)?, register(left)?, register(right)?])
            }
            ("ssat" | "usat", [to, bits, from]) => {
                let signed = name == "ssat";
                let bits = self.number(bits).filter(|bits| (u32::from(signed)..=32).contains(bits))?;
                Action::Saturate { destination: register(to)?, source: register(from)?, bits, signed }
            }
            ("ubfx" | "sbfx", [to, from, lowest, bits]) => {
                let ((lowest, bits), signed) = (self.field(lowest, bits)?, name == "sbfx");
                Action::Extract {
                    destination: register(to)?,
                    source: register(from)?,
                    lowest,
                    bits,
                    signed,
                    plus: None,
                }
            }
            ("bfi", [to, from, lowest, bits]) => self.insert(to, from, lowest, bits)?,
            ("bfc", [to, lowest, bits]) => self.insert(to, "#0", lowest, bits)?,
            ("movt", [to, half]) => self.insert(to, half, "#16", "#16")?,
            ("b" | "bl", [label]) => {
                Action::Branch { target: Flexible::Number((self.evaluate)(label)?), links: name == "bl" }
            }
            ("bx" | "blx", [target]) => {
                Action::Branch { target: Flexible::Register(register(target)?), links: name == "blx" }
            }
            ("push", [list]) => multiple("stmdb", "sp!", list)?,
            ("pop", [list]) => multiple("ldm", "sp!", list)?,
            ("mrs", [to, "apsr"]) => Action::ReadFlags(register(to)?),
            ("msr", ["APSR_nzcvq", from]) => Action::WriteFlags(register(from)?),
            ("nop", []) => Action::Nothing,
            ("udf", [_]) => Action::Trap,
            (_, [base, list]) if list.starts_with('{') => multiple(name, base, list)?,
            _ => self.transfer(name, &operands)?,
        })
    }

    fn number(&mut self, text: &str) -> Option<u32> {
        (self.evaluate)(text.strip_prefix('#').or(text.starts_with(':').then_some(text))?)
    }

    fn flexible(&mut self, operands: &[&str]) -> Option<Flexible> {
        match *operands {
            [only] => register(only).map(Flexible::Register).or_else(|| self.number(only).map(Flexible::Number)),
            [value, shift] => {
                let (shift, amount) = shift.split_once(' ')?;
                let (value, shift) = (register(value)?, shift.parse().ok()?);
                Some(match register(amount) {
                    Some(amount) => Flexible::ShiftedByRegister(value, shift, amount),
                    None => Flexible::ShiftedByNumber(value, shift, self.number(amount)?),
                })
            }
            _ => None,
        }
    }

    fn data(&mut self, name: &str, to: Option<&str>, left: &str, right: &[&str]) -> Option<Action> {
        let destination = if let Some(to) = to { Some(register(to)?) } else { None };
        Some(Action::Data {
            operation: name.parse().ok()?,
            destination,
            left: register(left)?,
            right: self.flexible(right)?,
        })
    }

    fn field(&mut self, lowest: &str, bits: &str) -> Option<(u32, u32)> {
        self.number(lowest)
            .zip(self.number(bits))
            .filter(|&(lowest, bits)| lowest < 32 && (1..=32 - lowest).contains(&bits))
    }

    fn insert(&mut self, to: &str, from: &str, lowest: &str, bits: &str) -> Option<Action> {
        let (lowest, bits) = self.field(lowest, bits)?;
        Some(Action::Insert { destination: register(to)?, source: self.flexible(&[from])?, lowest, bits })
    }

    fn transfer(&mut self, name: &str, operands: &[&str]) -> Option<Action> {
        let (loads, kind) = (name.starts_with("ldr"), name.strip_prefix("ldr").or(name.strip_prefix("str"))?);
        let (size, first, second, address) = match (kind, operands) {
            ("d", [first, second, address @ ..]) => (4, first, Some(register(second)?), address),
            ("", [first, address @ ..]) => (4, first, None, address),
            ("h" | "sh", [first, address @ ..]) => (2, first, None, address),
            ("b" | "sb", [first, address @ ..]) => (1, first, None, address),
            _ => return None,
        };
        let (signed, first) = (kind.starts_with('s'), register(first)?);
        Some(Action::Transfer { loads, size, signed, first, second, address: self.address(address)? })
    }

    fn address(&mut self, operands: &[&str]) -> Option<Address> {
        let (first, after) = operands.split_first()?;
        let is_post_indexed = !after.is_empty();
        let Some(inside) = first.strip_prefix('[') else {
            let offset = Flexible::Number((self.evaluate)(first)?);
            return Some(Address { base: None, offset, subtracts: false, is_post_indexed, updates: false });
        };
        let mut parts = split_operands(inside.trim_end_matches('!').strip_suffix(']')?);
        parts.extend(after);
        let (base, offset) = parts.split_first_mut()?;
        let subtracts = offset.first().is_some_and(|index| index.starts_with('-'));
        if subtracts {
            offset[0] = &offset[0][1..];
        }
        let offset = if offset.is_empty() { Flexible::Number(0) } else { self.flexible(offset)? };
        let updates = is_post_indexed || first.ends_with('!');
        Some(Address { base: Some(register(base)?), offset, subtracts, is_post_indexed, updates })
    }
}

fn extend(name: &str, to: &str, plus: Option<Register>, from: &str, lowest: u32) -> Option<Action> {
    let (bits, signed) = (if name.ends_with('b') { 8 } else { 16 }, name.starts_with('s'));
    Some(Action::Extract { destination: register(to)?, source: register(from)?, lowest, bits, signed, plus })
}

fn multiple(name: &str, base: &str, list: &str) -> Option<Action> {
    let (rises, before) = match name.strip_prefix("ldm").or(name.strip_prefix("stm"))? {
        "" | "ia" => (true, false),
        "ib" => (true, true),
        "da" => (false, false),
        "db" => (false, true),
        _ => return None,
    };
    let (loads, updates) = (name.starts_with("ldm"), base.ends_with('!'));
    Some(Action::Multiple {
        loads,
        base: register(base.trim_end_matches('!'))?,
        registers: register_list(list)?,
        rises,
        before,
        updates,
    })
}
