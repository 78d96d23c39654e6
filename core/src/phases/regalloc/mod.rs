//! Gives each value a register, or a stack slot when there are too few.
//!
//! Before: SSA form over virtual registers, with PHIs.
//! After:  only physical registers and no PHIs. Copies and stack slots remain for `finish`.
//!
//! 1. `share`, `prune` and `delay` ease the job, by uniting equal values and shortening others' lives.
//! 2. `ranges` finds where each value is live, and how far it is from its next use.
//! 3. `webs` groups the values that had best share a register, and `plan` suggests one for each group.
//! 4. `walk` goes forward through the blocks, following the plan where it can. When the registers run out it
//!    evicts the value whose next use is farthest. `calls` and `joins` handle the places with fixed demands.
//! 5. `edges` adds moves wherever one block leaves values in other places than the next expects them.
//!
//! `check` then follows every value through the result, sharing none of this reasoning.
//!
//! LLVM's greedy allocator splits and requeues whole live ranges, which makes good code but no story.
//! Ours decides at one instruction at a time, so that each decision has a reason that fits a sentence.

mod calls;
mod check;
mod delay;
mod edges;
mod joins;
mod moves;
mod output;
mod plan;
mod progress;
mod prune;
mod ranges;
mod share;
mod state;
#[cfg(test)]
mod tests;
mod values;
mod walk;
mod webs;

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, PhysReg};
use crate::request::switches::Switches;
use crate::support::error::{Error, Result};
use crate::target::machine::{Anchors, MachineTarget};
use crate::trace::Recorder;

pub fn run(
    function: &mut MachineFunction,
    target: &dyn MachineTarget,
    _: &Switches,
    recorder: &mut Recorder,
) -> Result<()> {
    let has_stray_branch = |&block: &BlockId| {
        function.insts(block)[..function.branches_start(block)].iter().any(|inst| inst.has(Effects::BRANCH))
    };
    if let Some(block) = function.listed().into_iter().find(has_stray_branch) {
        return Err(Error::new(format!("internal error: {} goes on after its branch", function.label(block))));
    }
    let cfg = Cfg::new(function);
    share::run(function, &cfg, target, recorder);
    prune::run(function, &cfg, recorder);
    delay::run(function, &cfg, recorder);
    let allocated = allocate(function, &cfg, target, recorder)?;
    if recorder.verifies {
        check::run(function, &allocated, target)?;
    }
    *function = allocated;
    Ok(())
}

fn allocate(
    function: &MachineFunction,
    cfg: &Cfg,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) -> Result<MachineFunction> {
    let reserved = Anchors::of(function, target.facts()).registers() | function.subtarget.reserved;
    let registers: Vec<PhysReg> = target.facts().registers.iter().copied().filter(|&r| !reserved.contains(r)).collect();
    let flags = Liveness::of_flags(function, cfg);
    let values = values::Values::new(function, cfg, &flags, target);
    let ranges = ranges::Ranges::new(function, cfg, &values, target)?;
    let webs = webs::Webs::new(function, cfg, &values, &ranges, target);
    let plan = plan::Plan::new(&webs, &registers);
    let survey = state::Survey { function, target, cfg, registers: &registers, flags, values, ranges, webs };
    let mut allocator = state::Allocator::new(&survey, plan, recorder);
    for &block in &cfg.order {
        allocator.walk(block);
    }
    Ok(allocator.repair_edges())
}
