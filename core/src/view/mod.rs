//! Turns a trace into what the learner sees.

pub mod dot;
pub mod layout;
pub mod picture;
mod picture_of_dag;
pub mod svg;
