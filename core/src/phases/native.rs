//! Rules that are written in Rust, because they loop, rewire chains or make calls.
//!
//! They have names and explanations, can be turned off, and appear in the Trace just as text rules do.

use crate::dag::{NodeId, Op, SDValue, Values};
use crate::phases::context::Context;

/// What takes the place of each result of the node, or `None` if the rule does not apply.
pub type Rewrite = Option<Values>;

pub struct NativeRule {
    pub name: &'static str,
    pub explanation: &'static str,
    /// The operations that it looks at. An empty list stands for all of them.
    pub roots: &'static [Op],
    /// For a combine, the shape that it looks for. It completes "it needs…".
    pub needs: &'static str,
    pub rewrite: fn(&mut Context, NodeId) -> Rewrite,
}

impl NativeRule {
    pub fn looks_at(&self, op: Op) -> bool {
        self.roots.is_empty() || self.roots.contains(&op)
    }

    /// Leaves the step open, with this rule's name on it, if the rule applies.
    pub fn try_on(&self, cx: &mut Context, id: NodeId) -> Rewrite {
        if cx.rules.is_disabled(self.name) {
            return None;
        }
        cx.rule = self.name;
        let replacement = (self.rewrite)(cx, id)?;
        cx.recorder.rule(self.name);
        Some(replacement)
    }
}

/// The replacement for a node with one result.
pub fn by(value: SDValue) -> Rewrite {
    by_all([value])
}

pub fn by_all(values: impl IntoIterator<Item = SDValue>) -> Rewrite {
    Some(values.into_iter().collect())
}

/// Defines a table from rows of `"name" [Op, Op] needs "a shape" => function;`.
/// A row's comment is shown to the learner.
macro_rules! native_rules {
    ($table:ident: $($(#[doc = $line:literal])+ $name:literal [$($root:expr),*] $(needs $needs:literal)? => $rewrite:expr;)*) => {
        pub static $table: &[$crate::phases::native::NativeRule] = {
            #[allow(unused_imports, reason = "a table need not name any operation")]
            use $crate::dag::Op::*;
            &[$($crate::phases::native::NativeRule {
                name: $name,
                explanation: concat!($($line),+).trim_ascii(),
                roots: &[$($root),*],
                needs: concat!($($needs)?),
                rewrite: $rewrite,
            }),*]
        };
    };
}
pub(crate) use native_rules;
