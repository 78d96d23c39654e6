//! The instructions that move lanes about.

use std::sync::Arc;

use super::DagBuilder;
use crate::dag::{Detail, Extension, Op, SDNode, SDValue};
use crate::ir::ValueId;

impl DagBuilder<'_, '_, '_> {
    pub(super) fn extract_element(&mut self, vector: ValueId, index: ValueId) -> SDValue {
        let operands = [self.value(vector), self.word(index, Extension::Zero)];
        let ty = self.cx.dag.type_of(operands[0]).scalar_type();
        self.cx.dag.value(Op::ExtractVectorElt, ty, &operands)
    }

    pub(super) fn insert_element(&mut self, vector: ValueId, element: ValueId, index: ValueId) -> SDValue {
        let operands = [self.value(vector), self.value(element), self.word(index, Extension::Zero)];
        self.cx.dag.value(Op::InsertVectorElt, self.cx.dag.type_of(operands[0]), &operands)
    }

    /// A `vector_shuffle` keeps its operands' length, so any other shuffle needs other nodes. LLVM's `visitShuffleVector`.
    pub(super) fn shuffle(&mut self, left: ValueId, right: ValueId, mask: &Arc<[Option<u32>]>) -> SDValue {
        let sources = [self.value(left), self.value(right)];
        let dag = &mut self.cx.dag;
        let ty = dag.type_of(sources[0]);
        let length = mask.len() as u32;
        if length == ty.lanes() {
            let node = SDNode::new(Op::VectorShuffle, &[ty], &sources);
            return dag.intern(node.with(Detail::Mask(mask.clone()))).value();
        }

        if let Some(first) = mask[0]
            && mask.iter().zip(first..).all(|(lane, expected)| *lane == Some(expected))
        {
            if length == 2 * ty.lanes() {
                return dag.concat_vectors(sources[0], sources[1]);
            }
            if first % ty.lanes() + length <= ty.lanes() {
                return dag.extract_subvector(sources[(first / ty.lanes()) as usize], first % ty.lanes(), length);
            }
        }

        let mut lanes = Vec::new();
        for lane in mask.iter() {
            lanes.push(match lane {
                Some(lane) => dag.extract_lane(sources[(lane / ty.lanes()) as usize], lane % ty.lanes()),
                None => dag.undef(ty.scalar_type()),
            });
        }
        dag.build_vector(&lanes)
    }
}
