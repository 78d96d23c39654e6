//! The passes that the ARM family adds to `finish`. Each instruction set's `PassConfig` says which it runs, and when.

pub mod compare;
pub mod if_convert;
pub mod library_jumps;
pub mod load_store_merge;
