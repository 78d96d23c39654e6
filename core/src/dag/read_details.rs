//! Reads what a dump prints after an operation's name: `<4>`, ` $r0`, `<(load (s8)), zext from i8>`.

use num_bigint::BigInt;

use super::{Detail, Extension, Indexing, MemOperand, Note, Op, Slot, Symbol, Type};
use crate::machine::{BlockId, FrameIndex, PhysReg, Reg, STACK_ALIGN, VReg};
use crate::support::int::Int;

/// The detail and the text after it, or else what was expected.
pub fn details(op: Op, ty: Type, text: &str) -> Result<(Detail, &str), &'static str> {
    let (inside, after) = bracketed(text).unzip();
    let (detail, expected) = match op {
        Op::Constant | Op::TargetConstant => {
            (inside.and_then(|number| constant(number, ty)), "a number that fits its type, as in `Constant:i32<4>`")
        }
        Op::FrameIndex | Op::TargetFrameIndex => {
            let slot = |index| Detail::Slot(Slot { index: FrameIndex(index), align: STACK_ALIGN, fixed_offset: None });
            (inside.and_then(|index| index.parse().ok()).map(slot), "a slot's number, as in `FrameIndex:i32<0>`")
        }
        Op::TargetJumpTable => {
            (inside.and_then(|table| table.parse().ok()).map(Detail::JumpTable), "a table's number, as in `<0>`")
        }
        Op::BasicBlock => (inside.and_then(block), "a block, as in `<exit %bb.2>`"),
        Op::Load | Op::Store => (inside.and_then(memory), "a memory operand, as in `<(load (s32))>`"),
        Op::Machine(_) if inside.is_some() => {
            (inside.and_then(|text| memory(text.strip_prefix("Mem:")?)), "a memory operand, as in `<Mem:(load (s32))>`")
        }
        _ => {
            return unbracketed(op, text, inside.zip(after))
                .map(|detail| detail.map_or((Detail::None, text), |detail| (detail, "")));
        }
    };
    detail.zip(after).ok_or(expected)
}

/// The details that run to the end of their leaf.
fn unbracketed(op: Op, text: &str, bracketed: Option<(&str, &str)>) -> Result<Option<Detail>, &'static str> {
    let (detail, expected) = match op {
        Op::Register => (register(text.trim()).map(Detail::Register), "a register, as in `%0` or `$r0`"),
        Op::ValueType => {
            (text.strip_prefix(":i").and_then(width).map(Detail::Width), "a type, as in `ValueType:ch:i8`")
        }
        Op::TargetExternalSymbol => {
            (text.strip_prefix('\'').and_then(|name| symbol(name.strip_suffix('\'')?, "")), "a name in single quotes")
        }
        Op::GlobalAddress | Op::TargetGlobalAddress => (
            bracketed.and_then(|(name, offset)| symbol(name.split_once('@')?.1, offset)),
            "a global, as in `<ptr @name> 0`",
        ),
        _ => return Ok(None),
    };
    detail.map(Some).ok_or(expected)
}

fn width(text: &str) -> Option<u32> {
    text.trim().parse().ok().filter(|width| (1..=1024).contains(width))
}

/// Signed or unsigned.
fn constant(text: &str, ty: Type) -> Option<Detail> {
    let number: BigInt = Some(text.trim()).filter(|digits| digits.len() < 400 && ty.width() > 0)?.parse().ok()?;
    let int = Int::from_big(ty.width(), &number);
    (int.signed() == number || int.unsigned() == number).then_some(Detail::Int(int))
}

fn register(text: &str) -> Option<Reg> {
    match text.strip_prefix('%') {
        Some(number) => number.parse().ok().map(VReg).map(Reg::Virtual),
        None => (0..=PhysReg::FLAGS.0)
            .map(|number| Reg::Physical(PhysReg(number)))
            .find(|register| register.to_string() == text),
    }
}

fn block(text: &str) -> Option<Detail> {
    let (name, number) = text.rsplit_once(" %bb.")?;
    Some(Detail::Block(BlockId(number.parse().ok()?), name.into()))
}

/// Nothing is known of a symbol but its name, so it may be another's alias.
fn symbol(name: &str, offset: &str) -> Option<Detail> {
    let is_plain = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._$".contains(letter))
    };
    let is_quoted =
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).is_some_and(|name| !name.contains('"'));
    let offset = if offset.trim().is_empty() { 0 } else { offset.replace(' ', "").parse().ok()? };
    (is_plain(name) || is_quoted)
        .then(|| Detail::Symbol(Symbol { name: name.into(), offset, align: 1, is_alias: true }))
}

/// `(volatile load (s8) from %ir.p + 1, align 4), zext from i8, <post-inc>`
fn memory(text: &str) -> Option<Detail> {
    let parts = split_outside_brackets(text, ',');
    let operand = split_outside_brackets(parts[0].trim().strip_prefix('(')?.strip_suffix(')')?, ',');
    let words: Vec<&str> = operand[0].split_whitespace().collect();
    let (before, after) = words.split_at(words.iter().position(|word| ["load", "store"].contains(word))?);
    // LLVM once gave the size in bytes.
    let in_bytes = || after.get(1).and_then(|bytes| width(bytes)).map(|bytes| 8 * bytes);
    let bits = after.get(1)?.strip_prefix("(s").and_then(|size| width(size.strip_suffix(')')?)).or_else(in_bytes)?;
    let align = match operand[1..].iter().find_map(|part| part.trim().strip_prefix("align ")) {
        Some(align) => align.parse().ok().filter(|align: &u32| align.is_power_of_two())?,
        None => 1 << bits.div_ceil(8).trailing_zeros(),
    };
    let note = Note {
        name: after.get(3).map(|name| (*name).into()),
        offset: after.get(5).and_then(|offset| offset.parse::<u16>().ok()).map_or(0, u32::from),
    };
    let mut memory = MemOperand { volatile: before.contains(&"volatile"), note, ..MemOperand::new(bits, align) };
    for part in &parts[1..] {
        match part.split_whitespace().collect::<Vec<&str>>()[..] {
            ["<pre-inc>"] => memory.indexing = Indexing::Pre,
            ["<post-inc>"] => memory.indexing = Indexing::Post,
            [how @ ("trunc" | "anyext" | "zext" | "sext"), _, ty] => {
                memory.width = width(ty.strip_prefix('i')?)?;
                memory.extension = [("zext", Extension::Zero), ("sext", Extension::Sign)]
                    .iter()
                    .find(|(name, _)| *name == how)
                    .map_or(Extension::Any, |(_, extension)| *extension);
            }
            _ => return None,
        }
    }
    Some(Detail::Memory(memory))
}

/// Each character that is outside quotes, with its offset and how many brackets are open after it.
fn with_depth(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let (mut depth, mut is_quoted) = (0, false);
    text.char_indices().filter_map(move |(at, letter)| {
        is_quoted ^= letter == '"';
        depth += if is_quoted { 0 } else { i32::from("<(".contains(letter)) - i32::from(">)".contains(letter)) };
        (!is_quoted).then_some((at, letter, depth))
    })
}

/// What is inside the angle brackets that the text starts with, and what is after them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (end, ..) = with_depth(text)
        .find(|(_, _, depth)| *depth == 0)
        .filter(|(_, letter, _)| *letter == '>' && text.starts_with('<'))?;
    Some((&text[1..end], &text[end + 1..]))
}

pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let ends = with_depth(text)
        .filter(|(_, letter, depth)| *letter == separator && *depth == 0)
        .map(|(at, ..)| at)
        .chain([text.len()]);
    let mut start = 0;
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}
