//! Replays every lesson in `lessons/`, and shows that the checker catches each kind of untruth.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dagstep::lesson::{Answer, Lesson, Prose, Tag};
use dagstep::{Request, TargetName};

const SOURCE: &str = "define i32 @f(i32 %x) {\n  %a = mul i32 %x, 8\n  %b = mul i32 %a, %x\n  ret i32 %b\n}";

const FRONT_MATTER: &str = r#"+++
format = 1
title = "Test"
summary = ""
minutes = 1
input = "in.ll"
nodes.eight = { op = "mul", from = "%a" }
nodes.square = { op = "mul", occurrence = 2 }
nodes.either = { op = "mul" }
+++
## Screen
"#;

fn parse(text: &str) -> Result<Lesson, String> {
    let files = [("lesson.md", text), ("in.ll", SOURCE)].map(|(name, text)| (name.to_owned(), text.to_owned()));
    Lesson::parse(BTreeMap::from(files)).map_err(|error| error.message)
}

fn lesson(screen: &str) -> Lesson {
    parse(&format!("{FRONT_MATTER}{screen}")).unwrap()
}

fn exercise(task: &str) -> Lesson {
    lesson(&format!("```exercise\nquestion = 'Q'\nhints = ['H']\nexplanation = 'E'\n{task}\n```"))
}

#[track_caller]
fn assert_fails(lesson: Lesson, words: &str) {
    let message = lesson.check().unwrap_err().message;
    assert!(message.starts_with("lesson.md:11: in \"Screen\"") && message.contains(words), "{message}");
}

#[test]
fn every_lesson_is_true_and_has_three_exercises() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../lessons")).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let name = |file: &Path| file.file_name().unwrap().to_str().unwrap().to_owned();
        let files = entries(&folder).map(|file| (name(&file), fs::read_to_string(file).unwrap()));
        let checked = Lesson::parse(files.collect()).and_then(|lesson| lesson.check().map(|()| lesson.cover()));
        assert!(checked.unwrap_or_else(|error| panic!("{}/{error}", folder.display())).exercises >= 3);
    }
}

#[test]
fn the_manuals_example_is_true() {
    let manual = include_str!("../../docs/lessons.md");
    let fenced = |opening: &str, closing: &str| manual.split(opening).nth(1).unwrap().split(closing).next().unwrap();
    let files = [("lesson.md", fenced("````markdown\n", "````")), ("scale.ll", fenced("```llvm\n", "```"))];
    let lesson = Lesson::parse(files.map(|(name, text)| (name.to_owned(), text.to_owned())).into()).unwrap();
    assert_eq!(lesson.check(), Ok(()));
}

#[test]
fn each_kind_of_claim_can_be_false() {
    for claim in [
        "subject = 'square'",
        "worklist = []",
        "next = 'square'",
        "pushed = ['eight']",
        "stayed = ['square']",
        "deleted = []",
        "line = { node = 'square', is = 'i32 = mul {eight}, {eight}' }",
        "count = { op = 'mul', is = 2 }",
        "visits = { node = 'square', times = 1 }",
        "rules = []",
        "fires = 'add-zero'",
        "assembly = ['bx lr']",
    ] {
        let scene = format!("```scene\nat = {{ kind = 'rewrite' }}\nclaims = [{{ {claim} }}]\n```");
        assert_fails(lesson(&scene), "a claim is false");
    }
}

#[test]
fn a_moment_or_a_node_that_is_not_there_is_an_error() {
    assert_fails(lesson("```scene\nat = { rule = 'add-zero' }\n```"), "no step by add-zero number 1 in combine1");
    assert_fails(lesson("```scene\ninput = 'lost.ll'\n```"), "no file lost.ll");
    assert_fails(lesson("[it](node:nobody)"), "has no `nobody`");
    assert_fails(lesson("[it](node:either)"), "2 nodes fit");
}

#[test]
fn an_unsound_exercise_is_an_error() {
    let pick = |rest: &str| exercise(&format!("[task.pick]\nat.kind = 'rewrite'\notherwise = 'No'\n{rest}"));
    assert_eq!(pick("solution = 'eight'\nwrong.square = 'No'").check(), Ok(()));
    assert_fails(pick("solution = 'square'"), "solution is wrong");
    assert_fails(pick("solution = 'eight'\nwrong.eight = 'No'"), "calls a right answer wrong");
    let goal = "goals = [{ claim.count = { op = 'mul', is = 2 }, otherwise = 'No' }]";
    assert_fails(exercise(&format!("[task.change]\nat = {{}}\nsolution = {{}}\n{goal}")), "starts out solved");
}

#[test]
fn a_changed_source_is_judged_by_what_the_engine_does_with_it() {
    let goal = "goals = [{ claim.count = { op = 'mul', is = 0 }, otherwise = 'No' }]";
    let lesson = exercise(&format!("[task.change]\nat.occurrence = -1\nsolution = {{}}\n{goal}"));
    let judge = |source: &str| lesson.judge(0, &Answer::Request(Request::new(source, TargetName::Thumb1))).unwrap();
    assert!(judge(&SOURCE.replace("%a, %x", "%a, 2")).proof.is_some());
    assert!(judge(SOURCE).proof.is_none());
    assert!(matches!(&judge("nonsense").reason[..], [Prose::Text(text)] if text.contains("does not compile")));
}

#[test]
fn html_stays_text_and_a_script_is_not_a_link() {
    let prose = lesson("<script>go()</script>\n\n[here](javascript:go())").screen(0).unwrap().prose;
    let element = |tag, child| Prose::Element { tag, children: vec![child] };
    let text = |text: &str| Prose::Text(text.to_owned());
    assert_eq!(prose[0], element(Tag::P, text("<script>go()</script>\n")));
    assert_eq!(prose[1], element(Tag::P, element(Tag::Span, text("here"))));
    assert_fails(lesson(&"> ".repeat(100)), "nested");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = format!("{FRONT_MATTER}```scene\nat.kind = 'rewrite'\n```\n\nSee\n[it](node:eight).\n");
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(parse(&saved).unwrap().screen(0), parse(&text).unwrap().screen(0));
}

#[test]
fn a_malformed_lesson_is_refused_with_its_line() {
    let error = |text: &str| parse(text).unwrap_err();
    assert!(error("## Screen").starts_with("lesson.md:1: a lesson starts with its front matter"));
    assert!(error("+++\nformat = 2\nnews = 1\n+++").contains("format 2"));
    assert!(
        error(&format!("{FRONT_MATTER}\n```scene\nshow = []\nshwo = []\n```"))
            .starts_with("lesson.md:15: unknown field")
    );
}
