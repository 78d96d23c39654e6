//! Everything that the phases need to know about a processor.

mod arm;
mod common;
pub mod machine;
mod thumb1;
