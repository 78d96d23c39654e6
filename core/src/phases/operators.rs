//! The DAG's names for the IR's operators.

use crate::dag::Op;
use crate::ir::BinaryOperator;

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
