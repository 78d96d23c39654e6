//! One node of a DAG. Chains and glue carry nothing: they have done their work once the order is chosen.

use smallvec::{SmallVec, smallvec};

use super::instr::call_or_return;
use super::{Control, GraphInterpreter, NodeAccess};
use crate::dag::{
    Dag, Detail, Extension, Indexing, Meaning, MemOperand, NodeId, NodeTest, Op, SDNode, SDValue, TargetBehaviour, Type,
};
use crate::machine::{Reg, RegSet};
use crate::run::arithmetic::{evaluate_opaque, evaluate_test};
use crate::run::atomic;
use crate::run::lanes::{each_lane, regroup};
use crate::run::value::{Results, RunValue, ScalarKind};
use crate::run::world::{MemoryAccess, RunResult, Stop};
use crate::semantics::Arithmetic;

impl GraphInterpreter<'_, '_> {
    pub(super) fn run_node(&mut self, dag: &Dag, id: NodeId) -> RunResult<Control> {
        // The table is set aside so that operands can be borrowed from it.
        let values = std::mem::take(&mut self.current.values);
        let operand = |value: &SDValue| {
            if dag.type_of(*value) == Type::Chain {
                None
            } else {
                values[value.node.index()].get(value.result as usize)
            }
        };
        let operands: SmallVec<[&RunValue; 4]> = dag[id].operands.iter().filter_map(operand).collect();
        let control = self.call_or_return(dag, &dag[id], &operands);
        let mut results = Results::new();
        if dag.has_vectors(id) {
            results = self.compute_with_vectors(dag, id, &values)?;
        } else if control.is_none() {
            results = self.compute(dag, id, &operands)?;
        }
        drop(operands);

        if self.current.is_watched {
            self.probe.values.push((id, results.clone()));
            if let Some(Control::Call { .. }) = control {
                self.probe.accesses.push(NodeAccess { node: id, bytes: 0..u32::MAX, writes: true, volatile: true });
            }
        }
        self.current.values = values;
        self.current.values[id.index()] = results;
        Ok(control.unwrap_or(Control::Onward))
    }

    fn call_or_return(&self, dag: &Dag, node: &SDNode, operands: &[&RunValue]) -> Option<Control> {
        let listed = || self.listed_registers(dag, node);
        let call = |is_tail| Some(Control::Call { callee: operands[0].low_word(), arguments: listed(), is_tail });
        match node.op {
            Op::Machine(instruction) => call_or_return(instruction, operands, listed()),
            Op::Target(op) => match op.behaviour {
                TargetBehaviour::Calls => call(false),
                TargetBehaviour::TailCalls => call(true),
                TargetBehaviour::Returns => Some(Control::Return(listed())),
                _ => None,
            },
            _ => None,
        }
    }

    /// The registers that a call or a return reads.
    fn listed_registers(&self, dag: &Dag, node: &SDNode) -> RegSet {
        let physical = |operand: &SDValue| match dag.as_register(*operand) {
            Some(Reg::Physical(register)) if Some(register) != self.image.platform.registers.flags => Some(register),
            _ => None,
        };
        node.operands.iter().filter_map(physical).collect()
    }

