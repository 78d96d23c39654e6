//! `dagstep lesson check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use dagstep::lesson::{Lesson, Neighbours};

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
    let folders = if is_lesson(path) { vec![path.to_owned()] } else { entries(path, is_lesson)? };
    if folders.is_empty() {
        return Err(Failure(format!("error: there is no lesson.md in {}, or in any folder in it", path.display())));
    }
    let neighbours = neighbours_of(&folders[0])?;
    let mut exercises = 0;
    for folder in &folders {
        exercises += check_one(folder, &neighbours)?;
    }
    print([format!("{} lessons, {exercises} exercises checked", folders.len())])?;
    Ok(ExitCode::SUCCESS)
}

fn is_lesson(folder: &Path) -> bool {
    folder.join("lesson.md").is_file()
}

/// Gives the number of its exercises.
fn check_one(folder: &Path, neighbours: &Neighbours) -> Result<usize, Failure> {
    let text = read(&folder.join("lesson.md"))?;
    let mut files = BTreeMap::new();
    for path in files_within(folder)? {
        // Pictures and the like are never read.
        if text.contains(&format!("{path}\"")) || text.contains(&format!("{path}'")) {
            let contents = read(&folder.join(&path))?;
            files.insert(path, contents);
        }
    }
    // The lesson's own entries come last, and so count for more.
    let mut glossary = String::new();
    for path in [folder.join("../glossary.md"), folder.join("glossary.md")] {
        if path.is_file() {
            glossary += &(read(&path)? + "\n\n");
        }
    }
    files.insert("glossary.md".to_owned(), glossary);
    files.insert("lesson.md".to_owned(), text);

    let in_folder = |error| Failure(format!("error: {}/{error}", folder.display()));
    let lesson = Lesson::parse(files).map_err(in_folder)?.among(neighbours.clone());
    lesson.check().map_err(in_folder)?;
    Ok(lesson.cover().exercises)
}

/// The lessons in the same folder as this one, which it may link to.
fn neighbours_of(lesson: &Path) -> Result<Neighbours, Failure> {
    let mut neighbours = Neighbours::new();
    for folder in entries(&lesson.join(".."), is_lesson)? {
        // What is wrong with a neighbour is reported when it has its own turn.
        let text = read(&folder.join("lesson.md")).unwrap_or_default();
        let parsed = Lesson::parse([("lesson.md".to_owned(), text)].into());
        neighbours.insert(name_of(&folder), parsed.ok().map(|lesson| lesson.cover().screens.len()));
    }
    Ok(neighbours)
}

/// The paths, such as `inputs/a.ll`, of the files in a folder and in those below it. Hidden folders are passed over.
fn files_within(folder: &Path) -> Result<Vec<String>, Failure> {
    let mut paths: Vec<String> = entries(folder, Path::is_file)?.iter().map(|file| name_of(file)).collect();
    for inner in entries(folder, |path| path.is_dir() && !path.is_symlink())? {
        let name = name_of(&inner);
        if !name.starts_with('.') {
            paths.extend(files_within(&inner)?.iter().map(|path| format!("{name}/{path}")));
        }
    }
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let listed: std::io::Result<Vec<PathBuf>> =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.map_err(|error| Failure(format!("error: cannot read {}: {error}", folder.display())))?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}
