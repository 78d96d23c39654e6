//! The graph that is scheduled. A unit is a run of glued nodes (LLVM's `SUnit`), and an edge leads from
//! a unit to one that must run after it.

use std::ops::{Index, IndexMut};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use smallvec::SmallVec;

use crate::context::Context;
use crate::dag::{Dag, NodeId, Op, Type};
use crate::machine::Effects;
use crate::trace::{Delta, ScheduleEdit, UnitState};

pub type UnitId = NodeIndex;

pub struct Unit {
    /// In the order that they run.
    pub nodes: SmallVec<[NodeId; 2]>,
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

#[derive(Default)]
pub struct Units {
    graph: StableDiGraph<Unit, ()>,
    /// By node.
    unit_of: Vec<Option<UnitId>>,
}

impl Units {
    pub fn of(cx: &mut Context) -> Units {
        let mut units = Units::default();
        for id in cx.dag.topological_order() {
            let node = &cx.dag[id];
            let is_glued_down =
                node.types.last() == Some(&Type::Glue) && cx.dag.is_used(id.result(node.types.len() - 1));
            if !node.is_leaf() && node.op != Op::EntryToken && !is_glued_down {
                units.add(cx, id);
            }
        }
        super::clusters::cluster_loads(&cx.dag, &mut units);
        units
    }

    /// The unit that ends in this node. The units of its operands must exist.
    pub fn add(&mut self, cx: &mut Context, last: NodeId) -> UnitId {
        let dag = &cx.dag;
        let mut nodes: SmallVec<[NodeId; 2]> = std::iter::successors(Some(last), |id| dag.glued_operand(*id)).collect();
        nodes.reverse();
        let operands: Vec<_> = nodes
            .iter()
            .flat_map(|id| dag[*id].operands.iter().copied())
            .filter(|value| !nodes.contains(&value.node))
            .collect();
        let sources: Vec<UnitId> = operands.iter().filter_map(|value| self.containing(value.node)).collect();
        let reads = operands.iter().find(|value| dag.is_flags(**value)).and_then(|flags| self.containing(flags.node));
        let main = nodes.iter().copied().find(|id| matches!(dag[*id].op, Op::Machine(_))).unwrap_or(last);
        let urgency = Urgency {
            is_free: sources.is_empty() && dag[main].memory().is_none() && nodes.len() == 1
                || dag[main].op == Op::TokenFactor,
            source_order: nodes.iter().map(|id| dag[*id].origin.order).max().unwrap_or(0),
            is_unclustered: true,
            address: 0,
            leaves_flags_free: reads.is_none(),
        };
        let writes_flags = nodes.iter().any(|id| has(dag, *id, Effects::WRITES_FLAGS));
        cx.recorder.change(|| Delta::Schedule(ScheduleEdit::Unit { unit: main, nodes: nodes.to_vec() }));
        let (state, unplaced_users, stamp, backtracks) = (UnitState::Waiting, 0, 0, 0);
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
        sources.into_iter().for_each(|source| self.connect(source, unit));
        unit
    }

    pub fn containing(&self, id: NodeId) -> Option<UnitId> {
        self.unit_of.get(id.index()).copied().flatten()
    }

    pub fn count(&self) -> usize {
        self.graph.node_count()
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> {
        self.graph.node_indices()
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

fn has(dag: &Dag, id: NodeId, effects: Effects) -> bool {
    matches!(dag[id].op, Op::Machine(instruction) if instruction.has(effects))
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
