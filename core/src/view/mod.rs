//! Turns a trace into what the learner sees.
//!
//! All of it is plain data, down to the position of each box: the page only draws.
//!
//! Start reading at `player.rs`.

mod arrangements;
pub mod ask;
mod assembly;
pub(crate) mod change;
mod dags;
mod difference;
mod dot;
mod explanation;
pub(crate) mod figure;
mod filter;
mod flow;
mod hexadecimal;
pub(crate) mod layout;
mod lens;
mod line_table;
mod listing;
#[cfg(test)]
mod looking_tests;
mod outline;
pub(crate) mod picture;
mod picture_of_dag;
mod player;
mod plumbing;
mod position;
mod problems;
mod queues;
mod retelling;
mod search;
mod stale_names;
mod style;
#[cfg(test)]
mod style_tests;
pub(crate) mod svg;
mod takeover;
#[cfg(test)]
mod takeover_tests;
#[cfg(test)]
mod tests;
mod timeline;
mod why_not;

pub use assembly::{AssemblySection, LineKind};
pub use change::Marks;
pub use dags::{DagFormat, dags_after};
pub use explanation::TextPiece;
pub use figure::{DagLine, Figure, GraphView};
pub use filter::{Filter, NodeAt, RuleUse};
pub use flow::{FlowArrow, FlowMap};
pub use layout::{Cell, EdgeJunction, Layout, LayoutBox, LayoutEdge, LevelOfDetail};
pub use lens::{Focus, Lens};
pub use line_table::{OriginalLine, OriginalLines};
pub use listing::{LineMark, Listing, ListingLine};
pub use outline::{FunctionOutline, Outline, PhaseStart, SourceRange};
pub(crate) use picture::ResultPort;
pub use picture::{Category, EdgeKind};
pub use player::{Player, RuleNote, View};
pub use position::{BlockStop, PhaseStop, TimelinePosition};
pub use problems::{Problem, ProblemCause};
pub use queues::{NodeName, PlacedUnitView, Push, ScheduleView, WorklistEntry, WorklistView};
pub use search::Found;
pub use style::Room;
pub use takeover::ChoiceOutcome;
pub use timeline::{Anchor, Move, Stride};
pub use why_not::{CandidateRule, RuleVerdict};
