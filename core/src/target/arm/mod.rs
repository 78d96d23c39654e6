//! ARM v7-A, in either byte order.

pub mod instructions;
pub mod machine;
