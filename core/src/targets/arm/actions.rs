//! The legalize actions that ARM and Thumb1 have in common.

use crate::dag::Op::{self, *};
use crate::target::Action::{self, *};
use crate::target::ActionRow;

pub const fn row(width: u32, action: Action, ops: &'static [Op]) -> ActionRow {
    ActionRow { ops, width, action }
}

pub static ACTIONS: &[ActionRow] = &[
    row(32, Custom, &[SelectCc, BrCc, Uaddo, Usubo, UaddoCarry, UsuboCarry, Saddo, Ssubo, Setcccarry]),
    row(32, Expand, &[Setcc, Select, Brcond, Vaarg, Umulo, Smulo, Fshl, Fshr, Abs, Cttz, Ctpop]),
    row(32, Expand, &[Uaddsat, Usubsat, Saddsat, Ssubsat, Ushlsat, Sshlsat, Smin, Smax, Umin, Umax, Scmp, Ucmp]),
    // Neither v6-M nor v7-A need have a divide instruction.
    row(32, LibCall("__aeabi_uidiv"), &[Udiv]),
    row(32, LibCall("__aeabi_idiv"), &[Sdiv]),
    row(32, LibCall("__aeabi_uidivmod"), &[Urem, Udivrem]),
    row(32, LibCall("__aeabi_idivmod"), &[Srem, Sdivrem]),
    row(64, LibCall("__aeabi_uldivmod"), &[Udiv, Urem, Udivrem]),
    row(64, LibCall("__aeabi_ldivmod"), &[Sdiv, Srem, Sdivrem]),
];
