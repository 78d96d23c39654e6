use super::*;
use crate::trace::Kind;
use crate::view::{Figure, LineMark, RuleVerdict};
use crate::{Phase, Request, TargetName};

const TABLE: &str = "define i32 @next(ptr %table, i32 %i) {
  %at = getelementptr i32, ptr %table, i32 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %at
  %w = mul i32 %v, 8
  ret i32 %w
}";

const SHARED_CARRY: &str = "define i64 @both(i64 %a) {
  %near = add i64 %a, 5
  %far = add i64 %a, 12884901893
  %r = and i64 %near, %far
  ret i64 %r
}";

const PRODUCTS: &str = "define i32 @f(i32 %a, i32 %b) {
  %x = mul i32 %a, 8
  %y = mul i32 %b, 4
  %z = udiv i32 %x, 6
  %r = xor i32 %y, %z
  ret i32 %r
}";

fn player(source: &str) -> Player {
    playing(&Request::new(source, TargetName::Thumb1))
}

fn playing(request: &Request) -> Player {
    let player = Player::new(request.clone());
    assert_eq!((player.trace().errors(), player.trace().notes()), (&[][..], &[][..]));
    player
}

/// The steps at which the rule fires, with their nodes.
fn firings(player: &Player, rule: &str) -> Vec<(usize, NodeId)> {
    let steps = player.trace().steps.iter().enumerate();
    steps
        .filter(|(_, step)| step.kind == Kind::Rewrite && step.rule.as_deref() == Some(rule))
        .map(|(at, step)| (at, step.subject.unwrap()))
        .collect()
}

fn start(player: &Player, phase: Phase) -> usize {
    player.trace.steps.iter().position(|step| step.phase == phase).unwrap()
}

/// The keys of the nodes with this operation, when `combine1` starts.
fn nodes(player: &mut Player, op: &str) -> Vec<u32> {
    let index = start(player, Phase::Combine1);
    let dag = player.replay.after(&player.trace.steps, index).dag;
    dag.ids().filter(|id| dag[*id].op.name() == op).map(|id| id.0).collect()
}

fn mnemonics(player: &Player, history: &History) -> Vec<String> {
    let lines: Vec<&str> = player.trace.assembly.lines().collect();
    history.instructions.iter().map(|at| lines[*at].split_whitespace().next().unwrap().to_owned()).collect()
}

fn line_with(player: &Player, text: &str) -> usize {
    player.trace.assembly.lines().position(|line| line.contains(text)).unwrap()
}

/// More values are loaded than Thumb1 has registers, and all are needed afterwards.
fn crowded() -> String {
    let loads: String = (0..10).map(|n| format!("%v{n} = load volatile i32, ptr %p\n")).collect();
    let stores: String = (0..10).map(|n| format!("store volatile i32 %v{n}, ptr %p\n")).collect();
    format!("define void @crowded(ptr %p) {{\n{loads}{stores}ret void\n}}")
}

#[test]
fn an_inspection_has_the_operands_users_known_bits_and_action() {
    let mut player =
        player("define i32 @f(i32 %a, i32 %b) {\n%m = and i32 %a, 12\n%q = udiv i32 %m, %b\nret i32 %q\n}");
    let (index, and, udiv) = (start(&player, Phase::Combine1), nodes(&mut player, "and"), nodes(&mut player, "udiv"));
    let mask = player.inspect(index, and[0]).unwrap();
    assert_eq!(mask.operands[1].node.label, "Constant:i32<12>");
    assert_eq!(mask.results[0].known_bits.as_deref(), Some("0×28 ??00"));
    assert_eq!((mask.results[0].users[0].node.key, &*mask.results[0].users[0].port), (udiv[0], "left"));
    assert_eq!(mask.legality.unwrap().action, crate::ActionKind::Legal);
    assert!(mask.can_be_visited);
    assert_eq!(player.inspect(index, udiv[0]).unwrap().legality.unwrap().action, crate::ActionKind::LibCall);
    assert_eq!(player.inspect(index, 9999), None);
}

