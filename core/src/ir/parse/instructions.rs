//! Reads the instructions that are neither phis nor terminators.

use std::ops::Range;

use smallvec::smallvec;

use super::function::BodyParser;
use super::lexer::TokenKind;
use super::names::Name;
use super::operators::{Conversion, float_operator, is_cast};
use super::refusals::{unsupported, unsupported_opcode};
use super::vectors::same_in_each_lane;
use crate::ir::{BinaryOperator, BlockId, Instruction, InstructionAt, LayoutUse, Operation, TypeId, ValueId};
use crate::semantics::{FloatArithmetic, NodeFlags};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

pub fn is_opcode(word: &str) -> bool {
    matches!(word, "ret" | "br" | "switch" | "unreachable" | "phi" | "icmp" | "select" | "freeze" | "getelementptr")
        || matches!(word, "load" | "store" | "alloca" | "extractvalue" | "insertvalue" | "va_arg")
        || matches!(word, "call" | "tail" | "notail" | "musttail" | "indirectbr" | "atomicrmw" | "cmpxchg" | "fence")
        || matches!(word, "fcmp" | "extractelement" | "insertelement" | "shufflevector")
        || float_operator(word).is_some()
        || is_cast(word)
        || word.parse::<BinaryOperator>().is_ok()
        || unsupported_opcode(word).is_some()
}

/// An operation and the type of its result.
pub type Typed = (Operation, TypeId);

