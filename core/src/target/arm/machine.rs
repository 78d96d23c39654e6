//! Arm, as the phases after scheduling see it.

use crate::target::machine::MachineTarget;

pub struct ArmMachine;

pub static ARM: ArmMachine = ArmMachine;

impl MachineTarget for ArmMachine {}
