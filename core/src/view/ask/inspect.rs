//! Everything that is known of one node at one step.

use serde::Serialize;

use crate::dag::{Dag, NodeId, Op, SDValue, Type, Use};
use crate::machine::MachineFunction;
use crate::phases::context::Context;
use crate::phases::legalize;
use crate::request::Phase;
use crate::request::Request;
use crate::target::ActionKind;
use crate::trace::Recorder;
use crate::view::{CandidateRule, EdgeKind, NodeName};

/// The entry token may have thousands of users, and a TokenFactor as many operands.
pub const MOST_CONNECTIONS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Inspection {
    pub node: NodeName,
    pub meaning: &'static str,
    pub operands: Vec<Connection>,
    pub results: Vec<NodeResult>,
    /// How many operands and users are left out of the lists.
    pub unlisted: usize,
    /// Absent for a leaf, and from selection on.
    pub legality: Option<Legality>,
    /// The rules that could apply to it, with what stops each.
    pub candidates: Vec<CandidateRule>,
    /// Whether the learner may have the combiner take it next.
    pub can_be_visited: bool,
}

/// An edge, seen from one of its ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Connection {
    /// The node at the other end. A leaf's label is its contents, and it has no title.
    pub node: NodeName,
    /// What the user calls this operand.
    pub port: String,
    pub kind: EdgeKind,
    pub user: u32,
    pub operand: u32,
}

/// One result of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NodeResult {
    /// Its type, or `flags`.
    pub name: String,
    /// From the highest bit down, with `?` for a bit that is not known. Absent unless it is a number.
    pub known_bits: Option<String>,
    /// How many bits at the top are known to be equal.
    pub sign_bits: u32,
    pub users: Vec<Connection>,
    pub is_root: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Legality {
    /// As a Request's `actions` name it, such as `mul.i64`.
    pub key: String,
    pub action: ActionKind,
    pub meaning: String,
}

impl Inspection {
    pub(super) fn of(request: &Request, dag: &Dag, phase: Phase, id: NodeId) -> Option<Inspection> {
        let node = dag.get(id)?;
        let operand = |operand: u32| {
            let edge = Use { user: id, operand };
            connection(dag, edge, source_name(dag, dag[edge]))
        };
        let operands: Vec<Connection> = (0..node.operands.len() as u32).take(MOST_CONNECTIONS).map(operand).collect();
        let results: Vec<NodeResult> = dag.results(id).into_iter().map(|value| node_result(dag, value)).collect();
        let listed = operands.len() + results.iter().map(|result| result.users.len()).sum::<usize>();
        Some(Inspection {
            node: NodeName::of(dag, id),
            meaning: node.op.meaning(),
            operands,
            results,
            unlisted: node.operands.len() + dag.uses(id).len() - listed,
            legality: if phase < Phase::Isel && !node.operands.is_empty() { legality(request, dag, id) } else { None },
            candidates: Vec::new(),
            can_be_visited: false,
        })
    }
}

fn source_name(dag: &Dag, value: SDValue) -> NodeName {
    let title = if dag[value].is_leaf() { String::new() } else { dag[value].title() };
    NodeName { key: value.node.0, label: dag.operand_text(value), title }
}

fn connection(dag: &Dag, edge: Use, node: NodeName) -> Connection {
    let ty = dag.type_of(dag[edge]);
    let kind = match ty {
        Type::Chain => EdgeKind::Chain,
        Type::Glue => EdgeKind::Glue,
        _ => EdgeKind::Value,
    };
    let (port, _) = dag[edge.user].port(edge.operand as usize, ty);
    Connection { node, port: port.to_owned(), kind, user: edge.user.0, operand: edge.operand }
}

fn node_result(dag: &Dag, value: SDValue) -> NodeResult {
    let mut uses: Vec<Use> = dag.uses_of(value).collect();
    uses.sort_unstable_by_key(|edge| (edge.user, edge.operand));
    let users = uses.iter().take(MOST_CONNECTIONS).map(|edge| connection(dag, *edge, NodeName::of(dag, edge.user)));
    // The analysis knows nothing of instructions, and no rule asks it about them.
    let is_number =
        dag.is_integer(value) && !dag.is_flags(value) && !matches!(dag.op(value), Op::Machine(_) | Op::Register);
    NodeResult {
        name: if dag.is_flags(value) { "flags".into() } else { dag.type_of(value).to_string() },
        known_bits: if is_number { Some(dag.known_bits(value).to_string()) } else { None },
        sign_bits: if is_number { dag.sign_bits(value) } else { 0 },
        users: users.collect(),
        is_root: dag.root() == value,
    }
}

fn legality(request: &Request, dag: &Dag, id: NodeId) -> Option<Legality> {
    let settings = crate::targets::settings_for(request).ok()?;
    let mut function = MachineFunction::default();
    let mut recorder = Recorder::default();
    let mut cx = Context::new(&settings, &mut function, &mut recorder, &mut []);
    cx.dag = dag.clone();
    let (ty, action) = legalize::next_action(&cx, id)?;
    let meaning = match action {
        ActionKind::Legal => "Legalization leaves it as it is.".into(),
        ActionKind::Promote => "It is done in a wider type.".into(),
        ActionKind::Expand if dag[id].op.is_atomic_access() => {
            "It becomes a plainer atomic access, with fences or a comparison beside it.".into()
        }
        ActionKind::Expand if ty != Type::WORD => "It is split into halves, or made of simpler operations.".into(),
        ActionKind::Expand => "It is made of other operations.".into(),
        ActionKind::Custom => "The target has code of its own to replace it.".into(),
        ActionKind::Soften => {
            "No register holds a float, so it works on an integer with the same bits, by a call if need be.".into()
        }
        ActionKind::Split => "No register holds a vector, so it is done on each half.".into(),
        ActionKind::Widen => {
            "The vector's length is no power of two, so it gets more lanes, or is done lane by lane.".into()
        }
        ActionKind::Scalarize => "The vector has one lane, so it is done on that.".into(),
        ActionKind::LibCall if dag[id].op.is_atomic_access() => {
            "No instruction does it indivisibly, so a library function must.".into()
        }
        ActionKind::LibCall => {
            format!("The runtime library has `{}` for it.", cx.actions.libcall(dag[id].op, ty)?.name)
        }
    };
    Some(Legality { key: format!("{}.{ty}", dag[id].op), action, meaning })
}