#[test]
fn a_chain_edge_names_its_hazard() {
    let about_second_access = |body: &str, op: &str| {
        let mut player = player(&format!("define i32 @f(ptr %p, ptr %q) {{\n{body}\nret i32 %v\n}}"));
        let (index, user) = (start(&player, Phase::Combine1), *nodes(&mut player, op).last().unwrap());
        player.explain_edge(index, user, 0).unwrap().into_iter().map(|piece| piece.text).collect::<String>()
    };
    let cases = [
        ("store i32 1, ptr %p\n%v = load i32, ptr %q", "load", "read them before"),
        ("%v = load i32, ptr %q\nstore i32 1, ptr %p", "store", "overwrite them before"),
        ("store i32 1, ptr %p\n%r = getelementptr i8, ptr %p, i32 4\n%v = load i32, ptr %r", "load", "different bytes"),
        ("%u = load volatile i32, ptr %p\n%v = load volatile i32, ptr %q", "load", "Both are volatile"),
        ("%v = load i32, ptr %q", "load", "forbids nothing"),
    ];
    for (body, op, expected) in cases {
        let text = about_second_access(body, op);
        assert!(text.contains(expected), "{body}: {text}");
    }
}

#[test]
fn a_line_leads_to_its_instruction_and_an_instruction_to_all_its_lines() {
    let mut player = player(&format!("define void @first() {{ ret void }}\n{TABLE}"));
    let product = player.history(Topic::Line(6), 0).unwrap();
    assert_eq!((mnemonics(&player, &product), &product.answer), (vec!["lsls".to_owned()], &None));
    assert!(product.moments.iter().any(|moment| moment.rule.as_deref() == Some("multiply-by-power-of-two")));

    let load = player.history(Topic::Instruction(line_with(&player, "\tldr\t")), 0).unwrap();
    assert_eq!(load.source.iter().map(|range| range.line).collect::<Vec<u32>>(), [3, 4]);
    assert_eq!(player.history(Topic::Instruction(line_with(&player, "next:")), 0), None);
    assert_eq!(player.history(Topic::Line(99), 0), None);
}

#[test]
fn a_deleted_store_says_where_it_went() {
    let mut player = player(TABLE);
    let store = player.history(Topic::Line(4), 0).unwrap();
    let answer = store.answer.unwrap();
    assert_eq!((answer.question, store.instructions.len()), ("Where did it go?", 0));
    assert!(answer.moment.text.contains("store` is deleted."), "{}", answer.moment.text);
}

#[test]
fn both_copies_of_a_cloned_instruction_say_why() {
    let mut player = player(SHARED_CARRY);
    let lines = 0..player.trace.assembly.lines().count();
    let histories: Vec<History> = lines.filter_map(|line| player.history(Topic::Instruction(line), 0)).collect();
    let cloned: Vec<&History> = histories.iter().filter(|history| history.answer.is_some()).collect();
    assert_eq!(cloned.len(), 2);
    assert_eq!(cloned[0].instructions, cloned[1].instructions);
    assert_eq!(cloned[0].answer.as_ref().unwrap().moment.kind, Kind::Clone);
}

#[test]
fn an_evicted_value_waits_on_the_stack_and_no_lane_holds_two() {
    let player = player(&crowded());
    let eviction = player.trace.steps.iter().position(|step| step.rule.as_deref() == Some("evict")).unwrap();
    let ranges = player.live_ranges(eviction).unwrap();
    let first = &ranges.evictions[0];
    assert_eq!((first.moment.step, Some(first.row)), (eviction, ranges.current));
    let lanes: Vec<usize> =
        ranges.stays.iter().filter(|stay| stay.value == first.value).map(|stay| stay.lane).collect();
    assert!(lanes[0] == first.lane && lanes[1] >= ranges.registers.len() && lanes[2] < ranges.registers.len());
    for (index, a) in ranges.stays.iter().enumerate() {
        assert!(ranges.stays[..index].iter().all(|b| a.lane != b.lane || b.to <= a.from));
    }
    assert_eq!(player.live_ranges(0), None);
}

#[test]
fn a_comparison_finds_the_first_difference() {
    let player = player(TABLE);
    let same = player.compare(&player.request);
    assert_eq!((same.parting, same.rows), (None, vec![]));

    let other =
        player.compare(&Request { disabled: vec!["multiply-by-power-of-two".into()], ..player.request.clone() });
    let [ours, theirs] = other.parting.unwrap().moments.map(Option::unwrap);
    assert_eq!((ours.rule.as_deref(), theirs.kind), (Some("multiply-by-power-of-two"), Kind::Visit));
    assert!(other.sides[0].instructions < other.sides[1].instructions);
    assert!(other.rows.iter().any(|row| row.differs && row.lines[1].as_ref().is_some_and(|it| it.starts_with("muls"))));
}

#[test]
fn a_cycle_is_one_turn_of_its_rules() {
    let rules = "rule back\n match (shl x 3)\n rewrite (mul x 8)".into();
    let looping = Player::new(Request { rules, ..Request::new(TABLE, TargetName::Thumb1) });
    let mut names: Vec<String> = looping.cycle().into_iter().filter_map(|moment| moment.rule).collect();
    names.sort();
    assert_eq!(names, ["back", "multiply-by-power-of-two"]);
    assert_eq!(player(TABLE).cycle(), []);
}

