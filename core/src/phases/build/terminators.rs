//! How a block ends: the node that becomes its root for good.

use super::arguments::extension;
use super::{DagBuilder, machine_block};
use crate::dag::{Detail, MemOperand, Op, SDValue, Type};
use crate::ir::{self, Terminator, ValueId};
use crate::phases::calls;
use crate::phases::context::explain;

impl DagBuilder<'_, '_, '_> {
    pub(super) fn terminator(&mut self, terminator: &Terminator) {
        for successor in terminator.successors() {
            self.feed_phis(successor);
        }
        let root = match terminator {
            &Terminator::Return(value) => self.ret(value),
            &Terminator::Jump(target) => {
                let chain = self.chain_after_exports();
                self.jump(chain, target)
            }
            &Terminator::Branch { condition, if_true, if_false } => {
                let operands = [self.chain_after_exports(), self.value(condition), self.block_leaf(if_true)];
                let branch = self.cx.dag.value(Op::Brcond, Type::Chain, &operands);
                self.jump(branch, if_false)
            }
            Terminator::IndirectBranch { address, targets } => {
                self.cx.function.address_labels =
                    targets.iter().map(|(label, _)| self.module[*label].asm_name.clone()).collect();
                let table = self.jump_table(targets.iter().map(|(_, block)| *block));
                let operands = [self.chain_after_exports(), table, self.value(*address)];
                self.cx.dag.value(Op::Brind, Type::Chain, &operands)
            }
            Terminator::JumpTable { index, targets } => {
                let table = self.jump_table(targets.iter().copied());
                let operands = [self.chain_after_exports(), table, self.value(*index)];
                self.cx.dag.value(Op::BrJt, Type::Chain, &operands)
            }
            Terminator::Unreachable => self.chain_after_exports(),
            Terminator::Switch { .. } => unreachable!("`prepare` lowers every switch"),
        };
        explain!(self.cx, "The block ends in {root}. Any node that it does not need is dead.", root);
        self.cx.dag.set_root(root);
    }

    /// Pending loads need not be waited for: one whose value is used is reached through that.
    fn chain_after_exports(&mut self) -> SDValue {
        let mut chains = std::mem::take(&mut self.pending_exports);
        let root = self.cx.dag.root();
        if self.cx.dag.op(root) != Op::EntryToken {
            chains.push(root);
        }
        self.cx.dag.token_factor(&chains)
    }

    fn jump_table(&mut self, targets: impl Iterator<Item = ir::BlockId>) -> SDValue {
        let tables = &mut self.cx.function.jump_tables;
        tables.push(targets.map(machine_block).collect());
        self.cx.dag.leaf(Op::TargetJumpTable, Type::WORD, Detail::JumpTable(tables.len() as u32 - 1))
    }

    fn block_leaf(&mut self, block: ir::BlockId) -> SDValue {
        self.cx.dag.block(machine_block(block), self.body[block].name.clone())
    }

    fn jump(&mut self, chain: SDValue, target: ir::BlockId) -> SDValue {
        let target = self.block_leaf(target);
        self.cx.dag.value(Op::Br, Type::Chain, &[chain, target])
    }

    /// LLVM's `LowerReturn`.
    fn ret(&mut self, value: Option<ValueId>) -> SDValue {
        let mut words = Vec::new();
        match (value, self.function.result_address) {
            (Some(value), Some(register)) => {
                explain!(self.cx, "The result is too big for registers, so it is stored where the caller said.");
                let entry = self.cx.dag.entry();
                let address = self.cx.dag.copy_from(entry, register);
                self.store(value, address, &MemOperand::new(0, self.module.types.align(self.body.result)));
            }
            (Some(value), None) => {
                for leaf in self.leaves(value) {
                    words.extend(self.words_to_pass(leaf, extension(self.body.result_abi)));
                }
            }
            (None, _) => {}
        }
        let convention = self.cx.target.family().convention;
        let chain = self.chain_after_exports();
        let registers: Vec<_> = convention.result_registers().iter().copied().zip(words).collect();
        let operands = calls::glued_operands(&mut self.cx.dag, chain, None, &registers);
        self.cx.dag.value(convention.ret(), Type::Chain, &operands)
    }
}
