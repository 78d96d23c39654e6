//! The routines of the runtime library. Their names are reserved, so they mean the same at every level.

use smallvec::{SmallVec, smallvec};

use super::bits::Bits;
use super::world::{Ran, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Divide {
        signed: bool,
        with_remainder: bool,
    },
    DivideLong {
        signed: bool,
    },
    MultiplyLong,
    ShiftLeft,
    ShiftRight {
        signed: bool,
    },
    CountLeadingZeros,
    /// The C routines give back their first argument, and the `__aeabi` ones nothing.
    Copy {
        may_overlap: bool,
        align: u32,
        is_c: bool,
    },
    Set {
        align: u32,
        is_c: bool,
    },
    Clear {
        align: u32,
    },
}

impl Routine {
    pub fn named(name: &str) -> Option<Routine> {
        let aeabi = name.strip_prefix("__aeabi_");
        let (is_c, stem) = (aeabi.is_none(), aeabi.map_or(name, |name| name.trim_end_matches(['4', '8'])));
        let align = name.chars().last()?.to_digit(10).unwrap_or(1);
        Some(match (stem, is_c) {
            ("memcpy" | "memmove", _) => Routine::Copy { may_overlap: stem == "memmove", align, is_c },
            ("memset", _) => Routine::Set { align, is_c },
            ("memclr", false) => Routine::Clear { align },
            ("__clzsi2", true) => Routine::CountLeadingZeros,
            ("idiv" | "uidiv" | "idivmod" | "uidivmod", false) => {
                Routine::Divide { signed: !stem.starts_with('u'), with_remainder: stem.ends_with("mod") }
            }
            ("ldivmod" | "uldivmod", false) => Routine::DivideLong { signed: stem == "ldivmod" },
            ("lmul", false) => Routine::MultiplyLong,
            ("llsl", false) => Routine::ShiftLeft,
            ("llsr" | "lasr", false) => Routine::ShiftRight { signed: stem == "lasr" },
            _ => return None,
        })
    }

    /// Takes r0 to r3, and gives the registers that hold results, from r0 up.
    pub fn run(self, world: &mut dyn World, registers: &[Bits; 4]) -> Ran<SmallVec<[Bits; 4]>> {
        let [first, second, third, _] = registers;
        let (byte, length, align, is_c) = match self {
            Routine::Copy { may_overlap, align, is_c } => {
                world.copy((first, align), (second, align), third, may_overlap)?;
                return Ok(is_c.then(|| first.clone()).into_iter().collect());
            }
            Routine::Set { align, is_c: true } => (second.zext(8), third, align, true),
            Routine::Set { align, is_c: false } => (third.zext(8), second, align, false),
            Routine::Clear { align } => (Bits::word(0).zext(8), second, align, false),
            _ => return self.arithmetic(world, registers),
        };
        world.fill((first, align), &byte, length)?;
        Ok(is_c.then(|| first.clone()).into_iter().collect())
    }

    fn arithmetic(self, world: &mut dyn World, registers: &[Bits; 4]) -> Ran<SmallVec<[Bits; 4]>> {
        let high = usize::from(!world.image().is_big_endian());
        let word = |at: usize| registers[at].low_word();
        let long = |at: usize| u64::from(word(at + high)) << 32 | u64::from(word(at + 1 - high));
        let split = |long: u64| -> SmallVec<[u32; 4]> {
            (0..2).map(|at| (long >> if at == high { 32 } else { 0 }) as u32).collect()
        };
        let divide = |a: i128, b: i128| a.checked_div(b).zip(a.checked_rem(b));
        let (read, words): (usize, Option<SmallVec<[u32; 4]>>) = match self {
            Routine::Divide { signed, with_remainder } => {
                let number = |at| if signed { i128::from(word(at) as i32) } else { word(at).into() };
                let keep = |(quotient, rest)| [quotient as u32, rest as u32][..1 + usize::from(with_remainder)].into();
                (2, divide(number(0), number(1)).map(keep))
            }
            Routine::DivideLong { signed } => {
                let number = |at| if signed { i128::from(long(at) as i64) } else { long(at).into() };
                let keep = |(quotient, rest)| split(quotient as u64).into_iter().chain(split(rest as u64)).collect();
                (4, divide(number(0), number(2)).map(keep))
            }
            Routine::MultiplyLong => (4, Some(split(long(0).wrapping_mul(long(2))))),
            Routine::ShiftLeft => (3, long(0).checked_shl(word(2)).map(split)),
            Routine::ShiftRight { signed: false } => (3, long(0).checked_shr(word(2)).map(split)),
            Routine::ShiftRight { signed: true } => {
                (3, (long(0) as i64).checked_shr(word(2)).map(|long| split(long as u64)))
            }
            _ => (1, (word(0) != 0).then(|| smallvec![word(0).leading_zeros()])),
        };
        // Without a result, the registers hold whatever any call leaves in them.
        let read: SmallVec<[&Bits; 4]> = registers[..read].iter().collect();
        Ok(words.into_iter().flatten().map(|word| Bits::depending_on(Bits::word(word).int, &read)).collect())
    }
}
