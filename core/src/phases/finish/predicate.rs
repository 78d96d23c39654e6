//! Replaces a branch around a few instructions by making each of them conditional, as `addeq` is.
//!
//! LLVM does this in `IfConversion.cpp`.

use crate::machine::{BlockId, Cfg, Effects, Exit, Liveness, MachineFunction, MachineInstr, inst};
use crate::phases::patch::Patch;
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

/// Instructions whose test fails still take time, so a longer arm is better skipped.
const LONGEST_ARM: usize = 5;
const LOOK_BACK: usize = 8;

/// One side of a choice, as instructions that could be made conditional.
struct Arm {
    block: BlockId,
    test: i32,
    /// How many instructions, without a final jump.
    length: usize,
    /// `None` if it returns.
    next: Option<BlockId>,
    /// Whether its last instruction overwrites the flags, after which nothing else can test them.
    ends_flags: bool,
}

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let facts = target.facts();
    if facts.conditional_move.is_none() {
        return;
    }
    let cfg = Cfg::new(function);
    fold_conditional_moves(function, &cfg, target, recorder);
    let mut entrances: Vec<usize> =
        (0..function.blocks.len() as u32).map(|id| cfg.predecessors(BlockId(id)).len()).collect();
    for &head in cfg.order.iter().rev() {
        let Exit::Choice { test, taken, otherwise } = function.exit(head) else { continue };
        let arm = |block: BlockId, test| Arm::of(function, block, test, entrances[block.index()]);
        let (arms, next) = match (arm(taken, test), arm(otherwise, target.opposite(test))) {
            (Some(one), Some(other))
                if one.next.is_some() && one.next == other.next && !(one.ends_flags && other.ends_flags) =>
            {
                let next = one.next.unwrap_or(taken);
                (if one.ends_flags { vec![other, one] } else { vec![one, other] }, next)
            }
            (Some(one), _) if one.next == Some(otherwise) => (vec![one], otherwise),
            (_, Some(other)) if other.next == Some(taken) => (vec![other], taken),
            (Some(one), Some(other)) if one.next.or(other.next).is_none() && other.length < one.length => {
                (vec![other], taken)
            }
            (Some(one), _) if one.next.is_none() => (vec![one], otherwise),
            (_, Some(other)) if other.next.is_none() => (vec![other], taken),
            _ => continue,
        };
        // A loop would go round by a conditional return and a jump, where one branch did.
        if arms[0].next.is_none() && cfg.closes_loop(head, next) {
            continue;
        }

        let end = function.insts(head).len();
        let tests = facts.branch_if.operands[1].1.choices();
        let mut code = Vec::new();
        for arm in &arms {
            let only_if = tests[arm.test as usize];
            code.extend(
                function.insts(arm.block)[..arm.length]
                    .iter()
                    .map(|inst| MachineInstr { only_if: Some(only_if), ..inst.clone() }),
            );
            entrances[arm.block.index()] -= 1;
            recorder.explain(because!(
                "{arm} is short, so instead of a branch to it, its instructions run in {head} under the test {only_if}.",
                arm = function.label(arm.block),
                head = function.label(head),
                only_if
            ));
        }
        if arms[0].next.is_some() {
            entrances[next.index()] -= 1;
        }
        code.push(inst!(*facts.jump, next));
        function.splice(head, end - 2..end, code, recorder);
        for arm in arms.iter().filter(|arm| entrances[arm.block.index()] == 0) {
            function.splice(arm.block, 0..function.insts(arm.block).len(), Vec::new(), recorder);
        }
        recorder.rule("if-convert").finish(Kind::Rewrite);
    }
}

/// Turns `add r2, r0, #1` and `moveq r0, r2` into `addeq r0, r0, #1`, when nothing else reads r2.
fn fold_conditional_moves(
    function: &mut MachineFunction,
    cfg: &Cfg,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let Some(conditional_move) = target.facts().conditional_move else { return };
    let mut liveness = None;
    for &block in &cfg.order {
        let insts = function.insts(block);
        let mut live = None;
        let mut patch = Patch::new(block);
        let mut untouched = 0;
        for (at, choice) in insts.iter().enumerate().filter(|(_, inst)| inst.is(conditional_move)) {
            let chosen = choice.register(2);
            let names_it = |inst: &MachineInstr| (inst.reads() | inst.writes()).registers.contains(chosen);
            let Some(from) = (untouched..at).rev().take(LOOK_BACK).find(|&at| names_it(&insts[at])) else { continue };
            let maker = &insts[from];
            let can_move = maker.results() == [chosen.into()]
                && maker.is_pure()
                && !maker.has(Effects::LOAD | Effects::READS_FLAGS | Effects::WRITES_FLAGS)
                && maker.ties().next().is_none()
                && !insts[from + 1..at]
                    .iter()
                    .any(|between| between.writes().overlaps(maker.reads()) || between.has(Effects::SIDE_EFFECT));
            let live = live.get_or_insert_with(|| {
                liveness.get_or_insert_with(|| Liveness::new(function, cfg)).through(function, block)
            });
            if !can_move || live[at + 1].registers.contains(chosen) || chosen == choice.register(0) {
                continue;
            }
            let only_if = Some(choice.instruction.operands[3].1.choices()[choice.number(3) as usize]);
            let folded = MachineInstr { only_if, ..maker.with_operand(0, choice.register(0)) };
            recorder.rule("if-convert").explain(because!(
                "Only {choice} reads the result of {maker}, so {folded} does for both.",
                choice = function.quote(choice),
                maker = function.quote(maker),
                folded = function.quote(&folded)
            ));
            patch.replace(from..from + 1, Vec::new(), recorder);
            patch.replace(at..at + 1, vec![folded], recorder);
            recorder.finish(Kind::Rewrite);
            untouched = at + 1;
        }
        patch.apply(function);
    }
}

impl Arm {
    fn of(function: &MachineFunction, block: BlockId, test: i32, entrances: usize) -> Option<Arm> {
        let insts = function.insts(block);
        let (body, next) = match function.exit(block) {
            Exit::Jump(next) => (&insts[..insts.len() - 1], Some(next)),
            _ if insts.last()?.has(Effects::RETURN) => (insts, None),
            _ => return None,
        };
        let (last, rest) = body.split_last().filter(|_| body.len() <= LONGEST_ARM)?;
        // A lone return is no longer than the branch to it, so it can be copied even if others need it too.
        let is_movable = entrances == 1 || next.is_none() && rest.is_empty();
        let is_plain = !last.has(Effects::READS_FLAGS)
            && !rest.iter().any(|inst| inst.has(Effects::READS_FLAGS | Effects::WRITES_FLAGS));
        let ends_flags = last.has(Effects::WRITES_FLAGS);
        (is_movable && is_plain).then_some(Arm { block, test, length: body.len(), next, ends_flags })
    }
}
