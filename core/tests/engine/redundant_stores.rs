//! Stores that may go, and the three tests for a store of a just-loaded value.

use dagstep::TargetName::Arm;

use crate::compiled::{attempt, compile, facts, request};
use crate::support::TARGETS;

fn write_back(ty: &str, store: &str) -> String {
    format!(
        "define i32 @peek(ptr %other, ptr %cell) {{
           %seen = load i32, ptr %other
           %kept = load {ty}, ptr %cell
           {store} {ty} %kept, ptr %cell
           ret i32 %seen
         }}"
    )
}

#[test]
fn one_use_sees_past_an_unrelated_load_and_all_paths_does_not() {
    for (target, ty) in TARGETS.into_iter().zip(["i8", "i32", "i16"]) {
        let landed = compile(&write_back(ty, "store"), target, "rechain=off");
        assert_eq!(landed.count("str"), 0);
        let step = &landed.fired("store-of-load")[0];
        assert_eq!(facts(step, "uses"), ["1"]);
        assert!(facts(step, "walked")[0].contains(" → "));

        let cautious = compile(&write_back(ty, "store"), target, "rechain=off store-check=all-paths");
        assert_eq!(cautious.count("str"), 1);
        let step = cautious.refusal("store-of-load", "without meeting the load");
        assert!(facts(&step, "walked").last().unwrap().ends_with("t0"));
    }
}

#[test]
fn a_volatile_store_stays_under_every_test() {
    for test in ["one-use", "all-paths", "any-operand"] {
        let compiled = compile(&write_back("i32", "store volatile"), Arm, &format!("store-check={test}"));
        assert_eq!(compiled.count("str"), 1);
        compiled.refusal("store-of-load", "volatile");
    }
}

#[test]
fn the_test_comes_before_rechaining() {
    let source = "define i32 @f(ptr %p) {
                    %q = getelementptr i8, ptr %p, i32 4
                    %kept = load i32, ptr %p
                    %seen = load i32, ptr %q
                    store i32 %kept, ptr %p
                    ret i32 %seen
                  }";
    let compiled = compile(source, Arm, "");
    assert_eq!((compiled.fired("store-of-load").len(), compiled.fired("rechain").len()), (1, 0));
}

/// The last store restores a halfword that an earlier one may have changed.
const RESTORED: &str = "t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %0
t3: i16,ch = load<(load (s16))> t0, t1, undef:i32
t4: ch = store<(store (s16))> t3:1, Constant:i16<-9>, t2, undef:i32
t5: ch = TokenFactor t4, t3:1
t6: ch = store<(store (s16))> t5, t3, t1, undef:i32
t7: ch = ARMISD::RET_GLUE t6";

/// The same, with a second load between that store and the TokenFactor.
const READ_AGAIN: &str = "t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %0
t3: i32,ch = load<(load (s32))> t0, t1, undef:i32
t4: i32 = xor t3, Constant:i32<-1>
t5: ch = store<(volatile store (s32))> t3:1, t4, t2, undef:i32
t6: i32,ch = load<(load (s32))> t5, t1, undef:i32
t7: ch = TokenFactor t6:1, t3:1
t8: ch = store<(store (s32))> t7, t3, t1, undef:i32
t9: ch,glue = CopyToReg t8, Register:i32 $r0, t6
t10: ch = ARMISD::RET_GLUE t9, Register:i32 $r0, t9:1";

#[test]
fn only_the_unsound_test_deletes_a_store_that_restores_a_value() {
    for (source, target) in [RESTORED, READ_AGAIN].into_iter().flat_map(|dag| TARGETS.map(|target| (dag, target))) {
        let landed = compile(source, target, "");
        assert_eq!(landed.count("str"), 2);
        assert_eq!(facts(&landed.refusal("store-of-load", "another operand may follow"), "uses"), ["2"]);
        assert_eq!(compile(source, target, "store-check=all-paths").count("str"), 2);

        let unsound = attempt(request(source, target, "store-check=any-operand"));
        assert_eq!(unsound.count("str"), 1);
        assert_eq!(unsound.counterexample(200).unwrap().rule.as_deref(), Some("store-of-load"));
    }
}
