//! Puts together the graph that a step leaves.

use rustc_hash::FxHashSet;

use super::history::{History, NodeIndex, NodeName, SeenValue, Time, Value, line_at};
use crate::dump::definition::{Leaf, Operand};
use crate::dump::graph::DumpGraph;
use crate::dump::landmarks::LineRole;
use crate::dump::{Line, LogStep, Stop};

pub struct Snapshot<'a> {
    pub graph: DumpGraph<'a>,
    /// The nodes that the step made, or turned into another operation.
    pub new: Vec<&'a str>,
    /// The nodes that the step left without a user. They are drawn one last time.
    pub gone: Vec<&'a str>,
    /// A node of which the log does not tell how it looks at this step.
    pub doubt: Option<&'a str>,
}

/// The nodes that some others lead to at one time, each with its operands.
#[derive(Default)]
struct Reached {
    nodes: Vec<(NodeIndex, Time, Vec<Value>)>,
    seen: FxHashSet<NodeIndex>,
}

impl History {
    pub fn snapshot<'a>(&'a self, stops: &'a [Stop], stop: usize) -> Snapshot<'a> {
        let number = stop - self.first_stop;
        let step = stops[stop].as_step().expect("a stretch has only steps");
        let start = self.steps[number].start;
        let end = self.steps[number].end;
        let subject = step.nodes().next().and_then(|line| self.find(line.id()));
        let before = self.reach(self.roots_at(start).chain(subject).collect(), start);

        let replaced = self.replaced_in(step, number);
        let named = step.nodes().filter_map(|line| self.find(line.id())).filter(|node| !replaced.contains(node));
        let successors = self.unlogged.get(&number).into_iter().flatten().map(|(_, new)| self.value_at(*new, end));
        let held = named.chain(successors.map(|edge| edge.value.node));
        let mut shown = self.reach(self.roots_at(end).chain(held).collect(), end);
        let doubt = self.doubt_among(&shown, end);

        let is_made = |node: NodeIndex| !self.roots.is_empty() && self.nodes[node].mentions[0] > start;
        let made =
            shown.nodes.iter().map(|(node, ..)| *node).filter(|node| !before.seen.contains(node) && is_made(*node));
        let is_announced = |line: &&Line| matches!(line.label.role, LineRole::Created | LineRole::Morphed);
        let mut new: Vec<&str> = made.filter_map(|node| self.id(node)).collect();
        new.extend(step.nodes().filter(is_announced).map(Line::id));
        new.extend(self.morphs.get(&number).map(|&place| line_at(stops, place).id()));

        let mut gone = Vec::new();
        let ghosts = self.reach(replaced.clone(), start).nodes.into_iter().chain(before.nodes);
        for (node, time, operands) in ghosts {
            let is_ghost = shown.seen.insert(node);
            if is_ghost {
                shown.nodes.push((node, time, operands));
                // Without a DAG, an operand of the old node may well have users that the log has not shown.
                gone.extend(self.id(node).filter(|_| !self.roots.is_empty() || replaced.contains(&node)));
            }
        }
        let graph = self.graph(stops, shown, number);
        // LLVM would soon have stopped at a true cycle, so one in a phase that comes to its end is our mistake.
        let false_cycle = || graph.cycle().into_iter().find(|id| self.last_root.is_some() && !gone.contains(id));
        let doubt = doubt.or_else(false_cycle);
        Snapshot { graph, new, gone, doubt }
    }

    fn roots_at(&self, time: Time) -> impl Iterator<Item = NodeIndex> {
        self.roots.iter().map(move |&value| self.value_at(SeenValue { value, seen_at: 0 }, time).value.node)
    }

    /// The nodes that a step names and that give way to others in it.
    fn replaced_in(&self, step: &LogStep, number: usize) -> Vec<NodeIndex> {
        let logged = step.rewrites().filter(|rewrite| rewrite.old.id() != rewrite.new.id());
        let mut replaced: Vec<NodeIndex> = logged.filter_map(|rewrite| self.find(rewrite.old.id())).collect();
        for node in step.nodes().filter_map(|line| self.find(line.id())) {
            let value = self.as_leaf(Value { node, result: 0 }, self.steps[number].start);
            let mut unlogged = self.unlogged.get(&number).into_iter().flatten();
            if unlogged.any(|(old, new)| old.node == value.node && new.value.node != node) {
                replaced.push(node);
            }
        }
        replaced
    }

