//! What the parser needs to know about the target.

use crate::ir::DataLayout;

#[derive(Clone, Debug)]
pub struct Dialect {
    /// Types are laid out by this, whatever the module's own `target datalayout` says.
    pub data_layout: DataLayout,
    /// The target's own names for its one convention, beside `ccc` and `fastcc`.
    pub calling_conventions: &'static [ConventionName],
    /// The names of its intrinsics start with `llvm.` and then this.
    pub intrinsic_prefix: &'static str,
    /// Those of them that we compile.
    pub intrinsics: &'static [TargetIntrinsic],
}

/// An intrinsic that takes one constant `i32`, and gives nothing. The target has a node of the same name.
#[derive(Clone, Copy, Debug)]
pub struct TargetIntrinsic {
    pub name: &'static str,
    pub largest_argument: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConventionName {
    pub name: &'static str,
    /// As in `cc 8`.
    pub number: u32,
}

const COMMON_CONVENTIONS: &[ConventionName] =
    &[ConventionName { name: "ccc", number: 0 }, ConventionName { name: "fastcc", number: 8 }];

impl Dialect {
    pub(super) fn accepted_conventions(&self) -> impl Iterator<Item = &'static ConventionName> {
        COMMON_CONVENTIONS.iter().chain(self.calling_conventions)
    }
}
