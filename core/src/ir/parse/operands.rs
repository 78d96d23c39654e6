//! Reads operands. A constant expression that is more than a number or an address becomes instructions.

use smallvec::SmallVec;

use super::expression::{Expression, Form};
use super::function::BodyParser;
use super::lexer::TokenKind;
use super::names::Name;
use crate::ir::{Constant, Flags, Instruction, Operation, TypeId, ValueId, ValueKind, limits};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

#[derive(PartialEq)]
pub enum Operand {
    Local(ValueId),
    Constant(Expression),
}

impl<'a> BodyParser<'_, 'a> {
    /// `span` stands in for the name if there is none.
    pub fn define_local(&mut self, name: Option<(Name<'a>, Span)>, ty: TypeId, span: Span) -> Result<ValueId> {
        let span = name.as_ref().map_or(span, |name| name.1);
        let name = self.name_or_number(name.map(|name| name.0));
        let Some(&value) = self.locals.get(&name) else {
            return Ok(self.add_local(name, ty));
        };
        let Some(first_use) = self.awaited.remove(&value) else {
            let error = Error::at(span, format!("`%{}` is defined twice", name.to_text()));
            return Err(error.with_hint("a value is assigned only once, so give this one a new name"));
        };
        self.check_use(ty, self.body[value].ty, first_use)?;
        Ok(value)
    }

    fn add_local(&mut self, name: Name<'a>, ty: TypeId) -> ValueId {
        let value = self.body.add_value(ty, ValueKind::Local(name.to_text()));
        self.locals.insert(name, value);
        value
    }

    fn check_use(&self, defined: TypeId, used: TypeId, span: Span) -> Result<()> {
        if defined == used {
            return Ok(());
        }
        let name = self.parser.text_of(span);
        let defined = self.parser.types.text(defined);
        let used = self.parser.types.text(used);
        Err(Error::at(span, format!("`{name}` has the type `{defined}`, but is used here as `{used}`")))
    }

    pub fn unevaluated_operand(&mut self, ty: TypeId) -> Result<Operand> {
        if self.parser.kind() != TokenKind::Local {
            self.count_aggregate_constant(ty)?;
            return self.parser.constant(ty).map(Operand::Constant);
        }
        // In `%a = add i32 1,` followed by `%b = …`, the operand is missing.
        if self.parser.kind_at(1) == TokenKind::Equals {
            return Err(self.parser.expected("an operand before the next instruction"));
        }
        let span = self.parser.span();
        let name = self.parser.name();
        if let Some(&value) = self.locals.get(&name) {
            self.check_use(self.body[value].ty, ty, span)?;
            return Ok(Operand::Local(value));
        }
        let value = self.add_local(name, ty);
        self.awaited.insert(value, span);
        Ok(Operand::Local(value))
    }

    /// One word, `zeroinitializer`, can stand for a thousand numbers, and each of them takes room.
    fn count_aggregate_constant(&mut self, ty: TypeId) -> Result<()> {
        if self.parser.types.bits(ty).is_some() {
            return Ok(());
        }
        self.parser.constant_leaves += self.parser.types.leaf_count(ty);
        if self.parser.constant_leaves <= limits::CONSTANT_LEAVES {
            return Ok(());
        }
        let limit = limits::CONSTANT_LEAVES;
        let message =
            format!("the constant arrays and structs used as operands hold more than the limit of {limit} numbers");
        Err(Error::at(self.parser.span(), message))
    }

    /// Reads a value whose type is known.
    pub fn operand(&mut self, ty: TypeId) -> Result<ValueId> {
        let start = self.parser.span();
        let operand = self.unevaluated_operand(ty)?;
        Ok(self.evaluate(operand, self.parser.span_from(start)))
    }

    /// Reads a type and a value.
    pub fn typed_operand(&mut self) -> Result<ValueId> {
        let ty = self.parser.value_type()?;
        self.operand(ty)
    }

    /// Reads a type, which must be `expected`, and a value.
    pub fn operand_with_type(&mut self, expected: TypeId) -> Result<ValueId> {
        let start = self.parser.span();
        let ty = self.parser.value_type()?;
        self.parser.check_same_type(expected, ty, self.parser.span_from(start))?;
        self.operand(ty)
    }

    /// Reads an integer type and a value.
    pub fn integer_operand(&mut self) -> Result<ValueId> {
        let start = self.parser.span();
        let ty = self.parser.value_type()?;
        self.parser.integer_bits(ty, self.parser.span_from(start))?;
        self.operand(ty)
    }

    /// Adds an instruction that the source only implies.
    pub fn add_implied(&mut self, ty: TypeId, operation: Operation, span: Span) -> ValueId {
        let name = format!("implied.{}", self.body.values.len());
        let result = self.body.add_value(ty, ValueKind::Local(name.into()));
        self.instructions.push(Instruction { result: Some(result), operation, span });
        result
    }

    pub fn evaluate(&mut self, operand: Operand, span: Span) -> ValueId {
        match operand {
            Operand::Local(value) => value,
            Operand::Constant(constant) => self.evaluate_constant(&constant, span),
        }
    }

    fn evaluate_constant(&mut self, constant: &Expression, span: Span) -> ValueId {
        let mut evaluate = |operand| self.evaluate_constant(operand, span);
        let operation = match &constant.form {
            &Form::Binary(operator, ref operands) => {
                let [left, right] = operands.each_ref().map(evaluate);
                Operation::Binary { operator, flags: Flags::default(), left, right }
            }
            &Form::Compare(predicate, ref operands) => {
                let [left, right] = operands.each_ref().map(evaluate);
                Operation::Compare { predicate, left, right }
            }
            Form::Select(operands) => {
                let [condition, if_true, if_false] = operands.each_ref().map(evaluate);
                Operation::Select { condition, if_true, if_false }
            }
            &Form::Cast(cast, ref value) => Operation::Cast { cast, value: evaluate(value) },
            _ => {
                let mut leaves = SmallVec::new();
                let mut computed = Vec::new();
                self.collect_leaves(constant, &mut leaves, &mut computed);
                let mut aggregate = self.body.add_value(constant.ty, ValueKind::Constant(leaves));
                for (first, member) in computed {
                    let leaves = first..first + self.parser.types.leaf_count(member.ty) as u32;
                    let member = self.evaluate_constant(member, span);
                    aggregate = self.add_implied(constant.ty, Operation::Insert { aggregate, member, leaves }, span);
                }
                return aggregate;
            }
        };
        self.add_implied(constant.ty, operation, span)
    }

    /// A member that needs instructions is left `undef`, and listed in `computed` with its first leaf.
    fn collect_leaves<'e>(
        &self,
        constant: &'e Expression,
        leaves: &mut SmallVec<[Constant; 1]>,
        computed: &mut Vec<(u32, &'e Expression)>,
    ) {
        let all = || self.parser.types.leaves(constant.ty).into_iter();
        match &constant.form {
            Form::Int(value) => leaves.push(Constant::Int(value.clone())),
            &Form::Address { symbol, offset } => leaves.push(Constant::Address { symbol, offset }),
            Form::Undef => leaves.extend(all().map(|_| Constant::Undef)),
            Form::Zero => leaves.extend(all().map(|leaf| Constant::Int(Int::zero(leaf.bits)))),
            Form::Bytes(bytes) => leaves.extend(bytes.iter().map(|&byte| Constant::Int(Int::new(8, byte.into())))),
            Form::Aggregate(members) => {
                for member in members {
                    self.collect_leaves(member, leaves, computed);
                }
            }
            Form::Binary(..) | Form::Compare(..) | Form::Cast(..) | Form::Select(_) => {
                computed.push((leaves.len() as u32, constant));
                leaves.extend(all().map(|_| Constant::Undef));
            }
        }
    }
}
