//! Runs LLVM IR. This is the meaning that every later level is held to.
//!
//! It follows the language reference on poison and undefined behaviour, so that an input with no one
//! right answer is never blamed on the compiler.

mod calls;
mod intrinsics;

use smallvec::{SmallVec, smallvec};

use super::abi::pointer_leaves;
use super::bits::Bits;
use super::reference::Reference;
use super::world::{Access, Ran, Stop, World};
use crate::ir::{BinaryOperator, BlockId, Body, Cast, Constant, Flags, Instruction, Module, Operation};
use crate::ir::{Terminator, TypeId, Types, ValueId, ValueKind};
use crate::support::int::Int;

pub use calls::{Definition, Definitions};

/// The integers and pointers of one value.
type Leaves = SmallVec<[Bits; 1]>;

pub struct Interpreter<'a, 'w> {
    module: &'a Module,
    definitions: &'a Definitions,
    world: &'a mut Reference<'w>,
    current: Activation<'a>,
    callers: Vec<Activation<'a>>,
}

/// One call that has not returned yet.
struct Activation<'a> {
    definition: &'a Definition,
    values: Vec<Leaves>,
    block: BlockId,
    /// The next instruction of the block.
    position: usize,
    /// Its stack objects have serial numbers from here up.
    stack_mark: u32,
    /// Each `stacksave` so far: what it gave, and the mark that it stands for.
    saved_stacks: Vec<(Bits, u32)>,
    /// Where `va_start` points.
    variadic_arguments: Option<Bits>,
}

impl<'a> Interpreter<'a, '_> {
    fn run(&mut self) -> Ran<Leaves> {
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
            Constant::Undef => Bits::undef(Int::zero(self.types().leaves(self.body()[value].ty)[index].bits)),
            Constant::Address { symbol, offset } => {
                self.world.image().pointer_to(&self.module[*symbol].asm_name, *offset)
            }
        };
        constants.iter().enumerate().map(leaf).collect()
    }

    fn scalar(&self, value: ValueId) -> Bits {
        self.leaves(value).remove(0)
    }

    fn defined(&self, value: ValueId, otherwise: &'static str) -> Ran<Int> {
        Some(self.scalar(value)).filter(Bits::is_defined).map(|bits| bits.int).ok_or(Stop::Undefined(otherwise))
    }

    fn branch(&mut self, terminator: &Terminator) -> Ran<()> {
        let test = |value: &ValueId| self.defined(*value, "a branch on an undefined value");
        let (target, work) = match terminator {
            Terminator::Jump(target) => (*target, 1),
            Terminator::Branch { condition, if_true, if_false } => {
                (if test(condition)?.is_zero() { *if_false } else { *if_true }, 1)
            }
            Terminator::Switch { value, default, cases } => {
                let tested = test(value)?;
                (
                    cases.iter().find(|(case, _)| *case == tested).map_or(*default, |(_, target)| *target),
                    4 * self.words(*value),
                )
            }
            Terminator::JumpTable { index, targets } => (targets[test(index)?.low_u128() as usize], 1),
            Terminator::Return(_) | Terminator::Unreachable => return Err(Stop::Undefined("an `unreachable`")),
        };
        // All of a block's phis take their values at once.
        let phis = &self.body()[target].phis;
        let incoming: Vec<Leaves> = phis.iter().map(|phi| self.leaves(phi.value_from(self.current.block))).collect();
        self.world.spend(work + phis.iter().map(|phi| self.words(phi.result)).sum::<u64>())?;
        for (phi, leaves) in phis.iter().zip(incoming) {
            self.current.values[phi.result.index()] = leaves;
        }
        (self.current.block, self.current.position) = (target, 0);
        Ok(())
    }

    /// `None` if it has begun a call, which completes the instruction when it returns.
    fn execute(&mut self, instruction: &'a Instruction) -> Ran<Option<Leaves>> {
        let ty = instruction.result.map_or(TypeId::VOID, |result| self.body()[result].ty);
        let width = self.types().bits(ty).unwrap_or(0);
        Ok(Some(match instruction.operation {
            Operation::Binary { operator, flags, left, right } => {
                use BinaryOperator::*;
                let (left, right) = (self.scalar(left), self.scalar(right));
                if matches!(operator, UDiv | SDiv | URem | SRem)
                    && let Some(fault) = left.division_fault(&right, matches!(operator, SDiv | SRem))
                {
                    return Err(Stop::Undefined(fault));
                }
                smallvec![left.binary(operator, flags, &right)]
            }
            Operation::Compare { predicate, left, right } => {
                smallvec![self.world.compare(predicate, &self.scalar(left), &self.scalar(right))]
            }
            Operation::Cast { cast: Cast::SExt, value } => smallvec![self.scalar(value).sext(width)],
            Operation::Cast { value, .. } => smallvec![self.scalar(value).zext(width)],
            Operation::Copy(value) => self.leaves(value),
            Operation::Freeze(value) => self.leaves(value).iter().map(Bits::freeze).collect(),
            Operation::Select { condition, if_true, if_false } => {
                let condition = self.scalar(condition);
                self.leaves(if_true).iter().zip(&self.leaves(if_false)).map(|(a, b)| condition.select(a, b)).collect()
            }
            Operation::Address { base, offset, ref indices } => {
                let plain = Flags::default();
                let step = |(index, scale): &(ValueId, u32)| {
                    self.scalar(*index).sext(32).binary(BinaryOperator::Mul, plain, &Bits::word(*scale))
                };
                let start = self.scalar(base).offset(offset as u32);
                smallvec![indices.iter().map(step).fold(start, |sum, step| sum.binary(
                    BinaryOperator::Add,
                    plain,
                    &step
                ))]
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
                let arguments: SmallVec<[Bits; 3]> = arguments.iter().map(|argument| self.scalar(*argument)).collect();
                self.intrinsic(intrinsic, &arguments, width)?
            }
            Operation::VaArg { list } => smallvec![self.next_variadic_argument(&self.scalar(list), width)?],
        }))
    }

    fn load(&mut self, ty: TypeId, address: &Bits, align: u32, volatile: bool) -> Ran<Leaves> {
        let (events, mut leaves) = (self.world.event_count(), Leaves::new());
        for (leaf, is_pointer) in self.types().leaves(ty).into_iter().zip(pointer_leaves(self.types(), ty)) {
            let access =
                Access { width: leaf.bits, align: if leaf.offset == 0 { align } else { 1 }, volatile, is_pointer };
            leaves.push(self.world.load(&address.offset(leaf.offset), access)?);
        }
        self.world.merge_events_after(events);
        Ok(leaves)
    }

    fn store(&mut self, ty: TypeId, values: &[Bits], address: &Bits, align: u32, volatile: bool) -> Ran<()> {
        let events = self.world.event_count();
        for (leaf, value) in self.types().leaves(ty).into_iter().zip(values) {
            let access = Access { volatile, ..Access::plain(leaf.bits, if leaf.offset == 0 { align } else { 1 }) };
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
                self.world.fill((&address.offset(end), 1), &Bits::undef(Int::zero(8)), &Bits::word(start - end))?;
            }
            end = start + bytes;
        }
        Ok(())
    }
}
