//! Reads types. Every pointer type, `i8*` included, becomes `ptr`.

use std::ops::Range;

use super::Parser;
use super::cursor::too_deep;
use super::lexer::TokenKind;
use super::refusals::{OTHER_FLOAT, SCALABLE_VECTOR, unsupported};
use crate::ir::{LayoutUse, Type, TypeId, limits};
use crate::support::error::{Error, Result, Span};

/// A `%name = type …`. It is read when it is first needed, since it may be used before its definition.
#[derive(Clone)]
pub enum NamedType {
    Unread(Range<usize>),
    BeingRead,
    Read(Result<TypeId>),
}

const FLOATS: [(&str, u32); 7] =
    [("half", 16), ("bfloat", 16), ("float", 32), ("double", 64), ("x86_fp80", 80), ("fp128", 128), ("ppc_fp128", 128)];
const OPAQUE: [&str; 6] = ["label", "metadata", "token", "x86_mmx", "x86_amx", "target"];

pub fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "ptr") || FLOATS.iter().any(|float| float.0 == word) || OPAQUE.contains(&word)
}

impl Parser<'_> {
    pub(super) fn any_type(&mut self) -> Result<TypeId> {
        let start = self.span();
        let mut ty = match self.typed_pointer_length() {
            Some(length) => {
                self.unread.start += length;
                TypeId::POINTER
            }
            None => self.nested(Self::base_type)?,
        };
        if self.eat(TokenKind::OpenParen) {
            let items = self.list(")", |parser| {
                if parser.eat(TokenKind::Dots) { Ok(None) } else { parser.nested(Self::any_type).map(Some) }
            })?;
            let variadic = items.contains(&None);
            let parameters = items.into_iter().flatten().collect();
            ty = self.types.intern(Type::Function { result: ty, parameters, variadic });
        }
        if self.types.depth(ty) > limits::NESTING { Err(too_deep(start)) } else { Ok(ty) }
    }

    /// Reads one of the types that most instructions have, if it stands alone. `any_type` would take far longer.
    fn usual_type(&mut self) -> Option<TypeId> {
        let ty = match self.text() {
            "i32" => TypeId::int(32),
            "ptr" => TypeId::POINTER,
            "i64" => TypeId::int(64),
            "i16" => TypeId::int(16),
            "i8" => TypeId::int(8),
            "i1" => TypeId::I1,
            _ => return None,
        };
        if !matches!(self.kind_at(1), TokenKind::Local | TokenKind::Global | TokenKind::Integer | TokenKind::Comma) {
            return None;
        }
        self.unread.start += 1;
        Some(ty)
    }

    /// How many tokens there are up to the next type's last `*`. What it points to is not read: that may be the
    /// very struct that holds the pointer.
    fn typed_pointer_length(&self) -> Option<usize> {
        // Each level of a type looks ahead like this. A packed struct has two brackets to a level.
        let mut ahead = self.after_shallow_group(0, 2 * limits::NESTING as i32)?;
        let mut length = None;
        loop {
            match self.kind_at(ahead) {
                TokenKind::Star => length = Some(ahead + 1),
                TokenKind::OpenParen => {}
                TokenKind::Word if self.text_of(self.tokens[self.unread.start + ahead].span) == "addrspace" => {}
                _ => return length,
            }
            ahead = self.after_group(ahead)?;
        }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let span = self.span();
        let word = self.text();
        let ty = match self.kind() {
            TokenKind::IntType => match self.advance()[1..].parse() {
                Ok(bits @ 1..=limits::INTEGER_BITS) => return Ok(TypeId::int(bits)),
                Ok(bits @ 1..=0x80_0000) => Type::Int(bits),
                _ => return Err(Error::at(span, format!("an integer has from 1 to {} bits", limits::INTEGER_BITS))),
            },
            TokenKind::Local => return self.named_type(),
            TokenKind::OpenBrace => self.struct_type()?,
            TokenKind::OpenAngle if self.kind_at(1) == TokenKind::OpenBrace => self.struct_type()?,
            TokenKind::OpenBracket => {
                self.advance();
                let (element, count) = self.count_and_element("]")?;
                Type::Array { element, count }
            }
            TokenKind::OpenAngle => {
                self.advance();
                let is_scalable = self.eat_text("vscale") && self.eat_text("x");
                let (element, count) = self.count_and_element(">")?;
                let is_scalar = matches!(self.types[element], Type::Int(_) | Type::Float { .. } | Type::Pointer);
                if count == 0 || !is_scalar {
                    let message = "a vector has one or more lanes, of integers, floats or pointers";
                    return Err(Error::at(self.span_from(span), message));
                }
                if is_scalable {
                    Type::Opaque(self.text_of(self.span_from(span)).into())
                } else {
                    Type::Vector { element, count }
                }
            }
            _ if self.eat_text("void") => return Ok(TypeId::VOID),
            _ if self.eat_text("ptr") => {
                // All of a target's address spaces are the same memory.
                if self.eat_text("addrspace") {
                    self.skip_parentheses()?;
                }
                return Ok(TypeId::POINTER);
            }
            _ if let Some(&(name, bits)) = FLOATS.iter().find(|float| float.0 == word) => {
                self.advance();
                Type::Float { name, bits }
            }
            _ if OPAQUE.contains(&word) => {
                if self.advance() == "target" {
                    self.skip_parentheses()?;
                }
                Type::Opaque(word.into())
            }
            _ => return Err(self.expected("a type such as `i32` or `ptr`")),
        };
        Ok(self.types.intern(ty))
    }

    fn count_and_element(&mut self, close: &str) -> Result<(TypeId, u64)> {
        let count = self.count()?;
        self.expect("x")?;
        let element = self.member_type()?;
        self.expect(close)?;
        Ok((element, count))
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let span = self.span();
        let ty = self.any_type()?;
        match self.types[ty] {
            Type::Void | Type::Function { .. } => {
                Err(Error::at(span, format!("an array or a struct cannot hold `{}`", self.types.text(ty))))
            }
            _ => Ok(ty),
        }
    }

    fn struct_type(&mut self) -> Result<Type> {
        let packed = self.eat(TokenKind::OpenAngle);
        self.expect("{")?;
        let fields = self.list("}", Self::member_type)?.into();
        if packed {
            self.expect(">")?;
        }
        Ok(Type::Struct { name: None, fields, packed })
    }

    pub(super) fn named_type(&mut self) -> Result<TypeId> {
        let span = self.span();
        let spelling = self.text();
        let name = self.name();
        let tokens = match self.named_types.get(&name) {
            None => {
                let error = Error::at(span, format!("expected a type, and no type is named `{spelling}`"));
                return Err(error.with_hint(format!("if it is a value, its type comes first, as in `i32 {spelling}`")));
            }
            Some(NamedType::BeingRead) => return Err(Error::at(span, format!("the type `{spelling}` holds itself"))),
            Some(NamedType::Read(ty)) => return ty.clone(),
            Some(NamedType::Unread(tokens)) => tokens.clone(),
        };
        self.named_types.insert(name.clone(), NamedType::BeingRead);
        let ty = self.within(tokens, |parser| {
            let is_struct = parser.kind() != TokenKind::Local;
            let ty = if parser.eat_text("opaque") {
                parser.types.intern(Type::Opaque(spelling.into()))
            } else {
                parser.any_type()?
            };
            parser.expect_end()?;
            Ok(match parser.types[ty].clone() {
                Type::Struct { fields, packed, .. } if is_struct => {
                    parser.types.intern(Type::Struct { name: Some(name.to_text()), fields, packed })
                }
                _ => ty,
            })
        });
        self.named_types.insert(name, NamedType::Read(ty.clone()));
        ty
    }

    /// Reads a type that an operand or a result may have.
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        if let Some(ty) = self.usual_type() {
            return Ok(ty);
        }
        let start = self.span();
        let ty = self.any_type()?;
        if ty == TypeId::VOID {
            return Err(Error::at(start, "a value cannot have the type `void`"));
        }
        self.check_value_type(ty, self.span_from(start))?;
        Ok(ty)
    }

    pub(super) fn check_value_type(&self, ty: TypeId, span: Span) -> Result<()> {
        if let Some(part) = self.types.unsupported_part(ty) {
            return Err(self.unsupported_type(part, span));
        }
        if self.types.leaf_count(ty) > limits::LEAVES {
            let message = format!("this value holds more than the limit of {} members", limits::LEAVES);
            return Err(Error::at(span, message).with_hint("keep it in memory, and copy it with `llvm.memcpy`"));
        }
        if self.types.lane_count(ty) > limits::LANES {
            return Err(too_many_lanes(span));
        }
        Ok(())
    }

    pub(super) fn unsupported_type(&self, ty: TypeId, span: Span) -> Error {
        let text = self.types.text(ty);
        match self.types[ty] {
            Type::Float { .. } => unsupported(span, OTHER_FLOAT, &text),
            Type::Vector { .. } => too_many_lanes(span),
            Type::Int(_) => {
                Error::at(span, format!("`{text}` is wider than the limit of {} bits", limits::INTEGER_BITS))
            }
            _ if text.starts_with('<') => unsupported(span, SCALABLE_VECTOR, &text),
            _ => Error::at(span, format!("a value cannot have the type `{text}`")),
        }
    }

    pub(super) fn size_of(&self, ty: TypeId, span: Span) -> Result<u64> {
        match self.types.size(ty) {
            Some(u64::MAX) => Err(too_big(span)),
            Some(size) => Ok(size),
            None if self.types.text(ty).starts_with("<vscale") => Err(self.unsupported_type(ty, span)),
            None => Err(Error::at(span, format!("the type `{}` has no size", self.types.text(ty)))),
        }
    }

    /// The size of something that must fit in memory.
    pub(super) fn object_size(&self, ty: TypeId, span: Span) -> Result<u32> {
        let size = self.size_of(ty, span)?;
        if size > limits::OBJECT_BYTES { Err(too_big(span)) } else { Ok(size as u32) }
    }

    pub(super) fn record(&mut self, layout_use: LayoutUse, span: Span) {
        self.made_for.layout_uses.push((layout_use, span));
    }

    pub(super) fn use_layout_of(&mut self, ty: TypeId, span: Span) {
        // Most types are these, which have one size everywhere.
        if !matches!(ty.int_bits(), Some(8 | 16 | 32 | 64)) {
            self.record(LayoutUse::Type(ty), span);
        }
    }

    /// What an alloca or a variable gets when the source names no alignment.
    pub(super) fn preferred_align(&self, ty: TypeId) -> u32 {
        match self.types[ty] {
            Type::Struct { .. } => self.types.align(ty).max(self.dialect.data_layout.preferred_struct_align),
            Type::Array { element, .. } => self.preferred_align(element),
            _ => self.types.align(ty),
        }
    }

    pub(super) fn check_same_type(&self, expected: TypeId, found: TypeId, span: Span) -> Result<()> {
        if expected == found {
            return Ok(());
        }
        let expected = self.types.text(expected);
        let found = self.types.text(found);
        Err(Error::at(span, format!("expected the type `{expected}`, found `{found}`")))
    }

    /// The width of an integer, or of each lane of a vector of integers.
    pub(super) fn integer_lane_bits(&self, ty: TypeId, span: Span) -> Result<u32> {
        self.integer_bits(self.types.scalar_type(ty), span)
    }

    pub(super) fn check_float_lanes(&self, ty: TypeId, span: Span) -> Result<()> {
        match self.types[self.types.scalar_type(ty)] {
            Type::Float { .. } => Ok(()),
            _ => Err(Error::at(span, format!("expected `float` or `double`, found `{}`", self.types.text(ty)))),
        }
    }

    /// The width of a type that has to be an integer.
    pub(super) fn integer_bits(&self, ty: TypeId, span: Span) -> Result<u32> {
        match self.types[ty] {
            Type::Int(bits) => Ok(bits),
            _ => Err(Error::at(span, format!("expected an integer type, found `{}`", self.types.text(ty)))),
        }
    }
}

fn too_many_lanes(span: Span) -> Error {
    Error::at(span, format!("this value has more than the limit of {} lanes", limits::LANES))
}

fn too_big(span: Span) -> Error {
    Error::at(span, format!("this type is bigger than the limit of {} bytes", limits::OBJECT_BYTES))
}
