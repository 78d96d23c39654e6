//! Lays out the compiler's own assembly text in memory: instructions, literal pools, jump tables and variables.
//!
//! Instructions take their true sizes, since jump tables count in bytes, but are never encoded. Sections
//! are ignored, so everything lies in the order of the text. A line that a real assembler would reject is an error.
//! But in the source's own assembly it may be one that we do not know, so it stops only a run that reaches it.

use rustc_hash::FxHashMap;

use super::expression::{LocalLabels, evaluate};
use crate::ir::Module;
use crate::run::image::{Contents, Image};
use crate::run::value::to_bytes;
use crate::support::error::{Error, Result};
use crate::support::int::Int;
use crate::target::emulation::{AssembledInstr, Directive, split_operands};

#[derive(Default)]
pub struct Assembled {
    /// By address.
    pub code: FxHashMap<u32, PlacedInstr>,
    pub contents: Contents,
}

pub struct PlacedInstr {
    /// The error is the text of a line of inline assembly that is not known.
    pub instruction: std::result::Result<Box<dyn AssembledInstr>, String>,
    /// Counted from 0.
    pub line: u32,
}

#[derive(Clone, Copy)]
struct AssemblyLine<'a> {
    /// Counted from 0.
    number: u32,
    /// Without its comment.
    text: &'a str,
    is_inline_asm: bool,
}

impl AssemblyLine<'_> {
    fn rejected(self, reason: &str) -> Error {
        let text = self.text.replace('\t', " ");
        Error::new(format!("line {} of the assembly, `{text}`, cannot be assembled: {reason}", self.number + 1))
    }
}

/// What cannot be finished until every label is known.
enum Pending<'a> {
    Instruction,
    Number { text: &'a str, size: u32 },
    Alias { name: &'a str, text: &'a str },
}

/// The directives of every target that make no bytes.
const IGNORED: [&str; 11] =
    [".text", ".data", ".bss", ".section", ".globl", ".weak", ".hidden", ".protected", ".local", ".type", ".size"];
const NO_VALUE: &str = "an expression has no value";

/// Defines the text's symbols in the image, and then places the rest of the module's.
pub fn assemble(text: &str, module: &Module, image: &mut Image) -> Result<Assembled> {
    let comment_start = image.platform.target.machine().info().asm.comment;
    let mut assembler = Assembler {
        image,
        assembled: Assembled::default(),
        pending: Vec::new(),
        next_tag: 0,
        local_labels: LocalLabels::default(),
    };
    // The comment that opened the source's own assembly, if this line is part of that.
    let mut marker = None;
    for (number, text) in (0..).zip(text.lines()) {
        match text.trim().strip_prefix(comment_start) {
            opening @ Some("APP" | "MODULE_ASM") if marker.is_none() => marker = opening,
            Some(closing) if marker.is_some() && closing.strip_prefix("NO_") == marker => marker = None,
            _ if marker == Some("MODULE_ASM") => {}
            _ => assembler.lay_out(AssemblyLine {
                number,
                text: without_comment(text, comment_start).trim(),
                is_inline_asm: marker.is_some(),
            })?,
        }
    }
    assembler.define_aliases()?;

    // The text of a module that has an error may lack its variables.
    let text_end = assembler.image.end;
    assembler.image.place(module)?;
    assembler.assembled.contents.adopt(&assembler.image.contents, text_end);

    for (line, address, item) in std::mem::take(&mut assembler.pending) {
        assembler.finish(line, address, item)?;
    }
    Ok(assembler.assembled)
}

struct Assembler<'a, 'i> {
    image: &'i mut Image,
    assembled: Assembled,
    /// Each with its address.
    pending: Vec<(AssemblyLine<'a>, u32, Pending<'a>)>,
    /// The low bits of the next label.
    next_tag: u32,
    local_labels: LocalLabels,
}

