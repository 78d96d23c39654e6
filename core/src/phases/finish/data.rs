//! Prints global variables. `.short` and `.long` leave the byte order of a word to the assembler;
//! we order the pieces of anything wider or odder.

use std::collections::BTreeMap;

use super::symbols::{Directives, visibility, with_offset};
use crate::ir::{Datum, Linkage, Symbol, SymbolId, SymbolKind, Variable};
use crate::support::error::{Error, Result};
use crate::support::int::Int;

const DEFAULT_PRIORITY: u32 = 65535;

impl Directives<'_> {
    pub(super) fn variable(&self, symbol: &Symbol, variable: &Variable) -> Result<String> {
        let name = &symbol.asm_name;
        let size = variable.size;
        match (&*symbol.name, symbol.section.as_deref()) {
            ("llvm.global_ctors", _) => return Ok(self.routines(".init_array", variable)),
            ("llvm.global_dtors", _) => return Ok(self.routines(".fini_array", variable)),
            // These only keep things from being deleted.
            ("llvm.used" | "llvm.compiler.used", _) | (_, Some("llvm.metadata")) => return Ok(String::new()),
            (_, Some(".bss")) if !variable.contents.is_empty() => {
                return Err(Error::at(symbol.span, "a variable in the section `.bss` must start as zero"));
            }
            (_, None) if symbol.linkage == Linkage::Common => {
                let common = format!("\t.comm\t{name},{},{}\n", size.max(1), symbol.align);
                return Ok(format!("\n{}{}{common}", visibility(symbol), self.type_of(symbol, "object")));
            }
            _ => {}
        }
        let mut text = format!("{}{name}:\n", self.preamble(symbol, symbol.align, "object"));
        let mut end = 0;
        for (offset, datum) in &variable.contents {
            text += &zeros(offset - end);
            text += &self.datum(symbol, datum)?;
            end = offset + datum.size();
        }
        Ok(format!("{text}{}\t.size\t{name}, {size}\n", zeros(size - end)))
    }

    fn datum(&self, owner: &Symbol, datum: &Datum) -> Result<String> {
        Ok(match *datum {
            Datum::Int(ref value) => self.integer(value),
            Datum::Bytes(ref bytes) => bytes.chunks(64).map(ascii).collect(),
            Datum::Address { symbol, minus, offset, bytes } => {
                let mut address = self.module[symbol].asm_name.to_string();
                if let Some(minus) = minus {
                    self.check_difference(owner, symbol, minus)?;
                    address = format!("{address}-{}", self.module[minus].asm_name);
                }
                let word = format!("\t.long\t{}\n", with_offset(&address, offset));
                let padding = zeros(bytes - 4);
                if self.is_big_endian { padding + &word } else { word + &padding }
            }
        })
    }

    fn integer(&self, value: &Int) -> String {
        let bytes = value.width().div_ceil(8);
        let (directive, bits) = match bytes {
            _ if bytes.is_multiple_of(4) => ("long", 32),
            _ if bytes.is_multiple_of(2) => ("short", 16),
            _ => ("byte", 8),
        };
        let piece = |index| format!("\t.{directive}\t{}\n", value.lshr(index * bits).zext(bits).low_u128());
        let pieces = (0..bytes * 8 / bits).map(piece);
        if self.is_big_endian { pieces.rev().collect() } else { pieces.collect() }
    }

    /// An object file can say "this far from here", and an assembler can measure within one section.
    fn check_difference(&self, owner: &Symbol, plus: SymbolId, minus: SymbolId) -> Result<()> {
        let section = |symbol: &Symbol| {
            let symbol = match symbol.kind {
                SymbolKind::Alias { target, .. } | SymbolKind::Label { function: target } => &self.module[target],
                _ => symbol,
            };
            let is_placed = matches!(symbol.kind, SymbolKind::Variable(_) | SymbolKind::Function(_));
            if is_placed && symbol.linkage != Linkage::Common {
                Some(self.sections.directive_for(symbol))
            } else {
                None
            }
        };
        let plus = &self.module[plus];
        let minus = &self.module[minus];
        let is_measurable = plus.linkage != Linkage::Weak && minus.linkage != Linkage::Weak;
        match section(minus) {
            from @ Some(_) if from == section(owner) || (is_measurable && from == section(plus)) => Ok(()),
            _ => {
                let message = format!("the linker cannot subtract `@{}`, which is in another section", minus.name);
                Err(Error::at(owner.span, message))
            }
        }
    }

    /// The routines to run at start or at exit, from an array of `{ i32 priority, ptr routine, ptr key }`.
    /// A routine is dropped if the linker drops its key.
    fn routines(&self, section: &str, list: &Variable) -> String {
        let fields: BTreeMap<u32, &Datum> = list.contents.iter().map(|(offset, datum)| (*offset, datum)).collect();
        let symbol_at = |offset: u32| match fields.get(&offset) {
            Some(Datum::Address { symbol, .. }) => Some(&self.module[*symbol]),
            _ => None,
        };
        let mut text = String::new();
        for start in fields.keys().filter(|&offset| offset % 12 == 4).map(|offset| offset - 4) {
            let Some(routine) = symbol_at(start + 4) else { continue };
            let name = match fields.get(&start) {
                Some(Datum::Int(priority)) => match priority.to_u32() {
                    Some(priority @ ..DEFAULT_PRIORITY) => format!("{section}.{priority:05}"),
                    _ => section.into(),
                },
                _ => format!("{section}.00000"),
            };
            let section =
                self.sections.plain_directive(&name, symbol_at(start + 8).and_then(|key| key.comdat.as_deref()));
            text +=
                &format!("\n{section}\t.p2align\t2\n\t.long\t{}{}\n", routine.asm_name, self.info.constructor_suffix);
        }
        text
    }
}

fn zeros(count: u32) -> String {
    if count == 0 { String::new() } else { format!("\t.zero\t{count}\n") }
}

fn ascii(bytes: &[u8]) -> String {
    let mut text = String::from("\t.ascii\t\"");
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            b'\n' => text += "\\n",
            b' '..=b'~' => text.push(byte.into()),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    text + "\"\n"
}
