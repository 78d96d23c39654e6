//! Follows the learner's choices during one run of the combiner.

use rustc_hash::FxHashMap;

use crate::dag::NodeId;
use crate::phases::context::{Context, explain};
use crate::request::choice::Decision;
use crate::trace::Kind;

#[derive(Default)]
pub struct Takeover {
    turn: u32,
    /// How often each rule has fired.
    fired: FxHashMap<String, u32>,
    vetoed: Vec<(NodeId, String)>,
}

impl Takeover {
    /// The node that the learner wants visited on the next turn, if any.
    pub fn next_visit(&mut self, cx: &mut Context) -> Option<NodeId> {
        if cx.choices.is_empty() {
            return None;
        }
        self.turn += 1;
        let chosen = take(cx, |cx, decision| match decision {
            Decision::Visit { turn, op, nth } if *turn == self.turn => cx
                .dag
                .ids()
                .filter(|id| cx.dag[*id].op.name() == op && !cx.dag[*id].operands.is_empty())
                .nth(nth.checked_sub(1)? as usize),
            _ => None,
        })?;
        explain!(cx, "You chose {chosen} for this turn.", chosen);
        Some(chosen)
    }

    pub fn has_vetoed(&self, id: NodeId, rule: &str) -> bool {
        self.vetoed.iter().any(|(node, name)| *node == id && name == rule)
    }

    /// Says whether the rule, which has just made its replacement, may go ahead. If not, it takes that back.
    pub fn allows(&mut self, cx: &mut Context, id: NodeId, rule: &str) -> bool {
        if cx.choices.is_empty() {
            return true;
        }
        let fired = self.fired.entry(rule.to_owned()).or_default();
        let this = Decision::Veto { rule: rule.to_owned(), occurrence: *fired + 1 };
        if take(cx, |_, decision| (*decision == this).then_some(())).is_none() {
            *fired += 1;
            return true;
        }
        self.vetoed.push((id, rule.to_owned()));
        cx.dag.remove_dead_nodes();
        cx.focus(id);
        cx.recorder.forget_explanation();
        explain!(cx, "The rule would rewrite {id}, but you vetoed that.", id);
        cx.finish(Kind::Refuse);
        false
    }
}

/// Uses up the first choice for this block and phase that `resolve` can follow.
fn take<T>(cx: &mut Context, resolve: impl Fn(&Context, &Decision) -> Option<T>) -> Option<T> {
    let open = cx
        .choices
        .iter()
        .enumerate()
        .filter(|(_, open)| open.is_here && open.taken_at.is_none() && open.choice.phase == cx.phase);
    let (index, outcome) =
        open.into_iter().find_map(|(index, open)| Some((index, resolve(cx, &open.choice.decision)?)))?;
    cx.choices[index].taken_at = Some(cx.recorder.steps.len());
    Some(outcome)
}
