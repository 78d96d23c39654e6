//! Finds the places in a line where something that LLVM printed begins.
//!
//! Whatever stands before a landmark does not matter, so quoting, comment
//! signs, time stamps and lost line breaks need no list of their own.

use super::lexer::{head_length, id_length};
use super::scheduler::UNIT_LEADS;

/// What a line of a log does with the node that it prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    Combining,
    Legalizing,
    Selecting,
    /// An error. LLVM gives up on the node.
    Failure,
    /// What the step's subject became.
    Into,
    Replacing,
    With,
    /// What takes over the chain of a load whose value is not used.
    WithChain,
    /// What takes over the next result, after a `With`.
    And,
    /// The subject, changed in place into an instruction.
    Morphed,
    Created,
    /// A type legalizer's action.
    Retyped,
    Mentioned,
    /// A unit of the scheduler. Its nodes follow, with no label.
    Unit,
    /// A line that prints no node.
    Remark,
}

/// The words before a node in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub words: &'static str,
    pub role: LineRole,
}

const LABELS: &[(LineRole, &[&str])] = &[
    (LineRole::Combining, &["Combining"]),
    (LineRole::Into, &["... into"]),
    (LineRole::Replacing, &["Replacing", "... replacing", "replacing"]),
    (LineRole::With, &["With", "with"]),
    (LineRole::WithChain, &["With chain"]),
    (LineRole::And, &["and"]),
    (LineRole::Legalizing, &["Legalizing", "Legalizing node", "Legalizing vector op"]),
    (LineRole::Selecting, &["Selecting", "ISEL: Starting selection on root node"]),
    (LineRole::Failure, &["Cannot select", "Cannot yet select"]),
    (LineRole::Failure, &["PromoteIntegerResult", "PromoteIntegerOperand Op", "PromoteFloatResult"]),
    (LineRole::Failure, &["ExpandIntegerResult", "ExpandIntegerOperand Op", "PromoteFloatOperand Op"]),
    (LineRole::Failure, &["SoftenFloatResult", "SoftenFloatOperand Op", "ExpandFloatResult", "ExpandFloatOperand Op"]),
    (LineRole::Failure, &["SoftPromoteHalfResult", "SoftPromoteHalfOperand Op"]),
    (LineRole::Failure, &["SplitVectorResult", "SplitVectorOperand Op", "WidenVectorResult", "WidenVectorOperand op"]),
    (LineRole::Failure, &["ScalarizeVectorResult", "ScalarizeVectorOperand Op"]),
    (LineRole::Morphed, &["Morphed node"]),
    (LineRole::Created, &["Creating new node", "Creating new machine node", "Created node"]),
    (LineRole::Created, &["Creating constant", "Creating fp constant", "Creating new constant pool"]),
    (LineRole::Created, &["Created libcall", "Created tailcall"]),
    (LineRole::Retyped, &["Promote integer result", "Promote integer operand", "Promote float result"]),
    (LineRole::Retyped, &["Expand integer result", "Expand integer operand", "Expand float result"]),
    (LineRole::Retyped, &["Soften float result", "Soften float operand", "Expand float operand"]),
    (LineRole::Retyped, &["Soft promote half result", "Soft promote half operand", "Promote float operand"]),
    (LineRole::Retyped, &["Split node result", "Split node operand", "Widen node result", "Widen node operand"]),
    (LineRole::Retyped, &["Scalarize node result", "Scalarize node operand"]),
    (LineRole::Mentioned, &["ISEL: Starting pattern match on root node", "Analyzing operand", "Legally typed node"]),
    (LineRole::Mentioned, &["NODE", "By mapping to", "Vector-legalizing", "Successfully custom legalized node"]),
    (LineRole::Unit, &["SU"]),
];

