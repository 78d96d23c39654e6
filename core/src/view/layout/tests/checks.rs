//! Judges a layout by its geometry alone, comparing everything with everything.

use crate::view::layout::{Layout, LayoutBox, LayoutEdge};
use crate::view::picture::Picture;

/// A box or a segment, as its least and greatest corner.
#[derive(Clone, Copy, Debug)]
struct Area([i32; 2], [i32; 2]);

impl Area {
    fn of_box(it: &LayoutBox) -> Self {
        Self([it.x, it.y], [it.x + it.width, it.y + it.height])
    }

    /// How far the two overlap along each axis. Negative is the distance between them.
    fn overlap(self, other: Self) -> [i32; 2] {
        [0, 1].map(|axis| self.1[axis].min(other.1[axis]) - self.0[axis].max(other.0[axis]))
    }

    fn touches(self, other: Self) -> bool {
        self.overlap(other).iter().all(|&length| length >= 0)
    }

    fn is_upright(self) -> bool {
        self.0[0] == self.1[0]
    }
}

fn segments(layout: &Layout) -> Vec<(Area, &LayoutEdge)> {
    let area = |a: [i32; 2], b: [i32; 2]| Area([a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])]);
    layout
        .edges
        .iter()
        .flat_map(|edge| edge.points.windows(2).map(move |ends| (area(ends[0], ends[1]), edge)))
        .collect()
}

/// The pairs of segments that touch, though they carry different results.
fn meetings(layout: &Layout) -> Vec<(Area, Area)> {
    let segments = segments(layout);
    let mut pairs = Vec::new();
    for (index, (a, of_a)) in segments.iter().enumerate() {
        for (b, of_b) in &segments[..index] {
            if (of_a.source, of_a.result) != (of_b.source, of_b.result) && a.touches(*b) {
                pairs.push((*a, *b));
            }
        }
    }
    pairs
}

/// The number of points at which lines cross.
pub fn crossings(layout: &Layout) -> usize {
    let point = |(a, b): &(Area, Area)| [0, 1].map(|axis| a.0[axis].max(b.0[axis]));
    meetings(layout).iter().map(point).collect::<std::collections::BTreeSet<_>>().len()
}

pub fn assert_valid(picture: &Picture, layout: &Layout) {
    assert!(layout.boxes.iter().map(|it| it.key).eq(picture.nodes.iter().map(|node| node.key)));
    let bounds = Area([layout.x, layout.y], [layout.x + layout.width, layout.y + layout.height]);
    let assert_in_bounds = |area: Area| assert_eq!(area.overlap(bounds), area.overlap(area));
    let boxes: Vec<Area> = layout.boxes.iter().map(Area::of_box).collect();
    for (index, &area) in boxes.iter().enumerate() {
        assert_in_bounds(area);
        assert!(!boxes[..index].iter().any(|other| other.touches(area)), "boxes overlap at {area:?}");
    }
    for (segment, edge) in segments(layout) {
        assert_in_bounds(segment);
        assert!(segment.is_upright() != (segment.0[1] == segment.1[1]), "{edge:?} has a slanting or empty segment");
        let interiors = boxes.iter().map(|Area(from, to)| Area([from[0], from[1] + 1], [to[0], to[1] - 1]));
        assert!(!interiors.into_iter().any(|it| it.touches(segment)), "{edge:?} runs through a box");
    }
    for (a, b) in meetings(layout) {
        let (upright, level) = if a.is_upright() { (a, b) } else { (b, a) };
        let passes = |it: Area, axis: usize, other: Area| it.0[axis] < other.0[axis] && other.1[axis] < it.1[axis];
        assert!(passes(upright, 1, level) && passes(level, 0, upright), "{a:?} and {b:?} do more than cross");
    }
    assert_edges_join_their_ports(picture, layout);
}

fn assert_edges_join_their_ports(picture: &Picture, layout: &Layout) {
    assert_eq!(layout.edges.len(), picture.links().count());
    for link in picture.links() {
        let (source, user) = (&layout.boxes[link.source], &layout.boxes[link.user]);
        let edge = layout.edges.iter().find(|edge| (edge.user, edge.operand) == (user.key, link.operand)).unwrap();
        assert_eq!((edge.source, edge.result, edge.kind), (source.key, link.result, link.kind));
        let (from, to) = (&source.results[link.result], &user.operands[link.operand]);
        let [x, y] = edge.points[0];
        assert!(source.x + from.x < x && x < source.x + from.x + from.width && y == source.y + source.height);
        assert_eq!(edge.points.last(), Some(&[user.x + to.x + to.width / 2, user.y]));
    }
}

pub fn assert_edges_point_down(layout: &Layout) {
    assert!(layout.edges.iter().all(|edge| edge.points.is_sorted_by_key(|point| point[1])));
}

/// How far each box that is in both layouts moves, in box heights, least first.
pub fn movements(before: &Layout, after: &Layout) -> Vec<f64> {
    let movement = |new: &LayoutBox| {
        let old = before.boxes.iter().find(|old| old.key == new.key)?;
        Some(f64::from(new.x - old.x).hypot(f64::from(new.y - old.y)) / f64::from(new.height))
    };
    let mut movements: Vec<f64> = after.boxes.iter().filter_map(movement).collect();
    movements.sort_by(f64::total_cmp);
    movements
}
