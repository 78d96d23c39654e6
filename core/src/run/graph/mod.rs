//! Runs a program at any point between the IR and the assembly.
//!
//! There, a block is a list of machine instructions followed by a DAG. At first the list holds only the
//! phis and the copies of arguments; after scheduling it holds everything, and the DAG is gone. Blocks at
//! different stages work together, since they all pass values in the same virtual registers.
//!
//! `node` runs a DAG's nodes, `inst` runs instructions, and this file runs blocks and calls.

mod arithmetic;
mod inst;
mod node;
mod order;
mod template;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use arithmetic::Results;
pub use order::ORDERS;
pub use template::Templates;

use super::bits::Bits;
use super::image::STACK;
use super::world::{Access, Ran, Stop, World};
use crate::dag::{Dag, NodeId, Slot};
use crate::machine::{BlockId, Frame, FrameIndex, MachineInstr, ObjectKind, PhysReg, Reg, RegSet};
use crate::targets::arm::aapcs::STACK_ALIGN;

/// The functions that can be run, by address.
pub type Program = FxHashMap<u32, FunctionCode>;

#[derive(Clone)]
pub struct FunctionCode {
    pub frame: Rc<Frame>,
    pub jump_tables: Rc<[Vec<BlockId>]>,
    pub blocks: Vec<Rc<BlockCode>>,
}

pub struct BlockCode {
    pub insts: Vec<MachineInstr>,
    pub dag: Option<Dag>,
    orders: [OnceCell<Vec<NodeId>>; ORDERS as usize],
}

impl BlockCode {
    pub fn new(insts: Vec<MachineInstr>, dag: Option<Dag>) -> Rc<BlockCode> {
        Rc::new(BlockCode { insts, dag, orders: Default::default() })
    }

    fn order(&self, which: u32) -> &[NodeId] {
        self.orders[which as usize].get_or_init(|| self.dag.as_ref().map_or(Vec::new(), |dag| order::order(dag, which)))
    }
}

/// How to run, and what to take note of.
#[derive(Default)]
pub struct Probe<'a> {
    /// Which of the `ORDERS`.
    pub order: u32,
    /// Align every stack slot as was promised, even if the frame would not.
    pub keeps_promises: bool,
    /// The first slot that was found less aligned than promised, and its address.
    pub misaligned: Option<(Slot, u32)>,
    /// The nodes whose results are used as addresses, in a DAG that is the source.
    pub addresses: &'a [NodeId],
    /// A block, and which of its runs to keep the values of.
    pub watched: Option<(&'a BlockCode, u32)>,
    pub visits: u32,
    pub values: Vec<(NodeId, Results)>,
    /// What the nodes of the watched run did to memory.
    pub touches: Vec<Touch>,
}

pub struct Touch {
    pub node: NodeId,
    pub bytes: Range<u32>,
    pub writes: bool,
    pub volatile: bool,
}

pub struct Interpreter<'a, 'p> {
    program: &'a Program,
    templates: &'a Templates,
    world: &'a mut dyn World,
    probe: &'a mut Probe<'p>,
    current: Activation<'a>,
    callers: Vec<Activation<'a>>,
}

/// One call that has not returned yet.
struct Activation<'a> {
    function: &'a FunctionCode,
    block: BlockId,
    /// Counts the block's instructions, and then its nodes.
    position: usize,
    /// The first branch that was taken in this block.
    next_block: Option<BlockId>,
    is_watched: bool,
    /// By node.
    values: Vec<Results>,
    registers: FxHashMap<Reg, Bits>,
    /// The stack pointer at entry, and now.
    incoming: Bits,
    top: u32,
    /// By frame object.
    slots: Vec<Bits>,
}

/// What a node or an instruction does to the flow of control.
enum Flow {
    Onward,
    /// With the registers that hold the arguments.
    Call {
        callee: u32,
        arguments: RegSet,
        is_tail: bool,
    },
    Return(RegSet),
}

const FLAGS: Reg = Reg::Physical(crate::targets::arm::registers::CPSR);

