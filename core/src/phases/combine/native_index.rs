//! The native combines, found by the operation that they look at. LLVM's `visit` does this with a `switch`.

use rustc_hash::FxHashMap;

use super::rules::{EARLY_RULES, EARLY_RULES_FOR_ANY_TYPE, LATE_RULES, LATE_RULES_FOR_ANY_TYPE};
use crate::dag::{Dag, NodeId, Op};
use crate::phases::native::NativeRule;
use crate::phases::settings::TargetRules;

/// It serves one compile, and learns each operation when it first meets it.
#[derive(Default)]
pub struct NativeIndex(FxHashMap<(Op, bool), RulesForOp>);

/// Those to try before the built-in text rules, and those to try after them. The target's own are last.
pub struct RulesForOp {
    pub early: Vec<&'static NativeRule>,
    pub late: Vec<&'static NativeRule>,
}

impl NativeIndex {
    pub fn rules_for(&mut self, dag: &Dag, id: NodeId, target_rules: &TargetRules) -> &RulesForOp {
        let op = dag[id].op;
        let has_only_integers = dag.has_only_integers(id);
        self.0.entry((op, has_only_integers)).or_insert_with(|| {
            if !has_only_integers {
                return RulesForOp {
                    early: looking_at(op, EARLY_RULES_FOR_ANY_TYPE),
                    late: looking_at(op, LATE_RULES_FOR_ANY_TYPE),
                };
            }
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
