//! Float operations that a library function does.

use super::float_arithmetic;
use crate::dag::{Condition, FloatCondition, NodeId, Op, SDValue};
use crate::phases::context::{Context, explain};
use crate::phases::legalize::bridges::get_softened_float;
use crate::phases::legalize::stack_calls::{LibraryCall, call_with_values};
use crate::phases::native::{NativeRule, Rewrite, by};
use crate::semantics::FloatArithmetic;
use crate::target::FloatRoutine;

fn call(cx: &mut Context, routine: &FloatRoutine, operands: &[SDValue]) -> LibraryCall {
    let arguments: Vec<SDValue> = operands.iter().map(|operand| get_softened_float(&mut cx.dag, *operand)).collect();
    let result = routine.operation.result_types(routine.first)[0];
    let entry = cx.dag.entry();
    call_with_values(cx, entry, routine.name, &arguments, result.size_in_bits())
}

pub const SOFTEN_BY_CALL: NativeRule = NativeRule {
    name: "soften-by-call",
    explanation: "A library function does it with integer instructions. It takes and gives a float's bits in ordinary \
                  registers, and touches no memory, so its chain starts at the entry token.",
    roots: &[],
    needs: "",
    rewrite: soften_by_call,
};

fn soften_by_call(cx: &mut Context, id: NodeId) -> Rewrite {
    let operands = cx.dag[id].operands.clone();
    let operation = float_arithmetic(&cx.dag, id)?;
    if matches!(operation, FloatArithmetic::Compare(..)) {
        return None;
    }
    let routine = cx.target.family().float_routine(operation, cx.dag.type_of(operands[0]))?;
    let call = call(cx, routine, &operands);
    let result = cx.dag.bitcast(call.result?, cx.dag[id].types[0]);
    call.replacing([result])
}

pub const SOFTEN_COMPARISON: NativeRule = NativeRule {
    name: "soften-comparison",
    explanation: "The library tests for equal, less and so on, which all fail for a NaN, and for a NaN itself. Any \
                  other test is the opposite of one of those, or takes two.",
    roots: &[Op::Setcc],
    needs: "",
    rewrite: soften_comparison,
};

/// LLVM's `softenSetCCOperands`.
fn soften_comparison(cx: &mut Context, id: NodeId) -> Rewrite {
    let [left, right, condition] = cx.dag.operands(id);
    let condition = cx.dag.as_float_condition(condition)?;
    let ty = cx.dag.type_of(left);
    let family = cx.target.family();
    let routine = |test| family.float_routine(FloatArithmetic::Compare(test, 32), ty);

    for (test, result_test) in [(condition, Condition::Ne), (condition.inverse(), Condition::Eq)] {
        let routines = match test {
            FloatCondition::FALSE => Vec::new(),
            FloatCondition::UEQ => vec![routine(FloatCondition::UO)?, routine(FloatCondition::OEQ)?],
            _ if let Some(only) = routine(test) => vec![only],
            _ => continue,
        };
        if test != condition {
            explain!(
                cx,
                "{condition} holds exactly when {test} does not.",
                condition = condition.to_string(),
                test = test.to_string()
            );
        }
        let mut answers = Vec::new();
        for routine in routines {
            answers.extend(call(cx, routine, &[left, right]).result);
        }
        let any = answers.into_iter().reduce(|one, other| cx.dag.binary(Op::Or, one, other));
        let any = any.unwrap_or_else(|| cx.dag.word(0));
        return by(cx.dag.compare_with(any, result_test, 0));
    }
    None
}
