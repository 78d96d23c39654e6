//! Chooses how much to draw of a graph, so that all of it can be read in the room that there is.
//!
//! The choice holds for a whole phase of a block, so that the picture does not change its look from step to step.

use serde::Deserialize;

use super::change::graph_edits;
use super::layout::{Arrangement, LevelOfDetail};
use super::picture::Picture;
use super::timeline::Chapter;
use crate::dag::{Dag, Edit};
use crate::trace::Step;
use crate::trace::replay::Replay;

/// A graph with more nodes fits no screen, and is not laid out to find that out.
const MOST_NODES_TO_FIT: usize = 400;
const MOST_NODES_OF_SMALL_GRAPH: usize = 100;

/// The size of the figure, in a Layout's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Room {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style {
    pub level: LevelOfDetail,
    pub folds_plumbing: bool,
}

impl Style {
    pub fn picture(self, dag: &Dag) -> Picture {
        if self.folds_plumbing { Picture::without_plumbing(dag) } else { Picture::of(dag) }
    }

    pub fn arrange(self, dag: &Dag) -> Arrangement {
        Arrangement::fresh_at(&self.picture(dag), self.level)
    }

    /// With the most detail at which the chapter's graph fits.
    pub fn fitted(self, room: Room, chapter: Chapter, steps: &[Step], replay: &mut Replay) -> Style {
        let samples = [chapter.start, largest_step(chapter.clone(), steps), chapter.end - 1];
        let dags = samples.map(|index| replay.after(steps, index).dag);
        let levels = [LevelOfDetail::Ports, LevelOfDetail::Names, LevelOfDetail::Operations];
        let mut styles = levels.into_iter().map(|level| Style { level, ..self });
        let fitting = styles.find(|style| dags.iter().all(|dag| style.fits(dag, room)));
        // Most of a small graph can still be seen at once. A large one is explored in parts, and keeps its ids for that.
        let is_small = dags.iter().all(|dag| dag.node_count() <= MOST_NODES_OF_SMALL_GRAPH);
        let otherwise = if is_small { LevelOfDetail::Operations } else { LevelOfDetail::Names };
        fitting.unwrap_or(Style { level: otherwise, ..self })
    }

    fn fits(self, dag: &Dag, room: Room) -> bool {
        if dag.node_count() > MOST_NODES_TO_FIT {
            return false;
        }
        let layout = self.arrange(dag).draw(&self.picture(dag));
        layout.width <= room.width && layout.height <= room.height
    }
}

/// The step after which the graph has the most nodes.
fn largest_step(chapter: Chapter, steps: &[Step]) -> usize {
    let mut growth = 0;
    let mut largest = (0, chapter.start);
    for index in chapter {
        for edit in graph_edits(&steps[index]) {
            match edit {
                Edit::Create(..) => growth += 1,
                Edit::Delete(_) => growth -= 1,
                _ => {}
            }
        }
        largest = largest.max((growth, index));
    }
    largest.1
}
