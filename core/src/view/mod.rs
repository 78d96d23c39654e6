//! Turns a trace into what the learner sees.

pub mod dot;
pub mod layout;
pub mod picture;
pub mod svg;
