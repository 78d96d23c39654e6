//! What the `ARMISD` nodes compute, over any `BitVector`. They share their arithmetic with the instructions.

use smallvec::smallvec;

use super::emulator::alu::{long_product, saturate, word_by_half};
use super::flags::{Nzcv, add_with_carry};
use crate::dag::{Dag, Detail, SDNode};
use crate::semantics::{Arbitrary, BitVector, Numbers, Signedness};

fn with_flags<B: BitVector>(left: &B, right: &B, carry: B::Truth) -> Numbers<B> {
    let (sum, flags) = add_with_carry(left, right, carry);
    smallvec![sum, flags.into_word()]
}

pub fn addc<B: BitVector>(operands: &[B]) -> Numbers<B> {
    with_flags(&operands[0], &operands[1], false.into())
}

pub fn adde<B: BitVector>(operands: &[B]) -> Numbers<B> {
    with_flags(&operands[0], &operands[1], Nzcv::from_word(&operands[2]).carry)
}

pub fn subc<B: BitVector>(operands: &[B]) -> Numbers<B> {
    with_flags(&operands[0], &operands[1].not(), true.into())
}

pub fn sube<B: BitVector>(operands: &[B]) -> Numbers<B> {
    with_flags(&operands[0], &operands[1].not(), Nzcv::from_word(&operands[2]).carry)
}

pub fn cmp<B: BitVector>(operands: &[B]) -> Numbers<B> {
    smallvec![subc(operands).remove(1)]
}

/// Only the zero flag is promised, which leaves selection free to use `tst` or `cmn`.
pub fn cmpz<B: BitVector>(operands: &[B], arbitrary: Arbitrary<B>) -> Numbers<B> {
    let flags = Nzcv { zero: operands[0].equals(&operands[1]), ..Nzcv::from_word(&arbitrary(32)) };
    smallvec![flags.into_word()]
}

pub fn sat<B: BitVector>(signedness: Signedness, dag: &Dag, node: &SDNode, operands: &[B]) -> Numbers<B> {
    smallvec![saturate(&operands[0], dag.named_width(node.operands[1]).min(32), signedness)]
}

pub fn mlal<B: BitVector>(signedness: Signedness, operands: &[B]) -> Numbers<B> {
    let [left, right, low, high] = operands else { unreachable!("the signature has four operands") };
    let sum = long_product(signedness, left, right).add(&high.concat(low));
    smallvec![sum.zext(32), sum.lshr(32).zext(32)]
}

/// `lowest` is the bit of the second operand at which its half starts.
pub fn smulw<B: BitVector>(lowest: u32, operands: &[B]) -> Numbers<B> {
    smallvec![word_by_half(&operands[0], &operands[1].lshr(lowest))]
}

/// For `CMOV` and `BRCOND`, whose operands end in a test and the flags.
pub fn passes<B: BitVector>(dag: &Dag, node: &SDNode, operands: &[B]) -> B::Truth {
    let Detail::Int(test) = &dag[node.operands[2]].detail else { unreachable!("a test is a constant") };
    Nzcv::from_word(&operands[1]).pass(test.low_u128() as u32)
}
