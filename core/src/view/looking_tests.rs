//! Lenses, filters, search, export and the map of a function.

use super::*;
use crate::request::{Request, TargetName};
use crate::trace::Kind;

const TABLE: &str = include_str!("../../../www/examples/1-table.ll");
const FLAGS: &str = include_str!("../../../www/examples/3-flags.ll");
const LOOP: &str = include_str!("../../../www/examples/4-loop.ll");

fn play(source: &str) -> Player {
    Player::new(Request::new(source, TargetName::Thumb1))
}

fn graph(player: &mut Player, step: usize) -> GraphView {
    match player.view(step).unwrap().figure {
        Figure::Graph(graph) => *graph,
        Figure::Listing(_) => panic!("step {step} has no graph"),
    }
}

fn titles(graph: &GraphView) -> Vec<&str> {
    graph.layout.boxes.iter().map(|drawn| &*drawn.title).collect()
}

/// The best find at the start of the first combine.
fn first(player: &mut Player, query: &str) -> NodeAt {
    let step = player.find(&Anchor::default()).unwrap();
    NodeAt { step, key: player.search(step, query).lines[0].key }
}

fn focus_on(node: NodeAt, reach: u32) -> Lens {
    Lens { focus: Some(Focus { node: Some(node), reach }), ..Lens::default() }
}

#[test]
fn a_focus_shows_the_neighbours_and_names_what_it_leaves_out() {
    let mut player = play(TABLE);
    let load = first(&mut player, "load");
    let whole = graph(&mut player, load.step);
    player.look_through(focus_on(load, 1));
    let part = graph(&mut player, load.step);
    assert_eq!(titles(&part), ["EntryToken", "add", "load", "mul"]);
    assert_eq!((whole.hidden, part.hidden), (0, titles(&whole).len() - 4));
    let boxes = &part.layout.boxes;
    assert!(boxes[1].operands.iter().all(|cell| cell.text.starts_with("↑t")));
    assert_eq!(boxes[3].detail.as_deref(), Some("↓1 use"));
    assert_eq!(part.lines, whole.lines);
}

#[test]
fn a_focus_follows_its_node_through_replacements() {
    let mut player = play(TABLE);
    let product = first(&mut player, "mul 8");
    player.look_through(focus_on(product, 0));
    let replaced = player.destination(product.step, &Move::Next(Filter::Change(product)));
    assert_eq!(titles(&graph(&mut player, replaced)), ["mul", "shl"]);
    let sched = player.find(&Anchor { phase: crate::Phase::Sched, ..Anchor::default() }).unwrap();
    assert_eq!(titles(&graph(&mut player, sched)), ["tLSLri"]);
}

#[test]
fn a_focus_shows_something_at_every_step_even_in_another_block() {
    let mut player = play(LOOP);
    let node = first(&mut player, "brcond");
    player.look_through(focus_on(node, 1));
    for view in (0..).map_while(|step| player.view(step)) {
        if let Figure::Graph(graph) = view.figure {
            assert!(graph.node_count == 0 || !titles(&graph).is_empty(), "step {}", view.place.step);
        }
    }
}

#[test]
fn tidying_moves_boxes_from_its_step_on_and_changes_nothing_else() {
    let (mut plain, mut tidied) = (play(FLAGS), play(FLAGS));
    let last = Anchor { phase: crate::Phase::LegalizeTypes, occurrence: -1, ..Anchor::default() };
    let step = plain.find(&last).unwrap();
    let untidy = graph(&mut tidied, step);
    tidied.look_through(Lens { tidied: [step].into(), ..Lens::default() });
    let tidy = graph(&mut tidied, step);
    assert_ne!(tidy.layout, untidy.layout);
    assert_eq!((titles(&tidy), &tidy.lines), (titles(&untidy), &untidy.lines));
    assert_eq!(tidied.view(step - 1), plain.view(step - 1));
    tidied.look_through(Lens::default());
    assert_eq!(graph(&mut tidied, step), untidy);
}

