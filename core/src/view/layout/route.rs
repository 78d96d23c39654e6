//! Turns placed items into the lines of a finished layout.
//!
//! Edges run vertically only along trunks and across channels, and sideways
//! only in a channel's lanes. Boxes are in neither, so no edge meets a box.

use smallvec::smallvec;

use super::channel::{self, Wire, WireRun};
use super::drawing::{EdgeJunction, Layout, LayoutEdge};
use super::measured::MeasuredGraph;
use super::shape::{LevelOfDetail, UNIT};
use super::skeleton::{Hop, Skeleton};
use crate::view::picture::Link;

const MARGIN: i32 = 16;
/// A rewrite may squeeze lanes this close before any row has to move.
const TIGHTEST_LANE_SPACING: i32 = 4;

impl LevelOfDetail {
    /// The height of a channel that has few lanes.
    pub(super) fn low_channel(self) -> i32 {
        match self {
            LevelOfDetail::Ports => 30,
            LevelOfDetail::Names => 20,
            LevelOfDetail::Operations => 10,
        }
    }

    fn lane_spacing(self) -> i32 {
        match self {
            LevelOfDetail::Ports => 9,
            LevelOfDetail::Names => 6,
            LevelOfDetail::Operations => TIGHTEST_LANE_SPACING,
        }
    }
}

/// The wires of all channels. Channel `n` is above row `n`, and one more is below the last row.
pub struct Routes<'a> {
    graph: &'a MeasuredGraph<'a>,
    skeleton: &'a Skeleton,
    nets: Vec<&'a [Link]>,
    /// For each net, the x at which it leaves its box.
    exits: Vec<i32>,
    /// For each net, the x of its trunk.
    trunks: Vec<Option<i32>>,
    /// For each net that closes a cycle, the x at which it climbs, right of everything else.
    risers: Vec<Option<i32>>,
    /// Sorted by channel, then net.
    wires: Vec<Wire>,
    lane_counts: Vec<i32>,
}

impl<'a> Routes<'a> {
    pub fn new(graph: &'a MeasuredGraph, skeleton: &'a Skeleton) -> Self {
        let nets: Vec<&[Link]> = graph.nets().collect();
        let centre = |links: &&[Link]| {
            let Link { source, result, .. } = links[0];
            (skeleton.items[source].x + graph.shapes[source].results[result].centre()) * UNIT
        };
        let mut routes = Self {
            graph,
            skeleton,
            exits: nets.iter().map(centre).collect(),
            trunks: vec![None; nets.len()],
            risers: vec![None; nets.len()],
            nets,
            wires: Vec::new(),
            lane_counts: vec![0; skeleton.row_count() + 1],
        };
        for hops in skeleton.hops.chunk_by(|a, b| (a.net, a.row) == (b.net, b.row)) {
            routes.add_wire(hops);
        }
        routes.add_risers();
        routes.wires.sort_by_key(|wire| (wire.channel, wire.net));
        for wires in routes.wires.chunk_by_mut(|a, b| a.channel == b.channel) {
            routes.lane_counts[wires[0].channel] = channel::assign_lanes(wires);
        }
        routes
    }

    /// The y of each row when every lane has its full room.
    pub fn roomy_tops(&self) -> Vec<i32> {
        let level = self.graph.level;
        let mut y = -level.box_height();
        let top = |&lanes: &i32| {
            // A great fan of edges reads as well when it is denser.
            let spacing = if lanes > 16 { level.lane_spacing().min(6) } else { level.lane_spacing() };
            y += level.box_height() + level.low_channel().max((lanes + 1) * spacing);
            y
        };
        self.lane_counts[..self.skeleton.row_count()].iter().map(top).collect()
    }

    /// Draws everything, given the y of each row.
    pub fn draw(&self, tops: &[i32]) -> Layout {
        let level = self.graph.level;
        let channels = self.channel_extents(tops);
        let nodes = self.graph.picture.nodes.iter().zip(&self.graph.shapes).zip(&self.skeleton.items);
        let boxes = nodes
            .map(|((node, shape), item)| shape.draw(node, item.x * UNIT, channels[item.first_row as usize].1, level));
        let mut layout = Layout { level, boxes: boxes.collect(), ..Layout::default() };
        for (net, links) in self.nets.iter().enumerate() {
            layout.edges.extend(links.iter().map(|link| self.edge(net, link, &channels)));
        }
        for wire in &self.wires {
            let Link { source, result, kind, .. } = self.nets[wire.net][0];
            let source = self.skeleton.items[source].key;
            let y = self.lane_y(wire.channel, &wire.run, &channels);
            layout.junctions.extend(forks(&wire.run).map(|x| EdgeJunction { source, result, kind, x, y }));
        }
        set_bounds(&mut layout);
        layout
    }

    /// Adds the wire for the hops of one net across one channel.
    fn add_wire(&mut self, hops: &[Hop]) {
        let Hop { upper, exits, row, net, .. } = hops[0];
        let items = &self.skeleton.items;
        let upper = &items[upper];
        let entry = |hop: &Hop| (items[hop.lower].x + hop.entry) * UNIT;
        let mut run = WireRun { top: upper.x * UNIT, bottoms: hops.iter().map(entry).collect(), lane: 0 };
        if upper.is_trunk() {
            self.trunks[net] = Some(run.top);
            if upper.covers(row) {
                run.bottoms.push(run.top);
            }
        } else {
            // An edge leaves its cell off centre if that saves it two bends.
            let cell = (upper.x + exits.0) * UNIT..=(upper.x + exits.1) * UNIT;
            let centre = self.exits[net];
            let straight = run.bottoms.iter().filter(|x| cell.contains(x)).min_by_key(|x| (**x - centre).abs());
            run.top = straight.copied().unwrap_or(centre);
            self.exits[net] = run.top;
        }
        run.bottoms.sort_unstable();
        self.wires.push(Wire { channel: row as usize, net, step: None, run });
    }

