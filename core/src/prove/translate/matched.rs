//! Works out the value of each part of the match, and assumes that the conditions hold.

use super::expressions::Known;
use super::facts::Facts;
use super::nodes::Operand;
use super::{Result, Side, Translator, Value, unknown};
use crate::dag::{Detail, Extension, Indexing, NodeFlags, Op, SDNode};
use crate::pattern::{Head, Term, TextRuleKind};
use crate::prove::instance::{Part, PartId};
use crate::semantics::{Bit, BitVector, Formula};
use crate::target::emulation::FormulaAccess;

impl Translator<'_> {
    pub(super) fn matched(&mut self) -> Result<Side> {
        let kept = self.kept_parts();
        let mut side = Side::new();
        for (id, part) in self.instance.parts.iter().enumerate() {
            self.facts.push(Facts::default());
            let open_so_far = side.open_bits.len();
            let values = self.part(id, part, kept[id], &mut side)?;
            self.values.push(values);
            // A node that both sides share has one value, so it cannot be chosen to suit the result.
            if kept[id] {
                side.open_bits.truncate(open_so_far);
            }
        }
        Ok(side)
    }

    /// By part, whether the result still uses it.
    fn kept_parts(&self) -> Vec<bool> {
        let mut kept = vec![false; self.instance.parts.len()];
        for result in &self.attempt.case.results {
            result.visit(&mut |term| {
                if let Term::Variable(variable) = term
                    && let Some(part) = self.instance.bound[*variable]
                {
                    kept[part] = true;
                }
            });
        }
        for (id, part) in self.instance.parts.iter().enumerate().rev() {
            if let (true, Part::Node { operands, .. }) = (kept[id], part) {
                for &operand in operands {
                    kept[operand] = true;
                }
            }
        }
        kept
    }

    fn part(&mut self, id: PartId, part: &Part, is_kept: bool, side: &mut Side) -> Result<Vec<Value>> {
        // By the time of selection a value is in a register, which holds bits and never poison.
        let has_poison = self.attempt.rule.kind == TextRuleKind::Combine;
        let poison = || if has_poison { Bit::unknown() } else { Bit::FALSE };
        Ok(match part {
            Part::Input(_) | Part::Flags => vec![Value { bits: Formula::unknown(part.ty().width()), poison: poison() }],
            Part::Constant(_, ty) => vec![self.constant(id, ty.width())?.into()],
            Part::Leaf(_, _, Detail::Int(int)) => vec![Formula::constant(int).into()],
            Part::Leaf(_, _, Detail::Slot(_) | Detail::Symbol(_) | Detail::JumpTable(_)) => {
                vec![Formula::unknown(32).into()]
            }
            Part::Leaf(..) | Part::Number(_) => Vec::new(),
            Part::Node { node, operands, .. } if node.memory().is_some() => self.access(node, operands, side)?,
            Part::Node { head, node, operands } => {
                let flags = self.possible_flags(id, *head, is_kept);
                let operands: Vec<Operand> = operands.iter().map(|operand| self.operand(*operand)).collect();
                self.node(node.op, &node.types, &flags, &operands, side)?
            }
        })
    }

    /// A constant whose value is fixed by the pattern is not made an unknown, so that its bits fold away.
    fn constant(&mut self, id: PartId, width: u32) -> Result<Formula> {
        if let Some((_, value)) = self.fixed.filter(|(part, _)| *part == id) {
            return Ok(Formula::constant(value));
        }
        if let Some((_, expression)) = self.instance.written.iter().find(|(part, _)| *part == id) {
            return self.evaluate(expression, Bit::TRUE)?.to_int(width);
        }
        match self.instance.equal.iter().find(|[_, second]| *second == id) {
            Some([first, _]) => self.content(*first)?.to_int(width),
            None => Ok(Formula::unknown(width)),
        }
    }

    pub(super) fn operand(&self, part: PartId) -> Operand {
        match &self.instance.parts[part] {
            Part::Leaf(op, ty, detail) if !ty.is_data() || *op == Op::TargetConstant => {
                Operand::Leaf(*op, *ty, detail.clone())
            }
            _ => Operand::Data(self.value_of(part)),
        }
    }

    /// More flags only make the match poison more often, which excuses the rule. So they matter only on a node that the
    /// result keeps, or that a condition asks about.
    fn possible_flags(&mut self, id: PartId, head: Head, is_kept: bool) -> Vec<(NodeFlags, Bit)> {
        let mut conditions = self.attempt.case.conditions.iter();
        let is_asked =
            conditions.any(|(condition, _)| condition.calls(&|name| super::functions::flag_asked_by(name).is_some()));
        if is_kept || (is_asked && self.instance.bound.contains(&Some(id))) {
            let optional = head.op.possible_flags() - head.flags;
            self.facts[id].flags = optional.iter().map(|flag| (flag, Bit::unknown())).collect();
        }
        [&self.facts[id].flags[..], &[(head.flags, Bit::TRUE)]].concat()
    }

    fn access(&mut self, node: &SDNode, operands: &[PartId], side: &mut Side) -> Result<Vec<Value>> {
        let memory = node.memory().expect("the node is an access");
        let operands: Vec<Value> = operands.iter().map(|operand| self.value_of(*operand)).collect();
        let (stored, addressing) = match node.op {
            Op::Load | Op::AtomicLoad => (None, &operands[..]),
            Op::Store | Op::AtomicStore => (Some(operands[0].bits.zext(memory.width)), &operands[1..]),
            op => return unknown(op),
        };
        // Storing poison leaves memory open, so it excuses the rule as a poison address does.
        side.has_undefined_behaviour = side.has_undefined_behaviour | Bit::any(operands.iter().map(|it| it.poison));

        let mut results: Vec<Value> = Vec::new();
        if stored.is_none() {
            let loaded = self.loaded.zext(memory.width);
            results.push(Value::from(match memory.extension {
                Extension::Zero => loaded.zext(32),
                Extension::Sign => loaded.sext(32),
                Extension::Any => side.arbitrary(32 - memory.width).concat(&loaded),
            }));
        }
        let mut address = addressing[0].bits.clone();
        if memory.indexing != Indexing::None {
            let moved = address.add(&addressing[1].bits);
            results.push(moved.clone().into());
            if memory.indexing == Indexing::Pre {
                address = moved;
            }
        }
        side.access = Some(FormulaAccess { address, bytes: memory.width / 8, stored });
        Ok(results)
    }

    pub(super) fn conditions(&mut self) -> Result<()> {
        for &(part, expression) in &self.instance.written {
            let are_equal = self.evaluate(expression, Bit::TRUE)?.equals(&self.content(part)?)?;
            self.require(are_equal);
        }
        for &[first, second] in &self.instance.equal {
            let are_equal = self.content(first)?.equals(&self.content(second)?)?;
            self.require(are_equal);
        }
        for (condition, text) in &self.attempt.case.conditions {
            let Known::Bool(holds) = self.evaluate(condition, Bit::TRUE)? else { return unknown(text) };
            self.require(holds);
        }
        Ok(())
    }
}
