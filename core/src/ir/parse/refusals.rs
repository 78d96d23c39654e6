//! What to say about valid IR that is out of scope, and about text that is not IR at all.

use crate::support::error::{Error, Span};
use crate::support::text::CleanText;

const USE_THE_VIEWER: &str = "to see what LLVM does with it, paste llc's `-debug-only=isel` log into the viewer";

/// `kind` is what a person would call it, and `spelling` is how the source writes it.
pub fn unsupported(span: Span, kind: &str, spelling: &str) -> Error {
    let hint = match kind {
        EXCEPTIONS => "make the IR with clang's `-fno-exceptions`, or with rustc's `-C panic=abort`",
        THREAD_LOCAL => "make it an ordinary variable, by leaving out `thread_local`, `_Thread_local` or `__thread`",
        OTHER_FLOAT => "use `float` or `double`",
        SCALABLE_VECTOR => "use a vector of a fixed length, such as `<4 x i32>`",
        _ => USE_THE_VIEWER,
    };
    Error::at(span, format!("{kind} (`{spelling}`) is not supported")).with_hint(hint)
}

// The kinds that there is a way to avoid.
pub const EXCEPTIONS: &str = "exception handling";
pub const THREAD_LOCAL: &str = "a thread-local variable";
pub const OTHER_FLOAT: &str = "this floating-point type";
pub const SCALABLE_VECTOR: &str = "a scalable vector";

/// What a person would call an instruction that we refuse.
pub fn unsupported_opcode(opcode: &str) -> Option<&'static str> {
    Some(match opcode {
        "invoke" | "landingpad" | "resume" | "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => {
            EXCEPTIONS
        }
        "callbr" => "inline assembly that jumps to a label",
        "ptrauth" => "pointer authentication",
        _ => return None,
    })
}

/// Says what a text that does not begin like IR seems to be. `span` is its first token.
pub fn not_ir(text: &CleanText, span: Span) -> Option<Error> {
    const CLANG: &str = "clang --target=thumbv6m-none-eabi -O1 -S -emit-llvm file.c -o file.ll";
    let source = text.as_str();
    let any_line = |test: &dyn Fn(&str) -> bool| source.lines().take(500).map(str::trim).any(test);
    let any_line_starts = |starts: &[&str]| any_line(&|line| starts.iter().any(|start| line.starts_with(start)));
    let is_binary = source.contains(['\0', '\u{fffd}']);
    let is_c_line = |line: &str| {
        let code = line.split("//").next().unwrap_or(line).trim_end();
        !code.starts_with(';') && (code.ends_with(';') || code.ends_with("; }") || code.ends_with(";}"))
    };

    let (what, hint) = if is_binary && source.find("BC").is_some_and(|at| at < 32) {
        ("LLVM bitcode", format!("turn it into text with `llvm-dis file.bc`, or make text with `{CLANG}`"))
    } else if source.starts_with("\x7fELF") || source.contains("\0\0\0") {
        ("a binary file", format!("make IR with `{CLANG}`"))
    } else if source.contains('\0') {
        ("UTF-16 without a byte-order mark", "save the file as UTF-8".into())
    } else if any_line_starts(&["fn ", "pub fn ", "#![", "#[", "pub extern "]) {
        ("Rust source", "make IR with `rustc -O -C panic=abort --crate-type=lib --emit=llvm-ir file.rs`".into())
    } else if any_line_starts(&[".text", ".syntax", ".globl", ".global", ".section", ".file", ".thumb", ".arm"])
        || any_line_starts(&["bx ", "bx\t", "push {", "push\t", "mov ", "mov\t", "movs ", "movs\t", "ldr ", "ldr\t"])
    {
        ("assembly", format!("add `-emit-llvm`, as in `{CLANG}`"))
    } else if any_line_starts(&["define ", "target triple"]) {
        if !text.had_fence() {
            return None;
        }
        ("Markdown", "keep only the block of code, and leave out the words around it".into())
    } else if any_line_starts(&["#include", "#define", "#if", "#pragma"]) || any_line(&is_c_line) {
        ("C source", format!("make IR with `{CLANG}`"))
    } else {
        return None;
    };
    Some(Error::at(span, format!("this seems to be {what}, not LLVM IR as text")).with_hint(hint))
}
