//! Places points on a line so that the wishes about their distances are broken as cheaply as possible.
//!
//! A wish costs its weight for each unit by which it is missed. Such a cost
//! favours meeting most wishes exactly over missing all of them a little,
//! which is what makes edges straight and keeps boxes still.
//!
//! The method is network simplex, as in Graphviz's `dot`. Think of each wish
//! as a rod that carries force up to its weight and then gives way. A tree of
//! rods that hold fixes every position. Each pivot loads one rod that is too
//! short, until some rod on the cycle it closes gives way and leaves the tree.

use std::ops::Range;

use smallvec::SmallVec;

const UNBREAKABLE: i64 = 1 << 56;
/// Steps of work allowed for each arc. A huge graph gets a valid picture soon, not the best one late.
const EFFORT: usize = 100;

/// How many arcs are taken up at a time.
const BATCH: usize = 64;

/// One direction of a rod: it wants `to` at least `length` beyond `from`. Arc `a ^ 1` is the reverse of arc `a`.
#[derive(Clone, Copy)]
struct Arc {
    from: usize,
    to: usize,
    length: i32,
    /// How much more force it can carry.
    strength: i64,
}

/// Where a point would stay if nothing pulled at it, and how firmly.
#[derive(Clone, Copy)]
pub struct Home {
    pub position: i32,
    pub weight: i64,
    /// About how far down the picture the point is. This affects only the speed.
    pub level: i32,
}

pub struct Solver {
    /// The last point is the origin, which is the tree's root and never moves.
    positions: Vec<i32>,
    levels: Vec<i32>,
    arcs: Vec<Arc>,
    required: Vec<Arc>,
    to_parent: Vec<usize>,
    children: Vec<SmallVec<[usize; 4]>>,
    depths: Vec<u32>,
    work: usize,
}

impl Solver {
    pub fn new(homes: &[Home]) -> Self {
        let origin = homes.len();
        let mut solver = Self {
            positions: homes.iter().map(|home| home.position).chain([0]).collect(),
            levels: homes.iter().map(|home| home.level).collect(),
            arcs: Vec::new(),
            required: Vec::new(),
            to_parent: (0..origin).map(|point| 2 * point).collect(),
            children: vec![SmallVec::new(); origin],
            depths: homes.iter().map(|_| 1).chain([0]).collect(),
            work: 0,
        };
        for (point, home) in homes.iter().enumerate() {
            solver.wish_exactly(point, origin, -home.position, home.weight);
        }
        solver
    }

    /// Insists that `to` is at least `length` beyond `from`. Give all that lead to a point before any that leave it.
    pub fn require(&mut self, from: usize, to: usize, length: i32) {
        self.required.push(Arc { from, to, length, strength: UNBREAKABLE });
        self.add_rod(from, to, length, UNBREAKABLE, 0);
    }

    pub fn wish_exactly(&mut self, from: usize, to: usize, length: i32, weight: i64) {
        self.add_rod(from, to, length, weight, weight);
    }

    /// Wishes `to` to be between `least` and `most` beyond `from`.
    pub fn wish_between(&mut self, from: usize, to: usize, (least, most): (i32, i32), weight: i64) {
        self.add_rod(from, to, least, weight, 0);
        self.add_rod(to, from, -most, weight, 0);
    }

    pub fn solve(mut self) -> Vec<i32> {
        // Working down the picture keeps the part of the tree that a pivot moves small.
        let homes = 2 * self.levels.len();
        let count = self.arcs.len();
        let (rods, _) = self.arcs[homes..].as_chunks_mut::<2>();
        rods.sort_by_cached_key(|[arc, _]| self.levels[arc.from].max(self.levels[arc.to]));
        for start in (homes..count).step_by(BATCH) {
            self.settle(start.saturating_sub(4 * BATCH).max(homes)..count.min(start + BATCH));
        }
        self.settle(0..count);
        // This changes nothing unless the work was cut short.
        for arc in &self.required {
            self.positions[arc.to] = self.positions[arc.to].max(self.positions[arc.from] + arc.length);
        }
        self.positions.pop();
        self.positions
    }

    fn parent(&self, point: usize) -> usize {
        self.arcs[self.to_parent[point]].to
    }

    fn add_rod(&mut self, from: usize, to: usize, length: i32, push: i64, pull: i64) {
        self.arcs.push(Arc { from, to, length, strength: push });
        self.arcs.push(Arc { from: to, to: from, length: -length, strength: pull });
    }

    fn shortfall(&self, arc: &Arc) -> i32 {
        arc.length - (self.positions[arc.to] - self.positions[arc.from])
    }

    /// Pivots until none of these arcs is short, or the work allowed for the arcs so far is spent.
    fn settle(&mut self, arcs: Range<usize>) {
        let budget = EFFORT * (arcs.end + 2000);
        let batches = arcs.clone().step_by(BATCH).map(|start| start..arcs.end.min(start + BATCH));
        let mut unchecked = batches.len();
        for batch in batches.cycle() {
            // Seeking the worst arc of all would cost more than it saves.
            while self.work < budget {
                let Some(arc) = self.shortest(batch.clone()) else { break };
                self.pivot(arc);
                unchecked = arcs.len().div_ceil(BATCH);
            }
            unchecked -= 1;
            if unchecked == 0 {
                break;
            }
        }
    }

