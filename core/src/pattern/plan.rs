//! Works out the nodes that a matched case would make, and whether they are allowed, before any is made.
//!
//! Rules seldom write types. A node takes the type that its user needs, or else that of its operands.

use smallvec::{SmallVec, smallvec};

use super::rule::Term;
use super::{Datum, Match, Mismatch};
use crate::dag::{Dag, Detail, NodeId, Op, SDNode, SDValue, Signature, Sort, Type, check_signature};
use crate::machine::{Effects, InstrDesc, PhysReg, Range, Reg, Role};
use crate::phases::context::Context;
use crate::support::int::Int;

#[derive(Debug)]
pub enum Plan {
    Existing(SDValue),
    Leaf(Op, Type, Detail),
    /// Stands for its first result, or for its flags where flags are wanted.
    Node {
        op: Op,
        types: SmallVec<[Type; 3]>,
        operands: Vec<Plan>,
    },
}

/// No field can be wider than this, and one that starts above bit 0 has less room.
static FIELD_WIDTH: Range =
    Range { description: "a width that keeps the field within bits 0 to 31", contains: |n| (1..=32).contains(&n) };

type Planned<T> = Result<T, Mismatch<'static>>;

impl Match {
    /// One plan for each of the root's first results, or one node that gives them all.
    pub(super) fn plan(&self, cx: &Context, results: &[Term]) -> Planned<Vec<Plan>> {
        let plans = self.plan_results(cx, results)?;
        if !cx.dag[self.root].is_leaf() && plans.iter().any(|plan| plan.contains(&cx.dag, self.root)) {
            return Err(Mismatch::IllFormed("it would use the very node that it replaces".into()));
        }
        Ok(plans)
    }

    fn plan_results(&self, cx: &Context, results: &[Term]) -> Planned<Vec<Plan>> {
        let (planner, types) = (Planner { cx, found: self }, &cx.dag[self.root].types);
        if let [Term::Node(head, operands)] = results
            && let Op::Machine(instruction) = head.op
        {
            return Ok(vec![planner.root_instruction(instruction, operands)?]);
        }
        if results.len() > types.len() || types[0] == Type::Chain {
            return Err(Mismatch::IllFormed("it gives results that the node does not have".into()));
        }
        let plans: Vec<Plan> =
            results.iter().zip(types).map(|(term, ty)| planner.value(term, *ty)).collect::<Planned<_>>()?;
        let given: SmallVec<[(Type, bool); 3]> = match &plans[..] {
            [Plan::Node { op, types, .. }] => {
                types.iter().enumerate().map(|(at, ty)| (*ty, gives_flags(*op, at))).collect()
            }
            _ => plans.iter().map(|plan| (planner.describe(plan).1, planner.is_flags(plan))).collect(),
        };
        let is_covered = |value: &SDValue| {
            given.get(value.result as usize) == Some(&(cx.dag.type_of(*value), cx.dag.is_flags(*value)))
        };
        match cx.dag.results(self.root).into_iter().find(|value| cx.dag.is_used(*value) && !is_covered(value)) {
            Some(value) => Err(Mismatch::Uncovered(value)),
            None => Ok(plans),
        }
    }
}

fn gives_flags(op: Op, result: usize) -> bool {
    op.signature().is_some_and(|signature| signature.results.get(result) == Some(&Sort::Flags))
}

struct Planner<'a> {
    cx: &'a Context<'a>,
    found: &'a Match,
}

