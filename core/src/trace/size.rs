//! Roughly how many bytes a step takes, for the limit on a recording.
//!
//! The sizes are those of a 64-bit machine, written out so that wasm refuses just what native code does.

use std::sync::Arc;

use super::{Delta, Fact, RegisterEdit, Step};
use crate::dag::Edit;
use crate::machine::CodeEdit;

const STEP: usize = 120;
const SENTENCE: usize = 28;
const FACT: usize = 24;
const TEXT: usize = 16;
const DELTA: usize = 32;
const NODE: usize = 160;
const INST: usize = 128;
const HOLDINGS: usize = 128;

impl Step {
    pub(super) fn bytes(&self) -> usize {
        let facts: usize = self.evidence.iter().flat_map(|sentence| &sentence.facts).map(Fact::bytes).sum();
        let deltas: usize = self.deltas.iter().map(Delta::bytes).sum();
        STEP + SENTENCE * self.evidence.len() + facts + deltas
    }
}

impl Fact {
    fn bytes(&self) -> usize {
        FACT + match self {
            Fact::Values(values) | Fact::Path(values) => 8 * values.len(),
            // Text that is shared, such as a rule's, is there anyway.
            Fact::Text(text) if Arc::strong_count(text) == 1 => TEXT + text.len(),
            _ => 0,
        }
    }
}

impl Delta {
    fn bytes(&self) -> usize {
        DELTA
            + match self {
                Delta::Graph(Edit::Create(..) | Edit::Morph(..)) => NODE,
                Delta::Code(CodeEdit::Splice { inserted, .. }) => INST * inserted.len(),
                Delta::Registers(RegisterEdit::Enter(block)) => {
                    INST * (1 + block.insts.len()) + 4 * block.live_out.len()
                }
                Delta::Registers(RegisterEdit::Hold { .. }) => HOLDINGS,
                _ => 0,
            }
    }
}
