//! The compiler from outside: what it makes of a source, and what its trace says about it.

mod add_to_or;
mod bad_input;
mod command_line;
mod compiled;
mod dag_view;
mod flags;
mod frame_index;
mod idioms;
mod limits;
mod observable;
#[cfg(target_os = "linux")]
mod output;
mod pasted_text;
mod redundant_stores;
mod rules;
mod snapshots;
#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "each test crate uses its own part")]
mod support;
mod worklist;
