//! Reads the lines of `-debug-only=pre-RA-sched`, in which LLVM's `ScheduleDAGRRList.cpp` tells what it decides.
//!
//! The scheduler first lists its units, `SU(0)` and so on, each with its nodes and its edges. Then it fills the block from
//! the bottom, as ours does (`phases/sched/`). Each decision is a step, and `units.rs` keeps the state between them.

use super::{Line, LogStep};

/// How the lines begin that name a unit and then print its nodes, apart from a bare `SU(3):`.
pub const UNIT_LEADS: &[&str] = &["*** Scheduling [", "*** Unscheduling [", "*** Hazard in cycle", "Height "];

/// How the lines begin that print no node.
const REMARKS: &[&str] = &[
    "********** List Scheduling",
    "# preds left",
    "# succs left",
    "# rdefs left",
    "Predecessors:",
    "Successors:",
    "Prescheduling SU #",
    "Adding a pseudo-two-addr edge",
    "VRegCycle: SU(",
    "VReg cycle use: SU",
    "Examining Available:",
    "Comparing latency of SU",
    "pressure SU(",
    "RegPressureDiff SU(",
    "Live uses SU(",
    "Depth of SU(",
    "Scoreboard:",
    "Interfering reg ",
    "Repushing SU #",
    "ARTIFICIAL edge from SU(",
    "TrySU ",
    "Considering duplicating the SU",
    "Giving up because it",
    "Unfolding SU #",
    "Duplicating SU #",
    "Adding an edge from SU #",
    "*** Final schedule ***",
    "**** NOOP ****",
    "SU (",
    "SU(",
];

/// What one of the scheduler's lines says. Units are given by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    Start,
    /// The nodes of this unit follow.
    Unit(u32),
    /// The edges of the last unit follow: those to its operands, or else those to its users.
    Edges {
        are_to_operands: bool,
    },
    /// With the register that the value is passed in, if it must be in a certain one.
    Edge {
        unit: u32,
        register: Option<&'a str>,
    },
    /// The units that are ready follow.
    Examining,
    Ready(u32),
    Place(u32),
    Delay {
        unit: u32,
        register: &'a str,
    },
    /// A delayed unit is ready again.
    Release(u32),
    TakeBack(u32),
    /// The unit whose register is in the way follows.
    TryCloning,
    CannotClone,
    Clone(u32),
    /// An edge that only orders two units, as the log writes it.
    AddEdge(u32, u32),
    /// The whole schedule follows.
    End,
}

/// What a step of the scheduler is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    ListUnits,
    Place,
    Delay,
    Backtrack,
    /// By a clone, or else by copies of the register.
    EndDeadlock,
    SumUp,
}

/// The part of a line that is one of the scheduler's remarks.
pub fn remark(line: &str) -> Option<&str> {
    if let Some(start) = REMARKS.iter().find_map(|words| line.find(words)) {
        return Some(&line[start..]);
    }
    let text = line.trim_start_matches(|character: char| !character.is_alphanumeric());
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    let is_known = match text.split_once(':') {
        // As in `GPR: 2 / 9`, the pressure on a class of registers.
        Some((class, figures)) if figures.contains('/') => !class.contains(' ') && figures.split('/').all(is_number),
        Some((name, figure)) => ["Latency", "Depth", "Height"].contains(&name.trim()) && is_number(figure),
        // A row of the scoreboard.
        None => text.len() >= 32 && text.bytes().all(|digit| b"01".contains(&digit)),
    };
    if is_known { Some(text) } else { None }
}

/// Whether a remark is enough to tell that the scheduler is at work. Other passes print units too.
pub fn can_come_first(remark: &str) -> bool {
    remark.starts_with("********** List Scheduling") || remark.starts_with("Examining Available")
}

