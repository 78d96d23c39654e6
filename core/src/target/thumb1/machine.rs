//! Thumb1, as the phases after scheduling see it.

use crate::target::machine::MachineTarget;

pub struct Thumb1Machine;

pub static THUMB1: Thumb1Machine = Thumb1Machine;

impl MachineTarget for Thumb1Machine {}
