//! Selection: stack addresses as operands, and what happens when patterns are turned off.

use dagstep::TargetName::{Arm, Thumb1};
use dagstep::view::{DagFormat, dags_after};
use dagstep::{Phase, StepKind};

use crate::compiled::{attempt, compile, request};
use crate::support::TARGETS;

fn through_slot(offset: u32) -> String {
    format!(
        "define i32 @bounce(i32 %unused, i32 %value) {{
           %buffer = alloca [8 x i32], align 8
           %cell = getelementptr i8, ptr %buffer, i32 {offset}
           store volatile i32 %value, ptr %cell
           %back = load volatile i32, ptr %cell
           ret i32 %back
         }}"
    )
}

#[test]
fn a_slot_and_its_offset_become_operands_of_the_access() {
    for (target, offset) in TARGETS.into_iter().flat_map(|target| [0, 4, 20].map(|offset| (target, offset))) {
        let compiled = compile(&through_slot(offset), target, "");
        let selected = &dags_after(&compiled.trace, Phase::Isel, DagFormat::Text)[0];
        assert_eq!(selected.matches(&format!("TargetFrameIndex:i32<0>, TargetConstant:i32<{offset}>")).count(), 2);
        assert!([compiled.starting("ldr"), compiled.starting("str")].iter().all(|access| access[0].contains("[sp")));

        let unfolded = compile(&through_slot(offset), target, "fold-frame-index=off");
        assert!(!unfolded.trace.assembly().contains("[sp"), "{:#?}", unfolded.code());
        assert_eq!(unfolded.code().len(), compiled.code().len() + 1);
    }
}

const PLUS_SIX: &str = "define i32 @f(i32 %a) {\n  %r = add i32 %a, 6\n  ret i32 %r\n}";

#[test]
fn without_the_last_pattern_each_candidate_says_why_it_failed() {
    let failed = attempt(request(&PLUS_SIX.replace('6', "600"), Thumb1, "add-register"));
    expect_test::expect![[r#"
        2:3: Cannot select: t4: i32 = add t2, Constant:i32<600>
          `add-register`, `(sum x y)`: it would match, but it is turned off
          `add-immediate`, `(sum x (const c))`: the immediate must be from 0 to 7, and 600 is not
          `add-immediate`, `(sum x (const c))`: the immediate must be from 0 to 255, and 600 is not
          `add-immediate`, `(add x (const c))`: the immediate must be from 0 to 7, and -600 is not
          `add-immediate`, `(add x (const c))`: the immediate must be from 0 to 255, and -600 is not
          `add-wide-immediate`, `(add x constant@(const c))`: the immediate must be from 0 to 255, and 345 is not
          `add-wide-immediate`, `(add x constant@(const c))`: the immediate must be from 0 to 255, and -855 is not
          `frame-address`, `(sum (frame_index slot) (const c))`: t2 is not what `frame_index` accepts"#]]
    .assert_eq(&failed.error());
    assert_eq!(failed.trace.steps().last().map(|step| (step.phase, step.kind)), Some((Phase::Isel, StepKind::Fail)));
}

#[test]
fn a_selection_says_which_patterns_it_passed_over_and_why() {
    let says = |source: &str, settings: &str, words: &str| {
        compile(source, Arm, settings).of_kind(StepKind::Select).iter().any(|step| step.text.contains(words))
    };
    assert!(says(&through_slot(4), "", "so it counts as a sum"));
    assert!(!says(&through_slot(4), "", "passed over"));
    assert!(says(
        &through_slot(0),
        "fold-frame-index=off",
        "`load-frame-slot` is passed over: the switch `fold-frame-index` is off."
    ));
    assert!(says(&through_slot(4), "or-as-offset=off", "the switch `or-as-offset` is off"));
    assert!(says(
        &PLUS_SIX.replace('6', "4097"),
        "",
        "`add-immediate` is passed over: the immediate must be 8 bits rotated"
    ));
}
