use super::*;
use crate::request::Phase;
use crate::request::{Request, TargetName};
use crate::trace::Kind;
use crate::trace::replay::{Replay, State};

const TIMES_EIGHT: &str = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n";
const FLAGS: &str = include_str!("../../../www/examples/3-flags.ll");
const LOOP: &str = include_str!("../../../www/examples/4-loop.ll");

fn play(source: &str) -> Player {
    let player = Player::new(Request::new(source, TargetName::Thumb1));
    assert_eq!(player.trace().errors(), []);
    player
}

fn views(source: &str) -> Vec<View> {
    let mut player = play(source);
    (0..).map_while(|step| player.view(step)).collect()
}

fn graph(view: &View) -> Option<&GraphView> {
    if let Figure::Graph(graph) = &view.figure { Some(graph) } else { None }
}

fn multiplications(count: usize) -> String {
    let body: String =
        (0..count).map(|n| format!("%m{n} = mul i32 %v{n}, 4\n%v{} = xor i32 %m{n}, %v0\n", n + 1)).collect();
    format!("define i32 @long(i32 %v0) {{\n{body}ret i32 %v{count}\n}}")
}

#[test]
fn a_step_looks_the_same_however_it_is_reached() {
    let source = [FLAGS, LOOP].concat();
    let forwards = views(&source);
    let (mut player, mut random) = (play(&source), fastrand::Rng::with_seed(1));
    for step in (0..60).map(|_| random.usize(..forwards.len())) {
        assert_eq!(player.view(step).as_ref(), Some(&forwards[step]));
    }
}

#[test]
fn so_does_a_step_of_a_graph_with_several_keyframes() {
    let source = multiplications(60);
    let (mut forwards, mut backwards) = (play(&source), play(&source));
    let steps: Vec<usize> = forwards.stops(Stride::Rewrite).step_by(25).collect();
    let seen: Vec<_> = steps.iter().map(|step| forwards.view(*step)).collect();
    assert!(seen.len() > 5);
    assert!(steps.iter().zip(&seen).rev().all(|(step, view)| backwards.view(*step) == *view));
}

#[test]
fn a_step_that_changes_no_box_is_not_drawn_again() {
    let mut player = play(TIMES_EIGHT);
    let rewrite = player.stops(Stride::Rewrite).next().unwrap();
    let [first, second, third] = [rewrite - 2, rewrite - 1, rewrite].map(|step| player.view(step).unwrap());
    let layout = &graph(&first).unwrap().layout;
    assert!(std::rc::Rc::ptr_eq(layout, &graph(&second).unwrap().layout));
    assert!(std::rc::Rc::ptr_eq(layout, graph(&third).unwrap().before.as_ref().unwrap()));
}

#[test]
fn replaying_from_checkpoints_equals_replaying_from_the_start() {
    let player = play(FLAGS);
    let steps = &player.trace().steps;
    let (mut state, mut replay) = (State::default(), Replay::default());
    replay.after(steps, steps.len() - 1);
    for (index, step) in steps.iter().enumerate() {
        state.apply(step);
        assert_eq!(format!("{:?}", replay.after(steps, index)), format!("{state:?}"));
    }
}

#[test]
fn a_rewrite_shows_the_old_node_beside_the_new() {
    let view = views(TIMES_EIGHT).into_iter().find(|view| view.kind == Kind::Rewrite).unwrap();
    let GraphView { layout, before: Some(before), marks, lines, .. } = graph(&view).unwrap() else { panic!() };
    let key = |title: &str| layout.boxes.iter().find(|drawn| drawn.title == title).unwrap().key;
    assert!(marks.subject == Some(key("mul")) && marks.gone.contains(&key("mul")) && marks.new.contains(&key("shl")));
    assert!(before.boxes.iter().all(|drawn| drawn.title != "shl"));
    assert!(lines.iter().all(|line| !line.text.contains("mul")));
    assert!(view.explanation.iter().any(|piece| piece.node == Some(key("shl"))));
    assert!(view.rule.as_ref().unwrap().explanation.is_some());

    let top = &view.worklist.as_ref().unwrap().entries[0];
    assert_eq!((top.node.key, top.push, top.why), (key("shl"), Some(Push::Added), "the replacement"));
    let source = view.source.unwrap();
    assert_eq!(&TIMES_EIGHT[source.from as usize..source.to as usize], "%y = mul i32 %x, 8");
}

