//! What the page shows: the machine after each instruction, and the values on a graph's edges.

use dagstep::run::{CheckOptions, Checker, Runner};
use dagstep::{Phase, Request, TargetName};

use crate::{HALF, TARGETS, input};

#[test]
fn a_recording_shows_any_moment_in_any_order() {
    let source = "define i32 @f(ptr %p, i32 %a, i32 %b, i32 %c, i32 %d) {\n store i32 %d, ptr %p\n %r = sub i32 %a, %b\n ret i32 %r\n}";
    for target in TARGETS {
        let trace = dagstep::trace(&Request::new(source, target));
        let recording = Runner::new(&trace).unwrap().record(&input("f", &["0x1000", "5", "7", "0", "99"])).unwrap();
        let (last, first) = (recording.state(recording.outcome().instructions), recording.state(0));
        assert_eq!((last.registers[0] as i32, last.line, last.memory[0].value), (-2, None, Some(99)));
        assert_eq!((first.registers[1], first.stack[0].value, first.memory.len()), (5, Some(99), 0));

        let stored = (1..).find(|count| !recording.state(*count).memory.is_empty()).unwrap();
        let line = trace.assembly().lines().nth(recording.state(stored - 1).line.unwrap() as usize).unwrap();
        assert!(line.trim().starts_with("str"), "{line}");
        assert!(recording.state(stored).memory[0].is_new && !last.memory[0].is_new);
    }
}

#[test]
fn an_endless_loop_is_recorded_up_to_a_limit() {
    let trace = dagstep::trace(&Request::new(
        "define void @f() {\n br label %again\nagain:\n br label %again\n}",
        TargetName::Arm,
    ));
    let recording = Runner::new(&trace).unwrap().record(&input("f", &[])).unwrap();
    assert_eq!(recording.outcome().failure.as_deref(), Some("the run did not end within 100000 instructions"));
}

#[test]
fn every_step_with_a_graph_has_values_on_its_edges() {
    let source = "define i64 @f(i64 %x, i8 %y) {\n %small = add i8 %y, 1\n %w = zext i8 %small to i64\n %s = add i64 %x, %w\n ret i64 %s\n}";
    let trace = dagstep::trace(&Request::new(source, TargetName::Thumb1));
    let (runner, mut seen) = (Runner::new(&trace).unwrap(), Vec::new());
    for (index, step) in
        trace.steps().enumerate().filter(|(_, step)| (Phase::Build..=Phase::Sched).contains(&step.phase))
    {
        let edges = runner.edge_values(index, &input("f", &["4294967295", "6"]), 0).unwrap();
        assert_eq!((edges.visits, &edges.failure), (1, &None), "{step}");
        assert!(edges.values.iter().any(|value| value.text == "6" || value.text == "4294967302"), "{step}");
        seen.extend(edges.values.into_iter().map(|value| value.text));
    }
    for text in ["4294967302", "nzCv"] {
        assert!(seen.iter().any(|seen| seen == text), "no edge shows {text}");
    }
}

#[test]
fn each_visit_to_a_loop_has_its_own_values() {
    let source = "define i32 @f(i32 %n) {\nentry:\n br label %again\nagain:\n %i = phi i32 [ 100, %entry ], [ %next, %again ]
        %next = add i32 %i, 100\n %done = icmp uge i32 %next, %n\n br i1 %done, label %out, label %again\nout:\n ret i32 %next\n}";
    let trace = dagstep::trace(&Request::new(source, TargetName::Arm));
    let step = trace.steps().position(|step| step.text.contains("`%next` is")).unwrap();
    let edges = Runner::new(&trace).unwrap().edge_values(step, &input("f", &["450"]), 2).unwrap();
    let shows = |text: &str| edges.values.iter().any(|value| value.text == text);
    assert!(edges.visits == 4 && shows("300") && shows("400") && !shows("200"), "{edges:?}");
}

#[test]
fn a_check_in_slices_makes_steady_progress() {
    let trace = dagstep::trace(&Request::new(HALF, TargetName::Arm));
    let (runner, mut checker) = (Runner::new(&trace).unwrap(), Checker::new(CheckOptions::default()));
    let slices: Vec<_> = (0..3)
        .map(|_| checker.advance(&runner, 80).unwrap())
        .map(|progress| (progress.runs, progress.is_done))
        .collect();
    assert_eq!(slices, [(80, false), (160, false), (200, true)]);
}
