//! What has to be arranged from left to right, once the rows are known.
//!
//! An *item* takes up room in rows. It is a box, or a *trunk*: the one straight
//! vertical line that carries a result past the rows between it and its last
//! user. A *hop* joins an item to one in the next row, across the *channel*
//! between them. So the size of a skeleton does not grow with the length of edges.

use super::measured::MeasuredGraph;
use crate::view::picture::{EdgeKind, Link};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// The key of the box, or of the trunk's source.
    pub key: u32,
    /// The result that a trunk carries. A box has none.
    pub result: Option<u32>,
    pub first_row: i32,
    pub last_row: i32,
    /// The left side, in grid units.
    pub x: i32,
    /// Zero for a trunk.
    pub width: i32,
}

impl Item {
    pub fn is_trunk(&self) -> bool {
        self.result.is_some()
    }

    pub fn centre(&self) -> i32 {
        self.x + self.width / 2
    }

    pub fn covers(&self, row: i32) -> bool {
        self.first_row <= row && row <= self.last_row
    }

    pub fn shares_a_row_with(&self, other: &Item) -> bool {
        self.first_row <= other.last_row && other.first_row <= self.last_row
    }

    /// The least room between two neighbours.
    pub fn gap_to(&self, other: &Item) -> i32 {
        if self.is_trunk() || other.is_trunk() { 2 } else { 3 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub upper: usize,
    pub lower: usize,
    /// The first and last place, from the upper item's left side, at which the hop may leave it.
    pub exits: (i32, i32),
    /// Where it enters the lower item, from that one's left side.
    pub entry: i32,
    /// The row of its lower end, and so the number of its channel.
    pub row: i32,
    /// Which of `MeasuredGraph::nets` it belongs to.
    pub net: usize,
    pub kind: EdgeKind,
    /// How many hops of its net cross this channel, itself included.
    pub siblings: usize,
}

impl Hop {
    pub fn exit(&self) -> i32 {
        (self.exits.0 + self.exits.1) / 2
    }
}

#[derive(Clone)]
pub struct Skeleton {
    /// The boxes in the picture's order, then the trunks.
    pub items: Vec<Item>,
    /// Sorted by net, then row.
    pub hops: Vec<Hop>,
}

impl Skeleton {
    pub fn new(graph: &MeasuredGraph, rows: &[i32]) -> Self {
        let boxes = graph.picture.nodes.iter().zip(&graph.shapes).zip(rows).map(|((node, shape), &row)| Item {
            key: node.key,
            result: None,
            first_row: row,
            last_row: row,
            x: 0,
            width: shape.width,
        });
        let mut skeleton = Self { items: boxes.collect(), hops: Vec::with_capacity(graph.links.len()) };
        for (net, links) in graph.nets().enumerate() {
            skeleton.add_net(graph, rows, net, links);
        }
        skeleton.hops.sort_by_key(|hop| (hop.net, hop.row));
        for siblings in skeleton.hops.chunk_by_mut(|a, b| (a.net, a.row) == (b.net, b.row)) {
            let count = siblings.len();
            for hop in siblings {
                hop.siblings = count;
            }
        }
        skeleton
    }

    fn add_net(&mut self, graph: &MeasuredGraph, rows: &[i32], net: usize, links: &[Link]) {
        let Link { source, result, kind, .. } = links[0];
        let next_row = rows[source] + 1;
        let last_row = links.iter().map(|link| rows[link.user] - 1).max().unwrap_or(0);
        let exits = graph.shapes[source].results[result].exits();
        let trunk = self.items.len();
        let into_trunk = Hop { upper: source, lower: trunk, exits, entry: 0, row: next_row, net, kind, siblings: 1 };
        if last_row >= next_row {
            let key = self.items[source].key;
            self.items.push(Item { key, result: Some(result as u32), first_row: next_row, last_row, x: 0, width: 0 });
            self.hops.push(into_trunk);
        }
        // An edge that closes a cycle takes no room here: it is routed round the outside.
        for link in links.iter().filter(|link| rows[link.user] >= next_row) {
            let row = rows[link.user];
            let (upper, exits) = if row == next_row { (source, exits) } else { (trunk, (0, 0)) };
            let entry = graph.shapes[link.user].operands[link.operand].centre();
            self.hops.push(Hop { upper, lower: link.user, exits, entry, row, ..into_trunk });
        }
    }

    pub fn row_count(&self) -> usize {
        self.items.iter().map(|item| item.last_row as usize + 1).max().unwrap_or(0)
    }

    /// The items from left to right, as they stand.
    pub fn order_by_centre(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.items.len()).collect();
        order.sort_by_key(|&item| self.items[item].centre());
        order
    }
}

/// For each item, its place in `order`.
pub fn places_in(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, &item) in order.iter().enumerate() {
        places[item] = place;
    }
    places
}
