//! Machine code as text. The listing that the page shows is, after the last step, the assembly itself.

use std::fmt::{self, Write};

use super::{BlockId, FrameIndex, MachineFunction, MachineInstr, MachineOperand, Reg, Spill, directive};
use crate::dag::NodeId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub block: BlockId,
    /// The instruction's place in its block. A block's heading has none.
    pub index: Option<u32>,
    pub origin: Option<(BlockId, NodeId)>,
}

/// Where a comment starts, as in llc's output.
const COMMENT_COLUMN: usize = 40;

impl MachineFunction {
    pub fn listing(&self) -> Vec<Line> {
        let is_target = self.branch_targets();
        let mut lines = Vec::new();
        for block in self.listed() {
            let mut text = String::new();
            self.write_heading(block, is_target[block.index()], &mut text);
            lines.push(Line { text, block, index: None, origin: None });
            let line = |(inst, index): (&MachineInstr, _)| Line {
                text: self.text(inst),
                block,
                index: Some(index),
                origin: inst.origin,
            };
            lines.extend(self.insts(block).iter().zip(0..).map(line));
        }
        lines
    }

    /// An instruction as it is quoted in a sentence.
    pub fn quote(&self, inst: &MachineInstr) -> String {
        let text = self.text(inst);
        let code = text.find("\t@").map_or(&*text, |comment| &text[..comment]);
        ["`", &code.trim().replace('\t', " "), "`"].concat()
    }

    /// The lines of `listing`, without the cost of keeping them apart.
    pub fn assembly(&self) -> String {
        let (is_target, mut out) = (self.branch_targets(), String::new());
        out.reserve(self.blocks.iter().map(|block| COMMENT_COLUMN * (2 + block.insts.len() / 2)).sum());
        for block in self.listed() {
            self.write_heading(block, is_target[block.index()], &mut out);
            out.push('\n');
            for inst in self.insts(block) {
                Text { function: self.number, inst }.write(&mut out);
                out.push('\n');
            }
        }
        out
    }

    fn text(&self, inst: &MachineInstr) -> String {
        let mut out = String::with_capacity(COMMENT_COLUMN);
        Text { function: self.number, inst }.write(&mut out);
        out
    }

    pub fn label(&self, block: BlockId) -> String {
        format!(".LBB{}_{}", self.number, block.0)
    }

    fn branch_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.blocks.len()];
        for operand in self.all_insts().flat_map(|inst| &inst.operands) {
            match operand {
                MachineOperand::Block(block) if block.index() < is_target.len() => is_target[block.index()] = true,
                // A replayed function has no tables, so any block might be in this one.
                MachineOperand::JumpTable(_) => return vec![true; self.blocks.len()],
                _ => {}
            }
        }
        is_target
    }

    fn write_heading(&self, block: BlockId, is_target: bool, out: &mut String) {
        let (start, name) = (out.len(), &self.blocks[block.index()].name);
        match is_target {
            true => append(out, format_args!(".LBB{}_{}:", self.number, block.0)),
            false => append(out, format_args!("@ %bb.{}:", block.0)),
        }
        // Nothing refers to the first block, and a number for its name would be taken for a virtual register.
        let is_numbered_entry = block.0 == 0 && name.bytes().all(|byte| byte.is_ascii_digit());
        if !name.is_empty() && !is_numbered_entry {
            out.extend((out.len() - start..COMMENT_COLUMN).map(|_| ' '));
            append(out, format_args!("@ %{}", name.escape_debug()));
        }
    }
}

impl fmt::Display for MachineFunction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.assembly())
    }
}

fn append(out: &mut String, text: fmt::Arguments) {
    out.write_fmt(text).expect("a String has room for anything");
}

impl fmt::Display for FrameIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 < 0 { write!(f, "%fixed-stack.{}", -1 - self.0) } else { write!(f, "%stack.{}", self.0) }
    }
}

struct Text<'a> {
    function: u32,
    inst: &'a MachineInstr,
}

