//! Every kind of text means the same after an editor, a web page, a terminal or a chat has had it.

use std::collections::BTreeMap;

use dagstep::TargetName::Thumb1;
use dagstep::dump::Dump;
use dagstep::lesson::Lesson;
use dagstep::run::Input;
use dagstep::view::Player;
use dagstep::{Request, TargetName, Text};

use crate::command_line::Folder;
use crate::compiled::compile;

const IR: &str = "; Halves a number.
define i32 @half(i32 %x) {
  %y = sdiv i32 %x, 2
  ret i32 %y
}
";

const DAG: &str = "; Adds a byte to four.
t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32,ch = load<(load (s8)), sext from i8> t0, t1, undef:i32
t3: i32 = add t2, Constant:i32<4>
t4: ch,glue = CopyToReg t2:1, Register:i32 $r0, t3
t5: ch = ARMISD::RET_GLUE t4, Register:i32 $r0, t4:1
";

const RULES: &str = "// This rounds the wrong way.
/// Shifts instead.
rule halve
  match    (sdiv x 2)
  rewrite  (sra x 1)
";

const LESSON: &str = "+++
format = 1
title = 'Two halves'
summary = 'One rule'
minutes = 1
input = 'in.ll'
+++

## The shift

```scene
rules = 'my.rules'
at = { phase = 'combine1', rule = 'halve' }
claims = [{ emits = 'asrs r0, r0, #1' }]
```

It is one [step](term:).
";

const GLOSSARY: &str = "## Step\n\nOne thing done.\n";

type Damage = fn(&str) -> String;

/// The fences come last, since a lesson, which is Markdown itself, is never put in one.
const DAMAGES: [Damage; 10] = [
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    |text| text.replace('\n', "\r"),
    |text| text.replace(' ', "\u{a0}"),
    |text| text.replace(' ', "\u{202f}").replace('\n', "\u{200b}\n"),
    |text| text.replace("  ", "\u{a0} "),
    coloured,
    |text| coloured(text).replace('\n', "\r\n").replace(' ', "\u{a0}"),
    |text| format!("```llvm\n{text}```\n"),
    |text| format!("  ~~~\r\n{text}  ~~~"),
    |text| coloured(&format!("```\n{text}```")).replace('\n', "\r"),
];

/// Each run of letters in a colour of its own, which puts codes inside tokens such as `%x` and `i32`.
fn coloured(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter);
    runs.map(|run| if run.starts_with(char::is_alphabetic) { format!("\u{1b}[1;32m{run}\u{1b}[0m") } else { run })
        .collect()
}

fn request(source: &str, rules: &str) -> Request {
    let mut request = Request::new(source, Thumb1);
    request.rules = rules.into();
    request
}

fn steps_and_assembly(request: &Request) -> (Vec<String>, String) {
    let trace = dagstep::trace(request);
    (trace.steps().map(|step| step.to_json()).collect(), trace.into_assembly().unwrap())
}

#[test]
fn ir_a_dag_and_rules_compile_as_the_clean_text_does() {
    assert!(dagstep::compile(&request(IR, RULES)).unwrap().contains("asrs\tr0, r0, #1"));
    for source in [IR, DAG] {
        let expected = steps_and_assembly(&request(source, RULES));
        for damage in DAMAGES {
            let request = request(&damage(source), &damage(RULES));
            assert_eq!(steps_and_assembly(&request), expected, "{request:?}");
        }
    }
}

#[test]
fn the_triple_still_chooses_the_target() {
    for damage in DAMAGES {
        let source = damage("target triple = @\n").replace('@', "\"armv7a-none-eabi\"");
        assert_eq!(dagstep::trace(&Request::new(&source, None)).target(), TargetName::Arm, "{source:?}");
    }
}

#[test]
fn a_log_reads_as_the_clean_text_does() {
    let read = |text: &str| {
        let dump = Dump::read(text).unwrap();
        (dump.svg(1).unwrap(), dump.unread().len())
    };
    for damage in DAMAGES {
        assert_eq!(read(&damage(DAG)), read(DAG), "{:?}", damage(DAG));
    }
}

#[test]
fn a_lesson_reads_as_the_clean_text_does() {
    let read = |damage: Damage| {
        let files = [("lesson.md", LESSON), ("glossary.md", GLOSSARY), ("in.ll", IR), ("my.rules", RULES)];
        let lesson = Lesson::parse(BTreeMap::from(files.map(|(name, text)| (name.into(), damage(text))))).unwrap();
        lesson.check().unwrap();
        let screen = lesson.screen(0).unwrap();
        (lesson.cover(), screen.prose, screen.step)
    };
    for &damage in &DAMAGES[..7] {
        assert_eq!(read(damage), read(str::to_owned), "{:?}", damage(LESSON));
    }
}

