use super::read;

const FIRST: &str = "t0: ch = EntryToken
    t1: i32,ch = CopyFromReg t0, Register:i32 %0
    t2: i32,ch = load<(load (s32))> t0, t1, undef:i32
    t3: i32 = add t2, Constant:i32<1>
    t4: i32 = xor t3, t1
    t5: ch = store<(store (s32))> t0, t4, t1, undef:i32
    t6: ch = TokenFactor t2:1, t5
    t7: ch = br t6, BasicBlock:ch<exit 0x1000>
";

fn differences(second: &str) -> Vec<String> {
    let comparison = read(&format!("{FIRST}{second}")).compare(1, 2).unwrap().to_string();
    comparison.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn names_order_and_the_way_leaves_are_written_do_not_matter() {
    let second = "0xa0: ch = EntryToken [ID=0]
        0xa7: ch = br 0xa6, BasicBlock:ch<exit 0x2f00>
        0xa6: ch = TokenFactor 0xa5, 0xa2:1
        0xa5: ch = store 0xa0, 0xa4, 0xa1, 0xb0<(store (s32))> [ORD=4]
        0xb0: i32 = undef
        0xa4: i32 = xor 0xa3, 0xa1, a.c:1:2
        0xa3: i32 = add 0xa2, 0xb1
        0xb1: i32 = Constant<1>
        0xa2: i32,ch = load<(load (s32))> 0xa0, 0xa1, 0xb0
        0xa1: i32,ch = CopyFromReg 0xa0, Register:i32 %0";
    assert_eq!(differences(second), ["matching: 8, different: 0"]);
}

#[test]
fn a_change_marks_its_own_node_and_nothing_far_downstream() {
    assert_eq!(differences(&FIRST.replace("<1>", "<2>")), ["t3 t3 add: other operands", "matching: 7, different: 1"]);
    assert_eq!(
        differences(&FIRST.replace("= add", "= add nsw")),
        ["t3 t3 add: other flags", "matching: 7, different: 1"]
    );
    assert_eq!(
        differences(&FIRST.replace("t3, t1", "t1, t3")),
        ["t4 t4 xor: other operands", "matching: 7, different: 1"]
    );
    assert_eq!(
        differences(&FIRST.replace("= add", "= or")),
        [
            "t3 - add: only in the first",
            "t4 t4 xor: other operands",
            "- t3 or: only in the second",
            "matching: 6, different: 3"
        ]
    );
}

#[test]
fn a_graph_with_twins_placeholders_and_a_cycle_equals_itself() {
    let text = "SelectionDAG has 5 nodes:\nt1: i8 = abs t8\nt2: i8 = abs t9\nt3: i8 = sub t1, t2\nt4: i8 = or t5, t3\nt5: i8 = or t4, t8\n";
    assert_eq!(read(&text.repeat(2)).compare(1, 2).unwrap().differences, []);
}
