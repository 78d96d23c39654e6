//! What the compiler still has to do: the combiner's worklist, and the scheduler's units.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::EnumMessage;

use crate::dag::{Dag, NodeId};
use crate::request::Phase;
use crate::trace::replay::State;
use crate::trace::{Delta, Kind, Pushed, Step, UnitState, WorklistEdit};

/// No list is shown beyond this length.
const MOST_ENTRIES: usize = 300;

/// A node as a list names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NodeName {
    pub key: u32,
    /// Such as `t12`.
    pub label: String,
    /// Such as `store`.
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WorklistView {
    /// The node that has been taken off and is being looked at.
    pub current: Option<NodeName>,
    /// The first is visited next. A long list is cut short.
    pub entries: Vec<WorklistEntry>,
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WorklistEntry {
    pub node: NodeName,
    pub why: &'static str,
    /// What this step did to the entry.
    pub push: Option<Push>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Push {
    Added,
    /// It was pushed, but was queued already and kept its place.
    Stayed,
}

/// Long lists are cut short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScheduleView {
    pub ready: Vec<NodeName>,
    pub delayed: Vec<NodeName>,
    pub waiting: usize,
    /// In the order that they will run, so the one placed last comes first.
    pub placed: Vec<PlacedUnitView>,
    /// What the processor calls its flags, if it has any.
    pub flags_name: Option<String>,
    /// The unit whose flags must survive until the placed units read them.
    pub live_flags: Option<NodeName>,
    /// The edges that the scheduler added: the first of each pair must run before the second.
    pub orders: Vec<[NodeName; 2]>,
    /// The keys of the units that the scheduler has made by cloning.
    pub clones: Vec<u32>,
    /// The units that this step took out of the schedule again.
    pub taken_back: Vec<NodeName>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlacedUnitView {
    pub node: NodeName,
    /// The other nodes that are glued into the unit.
    pub glued: Vec<NodeName>,
    pub flags_live_above: bool,
}

impl NodeName {
    pub(crate) fn of(dag: &Dag, id: NodeId) -> NodeName {
        NodeName { key: id.0, label: id.to_string(), title: dag.get(id).map(|node| node.title()).unwrap_or_default() }
    }
}

impl WorklistView {
    /// `shown` has the nodes that the step deleted too.
    pub(super) fn of(step: &Step, state: &State, shown: &Dag) -> WorklistView {
        let mut pushes: BTreeMap<NodeId, (Push, Pushed)> = BTreeMap::new();
        for delta in &step.deltas {
            match *delta {
                Delta::Worklist(WorklistEdit::Push { node, why, .. }) => {
                    pushes.insert(node, (Push::Added, why));
                }
                Delta::Worklist(WorklistEdit::AlreadyQueued { node, why }) => {
                    let (_, reason) = pushes.entry(node).or_insert((Push::Stayed, why));
                    // A replacement that was an operand has lost a user too, but that is the lesser reason.
                    if why == Pushed::Replacement {
                        *reason = why;
                    }
                }
                _ => {}
            }
        }
        let entry = |id: &NodeId| {
            let (push, why) = pushes.get(id).copied().unzip();
            let why = why.unwrap_or(state.worklist[id].why).get_documentation().unwrap_or_default();
            WorklistEntry { node: NodeName::of(shown, *id), why, push }
        };
        let queue = state.queue();
        WorklistView {
            current: step.subject.map(|id| NodeName::of(shown, id)),
            entries: queue.iter().take(MOST_ENTRIES).map(entry).collect(),
            length: queue.len(),
        }
    }
}

impl ScheduleView {
    /// The states are those around the last of `steps`.
    pub(super) fn of(steps: &[Step], before: &State, State { dag, schedule, .. }: &State) -> ScheduleView {
        let scheduling = steps.iter().rev().take_while(|step| step.phase == Phase::Sched);
        let clones = scheduling.filter(|step| step.kind == Kind::Clone).filter_map(|step| step.subject);
        let taken_back = before.schedule.placed.iter().skip(schedule.placed.len()).take(MOST_ENTRIES);
        let registers = dag.machine.registers;
        let name = |id: NodeId| NodeName::of(dag, id);
        let units = |state| schedule.units.iter().filter(move |(_, unit)| unit.state == state).map(|(id, _)| *id);
        let placed = schedule.placed.iter().rev().take(MOST_ENTRIES).map(|placed| {
            let glued = schedule.units[&placed.unit].nodes.iter().copied().filter(|id| *id != placed.unit);
            let flags_live_above = placed.flags_live_above;
            PlacedUnitView { node: name(placed.unit), glued: glued.map(name).collect(), flags_live_above }
        });
        let orders = schedule.orders.iter().rev().take(MOST_ENTRIES);
        ScheduleView {
            ready: units(UnitState::Ready).take(MOST_ENTRIES).map(name).collect(),
            delayed: units(UnitState::Delayed).take(MOST_ENTRIES).map(name).collect(),
            waiting: units(UnitState::Waiting).count(),
            placed: placed.collect(),
            flags_name: registers.flags.map(|flags| registers.name(flags).to_uppercase()),
            live_flags: schedule.live_flags.map(name),
            orders: orders.map(|(first, second)| [name(*first), name(*second)]).collect(),
            clones: clones.map(|id| id.0).collect(),
            taken_back: taken_back.map(|placed| name(placed.unit)).collect(),
        }
    }
}
