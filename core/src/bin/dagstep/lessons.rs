//! `dagstep lesson check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use dagstep::lesson::Lesson;

use crate::Failure;
use crate::commands::Outcome;
use crate::input::read;
use crate::output::print;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Replay each screen, and verify its claims and the solutions of its exercises
    Check {
        /// A lesson's folder, or a folder of them
        path: PathBuf,
    },
}

pub fn check(path: &Path) -> Outcome {
    let is_lesson = |folder: &Path| folder.join("lesson.md").is_file();
    let folders = if is_lesson(path) { vec![path.to_owned()] } else { entries(path, is_lesson)? };
    if folders.is_empty() {
        return Err(Failure(format!("error: there is no lesson.md in {}, or in any folder in it", path.display())));
    }
    let mut exercises = 0;
    for folder in &folders {
        exercises += check_one(folder)?;
    }
    print([format!("{} lessons, {exercises} exercises checked", folders.len())])?;
    Ok(ExitCode::SUCCESS)
}

/// Gives the number of its exercises.
fn check_one(folder: &Path) -> Result<usize, Failure> {
    let mut files = BTreeMap::new();
    for file in entries(folder, Path::is_file)? {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.insert(name, read(&file)?);
    }
    // The lesson's own entries come last, and so count for more.
    let shared = folder.join("../glossary.md");
    if shared.is_file() {
        files.entry("glossary.md".to_owned()).or_default().insert_str(0, &(read(&shared)? + "\n\n"));
    }
    let checked = Lesson::parse(files).and_then(|lesson| lesson.check().map(|()| lesson.cover().exercises));
    checked.map_err(|error| Failure(format!("error: {}/{error}", folder.display())))
}

fn entries(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let listed: std::io::Result<Vec<PathBuf>> =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.map_err(|error| Failure(format!("error: cannot read {}: {error}", folder.display())))?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}
