//! Gives each box a row, below its operands and as near to them and its users as can be.

use super::graph::Graph;
use super::history::Past;
use super::solver::{Home, Solver};
use crate::view::picture::{EdgeKind, Link};

/// The pull of a result with one use. The uses of a shared result divide it, as they share one trunk.
const EDGE: i64 = 1 << 12;
/// A survivor moves only when an edge would otherwise point upwards.
const SURVIVOR: i64 = 1 << 24;

/// The rows of the boxes. They may be negative.
pub fn assign(graph: &Graph, pasts: &[Past]) -> Vec<i32> {
    let ranks = graph.topological_ranks();
    let mut links: Vec<(Link, i64)> = Vec::with_capacity(graph.links.len());
    for net in graph.nets() {
        let downward = net.iter().filter(|link| ranks[link.source] < ranks[link.user]);
        links.extend(downward.map(|link| (*link, pull(graph, link) / net.len() as i64 + 1)));
    }
    links.sort_by_key(|(link, _)| ranks[link.user]);

    let mut solver = Solver::new(&homes(&links, pasts));
    for (link, weight) in links {
        solver.require(link.source, link.user, 1);
        if !(pasts[link.source].survives() && pasts[link.user].survives()) {
            solver.wish_exactly(link.source, link.user, 1, weight);
        }
    }
    solver.solve()
}

fn pull(graph: &Graph, link: &Link) -> i64 {
    match link.kind {
        EdgeKind::Glue => 8 * EDGE,
        // The entry token must not draw its users away from theirs.
        EdgeKind::Chain if graph.shapes[link.source].operands.is_empty() => EDGE / 8,
        EdgeKind::Chain | EdgeKind::Value => EDGE,
    }
}

/// A box starts in the row it had or inherits, or else just below its operands.
fn homes(links: &[(Link, i64)], pasts: &[Past]) -> Vec<Home> {
    let home = |past: &Past| match past {
        Past::Survivor(old) => Home { position: old.first_row, weight: SURVIVOR },
        Past::Heir(old) => Home { position: old.first_row, weight: 2 * EDGE },
        Past::Newcomer => Home { position: 0, weight: 1 },
    };
    let mut homes: Vec<Home> = pasts.iter().map(home).collect();
    for (link, _) in links {
        if let Past::Newcomer = pasts[link.user] {
            homes[link.user].position = homes[link.user].position.max(homes[link.source].position + 1);
        }
    }
    homes
}
