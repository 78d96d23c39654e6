//! Runs LLVM IR. This is the meaning that every later level is held to.
//!
//! It follows the language reference on poison and undefined behaviour, so that an input with no one
//! right answer is never blamed on the compiler.

mod calls;
mod intrinsics;

use smallvec::{SmallVec, smallvec};

use super::abi::pointer_leaves;
use super::arithmetic::{evaluate, undefined_behaviour};
use super::reference::Reference;
use super::value::RunValue;
use super::world::{MemoryAccess, RunResult, Stop, World};
use crate::ir::{BinaryOperator, BlockId, Body, Constant, Instruction, Module, Operation};
use crate::ir::{Terminator, TypeId, Types, ValueId, ValueKind};
use crate::semantics::{Arithmetic, NodeFlags};
use crate::support::int::Int;

pub use calls::{Definition, Definitions};

/// The integers and pointers of one value.
type Leaves = SmallVec<[RunValue; 1]>;

pub struct IrInterpreter<'a, 'w> {
    module: &'a Module,
    definitions: &'a Definitions,
    world: &'a mut Reference<'w>,
    current: IrActivation<'a>,
    callers: Vec<IrActivation<'a>>,
}

/// One call that has not returned yet.
struct IrActivation<'a> {
    definition: &'a Definition,
    values: Vec<Leaves>,
    block: BlockId,
    /// The next instruction of the block.
    position: usize,
    /// Its stack objects have serial numbers from here up.
    stack_mark: u32,
    /// Each `stacksave` so far: what it gave, and the mark that it stands for.
    saved_stacks: Vec<(RunValue, u32)>,
    /// Where `va_start` points.
    variadic_arguments: Option<RunValue>,
}

fn compute(operation: Arithmetic, flags: NodeFlags, operands: &[&RunValue]) -> RunResult<Leaves> {
    if let Some(reason) = undefined_behaviour(operation, operands) {
        return Err(Stop::Undefined(reason));
    }
    Ok(evaluate(operation, flags, operands, &mut Int::zero).into_iter().collect())
}

