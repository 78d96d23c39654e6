//! Where each value is defined, and which ones are constants that can simply be made again.

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, MachineInstr, VReg, pseudo};
use crate::target::machine::MachineTarget;

/// By value.
pub struct ValueTable<'a>(Vec<ValueInfo<'a>>);

#[derive(Clone, Copy, Default)]
struct ValueInfo<'a> {
    definition: Option<(BlockId, &'a MachineInstr)>,
    is_constant: bool,
    is_deferred: bool,
}

impl<'a> ValueTable<'a> {
    pub fn new(function: &'a MachineFunction, cfg: &Cfg, flags: &Liveness, target: &dyn MachineTarget) -> Self {
        let mut values = vec![ValueInfo::default(); function.vreg_count as usize];
        for &block in &cfg.order {
            for inst in function.insts(block) {
                let is_constant = inst.is_constant();
                for value in inst.defined_values() {
                    let definition = Some((block, inst));
                    values[value.index()] = ValueInfo { definition, is_constant, is_deferred: is_constant };
                }
            }
        }

        // Every constant is deferred until some use of it says otherwise.
        let mut is_used = vec![false; values.len()];
        for &block in &cfg.order {
            for user in function.insts(block) {
                for (index, used) in user.used_values().enumerate() {
                    let value = &mut values[used.index()];
                    let Some((home, constant)) = value.definition else { continue };
                    if !value.is_deferred {
                        continue;
                    }
                    let is_repeated = is_used[used.index()];
                    is_used[used.index()] = true;
                    if constant.is(&pseudo::IMPLICIT_DEF) {
                        // It may have been frozen, so all that read it must see the same bits, each time round a loop.
                        let read_in = if user.is_phi() { user.inputs()[2 * index + 1].block() } else { Some(block) };
                        value.is_constant = read_in == Some(home) && !is_repeated;
                        value.is_deferred = value.is_constant;
                    } else {
                        let spoils_flags = constant.has(Effects::WRITES_FLAGS) && flags.at_start(block).flags;
                        let only_copies = user.passes().is_some() || (user.is_phi() && !spoils_flags);
                        value.is_deferred = only_copies && (!is_repeated || target.is_as_cheap_as_a_move(constant));
                    }
                }
            }
        }
        ValueTable(values)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn definition(&self, value: VReg) -> Option<(BlockId, &'a MachineInstr)> {
        self.0[value.index()].definition
    }

    /// The instruction that makes it, if that can run again anywhere.
    pub fn constant(&self, value: VReg) -> Option<&'a MachineInstr> {
        match self.0[value.index()] {
            ValueInfo { definition: Some((_, inst)), is_constant: true, .. } => Some(inst),
            _ => None,
        }
    }

    pub fn is_cheap_constant(&self, value: VReg, target: &dyn MachineTarget) -> bool {
        self.constant(value).is_some_and(|constant| target.is_as_cheap_as_a_move(constant))
    }

    /// Whether it counts as a constant because the caller left it on the stack, where it stays.
    pub fn is_stack_argument(&self, value: VReg) -> bool {
        self.constant(value).is_some_and(|inst| inst.has(Effects::LOAD))
    }

    /// Whether it is a constant that is only ever copied. It is made where each copy would be, and never kept.
    pub fn is_deferred(&self, value: VReg) -> bool {
        self.0[value.index()].is_deferred
    }
}
