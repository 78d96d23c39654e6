//! The product's own code, without its tests and comments.

use std::path::{Path, PathBuf};

pub struct Source {
    /// From the top of the repository.
    pub path: String,
    pub code: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Every file under `folder` that has one of these extensions.
pub fn sources(folder: &str, extensions: &[&str]) -> Vec<Source> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(repository().join(folder)).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let path = format!("{folder}/{name}");
        if stem == "tests" || stem.ends_with("_tests") || stem.ends_with("_test") {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            found.extend(sources(&path, extensions));
        } else if extensions.contains(&extension) {
            found.push(Source::new(&path, &std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
    found.sort_by(|one, other| one.path.cmp(&other.path));
    found
}

impl Source {
    /// A comment that follows code on its line is kept, which can only make a check stricter.
    pub fn new(path: &str, text: &str) -> Source {
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let is_comment = |line: &str| ["//", "/*", "* ", "*/"].iter().any(|start| line.trim_start().starts_with(start));
        let code = before_tests.lines().map(|line| if is_comment(line) { "" } else { line });
        Source { path: path.to_owned(), code: code.collect::<Vec<_>>().join("\n") }
    }

    /// As `path:line`.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, 1 + self.code[..offset].matches('\n').count())
    }
}
