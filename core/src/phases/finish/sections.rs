//! Chooses the section of the object file for each function and variable.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Datum, Module, Symbol, SymbolKind, quoted};

/// What a section has to allow.
#[derive(Clone, Copy, Default)]
struct SectionFlags {
    runs: bool,
    is_written: bool,
    /// Without contents, a section need take no room in the file.
    has_contents: bool,
    /// The source asks that it take none.
    is_bss: bool,
    /// The linker must keep it, even if nothing refers to it.
    is_retained: bool,
}

impl SectionFlags {
    fn usual_section(self) -> &'static str {
        match self {
            SectionFlags { runs: true, .. } => ".text",
            SectionFlags { is_written: false, .. } => ".rodata",
            SectionFlags { has_contents: true, .. } => ".data",
            SectionFlags { .. } => ".bss",
        }
    }

    fn add(&mut self, other: SectionFlags) {
        self.runs |= other.runs;
        self.is_written |= other.is_written;
        self.has_contents |= other.has_contents;
        self.is_bss |= other.is_bss;
        self.is_retained |= other.is_retained;
    }
}

pub struct Sections<'m> {
    /// An assembler wants the same flags each time that a section is named, so they cover all that is in it.
    named: FxHashMap<&'m str, SectionFlags>,
    /// The names of the symbols that `llvm.used` lists.
    retained: FxHashSet<&'m str>,
    type_prefix: char,
}

impl<'m> Sections<'m> {
    pub fn new(module: &'m Module, type_prefix: char) -> Sections<'m> {
        let mut sections = Sections { named: FxHashMap::default(), retained: retained_symbols(module), type_prefix };
        for symbol in &module.symbols {
            if let Some(name) = &symbol.section {
                let flags = sections.flags_of(symbol);
                sections.named.entry(name).or_default().add(flags);
            }
        }
        sections
    }

    fn flags_of(&self, symbol: &Symbol) -> SectionFlags {
        let is_retained = self.retained.contains(&*symbol.asm_name);
        match &symbol.kind {
            SymbolKind::Function(_) => {
                SectionFlags { runs: true, has_contents: true, is_retained, ..SectionFlags::default() }
            }
            SymbolKind::Variable(variable) => SectionFlags {
                runs: false,
                is_written: !variable.is_constant,
                has_contents: !variable.contents.is_empty(),
                is_bss: variable.is_in_bss_section,
                is_retained,
            },
            _ => SectionFlags::default(),
        }
    }

    /// The line that switches to the symbol's section.
    pub fn directive_for(&self, symbol: &Symbol) -> String {
        let comdat = symbol.comdat.as_deref();
        if let Some(name) = &symbol.section {
            return self.plain_directive(name, comdat);
        }
        let flags = self.flags_of(symbol);
        if comdat.is_none() && !flags.is_retained {
            return self.plain_directive(flags.usual_section(), None);
        }
        // The linker keeps or drops whole sections, so this symbol needs one to itself.
        let name = format!("{}.{}", flags.usual_section(), symbol.asm_name.trim_matches('"'));
        self.directive(&name, flags, comdat)
    }

    /// The line that switches to a section by its name.
    pub fn plain_directive(&self, name: &str, comdat: Option<&str>) -> String {
        self.directive(name, self.named.get(name).copied().unwrap_or_default(), comdat)
    }

    fn directive(&self, name: &str, flags: SectionFlags, comdat: Option<&str>) -> String {
        if matches!(name, ".text" | ".data" | ".bss") && comdat.is_none() {
            return format!("\t{name}\n");
        }
        // Assemblers know some names, and insist on their flags and types.
        let is = |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let array = ["init_array", "fini_array", "preinit_array"].into_iter().find(|array| is(&format!(".{array}")));
        let is_zeroed = is(".bss") || is(".noinit") || (flags.is_bss && !is(".data"));

        let mut letters = String::from("a");
        if flags.is_written || is(".data") || is_zeroed || array.is_some() {
            letters.push('w');
        }
        if flags.runs || is(".text") || matches!(name, ".init" | ".fini") {
            letters.push('x');
        }
        if flags.is_retained {
            letters.push('R');
        }
        let kind = match array {
            Some(array) => array,
            None if is(".note") => "note",
            None if is_zeroed && !flags.has_contents => "nobits",
            None => "progbits",
        };
        let name = quoted(name);
        let prefix = self.type_prefix;
        match comdat {
            Some(group) => format!("\t.section\t{name},\"{letters}G\",{prefix}{kind},{group},comdat\n"),
            None => format!("\t.section\t{name},\"{letters}\",{prefix}{kind}\n"),
        }
    }
}

fn retained_symbols(module: &Module) -> FxHashSet<&str> {
    let mut retained = FxHashSet::default();
    let list = module.symbols.iter().find(|symbol| &*symbol.name == "llvm.used");
    if let Some(Symbol { kind: SymbolKind::Variable(list), .. }) = list {
        for (_, datum) in &list.contents {
            if let Datum::Address { symbol, .. } = datum {
                retained.insert(&*module[*symbol].asm_name);
            }
        }
    }
    retained
}
