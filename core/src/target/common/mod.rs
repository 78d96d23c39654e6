//! What ARM and Thumb1 share.

pub mod operands;
