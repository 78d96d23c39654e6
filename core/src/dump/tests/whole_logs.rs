//! What only a whole log has, and an excerpt leaves out.

use super::{edges, read};
use crate::dump::Dump;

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
const INTO: &str = " ... into: t2: i32,ch = CopyFromReg t0, Register:i32 %0\n";
const LAST_VISIT: &str = "Combining: t0: ch,glue = EntryToken\n";

#[test]
fn a_step_warns_only_if_its_phase_does_not_lead_to_the_next_dag() {
    let summary = |steps: &str| read(&format!("{START}{steps}{END}")).frame(1, None).summary;
    assert_eq!(summary(&format!("{VISIT}{INTO}")), "The combiner visits `t5 mul`. It becomes `t2 CopyFromReg`.");
    assert!(summary(VISIT).ends_with("does not tell how the next DAG's `t6` came about."));
}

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
fn a_schedulers_log_is_told_what_it_lacks() {
    let refusal = Dump::read("********** List Scheduling %bb.0 '' **********\nSU(0): t6: ch = RET t0").err().unwrap();
    assert!(refusal.hint.unwrap().contains("add `isel`"));
}
