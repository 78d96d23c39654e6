//! Checks what every DAG promises, after any step of any phase:
//!
//! - each operand is a result of a live node, and the use lists say so;
//! - each node has the operands and results of its signature;
//! - flags go only where flags are expected;
//! - glue is the last operand or result, and has at most one user;
//! - there is no cycle, and the root is a chain.
//!
//! A graph that is read from text is checked too, so the messages are written for the learner. Each completes a
//! sentence that starts with the node's id. LLVM has `verifyNode` and `checkForCycles`, in a build with assertions.

use super::graph::MOST_RESULTS;
use super::{Dag, Detail, NodeId, NodeMap, Op, SDNode, SDValue, Signature, Sort, Type};

/// The node at fault, and what is wrong with it.
pub type Fault = (NodeId, String);

impl Dag {
    pub fn verify(&self) -> Result<(), Fault> {
        let mut edges = 0;
        let mut uses = 0;
        for id in self.ids() {
            self.check_node(&self[id]).map_err(|fault| (id, fault))?;
            self.check_uses(id).map_err(|fault| (id, fault))?;
            edges += self[id].operands.len();
            uses += self.uses(id).len();
        }
        let root = self.root();
        if edges != uses {
            return Err((root.node, format!("has {edges} edges above it, but the use lists hold {uses}")));
        }
        if !self.has_value(root) || self.type_of(root) != Type::Chain {
            return Err((root.node, "is the root, so it must give a chain".into()));
        }
        self.check_for_cycles()
    }

    /// Whether the node is well formed. It need not be in the graph yet, but its operands must.
    pub fn check_node(&self, node: &SDNode) -> Result<(), String> {
        if !(1..=MOST_RESULTS).contains(&node.types.len()) {
            return Err(format!("must have from 1 to {MOST_RESULTS} results"));
        }
        let mut operands = Vec::with_capacity(node.operands.len());
        for &operand in &node.operands {
            if !self.has_value(operand) {
                return Err(format!("uses {operand}, which does not exist"));
            }
            operands.push((self.op(operand), self.type_of(operand)));
        }
        let has_early_glue_result = node.types.iter().rev().skip(1).any(|&ty| ty == Type::Glue);
        let has_early_glue_operand = operands.iter().rev().skip(1).any(|&(_, ty)| ty == Type::Glue);
        if has_early_glue_result || has_early_glue_operand {
            return Err("has glue that is not last".into());
        }
        if let Some(signature) = node.signature() {
            check_signature(signature, node.op, &node.types, &operands)?;
            self.check_detail(node)?;
            self.check_flags(node, signature)?;
        }
        Ok(())
    }

    fn has_value(&self, value: SDValue) -> bool {
        self.get(value.node).is_some_and(|node| (value.result as usize) < node.types.len())
    }

    /// A width that the node holds or names must agree with its types.
    fn check_detail(&self, node: &SDNode) -> Result<(), String> {
        let ty = node.types[0];
        let fits_in_memory = |value: Type| node.memory().is_some_and(|memory| memory.width <= value.width());
        match node.op {
            Op::SignExtendInreg | Op::AssertZext | Op::AssertSext => {
                require(self.named_width(node.operands[1]) <= ty.width(), "cannot name a type wider than its own")
            }
            Op::Constant | Op::TargetConstant => {
                let has_its_type = matches!(&node.detail, Detail::Int(int) if int.width() == ty.width());
                require(has_its_type, "must hold a number of its type")
            }
            Op::Load => require(fits_in_memory(ty), "cannot read more bits than its result has"),
            Op::Store => {
                require(fits_in_memory(self.type_of(node.operands[1])), "cannot write more bits than its value has")
            }
            _ => Ok(()),
        }
    }

    /// Flags have the type of a word, but live in a different register, so the two must never mix.
    fn check_flags(&self, node: &SDNode, signature: Signature) -> Result<(), String> {
        let sets_flags = node.op == Op::CopyToReg
            && self.as_register(node.operands[1]).is_some_and(|register| self.machine.registers.is_flags(register));
        for (index, &(name, sort)) in signature.operands.iter().enumerate() {
            let wants_flags = sort == Sort::Flags || (sets_flags && index == 2);
            let has_flags = self.is_flags(node.operands[index]);
            if wants_flags && !has_flags {
                return Err(format!("needs flags as its `{name}` operand"));
            }
            if has_flags && !wants_flags {
                return Err(format!("cannot take flags as its `{name}` operand"));
            }
        }
        Ok(())
    }

