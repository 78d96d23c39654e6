//! The compiler and its checker share these meanings, so a fault here would escape both. These tests hold the
//! meanings to arithmetic on unbounded integers.

use fastrand::Rng;
use num_bigint::BigInt;

use super::Arithmetic::*;
use super::Signedness::{Signed, Unsigned};
use super::*;
use crate::support::int::Int;

fn read(signedness: Signedness, int: &Int) -> BigInt {
    if signedness == Signed { int.signed() } else { int.unsigned() }
}

/// Every pair up to 4 bits, and edge values and random ones at larger widths.
fn pairs() -> Vec<[Int; 2]> {
    let mut rng = Rng::with_seed(1);
    let mut pairs = Vec::new();
    for width in [1, 2, 3, 4, 24, 32, 64, 136] {
        let mut numbers: Vec<Int> = (0..1 << width.min(4)).map(|number| Int::new(width, number)).collect();
        if width > 4 {
            numbers = [0, 1, -1, 7, rng.i128(..), rng.i128(..)].map(|number| Int::new(width, number)).into();
            numbers.extend([Int::sign_bit(width), Int::sign_bit(width).not(), Int::new(width, width.into())]);
        }
        for a in &numbers {
            pairs.extend(numbers.iter().map(|b| [a.clone(), b.clone()]));
        }
    }
    pairs
}

fn assert_gives(operation: Arithmetic, operands: &[Int], expected: &[BigInt]) {
    let results = operation.fold(operands).unwrap();
    assert_eq!(results.len(), expected.len());
    for (result, expected) in results.iter().zip(expected) {
        assert_eq!(*result, Int::from_big(result.width(), expected), "{operation:?} of {operands:?}");
    }
    if operands[0].width() <= 32 {
        let small: Vec<SmallInt> =
            operands.iter().map(|int| SmallInt::number(int.width(), int.low_u128() as i128)).collect();
        for (small, result) in operation.results(&small, &mut |width| SmallInt::number(width, 0)).iter().zip(results) {
            assert_eq!(*small, SmallInt::number(result.width(), result.low_u128() as i128), "{operation:?}");
        }
    }
}

#[test]
fn arithmetic_agrees_with_unbounded_integers() {
    for operands in pairs() {
        for signedness in [Signed, Unsigned] {
            let width = operands[0].width();
            let [a, b] = operands.each_ref().map(|int| read(signedness, int));
            let gives = |operation, expected: &[BigInt]| assert_gives(operation, &operands, expected);
            gives(MulHigh(signedness), &[(&a * &b) >> width]);
            gives(MulLowAndHigh(signedness), &[&a * &b, (&a * &b) >> width]);
            gives(Min(signedness), &[a.clone().min(b.clone())]);
            gives(Max(signedness), &[a.clone().max(b.clone())]);
            gives(ThreeWayCompare(signedness, 8), &[(a.cmp(&b) as i8).into()]);
            if operands[1].is_zero() {
                assert_eq!(Div(signedness).fold(&operands), None);
            } else {
                gives(Div(signedness), &[&a / &b]);
                gives(Rem(signedness), &[&a % &b]);
                gives(DivAndRem(signedness), &[&a / &b, &a % &b]);
            }

            let mut exact_results =
                vec![(Add, Exact::Sum, &a + &b), (Sub, Exact::Difference, &a - &b), (Mul, Exact::Product, &a * &b)];
            match operands[1].to_u32().filter(|amount| *amount < width) {
                Some(amount) => {
                    gives(ShiftRight(signedness), &[&a >> amount]);
                    exact_results.push((ShiftLeft, Exact::ShiftedLeft, &a << amount));
                }
                None => assert!(ShiftLeft.is_poison(NodeFlags::empty(), &operands, &[false; 2])),
            }
            let smallest = if signedness == Signed { Int::sign_bit(width) } else { Int::zero(width) };
            for (plain, exact, result) in exact_results {
                let nearest = result.clone().clamp(read(signedness, &smallest), read(signedness, &smallest.not()));
                let overflows = nearest != result;
                gives(plain, std::slice::from_ref(&result));
                gives(Saturating(exact, signedness), &[nearest]);
                gives(WithOverflow { exact, signedness, flag_width: 1 }, &[result, u8::from(overflows).into()]);
                let flag = if signedness == Signed { NodeFlags::NSW } else { NodeFlags::NUW };
                assert_eq!(plain.is_poison(flag, &operands, &[false; 2]), overflows);
            }
        }
    }
}

