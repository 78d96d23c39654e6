//! Turns a trace into what the learner sees.

mod dags;
pub mod dot;
pub mod layout;
pub mod picture;
mod picture_of_dag;
pub mod svg;

pub use dags::{DagFormat, dags_after};
