mod checks;
mod random;
mod stories;

use super::{Arrangement, Layout, LevelOfDetail, SuccessorHint, layout};
use crate::view::picture::{Picture, PictureNode};
use checks::{assert_edges_point_down, assert_valid, crossings, movements};
use random::{RandomDag, edge, leaf, node};

fn checked(nodes: Vec<PictureNode>) -> Layout {
    let picture = Picture { nodes };
    let layout = layout(&picture);
    assert_valid(&picture, &layout);
    layout
}

#[test]
fn random_dags_are_drawn_without_overlaps() {
    for seed in 0..60 {
        assert_edges_point_down(&checked(RandomDag::new(seed, 5 + 2 * seed as usize).picture.nodes));
    }
}

#[test]
fn boxes_without_ports_do_not_overlap_either() {
    for seed in 0..30 {
        let picture = RandomDag::new(seed, 5 + 2 * seed as usize).picture;
        for level in [LevelOfDetail::Names, LevelOfDetail::Operations] {
            assert_valid(&picture, &Arrangement::fresh_at(&picture, level).draw(&picture));
        }
    }
}

#[test]
fn cyclic_and_disconnected_graphs_are_drawn_without_overlaps() {
    for seed in 0..60 {
        let mut dag = RandomDag::new(seed, seed as usize);
        let before = Arrangement::fresh(&dag.picture);
        dag.tangle();
        for arrangement in [Arrangement::fresh(&dag.picture), before.tidied(&dag.picture), before] {
            assert_valid(&dag.picture, &arrangement.draw(&dag.picture));
        }
    }
}

#[test]
fn an_empty_picture_can_come_before_or_after_any_other() {
    let (empty, full) = (Picture::default(), RandomDag::new(0, 10).picture);
    assert_eq!(Arrangement::fresh(&empty).updated(&full, &[]), Arrangement::fresh(&full));
    assert_eq!(Arrangement::fresh(&full).draw(&empty), checked(Vec::new()));
}

#[test]
fn rewrites_leave_most_boxes_still_and_move_few_far() {
    let (mut steps, mut far) = (0, 0);
    for seed in 0..10 {
        let mut dag = RandomDag::new(seed, 15 + 10 * seed as usize);
        let mut arrangement = Arrangement::fresh(&dag.picture);
        let mut before = arrangement.draw(&dag.picture);
        for step in 0..30 {
            let replacements = dag.rewrite();
            arrangement = arrangement.updated(&dag.picture, &replacements);
            let after = arrangement.draw(&dag.picture);
            assert_valid(&dag.picture, &after);
            assert_edges_point_down(&after);
            let movements = movements(&before, &after);
            assert_eq!(movements[(movements.len() - 1) / 2], 0.0, "seed {seed}, step {step}");
            far += usize::from(movements[movements.len() - 1] > 3.0);
            steps += 1;
            before = after;
        }
        assert_valid(&dag.picture, &arrangement.tidied(&dag.picture).draw(&dag.picture));
    }
    assert!(far * 20 <= steps, "a box went far in {far} of {steps} steps");
}

#[test]
fn a_step_that_changes_nothing_moves_nothing() {
    for seed in 0..20 {
        let picture = RandomDag::new(seed, 60).picture;
        let arrangement = Arrangement::fresh(&picture);
        assert_eq!(arrangement.updated(&picture, &[]), arrangement);
    }
}

#[test]
fn a_graph_can_be_built_up_in_its_final_place() {
    for seed in 0..10 {
        let whole = RandomDag::new(seed, 30).picture;
        let arrangement = Arrangement::fresh(&whole);
        let last = arrangement.draw(&whole);
        for count in 1..whole.nodes.len() {
            let part = Picture { nodes: whole.nodes[..count].to_vec() };
            let layout = arrangement.draw(&part);
            assert_valid(&part, &layout);
            assert_eq!(movements(&last, &layout).last(), Some(&0.0), "seed {seed}, {count} boxes");
        }
    }
}

#[test]
fn a_replacement_stands_where_the_old_box_stood() {
    let mut picture = Picture { nodes: (0..3).map(|key| node(key, "add", vec![leaf("1")], &["i32"])).collect() };
    let arrangement = Arrangement::fresh(&picture);
    let before = arrangement.draw(&picture);
    picture.nodes[1] = node(7, "sub", vec![leaf("1")], &["i32"]);
    let after = arrangement.updated(&picture, &[SuccessorHint { old: 1, new: 7 }]).draw(&picture);
    assert_eq!((after.boxes[1].x, after.boxes[1].y), (before.boxes[1].x, before.boxes[1].y));
}

#[test]
fn a_deleted_box_is_last_seen_where_it_stood() {
    for seed in 0..20 {
        let whole = RandomDag::new(seed, 30).picture;
        let (earlier, mut rest) = (Arrangement::fresh(&whole), whole.clone());
        rest.nodes.pop();
        let shown = earlier.updated(&rest, &[]).with_departed(&earlier, &whole).draw(&whole);
        assert!(movements(&earlier.draw(&whole), &shown).last() < Some(&1.0), "seed {seed}");
    }
}

#[test]
fn tidying_keeps_the_order_from_left_to_right() {
    let mut picture = Picture { nodes: (0..5).map(|key| node(key, "add", vec![leaf("1")], &["i32"])).collect() };
    let arrangement = Arrangement::fresh(&picture);
    picture.nodes.reverse();
    assert!(layout(&picture).boxes.is_sorted_by_key(|it| it.x));
    assert!(arrangement.tidied(&picture).draw(&picture).boxes.is_sorted_by_key(|it| -it.x));
}

#[test]
fn a_tree_has_no_crossings_and_its_sources_sit_just_above_their_users() {
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..20 {
        let (mut nodes, mut unused) = (Vec::new(), Vec::new());
        for key in 0..40 {
            random.shuffle(&mut unused);
            let operands = unused.drain(..random.usize(..3).min(unused.len())).map(|index| edge("in", (index, 0)));
            nodes.push(node(key, "add", operands.collect(), &["i32"]));
            unused.push(key as usize);
        }
        let layout = checked(nodes);
        assert_eq!(crossings(&layout), 0);
        assert!(layout.edges.iter().all(|edge| edge.points.last().unwrap()[1] - edge.points[0][1] < super::BOX_HEIGHT));
    }
}

#[test]
fn a_very_long_chain_is_one_straight_spine() {
    let link = |key: u32| node(key, "store", vec![edge("chain", (key as usize + 1, 0)), leaf("0")], &["ch"]);
    let layout = layout(&Picture { nodes: (0..20_000).map(link).collect() });
    assert_eq!(layout.edges.len(), 19_999);
    assert!(layout.edges.iter().all(|edge| edge.points.len() == 2));
    assert!(layout.width < 2 * layout.boxes[0].width);
}

#[test]
fn edges_that_swap_places_cross_once() {
    let source = node(0, "umul_lohi", vec![], &["i32", "i32"]);
    let user = node(1, "buildpair", vec![edge("lo", (0, 1)), edge("hi", (0, 0))], &["i64"]);
    assert_eq!(crossings(&checked(vec![source, user])), 1);
}