#[test]
fn the_top_of_the_worklist_is_what_the_combiner_takes_next() {
    let mut checked = 0;
    for pair in views(FLAGS).windows(2).filter(|pair| matches!(pair[1].kind, Kind::Visit | Kind::Delete)) {
        if let (Some(before), Some(after)) = (&pair[0].worklist, &pair[1].worklist) {
            assert_eq!(before.entries.first().map(|entry| &entry.node), after.current.as_ref());
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn the_finished_schedule_has_every_unit_and_no_live_flags_above_it() {
    let schedules: Vec<ScheduleView> = views(FLAGS).into_iter().filter_map(|view| view.schedule).collect();
    assert!(schedules.iter().any(|schedule| !schedule.delayed.is_empty() && schedule.live_flags.is_some()));
    let last = schedules.last().unwrap();
    assert_eq!((last.ready.len(), last.delayed.len(), last.waiting, &last.live_flags), (0, 0, 0, &None));
    assert!(!last.placed[0].flags_live_above);
    let carries: Vec<_> = last.placed.iter().filter(|unit| unit.node.title == "tADCS").collect();
    assert!(carries.len() == 2 && carries.iter().all(|unit| unit.flags_live_above));
}

#[test]
fn each_listing_is_the_last_with_its_marked_changes_and_the_final_one_is_the_assembly() {
    let source = format!("declare void @unused()\n{TIMES_EIGHT}{LOOP}");
    let late = |view: View| match view.figure {
        Figure::Listing(listing) if view.place.phase > Phase::Sched && view.place.function == 1 => Some(listing),
        _ => None,
    };
    let listings: Vec<Listing> = views(&source).into_iter().filter_map(late).collect();
    let without = |listing: &Listing, mark| -> String {
        listing.lines.iter().filter(|line| line.mark != Some(mark)).map(|line| line.text.clone() + "\n").collect()
    };
    assert!(listings.len() > 3);
    for pair in listings.windows(2) {
        assert_eq!(without(&pair[0], LineMark::Removed), without(&pair[1], LineMark::Added));
    }
    let plain = |text: &str| crate::targets::arm::machine::ASM.plain_lines(text).join("\n");
    let last = plain(&without(listings.last().unwrap(), LineMark::Removed));
    assert!(last.lines().count() > 5 && plain(play(&source).trace().assembly()).contains(&last));
}

#[test]
fn before_there_is_a_dag_the_whole_function_is_shown() {
    let Figure::Listing(listing) = views(&format!("{TIMES_EIGHT}\n{LOOP}")).remove(0).figure else { panic!() };
    let lines: Vec<&str> = listing.lines.iter().map(|line| &*line.text).collect();
    assert_eq!(lines, TIMES_EIGHT.trim().lines().collect::<Vec<_>>());
}

#[test]
fn every_stride_stops_at_the_same_steps_both_ways() {
    let player = play(LOOP);
    for stride in [Stride::Step, Stride::Visit, Stride::Rewrite, Stride::Phase] {
        let stops: Vec<usize> = player.stops(stride).collect();
        assert!(stops.len() > 10);
        for pair in stops.windows(2) {
            assert_eq!(player.destination(pair[0], &Move::Forward(stride)), pair[1]);
            assert_eq!(player.destination(pair[1], &Move::Back(stride)), pair[0]);
        }
        let last = player.trace().step_count() - 1;
        assert_eq!(player.destination(0, &Move::Back(stride)), 0);
        assert_eq!(player.destination(last, &Move::Forward(stride)), last);
    }
}

#[test]
fn a_visit_includes_its_rewrite() {
    let mut player = play(TIMES_EIGHT);
    let rewrite = player.stops(Stride::Rewrite).next().unwrap();
    assert_eq!(player.view(rewrite - 1).unwrap().kind, Kind::Visit);
    assert_eq!(player.destination(rewrite - 1, &Move::Forward(Stride::Visit)), rewrite + 1);
}

#[test]
fn an_anchor_finds_its_step_again_even_behind_a_new_function() {
    let (same, longer) = (play(LOOP), play(&[TIMES_EIGHT, LOOP].concat()));
    let shift = play(TIMES_EIGHT).trace().step_count();
    for View { place, .. } in views(LOOP) {
        assert_eq!(same.find(&place.anchor), Ok(place.step));
        assert_eq!(longer.find(&place.anchor), Ok(place.step + shift));
    }
}

#[test]
fn a_lost_anchor_falls_back_to_the_start_of_its_phase() {
    let mut player = play(TIMES_EIGHT);
    let lost = Anchor { function: Some("other".into()), phase: Phase::Isel, occurrence: 3, ..Anchor::default() };
    let view = player.view(player.find(&lost).unwrap_err()).unwrap();
    assert_eq!((view.place.phase, view.kind), (Phase::Isel, Kind::Start));
}

#[test]
fn a_graph_too_large_to_draw_is_shown_around_the_step() {
    let mut player = play(&multiplications(1300));
    let rewrite = player.stops(Stride::Rewrite).next().unwrap();
    let view = player.view(rewrite).unwrap();
    let graph = graph(&view).unwrap();
    let boxes = &graph.layout.boxes;
    assert!(graph.hidden > 2500 && boxes.iter().any(|drawn| graph.marks.new.contains(&drawn.key)));
    assert_eq!(graph.lines.len(), 1000);
    assert!(graph.lines.iter().any(|line| graph.marks.new.contains(&line.key)));
}

#[test]
fn a_source_that_cannot_be_read_has_a_problem_and_no_view() {
    let mut player = Player::new(Request::new("; é😀\nnonsense", TargetName::Arm));
    assert_eq!(player.outline().problems[0].place, Some(SourceRange { from: 6, to: 14, line: 2, column: 1 }));
    assert_eq!(player.destination(5, &Move::Forward(Stride::Phase)), 0);
    assert_eq!(player.view(0), None);
}

#[test]
fn dags_are_given_for_each_block_after_the_last_phase_that_ran() {
    let player = play(LOOP);
    let headings = |phase| -> Vec<String> {
        let dags = dags_after(player.trace(), phase, DagFormat::Text);
        dags.iter().map(|dag| dag.lines().next().unwrap().to_owned()).collect()
    };
    assert_eq!(headings(Phase::Build)[0], "Initial selection DAG: %bb.0 'total:entry'");
    assert!(headings(Phase::Build).len() >= 3 && headings(Phase::Prepare).is_empty());
    assert!(headings(Phase::Finish).iter().all(|heading| heading.starts_with("Selected selection DAG")));

    let legal = dags_after(play(TIMES_EIGHT).trace(), Phase::CombineLt, DagFormat::Text);
    assert!(legal[0].starts_with("Type-legalized selection DAG") && legal[0].contains("shl"));
}
