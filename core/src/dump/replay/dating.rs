//! Finds the step at which an edge changed, when the log shows only that it did.

use std::ops::Range;

use super::history::{History, NodeIndex, SeenValue, Time};
use crate::dump::landmarks::LineRole;

/// So many steps are looked at for one edge, which keeps a long log's time linear.
const MOST_CANDIDATES: usize = 200;

/// A line has another operand than the lines before it lead to.
#[derive(Clone, Copy)]
pub struct Surprise {
    /// `None` for the DAG's root.
    pub user: Option<NodeIndex>,
    pub expected: SeenValue,
    pub found: SeenValue,
}

pub struct Dated {
    pub time: Time,
    /// The times at which it may as well have been, if the log leaves that open.
    pub unsure_during: Option<Range<Time>>,
}

impl History {
    pub fn date(&self, surprise: &Surprise) -> Dated {
        let window = self.window(surprise);

        if self.is_selection() {
            return self.date_in_selection(surprise, window);
        }
        let first = self.step_at(window.start);
        let last = self.step_at(window.end - 1);
        let sure =
            |step: usize| Dated { time: self.steps[step].end.clamp(window.start, window.end), unsure_during: None };
        if first == last {
            return sure(first);
        }
        let last_visit = |node: NodeIndex| {
            let visits = &self.nodes[node].visits;
            visits[..visits.partition_point(|&step| step <= last)].last().copied().filter(|&step| step >= first)
        };
        let old = surprise.expected.value.node;
        // A legalizer changes only the node that it has come to.
        let is_legalizers = |step: &usize| self.steps[*step].role != LineRole::Combining && !self.steps[*step].is_idle;
        if let Some(step) = last_visit(old).filter(is_legalizers) {
            return sure(step);
        }

        let new_at = |step: usize| self.value_at(surprise.found, self.steps[step].end).value.node;
        let oldest_form = self.nodes[new_at(first)].number;
        let first_with_new_node = self.steps.partition_point(|step| Some(step.newest) < oldest_form);
        let is_possible = |step: &usize| {
            !self.steps[*step].is_idle && self.nodes[new_at(*step)].number <= Some(self.steps[*step].newest)
        };
        let possible: Vec<usize> =
            (first.max(first_with_new_node)..=last).take(MOST_CANDIDATES).filter(is_possible).collect();
        let is_involved = |&step: &usize| self.is_mentioned_in(old, step) || self.is_mentioned_in(new_at(step), step);
        let is_visit =
            |&step: &usize| last_visit(old) == Some(step) || surprise.user.and_then(last_visit) == Some(step);
        let active = || possible.iter().copied().filter(|&step| self.steps[step].is_active);
        if let Some(step) = active().find(is_involved).or_else(|| possible.iter().copied().find(is_visit)) {
            // If the old node went at an earlier rewrite, a third that the log never shows stood in between.
            let went_earlier = step > first
                && self.steps[first].is_rewrite
                && self.nodes[old].mentions.last() < Some(&self.steps[first].end);
            let unsure_during = if went_earlier { Some(window.start..self.steps[step].end) } else { None };
            return Dated { unsure_during, ..sure(step) };
        }
        let guess = active().next().or(possible.first().copied()).unwrap_or(last);
        Dated { unsure_during: Some(window.clone()), ..sure(guess) }
    }

    /// From when the edge was last known to be as expected, up to the last moment before the line that shows otherwise.
    fn window(&self, Surprise { expected, found, .. }: &Surprise) -> Range<Time> {
        let mut start = expected.seen_at.min(found.seen_at - 2);
        // All the users of a value give it up at once, and so not before the last line that has it.
        let uses = self.uses.get(&expected.value).map(Vec::as_slice).unwrap_or_default();
        if let Some(&last) = uses.last().filter(|&&last| last < found.seen_at) {
            start = start.max(last);
        }
        let mentions = &self.nodes[expected.value.node].mentions;
        let is_dead = mentions.last().is_some_and(|&last| last < found.seen_at);
        if is_dead && self.steps[self.step_at(start)].role == LineRole::Combining {
            start = start.max(mentions[mentions.len() - 1]);
        }
        (start + 1).min(found.seen_at - 1)..found.seen_at - 1
    }

    /// The selector works from the users to their operands, so the edge changes when the old node's turn comes. Or else
    /// the old node is folded into the new one, as a load is into an instruction that reads memory.
    fn date_in_selection(&self, surprise: &Surprise, window: Range<Time>) -> Dated {
        let is_in_window =
            |step: &&usize| self.steps[**step].end >= window.start && self.steps[**step].start < window.end;
        let first_visit = |node: NodeIndex| self.nodes[node].visits.iter().find(is_in_window).copied();
        let old = surprise.expected.value.node;
        let is_unexplained = |step: &usize| !self.steps[*step].is_rewrite && !self.morphs.contains_key(step);
        let first = self.step_at(window.start);
        let last_mention =
            Some(first).filter(|&step| self.is_mentioned_in(old, step) && self.nodes[old].visits.is_empty());
        let step =
            first_visit(old).filter(is_unexplained).or_else(|| first_visit(surprise.found.value.node)).or(last_mention);
        match step {
            Some(step) => Dated { time: self.steps[step].end.min(window.end), unsure_during: None },
            // A target may tidy the DAG after selection, which no step shows.
            None if window.end + 1 == self.end => Dated { time: window.end, unsure_during: None },
            // Or it did so before selection, or while it selected a node further down.
            None => Dated { time: window.end, unsure_during: Some(window) },
        }
    }

    fn is_mentioned_in(&self, node: NodeIndex, step: usize) -> bool {
        let mentions = &self.nodes[node].mentions;
        let next = mentions.get(mentions.partition_point(|&time| time < self.steps[step].start));
        next.is_some_and(|&time| time < self.steps[step].end)
    }
}
