//! Finds the changes that a log leaves out, by holding each line against the last one that printed the same node.

use super::dating::Surprise;
use super::history::{Change, Doubt, History, NodeIndex, NodeName, SeenValue, Time, Value, line_at, result_of_type};
use crate::dump::Stop;
use crate::dump::definition::Definition;
use crate::dump::landmarks::LineRole;

impl History {
    pub fn mend(&mut self, stops: &[Stop]) {
        let mut repeats: Vec<(Time, NodeIndex, usize)> = Vec::new();
        for (node, record) in self.nodes.iter().enumerate() {
            repeats.extend((1..record.sightings.len()).map(|index| (record.sightings[index].time, node, index)));
        }
        repeats.sort_unstable();

        // An instruction's results may have other numbers than the node's had, and its users' lines show that.
        let (same, morphed): (Vec<_>, Vec<_>) =
            repeats.into_iter().partition(|&(_, node, index)| self.has_same_shape(stops, node, index));
        for (_, node, index) in morphed {
            self.mend_morph(stops, node, index);
        }
        for (_, node, index) in same {
            self.mend_operands(node, index);
        }
        self.mend_root();
        self.mend_vanished_subjects(stops);
    }

    /// Whether a sighting has the operation, the results and the number of operands of the one before it.
    fn has_same_shape(&self, stops: &[Stop], node: NodeIndex, index: usize) -> bool {
        let [earlier, later] = [index - 1, index].map(|index| &self.nodes[node].sightings[index]);
        let [old, new] = [earlier, later].map(|sighting| line_at(stops, sighting.place).text.as_str());
        if old == new {
            return true;
        }
        let [old, new] = [old, new].map(Definition::parse);
        earlier.operands.len() == later.operands.len() && old.opcode() == new.opcode() && old.types() == new.types()
    }

    /// A target's own `Select` turns a node into an instruction with no `Morphed node:` line.
    fn mend_morph(&mut self, stops: &[Stop], node: NodeIndex, index: usize) {
        let [earlier, later] = [index - 1, index].map(|index| &self.nodes[node].sightings[index]);
        let [old, new] = [earlier, later].map(|sighting| line_at(stops, sighting.place));
        // An address may have gone to another node meanwhile.
        if new.label.role == LineRole::Morphed || self.nodes[node].number.is_none() {
            return;
        }
        let step = self.step_at(earlier.time);
        let time = self.steps[step].end;
        let is_at_visit = matches!(old.label.role, LineRole::Selecting | LineRole::Legalizing);

        if !is_at_visit || time > later.time {
            // Otherwise it is the target's work before or after selection, which no step shows.
            if !self.is_selection() {
                self.doubts.push(Doubt { node, times: earlier.time..later.time });
            }
            return;
        }
        let [old_leaf, new_leaf] = [earlier.leaf, later.leaf];
        self.morphs.insert(step, later.place);
        self.nodes[node].sightings[index].since = time;
        let new_types = Definition::parse(&new.text).types();
        for (result, ty) in Definition::parse(&old.text).types().into_iter().enumerate() {
            let Some(new_result) = result_of_type(&new_types, ty, result) else { continue };
            let old_value = Value { node: old_leaf.unwrap_or(node), result };
            let value = new_leaf.map_or(Value { node, result: new_result }, |node| Value { node, result: 0 });
            self.replace(old_value, Change { time, to: SeenValue { value, seen_at: time } });
        }
    }

    fn mend_operands(&mut self, node: NodeIndex, index: usize) {
        let seen_at = self.nodes[node].sightings[index].time;
        for position in 0..self.nodes[node].sightings[index].operands.len() {
            let sightings = &self.nodes[node].sightings;
            let expected = self.operand_at(node, &sightings[index - 1], position, seen_at - 1);
            let found = SeenValue { value: sightings[index].operands[position], seen_at };
            if let Some(change) = self.explain(Surprise { user: Some(node), expected, found }) {
                self.nodes[node].sightings[index - 1].moves.insert(position, change);
            }
        }
    }

    fn mend_root(&mut self) {
        if let (&[root], Some(last_root)) = (&self.roots[..], self.last_root) {
            let expected = self.value_at(SeenValue { value: root, seen_at: 0 }, self.end);
            let found = SeenValue { value: last_root, seen_at: self.end };
            self.explain(Surprise { user: None, expected, found });
        }
    }

    /// Gives what must have happened to an edge, if anything. If the value's other users share that, it is noted for all.
    fn explain(&mut self, surprise: Surprise) -> Option<Change> {
        let Surprise { user, expected, found } = surprise;
        // Once a line has borne a guess out or not, it is a guess no more.
        let guessed_for = self.guesses.remove(&(expected.seen_at, expected.value));
        if self.as_leaf(expected.value, found.seen_at) == self.as_leaf(found.value, found.seen_at) {
            return None;
        }
        if let Some(old) = guessed_for.filter(|_| self.was_guessed_wrongly(&surprise)) {
            let time = expected.seen_at;
            self.replacements.entry(old).or_default().retain(|change| change.time != time);
            self.origins.entry(expected.value).or_default().retain(|origin| *origin != (time, old));
            self.replace_unlogged(old, Change { time, to: found });
            return None;
        }

        let dated = self.date(&surprise);
        let change = Change { time: dated.time, to: found };
        if let (Some(node), Some(times)) = (user, dated.unsure_during) {
            self.doubts.push(Doubt { node, times });
        }
        let is_used_later =
            self.uses.get(&expected.value).and_then(|times| times.last()).is_some_and(|&last| last > dated.time);
        let is_visited_leaf = self.nodes[expected.value.node].visits.contains(&self.step_at(dated.time));
        let is_leaf = matches!(self.nodes[expected.value.node].name, NodeName::Leaf { .. });
        let is_for_all_users = !is_used_later && (!is_leaf || is_visited_leaf);
        if is_for_all_users || user.is_none() {
            self.replace_unlogged(expected.value, change);
        }
        Some(change)
    }

    /// Whether the edge may have led to what was found ever since the replacement that made us expect something else.
    fn was_guessed_wrongly(&self, Surprise { expected, found, .. }: &Surprise) -> bool {
        let then = self.value_at(*found, expected.seen_at + 1).value.node;
        let is_still_there = self.nodes[expected.value.node].mentions.last().is_some_and(|&last| last >= found.seen_at);
        let newest = self.steps[self.step_at(expected.seen_at)].newest;
        // The combiner makes a TokenFactor for the chain just after the node that it prints.
        then == expected.value.node || (is_still_there && self.nodes[then].number <= Some(newest.saturating_add(1)))
    }

    pub fn replace_unlogged(&mut self, old: Value, change: Change) {
        self.replace(old, change);
        let step = self.step_at(change.time);
        if (self.steps[step].start..=self.steps[step].end).contains(&change.time) {
            self.unlogged.entry(step).or_default().push((old, change.to));
        }
    }

    /// The same value, whether a leaf is written in place or has an id.
    pub fn as_leaf(&self, value: Value, time: Time) -> Value {
        let leaf = self.sighting_at(value.node, time).and_then(|sighting| sighting.leaf);
        leaf.map_or(value, |node| Value { node, result: 0 })
    }

    pub fn is_selection(&self) -> bool {
        self.steps[0].role == LineRole::Selecting
    }
}
