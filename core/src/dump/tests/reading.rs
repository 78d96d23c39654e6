use expect_test::{Expect, expect};

use super::{Dump, edges, read};
use crate::dump::Reader;
use crate::view::Category;

/// Each node in its parts, and what was not read.
fn parts(text: &str) -> String {
    let report = read(text).report();
    let mut lines = Vec::new();
    for dag in &report.dags {
        lines.push(format!("{} {:?}", dag.title, dag.function));
        for node in &dag.nodes {
            let parts = [
                node.types.join(","),
                node.opcode.clone(),
                node.flags.join(" "),
                node.detail.clone(),
                node.operands.join(" ; "),
            ];
            lines.push(format!("{} | {}", node.id, parts.join(" | ")).trim_end().to_owned());
        }
    }
    lines.extend(report.unread.iter().map(ToString::to_string));
    lines.join("\n") + "\n"
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&parts(text));
}

const CLEAN: &str = "Initial selection DAG: %bb.2 'scale:body'
SelectionDAG has 9 nodes:
  t0: ch,glue = EntryToken
    t3: v4f32,i64,ch = load<(load (s128) from %ir.p + 16), <post-inc>> t0, FrameIndex:i64<-2>, Constant:i64<16>
  t5: ch = XISD::PUT nnan t3:2, t3, TargetExternalSymbol:i64'put', Register:i64 $x1
";

