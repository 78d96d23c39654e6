//! Machine code: instructions in a line, first with virtual registers and then with real ones.

mod frame;
mod function;
mod instruction;
pub mod pseudo;
mod register;

pub use frame::*;
pub use function::*;
pub(crate) use instruction::instructions;
pub use instruction::{ANY_NUMBER, Effects, Instruction, Range, Role, Shape};
pub use register::*;
