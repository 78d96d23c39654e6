//! LLVM's errors, graphs that are no DAGs, and texts that have none.

use super::{edges, read};
use crate::dump::Dump;

fn first_cause(text: &str) -> String {
    read(text).frame(0, None).causes.remove(0)
}

#[test]
fn only_a_node_with_a_targets_name_is_blamed_on_the_target() {
    let cause = |opcode: &str| first_cause(&format!("LLVM ERROR: Cannot select: t5: i64,ch = {opcode} t0"));
    for generic in ["ReadCycleCounter", "READ_REGISTER", "fsincospi", "AssertSomethingNew"] {
        assert!(cause(generic).contains("such as the builder makes"), "{generic}");
    }
    for own in ["XISD::GlobalAddress", "<<Unknown Target Node #301>>"] {
        assert!(cause(own).starts_with("The target's own lowering"), "{own}");
    }
    assert!(cause("BFE_U32").contains("If it is one of the target's own"));
}

#[test]
fn the_type_legalizers_errors_mark_their_node() {
    for (label, verb, file) in [
        ("PromoteIntegerResult #0", "promote", "LegalizeIntegerTypes"),
        ("ExpandIntegerOperand Op #1", "expand", "LegalizeIntegerTypes"),
        ("SoftenFloatResult #0", "soften", "LegalizeFloatTypes"),
        ("WidenVectorOperand op #2", "widen", "LegalizeVectorTypes"),
    ] {
        let mut dump =
            read(&format!("{label}: t8: i8 = rotl t5, t6\n\nLLVM ERROR: Do not know how to {verb} this operator!"));
        assert_eq!((dump.contents().errors, dump.unread()), (vec![0], &[][..]));
        let frame = dump.frame(0, None);
        assert_eq!(frame.drawn.graph.marks.subject, Some(8));
        assert!(frame.summary.contains(&format!("no way to {verb} it")) && frame.causes[0].contains(file), "{label}");
    }
    assert!(first_cause("SplitVectorResult #0: t8: v8i64 = XISD::ODD t5").starts_with("The target made"));
}

#[test]
fn an_error_that_prints_no_node_marks_the_one_that_the_log_was_at() {
    let call = "t7: v2i64 = llvm.x.round TargetConstant:i64<9>, t2";
    let dag = format!("Legalized selection DAG: %bb.0 'f:'\n{call}\nt8: v2i64 = llvm.x.other t7\n");
    let intrinsic = "LLVM ERROR: Cannot select: intrinsic %llvm.x.round";
    for text in [
        format!("{dag}{intrinsic}"),
        format!("{dag}ISEL: Starting selection on root node: {call}\n  Match failed at index 3\n{intrinsic}"),
        format!("Legalizing: {call}\nDo not know how to custom type legalize this operation!"),
        format!("NODE: {call}\n\nDo not know how to legalize this operator!"),
    ] {
        let mut dump = read(&text);
        let frame = dump.frame(dump.contents().errors[0], None);
        assert_eq!(frame.drawn.graph.marks.subject, Some(7), "{text}");
        assert!(frame.summary.contains("`t7 llvm.x.round`, the marked node") && !frame.causes.is_empty(), "{text}");
    }
    let frame = read("LLVM ERROR: Do not know how to split the result of this operator!").frame(0, None);
    assert!(frame.causes.last().unwrap().starts_with("To find the node"));
}

#[test]
fn a_cycle_is_named_and_marked() {
    let cycle = |text: &str| read(text).report().dags.remove(0).cycle;
    let text = "t9: i32 = abs t5\nt5: i32 = add t2, t6\nt6: i32 = shl t7, t2\nt7: i32 = neg t5";
    assert_eq!(cycle(text), ["t5", "t6", "t7"]);
    assert_eq!(cycle("t1: ch = TokenFactor t0, t1"), ["t1"]);
    assert_eq!(cycle("t3: i32 = add t1, t2\nt1: i32 = abs t2\nt2: i32 = abs t0"), [""; 0]);
    let frame = read(text).frame(0, None);
    assert!(frame.summary.contains("`t5` uses `t6`, which uses `t7`, which uses `t5`"), "{}", frame.summary);
    assert_eq!(Vec::from_iter(frame.drawn.graph.marks.matched), [5, 6, 7]);
}

#[test]
fn a_graphviz_file_is_read_as_its_dag() {
    let file = r#"digraph "dag-combine2 input for f:loop" {
	rankdir="BT";
	label="dag-combine2 input for f:loop";

	Node0xa0 [shape=record,shape=Mrecord,label="{EntryToken|t0|{<d0>ch|<d1>glue}}"];
	Node0xc0 [shape=record,shape=Mrecord,label="{{<s0>0|<s1>1}|XISD::RET|t7|{<d0>ch}}"];
	Node0xc0:s0 -> Node0xb0:d1[color=blue,style=dashed];
	Node0xc0:s1 -> Node0xb0:d0;
	Node0xb0 [shape=record,shape=Mrecord,label="{{<s0>0}|load\<(load (s8) from %ir.\"a\|b\")\>|t4|{<d0>i8|<d1>ch}}"];
	Node0xb0:s0 -> Node0xa0:d0[color=blue,style=dashed];
	Node0x0[ plaintext=circle, label ="GraphRoot"];
	Node0x0 -> Node0xc0:d0[color=blue,style=dashed];
}
"#;
    let mut dump = read(&file.repeat(2));
    let report = dump.report();
    assert_eq!((report.dags.len(), report.unread), (2, vec![]));
    let dag = &report.dags[0];
    assert_eq!([&dag.phase, &dag.function, &dag.block].map(|it| it.as_deref().unwrap()), ["Legalized", "f", "loop"]);
    assert_eq!((dag.nodes[2].line, &*dag.nodes[2].detail), (9, "<(load (s8) from %ir.\"a|b\")>"));
    let mut found = edges(&dump.frame(0, None));
    found.sort();
    assert_eq!(found, ["t4 < t0:0", "t7 < t4:0", "t7 < t4:1"]);
}

#[test]
fn other_output_of_llvm_is_named_for_what_it_is() {
    for (text, what, advice) in [
        ("LLVM ERROR: unable to legalize instruction: %1:_(s32) = G_BSWAP %0:_", "GlobalISel", "-global-isel=0"),
        ("LLVM ERROR: cannot select: %3:gpr(s64) = G_FREM %1, %2 (in function: f)", "GlobalISel", "-global-isel=0"),
        ("# Machine code for function f: IsSSA\nbb.0:\n  RET", "machine code", "-debug-only=isel"),
        ("name: f\nbody: |\n  bb.0:\n    RET", "machine code", "-debug-only=isel"),
        ("ISEL: Starting pattern match\n  Match failed at index 444", "selector", "Starting selection on root node"),
        ("\t.globl f\nf:\n\tret", "assembly", "standard error"),
        ("digraph \"Scheduling-Units Graph for f\" {\n}", "units", "-view-sched-dags"),
    ] {
        let error = Dump::read(text).err().unwrap();
        assert!(error.message.contains(what) && error.hint.unwrap().contains(advice), "{text}");
    }
}
