//! Lays out the compiler's own assembly text in memory: instructions, literal pools, jump tables and variables.
//!
//! Instructions take their true sizes, since jump tables count in bytes, but are never encoded. Sections
//! are ignored, so everything lies in the order of the text.

use rustc_hash::FxHashMap;

use super::decode::{decode, split_operands};
use super::expression::evaluate;
use super::instruction::Instruction;
use crate::ir::Module;
use crate::run::bits::to_bytes;
use crate::run::image::{Contents, Image};
use crate::support::error::{Error, Result};
use crate::support::int::Int;

#[derive(Debug, Default)]
pub struct Assembled {
    pub code: FxHashMap<u32, Placed>,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub instruction: Instruction,
    pub size: u32,
    /// Counted from 0.
    pub line: u32,
}

/// What cannot be finished until every label is known.
enum Pending<'a> {
    Instruction { text: &'a str, size: u32 },
    Number { text: &'a str, size: u32 },
    Alias { name: &'a str, text: &'a str },
}

/// The directives that make no bytes.
const IGNORED: [&str; 17] = [
    ".syntax",
    ".arch",
    ".eabi_attribute",
    ".thumb",
    ".arm",
    ".text",
    ".data",
    ".bss",
    ".section",
    ".globl",
    ".weak",
    ".hidden",
    ".protected",
    ".local",
    ".type",
    ".size",
    ".ltorg",
];

/// Defines the text's symbols in the image, and then places the rest of the module's.
pub fn assemble(text: &str, module: &Module, image: &mut Image) -> Result<Assembled> {
    let mut assembler =
        Assembler { image, assembled: Assembled::default(), pending: Vec::new(), is_thumb_function: false };
    let unreadable = |line: u32| {
        let text = text.lines().nth(line as usize).unwrap_or_default().trim();
        Error::new(format!("the emulator cannot read line {} of the assembly, `{text}`", line + 1))
    };
    for (line, text) in (0..).zip(text.lines()) {
        assembler.lay_out(line, without_comment(text).trim())?.ok_or_else(|| unreadable(line))?;
    }
    let Assembler { image, mut assembled, pending, .. } = assembler;
    for (line, _, item) in &pending {
        if let Pending::Alias { name, text } = item {
            let address = evaluate(text, &mut |name| image.address_of(name)).ok_or_else(|| unreadable(*line))?;
            image.define(name, address);
        }
    }
    // The text of a module that has an error may lack its variables.
    let text_end = image.end;
    image.place(module)?;
    assembled.contents.adopt(&image.contents, text_end);
    for (line, address, item) in pending {
        let mut value_of = |text: &str| evaluate(text, &mut |name| image.declare(name).ok());
        match item {
            Pending::Instruction { text, size } => {
                let instruction = decode(text, &mut value_of).ok_or_else(|| unreadable(line))?;
                assembled.code.insert(address, Placed { instruction, size, line });
            }
            Pending::Number { text, size } => {
                let number = Int::new(8 * size, value_of(text).ok_or_else(|| unreadable(line))?.into());
                assembled.contents.insert(address, &to_bytes(&number, image.is_big_endian()));
            }
            Pending::Alias { .. } => {}
        }
    }
    Ok(assembled)
}

struct Assembler<'a, 'i> {
    image: &'i mut Image,
    assembled: Assembled,
    /// Each with its line and its address.
    pending: Vec<(u32, u32, Pending<'a>)>,
    is_thumb_function: bool,
}

impl<'a> Assembler<'a, '_> {
    /// `None` if the line makes no sense.
    fn lay_out(&mut self, line: u32, text: &'a str) -> Result<Option<()>> {
        if let Some(label) = text.strip_suffix(':') {
            self.image.define(label, self.image.end | u32::from(std::mem::take(&mut self.is_thumb_function)));
            return Ok(Some(()));
        }
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let number = |text: &str| text.parse::<u32>().ok();
        let mut defer =
            |size: u32, item| self.image.reserve(size, 1).map(|address| self.pending.push((line, address, item)));
        match (word, &split_operands(rest)[..]) {
            _ if text.is_empty() || IGNORED.contains(&word) => {}
            (".long" | ".short" | ".byte", numbers) => {
                let size = if word == ".long" { 4 } else { 1 + u32::from(word == ".short") };
                numbers.iter().try_for_each(|text| defer(size, Pending::Number { text, size }))?;
            }
            (".set" | ".thumb_set", &[name, text]) => defer(0, Pending::Alias { name, text })?,
            (".thumb_func", []) => self.is_thumb_function = true,
            (".p2align", [power, ..]) if let Some(power @ ..32) = number(power) => {
                _ = self.image.reserve(0, 1 << power)?
            }
            (".zero", [size]) if let Some(size) = number(size) => _ = self.image.reserve(size, 1)?,
            (".comm", [name, size, align]) if let Some((size, align)) = number(size).zip(number(align)) => {
                let address = self.image.reserve(size, align)?;
                self.image.define(name, address);
            }
            (".ascii", _) if let Some(bytes) = unescape(rest.trim()) => {
                let address = self.image.reserve(bytes.len() as u32, 1)?;
                self.assembled.contents.insert(address, &bytes);
            }
            _ if word.starts_with('.') => return Ok(None),
            _ => {
                let size = if self.image.is_thumb() && !matches!(word, "bl" | "mrs" | "msr") { 2 } else { 4 };
                let address = self.image.reserve(size, 1)?;
                self.pending.push((line, address, Pending::Instruction { text, size }));
            }
        }
        Ok(Some(()))
    }
}

fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let starts_comment = |character: char| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == '@' && !is_quoted
    };
    line.split(starts_comment).next().unwrap_or(line)
}

fn unescape(quoted: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (quoted.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => ((a & 3) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', ..] | [] => return None,
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Some(bytes)
}
