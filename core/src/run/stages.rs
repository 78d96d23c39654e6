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
        FunctionCode { frame: frame.clone(), jump_tables, blocks: Vec::new() }
    };
    let mut stages = Vec::from(STAGES.map(empty));
    let mut state = State::default();
    for chapter in steps.chunk_by(|a, b| (a.phase, a.dag_block()) == (b.phase, b.dag_block())) {
        let Some(stage) = stage_of(chapter[0].phase) else { continue };
        chapter.iter().for_each(|step| state.apply(step));
        let blocks = || state.code.blocks.iter().map(|block| BlockCode::new(block.insts.clone(), None));
        match (chapter[0].dag_block(), chapter[0].phase) {
            (Some(_), Phase::Sched) if !chapter.iter().any(Step::changes_code) => {}
            (Some(block), phase) if phase == Phase::Sched || chapter.iter().any(Step::changes_graph) => {
                let code = BlockCode::new(
                    state.code.insts(block).to_vec(),
                    (phase != Phase::Sched).then(|| state.dag.clone()),
                );
                for later in &mut stages[stage..] {
                    later.blocks.truncate(block.index());
                    later.blocks.push(code.clone());
                }
            }
            (None, _) if chapter.iter().any(Step::changes_code) => {
                let blocks: Vec<Rc<BlockCode>> = blocks().collect();
                stages[stage..].iter_mut().for_each(|later| later.blocks.clone_from(&blocks));
            }
            _ => {}
        }
    }
    stages
}

/// Whether the phase at `stage` changed anything.
pub fn differs_from_previous(stages: &[FunctionCode], stage: usize) -> bool {
    let blocks = |stage: usize| stages[stage].blocks.iter().map(Rc::as_ptr);
    stage == 0 || !blocks(stage).eq(blocks(stage - 1))
}
