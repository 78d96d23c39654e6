//! The function's own arguments: where the calling convention leaves them, and the nodes that fetch them.

use super::{BlockBuilder, Leaves, fixed_slot};
use crate::dag::{Extension, MemOperand, Op, SDValue, Slot, Type};
use crate::ir::{self, Abi, Argument, TypeId};
use crate::machine::{BlockId, MachineInstr, MachineOperand, PhysReg, Reg, pseudo};
use crate::phases::calls::{in_memory_order, join_words};
use crate::phases::context::explain;
use crate::target::{ArgumentShape, Assignment, WordLocation};

/// A pointer, such as the hidden one to a result that is too big for registers.
pub const POINTER: ArgumentShape = ArgumentShape { words: 1, align: 4 };

pub fn extension(abi: Abi) -> Extension {
    match abi {
        Abi { signext: true, .. } => Extension::Sign,
        Abi { zeroext: true, .. } => Extension::Zero,
        _ => Extension::Any,
    }
}

impl BlockBuilder<'_, '_, '_> {
    /// Each integer of an aggregate is passed as an argument of its own. A `byval` is one block of words.
    pub(super) fn shapes(&self, argument: &Argument) -> Vec<ArgumentShape> {
        let of_leaf = |leaf: &ir::Leaf| ArgumentShape {
            words: leaf.bits.div_ceil(32),
            align: self.module.types.align(TypeId::int(leaf.bits)),
        };
        match argument.abi.byval {
            Some(copied) => vec![ArgumentShape { words: copied.size.div_ceil(4).max(1), align: copied.align }],
            None => self.layout(argument.value).iter().map(of_leaf).collect(),
        }
    }

    pub(super) fn returns_through_memory(&self, ty: TypeId) -> bool {
        let words: u32 = self.module.types.leaves(ty).iter().map(|leaf| leaf.bits.div_ceil(32)).sum();
        words as usize > self.cx.target.family().convention.result_registers().len()
    }

    /// The integer in these words, which are in the order of their registers.
    pub(super) fn received(&mut self, words: Vec<SDValue>, width: u32, abi: Abi) -> SDValue {
        let (mut words, dag) = (in_memory_order(self.cx, words), &mut self.cx.dag);
        if width < 32 && extension(abi) != Extension::Any {
            let from = dag.value_type(width);
            words[0] = dag.binary(if abi.signext { Op::AssertSext } else { Op::AssertZext }, words[0], from);
        }
        join_words(dag, &words, width)
    }

    pub(super) fn arguments(&mut self) {
        let body = self.body;
        let hidden = self.returns_through_memory(body.result).then_some(POINTER);
        let shapes: Vec<ArgumentShape> =
            hidden.into_iter().chain(body.parameters.iter().flat_map(|parameter| self.shapes(parameter))).collect();
        let placed = self.cx.target.family().convention.assign_arguments(&shapes);
        let mut assignments = placed.arguments.iter();
        if let Some(assignment) = hidden.and_then(|_| assignments.next()) {
            self.function.result_address = Some(self.live_in(assignment.registers[0]));
        }
        // All are fetched before any is exported, so that the n-th register argument is `%n`.
        let mut fetched = Vec::new();
        for parameter in &body.parameters {
            let mine: Vec<&Assignment> = assignments.by_ref().take(self.shapes(parameter).len()).collect();
            let registers: Vec<Reg> = mine
                .iter()
                .flat_map(|assignment| assignment.registers)
                .map(|&register| self.live_in(register))
                .collect();
            fetched.push((parameter, mine, registers));
        }
        for (parameter, assignments, registers) in fetched {
            let leaves = self.parameter(parameter, &assignments, registers);
            self.define(Some(parameter.value), leaves);
        }
        if body.variadic {
            let rest = Assignment { registers: placed.free_registers, stack_offset: placed.stack_bytes };
            let registers = rest.registers.iter().map(|&register| self.live_in(register)).collect();
            explain!(
                self.cx,
                "Variadic arguments are read from memory, so any that came in registers are stored next to the rest."
            );
            self.function.variadic_arguments = Some(self.gather_in_memory(&rest, registers));
            self.end_step(None);
        }
    }

    /// Argument registers are copied at once, so that the allocator is free to use them.
    fn live_in(&mut self, register: PhysReg) -> Reg {
        let copy = self.cx.function.new_vreg();
        self.cx.append_code(
            BlockId(0),
            vec![MachineInstr::new(&pseudo::COPY, [copy, Reg::Physical(register)].map(MachineOperand::Reg))],
        );
        copy
    }

    fn parameter(&mut self, parameter: &Argument, assignments: &[&Assignment], registers: Vec<Reg>) -> Leaves {
        if parameter.abi.byval.is_some() {
            explain!(
                self.cx,
                "A `byval` argument is a copy in memory, so any of it that came in registers is stored next to the rest."
            );
            let slot = self.gather_in_memory(assignments[0], registers);
            return [self.cx.dag.frame_index(slot)].into_iter().collect();
        }
        let (mut registers, entry) = (registers.into_iter(), self.cx.dag.entry());
        let mut leaves = Leaves::new();
        for (leaf, assignment) in self.layout(parameter.value).into_iter().zip(assignments) {
            let word = |index: u32| match (assignment.word(index), &mut *self.cx) {
                (WordLocation::Register(register), cx) => {
                    let copy = registers.next().expect("each register has its copy");
                    explain!(
                        cx,
                        "An argument arrives in {register}, which is kept in {copy}.",
                        register = cx.function.registers().dump_name(Reg::Physical(register)),
                        copy = cx.function.registers().dump_name(copy)
                    );
                    cx.dag.copy_from(entry, copy)
                }
                (WordLocation::Stack(offset), cx) => {
                    explain!(cx, "An argument arrives on the stack, {offset} bytes above sp.", offset);
                    let address = cx.dag.frame_index(fixed_slot(cx.function, offset as i32));
                    cx.dag.load(Type::WORD, entry, address, MemOperand { invariant: true, ..MemOperand::new(32, 4) }).0
                }
            };
            let words = (0..leaf.bits.div_ceil(32)).map(word).collect();
            leaves.push(self.received(words, leaf.bits, parameter.abi));
        }
        leaves
    }

    /// Stores the registers of an argument just below the arguments on the stack, where the last
    /// argument register adjoins the first of those.
    fn gather_in_memory(&mut self, assignment: &Assignment, registers: Vec<Reg>) -> Slot {
        let cx = &mut *self.cx;
        let all = cx.target.family().convention.argument_registers();
        let from_its_first = all.iter().skip_while(|register| Some(*register) != assignment.registers.first());
        let below = 4 * from_its_first.count() as u32;
        let offset = if below == 0 { assignment.stack_offset as i32 } else { -(below as i32) };
        cx.function.frame.save_area_bytes = cx.function.frame.save_area_bytes.max(below);
        let (slot, entry, root) = (fixed_slot(cx.function, offset), cx.dag.entry(), cx.dag.root());
        let store = |(index, register): (usize, Reg)| {
            let (value, base) = (cx.dag.copy_from(entry, register), cx.dag.frame_index(slot));
            let address = cx.dag.offset(base, 4 * index as u32);
            cx.dag.store(root, value, address, MemOperand::new(32, 4))
        };
        let stores: Vec<SDValue> = registers.into_iter().enumerate().map(store).collect();
        self.set_root_after(&stores);
        slot
    }
}