    /// `operands` are those that have a value. For a block or a jump table, that is its number.
    fn compute(&mut self, dag: &Dag, id: NodeId, operands: &[&RunValue]) -> RunResult<Results> {
        let node = &dag[id];
        let register = || dag.as_register(node.operands[1]).expect("a copy names a register");
        let seed = self.world.seed();
        let mut noise = |width: u32| seed.noise(id.0, width);
        let mut results = Results::new();
        match (node.op, &node.detail, operands) {
            _ if let Some(operation) = dag.lane_operation(node) => {
                let lanes: SmallVec<[&[RunValue]; 4]> =
                    operands.iter().map(|operand| std::slice::from_ref(*operand)).collect();
                results = each_lane(operation, node.flags, &lanes, 1, self.world, &mut noise)?;
            }
            (Op::Bitcast, _, [value]) => results.push((*value).clone()),
            (op, Detail::Memory(memory), _) if op.is_atomic_access() => {
                results = self.atomic(id, node, memory, operands)?
            }
            (_, Detail::Assembly(template), _) => {
                let registers: Vec<Reg> =
                    node.operands.iter().filter_map(|operand| dag.as_register(*operand)).collect();
                let (outputs, inputs) = registers.split_at(template.output_count());
                let inputs: Vec<RunValue> = inputs.iter().map(|register| self.register(*register)).collect();
                let values = self.run_inline_asm(template, &inputs)?;
                self.current.registers.extend(outputs.iter().copied().zip(values));
            }
            (Op::Machine(instruction), ..) => {
                results = self.run_instruction(instruction, operands, id.0)?;
                let gives_flags = node.types.get(results.len()).is_some_and(|ty| ty.is_integer());
                if gives_flags {
                    results.push(self.flags());
                }
            }
            (Op::Target(op), ..) => match (op.behaviour, operands) {
                (TargetBehaviour::Computes(Meaning { of_constants: compute, .. }), _) => {
                    results = evaluate_opaque(|numbers, open| compute(dag, node, numbers, open), operands, &mut noise);
                }
                (TargetBehaviour::Chooses(NodeTest { of_constants: test, .. }), [otherwise, then, tested @ ..]) => {
                    results.push(evaluate_test(|numbers| test(dag, node, numbers), tested).select(then, otherwise));
                }
                (TargetBehaviour::BranchesIf(NodeTest { of_constants: test, .. }), [block, tested @ ..]) => {
                    self.branch(&evaluate_test(|numbers| test(dag, node, numbers), tested), block.low_word())?;
                }
                (TargetBehaviour::Wraps, [address]) => results.push((*address).clone()),
                (TargetBehaviour::Waits, _) => {}
                (TargetBehaviour::AtomicOnPair(generic_op), [address, words @ ..]) => {
                    results = self.atomic_on_pair(generic_op(dag, node), address, words)?;
                }
                _ => return Err(Stop::Unknown(op.name.into())),
            },

            (_, Detail::Int(int) | Detail::Float(int), _) => results.push(int.clone().into()),
            (_, Detail::Symbol(symbol), _) => results.push(self.image.pointer_to(&symbol.name, symbol.offset)),
            (_, Detail::Block(block, _), _) => results.push(RunValue::word(block.0)),
            (_, Detail::JumpTable(table), _) => results.push(RunValue::word(*table)),
            (_, Detail::Slot(slot), _) => {
                let address = self.slot(slot.index);
                if !address.low_word().is_multiple_of(slot.align.max(1)) {
                    self.probe.misaligned.get_or_insert((*slot, address.low_word()));
                }
                results.push(address);
            }
            (Op::EntryToken | Op::TokenFactor | Op::CallseqStart | Op::CallseqEnd | Op::AtomicFence, ..) => {}
            (Op::Register | Op::RegisterMask | Op::CondCode | Op::ValueType, ..) => {}

            (Op::CopyFromReg, ..) => results.push(self.register(register())),
            (Op::CopyToReg, _, [value]) => {
                self.current.registers.insert(register(), (*value).clone());
            }
            // No pool is laid out yet, so its entry stands for the address that it will hold.
            (Op::Load, _, [held, _]) if dag.as_pool_load(id.value()).is_some() => results.push((*held).clone()),
            (Op::Load, Detail::Memory(memory), [base, offset]) => {
                let (address, moved_base) = addresses(memory, base, offset);
                let access = self.note_access(id, memory, &address, false);
                let loaded = self.world.load(&address, access)?;
                let width = node.types[0].size_in_bits();
                results.push(match memory.extension {
                    Extension::Any if width > memory.width => loaded.any_extend(&noise(width)),
                    Extension::Sign => loaded.sext(width),
                    _ => loaded.zext(width),
                });
                results.extend(moved_base);
            }
            (Op::Store, Detail::Memory(memory), [value, base, offset]) => {
                let (address, moved_base) = addresses(memory, base, offset);
                let access = self.note_access(id, memory, &address, true);
                self.world.store(&address, value, access)?;
                results.extend(moved_base);
            }
            (Op::Vaarg, _, [cursor, align]) => {
                let word = MemoryAccess::plain(32, 4);
                let next = self.world.load(cursor, MemoryAccess { kind: ScalarKind::Pointer, ..word })?;
                let next = next.aligned_up(align.low_word().max(1));
                self.world.store(cursor, &next.offset(4), word)?;
                results.push(self.world.load(&next, word)?);
            }
            (Op::DynamicStackalloc, _, [size, align]) => results.push(self.dynamic_alloca(size, align)?),
            (Op::Stacksave, ..) => results.push(self.stack_top()),
            (Op::Stackrestore, _, [top]) => self.current.top = top.low_word(),
            (Op::Returnaddr | Op::Frameaddr, ..) => results.push(self.undefined_word(id.0)),
            (Op::Trap | Op::Debugtrap, ..) => return Err(Stop::Trap),

            (Op::Br, _, [block]) => self.branch(&RunValue::truth(true), block.low_word())?,
            (Op::Brcond, _, [test, block]) => self.branch(test, block.low_word())?,
            (Op::BrCc, _, [left, right, block]) => {
                let comparison = Arithmetic::Compare(dag.condition(node.operands[1]), 1);
                self.branch(&left.combine(comparison, right), block.low_word())?;
            }
            (Op::BrJt, _, [table, index]) => self.branch_through(table, index)?,
            (Op::Brind, _, [table, address]) => self.branch_to_address(table, address)?,
            _ => return Err(Stop::Unknown(node.op.name().into())),
        }
        Ok(results)
    }

