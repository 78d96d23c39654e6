//! Lines of a function that are not instructions: labels inside a block, data among the code, and inline assembly.

use super::Role::*;
use super::{ANY_NUMBER, instructions};

instructions! {
    /// Names a place inside a block.
    LABEL "{name}:" &[("name", Symbol)];
    /// Pads to a multiple of a power of two.
    ALIGN ".p2align {power}" &[("power", Immediate(&ANY_NUMBER))];
    /// Four bytes of data: a number or an address.
    WORD ".long {value}" &[("value", Symbol)];
    /// A line of the source's own assembly.
    ASM_LINE "{line}" &[("line", Symbol)];
}
