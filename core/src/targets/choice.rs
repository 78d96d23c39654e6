//! Chooses the target of a Request that names none, from its module's triple and data layout.
//!
//! This only finds the nearest. Whether that one gives the program's right answers is a later question.

use super::arm::architecture::Architecture;
use crate::ir::{self, Triple};
use crate::request::{Request, TargetName};

/// The Request's own target, or else the nearest to what its source was made for.
pub fn choose(request: &Request) -> TargetName {
    if let Some(target) = request.target {
        return target;
    }
    let triple = ir::target_line(&request.source, "triple").map(Triple::new);
    let is_big_endian = match ir::target_line(&request.source, "datalayout") {
        Some(layout) => layout.split('-').any(|part| part == "E"),
        None => triple.as_ref().is_some_and(is_big_endian),
    };
    if is_big_endian {
        return TargetName::Armeb;
    }
    match triple.as_ref().map(Architecture::of) {
        None => TargetName::default(),
        Some(Some(architecture)) => architecture.nearest_little_endian_target(),
        // Like most other processors, this one allows unaligned access and gives its functions even addresses.
        Some(None) => TargetName::Arm,
    }
}

fn is_big_endian(triple: &Triple) -> bool {
    if let Some(architecture) = Architecture::of(triple) {
        return architecture.is_big_endian;
    }
    let architecture = triple.architecture().parse::<target_lexicon::Architecture>();
    architecture.is_ok_and(|architecture| architecture.endianness() == Ok(target_lexicon::Endianness::Big))
}
