//! The DAG's names for the IR's operators.

use crate::dag::{Condition, Op};
use crate::ir::{BinaryOperator, Predicate};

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

pub fn condition(predicate: Predicate) -> Condition {
    match predicate {
        Predicate::Eq => Condition::Eq,
        Predicate::Ne => Condition::Ne,
        Predicate::Ult => Condition::Ult,
        Predicate::Ule => Condition::Ule,
        Predicate::Ugt => Condition::Ugt,
        Predicate::Uge => Condition::Uge,
        Predicate::Slt => Condition::Lt,
        Predicate::Sle => Condition::Le,
        Predicate::Sgt => Condition::Gt,
        Predicate::Sge => Condition::Ge,
    }
}
