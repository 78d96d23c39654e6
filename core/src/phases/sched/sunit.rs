//! The graph that is scheduled: LLVM's `ScheduleDAGSDNodes`.
//!
//! Nothing may come between nodes that are glued together, so each run of them is one unit. Leaves are part of their
//! users, and have none. An edge leads from a unit to one that must run after it, from a *predecessor* to a *successor*.

use std::ops::{Index, IndexMut};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use smallvec::SmallVec;

use super::queue::Priority;
use crate::dag::{Dag, NodeId, Op, Type};
use crate::machine::Effects;
use crate::phases::context::Context;
use crate::trace::{Delta, ScheduleEdit, UnitState};

pub type SUnitId = NodeIndex;

/// A scheduling unit.
pub struct SUnit {
    /// In the order that they run.
    pub nodes: SmallVec<[NodeId; 4]>,
    /// The node that the unit is named after: its first instruction, if it has one.
    pub main: NodeId,
    /// The unit that produces the flags that this one reads.
    pub reads_flags_of: Option<SUnitId>,
    /// Whether it overwrites the flags, even if nothing wants its own.
    pub writes_flags: bool,
    pub priority: Priority,
    pub state: UnitState,
    /// How many of its edges lead to successors that are not placed yet. At zero it is ready.
    pub num_succs_left: u32,
    /// Once it is placed, how many units are below it.
    pub height: usize,
    /// How often the scheduler has backtracked to it.
    pub backtracks: u32,
}

pub struct ScheduleDag {
    graph: StableDiGraph<SUnit, ()>,
    /// By node.
    unit_of: Vec<Option<SUnitId>>,
}

impl ScheduleDag {
    /// LLVM's `BuildSchedUnits`, and then `AddSchedEdges`.
    pub fn build(cx: &mut Context) -> ScheduleDag {
        let mut last_nodes = Vec::with_capacity(cx.dag.node_count());
        last_nodes.extend(cx.dag.ids().filter(|id| ends_a_unit(&cx.dag, *id)));
        let graph = StableDiGraph::with_capacity(last_nodes.len(), 2 * last_nodes.len());
        let mut units = ScheduleDag { graph, unit_of: Vec::new() };
        for last in last_nodes {
            units.new_sunit(cx, last);
        }
        for unit in units.ids() {
            units.add_sched_edges(&cx.dag, unit);
        }
        units
    }

    /// A unit for nodes that the scheduler has made itself, with the edges from their operands.
    pub fn add_unit(&mut self, cx: &mut Context, last: NodeId) -> SUnitId {
        let unit = self.new_sunit(cx, last);
        self.add_sched_edges(&cx.dag, unit);
        unit
    }

    /// A unit of `last` and all that is glued above it.
    fn new_sunit(&mut self, cx: &mut Context, last: NodeId) -> SUnitId {
        let dag = &cx.dag;
        let mut nodes: SmallVec<[NodeId; 4]> = SmallVec::new();
        let mut next = Some(last);
        while let Some(id) = next {
            nodes.push(id);
            next = dag.glued_operand(id);
        }
        nodes.reverse();

        let main =
            nodes.iter().copied().find(|id| matches!(dag[*id].op, Op::Machine(_) | Op::Inlineasm)).unwrap_or(last);
        let source_order = nodes.iter().map(|id| dag[*id].origin.order).max().unwrap_or(0);
        cx.recorder.change(|| Delta::Schedule(ScheduleEdit::Unit { unit: main, nodes: nodes[..].into() }));
        let unit = self.graph.add_node(SUnit {
            main,
            reads_flags_of: None,
            writes_flags: nodes.iter().any(|id| writes_flags(dag, *id)),
            priority: Priority::at(source_order),
            state: UnitState::Waiting,
            num_succs_left: 0,
            height: 0,
            backtracks: 0,
            nodes,
        });

        self.unit_of.resize(dag.next_id().index(), None);
        for id in &self.graph[unit].nodes {
            self.unit_of[id.index()] = Some(unit);
        }
        unit
    }

