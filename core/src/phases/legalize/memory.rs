//! Loads and stores of sizes that the target lacks.
//!
//! An `i56` takes two phases, as in LLVM: halving its type gives 32 bits at +0 and 24 bits at +4, and then
//! the 24 bits become 16 at +4 and 8 at +6. Which bits go where depends on the byte order.

use super::bridges::{filling, halves, joined};
use crate::dag::{Access, Dag, Extension, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by, by_all, native_rules};

native_rules! { ROUND:
    /// Memory holds whole bytes. A store clears the bits that pad its value, so a load can count on that.
    "round-to-bytes" [Load, Store] => round_to_bytes;
}

native_rules! { HALVE:
    /// One access for each half. They share a chain, and a TokenFactor joins them.
    "expand-access" [Load, Store] => halve;
}

native_rules! { SPLIT:
    /// An access of three bytes, or one that is less aligned than the target allows, becomes two smaller ones.
    "split-access" [Load, Store] => split;
}

/// Whether a word-typed access is one that the target has.
pub fn is_legal(cx: &Context, memory: &MemOperand) -> bool {
    matches!(memory.width, 8 | 16 | 32) && (memory.align >= memory.bytes() || cx.allows_unaligned_access())
}

fn round_to_bytes(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let access = dag.as_access(id).filter(|access| access.memory.width % 8 != 0)?;
    let (width, rounded) = (access.memory.width, access.memory.piece(0, 8 * access.memory.bytes(), Extension::Zero));
    if let Some(stored) = access.stored {
        let padded = dag.extend_in_place(stored, width, Extension::Zero);
        return by(dag.store(access.chain, padded, access.address, rounded));
    }
    let (loaded, chain) = dag.load(dag[id].types[0], access.chain, access.address, rounded);
    let from = dag.value_type(width);
    let op = if access.memory.extension == Extension::Sign { Op::SignExtendInreg } else { Op::AssertZext };
    by_all([dag.binary(op, loaded, from), chain])
}

/// The two pieces of an access, by significance. `first` bits are at its address, and the rest after them.
struct Pieces<'a> {
    access: &'a Access,
    low: (u32, MemOperand),
    high: (u32, MemOperand),
}

impl Pieces<'_> {
    fn of<'a>(cx: &mut Context, access: &'a Access, first: u32) -> Pieces<'a> {
        let (mut low, mut high) = ((0, first), (first / 8, access.memory.width - first));
        if cx.target.is_big_endian() {
            std::mem::swap(&mut low, &mut high);
        }
        explain!(
            cx,
            "The low {low_bits} bits are at +{low_at}, and the high {high_bits} at +{high_at}.",
            low_bits = low.1,
            low_at = low.0,
            high_bits = high.1,
            high_at = high.0
        );
        let piece = |(offset, width), extension| (offset, access.memory.piece(offset, width, extension));
        Pieces { access, low: piece(low, Extension::Zero), high: piece(high, access.memory.extension) }
    }

    /// The low piece, the high piece and their joined chain.
    fn load(self, dag: &mut Dag, ty: Type) -> [SDValue; 3] {
        let [(low, low_chain), (high, high_chain)] = [self.low, self.high].map(|(offset, memory)| {
            let address = dag.offset(self.access.address, offset);
            dag.load(ty, self.access.chain, address, memory)
        });
        [low, high, dag.token_factor(&[low_chain, high_chain])]
    }

    fn store(self, dag: &mut Dag, low: SDValue, high: SDValue) -> Rewrite {
        let chains = [(self.low, low), (self.high, high)].map(|((offset, memory), value)| {
            let address = dag.offset(self.access.address, offset);
            dag.store(self.access.chain, value, address, memory)
        });
        by(dag.token_factor(&chains))
    }
}

fn halve(cx: &mut Context, id: NodeId) -> Rewrite {
    let access = cx.dag.as_access(id).filter(|access| access.memory.width % 8 == 0)?;
    let half = cx.dag.width(access.stored.unwrap_or(id.value())) / 2;
    if access.memory.width <= half {
        return only_low_half(&mut cx.dag, access, half);
    }
    let pieces = Pieces::of(cx, &access, half);
    // In big-endian order the low piece may be the short one, and then some of the low half is in the high piece.
    let (dag, low_bits) = (&mut cx.dag, pieces.low.1.width);
    if let Some(stored) = access.stored {
        let [low, mut high] = halves(dag, stored);
        if low_bits < half {
            let (upper, lower) = (dag.shift(Op::Shl, high, half - low_bits), dag.shift(Op::Srl, low, low_bits));
            high = dag.binary(Op::Or, upper, lower);
        }
        return pieces.store(dag, low, high);
    }
    let [mut low, mut high, chain] = pieces.load(dag, Type::Int(half));
    if low_bits < half {
        let borrowed = dag.shift(Op::Shl, high, low_bits);
        low = dag.binary(Op::Or, low, borrowed);
        high = dag.shift(
            if access.memory.extension == Extension::Sign { Op::Sra } else { Op::Srl },
            high,
            half - low_bits,
        );
    }
    by_all([joined(dag, low, high), chain])
}

fn only_low_half(dag: &mut Dag, access: Access, half: u32) -> Rewrite {
    if let Some(stored) = access.stored {
        let [low, _] = halves(dag, stored);
        return by(dag.store(access.chain, low, access.address, access.memory));
    }
    let extension = access.memory.extension;
    let (low, chain) = dag.load(Type::Int(half), access.chain, access.address, access.memory);
    let high = filling(dag, low, extension);
    by_all([joined(dag, low, high), chain])
}

fn split(cx: &mut Context, id: NodeId) -> Rewrite {
    let access = cx.dag.as_access(id).filter(|access| access.memory.width % 8 == 0)?;
    let pieces = Pieces::of(cx, &access, access.memory.width.next_power_of_two() / 2);
    let (dag, low_bits) = (&mut cx.dag, pieces.low.1.width);
    if let Some(stored) = access.stored {
        let high = dag.shift(Op::Srl, stored, low_bits);
        return pieces.store(dag, stored, high);
    }
    let [low, high, chain] = pieces.load(dag, Type::WORD);
    let high = dag.shift(Op::Shl, high, low_bits);
    by_all([dag.binary(Op::Or, high, low), chain])
}
