//! What a log says of a step, and what it leaves to be found from later lines.

use expect_test::expect;

use super::{edges, read, summaries};

/// A log with these nodes before and after the steps. Both DAGs have the entry, and an argument t2.
fn log(before: &str, steps: &str, after: &str) -> String {
    let start = "SelectionDAG has 9 nodes:\nt0: ch,glue = EntryToken\nt2: i32,ch = CopyFromReg t0, Register:i32 %0";
    format!(
        "Initial selection DAG: %bb.0 'f:'\n{start}\n{before}\n{steps}\nSelected selection DAG: %bb.0 'f:'\n{start}\n{after}\n"
    )
}

/// The operands of a node at each step, with a `?` where the step has a doubt.
fn operands(text: &str, user: &str) -> Vec<String> {
    let mut dump = read(text);
    let mut all = Vec::new();
    for stop in 1..dump.contents().stop_count - 1 {
        let frame = dump.frame(stop, None);
        assert_eq!(frame.summary.contains("may differ"), dump.doubt(stop).is_some());
        let line = frame.text.iter().find(|line| line.words[0].text == user);
        let words: String = line.iter().flat_map(|line| &line.words).map(|word| &*word.text).collect();
        let mark = if dump.doubt(stop).is_some() { "?" } else { "" };
        all.push(format!("{}{mark}", words.split_once("= ").unwrap_or_default().1));
    }
    all
}

#[test]
fn a_chain_moves_at_the_step_that_made_the_new_load() {
    let text = log(
        "t5: i8,ch = load t0, t2\nt6: i32 = sign_extend t5\nt9: ch = RET t5:1, t6",
        "Combining: t9: ch = RET t5:1, t6
         Combining: t6: i32 = sign_extend t5
         Replacing.1 t6: i32 = sign_extend t5
         With: t15: i32,ch = load t0, t2
         Combining: t15: i32,ch = load t0, t2",
        "t15: i32,ch = load t0, t2\nt9: ch = RET t15:1, t15",
    );
    assert_eq!(operands(&text, "t9"), ["RET t5:1, t6", "RET t15:1, t15", "RET t15:1, t15"]);
    let frame = read(&text).frame(2, None);
    assert!(frame.summary.ends_with("Later lines show that result 1 of `t5 load` becomes result 1 of `t15 load`."));
    let marks = frame.drawn.graph.marks;
    assert_eq!((Vec::from_iter(marks.new), Vec::from_iter(marks.gone)), (vec![15], vec![5, 6]));
}

