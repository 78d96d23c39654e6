//! Instructions that every target has until `finish`, and that no processor has.

use super::Role::*;
use super::{ANY_NUMBER, Role, instructions};

const NUMBER: Role = Immediate(&ANY_NUMBER);

instructions! {
    /// Copies a register. It disappears if both end up the same.
    COPY "" &[("dst", Def), ("source", Use)];
    /// Takes the value that goes with the block that control came from. Pairs of a register and a block follow.
    PHI "" &[("dst", Def)];
    /// Gives a register whatever it holds already.
    IMPLICIT_DEF "" &[("dst", Def)], REMATERIALISES;
    /// Marks the start of a call's sequence. It makes no code, since the frame has room for every call's arguments.
    ADJCALLSTACKDOWN "" &[("bytes", NUMBER), ("popped", NUMBER)], SIDE_EFFECT;
    /// Marks the end of a call's sequence. It makes no code.
    ADJCALLSTACKUP "" &[("bytes", NUMBER), ("popped", NUMBER)], SIDE_EFFECT;
    /// Takes bytes from the stack, a multiple of its alignment, and gives their address.
    DYNAMIC_ALLOCA "" &[("dst", Def), ("size", Use), ("align", NUMBER)], SIDE_EFFECT | WRITES_FLAGS;
    /// Copies the stack pointer to a register.
    STACK_SAVE "" &[("dst", Def)], SIDE_EFFECT;
    /// Copies a register to the stack pointer.
    STACK_RESTORE "" &[("top", Use)], SIDE_EFFECT;
}
