//! The nodes without side effects, with their undefined bits followed through.

use smallvec::{SmallVec, smallvec};

use crate::dag::{Dag, NodeFlags, Op, SDNode};
use crate::ir::{BinaryOperator, Flags as IrFlags};
use crate::run::bits::Bits;
use crate::run::emulator::{Flags, add_with_carry, saturate};
use crate::run::world::{Ran, Stop, World};
use crate::support::int::Int;

pub type Results = SmallVec<[Bits; 2]>;

/// `operands` are the integer ones. `key` picks what the bits that this node leaves undefined really hold.
pub fn evaluate(dag: &Dag, node: &SDNode, operands: &[&Bits], key: u32, world: &mut dyn World) -> Ran<Results> {
    let (width, seed) = (node.types[0].width(), world.seed());
    if let (Op::Udiv | Op::Urem | Op::Udivrem | Op::Sdiv | Op::Srem | Op::Sdivrem, [left, right]) = (node.op, operands)
        && let Some(fault) = left.division_fault(right, matches!(node.op, Op::Sdiv | Op::Srem | Op::Sdivrem))
    {
        world.undefined(fault)?;
    }
    let numbers =
        |part: fn(&Bits) -> &Int| operands.iter().map(|bits| part(bits).clone()).collect::<SmallVec<[Int; 4]>>();
    let result = match (node.op, operands) {
        (op, [left, right]) if let Some(operator) = operator_of(op) => {
            // A shift amount is a word whatever is shifted, and may be too large for that type.
            let is_too_far = right.width() > width && !right.int.or(&right.undefined).lshr(width).is_zero();
            let right = if is_too_far { Int::all_ones(width).into() } else { right.zext(width) };
            left.binary(operator, flags_of(node.flags), &right)
        }
        (Op::Undef, _) => Bits::undef(seed.noise(key, width)),
        (Op::Freeze, [value]) => value.freeze(),
        (Op::AnyExtend, [value]) => value.any_extend(&seed.noise(key, width)),
        (Op::Select, [test, if_true, if_false]) => test.select(if_true, if_false),
        (Op::SelectCc, [left, right, if_true, if_false]) => {
            let holds = dag.condition(node.operands[4]).holds(&left.int, &right.int);
            Bits::depending_on(Int::new(1, holds.into()), &[left, right]).select(if_true, if_false)
        }
        (Op::AssertZext | Op::AssertSext, [value]) => {
            let narrow = value.zext(dag.named_width(node.operands[1]));
            let promised = if node.op == Op::AssertZext { narrow.zext(width) } else { narrow.sext(width) };
            if promised.int == value.int { (*value).clone() } else { Bits::poison(value.int.clone()) }
        }
        (Op::Target(op), [value]) if matches!(op.name, "ARMISD::SSAT" | "ARMISD::USAT") => {
            let nearest = saturate(value.low_word(), dag.named_width(node.operands[1]), op.name == "ARMISD::SSAT");
            Bits::depending_on(Bits::word(nearest).int, operands)
        }
        (Op::Target(op), [left, right, low, high]) if matches!(op.name, "ARMISD::UMLAL" | "ARMISD::SMLAL") => {
            let widen =
                |factor: &Bits| if op.name == "ARMISD::SMLAL" { factor.int.sext(64) } else { factor.int.zext(64) };
            let sum = widen(left).mul(&widen(right)).add(&high.int.zext(64).shl(32).or(&low.int.zext(64)));
            let low_half = Bits::depending_on(sum.zext(32), &operands[..3]);
            return Ok(smallvec![low_half, Bits::depending_on(sum.lshr(32).zext(32), operands)]);
        }
        (Op::Target(op), _) => return with_flags(op.name, operands),
        (op, _) => {
            let Some(results) = dag.evaluate(node, &numbers(|bits| &bits.int)) else {
                return Ok(node.types.iter().map(|ty| Bits::poison(seed.noise(key, ty.width()))).collect());
            };
            let rearranges = matches!(
                op,
                Op::ZeroExtend
                    | Op::SignExtend
                    | Op::Truncate
                    | Op::SignExtendInreg
                    | Op::BuildPair
                    | Op::Bswap
                    | Op::Bitreverse
            );
            if rearranges && let Some(mut undefined) = dag.evaluate(node, &numbers(|bits| &bits.undefined)) {
                let joined = Bits::partly(results[0].clone(), undefined.remove(0));
                // Each half of a pair stands for a register of its own, so poison does not cross between them.
                return Ok(smallvec![if op == Op::BuildPair { joined } else { joined.poisoned_by(operands) }]);
            }
            return Ok(results.into_iter().map(|int| Bits::depending_on(int, operands)).collect());
        }
    };
    Ok(smallvec![result])
}

