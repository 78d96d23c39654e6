//! Writes a filled template as LLVM IR, which can be compiled, run, and shown to the learner.

use super::fillings::Filling;
use super::template::{Content, Part, Spelling, Template, spelling};
use crate::dag::{Condition, Op};
use crate::support::int::Int;

impl Template {
    /// In LLVM IR, with the name `@f`.
    pub fn function(&self, fillings: &[Filling]) -> String {
        let mut writer = FunctionWriter::default();
        let mut operands: Vec<IrOperand> = Vec::new();
        for Part { width, content } in &self.parts {
            let text = match content {
                Content::Blank(blank) => writer.filling(&fillings[*blank], *width),
                Content::Fixed(filling) => writer.filling(filling, *width),
                Content::Operation(op, parts) => {
                    let own: Vec<&IrOperand> = parts.iter().map(|part| &operands[*part]).collect();
                    writer.operation(*op, &own, *width)
                }
            };
            operands.push(IrOperand { width: *width, text });
        }
        let result = &operands[operands.len() - 1];
        let parameters = writer.parameters.join(", ");
        format!("define i{} @f({parameters}) {{\n{}  ret {}\n}}\n", result.width, writer.body, result.typed())
    }
}

struct IrOperand {
    width: u32,
    text: String,
}

impl IrOperand {
    fn typed(&self) -> String {
        format!("i{} {}", self.width, self.text)
    }
}

#[derive(Default)]
struct FunctionWriter {
    parameters: Vec<String>,
    body: String,
    instruction_count: usize,
}

/// Each method gives the text by which an instruction can use what it wrote.
impl FunctionWriter {
    fn filling(&mut self, filling: &Filling, width: u32) -> String {
        match filling {
            Filling::Argument => self.parameter(width),
            Filling::Masked(mask) => {
                let parameter = self.parameter(width);
                self.instruction(format!("and i{width} {parameter}, {}", literal(mask)))
            }
            Filling::SignFilled(amount) => {
                let parameter = self.parameter(width);
                self.instruction(format!("ashr i{width} {parameter}, {amount}"))
            }
            Filling::Constant(constant) => literal(constant),
            Filling::Comparison(condition) => predicate(*condition).to_owned(),
        }
    }

    fn operation(&mut self, op: Op, operands: &[&IrOperand], width: u32) -> String {
        let first = operands[0].typed();
        let all: Vec<String> = operands.iter().map(|operand| operand.typed()).collect();
        let all = all.join(", ");
        self.instruction(match spelling(op).expect("a template has only operations that IR can spell") {
            Spelling::Binary(name) | Spelling::Shift(name) => format!("{name} {first}, {}", operands[1].text),
            Spelling::Intrinsic(name, rest) => format!("call i{width} @llvm.{name}.i{width}({all}{rest})"),
            Spelling::Widening(name) => format!("{name} {first} to i{width}"),
            Spelling::Truncation => format!("trunc {first} to i{width}"),
            Spelling::Comparison => format!("icmp {} {first}, {}", operands[2].text, operands[1].text),
            Spelling::Select => format!("select {all}"),
        })
    }

    fn parameter(&mut self, width: u32) -> String {
        let name = format!("%a{}", self.parameters.len() + 1);
        self.parameters.push(format!("i{width} {name}"));
        name
    }

    fn instruction(&mut self, text: String) -> String {
        self.instruction_count += 1;
        let name = format!("%v{}", self.instruction_count);
        self.body += &format!("  {name} = {text}\n");
        name
    }
}

fn literal(constant: &Int) -> String {
    constant.signed().to_string()
}

fn predicate(condition: Condition) -> &'static str {
    match condition {
        Condition::Eq => "eq",
        Condition::Ne => "ne",
        Condition::Lt => "slt",
        Condition::Le => "sle",
        Condition::Gt => "sgt",
        Condition::Ge => "sge",
        Condition::Ult => "ult",
        Condition::Ule => "ule",
        Condition::Ugt => "ugt",
        Condition::Uge => "uge",
    }
}
