//! Sorts statements into DAGs, steps, and what could not be read.
//!
//! A DAG starts at a heading, a count, an error, a first definition or a second `EntryToken`, and ends at any trace line.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, id_of};
use super::failures::{Failure, intrinsic_in, legalizer_error};
use super::landmarks::{Label, Landmark, LineRole, MACHINE_CODE, is_between_steps, remark};
use super::scheduler::{self, Decision};
use super::statements::Statement;
use super::{Line, LogStep, PrintedDag, Stop, Unread};

/// With a plain `-debug`, other passes print thousands of lines in a row. After this many, the rest are one entry.
const MOST_UNREAD_IN_A_ROW: usize = 20;

#[derive(Default)]
pub struct Sorter {
    stops: Vec<Stop>,
    unread: Vec<Unread>,
    unread_in_a_row: usize,
    /// The DAG that is being read, and where each of its ids is defined.
    dag: Option<PrintedDag>,
    defined: FxHashMap<String, usize>,
    has_entry: bool,
    /// Whether that DAG started at a second entry, and so may only repeat the end of the one before.
    may_repeat: bool,
    functions_opened: u32,
    /// A label that waits for its node.
    label: Option<(Label, Statement)>,
    /// Whether the last stop is a step that may get more lines.
    is_in_step: bool,
    /// What the open step has shown, if it is the scheduler's.
    decision: Option<Decision>,
    is_in_machine_code: bool,
}

impl Sorter {
    /// The stops, and what was not read.
    pub fn finish(mut self) -> (Vec<Stop>, Vec<Unread>) {
        self.drop_label();
        self.end_dag();
        self.unread.sort_by_key(|unread| unread.line);
        (self.stops, self.unread)
    }

    pub fn take(&mut self, statement: Statement) {
        if statement.landmark != Some(Landmark::Definition) {
            self.drop_label();
        }
        let is_everyday = matches!(statement.landmark, Some(Landmark::Label(label)) if label.is_everyday());
        self.is_in_machine_code &= statement.landmark.is_none() || is_everyday;
        match statement.landmark {
            _ if self.is_in_machine_code => self.loose(statement),
            Some(Landmark::Definition) => self.definition(statement),
            Some(Landmark::Heading) => self.start_dag(PrintedDag::under_heading(statement.line, &statement.text)),
            Some(Landmark::Count) => self.count(statement),
            Some(Landmark::Function) => self.function(&statement),
            Some(Landmark::Label(label)) => self.label(label, statement),
            Some(Landmark::MultipleUse) => {}
            None => self.loose(statement),
        }
    }

    fn skip(&mut self, statement: &Statement, reason: impl Into<String>) {
        let line = statement.line;
        self.unread_in_a_row += 1;
        match self.unread.last_mut() {
            Some(last) if self.unread_in_a_row > MOST_UNREAD_IN_A_ROW + 1 => {
                last.last_line = last.last_line.max(line);
                last.reason = "more lines that could not be read".to_owned();
            }
            _ => {
                self.unread.push(Unread { line, last_line: line, text: statement.text.clone(), reason: reason.into() })
            }
        }
    }

    fn start_dag(&mut self, dag: PrintedDag) {
        self.end_dag();
        self.dag = Some(PrintedDag { functions_opened: self.functions_opened, ..dag });
        self.is_in_step = false;
    }

    fn end_dag(&mut self) {
        match self.dag.take() {
            Some(dag) if dag.nodes.is_empty() => {
                let heading = Statement { line: dag.line, landmark: None, text: dag.title };
                self.skip(&heading, "no node follows this heading");
            }
            Some(dag) => match self.stops.last_mut() {
                Some(Stop::Dag(whole)) if self.may_repeat && dag.repeats_a_part_of(whole) => {
                    whole.last_id = dag.last_id
                }
                _ => self.stops.push(Stop::Dag(Box::new(dag))),
            },
            None => {}
        }
        // Clearing would cost as much as the largest DAG, each time.
        self.defined = FxHashMap::default();
        self.has_entry = false;
        self.may_repeat = false;
    }

    fn count(&mut self, statement: Statement) {
        let count = statement.text.split(' ').nth(2).and_then(|number| number.parse().ok());
        match &mut self.dag {
            Some(dag) if dag.nodes.is_empty() && dag.stated_count.is_none() => dag.stated_count = count,
            _ => self.start_dag(PrintedDag { stated_count: count, ..PrintedDag::new(statement.line, "SelectionDAG") }),
        }
        if !statement.text.ends_with("nodes:") {
            self.skip(&statement, "text follows the count");
        }
    }

