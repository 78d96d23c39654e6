//! Decides where the constants go that are loaded from among the code.

use super::relax::SizedInstr;
use crate::machine::MachineOperand;
use crate::target::machine::{ConstantPool, MachineTarget};

const WORD_BYTES: u32 = 4;

/// One run of constants. LLVM calls it an island.
pub struct Island<'a> {
    /// It comes after this many of the function's instructions, and serves those since the island before.
    pub after: usize,
    pub literals: Vec<&'a MachineOperand>,
    /// The most room that it takes.
    pub bytes: u32,
}

/// Lets constants wait as long as they can, and best of all for a place that control cannot reach.
pub fn place_islands<'a>(code: &[SizedInstr<'a>], target: &dyn MachineTarget) -> Vec<Island<'a>> {
    let Some(&ConstantPool { reach, overhead, .. }) = target.constant_pool() else { return Vec::new() };
    // From the start of each instruction to the next place that control cannot reach.
    let mut to_gap = vec![0; code.len() + 1];
    for (at, sized) in code.iter().enumerate().rev() {
        to_gap[at] = sized.size + if sized.inst.is_barrier() { 0 } else { to_gap[at + 1] };
    }
    // How far a load may lie before the first word, if its constant comes after this many others.
    let reach_past = |words: usize| i64::from(reach) - i64::from(WORD_BYTES) * words as i64;

    let mut islands = Vec::new();
    let mut waiting = Vec::new();
    // How many more bytes may pass before the first of the waiting words.
    let mut slack = i64::MAX;
    for (at, sized) in code.iter().enumerate() {
        if let Some(literal) = target.literal(sized.inst)
            && !waiting.contains(&literal)
        {
            slack = slack.min(reach_past(waiting.len()));
            waiting.push(literal);
        }
        if waiting.is_empty() {
            continue;
        }
        slack -= i64::from(sized.size);
        // There must be room for the next instruction, and for its own constant to be the last word.
        let can_wait = code.get(at + 1).is_some_and(|next| {
            let to_next_chance = if sized.inst.is_barrier() { to_gap[at + 1] } else { next.size };
            slack >= i64::from(to_next_chance + overhead)
                && reach_past(waiting.len()) >= i64::from(next.size + overhead)
        });
        if !can_wait {
            let bytes = overhead + WORD_BYTES * waiting.len() as u32;
            islands.push(Island { after: at + 1, literals: std::mem::take(&mut waiting), bytes });
            slack = i64::MAX;
        }
    }
    islands
}
