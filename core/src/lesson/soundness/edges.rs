//! Finds the combinations on which a rule only just fires.
//!
//! Each blank has a list of fillings, in order, so the combinations form a grid. The rule fires in some part of the
//! grid. From a point in that part, a walk along each list in turn, as far as the rule still fires, ends in a corner.

use fastrand::Rng;
use rustc_hash::FxHashMap;

/// How many points are drawn to start from, for each combination that is wanted.
const STARTS_PER_RESULT: usize = 16;
/// One result in this many is a point as it was drawn, since a rule may also be wrong far from any edge.
const PLAIN_SHARE: usize = 6;

/// An index into each list.
type Point = Vec<usize>;

struct Grid<'a, T, F> {
    lists: &'a [Vec<T>],
    fires: F,
    known: FxHashMap<Point, bool>,
}

/// At most `count` combinations for which `fires` holds.
pub fn choose<T: Clone>(lists: &[Vec<T>], count: usize, fires: impl Fn(&[T]) -> bool) -> Vec<Vec<T>> {
    let mut grid = Grid { lists, fires, known: FxHashMap::default() };
    let mut rng = Rng::with_seed(1);
    let mut corners: Vec<Point> = Vec::new();
    let mut plain: Vec<Point> = Vec::new();
    for _ in 0..count * STARTS_PER_RESULT {
        let start: Point = lists.iter().map(|list| below(&mut rng, list.len())).collect();
        if !grid.fires_at(&start) {
            continue;
        }
        let corner = grid.walk(start.clone(), &mut rng);
        if !corners.contains(&corner) {
            corners.push(corner);
        }
        if plain.len() < count / PLAIN_SHARE && !plain.contains(&start) {
            plain.push(start);
        }
    }
    plain.retain(|point| !corners.contains(point));
    corners.truncate(count - plain.len());
    corners.iter().chain(&plain).map(|point| grid.combination(point)).collect()
}

/// The same number whatever the width of `usize`.
fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.u32(0..bound as u32) as usize
}

impl<T: Clone, F: Fn(&[T]) -> bool> Grid<'_, T, F> {
    fn combination(&self, point: &Point) -> Vec<T> {
        self.lists.iter().zip(point).map(|(list, index)| list[*index].clone()).collect()
    }

    fn fires_at(&mut self, point: &Point) -> bool {
        if let Some(fires) = self.known.get(point) {
            return *fires;
        }
        let fires = (self.fires)(&self.combination(point));
        self.known.insert(point.clone(), fires);
        fires
    }

    fn walk(&mut self, mut point: Point, rng: &mut Rng) -> Point {
        let first = below(rng, point.len().max(1));
        for axis in (first..point.len()).chain(0..first) {
            // Most conditions set an upper bound.
            let direction = if rng.u32(0..4) == 0 { -1 } else { 1 };
            while let Some(next) = self.neighbour(&point, axis, direction) {
                if !self.fires_at(&next) {
                    break;
                }
                point = next;
            }
        }
        point
    }

    fn neighbour(&self, point: &Point, axis: usize, direction: isize) -> Option<Point> {
        let mut next = point.clone();
        next[axis] = point[axis].checked_add_signed(direction)?;
        if next[axis] < self.lists[axis].len() { Some(next) } else { None }
    }
}
