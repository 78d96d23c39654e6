//! Gives every box and edge of a picture its place, and keeps it there from step to step.
//!
//! Operands are above their users. No boxes overlap, no edge runs through a
//! box, and only edges of the same result share a stretch of line.
//!
//! The stages are those of any layered drawing: `rows`, `order`, `columns`,
//! then `route`. LLVM leaves this to Graphviz, which starts from nothing each
//! time, so one rewrite can reshuffle the whole picture. Here `previous` starts
//! each stage from the previous step's answer.
//!
//! Start reading at `Arrangement::fresh`.

mod channel;
mod columns;
mod drawing;
mod measured;
mod order;
mod previous;
mod route;
mod rows;
mod shape;
mod skeleton;
mod solver;
#[cfg(test)]
mod tests;

pub use drawing::{Cell, EdgeJunction, Layout, LayoutBox, LayoutEdge};
pub use shape::LevelOfDetail;

use super::picture::Picture;
use measured::MeasuredGraph;
use previous::{Past, PreviousPicture};
use route::Routes;
use shape::BOX_HEIGHT;
use skeleton::{Item, Skeleton};

/// How many grid units a new item goes out of its way for a gap, rather than push its neighbours.
const NEAR: i32 = 30;

/// Lays a picture out afresh.
pub fn layout(picture: &Picture) -> Layout {
    Arrangement::fresh(picture).draw(picture)
}

/// A hint that the box with key `new` takes over from the box with key `old`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SuccessorHint {
    pub old: u32,
    pub new: u32,
}

/// Where the boxes stand: all that one step's picture hands on to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrangement {
    level: LevelOfDetail,
    items: Vec<Item>,
    /// The y of each row.
    tops: Vec<i32>,
}

impl Arrangement {
    /// Places a picture with no regard to any earlier one.
    pub fn fresh(picture: &Picture) -> Self {
        Self::fresh_at(picture, LevelOfDetail::Ports)
    }

    /// The arrangements that follow from this one keep its level of detail.
    pub fn fresh_at(picture: &Picture, level: LevelOfDetail) -> Self {
        let graph = MeasuredGraph::of(picture, level);
        let (mut skeleton, _) = skeleton_in_rows(&graph, &vec![Past::Newcomer; picture.nodes.len()]);
        let order = order::along_tree(&skeleton);
        arrange_afresh(&graph, &mut skeleton, order)
    }

    /// Places a picture afresh, but keeps this arrangement's left-to-right order, save where a change uncrosses edges.
    pub fn tidied(&self, picture: &Picture) -> Self {
        let previous = PreviousPicture::new(&self.items, &[]);
        let graph = MeasuredGraph::of(picture, self.level);
        let pasts = previous.of_boxes(&graph);
        if !pasts.iter().any(Past::survives) {
            return Self::fresh_at(picture, self.level);
        }
        let (mut skeleton, top_row) = skeleton_in_rows(&graph, &vec![Past::Newcomer; pasts.len()]);
        previous.restore(&mut skeleton, top_row, 0);
        let order = skeleton.order_by_centre();
        let mut tidy = arrange_afresh(&graph, &mut skeleton, order);
        // Keep the picture as a whole under the learner's eye.
        let (right, down) = self.movements(&pasts, &tidy).unzip();
        let right = median(right);
        let down = median(down);
        for item in &mut tidy.items {
            item.x -= right;
        }
        for top in &mut tidy.tops {
            *top -= down;
        }
        tidy
    }

    /// Places the next step's picture, moving the boxes that survive as little as possible.
    pub fn updated(&self, picture: &Picture, replacements: &[SuccessorHint]) -> Self {
        self.following(&PreviousPicture::new(&self.items, replacements), picture)
    }

    /// Places a picture that still has the boxes that were deleted since `earlier`, each near where it stood.
    pub fn with_departed(&self, earlier: &Self, picture: &Picture) -> Self {
        if self.items.is_empty() {
            return earlier.updated(picture, &[]);
        }
        // Each arrangement counts its rows from its own top.
        let rows = -(earlier.tops.len() as i32)..=self.tops.len() as i32;
        let shift = rows.min_by_key(|row| self.top(*row).abs_diff(*earlier.tops.first().unwrap_or(&0))).unwrap_or(0);
        let moved = |item: &Item| Item { first_row: item.first_row + shift, last_row: item.last_row + shift, ..*item };
        self.following(&PreviousPicture::new(&self.items, &[]).recalling(earlier.items.iter().map(moved)), picture)
    }

