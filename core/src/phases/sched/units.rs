//! The graph that is scheduled. A unit is a run of glued nodes (LLVM's `SUnit`), and an edge leads from
//! a unit to one that must run after it.

use std::ops::{Index, IndexMut};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use smallvec::SmallVec;

use crate::dag::{Dag, NodeId, Op, Type};
use crate::machine::Effects;
use crate::phases::context::Context;
use crate::trace::{Delta, ScheduleEdit, UnitState};

pub type UnitId = NodeIndex;

pub struct Unit {
    /// In the order that they run.
    pub nodes: SmallVec<[NodeId; 4]>,
    /// The one that the unit is named after.
    pub main: NodeId,
    /// The unit whose flags this one reads.
    pub reads: Option<UnitId>,
    pub writes_flags: bool,
    pub urgency: Urgency,
    pub state: UnitState,
    pub unplaced_users: u32,
    /// When it last became ready, and later where it was placed.
    pub stamp: u32,
    pub backtracks: u32,
}

/// Of the ready units the greatest is placed next, and so runs latest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Urgency {
    /// What needs no operand or makes no code goes directly above its first user, and so holds a register briefly.
    pub is_free: bool,
    pub source_order: u32,
    /// Loads that could become one `ldm` wait for each other, and then go by address.
    pub is_unclustered: bool,
    pub address: i32,
    /// A reader goes after its producer's other users, so that the producer is ready to follow it.
    pub leaves_flags_free: bool,
}

pub struct Units {
    graph: StableDiGraph<Unit, ()>,
    /// By node.
    unit_of: Vec<Option<UnitId>>,
}

impl Units {
    pub fn of(cx: &mut Context) -> Units {
        let dag = &cx.dag;
        let is_glued_down =
            |id: NodeId| dag[id].types.last() == Some(&Type::Glue) && dag.is_used(id.result(dag[id].types.len() - 1));
        let mut ends = Vec::with_capacity(dag.node_count());
        ends.extend(dag.ids().filter(|id| !dag[*id].is_leaf() && dag[*id].op != Op::EntryToken && !is_glued_down(*id)));
        let mut units = Units { graph: StableDiGraph::with_capacity(ends.len(), 2 * ends.len()), unit_of: Vec::new() };
        ends.into_iter().for_each(|last| _ = units.gather(cx, last));
        units.ids().for_each(|unit| units.connect_operands(&cx.dag, unit));
        super::clusters::cluster_loads(&cx.dag, &mut units);
        units
    }

    /// A unit for new nodes, which end in `last`.
    pub fn add(&mut self, cx: &mut Context, last: NodeId) -> UnitId {
        let unit = self.gather(cx, last);
        self.connect_operands(&cx.dag, unit);
        unit
    }

    fn gather(&mut self, cx: &mut Context, last: NodeId) -> UnitId {
        let dag = &cx.dag;
        let mut nodes: SmallVec<[NodeId; 4]> = SmallVec::new();
        std::iter::successors(Some(last), |id| dag.glued_operand(*id)).for_each(|id| nodes.push(id));
        nodes.reverse();
        let main = nodes.iter().copied().find(|id| matches!(dag[*id].op, Op::Machine(_))).unwrap_or(last);
        let source_order = nodes.iter().map(|id| dag[*id].origin.order).max().unwrap_or(0);
        let urgency =
            Urgency { is_free: false, source_order, is_unclustered: true, address: 0, leaves_flags_free: true };
        let writes_flags = nodes
            .iter()
            .any(|id| matches!(dag[*id].op, Op::Machine(instruction) if instruction.has(Effects::WRITES_FLAGS)));
        cx.recorder.change(|| Delta::Schedule(ScheduleEdit::Unit { unit: main, nodes: nodes[..].into() }));
        let (reads, state, unplaced_users, stamp, backtracks) = (None, UnitState::Waiting, 0, 0, 0);
        let unit = self.graph.add_node(Unit {
            nodes,
            main,
            reads,
            writes_flags,
            urgency,
            state,
            unplaced_users,
            stamp,
            backtracks,
        });
        self.unit_of.resize(dag.next_id().index(), None);
        for id in &self.graph[unit].nodes {
            self.unit_of[id.index()] = Some(unit);
        }
        unit
    }

    fn connect_operands(&mut self, dag: &Dag, unit: UnitId) {
        for index in 0..self[unit].nodes.len() {
            for operand in &dag[self[unit].nodes[index]].operands {
                let Some(source) = self.containing(operand.node).filter(|source| *source != unit) else { continue };
                self.connect(source, unit);
                if dag.is_flags(*operand) {
                    (self[unit].reads, self[unit].urgency.leaves_flags_free) = (Some(source), false);
                }
            }
        }
        let (main, has_sources) = (&dag[self[unit].main], self.sources(unit).next().is_some());
        self[unit].urgency.is_free =
            main.op == Op::TokenFactor || !has_sources && main.memory().is_none() && self[unit].nodes.len() == 1;
    }

    pub fn containing(&self, id: NodeId) -> Option<UnitId> {
        self.unit_of.get(id.index()).copied().flatten()
    }

    pub fn count(&self) -> usize {
        self.graph.node_count()
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.count()).map(UnitId::new)
    }

    /// Once for each edge, as are `sources`.
    pub fn users(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.graph.neighbors_directed(unit, Outgoing)
    }

    pub fn sources(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.graph.neighbors_directed(unit, Incoming)
    }

    pub fn connect(&mut self, first: UnitId, second: UnitId) {
        self.graph.add_edge(first, second, ());
        self[first].unplaced_users += u32::from(self[second].state != UnitState::Placed);
    }

    /// Takes away one edge to a unit that is placed.
    pub fn disconnect(&mut self, first: UnitId, placed: UnitId) {
        if let Some(edge) = self.graph.find_edge(first, placed) {
            self.graph.remove_edge(edge);
        }
    }
}

impl Index<UnitId> for Units {
    type Output = Unit;

    fn index(&self, unit: UnitId) -> &Unit {
        &self.graph[unit]
    }
}

impl IndexMut<UnitId> for Units {
    fn index_mut(&mut self, unit: UnitId) -> &mut Unit {
        &mut self.graph[unit]
    }
}