fn operator_of(op: Op) -> Option<BinaryOperator> {
    Some(match op {
        Op::Add => BinaryOperator::Add,
        Op::Sub => BinaryOperator::Sub,
        Op::Mul => BinaryOperator::Mul,
        Op::Udiv => BinaryOperator::UDiv,
        Op::Sdiv => BinaryOperator::SDiv,
        Op::Urem => BinaryOperator::URem,
        Op::Srem => BinaryOperator::SRem,
        Op::And => BinaryOperator::And,
        Op::Or => BinaryOperator::Or,
        Op::Xor => BinaryOperator::Xor,
        Op::Shl => BinaryOperator::Shl,
        Op::Srl => BinaryOperator::LShr,
        Op::Sra => BinaryOperator::AShr,
        _ => return None,
    })
}

fn flags_of(promises: NodeFlags) -> IrFlags {
    let [nuw, nsw, exact, disjoint] =
        [NodeFlags::NUW, NodeFlags::NSW, NodeFlags::EXACT, NodeFlags::DISJOINT].map(|one| promises.contains(one));
    IrFlags { nuw, nsw, exact, disjoint }
}

/// Whether the flags pass a test, as an `i1`. It is defined if the flags that are not make no difference.
pub fn passes(flags: &Bits, test: &Bits) -> Bits {
    let pass = |flipped: u32| {
        Flags(flags.low_word() ^ flipped << 28 & flags.undefined.low_u128() as u32).pass(test.low_word())
    };
    let passes = Int::new(1, pass(0).into());
    if flags.is_defined() || (1..16).all(|flipped| pass(flipped) == pass(0)) {
        passes.into()
    } else {
        Bits::depending_on(passes, &[flags])
    }
}

/// The `ARMISD` operations that set or read the flags.
fn with_flags(name: &str, operands: &[&Bits]) -> Ran<Results> {
    let (subtracts, carry) = match (name, operands) {
        ("ARMISD::CMOV", [otherwise, then, test, flags]) => {
            return Ok(smallvec![passes(flags, test).select(then, otherwise)]);
        }
        ("ARMISD::ADDC", _) => (false, false),
        ("ARMISD::SUBC" | "ARMISD::CMP" | "ARMISD::CMPZ", _) => (true, true),
        ("ARMISD::ADDE" | "ARMISD::SUBE", [_, _, flags]) => (name == "ARMISD::SUBE", Flags(flags.low_word()).carry()),
        _ => return Err(Stop::Unknown(name.into())),
    };
    let (left, right) = (operands[0].low_word(), operands[1].low_word());
    let (sum, flags) = add_with_carry(left, if subtracts { !right } else { right }, carry);
    let [sum, flags] = [sum, flags.0].map(|word| Bits::depending_on(Bits::word(word).int, operands));
    Ok(match name {
        "ARMISD::CMP" => smallvec![flags],
        "ARMISD::CMPZ" => {
            smallvec![Bits { undefined: flags.undefined.or(&Bits::word(Flags::ALL & !Flags::ZERO).int), ..flags }]
        }
        _ => smallvec![sum, flags],
    })
}
