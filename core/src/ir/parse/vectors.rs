//! Reads the instructions that only vectors have.

use super::function::BodyParser;
use super::instructions::Typed;
use crate::ir::{BinaryOperator, Body, Cast, Constant, Operation, Type, TypeId, ValueId, ValueKind};
use crate::semantics::NodeFlags;
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

/// The number that a constant is, or that a constant vector has in every lane.
pub fn same_in_each_lane(body: &Body, value: ValueId) -> Option<&Int> {
    let ValueKind::Constant(lanes) = &body[value].kind else { return None };
    match lanes.first()? {
        first @ Constant::Int(number) if lanes.iter().all(|lane| lane == first) => Some(number),
        _ => None,
    }
}

impl BodyParser<'_, '_> {
    /// Reads a vector with its type. Also gives the type of its lanes, and their number.
    fn vector_operand(&mut self) -> Result<(ValueId, TypeId, u64)> {
        let span = self.parser.span();
        let vector = self.typed_operand()?;
        let ty = self.body[vector].ty;
        match self.parser.types[ty] {
            Type::Vector { element, count } => Ok((vector, element, count)),
            _ => Err(Error::at(span, format!("expected a vector, found `{}`", self.parser.types.text(ty)))),
        }
    }

    pub fn extract_element(&mut self) -> Result<Typed> {
        let (vector, element, _) = self.vector_operand()?;
        self.parser.expect(",")?;
        Ok((Operation::ExtractElement { vector, index: self.integer_operand()? }, element))
    }

    pub fn insert_element(&mut self) -> Result<Typed> {
        let (vector, element, _) = self.vector_operand()?;
        self.parser.expect(",")?;
        let element = self.operand_with_type(element)?;
        self.parser.expect(",")?;
        Ok((Operation::InsertElement { vector, element, index: self.integer_operand()? }, self.body[vector].ty))
    }

    pub fn shuffle(&mut self) -> Result<Typed> {
        let (left, element, count) = self.vector_operand()?;
        self.parser.expect(",")?;
        let right = self.operand_with_type(self.body[left].ty)?;
        self.parser.expect(",")?;
        let start = self.parser.span();
        let (mask, mask_element, mask_count) = self.vector_operand()?;
        let span = self.parser.span_from(start);
        self.parser.check_same_type(TypeId::I32, mask_element, span)?;

        let wrong = || Error::at(span, format!("a mask must be constant, and name lanes from 0 to {}", 2 * count - 1));
        let ValueKind::Constant(constants) = &self.body[mask].kind else { return Err(wrong()) };
        let mut mask = Vec::new();
        for constant in constants {
            mask.push(match constant {
                Constant::Undef => None,
                Constant::Int(lane) if lane.low_u128() < (2 * count).into() => lane.to_u32(),
                _ => return Err(wrong()),
            });
        }
        let ty = self.parser.types.intern(Type::Vector { element, count: mask_count });
        Ok((Operation::Shuffle { left, right, mask: mask.into() }, ty))
    }

    /// A `getelementptr` with a vector among its operands, as the same sum in each lane.
    pub fn addresses(
        &mut self,
        count: u64,
        base: ValueId,
        offset: u32,
        indices: Vec<(ValueId, u32)>,
        span: Span,
    ) -> Typed {
        let words = self.parser.types.intern(Type::Vector { element: TypeId::I32, count });
        let mut address = self.in_each_lane(base, count, span);
        let pointers = self.body[address].ty;
        let binary = |operator, left, right| Operation::Binary { operator, flags: NodeFlags::empty(), left, right };
        for (index, scale) in indices {
            let mut bytes = self.in_each_lane(index, count, span);
            if let Some(cast) = Cast::between(self.parser.types.scalar_bits(self.body[bytes].ty), 32, Cast::SExt) {
                bytes = self.add_implied(words, Operation::Cast { cast, value: bytes }, span);
            }
            if scale != 1 {
                let scale = self.body.add_int(Int::new(32, scale.into()));
                let scale = self.in_each_lane(scale, count, span);
                bytes = self.add_implied(words, binary(BinaryOperator::Mul, bytes, scale), span);
            }
            address = self.add_implied(pointers, binary(BinaryOperator::Add, address, bytes), span);
        }
        if offset == 0 {
            return (Operation::Copy(address), pointers);
        }
        let offset = self.body.add_int(Int::new(32, offset.into()));
        let offset = self.in_each_lane(offset, count, span);
        (binary(BinaryOperator::Add, address, offset), pointers)
    }

    /// The value itself, if it is a vector already.
    fn in_each_lane(&mut self, value: ValueId, count: u64, span: Span) -> ValueId {
        let element = self.body[value].ty;
        if self.parser.types.lanes(element).is_some() {
            return value;
        }
        let ty = self.parser.types.intern(Type::Vector { element, count });
        self.add_implied(ty, Operation::Splat(value), span)
    }
}
