use expect_test::expect;

use super::{read, summaries};
use crate::dump::LoggedUnit;

/// The root reads the flags of t1, and needs t2, which reads them too and writes its own.
pub const DEADLOCK: &str = "********** List Scheduling %bb.0 '' **********
SU(0): t3: ch = RETC t2, t5:1

    t5: ch,glue = CopyToReg t0, Register:i32 $flags, t1:1

  # preds left       : 2
  Latency            : 1
  Predecessors:
    SU(1): Data Latency=1
    SU(2): Data Latency=1 Reg=$flags
SU(1): t2: i32,i32 = ADC t1:1
  Predecessors:
    SU(2): Data Latency=1 Reg=$flags
  Successors:
    SU(0): Data Latency=1
SU(2): t1: i32,i32 = ADD t0
  Successors:
    SU(0): Data Latency=1 Reg=$flags
    SU(1): Data Latency=1 Reg=$flags

Examining Available:
Height 0: SU(0): t3: ch = RETC t2, t5:1
    t5: ch,glue = CopyToReg t0, Register:i32 $flags, t1:1
*** Scheduling [0]: SU(0): t3: ch = RETC t2, t5:1
    t5: ch,glue = CopyToReg t0, Register:i32 $flags, t1:1
GPR: 1 / 9

Examining Available:
Height 1: SU(1): t2: i32,i32 = ADC t1:1
    Interfering reg $flags SU #1
";

const CLONE: &str = "Considering duplicating the SU
SU(2): t1: i32,i32 = ADD t0
    Duplicating SU #2
    Adding an edge from SU #3 to SU #1
*** Scheduling [1]: SU(3): t1: i32,i32 = ADD t0
";

const COPY: &str = "    Adding an edge from SU #1 to SU #3
    Adding an edge from SU #4 to SU #1
*** Scheduling [1]: SU(4): PHYS REG COPY
";

const BACKTRACK: &str = "*** Unscheduling [0]: SU(0): t3: ch = RETC t2, t5:1
    Repushing SU #1
ARTIFICIAL edge from SU(0) to SU(1)
TrySU available
*** Scheduling [0]: SU(1): t2: i32,i32 = ADC t1:1
";

/// A line for each step from the delay on.
fn states(way_out: &str) -> String {
    let mut dump = read(&format!("{DEADLOCK}{way_out}"));
    assert_eq!(dump.unread(), []);
    let list = |units: &[LoggedUnit]| {
        let unit = |unit: &LoggedUnit| format!("{}{}", unit.number, if unit.is_clone { "'" } else { "" });
        units.iter().map(unit).collect::<Vec<_>>().join(" ")
    };
    let mut text = String::new();
    for stop in 2..dump.contents().stop_count {
        let state = dump.frame(stop, None).schedule.unwrap();
        let live: Vec<LoggedUnit> = state.live.into_iter().map(|(_, writer)| writer).collect();
        let [ready, delayed, back, live, placed] =
            [state.ready, state.delayed, state.taken_back, live, state.placed].map(|units| list(&units));
        text += &format!("ready [{ready}] delayed [{delayed}] back [{back}] live [{live}] placed [{placed}]\n");
    }
    text
}

#[test]
fn each_decision_is_a_step() {
    expect![[r#"
        The scheduler groups glued nodes into units, and has 3. It fills the block from the bottom.
        The scheduler places `SU(0) t3 RETC` above what it has so far. It reads `$flags`, which is live until `SU(2) t1 ADD` is placed.
        The scheduler delays `SU(1) t2 ADC`: it needs `$flags`, which holds a value from `SU(2) t1 ADD` that a placed unit reads.
        Deadlock: every ready unit is delayed, and backtracking cannot help. The scheduler clones `SU(2) t1 ADD` as `SU(3)`, which writes `$flags` again after `SU(1) t2 ADC`.
        The scheduler places `SU(3) t1 ADD` above what it has so far.
    "#]].assert_eq(&summaries(&format!("{DEADLOCK}{CLONE}")));
    let mut dump = read(&format!("{DEADLOCK}{CLONE}"));
    assert_eq!(dump.contents().rewrites, [2, 3]);
    let graph = dump.frame(1, None).drawn.graph;
    assert_eq!((Vec::from_iter(graph.marks.matched), graph.node_count), (vec![3, 5], 5));
}

#[test]
fn a_clone_takes_over_the_live_register() {
    expect![[r#"
        ready [] delayed [1] back [] live [2] placed [0]
        ready [3'] delayed [1] back [] live [3'] placed [0]
        ready [] delayed [1] back [] live [] placed [3' 0]
    "#]]
    .assert_eq(&states(CLONE));
}

#[test]
fn a_copy_takes_over_the_live_register() {
    expect![[r#"
        ready [] delayed [1] back [] live [2] placed [0]
        ready [4] delayed [1] back [] live [4] placed [0]
        ready [] delayed [1] back [] live [] placed [4 0]
    "#]]
    .assert_eq(&states(COPY));
    assert!(
        summaries(&format!("{DEADLOCK}{COPY}"))
            .contains("saves `$flags` with the copy `SU(3)`, and restores it with `SU(4)`")
    );
}

#[test]
fn backtracking_takes_units_out_again() {
    expect![[r#"
        ready [] delayed [1] back [] live [2] placed [0]
        ready [1] delayed [] back [0] live [] placed []
        ready [] delayed [] back [] live [2] placed [1]
    "#]]
    .assert_eq(&states(BACKTRACK));
}

#[test]
fn the_units_of_the_later_scheduler_are_not_taken_for_these() {
    let dump = read("t0: ch = EntryToken\nSU(0):   %1:gpr = COPY $x1\n  # preds left       : 0");
    assert_eq!((dump.contents().stop_count, dump.unread().len()), (1, 2));
}
