//! Replaces a branch around a few instructions by making each of them conditional, as `addeq` is.
//!
//! LLVM does this in `IfConversion.cpp`.

use crate::machine::{BlockId, Cfg, Effects, Exit, Function, Inst, inst};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

/// Instructions whose test fails still take time, so a longer arm is better skipped.
const LONGEST_ARM: usize = 5;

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

pub fn run(function: &mut Function, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let facts = target.facts();
    if !facts.has_conditional_execution {
        return;
    }
    let cfg = Cfg::new(function);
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

        let end = function.insts(head).len();
        let tests = facts.branch_if.operands[1].1.choices();
        let mut code = Vec::new();
        for arm in &arms {
            let only_if = tests[arm.test as usize];
            code.extend(
                function.insts(arm.block)[..arm.length]
                    .iter()
                    .map(|inst| Inst { only_if: Some(only_if), ..inst.clone() }),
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

impl Arm {
    fn of(function: &Function, block: BlockId, test: i32, entrances: usize) -> Option<Arm> {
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
