//! `-o` loses nothing, and a stream that cannot be written is a failure and no panic.

use crate::command_line::{Folder, SOURCE};

const RULES: &str = "rule mine match (add x x) rewrite (shl x 1)";

fn folder() -> Folder {
    Folder::with(SOURCE).and("my.rules", RULES).and("out.s", "old")
}

#[track_caller]
fn printed(folder: &Folder, script: &str) -> String {
    let ran = folder.shell(script);
    assert_eq!((ran.status, &*ran.errors), (0, ""), "{script}");
    ran.output
}

#[test]
fn no_input_is_written_over_under_any_name() {
    let folder = folder();
    printed(&folder, "ln -s in.ll soft && ln in.ll hard && ln -s . here && ln -s my.rules rules");
    for arguments in [
        "in.ll -o in.ll",
        "in.ll -o ./here/in.ll",
        "in.ll -o soft",
        "soft -o in.ll",
        "in.ll -o hard",
        "- -o in.ll",
        "/dev/stdin -o in.ll",
        "in.ll -o /dev/stdout >> in.ll",
        "in.ll --rules my.rules -o my.rules",
        "in.ll --rules - -o rules < my.rules",
    ] {
        let ran = folder.shell(&format!("dagstep compile {arguments}"));
        assert!(ran.status == 1 && ran.errors.contains("would destroy the input"), "{arguments}: {}", ran.errors);
        assert_eq!([folder.read("in.ll"), folder.read("my.rules")], [SOURCE, RULES], "{arguments}");
    }
}

#[test]
fn a_write_that_fails_part_way_leaves_the_old_file_and_no_other() {
    let functions: String = (0..20).map(|n| format!("define void @f{n}() {{ ret void }}\n")).collect();
    let folder = Folder::with(&functions).and("out.s", "old");
    for name in ["out.s", "new.s"] {
        let ran = folder.shell(&format!("trap '' XFSZ; ulimit -f 1; dagstep compile in.ll -o {name}"));
        assert!(ran.status == 1 && ran.errors.contains(&format!("cannot write {name}")), "{}", ran.errors);
        assert_eq!(printed(&folder, "ls -A; cat out.s"), "in.ll\nout.s\nold");
    }
}

#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    let folder = folder();
    printed(&folder, "mkdir sub && ln -s ../out.s sub/old && ln -s ../new.s sub/new && chmod 640 out.s");
    printed(&folder, "umask 022; dagstep compile in.ll -o sub/old && dagstep compile in.ll -o sub/new");
    assert_eq!(printed(&folder, "stat -c %a out.s new.s; readlink sub/old sub/new"), "640\n644\n../out.s\n../new.s\n");
    assert!(folder.read("out.s").contains("double:") && folder.read("new.s") == folder.read("out.s"));
}

#[test]
fn devices_pipes_and_descriptors_are_written_where_they_are() {
    let folder = folder();
    let assembly = printed(&folder, "dagstep compile in.ll -o plain.s && cat plain.s");
    assert_eq!(printed(&folder, "dagstep compile in.ll -o /dev/stdout"), assembly);
    assert_eq!(printed(&folder, "dagstep compile /dev/null -o /dev/null && test -c /dev/null"), "");
    let appended = printed(&folder, "dagstep compile in.ll -o /dev/stdout >> out.s; cat out.s");
    assert_eq!(appended, format!("old{assembly}"));
    assert_eq!(printed(&folder, "mkfifo pipe; dagstep compile in.ll -o pipe & cat pipe; test -p pipe"), assembly);
}

#[test]
fn a_full_or_closed_stream_changes_no_status_unless_the_output_is_lost() {
    let folder = folder().and("near.ll", format!("target triple = \"thumbv7em-none-eabi\"\n{SOURCE}"));
    assert!(folder.run("compile near.ll").errors.starts_with("note: "));
    for (command, status) in [
        ("compile missing.ll", 1),
        ("compile my.rules", 1),
        ("view in.ll", 1),
        ("lesson check .", 1),
        ("compile --no-such-option", 2),
        ("view in.ll --compare 1,2 --format svg", 2),
        ("compile near.ll", 0),
    ] {
        for redirection in ["2>/dev/full", "2>&-", "2>&- >&-"] {
            assert_eq!(folder.shell(&format!("dagstep {command} {redirection}")).status, status, "{command}");
        }
    }
    for command in ["compile in.ll", "compile in.ll -o /dev/stdout", "trace in.ll", "switches", "--help", "--version"] {
        let ran = folder.shell(&format!("dagstep {command} >/dev/full"));
        assert!(ran.status == 1 && ran.errors.starts_with("error: cannot write"), "{command}: {}", ran.errors);
        assert_eq!(folder.shell(&format!("dagstep {command} >/dev/full 2>&1")).status, 1, "{command}");
    }
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let functions: String = (0..200).map(|n| format!("define void @f{n}() {{ ret void }}\n")).collect();
    let ran = Folder::with(&functions).shell("{ dagstep trace in.ll --json; echo $? >&2; } | head -c 1");
    assert_eq!((&*ran.output, &*ran.errors), ("{", "0\n"));
}
