//! Choices stay on their nodes, and errors are blamed on what causes them.

use super::{Player, ProblemCause, RuleVerdict};
use crate::trace::Kind;
use crate::{Phase, Request, TargetName};

const RULE: &str = "multiply-by-power-of-two";
const PRODUCTS: &str = "define i32 @f(i32 %a, i32 %b, i32 %c) {
  %x = mul i32 %a, 8
  %y = mul i32 %b, 4
  %z = mul i32 %c, 2
  %s = xor i32 %x, %y
  %r = xor i32 %s, %z
  ret i32 %r
}";

fn playing(source: &str) -> Player {
    Player::new(Request::new(source, TargetName::Thumb1))
}

fn text_of(player: &Player, step: usize) -> &str {
    let span = player.trace.steps[step].span.unwrap();
    &player.request.source[span.start as usize..span.end as usize]
}

/// The first step at which a rule rewrites the line that starts so.
fn rewrite_of(player: &Player, line: &str) -> usize {
    let is_rewrite = |at: &usize| player.trace.steps[*at].kind == Kind::Rewrite;
    (0..player.trace.steps.len()).filter(is_rewrite).find(|at| text_of(player, *at).starts_with(line)).unwrap()
}

fn vetoing(player: &Player, line: &str) -> Player {
    Player::new(player.vetoing(rewrite_of(player, line)).unwrap())
}

fn edited(player: &Player, old: &str, new: &str) -> Player {
    Player::new(Request { source: player.request.source.replace(old, new), ..player.request.clone() })
}

/// For each choice, the line at which it took effect.
fn chosen_lines(player: &Player) -> Vec<Option<&str>> {
    player.outline().choices.iter().map(|outcome| outcome.step.map(|step| text_of(player, step))).collect()
}

const ADD_A_PRODUCT: [&str; 2] = ["  ret i32 %r", "  %w = mul i32 %r, 16\n  ret i32 %w"];

#[test]
fn why_not_says_that_a_rule_is_vetoed_for_that_node_and_that_run() {
    let original = playing(PRODUCTS);
    let step = rewrite_of(&original, "%y");
    let [vetoed, other] = [step, rewrite_of(&original, "%x")].map(|at| original.trace.steps[at].subject.unwrap().0);
    let mut player = vetoing(&original, "%y");
    let start = |phase| player.trace.steps.iter().position(|step| step.phase == phase).unwrap();
    let (first_run, last_run) = (start(Phase::Combine1), start(Phase::Combine2));
    let mut verdict = |step, node| {
        let candidate = player.why_not(step, node).into_iter().find(|it| it.rule == RULE).unwrap();
        (candidate.verdict, candidate.veto)
    };
    for step in [first_run - 1, first_run, step, step + 1] {
        assert_eq!(verdict(step, vetoed), (RuleVerdict::Vetoed, Some(0)));
    }
    assert_eq!(verdict(step, other), (RuleVerdict::Applies, None));
    assert_eq!(verdict(last_run, vetoed), (RuleVerdict::Applies, None));
}

#[test]
fn a_veto_stays_on_its_node_when_an_earlier_one_is_undone() {
    let both = vetoing(&vetoing(&playing(PRODUCTS), "%z"), "%y");
    assert_eq!(chosen_lines(&both), [Some("%z = mul i32 %c, 2"), Some("%y = mul i32 %b, 4")]);
    let mut request = both.request.clone();
    request.choices.remove(0);
    assert_eq!(chosen_lines(&Player::new(request)), [Some("%y = mul i32 %b, 4")]);
}

#[test]
fn a_veto_and_a_visit_stay_on_their_nodes_when_a_line_is_added() {
    let original = playing(PRODUCTS);
    let vetoed = edited(&vetoing(&original, "%y"), ADD_A_PRODUCT[0], ADD_A_PRODUCT[1]);
    assert_eq!((chosen_lines(&vetoed), vetoed.trace.notes.len()), (vec![Some("%y = mul i32 %b, 4")], 0));

    let node = original.trace.steps[rewrite_of(&original, "%y")].subject.unwrap();
    let start = original.trace.steps.iter().position(|step| step.phase == Phase::Combine1).unwrap();
    let visited = Player::new(original.visiting_next(start, node.0).unwrap());
    let visited = edited(&visited, "  %x =", "  %w = mul i32 %a, %b\n  %x =");
    assert_eq!(chosen_lines(&visited), [Some("%y = mul i32 %b, 4")]);
}

