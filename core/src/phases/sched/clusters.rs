//! Keeps loads of neighbouring words together and in the order of their addresses, so that a target can merge them
//! into one instruction after register allocation. LLVM's `ClusterNeighboringLoads` does the like, with glue.

use super::sunit::{SUnitId, ScheduleDag};
use crate::dag::{Dag, Op, SDValue};
use crate::machine::{Effects, Role};

/// More would hold too many registers at once.
const LARGEST_CLUSTER: usize = 4;
/// How many IR instructions a load may be moved up by.
const FARTHEST_MOVE: u32 = 16;

/// Sorting brings those with one base together, by offset.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WordLoad {
    base: SDValue,
    offset: i32,
    unit: SUnitId,
    source_order: u32,
}

/// Gives the loads of each cluster the same place in the source, that of the earliest.
pub fn cluster_neighboring_loads(dag: &Dag, units: &mut ScheduleDag) {
    let mut loads: Vec<WordLoad> = units.ids().filter_map(|unit| as_word_load(dag, units, unit)).collect();
    loads.sort_unstable();
    for run in loads.chunk_by(are_neighbours) {
        for cluster in run.chunks(LARGEST_CLUSTER) {
            if cluster.len() < 2 {
                continue;
            }
            let earliest = cluster.iter().map(|load| load.source_order).min().unwrap_or(0);
            for load in cluster {
                let priority = &mut units[load.unit].priority;
                priority.source_order = earliest;
                priority.is_unclustered = false;
                priority.cluster_offset = load.offset;
            }
        }
    }
}

fn are_neighbours(first: &WordLoad, second: &WordLoad) -> bool {
    first.base == second.base
        && first.offset.wrapping_add(4) == second.offset
        && first.source_order.abs_diff(second.source_order) <= FARTHEST_MOVE
}

/// A plain load of an aligned word, from a base plus an immediate.
fn as_word_load(dag: &Dag, units: &ScheduleDag, unit: SUnitId) -> Option<WordLoad> {
    let node = &dag[units[unit].main];
    let Op::Machine(instruction) = node.op else { return None };
    let memory = node.memory()?;
    let is_plain_word = memory.width == 32 && memory.align >= 4 && memory.is_simple();
    let has_offset = matches!(instruction.inputs(), [_, (_, Role::Immediate(_))]);
    if !instruction.has(Effects::LOAD) || instruction.def_count() != 1 || !is_plain_word || !has_offset {
        return None;
    }
    let offset = dag.as_signed(node.operands[1])? as i32;
    Some(WordLoad { base: node.operands[0], offset, unit, source_order: units[unit].priority.source_order })
}