#[test]
fn a_faulty_rule_is_placed_in_its_own_text() {
    let rules = "// é\nrule mine\n match (ad x 0)\n rewrite x".into();
    let workshop = Workshop::of(&Request { rules, ..Request::default() });
    assert_eq!(workshop.problem.unwrap().place_in_rules.unwrap().line, 3);
    assert!(workshop.rules.iter().any(|card| card.name == "add-zero"));
    assert!(["match", "tMOVi8", "log2"].iter().all(|text| workshop.words.iter().any(|word| word.text == *text)));
    assert_eq!(workshop.words.iter().find(|word| word.meaning.is_empty()), None);
}

#[test]
fn every_question_has_an_answer_at_every_step() {
    let mut player = player(include_str!("../../../../www/examples/4-loop.ll"));
    for index in 0..player.trace.steps.len() {
        let step = player.trace.steps[index].clone();
        assert_eq!(player.live_ranges(index).is_some(), step.phase == Phase::Regalloc);
        let Some(NodeId(key)) = step.subject.filter(|_| step.phase.has_dag()) else { continue };
        assert!(player.history(Topic::Node { step: index, key }, index).unwrap().nodes.contains(&key));
        let dag = player.replay.after(&player.trace.steps, index).dag;
        for operand in 0..dag.get(NodeId(key)).map_or(0, |node| node.operands.len()) {
            assert!(player.explain_edge(index, key, operand as u32).is_some());
        }
    }
}

#[test]
fn why_not_names_the_first_condition_that_fails() {
    let mut request = Request::new(PRODUCTS, TargetName::Thumb1);
    request.disabled.push("multiply-by-power-of-two".into());
    let mut player = playing(&request);
    let start = start(&player, Phase::Combine1);
    let node = |op: &str| {
        player
            .trace()
            .steps
            .iter()
            .find(|step| step.text().contains(&format!("({op}) comes off")))
            .unwrap()
            .subject
            .unwrap()
            .0
    };
    let (udiv, mul) = (node("udiv"), node("mul"));
    let mut about = |node, rule: &str| {
        player.why_not(start, node).into_iter().find(|it| it.rule == rule).map(|it| (it.verdict, it.reason)).unwrap()
    };
    assert_eq!(
        about(udiv, "udiv-by-power-of-two"),
        (RuleVerdict::Refused, "`is_power_of_two(c)` does not hold".into())
    );
    assert_eq!(about(udiv, "multiply-by-one").0, RuleVerdict::OtherShape);
    assert_eq!(
        about(udiv, "share-division").1,
        "it needs the other of the quotient and the remainder of the same two values"
    );
    assert_eq!(about(mul, "multiply-by-power-of-two").0, RuleVerdict::TurnedOff);
}

#[test]
fn a_vetoed_rewrite_does_not_happen_and_the_compile_goes_on() {
    let original = player(PRODUCTS);
    let [(first, vetoed), (_, other)] = firings(&original, "multiply-by-power-of-two")[..] else { panic!() };
    let changed = playing(&original.vetoing(first).unwrap());
    let in_first_run =
        |(at, node): (usize, NodeId)| (changed.trace().steps[at].phase == Phase::Combine1).then_some(node);
    assert_eq!(
        firings(&changed, "multiply-by-power-of-two").into_iter().filter_map(in_first_run).collect::<Vec<_>>(),
        [other]
    );
    assert_eq!(changed.trace().steps[first].text(), format!("The rule would rewrite {vetoed}, but you vetoed that."));
    assert_eq!(original.vetoing(first - 1), None);
}

#[test]
fn a_chosen_node_is_visited_next_and_an_earlier_choice_replaces_a_later_one() {
    let original = player(PRODUCTS);
    let [(first, newer), (_, older)] = firings(&original, "multiply-by-power-of-two")[..] else { panic!() };
    let start = start(&original, Phase::Combine1);
    let changed = playing(&original.visiting_next(start, older.0).unwrap());
    assert_eq!(firings(&changed, "multiply-by-power-of-two")[0], (start + 2, older));

    let vetoed = playing(&original.vetoing(first).unwrap());
    assert_eq!(vetoed.visiting_next(start, newer.0).unwrap().choices.len(), 1);
    assert_eq!(vetoed.visiting_next(first, older.0).unwrap().choices.len(), 2);
}

