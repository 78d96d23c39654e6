//! The legalize actions that ARM and Thumb1 have in common, and the functions of their runtime library.
//!
//! LLVM sets these in the constructor of `ARMTargetLowering`.

use crate::dag::Op::{self, *};
use crate::dag::Type;
use crate::target::LegalizeAction::{self, *};
use crate::target::{ActionRow, Libcall};

pub const I32: Type = Type::Int(32);
pub const I64: Type = Type::Int(64);

pub const fn row(ty: Type, action: LegalizeAction, ops: &'static [Op]) -> ActionRow {
    ActionRow { ops, ty, action }
}

pub static ACTIONS: &[ActionRow] = &[
    row(I32, Custom, &[SelectCc, BrCc, Uaddo, Usubo, UaddoCarry, UsuboCarry, Saddo, Ssubo, Setcccarry, Returnaddr]),
    row(I32, Custom, &[GlobalAddress]),
    row(I32, Expand, &[Rotl, Abds, Abdu, Parity, CtlzZeroUndef, CttzZeroUndef]),
    row(I32, Expand, &[Setcc, Select, Brcond, Vaarg, Umulo, Smulo, Fshl, Fshr, Abs, Cttz, Ctpop, Frameaddr]),
    row(I32, Expand, &[Uaddsat, Usubsat, Saddsat, Ssubsat, Ushlsat, Sshlsat, Smin, Smax, Umin, Umax, Scmp, Ucmp]),
    // Neither v6-M nor v7-A need have a divide instruction.
    row(I32, LibCall, &[Udiv, Sdiv, Urem, Srem, Udivrem, Sdivrem]),
    row(I64, LibCall, &[Udiv, Sdiv, Urem, Srem, Udivrem, Sdivrem]),
];

pub static LIBCALLS: &[Libcall] = &[
    function(Udiv, I32, "__aeabi_uidiv"),
    function(Sdiv, I32, "__aeabi_idiv"),
    function(Udivrem, I32, "__aeabi_uidivmod"),
    function(Sdivrem, I32, "__aeabi_idivmod"),
    second_result_of(Urem, I32, "__aeabi_uidivmod"),
    second_result_of(Srem, I32, "__aeabi_idivmod"),
    function(Ctlz, I32, "__clzsi2"),
    function(CtlzZeroUndef, I32, "__clzsi2"),
    function(Udiv, I64, "__aeabi_uldivmod"),
    function(Sdiv, I64, "__aeabi_ldivmod"),
    function(Udivrem, I64, "__aeabi_uldivmod"),
    function(Sdivrem, I64, "__aeabi_ldivmod"),
    second_result_of(Urem, I64, "__aeabi_uldivmod"),
    second_result_of(Srem, I64, "__aeabi_ldivmod"),
    function(Mul, I64, "__aeabi_lmul"),
    function(Shl, I64, "__aeabi_llsl"),
    function(Srl, I64, "__aeabi_llsr"),
    function(Sra, I64, "__aeabi_lasr"),
];

const fn function(op: Op, ty: Type, name: &'static str) -> Libcall {
    Libcall { op, ty, name, skipped_results: 0 }
}

/// The Arm run-time ABI has no function for a remainder alone. Its divisions give the quotient, then the remainder.
const fn second_result_of(op: Op, ty: Type, name: &'static str) -> Libcall {
    Libcall { op, ty, name, skipped_results: 1 }
}
