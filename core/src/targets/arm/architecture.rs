//! What a triple says of an ARM processor.

use crate::ir::Triple;

/// `thumbebv7em` is Thumb code, big-endian, for version 7 of the profile for microcontrollers.
#[derive(Clone, Copy, Debug)]
pub struct Architecture {
    pub is_thumb: bool,
    pub is_big_endian: bool,
    pub version: u32,
    /// The M profile, which has no ARM instructions.
    pub is_microcontroller: bool,
}

/// What LLVM takes a plain `arm` or `thumb` to be.
const DEFAULT_VERSION: u32 = 4;

impl Architecture {
    /// `None` for a processor of another family, which includes the 64-bit `arm64`.
    pub fn of(triple: &Triple) -> Option<Architecture> {
        let name = triple.architecture();
        let rest = name.strip_prefix("thumb").or(name.strip_prefix("arm")).or(name.strip_prefix("xscale"))?;
        let is_big_endian = rest.starts_with("eb") || rest.ends_with("eb");
        let rest = rest.trim_start_matches("eb").trim_end_matches("eb");
        let version = match rest.strip_prefix('v') {
            Some(version) => version.chars().next()?.to_digit(10)?,
            None if rest.is_empty() => DEFAULT_VERSION,
            None => return None,
        };
        let is_microcontroller = rest.ends_with('m') || rest.contains("m.");
        Some(Architecture { is_thumb: name.starts_with("thumb"), is_big_endian, version, is_microcontroller })
    }

    /// From version 7 on, Thumb code is Thumb-2, which has nearly the same instructions as ARM.
    pub fn is_nearest_to_thumb1(self) -> bool {
        self.is_microcontroller || (self.is_thumb && self.version < 7)
    }
}