impl Planner<'_> {
    fn value(&self, term: &Term, ty: Type) -> Planned<Plan> {
        let plan = match term {
            Term::Typed(inner, width) => self.value(inner, Type::Int(*width))?,
            Term::Node(head, operands) => match (head.op, head.op.signature()) {
                (Op::Machine(instruction), _) => self.inner_instruction(instruction, operands, false)?,
                (op, signature) => {
                    self.node(op, signature.expect("only an instruction has no signature"), operands, ty)?
                }
            },
            _ => match self.datum(term)? {
                Datum::Value(value) if self.cx.dag.as_constant(value).is_none() && is_integer(&self.cx.dag, value) => {
                    Plan::Existing(value)
                }
                Datum::Slot(slot) => Plan::Leaf(Op::FrameIndex, Type::WORD, Detail::Slot(slot)),
                _ if !self.cx.allows_type(ty) => return Err(Mismatch::Illegal(Op::Constant, ty)),
                _ => Plan::Leaf(Op::Constant, ty, Detail::Int(self.int(term, ty.width())?)),
            },
        };
        let (op, actual) = self.describe(&plan);
        if actual == ty {
            Ok(plan)
        } else {
            Err(Mismatch::IllFormed(format!("it would put a {op} of type {actual} where {ty} is needed")))
        }
    }

    fn node(&self, op: Op, signature: Signature, terms: &[Term], ty: Type) -> Planned<Plan> {
        // A carry has the type that the root's has. Any other type that nothing decides is a word.
        let carry = self.cx.dag[self.found.root].types.get(1).filter(|_| signature.results.contains(&Sort::U));
        let second = self.type_among(signature, terms, Sort::U).or(carry.copied()).unwrap_or(Type::WORD);
        let type_of = |sort: &Sort| match sort {
            Sort::T => ty,
            Sort::U => second,
            _ => Type::WORD,
        };
        let operand = |(term, (_, sort)): (&Term, &(&str, Sort))| match (sort, term) {
            (Sort::Leaf(Op::CondCode), _) if let Datum::Test(test) = self.datum(term)?.content(&self.cx.dag) => {
                Ok(Plan::Leaf(Op::CondCode, Type::Other, Detail::Condition(test)))
            }
            (Sort::Leaf(Op::ValueType), _) => {
                match self.int(term, 32)?.to_u32().filter(|from| (1..=ty.width()).contains(from)) {
                    Some(from) => Ok(Plan::Leaf(Op::ValueType, Type::Other, Detail::Width(from))),
                    None => Err(Mismatch::IllFormed(format!("its {op} would name a type that {ty} cannot hold"))),
                }
            }
            (Sort::Choice(names), _) => self.choice(term, names),
            _ => self.value(term, type_of(sort)).and_then(|plan| self.flags_if(*sort == Sort::Flags, plan)),
        };
        let operands: Vec<Plan> = terms.iter().zip(signature.operands).map(operand).collect::<Planned<_>>()?;
        let types: SmallVec<[Type; 3]> = signature.results.iter().map(type_of).collect();
        let described: Vec<(Op, Type)> = operands.iter().map(|plan| self.describe(plan)).collect();
        check_signature(signature, op, &types, &described)
            .map_err(|fault| Mismatch::IllFormed(format!("its {op} {fault}")))?;
        if !self.cx.allows(op, types[0]) {
            return Err(Mismatch::Illegal(op, types[0]));
        }
        Ok(Plan::Node { op, types, operands })
    }

    fn flags_if(&self, wanted: bool, plan: Plan) -> Planned<Plan> {
        if self.is_flags(&plan) == wanted {
            Ok(plan)
        } else {
            Err(Mismatch::IllFormed("it would mix flags with other values".into()))
        }
    }

    /// The root's value results go to the instruction's results in order, and its flags to the flags.
    fn root_instruction(&self, instruction: &'static InstrDesc, terms: &[Term]) -> Planned<Plan> {
        let (dag, root) = (&self.cx.dag, self.found.root);
        let mut types: SmallVec<[Type; 3]> = SmallVec::new();
        (0..instruction.def_count()).for_each(|_| types.push(Type::WORD));
        for value in dag.results(root).into_iter().filter(|value| dag.width(*value) > 0 && dag.is_used(*value)) {
            match dag.is_flags(value) {
                true if instruction.has(Effects::WRITES_FLAGS) => types.push(Type::WORD),
                false if (value.result as usize) < instruction.def_count() => {}
                _ => return Err(Mismatch::Uncovered(value)),
            }
        }
        dag[root].types.iter().filter(|ty| matches!(ty, Type::Chain | Type::Glue)).for_each(|ty| types.push(*ty));
        let has_same_effect = types.contains(&Type::Chain) == has_effect(instruction) && self.jumps_alike(instruction);
        if types.is_empty() || !has_same_effect {
            return Err(Mismatch::IllFormed(format!(
                "{} does not have the side effect that the node has",
                instruction.name
            )));
        }
        Ok(Plan::Node { op: Op::Machine(instruction), types, operands: self.inputs(instruction, terms)? })
    }

    /// The later phases count on a call staying a call, a return a return, and a branch the same kind of branch.
    fn jumps_alike(&self, instruction: &InstrDesc) -> bool {
        let (dag, convention) = (&self.cx.dag, self.cx.target.family().convention);
        let SDNode { op, operands, .. } = &dag[self.found.root];
        let branches = operands.iter().any(|operand| matches!(dag.op(*operand), Op::BasicBlock | Op::TargetJumpTable));
        let is_conditional = || operands.iter().any(|operand| dag.is_flags(*operand));
        instruction.has(Effects::CALL) == (*op == convention.call())
            && instruction.has(Effects::RETURN) == [convention.ret(), convention.tail_call()].contains(op)
            && instruction.has(Effects::BRANCH) == branches
            && (!branches || instruction.has(Effects::READS_FLAGS) == is_conditional())
    }

    fn inner_instruction(&self, instruction: &'static InstrDesc, terms: &[Term], for_flags: bool) -> Planned<Plan> {
        let gives_it = if for_flags { instruction.has(Effects::WRITES_FLAGS) } else { instruction.def_count() > 0 };
        if !gives_it || has_effect(instruction) {
            return Err(Mismatch::IllFormed(format!("{} cannot be an operand there", instruction.name)));
        }
        let types = smallvec![Type::WORD; instruction.def_count() + usize::from(for_flags)];
        Ok(Plan::Node { op: Op::Machine(instruction), types, operands: self.inputs(instruction, terms)? })
    }

    fn inputs(&self, instruction: &'static InstrDesc, terms: &[Term]) -> Planned<Vec<Plan>> {
        let mut plans: Vec<Plan> = Vec::with_capacity(terms.len());
        for (index, term) in terms.iter().enumerate() {
            let follows_slot = matches!(plans.last(), Some(Plan::Leaf(Op::TargetFrameIndex, ..)));
            plans.push(match (instruction.inputs().get(index).map(|(_, role)| role), term) {
                (None, Term::Node(head, operands)) if let Op::Machine(inner) = head.op => {
                    self.inner_instruction(inner, operands, true)?
                }
                (None, _) if let Ok(Datum::Value(flags)) = self.datum(term) => Plan::Existing(flags),
                (Some(Role::Base | Role::Slot), _) if let Ok(Datum::Slot(slot)) = self.datum(term) => {
                    Plan::Leaf(Op::TargetFrameIndex, Type::WORD, Detail::Slot(slot))
                }
                (Some(Role::Choice(names)), _) => self.choice(term, names)?,
                (Some(Role::Immediate(range)), _) => match self.int(term, 32)?.low_u128() as i32 {
                    number if follows_slot || (range.contains)(number) => target_constant(number),
                    number => return Err(Mismatch::OutOfRange { number, range }),
                },
                (Some(Role::Symbol | Role::Block | Role::JumpTable), _)
                    if let Ok(Datum::Value(leaf)) = self.datum(term) =>
                {
                    match &self.cx.dag[leaf] {
                        SDNode { op: Op::GlobalAddress, detail, .. } => {
                            Plan::Leaf(Op::TargetGlobalAddress, Type::WORD, detail.clone())
                        }
                        _ => Plan::Existing(leaf),
                    }
                }
                _ => self
                    .value(term, Type::WORD)
                    .and_then(|plan| self.flags_if(index >= instruction.inputs().len(), plan))?,
            });
        }
        if instruction.has(Effects::NAMES_FIELD)
            && let [.., Plan::Leaf(.., Detail::Int(lowest)), Plan::Leaf(.., Detail::Int(bits))] = &plans[..]
            && lowest.low_u128() + bits.low_u128() > 32
        {
            return Err(Mismatch::OutOfRange { number: bits.low_u128() as i32, range: &FIELD_WIDTH });
        }
        Ok(plans)
    }

    fn choice(&self, term: &Term, names: &[&str]) -> Planned<Plan> {
        match self.int(term, 32)?.to_u32().filter(|index| (*index as usize) < names.len()) {
            Some(index) => Ok(target_constant(index as i32)),
            None => Err(Mismatch::IllFormed(format!("an operand is not one of {}", names.join(", ")))),
        }
    }

    fn datum(&self, term: &Term) -> Planned<Datum> {
        let datum = match term {
            Term::Variable(variable) => self.found.bound[*variable].clone(),
            Term::Computed(expression) => expression.evaluate(self.cx, self.found),
            _ => None,
        };
        datum.ok_or(Mismatch::Condition("every constant of the result has a value"))
    }

    fn int(&self, term: &Term, width: u32) -> Planned<Int> {
        let int = self.datum(term)?.content(&self.cx.dag).to_int(width);
        int.ok_or_else(|| Mismatch::IllFormed("it would use something that is not in a register".into()))
    }

    /// The type that a term has whatever its user needs.
    fn own_type(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Typed(_, width) => Some(Type::Int(*width)),
            Term::Variable(variable) if let Some(Datum::Value(value)) = self.found.bound[*variable] => {
                Some(self.cx.dag.type_of(value))
            }
            Term::Node(head, operands) => self.type_among(head.op.signature()?, operands, Sort::T),
            _ => None,
        }
    }

    fn type_among(&self, signature: Signature, terms: &[Term], wanted: Sort) -> Option<Type> {
        terms
            .iter()
            .zip(signature.operands)
            .filter(|(_, (_, sort))| *sort == wanted)
            .find_map(|(term, _)| self.own_type(term))
    }

    fn describe(&self, plan: &Plan) -> (Op, Type) {
        match plan {
            Plan::Existing(value) => (self.cx.dag.op(*value), self.cx.dag.type_of(*value)),
            Plan::Leaf(op, ty, _) => (*op, *ty),
            Plan::Node { op, types, .. } => (*op, types[0]),
        }
    }

    fn is_flags(&self, plan: &Plan) -> bool {
        match plan {
            Plan::Existing(value) => self.cx.dag.is_flags(*value),
            Plan::Leaf(..) => false,
            Plan::Node { op, .. } => gives_flags(*op, 0),
        }
    }
}

