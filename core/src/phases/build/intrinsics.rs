//! Intrinsics. Most are one node, and the legalizer sees to the rest.

use smallvec::smallvec;

use super::block_copies::{BlockCopy, CopySource};
use super::{DagBuilder, Leaves};
use crate::dag::{Extension, MemOperand, NodeFlags, Op, SDValue, Type};
use crate::ir::{Intrinsic, ValueId};
use crate::phases::context::explain;
use crate::support::error::{Error, Result};

impl DagBuilder<'_, '_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ValueId], types: &[Type]) -> Result<Leaves> {
        let op = arithmetic(intrinsic);
        let is_block_copy = matches!(intrinsic, Intrinsic::MemCopy { .. } | Intrinsic::MemSet { .. });
        let operand = |(index, argument): (usize, &ValueId)| match (op, index) {
            (Some(op), _) if op.has_amount() && index + 1 == arguments.len() => self.amount(op, *argument),
            (_, 2) if is_block_copy => self.word(*argument, Extension::Zero),
            _ => self.value(*argument),
        };
        let operands: Vec<SDValue> = arguments.iter().enumerate().map(operand).collect();
        let Some(op) = op else { return self.effect(intrinsic, &operands) };
        if matches!(op, Op::Fshl | Op::Fshr) && operands[0] == operands[1] {
            explain!(self.cx, "A funnel shift of a value with itself is a rotation.");
            let rotation = if op == Op::Fshl { Op::Rotl } else { Op::Rotr };
            return Ok(self.flagged_node(rotation, NodeFlags::empty(), types, &operands[1..]));
        }
        Ok(self.flagged_node(op, NodeFlags::empty(), types, &operands))
    }

    fn effect(&mut self, intrinsic: Intrinsic, operands: &[SDValue]) -> Result<Leaves> {
        if intrinsic == Intrinsic::StackSave {
            return Ok(smallvec![self.effect_with_result(Op::Stacksave, &[])]);
        }
        if matches!(intrinsic, Intrinsic::ReturnAddress | Intrinsic::FrameAddress) {
            let op = if intrinsic == Intrinsic::ReturnAddress { Op::Returnaddr } else { Op::Frameaddr };
            let depth = self.cx.dag.word(0);
            return Ok(smallvec![self.cx.dag.unary(op, depth)]);
        }
        let chain = self.chain_after_loads();
        let word = MemOperand::new(32, 4);
        let root = match intrinsic {
            Intrinsic::MemCopy { may_overlap, destination_align, source_align, volatile, inline } => {
                let source = CopySource::Memory { address: operands[1], align: source_align, may_overlap };
                self.block_copy(
                    chain,
                    operands,
                    BlockCopy { destination: operands[0], align: destination_align, source, volatile },
                    inline,
                )?
            }
            Intrinsic::MemSet { align, volatile, inline } => self.block_copy(
                chain,
                operands,
                BlockCopy { destination: operands[0], align, source: CopySource::Byte(operands[1]), volatile },
                inline,
            )?,
            Intrinsic::VaStart => {
                let slot = self.function.variadic_arguments;
                let slot = slot.ok_or_else(|| {
                    Error::at(self.cx.dag.origin.span, "`va_start` is in a function that has no `...`")
                })?;
                let first = self.cx.dag.frame_index(slot);
                self.cx.dag.store(chain, first, operands[0], word)
            }
            Intrinsic::VaCopy => {
                let (cursor, chain) = self.cx.dag.load(Type::WORD, chain, operands[1], word.clone());
                self.cx.dag.store(chain, cursor, operands[0], word)
            }
            Intrinsic::StackRestore => self.cx.dag.value(Op::Stackrestore, Type::Chain, &[chain, operands[0]]),
            Intrinsic::DebugTrap => self.cx.dag.value(Op::Debugtrap, Type::Chain, &[chain]),
            Intrinsic::Target { name, number } => {
                let op = self.cx.target.op_named(name).expect("a target has a node for each of its intrinsics");
                let number = self.cx.dag.target_constant(number);
                self.cx.dag.value(op, Type::Chain, &[chain, number])
            }
            _ => self.cx.dag.value(Op::Trap, Type::Chain, &[chain]),
        };
        self.set_root_after(&[root]);
        Ok(smallvec![])
    }

    fn block_copy(
        &mut self,
        chain: SDValue,
        operands: &[SDValue],
        copy: BlockCopy,
        must_inline: bool,
    ) -> Result<SDValue> {
        let length = operands[2];
        if must_inline { copy.inline(self.cx, chain, length) } else { Ok(copy.emit(self.cx, chain, length)) }
    }
}

fn arithmetic(intrinsic: Intrinsic) -> Option<Op> {
    Some(match intrinsic {
        Intrinsic::Ctlz { zero_is_poison: false } => Op::Ctlz,
        Intrinsic::Cttz { zero_is_poison: false } => Op::Cttz,
        Intrinsic::Ctlz { zero_is_poison: true } => Op::CtlzZeroUndef,
        Intrinsic::Cttz { zero_is_poison: true } => Op::CttzZeroUndef,
        Intrinsic::Ctpop => Op::Ctpop,
        Intrinsic::Bswap => Op::Bswap,
        Intrinsic::BitReverse => Op::Bitreverse,
        Intrinsic::Abs => Op::Abs,
        Intrinsic::Fshl => Op::Fshl,
        Intrinsic::Fshr => Op::Fshr,
        Intrinsic::SMin => Op::Smin,
        Intrinsic::SMax => Op::Smax,
        Intrinsic::UMin => Op::Umin,
        Intrinsic::UMax => Op::Umax,
        Intrinsic::SCmp => Op::Scmp,
        Intrinsic::UCmp => Op::Ucmp,
        Intrinsic::SAddOverflow => Op::Saddo,
        Intrinsic::UAddOverflow => Op::Uaddo,
        Intrinsic::SSubOverflow => Op::Ssubo,
        Intrinsic::USubOverflow => Op::Usubo,
        Intrinsic::SMulOverflow => Op::Smulo,
        Intrinsic::UMulOverflow => Op::Umulo,
        Intrinsic::SAddSat => Op::Saddsat,
        Intrinsic::UAddSat => Op::Uaddsat,
        Intrinsic::SSubSat => Op::Ssubsat,
        Intrinsic::USubSat => Op::Usubsat,
        Intrinsic::SShlSat => Op::Sshlsat,
        Intrinsic::UShlSat => Op::Ushlsat,
        Intrinsic::MemCopy { .. } | Intrinsic::MemSet { .. } | Intrinsic::VaStart | Intrinsic::VaCopy => return None,
        Intrinsic::StackSave | Intrinsic::StackRestore | Intrinsic::Trap | Intrinsic::DebugTrap => return None,
        Intrinsic::ReturnAddress | Intrinsic::FrameAddress | Intrinsic::Target { .. } => return None,
    })
}
