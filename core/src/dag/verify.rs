//! Checks what every DAG promises, after any step of any phase:
//!
//! - each operand is a result of a live node, and the use lists say so;
//! - each node has the operands and results of its signature;
//! - flags go only where flags are expected;
//! - glue is the last operand or result, and has at most one user;
//! - there is no cycle, and the root is a chain.

use super::graph::MOST_RESULTS;
use super::{Dag, Detail, NodeId, Op, SDNode, Signature, Sort, Type, Use};
use crate::machine::{PhysReg, Reg};

/// The node at fault, and what is wrong with it.
pub type Fault = (NodeId, String);

impl Dag {
    pub fn verify(&self) -> Result<(), Fault> {
        let (mut edges, mut uses) = (0, 0);
        for id in self.ids() {
            self.check_node(&self[id]).and_then(|()| self.check_uses(id)).map_err(|fault| (id, fault))?;
            edges += self[id].operands.len();
            uses += self.uses(id).len();
        }
        let root = self.root();
        if edges != uses {
            return Err((root.node, format!("has {edges} edges above it, but the use lists hold {uses}")));
        }
        if self.get(root.node).and_then(|node| node.types.get(root.result as usize)) != Some(&Type::Chain) {
            return Err((root.node, "is the root, so it must give a chain".into()));
        }
        let mut sorted = vec![false; self.next_id().index()];
        self.topological_order().iter().for_each(|id| sorted[id.index()] = true);
        self.ids().find(|id| !sorted[id.index()]).map_or(Ok(()), |id| Err((id, "depends on a cycle".into())))
    }

    fn check_uses(&self, id: NodeId) -> Result<(), String> {
        let is_real = |at: &Use| {
            self.get(at.user)
                .and_then(|user| user.operands.get(at.operand as usize))
                .is_some_and(|value| value.node == id)
        };
        let last = id.result(self[id].types.len() - 1);
        if !self.uses(id).iter().all(is_real) {
            Err("lists a user that does not use it".into())
        } else if self.type_of(last) == Type::Glue && self.use_count(last) > 1 {
            Err("is glued to more than one node".into())
        } else {
            Ok(())
        }
    }

    /// Whether the node is well formed. It need not be in the graph yet, but its operands must.
    pub fn check_node(&self, node: &SDNode) -> Result<(), String> {
        if !(1..=MOST_RESULTS).contains(&node.types.len()) {
            return Err(format!("must have from 1 to {MOST_RESULTS} results"));
        }
        let mut operands = Vec::with_capacity(node.operands.len());
        for operand in &node.operands {
            let source = self.get(operand.node).filter(|source| (operand.result as usize) < source.types.len());
            let source = source.ok_or_else(|| format!("uses {operand}, which does not exist"))?;
            operands.push((source.op, self.type_of(*operand)));
        }
        let glue_inside =
            |types: &mut dyn DoubleEndedIterator<Item = Type>| types.rev().skip(1).any(|ty| ty == Type::Glue);
        if glue_inside(&mut node.types.iter().copied()) || glue_inside(&mut operands.iter().map(|(_, ty)| *ty)) {
            return Err("has glue that is not last".into());
        }
        if let Some(signature) = node.signature() {
            check_signature(signature, node.op, &node.types, &operands)?;
            self.check_widths(node)?;
            self.check_flags(node, signature)?;
        }
        Ok(())
    }

