//! The processors. Each has a folder, and nothing outside that folder knows its registers or instructions.

pub mod arm;
mod choice;

pub use choice::choose;

use crate::request::TargetName;
use crate::target::Target;

pub fn by_name(name: TargetName) -> &'static dyn Target {
    match name {
        TargetName::Thumb1 => &arm::thumb1::Thumb1,
        TargetName::Arm => &arm::a32::Arm { big_endian: false },
        TargetName::Armeb => &arm::a32::Arm { big_endian: true },
    }
}
