//! Finds the state after any step, by applying the steps' deltas in order.
//!
//! Nothing is ever undone. Going back starts again from the nearest checkpoint.

use std::collections::BTreeMap;

use super::{Delta, Pushed, ScheduleEdit, Step, UnitState, WorklistEdit};
use crate::dag::{Dag, NodeId};
use crate::machine::{BlockId, CodeEdit, MachineFunction};
use crate::request::Phase;

const FEWEST_STEPS_BETWEEN_CHECKPOINTS: usize = 64;

/// What the compiler holds between two steps of one function.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub dag: Dag,
    pub worklist: BTreeMap<NodeId, Queued>,
    pub schedule: Schedule,
    pub code: MachineFunction,
    block: Option<BlockId>,
    phase: Phase,
}

#[derive(Clone, Copy, Debug)]
pub struct Queued {
    pub rank: u64,
    pub why: Pushed,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub units: BTreeMap<NodeId, Unit>,
    /// From the block's last instruction upwards.
    pub placed: Vec<Placed>,
    /// The unit whose flags must survive above the placed units.
    pub live_flags: Option<NodeId>,
    /// The artificial edges. The first of each pair runs before the second.
    pub orders: Vec<(NodeId, NodeId)>,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub nodes: Vec<NodeId>,
    pub state: UnitState,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub unit: NodeId,
    pub flags_live_above: bool,
}

impl State {
    /// Drops whatever belongs to an earlier block or phase than the step's.
    pub fn enter(&mut self, step: &Step) {
        let is_new_block = self.block != step.dag_block();
        if is_new_block {
            self.dag = Dag::default();
        }
        if is_new_block || self.phase != step.phase {
            self.worklist = BTreeMap::new();
            self.schedule = Schedule::default();
        }
        self.block = step.dag_block();
        self.phase = step.phase;
        self.code.number = step.function;
        // A function's first step may have a graph already, whose registers need their names.
        if let Some(Delta::Code(begin @ CodeEdit::Begin(_))) = step.deltas.first() {
            self.code.apply(begin);
        }
        self.dag.machine = self.code.machine;
    }

    pub fn apply(&mut self, step: &Step) {
        self.enter(step);
        for delta in &step.deltas {
            match delta {
                Delta::Graph(edit) => self.dag.apply(edit),
                Delta::Worklist(WorklistEdit::Push { node, rank, why }) => {
                    self.worklist.insert(*node, Queued { rank: *rank, why: *why });
                }
                Delta::Worklist(WorklistEdit::AlreadyQueued { .. }) => {}
                Delta::Worklist(WorklistEdit::Remove(node)) => {
                    self.worklist.remove(node);
                }
                Delta::Schedule(edit) => self.schedule.apply(edit),
                Delta::Code(edit) => self.code.apply(edit),
                Delta::Registers(_) => {}
            }
        }
        if let Some(top) = self.schedule.placed.last_mut() {
            top.flags_live_above = self.schedule.live_flags.is_some();
        }
    }

    /// The worklist, starting with the node that is visited next.
    pub fn queue(&self) -> Vec<NodeId> {
        let mut queue: Vec<NodeId> = self.worklist.keys().copied().filter(|id| self.dag.contains(*id)).collect();
        queue.sort_by_key(|id| std::cmp::Reverse(self.worklist[id].rank));
        queue
    }

    /// Roughly what a copy costs.
    fn size(&self) -> usize {
        self.dag.next_id().index() + self.code.blocks.iter().map(|block| block.insts.len()).sum::<usize>()
    }
}

impl Schedule {
    fn apply(&mut self, edit: &ScheduleEdit) {
        match *edit {
            ScheduleEdit::Unit { unit, ref nodes } => {
                self.units.insert(unit, Unit { nodes: nodes.to_vec(), state: UnitState::Waiting });
            }
            ScheduleEdit::State { unit, state } => {
                let known = self.units.get_mut(&unit).expect("a unit is made before it is used");
                let was_placed = known.state == UnitState::Placed;
                known.state = state;
                if was_placed && let Some(place) = self.placed.iter().rposition(|placed| placed.unit == unit) {
                    self.placed.remove(place);
                }
                if state == UnitState::Placed {
                    self.placed.push(Placed { unit, flags_live_above: self.live_flags.is_some() });
                }
            }
            ScheduleEdit::LiveFlags(unit) => self.live_flags = unit,
            ScheduleEdit::Order { first, second } => self.orders.push((first, second)),
        }
    }
}

/// Remembers some of the states that it passes. They lie further apart the larger they are, so that all of
/// them together grow only as fast as the trace.
#[derive(Debug, Default)]
pub struct Replay {
    /// The state just before the step with that index.
    checkpoints: BTreeMap<usize, State>,
}

impl Replay {
    /// The state that the step finds. `steps` must be the same at every call.
    pub fn before(&mut self, steps: &[Step], index: usize) -> State {
        let function_start = steps.partition_point(|step| step.function < steps[index].function);
        let (start, mut state) = match self.checkpoints.range(function_start..=index).next_back() {
            Some((at, state)) => (*at, state.clone()),
            None => (function_start, State::default()),
        };
        let next_checkpoint = |at: usize, state: &State| at + FEWEST_STEPS_BETWEEN_CHECKPOINTS.max(state.size());
        let mut due = next_checkpoint(start, &state);
        for (at, step) in (start..index).zip(&steps[start..]) {
            if at == due {
                self.checkpoints.insert(at, state.clone());
                due = next_checkpoint(at, &state);
            }
            state.apply(step);
        }
        state.enter(&steps[index]);
        state
    }

    pub fn after(&mut self, steps: &[Step], index: usize) -> State {
        let mut state = self.before(steps, index);
        state.apply(&steps[index]);
        state
    }
}
