//! `memcpy`, `memmove` and `memset`: a few loads and stores when short, and otherwise a library call.

use crate::dag::{Extension, MemOperand, Op, SDValue, Type};
use crate::phases::calls;
use crate::phases::context::{Context, explain};
use crate::support::error::{Error, Result};
use crate::target::{MemoryArgument, MemoryJob};

/// The loads of one group come before its stores, so this many registers are held at once.
const GROUP: usize = 4;
const MOST_INLINE_STORES: usize = 2 * GROUP;
/// For `llvm.memcpy.inline`, which may not become a call however long it is.
const MOST_FORCED_BYTES: u32 = 4096;

pub struct BlockCopy {
    pub destination: SDValue,
    pub align: u32,
    pub source: Source,
    pub volatile: bool,
}

#[derive(Clone, Copy)]
pub enum Source {
    Memory { address: SDValue, align: u32, may_overlap: bool },
    Byte(SDValue),
}

impl BlockCopy {
    /// Gives the chain after the copy.
    pub fn emit(&self, cx: &mut Context, chain: SDValue, length: SDValue) -> SDValue {
        // A longer copy is more code than the call, and overlapping blocks must be read whole before they are written.
        let most = if matches!(self.source, Source::Memory { .. }) { GROUP } else { MOST_INLINE_STORES };
        let pieces = cx
            .dag
            .as_unsigned(length)
            .filter(|length| *length as usize <= 4 * most)
            .map(|length| self.pieces(cx, length));
        match pieces.filter(|pieces| pieces.len() <= most) {
            Some(pieces) => self.accesses(cx, chain, &pieces),
            None => self.call(cx, chain, length),
        }
    }

    pub fn inline(&self, cx: &mut Context, chain: SDValue, length: SDValue) -> Result<SDValue> {
        let Some(length) = cx.dag.as_unsigned(length).filter(|length| *length <= MOST_FORCED_BYTES) else {
            let message = format!("an inline copy must have a constant length of at most {MOST_FORCED_BYTES} bytes");
            return Err(Error::at(cx.dag.origin.span, message));
        };
        let pieces = self.pieces(cx, length);
        Ok(self.accesses(cx, chain, &pieces))
    }

    fn common_align(&self) -> u32 {
        if let Source::Memory { align, .. } = self.source { self.align.min(align) } else { self.align }
    }

    /// The offset and the size in bytes of each access.
    fn pieces(&self, cx: &Context, length: u32) -> Vec<(u32, u32)> {
        let widest = if cx.allows_unaligned_access() { 4 } else { self.common_align().min(4) };
        let piece_at = |offset: u32| (offset < length).then(|| (offset, widest.min(1 << (length - offset).ilog2())));
        std::iter::successors(piece_at(0), |(offset, size)| piece_at(offset + size)).collect()
    }

    fn accesses(&self, cx: &mut Context, mut chain: SDValue, pieces: &[(u32, u32)]) -> SDValue {
        explain!(cx, "The length is known, and takes {count} stores.", count = pieces.len());
        let dag = &mut cx.dag;
        let memory = |align: u32, (offset, size): (u32, u32)| {
            MemOperand { volatile: self.volatile, ..MemOperand::new(0, align) }.piece(offset, 8 * size, Extension::Any)
        };
        for group in pieces.chunks(GROUP) {
            let read = |piece: &(u32, u32)| match self.source {
                Source::Memory { address, align, .. } => {
                    let address = dag.offset(address, piece.0);
                    dag.load(Type::WORD, chain, address, memory(align, *piece))
                }
                Source::Byte(byte) => {
                    let word = dag.resize(byte, 32, Extension::Zero);
                    (dag.with_constant(Op::Mul, word, 0x0101_0101), chain)
                }
            };
            let (values, mut chains): (Vec<SDValue>, Vec<SDValue>) = group.iter().map(read).unzip();
            chains.dedup();
            let loaded = dag.token_factor(&chains);
            let write = |(piece, value): (&(u32, u32), SDValue)| {
                let address = dag.offset(self.destination, piece.0);
                dag.store(loaded, value, address, memory(self.align, *piece))
            };
            let stores: Vec<SDValue> = group.iter().zip(values).map(write).collect();
            chain = dag.token_factor(&stores);
        }
        chain
    }

    fn call(&self, cx: &mut Context, chain: SDValue, length: SDValue) -> SDValue {
        let job = match self.source {
            Source::Memory { may_overlap: true, .. } => MemoryJob::Move,
            Source::Memory { may_overlap: false, .. } => MemoryJob::Copy,
            Source::Byte(byte) if cx.dag.is_zero(byte) => MemoryJob::Clear,
            Source::Byte(_) => MemoryJob::Set,
        };
        let mut routines = cx.target.family().memory_routines.iter();
        let routine = routines.find(|routine| routine.can_do(job, self.common_align())).expect("each job has one");
        let mut arguments = Vec::new();
        for argument in routine.arguments {
            arguments.push(match (argument, self.source) {
                (MemoryArgument::Destination, _) => self.destination,
                (MemoryArgument::Length, _) => length,
                (MemoryArgument::Source, Source::Memory { address, .. }) => address,
                (MemoryArgument::Source, Source::Byte(byte)) => cx.dag.resize(byte, 32, Extension::Zero),
            });
        }
        explain!(cx, "It is too long, or its length is unknown, so it calls `{name}`.", name = routine.name);
        calls::library(cx, chain, routine.name, &arguments, 0).0
    }
}