    /// Flags have the type of a word, but live in a different register, so the two must never mix.
    fn check_flags(&self, node: &SDNode, signature: Signature) -> Result<(), String> {
        let sets_flags =
            node.op == Op::CopyToReg && self.as_register(node.operands[1]) == Some(Reg::Physical(PhysReg::FLAGS));
        for (index, ((name, sort), operand)) in signature.operands.iter().zip(&node.operands).enumerate() {
            match (*sort == Sort::Flags || sets_flags && index == 2, self.is_flags(*operand)) {
                (true, false) => return Err(format!("needs flags as its `{name}` operand")),
                (false, true) => return Err(format!("cannot take flags as its `{name}` operand")),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_widths(&self, node: &SDNode) -> Result<(), String> {
        let width = node.types[0].width();
        let of = |index: usize| self.width(node.operands[index]);
        let in_memory = node.memory().map_or(u32::MAX, |memory| memory.width);
        let (holds, demand) = match node.op {
            Op::SignExtendInreg | Op::AssertZext | Op::AssertSext => {
                (self.named_width(node.operands[1]) <= width, "cannot name a type wider than its own")
            }
            Op::Constant | Op::TargetConstant => {
                (matches!(&node.detail, Detail::Int(int) if int.width() == width), "must hold a number of its type")
            }
            Op::Load => (in_memory <= width, "cannot read more bits than its result has"),
            Op::Store => (in_memory <= of(1), "cannot write more bits than its value has"),
            _ => (true, ""),
        };
        if holds { Ok(()) } else { Err(demand.into()) }
    }
}

/// Checks result types and operands, each given as its operation and type, against a signature.
pub fn check_signature(signature: Signature, op: Op, results: &[Type], operands: &[(Op, Type)]) -> Result<(), String> {
    let plain_results = results.strip_suffix(&[Type::Glue]).filter(|_| signature.open).unwrap_or(results);
    if plain_results.len() != signature.results.len() {
        return Err(format!("must have {} results, not {}", signature.results.len(), plain_results.len()));
    }
    let Some((listed, extra)) =
        operands.split_at_checked(signature.operands.len()).filter(|(_, extra)| signature.open || extra.is_empty())
    else {
        return Err(format!("must have {} operands, not {}", signature.operands.len(), operands.len()));
    };
    let (mut first, mut second) = (None, None);
    let mut fits = |sort: Sort, op: Op, ty: Type| match sort {
        Sort::T => ty.width() > 0 && *first.get_or_insert(ty) == ty,
        Sort::U => ty.width() > 0 && *second.get_or_insert(ty) == ty,
        Sort::Word | Sort::Flags => ty == Type::WORD,
        Sort::Chain => ty == Type::Chain,
        Sort::Glue => ty == Type::Glue,
        Sort::Leaf(leaf) => op == leaf,
        Sort::Choice(_) => op == Op::TargetConstant,
    };
    if let Some((_, ty)) = signature.results.iter().zip(results).find(|(sort, ty)| !fits(**sort, op, **ty)) {
        return Err(format!("cannot have a result of type {ty} there"));
    }
    if let Some(((name, _), (_, ty))) =
        signature.operands.iter().zip(listed).find(|((_, sort), (op, ty))| !fits(*sort, *op, *ty))
    {
        return Err(format!("cannot take this {ty} as its `{name}` operand"));
    }
    let may_follow = |(extra, ty): &(Op, Type)| match op {
        Op::EntryToken => false,
        Op::TokenFactor => *ty == Type::Chain,
        Op::Target(_) => *ty == Type::Glue || matches!(extra, Op::Register | Op::RegisterMask),
        _ => *ty == Type::Glue,
    };
    if !extra.iter().all(may_follow) {
        return Err("has an operand too many".into());
    }
    let (to, from) = (first.map_or(0, Type::width), second.map_or(0, Type::width));
    let (holds, demand) = match op {
        Op::ZeroExtend | Op::SignExtend | Op::AnyExtend => (to > from, "must be wider than its operand"),
        Op::Truncate => (to < from, "must be narrower than its operand"),
        Op::BuildPair => (to == 2 * from, "must be twice as wide as its operands"),
        Op::Bswap => (to % 16 == 0, "must have an even number of bytes"),
        Op::Scmp | Op::Ucmp => (to > 1, "needs two bits or more for its result"),
        _ => (true, ""),
    };
    if holds { Ok(()) } else { Err(demand.into()) }
}
