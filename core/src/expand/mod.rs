//! The `expand` phase.

use crate::error::{Error, Result};
use crate::machine::Function;
use crate::switches::Switches;
use crate::target::machine::MachineTarget;
use crate::trace::Recorder;

pub fn run(_: &mut Function, _: &dyn MachineTarget, _: &Switches, _: &mut Recorder) -> Result<()> {
    Err(Error::new("the `expand` phase is not written yet"))
}
