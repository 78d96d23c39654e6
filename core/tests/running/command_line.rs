//! `dagstep run` and `dagstep check`, with their exit statuses.

use std::process::Command;

use crate::{HALF, WRONG_HALVING};

/// The status and what was printed, in a folder that holds `half.ll` and `halve.rules`.
fn dagstep(arguments: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("half.ll"), HALF).unwrap();
    std::fs::write(folder.path().join("halve.rules"), WRONG_HALVING).unwrap();
    let ran =
        Command::new(env!("CARGO_BIN_EXE_dagstep")).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    (ran.status.code().unwrap(), String::from_utf8([ran.stderr, ran.stdout].concat()).unwrap())
}

#[test]
fn run_prints_the_result_last() {
    assert_eq!(dagstep("run half.ll --function half --args -7"), (0, "-3\n".into()));
    assert_eq!(dagstep("run half.ll --args 1,2").0, 1);
    assert_eq!(dagstep("run half.ll --args 1 --sp 5").0, 1);
    assert_eq!(dagstep("run half.ll --args 1 --sp high").0, 2);
}

#[test]
fn check_exits_with_3_and_says_how_to_see_the_fault() {
    assert_eq!(dagstep("check half.ll"), (0, "no counterexample in 200 runs of 1 function; 0 more discarded\n".into()));
    let (status, text) = dagstep("check half.ll --rules halve.rules");
    assert!(status == 3 && text.contains("rule `halve`"), "{text}");

    let options = text.rsplit_once("`dagstep run`: ").unwrap().1.trim().replace('\'', "");
    let (status, text) = dagstep(&format!("run half.ll --rules halve.rules {options}"));
    assert!(status == 0 && text.ends_with("expected 0, actual -1.\n-1\n"), "{text}");
}
