//! Finds the values of less than a word whose registers can have zeros above them at no cost.
//!
//! A graph sees a value from another block only as a register, and would clear its upper bits before each comparison.
//! So the one block clears them, and the other asserts them. LLVM learns as much from `ComputeLiveOutVRegInfo`.

use crate::ir::{BinaryOperator, Body, Cast, Operation, ValueId, ValueKind};

/// By value. A wrong guess only costs an instruction, so long as every input of a chosen phi is chosen too.
pub fn zero_extended(body: &Body) -> Vec<bool> {
    let is_narrow = |value: ValueId| body[value].ty.int_bits().is_some_and(|bits| bits < 32);
    let mut is_chosen: Vec<bool> =
        body.values.iter().map(|value| matches!(value.kind, ValueKind::Constant(_))).collect();
    // Each pair is a value, and one that is chosen only if the first is.
    let mut needs: Vec<(ValueId, ValueId)> = Vec::new();
    for parameter in &body.parameters {
        is_chosen[parameter.value.index()] = parameter.abi.zeroext;
    }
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
    let unmet = needs.iter().filter(|(needed, _)| !is_chosen[needed.index()]);
    let mut dropped: Vec<ValueId> = unmet.map(|&(_, dependent)| dependent).collect();
    while let Some(value) = dropped.pop() {
        if is_chosen[value.index()] {
            is_chosen[value.index()] = false;
            let first = needs.partition_point(|&(needed, _)| needed < value);
            let of_value = needs[first..].iter().take_while(|&&(needed, _)| needed == value);
            dropped.extend(of_value.map(|&(_, dependent)| dependent));
        }
    }
    for (index, is_chosen) in is_chosen.iter_mut().enumerate() {
        *is_chosen &= is_narrow(ValueId::new(index));
    }
    is_chosen
}
