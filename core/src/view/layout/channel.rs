//! Shares out the lanes of one channel, the strip between two rows in which edges run sideways.
//!
//! A *wire* comes down at one x, runs along a lane, and goes on down at one or
//! more others. Wires that overlap get different lanes. One that comes down
//! where another goes on down must turn off above it. Where that rule goes in
//! a circle, one wire steps down to a second lane part of the way along.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use super::shape::UNIT;

/// A horizontal stretch of a wire. Its x are pixels.
#[derive(Clone, Debug)]
pub struct WireRun {
    pub top: i32,
    /// Sorted, and never empty.
    pub bottoms: SmallVec<[i32; 4]>,
    /// Counted from the top of the channel.
    pub lane: i32,
}

impl WireRun {
    pub fn left(&self) -> i32 {
        self.top.min(self.bottoms[0])
    }

    pub fn right(&self) -> i32 {
        self.top.max(self.bottoms[self.bottoms.len() - 1])
    }

    /// How often the two cross if this one has the higher lane.
    fn crossings_above(&self, lower: &WireRun) -> i32 {
        let before = |x: i32| self.bottoms.partition_point(|&bottom| bottom < x) as i32;
        before(lower.right() + 1) - before(lower.left()) + i32::from((self.left()..=self.right()).contains(&lower.top))
    }
}

#[derive(Clone, Debug)]
pub struct Wire {
    pub channel: usize,
    pub net: usize,
    /// The run that leads to `run`, if the wire needs two lanes.
    pub step: Option<WireRun>,
    pub run: WireRun,
}

/// Gives every run its lane, and returns the number of lanes.
pub fn assign_lanes(wires: &mut [Wire]) -> i32 {
    let preferred = preferred_order(wires);
    let sequence = feasible_order(wires, &preferred);
    // Each run drops onto the earlier ones that it overlaps, on a scale of the x at which any run ends.
    let runs = wires.iter().flat_map(|wire| wire.step.iter().chain([&wire.run]));
    let mut scale: Vec<i32> = runs.flat_map(|run| [run.left(), run.right() + UNIT]).collect();
    scale.sort_unstable();
    let mut depths = vec![0; scale.len()];
    for (wire, part) in sequence {
        let run = match (part, &mut wires[wire]) {
            (WirePart::Step, Wire { step: Some(step), .. }) => step,
            (_, wire) => &mut wire.run,
        };
        let covered = scale.partition_point(|&x| x < run.left())..scale.partition_point(|&x| x <= run.right() + UNIT);
        run.lane = depths[covered.clone()].iter().copied().max().unwrap_or(0);
        depths[covered].fill(run.lane + 1);
    }
    depths.into_iter().max().unwrap_or(0)
}

/// The wires that bend, from top to bottom in an order that has few crossings.
fn preferred_order(wires: &[Wire]) -> Vec<usize> {
    const LOOK_BACK: usize = 24;
    let mut order: Vec<usize> =
        (0..wires.len()).filter(|&wire| wires[wire].run.left() < wires[wire].run.right()).collect();
    // Of wires that head the same way, the one in front turns first.
    order.sort_by_key(|&wire| {
        let run = &wires[wire].run;
        if run.left() < run.top { (0, run.top) } else { (1, -run.top) }
    });
    // Forks break that rule, so each wire may still climb past a few others.
    for start in 0..order.len() {
        let climber = &wires[order[start]].run;
        let mut change = 0;
        let mut best = (0, start);
        for place in (start.saturating_sub(LOOK_BACK)..start).rev() {
            let other = &wires[order[place]].run;
            change += climber.crossings_above(other) - other.crossings_above(climber);
            if change < best.0 {
                best = (change, place);
            }
        }
        order[best.1..=start].rotate_right(1);
    }
    order
}

enum WirePart {
    Step,
    Run,
}

/// The nearest order to `preferred` in which no two wires share a vertical, with steps added where there is none.
fn feasible_order(wires: &mut [Wire], preferred: &[usize]) -> Vec<(usize, WirePart)> {
    // From here on a wire goes by its rank in the preferred order.
    let run = |rank: usize| &wires[preferred[rank]].run;
    let ranks = 0..preferred.len();
    let mut bottoms: Vec<(i32, usize)> =
        ranks.clone().flat_map(|rank| run(rank).bottoms.iter().map(move |&x| (x, rank))).collect();
    bottoms.sort_unstable();
    let under = |rank: usize| {
        let found = bottoms.binary_search_by_key(&run(rank).top, |&(x, _)| x).ok()?;
        Some(bottoms[found].1).filter(|&other| other != rank)
    };
    let mut must_precede: Vec<Option<usize>> = ranks.clone().map(under).collect();
    let mut waits = vec![0; preferred.len()];
    for &rank in must_precede.iter().flatten() {
        waits[rank] += 1;
    }
    let (mut ready, mut waiting): (BTreeSet<usize>, BTreeSet<usize>) = ranks.partition(|&rank| waits[rank] == 0);
    let mut step_columns = BTreeSet::new();
    let mut sequence = Vec::new();
    loop {
        let rank = if let Some(rank) = ready.pop_first() {
            sequence.push((preferred[rank], WirePart::Run));
            rank
        } else if let Some(&rank) = waiting.iter().find(|&&rank| must_precede[rank].is_some()) {
            add_step(&mut wires[preferred[rank]], &mut step_columns);
            sequence.push((preferred[rank], WirePart::Step));
            rank
        } else {
            return sequence;
        };
        if let Some(next) = must_precede[rank].take() {
            waits[next] -= 1;
            if waits[next] == 0 {
                waiting.remove(&next);
                ready.insert(next);
            }
        }
    }
}

/// Splits a wire in two near its middle, between grid lines, where only other steps can be in the way.
fn add_step(wire: &mut Wire, taken: &mut BTreeSet<i32>) {
    let mut x = (wire.run.left() + wire.run.right()).div_euclid(2 * UNIT) * UNIT + UNIT / 2;
    while taken.contains(&x) {
        x += UNIT;
    }
    taken.insert(x);
    wire.step = Some(WireRun { top: wire.run.top, bottoms: smallvec![x], lane: 0 });
    wire.run.top = x;
}
