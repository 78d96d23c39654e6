//! Where each value is defined, and which ones are constants that can simply be made again.

use crate::machine::{BlockId, Cfg, Effects, Liveness, MachineFunction, MachineInstr, VReg, pseudo};
use crate::target::machine::MachineTarget;

pub struct Values<'a>(Vec<Value<'a>>);

#[derive(Clone, Copy, Default)]
struct Value<'a> {
    definition: Option<(BlockId, &'a MachineInstr)>,
    is_constant: bool,
    is_deferred: bool,
}

impl<'a> Values<'a> {
    pub fn new(function: &'a MachineFunction, cfg: &Cfg, flags: &Liveness, target: &dyn MachineTarget) -> Values<'a> {
        let mut values = vec![Value::default(); function.vreg_count as usize];
        let insts = || cfg.order.iter().flat_map(|&block| function.insts(block).iter().map(move |inst| (block, inst)));
        for (block, inst) in insts() {
            let is_constant = inst.is_constant();
            let value = Value { definition: Some((block, inst)), is_constant, is_deferred: is_constant };
            inst.defined_values().for_each(|defined| values[defined.index()] = value);
        }
        let mut is_used = vec![false; values.len()];
        for (block, user) in insts() {
            for (index, used) in user.used_values().enumerate() {
                let value = &mut values[used.index()];
                let Some((home, constant)) = value.definition.filter(|_| value.is_deferred) else { continue };
                let spoils_flags = constant.has(Effects::WRITES_FLAGS) && flags.at_start(block).flags;
                let only_copies = user.passes().is_some() || user.is(&pseudo::PHI) && !spoils_flags;
                let is_repeated = std::mem::replace(&mut is_used[used.index()], true);
                if constant.is(&pseudo::IMPLICIT_DEF) {
                    // It may have been frozen, so all that read it must see the same bits, each time round a loop.
                    let read_in =
                        if user.is(&pseudo::PHI) { user.inputs()[2 * index + 1].block() } else { Some(block) };
                    value.is_constant = read_in == Some(home) && !is_repeated;
                    value.is_deferred = value.is_constant;
                } else {
                    value.is_deferred = only_copies && (!is_repeated || target.is_cheap(constant));
                }
            }
        }
        Values(values)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn definition(&self, value: VReg) -> Option<(BlockId, &'a MachineInstr)> {
        self.0[value.index()].definition
    }

    /// The instruction that makes it, if that can run again anywhere.
    pub fn constant(&self, value: VReg) -> Option<&'a MachineInstr> {
        self.definition(value).filter(|_| self.0[value.index()].is_constant).map(|(_, inst)| inst)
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
