//! Inline assembly: one node, glued to the copies into its inputs' registers and out of its outputs', as a call is.

use super::{DagBuilder, Leaves};
use crate::dag::{Detail, Extension, MemOperand, Op, SDNode, SDValue, Type};
use crate::ir::{InlineAsm, TypeId, ValueId};
use crate::machine::Reg;
use crate::phases::calls::{copy_from_parts, copy_to_parts};
use crate::phases::context::explain;
use crate::support::error::{Error, Result};
use crate::target::inline_asm::{AsmInput, AsmPlan};

impl DagBuilder<'_, '_, '_> {
    /// LLVM's `visitInlineAsm`.
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, result: Option<ValueId>) -> Result<Leaves> {
        let result_type = result.map_or(TypeId::VOID, |result| self.body[result].ty);
        let allocatable = self.cx.function.allocatable();
        let plan = AsmPlan::new(asm, result_type, self.module, self.body, self.cx.target, allocatable)
            .map_err(|fault| Error::at(self.cx.dag.origin.span, format!("in this inline assembly, {fault}")))?;
        let inputs: Vec<SDValue> = plan.inputs.iter().flat_map(|input| self.asm_input(*input)).collect();
        let words = self.glued_asm(&plan, &inputs);

        let mut rest = &words[..];
        let mut leaves = Leaves::new();
        for output in &plan.outputs {
            let bits = output.ty.as_integer();
            let (own, following) = rest.split_at(bits.words() as usize);
            rest = following;
            let value = copy_from_parts(&mut self.cx.dag, own, bits, self.cx.target.is_big_endian());
            let value = self.cx.dag.bitcast(value, output.ty);
            let Some(address) = output.address else {
                leaves.push(value);
                continue;
            };
            let address = self.value(address);
            let dag = &mut self.cx.dag;
            let store = dag.store(dag.root(), value, address, MemOperand::new(bits.width(), 1));
            dag.set_root(store);
        }
        Ok(leaves)
    }

    /// The words for one input's registers.
    fn asm_input(&mut self, input: AsmInput) -> Vec<SDValue> {
        let (value, words) = match input {
            AsmInput::Value(value, words) => (self.value(value), words),
            AsmInput::Pointee(address, ty) => {
                let address = self.value(address);
                let dag = &mut self.cx.dag;
                let (value, chain) = dag.load(ty, dag.root(), address, MemOperand::new(ty.size_in_bits(), 1));
                self.pending_loads.push(chain);
                (value, ty.as_integer().words())
            }
            AsmInput::AddressOfCopy(value) => {
                let types = &self.module.types;
                let ty = self.body[value].ty;
                let slot = self.slot(types.size(ty).unwrap_or(0) as u32, types.align(ty));
                let address = self.cx.dag.frame_index(slot);
                self.store(value, address, &MemOperand::new(0, slot.align));
                return vec![address];
            }
        };
        let dag = &mut self.cx.dag;
        let bits = dag.bits_of(value);
        let whole = dag.resize(bits, 32 * words, Extension::Zero);
        copy_to_parts(dag, whole, Extension::Zero, self.cx.target.is_big_endian())
    }

    /// Makes the node and its copies, and gives the words of its outputs.
    fn glued_asm(&mut self, plan: &AsmPlan, inputs: &[SDValue]) -> Vec<SDValue> {
        let template = &plan.template;
        let mut registers = Vec::new();
        for operand in &template.registers {
            registers.push(if template.is_fixed {
                Reg::Physical(operand.carrier)
            } else {
                self.cx.function.new_vreg()
            });
        }
        let (output_registers, input_registers) = registers.split_at(template.output_count());

        let mut chain = self.chain_after_loads();
        let dag = &mut self.cx.dag;
        let mut glue = None;
        for (&register, &word) in input_registers.iter().zip(inputs) {
            let (next_chain, next_glue) = dag.glued_copy_to(chain, register, word, glue);
            chain = next_chain;
            glue = Some(next_glue);
        }
        let mut operands = vec![chain];
        operands.extend(registers.iter().map(|register| dag.register(*register)));
        operands.extend(glue);
        let node = SDNode::new(Op::Inlineasm, &[Type::Chain, Type::Glue], &operands);
        let node = dag.intern(node.with(Detail::Assembly(template.clone())));

        let mut chain = node.result(0);
        let mut glue = node.result(1);
        let mut words = Vec::new();
        for &register in output_registers {
            let register = dag.register(register);
            let copy = dag.node(Op::CopyFromReg, &[Type::WORD, Type::Chain, Type::Glue], &[chain, register, glue]);
            chain = copy.result(1);
            glue = copy.result(2);
            words.push(copy.value());
        }
        dag.set_root(chain);

        explain!(
            self.cx,
            "The compiler does not read the text of {node}, so it is taken to touch memory and the flags. The copies \
             to and from its registers are glued to it.",
            node
        );
        if template.is_fixed {
            explain!(self.cx, "Its constraints leave the allocator little choice, so its registers are settled now.");
        }
        words
    }
}