    fn function(&mut self, statement: &Statement) {
        let name = statement.text.split(' ').nth(2).map(|name| name.trim_end_matches(['"', '\'', ',']).to_owned());
        match &mut self.dag {
            Some(dag) if dag.function.is_none() => dag.function = name,
            _ => self.skip(statement, "it belongs to no DAG"),
        }
        self.end_dag();
    }

    fn label(&mut self, label: Label, statement: Statement) {
        if label.role == LineRole::Unit && self.is_in_schedule() {
            self.schedulers_remark(statement.line, &statement.text);
        } else if self.is_in_step || !label.is_everyday() {
            self.end_dag();
            self.label = Some((label, statement));
        } else if label != Label::NONE && !statement.text.ends_with([':', '>']) {
            self.skip(&statement, "not part of a dump");
        }
    }

    /// Deals with a label that no node followed.
    fn drop_label(&mut self) {
        match self.label.take() {
            // LLVM names an intrinsic that it cannot select, and prints no node.
            Some((label, statement)) if label.role == LineRole::Failure && statement.text.contains("intrinsic") => {
                self.failure_without_node(statement.line, &statement.text);
            }
            Some((_, statement)) => self.skip(&statement, "no node with an id follows"),
            None => {}
        }
    }

    /// Such an error is about the node that the log has come to, or about the last DAG's call of that intrinsic.
    fn failure_without_node(&mut self, number: u32, error: &str) {
        self.end_dag();
        let intrinsic = intrinsic_in(error);
        let is_named = |line: &&Line| {
            let opcode = Definition::parse(&line.text).opcode();
            intrinsic.is_none_or(|name| opcode.starts_with("llvm.") && name.starts_with(opcode))
        };
        let culprit = match self.stops.last() {
            Some(Stop::Step(step)) if step.is_visit() || step.lines[0].label.words == "NODE" => {
                step.nodes().take(1).find(is_named)
            }
            // The selector starts from the end.
            Some(Stop::Dag(dag)) if intrinsic.is_some() => dag.nodes.iter().rfind(is_named),
            _ => None,
        };
        let mut lines = vec![Line { number, label: Label::REMARK, text: error.to_owned() }];
        lines.extend(culprit.map(|line| Line { label: Label::NONE, ..line.clone() }));
        self.stops.push(Stop::Step(LogStep { role: LineRole::Failure, lines }));
        self.is_in_step = false;
    }

    fn definition(&mut self, statement: Statement) {
        let definition = Definition::parse(&statement.text);
        let is_entry = definition.opcode() == "EntryToken";
        if let Some(flaw) = definition.flaw() {
            self.skip(&statement, flaw);
        }
        // A label that has text of its own was not waiting for this node.
        if self.label.as_ref().is_some_and(|(_, label)| label.line != statement.line && label.text.contains(" = ")) {
            self.drop_label();
        }
        let label = match self.label.take() {
            Some((label, unit)) if label.role == LineRole::Unit => {
                self.schedulers_remark(unit.line, &unit.text);
                None
            }
            other => other.map(|(label, _)| label),
        };
        let line = Line { number: statement.line, label: label.unwrap_or(Label::NONE), text: statement.text };
        match label {
            Some(Label { role: LineRole::Failure, words }) => {
                let failure = Failure::of_label(words);
                let title = format!("{}: {}", failure.name(), line.id());
                self.start_dag(PrintedDag { failure: Some(failure), ..PrintedDag::new(line.number, &title) });
                self.node(line, is_entry);
            }
            Some(_) => self.trace_line(line),
            None if self.is_in_schedule() && !is_entry => self.trace_line(line),
            None => self.node(line, is_entry),
        }
    }

    fn node(&mut self, line: Line, is_entry: bool) {
        self.unread_in_a_row = 0;
        let id = id_of(&line.text);
        // An old error prints the whole tree under its node, with the entry at the end of every chain.
        let is_old_tree = self.dag.as_ref().is_some_and(|dag| dag.failure.is_some()) && id.starts_with("0x");
        let is_second_entry = is_entry && self.has_entry && !(is_old_tree && self.defined.contains_key(id));
        if self.dag.is_none() || is_second_entry {
            let may_repeat = is_second_entry && !self.may_repeat;
            self.start_dag(PrintedDag::new(line.number, "SelectionDAG"));
            self.may_repeat = may_repeat;
        }
        self.has_entry |= is_entry;
        let PrintedDag { nodes, last_id, .. } = self.dag.as_mut().expect("one was just started");
        id.clone_into(last_id);
        match self.defined.get(id).map(|&index| &mut nodes[index]) {
            None => {
                self.defined.insert(id.to_owned(), nodes.len());
                nodes.push(line);
            }
            // A tree repeats the nodes that are used twice, and either copy may have been cut.
            Some(first) if first.text.starts_with(&line.text) => {}
            Some(first) if line.text.starts_with(&first.text) => *first = line,
            Some(first) => {
                let reason = format!("line {} has already defined {id}, differently", first.number);
                self.skip(&Statement { line: line.number, landmark: None, text: line.text }, reason);
            }
        }
    }

