//! What the arithmetic operations compute, on numbers.

use smallvec::{SmallVec, smallvec};

use super::{Condition, Dag, Detail, Op, SDNode};
use crate::support::int::Int;

impl Dag {
    /// The node's results, given the number in each integer operand. `None` if the operation is not plain
    /// arithmetic, or has no defined result for these numbers.
    pub fn evaluate(&self, node: &SDNode, numbers: &[Int]) -> Option<SmallVec<[Int; 2]>> {
        let width = node.types[0].width();
        let number = |value: i128| Int::new(width, value);
        let flag = |holds: bool| Int::new(node.types[node.types.len() - 1].width(), holds.into());
        let named = node.operands.last().map(|operand| &self[*operand].detail);
        let result = match (node.op, numbers, named) {
            (Op::Freeze | Op::AssertZext | Op::AssertSext, [a], _) => a.clone(),
            (Op::ZeroExtend | Op::AnyExtend | Op::Truncate, [a], _) => a.zext(width),
            (Op::SignExtend, [a], _) => a.sext(width),
            (Op::SignExtendInreg, [a], Some(Detail::Width(from))) => a.zext(*from).sext(width),
            (Op::Abs, [a], _) if a.is_negative() => a.neg(),
            (Op::Abs, [a], _) => a.clone(),
            (Op::Ctlz, [a], _) => number(a.leading_zeros().into()),
            (Op::Cttz, [a], _) => number(a.trailing_zeros().into()),
            (Op::Ctpop, [a], _) => number(a.count_ones().into()),
            (Op::Bswap, [a], _) => a.reverse(8),
            (Op::Bitreverse, [a], _) => a.reverse(1),
            (Op::BuildPair, [low, high], _) => low.zext(width).or(&high.zext(width).shl(width / 2)),
            (Op::Ucmp, [a, b], _) => number(a.cmp_unsigned(b) as i128),
            (Op::Scmp, [a, b], _) => number(a.cmp_signed(b) as i128),
            (Op::Setcc, [a, b], Some(Detail::Condition(test))) => flag(test.holds(a, b)),
            (Op::Setcccarry, [a, b, borrow], Some(Detail::Condition(test))) => {
                // Below the high halves, all that counts is whether the left low half was the smaller.
                let widen =
                    |half: &Int, low: bool| half.sext(a.width() + 1).shl(1).or(&Int::new(a.width() + 1, low.into()));
                flag(test.holds(&widen(a, false), &widen(b, !borrow.is_zero())))
            }
            (Op::Select, [test, a, b], _) => if test.is_zero() { b } else { a }.clone(),
            (Op::SelectCc, [x, y, a, b], Some(Detail::Condition(test))) => if test.holds(x, y) { a } else { b }.clone(),
            (Op::Fshl | Op::Fshr, [high, low, amount], _) => funnel(node.op, high, low, amount.to_u32()?),
            (Op::Rotr, [a, amount], _) => funnel(Op::Fshr, a, a, amount.to_u32()?),
            (Op::Udivrem, [a, b], _) => return Some(smallvec![a.udiv(b)?, a.urem(b)?]),
            (Op::Sdivrem, [a, b], _) => return Some(smallvec![a.sdiv(b)?, a.srem(b)?]),
            (Op::UmulLohi, [a, b], _) => return Some(smallvec![a.mul(b), binary(Op::Mulhu, a, b)?]),
            (Op::SmulLohi, [a, b], _) => return Some(smallvec![a.mul(b), binary(Op::Mulhs, a, b)?]),
            (op, [a, b, carry @ ..], _) if node.types.len() == 2 => {
                let (wrapped, overflowed) =
                    with_overflow(op, a, b, carry.first().is_some_and(|carry| !carry.is_zero()))?;
                return Some(smallvec![wrapped, flag(overflowed)]);
            }
            (op, [a, b], _) => binary(op, a, b)?,
            _ => return None,
        };
        Some(smallvec![result])
    }
}

/// `None` as for `Dag::evaluate`.
pub fn binary(op: Op, a: &Int, b: &Int) -> Option<Int> {
    let width = a.width();
    let amount = || b.to_u32().filter(|amount| *amount < width);
    let pick = |test: Condition| if test.holds(a, b) { a.clone() } else { b.clone() };
    let signed_limit = if a.is_negative() { Int::sign_bit(width) } else { Int::sign_bit(width).not() };
    let saturate =
        |op: Op, limit: Int| with_overflow(op, a, b, false).map(|(value, over)| if over { limit } else { value });
    let saturate_shift = |back: fn(&Int, u32) -> Int, limit: Int| {
        amount().map(|amount| if back(&a.shl(amount), amount) == *a { a.shl(amount) } else { limit })
    };
    Some(match op {
        Op::Add => a.add(b),
        Op::Sub => a.sub(b),
        Op::Mul => a.mul(b),
        Op::Mulhu => Int::from_big(width, &((a.unsigned() * b.unsigned()) >> width)),
        Op::Mulhs => Int::from_big(width, &((a.signed() * b.signed()) >> width)),
        Op::Udiv => a.udiv(b)?,
        Op::Sdiv => a.sdiv(b)?,
        Op::Urem => a.urem(b)?,
        Op::Srem => a.srem(b)?,
        Op::And => a.and(b),
        Op::Or => a.or(b),
        Op::Xor => a.xor(b),
        Op::Shl => a.shl(amount()?),
        Op::Srl => a.lshr(amount()?),
        Op::Sra => a.ashr(amount()?),
        Op::Smin => pick(Condition::Lt),
        Op::Smax => pick(Condition::Gt),
        Op::Umin => pick(Condition::Ult),
        Op::Umax => pick(Condition::Ugt),
        Op::Uaddsat => saturate(Op::Uaddo, Int::all_ones(width))?,
        Op::Usubsat => saturate(Op::Usubo, Int::zero(width))?,
        Op::Saddsat => saturate(Op::Saddo, signed_limit)?,
        Op::Ssubsat => saturate(Op::Ssubo, signed_limit)?,
        Op::Ushlsat => saturate_shift(Int::lshr, Int::all_ones(width))?,
        Op::Sshlsat => saturate_shift(Int::ashr, signed_limit)?,
        _ => return None,
    })
}

/// The wrapped result, and whether it differs from the exact one.
fn with_overflow(op: Op, a: &Int, b: &Int, carry: bool) -> Option<(Int, bool)> {
    let read = if matches!(op, Op::Saddo | Op::Ssubo | Op::Smulo) { Int::signed } else { Int::unsigned };
    let exact = match op {
        Op::Uaddo | Op::Saddo | Op::UaddoCarry => read(a) + read(b) + u8::from(carry),
        Op::Usubo | Op::Ssubo | Op::UsuboCarry => read(a) - read(b) - u8::from(carry),
        Op::Umulo | Op::Smulo => read(a) * read(b),
        _ => return None,
    };
    let wrapped = Int::from_big(a.width(), &exact);
    let overflowed = read(&wrapped) != exact;
    Some((wrapped, overflowed))
}

fn funnel(op: Op, high: &Int, low: &Int, amount: u32) -> Int {
    let (width, amount) = (high.width(), amount % high.width());
    let left = if op == Op::Fshl { amount } else { width - amount };
    high.shl(left).or(&low.lshr(width - left))
}
