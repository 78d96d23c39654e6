//! Makes a failing function small, by generating it again with more and more of its parts left out.
//! What comes out is as free of undefined behaviour as what went in.

use std::mem::discriminant;
use std::path::Path;

use crate::generate;
use crate::judge::{Judge, Problem};

const MOST_TRIALS: u32 = 200;

/// Returns a report that names the file.
pub fn and_save(judge: &Judge, seed: u32, mut problem: Problem) -> String {
    let mut left_out = Vec::new();
    let mut best = generate::function(seed, &left_out);
    let (mut chunk, mut trials) = (best.parts.len().div_ceil(2).max(1), 0);
    while trials < MOST_TRIALS {
        // From the end, since nothing before a part depends on it.
        let (before, mut end) = (left_out.len(), best.parts.len());
        while end > 0 && trials < MOST_TRIALS {
            let start = end.saturating_sub(chunk);
            let fewer = [&left_out, &best.parts[start..end]].concat();
            let smaller = generate::function(seed, &fewer);
            trials += 1;
            if let Err(new) = judge.compare(&smaller.program)
                && discriminant(&new) == discriminant(&problem)
            {
                (best, left_out, problem) = (smaller, fewer, new);
            }
            end = start.min(best.parts.len());
        }
        if chunk == 1 && left_out.len() == before {
            break;
        }
        chunk = (chunk / 2).max(1);
    }

    let target: &str = judge.target().into();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}-{target}.ll"));
    std::fs::write(&file, best.program.to_file()).unwrap();
    format!("seed {seed} on {target}: {problem}\n  shrunk to {}", file.display())
}
