//! What each operation on floats means.
//!
//! A float is kept as its bits, in an `Int` of 32 or 64. To compute, we turn it into the host's `f64`, which holds every
//! `float` exactly. Rust promises IEEE 754 for that type everywhere, natively and in wasm, except for which NaN comes
//! out. So every NaN that an operation makes is replaced by one and the same, which LLVM calls the *preferred* NaN.
//!
//! Start reading at `format.rs`, then `arithmetic.rs`.

mod arithmetic;
mod condition;
mod format;
mod functions;
#[cfg(test)]
mod tests;

pub use arithmetic::FloatArithmetic;
pub use condition::FloatCondition;
pub use format::{FloatClasses, FloatType, float_text, float_value};
pub use functions::MathFunction;