impl<'a> BodyParser<'_, 'a> {
    pub fn instruction(&mut self, name: Option<(Name<'a>, Span)>, start: Span) -> Result<()> {
        let opcode_span = self.parser.span();
        let opcode = self.parser.text();
        if let Some(kind) = unsupported_opcode(opcode) {
            return Err(unsupported(opcode_span, kind, opcode));
        }
        if !is_opcode(opcode) {
            return Err(self.parser.expected("an instruction"));
        }
        self.parser.advance();
        let operation = match opcode {
            "call" | "tail" | "notail" | "musttail" => self.call(opcode)?,
            _ => Some(self.operation(opcode, opcode_span)?),
        };
        let span = self.parser.span_from(start);
        let result = match (operation.as_ref().map_or(TypeId::VOID, |typed| typed.1), name) {
            (TypeId::VOID, Some(_)) => return Err(Error::at(start, "this instruction gives no value to name")),
            (TypeId::VOID, None) => None,
            (ty, name) => Some(self.define_local(name, ty, span)?),
        };
        self.instructions.extend(operation.map(|(operation, _)| Instruction { result, operation, span }));
        Ok(())
    }

    fn operation(&mut self, opcode: &str, start: Span) -> Result<Typed> {
        let is_in_bounds = self.parser.text() == "inbounds";
        let flags = self.parser.flags()?;
        Ok(match opcode {
            "load" | "store" if self.parser.eat_text("atomic") => self.atomic_access(opcode)?,
            "load" | "store" => self.access(opcode)?,
            "atomicrmw" => self.atomic_update()?,
            "cmpxchg" => self.compare_exchange()?,
            "fence" => self.fence()?,
            "extractelement" => self.extract_element()?,
            "insertelement" => self.insert_element()?,
            "shufflevector" => self.shuffle()?,
            "fcmp" => {
                let condition = self.parser.float_predicate()?;
                let (operation, ty) = self.float_operation(FloatArithmetic::Compare(condition, 1), flags)?;
                (operation, self.parser.types.shaped_like(ty, TypeId::I1))
            }
            "alloca" => self.alloca(start)?,
            "getelementptr" => self.address(is_in_bounds, start)?,
            "icmp" => {
                let predicate = self.parser.predicate()?;
                let span = self.parser.span();
                let ty = self.parser.value_type()?;
                self.parser.check_comparable(ty, span)?;
                let left = self.operand(ty)?;
                self.parser.expect(",")?;
                let right = self.operand(ty)?;
                (Operation::Compare { predicate, left, right }, self.parser.types.shaped_like(ty, TypeId::I1))
            }
            "select" => {
                let span = self.parser.span();
                let condition = self.typed_operand()?;
                self.parser.expect(",")?;
                let if_true = self.typed_operand()?;
                self.parser.expect(",")?;
                let ty = self.body[if_true].ty;
                if self.body[condition].ty != TypeId::I1 {
                    let one_for_each_lane = self.parser.types.shaped_like(ty, TypeId::I1);
                    self.parser.check_same_type(one_for_each_lane, self.body[condition].ty, span)?;
                }
                (Operation::Select { condition, if_true, if_false: self.operand_with_type(ty)? }, ty)
            }
            "freeze" => {
                let value = self.typed_operand()?;
                (Operation::Freeze(value), self.body[value].ty)
            }
            "extractvalue" => {
                let aggregate = self.typed_operand()?;
                let (ty, leaves) = self.member(aggregate)?;
                (Operation::Extract { aggregate, leaves }, ty)
            }
            "insertvalue" => {
                let aggregate = self.typed_operand()?;
                self.parser.expect(",")?;
                let span = self.parser.span();
                let member = self.typed_operand()?;
                let (ty, leaves) = self.member(aggregate)?;
                self.parser.check_same_type(ty, self.body[member].ty, span)?;
                (Operation::Insert { aggregate, member, leaves }, self.body[aggregate].ty)
            }
            "va_arg" => {
                let list = self.operand_with_type(TypeId::POINTER)?;
                self.parser.expect(",")?;
                let span = self.parser.span();
                let ty = self.parser.value_type()?;
                if self.parser.types.value_type(ty).is_none() {
                    return Err(unsupported(span, "an array or a struct as a variadic argument", opcode));
                }
                (Operation::VaArg { list }, ty)
            }
            _ if let Ok(operator) = opcode.parse() => {
                let left = self.integer_lanes_operand()?;
                self.parser.expect(",")?;
                let ty = self.body[left].ty;
                (Operation::Binary { operator, flags, left, right: self.operand(ty)? }, ty)
            }
            _ if let Some(operation) = float_operator(opcode) => self.float_operation(operation, flags)?,
            _ => {
                let value = self.typed_operand()?;
                let (conversion, ty) = self.parser.cast_target(opcode, self.body[value].ty, start)?;
                if opcode == "inttoptr" {
                    self.parser.record(LayoutUse::IntegerToPointer, self.parser.span_from(start));
                }
                let operation = match conversion {
                    Conversion::Integer(None) => Operation::Copy(value),
                    Conversion::Integer(Some(cast)) => Operation::Cast { cast, value },
                    Conversion::Float(operation) => Operation::Float { operation, flags, operands: smallvec![value] },
                    Conversion::Bitcast => Operation::Bitcast(value),
                };
                (operation, ty)
            }
        })
    }

    /// Reads a type and one or two floats of it.
    fn float_operation(&mut self, operation: FloatArithmetic, flags: NodeFlags) -> Result<Typed> {
        let span = self.parser.span();
        let ty = self.parser.value_type()?;
        self.parser.check_float_lanes(ty, self.parser.span_from(span))?;
        let mut operands = smallvec![self.operand(ty)?];
        if operation != FloatArithmetic::Neg {
            self.parser.expect(",")?;
            operands.push(self.operand(ty)?);
        }
        if let FloatArithmetic::Function(_) = operation {
            self.parser.note_if_float_is_passed(ty, self.parser.span_from(span));
        }
        Ok((Operation::Float { operation, flags, operands }, ty))
    }

    fn access(&mut self, opcode: &str) -> Result<Typed> {
        let volatile = self.parser.eat_text("volatile");
        let ty = self.parser.value_type()?;
        let stored = if opcode == "store" { Some(self.operand(ty)?) } else { None };
        self.parser.expect(",")?;
        let address = self.operand_with_type(TypeId::POINTER)?;
        let mut align = self.parser.types.align(ty);
        if self.parser.eat_operand_comma() {
            self.parser.expect("align")?;
            align = self.parser.alignment()?;
        }
        Ok(match stored {
            Some(value) => (Operation::Store { value, address, align, volatile }, TypeId::VOID),
            None => (Operation::Load { address, align, volatile }, ty),
        })
    }

    fn alloca(&mut self, start: Span) -> Result<Typed> {
        if let word @ ("inalloca" | "swifterror") = self.parser.text() {
            return Err(unsupported(self.parser.span(), "this way of passing an argument", word));
        }
        let type_start = self.parser.span();
        let ty = self.parser.any_type()?;
        let size = self.parser.object_size(ty, self.parser.span_from(type_start))?;
        let mut count = None;
        let mut align = self.parser.preferred_align(ty);
        while self.parser.eat_operand_comma() {
            if self.parser.eat_text("align") {
                align = self.parser.alignment()?;
            } else if self.parser.eat_text("addrspace") {
                self.parser.skip_parentheses()?;
            } else {
                count = Some(self.integer_operand()?);
            }
        }
        let known_count = match count {
            Some(count) => self.body.as_int(count).map(|count| count.to_u32().unwrap_or(u32::MAX)),
            None => Some(1),
        };
        if ty == TypeId::POINTER && known_count == Some(1) {
            self.parser.record(LayoutUse::PointerSlot(self.next_instruction()), start);
        } else {
            self.parser.use_layout_of(ty, self.parser.span_from(start));
        }
        let operation = match known_count {
            Some(count) if self.body.blocks.is_empty() => {
                let bytes = u64::from(size) * u64::from(count);
                self.grow_frame(bytes.next_multiple_of(align.into()), self.parser.span_from(start))?;
                Operation::Alloca { size: bytes as u32, count: None, align }
            }
            _ => Operation::Alloca { size, count: count.or_else(|| Some(self.body.add_int(Int::new(32, 1)))), align },
        };
        Ok((operation, TypeId::POINTER))
    }

    /// Where the instruction that is being read will go, once its operands have been read.
    fn next_instruction(&self) -> InstructionAt {
        let block = BlockId::new(self.body.blocks.len());
        InstructionAt { function: self.parser.defining, block, index: self.instructions.len() }
    }

    fn address(&mut self, is_in_bounds: bool, start: Span) -> Result<Typed> {
        let mut path = self.parser.start_path()?;
        self.parser.expect(",")?;
        let span = self.parser.span();
        let ty = self.parser.value_type()?;
        self.parser.check_same_type(TypeId::POINTER, self.parser.types.scalar_type(ty), self.parser.span_from(span))?;
        let base = self.operand(ty)?;
        let mut lanes = self.parser.types.lanes(ty);
        let mut indices = Vec::new();
        while self.parser.eat_operand_comma() {
            let start = self.parser.span();
            let index = self.integer_lanes_operand()?;
            let span = self.parser.span_from(start);
            let own_lanes = self.parser.types.lanes(self.body[index].ty);
            lanes = lanes.or(own_lanes);
            if own_lanes.is_some() && own_lanes != lanes {
                return Err(Error::at(span, "the vectors of a `getelementptr` must all have the same length"));
            }
            let scale = self.parser.step_path(&mut path, same_in_each_lane(&self.body, index), span)?;
            indices.extend(scale.map(|scale| (index, scale)));
        }
        if let Some(lanes) = lanes {
            return Ok(self.addresses(lanes, base, path.offset, indices, self.parser.span_from(start)));
        }
        if !is_in_bounds && !indices.is_empty() {
            self.parser.record(LayoutUse::UnboundedAddress(self.next_instruction()), start);
        }
        Ok((Operation::Address { base, offset: path.offset as i32, indices }, TypeId::POINTER))
    }

    /// Reads the indices of `extractvalue` or `insertvalue`.
    fn member(&mut self, aggregate: ValueId) -> Result<(TypeId, Range<u32>)> {
        let mut ty = self.body[aggregate].ty;
        let mut leaves = 0..0;
        self.parser.expect_kind(TokenKind::Comma, "`,` and an index")?;
        loop {
            let span = self.parser.span();
            let index = self.parser.count()?;
            let (member, _) = self.parser.member_at(ty, index, span)?;
            let inner = self.parser.types.member_leaves(ty, index);
            ty = member;
            leaves = leaves.start + inner.start..leaves.start + inner.end;
            if !self.parser.eat_operand_comma() {
                return Ok((ty, leaves));
            }
        }
    }
}
