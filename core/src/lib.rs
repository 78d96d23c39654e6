//! An LLVM-style SelectionDAG back end for ARM and Thumb1 that records every step it takes.

mod error;
mod int;
mod ir;
mod request;
pub mod view;

pub use error::{Error, Span, Text};
pub use request::{Request, TargetName};