    /// Adds a wire out to the riser below the source of each upward edge, and one back in above its user.
    fn add_risers(&mut self) {
        let mut riser = self.skeleton.items.iter().map(|item| item.x + item.width).max().unwrap_or(0) * UNIT;
        for net in 0..self.nets.len() {
            for link in self.nets[net] {
                if self.row(link.user) > self.row(link.source) {
                    continue;
                }
                if self.risers[net].is_none() {
                    riser += 2 * UNIT;
                    self.risers[net] = Some(riser);
                    let run = WireRun { top: self.exits[net], bottoms: smallvec![riser], lane: 0 };
                    self.wires.push(Wire { channel: self.row(link.source) + 1, net, step: None, run });
                }
                let run = WireRun { top: riser, bottoms: smallvec![self.entry(link)], lane: 0 };
                self.wires.push(Wire { channel: self.row(link.user), net, step: None, run });
            }
        }
    }

    fn row(&self, node: usize) -> usize {
        self.skeleton.items[node].first_row as usize
    }

    fn entry(&self, link: &Link) -> i32 {
        (self.skeleton.items[link.user].x + self.graph.shapes[link.user].operands[link.operand].centre()) * UNIT
    }

    /// The top and bottom y of each channel. One that has outgrown its room moves the rows on its emptier side.
    fn channel_extents(&self, tops: &[i32]) -> Vec<(i32, i32)> {
        let level = self.graph.level;
        let mut extents: Vec<(i32, i32)> = Vec::new();
        for (channel, lanes) in self.lane_counts.iter().enumerate() {
            let room = match (channel.checked_sub(1), tops.get(channel)) {
                (Some(above), Some(top)) => top - tops[above] - level.box_height(),
                _ => level.low_channel(),
            };
            let start = extents.last().map_or(0, |above| above.1 + level.box_height());
            extents.push((start, start + room.max((lanes + 1) * TIGHTEST_LANE_SPACING)));
        }
        let drifts = (0..self.graph.shapes.len()).map(|node| extents[self.row(node)].1 - tops[self.row(node)]);
        let drift = super::median(drifts.collect());
        extents.iter().map(|(top, bottom)| (top - drift, bottom - drift)).collect()
    }

    fn lane_y(&self, channel: usize, run: &WireRun, channels: &[(i32, i32)]) -> i32 {
        let (top, bottom) = channels[channel];
        let lanes = self.lane_counts[channel].max(1);
        let spacing = ((bottom - top) / (lanes + 1)).min(self.graph.level.lane_spacing());
        top + (bottom - top - spacing * (lanes - 1)) / 2 + spacing * run.lane
    }

    fn edge(&self, net: usize, link: &Link, channels: &[(i32, i32)]) -> LayoutEdge {
        let first = self.row(link.source) + 1;
        let last = self.row(link.user);
        let entry = self.entry(link);
        let by_way_of = if last < first {
            self.risers[net]
        } else if last > first {
            self.trunks[net]
        } else {
            None
        };
        let mut points = vec![[self.exits[net], channels[first].0]];
        for (channel, x) in by_way_of.map(|x| (first, x)).into_iter().chain([(last, entry)]) {
            let start = self.wires.partition_point(|wire| (wire.channel, wire.net) < (channel, net));
            let wire = self.wires[start..].iter().find(|wire| wire.run.bottoms.binary_search(&x).is_ok());
            let wire = wire.expect("every hop and riser was given a wire");
            for (run, end) in wire.step.iter().map(|step| (step, wire.run.top)).chain([(&wire.run, x)]) {
                if run.top != end {
                    let y = self.lane_y(channel, run, channels);
                    points.extend([[run.top, y], [end, y]]);
                }
            }
        }
        points.push([entry, channels[last].1]);
        let source = self.skeleton.items[link.source].key;
        let user = self.skeleton.items[link.user].key;
        LayoutEdge { source, result: link.result, user, operand: link.operand, kind: link.kind, points }
    }
}

/// The x at which three or four lines meet on a run.
fn forks(run: &WireRun) -> impl Iterator<Item = i32> {
    let inside = |x: i32| run.left() < x && x < run.right();
    let top_forks = inside(run.top) || (run.bottoms.len() > 1 && run.bottoms.contains(&run.top));
    let at_top = if top_forks { Some(run.top) } else { None };
    run.bottoms.iter().copied().filter(move |&x| inside(x) && x != run.top).chain(at_top)
}

fn set_bounds(layout: &mut Layout) {
    let corners = layout.boxes.iter().flat_map(|it| [[it.x, it.y], [it.x + it.width, it.y + it.height]]);
    let points = corners.chain(layout.edges.iter().flat_map(|edge| edge.points.iter().copied()));
    let extent = |axis: usize| {
        let along = points.clone().map(|point| point[axis]);
        let least = along.clone().min().unwrap_or(0);
        let most = along.max().unwrap_or(0);
        (least - MARGIN, most - least + 2 * MARGIN)
    };
    let (x, width) = extent(0);
    let (y, height) = extent(1);
    layout.x = x;
    layout.y = y;
    layout.width = width;
    layout.height = height;
}
