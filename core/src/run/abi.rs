//! Turns the IR's arguments and results into the words that registers and the stack hold.

use super::platform::Platform;
use super::value::{RunValue, ScalarKind, decimal, float_or_bits};
use crate::ir::{Abi, Leaf, Type, TypeId, Types};
use crate::semantics::{ValueType, bitcast};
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

/// One scalar as so many words, in the order of memory. `noise` fills the bits that no attribute defines.
pub fn words_of(
    leaf: &RunValue,
    count: u32,
    abi: Abi,
    big_endian: bool,
    noise: impl FnOnce(u32) -> Int,
) -> Vec<RunValue> {
    let width = 32 * count;
    let whole = match abi {
        _ if leaf.width() == 32 && count == 1 => return vec![leaf.clone()],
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

/// For each leaf of a type, what it holds, or what its lanes do.
pub fn leaf_kinds(types: &Types, ty: TypeId) -> Vec<ScalarKind> {
    match types[types.scalar_type(ty)] {
        Type::Int(_) => vec![ScalarKind::Integer],
        Type::Pointer => vec![ScalarKind::Pointer],
        Type::Float { .. } => vec![ScalarKind::Float],
        _ if types.leaf_count(ty) == 0 => Vec::new(),
        _ => {
            (0..).map_while(|index| types.member(ty, index)).flat_map(|(member, _)| leaf_kinds(types, member)).collect()
        }
    }
}

/// The width and the kind of each lane of each leaf.
pub fn scalars(types: &Types, ty: TypeId) -> Vec<(u32, ScalarKind)> {
    let lanes = |(leaf, kind): (Leaf, ScalarKind)| {
        std::iter::repeat_n((leaf.ty.scalar_size_in_bits(), kind), leaf.ty.lanes() as usize)
    };
    types.leaves(ty).into_iter().zip(leaf_kinds(types, ty)).flat_map(lanes).collect()
}

/// Each leaf, with its own among the lanes of them all.
pub fn by_leaf<'a, T>(leaves: &'a [Leaf], mut lanes: &'a [T]) -> impl Iterator<Item = (&'a Leaf, &'a [T])> {
    leaves.iter().map(move |leaf| {
        let (own, rest) = lanes.split_at(leaf.ty.lanes() as usize);
        lanes = rest;
        (leaf, own)
    })
}

/// Whether a result is too long for the registers, so that a hidden first argument says where it goes.
pub fn returns_in_memory(platform: &Platform, leaves: &[Leaf]) -> bool {
    let words: u32 = leaves.iter().map(|leaf| leaf.ty.words()).sum();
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
    /// Gives each lane of each leaf. `peek` reads a number of bytes at an address.
    pub fn read(&self, registers: &[u32], big_endian: bool, peek: impl Fn(u32, u32) -> Int) -> Vec<Int> {
        let mut registers = registers.iter().copied();
        let mut lanes = Vec::new();
        for &Leaf { ty, offset, .. } in &self.leaves {
            let width = ty.scalar_size_in_bits();
            if let Some(buffer) = self.buffer {
                let whole = peek(buffer + offset, ty.size_in_bits().div_ceil(8)).zext(ty.size_in_bits());
                lanes.extend(bitcast(&[whole], width, big_endian));
                continue;
            }
            for _ in 0..ty.lanes() {
                lanes.push(join_words(registers.by_ref().take(ty.words_per_lane() as usize), width, big_endian));
            }
        }
        lanes
    }

    pub fn text(&self, lanes: &[Int]) -> String {
        let mut numbers = Vec::new();
        for ((leaf, lanes), is_unsigned) in by_leaf(&self.leaves, lanes).zip(&self.is_unsigned) {
            let text = |lane: &Int| match leaf.ty.scalar_type() {
                ValueType::Float(_) => float_or_bits(lane),
                _ if *is_unsigned => lane.unsigned().to_string(),
                _ => decimal(lane),
            };
            let list = lanes.iter().map(text).collect::<Vec<String>>().join(", ");
            numbers.push(if leaf.ty.is_vector() { format!("<{list}>") } else { list });
        }
        match &numbers[..] {
            [] => "void".into(),
            [only] => only.clone(),
            _ => format!("{{ {} }}", numbers.join(", ")),
        }
    }
}
