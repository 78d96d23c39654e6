//! Prints what the parser made of a module, without spans, so that two sources can be compared.

use crate::ir::{self, Abi, Body, Constant, Module, Operation, SymbolKind, Terminator, ValueId, ValueKind};

pub fn listing(source: &str) -> String {
    let module = ir::parse(source).unwrap_or_else(|error| panic!("{}", error.render("test.ll", source)));
    let mut text = String::new();
    for symbol in &module.symbols {
        let name = &symbol.asm_name;
        text += &match &symbol.kind {
            SymbolKind::Declared { .. } | SymbolKind::Label { .. } => continue,
            SymbolKind::Refused(error) => format!("{name}: {error}\n"),
            SymbolKind::Alias { target, offset } => format!("{name} = {}{offset:+}\n", module[*target].asm_name),
            SymbolKind::Variable(it) => {
                format!("{name}: {} bytes, align {}, {:?}\n", it.size, symbol.align, it.contents)
            }
            SymbolKind::Function(function) => match &function.body {
                Ok(body) => format!("{name}{}", Lister { module: &module, body }.function()),
                Err(error) => format!("{name}: {error}\n"),
            },
        };
    }
    text
}

struct Lister<'a> {
    module: &'a Module,
    body: &'a Body,
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn abi(abi: Abi) -> String {
    let words = [(abi.zeroext, "zeroext "), (abi.signext, "signext "), (abi.sret, "sret ")];
    let byval = abi.byval.map(|byval| format!("byval({}, align {}) ", byval.size, byval.align));
    byval.unwrap_or_default() + &words.iter().filter(|word| word.0).map(|word| word.1).collect::<String>()
}

impl Lister<'_> {
    fn value(&self, value: ValueId) -> String {
        let leaf = |leaf: &Constant| match leaf {
            Constant::Int(value) => format!("{value:?}"),
            Constant::Undef => "undef".into(),
            Constant::Address { symbol, offset } => format!("{}{offset:+}", self.module[*symbol].asm_name),
        };
        match &self.body[value].kind {
            ValueKind::Local(name) => format!("%{name}"),
            ValueKind::Constant(leaves) if leaves.len() == 1 => leaf(&leaves[0]),
            ValueKind::Constant(leaves) => format!("{{{}}}", commas(leaves.iter().map(leaf))),
        }
    }

    fn function(&self) -> String {
        let parameters = commas(self.body.parameters.iter().map(|it| abi(it.abi) + &self.value(it.value)));
        let mut text = format!("({parameters})\n");
        for block in &self.body.blocks {
            text += &format!("{}:\n", block.name);
            for phi in &block.phis {
                let entry =
                    |&(from, value): &(ir::BlockId, _)| format!("{} from {}", self.value(value), self.body[from].name);
                text += &format!("  {} = phi {}\n", self.value(phi.result), commas(phi.incoming.iter().map(entry)));
            }
            for instruction in &block.instructions {
                let result = instruction.result.map(|result| self.value(result) + " = ").unwrap_or_default();
                text += &format!("  {result}{}\n", self.operation(&instruction.operation).trim_end());
            }
            let word = if matches!(block.terminator, Terminator::Return(_)) { "ret" } else { "go" };
            let operand = block.terminator.operand().map(|value| self.value(value));
            let targets = block.terminator.successors().into_iter().map(|to| self.body[to].name.to_string());
            text += format!("  {word} {}", commas(operand.into_iter().chain(targets))).trim_end();
            text += "\n";
        }
        text
    }

    fn operation(&self, operation: &Operation) -> String {
        let head = match operation {
            Operation::Binary { operator, flags, .. } => {
                let words = flags.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase()));
                format!("{operator:?}{}", words.collect::<String>())
            }
            Operation::Compare { predicate, .. } => format!("{predicate:?}"),
            Operation::Cast { cast, .. } => format!("{cast:?}"),
            Operation::Copy(_) => "Copy".into(),
            Operation::Freeze(_) => "Freeze".into(),
            Operation::Select { .. } => "Select".into(),
            Operation::VaArg { .. } => "VaArg".into(),
            Operation::Address { offset, indices, .. } => {
                format!("Address {offset:+} scales {:?}", indices.iter().map(|index| index.1).collect::<Vec<_>>())
            }
            Operation::Load { align, volatile, .. } => format!("Load align {align} volatile {volatile}"),
            Operation::Store { align, volatile, .. } => format!("Store align {align} volatile {volatile}"),
            Operation::Alloca { size, align, .. } => format!("Alloca {size} align {align}"),
            Operation::Extract { leaves, .. } => format!("Extract {leaves:?}"),
            Operation::Insert { leaves, .. } => format!("Insert {leaves:?}"),
            Operation::Intrinsic { intrinsic, .. } => format!("{intrinsic:?}"),
            Operation::Call(call) => {
                let arguments = commas(call.arguments.iter().map(|it| abi(it.abi) + &self.value(it.value)));
                let tail = if call.tail { "tail " } else { "" };
                return format!("{tail}Call {}{}({arguments})", abi(call.result_abi), self.value(call.callee));
            }
            Operation::Float { operation, flags, .. } => format!("{operation:?} {:#x}", flags.bits()),
            other => format!("{other:?}").split([' ', '(']).next().unwrap().into(),
        };
        format!("{head} {}", commas(operation.operands().into_iter().map(|value| self.value(value))))
    }
}