#[test]
fn comparisons_agree_with_unbounded_integers() {
    use Condition::*;
    for [a, b] in pairs() {
        for (signedness, conditions) in [(Signed, [Eq, Ne, Lt, Le, Gt, Ge]), (Unsigned, [Eq, Ne, Ult, Ule, Ugt, Uge])] {
            let [x, y] = [&a, &b].map(|int| read(signedness, int));
            assert_eq!(
                conditions.map(|condition| condition.holds(&a, &b)),
                [x == y, x != y, x < y, x <= y, x > y, x >= y]
            );
            let with_borrow = [a.clone(), b.clone(), Int::new(1, 1)];
            assert_gives(CompareWithBorrow(conditions[2], 32), &with_borrow, &[u8::from(x <= y).into()]);
        }
    }
}

#[test]
fn bits_are_counted_and_moved_as_their_binary_digits_are() {
    for [a, b] in pairs() {
        let width = a.width() as usize;
        let [high, low] = [&a, &b].map(|int| format!("{:0width$b}", int.unsigned()));
        let number = |digits: &str| [BigInt::parse_bytes(digits.as_bytes(), 2).unwrap()];
        let gives = |operation, expected: &[BigInt]| assert_gives(operation, std::slice::from_ref(&a), expected);
        gives(LeadingZeros { zero_is_poison: false }, &[(width - high.trim_start_matches('0').len()).into()]);
        gives(TrailingZeros { zero_is_poison: false }, &[(width - high.trim_end_matches('0').len()).into()]);
        gives(CountOnes, &[high.matches('1').count().into()]);
        gives(ReverseBits, &number(&high.chars().rev().collect::<String>()));
        gives(Abs, &[a.signed().max(-a.signed())]);
        if width.is_multiple_of(8) {
            gives(ReverseBytes, &number(&(0..width / 8).rev().map(|byte| &high[8 * byte..][..8]).collect::<String>()));
        }

        let amount = usize::try_from(b.unsigned() % width).unwrap();
        let joined = format!("{high}{low}");
        let operands = [a.clone(), b.clone(), b.clone()];
        assert_gives(FunnelLeft, &operands, &number(&joined[amount..][..width]));
        assert_gives(FunnelRight, &operands, &number(&joined[width - amount..][..width]));
        assert_gives(RotateRight, &operands[..2], &number(&high.repeat(2)[width - amount..][..width]));
        assert_gives(Pair, &[b, a], &number(&joined));
    }
}

#[test]
fn poison_comes_from_broken_promises_and_spreads_except_through_freeze_and_select() {
    let none = NodeFlags::empty();
    for (operation, flags, numbers, poisoned, expected) in [
        (Div(Signed), NodeFlags::EXACT, &[-6, 3][..], &[false, false][..], false),
        (Div(Signed), NodeFlags::EXACT, &[-7, 3], &[false, false], true),
        (ShiftRight(Signed), NodeFlags::EXACT, &[-4, 2], &[false, false], false),
        (ShiftRight(Signed), NodeFlags::EXACT, &[-4, 3], &[false, false], true),
        (Or, NodeFlags::DISJOINT, &[5, 2], &[false, false], false),
        (Or, NodeFlags::DISJOINT, &[5, 4], &[false, false], true),
        (LeadingZeros { zero_is_poison: true }, none, &[0], &[false], true),
        (AssertExtended(Signed, 4), none, &[-8], &[false], false),
        (AssertExtended(Signed, 4), none, &[8], &[false], true),
        (And, none, &[1, 0], &[true, false], true),
        (Freeze, none, &[1], &[true], false),
        (Select, none, &[0, 1, 2], &[false, true, false], false),
        (Select, none, &[1, 1, 2], &[false, true, false], true),
        (Select, none, &[1, 2, 2], &[true, false, false], true),
    ] {
        let operands: Vec<Int> = numbers.iter().map(|number| Int::new(8, *number)).collect();
        assert_eq!(operation.is_poison(flags, &operands, poisoned), expected, "{operation:?} of {numbers:?}");
    }
}

#[test]
fn a_division_is_undefined_for_zero_for_overflow_and_for_poison_that_could_be_either() {
    let reason = |operation: Arithmetic, numbers: [i128; 2], poisoned: [bool; 2]| {
        let cases = operation.undefined_behaviour(&numbers.map(|number| Int::new(8, number)), &poisoned);
        cases.into_iter().find(|(_, is_met)| *is_met).map(|(reason, _)| reason)
    };
    assert_eq!(reason(Rem(Unsigned), [1, 0], [false; 2]), Some("a division by zero"));
    assert_eq!(reason(Div(Unsigned), [1, 1], [false, true]), Some("a division by zero"));
    assert_eq!(reason(Rem(Signed), [-128, -1], [false; 2]), Some("a signed division that overflows"));
    assert_eq!(reason(Div(Signed), [1, -1], [true, false]), Some("a signed division that overflows"));
    assert_eq!(reason(Div(Unsigned), [-128, -1], [false; 2]), None);
    assert_eq!(reason(Div(Signed), [1, 2], [true, false]), None);
}
