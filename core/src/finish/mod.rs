//! The `finish` phase.

mod data;
mod sections;
pub mod symbols;

use crate::error::{Error, Result};
use crate::machine::Function;
use crate::switches::Switches;
use crate::target::machine::MachineTarget;
use crate::trace::Recorder;

pub fn run(_: &mut Function, _: &dyn MachineTarget, _: &Switches, _: &mut Recorder) -> Result<String> {
    Err(Error::new("the `finish` phase is not written yet"))
}
