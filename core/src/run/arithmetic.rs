//! Arithmetic on values that may be partly undefined.
//!
//! `semantics` says what an operation gives for known numbers, and when that is poison. This file adds only which bits
//! of a result could change if the undefined bits of the operands did, and which object an address still points into.

use smallvec::{SmallVec, smallvec};

use super::value::{Provenance, Results, RunValue};
use crate::semantics::{Arbitrary, Arithmetic, NodeFlags, Numbers};
use crate::support::int::Int;

/// A test is tried on every way of filling in this many undefined bits.
const MOST_BITS_TRIED: usize = 4;

type Operands = SmallVec<[Int; 4]>;

fn numbers(operands: &[&RunValue]) -> Operands {
    operands.iter().map(|operand| operand.int.clone()).collect()
}

fn poisoned(operands: &[&RunValue]) -> SmallVec<[bool; 4]> {
    operands.iter().map(|operand| operand.poison).collect()
}

/// Why the operation is, or may be, undefined behaviour.
pub fn undefined_behaviour(operation: Arithmetic, operands: &[&RunValue]) -> Option<&'static str> {
    operation.division()?;
    // Undefined bits could be those that do most harm.
    let width = operands[0].width();
    for worst_divisor in [Int::zero(width), Int::all_ones(width)] {
        let numbers = [operands[0].nearest_to(&Int::sign_bit(width)), operands[1].nearest_to(&worst_divisor)];
        for (reason, is_met) in operation.undefined_behaviour(&numbers, &poisoned(operands)) {
            if is_met {
                return Some(reason);
            }
        }
    }
    None
}

/// `noise` gives what the bits that the operation leaves open really hold.
pub fn evaluate(operation: Arithmetic, flags: NodeFlags, operands: &[&RunValue], noise: Arbitrary<Int>) -> Results {
    let numbers = numbers(operands);
    let results = operation.results(&numbers, noise);
    if operation.lacks_result(&numbers) {
        // No processor gives this for a shift that is too long, so code that counts on one shows up.
        return smallvec![RunValue::poison(numbers[0].reverse(1).not()); results.len()];
    }
    if operation.is_poison(flags, &numbers, &poisoned(operands)) {
        return results.into_iter().map(RunValue::poison).collect();
    }
    if operands.iter().all(|operand| operand.is_defined() && operand.provenance.is_none())
        && !matches!(operation, Arithmetic::Undef(_) | Arithmetic::AnyExtend(_))
    {
        return results.into_iter().map(RunValue::from).collect();
    }
    results.into_iter().map(|result| marked(operation, flags, operands, result)).collect()
}

/// A result, with its undefined bits and its provenance.
fn marked(operation: Arithmetic, flags: NodeFlags, operands: &[&RunValue], result: Int) -> RunValue {
    use Arithmetic::*;
    match (operation, operands) {
        // A frozen value is fixed, but each level may fix it differently, so its bits stay marked.
        (Freeze | AssertExtended(..), [value]) => RunValue { poison: false, ..(*value).clone() },
        (Select, [test, then, otherwise]) => test.select(then, otherwise),
        (CompareAndSelect(condition), [left, right, then, otherwise]) => {
            left.combine(Compare(condition, 1), right).select(then, otherwise)
        }
        // These only move bits about, so they move the marks in the same way.
        (Undef(_) | AnyExtend(_) | Extend(..) | Truncate(_) | SignExtendInPlace(_), _)
        | (Pair | ReverseBytes | ReverseBits, _) => {
            let marks: Operands = operands.iter().map(|operand| operand.undefined.clone()).collect();
            RunValue::partly(result, operation.results(&marks, &mut Int::all_ones).remove(0))
        }
        (Half, [value, index]) if index.is_defined() => {
            let marks = [value.undefined.clone(), index.int.clone()];
            RunValue::partly(result, operation.results(&marks, &mut Int::all_ones).remove(0))
        }
        (Half, _) => RunValue::depending_on(result, operands),
        (LeadingZeros { zero_is_poison: true } | TrailingZeros { zero_is_poison: true }, [value])
            if value.allows(&Int::zero(value.width())) =>
        {
            RunValue::poison(result)
        }
        (_, [_, amount]) if operation.is_shift() && !amount.is_defined() => RunValue::poison(result),
        (_, [left, right]) => marked_binary(operation, flags, left, right, result),
        _ => RunValue::depending_on(result, operands),
    }
}

fn marked_binary(operation: Arithmetic, flags: NodeFlags, left: &RunValue, right: &RunValue, int: Int) -> RunValue {
    use Arithmetic::*;
    let is_distance = operation == Sub && left.provenance.is_some() && left.provenance == right.provenance;
    if is_distance {
        return int.into();
    }
    let mut provenance = provenance_after(operation, left, right);
    if matches!(operation, Add | And | Or) {
        provenance = provenance.or(provenance_after(operation, right, left));
    }
    if left.is_defined() && right.is_defined() {
        return RunValue { provenance, ..int.into() };
    }
    // Other values of the undefined bits might break the promise.
    if !flags.is_empty() && provenance.is_none() {
        return RunValue::poison(int);
    }

    let either = || left.undefined.or(&right.undefined);
    let may_be_one = |value: &RunValue| value.int.or(&value.undefined);
    let may_be_zero = |value: &RunValue| value.int.not().or(&value.undefined);
    let undefined = match operation {
        And => either().and(&may_be_one(left)).and(&may_be_one(right)),
        Or => either().and(&may_be_zero(left)).and(&may_be_zero(right)),
        Xor => either(),
        // A carry goes only upward.
        Add | Sub | Mul => Int::all_ones(int.width()).shl(either().trailing_zeros()),
        ShiftLeft | ShiftRight(_) => {
            operation.results(&[left.undefined.clone(), right.int.clone()], &mut Int::zero).remove(0)
        }
        _ => Int::all_ones(int.width()),
    };
    RunValue { int, undefined, poison: false, provenance }
}

