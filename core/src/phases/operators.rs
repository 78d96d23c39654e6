//! The DAG's names for the IR's operators, and the one operand that it types differently.

use crate::dag::{Dag, Extension, Op, SDValue};
use crate::ir::BinaryOperator;
use crate::phases::calls::split_into_words;

pub fn operation(operator: BinaryOperator) -> Op {
    match operator {
        BinaryOperator::Add => Op::Add,
        BinaryOperator::Sub => Op::Sub,
        BinaryOperator::Mul => Op::Mul,
        BinaryOperator::UDiv => Op::Udiv,
        BinaryOperator::SDiv => Op::Sdiv,
        BinaryOperator::URem => Op::Urem,
        BinaryOperator::SRem => Op::Srem,
        BinaryOperator::And => Op::And,
        BinaryOperator::Or => Op::Or,
        BinaryOperator::Xor => Op::Xor,
        BinaryOperator::Shl => Op::Shl,
        BinaryOperator::LShr => Op::Srl,
        BinaryOperator::AShr => Op::Sra,
    }
}

/// The amount of a shift as a word. That of a funnel shift or a rotation counts modulo its own width, which truncation
/// may not keep.
pub fn shift_amount(dag: &mut Dag, op: Op, amount: SDValue) -> SDValue {
    let width = dag.width(amount);
    if !matches!(op, Op::Fshl | Op::Fshr | Op::Rotl | Op::Rotr) || width <= 32 || width.is_power_of_two() {
        return match dag.as_constant(amount) {
            Some(constant) => dag.int(constant.zext(32)),
            None => dag.resize(amount, 32, Extension::Zero),
        };
    }
    // Horner's rule on the words, so that nothing wider than a word is divided.
    let modulus = i128::from(width);
    let words = split_into_words(dag, amount, Extension::Zero);
    let mut remainder = dag.word(0);
    for word in words.into_iter().rev() {
        let raised = dag.with_constant(Op::Mul, remainder, (1 << 32) % modulus);
        let reduced = dag.with_constant(Op::Urem, word, modulus);
        let sum = dag.binary(Op::Add, raised, reduced);
        remainder = dag.with_constant(Op::Urem, sum, modulus);
    }
    remainder
}
