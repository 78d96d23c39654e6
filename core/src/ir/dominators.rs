//! Which blocks can run, and which blocks must run before which.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{BlockId, Body};

pub struct Dominators {
    /// For each reachable block but the entry, the nearest block that every path to it goes through.
    parents: Vec<Option<BlockId>>,
    /// When a walk of that tree entered and left each block. A block's times enclose those of all it dominates.
    times: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(body: &Body) -> Dominators {
        let mut parents = vec![None; body.blocks.len()];
        let mut children = vec![Vec::new(); body.blocks.len()];
        if body.blocks.len() > 1 {
            let tree = simple_fast(&graph(body), NodeIndex::new(0));
            for block in body.block_ids() {
                let mut above = tree.strict_dominators(NodeIndex::new(block.index())).into_iter().flatten();
                if let Some(parent) = above.find(|node| node.index() < body.blocks.len()) {
                    parents[block.index()] = Some(BlockId::new(parent.index()));
                    children[parent.index()].push(block.index());
                }
            }
        }
        let mut times = vec![(0, 0); body.blocks.len()];
        let (mut path, mut clock) = (vec![0], 0);
        while let Some(&block) = path.last() {
            clock += 1;
            if let Some(child) = children[block].pop() {
                times[child].0 = clock;
                path.push(child);
            } else {
                times[block].1 = clock;
                path.pop();
            }
        }
        Dominators { parents, times }
    }

    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        block == BlockId::ENTRY || self.parent(block).is_some()
    }

    /// Whether every path to `later`, which is reachable, goes through `earlier`.
    pub fn dominates(&self, earlier: BlockId, later: BlockId) -> bool {
        let (outer, inner) = (self.times[earlier.index()], self.times[later.index()]);
        outer.0 <= inner.0 && inner.1 <= outer.1
    }
}

/// A node for each block, and then some that stand for no block.
///
/// `simple_fast` climbs the tree from each predecessor of a node, which is quadratic when a long chain of
/// blocks all branch to one exit. So the edges into a block first meet in pairs, like a knockout tournament.
fn graph(body: &Body) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let nodes: Vec<NodeIndex> = body.block_ids().map(|_| graph.add_node(())).collect();
    for (predecessors, &node) in body.predecessors().iter().zip(&nodes) {
        let mut sources: Vec<NodeIndex> = predecessors.iter().map(|from| nodes[from.index()]).collect();
        while sources.len() > 2 {
            let meet = |pair: &[NodeIndex]| {
                let meeting = graph.add_node(());
                graph.extend_with_edges(pair.iter().map(|&source| (source, meeting)));
                meeting
            };
            sources = sources.chunks(2).map(meet).collect();
        }
        graph.extend_with_edges(sources.into_iter().map(|source| (source, node)));
    }
    graph
}