#[test]
fn an_error_points_at_the_word_in_the_text_as_it_was_given() {
    for (source, rules, line, column) in [
        (IR.replace("sdiv", "wrong"), RULES.to_owned(), 3, 8),
        (DAG.replace("add", "wrong"), RULES.to_owned(), 5, 11),
        (IR.to_owned(), RULES.replace("sra x", "sra wrong"), 5, 17),
    ] {
        for (index, damage) in DAMAGES.into_iter().enumerate() {
            let request = request(&damage(&source), &damage(&rules));
            let error = dagstep::compile(&request).unwrap_err();
            let text = if error.text == Text::Rules { &request.rules } else { &request.source };
            assert_eq!(&text[error.span.unwrap().range()], "wrong", "{text:?}");

            let line = if index < 7 { line } else { line + 1 };
            let (start, _) = error.positions(text).unwrap();
            assert_eq!((start.line, start.column), (line, column), "{text:?}");
            let rendered = error.render("file", text);
            assert!(rendered.contains(&format!("file:{line}:{column}\n")) && rendered.is_ascii(), "{rendered}");
        }
    }
}

#[test]
fn a_step_points_at_its_instruction_in_the_text_as_it_was_given() {
    for damage in DAMAGES {
        let source = damage(IR);
        let mut player = Player::new(request(&source, RULES));
        let step = player.trace().steps().find(|step| step.rule == Some("halve")).unwrap().step;
        let range = player.view(step).unwrap().source.unwrap();
        let units: Vec<u16> = source.encode_utf16().collect();
        let shown = String::from_utf16(&units[range.from as usize..range.to as usize]).unwrap();
        assert!(shown.starts_with('%') && shown.contains("sdiv") && shown.ends_with('2'), "{shown:?}");
    }
}

#[test]
fn a_string_constant_keeps_every_byte() {
    let raw = "```\n@s\u{a0}= constant [14 x i8] c\"\u{a0};\u{1b}[0m\u{feff}\r```\" ; \"\n```";
    let escaped = r#"@s = constant [14 x i8] c"\C2\A0;\1B[0m\EF\BB\BF\0D```""#;
    assert_eq!(dagstep::compile(&request(raw, "")).unwrap(), dagstep::compile(&request(escaped, "")).unwrap());
}

#[test]
fn words_around_a_fence_are_refused_and_not_dropped() {
    let error = dagstep::compile(&request(&format!("Try this:\n```llvm\n{IR}```\n"), "")).unwrap_err();
    assert!(error.message.contains("Markdown") && error.hint.unwrap().contains("only the block of code"));
}

#[test]
fn every_command_reads_utf16_in_either_byte_order() {
    let outputs = |encode: &dyn Fn(&str) -> Vec<u8>| {
        let mut folder = Folder::with("");
        for (name, text) in
            [("in.ll", IR), ("in.dag", DAG), ("my.rules", RULES), ("lesson.md", LESSON), ("glossary.md", GLOSSARY)]
        {
            folder = folder.and(name, encode(text));
        }
        ["compile - --rules my.rules", "compile in.dag", "view in.dag", "lesson check ."]
            .map(|command| folder.output(command))
    };
    let expected = outputs(&|text| text.into());
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let as_powershell_writes = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(outputs(&|text| as_powershell_writes(text).encode_utf16().flat_map(bytes_of).collect()), expected);
    }
}

#[test]
fn a_length_an_alignment_and_an_index_may_be_hexadecimal() {
    let source = |sixteen: &str, one: &str| {
        format!(
            "define i32 @f(i64 %n) {{
               %a = alloca [{sixteen} x i8], align {sixteen}
               store volatile i8 1, ptr %a, align {one}
               %b = extractvalue [2 x i32] [i32 3, i32 4], {one}
               ret i32 %b
             }}"
        )
    };
    assert_eq!(compile(&source("u0x10", "u0x01"), Thumb1, "").code(), compile(&source("16", "1"), Thumb1, "").code());
}

#[test]
fn is_constant_is_true_of_what_is_known_before_linking() {
    for (argument, expected) in [
        ("i32 5", "1"),
        ("i128 -1", "1"),
        ("ptr null", "1"),
        ("i32 undef", "1"),
        ("[2 x i32] [i32 1, i32 2]", "1"),
        ("i32 %x", "0"),
        ("ptr @f", "0"),
        ("{ i32, ptr } { i32 1, ptr @f }", "0"),
    ] {
        let source = format!(
            "define i32 @f(i32 %x) {{
               %k = call i1 @llvm.is.constant({argument})
               %r = zext i1 %k to i32
               ret i32 %r
             }}"
        );
        assert_eq!(compile(&source, Thumb1, "").result(&Input::new("f", vec!["5".into()])), expected, "{argument}");
    }
}
