//! ARM v7-A, in either byte order.

mod frame;
pub mod instructions;
pub mod late_instructions;
pub mod machine;