    fn reach(&self, mut open: Vec<NodeIndex>, time: Time) -> Reached {
        let mut reached = Reached::default();
        while let Some(node) = open.pop() {
            let is_new = reached.seen.insert(node);
            let Some(sighting) = self.sighting_at(node, time).filter(|_| is_new) else { continue };
            let operand = |position: usize| {
                let value = self.operand_at(node, sighting, position, time).value;
                // A replacement that is built on the old node goes on using it.
                let value = if value.node == node { sighting.operands[position] } else { value };
                // A leaf has a line only when it is visited, and is otherwise written in place.
                if self.nodes[value.node].mentions[0] > 0 && self.is_whole { self.as_leaf(value, time) } else { value }
            };
            let operands: Vec<Value> = (0..sighting.operands.len()).map(operand).collect();
            open.extend(operands.iter().map(|operand| operand.node));
            reached.nodes.push((node, time, operands));
        }
        reached
    }

    fn doubt_among(&self, reached: &Reached, time: Time) -> Option<&str> {
        if !self.is_whole {
            return None;
        }
        let mut operands = reached.nodes.iter().flat_map(|(_, _, operands)| operands).map(|operand| operand.node);
        let never_printed = operands.find(|&node| self.id(node).is_some() && self.nodes[node].sightings.is_empty());
        let mut doubts = self.doubts.iter().filter(|doubt| doubt.times.contains(&time));
        let undated = || doubts.find(|doubt| reached.seen.contains(&doubt.node)).map(|doubt| doubt.node);
        self.id(never_printed.or_else(undated)?)
    }

    fn graph<'a>(&'a self, stops: &'a [Stop], mut reached: Reached, step: usize) -> DumpGraph<'a> {
        // In the order in which they were first printed, which stays the same from step to step.
        reached.nodes.sort_by_key(|(node, ..)| self.nodes[*node].sightings[0].place);
        let mut lines = Vec::new();
        for (node, time, operands) in reached.nodes {
            let sighting = self.sighting_at(node, time).expect("only nodes with a line are reached");
            lines.push((line_at(stops, sighting.place), operands.iter().map(|&value| self.operand(value)).collect()));
        }
        let is_selected = |role| matches!(role, LineRole::Selecting | LineRole::Unit);
        DumpGraph::new(lines, self.steps[..=step].iter().any(|step| is_selected(step.role)))
    }

    fn operand(&self, value: Value) -> Operand<'_> {
        match &self.nodes[value.node].name {
            NodeName::Id(id) => Operand::Result { id, result: value.result },
            NodeName::Leaf { opcode, ty, detail } => Operand::Leaf(Leaf { opcode, ty, detail: detail.clone() }),
        }
    }

    fn id(&self, node: NodeIndex) -> Option<&str> {
        if let NodeName::Id(id) = &self.nodes[node].name { Some(id) } else { None }
    }

    /// What the step at a stop did without saying so: the names of each value that gave way, and of the new one.
    pub fn unlogged_changes(&self, stops: &[Stop], stop: usize) -> Vec<[String; 2]> {
        let number = stop - self.first_stop;
        let name = |value: Value, time: Time| {
            let line = self.sighting_at(value.node, time).map(|sighting| line_at(stops, sighting.place));
            let name = match (self.operand(value), line) {
                (Operand::Leaf(leaf), _) => format!("`{leaf}`"),
                (_, Some(line)) => line.name(),
                (Operand::Result { id, .. }, None) => format!("`{id}`"),
            };
            if value.result == 0 { name } else { format!("result {} of {name}", value.result) }
        };
        let step = &self.steps[number];
        let mut changes = Vec::new();
        if let Some(&place) = self.morphs.get(&number) {
            changes.push([line_at(stops, (stop, 0)).name(), line_at(stops, place).name()]);
        }
        let unlogged = self.unlogged.get(&number).into_iter().flatten();
        let mut pairs: Vec<(Value, Value)> =
            unlogged.map(|&(old, new)| (old, self.value_at(new, step.end).value)).collect();
        pairs.sort_by_key(|(old, _)| (old.node, old.result));
        // Where one node takes over all the results of another, the first says enough.
        pairs
            .dedup_by(|(old, new), (first, heir)| first.result == 0 && (old.node, new.node) == (first.node, heir.node));
        // A legalizer gives its node other operands, which does not mean that the old ones are replaced.
        pairs.retain(|(old, _)| step.role != LineRole::Legalizing || self.nodes[old.node].visits.contains(&number));
        changes.extend(pairs.into_iter().map(|(old, new)| [name(old, step.start), name(new, step.end)]));
        changes
    }
}