#[test]
fn a_line_is_taken_apart_in_every_era() {
    check(
        "0x10: i32,ch = load 0x20, 0x30:1 <0x99:0> <zext i8> alignment=1
         0x20: ch = store 0x1, 0x2<ST2[%p+2](align=1), trunc to i16> [ORD=3] [ID=9]a.c:4:2
         0x30: i32 = Register %vreg3 [ID=1]
         t1: f32 = fmul nnan contract [ORD=2] # D:1 t2, ConstantFP:f32<1.500000e+00> # D:0, t1.c:3:4 @[ b.c:9:1 ]
         t2: i64,ch = LDR nofpexcept<Mem:(load (s64) from `ptr null`, align 4)> TargetGlobalAddress:i64<ptr @\"a>b\"> + 8 [TF=2], t0
         t3: v2i8 = vector_shuffle<1,u> t1, undef:v2i8, C:\\src\\new.c:1:2
         t4: ch = br_cc t0, setolt:ch, ValueType:ch:i8, BasicBlock:ch<for.end 0x55aa>
         t5: i32 = <<Unknown Target Node #310>> t1
         t6: i64 = GlobalAddress<void (i8*, ...)* @f> -4
         t7: i32,ch = LWMem:LD4[%a](dereferenceable) t6, t0",
        expect![[r#"
            SelectionDAG None
            0x10 | i32,ch | load |  | <0x99:0> <zext i8> alignment=1 | 0x20 ; 0x30:1
            0x20 | ch | store |  | <ST2[%p+2](align=1), trunc to i16> | 0x1 ; 0x2
            0x30 | i32 | Register |  | %vreg3 |
            t1 | f32 | fmul | nnan contract |  | t2 ; ConstantFP:f32<1.500000e+00>
            t2 | i64,ch | LDR | nofpexcept | <Mem:(load (s64) from `ptr null`, align 4)> | TargetGlobalAddress:i64<ptr @"a>b"> + 8 [TF=2] ; t0
            t3 | v2i8 | vector_shuffle |  | <1,u> | t1 ; undef:v2i8
            t4 | ch | br_cc |  |  | t0 ; setolt:ch ; ValueType:ch:i8 ; BasicBlock:ch<for.end 0x55aa>
            t5 | i32 | <<Unknown Target Node #310>> |  |  | t1
            t6 | i64 | GlobalAddress |  | <void (i8*, ...)* @f> -4 |
            t7 | i32,ch | LW |  | Mem:LD4[%a](dereferenceable) | t6 ; t0
        "#]],
    );
}

#[test]
fn damaged_text_reads_as_the_clean_one() {
    let prefixed = |prefix: &str| CLEAN.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    let numbered = CLEAN.lines().zip(98..).map(|(line, number)| format!("{number} {line}\n")).collect::<String>();
    let folded = CLEAN
        .lines()
        .flat_map(|line| line.as_bytes().chunks(52))
        .map(|part| format!("{}\n", str::from_utf8(part).unwrap()));
    let damaged = [
        prefixed("> >> "),
        prefixed("; CHECK-NEXT: "),
        prefixed("// ").replace(", ", ",\n// "),
        prefixed("+").replace(" = ", "\n+= "),
        prefixed("2024-05-01T10:00:00.123Z [build] ").replace("> t0", ">\n2024-05-01T10:00:01.456Z [build] t0"),
        numbered,
        folded.collect(),
        CLEAN.replace('\n', " "),
        CLEAN.replace('\n', "\n\n").replace(" 'scale", "\n'scale").replace("post-", "post-\n"),
        CLEAN.replace('\n', "\\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}```\n{}```", CLEAN.replace('\n', "\r\n").replace("  ", "\t")),
        CLEAN.replace("'scale:body'", "‘scale:body’").replace(' ', "\u{a0}"),
        CLEAN.replace('<', "&lt;").replace('>', "&gt;"),
        CLEAN.replace("t3", "\u{1b}[1;32mt3\u{1b}[0m"),
        CLEAN.replace('=', "=3D").replace("FrameIn", "Frame=\nIn"),
    ];
    for text in damaged {
        assert_eq!(parts(&text), parts(CLEAN), "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_listed() {
    check(
        "Hello all,
         t1: i32 = add t7, t8 <-- why not t9?
         t2: i32 = shl t1,
         t1 looks wrong to me
         ...
         t3: i32 = Constant<

         Thanks
         t1: i32 = sub t7, t8
         t4: i32 = add newflag t1, t2:999
         Legalized selection DAG: %bb.0 'f:'
         # Machine code for function f: IsSSA
         bb.0:
         # End machine code for function f.",
        expect![[r#"
            SelectionDAG None
            t1 | i32 | add |  |  | t7 ; t8
            t2 | i32 | shl |  |  | t1
            t3 | i32 | Constant |  | < |
            t4 | i32 | add |  |  | t1
            not read, line 1 (not part of a dump): Hello all,
            not read, line 2 (t1 was read without `<-- why not t9?`): t1: i32 = add t7, t8 <-- why not t9?
            not read, line 3 (t2 is cut short): t2: i32 = shl t1,
            not read, line 4 (not part of a dump): t1 looks wrong to me
            not read, line 5 (lines were left out here): ...
            not read, line 6 (t3 is cut short): t3: i32 = Constant<
            not read, line 8 (not part of a dump): Thanks
            not read, line 9 (line 2 has already defined t1, differently): t1: i32 = sub t7, t8
            not read, line 10 (t4 was read without `newflag`): t4: i32 = add newflag t1, t2:999
            not read, line 11 (no node follows this heading): Legalized selection DAG: %bb.0 'f:'
            not read, lines 12-14 (machine code, not a DAG): # Machine code for function f: IsSSA
        "#]],
    );
}

#[test]
fn a_dag_starts_at_a_heading_a_count_an_error_or_a_second_entry() {
    let dump = read(
        "t0: ch = EntryToken
         t0: ch = EntryToken
         SelectionDAG has 1 nodes:
         t1: i32 = undef
         Selected selection DAG: BB#1 'f:'
         SelectionDAG has 1 nodes:
         t1: i32 = undef
         ===== Instruction selection ends:
         t1: i32 = undef
         error: Cannot select: 0x3: i8 = rotl 0x2
           0x1: ch = EntryToken
           0x1: ch = EntryToken
         In function: g",
    );
    assert_eq!(dump.report().dags.iter().map(|dag| dag.line).collect::<Vec<_>>(), [1, 2, 3, 5, 9, 10]);
}

#[test]
fn an_error_marks_its_node_joins_its_leaves_and_has_placeholders() {
    let frame = read(
        "LLVM ERROR: Cannot select: t4: i8,ch = load<(load (s1)), zext from i1> t9:1, Constant:i32<8>, undef:i32
           t3: i32 = Constant<8>
         In function: f",
    )
    .frame(0, None);
    assert_eq!(edges(&frame), ["t4 < t3:0", "t4 < t9:1"]);
    assert_eq!(frame.drawn.graph.marks.subject, Some(4));
    assert_eq!(frame.drawn.graph.layout.boxes[2].category, Category::Missing);
    assert!(frame.causes[0].contains("setLoadExtAction"));

    let frame = read("LLVM ERROR: Cannot select: intrinsic %llvm.x86.aesni.aesenc").frame(0, None);
    assert!(frame.summary.contains("aesenc") && frame.causes[0].contains("CPU feature"));
}

#[test]
fn every_token_has_a_meaning() {
    let frame = read(CLEAN).frame(0, None);
    let words = || frame.text.iter().flat_map(|line| &line.words);
    let meaning = |text: &str| &frame.meanings[words().find(|word| word.text == text).unwrap().meaning.unwrap()];
    assert!(words().all(|word| word.meaning.is_some() || !word.text.contains(char::is_alphanumeric)));
    assert_eq!(meaning("glue").lesson, "chains-and-glue");
    assert!(meaning("t3:2").text.contains("its chain"));
    assert!(meaning("t3").text.contains("name") && meaning("v4f32").text.contains("4 elements, each one 32-bit float"));
    assert!(meaning("<post-inc>").text.contains("then adds"));
    assert!(meaning("<(load (s128) from %ir.p + 16)").text.contains("memory operand"));
    let line: String = frame.text[1].words.iter().map(|word| word.text.as_str()).collect();
    assert_eq!(line, CLEAN.lines().nth(3).unwrap().trim());
}

#[test]
fn other_text_is_refused_with_what_was_expected() {
    for text in ["", "hello", "Initial selection DAG: %bb.0 'f:'", "define void @f() {\n ret void\n}"] {
        let error = Dump::read(text).err().unwrap();
        assert!(error.message.contains("expected nodes such as"), "{text}");
        assert_eq!(error.hint.unwrap().contains("LLVM IR"), text.starts_with("define"));
    }
    let in_utf16: String = CLEAN.chars().flat_map(|character| [character, '\0']).collect();
    assert!(Dump::read(&in_utf16).err().unwrap().hint.unwrap().contains("UTF-16"));
    assert!(Reader::new(" ".repeat(60_000_001)).err().unwrap().message.contains("60 MB"));
}

#[test]
fn reading_in_parts_gives_the_same_and_reports_progress() {
    let mut reader = Reader::new(CLEAN.replace(", ", ",\n")).unwrap();
    let progress: Vec<f64> = std::iter::repeat_with(|| reader.advance(1)).take_while(|&part| part < 1.0).collect();
    assert!(progress.len() > 5 && progress.is_sorted());
    assert_eq!(reader.finish().unwrap().report(), read(&CLEAN.replace(", ", ",\n")).report());
}

#[test]
fn no_cut_or_splice_makes_it_panic() {
    let text: Vec<char> =
        format!("{CLEAN}{}{}é\\n'<[# D:1 = => ", super::logs::LOG, super::scheduling::DEADLOCK).chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let piece = |_| text.iter().skip(random.usize(..text.len())).take(random.usize(..150)).collect::<String>();
        let spliced: String = (0..8).map(piece).collect();
        let Ok(mut dump) = Dump::read(&spliced) else { continue };
        assert!(!dump.report().to_string().is_empty());
        (0..dump.stops.len()).for_each(|stop| drop(dump.frame(stop, Some(0))));
    }
}

#[test]
fn every_lesson_that_a_word_links_to_exists() {
    use strum::VariantArray;
    for slug in crate::dump::glossary::LessonLink::VARIANTS.iter().map(<&str>::from) {
        let file = format!("{}/../lessons/{slug}/lesson.md", env!("CARGO_MANIFEST_DIR"));
        assert!(std::path::Path::new(&file).exists(), "there is no lesson `{slug}`");
    }
}