#[test]
fn a_choice_that_no_longer_fits_leaves_a_note() {
    let original = player(PRODUCTS);
    let mut request = original.vetoing(firings(&original, "multiply-by-power-of-two")[1].0).unwrap();
    request.source = PRODUCTS.replace("%a, 8", "%a, 7");
    assert!(crate::trace(&request).notes()[0].contains("had no effect"));
}

#[test]
fn any_change_of_a_legalize_action_compiles_or_says_why_not() {
    let source = "define i64 @f(i64 %a, i64 %b, i32 %c, i32 %d) {
      %m = mul i64 %a, %b\n %s = shl i64 %m, %b\n %r = urem i32 %c, %d\n %z = call i32 @llvm.ctlz.i32(i32 %r, i1 0)
      %w = call i32 @llvm.bswap.i32(i32 %z)\n %t = icmp ult i32 %w, %d\n %e = zext i32 %w to i64
      %x = select i1 %t, i64 %s, i64 %e\n ret i64 %x\n}";
    let with = |key: &str, value: &str| {
        let mut request = Request::new(source, TargetName::Arm);
        request.actions.insert(key.into(), value.into());
        crate::compile(&request).map_err(|error| error.message)
    };
    assert!(with("mul.i64", "libcall").unwrap().contains("__aeabi_lmul"));
    assert!(with("urem.i32", "expand").unwrap().contains("bl\t__aeabi_uidiv\n"));
    assert!(!with("bswap.i32", "expand").unwrap().contains("rev"));
    assert!(with("urem.i32", "legal").unwrap_err().starts_with("Cannot select"));
    assert!(with("select_cc.i32", "expand").unwrap_err().starts_with("cannot legalize"));
    assert_eq!(with("add.i8", "legal").unwrap_err(), "the action for `add.i8` cannot be changed");
}

#[test]
fn rules_that_undo_each_other_are_named_in_their_order() {
    let mut request = Request::new(PRODUCTS, TargetName::Arm);
    request.rules = "rule back\n match (shl x 2)\n rewrite (mul x 4)".into();
    let trace = crate::trace(&request);
    assert!(
        trace.errors()[0].message.ends_with("`back` → `multiply-by-power-of-two` → `back`"),
        "{:?}",
        trace.errors()
    );
    assert!(trace.step_count() < 60);
}

#[test]
fn an_unused_load_is_not_its_own_successor() {
    let trace = crate::trace(&Request::new(
        "define void @f(ptr %p) {\n %v = load i32, ptr %p\n store i8 0, ptr %p\n ret void\n}",
        TargetName::Arm,
    ));
    let step = trace.steps.iter().find(|step| step.rule.as_deref() == Some("unused-load")).unwrap();
    assert!(!step.deltas.iter().any(|delta| matches!(delta, crate::trace::Delta::Graph(crate::dag::Edit::Supersede { old, .. }) if Some(*old) == step.subject)));
}

#[test]
fn an_instruction_without_a_node_names_the_step_that_made_it() {
    let mut player = player(&crowded());
    let (push, last) = (line_with(&player, "push"), player.trace.steps.len() - 1);
    let history = player.history(Topic::Instruction(push), last).unwrap();
    assert_eq!((history.instructions, history.code.len()), (vec![push], 1));
    assert_eq!(history.moments[0].phase, Phase::Finish);
    assert!(history.moments[0].text.starts_with("The code gains `push"), "{:?}", history.moments);
}

#[test]
fn every_instruction_of_every_listing_has_a_history_and_lights_itself() {
    for source in [include_str!("../../../../www/examples/4-loop.ll"), &crowded()] {
        let mut player = player(source);
        for index in start(&player, Phase::Expand)..player.trace.steps.len() {
            let Figure::Listing(listing) = player.view(index).unwrap().figure else { panic!() };
            for line in listing.lines.iter().filter(|line| line.topic.is_some()) {
                let history = player.history(line.topic.unwrap(), index).unwrap();
                assert!(!history.moments.is_empty(), "{line:?} at {index}");
                let Some(Topic::Code(place)) = line.topic else { panic!() };
                assert_eq!(history.code.contains(&place), line.mark != Some(LineMark::Removed), "{line:?} at {index}");
            }
        }
    }
}

#[test]
fn a_compile_reports_each_function_that_it_starts() {
    let mut reports = Vec::new();
    let request = Request::new(format!("{TABLE}\n{PRODUCTS}"), TargetName::Arm);
    Player::reporting(request, &mut |done, all| reports.push((done, all)));
    assert_eq!(reports, [(0, 2), (1, 2)]);
}