/// The headings of LLVM's dumps, in the order of its phases. Each is followed by "selection DAG:".
pub const PHASES: &[(&str, &str)] = &[
    ("Initial", "as it was built from the IR"),
    ("Optimized lowered", "after the first combine"),
    ("Type-legalized", "after type legalization"),
    ("Optimized type-legalized", "after the combine that follows type legalization"),
    ("Vector-legalized", "after vector operations were legalized"),
    ("Vector/type-legalized", "after the type legalization that follows vector legalization"),
    ("Optimized vector-legalized", "after the combine that follows vector legalization"),
    ("Legalized", "after operations were legalized"),
    ("Optimized legalized", "after the last combine"),
    ("Selected", "after instruction selection"),
];

/// How the lines of a log that print no node begin.
const REMARKS: &[&str] = &[
    "ISEL: ",
    "===== Instruction selection",
    "Legal node: nothing to do",
    "Legal result type",
    "Legal operand",
    "Analyzing result type",
    "Ignoring node results",
    "Trying to expand node",
    "Trying to convert node",
    "Trying to promote node",
    "Trying custom legalization",
    "Trying custom lowering",
    "Node has been custom ",
    "Successfully expanded ",
    "Successfully promoted node",
    "Successfully converted node",
    "Successfully custom legalized",
    "Could not custom legalize",
    "Could not convert node",
    "Could not promote node",
    "Cannot expand node",
    "Legalizing INT_TO_FP",
    "32-bit [signed|unsigned] integer",
    "Converting unsigned i",
    "Legalizing non-extending load",
    "Legalizing extending load",
    "Legalizing store operation",
    "Legalizing truncating store",
    "Optimizing float store",
    "Legal store",
    "Legalizing FP_TO_FP16",
    "Expanding unsupported unaligned",
    "Removing store:",
    "within LIFETIME_END of",
    "Initial Opcode index",
    "Match failed at index",
    "Continuing at ",
    "Skipped scope entry",
    "OpcodeSwitch from",
    "TypeSwitch[",
    "Dropping mem operands",
    "FastISel is ",
    "Using scoreboard hazard recognizer",
    "Case clusters:",
    "Found argument copy elision",
    "Eliding argument copy",
    "Replacing frame index",
    "processDbgDeclare:",
    "Dropping debug ",
    "Dropping dangling debug",
    "Resolve dangling debug",
    "changing SDNodeOrder",
    "Total amount of phi nodes",
    "*** MachineFunction at end",
];

pub const MACHINE_CODE: &str = "# Machine code for function";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// `t5: i32 =`
    Definition,
    /// `Initial selection DAG:`
    Heading,
    /// `SelectionDAG has 9 nodes:`
    Count,
    /// `In function:`
    Function,
    /// `0x3922c50: <multiple use>`, which says nothing that the user's line does not.
    MultipleUse,
    Label(Label),
}

/// Each landmark, with the offset at which it starts.
pub fn landmarks(line: &str) -> Vec<(usize, Landmark)> {
    let mut found: Vec<(usize, Landmark)> = Vec::new();
    for (colon, _) in line.match_indices(':') {
        let before = &line[..colon];
        let after = &line[colon + 1..];
        if !after.is_empty() && !after.starts_with(' ') {
            continue;
        }
        let word = before.trim_end_matches(|character: char| character.is_ascii_alphanumeric()).len();
        // A remark may quote a node, as in `BaseIndexOffset base=[t6: i32 = FrameIndex<0>]`.
        if line[..word].ends_with("=[") {
            continue;
        }
        if head_length(&line[word..]).is_some() {
            found.extend(replacing_label(&line[..word]).or_else(|| arrow_label(&line[..word])));
            found.push((word, Landmark::Definition));
        } else if id_length(&line[word..]).is_some() {
            // A forum may have taken `<multiple use>` for HTML, and left only the id.
            let is_bare = after.is_empty() && !line[..word].contains(['=', ',']);
            if is_bare || after.trim_start().starts_with("<multiple") {
                found.push((word, Landmark::MultipleUse));
            }
        } else if !before.contains(MACHINE_CODE) {
            found.extend(worded_landmark(before));
        }
    }
    found.extend(replacing_label(line));
    found.dedup_by(|later, earlier| later.0 <= earlier.0);
    found
}

/// Old versions print `=>` before a node that has been selected.
fn arrow_label(before: &str) -> Option<(usize, Landmark)> {
    Some((before.strip_suffix("=> ")?.len(), Landmark::Label(Label { words: "=>", role: LineRole::Mentioned })))
}

