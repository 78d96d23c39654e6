//! Atomic accesses, among the plain ones to the same memory. With one thread, they must give the same values.

use super::Generator;
use crate::code::{effect, value};

const UPDATES: [&str; 13] =
    ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "usub_sat"];

impl Generator {
    pub(super) fn atomic(&mut self) {
        let bytes = self.one_of(&[1, 2, 4, 4, 8]);
        let (bits, object) = (8 * bytes, self.object(bytes, bytes));
        let offset = self.random.u32(0..=(object.size - bytes).min(16) / bytes) * bytes;
        let address = value!(self.code, "getelementptr i8, ptr {}, i32 {offset}", object.name);
        let ordering = self.one_of(&["monotonic", "acquire", "release", "acq_rel", "seq_cst"]);
        let given = self.operand(bits);
        let old = match self.random.u32(0..8) {
            0 => return effect!(self.code, "fence seq_cst"),
            1 => {
                let ordering = self.one_of(&["unordered", "release", "seq_cst"]);
                return effect!(self.code, "store atomic i{bits} {given}, ptr {address} {ordering}, align {bytes}");
            }
            2 => {
                let ordering = self.one_of(&["unordered", "acquire", "seq_cst"]);
                value!(self.code, "load atomic i{bits}, ptr {address} {ordering}, align {bytes}")
            }
            3 | 4 => {
                let is_there = self.random.bool();
                let expected =
                    if is_there { value!(self.code, "load i{bits}, ptr {address}") } else { self.operand(bits) };
                let both = value!(
                    self.code,
                    "cmpxchg ptr {address}, i{bits} {expected}, i{bits} {given} {ordering} monotonic"
                );
                let has_swapped = value!(self.code, "extractvalue {{ i{bits}, i1 }} {both}, 1");
                self.offer(&has_swapped, 1);
                value!(self.code, "extractvalue {{ i{bits}, i1 }} {both}, 0")
            }
            _ => {
                let update = self.one_of(&UPDATES);
                value!(self.code, "atomicrmw {update} ptr {address}, i{bits} {given} {ordering}")
            }
        };
        self.offer(&old, bits);
    }
}
