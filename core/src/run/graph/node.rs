//! One node of a DAG. Chains and glue carry nothing: they have done their work once the order is chosen.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{Results, evaluate, passes};
use super::{FLAGS, Flow, Interpreter, Touch};
use crate::dag::{Dag, Detail, Extension, Indexing, MemOperand, NodeId, Op, SDNode, SDValue};
use crate::ir::{BinaryOperator, Flags};
use crate::machine::{Reg, RegSet};
use crate::run::bits::Bits;
use crate::run::world::{Access, Ran, Stop};
use crate::support::int::Int;

impl Interpreter<'_, '_> {
    pub(super) fn node(&mut self, dag: &Dag, id: NodeId) -> Ran<Flow> {
        // The table is set aside so that operands can be borrowed from it.
        let values = std::mem::take(&mut self.current.values);
        let operand = |value: &SDValue| values[value.node.index()].get(value.result as usize);
        let operands: SmallVec<[&Bits; 4]> = dag[id].operands.iter().filter_map(operand).collect();
        let (results, flow) = self.compute(dag, id, &operands)?;
        drop(operands);
        if self.current.is_watched {
            self.probe.values.push((id, results.clone()));
            if let Flow::Call { .. } = flow {
                self.probe.touches.push(Touch { node: id, bytes: 0..u32::MAX, writes: true, volatile: true });
            }
        }
        self.current.values = values;
        self.current.values[id.index()] = results;
        Ok(flow)
    }

    /// `operands` are those that have a value. For a block or a jump table, that is its number.
    fn compute(&mut self, dag: &Dag, id: NodeId, operands: &[&Bits]) -> Ran<(Results, Flow)> {
        let node = &dag[id];
        let register = || dag.as_register(node.operands[1]).expect("a copy names a register");
        let mut results = Results::new();
        match (node.op, &node.detail, operands) {
            (Op::Machine(instruction), ..) => {
                let (mut results, flow) = self.instruction(instruction, operands, listed_registers(dag, node), id.0)?;
                let gives_flags = node.types.get(results.len()).is_some_and(|ty| ty.is_integer());
                results.extend(gives_flags.then(|| self.register(FLAGS)));
                return Ok((results, flow));
            }
            (Op::Target(op), _, [callee]) if let name @ ("ARMISD::CALL" | "ARMISD::TC_RETURN") = op.name => {
                let (callee, arguments) = (callee.low_word(), listed_registers(dag, node));
                return Ok((results, Flow::Call { callee, arguments, is_tail: name == "ARMISD::TC_RETURN" }));
            }
            (Op::Target(op), ..) if op.name == "ARMISD::RET_GLUE" => {
                return Ok((results, Flow::Return(listed_registers(dag, node))));
            }
            (Op::Target(op), _, [block, test, flags]) if op.name == "ARMISD::BRCOND" => {
                self.branch(&passes(flags, test), block.low_word())?
            }

            (_, Detail::Int(int), _) => results.push(int.clone().into()),
            (_, Detail::Symbol(symbol), _) => results.push(self.world.image().pointer_to(&symbol.name, symbol.offset)),
            (_, Detail::Block(block, _), _) => results.push(Bits::word(block.0)),
            (_, Detail::JumpTable(table), _) => results.push(Bits::word(*table)),
            (_, Detail::Slot(slot), _) => {
                results.push(self.slot(slot.index));
                if !results[0].low_word().is_multiple_of(slot.align.max(1)) {
                    self.probe.misaligned.get_or_insert((*slot, results[0].low_word()));
                }
            }
            (Op::EntryToken | Op::TokenFactor | Op::CallseqStart | Op::CallseqEnd, ..) => {}
            (Op::Register | Op::RegisterMask | Op::CondCode | Op::ValueType, ..) => {}

            (Op::CopyFromReg, ..) => results.push(self.register(register())),
            (Op::CopyToReg, _, [value]) => drop(self.current.registers.insert(register(), (*value).clone())),
            (Op::Load, Detail::Memory(memory), [base, offset]) => {
                results = self.access(id, node, memory, None, base, offset)?
            }
            (Op::Store, Detail::Memory(memory), [value, base, offset]) => {
                results = self.access(id, node, memory, Some(value), base, offset)?
            }
            (Op::Vaarg, _, [cursor, align]) => {
                let (word, slack) = (Access::plain(32, 4), align.low_word().max(1) - 1);
                let next = self.world.load(cursor, Access { is_pointer: true, ..word })?;
                let next = next.offset(slack).binary(BinaryOperator::And, Flags::default(), &Bits::word(!slack));
                self.world.store(cursor, &next.offset(4), word)?;
                results.push(self.world.load(&next, word)?);
            }
            (Op::DynamicStackalloc, _, [size, align]) => results.push(self.dynamic_alloca(size, align)?),
            (Op::Stacksave, ..) => results.push(self.stack_top()),
            (Op::Stackrestore, _, [top]) => self.current.top = top.low_word(),
            (Op::Trap, ..) => return Err(Stop::Trap),

            (Op::Br, _, [block]) => self.branch(&Bits::word(1), block.low_word())?,
            (Op::Brcond, _, [test, block]) => self.branch(test, block.low_word())?,
            (Op::BrCc, _, [left, right, block]) => {
                let holds = Int::new(1, dag.condition(node.operands[1]).holds(&left.int, &right.int).into());
                self.branch(&Bits::depending_on(holds, &[left, right]), block.low_word())?;
            }
            (Op::BrJt, _, [table, index]) => self.branch_through(table, index)?,
            _ => results = evaluate(dag, node, operands, id.0, self.world)?,
        }
        Ok((results, Flow::Onward))
    }

    fn access(
        &mut self,
        id: NodeId,
        node: &SDNode,
        memory: &MemOperand,
        stored: Option<&Bits>,
        base: &Bits,
        offset: &Bits,
    ) -> Ran<Results> {
        let moved =
            (memory.indexing != Indexing::None).then(|| base.binary(BinaryOperator::Add, Flags::default(), offset));
        let address = moved.as_ref().filter(|_| memory.indexing == Indexing::Pre).unwrap_or(base);
        let (&MemOperand { width, align, volatile, .. }, is_pointer) =
            (memory, self.probe.addresses.binary_search(&id).is_ok());
        let access = Access { width, align, volatile, is_pointer };
        if self.current.is_watched {
            let bytes = address.low_word()..address.low_word().saturating_add(memory.bytes());
            self.probe.touches.push(Touch { node: id, bytes, writes: stored.is_some(), volatile });
        }
        let mut results = match stored {
            Some(value) => self.world.store(address, value, access).map(|()| Results::new())?,
            None => {
                let (loaded, width) = (self.world.load(address, access)?, node.types[0].width());
                smallvec![match memory.extension {
                    Extension::Any if width > memory.width => loaded.any_extend(&self.world.seed().noise(id.0, width)),
                    Extension::Sign => loaded.sext(width),
                    _ => loaded.zext(width),
                }]
            }
        };
        results.extend(moved);
        Ok(results)
    }
}

/// The registers that a call or a return reads.
fn listed_registers(dag: &Dag, node: &SDNode) -> RegSet {
    let physical = |operand: &SDValue| match dag.as_register(*operand) {
        Some(Reg::Physical(register)) if register.0 < 4 => Some(register),
        _ => None,
    };
    node.operands.iter().filter_map(physical).collect()
}
