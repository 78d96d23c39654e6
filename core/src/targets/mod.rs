//! The processors. Each has a folder, and nothing outside that folder knows its registers or instructions.
//!
//! The files beside them match a module with a target: `choice.rs` finds the nearest, and `fit.rs` judges it.

pub mod arm;
mod choice;
mod demand;
mod family;
mod fit;
mod portability;
mod position;
mod uses;

pub use choice::choose;
pub use fit::fit;

use crate::phases::settings::{Settings, TargetRules};
use crate::request::{Request, TargetName};
use crate::support::error::Result;
use crate::target::Target;

/// What the `target` clause of a rule may name.
const INSTRUCTION_SETS: &[&str] = &["arm", "thumb1"];

static FAMILY: &dyn family::ProcessorFamily = &arm::processors::ArmProcessors;

pub fn by_name(name: TargetName) -> &'static dyn Target {
    match name {
        TargetName::Thumb1 => &arm::thumb1::Thumb1,
        TargetName::Arm => &arm::a32::Arm { big_endian: false },
        TargetName::Armeb => &arm::a32::Arm { big_endian: true },
    }
}

pub fn rules_of(name: TargetName) -> &'static TargetRules {
    match name {
        TargetName::Thumb1 => &arm::rules::THUMB1,
        TargetName::Arm | TargetName::Armeb => &arm::rules::A32,
    }
}

/// The Request's settings, with the processor that it names.
pub fn settings_for(request: &Request) -> Result<Settings> {
    let name = choose(request);
    Settings::new(request, by_name(name), rules_of(name))
}
