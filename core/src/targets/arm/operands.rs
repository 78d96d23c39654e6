//! The kinds of operand that ARM and Thumb1 instructions have in common.

use crate::dag::Condition;
use crate::machine::Role::{self, *};
use crate::machine::{ANY_NUMBER, OperandList};

/// In the order of their encodings, so that flipping the lowest bit gives the opposite condition.
pub const CONDITIONS: &[&str] = &["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];
pub const SHIFTS: &[&str] = &["lsl", "lsr", "asr", "ror"];

pub const HINTS: &[&str] = &["nop", "yield", "wfe", "wfi", "sev"];
/// Which observers, and which accesses, a barrier is for. `sy` is the whole system, and `ish` the cores that share memory.
pub const BARRIERS: &[&str] =
    &["#0", "#1", "oshst", "osh", "#4", "#5", "nshst", "nsh", "#8", "#9", "ishst", "ish", "#12", "#13", "st", "sy"];
/// An `isb` has a name for only one of them, and so has every barrier of a Cortex-M0.
pub const SYSTEM_BARRIERS: &[&str] =
    &["#0", "#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8", "#9", "#10", "#11", "#12", "#13", "#14", "sy"];
/// What an exclusive loop can do, as `atomicrmw` names it.
pub const UPDATES: &[&str] = &["xchg", "add", "sub", "and", "or", "xor", "nand", "min", "max", "umin", "umax"];
/// Which end of a pair is first in memory.
pub const BYTE_ORDERS: &[&str] = &["little", "big"];

/// A test of the flags, in the order of `CONDITIONS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagTest {
    Eq = 0,
    Ne = 1,
    Hs = 2,
    Lo = 3,
    Mi = 4,
    Pl = 5,
    Vs = 6,
    Hi = 8,
    Ls = 9,
    Ge = 10,
    Lt = 11,
    Gt = 12,
    Le = 13,
}

impl FlagTest {
    /// The test that tells, after `cmp a, b`, whether the condition holds for `a` and `b`.
    pub fn of(condition: Condition) -> FlagTest {
        match condition {
            Condition::Eq => FlagTest::Eq,
            Condition::Ne => FlagTest::Ne,
            Condition::Lt => FlagTest::Lt,
            Condition::Le => FlagTest::Le,
            Condition::Gt => FlagTest::Gt,
            Condition::Ge => FlagTest::Ge,
            Condition::Ult => FlagTest::Lo,
            Condition::Ule => FlagTest::Ls,
            Condition::Ugt => FlagTest::Hi,
            Condition::Uge => FlagTest::Hs,
        }
    }
}

pub type Named = (&'static str, Role);

pub const DST: Named = ("dst", Def);
pub const LEFT: Named = ("left", Use);
pub const RIGHT: Named = ("right", Use);
pub const VALUE: Named = ("value", Use);
pub const NUMBER: Named = ("imm", Immediate(&ANY_NUMBER));
pub const TEST: Named = ("test", Choice(CONDITIONS));
pub const BLOCK: Named = ("block", Block);
/// What a conditional move gives when its test fails.
pub const ELSE: Named = ("else", Tied(0));

pub const UNARY: OperandList = &[DST, VALUE];
pub const BINARY: OperandList = &[DST, LEFT, RIGHT];
pub const COMPARE: OperandList = &[LEFT, RIGHT];
pub const LOAD_INDEXED: OperandList = &[DST, ("base", Use), ("index", Use)];
pub const STORE_INDEXED: OperandList = &[VALUE, ("base", Use), ("index", Use)];
/// The index is overwritten on the way, so it is tied to a result that nothing uses.
pub const JUMP_THROUGH_TABLE: OperandList = &[("scratch", Def), ("index", Tied(0)), ("table", JumpTable)];
pub const JUMP_TO_ADDRESS: OperandList = &[("address", Use), ("table", JumpTable)];
