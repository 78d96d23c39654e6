//! Sorts statements into DAGs, steps, and what could not be read.
//!
//! A DAG starts at a heading, a count, an error, a first definition or a second `EntryToken`, and ends at any trace line.

use rustc_hash::FxHashMap;

use super::definition::{Definition, id_of};
use super::landmarks::{Label, Landmark, LineRole, MACHINE_CODE, remark};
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
    /// A label that waits for its node.
    label: Option<(Label, Statement)>,
    /// Whether the last stop is a step that may get more lines.
    is_in_step: bool,
    is_in_unit: bool,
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
            self.is_in_unit = false;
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
        self.dag = Some(dag);
        self.is_in_step = false;
    }

    fn end_dag(&mut self) {
        match self.dag.take() {
            Some(dag) if dag.nodes.is_empty() => {
                let heading = Statement { line: dag.line, landmark: None, text: dag.title };
                self.skip(&heading, "no node follows this heading");
            }
            Some(dag) => self.stops.push(Stop::Dag(Box::new(dag))),
            None => {}
        }
        // Clearing would cost as much as the largest DAG, each time.
        self.defined = FxHashMap::default();
        self.has_entry = false;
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
        if self.is_in_step || !label.is_everyday() {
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
            Some((label, statement))
                if label.role == LineRole::CannotSelect && statement.text.contains("intrinsic") =>
            {
                let line = Line { number: statement.line, label: Label::REMARK, text: statement.text };
                self.stops.push(Stop::Step(LogStep { role: label.role, lines: vec![line] }));
                self.is_in_step = false;
            }
            Some((_, statement)) => self.skip(&statement, "no node with an id follows"),
            None => {}
        }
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
        let label = self.label.take().map(|(label, _)| label);
        let line = Line { number: statement.line, label: label.unwrap_or(Label::NONE), text: statement.text };
        self.is_in_unit = label.map_or(self.is_in_unit, |label| label.role == LineRole::Unit);
        match label.map(|label| label.role) {
            _ if self.is_in_unit => {
                self.skip(&Statement { line: line.number, landmark: None, text: line.text }, "a scheduler's unit");
            }
            Some(LineRole::CannotSelect) => {
                let title = format!("Cannot select: {}", id_of(&line.text));
                self.start_dag(PrintedDag { cannot_select: true, ..PrintedDag::new(line.number, &title) });
                self.node(line, is_entry);
            }
            Some(_) => self.trace_line(line),
            None => self.node(line, is_entry),
        }
    }

    fn node(&mut self, line: Line, is_entry: bool) {
        self.unread_in_a_row = 0;
        let id = id_of(&line.text);
        // An old error prints the whole tree under its node, with the entry at the end of every chain.
        let is_old_tree = self.dag.as_ref().is_some_and(|dag| dag.cannot_select) && id.starts_with("0x");
        let is_second_entry = is_entry && self.has_entry && !(is_old_tree && self.defined.contains_key(id));
        if self.dag.is_none() || is_second_entry {
            self.start_dag(PrintedDag::new(line.number, "SelectionDAG"));
        }
        self.has_entry |= is_entry;
        let nodes = &mut self.dag.as_mut().expect("one was just started").nodes;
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
        let joins = |step: &LogStep| match role {
            LineRole::Combining | LineRole::Legalizing | LineRole::Selecting => false,
            // Where the log does not say what is being visited, each replacement is a step.
            LineRole::Replacing => {
                matches!(step.role, LineRole::Combining | LineRole::Legalizing | LineRole::Selecting)
            }
            _ => true,
        };
        match self.open_step() {
            Some(step) if joins(step) => step.lines.push(line),
            _ => self.stops.push(Stop::Step(LogStep { role, lines: vec![line] })),
        }
        self.is_in_step = role != LineRole::Into;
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
            self.end_dag();
            // These stand between phases, and belong to no step.
            self.is_in_step &= !remark.starts_with(['=', '*']) && !remark.starts_with("Total");
            if let Some(step) = self.open_step() {
                step.lines.push(Line { number: statement.line, label: Label::REMARK, text: remark.to_owned() });
            }
        } else {
            let is_gap = statement.text.ends_with("...") && !statement.text.contains(char::is_alphanumeric);
            self.skip(&statement, if is_gap { "lines were left out here" } else { "not part of a dump" });
        }
    }
}
