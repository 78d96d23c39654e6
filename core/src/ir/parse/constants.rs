//! Reads constants: literals, aggregates, and the constant expressions of every LLVM since 12.

use num_bigint::BigInt;

use super::Parser;
use super::expression::{Expression, Form};
use super::lexer::TokenKind;
use super::names::unquote;
use super::operators::{Conversion, is_cast};
use super::refusals::{unsupported, unsupported_opcode};
use crate::ir::{BinaryOperator, Cast, LayoutUse, Type, TypeId, limits};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

/// Whether a word starts a constant, rather than being an attribute.
pub fn is_constant_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer")
        || matches!(word, "getelementptr" | "icmp" | "select" | "dso_local_equivalent" | "no_cfi")
        || matches!(word, "splat" | "extractelement" | "insertelement" | "shufflevector" | "blockaddress" | "asm")
        || is_cast(word)
        || word.parse::<BinaryOperator>().is_ok()
        || unsupported_opcode(word).is_some()
}

impl Parser<'_> {
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Expression> {
        let span = self.span();
        let word = self.text();
        let form = match (self.kind(), &self.types[ty]) {
            (TokenKind::Integer, &Type::Int(bits @ ..=limits::INTEGER_BITS)) => Form::Int(self.integer(bits)?),
            (TokenKind::Float, &Type::Float { bits, .. }) => Form::Int(self.float_bits(ty, bits)?),
            (TokenKind::Integer, Type::Int(_)) => return Err(self.unsupported_type(ty, span)),
            (TokenKind::OpenAngle, &Type::Vector { count, .. }) => {
                self.advance();
                self.members(ty, count, ">")?
            }
            (TokenKind::Global, Type::Pointer) => self.address()?,
            (TokenKind::Bytes, _) => {
                let bytes = unquote(&self.advance()[1..]).into_owned();
                let found = self.types.intern(Type::Array { element: TypeId::int(8), count: bytes.len() as u64 });
                self.check_same_type(ty, found, span)?;
                Form::Bytes(bytes)
            }
            (TokenKind::OpenBracket, &Type::Array { count, .. }) => {
                self.advance();
                self.members(ty, count, "]")?
            }
            (TokenKind::OpenBrace, Type::Struct { fields, packed: false, .. }) => {
                let count = fields.len() as u64;
                self.advance();
                self.members(ty, count, "}")?
            }
            (TokenKind::OpenAngle, Type::Struct { fields, packed: true, .. }) => {
                let count = fields.len() as u64;
                self.advance();
                self.expect("{")?;
                let members = self.members(ty, count, "}")?;
                self.expect(">")?;
                members
            }
            (TokenKind::Word, _) if let Some(form) = self.named_constant(word, ty) => {
                self.advance();
                form
            }
            (TokenKind::Word, _) if is_constant_word(word) && self.kind_at(1) != TokenKind::IntType => {
                let expression = self.nested(|parser| parser.expression(ty))?;
                self.check_same_type(ty, expression.ty, self.span_from(span))?;
                expression.form
            }
            _ => return Err(self.expected_value(ty)),
        };
        Ok(Expression { ty, form })
    }

    fn expected_value(&self, ty: TypeId) -> Error {
        let error = self.expected(&format!("a value of type `{}`", self.types.text(ty)));
        match self.kind() {
            TokenKind::Float if self.text().starts_with("0x") => {
                error.with_hint("a hexadecimal integer starts with `u0x`")
            }
            TokenKind::Integer if ty == TypeId::POINTER => {
                error.with_hint("write `null`, or `inttoptr (i32 4 to ptr)`")
            }
            _ => error,
        }
    }

    fn named_constant(&self, word: &str, ty: TypeId) -> Option<Form> {
        let zero = || match self.types.bits(ty) {
            Some(bits @ ..=limits::INTEGER_BITS) => Form::Int(Int::zero(bits)),
            _ => Form::Zero,
        };
        match word {
            "undef" | "poison" => Some(Form::Undef),
            "zeroinitializer" => Some(zero()),
            "null" if ty == TypeId::POINTER => Some(zero()),
            "true" | "false" if ty == TypeId::I1 => Some(Form::Int(Int::new(1, (word == "true").into()))),
            _ => None,
        }
    }

    /// As in LLVM, a literal that is too big for its type loses its high bits.
    fn integer(&mut self, bits: u32) -> Result<Int> {
        let span = self.span();
        let text = self.advance();
        if let Ok(value) = text.parse() {
            return Ok(Int::new(bits, value));
        }
        let too_long =
            || Error::at(span, format!("this number is wider than the limit of {} bits", limits::INTEGER_BITS));
        if text.len() > limits::INTEGER_BITS as usize {
            return Err(too_long());
        }
        let (digits, radix) = text.split_once("0x").map_or((text, 10), |(_, digits)| (digits, 16));
        let mut value = BigInt::parse_bytes(digits.as_bytes(), radix).ok_or_else(too_long)?;
        // In `s0x…` the highest set bit is the sign.
        if text.starts_with('s') && value.bits() > 0 {
            value -= BigInt::from(1) << value.bits();
        }
        Ok(Int::from_big(bits, &value))
    }

    /// LLVM writes a `float` as the `double` that equals it. A variable may also hold a `half` that nothing reads.
    fn float_bits(&mut self, ty: TypeId, bits: u32) -> Result<Int> {
        let span = self.span();
        let text = self.advance();
        let hexadecimal = |prefix| u64::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
        let double = hexadecimal("0x").or_else(|| text.parse().ok().map(f64::to_bits));
        let value = match bits {
            16 => hexadecimal("0xH").or(hexadecimal("0xR")),
            // A NaN is narrowed by hand, since a cast need not keep its payload.
            32 => double.map(|double| match f64::from_bits(double) {
                number if number.is_nan() => ((double >> 63) << 31) | 0x7f80_0000 | ((double >> 29) & 0x7f_ffff),
                number => (number as f32).to_bits().into(),
            }),
            64 => double,
            _ => None,
        };
        value.map(|value| Int::new(bits, value.into())).ok_or_else(|| self.unsupported_type(ty, span))
    }

    fn address(&mut self) -> Result<Form> {
        let span = self.span();
        let spelling = self.text();
        let name = self.name();
        let Some(&symbol) = self.symbol_ids.get(&name) else {
            let error = Error::at(span, format!("`{spelling}` is not declared"));
            return Err(error.with_hint(match self.kind() {
                TokenKind::OpenParen => format!("add a line such as `declare i32 {spelling}(i32)`"),
                _ => format!("add a line such as `{spelling} = external global i32`"),
            }));
        };
        match self.declarations[symbol.index()].has_no_address {
            Some(kind) => Err(unsupported(span, kind, spelling)),
            None => Ok(Form::Address { symbol, offset: 0 }),
        }
    }

    fn members(&mut self, ty: TypeId, count: u64, close: &str) -> Result<Form> {
        let start = self.span();
        let mut index = 0;
        let members = self.list(close, |parser| {
            let span = parser.span();
            let found = parser.any_type()?;
            if parser.types.lanes(ty).is_some() {
                parser.check_same_type(parser.types.scalar_type(ty), found, span)?;
            } else if let Some((expected, _)) = parser.types.member(ty, index) {
                parser.check_same_type(expected, found, span)?;
            }
            index += 1;
            parser.nested(|parser| parser.constant(found))
        })?;
        if index != count {
            let message = format!("`{}` has {count} members, but this gives {index}", self.types.text(ty));
            return Err(Error::at(self.span_from(start), message));
        }
        Ok(Form::Aggregate(members))
    }

    pub(super) fn typed_constant(&mut self) -> Result<Expression> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    fn constant_after_comma(&mut self, ty: TypeId) -> Result<Expression> {
        self.expect(",")?;
        let span = self.span();
        let constant = self.typed_constant()?;
        self.check_same_type(ty, constant.ty, span)?;
        Ok(constant)
    }

    fn expression(&mut self, ty: TypeId) -> Result<Expression> {
        let span = self.span();
        let opcode = self.text();
        if let Some(kind) = unsupported_opcode(opcode) {
            return Err(unsupported(span, kind, opcode));
        }
        if matches!(opcode, "true" | "false" | "null" | "none" | "asm") {
            return Err(self.expected_value(ty));
        }
        self.advance();
        if matches!(opcode, "dso_local_equivalent" | "no_cfi") {
            return self.constant(TypeId::POINTER);
        }
        if opcode == "blockaddress" {
            return Ok(Expression { ty: TypeId::POINTER, form: self.block_address()? });
        }
        self.flags()?;
        let predicate = if opcode == "icmp" { Some(self.predicate()?) } else { None };
        self.expect("(")?;
        let expression = if opcode == "getelementptr" {
            self.constant_address()?
        } else {
            let first = self.typed_constant()?;
            if opcode == "splat" {
                self.check_value_type(ty, span)?;
                let count = self.types.lanes(ty).ok_or_else(|| Error::at(span, "only a vector can be a `splat`"))?;
                self.check_same_type(self.types.scalar_type(ty), first.ty, span)?;
                self.count_constant_lanes(count)?;
                Expression { ty, form: Form::Aggregate(vec![first; count as usize]) }
            } else if let Ok(operator) = opcode.parse() {
                self.integer_lane_bits(first.ty, span)?;
                let second = self.constant_after_comma(first.ty)?;
                Expression::binary(operator, first, second)
            } else if let Some(predicate) = predicate {
                self.check_comparable(first.ty, span)?;
                let second = self.constant_after_comma(first.ty)?;
                Expression::compare(predicate, first, second)
            } else if opcode == "select" {
                self.check_same_type(TypeId::I1, first.ty, span)?;
                Expression::select(first, self.constant_after_comma(ty)?, self.constant_after_comma(ty)?)
            } else if matches!(opcode, "extractelement" | "insertelement" | "shufflevector") {
                self.constant_lane_operation(opcode, first, span)?
            } else {
                self.constant_cast(opcode, first, span)?
            }
        };
        self.expect(")")?;
        Ok(expression)
    }

    fn constant_lane_operation(&mut self, opcode: &str, vector: Expression, start: Span) -> Result<Expression> {
        if opcode == "shufflevector" {
            return Err(unsupported(start, "this constant expression", opcode));
        }
        self.check_value_type(vector.ty, start)?;
        self.types.lanes(vector.ty).ok_or_else(|| Error::at(start, format!("`{opcode}` needs a vector")))?;
        let (ty, lane_type) = (vector.ty, self.types.scalar_type(vector.ty));
        let element = if opcode == "insertelement" { Some(self.constant_after_comma(lane_type)?) } else { None };
        self.expect(",")?;
        let index = self.typed_constant()?;
        index.ty.int_bits().ok_or_else(|| Error::at(start, "the index of a lane must be an integer"))?;
        Ok(match element {
            Some(element) => Expression { ty, form: Form::InsertElement(Box::new([vector, element, index])) },
            None => Expression { ty: lane_type, form: Form::ExtractElement(Box::new([vector, index])) },
        })
    }

    fn constant_cast(&mut self, opcode: &str, operand: Expression, start: Span) -> Result<Expression> {
        let (conversion, ty) = self.cast_target(opcode, operand.ty, start)?;
        let fits = matches!(&operand.form, Form::Int(number) if number.to_u32().is_some());
        if opcode == "inttoptr" && !fits {
            self.record(LayoutUse::IntegerToPointer, self.span_from(start));
        }
        let form = match (conversion, &operand.form) {
            (Conversion::Integer(cast), _) => return Ok(operand.cast(cast, ty, self.types.bits(ty).unwrap_or(0))),
            (Conversion::Bitcast, Form::Int(_)) if self.types.lanes(ty).is_none() => operand.form,
            (Conversion::Bitcast, _) => Form::Bitcast(Box::new(operand)),
            (Conversion::Float(operation), Form::Int(number)) => {
                operation.fold(std::slice::from_ref(number)).map_or(Form::Undef, |mut bits| Form::Int(bits.remove(0)))
            }
            (Conversion::Float(_), _) => return Err(unsupported(start, "this constant expression", opcode)),
        };
        Ok(Expression { ty, form })
    }

    /// One word, such as `zeroinitializer`, can stand for a thousand numbers, and each of them takes room.
    pub(super) fn count_constant_lanes(&mut self, lanes: u64) -> Result<()> {
        self.constant_leaves += lanes;
        if self.constant_leaves <= limits::CONSTANT_LEAVES {
            return Ok(());
        }
        let limit = limits::CONSTANT_LEAVES;
        let message = format!("the constant arrays, structs and vectors hold more than the limit of {limit} numbers");
        Err(Error::at(self.span(), message))
    }

    /// The inside of `getelementptr (…)`.
    fn constant_address(&mut self) -> Result<Expression> {
        let word = |value: u32| Expression::int(Int::new(32, value.into()));
        let mut path = self.start_path()?;
        let mut address = self.constant_after_comma(TypeId::POINTER)?;
        while self.eat(TokenKind::Comma) {
            self.eat_text("inrange");
            let span = self.span();
            let index = self.typed_constant()?;
            let cast = Cast::between(self.integer_bits(index.ty, span)?, 32, Cast::SExt);
            let known = if let Form::Int(index) = &index.form { Some(index) } else { None };
            if let Some(scale) = self.step_path(&mut path, known, span)? {
                let scaled = Expression::binary(BinaryOperator::Mul, index.cast(cast, TypeId::I32, 32), word(scale));
                address = Expression::binary(BinaryOperator::Add, address, scaled);
            }
        }
        // Going back from a number, such as `null`, may wrap round.
        if !matches!(address.form, Form::Address { .. }) && path.offset.cast_signed() < 0 {
            self.record(LayoutUse::IntegerToPointer, self.span());
        }
        Ok(Expression::binary(BinaryOperator::Add, address, word(path.offset)))
    }
}
