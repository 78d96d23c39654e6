//! Turns the IR's arguments and results into the words that registers and the stack hold, by the AAPCS.
//!
//! The compiler has its own code for this. It is written again here so that each checks the other.

use std::fmt;

use super::bits::{Bits, decimal};
use crate::ir::{Abi, Leaf, Type, TypeId, Types};
use crate::support::int::Int;

const REGISTERS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register(u8),
    /// The offset from sp at the call.
    Stack(u32),
}

impl Location {
    /// The place of a word in an argument list that has the four registers just below the stack's part.
    pub fn at(index: u32) -> Location {
        index.checked_sub(REGISTERS).map_or(Location::Register(index as u8), |rest| Location::Stack(4 * rest))
    }

    pub fn index(self) -> u32 {
        match self {
            Location::Register(register) => register.into(),
            Location::Stack(offset) => REGISTERS + offset / 4,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::Register(register) => write!(f, "r{register}"),
            Location::Stack(offset) => write!(f, "[sp, #{offset}]"),
        }
    }
}

/// The words of a call's arguments, gathered from left to right.
#[derive(Default)]
pub struct ArgumentWords {
    pub words: Vec<(Location, Bits)>,
    /// The index of the next free word.
    pub next: u32,
}

impl ArgumentWords {
    pub fn push(&mut self, words: Vec<Bits>, align: u32) {
        let step = align.div_ceil(4);
        self.next = match self.next.checked_sub(REGISTERS) {
            None => self.next.next_multiple_of(step).min(REGISTERS),
            Some(on_stack) => REGISTERS + on_stack.next_multiple_of(step),
        };
        for word in words {
            self.words.push((Location::at(self.next), word));
            self.next += 1;
        }
    }
}

/// One leaf as whole words, in the order of memory. `noise` fills the bits that no attribute defines.
pub fn words_of(leaf: &Bits, abi: Abi, big_endian: bool, noise: impl FnOnce(u32) -> Int) -> Vec<Bits> {
    let width = leaf.width().next_multiple_of(32);
    let whole = match abi {
        _ if leaf.width() == 32 => return vec![leaf.clone()],
        Abi { signext: true, .. } => leaf.sext(width),
        Abi { zeroext: true, .. } => leaf.zext(width),
        _ => leaf.any_extend(&noise(width)),
    };
    let words = (0..width / 32).map(|index| whole.rearranged(|int| int.lshr(32 * index).zext(32)));
    if big_endian { words.rev().collect() } else { words.collect() }
}

/// For each leaf of a type, whether it is a pointer.
pub fn pointer_leaves(types: &Types, ty: TypeId) -> Vec<bool> {
    match types[ty] {
        Type::Int(_) => vec![false],
        Type::Pointer => vec![true],
        _ if types.leaf_count(ty) == 0 => Vec::new(),
        _ => (0..)
            .map_while(|index| types.member(ty, index))
            .flat_map(|(member, _)| pointer_leaves(types, member))
            .collect(),
    }
}

/// Whether a result is too long for the registers, so that a hidden first argument says where it goes.
pub fn returns_in_memory(leaves: &[Leaf]) -> bool {
    leaves.iter().map(|leaf| leaf.bits.div_ceil(32)).sum::<u32>() > REGISTERS
}

/// How to find a function's result, and how to print it.
#[derive(Clone, Debug, Default)]
pub struct ResultShape {
    pub leaves: Vec<Leaf>,
    /// For each leaf.
    pub is_unsigned: Vec<bool>,
    /// Where it goes, if not in registers.
    pub buffer: Option<u32>,
}

impl ResultShape {
    /// `peek` reads a number of bytes at an address.
    pub fn read(&self, registers: &[u32], big_endian: bool, peek: impl Fn(u32, u32) -> Int) -> Vec<Int> {
        let mut registers = registers.iter();
        let read = |leaf: &Leaf| {
            if let Some(buffer) = self.buffer {
                return peek(buffer + leaf.offset, leaf.bits.div_ceil(8)).zext(leaf.bits);
            }
            let mut words: Vec<&u32> = registers.by_ref().take(leaf.bits.div_ceil(32) as usize).collect();
            if !big_endian {
                words.reverse();
            }
            words.iter().fold(Int::zero(leaf.bits), |int, word| int.shl(32).or(&Int::new(leaf.bits, (**word).into())))
        };
        self.leaves.iter().map(read).collect()
    }

    pub fn text(&self, leaves: &[Int]) -> String {
        let number =
            |(leaf, is_unsigned): (&Int, &bool)| if *is_unsigned { leaf.unsigned().to_string() } else { decimal(leaf) };
        let numbers: Vec<String> = leaves.iter().zip(&self.is_unsigned).map(number).collect();
        match &numbers[..] {
            [] => "void".into(),
            [only] => only.clone(),
            _ => format!("{{ {} }}", numbers.join(", ")),
        }
    }
}
