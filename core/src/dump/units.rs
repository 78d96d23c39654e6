//! The state of LLVM's scheduler after each of its steps, and a sentence about each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::graph::DumpGraph;
use super::scheduler::{Decision, Event};
use super::{Line, LogStep};

/// No list is shown beyond this length.
const MOST_LISTED: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LoggedSchedule {
    pub ready: Vec<LoggedUnit>,
    pub delayed: Vec<LoggedUnit>,
    /// The units that this step took out of the schedule again.
    pub taken_back: Vec<LoggedUnit>,
    /// Each register that placed units read, with the unit that is still to write it.
    pub live: Vec<(String, LoggedUnit)>,
    /// In the order that they will run, so the one placed last comes first.
    pub placed: Vec<LoggedUnit>,
    /// The number of the unit that the step is about.
    pub subject: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LoggedUnit {
    /// The 3 of `SU(3)`.
    pub number: u32,
    /// Its main node's key. A copy of a register has no node.
    pub key: Option<u32>,
    /// Such as `t95 add`.
    pub title: String,
    /// The ids of the other nodes that are glued into it.
    pub glued: Vec<String>,
    pub is_clone: bool,
}

#[derive(Clone, Default)]
struct Unit<'a> {
    /// The main node, and then those that are glued to it.
    nodes: Vec<&'a Line>,
    /// The units whose results it reads from a certain register, such as the flags.
    reads: Vec<(&'a str, u32)>,
    is_clone: bool,
    is_copy: bool,
}

#[derive(Default)]
pub struct Units<'a> {
    units: BTreeMap<u32, Unit<'a>>,
    ready: BTreeSet<u32>,
    /// Each with the register that holds it up.
    delayed: BTreeMap<u32, &'a str>,
    /// From the bottom of the block.
    placed: Vec<u32>,
    /// What the last step did.
    subject: Option<u32>,
    taken_back: Vec<u32>,
    pub summary: String,
}

impl<'a> Units<'a> {
    /// Goes on by one of the scheduler's steps.
    pub fn take(&mut self, step: &'a LogStep) {
        let decision = step.decision();
        if decision == Some(Decision::ListUnits) {
            *self = Units::default();
        }
        self.subject = None;
        self.taken_back.clear();
        self.read_units(step);
        let events: Vec<Event> = step.lines.iter().filter_map(Event::of).collect();
        for &event in &events {
            self.apply(event);
        }
        self.summary = match decision {
            Some(Decision::ListUnits) => format!(
                "The scheduler groups glued nodes into units, and has {}. It fills the block from the bottom.",
                self.units.len()
            ),
            Some(Decision::Place) => self.describe_placing(),
            Some(Decision::Delay) => self.describe_delay(),
            Some(Decision::Backtrack) => self.describe_backtracking(&events),
            Some(Decision::EndDeadlock) => self.end_deadlock(&events),
            Some(Decision::SumUp) => "The schedule is complete. The log lists it from the top.".to_owned(),
            None => "The scheduler lists units, and the text does not show what it decides.".to_owned(),
        };
    }

    /// Each node's line belongs to the last unit that was named.
    fn read_units(&mut self, step: &'a LogStep) {
        let mut current = None;
        let mut is_listing_nodes = false;
        let mut are_to_operands = false;
        for line in &step.lines {
            match Event::of(line) {
                Some(Event::Unit(number) | Event::Ready(number) | Event::Place(number) | Event::TakeBack(number)) => {
                    let unit = self.units.entry(number).or_default();
                    unit.nodes.clear();
                    unit.is_copy = line.text.contains("PHYS REG COPY");
                    current = Some(number);
                    is_listing_nodes = true;
                }
                Some(Event::Edges { are_to_operands: direction }) => are_to_operands = direction,
                Some(Event::Edge { unit, register: Some(register) }) if are_to_operands => {
                    if let Some(reader) = current {
                        self.units.entry(reader).or_default().reads.push((register, unit));
                    }
                }
                _ if line.is_node() && line.label.words.is_empty() && is_listing_nodes => {
                    self.units.entry(current.unwrap_or_default()).or_default().nodes.push(line);
                }
                _ => is_listing_nodes = false,
            }
        }
    }

    fn apply(&mut self, event: Event<'a>) {
        match event {
            Event::Examining => self.ready.clear(),
            Event::Ready(unit) | Event::Release(unit) => {
                self.delayed.remove(&unit);
                self.ready.insert(unit);
            }
            Event::Place(unit) => {
                self.ready.remove(&unit);
                self.delayed.remove(&unit);
                self.placed.push(unit);
                self.subject = Some(unit);
            }
            Event::Delay { unit, register } => {
                self.ready.remove(&unit);
                self.delayed.insert(unit, register);
                self.subject = Some(unit);
            }
            Event::TakeBack(unit) => {
                self.placed.pop_if(|last| *last == unit);
                self.taken_back.push(unit);
            }
            _ => {}
        }
    }

    /// As in `` `SU(3) t95 add` ``.
    fn name(&self, number: u32) -> String {
        format!("`SU({number}) {}`", self.title(number)).replace(" `", "`")
    }

    fn title(&self, number: u32) -> String {
        match self.units.get(&number) {
            Some(Unit { is_copy: true, .. }) => "copy".to_owned(),
            Some(unit) => unit.nodes.first().map(|line| line.name().replace('`', "")).unwrap_or_default(),
            None => String::new(),
        }
    }

    /// Each register that a placed unit reads, with its writer, if that is not placed yet.
    fn live(&self) -> BTreeSet<(&'a str, u32)> {
        let placed: BTreeSet<u32> = self.placed.iter().copied().collect();
        let reads = placed.iter().filter_map(|number| self.units.get(number)).flat_map(|unit| &unit.reads);
        reads.copied().filter(|(_, writer)| !placed.contains(writer)).collect()
    }

