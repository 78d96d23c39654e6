//! An LLVM-style SelectionDAG back end for ARM and Thumb1 that records every step it takes.

mod dag;
mod error;
mod expand;
mod finish;
mod int;
mod ir;
mod machine;
mod prepare;
mod regalloc;
mod request;
mod switches;
mod target;
mod trace;
pub mod view;

pub use error::{Error, Position, Span, Text};
pub use request::{Request, TargetName};
pub use switches::{SWITCHES, Switch};
pub use trace::{Phase, Trace};
