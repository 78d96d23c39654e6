//! Carries positions from one step's picture to the next.
//!
//! Survivors start where they stood. A new box starts where the one that it
//! replaces stood, or in line with its edges, and takes a gap if one is near.
//! Otherwise `columns` makes room, pushing as little as it can.

use rustc_hash::FxHashMap;

use super::SuccessorHint;
use super::columns::{FIRM, FIXED, LOOSE};
use super::measured::MeasuredGraph;
use super::skeleton::{Item, Skeleton};
use crate::view::picture::EdgeKind;

/// No more items than this look for a gap in one step, as each one looks at all the others.
const SEEKERS: usize = 256;
/// How far aside a survivor that changes its row goes for a gap.
const SURVIVOR_REACH: i32 = 24;

/// What the previous picture says about an item.
#[derive(Clone, Copy)]
pub enum Past {
    Survivor(Item),
    /// It replaces this one.
    Successor(Item),
    Newcomer,
}

impl Past {
    pub fn survives(&self) -> bool {
        matches!(self, Self::Survivor(_))
    }
}

pub struct PreviousPicture<'a> {
    items: FxHashMap<(u32, Option<u32>), &'a Item>,
    replaced: FxHashMap<u32, u32>,
    /// Items that have left the picture, but come back for a last look.
    departed: FxHashMap<(u32, Option<u32>), Item>,
}

impl<'a> PreviousPicture<'a> {
    pub fn new(items: &'a [Item], replacements: &[SuccessorHint]) -> Self {
        Self {
            items: items.iter().map(|item| ((item.key, item.result), item)).collect(),
            replaced: replacements.iter().map(|replacement| (replacement.new, replacement.old)).collect(),
            departed: FxHashMap::default(),
        }
    }

    /// Each of these starts where it stood, and gives way to any survivor, as if it were its own successor.
    pub fn recalling(self, departed: impl Iterator<Item = Item>) -> Self {
        Self { departed: departed.map(|item| ((item.key, item.result), item)).collect(), ..self }
    }

    pub fn of_boxes(&self, graph: &MeasuredGraph) -> Vec<Past> {
        graph.picture.nodes.iter().map(|node| self.past(node.key, None)).collect()
    }

    fn past(&self, key: u32, result: Option<u32>) -> Past {
        if let Some(item) = self.items.get(&(key, result)) {
            return Past::Survivor(**item);
        }
        let replaced = self.replaced.get(&key).and_then(|&old| self.items.get(&(old, result)));
        replaced.copied().or(self.departed.get(&(key, result))).map_or(Past::Newcomer, |item| Past::Successor(*item))
    }

    /// Gives every item a first x, and returns how firmly each should keep it. An item goes up to `reach`
    /// grid units out of its way for a gap. The skeleton's row 0 is the previous picture's row `top_row`.
    pub fn restore(&self, skeleton: &mut Skeleton, top_row: i32, reach: i32) -> Vec<i64> {
        let pasts: Vec<Past> = skeleton.items.iter().map(|item| self.past(item.key, item.result)).collect();
        let mut settled = vec![false; pasts.len()];
        let mut weights = vec![LOOSE; pasts.len()];
        for (index, item) in skeleton.items.iter_mut().enumerate() {
            match pasts[index] {
                Past::Survivor(old) => {
                    item.x = old.x;
                    settled[index] = old.covers(item.first_row + top_row) && old.covers(item.last_row + top_row);
                    weights[index] = if item.is_trunk() { FIRM } else { FIXED };
                }
                Past::Successor(old) => item.x = old.centre() - item.width / 2,
                Past::Newcomer => {}
            }
        }
        line_up_newcomers(skeleton, &pasts);
        // A trunk follows a new box at either of its ends.
        for hop in &skeleton.hops {
            for (trunk, end) in [(hop.upper, hop.lower), (hop.lower, hop.upper)] {
                if skeleton.items[trunk].is_trunk() && !pasts[end].survives() {
                    weights[trunk] = LOOSE;
                }
            }
        }
        let mut seekers: Vec<usize> = (0..pasts.len()).filter(|&index| !settled[index]).collect();
        seekers.sort_by_key(|&index| -weights[index]);
        for &index in seekers.iter().take(SEEKERS) {
            let reach = if weights[index] == FIXED { reach.min(SURVIVOR_REACH) } else { reach };
            let item = skeleton.items[index];
            let others = skeleton.items.iter().zip(&settled).filter(|(_, settled)| **settled).map(|(other, _)| other);
            let x = nearest_gap(&item, others);
            if (x - item.x).abs() <= reach {
                skeleton.items[index].x = x;
            }
            settled[index] = true;
        }
        weights
    }
}

/// Puts each item that has no past straight above a user, or else straight below an operand.
fn line_up_newcomers(skeleton: &mut Skeleton, pasts: &[Past]) {
    let mut known: Vec<bool> = pasts.iter().map(|past| !matches!(past, Past::Newcomer)).collect();
    let Skeleton { items, hops } = skeleton;
    let mut hops: Vec<_> = hops.iter().filter(|hop| !(known[hop.upper] && known[hop.lower])).collect();
    // Among an item's hops, values come last, so the item goes by its value rather than its chain.
    hops.sort_by_key(|hop| (hop.row, hop.kind == EdgeKind::Value));
    for hop in hops.iter().rev() {
        if known[hop.lower] && !known[hop.upper] {
            items[hop.upper].x = items[hop.lower].x + hop.entry - hop.exit();
            known[hop.upper] = true;
        }
    }
    let from_users = known.clone();
    for hop in &hops {
        if known[hop.upper] && !from_users[hop.lower] {
            items[hop.lower].x = items[hop.upper].x + hop.exit() - hop.entry;
            known[hop.lower] = true;
        }
    }
    // What is joined to nothing known starts to the right of the top row.
    let top_row = items.iter().zip(&known).filter(|(item, known)| **known && item.first_row == 0);
    let right = top_row.map(|(item, _)| item.x + item.width).max().unwrap_or(0);
    for (item, _) in items.iter_mut().zip(&known).filter(|(_, known)| !**known) {
        item.x = right;
    }
}

/// The x nearest to the item's own at which it is clear of all the others.
fn nearest_gap<'a>(item: &Item, others: impl Iterator<Item = &'a Item>) -> i32 {
    // Each of the others forbids the open interval between standing just left of it and just right of it.
    let forbidden =
        |other: &Item| (other.x - item.gap_to(other) - item.width, other.x + other.width + item.gap_to(other));
    let mut intervals: Vec<(i32, i32)> = others.filter(|other| other.shares_a_row_with(item)).map(forbidden).collect();
    intervals.sort_unstable();
    let mut left = i32::MIN;
    let mut right = i32::MIN;
    for (start, end) in intervals {
        if start < right {
            right = right.max(end);
        } else if start < item.x {
            left = start;
            right = end;
        } else {
            break;
        }
    }
    if right <= item.x {
        item.x
    } else if item.x - left < right - item.x {
        left
    } else {
        right
    }
}
