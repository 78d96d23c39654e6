//! Chooses the left-to-right order of boxes and trunks, so that few edges cross.
//!
//! One list orders all rows at once, so a trunk never has to bend round another.
//! The first order draws a spanning tree with no crossing at all. *Sifting* then
//! slides one item at a time along the list, and leaves it where it crosses least.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::skeleton::{Hop, Skeleton, places_in};

const ROUNDS: usize = 4;
/// Steps of work allowed for each item in a round, which bounds how far it slides in a huge graph.
const EFFORT: usize = 600;

/// Hangs each item from one of its users, and lists that tree with each user amid its operands.
pub fn along_tree(skeleton: &Skeleton) -> Vec<usize> {
    let items = &skeleton.items;
    let mut parents: Vec<Option<&Hop>> = vec![None; items.len()];
    let preference = |hop: &Hop| (hop.row, !items[hop.lower].is_trunk(), Reverse(hop.siblings));
    for hop in &skeleton.hops {
        if parents[hop.upper].is_none_or(|parent| preference(hop) > preference(parent)) {
            parents[hop.upper] = Some(hop);
        }
    }
    let mut children: Vec<SmallVec<[&Hop; 4]>> = vec![SmallVec::new(); items.len()];
    for hop in parents.iter().flatten() {
        children[hop.lower].push(hop);
    }

    enum Task {
        Open(usize),
        List(usize),
    }
    let mut tasks: Vec<Task> = (0..items.len()).rev().filter(|&item| parents[item].is_none()).map(Task::Open).collect();
    let mut order = Vec::with_capacity(items.len());
    while let Some(task) = tasks.pop() {
        match task {
            Task::List(item) => order.push(item),
            Task::Open(item) => {
                children[item].sort_by_key(|hop| Reverse(hop.entry));
                let (right, left) = children[item].split_at(children[item].len() / 2);
                tasks.extend(right.iter().map(|hop| Task::Open(hop.upper)));
                tasks.push(Task::List(item));
                tasks.extend(left.iter().map(|hop| Task::Open(hop.upper)));
            }
        }
    }
    order
}

/// Moves each item to where it crosses least, until few find a better place.
pub fn sift(skeleton: &Skeleton, order: &mut [usize]) {
    let count = order.len();
    let mut sifter = Sifter::new(skeleton, order);
    for _ in 0..ROUNDS {
        let mut moved = 0;
        for item in (0..count).rev() {
            let has_moved = sifter.sift(item);
            moved += usize::from(has_moved);
        }
        if moved <= count / 64 {
            break;
        }
    }
}

/// A hop, as seen from one of its two items.
#[derive(Clone, Copy)]
struct End {
    row: i32,
    far_row: i32,
    far_item: usize,
    far_port: i32,
    net: usize,
    weight: i64,
}

/// The weight of a hop that is drawn on its own.
const WHOLE: i64 = 4;

/// An item that has gathered this many more crossings slides no farther.
const HOPELESS: i64 = 6 * WHOLE * WHOLE;

struct Sifter<'a> {
    skeleton: &'a Skeleton,
    ends: Vec<SmallVec<[End; 4]>>,
    order: &'a mut [usize],
    places: Vec<usize>,
}

impl<'a> Sifter<'a> {
    fn new(skeleton: &'a Skeleton, order: &'a mut [usize]) -> Self {
        let mut ends = vec![SmallVec::new(); order.len()];
        for hop in &skeleton.hops {
            // Siblings share a lane, so to cross several of them is often to cross one line.
            let weight = (WHOLE - i64::from(hop.siblings.ilog2())).max(1);
            let end = |row, far_row, far_item, far_port| End { row, far_row, far_item, far_port, net: hop.net, weight };
            ends[hop.upper].push(end(hop.row - 1, hop.row, hop.lower, hop.entry));
            ends[hop.lower].push(end(hop.row, hop.row - 1, hop.upper, hop.exit()));
        }
        Self { skeleton, ends, places: places_in(order), order }
    }

    /// Whether the item found a better place.
    fn sift(&mut self, item: usize) -> bool {
        let start = self.places[item];
        let leftward = self.best_place(item, (0..start).rev(), -1);
        let rightward = self.best_place(item, start + 1..self.order.len(), 1);
        let (change, end) = leftward.min(rightward);
        let passed = start.min(end)..=start.max(end);
        if end < start {
            self.order[passed.clone()].rotate_right(1);
        } else {
            self.order[passed.clone()].rotate_left(1);
        }
        for place in passed {
            self.places[self.order[place]] = place;
        }
        change < 0
    }

    /// The greatest fall in crossings along a way through the list, and the place that gives it.
    fn best_place(&self, item: usize, way: impl Iterator<Item = usize>, direction: i64) -> (i64, usize) {
        let items = &self.skeleton.items;
        let mut best = (0, self.places[item]);
        let mut change = 0;
        let mut work = 0;
        for place in way {
            let other = self.order[place];
            let meets = items[item].shares_a_row_with(&items[other]);
            work += if meets { 1 + self.ends[item].len() * self.ends[other].len() } else { 1 };
            if work > EFFORT || change > HOPELESS {
                break;
            }
            if meets {
                change += direction * self.cost_of_passing(item, other);
                if change < best.0 {
                    best = (change, place);
                }
            }
        }
        best
    }

    /// The change in crossings when `item` goes from just left of `other` to just right of it.
    fn cost_of_passing(&self, item: usize, other: usize) -> i64 {
        let target = |end: &End| (self.places[end.far_item], end.far_port);
        let mut change = self.against_trunk(item, other, other) - self.against_trunk(other, item, other);
        for mine in &self.ends[item] {
            for theirs in &self.ends[other] {
                if (mine.row, mine.far_row) == (theirs.row, theirs.far_row) && mine.net != theirs.net {
                    change += mine.weight * theirs.weight * target(theirs).cmp(&target(mine)) as i64;
                }
            }
        }
        change
    }

    /// The change in crossings between the hops of `item` and the upright part of `trunk`, if that is one, when
    /// `item` passes it rightwards. Both stand at the place of `meeting`.
    fn against_trunk(&self, item: usize, trunk: usize, meeting: usize) -> i64 {
        let upright = &self.skeleton.items[trunk];
        if !upright.is_trunk() {
            return 0;
        }
        let beside = |end: &&End| upright.covers(end.row) && upright.covers(end.far_row) && end.far_item != trunk;
        let side = |end: &End| self.places[meeting].cmp(&self.places[end.far_item]) as i64;
        self.ends[item].iter().filter(beside).map(|end| WHOLE * end.weight * side(end)).sum()
    }
}
