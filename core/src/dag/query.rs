//! Questions about a DAG that many phases ask.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::graph::MOST_RESULTS;
use super::{Condition, Dag, Detail, Indexing, MemOperand, NodeId, Op, SDValue, Sort, Type, Use};
use crate::machine::Reg;
use crate::support::int::Int;

/// One value for each result of a node.
pub type Values = SmallVec<[SDValue; MOST_RESULTS]>;
/// A list that is nearly always short.
pub type NodeIds = SmallVec<[NodeId; 8]>;

/// The parts of a load or a store.
#[derive(Clone, Debug)]
pub struct Access {
    pub id: NodeId,
    pub chain: SDValue,
    /// `None` for a load.
    pub stored: Option<SDValue>,
    pub address: SDValue,
    pub memory: MemOperand,
}

impl Dag {
    pub fn op(&self, value: SDValue) -> Op {
        self[value].op
    }

    pub fn type_of(&self, value: SDValue) -> Type {
        self[value].types[value.result as usize]
    }

    pub fn width(&self, value: SDValue) -> u32 {
        self.type_of(value).width()
    }

    pub fn results(&self, id: NodeId) -> Values {
        Values::from_buf_and_len(std::array::from_fn(|result| id.result(result)), self[id].types.len())
    }

    /// The first `N` operands.
    pub fn operands<const N: usize>(&self, id: NodeId) -> [SDValue; N] {
        std::array::from_fn(|index| self[id].operands[index])
    }

    /// The first `N` operands, if the value is the first result of an `op` node.
    pub fn as_op<const N: usize>(&self, value: SDValue, op: Op) -> Option<[SDValue; N]> {
        (value.result == 0 && self.op(value) == op).then(|| self.operands(value.node))
    }

    /// The number in a `Constant` or a `TargetConstant`.
    pub fn as_constant(&self, value: SDValue) -> Option<&Int> {
        if let Detail::Int(int) = &self[value].detail { Some(int) } else { None }
    }

    pub fn as_signed(&self, value: SDValue) -> Option<i64> {
        self.as_constant(value)?.to_i64()
    }

    pub fn as_unsigned(&self, value: SDValue) -> Option<u32> {
        self.as_constant(value)?.to_u32()
    }

    pub fn is_zero(&self, value: SDValue) -> bool {
        self.as_constant(value).is_some_and(Int::is_zero)
    }

    pub fn as_register(&self, value: SDValue) -> Option<Reg> {
        if let Detail::Register(register) = self[value].detail { Some(register) } else { None }
    }

    /// The condition in an operand that the signature says is a `CondCode`.
    pub fn condition(&self, value: SDValue) -> Condition {
        let Detail::Condition(condition) = self[value].detail else { unreachable!("{value} is not a condition") };
        condition
    }

    /// The width in an operand that the signature says is a `ValueType`.
    pub fn named_width(&self, value: SDValue) -> u32 {
        let Detail::Width(width) = self[value].detail else { unreachable!("{value} is not a type") };
        width
    }

    /// A load or a store that is not indexed.
    pub fn as_access(&self, id: NodeId) -> Option<Access> {
        if self[id].is_indexed() { None } else { self.as_any_access(id) }
    }

    /// Indexed or not. The address is the one that it touches, which for a pre-increment is its own result.
    pub fn as_any_access(&self, id: NodeId) -> Option<Access> {
        let node = &self[id];
        let (stored, base) = match node.op {
            Op::Load => (None, node.operands[1]),
            Op::Store => (Some(node.operands[1]), node.operands[2]),
            _ => return None,
        };
        let memory = node.memory()?.clone();
        let address = if memory.indexing == Indexing::Pre { id.result(node.types.len() - 2) } else { base };
        Some(Access { id, chain: node.operands[0], stored, address, memory })
    }

    /// The load that gives this value, if it is not indexed.
    pub fn as_load(&self, value: SDValue) -> Option<Access> {
        (value.result == 0 && self.op(value) == Op::Load).then(|| self.as_access(value.node))?
    }

    /// Whether the value is the condition flags.
    pub fn is_flags(&self, value: SDValue) -> bool {
        match self.op(value) {
            Op::Target(op) => op.signature.results.get(value.result as usize) == Some(&Sort::Flags),
            Op::Machine(instruction) => value.result as usize == instruction.def_count() && self.width(value) > 0,
            _ => false,
        }
    }

    pub fn chain_result(&self, id: NodeId) -> Option<SDValue> {
        self[id].types.iter().position(|ty| *ty == Type::Chain).map(|result| id.result(result))
    }

    /// The node that is glued above this one.
    pub fn glued_operand(&self, id: NodeId) -> Option<NodeId> {
        self[id].operands.last().filter(|last| self.type_of(**last) == Type::Glue).map(|last| last.node)
    }

    pub fn uses_of(&self, value: SDValue) -> impl Iterator<Item = Use> {
        self.uses(value.node).iter().copied().filter(move |at| self[*at] == value)
    }

    /// The users of any result, oldest first and each once.
    pub fn users(&self, id: NodeId) -> Vec<NodeId> {
        let mut users: Vec<NodeId> = self.uses(id).iter().map(|at| at.user).collect();
        users.sort_unstable();
        users.dedup();
        users
    }

    pub fn is_used(&self, value: SDValue) -> bool {
        self.use_count(value) > 0
    }

    pub fn has_one_use(&self, value: SDValue) -> bool {
        self.use_count(value) == 1
    }

    pub fn is_dead(&self, id: NodeId) -> bool {
        self.uses(id).is_empty() && self.root().node != id && self[id].op != Op::EntryToken
    }

    /// Whether `user` needs `target`, by way of any edges. `None` if `budget` nodes were not enough to tell.
    pub fn depends_on(&self, user: NodeId, target: NodeId, budget: usize) -> Option<bool> {
        let (mut seen, mut open) = (FxHashSet::default(), vec![user]);
        while let Some(id) = open.pop() {
            for operand in &self[id].operands {
                if operand.node == target {
                    return Some(true);
                }
                if !self[*operand].is_leaf() && seen.insert(operand.node) {
                    open.push(operand.node);
                }
                if seen.len() > budget {
                    return None;
                }
            }
        }
        Some(false)
    }

    /// Every node after its operands, and otherwise in the order of the node list. Nodes on a cycle are left out.
    pub fn topological_order(&self) -> Vec<NodeId> {
        // For each node, how many of its operands are not in the order yet, and one more until the list reaches it.
        let mut missing = vec![0; self.next_id().index()];
        self.ids().for_each(|id| missing[id.index()] = self[id].operands.len() + 1);
        let (mut order, mut open) = (Vec::with_capacity(self.node_count()), Vec::with_capacity(self.node_count()));
        let mut count_down = |id: NodeId, open: &mut Vec<NodeId>| {
            missing[id.index()] -= 1;
            if missing[id.index()] == 0 {
                open.push(id);
            }
        };
        for id in self.ids() {
            count_down(id, &mut open);
            while let Some(done) = open.pop() {
                order.push(done);
                self.uses(done).iter().for_each(|at| count_down(at.user, &mut open));
            }
        }
        order
    }
}
