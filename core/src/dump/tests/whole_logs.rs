//! What only a whole log has, and an excerpt leaves out.

use super::{edges, read};

const START: &str = "Initial selection DAG: %bb.0 'f:'
SelectionDAG has 7 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t3: i32 = ctpop t2
    t5: i32 = mul t2, Constant:i32<1>
  t6: ch = XISD::RET t0, t5
";
const END: &str = "Optimized lowered selection DAG: %bb.0 'f:'
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t6: ch = XISD::RET t0, t2
";
const VISIT: &str = "Combining: t5: i32 = mul t2, Constant:i32<1>\n";
const LAST_VISIT: &str = "Combining: t0: ch,glue = EntryToken\n";

#[test]
fn a_node_that_was_never_used_is_gone_by_the_first_step() {
    let mut dump = read(&format!("{START}{VISIT}"));
    let unused = "t3 < t2:0".to_owned();
    assert!(edges(&dump.frame(0, None)).contains(&unused) && !edges(&dump.frame(1, None)).contains(&unused));

    let empty = "SelectionDAG has 3 nodes:\nt2: i32,ch = CopyFromReg t0, Register:i32 %0\nt0: ch,glue = EntryToken\n";
    assert_eq!(read(&format!("{empty}{LAST_VISIT}")).frame(1, None).text.len(), 1);
}

#[test]
fn without_dags_a_block_does_not_borrow_the_nodes_of_the_one_before() {
    let mut dump = read(&format!("{VISIT}{LAST_VISIT}Combining: t7: i8 = truncate t5"));
    assert_eq!(dump.frame(2, None).text.len(), 1);
}

#[test]
fn rewrites_that_repeat_are_no_loop_if_the_phase_ends() {
    let split = |id: u32| format!("Combining: t{id}: ch = store t0, t2\n ... into: t{}: ch = store t0, t2\n", id + 1);
    let steps: String = (10..40).map(split).collect();
    let loops = |end: &str| read(&format!("{steps}{end}")).loops.len();
    assert_eq!(["", END, LAST_VISIT, "Legalizing node: t65535: ch = handlenode t40"].map(loops), [1, 0, 0, 0]);
}

#[test]
fn a_node_after_a_targets_own_words_stays_in_its_step() {
    let steps = "ISEL: Starting selection on root node: t6: ch = XISD::RET t0, t5
Base_Reg t2: i32,ch = CopyFromReg t0, Register:i32 %0
Lowering node: t5: i32 = mul t2, Constant:i32<1>
  Dropping mem operands
  Morphed node: t6: ch = RET t5, t0
Total amount of phi nodes to update: 1
Node 0 : (0x55d0c8, %9)";
    let report = read(&format!("{START}{steps}")).report();
    assert_eq!((report.dags.len(), report.steps.len(), report.unread), (1, 1, vec![]));
    assert_eq!(report.steps[0].replaced, [["t6", "t6"]]);
}

#[test]
fn vector_constants_and_quotes_in_assembly_are_read() {
    let text = "t1: i64 = ConstantPool<<2 x i32> <i32 1, i32 2>> 0
t2: ch = inlineasm t0, TargetExternalSymbol:i64'nop\n\n\t@ 'a', or 'b' here', MDNode:ch<null>, t1";
    let report = read(text).report();
    assert_eq!(report.unread, []);
    assert_eq!(report.dags[0].nodes[0].detail, "<<2 x i32> <i32 1, i32 2>> 0");
    assert_eq!(report.dags[0].nodes[1].operands.len(), 4);
}

#[test]
fn the_output_of_other_passes_is_listed_briefly() {
    let ranges = |text: &str| {
        read(&format!("{START}{text}")).unread.iter().map(|it| (it.line, it.last_line)).collect::<Vec<_>>()
    };
    let code = "# Machine code for function and: IsSSA\nbb.0.with:\n  RET\n# End machine code for function and.";
    assert_eq!(ranges(code), [(8, 11)]);
    let listed = ranges(&format!("{}{VISIT}Pressure set 3\n", "Pressure set 3\n".repeat(500)));
    assert_eq!(listed[19..], [(27, 27), (28, 507), (509, 509)]);
}

