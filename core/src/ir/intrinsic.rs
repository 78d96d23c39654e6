//! The intrinsics that make code. The parser checks their signatures and drops the others.

/// Constant flag arguments are not among an instruction's arguments: they are fields here, or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// `(destination, source, length)`. The length has any width. `inline` forbids a library call.
    MemCopy {
        may_overlap: bool,
        destination_align: u32,
        source_align: u32,
        volatile: bool,
        inline: bool,
    },
    /// `(destination, i8 byte, length)`.
    MemSet {
        align: u32,
        volatile: bool,
        inline: bool,
    },
    Ctlz {
        zero_is_poison: bool,
    },
    Cttz {
        zero_is_poison: bool,
    },
    Ctpop,
    Bswap,
    BitReverse,
    Abs,
    /// `(high, low, amount)`, as is `Fshr`.
    Fshl,
    Fshr,
    SMin,
    SMax,
    UMin,
    UMax,
    /// -1, 0 or 1, at a width (2 or more) that need not be the operands'.
    SCmp,
    UCmp,
    /// These six give `{ iN, i1 }`.
    SAddOverflow,
    UAddOverflow,
    SSubOverflow,
    USubOverflow,
    SMulOverflow,
    UMulOverflow,
    SAddSat,
    UAddSat,
    SSubSat,
    USubSat,
    SShlSat,
    UShlSat,
    /// `(list)`.
    VaStart,
    /// `(destination, source)`.
    VaCopy,
    StackSave,
    /// `(pointer)`.
    StackRestore,
    Trap,
    DebugTrap,
    /// These two are of the function's own frame.
    ReturnAddress,
    FrameAddress,
    /// One of the dialect's own, with its constant.
    Target {
        name: &'static str,
        number: u32,
    },
}
