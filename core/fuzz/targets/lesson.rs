//! A `lesson.md`, parsed and checked. A line before it names the folder of `lessons/` that has its other files.

#![no_main]

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use dagstep::lesson::Lesson;

/// The folder's name, and its files by theirs.
type Folder = (String, BTreeMap<String, String>);

static FOLDERS: LazyLock<Vec<Folder>> = LazyLock::new(|| {
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let read = |path: &Path| (name(path), std::fs::read_to_string(path).unwrap());
    let lessons = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../lessons");
    let files = |folder: &Path| entries(folder).chain([lessons.join("glossary.md")]).map(|file| read(&file)).collect();
    entries(&lessons).filter(|path| path.is_dir()).map(|folder| (name(&folder), files(&folder))).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (folder, markdown) = text.split_once('\n').unwrap_or(("", text));
    let mut files = FOLDERS.iter().find(|(name, _)| name == folder).map(|(_, files)| files.clone()).unwrap_or_default();
    files.insert("lesson.md".into(), markdown.into());
    let _ = Lesson::parse(files).and_then(|lesson| lesson.check().map(|()| lesson.cover()));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