/// A callee's name is typed as a word, but is in no register.
fn is_integer(dag: &Dag, value: SDValue) -> bool {
    !matches!(dag.op(value), Op::TargetGlobalAddress | Op::TargetExternalSymbol)
}

fn has_effect(instruction: &InstrDesc) -> bool {
    instruction
        .has(Effects::LOAD | Effects::STORE | Effects::CALL | Effects::RETURN | Effects::BRANCH | Effects::SIDE_EFFECT)
}

fn target_constant(number: i32) -> Plan {
    Plan::Leaf(Op::TargetConstant, Type::WORD, Detail::Int(Int::new(32, number.into())))
}

impl Plan {
    /// Whether it is made only of instructions and their immediates.
    pub fn is_selected(&self) -> bool {
        match self {
            Plan::Existing(_) => false,
            Plan::Leaf(op, ..) => !matches!(op, Op::Constant | Op::FrameIndex),
            Plan::Node { op, operands, .. } => matches!(op, Op::Machine(_)) && operands.iter().all(Plan::is_selected),
        }
    }

    /// Whether any part of it names the node, or spells it out again, which CSE makes the same thing.
    fn contains(&self, dag: &Dag, id: NodeId) -> bool {
        match self {
            Plan::Existing(value) => value.node == id,
            Plan::Leaf(..) => false,
            Plan::Node { operands, .. } => {
                self.would_be(dag, id.value()) || operands.iter().any(|operand| operand.contains(dag, id))
            }
        }
    }