#[test]
fn a_veto_lapses_with_a_note_when_its_line_is_gone_or_cannot_be_told_from_a_new_one() {
    let changed = edited(&vetoing(&playing(PRODUCTS), "%y"), "%b, 4", "%b, 16");
    assert_eq!(chosen_lines(&changed), [None]);
    assert!(changed.trace.notes[0].contains("veto of `multiply-by-power-of-two` at `%y = mul i32 %b, 4`"));

    let store = "store i32 1, ptr %p\n";
    let vetoed = vetoing(
        &playing(&format!("define void @f(ptr %p) {{\n{store}store i32 2, ptr %p\nret void\n}}")),
        store.trim(),
    );
    assert_eq!(chosen_lines(&vetoed), [Some(store.trim())]);
    assert_eq!(chosen_lines(&edited(&vetoed, store, &store.repeat(2))), [None]);
}

#[test]
fn a_choice_that_names_no_node_takes_effect_by_its_count_and_learns_its_node() {
    let mut request = vetoing(&playing(PRODUCTS), "%y").request;
    let named = request.choices[0].clone();
    request.choices[0].node = None;
    let counted = Player::new(request);
    assert_eq!(chosen_lines(&counted), [Some("%y = mul i32 %b, 4")]);
    assert_eq!(counted.outline().choices[0].choice, named);
}

#[test]
fn any_rewrite_can_be_vetoed_and_the_veto_takes_effect_at_that_step() {
    for source in
        [include_str!("../../../www/examples/2-wide.ll"), include_str!("../../../www/examples/story-1-order.ll")]
    {
        let player = Player::new(Request::new(source, TargetName::Arm));
        let steps = player.trace.steps.iter().enumerate();
        for (index, _) in steps.filter(|(_, step)| step.kind == Kind::Rewrite && step.phase.is_combining()) {
            assert_eq!(crate::trace(&player.vetoing(index).unwrap()).choices_taken, [Some(index)]);
        }
    }
}

#[test]
fn an_error_is_blamed_on_the_part_of_the_request_that_causes_it() {
    let harmless = Request {
        rules: "rule mine\n match (sub x 77)\n rewrite x".into(),
        disabled: vec!["add-zero".into()],
        actions: [("bswap.i32".into(), "expand".into())].into(),
        ..Request::new(
            "define i32 @f(i32 %a, i32 %b) {\n%m = mul i32 %a, 8\n%q = udiv i32 %m, %b\nret i32 %q\n}",
            TargetName::Thumb1,
        )
    };
    let problem = |change: &dyn Fn(&mut Request)| {
        let mut request = harmless.clone();
        change(&mut request);
        let problem = Player::new(request).outline().problems.remove(0);
        (problem.cause, problem.place.map(|it| it.line), problem.place_in_rules.map(|it| it.line))
    };
    use ProblemCause::*;
    assert_eq!(problem(&|it| it.source = it.source.replace("udiv", "udv")), (Source, Some(3), None));
    assert_eq!(problem(&|it| it.rules = it.rules.replace("sub", "sbu")), (Rules, None, Some(2)));
    assert_eq!(
        problem(&|it| it.rules = "rule back\n match (shl x 3)\n rewrite (mul x 8)".into()),
        (Rules, Some(2), None)
    );
    assert_eq!(problem(&|it| it.actions.extend([("udiv.i32".into(), "legal".into())])), (Actions, Some(3), None));
    assert_eq!(problem(&|it| it.actions.extend([("udiv.i32".into(), "wrong".into())])), (Actions, None, None));
    assert_eq!(problem(&|it| it.switches.extend([("clone".into(), "wrong".into())])), (Switches, None, None));
    let pattern =
        Player::new(harmless.clone()).trace.steps.iter().find(|step| step.kind == Kind::Select).cloned().unwrap();
    assert_eq!(problem(&|it| it.disabled.push(pattern.rule.as_deref().unwrap().into())).0, Disabled);
}

#[test]
fn a_stale_name_of_a_rule_is_a_note_in_the_page_and_an_error_in_a_plain_compile() {
    let request = Request {
        rules: "rule renamed\n match (sub x 77)\n rewrite x".into(),
        disabled: vec!["mine".into(), RULE.into()],
        ..Request::new(PRODUCTS, TargetName::Thumb1)
    };
    assert_eq!(crate::compile(&request).unwrap_err().message, "there is no rule `mine` to turn off");
    let player = Player::new(request.clone());
    let outline = player.outline();
    assert_eq!((outline.problems, outline.stale_names, outline.notes.len()), (vec![], vec!["mine".to_owned()], 1));
    assert!(outline.assembly.contains("muls"));
    assert_eq!(player.compare(&request).parting, None);
}
