use expect_test::expect;
use fastrand::Rng;

use super::instance::instances;
use super::replay::Replay;
use super::sample::{Sample, SampleFunction};
use super::solver::{Answer, Solver};
use super::*;
use crate::pattern::TextRuleKind;
use crate::request::TargetName::{self, Arm, Thumb1};
use crate::run::telling;
use crate::semantics::{Arithmetic, BitVector, Formula, Signedness};
use crate::support::int::Int;

fn prover(target: TargetName, rules: &str) -> Prover {
    Prover::new(&Request { rules: rules.into(), ..Request::new("", target) })
        .unwrap_or_else(|error| panic!("{rules}: {error}"))
}

/// The text starts after `match`.
fn proof(target: TargetName, case: &str) -> Proof {
    let kind = if case.contains(" rewrite ") { "rule" } else { "pattern" };
    prover(target, &format!("{kind} mine match {case}")).prove("mine", 2000).unwrap()
}

#[test]
fn the_solver_finds_what_constants_compute() {
    use Arithmetic::*;
    let mut rng = Rng::with_seed(1);
    for operation in [
        Add,
        Sub,
        Mul,
        Div(Signedness::Unsigned),
        Rem(Signedness::Signed),
        ShiftLeft,
        ShiftRight(Signedness::Signed),
        Min(Signedness::Signed),
        RotateRight,
    ] {
        for width in [1, 3, 8, 13].repeat(12) {
            Circuit::clear();
            let numbers = [(); 2].map(|()| telling(&mut rng, width));
            let Some(expected) = operation.fold(&numbers) else { continue };
            let unknowns = [(); 2].map(|()| Formula::unknown(width));
            let result = operation.results(&unknowns, &mut Formula::unknown).remove(0);
            let [a, b] = [0, 1].map(|at| unknowns[at].equals(&Formula::constant(&numbers[at])));
            let is_right = result.equals(&Formula::constant(&expected[0]));
            let mut solver = Solver::new(1000);
            assert!(matches!(solver.solve(&[a, b, !is_right]), Answer::Impossible), "{operation:?} of {numbers:?}");
            let Answer::Possible(model) = solver.solve(&[a, b]) else { panic!("{numbers:?} cannot be") };
            assert_eq!(model.int(&result), expected[0]);
        }
    }
}

/// A rule that is always wrong is refuted exactly where its condition holds. So pinning the constants asks the prover
/// what the condition comes to, and the matcher must say the same.
#[test]
fn conditions_mean_the_same_to_the_prover_and_the_matcher() {
    let conditions = [
        "is_power_of_two(a)",
        "is_low_mask(a)",
        "is_field(a)",
        "is_negative(a)",
        "log2(a) < 3",
        "count_ones(a) == 1",
        "leading_zeros(a) > trailing_zeros(b)",
        "signed(a) < signed(b)",
        "a == low_mask(b)",
        "a & ~low_mask(2) == a",
        "min(a, b) == a",
        "zext(a, 3) == b",
        "low_byte(zext(a, 16) * 17) > 100",
        "a < 200",
        "a < 300 && b < 100",
        "a >= -2",
        "-1 < signed(a)",
        "a / b > 1",
        "b == 0 || a % b == 0",
        "a * b < a + b",
        "a << b > a",
        "a >> b == 0",
        "1 << a > 20",
        "signed(a) / signed(b) < 0",
        "signed(a) % 3 == -1",
        "signed(a) * signed(b) > 100",
        "signed(a) >> 1 == -1",
        "-a > ~b",
        "width - count_ones(a) - 7 < 0",
        "known_ones(a) == b",
        "active_bits(a) <= 2",
        "sign_bits(a) > 5",
        "is_sign_extended(a, 3)",
        "no_common_bits(a, b)",
    ];
    let mut rng = Rng::with_seed(2);
    let mut one_sided = Vec::new();
    for condition in conditions {
        let mut answers = BTreeSet::new();
        for _ in 0..60 {
            let numbers = [(); 2].map(|()| telling(&mut rng, 8));
            let [a, b] = numbers.each_ref().map(Int::unsigned);
            let case = format!("match (add:i8 (const a) (const b)) when a == {a}, b == {b}, {condition}");
            let prover = prover(Arm, &format!("rule mine {case} rewrite (const a + b + 1)"));
            let case = &prover.settings.rules.all().next().unwrap().cases[0];
            let instance = &instances(case, TextRuleKind::Combine).unwrap()[0];
            let sample = Sample::new(instance, |part, _| numbers[part.min(1)].clone());
            let function = SampleFunction::new(prover.settings.target, instance, &sample).unwrap();
            let fires = case.try_on(&prover.match_context(&function.dag, &sample), function.root(instance)).is_ok();
            let verdict = prover.prove("mine", 1000).unwrap().verdict;
            let agrees = if fires {
                matches!(verdict, Verdict::Wrong(_))
            } else {
                matches!(verdict, Verdict::NeverApplies { .. })
            };
            assert!(agrees, "`{condition}` for {a} and {b}: {verdict:?}");
            answers.insert(fires);
        }
        if answers.len() < 2 {
            one_sided.push(condition);
        }
    }
    assert!(one_sided.is_empty(), "these always gave one answer: {one_sided:?}");
}

