//! Reads whole logs that real LLVM makes while the test runs, for six targets.
//!
//! They are made with the script of `docs/viewer.md`, which needs llvmlite. `./x test` installs that in `target/python`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use dagstep::dump::{Counterparts, Dump, Report};
use dagstep::{Request, TargetName};

const EVERYTHING: &str = "isel,dagcombine,legalize-types,legalizedag,legalizevectorops,selectiondag,pre-RA-sched";
const THUMB1: &str = "thumbv6m-none-eabi";
const MIXED: &str = "core/tests/real_logs/mixed.ll";

/// How the lines begin that only say where in the log we are.
const SIGNPOSTS: &[&str] = &[
    "SelectionDAG has",
    "===",
    "FastISel is",
    "Total amount of phi",
    "Node ",
    "*** MachineFunction",
    "Using scoreboard",
];

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn log(source: &str, triple: &str, wanted: &str) -> String {
    let manual = std::fs::read_to_string(repository().join("docs/viewer.md")).unwrap();
    let script = manual.split("```python\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let output = Command::new("python3")
        .args(["-c", script, source, triple, wanted])
        .current_dir(repository())
        .env("PYTHONPATH", repository().join("target/python"))
        .output()
        .expect("python3 is needed; `./x test` installs it");
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(!log.contains("Traceback"), "llvmlite is needed; `./x test` installs it\n{log}");
    log
}

fn lost_lines<'a>(log: &'a str, report: &Report) -> Vec<&'a str> {
    let mut found: BTreeSet<u32> = BTreeSet::new();
    for dag in &report.dags {
        found.extend(dag.nodes.iter().map(|node| node.line).chain([dag.line]));
    }
    found.extend(report.steps.iter().flat_map(|step| &step.lines));
    found.extend(report.unread.iter().flat_map(|unread| unread.line..=unread.last_line));

    let mut lost = Vec::new();
    let mut dags = report.dags.iter().peekable();
    let mut nodes = &[][..];
    for (number, line) in (1..).zip(log.lines().map(str::trim)) {
        if let Some(dag) = dags.next_if(|dag| dag.line == number) {
            nodes = &dag.nodes;
        }
        let is_signpost = line.is_empty() || SIGNPOSTS.iter().any(|start| line.starts_with(start));
        if !found.contains(&number) && !is_signpost && !nodes.iter().any(|node| node.text == line) {
            lost.push(line);
        }
    }
    lost
}

/// The stops of the steps whose summaries start so.
fn stops_of(dump: &Dump, report: &Report, start: &str) -> Vec<usize> {
    let contents = dump.contents();
    let stops = (0..contents.stop_count).filter(|stop| contents.dags.binary_search(stop).is_err());
    stops.zip(&report.steps).filter(|(_, step)| step.summary.starts_with(start)).map(|(stop, _)| stop).collect()
}

fn check_target(triple: &str) {
    for wanted in ["isel,dagcombine", EVERYTHING] {
        let log = log(MIXED, triple, wanted);
        let dump = Dump::read(&log).unwrap();
        let report = dump.report();

        let headings: Vec<&str> = log.lines().filter(|line| line.contains(" selection DAG: ")).collect();
        assert!(headings.len() > 60, "{log}");
        assert_eq!(report.dags.iter().map(|dag| &dag.title).collect::<Vec<_>>(), headings);
        for dag in &report.dags {
            assert_eq!((&dag.missing, &dag.cycle), (&vec![], &vec![]), "{}", dag.title);
        }
        assert_eq!(lost_lines(&log, &report), [""; 0]);
        for unread in &report.unread {
            assert_eq!(unread.reason, "machine code, not a DAG", "{unread}");
        }
        assert_eq!(report.loops, []);

        for phase in ["The combiner", "The selector"] {
            let stops = stops_of(&dump, &report, phase);
            let doubted = stops.iter().filter(|&&stop| dump.doubt(stop).is_some()).count();
            assert!(
                stops.len() > 100 && 20 * doubted < stops.len(),
                "{phase}: {doubted} of {} may differ",
                stops.len()
            );
        }
    }
}

