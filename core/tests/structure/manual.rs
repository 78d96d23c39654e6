use std::path::Path;

use crate::sources::repository;

fn files_under(folder: &Path, found: &mut Vec<String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        found.push(path.to_str().unwrap().to_owned());
        if path.is_dir() {
            found.push(format!("{}/", path.to_str().unwrap()));
            files_under(&path, found);
        }
    }
}

#[test]
fn each_file_of_the_engine_that_the_manual_names_exists() {
    let mut files = Vec::new();
    for folder in ["core/src", "core/tests", "core/rules", "wasm/src", "wasm/tests", "wasm/tools"] {
        files.push(format!("/{folder}/"));
        files_under(&repository().join(folder), &mut files);
    }
    let mut named = Vec::new();
    for page in std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path()) {
        if page.extension().is_some_and(|extension| extension == "md") {
            let text = std::fs::read_to_string(page).unwrap();
            let is_path =
                |code: &&str| code.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter));
            let is_the_engines =
                |path: &&str| (path.ends_with(".rs") && path.contains('/')) || path.starts_with("core/src/");
            named.extend(text.split('`').filter(is_path).filter(is_the_engines).map(str::to_owned));
        }
    }
    assert!(named.len() > 50, "the search finds too little");
    named.retain(|path| !files.iter().any(|file| file.ends_with(&format!("/{path}"))));
    assert!(named.is_empty(), "{named:#?}");
}
