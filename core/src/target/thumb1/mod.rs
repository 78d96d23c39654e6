//! Thumb1, as the Cortex-M0 (v6-M) has it.

pub mod instructions;
pub mod machine;
