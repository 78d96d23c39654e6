//! Keeps loads of neighbouring words together and in the order of their addresses, so that they can become
//! one `ldm` after register allocation. LLVM's `ClusterNeighboringLoads` does the like.

use super::units::{UnitId, Units};
use crate::dag::{Dag, Op, SDValue};
use crate::machine::{Effects, Role};

/// More would hold too many registers at once.
const LARGEST_CLUSTER: usize = 4;
/// How many IR instructions a load may be moved up by.
const FARTHEST_MOVE: u32 = 16;

pub fn cluster_loads(dag: &Dag, units: &mut Units) {
    let mut loads: Vec<(SDValue, i32, UnitId)> = units.ids().filter_map(|unit| word_load(dag, units, unit)).collect();
    if loads.len() < 2 {
        return;
    }
    loads.sort_unstable();
    let orders: Vec<u32> = units.ids().map(|unit| units[unit].urgency.source_order).collect();
    let order = |unit: UnitId| orders[unit.index()];
    let are_neighbours = |a: &(SDValue, i32, UnitId), b: &(SDValue, i32, UnitId)| {
        a.0 == b.0 && a.1.wrapping_add(4) == b.1 && order(a.2).abs_diff(order(b.2)) <= FARTHEST_MOVE
    };
    for cluster in
        loads.chunk_by(are_neighbours).flat_map(|run| run.chunks(LARGEST_CLUSTER)).filter(|cluster| cluster.len() > 1)
    {
        let earliest = cluster.iter().map(|(_, _, unit)| order(*unit)).min().unwrap_or(0);
        for (_, offset, unit) in cluster {
            let urgency = &mut units[*unit].urgency;
            (urgency.source_order, urgency.is_unclustered, urgency.address) = (earliest, false, *offset);
        }
    }
}

/// The base and the offset of a plain load of an aligned word.
fn word_load(dag: &Dag, units: &Units, unit: UnitId) -> Option<(SDValue, i32, UnitId)> {
    let node = &dag[units[unit].main];
    let Op::Machine(instruction) = node.op else { return None };
    let is_plain = node.memory().is_some_and(|memory| memory.width == 32 && memory.align >= 4 && !memory.volatile);
    let has_offset = matches!(instruction.inputs(), [_, (_, Role::Immediate(_))]) && instruction.def_count() == 1;
    (instruction.has(Effects::LOAD) && is_plain && has_offset)
        .then(|| Some((node.operands[0], dag.as_signed(node.operands[1])? as i32, unit)))?
}