    /// The arc that falls shortest, of those that can take more force.
    fn shortest(&mut self, batch: Range<usize>) -> Option<usize> {
        self.work += BATCH / 8;
        let mut worst = None;
        let mut worst_shortfall = 0;
        for (index, arc) in batch.clone().zip(&self.arcs[batch]) {
            let shortfall = if arc.strength > 0 { self.shortfall(arc) } else { 0 };
            if shortfall > worst_shortfall {
                worst = Some(index);
                worst_shortfall = shortfall;
            }
        }
        worst
    }

    fn pivot(&mut self, entering: usize) {
        let Arc { from, to, strength, .. } = self.arcs[entering];
        // Climb from both ends until they meet, noting each side's weakest rod.
        // Breaking ties as `<` and `<=` do here is what rules out endless pivoting.
        let mut behind = from;
        let mut ahead = to;
        let mut weakest_behind = (i64::MAX, from);
        let mut weakest_ahead = (i64::MAX, to);
        while behind != ahead {
            self.work += 1;
            if self.depths[behind] > self.depths[ahead] {
                let strength = self.arcs[self.to_parent[behind] ^ 1].strength;
                if strength < weakest_behind.0 {
                    weakest_behind = (strength, behind);
                }
                behind = self.parent(behind);
            } else {
                let strength = self.arcs[self.to_parent[ahead]].strength;
                if strength <= weakest_ahead.0 {
                    weakest_ahead = (strength, ahead);
                }
                ahead = self.parent(ahead);
            }
        }
        let force = strength.min(weakest_behind.0).min(weakest_ahead.0);
        if force > 0 {
            self.load(entering, force);
            self.load_path(to, ahead, force);
            self.load_path(from, ahead, -force);
        }
        // Of two parts that nothing holds, the shallower is the cheaper to move.
        let both_free = ahead == self.levels.len() && weakest_behind.0 == 0 && self.depths[from] < self.depths[to];
        if force == weakest_ahead.0 && !both_free {
            self.rehang(weakest_ahead.1, entering ^ 1);
        } else if force < strength {
            self.rehang(weakest_behind.1, entering);
        }
    }

    fn load(&mut self, arc: usize, force: i64) {
        self.arcs[arc].strength -= force;
        self.arcs[arc ^ 1].strength += force;
    }

    fn load_path(&mut self, mut point: usize, ancestor: usize, force: i64) {
        while point != ancestor {
            self.load(self.to_parent[point], force);
            point = self.parent(point);
        }
    }

    /// Cuts the subtree at `cut` off its parent, hangs it from `hanger` instead, and slides it until that arc fits.
    fn rehang(&mut self, cut: usize, hanger: usize) {
        let shift = -self.shortfall(&self.arcs[hanger]);
        let mut arc = hanger;
        loop {
            let Arc { from: point, to: new_parent, .. } = self.arcs[arc];
            let old_parent = self.parent(point);
            // The origin keeps no list of children.
            if let Some(siblings) = self.children.get_mut(old_parent) {
                siblings.retain(|sibling| *sibling != point);
            }
            if let Some(siblings) = self.children.get_mut(new_parent) {
                siblings.push(point);
            }
            arc = std::mem::replace(&mut self.to_parent[point], arc) ^ 1;
            if point == cut {
                break;
            }
        }
        let Arc { from: top, to: parent, .. } = self.arcs[hanger];
        let mut pending = vec![(top, self.depths[parent] + 1)];
        while let Some((point, depth)) = pending.pop() {
            self.work += 1;
            self.positions[point] += shift;
            self.depths[point] = depth;
            pending.extend(self.children[point].iter().map(|&child| (child, depth + 1)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_as_cheap_as_any_found_by_trying_them_all() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let homes = [(); 3].map(|()| Home { position: random.i32(-2..=2), weight: random.i64(0..5), level: 0 });
            let wishes = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (from, to, random.i32(-2..=2), random.i64(1..9)));
            let cost = |at: &[i32]| {
                let away = homes.iter().zip(at).map(|(home, at)| home.weight * i64::from((at - home.position).abs()));
                let missed =
                    wishes.map(|(from, to, length, weight)| weight * i64::from((at[to] - at[from] - length).abs()));
                away.chain(missed).sum::<i64>()
            };
            let mut solver = Solver::new(&homes);
            solver.require(0, 2, 2);
            for (from, to, length, weight) in wishes {
                solver.wish_exactly(from, to, length, weight);
            }
            let answer = solver.solve();
            let all = (0..13 * 13 * 13).map(|code| [code % 13 - 6, code / 13 % 13 - 6, code / 169 - 6]);
            assert!(answer[2] - answer[0] >= 2);
            assert_eq!(Some(cost(&answer)), all.filter(|at| at[2] - at[0] >= 2).map(|at| cost(&at)).min());
        }
    }
}
