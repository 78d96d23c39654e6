//! What a lesson can say about a moment, in a form that the engine can test.

use std::fmt::Debug;

use serde::Deserialize;

use super::moment::Moment;
use crate::dag::{Edit, NodeId};
use crate::error::Result;
use crate::trace::{Delta, Kind, Step, WorklistEdit};

/// Each list is complete, and in order.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Claim {
    /// The node that the step is about.
    Subject(String),
    /// The worklist after the step, from the top.
    Worklist(Vec<String>),
    /// The top of the worklist after the step.
    Next(String),
    /// The nodes that the step added to the worklist.
    Pushed(Vec<String>),
    /// The nodes that the step pushed to no effect, since they were queued already.
    Stayed(Vec<String>),
    /// The nodes that the step deleted, leaves aside.
    Deleted(Vec<String>),
    /// A node as the dump prints it, without its id and with `{name}` for each node.
    Line { node: String, is: String },
    /// How many nodes of one operation the graph has after the step.
    Count { op: String, is: usize },
    /// How often the whole phase visits a node.
    Visits { node: String, times: usize },
    /// The rules that fire in the whole phase.
    Rules(Vec<String>),
    /// A rule fires somewhere in the phase.
    Fires(String),
    /// The function's instructions, without labels and directives.
    Assembly(Vec<String>),
}

/// If the claim is false, what is true in its place.
pub type Truth = std::result::Result<(), String>;

impl Claim {
    /// An error means that the claim names a node which the moment does not have.
    pub fn test(&self, moment: &Moment) -> Result<Truth> {
        let (step, dag) = (moment.current(), &moment.state.dag);
        let nodes = |what: &str, found: Vec<NodeId>, names: &[String]| {
            let claimed = names.iter().map(|name| Ok(moment.node(name)?.to_string()));
            let found: Vec<String> = found.iter().map(NodeId::to_string).collect();
            Ok(compare(what, found, claimed.collect::<Result<_>>()?))
        };
        let from_deltas = |pick: &dyn Fn(&Delta) -> Option<NodeId>| step.deltas.iter().filter_map(pick).collect();
        let one = std::slice::from_ref;
        match self {
            Claim::Subject(name) => nodes("the subject", step.subject.into_iter().collect(), one(name)),
            Claim::Worklist(names) => nodes("the worklist", moment.state.queue(), names),
            Claim::Next(name) => nodes("the top", moment.state.queue().into_iter().take(1).collect(), one(name)),
            Claim::Pushed(names) => nodes("what is pushed", from_deltas(&pushed), names),
            Claim::Stayed(names) => nodes("what stays in place", from_deltas(&stayed), names),
            Claim::Deleted(names) => {
                let before = crate::trace::replay::Replay::default().before(&moment.trace.steps, moment.step).dag;
                let is_box = |id: &NodeId| before.get(*id).is_some_and(|node| !node.is_leaf());
                nodes("what is deleted", from_deltas(&|delta| deleted(delta).filter(is_box)), names)
            }
            Claim::Line { node, is } => {
                let id = moment.node(node)?;
                let found = if dag.contains(id) { dag.line(id) } else { "gone".to_owned() };
                Ok(compare("the node", found, format!("{id}: {}", with_ids(is, moment)?)))
            }
            Claim::Count { op, is } => {
                Ok(compare(&format!("the count of {op}"), dag.ids().filter(|id| dag[*id].title() == *op).count(), *is))
            }
            Claim::Visits { node, times } => {
                let id = moment.node(node)?;
                let visits = moment.phase_steps().filter(|step| step.kind == Kind::Visit && step.subject == Some(id));
                Ok(compare(&format!("the number of visits to {id}"), visits.count(), *times))
            }
            Claim::Rules(names) => {
                let found: Vec<&str> = moment.phase_steps().filter_map(fired).collect();
                Ok(compare("the list of rules", found, names.iter().map(String::as_str).collect()))
            }
            Claim::Fires(name) => {
                let fires = moment.phase_steps().any(|step| fired(step) == Some(name));
                Ok(if fires { Ok(()) } else { Err(format!("{name} never fires")) })
            }
            Claim::Assembly(lines) => {
                let assembly = &moment.trace.functions[step.function as usize].assembly;
                Ok(compare("the assembly", instructions(assembly), instructions(&lines.join("\n"))))
            }
        }
    }
}

fn compare<T: Debug + PartialEq>(what: &str, found: T, claimed: T) -> Truth {
    if found == claimed { Ok(()) } else { Err(format!("{what} is {found:?}, not {claimed:?}")) }
}

fn pushed(delta: &Delta) -> Option<NodeId> {
    if let Delta::Worklist(WorklistEdit::Push { node, .. }) = delta { Some(*node) } else { None }
}

fn stayed(delta: &Delta) -> Option<NodeId> {
    if let Delta::Worklist(WorklistEdit::AlreadyQueued { node, .. }) = delta { Some(*node) } else { None }
}

fn deleted(delta: &Delta) -> Option<NodeId> {
    if let Delta::Graph(Edit::Delete(node)) = delta { Some(*node) } else { None }
}

fn fired(step: &Step) -> Option<&str> {
    step.rule.as_deref().filter(|_| step.kind != Kind::Refuse)
}

fn with_ids(template: &str, moment: &Moment) -> Result<String> {
    let fill = |piece: &str| match piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')) {
        Some((words, name)) => Ok(format!("{words}{}", moment.node(name)?)),
        None => Ok(piece.to_owned()),
    };
    template.split_inclusive('}').map(fill).collect()
}

/// Without comments, and with single spaces.
fn instructions(assembly: &str) -> Vec<String> {
    let code =
        |line: &str| line.split_whitespace().take_while(|word| !word.starts_with('@')).collect::<Vec<_>>().join(" ");
    assembly
        .lines()
        .map(code)
        .filter(|line| !(line.is_empty() || line.starts_with('.') || line.ends_with(':')))
        .collect()
}