impl<'a> Activation<'a> {
    fn new(function: &'a FunctionCode, registers: [Bits; 4], incoming: Bits) -> Activation<'a> {
        let registers = (0..).map(|at| Reg::Physical(PhysReg(at))).zip(registers).collect();
        let (top, (next_block, is_watched, values, slots)) = (incoming.low_word(), Default::default());
        Activation {
            function,
            block: BlockId::ENTRY,
            position: 0,
            next_block,
            is_watched,
            values,
            registers,
            incoming,
            top,
            slots,
        }
    }
}

/// Runs the function at `entry`, and gives the registers that it returns, from r0 up.
pub fn run(
    program: &Program,
    templates: &Templates,
    entry: u32,
    (registers, stack): ([Bits; 4], Bits),
    world: &mut dyn World,
    probe: &mut Probe,
) -> Ran<Vec<Bits>> {
    let current = Activation::new(&program[&entry], registers, stack);
    let mut interpreter = Interpreter { program, templates, world, probe, current, callers: Vec::new() };
    interpreter.begin()?;
    loop {
        let results = match interpreter.step()? {
            Flow::Onward => continue,
            Flow::Return(results) => results
                .iter()
                .last()
                .map_or(Vec::new(), |last| interpreter.words(results)[..4.min(1 + usize::from(last.0))].to_vec()),
            Flow::Call { callee, arguments, is_tail } => match interpreter.call(callee, arguments, is_tail)? {
                Some(results) if is_tail => results,
                Some(results) => {
                    interpreter.receive(results);
                    continue;
                }
                None => continue,
            },
        };
        let Some(caller) = interpreter.callers.pop() else { return Ok(results) };
        interpreter.current = caller;
        interpreter.receive(results);
    }
}

impl<'a> Interpreter<'a, '_> {
    /// Lays out the frame, with no more alignment than the real one is sure to have.
    fn begin(&mut self) -> Ran<()> {
        let frame = &self.current.function.frame;
        let most_align = if frame.may_realign || self.probe.keeps_promises { u32::MAX } else { STACK_ALIGN };
        self.take_stack(frame.save_area_bytes, STACK_ALIGN)?;
        for object in &frame.objects {
            let slot = self.take_stack(object.size, object.align.min(most_align))?;
            self.current.slots.push(slot);
        }
        self.enter(BlockId::ENTRY)
    }

    fn take_stack(&mut self, size: u32, align: u32) -> Ran<Bits> {
        self.current.top = self.current.top.saturating_sub(size) & !(align.max(1) - 1);
        if !STACK.contains(&self.current.top) {
            return Err(Stop::Fault("a stack overflow".into()));
        }
        Ok(self.world.stack_object(self.current.top, size, align.max(1)))
    }

    fn slot(&self, index: FrameIndex) -> Bits {
        match usize::try_from(index.0) {
            Ok(object) => self.current.slots[object].clone(),
            Err(_) => self.current.incoming.offset(self.current.function.frame.fixed_offsets[!index.0 as usize] as u32),
        }
    }

