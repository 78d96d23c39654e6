//! Runs each function before and after `prepare`, and checks what the module's header promises.

use expect_test::expect;

use crate::ir::{self, BlockId, Body, Cast, Operation, Terminator, ValueId};
use crate::support::int::Int;
use crate::trace::Recorder;

fn body_of(source: &str) -> Body {
    ir::parse(source).unwrap().functions().next().unwrap().1.body.clone().unwrap()
}

/// Returns the prepared body and the rules that fired.
fn prepare(original: &Body) -> (Body, Vec<String>) {
    let (mut body, mut recorder) = (original.clone(), Recorder::new(true, true));
    let (types, target) = (ir::parse("").unwrap().types, crate::targets::by_name(crate::TargetName::Thumb1));
    super::run(&mut body, &types, target, &Default::default(), &mut recorder);
    ir::verify::control_flow(&body).unwrap();
    let (dominators, predecessors) = (ir::Dominators::new(&body), body.predecessors());
    for block in body.block_ids() {
        assert!(dominators.is_reachable(block));
        assert!(!matches!(body[block].terminator, Terminator::Switch { .. }));
        if !body[block].phis.is_empty() {
            assert!(predecessors[block.index()].len() > 1);
            assert!(
                predecessors[block.index()].iter().all(|&from| matches!(body[from].terminator, Terminator::Jump(_)))
            );
        }
    }
    assert!(recorder.steps.iter().all(|step| !step.text().is_empty() && step.span.is_some()));
    (body, recorder.steps.iter().map(|step| step.rule.as_deref().unwrap().into()).collect())
}

/// Interprets the few instructions that these tests use. `None` means that it reached `unreachable`.
fn evaluate(body: &Body, arguments: &[Int]) -> Option<Int> {
    let mut values = vec![None; body.values.len()];
    for (parameter, argument) in body.parameters.iter().zip(arguments) {
        values[parameter.value.index()] = Some(argument.clone());
    }
    let get = |values: &[Option<Int>], id: ValueId| body.as_int(id).or(values[id.index()].as_ref()).unwrap().clone();
    let (mut from, mut block) = (BlockId::ENTRY, BlockId::ENTRY);
    loop {
        let arriving: Vec<Int> = body[block].phis.iter().map(|phi| get(&values, phi.value_from(from))).collect();
        for (phi, value) in body[block].phis.iter().zip(arriving) {
            values[phi.result.index()] = Some(value);
        }
        for instruction in &body[block].instructions {
            let (get, result) = (|id| get(&values, id), instruction.result.unwrap());
            values[result.index()] = Some(match instruction.operation {
                Operation::Binary { operator, left, right, .. } => operator.fold(&get(left), &get(right)).unwrap(),
                Operation::Compare { predicate, left, right } => {
                    Int::new(1, predicate.condition().holds(&get(left), &get(right)).into())
                }
                Operation::Cast { cast: Cast::Trunc | Cast::ZExt, value } => {
                    get(value).zext(body[result].ty.int_bits().unwrap())
                }
                Operation::Select { condition, if_true, if_false } => {
                    get(if get(condition).is_zero() { if_false } else { if_true })
                }
                Operation::Copy(value) => get(value),
                ref other => panic!("cannot evaluate {other:?}"),
            });
        }
        let operand = body[block].terminator.operand().map(|id| get(&values, id));
        from = block;
        block = match &body[block].terminator {
            Terminator::Return(_) | Terminator::Unreachable => return operand,
            Terminator::Jump(target) => *target,
            Terminator::IndirectBranch { .. } => panic!("cannot evaluate an indirectbr"),
            Terminator::Branch { if_true, if_false, .. } => *if operand?.is_zero() { if_false } else { if_true },
            Terminator::JumpTable { targets, .. } => targets[operand?.to_u32()? as usize],
            Terminator::Switch { default, cases, .. } => {
                cases.iter().find(|case| Some(&case.0) == operand.as_ref()).map_or(*default, |case| case.1)
            }
        };
    }
}

fn has_table(body: &Body) -> bool {
    body.blocks.iter().any(|block| matches!(block.terminator, Terminator::JumpTable { .. }))
}

/// Target 0 is the join itself, so a phi has several edges from the switch.
fn switch_source(bits: u32, cases: &[(Int, u32)], default: &str) -> String {
    let cases: String = cases.iter().map(|(case, target)| format!("i{bits} {case}, label %t{target} ")).collect();
    let has_direct_edge = default == "t0" || cases.contains("%t0");
    let direct = if has_direct_edge { ", [0, %entry]" } else { "" };
    format!(
        "define i32 @f(i{bits} %x) {{
         entry: switch i{bits} %x, label %{default} [ {cases}]
         t1: br label %t0   t2: br label %t0   t3: br label %t0   t4: br label %t0   never: unreachable
         t0: %r = phi i32 [1, %t1], [2, %t2], [3, %t3], [4, %t4]{direct}
             ret i32 %r }}"
    )
}

