//! A picture with its boxes measured and its edges sorted out: what every later stage reads.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::shape::{BoxShape, LevelOfDetail};
use crate::view::picture::{Link, Picture};

pub struct MeasuredGraph<'a> {
    pub picture: &'a Picture,
    pub level: LevelOfDetail,
    pub shapes: Vec<BoxShape>,
    /// Sorted by source and result, so that the uses of one result are together.
    pub links: Vec<Link>,
}

impl<'a> MeasuredGraph<'a> {
    pub fn of(picture: &'a Picture, level: LevelOfDetail) -> Self {
        let mut links: Vec<Link> = picture.links().collect();
        links.sort_by_key(|link| (link.source, link.result));
        let shapes = picture.nodes.iter().map(|node| BoxShape::of(node, level)).collect();
        Self { picture, level, shapes, links }
    }

    /// The uses of each result that has any.
    pub fn nets(&self) -> impl Iterator<Item = &[Link]> {
        self.links.chunk_by(|a, b| (a.source, a.result) == (b.source, b.result))
    }

    /// Each node's place in an order that has operands before users, except along one edge of each cycle.
    pub fn topological_ranks(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.shapes.len(), self.links.len());
        for _ in &self.shapes {
            graph.add_node(());
        }
        graph.extend_with_edges(self.links.iter().map(|link| (NodeIndex::new(link.user), NodeIndex::new(link.source))));
        let mut ranks = vec![0; self.shapes.len()];
        let mut next_rank = 0;
        let mut search = DfsPostOrder::empty(&graph);
        for start in graph.node_indices().rev() {
            search.move_to(start);
            while let Some(node) = search.next(&graph) {
                ranks[node.index()] = next_rank;
                next_rank += 1;
            }
        }
        ranks
    }
}