#[test]
fn a_rules_filter_stops_wherever_the_rule_has_a_part_and_nowhere_else() {
    let mut player = play(LOOP);
    let rules = player.outline().rules;
    assert!(rules.len() > 5);
    for RuleUse { name, fired, refused } in rules {
        let filter = Filter::Rule(name.clone());
        let steps = player.matching(&filter);
        assert_eq!(steps.len(), fired + refused);
        assert!(steps.iter().all(|step| player.view(*step).unwrap().rule.unwrap().name == name));
        let (next, previous) = (Move::Next(filter.clone()), Move::Previous(filter));
        for pair in steps.windows(2) {
            assert_eq!([player.destination(pair[1], &previous), player.destination(pair[0], &next)], pair);
        }
        assert_eq!(player.destination(steps[0], &previous), steps[0]);
    }
}

#[test]
fn a_nodes_filter_keeps_to_its_block() {
    let mut player = play(LOOP);
    let node = first(&mut player, "brcond");
    let (about, changes) = (player.matching(&Filter::Node(node)), player.matching(&Filter::Change(node)));
    let mut kinds = |steps: &[usize]| -> Vec<Kind> {
        let views: Vec<View> = steps.iter().filter_map(|step| player.view(*step)).collect();
        assert!(views.iter().all(|view| view.place.anchor.block.as_deref() == Some("entry")));
        views.iter().map(|view| view.kind).collect()
    };
    assert!(kinds(&about).contains(&Kind::Visit) && !kinds(&changes).contains(&Kind::Visit));
    assert!(changes.len() >= 2 && changes.iter().all(|step| about.contains(step)));
    assert_eq!(player.matching(&Filter::Node(NodeAt { step: usize::MAX, key: 0 })), [0; 0]);
}

#[test]
fn search_wants_every_word_and_puts_whole_words_first() {
    let mut player = play(TABLE);
    let NodeAt { step, key } = first(&mut player, "load");
    let mut count = |query: &str| player.search(step, query).count;
    assert_eq!([count("MUL"), count(" mul  8 "), count("mul 77"), count("")], [1, 1, 0, 0]);
    assert_eq!(first(&mut player, &format!("t{key}")).key, key);
    assert!(player.search(step, "8").lines[0].text.contains("Constant:i32<8>"));
    assert_eq!(player.search(0, "mul"), Found::default());
}

#[test]
fn an_export_has_the_graph_after_the_step_without_the_deleted_nodes() {
    let mut player = play(TABLE);
    let product = first(&mut player, "mul 8");
    let step = player.destination(product.step, &Move::Next(Filter::Change(product)));
    let label = format!("t{}", product.key);
    for (format, mention) in [
        (DagFormat::Text, format!("{label}:")),
        (DagFormat::Dot, format!("{label} mul")),
        (DagFormat::Svg, format!(">{label}<")),
    ] {
        assert!(player.export(step - 1, format).unwrap().contains(&mention));
        assert!(!player.export(step, format).unwrap().contains(&mention));
        assert_eq!(player.export(0, format), None);
    }
}

#[test]
fn a_loop_goes_back_on_the_left_and_a_skip_ahead_on_the_right() {
    let source = "define void @f(i1 %c) {
        entry: br i1 %c, label %loop, label %done
        loop: br i1 %c, label %loop, label %done
        done: ret void }";
    let map = play(source).flow_map(0).unwrap();
    let lane = |from: &str, to: &str| {
        let joins = |arrow: &&FlowArrow| map.blocks[arrow.from] == from && map.blocks[arrow.to] == to;
        map.arrows.iter().find(joins).map(|arrow| arrow.lane)
    };
    assert_eq!([lane("loop", "loop"), lane("entry", "done"), lane("done", "loop")], [Some(-1), Some(1), None]);
    assert_eq!(play(TABLE).flow_map(0), None);
}

#[test]
fn the_schedule_names_its_clones_and_what_a_backtrack_takes_back() {
    let (mut player, mut kinds) = (play(FLAGS), Vec::new());
    let views: Vec<View> = (0..).map_while(|step| player.view(step)).collect();
    for pair in views.windows(2) {
        let (Some(before), Some(after)) = (&pair[0].schedule, &pair[1].schedule) else { continue };
        let kind = pair[1].kind;
        assert_eq!(after.clones.len() - before.clones.len(), usize::from(kind == Kind::Clone));
        assert_eq!(after.taken_back.is_empty(), kind != Kind::Backtrack);
        assert!(after.taken_back.iter().all(|node| before.placed.iter().any(|unit| unit.node == *node)));
        kinds.push(kind);
    }
    assert!(kinds.contains(&Kind::Clone) && kinds.contains(&Kind::Backtrack));
}