    fn writer_of(&self, register: &str) -> Option<u32> {
        self.live().into_iter().find(|(live, _)| *live == register).map(|(_, writer)| writer)
    }

    fn describe_placing(&self) -> String {
        let unit = self.subject.unwrap_or_default();
        let mut text = format!("The scheduler places {} above what it has so far.", self.name(unit));
        for (register, writer) in self.units.get(&unit).into_iter().flat_map(|unit| &unit.reads) {
            text += &format!(" It reads `{register}`, which is live until {} is placed.", self.name(*writer));
        }
        text
    }

    fn describe_delay(&self) -> String {
        let unit = self.subject.unwrap_or_default();
        let reason = match self.delayed.get(&unit).copied().unwrap_or_default() {
            "CallResource" => "it belongs to a call, and another call is only partly placed".to_owned(),
            register => {
                let writer = self.writer_of(register).map(|writer| format!(" from {}", self.name(writer)));
                format!(
                    "it needs `{register}`, which holds a value{} that a placed unit reads",
                    writer.unwrap_or_default()
                )
            }
        };
        format!("The scheduler delays {}: {reason}.", self.name(unit))
    }

    fn describe_backtracking(&mut self, events: &[Event]) -> String {
        let count = self.taken_back.len();
        let units = if count == 1 { "1 unit".to_owned() } else { format!("{count} units") };
        let mut text =
            format!("Deadlock: every ready unit is delayed. The scheduler backtracks, and takes back {units}.");
        self.subject = self.taken_back.last().copied();
        if let Some(&Event::AddEdge(reader, blocker)) = events.iter().find(|event| matches!(event, Event::AddEdge(..)))
        {
            text += &format!(" From now on {} must run before {}.", self.name(reader), self.name(blocker));
        }
        text
    }

    /// The last edge that is added leads from the register's new writer to the unit that was delayed.
    fn end_deadlock(&mut self, events: &[Event]) -> String {
        let start = "Deadlock: every ready unit is delayed, and backtracking cannot help.";
        let mut edges = Vec::new();
        let mut original = None;
        for event in events {
            match *event {
                Event::AddEdge(from, to) => edges.push((from, to)),
                Event::Clone(unit) => original = Some(unit),
                _ => {}
            }
        }
        let Some(&(new_writer, blocker)) = edges.last() else {
            return format!("{start} The scheduler looks for another way out, and the log does not show it.");
        };
        let register = self.delayed.get(&blocker).copied().unwrap_or("the register");
        let old_writer = self.writer_of(register).or(original);
        self.move_placed_readers(old_writer, new_writer);
        self.subject = Some(new_writer);
        self.ready.insert(new_writer);
        let blocker = self.name(blocker);

        if let (&[(_, saver), _], None) = (&edges[..], original) {
            let reads = old_writer.map(|writer| (register, writer)).into_iter().collect();
            self.units.insert(saver, Unit { reads, is_copy: true, ..Unit::default() });
            self.units.insert(new_writer, Unit { is_copy: true, ..Unit::default() });
            let refusal =
                if events.contains(&Event::CannotClone) { " The writer has glue, and cannot be cloned." } else { "" };
            return format!(
                "{start}{refusal} The scheduler saves `{register}` with the copy `SU({saver})`, and restores it with `SU({new_writer})` after {blocker}."
            );
        }
        // Without a clone, the writer read memory, and was split into a load and the rest.
        let Some(original) = original else {
            return format!(
                "{start} The scheduler unfolds the writer of `{register}`, so that `SU({new_writer})` can run after {blocker}."
            );
        };
        let clone = Unit { is_clone: true, ..self.units.get(&original).cloned().unwrap_or_default() };
        self.units.insert(new_writer, clone);
        format!(
            "{start} The scheduler clones {} as `SU({new_writer})`, which writes `{register}` again after {blocker}.",
            self.name(original)
        )
    }

    fn move_placed_readers(&mut self, old_writer: Option<u32>, new_writer: u32) {
        for number in &self.placed {
            let reads = self.units.get_mut(number).into_iter().flat_map(|unit| &mut unit.reads);
            for (_, writer) in reads.filter(|(_, writer)| Some(*writer) == old_writer) {
                *writer = new_writer;
            }
        }
    }

    /// The nodes of the unit that the last step is about, the main one first.
    pub fn subject_nodes(&self) -> &[&'a Line] {
        self.subject.and_then(|number| self.units.get(&number)).map_or(&[], |unit| &unit.nodes)
    }

    pub fn view(&self, graph: &DumpGraph) -> LoggedSchedule {
        let unit = |&number: &u32| {
            let known = self.units.get(&number);
            let nodes = known.map(|unit| unit.nodes.as_slice()).unwrap_or_default();
            LoggedUnit {
                number,
                key: nodes.first().and_then(|line| graph.find(line.id())).map(|node| node.key),
                title: self.title(number),
                glued: nodes.iter().skip(1).map(|line| line.id().to_owned()).collect(),
                is_clone: known.is_some_and(|unit| unit.is_clone),
            }
        };
        LoggedSchedule {
            ready: self.ready.iter().take(MOST_LISTED).map(unit).collect(),
            delayed: self.delayed.keys().take(MOST_LISTED).map(unit).collect(),
            taken_back: self.taken_back.iter().take(MOST_LISTED).map(unit).collect(),
            live: self.live().iter().map(|(register, writer)| ((*register).to_owned(), unit(writer))).collect(),
            placed: self.placed.iter().rev().take(MOST_LISTED).map(unit).collect(),
            subject: self.subject,
        }
    }
}
