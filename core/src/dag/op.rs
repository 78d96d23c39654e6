//! What a node can do: LLVM's `ISD::NodeType`.
//!
//! The names are those that LLVM prints, and each comment is shown to the learner.

use std::fmt;

use strum::{EnumIter, EnumMessage, EnumString, IntoStaticStr};

use super::{Dag, KnownBits, SDValue, Signature, TargetBehaviour};
use crate::machine::InstrDesc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, EnumMessage, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Op {
    /// The start of the block. Every chain leads back to it.
    #[strum(to_string = "EntryToken")]
    EntryToken,
    /// Joins chains: whatever follows it comes after all of its operands, which are in no order among themselves.
    #[strum(to_string = "TokenFactor")]
    TokenFactor,

    /// A number that still needs an instruction to put it in a register, unless a pattern absorbs it.
    #[strum(to_string = "Constant")]
    Constant,
    /// A number that is part of an instruction. Selection leaves it alone.
    #[strum(to_string = "TargetConstant")]
    TargetConstant,
    /// The address of a stack slot, whose place in the frame is not decided yet.
    #[strum(to_string = "FrameIndex")]
    FrameIndex,
    /// A stack slot as part of an instruction. It becomes the stack pointer plus an offset once the frame is laid out.
    #[strum(to_string = "TargetFrameIndex")]
    TargetFrameIndex,
    /// The address of a global variable or a function, plus an offset.
    #[strum(to_string = "GlobalAddress")]
    GlobalAddress,
    /// A global's name as part of an instruction.
    #[strum(to_string = "TargetGlobalAddress")]
    TargetGlobalAddress,
    /// The name of a function of the runtime library.
    #[strum(to_string = "TargetExternalSymbol")]
    TargetExternalSymbol,
    /// A table of blocks to jump to.
    #[strum(to_string = "TargetJumpTable")]
    TargetJumpTable,
    /// Names a register: a virtual one, as in %3, or a physical one, whose name starts with $.
    #[strum(to_string = "Register")]
    Register,
    /// Stands for the registers that a call leaves unchanged.
    #[strum(to_string = "RegisterMask")]
    RegisterMask,
    /// Names a block to branch to.
    #[strum(to_string = "BasicBlock")]
    BasicBlock,
    /// The kind of a comparison, such as setult for unsigned less-than.
    #[strum(to_string = "CondCode")]
    CondCode,
    /// Names an integer type.
    #[strum(to_string = "ValueType")]
    ValueType,
    /// Any value will do.
    Undef,

    /// Reads a register: an argument, a call's result, or a value from another block.
    #[strum(to_string = "CopyFromReg")]
    CopyFromReg,
    /// Writes a register: for a call, a return, or another block.
    #[strum(to_string = "CopyToReg")]
    CopyToReg,
    /// Its operand unchanged, with a promise that the bits above the given type are zero.
    #[strum(to_string = "AssertZext")]
    AssertZext,
    /// Its operand unchanged, with a promise that the bits above the given type copy that type's sign.
    #[strum(to_string = "AssertSext")]
    AssertSext,
    /// Its operand, or one fixed value if that is undefined.
    Freeze,

    /// Adds, wrapping around.
    Add,
    /// Subtracts, wrapping around.
    Sub,
    /// The low half of a product.
    Mul,
    /// The high half of an unsigned product.
    Mulhu,
    /// The high half of a signed product.
    Mulhs,
    /// Both halves of an unsigned product, the low one first.
    UmulLohi,
    /// Both halves of a signed product, the low one first.
    SmulLohi,
    /// Unsigned division.
    Udiv,
    /// Signed division, rounding toward zero.
    Sdiv,
    /// The remainder of an unsigned division.
    Urem,
    /// The remainder of a signed division. It has the sign of the dividend.
    Srem,
    /// The quotient and the remainder of an unsigned division.
    Udivrem,
    /// The quotient and the remainder of a signed division.
    Sdivrem,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Shifts left.
    Shl,
    /// Shifts right, filling with zeros.
    Srl,
    /// Shifts right, filling with copies of the sign bit.
    Sra,
    /// Rotates right, by the amount modulo the width.
    Rotr,
    /// Joins two values, shifts left by the amount modulo the width, and keeps the high half.
    Fshl,
    /// Joins two values, shifts right by the amount modulo the width, and keeps the low half.
    Fshr,

    /// A sum, and whether it carried out of the top bit.
    Uaddo,
    /// A difference, and whether it borrowed.
    Usubo,
    /// A sum, and whether it overflowed as a signed number.
    Saddo,
    /// A difference, and whether it overflowed as a signed number.
    Ssubo,
    /// A product, and whether it overflowed as an unsigned number.
    Umulo,
    /// A product, and whether it overflowed as a signed number.
    Smulo,
    /// Adds two values and a carry, giving the sum and the next carry.
    UaddoCarry,
    /// Subtracts a value and a borrow, giving the difference and the next borrow.
    UsuboCarry,
    /// An unsigned sum that stops at the largest value.
    Uaddsat,
    /// An unsigned difference that stops at zero.
    Usubsat,
    /// A signed sum that stops at the smallest or the largest value.
    Saddsat,
    /// A signed difference that stops at the smallest or the largest value.
    Ssubsat,
    /// An unsigned left shift that stops at the largest value.
    Ushlsat,
    /// A signed left shift that stops at the smallest or the largest value.
    Sshlsat,
    /// The smaller of two signed values.
    Smin,
    /// The larger of two signed values.
    Smax,
    /// The smaller of two unsigned values.
    Umin,
    /// The larger of two unsigned values.
    Umax,
    /// -1, 0 or 1, as the first signed value is less than, equal to or greater than the second.
    Scmp,
    /// -1, 0 or 1, as the first unsigned value is less than, equal to or greater than the second.
    Ucmp,
    /// The absolute value. The most negative number stays as it is.
    Abs,
    /// Counts the zeros above the highest one.
    Ctlz,
    /// Counts the zeros below the lowest one.
    Cttz,
    /// Counts the ones.
    Ctpop,
    /// Reverses the order of the bytes.
    Bswap,
    /// Reverses the order of the bits.
    Bitreverse,

    /// Widens, filling with zeros.
    ZeroExtend,
    /// Widens, filling with copies of the sign bit.
    SignExtend,
    /// Widens, filling with whatever is cheapest.
    AnyExtend,
    /// Keeps the low bits.
    Truncate,
    /// Copies the sign bit of the given narrow type into all the bits above it.
    SignExtendInreg,
    /// Joins a low half and a high half.
    BuildPair,

    /// Compares two values, giving 1 or 0.
    Setcc,
    /// Compares the high halves of two values, given the borrow from subtracting their low halves.
    Setcccarry,
    /// The second operand if the first is 1, and the third if it is 0.
    Select,
    /// A comparison and a select in one node.
    SelectCc,

    /// Reads memory.
    Load,
    /// Writes memory.
    Store,
    /// Reads the next variadic argument, and moves the cursor past it.
    Vaarg,
    /// Takes a number of bytes from the stack, and gives their address.
    DynamicStackalloc,
    /// Notes the top of the stack.
    Stacksave,
    /// Gives back the stack space taken since a stacksave.
    Stackrestore,
    /// Opens the sequence that passes arguments to a call.
    CallseqStart,
    /// Closes a call's sequence.
    CallseqEnd,
    /// Stops the program.
    Trap,

    /// Jumps to a block.
    Br,
    /// Jumps to a block if the condition is 1.
    Brcond,
    /// A comparison and a conditional jump in one node.
    BrCc,
    /// Jumps to the block at an index of a table.
    BrJt,

    /// An operation that only one target has. LLVM calls these target nodes.
    #[strum(disabled)]
    Target(&'static TargetOp),
    /// An instruction that selection has chosen.
    #[strum(disabled)]
    Machine(&'static InstrDesc),
}

impl Op {
    pub fn name(self) -> &'static str {
        match self {
            Op::Target(op) => op.name,
            Op::Machine(instruction) => instruction.name,
            generic => generic.into(),
        }
    }

    /// What the operation does, in plain words.
    pub fn meaning(self) -> &'static str {
        match self {
            Op::Target(op) => op.meaning,
            Op::Machine(instruction) => instruction.meaning.trim(),
            generic => generic.get_documentation().unwrap_or_default(),
        }
    }

    /// Whether it only changes the width of its operand.
    pub fn is_cast(self) -> bool {
        matches!(self, Op::Truncate | Op::ZeroExtend | Op::SignExtend | Op::AnyExtend)
    }

    /// Whether the first two operands can change places.
    pub fn is_commutative(self) -> bool {
        use Op::*;
        match self {
            Add | Mul | Mulhu | Mulhs | UmulLohi | SmulLohi | And | Or | Xor => true,
            Uaddo | Saddo | Umulo | Smulo | UaddoCarry | Uaddsat | Saddsat | Smin | Smax | Umin | Umax => true,
            Target(op) => op.commutative,
            _ => false,
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

type AskKnownBits<'a> = dyn Fn(SDValue) -> KnownBits + 'a;

/// A target's own operation. Each is a `static`, so its address identifies it.
#[derive(Debug)]
pub struct TargetOp {
    pub name: &'static str,
    pub meaning: &'static str,
    pub signature: Signature,
    pub behaviour: TargetBehaviour,
    pub commutative: bool,
    /// What is known of a result, given a way to ask the same of an operand.
    pub known_bits: fn(&Dag, SDValue, &AskKnownBits) -> Option<KnownBits>,
}

impl PartialEq for TargetOp {
    fn eq(&self, other: &TargetOp) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TargetOp {}

impl std::hash::Hash for TargetOp {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
