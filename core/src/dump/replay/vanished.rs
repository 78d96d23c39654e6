//! Finds what became of a node when its only user was replaced unseen too, so that no line shows an edge before and after.
//!
//! ```text
//! ISEL: Starting selection on root node: t7: i32 = shl t5, …     becomes t20, as its users show
//! ISEL: Starting selection on root node: t5: i32 = and t2, …     is never heard of again
//! t20: i32 = SHIFT t22, …                                        in the next DAG
//! ```
//!
//! A node is made after its operands, so t22 is a *latecomer*: it has taken the place of an older operand of t20. LLVM
//! numbers nodes as it makes them, so latecomers and vanished nodes pair up in order.

use super::history::{Change, Doubt, History, NodeIndex, SeenValue, Time, Value, line_at, result_of_type};
use crate::dump::Stop;
use crate::dump::definition::Definition;
use crate::dump::landmarks::LineRole;

/// So many are tried for one vanished node, which keeps a long log's time linear.
const MOST_CANDIDATES: usize = 50;

#[derive(Clone, Copy)]
struct Latecomer {
    edge: SeenValue,
    number: u64,
    user: NodeIndex,
    /// From when its user's line holds.
    since: Time,
}

impl History {
    pub fn mend_vanished_subjects(&mut self, stops: &[Stop]) {
        let latecomers = self.latecomers();
        // The youngest node that is known to have been made before the step.
        let mut newest = 0;
        for step in 0..self.steps.len() {
            if let Some((old, types)) = self.vanished_subject(stops, step) {
                let younger = &latecomers[latecomers.partition_point(|latecomer| latecomer.number <= newest)..];
                self.find_heir(stops, step, old, &types, &younger[..younger.len().min(MOST_CANDIDATES)]);
            }
            let heirs = self.heirs_at(step).map(|edge| self.value_at(edge, self.steps[step].end).value.node);
            newest =
                heirs.filter_map(|node| self.nodes[node].number).fold(newest.max(self.steps[step].newest), u64::max);
        }
        for Latecomer { edge, user, since, .. } in latecomers {
            // A node that is morphed in place keeps its number, so its new operands may well be younger.
            if since == 0 && !self.origins.contains_key(&edge.value) {
                self.doubts.push(Doubt { node: user, times: 0..self.made_by(edge.value.node) });
            }
        }
    }

    /// The start of the last step that may have made a node.
    fn made_by(&self, node: NodeIndex) -> Time {
        let number = self.nodes[node].number;
        let step = self.steps.partition_point(|step| Some(step.newest) < number);
        self.steps.get(step).map_or(self.end, |step| step.start)
    }

    fn heirs_at(&self, step: usize) -> impl Iterator<Item = SeenValue> {
        self.unlogged.get(&step).into_iter().flatten().map(|(_, new)| *new)
    }

    fn find_heir(&mut self, stops: &[Stop], step: usize, old: NodeIndex, types: &[&str], candidates: &[Latecomer]) {
        let time = self.steps[step].end;
        // If some of its results are known to have gone to a node, the others go there too.
        let mut heir = self.heirs_at(step).next().map(|edge| edge.value.node);
        for &Latecomer { edge, since, .. } in candidates {
            let node = edge.value.node;
            let is_open = since < time && edge.seen_at > time && !self.origins.contains_key(&edge.value);
            let Some(sighting) =
                self.nodes[node].sightings.first().filter(|_| is_open && heir.is_none_or(|heir| heir == node))
            else {
                continue;
            };
            let ty = Definition::parse(&line_at(stops, sighting.place).text).types().get(edge.value.result).copied();
            if let Some(result) = ty.and_then(|ty| result_of_type(types, ty, edge.value.result)) {
                heir = Some(node);
                self.replace_unlogged(Value { node: old, result }, Change { time, to: edge });
            }
        }
    }

    /// Those that no known replacement brought, the oldest first.
    fn latecomers(&self) -> Vec<Latecomer> {
        let mut found = Vec::new();
        for (user, record) in self.nodes.iter().enumerate() {
            for sighting in record.sightings.iter().filter(|sighting| sighting.since < sighting.time) {
                for &value in &sighting.operands {
                    let operand = &self.nodes[value.node];
                    let Some(number) = operand.number.filter(|_| operand.number > record.number) else { continue };
                    if operand.mentions[0] > 0 && !self.origins.contains_key(&value) {
                        let edge = SeenValue { value, seen_at: sighting.time };
                        found.push(Latecomer { edge, number, user, since: sighting.since });
                    }
                }
            }
        }
        found.sort_by_key(|latecomer| latecomer.number);
        found
    }

    /// The node that the selector or a legalizer visits in a step, with its types, if no later line mentions it.
    fn vanished_subject<'a>(&self, stops: &'a [Stop], step: usize) -> Option<(NodeIndex, Vec<&'a str>)> {
        let record = &self.steps[step];
        let lines = stops[self.first_stop + step].as_step().filter(|lines| lines.is_visit())?;
        if record.role == LineRole::Combining || record.is_idle || record.is_rewrite || self.morphs.contains_key(&step)
        {
            return None;
        }
        let subject = &lines.lines[0];
        let node = self.as_leaf(Value { node: self.find(subject.id())?, result: 0 }, record.start).node;
        let is_heard_of = self.nodes[node].mentions.last().is_some_and(|&last| last > record.end);
        if is_heard_of { None } else { Some((node, Definition::parse(&subject.text).types())) }
    }
}
