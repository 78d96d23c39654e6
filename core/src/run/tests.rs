//! Faults that no rule or switch can cause are planted in a Trace, to show that the checker would find them.

use std::sync::Arc;

use super::{CheckOptions, Checker, Counterexample, Runner};
use crate::dag::{Edit, Op, Use};
use crate::machine::{CodeEdit, MachineOperand};
use crate::request::Phase;
use crate::trace::replay::Replay;
use crate::trace::{Delta, Trace};
use crate::{Request, TargetName};

fn check(source: &str, plant: impl FnOnce(&mut Trace)) -> Counterexample {
    let mut trace = crate::trace(&Request::new(source, TargetName::Arm));
    plant(&mut trace);
    let report = Checker::new(CheckOptions::default()).finish(&Runner::new(&trace).unwrap()).unwrap();
    report.counterexample.expect("the fault is found")
}

#[test]
fn faults_in_the_assembly_are_laid_to_the_last_phase() {
    let source = "@scale = constant i32 3\n@port = global i32 0\ndeclare void @work()
        define i32 @f() {\n call void @work()\n %ignored = load volatile i32, ptr @port
        %v = load i32, ptr @scale\n ret i32 %v\n}";
    for (old, new, complaint) in [
        ("f:\n", "f:\n\tmov r9, #1\n", "r9 is not restored"),
        ("f:\n", "f:\n\tsub sp, sp, #8\n", "sp is not restored"),
        ("f:\n", "f:\n\tstr r0, [sp]\n", "the caller's stack"),
        ("\tbl\twork\n", "\tpush {r0}\n\tbl\twork\n\tpop {r0}\n", "needs an aligned stack"),
        ("\tbl\twork\n", "", "expected a call to @work"),
        (
            "\tbl\twork\n",
            "\tbl\twork\nmovw r0, :lower16:port\nmovt r0, :upper16:port\nldr r0, [r0]\n",
            "actual a volatile",
        ),
        (".long\t3", ".long\t4", "expected 3, actual 4"),
    ] {
        let found = check(source, |trace| trace.assembly = trace.assembly.replace(old, new));
        assert!(found.phase == Phase::Finish && found.difference.to_string().contains(complaint), "{found}");
    }
}

#[test]
fn a_line_that_an_assembler_would_reject_is_an_error() {
    let source = "define void @f() {\n ret void\n}";
    for (target, line, reason) in [
        (TargetName::Arm, "udfeq #65006", "`udf` cannot have a condition"),
        (TargetName::Arm, "add r0, r0, #257", "8 bits rotated"),
        (TargetName::Thumb1, "adds r8, #1", "only r0 to r7"),
        (TargetName::Thumb1, "b .Lnowhere", "no instruction has this name and these operands"),
        (TargetName::Thumb1, ".byte 256", "does not fit"),
        (TargetName::Thumb1, "f:", "already defined"),
    ] {
        let mut trace = crate::trace(&Request::new(source, target));
        trace.assembly += line;
        let message = Runner::new(&trace).err().expect(line).message;
        assert!(message.contains(&format!("`{line}`, cannot be assembled")) && message.contains(reason), "{message}");
    }
}

#[test]
fn a_missing_chain_edge_shows_in_some_order() {
    let source = "define i32 @f(ptr %p, ptr %q) {\n %v = load i32, ptr %p\n store i32 1, ptr %q\n ret i32 %v\n}";
    let mut planted = 0;
    let found = check(source, |trace| {
        planted = trace.steps.iter().position(|step| step.phase == Phase::Combine2).unwrap();
        let mut dag = Replay::default().after(&trace.steps, planted).dag;
        let store = dag.ids().find(|id| dag[*id].op == Op::Store).unwrap();
        Arc::make_mut(&mut trace.steps)[planted]
            .deltas
            .push(Delta::Graph(Edit::SetOperand(Use { user: store, operand: 0 }, dag.entry())));
    });
    assert_eq!((found.step as usize, found.in_assembly), (planted, None));
    assert!(found.remark.unwrap().contains("a chain edge is missing"));
}

#[test]
fn wrong_machine_code_is_laid_to_the_phase_that_made_it() {
    let found = check("define i32 @f(i32 %x) {\n %r = add i32 %x, 77\n ret i32 %r\n}", |trace| {
        for delta in Arc::make_mut(&mut trace.steps)
            .iter_mut()
            .filter(|step| step.phase == Phase::Sched)
            .flat_map(|step| &mut step.deltas)
        {
            if let Delta::Code(CodeEdit::Splice { inserted, .. }) = delta {
                let operands = inserted.iter_mut().flat_map(|inst| &mut inst.operands);
                for operand in operands.filter(|operand| **operand == MachineOperand::Immediate(77)) {
                    *operand = MachineOperand::Immediate(78);
                }
            }
        }
    });
    assert_eq!((found.phase, found.block.is_some(), found.is_exact), (Phase::Sched, true, false));
}
