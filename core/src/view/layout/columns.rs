//! Gives each box and trunk its x: in the chosen order, clear of its neighbours, with edges as straight as can be.

use std::collections::BTreeSet;

use super::skeleton::{Hop, Item, Skeleton, places_in};
use super::solver::{Home, Solver};
use crate::view::picture::EdgeKind;

/// The weight of a box that should stay where it is. It outweighs any edge.
pub const FIXED: i64 = 1 << 24;
/// The weight of a trunk that should stay where it is. It gives way before a box does.
pub const FIRM: i64 = FIXED / 16;
/// The weight of an item that goes where its edges pull it.
pub const LOOSE: i64 = 4;
/// The weight with which an edge lines up the centres of its ends. Being straight matters several times more.
const CENTRING: i64 = 1 << 8;

/// Moves each item from where it stands, against the resistance of its weight.
pub fn assign(skeleton: &mut Skeleton, order: &[usize], weights: &[i64]) {
    let items = &skeleton.items;
    let homes: Vec<Home> = items
        .iter()
        .zip(weights)
        .map(|(item, &weight)| Home { position: item.x, weight, level: item.first_row })
        .collect();
    let mut solver = Solver::new(&homes);
    for (left, right) in neighbours(items, order) {
        let distance = items[left].width + items[left].gap_to(&items[right]);
        solver.require(left, right, distance);
        // Separate parts of the graph all begin in the top row, and only this keeps them together.
        if items[left].first_row == 0 {
            solver.wish_exactly(left, right, distance, 1);
        }
    }
    for hop in skeleton.hops.iter().filter(|hop| weights[hop.upper].min(weights[hop.lower]) < FIRM) {
        let upper = &items[hop.upper];
        let lower = &items[hop.lower];
        let straight = (hop.exits.0 - hop.entry, hop.exits.1 - hop.entry);
        if upper.is_trunk() {
            solver.wish_exactly(hop.upper, hop.lower, straight.0, straightness(hop, upper));
            continue;
        }
        // Boxes centred on each other make a spine, where centred ports would make a staircase.
        let centred = if lower.is_trunk() { hop.exit() } else { (upper.width - lower.width) / 2 };
        solver.wish_between(hop.upper, hop.lower, straight, straightness(hop, upper));
        solver.wish_exactly(
            hop.upper,
            hop.lower,
            centred.clamp(straight.0, straight.1),
            CENTRING / hop.siblings as i64,
        );
    }
    for (item, x) in skeleton.items.iter_mut().zip(solver.solve()) {
        item.x = x;
    }
}

fn straightness(hop: &Hop, upper: &Item) -> i64 {
    let is_side_branch = upper.is_trunk() && hop.row <= upper.last_row;
    let importance = match hop.kind {
        _ if is_side_branch => 3,
        EdgeKind::Value | EdgeKind::Glue => 8,
        EdgeKind::Chain => 10,
    };
    importance * CENTRING / hop.siblings.min(4) as i64
}

/// The pairs of items that must be kept apart so that all are, leftmost first.
fn neighbours(items: &[Item], order: &[usize]) -> Vec<(usize, usize)> {
    // Sweep down the rows, holding the places of the items that cover the current one.
    let places = places_in(order);
    let mut arrivals = order.to_vec();
    arrivals.sort_by_key(|&item| items[item].first_row);
    let mut departures = order.to_vec();
    departures.sort_by_key(|&item| items[item].last_row);
    let mut departures = departures.into_iter().peekable();
    let mut present = BTreeSet::new();
    let mut pairs = Vec::new();
    for row in arrivals.chunk_by(|&a, &b| items[a].first_row == items[b].first_row) {
        while let Some(item) = departures.next_if(|&item| items[item].last_row < items[row[0]].first_row) {
            present.remove(&places[item]);
        }
        present.extend(row.iter().map(|&item| places[item]));
        for place in row.iter().map(|&item| places[item]) {
            pairs.extend(present.range(..place).next_back().map(|&left| (left, place)));
            pairs.extend(present.range(place + 1..).next().map(|&right| (place, right)));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().map(|(left, right)| (order[left], order[right])).collect()
}
