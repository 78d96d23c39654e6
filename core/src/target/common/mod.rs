//! What ARM and Thumb1 share.

pub mod machine;
pub mod operands;
