use expect_test::expect;

use super::{edges, read};

pub const LOG: &str = "=== f
Creating new node: t2: i32,ch = CopyFromReg t0, Register:i32 %0
Initial selection DAG: %bb.0 'f:entry'
SelectionDAG has 9 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t4: i32 = mul t2, Constant:i32<8>
  t5: i32,ch = load<(load (s32))> t0, t4, undef:i32
  t6: ch = XISD::RET t5:1, t5

Combining: t6: ch = XISD::RET t5:1, t5

Combining: t4: i32 = mul t2, Constant:i32<8>
Creating new node: t8: i32 = shl t2, Constant:i32<3>
 ... into: t8: i32 = shl t2, Constant:i32<3>

Combining: t5: i32,ch = load<(load (s32))> t0, t8, undef:i32

Replacing.1 t5: i32,ch = load<(load (s32))> t0, t8, undef:i32

With: t2: i32,ch = CopyFromReg t0, Register:i32 %0
 and 1 other values
Optimized lowered selection DAG: %bb.0 'f:entry'
  t0: ch,glue = EntryToken
  t6: ch = XISD::RET t0
===== Instruction selection begins: %bb.0 'entry'
ISEL: Starting selection on root node: t6: ch = XISD::RET t0
ISEL: Starting pattern match
  Morphed node: t6: ch = RET t0
ISEL: Match complete!
=> t6: ch = RET t0
Initial selection DAG: %bb.1 'f:exit'
  t0: ch,glue = EntryToken
Creating constant: t1: i32 = Constant<1>
Initial selection DAG: %bb.0 'g:'
  t0: ch,glue = EntryToken
";

#[test]
fn trace_lines_become_steps_between_the_dags() {
    expect![[r#"
        line 2: New nodes are made, starting with `t2 CopyFromReg`.
        DAG 1, line 3: Initial selection DAG: %bb.0 'f:entry'
          t0: ch,glue = EntryToken
          t2: i32,ch = CopyFromReg t0, Register:i32 %0
          t4: i32 = mul t2, Constant:i32<8>
          t5: i32,ch = load<(load (s32))> t0, t4, undef:i32
          t6: ch = XISD::RET t5:1, t5

        line 11: The combiner visits `t6 XISD::RET`. The log shows no replacement.
        line 13: The combiner visits `t4 mul`. It becomes `t8 shl`.
        line 17: The combiner visits `t5 load`. It becomes `t2 CopyFromReg`.
        DAG 2, line 23: Optimized lowered selection DAG: %bb.0 'f:entry'
          t0: ch,glue = EntryToken
          t6: ch = XISD::RET t0

        line 27: The selector visits `t6 XISD::RET`. It becomes `t6 RET`.
        DAG 3, line 32: Initial selection DAG: %bb.1 'f:exit'
          t0: ch,glue = EntryToken

        line 34: New nodes are made, starting with `t1 Constant`.
        DAG 4, line 35: Initial selection DAG: %bb.0 'g:'
          t0: ch,glue = EntryToken

    "#]]
    .assert_eq(&read(LOG).report().to_string());
}

#[test]
fn stops_are_grouped_by_function_block_and_phase() {
    let mut dump = read(LOG);
    let names =
        |all: &[crate::dump::Waypoint]| all.iter().map(|it| format!("{} at {}", it.name, it.stop)).collect::<Vec<_>>();
    assert_eq!(names(&dump.contents().functions), ["f at 0", "g at 8"]);
    let place = dump.frame(3, None).place;
    assert_eq!(names(&place.blocks), ["%bb.0 entry at 0", "%bb.1 exit at 7"]);
    assert_eq!(names(&place.phases), ["Initial at 1", "Optimized lowered at 5"]);
}

#[test]
fn a_replacement_takes_over_only_the_edges_that_the_log_tells_of() {
    let mut dump = read(LOG);
    let frame = dump.frame(3, None);
    assert!(edges(&frame).contains(&"t5 < t8:0".to_owned()));
    assert!(frame.text[3].words.iter().any(|word| word.text == "t8"), "the load's line shows its new operand");
    let marks = frame.drawn.graph.marks;
    assert_eq!((Vec::from_iter(marks.new), Vec::from_iter(marks.gone)), (vec![8], vec![4]));

    let frame = dump.frame(4, None);
    let edges = edges(&frame);
    assert!(edges.contains(&"t6 < t2:0".to_owned()) && edges.contains(&"t6 < t5:1".to_owned()), "{edges:?}");
    assert!(frame.drawn.graph.marks.new.is_empty() && !edges.iter().any(|edge| edge.contains("t4")));
}

/// Each round turns a `sub` into an `add` and then either back or into a node of the target.
fn rounds(count: u32, is_fed_back: bool) -> String {
    let round = |index: u32| {
        let (sum, difference) = (100 + 2 * index, 101 + 2 * index);
        let start = if is_fed_back { sum - 1 } else { 10 + index };
        format!(
            "Combining: t{start}: i8 = sub t1, Constant:i8<1>\n ... into: t{sum}: i8 = add t1, Constant:i8<-1>\n\
             Combining: t{sum}: i8 = add t1, Constant:i8<-1>\n ... into: t{difference}: i8 = {} t1, Constant:i8<1>\n",
            if is_fed_back { "sub" } else { "XISD::SUB" }
        )
    };
    (0..count).map(round).collect()
}

#[test]
fn a_loop_is_found_even_in_one_round_or_in_a_log_that_was_cut() {
    let found = |text: &str| read(text).loops.iter().map(|it| (it.rounds, it.rewrites.join(", "))).collect::<Vec<_>>();
    let round = "sub → add, add → sub".to_owned();
    assert_eq!(found(&rounds(1, true)), [(1, round.clone())]);
    let long = rounds(50, true);
    assert_eq!(found(&long), [(50, round.clone())]);
    assert_eq!(found(&long[..long.len() - 12]), [(50, round)]);
}

#[test]
fn unrolled_code_and_a_phase_that_ends_are_no_loops() {
    let ended = rounds(1, true) + "Optimized lowered selection DAG: %bb.0 'f:'\nt0: ch = EntryToken";
    for text in [&rounds(50, false), &ended, LOG] {
        assert_eq!(read(text).loops, []);
    }
}

#[test]
fn a_result_whose_visit_was_cut_is_not_taken_for_another_nodes() {
    let mut dump = read("Replacing.2 t6: i32 = and t2, t3\n ... into: t9: i32 = XISD::SHIFT t2, t8");
    let summary = dump.frame(0, None).summary;
    assert!(!summary.contains("becomes"), "{summary}");
}

#[test]
fn a_node_is_inspected_with_the_edges_that_it_has_at_that_step() {
    let mut dump = read(LOG);
    let stop = (0..dump.contents().stop_count).find(|stop| dump.frame(*stop, None).summary.contains("shl")).unwrap();
    let load = dump.inspect(stop, 5).unwrap();
    let operands: Vec<String> = load.operands.iter().map(|it| format!("{} {}", it.port, it.node.label)).collect();
    assert_eq!(operands, ["chain t0", "address t8", "offset undef"]);
    let users: Vec<(&str, u32)> = load.results.iter().map(|it| (&*it.name, it.users[0].operand)).collect();
    assert_eq!(users, [("i32", 1), ("ch", 0)]);
    assert_eq!(dump.inspect(stop, 77), None);
}
