//! Walking the DAG from outside the engine.

use dagstep::TargetName::Thumb1;
use dagstep::view::{DagFormat, dags_after};
use dagstep::{Phase, StepKind, ValueType};

use crate::compiled::compile;

const SOURCE: &str = "define i32 @first(ptr %p, i1 %c) {
    entry: br i1 %c, label %load, label %done
    load:
      %wide = load i64, ptr %p
      %high = lshr i64 %wide, 40
      %word = trunc i64 %high to i32
      ret i32 %word
    done: ret i32 -7 }
    define void @second() { ret void }";

#[test]
fn a_step_has_a_dag_if_its_phase_does_and_advancing_gives_the_same_one() {
    let trace = compile(SOURCE, Thumb1, "").trace;
    let mut blocks = 0;
    for step in trace.steps() {
        let has_dag = (Phase::Build..=Phase::Sched).contains(&step.phase);
        assert_eq!(trace.dag_before(step.step).is_some(), has_dag, "{step}");
        if (step.phase, step.kind) == (Phase::Build, StepKind::Start) {
            blocks += 1;
            let mut dag = trace.dag_before(step.step).unwrap();
            assert!(dag.root().is_none() && dag.nodes().next().is_none());
            while let Some(number) = dag.advance() {
                assert_eq!(dag.to_string(), trace.dag_after(number).unwrap().to_string());
            }
            assert!(dags_after(&trace, Phase::Sched, DagFormat::Text)[blocks - 1].ends_with(&dag.to_string()));
        }
    }
    assert_eq!(blocks, 4);
    assert!(trace.dag_after(trace.step_count()).is_none());
}

#[test]
fn edges_can_be_followed_both_ways() {
    let trace = compile(SOURCE, Thumb1, "").trace;
    let step = trace.steps().find(|step| step.block == Some("load") && step.phase == Phase::Combine1).unwrap();
    let dag = trace.dag_before(step.step).unwrap();
    for node in dag.nodes() {
        for operand in node.operands() {
            assert!(operand.node().users().any(|user| user.id() == node.id()), "{node}");
        }
    }
    let load = dag.nodes().find(|node| node.opcode() == "load").unwrap();
    let results: Vec<(usize, ValueType)> = load.results().map(|value| (value.result(), value.value_type())).collect();
    assert_eq!(results, [(0, ValueType::Int(64)), (1, ValueType::Chain)]);
    assert_eq!(load.constant(), None);
    assert!(dag.nodes().any(|node| node.constant() == Some(40)));
    let root = dag.root().unwrap();
    assert_eq!(root.opcode(), "ARMISD::RET_GLUE");
    assert_eq!(root.operands().nth(1).unwrap().to_string(), "Register:i32 $r0");
}
