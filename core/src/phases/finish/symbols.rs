//! The directives around the code: those that open the file, and those that tell the linker about each symbol.
//!
//! A file is `opening`, then `function_header`, the body and `function_footer` for each function, then `closing`.
//! LLVM does this in `AsmPrinter.cpp`.

use std::sync::Arc;

use super::sections::Sections;
use crate::ir::{Linkage, Module, Symbol, SymbolId, SymbolKind, Visibility};
use crate::support::error::Result;
use crate::target::{AsmPrinterInfo, Target};

pub struct Directives<'m> {
    pub(super) module: &'m Module,
    pub(super) info: &'static AsmPrinterInfo,
    pub(super) is_big_endian: bool,
    comment: &'static str,
    pub(super) sections: Sections<'m>,
}

impl<'m> Directives<'m> {
    pub fn new(module: &'m Module, target: &dyn Target) -> Directives<'m> {
        let info = target.asm_printer();
        let sections = Sections::new(module, info.type_prefix);
        Directives {
            module,
            info,
            is_big_endian: target.is_big_endian(),
            comment: target.machine().info().asm.comment,
            sections,
        }
    }

    pub fn opening(&self) -> String {
        let start = self.info.file_start;
        match self.module.assembly.as_str() {
            "" => start.into(),
            // It may leave the assembler in another mode, so the opening is said again.
            own => format!("{start}\t.text\n\t{0}MODULE_ASM\n{own}\t{0}NO_MODULE_ASM\n{start}", self.comment),
        }
    }

    /// Ends with the function's label.
    pub fn function_header(&self, function: SymbolId) -> String {
        let symbol = &self.module[function];
        let wanted_align = if let SymbolKind::Function(function) = &symbol.kind { function.code_align } else { 1 };
        let preamble = self.preamble(symbol, wanted_align.max(self.info.function_align), "function");
        format!("{preamble}{}{}:\n", self.info.function_entry, symbol.asm_name)
    }

    /// What comes before the label of a function or a variable.
    pub(super) fn preamble(&self, symbol: &Symbol, align: u32, kind: &str) -> String {
        let section = self.sections.directive_for(symbol);
        format!("\n{section}{}\t.p2align\t{}\n{}", binding(symbol), align.ilog2(), self.type_of(symbol, kind))
    }

    pub(super) fn type_of(&self, symbol: &Symbol, kind: &str) -> String {
        format!("\t.type\t{},{}{kind}\n", symbol.asm_name, self.info.type_prefix)
    }

    /// `placed` has the labels of the function's blocks that its code defines. Any other needs only an address of its own.
    pub fn function_footer(&self, function: SymbolId, placed: &[Arc<str>]) -> String {
        let mut text = String::new();
        if let SymbolKind::Function(definition) = &self.module[function].kind {
            for label in definition.labels.iter().map(|label| &self.module[*label].asm_name) {
                if !placed.contains(label) {
                    text += &format!(
                        "{label}:
	.long	0
"
                    );
                }
            }
        }
        format!(
            "{text}	.size	{0}, .-{0}
",
            self.module[function].asm_name
        )
    }

    /// The variables, the aliases, and what the linker must know about the symbols that are only declared.
    pub fn closing(&self) -> Result<String> {
        let mut text = String::new();
        for symbol in &self.module.symbols {
            match &symbol.kind {
                SymbolKind::Function(_) | SymbolKind::Label { .. } => {}
                SymbolKind::Refused(error) => return Err((**error).clone()),
                SymbolKind::Variable(variable) => text += &self.variable(symbol, variable)?,
                &SymbolKind::Alias { target, offset } => text += &self.alias(symbol, &self.module[target], offset),
                SymbolKind::Declared { .. } => {
                    if symbol.linkage == Linkage::ExternWeak {
                        text += &format!("\t.weak\t{}\n", symbol.asm_name);
                    }
                    text += &visibility(symbol);
                }
            }
        }
        Ok(format!("{text}\n\t.section\t\".note.GNU-stack\",\"\",{}progbits\n", self.info.type_prefix))
    }

    fn alias(&self, alias: &Symbol, target: &Symbol, offset: i32) -> String {
        let (kind, set) = match target.kind {
            SymbolKind::Function(_) => ("function", self.info.function_alias),
            _ => ("object", ".set"),
        };
        let address = with_offset(&target.asm_name, offset);
        format!("\n{}{}\t{set}\t{}, {address}\n", binding(alias), self.type_of(alias, kind), alias.asm_name)
    }
}

pub(super) fn with_offset(address: &str, offset: i32) -> String {
    if offset == 0 { address.into() } else { format!("{address}{offset:+}") }
}

/// Who else sees a symbol that is defined here.
fn binding(symbol: &Symbol) -> String {
    let name = &symbol.asm_name;
    match symbol.linkage {
        Linkage::Private | Linkage::Internal => String::new(),
        Linkage::Weak | Linkage::ExternWeak | Linkage::Common => format!("\t.weak\t{name}\n{}", visibility(symbol)),
        Linkage::External | Linkage::Appending => format!("\t.globl\t{name}\n{}", visibility(symbol)),
    }
}

pub(super) fn visibility(symbol: &Symbol) -> String {
    match symbol.visibility {
        Visibility::Default => String::new(),
        Visibility::Hidden => format!("\t.hidden\t{}\n", symbol.asm_name),
        Visibility::Protected => format!("\t.protected\t{}\n", symbol.asm_name),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::request::TargetName;

    fn closing(source: &str, target: TargetName) -> Result<String> {
        let text = Directives::new(&crate::ir::parse(source)?, crate::targets::by_name(target)).closing()?;
        Ok(text
            .lines()
            .filter(|line| !line.contains("GNU-stack"))
            .map(|line| line.trim().replace('\t', " ") + "\n")
            .collect())
    }

    #[test]
    fn linkage_and_visibility_reach_the_linker() {
        let source = "
            @a = private constant i8 1
            @b = linkonce_odr hidden global i8 0, comdat
            @c = common global [0 x i8] zeroinitializer, align 8
            @d = protected alias i8, ptr @a
            declare extern_weak void @e()";
        expect![[r#"

            .section .rodata,"a",%progbits
            .p2align 0
            .type .La,%object
            .La:
            .byte 1
            .size .La, 1

            .section .bss.b,"awG",%nobits,b,comdat
            .weak b
            .hidden b
            .p2align 0
            .type b,%object
            b:
            .zero 1
            .size b, 1

            .type c,%object
            .comm c,1,8

            .globl d
            .protected d
            .type d,%object
            .set d, .La
            .weak e

        "#]]
        .assert_eq(&closing(source, TargetName::Arm).unwrap());
    }

    #[test]
    fn an_odd_integer_is_laid_out_in_the_target_s_byte_order() {
        let bytes = |target| {
            let text = closing("@a = global i17 u0x10203", target).unwrap();
            text.lines().filter_map(|line| line.strip_prefix(".byte ")).collect::<String>()
        };
        assert_eq!([TargetName::Arm, TargetName::Armeb].map(bytes), ["321", "123"]);
    }

    #[test]
    fn what_no_object_file_can_hold_is_refused() {
        let far =
            "@a = external global i8  @b = global i32 sub (i32 ptrtoint (ptr @b to i32), i32 ptrtoint (ptr @a to i32))";
        assert!(closing(far, TargetName::Arm).unwrap_err().message.contains("cannot subtract `@a`"));
        assert!(closing("@a = global i8 1, section \".bss\"", TargetName::Arm).unwrap_err().message.contains("zero"));
    }
}