#[test]
fn what_a_target_selects_by_hand_is_taken_from_the_next_dag() {
    let visit = "ISEL: Starting selection on root node:";
    let text = log(
        "t5: i32 = and t2, Constant:i32<9>\nt7: i32 = abs t5\nt9: ch = XISD::RET t0, t7",
        &format!(
            "{visit} t9: ch = XISD::RET t0, t7\n{visit} t7: i32 = abs t5\n{visit} t5: i32 = and t2, Constant:i32<9>"
        ),
        "t22: i32 = ANDI t2, TargetConstant:i32<9>\nt20: i32 = ABS t22\nt9: ch = RET t20, t0",
    );
    assert_eq!(operands(&text, "t9"), ["RET t7, t0", "RET t20, t0", "RET t20, t0"]);
    assert_eq!(operands(&text, "t20"), ["", "ABS t5", "ABS t22"]);
    expect![[r#"
        The selector visits `t9 XISD::RET`. Later lines show that it becomes `t9 RET`.
        The selector visits `t7 abs`. Later lines show that it becomes `t20 ABS`.
        The selector visits `t5 and`. Later lines show that it becomes `t22 ANDI`.
    "#]]
    .assert_eq(&summaries(&text));
}

#[test]
fn a_selected_constant_and_a_shifted_chain_reach_their_users() {
    let visit = "ISEL: Starting selection on root node:";
    let text = log(
        "t5: i32,ch = load t0, t2\nt9: ch = RET t5:1, Constant:i32<7>",
        &format!(
            "{visit} t5: i32,ch = load t0, t2\nMorphed node: t5: i32,i32,ch = LD t2, t0
             {visit} t3: i32 = Constant<7>\nMorphed node: t3: i32 = LI TargetConstant:i32<7>"
        ),
        "t5: i32,i32,ch = LD t2, t0\nt3: i32 = LI TargetConstant:i32<7>\nt9: ch = RET t5:2, t3",
    );
    assert_eq!(operands(&text, "t9"), ["RET t5:2, Constant:i32<7>", "RET t5:2, t3"]);
}

#[test]
fn a_wrong_guess_at_the_result_is_put_right_where_it_was_made() {
    let text = log(
        "t5: i32,i32 = uaddo t2, t2\nt6: i32 = and t5:1, Constant:i32<1>\nt9: ch = RET t0, t6",
        "Combining: t6: i32 = and t5:1, Constant:i32<1>
         Replacing.2 t6: i32 = and t5:1, Constant:i32<1>
         With: t5: i32,i32 = uaddo t2, t2
         Combining: t5: i32,i32 = uaddo t2, t2",
        "t5: i32,i32 = uaddo t2, t2\nt9: ch = RET t0, t5:1",
    );
    assert_eq!(operands(&text, "t9"), ["RET t0, t5:1", "RET t0, t5:1"]);
}

#[test]
fn only_the_steps_that_cannot_be_known_have_a_doubt() {
    let text = log(
        "t5: i32 = abs t2\nt9: ch = RET t0, t5",
        "Combining: t9: ch = RET t0, t5
         Combining: t5: i32 = abs t2
          ... into: t11: i32 = xor t10, t2
         Combining: t11: i32 = xor t10, t2
          ... into: t12: i32 = neg t2",
        "t12: i32 = neg t2\nt9: ch = RET t0, t12",
    );
    assert_eq!(operands(&text, "t9"), ["RET t0, t5", "RET t0, t11?", "RET t0, t12"]);
    assert_eq!(read(&text).doubt(2), Some("t10"));
}

#[test]
fn every_result_is_replaced_and_so_is_the_chain_of_a_dead_load() {
    let text = "SelectionDAG has 5 nodes:
        t4: i32,ch = load t0, t2
        t5: i32,i32 = uaddo t2, t2
        t9: ch = RET t4:1, t5, t5:1
        Legalizing: t5: i32,i32 = uaddo t2, t2
         ... replacing: t5: i32,i32 = uaddo t2, t2
             with:      t10: i32 = add t2, t2
              and:      t11: i32 = carry t10
        Combining: t4: i32,ch = load t0, t2
        Replacing.6 t4: i32,ch = load t0, t2
        With chain: t0: ch,glue = EntryToken
        Combining: t0: ch,glue = EntryToken";
    let mut dump = read(text);
    let replaced: Vec<[String; 2]> = dump.report().steps.into_iter().flat_map(|step| step.replaced).collect();
    assert_eq!(replaced, [["t5", "t10"], ["t5", "t11"], ["t4", "t0"]]);
    let mut found = edges(&dump.frame(3, None));
    found.retain(|edge| !edge.contains("t2"));
    found.sort();
    assert_eq!(found, ["t11 < t10:0", "t9 < t0:0", "t9 < t10:0", "t9 < t11:0"]);
}

#[test]
fn a_legalizers_step_says_what_was_done() {
    let text = "Promote integer result: t4: i16 = truncate t2
        Expand integer result: t9: i64 = mul t7, t8
        Promote integer operand: t11: i32 = zero_extend t4
        Legalizing node: t12: f32 = fadd t1, t1
        Analyzing result type: f32
        Soften float result 0: t12: f32 = fadd t1, t1
        Split node operand: t13: ch = store t0, t3
        Legalizing node: t2: i32 = add t1, t1
        Legally typed node: t2: i32 = add t1, t1
        Legalizing: t14: i32 = sdiv t2, t2
        Trying to expand node
        Cannot expand node
        Trying to convert node to libcall
        Successfully converted node to libcall
        Legalizing: t15: i32 = ctpop t2
        Trying custom legalization
        Could not custom legalize node
        Trying to expand node
        Successfully expanded node
        Legalizing: t16: i32 = select t2, t2, t2
        Trying custom legalization
        Successfully custom legalized node
        Legalizing vector op: t17: v4f32 = select t2, t3, t3
        Promoting
        Legalizing: t2: i32 = add t1, t1
        Legal node: nothing to do";
    expect![[r#"
        The type legalizer promotes a result of `t4 truncate`: the integer is held in a wider one.
        The type legalizer expands a result of `t9 mul`: the integer is held as a low and a high half.
        The type legalizer promotes an operand of `t11 zero_extend`: the integer is held in a wider one.
        The type legalizer softens a result of `t12 fadd`: the float is held as an integer, and arithmetic on it calls the library.
        The type legalizer splits an operand of `t13 store`: the vector is held as two of half the length.
        The legalizer finds that the types of `t2 add` are legal.
        The legalizer replaces `t14 sdiv` with a call of a library function.
        The legalizer expands `t15 ctpop` into other operations.
        The legalizer has the target lower `t16 select` in its own way.
        The legalizer promotes `t17 select`: it does the work in a type that has the operation.
        The legalizer finds that `t2 add` is legal.
    "#]].assert_eq(&summaries(text));
    assert_eq!(read(text).unread, []);
}

#[test]
fn a_change_is_dated_however_many_visits_come_before_it() {
    let idle_visits = "Combining: t2: i32,ch = CopyFromReg t0, Register:i32 %0\n".repeat(300);
    let text = log(
        "t5: i32 = abs t2\nt6: i32 = freeze t5\nt9: ch = RET t0, t6, t2",
        &format!("{idle_visits}Combining: t6: i32 = freeze t5\n ... into: t5: i32 = abs t10"),
        "t10: i32 = freeze t2\nt5: i32 = abs t10\nt9: ch = RET t0, t5, t2",
    );
    let dump = read(&text);
    assert_eq!((1..=301).find_map(|stop| dump.doubt(stop)), None);
}
