//! Runs each `.ll` and `.dag` file below this folder as a test. `docs/testing.md` describes the format.
//!
//! `UPDATE_EXPECT=1 cargo test --test files` writes what the compiler does now into the files.

mod own_tests;
mod test_file;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use similar::{Algorithm, ChangeTag};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Compare,
    Refresh,
}

fn main() -> ExitCode {
    let mode = if std::env::var_os("UPDATE_EXPECT").is_some() { Mode::Refresh } else { Mode::Compare };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let files = files_below(&folder);
    assert!(!files.is_empty(), "there are no tests in {}", folder.display());

    let mut trials = own_tests::trials();
    for path in files {
        let name = path.strip_prefix(&folder).unwrap().display().to_string();
        trials.push(Trial::test(name, move || run(&path, mode)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(path: &Path, mode: Mode) -> Result<(), Failed> {
    let written = fs::read_to_string(path)?;
    let actual = test_file::refreshed(&written)?;
    if written.lines().eq(actual.lines()) {
        return Ok(());
    }
    if mode == Mode::Refresh {
        return Ok(fs::write(path, actual)?);
    }
    let advice = "The answers are still right. To accept this, run `UPDATE_EXPECT=1 cargo test --test files`.";
    Err(format!("{}{advice}", difference(&written, &actual)).into())
}

/// The lines that would go and come, each with its number.
fn difference(old: &str, new: &str) -> String {
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();
    let mut text = String::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        for change in operation.iter_changes(&old, &new) {
            if change.tag() != ChangeTag::Equal {
                let number = 1 + change.old_index().or(change.new_index()).unwrap();
                text += &format!("{number:4} {}{}\n", change.tag(), change.value());
            }
        }
    }
    text
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_below(&path));
        } else if path.extension().is_some_and(|extension| extension == "ll" || extension == "dag") {
            files.push(path);
        }
    }
    files.sort();
    files
}
