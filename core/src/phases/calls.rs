//! The nodes of a call. The builder makes them for the program's calls, and the legalizer for the runtime library's.

use crate::dag::{Dag, Detail, Extension, MemOperand, Op, SDValue, Slot, Symbol, Type};
use crate::machine::{PhysReg, Reg};
use crate::phases::context::Context;
use crate::target::{Assignments, WordLocation};

/// Opens a call's sequence, and gives the chain.
pub fn start(dag: &mut Dag, chain: SDValue, stack_bytes: u32) -> SDValue {
    let bytes = dag.target_constant(stack_bytes);
    let zero = dag.target_constant(0);
    dag.pair(Op::CallseqStart, Type::Glue, &[chain, bytes, zero]).0
}

/// Copies the values to their registers, and gives the operands for the call or the return that reads them:
/// the chain, the callee, the registers, a call's mask, and the glue that keeps anything from coming in between.
pub fn glued_operands(
    dag: &mut Dag,
    mut chain: SDValue,
    callee: Option<SDValue>,
    registers: &[(PhysReg, SDValue)],
) -> Vec<SDValue> {
    let mut glue = None;
    for (register, value) in registers {
        let (next_chain, next_glue) = dag.glued_copy_to(chain, Reg::Physical(*register), *value, glue);
        chain = next_chain;
        glue = Some(next_glue);
    }
    let mut operands = vec![chain];
    operands.extend(callee);
    operands.extend(registers.iter().map(|(register, _)| dag.register(Reg::Physical(*register))));
    if callee.is_some() {
        operands.push(dag.leaf(Op::RegisterMask, Type::Untyped, Detail::None));
    }
    operands.extend(glue);
    operands
}

/// Everything from the argument registers to the results. Gives the chain, and a word for each result register.
pub fn complete(
    cx: &mut Context,
    chain: SDValue,
    callee: SDValue,
    registers: &[(PhysReg, SDValue)],
    stack_bytes: u32,
    result_words: u32,
) -> (SDValue, Vec<SDValue>) {
    let (chain, callee) = within_reach(cx, chain, callee);
    let dag = &mut cx.dag;
    let convention = cx.target.family().convention;
    let operands = glued_operands(dag, chain, Some(callee), registers);
    let (chain, glue) = dag.pair(convention.call(), Type::Glue, &operands);
    let bytes = dag.target_constant(stack_bytes);
    let zero = dag.target_constant(0);
    let (mut chain, mut glue) = dag.pair(Op::CallseqEnd, Type::Glue, &[chain, bytes, zero, glue]);
    let mut words = Vec::new();
    for &register in convention.result_registers().iter().take(result_words as usize) {
        let register = dag.register(Reg::Physical(register));
        let copy = dag.node(Op::CopyFromReg, &[Type::WORD, Type::Chain, Type::Glue], &[chain, register, glue]);
        chain = copy.result(1);
        glue = copy.result(2);
        words.push(copy.value());
    }
    (chain, words)
}

/// A long call takes its callee from a register, where no pattern can fold it into a branch. Gives the chain too.
fn within_reach(cx: &mut Context, chain: SDValue, callee: SDValue) -> (SDValue, SDValue) {
    if !cx.function.subtarget.long_calls {
        return (chain, callee);
    }
    let Detail::Symbol(symbol) = cx.dag[callee].detail.clone() else { return (chain, callee) };
    let address = cx.dag.leaf(Op::GlobalAddress, Type::WORD, Detail::Symbol(symbol));
    let register = cx.function.new_vreg();
    let chain = cx.dag.copy_to(chain, register, address);
    (chain, cx.dag.copy_from(chain, register))
}

pub fn external_symbol(dag: &mut Dag, name: &str) -> SDValue {
    let symbol = Symbol { name: name.into(), offset: 0, align: 1, is_alias: false };
    dag.leaf(Op::TargetExternalSymbol, Type::WORD, Detail::Symbol(symbol))
}

/// Where the argument at this distance from the stack pointer goes, of `stack_bytes` in all.
///
/// LLVM adds to a copy of the stack pointer here. A slot lets alias analysis tell these stores from all others.
pub fn outgoing_address(cx: &mut Context, stack_bytes: u32, offset: u32) -> SDValue {
    let align = cx.function.machine.stack_align;
    let index = cx.function.frame.outgoing(stack_bytes, align);
    // As with a copy of the stack pointer, nothing is promised about its bits, so an offset from it stays an add.
    let base = cx.dag.frame_index(Slot { index, align: 1, fixed_offset: None });
    cx.dag.offset(base, offset)
}

/// A call's arguments, on their way to their places.
#[derive(Default)]
pub struct Outgoing {
    pub registers: Vec<(PhysReg, SDValue)>,
    /// Each with its offset from the stack pointer.
    pub stack: Vec<(u32, SDValue)>,
}

