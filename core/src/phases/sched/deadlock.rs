//! What to do when the flags are live, and their producer waits for a unit that would overwrite them.
//!
//! Three ways out, cheapest first, as in LLVM's `PickNodeToScheduleBottomUp`:
//!
//! 1. **Backtrack.** Take back the reader, and place the blocked unit first. Free, unless it makes a cycle.
//! 2. **Clone.** Compute the flags again, below the blocked unit. A producer that reads flags itself then
//!    needs its own producer cloned too, so a carry chain is repeated for each reader: quadratic at worst.
//! 3. **Copy.** Save the flags in a register, and restore them below the blocked unit.

use rustc_hash::FxHashSet;

use super::schedule::{LiveFlags, Schedule};
use super::units::UnitId;
use crate::dag::{NodeId, Op, SDNode, SDValue, Type, Use};
use crate::phases::context::{Context, explain};
use crate::request::switches::Cloning;
use crate::support::error::Result;
use crate::trace::Kind;

/// While there is another way out, these keep backtracking from taking quadratic time.
const DEEPEST_BACKTRACK: usize = 64;
const MOST_BACKTRACKS_PER_READER: u32 = 8;

pub fn resolve(cx: &mut Context, schedule: &mut Schedule) -> Result<()> {
    let live = schedule.live.expect("only live flags hold up a schedule");
    let blocked = schedule.holding_up(live.producer);
    let [producer, opener, blocked_node] = [live.producer, live.opener, blocked].map(|unit| schedule.units[unit].main);
    cx.focus(producer);
    explain!(
        cx,
        "Deadlock: {producer} must be placed to free the flags, but it waits for {blocked}, which they delay.",
        producer,
        blocked = blocked_node
    );

    let obstacle = obstacle_to_cloning(cx, schedule, live.producer);
    let depth = schedule.placed.len() - schedule.units[live.opener].stamp as usize;
    let is_costly = depth > DEEPEST_BACKTRACK || schedule.units[live.opener].backtracks >= MOST_BACKTRACKS_PER_READER;
    if is_costly && (obstacle.is_none() || cx.switches.flag_copy) {
        explain!(cx, "Backtracking to {opener} would undo too much, or has been tried too often.", opener);
    } else if must_run_before(schedule, blocked, live.opener) {
        explain!(
            cx,
            "Backtracking cannot help: {blocked} must run before {opener}, so the other order would be a cycle.",
            blocked = blocked_node,
            opener
        );
    } else {
        backtrack(cx, schedule, live.opener, blocked);
        return Ok(());
    }

    let Some(obstacle) = obstacle else {
        clone(cx, schedule, live);
        return Ok(());
    };
    explain!(cx, "{producer} cannot be cloned: {obstacle}.", producer, obstacle);
    if cx.switches.flag_copy {
        copy(cx, schedule, live);
        return Ok(());
    }
    let message = format!(
        "the scheduler is deadlocked: the flags of {producer} ({}) are needed both before and after {blocked_node} ({}) changes them; \
         it cannot be cloned ({obstacle}), and the flags cannot be copied (`flag-copy=off`)",
        cx.dag[producer].op, cx.dag[blocked_node].op
    );
    explain!(cx, "Nor may the flags be copied (`flag-copy=off`), so the compile stops.");
    Err(cx.fail_as_explained(producer, message).with_hint("allow one of them: `clone=glued` or `flag-copy=on`"))
}

/// Whether edges lead from `first` to the placed unit `second`. Only units above `second` can be on the way.
fn must_run_before(schedule: &Schedule, first: UnitId, second: UnitId) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![first]);
    while let Some(unit) = open.pop() {
        open.extend(
            schedule
                .units
                .users(unit)
                .filter(|user| schedule.units[*user].stamp >= schedule.units[second].stamp && seen.insert(*user)),
        );
    }
    seen.contains(&second)
}

/// LLVM's `BacktrackBottomUp`.
fn backtrack(cx: &mut Context, schedule: &mut Schedule, opener: UnitId, blocked: UnitId) {
    let mut undone = Vec::new();
    while schedule.is_placed(opener) {
        undone.extend(schedule.unplace(cx).map(|unit| schedule.units[unit].main));
    }
    schedule.units[opener].backtracks += 1;
    schedule.order(cx, opener, blocked);
    let [opener, blocked] = [opener, blocked].map(|unit| schedule.units[unit].main);
    cx.focus(opener);
    explain!(
        cx,
        "The scheduler takes back {undone}, and adds an edge so that {opener} runs before {blocked}.",
        undone,
        opener,
        blocked
    );
    cx.finish(Kind::Backtrack);
}

