//! Puts the instructions in a line, from the last to the first, without ever overwriting live flags.
//!
//! This is list scheduling, bottom-up. It places *units* (`sunit.rs`). A unit is one node, or several that are joined
//! by *glue*, an edge which says that nothing may come between them. A unit is *ready* once all its users are placed,
//! and the best ready unit is placed next, above all the others. In LLVM's names, a unit's users are its *successors*,
//! its operands are its *preds*, and the producer of a value is its *def*.
//!
//! Values get virtual registers, of which there are as many as needed, so any such order would do. But a processor
//! that has condition flags has only one set. Placing a unit that reads them makes them *live* until the unit that
//! produces them is placed above it. Meanwhile, whatever else would write them, or read other flags, is *delayed*.
//! When the producer itself waits for a unit that is delayed, `deadlock.rs` finds a way out. On a processor without
//! flags nothing is ever live, and none of that happens.
//!
//! Before: a graph of instructions.
//! After:  the block's machine code, in virtual registers.
//!
//! LLVM does this in `ScheduleDAGRRList.cpp`, and most functions here have the names of those there. Its default order
//! keeps few values live; ours follows the source, as LLVM's `-pre-RA-sched=source` does.
//!
//! Start reading at `run`.

mod backtrack;
mod clone;
mod clusters;
mod copy;
mod deadlock;
mod emit;
mod explain;
mod queue;
mod schedule;
mod sunit;

use schedule::{LiveReg, Schedule};
use sunit::SUnitId;

use crate::machine::BlockId;
use crate::phases::context::Context;
use crate::support::error::Result;

/// The search for a unit that leaves the live flags alone gives up after this many, so that it stays quick.
const MOST_DELAYS: usize = 16;

/// LLVM's `ListScheduleBottomUp`.
pub fn run(cx: &mut Context, block: BlockId) -> Result<()> {
    let mut schedule = Schedule::new(cx);
    explain::start(cx, &schedule);
    while !schedule.is_complete() {
        match pick_node_to_schedule_bottom_up(cx, &mut schedule) {
            Some(unit) => schedule.schedule_node_bottom_up(cx, unit),
            None => deadlock::resolve(cx, &mut schedule)?,
        }
    }
    emit::emit_schedule(cx, block, &schedule);
    Ok(())
}

/// The next unit to place, or `None` in a deadlock. LLVM says "node" for a unit here.
fn pick_node_to_schedule_bottom_up(cx: &mut Context, schedule: &mut Schedule) -> Option<SUnitId> {
    let Some(live) = schedule.live_reg else { return schedule.best_ready() };

    if let Some(unit) = step_towards_free_flags(schedule, live) {
        return Some(unit);
    }
    while let Some(unit) = schedule.best_ready()
        && schedule.delayed_count() < MOST_DELAYS
    {
        if !schedule.must_wait_for_flags(unit) {
            return Some(unit);
        }
        schedule.delay(cx, unit, live);
    }
    // The search gave up, or ran out. What the producer waits for is the last hope: if that must wait too, all is stuck.
    let blocker = schedule.blocker_of(live.def);
    if schedule.must_wait_for_flags(blocker) { None } else { Some(blocker) }
}

/// The producer of the live flags, or else another of their readers, if one can be placed now. The sooner the flags
/// are free again, the fewer units have to wait.
fn step_towards_free_flags(schedule: &Schedule, live: LiveReg) -> Option<SUnitId> {
    let can_be_placed = |unit: SUnitId| schedule.is_ready(unit) && !schedule.must_wait_for_flags(unit);
    if can_be_placed(live.def) {
        return Some(live.def);
    }
    schedule.units.flag_readers(live.def).find(|reader| can_be_placed(*reader))
}
