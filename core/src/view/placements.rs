//! Gives each step one placement of its boxes, however the learner got there.
//!
//! A placement follows from the one before it, so it depends on the block's history. To bound the wait
//! after a jump, that history is cut at keyframes, where the graph is laid out afresh. The trace alone
//! decides where they are. A small graph has only one: the end of `build`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::change::{graph_edits, replacements};
use super::layout::Placement;
use super::picture::Picture;
use super::timeline::Chapter;
use crate::dag::Edit;
use crate::request::Phase;
use crate::trace::Step;
use crate::trace::replay::{Replay, State};

/// The work allowed between two keyframes, as the sum of the graph's sizes at each change.
const WORK_BETWEEN_KEYFRAMES: usize = 12_000;
/// A keyframe reshuffles the picture, which even in a huge graph must be rare.
const FEWEST_CHANGES_BETWEEN_KEYFRAMES: usize = 24;

#[derive(Debug, Default)]
pub struct Placements {
    keyframes: Vec<usize>,
    /// Where the learner has asked for the picture to be tidied.
    tidied: BTreeSet<usize>,
    run: Option<Run>,
}

/// The placements from one keyframe on, as far as anyone has asked for them.
#[derive(Debug)]
struct Run {
    keyframe: usize,
    placements: Vec<Rc<Placement>>,
    state: State,
    is_tidy: bool,
}

impl Placements {
    pub fn new(steps: &[Step], chapters: &[Chapter]) -> Placements {
        let (mut keyframes, mut nodes, mut work) = (Vec::new(), 0, 0);
        for chapter in chapters.iter().filter(|chapter| steps[chapter.start].phase.has_dag()) {
            let is_build = steps[chapter.start].phase == Phase::Build;
            nodes = if is_build { 0 } else { nodes };
            for index in chapter.clone() {
                let edits = || graph_edits(&steps[index]);
                nodes += edits().filter(|edit| matches!(edit, Edit::Create(..))).count();
                nodes -= edits().filter(|edit| matches!(edit, Edit::Delete(_))).count();
                work += edits().next().map_or(0, |_| nodes);
                // A phase's start is the better place, since the picture is tidied there anyway.
                let most = WORK_BETWEEN_KEYFRAMES.max(FEWEST_CHANGES_BETWEEN_KEYFRAMES * nodes);
                let allowed = most / if index == chapter.start { 2 } else { 1 };
                if if is_build { index + 1 == chapter.end } else { work > allowed } {
                    keyframes.push(index);
                    work = 0;
                }
            }
        }
        Placements { keyframes, ..Placements::default() }
    }

    pub fn tidy_at(&mut self, steps: BTreeSet<usize>) {
        if steps != self.tidied {
            (self.tidied, self.run) = (steps, None);
        }
    }

    /// The placements just before and just after a step that has a DAG.
    pub fn around(&mut self, steps: &[Step], replay: &mut Replay, index: usize) -> (Rc<Placement>, Rc<Placement>) {
        let keyframe = if steps[index].phase == Phase::Build {
            // While the graph is being built, each box appears where it will end up.
            self.keyframes[self.keyframes.partition_point(|keyframe| *keyframe < index)]
        } else {
            self.keyframes[self.keyframes.partition_point(|keyframe| *keyframe <= index) - 1]
        };
        self.run.take_if(|run| run.keyframe != keyframe);
        let run = self.run.get_or_insert_with(|| {
            let state = replay.after(steps, keyframe);
            let placements = vec![Rc::new(Placement::fresh(&Picture::of(&state.dag)))];
            Run { keyframe, placements, state, is_tidy: true }
        });
        for next in keyframe + run.placements.len()..=index {
            run.extend(&steps[next], steps[next - 1].phase != steps[next].phase || self.tidied.contains(&next));
        }
        let place = index.saturating_sub(keyframe);
        (run.placements[place.saturating_sub(1)].clone(), run.placements[place].clone())
    }
}

impl Run {
    fn extend(&mut self, step: &Step, tidies: bool) {
        self.state.apply(step);
        let last = &self.placements[self.placements.len() - 1];
        let changes_graph = graph_edits(step).any(|edit| !matches!(edit, Edit::SetNodeOrder(_)));
        let next = if tidies && (changes_graph || !self.is_tidy) {
            self.is_tidy = true;
            Rc::new(last.tidied(&Picture::of(&self.state.dag)))
        } else if changes_graph {
            self.is_tidy = false;
            Rc::new(last.updated(&Picture::of(&self.state.dag), &replacements(step)))
        } else {
            last.clone()
        };
        self.placements.push(next);
    }
}