    fn code(&self) -> &'a BlockCode {
        &self.current.function.blocks[self.current.block.index()]
    }

    fn enter(&mut self, block: BlockId) -> Ran<()> {
        if block.index() >= self.current.function.blocks.len() {
            return Err(Stop::Unknown("a branch to a block that is not there".into()));
        }
        let from = std::mem::replace(&mut self.current.block, block);
        let code = self.code();
        self.current.position = self.take_phis(&code.insts, from);
        let nodes = code.dag.as_ref().map_or(0, |dag| dag.next_id().index());
        self.current.values.resize(nodes.max(self.current.values.len()), Results::new());
        let visit = self.probe.watched.filter(|(watched, _)| std::ptr::eq(*watched, code)).map(|(_, visit)| visit);
        self.current.is_watched = visit == Some(self.probe.visits);
        self.probe.visits += u32::from(visit.is_some());
        Ok(())
    }

    fn step(&mut self) -> Ran<Flow> {
        self.world.spend(1)?;
        let (code, position) = (self.code(), self.current.position);
        self.current.position += 1;
        if let Some(inst) = code.insts.get(position).filter(|_| self.current.next_block.is_none()) {
            return self.inst(inst);
        }
        let node = position.checked_sub(code.insts.len()).and_then(|at| code.order(self.probe.order).get(at));
        match (&code.dag, node, self.current.next_block) {
            (Some(dag), Some(id), _) => return self.node(dag, *id),
            (_, _, Some(_)) => {}
            (_, _, None) => self.world.undefined("the end of a block that goes nowhere")?,
        }
        let next =
            self.current.next_block.take().ok_or_else(|| Stop::Fault("control runs off the end of a block".into()))?;
        self.enter(next).map(|()| Flow::Onward)
    }

    fn branch(&mut self, is_taken: &Bits, block: u32) -> Ran<()> {
        if !is_taken.is_defined() {
            self.world.undefined("a branch on an undefined value")?;
        }
        if !is_taken.int.is_zero() {
            self.current.next_block.get_or_insert(BlockId(block));
        }
        Ok(())
    }

    fn branch_through(&mut self, table: &Bits, index: &Bits) -> Ran<()> {
        if self.current.next_block.is_none() {
            let block = self.current.function.jump_tables[table.low_word() as usize].get(index.low_word() as usize);
            self.current.next_block =
                Some(*block.ok_or_else(|| Stop::Fault("a jump past the end of its table".into()))?);
        }
        Ok(())
    }

    fn undefined_word(&self, key: u32) -> Bits {
        Bits::undef(self.world.seed().noise(key, 32))
    }

    fn register(&self, register: Reg) -> Bits {
        self.current.registers.get(&register).cloned().unwrap_or_else(|| self.undefined_word(u32::MAX))
    }

    /// r0 to r3, of which only those in the set mean anything.
    fn words(&self, set: RegSet) -> [Bits; 4] {
        [0, 1, 2, 3].map(|at| {
            if set.contains(PhysReg(at)) {
                self.register(Reg::Physical(PhysReg(at)))
            } else {
                self.undefined_word(at.into())
            }
        })
    }

    fn receive(&mut self, results: Vec<Bits>) {
        for register in crate::targets::arm::registers::CALL_CLOBBERED.iter().map(Reg::Physical).chain([FLAGS]) {
            self.current.registers.remove(&register);
        }
        self.current.registers.extend((0..).map(|at| Reg::Physical(PhysReg(at))).zip(results));
    }

    /// Gives the results, or `None` if the callee is one of the program's and has only begun.
    fn call(&mut self, callee: u32, arguments: RegSet, is_tail: bool) -> Ran<Option<Vec<Bits>>> {
        let (registers, objects) = (self.words(arguments), &self.current.function.frame.objects);
        let outgoing = objects
            .iter()
            .position(|object| object.kind == ObjectKind::Outgoing)
            .map(|at| (self.current.slots[at].clone(), objects[at].size));
        if let Some(routine) = self.world.image().routine_at(callee) {
            return Ok(Some(routine.run(self.world, &registers)?.into_vec()));
        }
        // The arguments on the stack go below everything else, where a real frame keeps them.
        let top = self.current.top;
        let stack = match outgoing {
            _ if is_tail => self.current.incoming.clone(),
            None => self.take_stack(0, STACK_ALIGN)?,
            Some((outgoing, size)) => {
                let stack = self.take_stack(size, STACK_ALIGN)?;
                for offset in (0..size).step_by(4) {
                    let word = self.world.load(&outgoing.offset(offset), Access::plain(32, 4))?;
                    self.world.store(&stack.offset(offset), &word, Access::plain(32, 4))?;
                }
                stack
            }
        };
        self.current.top = top;
        let Some(function) = self.program.get(&callee) else {
            return Ok(Some(self.world.call(callee, &registers, stack.low_word())?.into_vec()));
        };
        let caller = std::mem::replace(&mut self.current, Activation::new(function, registers, stack));
        self.callers.extend((!is_tail).then_some(caller));
        if self.callers.len() > 2 * super::MOST_CALL_DEPTH {
            return Err(Stop::Fault("a stack overflow".into()));
        }
        self.begin().map(|()| None)
    }
}