impl<'a> IrInterpreter<'a, '_> {
    fn run(&mut self) -> RunResult<Leaves> {
        loop {
            let block = &self.body()[self.current.block];
            if let Some(instruction) = block.instructions.get(self.current.position) {
                self.world.spend(self.cost(instruction))?;
                if let Some(result) = self.execute(instruction)? {
                    self.complete(result);
                }
            } else if let Terminator::Return(value) = block.terminator {
                let result = value.map_or_else(Leaves::new, |value| self.leaves(value));
                self.world.spend(1 + result.len() as u64)?;
                let Some(caller) = self.callers.pop() else { return Ok(result) };
                self.return_to(caller, result);
            } else {
                self.branch(&block.terminator)?;
            }
        }
    }

    fn body(&self) -> &'a Body {
        &self.current.definition.body
    }

    fn types(&self) -> &'a Types {
        &self.module.types
    }

    /// Gives the current instruction its result, and moves on.
    fn complete(&mut self, result: Leaves) {
        if let Some(value) = self.body()[self.current.block].instructions[self.current.position].result {
            self.current.values[value.index()] = result;
        }
        self.current.position += 1;
    }

    fn words(&self, value: ValueId) -> u64 {
        self.types().leaves(self.body()[value].ty).iter().map(|leaf| u64::from(leaf.bits.div_ceil(32))).sum()
    }

    /// Roughly the word-sized operations that the instruction becomes. A wide division goes bit by bit.
    fn cost(&self, instruction: &Instruction) -> u64 {
        use BinaryOperator::*;
        let words: u64 =
            instruction.operation.operands().into_iter().chain(instruction.result).map(|value| self.words(value)).sum();
        match instruction.operation {
            Operation::Binary { operator: UDiv | SDiv | URem | SRem, .. } if words > 6 => 4 * words * words,
            Operation::Binary { .. } | Operation::Intrinsic { .. } => 1 + words * words / 12,
            _ => 1 + words / 4,
        }
    }

    fn leaves(&self, value: ValueId) -> Leaves {
        let ValueKind::Constant(constants) = &self.body()[value].kind else {
            return self.current.values[value.index()].clone();
        };
        let leaf = |(index, constant): (usize, &Constant)| match constant {
            Constant::Int(int) => int.clone().into(),
            Constant::Undef => RunValue::undef(Int::zero(self.types().leaves(self.body()[value].ty)[index].bits)),
            Constant::Address { symbol, offset } => {
                self.world.image().pointer_to(&self.module[*symbol].asm_name, *offset)
            }
        };
        constants.iter().enumerate().map(leaf).collect()
    }

    fn scalar(&self, value: ValueId) -> RunValue {
        self.leaves(value).remove(0)
    }

    fn defined(&self, value: ValueId, otherwise: &'static str) -> RunResult<Int> {
        let value = self.scalar(value);
        if value.is_defined() { Ok(value.int) } else { Err(Stop::Undefined(otherwise)) }
    }

    fn branch(&mut self, terminator: &Terminator) -> RunResult<()> {
        let test = |value: &ValueId| self.defined(*value, "a branch on an undefined value");
        let mut work = 1;
        let target = match terminator {
            Terminator::Jump(target) => *target,
            Terminator::Branch { condition, if_true, if_false } => {
                if test(condition)?.is_zero() {
                    *if_false
                } else {
                    *if_true
                }
            }
            Terminator::Switch { value, default, cases } => {
                let tested = test(value)?;
                work = 4 * self.words(*value);
                cases.iter().find(|(case, _)| *case == tested).map_or(*default, |(_, target)| *target)
            }
            Terminator::JumpTable { index, targets } => targets[test(index)?.low_u128() as usize],
            Terminator::Return(_) | Terminator::Unreachable => return Err(Stop::Undefined("an `unreachable`")),
        };
        // All of a block's phis take their values at once.
        let phis = &self.body()[target].phis;
        let incoming: Vec<Leaves> = phis.iter().map(|phi| self.leaves(phi.value_from(self.current.block))).collect();
        self.world.spend(work + phis.iter().map(|phi| self.words(phi.result)).sum::<u64>())?;
        for (phi, leaves) in phis.iter().zip(incoming) {
            self.current.values[phi.result.index()] = leaves;
        }
        self.current.block = target;
        self.current.position = 0;
        Ok(())
    }

    /// `None` if it has begun a call, which completes the instruction when it returns.
    fn execute(&mut self, instruction: &'a Instruction) -> RunResult<Option<Leaves>> {
        let ty = instruction.result.map_or(TypeId::VOID, |result| self.body()[result].ty);
        let width = self.types().bits(ty).unwrap_or(0);
        Ok(Some(match instruction.operation {
            Operation::Binary { operator, flags, left, right } => {
                compute(operator.arithmetic(), flags.node_flags(), &[&self.scalar(left), &self.scalar(right)])?
            }
            Operation::Compare { predicate, left, right } => {
                smallvec![self.world.compare(predicate.condition(), &self.scalar(left), &self.scalar(right))]
            }
            Operation::Cast { cast, value } => {
                compute(cast.arithmetic(width), NodeFlags::empty(), &[&self.scalar(value)])?
            }
            Operation::Copy(value) => self.leaves(value),
            Operation::Freeze(value) => {
                let mut frozen = Leaves::new();
                for leaf in &self.leaves(value) {
                    frozen.extend(compute(Arithmetic::Freeze, NodeFlags::empty(), &[leaf])?);
                }
                frozen
            }
            Operation::Select { condition, if_true, if_false } => {
                let condition = self.scalar(condition);
                let mut chosen = Leaves::new();
                for (then, otherwise) in self.leaves(if_true).iter().zip(&self.leaves(if_false)) {
                    chosen.extend(compute(Arithmetic::Select, NodeFlags::empty(), &[&condition, then, otherwise])?);
                }
                chosen
            }
            Operation::Address { base, offset, ref indices } => {
                let mut address = self.scalar(base).offset(offset as u32);
                for &(index, scale) in indices {
                    let bytes = self.scalar(index).sext(32).combine(Arithmetic::Mul, &RunValue::word(scale));
                    address = address.combine(Arithmetic::Add, &bytes);
                }
                smallvec![address]
            }
            Operation::Load { address, align, volatile } => self.load(ty, &self.scalar(address), align, volatile)?,
            Operation::Store { value, address, align, volatile } => {
                self.store(self.body()[value].ty, &self.leaves(value), &self.scalar(address), align, volatile)?;
                Leaves::new()
            }
            Operation::Alloca { size, count, align } => {
                let count = count.map_or(Ok(Int::new(32, 1)), |count| self.defined(count, "an undefined length"))?;
                let size = count.to_u32().map_or(u32::MAX, |count| count.saturating_mul(size));
                smallvec![self.world.allocate(size, align.min(self.current.definition.most_align))?]
            }
            Operation::Extract { aggregate, ref leaves } => {
                self.leaves(aggregate).drain(leaves.start as usize..leaves.end as usize).collect()
            }
            Operation::Insert { aggregate, member, ref leaves } => {
                let mut whole = self.leaves(aggregate);
                whole[leaves.start as usize..leaves.end as usize].clone_from_slice(&self.leaves(member));
                whole
            }
            Operation::Call(ref call) => return self.call(call, ty),
            Operation::Intrinsic { intrinsic, ref arguments } => {
                let arguments: SmallVec<[RunValue; 3]> =
                    arguments.iter().map(|argument| self.scalar(*argument)).collect();
                self.intrinsic(intrinsic, &arguments, width)?
            }
            Operation::VaArg { list } => smallvec![self.next_variadic_argument(&self.scalar(list), width)?],
        }))
    }

    fn load(&mut self, ty: TypeId, address: &RunValue, align: u32, volatile: bool) -> RunResult<Leaves> {
        let events = self.world.event_count();
        let mut leaves = Leaves::new();
        for (leaf, is_pointer) in self.types().leaves(ty).into_iter().zip(pointer_leaves(self.types(), ty)) {
            let access = MemoryAccess {
                width: leaf.bits,
                align: if leaf.offset == 0 { align } else { 1 },
                volatile,
                is_pointer,
            };
            leaves.push(self.world.load(&address.offset(leaf.offset), access)?);
        }
        self.world.merge_events_after(events);
        Ok(leaves)
    }

    fn store(
        &mut self,
        ty: TypeId,
        values: &[RunValue],
        address: &RunValue,
        align: u32,
        volatile: bool,
    ) -> RunResult<()> {
        let events = self.world.event_count();
        for (leaf, value) in self.types().leaves(ty).into_iter().zip(values) {
            let access =
                MemoryAccess { volatile, ..MemoryAccess::plain(leaf.bits, if leaf.offset == 0 { align } else { 1 }) };
            self.world.store(&address.offset(leaf.offset), value, access)?;
        }
        self.world.merge_events_after(events);
        // Storing an aggregate leaves the gaps between its fields undefined.
        let mut end = 0;
        let size = if self.types().bits(ty).is_some() { 0 } else { self.types().size(ty).unwrap_or(0) as u32 };
        for (start, bytes) in
            self.types().leaves(ty).iter().map(|leaf| (leaf.offset, leaf.bits.div_ceil(8))).chain([(size, 0)])
        {
            if start > end {
                self.world.fill(
                    (&address.offset(end), 1),
                    &RunValue::undef(Int::zero(8)),
                    &RunValue::word(start - end),
                )?;
            }
            end = start + bytes;
        }
        Ok(())
    }
}