/// The number after each `SU(` or `SU #`.
fn unit_numbers(text: &str) -> impl Iterator<Item = u32> {
    text.split("SU").skip(1).filter_map(|rest| {
        let digits = rest.strip_prefix('(').or_else(|| rest.strip_prefix(" #"))?;
        digits[..digits.find(|next: char| !next.is_ascii_digit()).unwrap_or(digits.len())].parse().ok()
    })
}

impl<'a> Event<'a> {
    pub fn of(line: &'a Line) -> Option<Event<'a>> {
        if line.is_node() {
            return None;
        }
        let text = line.text.as_str();
        let starts = |words: &str| text.starts_with(words);
        let mut units = unit_numbers(text);
        Some(match text {
            _ if starts("********** List Scheduling") => Event::Start,
            _ if starts("Predecessors:") => Event::Edges { are_to_operands: true },
            _ if starts("Successors:") => Event::Edges { are_to_operands: false },
            _ if starts("SU(") && text.contains("Latency=") => {
                let register = text.split_once("Reg=").and_then(|(_, rest)| rest.split(' ').next());
                Event::Edge { unit: units.next()?, register }
            }
            _ if starts("SU(") && text.contains("):") => Event::Unit(units.next()?),
            _ if starts("Examining Available") => Event::Examining,
            _ if starts("Height ") => Event::Ready(units.next()?),
            _ if starts("*** Scheduling") => Event::Place(units.next()?),
            _ if starts("*** Unscheduling") => Event::TakeBack(units.next()?),
            _ if starts("Interfering reg") => Event::Delay { unit: units.next()?, register: text.split(' ').nth(2)? },
            _ if starts("Repushing") => Event::Release(units.next()?),
            _ if starts("Considering duplicating") => Event::TryCloning,
            _ if starts("Giving up") => Event::CannotClone,
            _ if starts("Duplicating") => Event::Clone(units.next()?),
            _ if starts("Adding an edge") || starts("ARTIFICIAL edge") => Event::AddEdge(units.next()?, units.next()?),
            _ if starts("*** Final schedule") => Event::End,
            _ => return None,
        })
    }

    /// The decision that it is a part of, if only one has such lines.
    fn decision(self) -> Option<Decision> {
        match self {
            Event::Start => Some(Decision::ListUnits),
            Event::Place(_) => Some(Decision::Place),
            Event::Delay { .. } => Some(Decision::Delay),
            Event::TakeBack(_) => Some(Decision::Backtrack),
            Event::TryCloning | Event::CannotClone | Event::Clone(_) => Some(Decision::EndDeadlock),
            Event::End => Some(Decision::SumUp),
            _ => None,
        }
    }
}

/// The decision that a line shows, after one of the same step has shown `so_far`.
pub fn decision_of(line: &Line, so_far: Option<Decision>) -> Option<Decision> {
    match Event::of(line)? {
        // A register that is cheap to copy is copied with no word of cloning.
        Event::AddEdge(..) if so_far != Some(Decision::Backtrack) => Some(Decision::EndDeadlock),
        event => event.decision(),
    }
}

/// Whether a line starts another step, after one that has shown `so_far`.
pub fn starts_step(line: &Line, so_far: Option<Decision>) -> bool {
    if matches!(Event::of(line), Some(Event::Start | Event::Examining | Event::End)) {
        return true;
    }
    match (so_far, decision_of(line, so_far)) {
        (Some(Decision::Place | Decision::Delay), Some(_)) => true,
        (Some(earlier), Some(later)) => earlier != later,
        _ => false,
    }
}

impl LogStep {
    /// `None` if it is not the scheduler's, or was cut off before the decision.
    pub fn decision(&self) -> Option<Decision> {
        if self.role != super::landmarks::LineRole::Unit {
            return None;
        }
        self.lines.iter().find_map(|line| decision_of(line, None))
    }
}

pub fn starts_schedule(step: &LogStep) -> bool {
    Event::of(&step.lines[0]) == Some(Event::Start)
}

pub fn ends_schedule(step: &LogStep) -> bool {
    Event::of(&step.lines[0]) == Some(Event::End)
}
