//! LLVM IR: reading it, checking it, and the form in which the back end sees it.
//!
//! The parser removes what makes no difference to the code, so that later phases have few cases:
//! pointers are 32-bit integers, an aggregate is a flat list of *leaves* (scalars and vectors),
//! a `getelementptr` is a sum, and a constant is a list of numbers and symbol addresses.
//!
//! A `Module` has always passed the verifier. A function that uses something we do not support has
//! an error in place of its body, so the module's other functions can still be compiled.
//!
//! Start reading at `module.rs`, then `body.rs` and `instruction.rs`.

mod asm_names;
mod body;
mod data_layout;
mod dominators;
mod instruction;
mod intrinsic;
pub mod limits;
mod meaning;
mod module;
mod module_target;
mod parse;
#[cfg(test)]
mod tests;
mod triple;
mod types;
pub mod verify;

pub use asm_names::quoted;
pub use body::*;
pub use data_layout::DataLayout;
pub use dominators::Dominators;
pub use instruction::*;
pub use intrinsic::*;
pub use module::*;
pub use module_target::*;
pub use parse::debug_locations::debug_locations;
pub use parse::{ConventionName, Dialect, TargetIntrinsic, TargetLines, parse_for};
#[cfg(test)]
pub use tests::parse;
pub use triple::Triple;
pub use types::*;

/// Declares a typed index into an array.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub const fn new(index: usize) -> $name {
                $name(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use index_type;
