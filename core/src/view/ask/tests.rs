use super::*;
use crate::trace::Kind;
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

fn player(source: &str) -> Player {
    let player = Player::new(Request::new(source, TargetName::Thumb1));
    assert_eq!(player.trace.errors, []);
    player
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
    assert_eq!((mask.results[0].users[0].node.key, mask.results[0].users[0].port), (udiv[0], "left"));
    assert_eq!(mask.legality.unwrap().action, "legal");
    assert!(mask.can_be_visited);
    assert_eq!(player.inspect(index, udiv[0]).unwrap().legality.unwrap().action, "libcall");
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
    assert_eq!(workshop.problem.unwrap().place.unwrap().line, 3);
    assert!(workshop.rules.iter().any(|card| card.name == "add-zero"));
    assert!(["match", "tMOVi8", "log2"].iter().all(|text| workshop.words.iter().any(|word| word.text == *text)));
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