impl Text<'_> {
    fn write(&self, out: &mut String) {
        let inst = self.inst;
        if inst.instruction.assembly.is_empty() {
            return self.pseudo(out);
        }
        if !inst.is(&directive::LABEL) {
            out.push('\t');
        }
        let assembly = inst.instruction.assembly;
        let (mnemonic, operands) = assembly.split_at(position(assembly, b' ').unwrap_or(assembly.len()));
        self.fill(mnemonic, out);
        if inst.sets_flags {
            out.push('s');
        }
        out.extend(inst.only_if);
        if !operands.is_empty() {
            out.push('\t');
            self.fill(&operands[1..], out);
        }
        // The assembly names a tied pair only once, which hides one of them until they share a register.
        for (input, result) in inst.ties().filter(|&(input, result)| inst.operands[input] != inst.operands[result]) {
            out.push_str("\t@ ");
            self.operand(result, out);
            out.push_str(" takes the register of ");
            self.operand(input, out);
        }
        match inst.spill {
            Some(Spill::Store) => out.push_str("\t@ 4-byte Spill"),
            Some(Spill::Reload) => out.push_str("\t@ 4-byte Reload"),
            None => {}
        }
    }

    /// As LLVM's dumps write it: `%3 = COPY %1`.
    fn pseudo(&self, out: &mut String) {
        let results = self.inst.instruction.def_count();
        out.push('\t');
        for index in 0..results {
            self.operand(index, out);
            out.push_str(if index + 1 == results { " = " } else { ", " });
        }
        out.push_str(self.inst.instruction.name);
        for index in results..self.inst.operands.len() {
            out.push_str(if index == results { " " } else { ", " });
            self.operand(index, out);
        }
    }

    /// Writes a template. Besides operands, it may name the implicit registers as `{reads}` or `{writes}`.
    fn fill(&self, template: &str, out: &mut String) {
        let mut rest = template;
        while let Some(close) = position(rest, b'}')
            && let Some(open) = rest.as_bytes()[..close].iter().rposition(|byte| *byte == b'{')
        {
            let (words, name) = (&rest[..open], &rest[open + 1..close]);
            rest = &rest[close + 1..];
            let index = self.inst.instruction.operands.iter().position(|(known, _)| *known == name);
            if name == "offset" && template.ends_with(']') && index.is_some_and(|at| self.inst.number(at) == 0) {
                continue;
            }
            out.push_str(words);
            match index {
                Some(index) => self.operand(index, out),
                None if name == "reads" => append(out, format_args!("{}", self.inst.implicit_uses)),
                None => append(out, format_args!("{}", self.inst.implicit_defs)),
            }
        }
        out.push_str(rest);
    }

    fn operand(&self, index: usize, out: &mut String) {
        let choices = self.inst.instruction.operands.get(index).map_or(&[][..], |(_, role)| role.choices());
        match &self.inst.operands[index] {
            MachineOperand::Reg(Reg::Physical(register)) => out.push_str(register.name()),
            MachineOperand::Reg(value) => append(out, format_args!("{value}")),
            MachineOperand::Immediate(number) => match choices.get(*number as usize) {
                Some(choice) => out.push_str(choice),
                None => append(out, format_args!("{number}")),
            },
            MachineOperand::Slot(slot) => append(out, format_args!("{slot}")),
            MachineOperand::Symbol(name, 0) => out.push_str(name),
            MachineOperand::Symbol(name, offset) => append(out, format_args!("{name}{offset:+}")),
            MachineOperand::Block(block) => append(out, format_args!(".LBB{}_{}", self.function, block.0)),
            MachineOperand::JumpTable(table) => append(out, format_args!("%jump-table.{table}")),
        }
    }
}

/// On text this short, `str::find` spends longer getting ready than looking.
fn position(text: &str, wanted: u8) -> Option<usize> {
    text.bytes().position(|byte| byte == wanted)
}

/// The lines of some assembly, without comments, and with single spaces.
pub fn plain_lines(assembly: &str) -> impl Iterator<Item = String> {
    let words =
        |line: &str| line.split_whitespace().take_while(|word| !word.starts_with('@')).collect::<Vec<_>>().join(" ");
    assembly.lines().map(words).filter(|line| !line.is_empty())
}
