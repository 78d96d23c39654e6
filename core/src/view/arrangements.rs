//! Gives each step one arrangement of its boxes, however the learner got there.
//!
//! An arrangement follows from the one before it, so it depends on the block's history. To bound the wait
//! after a jump, that history is cut at keyframes, where the graph is laid out afresh. The trace alone
//! decides where they are. A small graph has only one: the end of `build`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::change::{graph_edits, replacements};
use super::layout::Arrangement;
use super::style::Style;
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
pub struct Arrangements {
    keyframes: Vec<usize>,
    /// Where the learner has asked for the picture to be tidied.
    tidied: BTreeSet<usize>,
    run: Option<SinceKeyframe>,
}

/// The arrangements from one keyframe on, as far as anyone has asked for them.
#[derive(Debug)]
struct SinceKeyframe {
    keyframe: usize,
    style: Style,
    arrangements: Vec<Rc<Arrangement>>,
    state: State,
    is_tidy: bool,
}

impl Arrangements {
    pub fn new(steps: &[Step], chapters: &[Chapter]) -> Arrangements {
        let mut keyframes = Vec::new();
        let mut nodes = 0;
        let mut work = 0;
        for chapter in chapters.iter().filter(|chapter| steps[chapter.start].phase.has_dag()) {
            let is_build = steps[chapter.start].phase == Phase::Build;
            if is_build {
                nodes = 0;
            }
            for index in chapter.clone() {
                let edits = || graph_edits(&steps[index]);
                nodes += edits().filter(|edit| matches!(edit, Edit::Create(..))).count();
                nodes -= edits().filter(|edit| matches!(edit, Edit::Delete(_))).count();
                if edits().next().is_some() {
                    work += nodes;
                }
                // A phase's start is the better place, since the picture is tidied there anyway.
                let most = WORK_BETWEEN_KEYFRAMES.max(FEWEST_CHANGES_BETWEEN_KEYFRAMES * nodes);
                let allowed = most / if index == chapter.start { 2 } else { 1 };
                let is_keyframe = if is_build { index + 1 == chapter.end } else { work > allowed };
                if is_keyframe {
                    keyframes.push(index);
                    work = 0;
                }
            }
        }
        Arrangements { keyframes, ..Arrangements::default() }
    }

    pub fn tidy_at(&mut self, steps: BTreeSet<usize>) {
        if steps != self.tidied {
            self.tidied = steps;
            self.run = None;
        }
    }

    /// The arrangements just before and just after a step that has a DAG.
    pub fn around(
        &mut self,
        steps: &[Step],
        replay: &mut Replay,
        index: usize,
        style: Style,
    ) -> (Rc<Arrangement>, Rc<Arrangement>) {
        let keyframe = if steps[index].phase == Phase::Build {
            // While the graph is being built, each box appears where it will end up.
            self.keyframes[self.keyframes.partition_point(|keyframe| *keyframe < index)]
        } else {
            self.keyframes[self.keyframes.partition_point(|keyframe| *keyframe <= index) - 1]
        };
        self.run.take_if(|run| run.keyframe != keyframe || run.style != style);
        let run = self.run.get_or_insert_with(|| {
            let state = replay.after(steps, keyframe);
            let arrangements = vec![Rc::new(style.arrange(&state.dag))];
            SinceKeyframe { keyframe, style, arrangements, state, is_tidy: true }
        });
        for next in keyframe + run.arrangements.len()..=index {
            run.extend(&steps[next], steps[next - 1].phase != steps[next].phase || self.tidied.contains(&next));
        }
        let place = index.saturating_sub(keyframe);
        (run.arrangements[place.saturating_sub(1)].clone(), run.arrangements[place].clone())
    }
}

impl SinceKeyframe {
    fn extend(&mut self, step: &Step, tidies: bool) {
        self.state.apply(step);
        let last = &self.arrangements[self.arrangements.len() - 1];
        let changes_graph = graph_edits(step).any(|edit| !matches!(edit, Edit::SetNodeOrder(_)));
        let next = if tidies && (changes_graph || !self.is_tidy) {
            self.is_tidy = true;
            Rc::new(last.tidied(&self.style.picture(&self.state.dag)))
        } else if changes_graph {
            self.is_tidy = false;
            Rc::new(last.updated(&self.style.picture(&self.state.dag), &replacements(step)))
        } else {
            last.clone()
        };
        self.arrangements.push(next);
    }
}
