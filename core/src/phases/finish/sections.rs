//! Chooses the section of the object file for each function and variable.

use rustc_hash::FxHashMap;

use crate::ir::{Module, Symbol, SymbolKind, quoted};

/// What a section has to allow.
#[derive(Clone, Copy, Default)]
struct Needs {
    runs: bool,
    is_written: bool,
    /// Without contents, a section takes no room in the file.
    has_contents: bool,
}

impl Needs {
    fn of(symbol: &Symbol) -> Needs {
        match &symbol.kind {
            SymbolKind::Function(_) => Needs { runs: true, is_written: false, has_contents: true },
            SymbolKind::Variable(variable) => {
                Needs { runs: false, is_written: !variable.is_constant, has_contents: !variable.contents.is_empty() }
            }
            _ => Needs::default(),
        }
    }

    fn usual_section(self) -> &'static str {
        match self {
            Needs { runs: true, .. } => ".text",
            Needs { is_written: false, .. } => ".rodata",
            Needs { has_contents: true, .. } => ".data",
            Needs { .. } => ".bss",
        }
    }
}

/// An assembler wants the same flags each time that a section is named, so they cover all that is in it.
pub struct Sections<'m> {
    named: FxHashMap<&'m str, Needs>,
}

impl Sections<'_> {
    pub fn new(module: &Module) -> Sections<'_> {
        let mut named: FxHashMap<&str, Needs> = FxHashMap::default();
        for symbol in &module.symbols {
            if let Some(name) = &symbol.section {
                let (all, own) = (named.entry(name).or_default(), Needs::of(symbol));
                all.runs |= own.runs;
                all.is_written |= own.is_written;
                all.has_contents |= own.has_contents;
            }
        }
        Sections { named }
    }

    /// The line that switches to the symbol's section.
    pub fn directive_for(&self, symbol: &Symbol) -> String {
        let (own, comdat) = (Needs::of(symbol), symbol.comdat.as_deref());
        match (&symbol.section, comdat) {
            (Some(name), _) => directive(name, self.named[&**name], comdat),
            (None, Some(_)) => {
                directive(&format!("{}.{}", own.usual_section(), symbol.asm_name.trim_matches('"')), own, comdat)
            }
            (None, None) => self.plain_directive(own.usual_section(), None),
        }
    }

    /// The line that switches to a section that no symbol has asked for by name.
    pub fn plain_directive(&self, name: &str, comdat: Option<&str>) -> String {
        directive(name, self.named.get(name).copied().unwrap_or_default(), comdat)
    }
}

fn directive(name: &str, needs: Needs, comdat: Option<&str>) -> String {
    if matches!(name, ".text" | ".data" | ".bss") && comdat.is_none() {
        return format!("\t{name}\n");
    }
    // Assemblers know some names, and insist on their flags and types.
    let is = |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let array = ["init_array", "fini_array", "preinit_array"].into_iter().find(|array| is(&format!(".{array}")));
    let is_zeroed = is(".bss") || is(".noinit");
    let write = if needs.is_written || is(".data") || is_zeroed || array.is_some() { "w" } else { "" };
    let run = if needs.runs || is(".text") || matches!(name, ".init" | ".fini") { "x" } else { "" };
    let kind = match array {
        Some(array) => array,
        None if is(".note") => "note",
        None if is_zeroed && !needs.has_contents => "nobits",
        None => "progbits",
    };
    match comdat {
        Some(group) => format!("\t.section\t{},\"a{write}{run}G\",%{kind},{group},comdat\n", quoted(name)),
        None => format!("\t.section\t{},\"a{write}{run}\",%{kind}\n", quoted(name)),
    }
}
