//! Explains each kind of token in a dump, and names the lesson that teaches it.

use serde::Serialize;

use super::definition::Leaf;
use super::graph::DumpGraph;
use super::landmarks::LineRole;
use super::opcodes::{self, is_memory_operand, lookup};
use LessonLink::*;

pub(super) const FLAGS: &[(&str, &str)] = &[
    ("nuw", "A promise that it does not wrap around as an unsigned number."),
    ("nsw", "A promise that it does not wrap around as a signed number."),
    ("exact", "A promise that the division or shift discards only zeros."),
    ("disjoint", "A promise that no bit is set in both operands, so this `or` is also an `add`."),
    ("nneg", "A promise that the operand is not negative."),
    ("samesign", "A promise that both operands have the same sign."),
    ("inbounds", "A promise that the address stays inside its object."),
    ("nnan", "Fast math: it may assume that no value is NaN."),
    ("ninf", "Fast math: it may assume that no value is infinite."),
    ("nsz", "Fast math: the sign of a zero does not matter."),
    ("arcp", "Fast math: it may multiply by a reciprocal instead of dividing."),
    ("contract", "Fast math: it may be fused with another operation, as in a multiply-add."),
    ("afn", "Fast math: an approximation will do."),
    ("reassoc", "Fast math: it may be regrouped, although that changes the rounding."),
    ("nofpexcept", "A promise that it raises no floating-point exception that matters."),
    ("unpredictable", "A hint that a branch on this condition would be hard to predict."),
];

/// The lessons that teach the words. Each is named after its folder.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum LessonLink {
    FromIrToDag,
    ChainsAndGlue,
    Worklist,
    OrderMatters,
    LegalizingTypes,
    LegalizingOperations,
    KnownBits,
    Selection,
    CannotSelect,
    RegistersAndFrame,
    ReadingRealLlvm,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Meaning {
    /// Code is between backticks.
    pub text: String,
    /// The slug of the lesson that teaches it.
    pub lesson: &'static str,
}

fn meaning(text: impl Into<String>, lesson: LessonLink) -> Meaning {
    Meaning { text: text.into(), lesson: lesson.into() }
}

pub(super) fn id(id: &str) -> Meaning {
    let text = match id.starts_with("0x") {
        true => "The node's name: its address. Old versions, and builds without assertions, print no `tN` numbers.",
        false => {
            "The node's name. Numbers are given out as nodes are made, and say nothing about the order in which they run."
        }
    };
    meaning(text, ReadingRealLlvm)
}

pub(super) fn ty(ty: &str) -> Meaning {
    match ty {
        "ch" => meaning("A chain. It carries no data: whoever uses it must come after this node.", ChainsAndGlue),
        "glue" | "flag" => {
            meaning("Glue. Its user is scheduled straight after this node, with nothing between them.", ChainsAndGlue)
        }
        "Untyped" => {
            meaning("A value with no type of its own, such as a register mask or a pair of registers.", ReadingRealLlvm)
        }
        _ => meaning(format!("The type of a result: {}.", type_in_words(ty)), LegalizingTypes),
    }
}

fn type_in_words(ty: &str) -> String {
    let scalar = |ty: &str| {
        let bits = |prefix| ty.strip_prefix(prefix).and_then(|bits: &str| bits.parse::<u32>().ok());
        let integer = bits("i").map(|bits| format!("{bits}-bit integer"));
        integer
            .or_else(|| bits("f").map(|bits| format!("{bits}-bit float")))
            .or_else(|| bits("bf").map(|_| "bfloat".to_owned()))
    };
    let vector = |prefix, times| {
        let rest = ty.strip_prefix(prefix)?;
        let element = rest.trim_start_matches(|character: char| character.is_ascii_digit());
        Some(format!(
            "a vector of {}{times} elements, each one {}",
            &rest[..rest.len() - element.len()],
            scalar(element)?
        ))
    };
    let known = scalar(ty)
        .map(|scalar| format!("one {scalar}"))
        .or_else(|| vector("v", ""))
        .or_else(|| vector("nxv", " × vscale"));
    known.unwrap_or_else(|| format!("`{ty}`"))
}

