//! The finished assembly as a panel shows it, with each line sorted, so that the page need not read assembly.

use serde::Serialize;

use super::hexadecimal::hexadecimal_in_assembly;
use crate::machine::{AsmInfo, BlockId, MachineFunction, MachineInstr};
use crate::trace::Trace;

/// The directives that put bytes in the program. The others only instruct the assembler.
const DATA_DIRECTIVES: &[&str] = &[".byte", ".short", ".long", ".quad", ".zero", ".ascii", ".comm", ".set", ".inst"];

/// A function, a variable, or the directives that open or close the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AssemblySection {
    /// The index of the function whose code this is.
    pub function: Option<usize>,
    /// In the whole assembly, from 0.
    pub first_line: usize,
    /// Its lines, made narrow enough for a panel. One text crosses to the page much sooner than many.
    pub text: String,
    /// By line.
    pub kinds: Vec<LineKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LineKind {
    Label,
    Instruction,
    Data,
    /// It tells a learner nothing, and is left to the export.
    Hidden,
}

/// The sections that have anything to show.
pub(super) fn sections(trace: &Trace) -> Vec<AssemblySection> {
    let mut compiled = trace.functions.iter().enumerate().filter(|(_, function)| function.error.is_none()).peekable();
    let Some(asm) = compiled.peek().map(|(_, function)| function.machine.asm) else { return Vec::new() };
    let mut sections = Vec::new();
    let mut first_line = 0;
    for text in trace.assembly.split("\n\n") {
        let function =
            compiled.next_if(|(_, function)| function.assembly.trim() == text.trim()).map(|(index, _)| index);
        let kinds: Vec<LineKind> = text.lines().map(|line| LineKind::of(line, asm)).collect();
        let length = kinds.len();
        if kinds.iter().any(|kind| *kind != LineKind::Hidden) {
            let lines: Vec<String> = text.lines().map(|line| narrowed(line, asm)).collect();
            sections.push(AssemblySection { function, first_line, text: lines.join("\n"), kinds });
        }
        first_line += length + 1;
    }
    sections
}

/// Where each function starts in the module's assembly, as a line from 0.
pub(super) fn first_lines(trace: &Trace) -> Vec<usize> {
    let mut rest = &*trace.assembly;
    let mut line = 0;
    let mut first_lines = Vec::new();
    for function in &trace.functions {
        let (before, from_function) = rest.split_at(rest.find(&function.assembly).unwrap_or(0));
        line += before.matches('\n').count();
        rest = from_function;
        first_lines.push(line);
    }
    first_lines
}

pub(super) struct InstructionLine<'a> {
    /// In its function's assembly, from 0.
    pub number: usize,
    pub block: BlockId,
    pub index: u32,
    pub inst: &'a MachineInstr,
}

/// A function's assembly has its finished code's instructions in order, among labels and directives.
pub(super) fn instruction_lines<'a>(assembly: &str, code: &'a MachineFunction) -> Vec<InstructionLine<'a>> {
    let mut lines = assembly.lines().enumerate();
    let mut found = Vec::new();
    for listed in code.listing() {
        let Some(index) = listed.index else { continue };
        let inst = &code.insts(listed.block)[index as usize];
        for text in listed.text.lines() {
            if let Some((number, _)) = lines.find(|(_, line)| *line == text) {
                found.push(InstructionLine { number, block: listed.block, index, inst });
            }
        }
    }
    found
}

impl LineKind {
    pub(super) fn of(line: &str, asm: &AsmInfo) -> LineKind {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if line.is_empty() || line.strip_prefix(asm.comment) == Some(" %bb.0:") {
            // The label of a first block that has no name says nothing.
            LineKind::Hidden
        } else if !line.starts_with('\t') {
            LineKind::Label
        } else if !first_word.starts_with('.') {
            LineKind::Instruction
        } else if DATA_DIRECTIVES.contains(&first_word) {
            LineKind::Data
        } else {
            LineKind::Hidden
        }
    }
}

/// A panel has no room for a whole tab of indentation, or for a column of comments. A line that has no comment gains
/// one if it has a mask or an address.
pub(super) fn narrowed(line: &str, asm: &AsmInfo) -> String {
    let (indent, code) = match line.strip_prefix('\t') {
        Some(code) => ("  ", code),
        None => ("", line),
    };
    // A comment has no quotes, and what looks like one inside a string is always followed by a quote.
    let after_strings = code.rfind('"').map_or(1, |quote| quote + 1);
    let starts_comment = |&(at, _): &(usize, &str)| at >= after_strings && code[..at].ends_with(char::is_whitespace);
    match code.match_indices(asm.comment).find(starts_comment) {
        Some((at, _)) => [indent, code[..at].trim_end(), "  ", &code[at..]].concat(),
        None => match hexadecimal_in_assembly(line) {
            Some(hexadecimal) => [indent, code, "  ", asm.comment, " ", &hexadecimal].concat(),
            None => [indent, code].concat(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Request, TargetName};

    #[test]
    fn each_section_has_its_function_and_its_place_in_the_whole() {
        let source = r#"@note = constant [7 x i8] c"a  @ b\0A"
            define i32 @broken(i32 %n) { %f = sitofp i32 %n to half  ret i32 0 }
            define i32 @first(i32 %n) { ret i32 %n }
            define void @second() { top: br label %top2  top2: br label %top2 }"#;
        let trace = crate::trace(&Request::new(source, TargetName::Thumb1));
        let whole: Vec<&str> = trace.assembly.lines().collect();
        let mut shown = String::new();
        for section in sections(&trace) {
            for ((line, kind), number) in section.text.lines().zip(&section.kinds).zip(section.first_line..) {
                assert!(line.split_whitespace().eq(whole[number].split_whitespace()), "{line}");
                if *kind != LineKind::Hidden {
                    shown += &format!("{:?} {kind:?} {}\n", section.function, line.replace('\t', " "));
                }
            }
        }
        expect_test::expect![[r#"
            Some(1) Label first:
            Some(1) Instruction   bx lr
            Some(2) Label second:
            Some(2) Label @ %bb.0:  @ %top
            Some(2) Label .LBB2_1:  @ %top2
            Some(2) Instruction   b .LBB2_1
            None Label note:
            None Data   .ascii "a  @ b\n"
        "#]]
        .assert_eq(&shown);
    }
}