#[test]
fn wrong_rules_are_refuted_by_a_program_that_they_fire_on() {
    for (target, case) in [
        (Arm, "(setcc x (const n) setult) rewrite (setcc x n setule)"),
        (Arm, "(setcc (add x (const a)) (const b) seteq) rewrite (setcc x (const b + a) seteq)"),
        (Arm, "(setcc (mul x (const a)) (const b) seteq) when b % a == 0 rewrite (setcc x (const b / a) seteq)"),
        (Arm, "(sdiv (sign_extend x) (sign_extend y)) rewrite (sign_extend (sdiv:i16 x y))"),
        (Arm, "(freeze x) rewrite x"),
        (Arm, "(select (setcc x (const c) setult) x sum@(add x (const k))) when k == -c rewrite (umin x sum)"),
        (Arm, "(select:i1 c:i1 x 0) rewrite (and c x)"),
        (Arm, "(sub x (const c)) rewrite (add nsw x (const -c))"),
        (Arm, "(setcc (add nsw x _) x setult) rewrite 0"),
        (Arm, "(and x undef) rewrite undef"),
        (Arm, "(zero_extend x) rewrite (any_extend x)"),
        (Arm, "(uaddo x y) when is_non_negative(x) rewrite (add x y), 0"),
        (Arm, "(sign_extend_inreg x i8) when sign_bits(x) >= width - 8 rewrite x"),
        (Arm, "(add:i32 x (const c)) when c == 123456789 rewrite x"),
        (Arm, "(fadd x 0.0) rewrite x"),
        (Arm, "(add:i32 x y) rewrite (bitcast (fneg:f32 (bitcast:f32 x)))"),
        (Arm, "(mul x 5) select (ADDrsi x x lsl 3)"),
        (Arm, "(and (srl x (const n)) (const c)) when is_field(c) select (UBFX x n count_ones(c))"),
        (Arm, "(sextloadi8 address) select (LDRBi12 address 0)"),
    ] {
        let Verdict::Wrong(refutation) = proof(target, case).verdict else { panic!("{case}: {}", proof(target, case)) };
        assert!(refutation.program.is_some(), "{case}\n{refutation}");
    }
}

#[test]
fn wrong_flags_accesses_and_branches_are_refuted() {
    for (target, case) in [
        (Arm, "(ARMISD::CMP x (const c)) select (CMNri x (const -c))"),
        (Arm, "(ARMISD::CMP (and x y) 0) select (TSTrr x y)"),
        (Arm, "(pre_store value base (const offset)) select (STR_POST value base offset)"),
        (Arm, "(ARMISD::CMOV x y test flags) select (MOVCCr y x test flags)"),
        (Thumb1, "(ARMISD::BRCOND block test flags) select (tBcc block (const test ^ 1) flags)"),
        (Thumb1, "(ARMISD::ADDC x (const c)) select (tSUBi8 x (const -c))"),
    ] {
        let proof = proof(target, case);
        assert!(matches!(proof.verdict, Verdict::Wrong(_)), "{case}: {proof}");
    }
}

#[test]
fn right_rules_are_proved() {
    for case in [
        "(setcc (shl x (const n)) 0 seteq) rewrite (setcc (and x (const low_mask(width_of(x) - n))) 0 seteq)",
        "(setcc (add nuw x _) x setult) rewrite 0",
        "(setcc sum@(add x _) x setult) when has_nuw(sum) rewrite 0",
        "(or disjoint x y) rewrite (add nuw nsw x y)",
        "(shl (srl exact x n) n) rewrite x",
        "(abs x) when is_negative(known_ones(x)) rewrite (sub 0 x)",
        "(select:i1 c:i1 x 0) rewrite (and c (freeze x))",
        "(xor x undef) rewrite undef",
        "(add x undef) rewrite x",
        "(and x undef) rewrite 0",
        "(any_extend x) rewrite (sign_extend x)",
        "(freeze (freeze x)) rewrite (freeze x)",
        "(udiv x x) rewrite 1",
        "(mul x 5) select (ADDrsi x x lsl 2)",
    ] {
        let proof = proof(Arm, case);
        assert!(matches!(proof.verdict, Verdict::Proved), "{case}: {proof}");
    }
}

