//! Tests every built-in text rule for soundness, from its text alone: a new rule needs no new test.
//!
//! Each case of each rule must fire on graphs that are grown from its pattern, and each graph must give the
//! same answer before and after. The mutation tests show that a broken rule does not get through.

mod choices;
mod instance;
mod trial;

use self::trial::{RuleTester, TrialResult};
use crate::pattern::{Case, TextRule, TextRuleKind};
use crate::request::TargetName;

fn cases(tester: &RuleTester, purpose: TextRuleKind) -> impl Iterator<Item = (&TextRule, &Case)> {
    tester
        .settings
        .rules
        .all()
        .filter(move |rule| rule.kind == purpose)
        .flat_map(|rule| rule.cases.iter().map(move |case| (rule, case)))
}

/// Whether a case makes sense only for a word or for whole bytes, and so has no small widths.
fn needs_wide_types(case: &Case) -> bool {
    case.is_for_floats
        || ["i32", "ARMISD", "bswap"].iter().any(|word| case.pattern_text.contains(word))
        || case.conditions.iter().any(|(_, text)| text.contains("are_legal"))
}

fn exhaustively(tester: &RuleTester, case: &Case) -> TrialResult {
    tester.exhaustively(case, if case.variables.len() <= 2 && case.conditions.len() < 2 { 4 } else { 3 })
}

fn assert_sound<'a>(results: impl Iterator<Item = (&'a TextRule, &'a Case, TrialResult)>) {
    let complaint = |(rule, case, result): (&TextRule, &Case, TrialResult)| match result {
        Ok(0) => Some(format!("`{}` never fired on {}", rule.name, case.pattern_text)),
        Ok(_) => None,
        Err(evidence) => Some(format!("`{}` is unsound: {evidence}", rule.name)),
    };
    let results: Vec<_> = results.collect();
    assert!(results.len() > 50, "there are only {} cases", results.len());
    let complaints: Vec<String> = results.into_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}

fn assert_patterns_sound(target: TargetName) {
    let tester = RuleTester::new(target, "").unwrap();
    let purpose = TextRuleKind::Select;
    assert_sound(cases(&tester, purpose).map(|(rule, case)| (rule, case, tester.at_random(case, purpose))));
}

#[test]
fn combines_are_sound_on_every_input_at_small_widths() {
    let tester = RuleTester::new(TargetName::Arm, "").unwrap();
    let small = cases(&tester, TextRuleKind::Combine).filter(|(_, case)| !needs_wide_types(case));
    assert_sound(small.map(|(rule, case)| (rule, case, exhaustively(&tester, case))));
}

#[test]
fn combines_are_sound_at_full_widths() {
    let [arm, thumb1] = [TargetName::Arm, TargetName::Thumb1].map(|target| RuleTester::new(target, "").unwrap());
    let only_thumb1 = cases(&thumb1, TextRuleKind::Combine)
        .filter(|(rule, _)| arm.settings.rules.all().all(|other| other.name != rule.name));
    let all =
        cases(&arm, TextRuleKind::Combine).map(|case| (&arm, case)).chain(only_thumb1.map(|case| (&thumb1, case)));
    assert_sound(all.map(|(tester, (rule, case))| (rule, case, tester.at_random(case, TextRuleKind::Combine))));
}

#[test]
fn arm_patterns_are_sound() {
    assert_patterns_sound(TargetName::Arm);
}

#[test]
fn thumb1_patterns_are_sound() {
    assert_patterns_sound(TargetName::Thumb1);
}

/// Whether the tests above would fail if this were a built-in rule. `None` if it is no rule, or never fires.
fn is_caught(target: TargetName, text: &str) -> Option<bool> {
    let mut tester = RuleTester::new(target, text).ok()?;
    tester.most_tries /= 50;
    let rule = tester.settings.rules.all().next()?;
    let mut compared = 0;
    for case in &rule.cases {
        let is_small = rule.kind == TextRuleKind::Combine && !needs_wide_types(case);
        let rest = |count: u32| if is_small { exhaustively(&tester, case).map(|more| count + more) } else { Ok(count) };
        let Ok(count) = tester.at_random(case, rule.kind).and_then(rest) else { return Some(true) };
        compared += count;
    }
    if compared > 0 { Some(false) } else { None }
}

