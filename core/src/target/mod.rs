//! Everything that the phases need to know about a processor.

pub mod arm;
mod common;
pub mod machine;
pub mod thumb1;