pub(super) fn opcode(opcode: &str, is_selected: bool) -> Meaning {
    let lesson = match opcode {
        "EntryToken" | "TokenFactor" | "load" | "store" | "callseq_start" | "callseq_end" => ChainsAndGlue,
        "zero_extend" | "sign_extend" | "any_extend" | "truncate" | "sign_extend_inreg" | "build_pair" => {
            LegalizingTypes
        }
        "AssertZext" | "AssertSext" => KnownBits,
        "FrameIndex" | "TargetFrameIndex" => RegistersAndFrame,
        _ if opcode.contains("::") => LegalizingOperations,
        _ if opcode.starts_with("Target") || opcodes::is_instruction(opcode, is_selected) => Selection,
        _ => FromIrToDag,
    };
    meaning(opcodes::meaning(opcode, is_selected), lesson)
}

pub(super) fn flag(flag: &str) -> Meaning {
    meaning(lookup(FLAGS, flag).unwrap_or_default(), if flag == "disjoint" { KnownBits } else { ReadingRealLlvm })
}

pub(super) fn reference(graph: &DumpGraph, id: &str, result: usize) -> Meaning {
    let Some(node) = graph.find(id).filter(|node| node.definition.is_some()) else {
        return meaning(format!("Result {result} of `{id}`, which the text does not define here."), ReadingRealLlvm);
    };
    let (what, lesson) = match node.types.get(result).copied() {
        _ if node.as_leaf().is_some() => ("a leaf".to_owned(), FromIrToDag),
        Some("ch") => ("its chain, so this node comes after it".to_owned(), ChainsAndGlue),
        Some("glue" | "flag") => ("its glue, so this node comes straight after it".to_owned(), ChainsAndGlue),
        Some(ty) => (type_in_words(ty), FromIrToDag),
        None => ("a result that its line does not list".to_owned(), ReadingRealLlvm),
    };
    meaning(format!("Result {result} of `{id} {}`, counting from 0: {what}.", node.opcode()), lesson)
}

pub(super) fn leaf(leaf: &Leaf, user: &str) -> Meaning {
    let Meaning { text, lesson } = opcode(leaf.opcode, false);
    let more = match (leaf.opcode, user) {
        ("undef" | "poison", "load" | "store") => {
            " As the last operand, it is the offset of an access that is not indexed."
        }
        ("FrameIndex" | "TargetFrameIndex", _) if leaf.value().starts_with('-') => {
            " A negative index is a fixed slot, such as an argument."
        }
        ("Register", _) if leaf.value().ends_with("noreg") => " `$noreg` fills a place where no register is needed.",
        _ if leaf.ty == "ch" => " Its `ch` is no chain: LLVM prints the same for any operand that is not a value.",
        _ if leaf.detail.contains("[TF=") => " `TF` holds the target's flags, which usually choose a relocation.",
        _ => "",
    };
    Meaning { text: format!("A node without operands, written in place. {text}{more}"), lesson }
}

/// One of the parts, between commas, of a node's detail.
pub(super) fn detail(part: &str, opcode: &str) -> Meaning {
    let has = |words| part.contains(words);
    let indexed =
        |text| meaning(format!("An indexed access: {text} The new address is one more result."), OrderMatters);
    let widens = |filling| {
        meaning(format!("It reads a narrower value, and fills the upper bits with {filling}."), LegalizingTypes)
    };
    match part.trim_matches(['<', '>', ' ']).split(' ').next().unwrap_or_default() {
        "post-inc" => indexed("it uses the base address, and then adds the offset to it."),
        "post-dec" => indexed("it uses the base address, and then subtracts the offset from it."),
        "pre-inc" => indexed("it adds the offset to the base address, and uses the sum."),
        "pre-dec" => indexed("it subtracts the offset from the base address, and uses the difference."),
        "sext" => widens("copies of its sign"),
        "zext" => widens("zeros"),
        "anyext" => widens("whatever is cheapest"),
        "trunc" => meaning("It writes only the low bits of the value.", LegalizingTypes),
        _ if opcode == "vector_shuffle" => meaning(
            "The mask: where each element comes from, counting on through both operands. `u` is undefined.",
            ReadingRealLlvm,
        ),
        _ if is_memory_operand(part) || has("alignment=") || opcode == "load" || opcode == "store" => {
            memory_operand(part)
        }
        _ => meaning(format!("What this `{opcode}` holds besides its operands."), ReadingRealLlvm),
    }
}

