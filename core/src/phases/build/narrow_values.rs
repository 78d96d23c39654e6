//! Finds the values of less than a word whose registers can have zeros above them at no cost.
//!
//! A graph sees a value from another block only as a register, and would clear its upper bits before each comparison.
//! So the one block promises zeros, and the other asserts them. LLVM learns as much from `ComputeLiveOutVRegInfo`.

use crate::ir::{BinaryOperator, Body, Cast, Operation, ValueId, ValueKind};

/// By value. A wrong guess only costs an instruction, so long as every input of a chosen phi is chosen too.
pub fn zero_extended(body: &Body) -> Vec<bool> {
    let is_narrow = |value: ValueId| body[value].ty.int_bits().is_some_and(|bits| bits < 32);
    let mut is_chosen: Vec<bool> = body.values.iter().map(|it| matches!(it.kind, ValueKind::Constant(_))).collect();
    // Each pair is a value, and one that is chosen only if the first is.
    let mut needs: Vec<(ValueId, ValueId)> = Vec::new();
    body.parameters.iter().for_each(|parameter| is_chosen[parameter.value.index()] = parameter.abi.zeroext);
    for block in &body.blocks {
        for phi in block.phis.iter().filter(|phi| is_narrow(phi.result)) {
            is_chosen[phi.result.index()] = true;
            needs.extend(phi.incoming.iter().map(|&(_, input)| (input, phi.result)));
        }
        for instruction in &block.instructions {
            let operation = &instruction.operation;
            if let Operation::Cast { cast: Cast::SExt, value } = *operation {
                // Its load can extend only one way.
                is_chosen[value.index()] &= body.as_int(value).is_some() || body[value].ty.int_bits() == Some(1);
            }
            let Some(result) = instruction.result.filter(|result| is_narrow(*result)) else { continue };
            is_chosen[result.index()] = match *operation {
                Operation::Load { .. } | Operation::Compare { .. } | Operation::Cast { cast: Cast::ZExt, .. } => true,
                Operation::Call(ref call) => call.result_abi.zeroext,
                Operation::Binary { operator: BinaryOperator::LShr | BinaryOperator::And, right, .. }
                    if body.as_int(right).is_some() =>
                {
                    true
                }
                Operation::Binary {
                    operator: BinaryOperator::And | BinaryOperator::Or | BinaryOperator::Xor, ..
                }
                | Operation::Select { .. }
                | Operation::Copy(_) => {
                    needs.extend(operation.operands().into_iter().map(|operand| (operand, result)));
                    true
                }
                _ => false,
            };
        }
    }
    needs.sort_unstable();
    let mut dropped: Vec<ValueId> = needs.iter().filter(|need| !is_chosen[need.0.index()]).map(|need| need.1).collect();
    while let Some(value) = dropped.pop() {
        if std::mem::take(&mut is_chosen[value.index()]) {
            let from_here = &needs[needs.partition_point(|need| need.0 < value)..];
            dropped.extend(from_here.iter().take_while(|need| need.0 == value).map(|need| need.1));
        }
    }
    (0..).map(ValueId::new).zip(&mut is_chosen).for_each(|(value, is_chosen)| *is_chosen &= is_narrow(value));
    is_chosen
}