#[test]
fn rules_with_well_known_mistakes_are_caught() {
    use TargetName::{Arm, Thumb1};
    for (target, kind, pattern, rest) in [
        (Arm, "rule", "(sdiv x 2)", "rewrite (sra x 1)"),
        (Arm, "rule", "(udiv x (const c))", "rewrite (srl x (const log2(c)))"),
        (Arm, "rule", "(shl (shl x (const m)) (const n))", "when m < width, n < width\n rewrite (shl x (const m + n))"),
        (Arm, "rule", "(setcc (sub x y) 0 test)", "rewrite (setcc x y test)"),
        (Arm, "rule", "(zero_extend (any_extend x))", "rewrite (any_extend x)"),
        (Arm, "rule", "(uaddo x y)", "when is_non_negative(x)\n rewrite (add x y), 0"),
        (Arm, "rule", "(and x undef)", "rewrite undef"),
        (Arm, "rule", "(fadd x 0.0)", "rewrite x"),
        (Arm, "rule", "(fmul x 0.0)", "rewrite 0.0"),
        (Arm, "rule", "(fdiv x (const c))", "rewrite (fmul x (const 1.0 / c))"),
        (Arm, "pattern", "(ARMISD::CMP x (const c))", "select (CMNri x (const -c))"),
        (Arm, "pattern", "(ARMISD::CMP (and x y) 0)", "select (TSTrr x y)"),
        (Arm, "pattern", "(sextloadi8 address)", "select (LDRBi12 address 0)"),
        (Arm, "pattern", "(pre_store value base (const offset))", "select (STR_POST value base offset)"),
        (Thumb1, "pattern", "(ARMISD::BRCOND block test flags)", "select (tBcc block (const test ^ 1) flags)"),
        (Thumb1, "pattern", "(ARMISD::ADDC x (const c))", "select (tSUBi8 x (const -c))"),
    ] {
        let text = format!("{kind} mistake\n match {pattern}\n {rest}\n");
        assert_eq!(is_caught(target, &text), Some(true), "{text}");
    }
}

/// Makes the first of these changes that applies to each built-in case's result.
const MUTATIONS: [(&str, &str); 22] = [
    ("inverse(test)", "test"),
    ("-c", "c"),
    ("~c", "c"),
    (" + ", " - "),
    (" - ", " + "),
    ("(srl ", "(sra "),
    ("(sra ", "(srl "),
    ("(shl ", "(srl "),
    ("(add ", "(sub "),
    ("(sub ", "(add "),
    ("(and ", "(or "),
    ("(or ", "(xor "),
    ("(zero_extend", "(any_extend"),
    ("(sign_extend ", "(zero_extend "),
    ("seteq", "setne"),
    ("ADD", "SUB"),
    ("SUB", "ADD"),
    ("ADC", "SBC"),
    ("UXT", "SXT"),
    ("LDRS", "LDR"),
    ("POST", "PRE"),
    (" 0)", " 4)"),
];

#[test]
fn mutants_of_the_built_in_rules_are_caught() {
    let tester = RuleTester::new(TargetName::Arm, "").unwrap();
    let mut caught = 0;
    let mut survivors = String::new();
    let mut seen = std::collections::BTreeSet::new();
    for (rule, case) in cases(&tester, TextRuleKind::Combine).chain(cases(&tester, TextRuleKind::Select)) {
        let Some((old, new)) = MUTATIONS.iter().find(|(old, _)| case.result_text.contains(old)) else { continue };
        let (kind, keyword) =
            if rule.kind == TextRuleKind::Select { ("pattern", "select") } else { ("rule", "rewrite") };
        let conditions: String = case.conditions.iter().map(|(_, text)| format!(" when {text}\n")).collect();
        let result = case.result_text.replacen(old, new, 1);
        let text = format!("{kind} mutant\n match {}\n{conditions} {keyword} {result}\n", case.pattern_text);
        let is_new = seen.insert(text.clone());
        if !is_new {
            continue;
        }
        match is_caught(TargetName::Arm, &text) {
            Some(true) => caught += 1,
            Some(false) => survivors += &format!("{}: {} => {result}\n", rule.name, case.pattern_text),
            None => {}
        }
    }
    assert!(caught > 100, "only {caught} mutants were caught");
    // Each of these is as sound as its original, since a condition or a mask hides the bits that differ.
    // Where the last two differ, their field runs past bit 31, and selection passes them over.
    expect_test::expect![[r#"
        shift-before-mask: (srl inner@(and x (const c)) (const n)) => (and (sra x n) (const c >> n))
        zero-test-of-wide-shift: (setcc all@(or:i32 low@(or (srl y (const n)) (shl x (const m))) (srl x (const n))) 0 test) => (setcc (or x (sra y n)) 0 test)
        extract-field: (srl (shl x (const m)) (const n)) => (UBFX x (const n + m) (const 32 - n))
        extract-field: (sra (shl x (const m)) (const n)) => (SBFX x (const n + m) (const 32 - n))
    "#]]
    .assert_eq(&survivors);
}