    fn check_uses(&self, id: NodeId) -> Result<(), String> {
        for edge in self.uses(id) {
            let operand = self.get(edge.user).and_then(|user| user.operands.get(edge.operand as usize));
            require(operand.is_some_and(|value| value.node == id), "lists a user that does not use it")?;
        }
        let last = id.result(self[id].types.len() - 1);
        if self.type_of(last) == Type::Glue && self.use_count(last) > 1 {
            return Err("is glued to more than one node".into());
        }
        Ok(())
    }

    fn check_for_cycles(&self) -> Result<(), Fault> {
        let mut is_sorted: NodeMap<bool> = NodeMap::new(self);
        for id in self.topological_order() {
            is_sorted.set(id, true);
        }
        match self.ids().find(|&id| !is_sorted.get(id)) {
            Some(id) => Err((id, "depends on a cycle".into())),
            None => Ok(()),
        }
    }
}

/// Checks result types and operands, each given as its operation and type, against a signature.
pub fn check_signature(signature: Signature, op: Op, results: &[Type], operands: &[(Op, Type)]) -> Result<(), String> {
    let mut result_count = results.len();
    if signature.open && results.last() == Some(&Type::Glue) {
        result_count -= 1;
    }
    if result_count != signature.results.len() {
        return Err(format!("must have {} results, not {result_count}", signature.results.len()));
    }
    let listed_count = signature.operands.len();
    if operands.len() < listed_count || (operands.len() > listed_count && !signature.open) {
        return Err(format!("must have {listed_count} operands, not {}", operands.len()));
    }

    let mut variables = TypeVariables::default();
    for (&sort, &ty) in signature.results.iter().zip(results) {
        variables.bind(sort, ty);
        if !variables.accepts(sort, op, ty) {
            return Err(format!("cannot have a result of type {ty} there"));
        }
    }
    for (&(name, sort), &(operand_op, ty)) in signature.operands.iter().zip(operands) {
        variables.bind(sort, ty);
        if !variables.accepts(sort, operand_op, ty) {
            return Err(format!("cannot take this {ty} as its `{name}` operand"));
        }
    }
    for &(extra_op, ty) in &operands[listed_count..] {
        require(may_be_extra_operand(op, extra_op, ty), "has an operand too many")?;
    }
    variables.check_widths(op)
}

/// The widths that `Sort::T` and `Sort::U` stand for in one node. The first integer in each place decides.
#[derive(Default)]
struct TypeVariables {
    t: Option<u32>,
    u: Option<u32>,
}

impl TypeVariables {
    fn bind(&mut self, sort: Sort, ty: Type) {
        match sort {
            Sort::T if self.t.is_none() => self.t = ty.integer_width(),
            Sort::U if self.u.is_none() => self.u = ty.integer_width(),
            _ => {}
        }
    }

    /// Whether a value of this type, made by this operation, may stand in a place of this sort.
    fn accepts(&self, sort: Sort, op: Op, ty: Type) -> bool {
        match sort {
            Sort::T => self.t.map(Type::Int) == Some(ty),
            Sort::U => self.u.map(Type::Int) == Some(ty),
            Sort::Word | Sort::Flags => ty == Type::WORD,
            Sort::Chain => ty == Type::Chain,
            Sort::Glue => ty == Type::Glue,
            Sort::Leaf(leaf) => op == leaf,
            Sort::Choice(_) => op == Op::TargetConstant,
        }
    }

    /// In each of these operations, `T` is the result's type and `U` is the operands'.
    fn check_widths(&self, op: Op) -> Result<(), String> {
        match (op, self.t, self.u) {
            (Op::ZeroExtend | Op::SignExtend | Op::AnyExtend, Some(to), Some(from)) => {
                require(to > from, "must be wider than its operand")
            }
            (Op::Truncate, Some(to), Some(from)) => require(to < from, "must be narrower than its operand"),
            (Op::BuildPair, Some(to), Some(from)) => require(to == 2 * from, "must be twice as wide as its operands"),
            (Op::Bswap, Some(width), _) => require(width.is_multiple_of(16), "must have an even number of bytes"),
            (Op::Scmp | Op::Ucmp, Some(width), _) => require(width > 1, "needs two bits or more for its result"),
            _ => Ok(()),
        }
    }
}

/// What may follow the listed operands of an open signature.
fn may_be_extra_operand(op: Op, extra_op: Op, ty: Type) -> bool {
    match op {
        Op::EntryToken => false,
        Op::TokenFactor => ty == Type::Chain,
        Op::Target(_) => ty == Type::Glue || matches!(extra_op, Op::Register | Op::RegisterMask),
        _ => ty == Type::Glue,
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