#[test]
fn one_rule_can_range_over_operators() {
    let text = |operators: &str| format!("rule mine for op in {operators} match (op x 0) rewrite x");
    assert!(matches!(prover(Arm, &text("add, sub, or, shl")).prove("mine", 100).unwrap().verdict, Verdict::Proved));
    let Verdict::Wrong(refutation) = prover(Arm, &text("add, and")).prove("mine", 100).unwrap().verdict else {
        panic!()
    };
    assert_eq!(refutation.pattern, "(and x 0)");
}

#[test]
fn each_verdict_says_what_it_rests_on() {
    let cases = [
        "(sdiv x 2) rewrite (sra x 1)",
        "(add x x) rewrite (shl x 1)",
        "(add x (const c)) when c > 5, c < 3 rewrite x",
        "(mul x (add y z)) rewrite (add (mul x y) (mul x z))",
        "(fmul x 1.0) rewrite x",
        "(load (sum base index)) select (LDRi12 base 0)",
    ];
    expect![[r#"
        mine: wrong at i8.
          given   x:i8 = -1
          match   (sdiv x 2) = 0
          result  (sra x 1) = -1
          The two differ.
        mine: wrong at i1. It is proved at i4, i8, i16, i32 and i64.
          given   x:i1 = 0
          match   (add x x) = 0
          result  (shl x 1) = poison
          The result is poison, and the match is not.
        mine: the case `(add x (const c))` never applies. At every width, a condition is false or the result is ill typed.
        mine: proved at i1, i4, i8, i16, i32 and i64.
        mine: undecided at i32 and i64, because floats are tested, and not proved. It was tested instead, and was right on 1471 inputs of edge values.
        mine: wrong at i32.
          given   base:i32 = 0
                  index:i32 = 4
          match   (add base index) = 4
                  (load (add base index)) = 1955159260
          result  (LDRi12 base 0) = -1531514002
          The match loads an i32 from 0x4, but the result loads an i32 from 0x0.
    "#]].assert_eq(&cases.map(|case| proof(Arm, case).to_string()).concat());
}

/// Whether any constants and inputs of at most four bits make the two sides differ in the interpreter.
fn fails_at_small_widths(prover: &Prover) -> bool {
    let rule = prover.settings.rules.all().next().unwrap();
    let attempt = Attempt { rule, case: &rule.cases[0] };
    let instances = instances(attempt.case, rule.kind).unwrap();
    instances.iter().filter(|instance| instance.width == 4).take(3).any(|instance| {
        let mut odometer = crate::support::odometer::Odometer::default();
        std::iter::from_fn(|| {
            let sample = Sample::new(instance, |part, ty| match instance.parts[part] {
                instance::Part::Node { .. } | instance::Part::Leaf(..) => Int::zero(ty.width()),
                _ if let Some(number) = testing::literal(instance, part, ty) => number,
                _ => Int::new(ty.width(), odometer.below(if ty.width() > 4 { 5 } else { 1 << ty.width() }).into()),
            });
            let differs = matches!(prover.replay(&attempt, instance, &sample), Replay::Differs(_));
            (differs || odometer.advance()).then_some(differs)
        })
        .take(4096)
        .any(|differs| differs)
    })
}

#[test]
fn every_mutant_that_fails_at_small_widths_is_refuted() {
    let mutations = [
        ("inverse(test)", "test"),
        ("-c", "c"),
        (" + ", " - "),
        (" - ", " + "),
        ("(srl ", "(sra "),
        ("(sra ", "(srl "),
        ("(shl ", "(srl "),
        ("(add ", "(sub "),
        ("(sub ", "(add "),
        ("(and ", "(or "),
        ("(or ", "(xor "),
        ("seteq", "setne"),
    ];
    let built_in = prover(Arm, "");
    let mut mutants = BTreeSet::new();
    for case in
        built_in.settings.rules.all().filter(|rule| rule.kind == TextRuleKind::Combine).flat_map(|rule| &rule.cases)
    {
        let conditions: String = case.conditions.iter().map(|(_, text)| format!(" when {text}")).collect();
        if let Some((old, new)) = mutations.iter().find(|(old, _)| case.result_text.contains(old)) {
            let result = case.result_text.replacen(old, new, 1);
            mutants.insert(format!("rule mutant match {}{conditions} rewrite {result}", case.pattern_text));
        }
    }
    let mut refuted = 0;
    for text in mutants {
        let prover = prover(Arm, &text);
        if matches!(prover.prove("mutant", 1000).unwrap().verdict, Verdict::Wrong(_)) {
            refuted += 1;
        } else {
            assert!(!fails_at_small_widths(&prover), "{text}");
        }
    }
    assert!(refuted > 60, "only {refuted} mutants were refuted");
    assert!(fails_at_small_widths(&prover(Arm, "rule mine match (sdiv x 2) rewrite (sra x 1)")));
}
