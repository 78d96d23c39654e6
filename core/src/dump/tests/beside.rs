use crate::dump::{BesideLlvm, Counterparts};
use crate::request::Phase;
use crate::trace::Trace;
use crate::view::{DagFormat, dags_after};
use crate::{Request, TargetName};

const SOURCE: &str = "define i32 @f(i32 %x, i1 %c) {
  br i1 %c, label %1, label %2
1:
  %scaled = mul i32 %x, 8
  ret i32 %scaled
2:
  %less = sub i32 0, %x
  ret i32 %less
}";

fn trace() -> Trace {
    crate::trace(&Request::new(SOURCE, TargetName::Thumb1))
}

fn step_in(trace: &Trace, block: u32) -> usize {
    trace.steps.iter().position(|step| step.dag_block().is_some_and(|id| id.0 == block)).unwrap()
}

fn beside(text: &str) -> Result<BesideLlvm, String> {
    let trace = trace();
    let overview = Counterparts::new(&trace, step_in(&trace, 1), text).and_then(|both| both.overview());
    overview.map_err(|error| format!("{}; {}", error.message, error.hint.unwrap_or_default()))
}

#[test]
fn a_block_without_a_name_is_matched_by_what_it_holds() {
    // Another compiler has the last two blocks the other way round, and keeps the multiplication.
    let trace = trace();
    let built = dags_after(&trace, Phase::Build, DagFormat::Text);
    let mut log = String::new();
    for (number, block) in [0, 2, 1].into_iter().enumerate() {
        let (_, nodes) = built[block].split_once('\n').unwrap();
        for heading in ["Initial", "Optimized lowered"] {
            log += &format!("{heading} selection DAG: %bb.{number} 'f:'\n{nodes}\n");
        }
    }
    let overview = beside(&log).unwrap();
    assert_eq!(overview.blocks.unwrap()[1], "%bb.2");
    let surplus: Vec<_> = overview.phases.into_iter().map(|phase| (phase.phase, phase.surplus)).collect();
    let one = |opcode: &str| vec![(opcode.to_owned(), 1)];
    assert_eq!(surplus, [(Phase::Build, [vec![], vec![]]), (Phase::Combine1, [one("shl"), one("mul")])]);

    let both = Counterparts::new(&trace, step_in(&trace, 1), &log).unwrap();
    let differences = both.graphs(Phase::Combine1).unwrap().comparison.differences;
    assert_eq!(differences.iter().map(|it| &it.opcode).collect::<Vec<_>>(), ["shl", "mul"]);
    assert_eq!(both.graphs(Phase::Isel), None);
}

#[test]
fn a_listing_is_the_functions_own_lines_without_comments_or_directives() {
    let theirs = |text: &str| {
        let rows = beside(text).unwrap().listings.unwrap().rows;
        rows.into_iter().filter_map(|row| row.lines[1].clone()).collect::<Vec<_>>()
    };
    let expected = ["f:", "lsls r0, r0, #3", ".LBB0_1:", "bx lr"];
    let body = "f:  @ @f\r\n\t.fnstart\n@ %bb.0:\n\tlsls\tr0, r0, #3\n.LBB0_1:\n\tbx\tlr\n";
    assert_eq!(theirs(&format!("e:\n\tnop\n\t.globl f\n{body}.Lfunc_end0:\n\t.size f, 4\n\t.long 7")), expected);
    assert_eq!(theirs(&format!("{body}g:\n\tnop")), expected);

    let same = beside(trace().assembly()).unwrap().listings.unwrap();
    assert!(same.rows.len() > 4 && same.rows.iter().all(|row| !row.differs));
    assert_eq!(same.instructions[0], same.instructions[1]);
}

#[test]
fn a_text_about_something_else_is_refused_with_the_reason() {
    assert!(beside("Initial selection DAG: %bb.0 'g:'\nt0: ch = EntryToken").unwrap_err().contains("it has `g`"));
    assert!(beside("hello").unwrap_err().contains("no DAG and no assembly of `f`"));
    assert!(beside(&" ".repeat(5_000_001)).unwrap_err().contains("5 MB"));
}