#[test]
fn thumb1() {
    check_target(THUMB1);
}

#[test]
fn arm() {
    check_target("armv7a-none-eabi");
}

#[test]
fn aarch64() {
    check_target("aarch64-linux-gnu");
}

#[test]
fn x86_64() {
    check_target("x86_64-linux-gnu");
}

#[test]
fn riscv32() {
    check_target("riscv32-unknown-elf");
}

#[test]
fn powerpc64() {
    check_target("powerpc64le-linux-gnu");
}

#[test]
fn no_step_of_the_last_lessons_function_is_in_doubt() {
    let dump = Dump::read(&log("lessons/reading-real-llvm/bump.ll", THUMB1, "isel,dagcombine")).unwrap();
    let count = dump.contents().stop_count;
    assert!(count > 30);
    assert_eq!((0..count).filter_map(|stop| dump.doubt(stop)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_legalizers_steps_name_their_actions() {
    let report = Dump::read(&log(MIXED, THUMB1, EVERYTHING)).unwrap().report();
    for action in ["promotes a result", "expands a result", "softens", "splits", "library function", "target lower"] {
        assert!(report.steps.iter().any(|step| step.summary.contains(action)), "{action}");
    }
}

#[test]
fn the_schedule_that_the_steps_build_is_the_one_that_llvm_prints() {
    let log = log("www/examples/story-3-clone.ll", THUMB1, "isel,pre-RA-sched");
    let mut dump = Dump::read(&log).unwrap();
    let report = dump.report();
    assert!(!stops_of(&dump, &report, "The scheduler delays").is_empty());
    let last = dump.frame(stops_of(&dump, &report, "The schedule is complete")[0], None).schedule.unwrap();

    let (_, printed) = log.split_once("*** Final schedule ***").unwrap();
    let printed: Vec<u32> =
        printed.lines().filter_map(|line| line.strip_prefix("SU(")?.split(')').next()?.parse().ok()).collect();
    assert_eq!(last.placed.iter().map(|unit| unit.number).collect::<Vec<_>>(), printed);
    assert_eq!(last.placed.iter().filter(|unit| unit.is_clone).count(), log.matches("Duplicating SU").count());
    assert!(last.placed.iter().any(|unit| unit.is_clone) && last.live.is_empty() && last.delayed.is_empty());
}

#[test]
fn an_intrinsic_that_cannot_be_selected_is_marked() {
    let mut dump = Dump::read(&log("core/tests/real_logs/no-feature.ll", "x86_64-linux-gnu", "isel")).unwrap();
    let frame = dump.frame(dump.contents().errors[0], None);
    let graph = frame.drawn.graph;
    let marked = graph.lines.iter().find(|line| Some(line.key) == graph.marks.subject).unwrap();
    assert!(marked.text.contains("= llvm.x86.aesni.aesenc"), "{}", marked.text);
}

#[test]
fn our_dags_stand_beside_llvms_at_each_phase() {
    let path = "lessons/reading-real-llvm/bump.ll";
    let source = std::fs::read_to_string(repository().join(path)).unwrap();
    let trace = dagstep::trace(&Request::new(source, TargetName::Thumb1));
    let overview = Counterparts::new(&trace, 0, &log(path, THUMB1, EVERYTHING)).unwrap().overview().unwrap();
    let headings: Vec<&str> = overview.phases.iter().map(|phase| phase.heading).collect();
    assert_eq!(
        headings,
        ["Initial", "Optimized lowered", "Type-legalized", "Legalized", "Optimized legalized", "Selected"]
    );
    for phase in &overview.phases[..5] {
        assert_eq!(phase.surplus, [[], []], "{}", phase.heading);
    }
    assert_eq!(overview.schedule.last().unwrap().schedule.placed.len(), 6);
}