    fn atomic(&mut self, id: NodeId, node: &SDNode, memory: &MemOperand, operands: &[&RunValue]) -> RunResult<Results> {
        let mut values: Vec<RunValue> = operands.iter().map(|operand| (*operand).clone()).collect();
        let address = values.remove(usize::from(node.op == Op::AtomicStore));
        let access =
            MemoryAccess { volatile: false, ..self.note_access(id, memory, &address, node.op != Op::AtomicLoad) };
        let Some(old) = atomic::access(self.world, node.op, &address, &values, access)? else {
            return Ok(Results::new());
        };
        let width = node.types[0].width();
        let mut results: Results =
            smallvec![if memory.extension == Extension::Sign { old.sext(width) } else { old.zext(width) }];
        if node.op == Op::AtomicCmpSwapWithSuccess {
            results.push(atomic::succeeded(&old, &values[0]).zext(node.types[1].width()));
        }
        Ok(results)
    }

    /// Any `words` after the pairs that the operation takes only say which operation it is.
    fn atomic_on_pair(&mut self, op: Op, address: &RunValue, words: &[&RunValue]) -> RunResult<Results> {
        let big_endian = self.image.platform.is_big_endian;
        let pairs = words.chunks(2).take(if op == Op::AtomicCmpSwap { 2 } else { 1 });
        let values: Vec<RunValue> =
            pairs.flat_map(|pair| regroup(&[pair[0].clone(), pair[1].clone()], 64, big_endian)).collect();
        let old = atomic::access(self.world, op, address, &values, MemoryAccess::plain(64, 8))?;
        Ok(regroup(old.as_slice(), 32, big_endian))
    }

    /// Tells the probe of an access, and describes it for the world.
    pub(super) fn note_access(
        &mut self,
        id: NodeId,
        memory: &MemOperand,
        address: &RunValue,
        writes: bool,
    ) -> MemoryAccess {
        let &MemOperand { width, align, volatile, .. } = memory;
        if self.current.is_watched {
            let bytes = address.low_word()..address.low_word().saturating_add(memory.bytes());
            self.probe.accesses.push(NodeAccess { node: id, bytes, writes, volatile });
        }
        let is_pointer = self.probe.addresses.binary_search(&id).is_ok();
        MemoryAccess {
            width,
            align,
            volatile,
            kind: if is_pointer { ScalarKind::Pointer } else { ScalarKind::Integer },
        }
    }
}

/// The address that is accessed, and the new base that an indexed access also gives.
fn addresses(memory: &MemOperand, base: &RunValue, offset: &RunValue) -> (RunValue, Option<RunValue>) {
    if memory.indexing == Indexing::None {
        return (base.clone(), None);
    }
    let moved = base.combine(Arithmetic::Add, offset);
    let accessed = if memory.indexing == Indexing::Pre { moved.clone() } else { base.clone() };
    (accessed, Some(moved))
}
