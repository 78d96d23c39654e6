//! Chooses the name by which the assembler knows each symbol.

use rustc_hash::FxHashSet;

use super::{Linkage, Symbol};
use crate::support::error::{Error, Result};

/// How the labels that the back end makes go on after `.L`. A number follows.
const LABEL_PREFIXES: [&str; 5] = ["BB", "CPI", "JTI", "func_end", "tmp"];

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}

/// Puts a name in quotes if it needs them.
pub fn quoted(name: &str) -> String {
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '_' | '.'));
    if starts_well && name.chars().all(is_plain) { name.into() } else { format!("\"{name}\"") }
}

/// Whether both assemblers read the name as itself, given quotes.
fn can_be_spelt(name: &str) -> bool {
    let is_own_label = LABEL_PREFIXES.iter().any(|prefix| {
        let rest = name.strip_prefix(".L").and_then(|rest| rest.strip_prefix(prefix));
        rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    });
    !is_own_label
        && !matches!(name, "" | "." | ".text" | ".data" | ".bss" | ".rodata")
        && !name.contains(|character: char| character.is_control() || matches!(character, '"' | '\\' | '\u{fffd}'))
}

/// Turns each `asm_name` from the name that the source wants into the one that is printed.
pub fn assign(symbols: &mut [Symbol]) -> Result<()> {
    // A leading byte 1 asks for the name exactly as it is.
    let wanted = |symbol: &Symbol| match symbol.asm_name.strip_prefix('\x01') {
        Some(exact) => exact.to_string(),
        None if symbol.linkage == Linkage::Private => format!(".L{}", symbol.asm_name),
        None => symbol.asm_name.to_string(),
    };
    let (locals, shared): (Vec<_>, Vec<_>) = symbols.iter_mut().partition(|symbol| symbol.linkage.is_local());
    let mut taken = FxHashSet::default();
    for symbol in shared {
        let name = wanted(symbol);
        if !can_be_spelt(&name) {
            return Err(Error::at(symbol.span, "an assembler cannot spell this name"));
        }
        symbol.asm_name = quoted(&name).into();
        taken.insert(name);
    }
    // No other file sees a local symbol, so it may be renamed.
    for (number, symbol) in locals.into_iter().enumerate() {
        let mut name = wanted(symbol);
        if !can_be_spelt(&name) {
            let prefix = if symbol.linkage == Linkage::Private { ".L" } else { "" };
            name = format!("{prefix}__renamed_{number}");
        }
        while taken.contains(&name) {
            name = format!("{name}.{number}");
        }
        symbol.asm_name = quoted(&name).into();
        taken.insert(name);
    }
    Ok(())
}
