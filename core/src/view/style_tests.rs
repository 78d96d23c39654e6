//! Levels of detail, folded plumbing, and numbers in hexadecimal.

use expect_test::expect;

use super::*;
use crate::request::{Phase, Request, TargetName};

const DOT_PRODUCT: &str = include_str!("../../../tests/dot-product.ll");
const CALL: &str = "declare i32 @g(i32, i32)
    define i32 @f(ptr %p, i32 %x) {
      %v = load i32, ptr %p
      %m = and i32 %v, 65280
      %r = call i32 @g(i32 %m, i32 %x)
      store i32 %r, ptr inttoptr (i32 1073877012 to ptr)
      ret i32 %r
    }";

fn looking(source: &str, lens: Lens) -> Player {
    let mut player = Player::new(Request::new(source, TargetName::Thumb1));
    player.look_through(lens);
    player
}

fn layout_at(player: &mut Player, step: usize) -> Option<Layout> {
    let Figure::Graph(graph) = player.view(step)?.figure else { return None };
    Some(Layout::clone(&graph.layout))
}

#[test]
fn a_graph_has_the_most_detail_that_fits_and_keeps_it_for_the_phase() {
    let anchor = Anchor { block: Some("42".into()), ..Anchor::default() };
    let mut levels = Vec::new();
    for (width, height) in [(4000, 3000), (1500, 900), (800, 580), (100, 100)] {
        let mut player = looking(DOT_PRODUCT, Lens { room: Some(Room { width, height }), ..Lens::default() });
        let start = player.find(&anchor).unwrap();
        let end = player.destination(start, &Move::Forward(Stride::Phase));
        let level = layout_at(&mut player, start).unwrap().level;
        assert!((start..end).all(|step| layout_at(&mut player, step).unwrap().level == level));
        levels.push(level);
    }
    use LevelOfDetail::*;
    assert_eq!(levels, [Ports, Names, Operations, Operations]);
}

#[test]
fn folded_plumbing_leaves_every_value_and_every_order() {
    let mut player = looking(CALL, Lens { folds_plumbing: true, ..Lens::default() });
    let step = player.find(&Anchor::default()).unwrap();
    let layout = layout_at(&mut player, step).unwrap();
    let mut text = String::new();
    for drawn in &layout.boxes {
        let operand = |(index, cell): (usize, &Cell)| {
            let edge = layout.edges.iter().find(|edge| edge.user == drawn.key && edge.operand == index);
            edge.map_or(cell.text.clone(), |edge| format!("{}=t{}", cell.text, edge.source))
        };
        let operands: Vec<String> = drawn.operands.iter().enumerate().map(operand).collect();
        text += &format!("{} {}\n", drawn.label, operands.join(" "));
    }
    expect![[r#"
        t6 %0 undef
        t8 left=t6 0xff00
        t17 chain=t6 @g $r0=t8 %1 regmask
        t19 chain=t17 $r0
        t21 chain=t19 value=t19 0x40021014 undef
        t23 chain=t21 $r0=t19
    "#]]
    .assert_eq(&text);
}

#[test]
fn every_step_can_be_drawn_in_every_style() {
    for level in [LevelOfDetail::Ports, LevelOfDetail::Names, LevelOfDetail::Operations] {
        for source in [CALL, include_str!("../../../www/examples/3-flags.ll")] {
            let mut player = looking(source, Lens { level: Some(level), folds_plumbing: true, ..Lens::default() });
            for step in 0..player.trace().step_count() {
                let Some(layout) = layout_at(&mut player, step) else { continue };
                assert_eq!(layout.level, level);
                assert!(layout.boxes.iter().all(|drawn| !["EntryToken", "CopyToReg"].contains(&&*drawn.title)));
            }
        }
    }
}

#[test]
fn a_mask_is_found_by_either_spelling() {
    let mut player = looking(CALL, Lens::default());
    let step = player.find(&Anchor::default()).unwrap();
    assert_eq!(["0xff00", "65280"].map(|query| player.search(step, query).count), [1, 1]);
}

#[test]
fn the_next_change_passes_over_steps_that_only_look() {
    let mut player = looking(CALL, Lens::default());
    let changes: Vec<usize> = player.stops(Stride::Change).collect();
    assert!(
        player
            .stops(Stride::Rewrite)
            .filter(|at| player.trace.steps[*at].phase < Phase::Sched)
            .all(|at| changes.contains(&at))
    );
    for step in changes {
        let kind = player.view(step).unwrap().kind;
        assert!(![crate::StepKind::Visit, crate::StepKind::Start, crate::StepKind::Refuse].contains(&kind));
    }
}
