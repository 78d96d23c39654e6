//! Turns a division wider than 64 bits into a loop, since the run-time library has no routine for one.
//!
//! It is long division in base two. Each round shifts the dividend's top bit into the remainder, and
//! subtracts the divisor if it fits. The bit that says so is shifted in where the dividend has made room,
//! so the dividend turns into the quotient.

use super::editor::Editor;
use crate::ir::BinaryOperator::{AShr, LShr, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use crate::ir::{BinaryOperator, Instruction, Operation, Phi, Predicate, Terminator, TypeId, Types, ValueId};
use crate::trace::{Kind, Recorder, because};

const WIDEST_LIBRARY_DIVISION: u32 = 64;

#[derive(Clone, Copy)]
struct Division {
    operator: BinaryOperator,
    dividend: ValueId,
    divisor: ValueId,
    result: ValueId,
    bits: u32,
}

fn wide_division(editor: &Editor, instruction: &Instruction) -> Option<Division> {
    let Operation::Binary { operator: operator @ (UDiv | SDiv | URem | SRem), left, right, .. } = instruction.operation
    else {
        return None;
    };
    let bits = editor.body[left].ty.int_bits()?;
    if bits <= WIDEST_LIBRARY_DIVISION {
        return None;
    }
    Some(Division { operator, dividend: left, divisor: right, result: instruction.result?, bits })
}

pub fn expand_all(editor: &mut Editor, types: &Types, recorder: &mut Recorder) {
    let of_wide_lanes = |editor: &Editor, instruction: &Instruction| {
        let Operation::Binary { operator: operator @ (UDiv | SDiv | URem | SRem), left, right, .. } =
            instruction.operation
        else {
            return None;
        };
        let lanes = types.lanes(editor.body[left].ty)? as u32;
        let bits = types.scalar_bits(editor.body[left].ty);
        let division = Division { operator, dividend: left, divisor: right, result: instruction.result?, bits };
        if bits > WIDEST_LIBRARY_DIVISION { Some((division, lanes)) } else { None }
    };
    editor
        .replace_instructions(of_wide_lanes, |editor, _, (division, lanes)| divide_each_lane(editor, division, lanes));

    editor.replace_instructions(wide_division, |editor, instruction, division| {
        expand(editor, division);
        recorder.rule("expand-wide-division").span(instruction.span).explain(because!(
            "No library routine divides {bits} bits, so this {operator} becomes a loop that finds one bit \
             of the quotient in each round.",
            bits = division.bits,
            operator = <&str>::from(division.operator)
        ));
        recorder.finish(Kind::Rewrite);
    });
}

/// Each lane needs a loop of its own.
fn divide_each_lane(editor: &mut Editor, division: Division, lanes: u32) {
    let ty = editor.body[division.result].ty;
    let mut vector = division.dividend;
    for lane in 0..lanes {
        let index = editor.number(32, lane);
        let [left, right] = [division.dividend, division.divisor]
            .map(|vector| editor.add("lane", TypeId::int(division.bits), Operation::ExtractElement { vector, index }));
        let element = editor.binary("lane", division.operator, left, right);
        vector = editor.add("lanes", ty, Operation::InsertElement { vector, element, index });
    }
    editor.define(division.result, Operation::Copy(vector));
}

fn expand(editor: &mut Editor, Division { operator, dividend, divisor, result, bits }: Division) {
    let value = if matches!(operator, UDiv | URem) {
        let (quotient, remainder) = divide_unsigned(editor, dividend, divisor, bits);
        if operator == UDiv { quotient } else { remainder }
    } else {
        let top = editor.number(bits, bits - 1);
        let [dividend_sign, divisor_sign] = [dividend, divisor].map(|value| editor.binary("sign", AShr, value, top));
        let dividend = negate_if(editor, dividend_sign, dividend);
        let divisor = negate_if(editor, divisor_sign, divisor);
        let (quotient, remainder) = divide_unsigned(editor, dividend, divisor, bits);
        if operator == SDiv {
            let sign = editor.binary("sign", Xor, dividend_sign, divisor_sign);
            negate_if(editor, sign, quotient)
        } else {
            negate_if(editor, dividend_sign, remainder)
        }
    };
    editor.define(result, Operation::Copy(value));
}

/// `sign` is all ones or all zeros.
fn negate_if(editor: &mut Editor, sign: ValueId, value: ValueId) -> ValueId {
    let flipped = editor.binary("flipped", Xor, value, sign);
    editor.binary("negated", Sub, flipped, sign)
}

/// Gives the quotient and the remainder, and leaves the editor in the block after the loop.
fn divide_unsigned(editor: &mut Editor, dividend: ValueId, divisor: ValueId, bits: u32) -> (ValueId, ValueId) {
    let ty = TypeId::int(bits);
    let [zero, one, top] = [0, 1, bits - 1].map(|number| editor.number(bits, number));
    let [no_rounds, one_round, all_rounds] = [0, 1, bits].map(|number| editor.number(32, number));
    let before = editor.block;
    let round = editor.add_block("divide");
    let after = editor.add_block("divided");
    editor.end_block(before, Terminator::Jump(round));

    editor.block = round;
    let quotient = editor.local("quotient", ty);
    let remainder = editor.local("remainder", ty);
    let rounds = editor.local("rounds", TypeId::I32);
    // After k rounds the remainder is below 2^k, so doubling it loses nothing.
    let doubled = editor.binary("doubled", Shl, remainder, one);
    let next_bit = editor.binary("bit", LShr, quotient, top);
    let partial = editor.binary("partial", Or, doubled, next_bit);
    let fits = editor.compare("fits", Predicate::Uge, partial, divisor);
    let reduced = editor.binary("reduced", Sub, partial, divisor);
    let next_remainder =
        editor.add("remainder", ty, Operation::Select { condition: fits, if_true: reduced, if_false: partial });
    let shifted = editor.binary("shifted", Shl, quotient, one);
    let digit = editor.resize("digit", fits, 1, bits);
    let next_quotient = editor.binary("quotient", Or, shifted, digit);
    let next_rounds = editor.binary("rounds", Sub, rounds, one_round);
    let goes_on = editor.compare("more", Predicate::Ne, next_rounds, no_rounds);
    editor.end_block(round, Terminator::Branch { condition: goes_on, if_true: round, if_false: after });

    let phis =
        [(quotient, dividend, next_quotient), (remainder, zero, next_remainder), (rounds, all_rounds, next_rounds)];
    let phi = |(result, first, next)| Phi { result, incoming: vec![(before, first), (round, next)], span: editor.span };
    editor.body[round].phis = phis.map(phi).into();
    editor.block = after;
    (next_quotient, next_remainder)
}
