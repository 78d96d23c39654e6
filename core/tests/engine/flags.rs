//! Carry chains that share their low words, and how the scheduler gets the flags to each.

use dagstep::TargetName::{Arm, Thumb1};
use dagstep::view::{DagFormat, dags_after};
use dagstep::{Phase, StepKind};

use crate::compiled::{attempt, compile, facts, request};

/// `count` results of `words` words each, whose operands differ only in the top word.
fn shared_chains(op: &str, words: u32, count: u32) -> String {
    let (ty, mut body) = (format!("i{}", 32 * words), String::new());
    body += &format!("%left = load {ty}, ptr %in\n %low = zext i32 %step to {ty}\n");
    for n in 1..=count {
        body += &format!(
            "%top{n} = shl {ty} {n}, {}
             %right{n} = or {ty} %top{n}, %low
             %result{n} = {op} {ty} %left, %right{n}
             %out{n} = getelementptr {ty}, ptr %in, i32 {n}
             store {ty} %result{n}, ptr %out{n}\n",
            32 * (words - 1)
        );
    }
    format!("define void @chains(ptr %in, i32 %step) {{\n{body} ret void\n}}")
}

#[test]
fn carries_become_flags_and_the_round_trips_cancel() {
    for (op, generic, first, next) in [("add", "uaddo", "ADDC", "ADDE"), ("sub", "usubo", "SUBC", "SUBE")] {
        let compiled = compile(&shared_chains(op, 3, 2), Thumb1, "");
        let count = |phase, node: &str| dags_after(&compiled.trace, phase, DagFormat::Text)[0].matches(node).count();
        let chain = |phase, first: &str, next: &str| (count(phase, &format!("{first} ")), count(phase, next));
        // The two results share all but their top words.
        assert_eq!(chain(Phase::CombineLt, generic, &format!("{generic}_carry")), (1, 3));
        assert!(count(Phase::Legalize, "ARMISD::SUBC") >= 2);
        assert!(!compiled.fired("cancel-carry-round-trip").is_empty());
        assert_eq!(chain(Phase::Combine2, first, next), (1, 3));
        assert_eq!(count(Phase::Isel, "CopyToReg t0, Register:i32 $cpsr"), 3);
    }
}

#[test]
fn the_scheduler_delays_then_backtracks_then_clones_the_whole_shared_chain() {
    for (op, words, first, next) in [("add", 3, "adds", "adcs"), ("sub", 3, "subs", "sbcs"), ("add", 4, "adds", "adcs")]
    {
        let compiled = compile(&shared_chains(op, words, 2), Thumb1, "");
        let [delay, backtrack, clone] =
            [StepKind::Delay, StepKind::Backtrack, StepKind::Clone].map(|kind| compiled.of_kind(kind));
        assert!(delay[0].step < backtrack[0].step && backtrack[0].step < clone[0].step);
        assert_eq!(clone.len(), words as usize - 1);
        assert!(clone[0].text.contains("the target allows") && !facts(&clone[0], "moved").is_empty());
        assert!(compiled.count(first) >= 2);
        assert_eq!((compiled.count(next), compiled.count("mrs")), (2 * (words as usize - 1), 0));
    }
}

#[test]
fn without_clones_the_flags_are_copied() {
    for (op, cloning) in [("add", "unglued"), ("sub", "unglued"), ("add", "never")] {
        let compiled = compile(&shared_chains(op, 3, 2), Thumb1, &format!("clone={cloning}"));
        assert_eq!((compiled.count("mrs"), compiled.count("msr"), compiled.of_kind(StepKind::Clone).len()), (1, 1, 0));
        assert!(compiled.of_kind(StepKind::Copy)[0].text.contains(&format!("`clone={cloning}` forbids")));
    }
}

#[test]
fn two_words_need_no_glued_clone_and_arm_needs_none_at_all() {
    let short = compile(&shared_chains("add", 2, 2), Thumb1, "clone=unglued flag-copy=off");
    assert_eq!(short.of_kind(StepKind::Clone).len(), 1);
    compile(&shared_chains("add", 3, 2), Arm, "clone=never flag-copy=off");
}

#[test]
fn with_neither_way_out_the_trace_leads_up_to_the_deadlock() {
    let failed = attempt(request(&shared_chains("add", 3, 2), Thumb1, "clone=unglued flag-copy=off"));
    let error = failed.error();
    assert!(["deadlocked", "`clone=unglued`", "`flag-copy=off`"].iter().all(|words| error.contains(words)), "{error}");
    let last = failed.trace.steps().last().unwrap();
    assert_eq!((last.phase, last.kind), (Phase::Sched, StepKind::Fail));
    assert!(!failed.of_kind(StepKind::Backtrack).is_empty());
    assert!(dags_after(&failed.trace, Phase::Sched, DagFormat::Text)[0].contains("tADCS"));
}

#[test]
fn cloning_grows_quadratically_and_copying_linearly() {
    for size in [3, 4, 6] {
        let (source, n) = (shared_chains("add", size, size), size as usize);
        assert_eq!(compile(&source, Thumb1, "").count("adcs"), n * (n - 1));
        let copied = compile(&source, Thumb1, "clone=never");
        assert_eq!((copied.count("adcs"), copied.count("msr")), (2 * n - 2, n - 1));
    }
}