impl<'a> Assembler<'a, '_> {
    fn lay_out(&mut self, line: AssemblyLine<'a>) -> Result<()> {
        let first_word = line.text.split_whitespace().next().unwrap_or_default();
        let is_harmless = self.image.platform.processor.directive(first_word) == Some(Directive::MakesNoBytes);
        if line.is_inline_asm
            && let Some(label) = line.text.strip_suffix(':')
        {
            self.local_labels.define(label, self.image.end);
            Ok(())
        } else if let Some(label) = line.text.strip_suffix(':') {
            if self.image.address_of(label).is_some() {
                return Err(line.rejected("the label is already defined"));
            }
            self.image.define(label, self.image.end | self.next_tag);
            self.next_tag = 0;
            Ok(())
        } else if line.text.starts_with('.') && (!line.is_inline_asm || is_harmless) {
            self.directive(line)
        } else if line.text.is_empty() {
            Ok(())
        } else {
            self.defer(line, self.image.platform.processor.instruction_size(line.text), Pending::Instruction)
        }
    }

    fn directive(&mut self, line: AssemblyLine<'a>) -> Result<()> {
        let processor = self.image.platform.processor;
        let (name, rest) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
        let own = processor.directive(name);
        let number = |text: &str| text.parse::<u32>().map_err(|_| line.rejected("a number is expected"));
        match (name, &split_operands(rest)[..]) {
            _ if IGNORED.contains(&name) || own == Some(Directive::MakesNoBytes) => {}
            (_, []) if own == Some(Directive::MarksFunction) => self.next_tag = processor.code_tag(),
            (_, &[alias, text]) if name == ".set" || own == Some(Directive::DefinesAlias) => {
                self.defer(line, 0, Pending::Alias { name: alias, text })?;
            }
            (".long" | ".short" | ".byte", numbers) => {
                let size = match name {
                    ".long" => 4,
                    ".short" => 2,
                    _ => 1,
                };
                for text in numbers {
                    self.defer(line, size, Pending::Number { text, size })?;
                }
            }
            (".p2align", [power, ..]) => {
                let align = 1_u32.checked_shl(number(power)?).ok_or_else(|| line.rejected("the power is too large"))?;
                self.image.reserve(0, align)?;
            }
            (".zero", [size]) => {
                self.image.reserve(number(size)?, 1)?;
            }
            (".comm", [symbol, size, align]) => {
                let address = self.image.reserve(number(size)?, number(align)?)?;
                self.image.define(symbol, address);
            }
            (".ascii", _) if let Some(bytes) = unescape(rest.trim()) => {
                let address = self.image.reserve(bytes.len() as u32, 1)?;
                self.assembled.contents.insert(address, &bytes);
            }
            _ => return Err(line.rejected("no directive has this name and these operands")),
        }
        Ok(())
    }

    fn defer(&mut self, line: AssemblyLine<'a>, size: u32, item: Pending<'a>) -> Result<()> {
        let address = self.image.reserve(size, 1)?;
        self.pending.push((line, address, item));
        Ok(())
    }

    fn define_aliases(&mut self) -> Result<()> {
        for (line, _, item) in &self.pending {
            if let Pending::Alias { name, text } = item {
                let address = evaluate(text, &mut |name| self.image.address_of(name));
                self.image.define(name, address.ok_or_else(|| line.rejected(NO_VALUE))?);
            }
        }
        Ok(())
    }

    fn finish(&mut self, line: AssemblyLine, address: u32, item: Pending) -> Result<()> {
        let processor = self.image.platform.processor;
        // Any symbol may be defined in another file, except a local label.
        let mut symbol = |name: &str| {
            if line.is_inline_asm {
                self.local_labels.find(name, address).or_else(|| self.image.address_of(name))
            } else if name.starts_with(".L") {
                self.image.address_of(name)
            } else {
                self.image.declare(name).ok()
            }
        };
        let mut value_of = |text: &str| processor.relocated(text, &mut |text| evaluate(text, &mut symbol));
        match item {
            Pending::Instruction => {
                let instruction = match processor.assemble(line.text, address, &mut value_of) {
                    Ok(instruction) => Ok(instruction),
                    Err(_) if line.is_inline_asm => Err(line.text.replace('\t', " ")),
                    Err(reason) => return Err(line.rejected(reason)),
                };
                self.assembled.code.insert(address, PlacedInstr { instruction, line: line.number });
            }
            Pending::Number { text, size } => {
                let word = Int::new(32, value_of(text).ok_or_else(|| line.rejected(NO_VALUE))?.into());
                let number = word.zext(8 * size);
                if number.zext(32) != word && number.sext(32) != word {
                    return Err(line.rejected("the number does not fit"));
                }
                self.assembled.contents.insert(address, &to_bytes(&number, self.image.platform.is_big_endian));
            }
            Pending::Alias { .. } => {}
        }
        Ok(())
    }
}

fn without_comment<'a>(line: &'a str, comment_start: &str) -> &'a str {
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, character) in line.char_indices() {
        if line[at..].starts_with(comment_start) && !is_quoted {
            return &line[..at];
        }
        if character == '"' && !is_escaped {
            is_quoted = !is_quoted;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    line
}

fn unescape(quoted: &str) -> Option<Vec<u8>> {
    let mut rest = quoted.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                (64 * (a - b'0') + 8 * (b - b'0') + (c - b'0'), 4)
            }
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
