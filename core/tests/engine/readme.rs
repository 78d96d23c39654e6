//! Each command under the README's "Five things to make happen" shows what the README says that it does.

use crate::command_line::Folder;

const README: &str = include_str!("../../../README.md");

#[test]
fn each_of_the_five_things_happens() {
    let section = README.split("\n## ").find(|section| section.starts_with("Five things")).unwrap();
    let lines: Vec<&str> = section.lines().map(str::trim).collect();
    let commands: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].starts_with("dagstep ")).collect();
    assert_eq!(section.matches("```sh").count(), 5);
    assert_eq!(commands.len(), 10);

    let folder = Folder::with("");
    for index in commands {
        let shown: Vec<&str> = lines[index + 1..].iter().map_while(|line| line.strip_prefix("# ")).collect();
        assert!(!shown.is_empty(), "the README does not say what `{}` prints", lines[index]);
        let ran = folder.shell(&format!("cd '{}/..' && {}", env!("CARGO_MANIFEST_DIR"), lines[index]));
        assert_eq!(ran.errors, "", "{}", lines[index]);

        // The README shows parts of the output, in order, with single spaces.
        let output = ran.output.split_whitespace().collect::<Vec<&str>>().join(" ");
        let mut rest = &output[..];
        for part in shown {
            let found = rest.split_once(part);
            (_, rest) = found.unwrap_or_else(|| panic!("`{}` does not print `{part}`:\n{}", lines[index], ran.output));
        }
    }
}
