//! Asking why not, taking over from the combiner, and changing legalize actions.

use super::{Player, Verdict};
use crate::dag::NodeId;
use crate::{Request, TargetName, compile};

const SOURCE: &str = "define i32 @f(i32 %a, i32 %b) {
  %x = mul i32 %a, 8
  %y = mul i32 %b, 4
  %z = udiv i32 %x, 6
  %r = xor i32 %y, %z
  ret i32 %r
}";

fn player(request: &Request) -> Player {
    let player = Player::new(request.clone());
    assert_eq!((player.trace().errors(), player.trace().notes()), (&[][..], &[][..]));
    player
}

/// The steps at which the rule fires, with their nodes.
fn firings(player: &Player, rule: &str) -> Vec<(usize, NodeId)> {
    let steps = player.trace().steps.iter().enumerate();
    steps
        .filter(|(_, step)| step.kind == crate::trace::Kind::Rewrite && step.rule.as_deref() == Some(rule))
        .map(|(at, step)| (at, step.subject.unwrap()))
        .collect()
}

fn combiner_start(player: &Player) -> usize {
    player.trace().steps().position(|step| step.phase == crate::Phase::Combine1).unwrap()
}

#[test]
fn why_not_names_the_first_condition_that_fails() {
    let mut request = Request::new(SOURCE, TargetName::Thumb1);
    request.disabled.push("multiply-by-power-of-two".into());
    let mut player = player(&request);
    let start = combiner_start(&player);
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
    assert_eq!(about(udiv, "udiv-by-power-of-two"), (Verdict::Refused, "`is_power_of_two(c)` does not hold".into()));
    assert_eq!(about(udiv, "multiply-by-one").0, Verdict::OtherShape);
    assert_eq!(
        about(udiv, "share-division").1,
        "it needs the other of the quotient and the remainder of the same two values"
    );
    assert_eq!(about(mul, "multiply-by-power-of-two").0, Verdict::TurnedOff);
}

#[test]
fn a_vetoed_rewrite_does_not_happen_and_the_compile_goes_on() {
    let original = player(&Request::new(SOURCE, TargetName::Thumb1));
    let [(first, vetoed), (_, other)] = firings(&original, "multiply-by-power-of-two")[..] else { panic!() };
    let changed = player(&original.vetoing(first).unwrap());
    let in_first_run =
        |(at, node): (usize, NodeId)| (changed.trace().steps[at].phase == crate::Phase::Combine1).then_some(node);
    assert_eq!(
        firings(&changed, "multiply-by-power-of-two").into_iter().filter_map(in_first_run).collect::<Vec<_>>(),
        [other]
    );
    assert_eq!(changed.trace().steps[first].text(), format!("The rule would rewrite {vetoed}, but you vetoed that."));
    assert_eq!(original.vetoing(first - 1), None);
}

#[test]
fn a_chosen_node_is_visited_next_and_an_earlier_choice_replaces_a_later_one() {
    let mut original = player(&Request::new(SOURCE, TargetName::Thumb1));
    let [(first, newer), (_, older)] = firings(&original, "multiply-by-power-of-two")[..] else { panic!() };
    let start = combiner_start(&original);
    let changed = player(&original.visiting_next(start, older.0).unwrap());
    assert_eq!(firings(&changed, "multiply-by-power-of-two")[0], (start + 2, older));

    let mut vetoed = player(&original.vetoing(first).unwrap());
    assert_eq!(vetoed.visiting_next(start, newer.0).unwrap().choices.len(), 1);
    assert_eq!(vetoed.visiting_next(first, older.0).unwrap().choices.len(), 2);
}

#[test]
fn a_choice_that_no_longer_fits_leaves_a_note() {
    let original = player(&Request::new(SOURCE, TargetName::Thumb1));
    let mut request = original.vetoing(firings(&original, "multiply-by-power-of-two")[1].0).unwrap();
    request.source = SOURCE.replace("%a, 8", "%a, 7");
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
        compile(&request).map_err(|error| error.message)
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
    let mut request = Request::new(SOURCE, TargetName::Arm);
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
    assert!(!step.deltas.iter().any(|delta| matches!(delta, crate::trace::Delta::Graph(crate::dag::Edit::Succeed { old, .. }) if Some(*old) == step.subject)));
}
