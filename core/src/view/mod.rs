//! Turns a trace into what the learner sees.

pub mod layout;
pub mod picture;
