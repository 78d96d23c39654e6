//! Changes a text by whole words and lines. A changed byte nearly always ends in the lexer, and these get further.

use fastrand::Rng;

const EDGES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "7",
    "8",
    "16",
    "24",
    "31",
    "32",
    "33",
    "63",
    "64",
    "65",
    "128",
    "255",
    "256",
    "512",
    "4096",
    "65536",
    "2147483647",
    "2147483648",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "18446744073709551616",
];

/// As libFuzzer wants it: `data` holds `size` bytes, and the result's size is returned.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty() && random.u32(0..4) > 0);
    match text.map(|text| changed(text, &mut random)).filter(|text| text.len() <= most) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

fn changed(text: &str, random: &mut Rng) -> String {
    if random.u32(0..5) == 0 {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let [one, other] = [(); 2].map(|()| random.usize(..lines.len()));
        match random.u32(0..3) {
            0 => _ = lines.remove(one),
            1 => lines.insert(one, lines[other]),
            _ => lines.swap(one, other),
        }
        return lines.concat();
    }
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let Some(old) = random.choice(words.iter().copied()) else { return text.into() };
    // In a word such as `i32` or `t7`, only the number changes.
    let stem = old.trim_end_matches(|c: char| c.is_ascii_digit());
    let new = if stem != old && random.bool() {
        format!("{stem}{}", EDGES[random.usize(..EDGES.len())])
    } else {
        let alike: Vec<&str> = words.iter().copied().filter(|word| stem == old || word.starts_with(stem)).collect();
        alike[random.usize(..alike.len())].into()
    };
    // A type or a name that changes everywhere often leaves the text valid.
    if stem != old && random.u32(0..3) == 0 {
        return text.replace(old, &new);
    }
    let at = old.as_ptr().addr() - text.as_ptr().addr();
    [&text[..at], &new, &text[at + old.len()..]].concat()
}
