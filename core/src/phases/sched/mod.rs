//! Puts the instructions in a line, from the last to the first, without ever overwriting live flags.
//!
//! This is list scheduling, bottom-up. Nodes that are glued together form a *unit* (`sunit.rs`). A unit is *ready*
//! once all its users are placed, and the best ready unit is placed next, above all the others.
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
//! LLVM does this in `ScheduleDAGRRList.cpp`, and the functions here have the names of those there. Its default order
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

/// With the flags live, how many units are tried and delayed before looking at what their producer waits for.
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

/// The next unit to place, or `None` in a deadlock.
fn pick_node_to_schedule_bottom_up(cx: &mut Context, schedule: &mut Schedule) -> Option<SUnitId> {
    let Some(live) = schedule.live_reg else { return schedule.best_ready() };

    if let Some(unit) = step_towards_free_flags(schedule, live) {
        return Some(unit);
    }
    while let Some(unit) = schedule.best_ready()
        && schedule.delayed_count() < MOST_DELAYS
    {
        if !schedule.delay_for_live_regs_bottom_up(unit) {
            return Some(unit);
        }
        schedule.delay(cx, unit, live);
    }
    // The search may have stopped short of the one unit that would let the producer go on.
    let blocker = schedule.blocker_of(live.def);
    if schedule.delay_for_live_regs_bottom_up(blocker) { None } else { Some(blocker) }
}

/// The producer of the live flags, or else another of their readers, if one can be placed now. The sooner the flags
/// are free again, the fewer units have to wait.
fn step_towards_free_flags(schedule: &Schedule, live: LiveReg) -> Option<SUnitId> {
    let can_be_placed = |unit: SUnitId| schedule.is_ready(unit) && !schedule.delay_for_live_regs_bottom_up(unit);
    if can_be_placed(live.def) {
        return Some(live.def);
    }
    schedule.units.flag_readers(live.def).find(|reader| can_be_placed(*reader))
}
