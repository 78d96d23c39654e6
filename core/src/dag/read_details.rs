//! Reads what a dump prints after an operation's name: `<4>`, ` %0`, `<(load (s8)), zext from i8>`.
//!
//! Start reading at `details`. Each function after it reads one kind, and gives `None` if the text is not that.

use num_bigint::BigInt;

use super::read_brackets::{split_angle_brackets, split_outside_brackets};
use super::{Detail, Extension, Indexing, MemOperand, Note, Op, Slot, Symbol, Type};
use crate::machine::{BlockId, FrameIndex, MachineInfo, Reg, VReg};
use crate::semantics::AtomicOrdering;
use crate::support::int::Int;

const WIDEST_INTEGER: u32 = 1024;
/// Of a whole vector.
const WIDEST_ACCESS: u32 = 1 << 24;
/// More than the widest integer has. It spares us from parsing a huge number only to refuse it.
const MOST_DIGITS: usize = 400;

/// The detail and the text after it, or else what was expected.
pub fn details<'t>(op: Op, ty: Type, text: &'t str, machine: &MachineInfo) -> Result<(Detail, &'t str), &'static str> {
    match op {
        Op::Constant | Op::TargetConstant => in_brackets(text, |number| constant(number, ty))
            .ok_or("a number that fits its type, as in `Constant:i32<4>`"),
        Op::ConstantFp => in_brackets(text, |number| float(number, ty)).ok_or("a float, as in `ConstantFP:f32<1.5>`"),
        Op::VectorShuffle => in_brackets(text, mask).ok_or("the lanes, as in `vector_shuffle<0,u,5,1>`"),
        Op::Inlineasm => Err("no inline assembly, which can be given only in IR"),
        _ if op.is_atomic_access() => {
            in_brackets(text, memory).ok_or("a memory operand, as in `<(load store seq_cst (s32))>`")
        }
        Op::Target(_) if split_angle_brackets(text).is_some() => {
            in_brackets(text, instruction_memory).ok_or("a memory operand, as in `<Mem:(load (s32))>`")
        }
        Op::FrameIndex | Op::TargetFrameIndex => {
            in_brackets(text, |number| slot(number, machine)).ok_or("a slot's number, as in `FrameIndex:i32<0>`")
        }
        Op::TargetJumpTable => in_brackets(text, jump_table).ok_or("a table's number, as in `<0>`"),
        Op::BasicBlock => in_brackets(text, block).ok_or("a block, as in `<exit %bb.2>`"),
        Op::Load | Op::Store => in_brackets(text, memory).ok_or("a memory operand, as in `<(load (s32))>`"),
        Op::Machine(_) if split_angle_brackets(text).is_some() => {
            in_brackets(text, instruction_memory).ok_or("a memory operand, as in `<Mem:(load (s32))>`")
        }
        Op::Register => to_the_end(text, |name| register(name, machine))
            .ok_or("a register: `%` and a number, or `$` and a name that the target has"),
        Op::ValueType => to_the_end(text, value_type).ok_or("a type, as in `ValueType:ch:i8`"),
        Op::TargetExternalSymbol => to_the_end(text, external_symbol).ok_or("a name in single quotes"),
        Op::GlobalAddress | Op::TargetGlobalAddress | Op::TargetConstantPool => {
            to_the_end(text, global_address).ok_or("a global, as in `<ptr @name> 0`")
        }
        _ => Ok((Detail::None, text)),
    }
}

fn in_brackets(text: &str, read: impl Fn(&str) -> Option<Detail>) -> Option<(Detail, &str)> {
    let (inside, after) = split_angle_brackets(text)?;
    Some((read(inside)?, after))
}

/// For the details that take all the rest of their leaf.
fn to_the_end(text: &str, read: impl Fn(&str) -> Option<Detail>) -> Option<(Detail, &str)> {
    Some((read(text)?, ""))
}

fn parse_width(text: &str) -> Option<u32> {
    text.parse().ok().filter(|width| (1..=WIDEST_INTEGER).contains(width))
}

/// `-1` or `255`: signed or unsigned.
fn constant(text: &str, ty: Type) -> Option<Detail> {
    let digits = text.trim();
    if digits.len() >= MOST_DIGITS {
        return None;
    }
    let number: BigInt = digits.parse().ok()?;
    let int = Int::from_big(ty.integer_width()?, &number);
    let fits = int.signed() == number || int.unsigned() == number;
    if fits { Some(Detail::Int(int)) } else { None }
}

/// `1.500000e+00`, or the bits as in `APFloat(2143289344)`.
fn float(text: &str, ty: Type) -> Option<Detail> {
    let float = ty.float_type()?;
    let bits = match text.strip_prefix("APFloat(") {
        Some(digits) => Int::new(float.bits(), digits.strip_suffix(')')?.parse().ok()?),
        None => float.parse(text)?,
    };
    Some(Detail::Float(bits))
}

/// `0,u,5,1`
fn mask(text: &str) -> Option<Detail> {
    let mut lanes = Vec::new();
    for lane in text.split(',').map(str::trim) {
        lanes.push(if lane == "u" { None } else { Some(lane.parse().ok()?) });
    }
    Some(Detail::Mask(lanes.into()))
}

fn slot(text: &str, machine: &MachineInfo) -> Option<Detail> {
    let index = FrameIndex(text.parse().ok()?);
    Some(Detail::Slot(Slot { index, align: machine.stack_align, fixed_offset: None }))
}

fn jump_table(text: &str) -> Option<Detail> {
    text.parse().ok().map(Detail::JumpTable)
}

/// `exit %bb.2`
fn block(text: &str) -> Option<Detail> {
    let (name, number) = text.rsplit_once(" %bb.")?;
    Some(Detail::Block(BlockId(number.parse().ok()?), name.into()))
}

/// `%3`, or a physical register by its name.
fn register(text: &str, machine: &MachineInfo) -> Option<Detail> {
    let text = text.trim();
    let register = match text.strip_prefix('%') {
        Some(number) => Reg::Virtual(VReg(number.parse().ok()?)),
        None => Reg::Physical(machine.registers.named(text.strip_prefix('$')?)?),
    };
    Some(Detail::Register(register))
}

/// `:i8`
fn value_type(text: &str) -> Option<Detail> {
    let digits = text.strip_prefix(":i")?;
    parse_width(digits.trim()).map(Detail::Width)
}

/// `'memcpy'`
fn external_symbol(text: &str) -> Option<Detail> {
    let name = text.strip_prefix('\'')?.strip_suffix('\'')?;
    symbol(name, 0)
}

/// `<ptr @table> + 8`
fn global_address(text: &str) -> Option<Detail> {
    let (inside, after) = split_angle_brackets(text)?;
    let (_, name) = inside.split_once('@')?;
    let offset = if after.trim().is_empty() { 0 } else { after.replace(' ', "").parse().ok()? };
    symbol(name, offset)
}

/// Nothing is known of a symbol but its name, so it may be another's alias.
fn symbol(name: &str, offset: i32) -> Option<Detail> {
    if !is_plain_name(name) && !is_quoted_name(name) {
        return None;
    }
    Some(Detail::Symbol(Symbol { name: name.into(), offset, align: 1, is_alias: true }))
}

fn is_plain_name(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    starts_well && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._$".contains(letter))
}

fn is_quoted_name(name: &str) -> bool {
    let inside = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.is_some_and(|inside| !inside.contains('"'))
}

/// `Mem:(load (s32))`
fn instruction_memory(text: &str) -> Option<Detail> {
    memory(text.strip_prefix("Mem:")?)
}

/// `(load (s8)), zext from i8, <post-inc>`
fn memory(text: &str) -> Option<Detail> {
    let parts = split_outside_brackets(text, ',');
    let mut memory = mem_operand(parts[0].trim().strip_prefix('(')?.strip_suffix(')')?)?;
    for part in &parts[1..] {
        let words: Vec<&str> = part.split_whitespace().collect();
        match words[..] {
            ["<pre-inc>"] => memory.indexing = Indexing::Pre,
            ["<post-inc>"] => memory.indexing = Indexing::Post,
            [resizing, _, ty] => {
                memory.extension = match resizing {
                    "trunc" | "anyext" => Extension::Any,
                    "zext" => Extension::Zero,
                    "sext" => Extension::Sign,
                    _ => return None,
                };
                memory.width = parse_width(ty.strip_prefix('i')?)?;
            }
            _ => return None,
        }
    }
    Some(Detail::Memory(memory))
}

/// `volatile load (s8) from %ir.p + 1, align 4`
fn mem_operand(text: &str) -> Option<MemOperand> {
    let parts = split_outside_brackets(text, ',');
    let words: Vec<&str> = parts[0].split_whitespace().collect();
    let verb = words.iter().rposition(|&word| word == "load" || word == "store")?;
    let orderings: Vec<AtomicOrdering> = words[verb + 1..].iter().map_while(|word| word.parse().ok()).collect();
    let after_verb = |count: usize| words.get(verb + orderings.len() + count).copied();

    let width = memory_width(after_verb(1)?)?;
    let align = match parts[1..].iter().find_map(|part| part.trim().strip_prefix("align ")) {
        Some(align) => align.parse().ok().filter(|align: &u32| align.is_power_of_two())?,
        // The largest power of two that divides its size.
        None => 1 << width.div_ceil(8).trailing_zeros(),
    };
    let offset: u16 = after_verb(5).and_then(|offset| offset.parse().ok()).unwrap_or(0);

    let mut memory = MemOperand::new(width, align);
    memory.volatile = words[..verb].contains(&"volatile");
    memory.ordering = orderings.first().copied();
    memory.failure_ordering = orderings.get(1).copied();
    memory.note = Note { name: after_verb(3).map(Into::into), offset: offset.into() };
    Some(memory)
}

/// `(s32)` in bits, or `4` in bytes as LLVM once gave it.
fn memory_width(text: &str) -> Option<u32> {
    match text.strip_prefix("(s") {
        Some(bits) => bits.strip_suffix(')')?.parse().ok().filter(|bits| (1..=WIDEST_ACCESS).contains(bits)),
        None => Some(8 * parse_width(text)?),
    }
}