fn memory_operand(text: &str) -> Meaning {
    const PARTS: &[(&[&str], &str)] = &[
        (&["(s8)", "(s16)", "(s32)", "(s64)", "(s128)"], "The number after `s` is its size in bits."),
        (
            &["load 1", "load 2", "load 4", "load 8", "store 1", "store 2", "store 4", "store 8"],
            "The number is its size in bytes.",
        ),
        (&["LD", "ST"], "`LD` reads and `ST` writes that many bytes."),
        (&["%ir."], "`%ir.` names the pointer in the IR."),
        (&["stack."], "It is in a stack slot."),
        (&["unknown-address"], "The pointer in the IR is not known."),
        (&["volatile", "Volatile"], "Being volatile, it may not be removed or repeated."),
        (&["dereferenceable"], "Being dereferenceable, it cannot trap."),
        (&["invariant"], "The memory never changes."),
        (&["seq_cst", "acquire", "release", "acq_rel", "monotonic"], "It is atomic."),
        (&["align"], "The alignment is in bytes."),
        (&["tbaa"], "`tbaa` tells alias analysis the type in the source."),
    ];
    let parts = PARTS.iter().filter(|(signs, _)| signs.iter().any(|sign| text.contains(sign))).map(|(_, part)| *part);
    let start = "The memory operand: what is known of the access. The address itself is an ordinary operand.";
    meaning([start].into_iter().chain(parts).collect::<Vec<_>>().join(" "), ChainsAndGlue)
}

pub(super) fn annotation(word: &str) -> Meaning {
    let text = match word {
        _ if word.starts_with("[ORD=") => {
            "The position of the IR instruction that the node came from. Scheduling can use it to keep the source's order."
        }
        _ if word.starts_with("[ID=") => {
            "A number that the current phase keeps on the node, such as its place in a topological order. It is not the node's name."
        }
        _ if word.ends_with("D:1") => "Divergent: the value may differ among the threads that a GPU runs together.",
        _ if word.ends_with("D:0") => "Uniform: the value is the same for all the threads that a GPU runs together.",
        _ if word.contains("Dbg") => "Debug information: variables of the source that have this value.",
        _ => "A note that this build of LLVM keeps on the node. It is not an operand.",
    };
    meaning(text, ReadingRealLlvm)
}

pub(super) fn location() -> Meaning {
    meaning("The place in the source that the node came from. It is not an operand.", ReadingRealLlvm)
}

pub(super) fn unread() -> Meaning {
    meaning("This could not be read, and is left out of the graph.", ReadingRealLlvm)
}

pub(super) fn label(role: LineRole) -> Meaning {
    match role {
        LineRole::Combining => {
            meaning("The combiner takes this node off its worklist, and tries its rules on it.", Worklist)
        }
        LineRole::Into => {
            meaning("A rule fired. This node takes over the users of the one that was being combined.", Worklist)
        }
        LineRole::Replacing => meaning("This node is about to lose its users to another.", Worklist),
        LineRole::With => meaning(
            "This node takes over. Of several results, the combiner prints only the first one's replacement.",
            Worklist,
        ),
        LineRole::Legalizing => {
            meaning("A legalizer checks whether the target has this operation and its types.", LegalizingOperations)
        }
        LineRole::Retyped => meaning(
            "The target has no registers for one of this node's types, so it is rebuilt with others.",
            LegalizingTypes,
        ),
        LineRole::Selecting => meaning("The selector looks for an instruction for this node.", Selection),
        LineRole::Morphed => {
            meaning("A pattern matched. The node became an instruction, and kept its name.", Selection)
        }
        LineRole::CannotSelect => meaning("No pattern matches this node.", CannotSelect),
        LineRole::Created => meaning("A new node. It stays only if something comes to use it.", FromIrToDag),
        LineRole::Mentioned | LineRole::Unit | LineRole::Remark => {
            meaning("The log prints this in passing.", ReadingRealLlvm)
        }
    }
}
