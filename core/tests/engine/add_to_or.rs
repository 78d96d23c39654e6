//! An offset into an aligned slot becomes an `or`, which is right only if the slot really is aligned.

use dagstep::TargetName::{Arm, Armeb, Thumb1};
use dagstep::run::Input;

use crate::compiled::{Compiled, attempt, compile, facts, request};
use crate::support::TARGETS;

fn pass_field(align: u32, offset: u32) -> String {
    format!(
        "declare void @fill(i32, ptr)
         define void @f(i32 %n) {{
           %record = alloca [40 x i8], align {align}
           %field = getelementptr i8, ptr %record, i32 {offset}
           call void @fill(i32 %n, ptr %field)
           ret void
         }}"
    )
}

#[test]
fn an_offset_below_the_alignment_is_an_or() {
    for (align, offset) in [(2, 1), (4, 3), (8, 6), (32, 20)] {
        let compiled = compile(&pass_field(align, offset), Arm, "");
        assert_eq!(compiled.count("orr"), 1);
        let step = &compiled.fired("add-to-or")[0];
        assert_eq!(facts(step, "align"), [align.to_string()]);
        assert!(facts(step, "left_bits")[0].ends_with(&"0".repeat(align.ilog2() as usize)));

        let off = compile(&pass_field(align, offset), Arm, "add-to-or=off");
        assert_eq!(off.count("orr"), 0);
        off.refusal("add-to-or", "is off");
        assert_eq!(compile(&pass_field(align, offset), Thumb1, "").count("orr"), 0);
    }
}

#[test]
fn any_other_offset_stays_an_add() {
    for (align, offset) in [(1, 1), (4, 4), (8, 12)] {
        let compiled = compile(&pass_field(align, offset), Arm, "");
        assert_eq!(compiled.count("orr"), 0);
        compiled.refusal("add-to-or", "may carry");
    }
}

#[test]
fn a_further_constant_turns_the_or_back() {
    let source = "declare void @fill(ptr, ptr)
                  define void @f() {
                    %record = alloca [40 x i8], align 8
                    %inner = getelementptr i8, ptr %record, i32 2
                    %field = getelementptr i8, ptr %inner, i32 14
                    call void @fill(ptr %inner, ptr %field)
                    ret void
                  }";
    let compiled = compile(source, Arm, "worklist-order=topological");
    assert_eq!(facts(&compiled.fired("or-back-to-add")[0], "sum"), ["16"]);
}

#[test]
fn an_addressing_mode_sees_through_the_or_unless_told_not_to() {
    let source = "define void @f(i16 %v) {
                    %record = alloca i64, align 8
                    %field = getelementptr i8, ptr %record, i32 6
                    store volatile i16 %v, ptr %field
                    ret void
                  }";
    let folded = compile(source, Arm, "");
    assert_eq!((folded.fired("add-to-or").len(), folded.count("orr")), (1, 0));
    assert_eq!(folded.starting("strh"), ["strh r0, [sp, #6]"]);
    assert_eq!(compile(source, Arm, "or-as-offset=off").count("orr"), 1);
}

/// Returns how far the field is from the start of its record.
fn measure(align: u32, offset: u32) -> String {
    format!(
        "define i32 @measure() {{
           %record = alloca [{align} x i8], align {align}
           %field = getelementptr i8, ptr %record, i32 {offset}
           %gap = call i32 @gap(ptr %field, ptr %record)
           ret i32 %gap
         }}
         define i32 @gap(ptr %high, ptr %low) {{
           %h = ptrtoint ptr %high to i32
           %l = ptrtoint ptr %low to i32
           %gap = sub i32 %h, %l
           ret i32 %gap
         }}"
    )
}

/// For each valid sp, modulo 128.
fn results(compiled: &Compiled) -> Vec<String> {
    let run = |step: u32| {
        let mut input = Input::new("measure", Vec::new());
        input.stack_pointer += 8 * step;
        compiled.result(&input)
    };
    (0..16).map(run).collect()
}

#[test]
fn an_over_aligned_slot_is_right_if_sp_is_realigned_or_less_is_promised() {
    for (target, (align, offset)) in TARGETS.into_iter().zip([(32, 24), (128, 72), (16, 12)]) {
        for policy in ["stack-realign=realign", "stack-realign=clamp"] {
            assert_eq!(results(&compile(&measure(align, offset), target, policy)), vec![offset.to_string(); 16]);
        }
    }
}

#[test]
fn a_broken_promise_gives_a_wrong_answer_for_some_stack_pointers() {
    for (target, align, offset) in [(Arm, 32, 24), (Armeb, 128, 72)] {
        let broken = attempt(request(&measure(align, offset), target, "stack-realign=ignore"));
        assert_eq!((broken.count("orr"), broken.count("bic")), (1, 0));
        let right = results(&broken).iter().filter(|result| **result == offset.to_string()).count();
        assert!(0 < right && right < 16);
    }
}
