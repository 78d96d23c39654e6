//! Machine code as text. The listing that the page shows is, after the last step, the assembly itself.

use std::fmt::{self, Write};

use super::{BlockId, FrameIndex, Function, Inst, Operand, Reg, Spill, directive};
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

impl Function {
    pub fn listing(&self) -> Vec<Line> {
        let is_target = self.branch_targets();
        let mut lines = Vec::new();
        for block in self.listed() {
            lines.push(Line { text: self.heading(block, is_target[block.index()]), block, index: None, origin: None });
            lines.extend(self.insts(block).iter().zip(0..).map(|(inst, index)| {
                let text = Text { function: self.number, inst }.to_string();
                Line { text, block, index: Some(index), origin: inst.origin }
            }));
        }
        lines
    }

    /// An instruction as it is quoted in a sentence.
    pub fn quote(&self, inst: &Inst) -> String {
        let text = Text { function: self.number, inst }.to_string();
        format!("`{}`", text.split("\t@").next().unwrap_or_default().trim().replace('\t', " "))
    }

    pub fn label(&self, block: BlockId) -> String {
        format!(".LBB{}_{}", self.number, block.0)
    }

    fn branch_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.blocks.len()];
        for operand in self.all_insts().flat_map(|inst| &inst.operands) {
            match operand {
                Operand::Block(block) if block.index() < is_target.len() => is_target[block.index()] = true,
                // A replayed function has no tables, so any block might be in this one.
                Operand::JumpTable(_) => return vec![true; self.blocks.len()],
                _ => {}
            }
        }
        is_target
    }

    fn heading(&self, block: BlockId, is_target: bool) -> String {
        let label = if is_target { self.label(block) + ":" } else { format!("@ %bb.{}:", block.0) };
        match &*self.blocks[block.index()].name {
            "" => label,
            name => format!("{label:<COMMENT_COLUMN$}@ %{}", name.escape_debug()),
        }
    }
}

/// The lines of `listing`, without the cost of keeping them apart.
impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_target = self.branch_targets();
        for block in self.listed() {
            writeln!(f, "{}", self.heading(block, is_target[block.index()]))?;
            self.insts(block).iter().try_for_each(|inst| writeln!(f, "{}", Text { function: self.number, inst }))?;
        }
        Ok(())
    }
}

impl fmt::Display for FrameIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 < 0 { write!(f, "%fixed-stack.{}", -1 - self.0) } else { write!(f, "%stack.{}", self.0) }
    }
}

struct Text<'a> {
    function: u32,
    inst: &'a Inst,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let inst = self.inst;
        if inst.instruction.assembly.is_empty() {
            return self.pseudo(f);
        }
        if !inst.is(&directive::LABEL) {
            f.write_char('\t')?;
        }
        let (mnemonic, operands) = inst.instruction.assembly.split_once(' ').unwrap_or((inst.instruction.assembly, ""));
        self.fill(mnemonic, f)?;
        if inst.sets_flags {
            f.write_char('s')?;
        }
        f.write_str(inst.only_if.unwrap_or_default())?;
        if !operands.is_empty() {
            f.write_char('\t')?;
            self.fill(operands, f)?;
        }
        // The assembly names a tied pair only once, which hides one of them until they share a register.
        for (input, result) in inst.ties().filter(|&(input, result)| inst.operands[input] != inst.operands[result]) {
            f.write_str("\t@ ")?;
            self.operand(result, f)?;
            f.write_str(" takes the register of ")?;
            self.operand(input, f)?;
        }
        match inst.spill {
            Some(Spill::Store) => f.write_str("\t@ 4-byte Spill"),
            Some(Spill::Reload) => f.write_str("\t@ 4-byte Reload"),
            None => Ok(()),
        }
    }
}

impl Text<'_> {
    /// As LLVM's dumps write it: `%3 = COPY %1`.
    fn pseudo(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let results = self.inst.instruction.def_count();
        f.write_char('\t')?;
        for index in 0..results {
            self.operand(index, f)?;
            f.write_str(if index + 1 == results { " = " } else { ", " })?;
        }
        f.write_str(self.inst.instruction.name)?;
        (results..self.inst.operands.len()).try_for_each(|index| {
            f.write_str(if index == results { " " } else { ", " })?;
            self.operand(index, f)
        })
    }

    /// Writes a template. Besides operands, it may name the implicit registers as `{reads}` or `{writes}`.
    fn fill(&self, template: &str, f: &mut fmt::Formatter) -> fmt::Result {
        for piece in template.split_inclusive('}') {
            let Some((words, name)) = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{')) else {
                f.write_str(piece)?;
                continue;
            };
            let index = self.inst.instruction.operands.iter().position(|(known, _)| *known == name);
            if name == "offset" && template.ends_with(']') && index.is_some_and(|at| self.inst.number(at) == 0) {
                continue;
            }
            f.write_str(words)?;
            match index {
                Some(index) => self.operand(index, f)?,
                None if name == "reads" => write!(f, "{}", self.inst.implicit_uses)?,
                None => write!(f, "{}", self.inst.implicit_defs)?,
            }
        }
        Ok(())
    }

    fn operand(&self, index: usize, f: &mut fmt::Formatter) -> fmt::Result {
        let choices = self.inst.instruction.operands.get(index).map_or(&[][..], |(_, role)| role.choices());
        match &self.inst.operands[index] {
            Operand::Reg(Reg::Physical(register)) => fmt::Display::fmt(register, f),
            Operand::Reg(value) => fmt::Display::fmt(value, f),
            Operand::Immediate(number) => match choices.get(*number as usize) {
                Some(choice) => f.write_str(choice),
                None => fmt::Display::fmt(number, f),
            },
            Operand::Slot(slot) => fmt::Display::fmt(slot, f),
            Operand::Symbol(name, 0) => f.write_str(name),
            Operand::Symbol(name, offset) => write!(f, "{name}{offset:+}"),
            Operand::Block(block) => write!(f, ".LBB{}_{}", self.function, block.0),
            Operand::JumpTable(table) => write!(f, "%jump-table.{table}"),
        }
    }
}
