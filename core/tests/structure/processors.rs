use crate::sources::{Source, sources};

/// Whether a word is one of ARM's registers, or of its names for nodes, flags and library routines. `sp` is not
/// among them, since nearly every processor calls its stack pointer that.
fn is_arms(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_numbered_register =
        word.strip_prefix('r').and_then(|number| number.parse::<u8>().ok()).is_some_and(|number| number < 16);
    is_numbered_register
        || word == "lr"
        || ["armisd", "cpsr", "apsr", "nzcv", "aeabi"].iter().any(|name| word.contains(name))
}

fn mentions_of_arm(source: &Source) -> Vec<String> {
    let mut mentions = Vec::new();
    for (line, number) in source.code.lines().zip(1..) {
        let mut words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter));
        // With hyphens it is the name of a lesson or a rule.
        if words.any(|word| !word.contains('-') && is_arms(word)) || line.contains("targets::arm") {
            mentions.push(format!("{}:{number}: {}", source.path, line.trim()));
        }
    }
    mentions
}

#[test]
fn only_arms_own_folder_names_its_registers_nodes_and_routines() {
    let mut files = sources("core/src", &["rs", "rules"]);
    files.extend(sources("core/rules", &["rules"]));
    files.extend(sources("wasm/src", &["rs"]));
    files.extend(sources("www/src", &["ts", "tsx", "css"]));
    let (arms, generic): (Vec<Source>, Vec<Source>) =
        files.into_iter().partition(|file| file.path.starts_with("core/src/targets/arm/"));
    assert!(arms.iter().flat_map(mentions_of_arm).count() > 100, "the search finds too little where there is much");
    let mentions: Vec<String> = generic.iter().flat_map(mentions_of_arm).collect();
    assert!(mentions.is_empty(), "{mentions:#?}");
}

#[test]
fn names_count_in_code_and_in_strings_but_not_in_comments() {
    let count = |code: &str| mentions_of_arm(&Source::new("file.rs", code)).len();
    for code in
        ["op == \"ARMISD::CMP\"", "call(\"__aeabi_idiv\")", "format!(\"$r12\")", "save(LR)", "use crate::targets::arm;"]
    {
        assert_eq!(count(code), 1, "{code}");
    }
    assert_eq!(count("/// As in `adds r0, r1`.\nlet arm = rr0 + r64;\nlink(\"cpsr-clone\");"), 0);
}
