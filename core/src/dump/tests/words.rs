//! Words whose meaning depends on what stands around them.

use super::read;

/// Of the first word that starts so.
fn meaning(text: &str, start: &str) -> String {
    let frame = read(text).frame(0, None);
    let word = frame.text.iter().flat_map(|line| &line.words).find(|word| word.text.starts_with(start)).unwrap();
    frame.meanings[word.meaning.unwrap()].text.clone()
}

#[test]
fn a_pointers_name_says_nothing_of_the_access() {
    let explain = |operand: &str| meaning(&format!("t5: i32,ch = load<({operand})> t0, t2"), "<(");
    let plain = explain("load (s32) from %ir.p");
    for name in ["release_count", "stack.addr", "volatile", "LD4", "align", "tbaa", "invariant.x", "\"a acquire b\""] {
        assert_eq!(explain(&format!("load (s32) from %ir.{name}")), plain, "{name}");
    }
    assert!(!explain("load (s32) from @monotonic").contains("atomic"));
    assert!(explain("load acquire (s32) from %ir.p").contains("It is atomic."));
    assert!(explain("load (s32) from %fixed-stack.0").contains("stack slot"));
    assert!(
        explain("volatile load 4 from %stack.1.x, align 2")
            .contains("size in bytes. It is in a stack slot. Being volatile")
    );
    assert!(meaning("t5: i32,ch = load<LD4[%release]> t0, t2", "<LD").ends_with("writes that many bytes."));
}

#[test]
fn a_condition_is_explained_for_what_is_compared() {
    let explain =
        |ty: &str, user: &str| meaning(&format!("t0: ch = EntryToken\nt1: {ty} = freeze t9\nt2: i1 = {user}"), "setlt");
    assert!(explain("i32", "setcc t1, t1, setlt:ch").ends_with(
        "less, as signed numbers. Its `ch` is no chain: LLVM prints the same for any operand that is not a value."
    ));
    for (ty, user) in
        [("f32", "setcc t1, t1, setlt:ch"), ("v4f64", "setcc t1, t1, setlt:ch"), ("f64", "br_cc t0, setlt:ch, t1, t1")]
    {
        let text = explain(ty, user);
        assert!(text.contains("NaN") && !text.contains("signed"), "{text}");
    }
    let unknown = explain("i32", "setcc t7, t8, setlt:ch");
    assert!(unknown.contains("of integers: less, as signed") && unknown.contains("Of floats"), "{unknown}");
}

#[test]
fn a_source_path_is_one_location_whatever_it_holds() {
    for place in ["my dir/a b.c:3:4", r"C:\Program Files (x86)\Ann's [old]\a.c:3:4", "one, two/a.c:3:4"] {
        for line in ["t5: i32 = add t1, t2", "t5: i32 = add t1, Constant:i32<1>", "t5: i32 = Constant<1>"] {
            let text = format!("{line}, {place} @[ other dir/b.c:9:1 ]");
            let mut dump = read(&text);
            assert_eq!(dump.unread(), [], "{text}");
            assert_eq!(dump.report().dags[0].nodes[0].operands, read(line).report().dags[0].nodes[0].operands);
            assert!(dump.frame(0, None).text[0].words.iter().any(|word| word.text == place), "{text}");
        }
    }
}
