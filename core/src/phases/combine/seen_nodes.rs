//! Names a node by the source text that it comes from, and finds it again by that name.

use std::collections::BTreeMap;

use crate::dag::{Dag, NodeId};
use crate::request::choice::{ChosenNode, spans_of};
use crate::support::error::Span;

/// Every node that one run of the combiner has had so far. Those that are deleted keep their places, so that a
/// node's name does not depend on what has been rewritten before its turn.
#[derive(Default)]
pub struct SeenNodes {
    /// By the start and the end of their source text, each with its operation.
    by_span: BTreeMap<(u32, u32), Vec<(NodeId, &'static str)>>,
    /// The ids below this one have been looked at.
    next_id: u32,
    /// The ids below this one were there when the run started.
    first_new: Option<NodeId>,
}

impl SeenNodes {
    /// Must be called before each turn of the run.
    pub fn update(&mut self, dag: &Dag) {
        for id in (self.next_id..dag.next_id().0).map(NodeId).filter(|id| dag.contains(*id)) {
            let Span { start, end } = dag[id].origin.span;
            let span = if start < end { (start, end) } else { (0, 0) };
            self.by_span.entry(span).or_default().push((id, dag[id].op.name()));
        }
        self.next_id = dag.next_id().0;
        self.first_new.get_or_insert(dag.next_id());
    }

    pub fn name(&self, id: NodeId, source: &str) -> Option<ChosenNode> {
        let (&(start, end), &(_, op)) = self
            .by_span
            .iter()
            .find_map(|(span, nodes)| Some((span, nodes.iter().find(|(other, _)| *other == id)?)))?;
        let text = source.get(start as usize..end as usize)?;
        let alike = self.alike(op, &spans_of(text, source));
        let nth = alike.iter().position(|other| *other == id)? as u32 + 1;
        Some(ChosenNode { text: text.to_owned(), op: op.to_owned(), nth, at_start: self.count_at_start(&alike) })
    }

    /// `spans` is where the source has the node's text.
    pub fn find(&self, node: &ChosenNode, spans: &[Span]) -> Option<NodeId> {
        let alike = self.alike(&node.op, spans);
        if self.count_at_start(&alike) != node.at_start {
            return None;
        }
        alike.get(node.nth.checked_sub(1)? as usize).copied()
    }

    /// Oldest first.
    fn alike(&self, op: &str, spans: &[Span]) -> Vec<NodeId> {
        let nodes = spans.iter().filter_map(|span| self.by_span.get(&(span.start, span.end))).flatten();
        let mut alike: Vec<NodeId> = nodes.filter(|(_, other)| *other == op).map(|(id, _)| *id).collect();
        alike.sort_unstable();
        alike
    }

    fn count_at_start(&self, nodes: &[NodeId]) -> u32 {
        nodes.iter().filter(|id| Some(**id) < self.first_new).count() as u32
    }
}