/// The pointer's provenance, if the operation moves it by the same distance wherever its object lies.
fn provenance_after(operation: Arithmetic, pointer: &RunValue, other: &RunValue) -> Option<Provenance> {
    if other.provenance.is_some() || !other.is_defined() {
        return None;
    }
    let is_low = |changed: &Int| changed.and(&pointer.undefined).is_zero() && changed.leading_zeros() >= 16;
    match operation {
        Arithmetic::Add | Arithmetic::Sub => pointer.provenance,
        Arithmetic::And if is_low(&other.int.not()) => pointer.provenance,
        Arithmetic::Or if is_low(&other.int) => pointer.provenance,
        _ => None,
    }
}

/// The results of a function of which nothing is known, except that it only copies the bits that it leaves open.
pub fn evaluate_opaque(
    compute: impl Fn(&[Int], Arbitrary<Int>) -> Numbers<Int>,
    operands: &[&RunValue],
    noise: Arbitrary<Int>,
) -> Results {
    let numbers = numbers(operands);
    let results = compute(&numbers, noise);
    if operands.iter().any(|operand| !operand.is_defined()) {
        return results.into_iter().map(|result| RunValue::depending_on(result, operands)).collect();
    }
    let with_other_noise = compute(&numbers, &mut |width| noise(width).not());
    let mark = |(result, other): (Int, Int)| RunValue::partly(result.clone(), result.xor(&other));
    results.into_iter().zip(with_other_noise).map(mark).collect()
}

/// Whether the operands pass a test, as an `i1`. It is defined if their undefined bits make no difference.
pub fn evaluate_test(passes: impl Fn(&[Int]) -> bool, operands: &[&RunValue]) -> RunValue {
    let numbers = numbers(operands);
    let answer = passes(&numbers);
    let unknown = || RunValue::depending_on(Int::new(1, answer.into()), operands);
    let mut open_bits = Vec::new();
    for (index, operand) in operands.iter().enumerate() {
        if !operand.is_defined() {
            open_bits.extend((0..operand.width()).filter(|bit| operand.undefined.bit(*bit)).map(|bit| (index, bit)));
        }
    }
    if open_bits.len() > MOST_BITS_TRIED {
        return unknown();
    }
    for flips in 1..1_u32 << open_bits.len() {
        let mut others = numbers.clone();
        for (position, &(index, bit)) in open_bits.iter().enumerate() {
            let flip = Int::new(others[index].width(), ((flips >> position) & 1).into()).shl(bit);
            others[index] = others[index].xor(&flip);
        }
        if passes(&others) != answer {
            return unknown();
        }
    }
    RunValue::truth(answer)
}

impl RunValue {
    /// The one result of an operation that has no flags, and that leaves no bits open.
    pub fn combine(&self, operation: Arithmetic, other: &RunValue) -> RunValue {
        evaluate(operation, NodeFlags::empty(), &[self, other], &mut Int::zero).remove(0)
    }

    pub fn offset(&self, offset: u32) -> RunValue {
        self.combine(Arithmetic::Add, &RunValue::word(offset))
    }

    /// This address, moved up to a multiple of a power of two.
    pub fn aligned_up(&self, align: u32) -> RunValue {
        self.offset(align - 1).combine(Arithmetic::And, &RunValue::word(!(align - 1)))
    }

    /// Widens to the width of `noise`, which gives the new bits.
    pub fn any_extend(&self, noise: &Int) -> RunValue {
        evaluate(Arithmetic::AnyExtend(noise.width()), NodeFlags::empty(), &[self], &mut |_| noise.clone()).remove(0)
    }

    /// The whole value that this test chooses, with its marks and its provenance.
    pub fn select(&self, then: &RunValue, otherwise: &RunValue) -> RunValue {
        let chosen = if self.int.is_zero() { otherwise } else { then };
        if self.is_defined() {
            chosen.clone()
        } else {
            RunValue::depending_on(chosen.int.clone(), &[self, then, otherwise])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantics::Arithmetic::*;
    use crate::semantics::Signedness::{Signed, Unsigned};

    /// Whatever the open bits of the operands really are, the result agrees with every bit that is not marked.
    #[test]
    fn no_operation_marks_too_few_bits_or_misses_undefined_behaviour() {
        let int = |number: u32| Int::new(3, number.into());
        let all = || (0..64).map(|n| (n & 7, n >> 3));
        let fillings = |(value, open): (u32, u32)| (0..8).filter(move |filled| (filled ^ value) & !open == 0);
        let signed = [Signed, Unsigned].into_iter().flat_map(|sign| [Div(sign), Rem(sign), ShiftRight(sign)]);
        for operation in signed.chain([Add, Sub, Mul, And, Or, Xor, ShiftLeft, Pair]) {
            for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
                let [left, right] = [a, b].map(|(value, open)| RunValue::partly(int(value), int(open)));
                let result = left.combine(operation, &right);
                let mut may_be_undefined = false;
                for numbers in fillings(a).flat_map(|x| fillings(b).map(move |y| [int(x), int(y)])) {
                    let is_allowed = match operation.fold(&numbers) {
                        Some(real) => result.allows(&real[0]),
                        None => result.undefined.is_all_ones(),
                    };
                    assert!(is_allowed, "{operation:?} of {a:?} and {b:?}, filled in as {numbers:?}");
                    may_be_undefined |= operation.undefined_behaviour(&numbers, &[false; 2]).iter().any(|case| case.1);
                }
                assert_eq!(undefined_behaviour(operation, &[&left, &right]).is_some(), may_be_undefined);
            }
        }
    }
}
