//! Vectors, as both interpreters hold them: a value for each lane, which may be poison on its own.

use smallvec::SmallVec;

use super::arithmetic::{evaluate, undefined_behaviour};
use super::float::evaluate_float;
use super::value::{Results, RunValue};
use super::world::{MemoryAccess, RunResult, World};
use crate::semantics::{Arbitrary, LaneOperation, NodeFlags, Reduction, ValueType, bitcast};
use crate::support::int::Int;

/// Does the operation in each of `count` lanes. An operand with one lane serves them all. Gives all the lanes of the
/// first result, and then any of a second.
pub fn each_lane(
    operation: LaneOperation,
    flags: NodeFlags,
    operands: &[&[RunValue]],
    count: usize,
    world: &mut dyn World,
    noise: Arbitrary<Int>,
) -> RunResult<Results> {
    let mut first = Results::new();
    let mut second = Results::new();
    for lane in 0..count {
        let operands: SmallVec<[&RunValue; 4]> =
            operands.iter().map(|lanes| lanes.get(lane).unwrap_or(&lanes[0])).collect();
        let mut results = match operation {
            LaneOperation::Integer(operation) => {
                if let Some(reason) = undefined_behaviour(operation, &operands) {
                    world.undefined(reason)?;
                }
                evaluate(operation, flags, &operands, noise)
            }
            LaneOperation::Float(operation) => evaluate_float(operation, flags, &operands),
        };
        if count == 1 {
            return Ok(results);
        }
        first.push(results.remove(0));
        second.extend(results);
    }
    first.extend(second);
    Ok(first)
}

/// `values` are any value to start from, and then the lanes.
pub fn reduce(
    reduction: Reduction,
    flags: NodeFlags,
    values: &[RunValue],
    world: &mut dyn World,
) -> RunResult<Results> {
    let mut so_far: Results = values[..1].into();
    for lane in values[1..].chunks(1) {
        so_far = each_lane(reduction.step(), flags, &[&so_far, lane], 1, world, &mut Int::zero)?;
    }
    Ok(so_far)
}

/// The same bits in lanes of another width. Poison spreads to each new lane that has a bit of it.
pub fn regroup(lanes: &[RunValue], width: u32, big_endian: bool) -> Results {
    if lanes[0].width() == width {
        return lanes.into();
    }
    let cast =
        |part: &dyn Fn(&RunValue) -> Int| bitcast(&lanes.iter().map(part).collect::<Vec<Int>>(), width, big_endian);
    let ints = cast(&|lane| lane.int.clone());
    let undefined = cast(&|lane| lane.undefined.clone());
    let poisoned = cast(&|lane| Int::new(lane.width(), -i128::from(lane.poison)));
    let mut regrouped = Results::new();
    for ((int, undefined), poisoned) in ints.into_iter().zip(undefined).zip(poisoned) {
        regrouped.push(if poisoned.is_zero() { RunValue::partly(int, undefined) } else { RunValue::poison(int) });
    }
    regrouped
}

/// `None` if there may be no such lane.
fn position(lanes: &[RunValue], index: &RunValue) -> Option<usize> {
    index.int.to_u32().map(|index| index as usize).filter(|position| *position < lanes.len())
}

fn poisoned(lane: &RunValue) -> RunValue {
    RunValue::poison(lane.int.clone())
}

pub fn extract(lanes: &[RunValue], index: &RunValue) -> RunValue {
    match position(lanes, index) {
        Some(position) if index.is_defined() => lanes[position].clone(),
        position => poisoned(&lanes[position.unwrap_or(0)]),
    }
}

pub fn insert(lanes: &[RunValue], lane: &RunValue, index: &RunValue) -> Results {
    let mut changed: Results = lanes.into();
    match position(lanes, index) {
        Some(position) => changed[position] = lane.clone(),
        None => return changed.iter().map(poisoned).collect(),
    }
    if index.is_defined() { changed } else { changed.iter().map(poisoned).collect() }
}

pub fn shuffle(left: &[RunValue], right: &[RunValue], mask: &[Option<u32>]) -> Results {
    let pick = |index: &Option<u32>| match index.map(|index| index as usize) {
        Some(index) => left.get(index).unwrap_or_else(|| &right[index - left.len()]).clone(),
        None => poisoned(&left[0]),
    };
    mask.iter().map(pick).collect()
}

/// The access to each lane, with its offset, if they can be kept apart. That keeps what each pointer may reach.
fn lane_accesses(ty: ValueType, whole: MemoryAccess) -> Option<impl Iterator<Item = (u32, MemoryAccess)>> {
    let width = ty.scalar_size_in_bits();
    if ty.is_vector() && (whole.volatile || !width.is_multiple_of(8)) {
        return None;
    }
    let access = move |lane| MemoryAccess { width, align: if lane == 0 { whole.align } else { 1 }, ..whole };
    Some((0..ty.lanes()).map(move |lane| (lane * width / 8, access(lane))))
}

/// Of a scalar too. The width in `whole` does not matter.
pub fn load(world: &mut dyn World, ty: ValueType, address: &RunValue, whole: MemoryAccess) -> RunResult<Results> {
    if let Some(accesses) = lane_accesses(ty, whole) {
        return accesses.map(|(offset, access)| world.load(&address.offset(offset), access)).collect();
    }
    let padded = world.load(address, MemoryAccess { width: ty.size_in_bits().next_multiple_of(8), ..whole })?;
    Ok(regroup(&[padded.zext(ty.size_in_bits())], ty.scalar_size_in_bits(), world.image().platform.is_big_endian))
}

pub fn store(
    world: &mut dyn World,
    ty: ValueType,
    lanes: &[RunValue],
    address: &RunValue,
    whole: MemoryAccess,
) -> RunResult<()> {
    let Some(accesses) = lane_accesses(ty, whole) else {
        let bits = regroup(lanes, ty.size_in_bits(), world.image().platform.is_big_endian);
        return world.store(address, &bits[0], MemoryAccess { width: ty.size_in_bits(), ..whole });
    };
    for ((offset, access), lane) in accesses.zip(lanes) {
        world.store(&address.offset(offset), lane, access)?;
    }
    Ok(())
}
