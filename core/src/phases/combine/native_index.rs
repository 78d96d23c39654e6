//! The native combines, found by the operation that they look at. LLVM's `visit` does this with a `switch`.

use rustc_hash::FxHashMap;

use super::{EARLY_RULES, LATE_RULES};
use crate::dag::Op;
use crate::phases::native::NativeRule;
use crate::phases::settings::TargetRules;

/// It serves one compile, and learns each operation when it first meets it.
#[derive(Default)]
pub struct NativeIndex(FxHashMap<Op, RulesForOp>);

/// Those to try before the built-in text rules, and those to try after them. The target's own are last.
pub struct RulesForOp {
    pub early: Vec<&'static NativeRule>,
    pub late: Vec<&'static NativeRule>,
}

impl NativeIndex {
    pub(super) fn rules_for(&mut self, op: Op, target_rules: &TargetRules) -> &RulesForOp {
        self.0.entry(op).or_insert_with(|| {
            let early = looking_at(op, EARLY_RULES);
            let mut late = looking_at(op, LATE_RULES);
            late.extend(looking_at(op, &[target_rules.combines]));
            RulesForOp { early, late }
        })
    }
}

fn looking_at(op: Op, lists: &[&'static [NativeRule]]) -> Vec<&'static NativeRule> {
    lists.iter().copied().flatten().filter(|rule| rule.looks_at(op)).collect()
}
