//! Where a learner finds each built-in rule in LLVM's source. The table is `counterparts.txt`.

use serde::Serialize;

use crate::request::TargetName;

const TABLE: &str = include_str!("counterparts.txt");

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Counterpart {
    /// LLVM's functions that do the same, or for a pattern its instructions.
    pub names: Vec<&'static str>,
    /// The file that defines the instructions.
    pub file: Option<&'static str>,
}

/// The rows that hold for a target: each rule's name, with its counterpart.
pub fn counterparts(target: TargetName) -> Vec<(&'static str, Counterpart)> {
    let target: &str = target.into();
    let mut rows = Vec::new();
    let mut is_for_target = true;
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(targets) = line.strip_prefix('[') {
            is_for_target = targets.split([' ', ']']).any(|name| name == target);
        } else if is_for_target {
            let (words, file) = line.split_once(" in ").map_or((line, None), |(words, file)| (words, Some(file)));
            let mut names: Vec<&str> = words.split_whitespace().collect();
            let rule = names.remove(0);
            rows.push((rule, Counterpart { names, file }));
        }
    }
    rows
}

impl std::fmt::Display for Counterpart {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.names.join(", "))?;
        match self.file {
            Some(file) => write!(f, " in {file}"),
            None => Ok(()),
        }
    }
}
