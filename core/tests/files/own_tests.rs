//! That a file test can fail, and that refreshing it approves only right answers.

use std::fs;

use libtest_mimic::{Failed, Trial};
use tempfile::NamedTempFile;

use crate::{Mode, run};

const DOUBLE: &str = "define i32 @double(i32 %n) {\n  %r = mul i32 %n, 2\n  ret i32 %r\n}\n";

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("a_stale_file_fails_until_it_is_refreshed", a_stale_file_fails_until_it_is_refreshed),
        Trial::test("refreshing_approves_no_wrong_answer", refreshing_approves_no_wrong_answer),
        Trial::test("a_file_that_compares_nothing_fails", a_file_that_compares_nothing_fails),
    ]
}

/// The failure if there is one, and what the file holds afterwards.
fn outcome(text: &str, mode: Mode) -> (Option<String>, String) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let failure = run(file.path(), mode).err().map(|failed| failed.message().unwrap().to_owned());
    (failure, fs::read_to_string(&file).unwrap())
}

fn a_stale_file_fails_until_it_is_refreshed() -> Result<(), Failed> {
    let with = |code: &str| format!("{DOUBLE}; SETTINGS: --target arm\n; ASSEMBLY:\n{code}; A remark.\n");
    let stale = with(";     nop\n");
    let fresh = with(";   double:\n;     lsl r0, r0, #1\n;     bx lr\n");

    let (failure, after) = outcome(&stale, Mode::Compare);
    assert!(failure.unwrap().contains("-;     nop"));
    assert_eq!(after, stale);
    assert_eq!(outcome(&stale, Mode::Refresh), (None, fresh.clone()));
    assert_eq!(outcome(&fresh, Mode::Compare), (None, fresh));
    Ok(())
}

fn refreshing_approves_no_wrong_answer() -> Result<(), Failed> {
    let text = "declare void @fill(ptr, ptr)
define void @f() {
  %record = alloca [32 x i8], align 32
  %field = getelementptr i8, ptr %record, i32 24
  store volatile i8 1, ptr %field
  call void @fill(ptr %record, ptr %field)
  ret void
}
; SETTINGS: --target arm --set stack-realign=ignore
; ASSEMBLY:
";
    let (failure, after) = outcome(text, Mode::Refresh);
    assert!(failure.unwrap().contains("wrong answer"));
    assert_eq!(after, text);
    assert_eq!(outcome(&text.replace("=ignore", "=realign"), Mode::Refresh).0, None);
    Ok(())
}

fn a_file_that_compares_nothing_fails() -> Result<(), Failed> {
    for (source, comments, words) in [
        (DOUBLE, "", "no line starts with"),
        (DOUBLE, "; SETTINGS:\n; ASEMBLY:", "must come next"),
        (DOUBLE, "; STEPS:\n; SETTINGS:\n; STEPS:", "must come first"),
        (DOUBLE, "; SETTINGS:\n; STEPS: no-such-rule", "neither a rule nor a kind"),
        (DOUBLE, "; SETTINGS: --set ldm=maybe\n; STEPS:", "cannot be `maybe`"),
        ("define void @f() { unreachable }\n", "; SETTINGS:\n; STEPS:", "not every function could be run"),
    ] {
        let failure = outcome(&format!("{source}{comments}"), Mode::Refresh).0.unwrap();
        assert!(failure.contains(words), "{failure}");
    }
    Ok(())
}