    fn following(&self, previous: &PreviousPicture, picture: &Picture) -> Self {
        let graph = MeasuredGraph::of(picture, self.level);
        let pasts = previous.of_boxes(&graph);
        if pasts.iter().all(|past| matches!(past, Past::Newcomer)) {
            return Self::fresh_at(picture, self.level);
        }
        let (skeleton, top_row) = skeleton_in_rows(&graph, &pasts);
        let tops: Vec<i32> = (0..skeleton.row_count() as i32).map(|row| self.top(top_row + row)).collect();
        let attempt = |reach| {
            let mut skeleton = skeleton.clone();
            let weights = previous.restore(&mut skeleton, top_row, reach);
            let order = skeleton.order_by_centre();
            columns::assign(&mut skeleton, &order, &weights);
            Self { level: self.level, items: skeleton.items, tops: tops.clone() }
        };
        let compact = attempt(NEAR);
        if self.disturbance(&pasts, &compact) == 0 {
            return compact;
        }
        let spread = attempt(i32::MAX);
        if self.disturbance(&pasts, &spread) < self.disturbance(&pasts, &compact) { spread } else { compact }
    }

    /// Routes the edges. If the picture is not the one that was placed, the arrangement is updated for it first.
    pub fn draw(&self, picture: &Picture) -> Layout {
        let graph = MeasuredGraph::of(picture, self.level);
        let rows: Vec<i32> = self.items.iter().filter(|item| !item.is_trunk()).map(|item| item.first_row).collect();
        if rows.len() == picture.nodes.len() {
            let mut skeleton = Skeleton::new(&graph, &rows);
            for (item, placed) in skeleton.items.iter_mut().zip(&self.items) {
                item.x = placed.x;
            }
            if skeleton.items == self.items {
                return Routes::new(&graph, &skeleton).draw(&self.tops);
            }
        }
        self.updated(picture, &[]).draw(picture)
    }

    /// The y of a row, which may be above or below those in use.
    fn top(&self, row: i32) -> i32 {
        let nearest = row.clamp(0, self.tops.len() as i32 - 1);
        self.tops[nearest as usize] + (row - nearest) * (self.level.box_height() + self.level.low_channel())
    }

    /// How far each surviving box moves: grid units to the right, and pixels down.
    fn movements(&self, pasts: &[Past], next: &Self) -> impl Iterator<Item = (i32, i32)> {
        pasts.iter().zip(&next.items).filter_map(|(past, new)| match past {
            Past::Survivor(old) => Some((new.x - old.x, next.top(new.first_row) - self.top(old.first_row))),
            Past::Successor(_) | Past::Newcomer => None,
        })
    }

    /// How badly a step would disturb the learner: 2 if half the survivors move, and 1 more if any goes far.
    fn disturbance(&self, pasts: &[Past], next: &Self) -> u32 {
        let square = |length: i32| i64::from(length).pow(2);
        let distances: Vec<i64> =
            self.movements(pasts, next).map(|(x, y)| square(x * shape::UNIT) + square(y)).collect();
        let moved = distances.iter().filter(|&&distance| distance > 0).count();
        let many = moved > 0 && 2 * moved >= distances.len();
        let far = distances.iter().any(|&distance| distance > square(3 * BOX_HEIGHT));
        2 * u32::from(many) + u32::from(far)
    }
}

/// A skeleton whose rows count from 0, and the number that its top row has in the previous picture.
fn skeleton_in_rows(graph: &MeasuredGraph, pasts: &[Past]) -> (Skeleton, i32) {
    let mut rows = rows::assign(graph, pasts);
    let top_row = rows.iter().copied().min().unwrap_or(0);
    for row in &mut rows {
        *row -= top_row;
    }
    (Skeleton::new(graph, &rows), top_row)
}

fn arrange_afresh(graph: &MeasuredGraph, skeleton: &mut Skeleton, mut order: Vec<usize>) -> Arrangement {
    order::sift(skeleton, &mut order);
    for item in &mut skeleton.items {
        item.x = 0;
    }
    columns::assign(skeleton, &order, &vec![0; order.len()]);
    Arrangement { level: graph.level, tops: Routes::new(graph, skeleton).roomy_tops(), items: skeleton.items.clone() }
}

fn median(mut values: Vec<i32>) -> i32 {
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}
