//! Grows a small function around a rule's pattern. Its variables are arguments, and its root's results are returned.

use super::choices::Choices;
use crate::dag::{Condition, Detail, MemOperand, NodeId, Op, SDNode, SDValue, Slot, Sort, Symbol, Type};
use crate::machine::{BlockId, FrameIndex, PhysReg, Reg, VReg};
use crate::pattern::{Case, Head, Match, RuleValue, Term, TextRuleKind};
use crate::phases::context::Context;
use crate::run::trial::SYMBOL;
use crate::semantics::{AtomicOrdering, FloatCondition, FloatType};
use crate::support::int::Int;
use crate::targets::arm::nodes::{CMP, RET_GLUE, TC_RETURN};

pub const SLOT: Slot = Slot { index: FrameIndex(0), align: 8, fixed_offset: None };

/// One argument of the function.
pub struct InstanceArgument {
    pub ty: Type,
    /// The width of what it shifts, if it is a shift amount.
    pub shifted: Option<u32>,
}

pub struct InstanceBuilder<'a, 'c> {
    pub cx: &'a mut Context<'c>,
    pub choices: &'a mut Choices,
    pub case: &'a Case,
    pub purpose: TextRuleKind,
    pub arguments: Vec<InstanceArgument>,
    pub bound: Vec<Option<SDValue>>,
}

/// What is wanted in an operand's place.
#[derive(Clone, Copy)]
struct WantedOperand {
    sort: Sort,
    ty: Type,
    shifted: Option<u32>,
}

const WORD: WantedOperand = WantedOperand { sort: Sort::Word, ty: Type::WORD, shifted: None };

impl InstanceBuilder<'_, '_> {
    /// The node that the pattern should match. `None` if the choices do not fit together.
    pub fn function(&mut self) -> Option<NodeId> {
        let ty = self.pinned(&self.case.pattern).unwrap_or_else(|| self.choose_type());
        let root = self.term(&self.case.pattern, WantedOperand { sort: Sort::T, ty, shifted: None })?.node;
        let results: Vec<SDValue> =
            self.cx.dag.results(root).into_iter().filter(|value| self.cx.dag.type_of(*value).is_data()).collect();
        let used = if results.len() > 1 { 1 + self.choices.below(3) } else { 1 };
        let dag = &mut self.cx.dag;
        let mut chain = dag.chain_result(root).unwrap_or_else(|| dag.entry());
        let mut registers = Vec::new();
        for (index, value) in (0..).zip(results).filter(|(index, _)| (used >> index) & 1 == 1) {
            chain = dag.copy_to(chain, Reg::Physical(PhysReg(index)), value);
            registers.push(dag.register(Reg::Physical(PhysReg(index))));
        }
        if dag[root].operands.iter().any(|operand| matches!(dag.op(*operand), Op::BasicBlock | Op::TargetJumpTable)) {
            let otherwise = dag.block(BlockId(2), "".into());
            chain = dag.value(Op::Br, Type::Chain, &[chain, otherwise]);
        } else if ![Op::Target(&RET_GLUE), Op::Target(&TC_RETURN)].contains(&dag[root].op) {
            chain = dag.value(Op::Target(&RET_GLUE), Type::Chain, &[vec![chain], registers].concat());
        }
        dag.set_root(chain);
        // A load that nothing waits for never runs, but makes its address one.
        for (name, value) in self.case.variables.iter().zip(&self.bound) {
            let is_asked = self.case.conditions.iter().any(|(_, text)| **text == format!("is_address({name})"));
            if let Some(address) = *value
                && is_asked
            {
                let entry = dag.entry();
                dag.load(Type::WORD, entry, address, MemOperand::new(32, 1));
            }
        }
        Some(root)
    }

    fn choose_type(&mut self) -> Type {
        if self.purpose == TextRuleKind::Select {
            Type::WORD
        } else if self.case.is_for_floats {
            Type::Float(self.choices.one_of(&[FloatType::F32, FloatType::F64]))
        } else {
            Type::Int(self.choices.width())
        }
    }

