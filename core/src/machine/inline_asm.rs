//! Inline assembly, once its constraints are settled: text with gaps for registers.
//!
//! The compiler never reads the text. All that it knows is which registers go in, which come out, and which are spoiled.

use std::sync::{Arc, LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::{Effects, InstrDesc, MachineInstr, MachineOperand, PhysReg, RegSet, Role};

/// No instruction of any target is longer.
const MOST_BYTES_PER_LINE: u32 = 4;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AsmTemplate {
    /// As the IR has it.
    pub source: Arc<str>,
    pub pieces: Vec<AsmPiece>,
    /// One for each word of each operand, with the outputs first.
    pub registers: Vec<AsmRegister>,
    /// Whether the operands must be in just those registers. If not, the allocator chooses.
    pub is_fixed: bool,
    pub clobbers: RegSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AsmPiece {
    Text(String),
    /// An index into the template's registers.
    Register(usize),
    /// A number that no other copy of the text has, for use in labels.
    UniqueNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AsmRegister {
    pub role: AsmRole,
    /// One that meets the constraint. The interpreters use it even where the allocator is free to choose another.
    pub register: PhysReg,
    /// The same, unless values may not live there. Then the value travels in this one, and is moved at the last moment.
    pub carrier: PhysReg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AsmRole {
    Output,
    /// It is written before all the inputs have been read.
    EarlyOutput,
    Input,
    /// An input in the register of the output at this index.
    Tied(usize),
}

impl AsmRole {
    pub fn is_output(self) -> bool {
        matches!(self, AsmRole::Output | AsmRole::EarlyOutput)
    }
}

/// Each operand's role, and its register if that is fixed.
type Shape = Vec<(AsmRole, Option<PhysReg>)>;

/// A description lives for ever, so all the assembly of one shape shares one.
static DESCRIPTIONS: LazyLock<Mutex<FxHashMap<Shape, &'static InstrDesc>>> = LazyLock::new(Mutex::default);

impl AsmTemplate {
    pub fn output_count(&self) -> usize {
        self.registers.iter().filter(|operand| operand.role.is_output()).count()
    }

    /// The instruction's operands are the registers, and then the template.
    pub fn description(&self) -> &'static InstrDesc {
        let fixed = |operand: &AsmRegister| if self.is_fixed { Some(operand.carrier) } else { None };
        let mut shape: Shape = self.registers.iter().map(|operand| (operand.role, fixed(operand))).collect();
        // Mere clobbers are enough to make it fixed, and this tells it from one that has none.
        if self.is_fixed {
            shape.push((AsmRole::Input, None));
        }
        let mut descriptions = DESCRIPTIONS.lock().expect("nothing panics while it holds the lock");
        descriptions.entry(shape).or_insert_with(|| Box::leak(Box::new(self.describe())))
    }

    fn describe(&self) -> InstrDesc {
        let mut operands = Vec::new();
        for operand in &self.registers {
            operands.push(match operand.role {
                role if self.is_fixed && role.is_output() => ("output", Role::FixedDef(operand.carrier)),
                _ if self.is_fixed => ("input", Role::FixedUse(operand.carrier)),
                AsmRole::Output => ("output", Role::Def),
                AsmRole::EarlyOutput => ("output", Role::EarlyDef),
                AsmRole::Input => ("input", Role::Use),
                AsmRole::Tied(output) => ("input", Role::Tied(output)),
            });
        }
        operands.push(("text", Role::Symbol));
        let mut effects = Effects::SIDE_EFFECT | Effects::LOAD | Effects::STORE | Effects::WRITES_FLAGS;
        effects.set(Effects::FIXED_REGISTERS, self.is_fixed);
        InstrDesc {
            name: "INLINEASM",
            meaning: "Assembly from the source. Its registers are filled in last of all.",
            assembly: "",
            operands: operands.leak(),
            effects,
            clobbers: RegSet::EMPTY,
            results: self.output_count(),
        }
    }

    /// The text with these names for its registers, as one statement or one label in each line.
    pub fn lines(&self, names: &[&str], unique_number: &str, comment: &str) -> Vec<String> {
        let mut text = String::new();
        for piece in &self.pieces {
            text.push_str(match piece {
                AsmPiece::Text(piece) => piece,
                AsmPiece::Register(index) => names[*index],
                AsmPiece::UniqueNumber => unique_number,
            });
        }
        let mut lines = Vec::new();
        for mut statement in text.lines().flat_map(|line| statements(line, comment)) {
            while let Some((label, rest)) = statement.split_once(':')
                && is_label(label.trim())
            {
                lines.push(format!("{}:", label.trim()));
                statement = rest;
            }
            if !statement.trim().is_empty() {
                lines.push(statement.trim().to_owned());
            }
        }
        lines
    }

    /// What branches around it must allow for. As in LLVM's `getInlineAsmLength`, only `.space` is understood.
    pub fn most_bytes(&self, comment: &str) -> u32 {
        let moves = self.registers.iter().filter(|operand| operand.carrier != operand.register).count() as u32;
        let mut bytes = moves * MOST_BYTES_PER_LINE;
        for line in self.lines(&vec!["register"; self.registers.len()], "0", comment) {
            let space = line.strip_prefix(".space").and_then(|rest| rest.split(',').next()?.trim().parse().ok());
            bytes = bytes.saturating_add(space.unwrap_or(MOST_BYTES_PER_LINE));
        }
        bytes.min(1 << 28)
    }
}

/// Splits a line at each `;` that is in no string and no comment.
fn statements<'a>(line: &'a str, comment: &str) -> Vec<&'a str> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (at, character) in line.char_indices() {
        let rest = &line[at..];
        match character {
            '"' if !line[..at].ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if rest.starts_with(comment) || rest.starts_with("//") => break,
            ';' => {
                statements.push(&line[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    statements.push(&line[start..]);
    statements
}

fn is_label(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._$".contains(letter))
}

impl MachineInstr {
    pub fn inline_asm(&self) -> Option<&AsmTemplate> {
        if let Some(MachineOperand::Asm(template)) = self.operands.last() { Some(template) } else { None }
    }
}