/// `Replacing.2` has no colon to be found by.
fn replacing_label(before: &str) -> Option<(usize, Landmark)> {
    let stem = before.trim_end().trim_end_matches(|character: char| character.is_ascii_digit());
    let start = stem.strip_suffix("Replacing.")?.len();
    Some((start, Landmark::Label(Label { words: "Replacing", role: LineRole::Replacing })))
}

/// The landmark that ends at a colon.
fn worded_landmark(before: &str) -> Option<(usize, Landmark)> {
    if let Some(lead) = before.strip_suffix("selection DAG") {
        let phases = PHASES.iter().filter_map(|(phase, _)| lead.trim_end().strip_suffix(phase));
        // A fork may have phases of its own.
        let unknown = || lead.trim_end_matches(|next: char| next.is_alphabetic() || " -/".contains(next)).len();
        return Some((phases.map(str::len).min().unwrap_or_else(unknown), Landmark::Heading));
    }
    if let Some(lead) = before.strip_suffix("In function") {
        return Some((lead.len(), Landmark::Function));
    }
    // As in `Widen node operand 0` and `SU(3)`.
    let without_number =
        |text| str::trim_end_matches(text, |character: char| character.is_ascii_digit() || " #()".contains(character));
    if let Some(lead) = before.strip_suffix(" nodes") {
        return without_number(lead).strip_suffix("SelectionDAG has").map(|lead| (lead.len(), Landmark::Count));
    }
    let stem = without_number(before);
    let mut labels = LABELS.iter().flat_map(|(role, all)| all.iter().map(|words| Label { words, role: *role }));
    labels.find_map(|label| {
        let lead = stem.strip_suffix(label.words).filter(|lead| !lead.ends_with(char::is_alphanumeric))?;
        let unit_lead = || UNIT_LEADS.iter().find_map(|words| lead.rfind(words));
        let start = if label.role == LineRole::Unit { unit_lead() } else { None };
        Some((start.unwrap_or(lead.len()), Landmark::Label(label)))
    })
}

/// The part of a line that is one of a log's remarks.
pub fn remark(line: &str) -> Option<&str> {
    if line.ends_with(" other values") {
        return line.rfind("and ").map(|start| &line[start..]);
    }
    // The legalizer of vectors names its action in one word.
    let word = line.trim_start_matches(|character: char| !character.is_alphanumeric());
    if word == "Expanding" || word == "Promoting" {
        return Some(word);
    }
    // `=== main` opens a function.
    let opens_function = || line.find("=== ").filter(|&start| !line[..start].contains(char::is_alphanumeric));
    // `Node 0 : (0x55d0, %9)` is a phi that waits for its register.
    let is_phi = || line.find("Node ").filter(|&start| line[start..].contains(" : (0x"));
    let known = REMARKS.iter().find_map(|words| line.find(words));
    let start = known.or_else(opens_function).or_else(is_phi).or_else(|| line.find("====="));
    start.map(|start| &line[start..])
}

/// Whether a remark only says where in the log we are, or how a block is set up. It needs no step to belong to.
pub fn is_between_steps(remark: &str) -> bool {
    const STARTS: &[&str] = &[
        "=",
        "*** MachineFunction",
        "Total amount",
        "Node ",
        "FastISel",
        "Using scoreboard",
        "Case clusters",
        "Found argument",
        "Eliding argument",
        "Replacing frame index",
    ];
    STARTS.iter().any(|words| remark.starts_with(words)) && !remark.starts_with("Node has")
}

impl Label {
    /// Of a node in a DAG, or of one after words that are not listed here.
    pub const NONE: Label = Label { words: "", role: LineRole::Mentioned };
    pub const REMARK: Label = Label { words: "", role: LineRole::Remark };

    /// Whether the words also occur outside a step, as in "it fails with: t5: …" or the block `bb.1.and:`.
    pub fn is_everyday(self) -> bool {
        ["With", "with", "and", "=>", ""].contains(&self.words)
    }
}
