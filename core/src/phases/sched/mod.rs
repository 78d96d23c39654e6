//! Puts the instructions in a line, from the last to the first, without ever overwriting live flags.
//!
//! There is one set of flags (CPSR). Placing an instruction that reads them makes them *live* until the one
//! that produced them is placed above it. Whatever else would write them, or read other flags, is *delayed*.
//! When the producer is itself waiting for something that is delayed, `deadlock` finds a way out.
//!
//! Before: a graph of instructions.
//! After:  the block's machine code, in virtual registers.
//!
//! LLVM does this in `ScheduleDAGRRList.cpp`. Its default order keeps few values live; ours follows the
//! source, as LLVM's `-pre-RA-sched=source` does.
//!
//! Start reading at `run`.

mod clusters;
mod deadlock;
mod emit;
mod schedule;
mod units;

use schedule::Schedule;
use units::UnitId;

use crate::machine::BlockId;
use crate::phases::context::{Context, explain};
use crate::support::error::Result;
use crate::trace::Kind;

/// With the flags live, how many units are tried and delayed before looking at what the producer waits for.
const MOST_DELAYS: usize = 16;

pub fn run(cx: &mut Context, block: BlockId) -> Result<()> {
    let mut schedule = Schedule::new(cx);
    explain!(
        cx,
        "Glued nodes form one unit, which makes {count} units. One is ready once all its users are placed, so the root goes first, at the bottom.",
        count = schedule.units.count()
    );
    cx.finish(Kind::Start);
    while schedule.placed.len() < schedule.units.count() {
        match choose(cx, &mut schedule) {
            Some(unit) => {
                cx.focus(schedule.units[unit].main);
                schedule.place(cx, unit);
                cx.finish(Kind::Place);
            }
            None => deadlock::resolve(cx, &mut schedule)?,
        }
    }
    let mut order = Vec::with_capacity(cx.dag.node_count());
    schedule.placed.iter().rev().for_each(|placed| order.extend_from_slice(&schedule.units[placed.unit].nodes));
    emit::emit(cx, block, &order);
    Ok(())
}

/// The next unit to place, or `None` in a deadlock.
fn choose(cx: &mut Context, schedule: &mut Schedule) -> Option<UnitId> {
    let Some(live) = schedule.live else { return schedule.best_ready() };
    // The sooner the flags are free again, the fewer units have to wait.
    let readers = schedule.units.users(live.producer).filter(|user| schedule.units[*user].reads == Some(live.producer));
    let helpful = [live.producer]
        .into_iter()
        .chain(readers)
        .find(|unit| schedule.is_ready(*unit) && !schedule.would_clobber(*unit));
    if helpful.is_some() {
        return helpful;
    }
    while let Some(unit) = schedule.best_ready().filter(|_| schedule.delayed.len() < MOST_DELAYS) {
        if !schedule.would_clobber(unit) {
            return Some(unit);
        }
        schedule.delay(cx, unit);
    }
    Some(schedule.holding_up(live.producer)).filter(|unit| !schedule.would_clobber(*unit))
}