/// The tests of LLVM's `CopyAndMoveSuccessors`.
fn obstacle_to_cloning(cx: &Context, schedule: &Schedule, producer: UnitId) -> Option<&'static str> {
    let unit = &schedule.units[producer];
    let Op::Machine(instruction) = cx.dag[unit.main].op else { return Some("it is not an instruction") };
    match cx.switches.clone {
        Cloning::Never => Some("`clone=never` forbids it"),
        _ if cx.dag.chain_result(unit.main).is_some() => Some("it has a side effect"),
        _ if unit.nodes.len() == 1 => None,
        Cloning::Unglued => Some("it is glued to a copy to CPSR, and `clone=unglued` forbids cloning that"),
        Cloning::Glued => (!cx.target.can_clone_glued(instruction))
            .then_some("it is glued to a copy to CPSR, and this target does not allow cloning that"),
    }
}

fn clone(cx: &mut Context, schedule: &mut Schedule, live: LiveFlags) {
    let original = schedule.units[live.producer].main;
    let mut above: Option<NodeId> = None;
    for id in schedule.units[live.producer].nodes.clone() {
        let mut node = cx.dag[id].clone();
        if let (Some(above), Some(glue)) = (above, node.operands.last_mut()) {
            glue.node = above;
        }
        above = Some(cx.dag.insert_as(cx.dag.next_id(), node));
    }
    let twin = above.expect("a unit has a node");
    cx.dag.record_successor(original, twin);
    let moved = take_over(cx, schedule, live, twin, |value| Some(twin.result(value.result as usize)));
    if schedule.units[live.producer].nodes.len() > 1 {
        explain!(
            cx,
            "{original} is glued to a copy to CPSR, but the target allows that to be cloned with it.",
            original
        );
    }
    cx.focus(twin);
    explain!(
        cx,
        "{twin} is a clone of {original}. It has the same operands, and takes the users that are placed: {moved}.",
        twin,
        original,
        moved
    );
    cx.finish(Kind::Clone);
}

/// LLVM's `InsertCopiesAndMoveSuccs`.
fn copy(cx: &mut Context, schedule: &mut Schedule, live: LiveFlags) {
    let [save, restore] = cx.target.flag_copies().map(Op::Machine);
    let producer = schedule.units[live.producer].main;
    let waiting: Vec<UnitId> = schedule.units.users(live.producer).filter(|user| !schedule.is_placed(*user)).collect();
    let earlier = waiting.iter().map(|unit| schedule.units[*unit].main).find(|id| cx.dag[*id].op == save);
    let saved = earlier.unwrap_or_else(|| {
        let flags =
            cx.dag.results(producer).into_iter().find(|value| cx.dag.is_flags(*value)).expect("a producer gives flags");
        let entry = cx.dag.entry();
        let (_, glue) = cx.dag.glued_copy_to(entry, cx.dag.flags_register(), flags, None);
        let saved = cx.dag.intern(SDNode::new(save, &[Type::WORD], &[glue]));
        // Saved directly after they are made, the flags are in no one's way.
        let unit = schedule.units.add(cx, saved);
        waiting.iter().for_each(|user| schedule.order(cx, unit, *user));
        saved
    });
    let restored = cx.dag.intern(SDNode::new(restore, &[Type::WORD], &[saved.value()]));
    let flags = cx.dag.results(producer).into_iter().find(|value| cx.dag.is_flags(*value));
    let moved = take_over(cx, schedule, live, restored, |value| (Some(value) == flags).then_some(restored.value()));
    cx.focus(restored);
    explain!(
        cx,
        "{saved} saves the flags of {producer} in a register, and {restored} restores them for {moved}.",
        saved,
        producer,
        restored,
        moved
    );
    cx.finish(Kind::Copy);
}

/// Makes the new node the producer of the live flags. It takes those of the old one's edges to placed units
/// that `substitute` has a value for, and their units are given back.
fn take_over(
    cx: &mut Context,
    schedule: &mut Schedule,
    live: LiveFlags,
    new: NodeId,
    substitute: impl Fn(SDValue) -> Option<SDValue>,
) -> Vec<NodeId> {
    let (unit, mut moved) = (schedule.units.add(cx, new), Vec::new());
    let edges: Vec<Use> = cx.dag.uses(schedule.units[live.producer].main).to_vec();
    for edge in edges {
        let (old, user) = (cx.dag[edge], schedule.units.containing(edge.user).filter(|user| schedule.is_placed(*user)));
        let (Some(user), Some(value)) = (user, substitute(old)) else { continue };
        if cx.dag.is_flags(old) {
            schedule.units[user].reads = Some(unit);
        }
        cx.dag.set_operand(edge, value);
        schedule.units.disconnect(live.producer, user);
        schedule.units.connect(unit, user);
        moved.extend(Some(schedule.units[user].main).filter(|main| !moved.contains(main)));
    }
    for changed in schedule.units.sources(unit).chain([unit]).collect::<Vec<UnitId>>() {
        schedule.update(cx, changed);
    }
    schedule.set_live(cx, Some(LiveFlags { producer: unit, ..live }));
    moved
}
