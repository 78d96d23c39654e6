//! The last way out of a deadlock: keep the flags in an ordinary register while the blocker runs.
//!
//! ```text
//! stuck                                   after copying
//! t1 = add a, b          (waiting)        t1 = add a, b
//!                                         t4 = save the flags
//! t2 = add-carry c, d    (delayed)        t2 = add-carry c, d
//!                                         t5 = restore the flags from t4
//! t3 = add-carry t2, e   (placed)         t3 = add-carry t2, e     now reads the flags of t5
//! ```
//!
//! This always works, but the two instructions that the target names for it are slow.

use super::clone::move_placed_successors;
use super::explain;
use super::schedule::{LiveReg, Schedule};
use super::sunit::SUnitId;
use crate::dag::{NodeId, Op, SDValue, Type};
use crate::phases::context::Context;

/// Saves the live flags after their producer, and restores them for the readers that are placed.
pub fn insert_copies_and_move_succs(cx: &mut Context, schedule: &mut Schedule, live: LiveReg) {
    let [save, restore] = cx.target.flag_copies().expect("a target that has flags can copy them").map(Op::Machine);
    let producer = schedule.units[live.def].main;
    let flags = cx.dag.results(producer).into_iter().find(|value| cx.dag.is_flags(*value));
    let flags = flags.expect("a producer gives flags");

    let saved = save_flags(cx, schedule, live.def, flags, save);
    let restored = cx.dag.value(restore, Type::WORD, &[saved.value()]);
    let restore_unit = schedule.units.add_unit(cx, restored.node);
    let moved = move_placed_successors(cx, schedule, live, restore_unit, &[(flags, restored)]);
    explain::copied(cx, producer, saved, restored.node, &moved);
}

/// The node that has the flags in a register. One from an earlier deadlock serves again.
fn save_flags(cx: &mut Context, schedule: &mut Schedule, def: SUnitId, flags: SDValue, save: Op) -> NodeId {
    let unplaced_users: Vec<SUnitId> = schedule.units.succs(def).filter(|succ| !schedule.is_placed(*succ)).collect();
    for &user in &unplaced_users {
        let node = schedule.units[user].main;
        if cx.dag[node].op == save {
            return node;
        }
    }
    // Like any reader of the flags, it is glued to a copy to the flags register.
    let entry = cx.dag.entry();
    let (_, glue) = cx.dag.glued_copy_to(entry, cx.dag.flags_register(), flags, None);
    let saved = cx.dag.node(save, &[Type::WORD], &[glue]);
    // It runs before the producer's other users, so that none of them can have overwritten the flags.
    let save_unit = schedule.units.add_unit(cx, saved);
    for user in unplaced_users {
        schedule.add_artificial_edge(cx, save_unit, user);
    }
    saved
}
