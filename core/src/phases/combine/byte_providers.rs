//! Where each byte of a value comes from, found by looking back through shifts, masks and casts.
//!
//! In the `i32` value `(x << 8) | (y >> 24)`, byte 0 is byte 3 of `y`, and bytes 1 to 3 are bytes 0 to 2 of `x`.
//! LLVM does this in `calculateByteProvider`.

use smallvec::{SmallVec, smallvec};

use crate::dag::{Dag, Extension, Op, SDValue};

/// Enough for eight bytes that are extended, shifted and joined one after another.
const DEEPEST: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum ByteProvider {
    Zero,
    Of {
        value: SDValue,
        /// Counts from the least significant byte.
        index: u32,
        /// Whether something else needs the value too, or a value on the way to it.
        is_shared: bool,
    },
}

/// The least significant first.
pub type ByteProviders = SmallVec<[ByteProvider; 8]>;

/// The bytes of an `or`, if each is zero in one operand or the other.
pub fn of_or(dag: &Dag, or: SDValue) -> Option<ByteProviders> {
    look_through(dag, or, 0, false)
}

/// Likewise for the lowest `count` bytes, whatever the others hold.
pub fn of_low_bytes(dag: &Dag, or: SDValue, count: usize) -> Option<ByteProviders> {
    join_operands(dag, or, count, 0)
}

/// A value that cannot be looked through provides its own bytes.
fn of_operand(dag: &Dag, value: SDValue, depth: u32, is_user_shared: bool) -> ByteProviders {
    let is_shared = is_user_shared || !dag.has_one_use(value);
    match look_through(dag, value, depth, is_shared) {
        Some(bytes) => bytes,
        None => own_bytes(value, dag.width(value) / 8, is_shared),
    }
}

fn own_bytes(value: SDValue, count: u32, is_shared: bool) -> ByteProviders {
    (0..count).map(|index| ByteProvider::Of { value, index, is_shared }).collect()
}

/// `None` unless the node only moves, clears or joins whole bytes.
fn look_through(dag: &Dag, value: SDValue, depth: u32, is_shared: bool) -> Option<ByteProviders> {
    if depth > DEEPEST || value.result > 0 || !is_whole_bytes(dag, value) {
        return None;
    }
    let node = &dag[value];
    let count = dag.width(value) as usize / 8;
    let of_first_operand = || of_operand(dag, node.operands[0], depth + 1, is_shared);

    let mut bytes = match node.op {
        Op::Or if !is_shared => join_operands(dag, value, count, depth)?,
        Op::And => {
            let mask = dag.as_constant(node.operands[1])?.low_u128();
            apply_mask(of_first_operand(), mask)?
        }
        Op::Shl => {
            let mut bytes: ByteProviders = smallvec![ByteProvider::Zero; shift_in_bytes(dag, value)?];
            bytes.extend(of_first_operand());
            bytes
        }
        Op::Srl => {
            let dropped = shift_in_bytes(dag, value)?;
            ByteProviders::from_slice(&of_first_operand()[dropped..])
        }
        Op::Bswap => of_first_operand().into_iter().rev().collect(),
        Op::ZeroExtend | Op::Truncate if is_whole_bytes(dag, node.operands[0]) => of_first_operand(),
        Op::Load => {
            let memory = node.memory()?;
            if memory.extension != Extension::Zero {
                return None;
            }
            own_bytes(value, memory.bytes(), is_shared)
        }
        _ => return None,
    };
    // Bytes that fell off the top are dropped, and those that are missing there are zero.
    bytes.resize(count, ByteProvider::Zero);
    Some(bytes)
}

fn join_operands(dag: &Dag, or: SDValue, count: usize, depth: u32) -> Option<ByteProviders> {
    let [left, right] = dag.operands(or.node);
    let left = of_operand(dag, left, depth + 1, false);
    let right = of_operand(dag, right, depth + 1, false);
    let mut bytes = ByteProviders::new();
    for index in 0..count {
        match (left[index], right[index]) {
            (ByteProvider::Zero, byte) | (byte, ByteProvider::Zero) => bytes.push(byte),
            _ => return None,
        }
    }
    Some(bytes)
}

/// `None` if the mask keeps only part of a byte.
fn apply_mask(mut bytes: ByteProviders, mask: u128) -> Option<ByteProviders> {
    for (byte, mask_byte) in bytes.iter_mut().zip(mask.to_le_bytes()) {
        match mask_byte {
            0 => *byte = ByteProvider::Zero,
            0xff => {}
            _ => return None,
        }
    }
    Some(bytes)
}

fn shift_in_bytes(dag: &Dag, shift: SDValue) -> Option<usize> {
    let bits = dag.shift_amount(shift)? as usize;
    if bits.is_multiple_of(8) { Some(bits / 8) } else { None }
}

fn is_whole_bytes(dag: &Dag, value: SDValue) -> bool {
    matches!(dag.width(value), 8 | 16 | 32 | 64)
}
