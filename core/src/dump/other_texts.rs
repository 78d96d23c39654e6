//! Tells what a text is when it has no DAG, and how to get one.

use crate::support::error::Error;

const HOW_TO_LOG: &str =
    "an llc with assertions writes them to standard error: `llc -debug-only=isel,dagcombine f.ll 2> log.txt`";

struct OtherText {
    /// Any one of these gives it away.
    signs: &'static [&'static str],
    what: &'static str,
    advice: &'static str,
}

/// The first that fits is taken.
const OTHER_TEXTS: &[OtherText] = &[
    OtherText {
        signs: &[
            "= G_",
            " G_STORE",
            " G_BR",
            "unable to legalize instruction",
            "unable to translate ",
            "unable to map instruction",
            "unable to lower arguments",
        ],
        what: "this comes from GlobalISel, LLVM's other selector, which works on machine code and builds no DAG",
        advice: "to see what SelectionDAG does with the function, run llc again with `-global-isel=0 -debug-only=isel,dagcombine`",
    },
    OtherText {
        signs: &["ISEL: ", "Match failed at index", "Skipped scope entry", "Initial Opcode index"],
        what: "this is the selector trying its patterns, but the line that names the node is missing",
        advice: "copy from the line `ISEL: Starting selection on root node:` above it, or paste the whole log",
    },
    OtherText {
        signs: &["Scheduling-Units Graph"],
        what: "this is a picture of the scheduler's units, which does not have the nodes' operands",
        advice: "`-view-sched-dags` draws the DAG itself, and `-debug-only=isel,pre-RA-sched` logs the units",
    },
    OtherText {
        signs: &[
            "# Machine code for function",
            "MI Scheduling",
            "tracksRegLiveness:",
            "\nbody:",
            "liveins: $",
            "= COPY $",
        ],
        what: "this is machine code (MIR), which LLVM makes after it has done with the DAG",
        advice: "`-print-after-all` and `-stop-after` never show a DAG; run an llc with assertions with `-debug-only=isel,dagcombine`",
    },
    OtherText {
        signs: &[".globl", ".p2align", ".cfi_startproc"],
        what: "this is assembly, which has no DAG",
        advice: "llc writes its log to standard error, as in `llc -debug-only=isel f.ll 2> log.txt`; the sandbox's Compare takes assembly",
    },
];

pub fn refusal(text: &str) -> Error {
    let is_ir = text.lines().any(|line| line.starts_with("define "));
    let other = OTHER_TEXTS.iter().find(|other| other.signs.iter().any(|sign| text.contains(sign)));
    if let Some(other) = other.filter(|_| !is_ir) {
        return Error::new(other.what).with_hint(other.advice);
    }
    let error = Error::new(
        "found no DAG and no trace line; expected nodes such as `t5: i32 = add t2, t4`, a `Cannot select:` error, \
         or `Combining:` lines",
    );
    error.with_hint(if text.contains("\0=\0") {
        "this looks like UTF-16 without a byte-order mark; save it as UTF-8"
    } else if text.contains("Unknown command line argument") {
        "this llc was built without assertions, so it has no `-debug-only`"
    } else if is_ir {
        "this looks like LLVM IR, which the sandbox and `dagstep compile` take"
    } else {
        HOW_TO_LOG
    })
}
