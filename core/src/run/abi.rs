//! Turns the IR's arguments and results into the words that registers and the stack hold.

use super::platform::Platform;
use super::value::{RunValue, decimal};
use crate::ir::{Abi, Leaf, Type, TypeId, Types};
use crate::support::int::Int;

/// Where one word of an argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentLocation {
    /// An index into the platform's argument registers.
    Register(usize),
    /// The offset from sp at the call.
    Stack(u32),
}

/// The words of a call's arguments, from left to right.
pub type ArgumentWords = Vec<(ArgumentLocation, RunValue)>;

impl ArgumentLocation {
    /// Its place in one list of words, in which the registers come just before the stack.
    pub fn index(self, platform: &Platform) -> u32 {
        match self {
            ArgumentLocation::Register(index) => index as u32,
            ArgumentLocation::Stack(offset) => platform.argument_registers.len() as u32 + offset / 4,
        }
    }

    pub fn describe(self, platform: &Platform) -> String {
        match self {
            ArgumentLocation::Register(index) => platform.registers.name(platform.argument_registers[index]).into(),
            ArgumentLocation::Stack(offset) => format!("the argument at sp+{offset}"),
        }
    }
}

/// What each argument register holds. `unused` fills those that hold no argument.
pub fn in_registers<T: Clone>(
    platform: &Platform,
    words: &[(ArgumentLocation, T)],
    unused: impl Fn(usize) -> T,
) -> Vec<T> {
    let mut registers: Vec<T> = (0..platform.argument_registers.len()).map(unused).collect();
    for (location, word) in words {
        if let ArgumentLocation::Register(index) = location {
            registers[*index] = word.clone();
        }
    }
    registers
}

/// One leaf as whole words, in the order of memory. `noise` fills the bits that no attribute defines.
pub fn words_of(leaf: &RunValue, abi: Abi, big_endian: bool, noise: impl FnOnce(u32) -> Int) -> Vec<RunValue> {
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

/// The number that these words hold, which are in the order of memory.
pub fn join_words(words: impl IntoIterator<Item = u32>, width: u32, big_endian: bool) -> Int {
    let mut words: Vec<u32> = words.into_iter().collect();
    if !big_endian {
        words.reverse();
    }
    words.into_iter().fold(Int::zero(width), |int, word| int.shl(32).or(&Int::new(width, word.into())))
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
pub fn returns_in_memory(platform: &Platform, leaves: &[Leaf]) -> bool {
    let words: u32 = leaves.iter().map(|leaf| leaf.bits.div_ceil(32)).sum();
    words as usize > platform.result_registers.len()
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
        let mut registers = registers.iter().copied();
        let read = |leaf: &Leaf| match self.buffer {
            Some(buffer) => peek(buffer + leaf.offset, leaf.bits.div_ceil(8)).zext(leaf.bits),
            None => join_words(registers.by_ref().take(leaf.bits.div_ceil(32) as usize), leaf.bits, big_endian),
        };
        self.leaves.iter().map(read).collect()
    }

    pub fn text(&self, leaves: &[Int]) -> String {
        let mut numbers = Vec::new();
        for (leaf, is_unsigned) in leaves.iter().zip(&self.is_unsigned) {
            numbers.push(if *is_unsigned { leaf.unsigned().to_string() } else { decimal(leaf) });
        }
        match &numbers[..] {
            [] => "void".into(),
            [only] => only.clone(),
            _ => format!("{{ {} }}", numbers.join(", ")),
        }
    }
}
