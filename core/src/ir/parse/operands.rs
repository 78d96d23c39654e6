//! Reads operands. A constant expression that is more than a number or an address becomes instructions.

use smallvec::SmallVec;

use super::expression::{Expression, Form};
use super::function::BodyParser;
use super::lexer::TokenKind;
use super::names::Name;
use crate::ir::{Constant, Instruction, Operation, TypeId, ValueId, ValueKind};
use crate::semantics::NodeFlags;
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
            if self.parser.types.lane_count(ty) > 1 {
                self.parser.count_constant_lanes(self.parser.types.lane_count(ty))?;
            }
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

    /// Reads an integer or a vector of integers, with its type.
    pub fn integer_lanes_operand(&mut self) -> Result<ValueId> {
        let start = self.parser.span();
        let ty = self.parser.value_type()?;
        self.parser.integer_lane_bits(ty, self.parser.span_from(start))?;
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
                Operation::Binary { operator, flags: NodeFlags::empty(), left, right }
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
            Form::ExtractElement(operands) => {
                let [vector, index] = operands.each_ref().map(evaluate);
                Operation::ExtractElement { vector, index }
            }
            Form::InsertElement(operands) => {
                let [vector, element, index] = operands.each_ref().map(evaluate);
                Operation::InsertElement { vector, element, index }
            }
            Form::Bitcast(value) => Operation::Bitcast(evaluate(value)),
            Form::Aggregate(members) if !is_known(constant) => return self.put_together(constant.ty, members, span),
            _ => return self.known_parts(constant),
        };
        self.add_implied(constant.ty, operation, span)
    }

    /// An aggregate or a vector of which some members need instructions. Those are put into the rest one by one.
    fn put_together(&mut self, ty: TypeId, members: &[Expression], span: Span) -> ValueId {
        let mut whole = self.known_parts(&Expression { ty, form: Form::Aggregate(members.to_vec()) });
        for (index, member) in (0..).zip(members).filter(|(_, member)| !is_known(member)) {
            let member = self.evaluate_constant(member, span);
            let operation = if self.parser.types.lanes(ty).is_some() {
                let index = self.body.add_int(Int::new(32, index.into()));
                Operation::InsertElement { vector: whole, element: member, index }
            } else {
                Operation::Insert { aggregate: whole, member, leaves: self.parser.types.member_leaves(ty, index) }
            };
            whole = self.add_implied(ty, operation, span);
        }
        whole
    }

    /// Whatever needs instructions is left `undef`.
    fn known_parts(&mut self, constant: &Expression) -> ValueId {
        let mut lanes = SmallVec::new();
        self.collect_lanes(constant, &mut lanes);
        self.body.add_value(constant.ty, ValueKind::Constant(lanes))
    }

    fn collect_lanes(&self, constant: &Expression, lanes: &mut SmallVec<[Constant; 1]>) {
        let types = &self.parser.types;
        match &constant.form {
            Form::Int(value) => lanes.push(Constant::Int(value.clone())),
            &Form::Address { symbol, offset } => lanes.push(Constant::Address { symbol, offset }),
            Form::Zero => {
                for leaf in types.leaves(constant.ty) {
                    let zero = Constant::Int(Int::zero(leaf.ty.scalar_size_in_bits()));
                    lanes.extend(std::iter::repeat_n(zero, leaf.ty.lanes() as usize));
                }
            }
            Form::Bytes(bytes) => lanes.extend(bytes.iter().map(|&byte| Constant::Int(Int::new(8, byte.into())))),
            Form::Aggregate(members) => {
                for member in members {
                    self.collect_lanes(member, lanes);
                }
            }
            _ => lanes.extend(std::iter::repeat_n(Constant::Undef, types.lane_count(constant.ty) as usize)),
        }
    }
}

/// Whether it needs no instruction.
fn is_known(constant: &Expression) -> bool {
    match &constant.form {
        Form::Int(_) | Form::Undef | Form::Zero | Form::Address { .. } | Form::Bytes(_) => true,
        Form::Aggregate(members) => members.iter().all(is_known),
        Form::Binary(..) | Form::Compare(..) | Form::Cast(..) | Form::Bitcast(_) | Form::Select(_) => false,
        Form::ExtractElement(_) | Form::InsertElement(_) => false,
    }
}