    fn would_be(&self, dag: &Dag, value: SDValue) -> bool {
        let node = &dag[value];
        match self {
            Plan::Existing(existing) => *existing == value,
            Plan::Leaf(op, ty, detail) => node.op == *op && node.types[..] == [*ty] && node.detail == *detail,
            Plan::Node { op, types, operands } => {
                (node.op, value.result, node.operands.len()) == (*op, 0, operands.len())
                    && node.types[..] == types[..]
                    && operands.iter().zip(&node.operands).all(|(plan, operand)| plan.would_be(dag, *operand))
            }
        }
    }

    pub fn make(&self, dag: &mut Dag) -> SDValue {
        match self {
            Plan::Existing(value) => *value,
            Plan::Leaf(op, ty, detail) => dag.leaf(*op, *ty, detail.clone()),
            Plan::Node { .. } => {
                let node = self.make_operands(dag, None);
                dag.intern(node).value()
            }
        }
    }

    /// Makes everything but the planned node itself, which is given back. An instruction gets the
    /// flags as it does in LLVM: from a `CopyToReg` to CPSR that is glued to it.
    pub fn make_operands(&self, dag: &mut Dag, chain: Option<SDValue>) -> SDNode {
        let Plan::Node { op, types, operands: plans } = self else { unreachable!("only a node has operands") };
        let mut node = SDNode::new(*op, types, &[]);
        plans.iter().for_each(|plan| node.operands.push(plan.make(dag)));
        let mut glue = None;
        if let (Op::Machine(instruction), Some(producer)) = (op, plans.last())
            && instruction.has(Effects::READS_FLAGS)
            && let Some(mut flags) = node.operands.pop()
        {
            if let Plan::Node { types, .. } = producer {
                flags = flags.node.result(types.len() - 1);
            }
            let entry = dag.entry();
            glue = Some(dag.glued_copy_to(entry, Reg::Physical(PhysReg::FLAGS), flags, None).1);
        }
        chain.into_iter().chain(glue).for_each(|operand| node.operands.push(operand));
        node
    }
}