    /// An edge for each operand that comes from another unit, be it a value, a chain or the flags.
    fn add_sched_edges(&mut self, dag: &Dag, unit: SUnitId) {
        let mut has_preds = false;
        for index in 0..self[unit].nodes.len() {
            let id = self[unit].nodes[index];
            for &operand in &dag[id].operands {
                let Some(pred) = self.containing(operand.node) else { continue };
                if pred == unit {
                    continue;
                }
                self.add_edge(pred, unit);
                has_preds = true;
                if dag.is_flags(operand) {
                    self[unit].reads_flags_of = Some(pred);
                    self[unit].priority.leaves_flags_free = false;
                }
            }
        }
        let main = &dag[self[unit].main];
        let needs_nothing = !has_preds && main.memory().is_none() && self[unit].nodes.len() == 1;
        self[unit].priority.stays_by_user = needs_nothing || main.op == Op::TokenFactor;
    }

    pub fn add_edge(&mut self, pred: SUnitId, succ: SUnitId) {
        self.graph.add_edge(pred, succ, ());
        if self[succ].state != UnitState::Placed {
            self[pred].num_succs_left += 1;
        }
    }

    /// Gives one of the edges from `old_pred` to a placed successor to `new_pred`.
    pub fn move_edge(&mut self, old_pred: SUnitId, new_pred: SUnitId, placed_succ: SUnitId) {
        if let Some(edge) = self.graph.find_edge(old_pred, placed_succ) {
            self.graph.remove_edge(edge);
        }
        self.add_edge(new_pred, placed_succ);
    }

    pub fn containing(&self, id: NodeId) -> Option<SUnitId> {
        self.unit_of.get(id.index()).copied().flatten()
    }

    pub fn count(&self) -> usize {
        self.graph.node_count()
    }

    pub fn ids(&self) -> impl Iterator<Item = SUnitId> + use<> {
        (0..self.count()).map(SUnitId::new)
    }

    /// The units that must run after this one, once for each edge, the newest edge first.
    pub fn succs(&self, unit: SUnitId) -> impl Iterator<Item = SUnitId> {
        self.graph.neighbors_directed(unit, Outgoing)
    }

    /// The units that must run before this one, likewise. It is a copy, so that the caller can change them.
    pub fn preds(&self, unit: SUnitId) -> SmallVec<[SUnitId; 8]> {
        let mut preds = SmallVec::new();
        for pred in self.graph.neighbors_directed(unit, Incoming) {
            preds.push(pred);
        }
        preds
    }

    /// The units that read the flags that this one produces.
    pub fn flag_readers(&self, def: SUnitId) -> impl Iterator<Item = SUnitId> {
        self.succs(def).filter(move |succ| self[*succ].reads_flags_of == Some(def))
    }
}

/// Whether the node is to be scheduled, and nothing is glued below it.
fn ends_a_unit(dag: &Dag, id: NodeId) -> bool {
    let node = &dag[id];
    if node.is_leaf() || node.op == Op::EntryToken {
        return false;
    }
    let last_result = id.result(node.types.len() - 1);
    dag.type_of(last_result) != Type::Glue || !dag.is_used(last_result)
}

fn writes_flags(dag: &Dag, id: NodeId) -> bool {
    match dag[id].op {
        Op::Machine(instruction) => instruction.has(Effects::WRITES_FLAGS),
        op => op == Op::Inlineasm,
    }
}

impl Index<SUnitId> for ScheduleDag {
    type Output = SUnit;

    fn index(&self, unit: SUnitId) -> &SUnit {
        &self.graph[unit]
    }
}

impl IndexMut<SUnitId> for ScheduleDag {
    fn index_mut(&mut self, unit: SUnitId) -> &mut SUnit {
        &mut self.graph[unit]
    }
}
