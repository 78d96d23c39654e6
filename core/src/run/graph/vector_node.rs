//! A node that takes or gives a vector.

use super::GraphInterpreter;
use crate::dag::{Dag, Detail, NodeId, Op};
use crate::run::lanes::{self, each_lane};
use crate::run::value::{Results, RunValue};
use crate::run::world::{RunResult, Stop};

impl GraphInterpreter<'_, '_> {
    /// `values` has the results of each node so far, lane after lane.
    pub(super) fn compute_with_vectors(&mut self, dag: &Dag, id: NodeId, values: &[Results]) -> RunResult<Results> {
        let node = &dag[id];
        let mut operands: Vec<&[RunValue]> = Vec::new();
        for &operand in node.operands.iter().filter(|operand| dag.type_of(**operand).is_data()) {
            let count = dag.type_of(operand).lanes() as usize;
            operands.push(&values[operand.node.index()][operand.result as usize * count..][..count]);
        }
        let ty = node.types[0];
        let count = ty.lanes() as usize;
        let seed = self.world.seed();
        Ok(match (node.op, &node.detail, &operands[..]) {
            _ if let Some(operation) = dag.lane_operation(node) => {
                each_lane(operation, node.flags, &operands, count, self.world, &mut |width| seed.noise(id.0, width))?
            }
            _ if let Some((reduction, _)) = node.op.reduction() => {
                lanes::reduce(reduction, node.flags, &operands.concat(), self.world)?
            }
            (Op::BuildVector | Op::ConcatVectors, ..) => operands.concat().into(),
            (Op::ExtractSubvector, _, [vector, [first]]) => vector[first.low_word() as usize..][..count].into(),
            (Op::ExtractVectorElt, _, [vector, [index]]) => [lanes::extract(vector, index)].into_iter().collect(),
            (Op::InsertVectorElt, _, [vector, [lane], [index]]) => lanes::insert(vector, lane, index),
            (Op::VectorShuffle, Detail::Mask(mask), [left, right]) => lanes::shuffle(left, right, mask),
            (Op::Bitcast, _, [value]) => {
                lanes::regroup(value, ty.scalar_size_in_bits(), self.image.platform.is_big_endian)
            }
            (Op::Load, Detail::Memory(memory), [[address], _]) => {
                let access = self.note_access(id, memory, address, false);
                lanes::load(self.world, ty, address, access)?
            }
            (Op::Store, Detail::Memory(memory), [vector, [address], _]) => {
                let access = self.note_access(id, memory, address, true);
                lanes::store(self.world, dag.type_of(node.operands[1]), vector, address, access)?;
                Results::new()
            }
            _ => return Err(Stop::Unknown(node.op.name().into())),
        })
    }
}
