//! A test program in two halves: the *subject*, which both compilers compile, and its *partner*, which llc
//! always does. So every call between them crosses from one compiler's code to the other's.

use crate::code::Shape;
use crate::partner::{self, Parameter, Signature};

const DIVIDER: &str = "; ---- llc compiles what follows ----\n";

/// What `harness.c` offers to both halves.
const HARNESS: &str = "
@memory = external global [1024 x i8], align 64
@outputs = external global [4096 x i8], align 64
@checked_function = external global ptr
declare void @checked_call()
declare void @start_round(i32)
declare ptr @next_input()
declare void @observe(i32, ptr, i32)
declare void @observe_alignment(ptr, i32)
";

#[derive(Default)]
pub struct Program {
    pub subject: String,
    pub partner: String,
    /// The partner has a `@drive.NAME` for each of these.
    pub functions: Vec<String>,
}

/// The harness's declarations that a text uses and lacks.
fn with_declarations(text: &str) -> String {
    let is_needed = |line: &&str| {
        let name = line.split_once('@').map_or("", |(_, rest)| rest.split([' ', '(']).next().unwrap_or(rest));
        let is_used = text.match_indices(&format!("@{name}")).any(|(at, found)| {
            !text[at + found.len()..].starts_with(|next: char| next.is_alphanumeric() || "._".contains(next))
        });
        !name.is_empty() && is_used && !text.contains(line)
    };
    HARNESS.lines().filter(is_needed).fold(text.into(), |text: String, line| text + line + "\n")
}

impl Program {
    pub fn join(parts: impl Iterator<Item = Program>) -> Program {
        parts.fold(Program::default(), |mut all, part| {
            all.subject += &part.subject;
            all.partner += &part.partner;
            all.functions.extend(part.functions);
            all
        })
    }

    pub fn subject_module(&self) -> String {
        with_declarations(&self.subject)
    }

    pub fn partner_module(&self) -> String {
        let drivers: String = self.functions.iter().map(|name| format!("ptr @drive.{name}, ")).collect();
        let table = format!("@drivers = constant [{} x ptr] [{drivers}ptr null]\n", self.functions.len() + 1);
        with_declarations(&self.partner) + &table
    }

    pub fn to_file(&self) -> String {
        format!("{}\n{DIVIDER}{}", self.subject_module(), self.partner)
    }

    /// Reads what `to_file` wrote, or a plain module: see `regressions/README.md`.
    pub fn read(text: &str) -> Program {
        if let Some((subject, partner)) = text.split_once(DIVIDER) {
            let name = |line: &str| Some(line.strip_prefix("define void @drive.")?.split_once('(')?.0.into());
            let functions = partner.lines().filter_map(name).collect();
            return Program { subject: subject.into(), partner: partner.into(), functions };
        }
        let mut program = Program { subject: format!("{text}\n"), ..Program::default() };
        let is_public = |header: &&str| !header.starts_with("internal") && !header.starts_with("private");
        for header in text.lines().filter_map(|line| line.strip_prefix("define ")).filter(is_public) {
            let (name, signature) = read_header(header).unwrap_or_else(|| panic!("cannot call `define {header}`"));
            program.partner += &partner::driver(name, &signature, program.functions.len() as u32, &[]);
            program.functions.push(name.into());
        }
        assert!(!program.functions.is_empty(), "a regression file needs a public function");
        program
    }
}

fn read_header(header: &str) -> Option<(&str, Signature)> {
    let parameter = |text: &str| {
        let shape = text.split_whitespace().find_map(|word| match word {
            "ptr" => Some(Shape::Pointer),
            _ => word.strip_prefix('i')?.parse().ok().map(Shape::Int),
        });
        let extension = ["zeroext", "signext"].into_iter().find(|word| text.contains(word));
        shape.filter(|_| !text.contains(['{', '['])).map(|shape| Parameter { shape, extension })
    };
    let (result, rest) = header.split_once('@')?;
    let (name, rest) = rest.split_once('(')?;
    let parameters = rest.split_once(')')?.0.split_terminator(',').map(parameter).collect::<Option<_>>()?;
    let result = if result.contains("void") { None } else { Some(parameter(result)?) };
    Some((name, Signature { result, parameters, variadic: None }))
}
