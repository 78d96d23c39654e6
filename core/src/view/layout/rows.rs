//! Gives each box a row, below its operands and as near to them and its users as can be.

use petgraph::unionfind::UnionFind;

use super::measured::MeasuredGraph;
use super::previous::Past;
use super::solver::{Home, Solver};
use crate::view::picture::{EdgeKind, Link};

/// The pull of a result with one use. The uses of a shared result divide it, as they share one trunk.
const EDGE: i64 = 1 << 12;
/// A survivor moves only when an edge would otherwise point upwards.
const SURVIVOR: i64 = 1 << 24;

/// The rows of the boxes. They may be negative.
pub fn assign(graph: &MeasuredGraph, pasts: &[Past]) -> Vec<i32> {
    let ranks = graph.topological_ranks();
    let mut links: Vec<(Link, i64)> = Vec::with_capacity(graph.links.len());
    for net in graph.nets() {
        let downward = net.iter().filter(|link| ranks[link.source] < ranks[link.user]);
        links.extend(downward.map(|link| (*link, pull(graph, link) / net.len() as i64 + 1)));
    }
    links.sort_by_key(|(link, _)| ranks[link.user]);

    let mut solver = Solver::new(&homes(&links, pasts));
    for &(link, weight) in &links {
        solver.require(link.source, link.user, 1);
        if !(pasts[link.source].survives() && pasts[link.user].survives()) {
            solver.wish_exactly(link.source, link.user, 1, weight);
        }
    }
    let mut rows = solver.solve();
    raise_new_parts(&links, pasts, &mut rows);
    rows
}

/// Moves each connected part of the graph that has no past to begin in row 0.
fn raise_new_parts(links: &[(Link, i64)], pasts: &[Past], rows: &mut [i32]) {
    let mut parts = UnionFind::new(rows.len());
    for (link, _) in links {
        parts.union(link.source, link.user);
    }
    let parts: Vec<usize> = parts.into_labeling();
    let mut tops = vec![Some(i32::MAX); rows.len()];
    for ((&part, past), &row) in parts.iter().zip(pasts).zip(rows.iter()) {
        tops[part] = match past {
            Past::Newcomer => tops[part].map(|top| top.min(row)),
            Past::Survivor(_) | Past::Successor(_) => None,
        };
    }
    for (row, part) in rows.iter_mut().zip(parts) {
        *row -= tops[part].unwrap_or(0);
    }
}

fn pull(graph: &MeasuredGraph, link: &Link) -> i64 {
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
        Past::Survivor(old) => Home { position: old.first_row, weight: SURVIVOR, level: old.first_row },
        Past::Successor(old) => Home { position: old.first_row, weight: 2 * EDGE, level: old.first_row },
        Past::Newcomer => Home { position: 0, weight: 0, level: 0 },
    };
    let mut homes: Vec<Home> = pasts.iter().map(home).collect();
    for (link, _) in links {
        if let Past::Newcomer = pasts[link.user] {
            let row = homes[link.user].position.max(homes[link.source].position + 1);
            homes[link.user] = Home { position: row, weight: 0, level: row };
        }
    }
    homes
}