    fn open_step(&mut self) -> Option<&mut LogStep> {
        match self.stops.last_mut() {
            Some(Stop::Step(step)) if self.is_in_step => Some(step),
            _ => None,
        }
    }

    fn trace_line(&mut self, line: Line) {
        self.unread_in_a_row = 0;
        let role = line.label.role;
        let has_schedule_ended = self.decision == Some(Decision::SumUp);
        let joins = |step: &LogStep| match role {
            LineRole::Combining | LineRole::Legalizing | LineRole::Selecting => false,
            // Where the log does not say what is being visited, each action and each replacement is a step.
            LineRole::Retyped => {
                step.role == LineRole::Legalizing && step.lines[0].id() == line.id() && step.retyping().is_none()
            }
            LineRole::Replacing => step.is_visit(),
            LineRole::Created => !(step.role == LineRole::Unit && has_schedule_ended),
            _ => true,
        };
        match self.open_step() {
            Some(step) if joins(step) => step.lines.push(line),
            _ => self.stops.push(Stop::Step(LogStep { role, lines: vec![line] })),
        }
        self.is_in_step = role != LineRole::Into;
    }

    fn is_in_schedule(&mut self) -> bool {
        self.open_step().is_some_and(|step| step.role == LineRole::Unit)
    }

    fn schedulers_remark(&mut self, number: u32, text: &str) {
        self.end_dag();
        self.unread_in_a_row = 0;
        let line = Line { number, label: Label::REMARK, text: text.to_owned() };
        if !self.is_in_schedule() || scheduler::starts_step(&line, self.decision) {
            self.stops.push(Stop::Step(LogStep { role: LineRole::Unit, lines: Vec::new() }));
            self.is_in_step = true;
            self.decision = None;
        }
        self.decision = self.decision.or_else(|| scheduler::decision_of(&line, None));
        self.open_step().expect("one was just started").lines.push(line);
    }

    fn remark(&mut self, statement: &Statement, remark: &str) {
        self.end_dag();
        if remark.starts_with("=== ") {
            self.functions_opened += 1;
        }
        // These stand between phases, and belong to no step.
        self.is_in_step &= !remark.starts_with(['=', '*']) && !remark.starts_with("Total");
        if let Some(step) = self.open_step() {
            step.lines.push(Line { number: statement.line, label: Label::REMARK, text: remark.to_owned() });
        } else if !is_between_steps(remark) {
            self.skip(statement, "it belongs to no step");
        }
    }

    fn loose(&mut self, statement: Statement) {
        if self.is_in_machine_code {
            self.unread.last_mut().expect("its first line is listed").last_line = statement.line;
            self.is_in_machine_code = !statement.text.contains("# End machine code");
        } else if statement.text.contains(MACHINE_CODE) {
            self.end_dag();
            self.skip(&statement, "machine code, not a DAG");
            self.is_in_machine_code = true;
        } else if let Some(remark) = remark(&statement.text) {
            self.remark(&statement, remark);
        } else if let Some(remark) = scheduler::remark(&statement.text)
            && (self.is_in_schedule() || scheduler::can_come_first(remark))
        {
            self.schedulers_remark(statement.line, remark);
        } else if let Some(error) = legalizer_error(&statement.text) {
            // With assertions, the type legalizer has just printed the node.
            if self.dag.as_ref().is_none_or(|dag| dag.failure.is_none()) {
                self.failure_without_node(statement.line, error);
            }
        } else {
            let is_gap = statement.text.ends_with("...") && !statement.text.contains(char::is_alphanumeric);
            self.skip(&statement, if is_gap { "lines were left out here" } else { "not part of a dump" });
        }
    }
}

impl PrintedDag {
    /// LLVM prints a node that has one user above that user, and the root last. So it prints a root that a dead node
    /// uses twice, each time with what only the root uses.
    fn repeats_a_part_of(&self, whole: &PrintedDag) -> bool {
        let has_heading = whole.phase.is_some() || whole.stated_count.is_some();
        if !has_heading || self.nodes.len() >= whole.nodes.len() {
            return false;
        }
        let lines: FxHashSet<&str> = whole.nodes.iter().map(|line| line.text.as_str()).collect();
        self.nodes.iter().all(|line| lines.contains(line.text.as_str()))
    }
}
