//! Picks the relatives of some nodes out of a lineage.

use std::collections::{BTreeMap, BTreeSet};

use super::lineage::{BlockNode, Fate, Lineage, NodeEvent};

/// How a node is related to what was asked about, from the closest to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It is the operation itself, in one of its forms.
    Own,
    /// It has absorbed the operation, and does other work too.
    Replacement,
    Helper,
}

/// Some nodes, with all that they became.
pub struct Descendants<'a> {
    pub relations: BTreeMap<BlockNode, Relation>,
    /// What happened on the way, by index in the lineage.
    pub events: BTreeMap<usize, (Relation, &'a NodeEvent)>,
}

impl<'a> Descendants<'a> {
    /// Only the steps from `first_step` on count.
    pub fn of(lineage: &'a Lineage, start: BTreeMap<BlockNode, Relation>, first_step: usize) -> Descendants<'a> {
        let mut found = Descendants { relations: start, events: BTreeMap::new() };
        for (index, event) in lineage.events.iter().enumerate().filter(|(_, event)| event.step >= first_step) {
            let Some(&relation) = found.relations.get(&event.node) else { continue };
            found.events.insert(index, (relation, event));
            let of_successors = match (relation, event.fate) {
                // Whatever takes in an address or a constant may well be another line's.
                (Relation::Helper, Fate::Absorbed) => continue,
                (_, Fate::Absorbed) => Relation::Replacement,
                _ => relation,
            };
            for successor in &event.successors {
                found.relate((event.node.0, *successor), of_successors);
            }
            if relation != Relation::Replacement {
                for helper in &event.helpers {
                    found.relate((event.node.0, *helper), Relation::Helper);
                }
            }
        }
        found
    }

    fn relate(&mut self, node: BlockNode, relation: Relation) {
        let known = self.relations.entry(node).or_insert(relation);
        *known = relation.min(*known);
    }

    pub fn forget_helpers(&mut self) {
        self.relations.retain(|_, relation| *relation != Relation::Helper);
        self.events.retain(|_, (relation, _)| *relation != Relation::Helper);
    }

    pub fn has_replacement(&self) -> bool {
        self.relations.values().any(|relation| *relation == Relation::Replacement)
    }

    pub fn own_events(&self) -> impl DoubleEndedIterator<Item = &'a NodeEvent> + Clone {
        self.events.values().filter(|(relation, _)| *relation == Relation::Own).map(|(_, event)| *event)
    }

    /// The event that ended the operation, if it has no instruction of its own in the assembly.
    pub fn end(&self, lineage: &Lineage) -> Option<&'a NodeEvent> {
        let is_own = |node: &BlockNode| self.relations.get(node) == Some(&Relation::Own);
        if lineage.assembly.is_empty() || !lineage.instructions(is_own).is_empty() {
            return None;
        }

        let is_end = |event: &&NodeEvent| matches!(event.fate, Fate::Absorbed | Fate::Removed);
        // A TokenFactor has no instruction, and yet may never end.
        if !self.own_events().any(|event| is_end(&event)) {
            return None;
        }
        let mut told = self.own_events().filter(|event| !event.text.is_empty());
        // If it became nothing but type legalization's scaffolding, then that was its end.
        told.clone().rfind(is_end).or(told.next_back())
    }
}

/// The events that led to a node, by index in the lineage.
pub fn ancestry(lineage: &Lineage, node: BlockNode) -> BTreeMap<usize, &NodeEvent> {
    let mut nodes = BTreeSet::from([node]);
    let mut events = BTreeMap::new();
    for (index, event) in lineage.events.iter().enumerate().rev() {
        let mut made = event.successors.iter().chain(&event.helpers);
        if nodes.contains(&event.node) || made.any(|made| nodes.contains(&(event.node.0, *made))) {
            nodes.insert(event.node);
            events.insert(index, event);
        }
    }
    events
}