impl Outgoing {
    /// Of the words of each argument.
    pub fn new(arguments: Vec<Vec<SDValue>>, assigned: &Assignments) -> Outgoing {
        let mut outgoing = Outgoing::default();
        for (words, assignment) in arguments.into_iter().zip(&assigned.arguments) {
            for (index, word) in words.into_iter().enumerate() {
                match assignment.word(index as u32) {
                    WordLocation::Register(register) => outgoing.registers.push((register, word)),
                    WordLocation::Stack(offset) => outgoing.stack.push((offset, word)),
                }
            }
        }
        outgoing
    }

    /// Gives the chain after all the stores.
    pub fn store_on_stack(&self, cx: &mut Context, chain: SDValue, stack_bytes: u32) -> SDValue {
        let mut stores = Vec::new();
        for &(offset, value) in &self.stack {
            let address = outgoing_address(cx, stack_bytes, offset);
            stores.push(cx.dag.store(chain, value, address, MemOperand::new(32, 4)));
        }
        if stores.is_empty() { chain } else { cx.dag.token_factor(&stores) }
    }
}

/// A call to the runtime library, with no more words than the argument registers hold.
pub fn library(
    cx: &mut Context,
    chain: SDValue,
    name: &str,
    arguments: &[SDValue],
    result_words: u32,
) -> (SDValue, Vec<SDValue>) {
    let registers: Vec<_> =
        cx.target.family().convention.argument_registers().iter().copied().zip(arguments.iter().copied()).collect();
    let callee = external_symbol(&mut cx.dag, name);
    let chain = start(&mut cx.dag, chain, 0);
    complete(cx, chain, callee, &registers, 0, result_words)
}

/// Any value as the words that it is passed in: LLVM's `getCopyToParts`. Each lane of a vector has words of its own.
pub fn copy_to_parts(dag: &mut Dag, value: SDValue, extension: Extension, high_word_first: bool) -> Vec<SDValue> {
    let ty = dag.type_of(value);
    let mut parts = Vec::new();
    for index in 0..ty.lanes() {
        let lane = if ty.is_vector() { dag.extract_lane(value, index) } else { value };
        let bits = dag.bits_of(lane);
        let whole = dag.resize(bits, 32 * ty.words_per_lane(), extension);
        let mut words = split_into_words(dag, whole, extension);
        if high_word_first {
            words.reverse();
        }
        parts.extend(words);
    }
    parts
}

/// The reverse: LLVM's `getCopyFromParts`.
pub fn copy_from_parts(dag: &mut Dag, parts: &[SDValue], ty: Type, high_word_first: bool) -> SDValue {
    let mut lanes = Vec::new();
    for words in parts.chunks(ty.words_per_lane() as usize) {
        let mut words = words.to_vec();
        if high_word_first {
            words.reverse();
        }
        let bits = join_words(dag, &words, ty.scalar_size_in_bits());
        lanes.push(dag.bitcast(bits, ty.scalar_type()));
    }
    if ty.is_vector() { dag.build_vector(&lanes) } else { lanes[0] }
}

/// An integer as whole words, the lowest first.
pub fn split_into_words(dag: &mut Dag, value: SDValue, extension: Extension) -> Vec<SDValue> {
    let count = dag.width(value).div_ceil(32);
    let whole = dag.resize(value, 32 * count, extension);
    if count == 1 {
        return vec![whole];
    }
    let parts = if count.is_power_of_two() {
        dag.halves(whole)
    } else {
        // The words that are left over from a power of two come off first.
        let low_bits = 32 << count.ilog2();
        let shifted = dag.shift(Op::Srl, whole, low_bits);
        [dag.truncate(whole, low_bits), dag.truncate(shifted, 32 * count - low_bits)]
    };
    parts.into_iter().flat_map(|part| split_into_words(dag, part, extension)).collect()
}

/// The integer of this width in these words, the lowest first.
pub fn join_words(dag: &mut Dag, words: &[SDValue], width: u32) -> SDValue {
    let mut parts = words.to_vec();
    while parts.len() > 1 {
        let half = dag.type_of(parts[0]);
        let mut pair = |halves: &[SDValue]| {
            let high = halves.get(1).copied().unwrap_or_else(|| dag.undef(half));
            dag.value(Op::BuildPair, Type::Int(2 * half.width()), &[halves[0], high])
        };
        parts = parts.chunks(2).map(&mut pair).collect();
    }
    dag.truncate(parts[0], width)
}

/// Registers hold a wide integer's words in the order that memory would. This goes either way.
pub fn in_memory_order(cx: &Context, mut words: Vec<SDValue>) -> Vec<SDValue> {
    if cx.target.is_big_endian() {
        words.reverse();
    }
    words
}