#[test]
fn a_lowered_switch_goes_where_the_switch_went() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tables = 0;
    for _ in 0..400 {
        let bits = random.choice([1, 2, 3, 8, 32, 33, 64, 130]).unwrap();
        let mut cases: Vec<(Int, u32)> = Vec::new();
        for _ in 0..random.usize(0..4) {
            let starts =
                [Int::new(bits, -3), Int::sign_bit(bits).sub(&Int::new(bits, 4)), Int::new(bits, random.i128(..))];
            let (mut case, gap) = (random.choice(starts).unwrap(), random.choice([1, 2, 9]).unwrap());
            for _ in 0..random.usize(1..12) {
                if cases.iter().all(|known| known.0 != case) {
                    let target = cases.last().filter(|_| random.bool()).map_or_else(|| random.u32(0..5), |last| last.1);
                    cases.push((case.clone(), target));
                }
                case = case.add(&Int::new(bits, random.i128(1..=gap)));
            }
        }
        let source = switch_source(bits, &cases, random.choice(["t0", "t4", "never"]).unwrap());
        let original = body_of(&source);
        let (prepared, _) = prepare(&original);
        tables += usize::from(has_table(&prepared));
        for near in cases.iter().map(|case| case.0.clone()).chain([Int::zero(bits), Int::sign_bit(bits)]) {
            for argument in [-1, 0, 1, 1 << 32].map(|step| [near.add(&Int::new(bits, step))]) {
                if let Some(expected) = evaluate(&original, &argument) {
                    assert_eq!(evaluate(&prepared, &argument), Some(expected), "{argument:?} in {source}");
                }
            }
        }
    }
    assert!(tables > 40);
}

#[test]
fn only_dense_cases_get_a_table() {
    let with_gap = |gap: i128| {
        let cases: Vec<_> = (0..8).map(|index| (Int::new(32, index * gap), index as u32 % 3 + 1)).collect();
        has_table(&prepare(&body_of(&switch_source(32, &cases, "t4"))).0)
    };
    assert_eq!([1, 2, 100].map(with_gap), [true, true, false]);
}

#[test]
fn a_wide_division_gives_the_same_answer_as_a_loop() {
    for (operator, bits) in ["udiv", "sdiv", "urem", "srem"].into_iter().flat_map(|it| [(it, 65), (it, 128)]) {
        let original = body_of(&format!(
            "define i{bits} @f(i{bits} %a, i{bits} %b) {{ %q = {operator} i{bits} %a, %b  ret i{bits} %q }}"
        ));
        let (prepared, rules) = prepare(&original);
        assert_eq!(rules, ["expand-wide-division", "split-critical-edge"]);
        let numbers = [1, -1, 7, -10, 0x1_2345_6789_abcd_ef01].map(|number| Int::new(bits, number));
        let numbers = [&numbers[..], &[Int::sign_bit(bits), Int::sign_bit(bits).not()]].concat();
        for arguments in numbers.iter().flat_map(|a| numbers.iter().map(|b| [a.clone(), b.clone()])) {
            assert_eq!(evaluate(&prepared, &arguments), evaluate(&original, &arguments), "{operator} {arguments:?}");
        }
    }
}

#[test]
fn a_slot_stays_in_the_entry_block_when_a_division_splits_it() {
    let source = "define ptr @f(i128 %a) { %q = udiv i128 %a, 3  %slot = alloca i32  ret ptr %slot }";
    let (body, _) = prepare(&body_of(source));
    assert!(matches!(body.blocks[0].instructions[0].operation, Operation::Alloca { .. }));
}

#[test]
fn blocks_are_dropped_moved_and_split() {
    let original = body_of(
        "define i32 @f(i32 %n) {
         entry: br label %loop
         exit:  %last = phi i32 [%i, %loop], [0, %dead]
                br i1 %more, label %done, label %done
         dead:  %self = add i32 %self, 1
                br label %exit
         loop:  %i = phi i32 [0, %entry], [%next, %loop]
                %next = add i32 %i, 1
                %more = icmp ult i32 %next, %n
                br i1 %more, label %loop, label %exit
         done:  ret i32 %last }",
    );
    let (body, rules) = prepare(&original);
    expect!["move-block drop-unreachable-block branch-to-one-block phi-with-one-value split-critical-edge"]
        .assert_eq(&rules.join(" "));
    let names: Vec<&str> = body.blocks.iter().map(|block| &*block.name).collect();
    assert_eq!(names, ["entry", "loop", "loop.edge4", "exit", "done"]);
    assert_eq!(evaluate(&body, &[Int::new(32, 5)]), Some(Int::new(32, 4)));
}

#[test]
fn split_and_folded_branches_reach_the_same_phi_values() {
    let original = body_of(
        "define i32 @f(i32 %a, i32 %b) {
         entry: %two = add i32 1, 1
                switch i32 %two, label %join [i32 2, label %test]
         test:  %low = icmp ult i32 %a, 2
                %odd = icmp eq i32 %b, 1
                %same = icmp eq i32 %a, %b
                %both = select i1 %low, i1 %odd, i1 false
                %any = or i1 %both, %same
                br i1 %any, label %join, label %other
         other: br label %join
         join:  %r = phi i32 [7, %entry], [%a, %test], [9, %other]
                ret i32 %r }",
    );
    let (body, rules) = prepare(&original);
    let count = |name: &str| rules.iter().filter(|rule| *rule == name).count();
    assert_eq!(["fold-branch", "split-condition", "sink-into-user", "lower-switch"].map(count), [1, 2, 2, 0]);
    for (a, b) in (0..3).flat_map(|a| (0..3).map(move |b| (a, b))) {
        let expected = if a < 2 && b == 1 || a == b { a } else { 9 };
        assert_eq!(evaluate(&body, &[Int::new(32, a), Int::new(32, b)]), Some(Int::new(32, expected)));
    }
}