#[test]
fn a_root_that_is_printed_twice_starts_no_second_dag() {
    let twice = "Initial selection DAG: %bb.0 'f:'
SelectionDAG has 5 nodes:
      t0: ch,glue = EntryToken
    t3: ch = XISD::FENCE t0
  t5: i32,ch = CopyFromReg t3, Register:i32 %0
    t0: ch,glue = EntryToken
  t3: ch = XISD::FENCE t0
Combining: t3: ch = XISD::FENCE t0
";
    let mut dump = read(twice);
    assert_eq!((dump.report().dags.len(), dump.unread()), (1, &[][..]));
    assert_eq!(edges(&dump.frame(1, None)), ["t3 < t0:0"], "the root is t3, so t5 is dead");
    assert_eq!(
        read(&format!(
            "{START}t0: ch,glue = EntryToken
t1: ch = XISD::RET t0"
        ))
        .report()
        .dags
        .len(),
        2
    );
}

#[test]
fn a_node_that_a_remark_quotes_is_no_node_of_a_dag() {
    let remarks = "Removing store:BaseIndexOffset base=[t6: i32 = FrameIndex<0>] index=[] offset=0
within LIFETIME_END of : BaseIndexOffset base=[t3: i32 = TargetFrameIndex<0>] index=[] offset=0
Base_Reg t2: i32,ch = CopyFromReg t0, Register:i32 %0
";
    let log = format!("{VISIT}{remarks}");
    for text in [
        log.lines()
            .map(|line| {
                format!(
                    "> {line}
"
                )
            })
            .collect(),
        log,
    ] {
        let report = read(&text).report();
        assert_eq!(
            (report.dags.len(), &report.steps[0].lines[..], &report.unread[..]),
            (0, &[1, 2, 3, 4][..], &[][..])
        );
    }
}

#[test]
fn a_remark_outside_any_step_is_listed() {
    let unread = read(&format!(
        "{START}  Match failed at index 444
"
    ))
    .unread;
    assert_eq!((unread[0].line, &*unread[0].reason), (8, "it belongs to no step"));
}

#[test]
fn two_runs_are_told_apart() {
    let functions = |text: &str| read(text).contents().functions.into_iter().map(|it| it.name).collect::<Vec<_>>();
    let run = format!("{START}{END}");
    assert_eq!(functions(&run), ["f"]);
    assert_eq!(functions(&run.repeat(2)), ["Run 1, f", "Run 2, f"]);
    assert_eq!(
        functions(
            &format!(
                "=== f
{run}"
            )
            .repeat(2)
        ),
        ["Run 1, f", "Run 2, f"]
    );
    assert_eq!(
        functions(&format!(
            "=== f
{run}{run}"
        )),
        ["f"],
        "FastISel may leave one block to several DAGs"
    );

    let other_functions: String = (0..50).map(|number| run.replace("'f:", &format!("'g{number}:"))).collect();
    let frame = read(&format!("{run}{other_functions}").repeat(2)).frame(0, Some(102));
    assert_eq!(frame.drawn.title, "Run 1, Initial selection DAG: %bb.0 'f:'");
    assert_eq!(frame.other.unwrap().title, "Run 2, Initial selection DAG: %bb.0 'f:'");
    assert!(frame.place.nearby.iter().any(|it| it.stop == 102), "the same DAG of the other run can be chosen");

    let frame = read(
        &"t0: ch = EntryToken
"
        .repeat(2),
    )
    .frame(0, Some(1));
    assert_eq!([frame.drawn.title, frame.other.unwrap().title], ["Line 1, SelectionDAG", "Line 2, SelectionDAG"]);
}

#[test]
fn a_node_that_debug_information_maps_to_is_no_dag() {
    let mapping =
        "=== f\n  By mapping to:\n    t45: i64 = GlobalAddress<ptr @text> 0\nchanging SDNodeOrder from 2 to 4\n";
    let report = read(&format!("{mapping}{START}")).report();
    assert_eq!((report.dags.len(), &report.steps[0].lines[..], &report.unread[..]), (1, &[3, 4][..], &[][..]));
}
