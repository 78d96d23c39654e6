//! Thumb1, as the Cortex-M0 (v6-M) has it.

mod branches;
mod frame;
pub mod instructions;
pub mod late_instructions;
pub mod machine;
