//! How a programmer who has never seen IR would name an operation.

use crate::dag::Op;

/// Without its article.
pub(super) fn noun(op: Op) -> String {
    use Op::*;
    let noun = match op {
        Add | Fadd => "add",
        Sub | Fsub => "subtraction",
        Mul | Mulhu | Mulhs | Fmul => "multiply",
        UmulLohi | SmulLohi => "long multiply",
        Udiv | Sdiv | Udivrem | Sdivrem | Fdiv => "division",
        Urem | Srem => "remainder",
        Shl => "left shift",
        Srl | Sra => "right shift",
        Rotr => "rotation",
        ZeroExtend | SignExtend | AnyExtend | SignExtendInreg => "extension",
        Truncate => "truncation",
        FpExtend | FpRound | FpToSint | FpToUint | SintToFp | UintToFp => "conversion",
        Fneg => "negation",
        Setcc => "comparison",
        Select | SelectCc => "choice",
        Load => "load",
        Store => "store",
        Br | Brcond | BrCc | BrJt | Brind => "branch",
        Constant => "constant",
        GlobalAddress | FrameIndex => "address",
        _ => return format!("`{op}` node"),
    };
    noun.to_owned()
}

/// An instruction of the IR as the subject of a sentence, if that says more than its node's operation does.
/// `header` is the line that defines its function.
pub(super) fn description(instruction: &str, header: &str) -> Option<String> {
    if let Some(expression) = expression(instruction, header) {
        return Some(format!("`{expression}`"));
    }
    let named = |word: &str| match word {
        "getelementptr" => Some("The sum for the address"),
        "ret" => Some("The return"),
        // Most intrinsics become a node of their own, and no call.
        "call" if !instruction.contains("@llvm.") => Some("The call"),
        _ => None,
    };
    let mut opening_words = instruction.split_whitespace().take_while(|word| !word.ends_with(',') && *word != "ptr");
    opening_words.find_map(named).map(str::to_owned)
}

/// `x / 10` for `%q = udiv i32 %x, 10`. `None` unless the instruction has an operator in C, and plain operands.
fn expression(instruction: &str, header: &str) -> Option<String> {
    let (_, operation) = instruction.split_once('=')?;
    let words: Vec<&str> = operation.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let [opcode, .., left, right] = words[..] else { return None };
    let operator = match opcode {
        "add" | "fadd" => "+",
        "sub" | "fsub" => "-",
        "mul" | "fmul" => "*",
        "udiv" | "sdiv" | "fdiv" => "/",
        "urem" | "srem" => "%",
        "shl" => "<<",
        "lshr" | "ashr" => ">>",
        "and" => "&",
        "or" => "|",
        "xor" => "^",
        _ => return None,
    };
    let is_plain = instruction.matches(',').count() == 1 && !instruction.contains(['(', '<', '"', ':']);
    if !is_plain {
        return None;
    }
    // A parameter has the name that the programmer gave it. Any other name may be the front end's, and keeps its `%`.
    let is_parameter = |word: &str| header.split([' ', ',', ')']).any(|parameter| parameter == word);
    let is_own_word = |word: &str| match word.strip_prefix('%') {
        Some(name) => name.starts_with(char::is_alphabetic) && is_parameter(word),
        None => true,
    };
    if is_own_word(left) && is_own_word(right) {
        Some(format!("{} {operator} {}", left.trim_start_matches('%'), right.trim_start_matches('%')))
    } else {
        Some(format!("{left} {operator} {right}"))
    }
}
