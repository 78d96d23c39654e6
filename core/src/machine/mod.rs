//! Machine code: instructions in a line, first with virtual registers and then with real ones.

mod cfg;
pub mod directive;
mod frame;
mod function;
mod instruction;
mod listing;
mod liveness;
mod mem_operand;
pub mod pseudo;
mod query;
mod register;
mod subtarget;

pub use cfg::{Cfg, Exit};
pub use frame::*;
pub use function::*;
pub(crate) use instruction::instructions;
pub use instruction::{ANY_NUMBER, Effects, InstrDesc, Range, Role, Shape};
pub use listing::plain_lines;
pub use liveness::{Live, Liveness};
pub use mem_operand::{Extension, Indexing, MemOperand, Note, common_alignment};
pub(crate) use query::inst;
pub use register::*;
pub use subtarget::Subtarget;
