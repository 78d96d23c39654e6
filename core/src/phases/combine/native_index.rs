//! The native combines, found by the operation that they look at.

use rustc_hash::FxHashMap;

use super::{EARLY_RULES, LATE_RULES};
use crate::dag::Op;
use crate::phases::native::NativeRule;
use crate::phases::settings::TargetRules;

/// It serves one compile, and learns each operation when it first meets it.
#[derive(Default)]
pub struct NativeIndex(FxHashMap<Op, NativeRules>);

/// Those to try before the built-in text rules, and those to try after them. The target's own are last.
pub struct NativeRules {
    pub early: Vec<&'static NativeRule>,
    pub late: Vec<&'static NativeRule>,
}

impl NativeIndex {
    pub(super) fn rules_for(&mut self, op: Op, target_rules: &TargetRules) -> &NativeRules {
        let among = |tables: &[&'static [NativeRule]]| {
            tables.iter().copied().flatten().filter(|rule| rule.looks_at(op)).collect()
        };
        self.0.entry(op).or_insert_with(|| NativeRules {
            early: among(EARLY_RULES),
            late: among(&[LATE_RULES, &[target_rules.combines]].concat()),
        })
    }
}
