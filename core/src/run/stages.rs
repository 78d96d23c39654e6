//! A function as it stands at the end of each phase, found by replaying its steps.

use std::rc::Rc;

use super::graph::{BlockCode, FunctionCode};
use crate::request::Phase;
use crate::trace::replay::State;
use crate::trace::{Delta, FunctionRecord, Step};

/// The phases after which `graph` can run a function. After `finish`, the emulator does.
pub const STAGES: [Phase; 10] = [
    Phase::Build,
    Phase::Combine1,
    Phase::LegalizeTypes,
    Phase::CombineLt,
    Phase::Legalize,
    Phase::Combine2,
    Phase::Isel,
    Phase::Sched,
    Phase::Expand,
    Phase::Regalloc,
];

pub fn stage_of(phase: Phase) -> Option<usize> {
    STAGES.iter().position(|stage| *stage == phase)
}

impl Step {
    pub(super) fn changes_graph(&self) -> bool {
        self.deltas.iter().any(|delta| matches!(delta, Delta::Graph(_)))
    }

    pub(super) fn changes_code(&self) -> bool {
        self.deltas.iter().any(|delta| matches!(delta, Delta::Code(_)))
    }
}

/// One for each of `STAGES`. A block that a phase left alone, or never reached, is shared with the stage before.
pub fn replay(record: &FunctionRecord, steps: &[Step]) -> Vec<FunctionCode> {
    let frame = Rc::new(record.frame.clone());
    let empty = |phase: Phase| {
        let jump_tables = record.jump_tables.get(&phase.max(Phase::Sched)).cloned().unwrap_or_default().into();
        FunctionCode {
            frame: frame.clone(),
            jump_tables,
            address_labels: record.address_labels.as_slice().into(),
            blocks: Vec::new(),
        }
    };
    let mut stages = Vec::from(STAGES.map(empty));
    let mut state = State::default();
    for group in steps.chunk_by(|a, b| (a.phase, a.dag_block()) == (b.phase, b.dag_block())) {
        let phase = group[0].phase;
        let Some(stage) = stage_of(phase) else { continue };
        for step in group {
            state.apply(step);
        }
        let leaves_dag = phase < Phase::Sched;
        if !group.iter().any(if leaves_dag { Step::changes_graph } else { Step::changes_code }) {
            continue;
        }
        if let Some(block) = group[0].dag_block() {
            let dag = if leaves_dag { Some(state.dag.clone()) } else { None };
            let code = BlockCode::new(state.code.insts(block).to_vec(), dag);
            for later in &mut stages[stage..] {
                later.blocks.truncate(block.index());
                later.blocks.push(code.clone());
            }
        } else {
            let blocks: Vec<Rc<BlockCode>> =
                state.code.blocks.iter().map(|block| BlockCode::new(block.insts.clone(), None)).collect();
            for later in &mut stages[stage..] {
                later.blocks.clone_from(&blocks);
            }
        }
    }
    stages
}

/// Whether the phase at `stage` changed anything.
pub fn differs_from_previous(stages: &[FunctionCode], stage: usize) -> bool {
    let blocks = |stage: usize| stages[stage].blocks.iter().map(Rc::as_ptr);
    stage == 0 || !blocks(stage).eq(blocks(stage - 1))
}
