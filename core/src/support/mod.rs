//! What every layer may use, and what knows nothing of compilers.

pub mod error;
pub mod ids;
pub mod int;
pub mod odometer;
pub mod representatives;
pub mod text;
pub mod threads;