    /// The type that a term must have.
    fn pinned(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Typed(_, ty) => Some(*ty),
            Term::Variable(variable) => self.bound[*variable].map(|value| self.cx.dag.type_of(value)),
            Term::Node(Head { op: Op::Target(_), .. }, _) => Some(Type::WORD),
            _ => None,
        }
    }

    fn term(&mut self, term: &Term, wanted: WantedOperand) -> Option<SDValue> {
        let value = match term {
            Term::Variable(variable) | Term::AnyConstant(variable) if let Some(value) = self.bound[*variable] => value,
            Term::Anything | Term::Variable(_) => self.anything(wanted)?,
            Term::AnyConstant(_) => self.leaf(wanted, None)?,
            Term::Named(_, inner) => self.term(inner, wanted)?,
            Term::Typed(inner, ty) => self.term(inner, WantedOperand { ty: *ty, ..wanted })?,
            Term::Computed(expression) => {
                let root = self.cx.dag.undef(wanted.ty).node;
                let content = expression.evaluate(&self.cx.match_context(), &Match::at(root, 0))?;
                self.leaf(wanted, Some(content))?
            }
            Term::Node(head, operands) => self.node(*head, operands, wanted.ty)?,
            Term::Complex(matcher, operands) => self.complex(matcher.name, operands)?,
        };
        if let Term::Variable(variable) | Term::AnyConstant(variable) | Term::Named(variable, _) = term {
            self.bound[*variable] = Some(value);
        }
        Some(value)
    }

    fn leaf(&mut self, wanted: WantedOperand, content: Option<RuleValue>) -> Option<SDValue> {
        use Condition::*;
        let dag = &mut self.cx.dag;
        let choices = &mut *self.choices;
        let width = wanted.ty.size_in_bits();
        let number = content.as_ref().and_then(|content| content.to_int(width.max(32)));
        let count = number.as_ref().and_then(Int::to_u32);
        Some(match (wanted.sort, content) {
            (Sort::Leaf(Op::CondCode), Some(RuleValue::Test(test))) => dag.condition_code(test),
            (Sort::Leaf(Op::CondCode), _) if self.case.is_for_floats => {
                dag.float_condition_code(choices.one_of(&FloatCondition::all().collect::<Vec<_>>()))
            }
            (Sort::Leaf(Op::CondCode), _) => {
                dag.condition_code(choices.one_of(&[Eq, Ne, Lt, Le, Gt, Ge, Ult, Ule, Ugt, Uge]))
            }
            (Sort::Leaf(Op::ValueType), _) => dag.value_type(count.unwrap_or_else(|| 1 + choices.below(width))),
            (Sort::Leaf(Op::BasicBlock), _) => dag.block(BlockId(1), "".into()),
            (Sort::Leaf(Op::TargetJumpTable), _) => dag.leaf(Op::TargetJumpTable, Type::WORD, Detail::JumpTable(0)),
            (Sort::Leaf(_), _) => dag.target_constant(count.unwrap_or_else(|| 1 << choices.below(7))),
            (Sort::Choice(names), _) => dag.target_constant(count.unwrap_or_else(|| choices.below(names.len() as u32))),
            (_, Some(RuleValue::Real(real))) => dag.float(wanted.ty.float_type()?, real),
            _ if let Some(float) = wanted.ty.float_type() => dag.constant_with_bits(wanted.ty, choices.float(float)),
            _ => dag.int(number.map_or_else(|| choices.constant(width, wanted.shifted), |number| number.zext(width))),
        })
    }

    /// Conditions ask what is known about a value's bits, so for a case that has any, a value comes in several shapes.
    fn anything(&mut self, wanted: WantedOperand) -> Option<SDValue> {
        // More arguments than this would have too many inputs to try, so a constant has to do.
        if matches!(wanted.sort, Sort::Leaf(_) | Sort::Choice(_)) || self.arguments.len() == 4 {
            return self.leaf(wanted, None);
        }
        let width = wanted.ty.size_in_bits();
        let entry = self.cx.dag.entry();
        let register = self.cx.dag.register(Reg::Virtual(VReg(self.arguments.len() as u32)));
        let argument = self.cx.dag.node(Op::CopyFromReg, &[wanted.ty, Type::Chain], &[entry, register]).value();
        self.arguments.push(InstanceArgument { ty: wanted.ty, shifted: wanted.shifted });
        let asks_about_bits = self
            .case
            .conditions
            .iter()
            .any(|(_, text)| ["bits", "non_negative", "extended"].iter().any(|word| text.contains(word)));
        let (op, operand) = match wanted.sort {
            Sort::Flags => (Op::Target(&CMP), self.choices.constant(32, None)),
            _ if !asks_about_bits || wanted.shifted.is_some() => return Some(argument),
            _ => {
                let op = self.choices.one_of(&[Op::Srl, Op::Sra, Op::Shl]);
                let amount = self.choices.constant(32, Some(width));
                if amount.to_u32()? >= width {
                    return None;
                }
                (op, amount)
            }
        };
        let operand = self.cx.dag.int(operand);
        Some(self.cx.dag.value(op, Type::Int(width), &[argument, operand]))
    }

    fn node(&mut self, head: Head, terms: &[Term], ty: Type) -> Option<SDValue> {
        let mut node = SDNode::new(head.op, &[], &[]);
        if let Some(kind) = head.access {
            let memory = MemOperand {
                extension: kind.extension,
                indexing: kind.indexing,
                ..MemOperand::new(kind.width, kind.width / 8)
            };
            node.detail = Detail::Memory(memory);
        } else if head.op.is_atomic_access() || head.op.to_string().ends_with("_PAIR") {
            let width = if head.op.is_atomic_access() { self.choices.one_of(&[8, 16, 32]) } else { 64 };
            let ordering = Some(AtomicOrdering::Monotonic);
            node.detail = Detail::Memory(MemOperand { ordering, ..MemOperand::new(width, width / 8) });
        }
        let signature = node.signature()?;
        let written = || signature.operands.iter().filter(|(_, sort)| *sort != Sort::Chain);
        let has_second = signature.results.contains(&Sort::U) || written().any(|(_, sort)| *sort == Sort::U);
        let pinned =
            written().zip(terms).filter(|((_, sort), _)| *sort == Sort::U).find_map(|(_, term)| self.pinned(term));
        let second = if has_second { pinned.unwrap_or_else(|| self.choose_type()) } else { ty };
        let type_of = |sort: Sort| match sort {
            Sort::T | Sort::Leaf(Op::ValueType) => ty,
            Sort::U => second,
            Sort::Chain => Type::Chain,
            _ => Type::WORD,
        };
        node.types = signature.results.iter().map(|sort| type_of(*sort)).collect();
        let mut terms = terms.iter();
        for &(name, sort) in signature.operands {
            node.operands.push(match sort {
                Sort::Chain => self.cx.dag.entry(),
                _ if let Some(term) = terms.next() => self.term(
                    term,
                    WantedOperand {
                        sort,
                        ty: type_of(sort),
                        shifted: if name == "amount" { Some(ty.size_in_bits()) } else { None },
                    },
                )?,
                _ => self.cx.dag.undef(Type::WORD),
            });
        }
        self.meet_assumptions(&mut node);
        self.cx.dag.check_node(&node).ok()?;
        Some(self.cx.dag.intern(node).value())
    }

    /// Some nodes are only ever made with an operand of a certain kind.
    fn meet_assumptions(&mut self, node: &mut SDNode) {
        let dag = &mut self.cx.dag;
        let shift_back = match node.op {
            Op::Brind => {
                let label = Symbol { name: SYMBOL.into(), offset: 0, align: 1, is_alias: false };
                return node.operands[2] = dag.global_address(label);
            }
            // The tests run in little-endian order.
            Op::Target(op) if op.name.ends_with("UPDATE_PAIR") => return node.operands[5] = dag.target_constant(0),
            // What is compared with narrow memory has been extended.
            Op::AtomicLoadMin | Op::AtomicLoadMax => Op::Sra,
            Op::AtomicLoadUMin | Op::AtomicLoadUMax | Op::AtomicCmpSwap => Op::Srl,
            _ => return,
        };
        let spare_bits = 32 - node.memory().unwrap().width;
        let at_top = dag.shift(Op::Shl, node.operands[2], spare_bits);
        node.operands[2] = dag.shift(shift_back, at_top, spare_bits);
    }

    /// Something that the named matcher may accept.
    fn complex(&mut self, name: &str, parts: &[Term]) -> Option<SDValue> {
        let (left, right) = match name {
            "symbol" => {
                return Some(self.cx.dag.global_address(Symbol {
                    name: SYMBOL.into(),
                    offset: 0,
                    align: 1,
                    is_alias: false,
                }));
            }
            "frame_index" => return Some(self.cx.dag.frame_index(SLOT)),
            "shifted" => {
                let kind = self.term(&parts[1], WantedOperand { sort: Sort::Choice(&[""; 4]), ..WORD })?;
                let Detail::Int(kind) = &self.cx.dag[kind].detail else { return None };
                let op = [Op::Shl, Op::Srl, Op::Sra, Op::Rotr][kind.to_u32()? as usize];
                let value = self.term(&parts[0], WORD)?;
                let amount = self.term(&parts[2], WantedOperand { shifted: Some(32), ..WORD })?;
                return Some(self.cx.dag.value(op, Type::WORD, &[value, amount]));
            }
            "frame_address" => (self.cx.dag.frame_index(SLOT), self.leaf(WORD, None)?),
            "base_plus_offset" => (self.term(&parts[0], WORD)?, self.leaf(WORD, None)?),
            "sum" => (self.term(&parts[0], WORD)?, self.term(&parts[1], WORD)?),
            _ => panic!("the soundness test does not know how to make a `{name}`"),
        };
        // An `or` passes for a sum only if the matcher can see that no bits overlap.
        let dag = &mut self.cx.dag;
        let left = if self.choices.below(2) == 0 && dag.op(left) == Op::CopyFromReg {
            dag.shift(Op::Shl, left, 8)
        } else {
            left
        };
        Some(dag.value(self.choices.one_of(&[Op::Add, Op::Add, Op::Or, Op::Sub]), Type::WORD, &[left, right]))
    }
}
